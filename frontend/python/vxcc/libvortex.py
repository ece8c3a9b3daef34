"""The one binding of libvortex.so. Its names are those of the C headers.

A function is declared once, as a method of Functions. Type checkers read the annotations there, and
load() hands the same ones to ctypes, so a call costs no more than any foreign call.
"""

import ctypes
import enum
import functools
import os
import struct
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Annotated, Any, Protocol, cast, get_type_hints

from . import toolchain

cudaErrorNotReady = 600
cudaStreamCaptureModeRelaxed = 2
cudaMemcpyDefault = 4
cudaLaunchAttributeCooperative = 2


class DeviceAttribute(enum.IntEnum):
    cudaDevAttrMaxThreadsPerBlock = 1
    cudaDevAttrMaxSharedMemoryPerBlock = 8
    cudaDevAttrWarpSize = 10
    cudaDevAttrMaxRegistersPerBlock = 12
    cudaDevAttrClockRate = 13
    cudaDevAttrMultiProcessorCount = 16
    cudaDevAttrMemoryClockRate = 36
    cudaDevAttrGlobalMemoryBusWidth = 37
    cudaDevAttrL2CacheSize = 38
    cudaDevAttrMaxThreadsPerMultiProcessor = 39
    cudaDevAttrComputeCapabilityMajor = 75
    cudaDevAttrComputeCapabilityMinor = 76
    cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81
    cudaDevAttrMaxRegistersPerMultiprocessor = 82
    cudaDevAttrMaxSharedMemoryPerBlockOptin = 97


class FunctionAttribute(enum.IntEnum):
    CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0
    CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3
    CU_FUNC_ATTRIBUTE_NUM_REGS = 4
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8


class cudaPointerAttributes(ctypes.Structure):
    _fields_ = (
        ("type", c_int),
        ("device", c_int),
        ("devicePointer", c_void_p),
        ("hostPointer", c_void_p),
    )


#: cudaLaunchConfig_t, for the struct module: grid, block, shared bytes, stream, attributes and their
#: number.
LAUNCH_CONFIGURATION = "3I3INPPI0P"
#: The cudaLaunchAttribute of a cooperative launch.
COOPERATIVE = ctypes.create_string_buffer(struct.pack("i4xi60x", cudaLaunchAttributeCooperative, 1))

# What Python passes, and its type in C. ctypes passes the address of a result itself.
Status = Annotated[int, c_int]
Int = Annotated[int, c_int]
Unsigned = Annotated[int, c_uint]
Size = Annotated[int, c_size_t]
Pointer = Annotated[int | c_void_p | None, c_void_p]
Buffer = Annotated[ctypes.Array[Any], c_void_p]
Bytes = Annotated[bytes, c_char_p]
IntResult = Annotated[c_int, POINTER(c_int)]
UnsignedResult = Annotated[c_uint, POINTER(c_uint)]
PointerResult = Annotated[c_void_p, POINTER(c_void_p)]
AttributesResult = Annotated[cudaPointerAttributes, POINTER(cudaPointerAttributes)]


class Functions(Protocol):
    """Those that the packages call. Each releases the interpreter's lock while it runs."""

    def cudaDeviceGetAttribute(self, out: IntResult, attribute: Int, device: Int, /) -> Status: ...
    def cudaDeviceSynchronize(self) -> Status: ...
    def cudaEventQuery(self, event: Pointer, /) -> Status: ...
    def cudaEventSynchronize(self, event: Pointer, /) -> Status: ...
    def cudaGetErrorString(self, status: Status, /) -> Bytes: ...
    def cudaGetLastError(self) -> Status: ...
    def cudaGraphDestroy(self, graph: Pointer, /) -> Status: ...
    def cudaGraphExecDestroy(self, graph: Pointer, /) -> Status: ...
    def cudaGraphInstantiate(
        self, out: PointerResult, graph: Pointer, flags: Size, /
    ) -> Status: ...
    def cudaGraphLaunch(self, graph: Pointer, stream: Pointer, /) -> Status: ...
    def cudaLaunchKernelExC(self, config: Buffer, kernel: Pointer, values: Buffer, /) -> Status: ...
    def cudaMemcpyAsync(
        self, to: Pointer, source: Pointer, size: Size, kind: Int, stream: Pointer, /
    ) -> Status: ...
    def cudaMemsetAsync(self, to: Pointer, byte: Int, size: Size, stream: Pointer, /) -> Status: ...
    def cudaPointerGetAttributes(self, out: AttributesResult, address: Pointer, /) -> Status: ...
    def cudaRuntimeGetVersion(self, out: IntResult, /) -> Status: ...
    def cudaSetDevice(self, device: Int, /) -> Status: ...
    def cudaStreamBeginCapture(self, stream: Pointer, mode: Int, /) -> Status: ...
    def cudaStreamEndCapture(self, stream: Pointer, out: PointerResult, /) -> Status: ...
    def cudaStreamIsCapturing(self, stream: Pointer, out: IntResult, /) -> Status: ...
    def cudaStreamQuery(self, stream: Pointer, /) -> Status: ...
    def cudaStreamSynchronize(self, stream: Pointer, /) -> Status: ...

    def cuCtxGetCurrent(self, out: PointerResult, /) -> Status: ...
    def cuCtxSetCurrent(self, context: Pointer, /) -> Status: ...
    def cuDevicePrimaryCtxGetState(
        self, device: Int, flags: UnsignedResult, is_active: IntResult, /
    ) -> Status: ...
    def cuDevicePrimaryCtxRetain(self, out: PointerResult, device: Int, /) -> Status: ...
    def cuFuncGetAttribute(self, out: IntResult, attribute: Int, kernel: Pointer, /) -> Status: ...
    def cuFuncSetAttribute(self, kernel: Pointer, attribute: Int, value: Int, /) -> Status: ...
    def cuInit(self, flags: Unsigned, /) -> Status: ...
    def cuModuleGetFunction(
        self, out: PointerResult, module: Pointer, name: Bytes, /
    ) -> Status: ...
    def cuModuleLoadData(self, out: PointerResult, image: Bytes, /) -> Status: ...
    def cuModuleUnload(self, module: Pointer, /) -> Status: ...

    def vx_device_interrupt(self, device: Pointer, /) -> Status: ...
    def vx_device_open(self, index: Unsigned, out: PointerResult, /) -> Status: ...


def prototypes() -> dict[str, list[Any]]:
    """For each of the Functions, the C types of its parameters and then that of its result."""
    return {
        name: [
            hint.__metadata__[0] for hint in get_type_hints(method, include_extras=True).values()
        ]
        for name, method in vars(Functions).items()
        if not name.startswith("_")
    }


def load_undeclared() -> ctypes.CDLL:
    """The library for other packages' code, which may declare its functions as it likes."""
    return ctypes.CDLL(str(toolchain.library("libvortex.so")))


@functools.cache
def load() -> Functions:
    """Does not open the device."""
    library = load_undeclared()
    for name, (*parameters, result) in prototypes().items():
        function = getattr(library, name)
        function.argtypes = parameters
        function.restype = result
    return cast(Functions, library)


def load_client(path: str | Path) -> ctypes.CDLL:
    """Loads a library that calls libvortex.so, and makes sure that those calls reach it.

    TileLang and CUDA builds of PyTorch put other functions with CUDA's names in the global scope,
    where the dynamic loader would look first.
    """
    load()
    return ctypes.CDLL(str(path), mode=os.RTLD_LOCAL | os.RTLD_DEEPBIND)
