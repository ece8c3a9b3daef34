"""Streams and events. PyTorch's generic classes do the work; these add CUDA's spellings."""

import abc
import contextlib
from collections.abc import Iterator
from typing import Any

import torch

from .runtime import (
    DEVICE_TYPE,
    DEVICES,
    DISPATCH_KEY,
    DeviceLike,
    current_index,
    exchange_device,
    index_of,
)

_DEVICE_TYPE_NUMBER = int(getattr(torch._C._autograd.DeviceType, DISPATCH_KEY))


class Stream(torch.Stream):
    """A queue of work that does not wait for the default stream."""

    def __new__(cls, device: DeviceLike = None, priority: int = 0, **identity: int) -> "Stream":  # noqa: PYI034
        options = identity or {"device": DEVICES[index_of(device)], "priority": priority}
        stream: Stream = super().__new__(cls, **options)
        return stream

    @property
    def cuda_stream(self) -> int:
        """The cudaStream_t."""
        return int(self.stream_id)


class ExternalStream(Stream):
    """A cudaStream_t that other code has made, and must keep alive."""

    def __new__(cls, stream_ptr: int, device: DeviceLike = None) -> Any:
        return super().__new__(cls, device, **_identity(stream_ptr, device))


class Event(abc.ABC):
    """Makes a torch.Event of this device. PyTorch's methods would refuse a subclass."""

    def __new__(
        cls,
        enable_timing: bool = False,
        blocking: bool = False,
        interprocess: bool = False,
        external: bool = False,
    ) -> Any:
        if interprocess:
            raise NotImplementedError("Vortex has no events that processes can share")
        return torch.Event(DEVICE_TYPE, enable_timing=enable_timing, blocking=blocking)


Event.register(torch.Event)


def _identity(handle: int, device: DeviceLike) -> dict[str, int]:
    index = index_of(device)
    return {"stream_id": handle, "device_index": index, "device_type": _DEVICE_TYPE_NUMBER}


def current_stream(device: DeviceLike = None) -> Stream:
    handle = torch.accelerator.current_stream(index_of(device)).stream_id
    return Stream(device, **_identity(handle, device))


def default_stream(device: DeviceLike = None) -> Stream:
    return Stream(device, **_identity(0, device))


def set_stream(stream: torch.Stream | None) -> None:
    if stream is not None:
        torch.accelerator.set_stream(stream)


@contextlib.contextmanager
def stream(stream: torch.Stream | None) -> Iterator[None]:
    """A context in which this thread's work goes to the stream, whose device is current."""
    previous_index = current_index()
    previous = current_stream(None if stream is None else stream.device)
    set_stream(stream)
    try:
        yield
    finally:
        set_stream(previous)
        exchange_device(previous_index)
