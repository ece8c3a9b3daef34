"""The calls that Triton needs from the CUDA runtime in libvortex.so."""

import atexit
import ctypes
import functools
import os
import sys
import time
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p
from typing import NamedTuple

from vxcc import toolchain

# The names that Triton and its tutorials use, and the numbers of cudaDeviceAttr.
_PROPERTIES = {
    "max_shared_mem": 97,
    "max_num_regs": 12,
    "multiprocessor_count": 16,
    "warpSize": 10,
    "sm_clock_rate": 13,
    "mem_clock_rate": 36,
    "mem_bus_width": 37,
}

# The numbers of CUfunction_attribute.
_MAX_THREADS = 0
_LOCAL_BYTES = 3
_REGISTERS = 4
_MAX_DYNAMIC_SHARED_BYTES = 8

_NOT_READY = 600
_POLL_SECONDS = 0.001
_WORD_BYTES = 4


class LoadedKernel(NamedTuple):
    module: int
    function: int
    registers: int
    spilled_words: int
    max_threads: int


class _PointerAttributes(ctypes.Structure):
    _fields_ = (
        ("type", c_int),
        ("device", c_int),
        ("device_pointer", c_void_p),
        ("host_pointer", c_void_p),
    )


@functools.cache
def runtime() -> ctypes.CDLL:
    library = ctypes.CDLL(str(toolchain.library("libvortex.so")))
    library.cudaGetErrorString.restype = c_char_p
    library.cudaPointerGetAttributes.argtypes = (ctypes.POINTER(_PointerAttributes), c_void_p)
    return library


def check(status: int, action: str) -> None:
    """Raises an error that says what could not be done."""
    if status != 0:
        # Whoever next asks the runtime for its last error must not get this one.
        runtime().cudaGetLastError()
        reason = runtime().cudaGetErrorString(status).decode()
        raise RuntimeError(f"Triton Error [Vortex]: cannot {action}: {reason}")


def is_reachable(address: int) -> bool:
    """Whether kernels can use an address: device, managed or pinned memory."""
    attributes = _PointerAttributes()
    check(runtime().cudaPointerGetAttributes(attributes, address), "launch a kernel")
    return attributes.device_pointer is not None


def clear(address: int, size: int, stream: int) -> None:
    status = runtime().cudaMemsetAsync(c_void_p(address), 0, c_size_t(size), c_void_p(stream))
    check(status, "clear memory")


def models_time() -> bool:
    """Whether events give the device's own time, and not the host's."""
    return os.environ.get("VORTEX_DRIVER") == "rtlsim"


def _enter_context() -> None:
    """The driver API wants a current context, and each thread has its own."""
    context = c_void_p()
    check(runtime().cuInit(0), "open the device")
    check(runtime().cuCtxGetCurrent(byref(context)), "open the device")
    if not context:
        check(runtime().cuDevicePrimaryCtxRetain(byref(context), 0), "open the device")
        check(runtime().cuCtxSetCurrent(context), "open the device")


def _attribute(function: c_void_p, attribute: int) -> int:
    value = c_int()
    check(runtime().cuFuncGetAttribute(byref(value), attribute, function), "inspect a kernel")
    return value.value


def get_device_properties(device: int) -> dict[str, int]:
    def read(attribute: int) -> int:
        value = c_int()
        status = runtime().cudaDeviceGetAttribute(byref(value), attribute, device or 0)
        check(status, "open the device")
        return value.value

    return {name: read(attribute) for name, attribute in _PROPERTIES.items()}


def _finish_work() -> None:
    """Lets queued kernels print their output and faults. Polling leaves Ctrl-C working."""
    is_interrupted = isinstance(getattr(sys, "last_value", None), KeyboardInterrupt)
    has_own_ending = "torch_vortex" in sys.modules
    if is_interrupted or has_own_ending:
        return
    while runtime().cudaStreamQuery(None) == _NOT_READY:
        time.sleep(_POLL_SECONDS)
    runtime().cudaStreamSynchronize(None)


@functools.cache
def _finish_work_at_exit() -> None:
    atexit.register(_finish_work)


def load_binary(name: str, image: bytes, shared_bytes: int, device: int) -> LoadedKernel:
    _enter_context()
    _finish_work_at_exit()
    module, function = c_void_p(), c_void_p()
    action = f"load '{name}'"
    check(runtime().cuModuleLoadData(byref(module), image), action)
    check(runtime().cuModuleGetFunction(byref(function), module, name.encode()), action)
    check(runtime().cuFuncSetAttribute(function, _MAX_DYNAMIC_SHARED_BYTES, shared_bytes), action)
    return LoadedKernel(
        module=module.value or 0,
        function=function.value or 0,
        registers=_attribute(function, _REGISTERS),
        spilled_words=_attribute(function, _LOCAL_BYTES) // _WORD_BYTES,
        max_threads=_attribute(function, _MAX_THREADS),
    )


def unload_module(module: int) -> None:
    """The garbage collector calls this, so a device that has faulted or closed is no error."""
    try:
        _enter_context()
    except RuntimeError:
        return
    runtime().cuModuleUnload(c_void_p(module))


def set_printf_fifo_size(size: int) -> None:
    """The buffer that device_print fills has no fixed size, so any size is met."""
    if size < 0:
        raise ValueError("fifo size must be non-negative")
