"""The few places where PyTorch's Python code has no hook for a new device."""

import torch
import torch._tensor_str
from torch.utils.dlpack import DLDeviceType

from .runtime import DEVICE_TYPE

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
