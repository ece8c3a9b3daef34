"""Loads libvortex and the native library, and gives Python the CUDA calls that it needs."""

import ctypes
import itertools
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import torch
from vxcc import libvortex, startup

from . import build

#: Whether the device takes the place that a CPU build of PyTorch leaves vacant for CUDA.
IS_CUDA = startup.is_requested()
DEVICE_TYPE = "cuda" if IS_CUDA else "vortex"
DISPATCH_KEY = "CUDA" if IS_CUDA else "PrivateUse1"

if IS_CUDA and torch.backends.cuda.is_built():
    raise ImportError(
        f"VORTEX_AS_CUDA=1 needs a CPU build of PyTorch, but this is {torch.__version__}, which has "
        "its own kernels for `cuda`: pip install torch --index-url "
        "https://download.pytorch.org/whl/cpu"
    )

cuda = libvortex.load()

_native_path = build.native_library()
if not IS_CUDA:
    torch.utils.rename_privateuse1_backend(DEVICE_TYPE)
libvortex.load_client(_native_path)
# PyDLL keeps the interpreter's lock, which would take longer to hand over than the call takes.
native = ctypes.PyDLL(str(_native_path))
native.torchVortexRegister(ctypes.c_bool(IS_CUDA))
native.torchVortexCurrentStream.restype = ctypes.c_size_t
native.torchVortexEndGraphMemory.restype = ctypes.c_size_t

DEVICES = tuple(
    torch.device(DEVICE_TYPE, index) for index in range(native.torchVortexDeviceCount())
)
DeviceLike: TypeAlias = torch.device | str | int | None

#: The calling thread's current stream, as a cudaStream_t.
current_raw_stream: Callable[[], int] = native.torchVortexCurrentStream
current_index: Callable[[], int] = native.torchVortexCurrentDevice


def current() -> torch.device:
    """The current device. In a kernel it is that of the operator's tensors."""
    return DEVICES[current_index() if len(DEVICES) > 1 else 0]


def check(error: int) -> None:
    """Raises torch.AcceleratorError for a cudaError_t other than success."""
    if error:
        torch.ops.torch_vortex.raise_error(error)


def index_of(device: DeviceLike) -> int:
    """Accepts any name for a device. None and negative indices mean the current one."""
    if isinstance(device, str | torch.device):
        if torch.device(device).type != DEVICE_TYPE:
            raise ValueError(f"Expected a {DEVICE_TYPE} device, but got: {device}")
        device = torch.device(device).index
    if not isinstance(device, int) or device < 0:
        return current_index()
    if device >= len(DEVICES):
        raise RuntimeError(
            f"there is no device {DEVICE_TYPE}:{device}, "
            f"since VORTEX_DEVICES gives only {len(DEVICES)}"
        )
    return device


def exchange_device(index: int) -> int:
    """Makes a device current, and gives the one that was."""
    previous = current_index()
    if index != previous:
        check(cuda.cudaSetDevice(index))
    return previous


def _first_device(values: Iterable[Any]) -> torch.device | None:
    for value in values:
        found = _first_device(value) if isinstance(value, list | tuple) else value
        if isinstance(found, torch.Tensor):
            found = found.device
        if isinstance(found, torch.device) and found.type == DEVICE_TYPE:
            return found
    return None


def on_own_device(function: Callable[..., Any]) -> Callable[..., Any]:
    """Makes a kernel run with the first Vortex device among its arguments current."""

    def run(*args: Any, **kwargs: Any) -> Any:
        device = _first_device(itertools.chain(args, kwargs.values()))
        previous = exchange_device(index_of(device))
        try:
            return function(*args, **kwargs)
        finally:
            exchange_device(previous)

    return run if len(DEVICES) > 1 else function


def copy_bytes(destination: int, source: int, size: int) -> None:
    """Queues a copy between any two addresses on the current stream."""
    by_address = libvortex.cudaMemcpyDefault
    check(cuda.cudaMemcpyAsync(destination, source, size, by_address, current_raw_stream()))


def set_bytes(destination: int, value: int, size: int) -> None:
    check(cuda.cudaMemsetAsync(destination, value, size, current_raw_stream()))
