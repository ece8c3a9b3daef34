"""Loads libvortex and the native library, and gives Python the CUDA calls that it needs."""

import ctypes
from collections.abc import Callable
from typing import TypeAlias

import torch
from vxcc import libvortex

from . import build

DEVICE_TYPE = "vortex"

cuda = libvortex.load()

_native_path = build.native_library()
torch.utils.rename_privateuse1_backend(DEVICE_TYPE)
libvortex.load_client(_native_path)
# PyDLL keeps the interpreter's lock, which would take longer to hand over than the call takes.
_native = ctypes.PyDLL(str(_native_path))
_native.torchVortexCurrentStream.restype = ctypes.c_size_t

DEVICE = torch.device(DEVICE_TYPE, 0)
DeviceLike: TypeAlias = torch.device | str | int | None

#: The calling thread's current stream, as a cudaStream_t.
current_raw_stream: Callable[[], int] = _native.torchVortexCurrentStream


def check(error: int) -> None:
    """Raises torch.AcceleratorError for a cudaError_t other than success."""
    if error:
        torch.ops.torch_vortex.raise_error(error)


def check_device(device: DeviceLike) -> None:
    """Accepts any name for the one device. None and negative indices mean the current one."""
    if isinstance(device, str | torch.device):
        if torch.device(device).type != DEVICE_TYPE:
            raise ValueError(f"Expected a vortex device, but got: {device}")
        device = torch.device(device).index
    if isinstance(device, int) and device > 0:
        raise RuntimeError(f"there is no device vortex:{device}, only vortex:0")


def copy_bytes(destination: int, source: int, size: int) -> None:
    """Queues a copy between any two addresses on the current stream."""
    by_address = libvortex.cudaMemcpyDefault
    check(cuda.cudaMemcpyAsync(destination, source, size, by_address, current_raw_stream()))


def set_bytes(destination: int, value: int, size: int) -> None:
    check(cuda.cudaMemsetAsync(destination, value, size, current_raw_stream()))
