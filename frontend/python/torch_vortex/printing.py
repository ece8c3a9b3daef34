"""Formats a tensor from a CPU copy, so that printing one is never a forbidden fallback."""

import torch
import torch._tensor_str

from .runtime import DEVICE_TYPE

_format_elements = torch._tensor_str._tensor_str


def _format_on_host(tensor: torch.Tensor, indent: int) -> str:
    if type(tensor) in (torch.Tensor, torch.nn.Parameter) and tensor.device.type == DEVICE_TYPE:
        tensor = tensor.detach().cpu()
    return str(_format_elements(tensor, indent))


torch._tensor_str._tensor_str = _format_on_host
