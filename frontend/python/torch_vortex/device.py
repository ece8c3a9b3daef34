"""`torch.vortex`: the counterpart of `torch.cuda`, under the same names."""

import ctypes
import dataclasses
import os
from typing import Any

import torch
from torch.accelerator import (
    empty_cache,
    max_memory_allocated,
    max_memory_reserved,
    memory_allocated,
    memory_reserved,
    memory_stats,
    reset_accumulated_memory_stats,
    reset_peak_memory_stats,
)
from torch.accelerator import get_memory_info as mem_get_info
from vxcc.libvortex import DeviceAttribute

from . import waiting
from .fallback import fallback, fallback_counts
from .graphs import CUDAGraph, graph, graph_pool_handle
from .graphs import is_capturing as is_current_stream_capturing
from .random import (
    default_generators,
    get_rng_state,
    get_rng_state_all,
    initial_seed,
    manual_seed,
    manual_seed_all,
    seed,
    seed_all,
    set_rng_state,
    set_rng_state_all,
)
from .runtime import (
    DEVICES,
    DeviceLike,
    check,
    cuda,
    current_index,
    current_raw_stream,
    exchange_device,
    index_of,
)
from .streams import (
    Event,
    ExternalStream,
    Stream,
    current_stream,
    default_stream,
    set_stream,
    stream,
)

__all__ = [
    "CUDAGraph",
    "Event",
    "ExternalStream",
    "Stream",
    "current_device",
    "current_raw_stream",
    "current_stream",
    "default_generators",
    "default_stream",
    "device",
    "device_count",
    "empty_cache",
    "fallback",
    "fallback_counts",
    "get_amp_supported_dtype",
    "get_device_capability",
    "get_device_name",
    "get_device_properties",
    "get_rng_state",
    "get_rng_state_all",
    "graph",
    "graph_pool_handle",
    "init",
    "initial_seed",
    "is_available",
    "is_bf16_supported",
    "is_current_stream_capturing",
    "is_initialized",
    "manual_seed",
    "manual_seed_all",
    "max_memory_allocated",
    "max_memory_reserved",
    "mem_get_info",
    "memory_allocated",
    "memory_reserved",
    "memory_stats",
    "reset_accumulated_memory_stats",
    "reset_peak_memory_stats",
    "seed",
    "seed_all",
    "set_device",
    "set_rng_state",
    "set_rng_state_all",
    "set_stream",
    "stream",
    "synchronize",
]

_initialized = False


def is_available() -> bool:
    """Does not open the device, so that a process may still fork."""
    return True


def device_count() -> int:
    return len(DEVICES)


def current_device() -> int:
    return current_index()


def set_device(device: DeviceLike) -> None:
    exchange_device(index_of(device))


class device:
    """A context in which a device is current."""

    def __init__(self, device: DeviceLike) -> None:
        self._index = index_of(device)
        self._previous: list[int] = []

    def __enter__(self) -> None:
        self._previous.append(exchange_device(self._index))

    def __exit__(self, *exception: object) -> None:
        exchange_device(self._previous.pop())


def init() -> None:
    """PyTorch calls this before the device's first use."""
    global _initialized
    _initialized = True
    waiting.prepare(os.getpid())


_lazy_init = init


def is_initialized() -> bool:
    return _initialized


def _is_in_bad_fork() -> bool:
    """Asked before seeding, which works in any process since the generator is on the host."""
    return False


def synchronize(device: DeviceLike = None) -> None:
    """Waits for a device's streams, and raises torch.AcceleratorError if a kernel has faulted."""
    index = index_of(device)
    init()
    previous = exchange_device(index)
    try:
        waiting.wait("cudaDeviceSynchronize", 0)
    finally:
        exchange_device(previous)


@dataclasses.dataclass(frozen=True)
class DeviceProperties:
    name: str
    total_memory: int
    major: int
    minor: int
    multi_processor_count: int
    max_threads_per_multi_processor: int
    max_threads_per_block: int
    warp_size: int
    regs_per_multiprocessor: int
    shared_memory_per_block: int
    shared_memory_per_block_optin: int
    shared_memory_per_multiprocessor: int
    L2_cache_size: int
    is_integrated: int = 0
    is_multi_gpu_board: int = 0
    gcnArchName: str = "Vortex"


_ATTRIBUTES = {
    "major": DeviceAttribute.cudaDevAttrComputeCapabilityMajor,
    "minor": DeviceAttribute.cudaDevAttrComputeCapabilityMinor,
    "multi_processor_count": DeviceAttribute.cudaDevAttrMultiProcessorCount,
    "max_threads_per_multi_processor": DeviceAttribute.cudaDevAttrMaxThreadsPerMultiProcessor,
    "max_threads_per_block": DeviceAttribute.cudaDevAttrMaxThreadsPerBlock,
    "warp_size": DeviceAttribute.cudaDevAttrWarpSize,
    "regs_per_multiprocessor": DeviceAttribute.cudaDevAttrMaxRegistersPerMultiprocessor,
    "shared_memory_per_block": DeviceAttribute.cudaDevAttrMaxSharedMemoryPerBlock,
    "shared_memory_per_block_optin": DeviceAttribute.cudaDevAttrMaxSharedMemoryPerBlockOptin,
    "shared_memory_per_multiprocessor": DeviceAttribute.cudaDevAttrMaxSharedMemoryPerMultiprocessor,
    "L2_cache_size": DeviceAttribute.cudaDevAttrL2CacheSize,
}


def _attribute(attribute: DeviceAttribute, index: int) -> int:
    value = ctypes.c_int()
    check(cuda.cudaDeviceGetAttribute(value, attribute, index))
    return value.value


def get_device_properties(device: DeviceLike = None) -> DeviceProperties:
    index = index_of(device)
    attributes: dict[str, Any] = {
        name: _attribute(each, index) for name, each in _ATTRIBUTES.items()
    }
    return DeviceProperties(get_device_name(device), mem_get_info(index)[1], **attributes)


def get_device_name(device: DeviceLike = None) -> str:
    index_of(device)
    return "Vortex"


def get_device_capability(device: DeviceLike = None) -> tuple[int, int]:
    properties = get_device_properties(device)
    return properties.major, properties.minor


def is_bf16_supported(including_emulation: bool = True) -> bool:
    return True


def get_amp_supported_dtype() -> list[torch.dtype]:
    return [torch.float16, torch.bfloat16]
