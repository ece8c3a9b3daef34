"""Fills in `torch.cuda` under VORTEX_AS_CUDA=1.

The device then has PyTorch's own type for CUDA, so names, `is_cuda`, dispatch and autocast need
nothing more. What a CPU build lacks is the native half of `torch.cuda`, and a few corners that are
compiled out.
"""

import ctypes
import sys
import types
from collections.abc import Callable, Sequence
from typing import Any

import torch
from vxcc.import_hook import call_once_imported

from . import device, dispatch, extensions, runtime

_SUBMODULES = ("graphs", "memory", "random", "streams")
# torch.cuda's own versions of these rest on the functions in _NATIVE, and report more.
_KEPT = ("memory_stats",)


def _initialize() -> None:
    device.init()
    torch.cuda._initialized = True


def _raw_stream(index: int) -> int:
    if index == runtime.current_index():
        return runtime.current_raw_stream()
    return device.current_stream(index).cuda_stream


def _exchange_device(index: int) -> int:
    return -1 if index < 0 else runtime.exchange_device(runtime.index_of(index))


def _set_stream(stream_id: int, device_index: int, device_type: int) -> None:
    device.set_stream(device.ExternalStream(stream_id, device_index))


def _empty_strided(
    sizes: Sequence[int], strides: Sequence[int], dtype: torch.dtype
) -> torch.Tensor:
    """Inductor's code allocates with this."""
    return torch.empty_strided(sizes, strides, dtype=dtype, device="cuda")


def _do_nothing(*arguments: Any) -> None:
    """For caches, limits and marks that Vortex does not have."""


#: What other packages, and the rest of torch.cuda, call as torch._C._cuda_NAME.
_NATIVE: dict[str, Callable[..., Any]] = {
    "canDeviceAccessPeer": lambda index, peer: False,
    "clearCublasWorkspaces": _do_nothing,
    "cudaCachingAllocator_is_enabled": lambda: True,
    "emptyCache": device.empty_cache,
    "exchangeDevice": _exchange_device,
    "getAllocatorBackend": lambda: "cudaMallocAsync",
    "getArchFlags": lambda: "sm_80",
    "getCurrentRawStream": _raw_stream,
    "getDevice": device.current_device,
    "getDeviceCount": device.device_count,
    "hasPrimaryContext": lambda index: device.is_initialized(),
    "ipc_collect": _do_nothing,
    "isCurrentStreamCapturing": device.is_current_stream_capturing,
    "maybeExchangeDevice": _exchange_device,
    "memoryStats": torch._C._accelerator_getDeviceStats,
    "setDevice": _exchange_device,
    "setMemoryFraction": _do_nothing,
    "setStream": _set_stream,
    "synchronize": device.synchronize,
}


def _fill_module() -> None:
    for name, function in _NATIVE.items():
        setattr(torch._C, f"_cuda_{name}", function)
    for name in set(device.__all__) - set(_KEPT):
        for module in (torch.cuda, *(getattr(torch.cuda, part) for part in _SUBMODULES)):
            if hasattr(module, name):
                setattr(module, name, getattr(device, name))
    vars(torch.cuda).update(
        _lazy_init=_initialize,
        _lazy_call=lambda call, **options: call(),
        _exchange_device=_exchange_device,
        # Dynamo wants the two to be different functions.
        _maybe_exchange_device=lambda index: _exchange_device(index),
        _CudaDeviceProperties=device.DeviceProperties,
    )
    torch.cuda.graphs._cuda_isCurrentStreamCapturing = _NATIVE["isCurrentStreamCapturing"]
    marks = ("rangePushA", "rangePop", "rangeStartA", "rangeEnd", "markA")
    torch.cuda.nvtx._nvtx = types.SimpleNamespace(**dict.fromkeys(marks, _do_nothing))
    torch.cuda.profiler.start = torch.cuda.profiler.stop = _do_nothing


def _claim_version() -> None:
    version = ctypes.c_int()
    runtime.check(runtime.cuda.cudaRuntimeGetVersion(version))
    torch.version.cuda = f"{version.value // 1000}.{version.value % 1000 // 10}"
    torch.backends.cuda.is_built = lambda: True
    # Inductor imports these two from any such build, for its CUDA graphs.
    torch._C._cuda_CUDAAllocator_AllocatorState = type("AllocatorState", (), {})
    torch._C._set_cached_tensors_enabled = _do_nothing


def _avoid_cudnn() -> None:
    """Left alone, these would warn that the build lacks cuDNN, or call it."""
    torch.backends.cudnn.m.is_acceptable = lambda tensor: False
    for name in ("_use_cudnn_ctc_loss", "_use_miopen_ctc_loss"):
        if hasattr(torch.ops.aten, name):
            dispatch.register(name, lambda *arguments: False)
            dispatch.register(f"{name}.Tensor", lambda *arguments: False)


def _allow_storages() -> None:
    make, resize = torch.UntypedStorage.__new__, torch.UntypedStorage.resize_

    def make_anywhere(cls: type, *arguments: Any, **options: Any) -> Any:
        place = options.get("device")
        if place is None or torch.device(place).type != "cuda":
            return make(cls, *arguments, **options)
        contents = arguments[0] if arguments else 0
        factory = torch.empty if isinstance(contents, int) else torch.tensor
        with torch._C._DisableTorchDispatch():
            return factory(contents, dtype=torch.uint8, device=place).untyped_storage()

    def resize_anywhere(storage: torch.UntypedStorage, size: int) -> Any:
        if not storage.is_cuda:
            return resize(storage, size)
        torch.ops.torch_vortex.resize_storage(storage, size)
        return storage

    torch.UntypedStorage.__new__ = staticmethod(make_anywhere)
    torch.UntypedStorage.resize_ = resize_anywhere


class _LegacyType(type):
    """Of torch.cuda.FloatTensor and its kin, whose own constructors refuse a CPU build."""

    twin: Any

    def __call__(cls, *arguments: Any, device: Any = None) -> Any:
        return cls.twin(*arguments).cuda(device)

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, torch.Tensor) and value.is_cuda and value.dtype == cls.twin.dtype


def _allow_legacy_types() -> None:
    for twin in list(torch._tensor_classes):
        if twin.__module__ == "torch":
            members = {
                "twin": twin,
                "dtype": twin.dtype,
                "is_cuda": True,
                "__module__": "torch.cuda",
            }
            # Tensor.type() reads the name that a type has in C, which includes the module's.
            legacy = _LegacyType(f"torch.cuda.{twin.__name__}", (), members)
            setattr(torch.cuda, twin.__name__, legacy)


def install() -> None:
    _fill_module()
    _claim_version()
    torch._C._dynamo.guards._empty_strided_cuda = _empty_strided
    _avoid_cudnn()
    _allow_storages()
    _allow_legacy_types()
    torch.vortex = sys.modules["torch.vortex"] = device
    call_once_imported("torch.utils.cpp_extension", extensions.adapt)
