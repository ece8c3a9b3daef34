"""The few places where PyTorch's Python code has no hook for a new device."""

import sys
from typing import Any

import torch
import torch._tensor_str
from torch.utils.dlpack import DLDeviceType
from vxcc.import_hook import call_once_imported

from .runtime import DEVICE_TYPE

_FLEX_ATTENTION = "torch.nn.attention.flex_attention"

_format_elements = torch._tensor_str._tensor_str
_dlpack_device = torch.Tensor.__dlpack_device__


def _format_on_host(tensor: torch.Tensor, indent: int) -> str:
    """Formats a CPU copy, so that printing is quick and never a forbidden fallback."""
    if type(tensor) in (torch.Tensor, torch.nn.Parameter) and tensor.device.type == DEVICE_TYPE:
        tensor = tensor.detach().cpu()
    return str(_format_elements(tensor, indent))


def _dlpack_device_or_vortex(tensor: torch.Tensor) -> object:
    """PyTorch's own looks for the device under the name that it had before it was renamed."""
    if tensor.device.type == "vortex":
        return DLDeviceType.kDLExtDev, tensor.device.index
    return _dlpack_device(tensor)


torch._tensor_str._tensor_str = _format_on_host
torch.Tensor.__dlpack_device__ = _dlpack_device_or_vortex


def _admit_to_flex_attention() -> None:
    module: Any = sys.modules[_FLEX_ATTENTION]
    validate = module._validate_device

    def validate_others(query: torch.Tensor, *others: torch.Tensor) -> None:
        if query.device.type != DEVICE_TYPE:
            validate(query, *others)

    module._validate_device = validate_others


call_once_imported(_FLEX_ATTENTION, _admit_to_flex_attention)
