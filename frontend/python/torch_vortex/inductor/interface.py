"""torch.vortex, as Dynamo and Inductor ask about a device."""

from typing import Any

import torch
from torch._dynamo.device_interface import DeviceInterface, register_interface_for_device
from torch.utils._triton import has_triton


def get_raw_stream(device_idx: int) -> int:
    if device_idx == torch.vortex.current_device():
        return int(torch.vortex.current_raw_stream())
    return int(torch.vortex.current_stream(device_idx).cuda_stream)


class VortexInterface(DeviceInterface):
    device = torch.vortex.device
    Event = torch.vortex.Event
    Stream = torch.vortex.Stream

    class Worker:
        set_device = staticmethod(torch.vortex.set_device)
        current_device = staticmethod(torch.vortex.current_device)
        get_device_properties = staticmethod(torch.vortex.get_device_properties)

    current_device = staticmethod(torch.vortex.current_device)
    set_device = staticmethod(torch.vortex.set_device)
    device_count = staticmethod(torch.vortex.device_count)
    is_available = staticmethod(torch.vortex.is_available)
    is_bf16_supported = staticmethod(torch.vortex.is_bf16_supported)
    stream = staticmethod(torch.vortex.stream)
    current_stream = staticmethod(torch.vortex.current_stream)
    set_stream = staticmethod(torch.vortex.set_stream)
    get_raw_stream = staticmethod(get_raw_stream)
    synchronize = staticmethod(torch.vortex.synchronize)

    @staticmethod
    def exchange_device(device: int) -> int:
        previous = int(torch.vortex.current_device())
        torch.vortex.set_device(device)
        return previous

    maybe_exchange_device = exchange_device

    @staticmethod
    def get_compute_capability(device: Any = None) -> int:
        major, minor = torch.vortex.get_device_capability(device)
        return int(10 * major + minor)

    @staticmethod
    def is_triton_capable(device: Any = None) -> bool:
        return True


def register() -> None:
    indexed = [f"vortex:{index}" for index in range(torch.vortex.device_count())]
    for name in ("vortex", *indexed):
        register_interface_for_device(name, VortexInterface)
    has_triton.cache_clear()
