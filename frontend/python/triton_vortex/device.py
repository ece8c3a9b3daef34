"""The calls that Triton needs from the CUDA runtime in libvortex.so."""

import atexit
import functools
import sys
import time
from ctypes import c_int, c_void_p
from typing import NamedTuple

from vxcc import libvortex
from vxcc.libvortex import DeviceAttribute, FunctionAttribute

# The names that Triton and its tutorials use.
_PROPERTIES = {
    "max_shared_mem": DeviceAttribute.cudaDevAttrMaxSharedMemoryPerBlockOptin,
    "max_num_regs": DeviceAttribute.cudaDevAttrMaxRegistersPerBlock,
    "multiprocessor_count": DeviceAttribute.cudaDevAttrMultiProcessorCount,
    "warpSize": DeviceAttribute.cudaDevAttrWarpSize,
    "sm_clock_rate": DeviceAttribute.cudaDevAttrClockRate,
    "mem_clock_rate": DeviceAttribute.cudaDevAttrMemoryClockRate,
    "mem_bus_width": DeviceAttribute.cudaDevAttrGlobalMemoryBusWidth,
}

_POLL_SECONDS = 0.001
_WORD_BYTES = 4


class LoadedKernel(NamedTuple):
    module: int
    function: int
    registers: int
    spilled_words: int
    max_threads: int


def check(status: int, action: str) -> None:
    """Raises an error that says what could not be done."""
    if status != 0:
        # Whoever next asks the runtime for its last error must not get this one.
        libvortex.load().cudaGetLastError()
        reason = libvortex.load().cudaGetErrorString(status).decode()
        raise RuntimeError(f"Triton Error [Vortex]: cannot {action}: {reason}")


def is_reachable(address: int) -> bool:
    """Whether kernels can use an address: device, managed or pinned memory."""
    attributes = libvortex.cudaPointerAttributes()
    check(libvortex.load().cudaPointerGetAttributes(attributes, address), "launch a kernel")
    return attributes.devicePointer is not None


def _enter_context() -> None:
    """The driver API wants a current context, and each thread has its own."""
    context = c_void_p()
    check(libvortex.load().cuInit(0), "open the device")
    check(libvortex.load().cuCtxGetCurrent(context), "open the device")
    if not context:
        check(libvortex.load().cuDevicePrimaryCtxRetain(context, 0), "open the device")
        check(libvortex.load().cuCtxSetCurrent(context), "open the device")


def _attribute(function: c_void_p, attribute: FunctionAttribute) -> int:
    value = c_int()
    check(libvortex.load().cuFuncGetAttribute(value, attribute, function), "inspect a kernel")
    return value.value


def get_device_properties(device: int) -> dict[str, int]:
    def read(attribute: DeviceAttribute) -> int:
        value = c_int()
        status = libvortex.load().cudaDeviceGetAttribute(value, attribute, device or 0)
        check(status, "open the device")
        return value.value

    return {name: read(attribute) for name, attribute in _PROPERTIES.items()}


def _finish_work() -> None:
    """Lets queued kernels print their output and faults. Polling leaves Ctrl-C working."""
    is_interrupted = isinstance(getattr(sys, "last_value", None), KeyboardInterrupt)
    has_own_ending = "torch_vortex" in sys.modules
    if is_interrupted or has_own_ending:
        return
    while libvortex.load().cudaStreamQuery(None) == libvortex.cudaErrorNotReady:
        time.sleep(_POLL_SECONDS)
    libvortex.load().cudaStreamSynchronize(None)


@functools.cache
def _finish_work_at_exit() -> None:
    atexit.register(_finish_work)


def load_binary(name: str, image: bytes, shared_bytes: int, device: int) -> LoadedKernel:
    _enter_context()
    _finish_work_at_exit()
    module, function = c_void_p(), c_void_p()
    action = f"load '{name}'"
    check(libvortex.load().cuModuleLoadData(module, image), action)
    check(libvortex.load().cuModuleGetFunction(function, module, name.encode()), action)
    limit = FunctionAttribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
    check(libvortex.load().cuFuncSetAttribute(function, limit, shared_bytes), action)
    local_bytes = _attribute(function, FunctionAttribute.CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)
    return LoadedKernel(
        module=module.value or 0,
        function=function.value or 0,
        registers=_attribute(function, FunctionAttribute.CU_FUNC_ATTRIBUTE_NUM_REGS),
        spilled_words=local_bytes // _WORD_BYTES,
        max_threads=_attribute(function, FunctionAttribute.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
    )


def unload_module(module: int) -> None:
    """The garbage collector calls this, so a device that has faulted or closed is no error."""
    try:
        _enter_context()
    except RuntimeError:
        return
    libvortex.load().cuModuleUnload(module)


def set_printf_fifo_size(size: int) -> None:
    """The buffer that device_print fills has no fixed size, so any size is met."""
    if size < 0:
        raise ValueError("fifo size must be non-negative")
