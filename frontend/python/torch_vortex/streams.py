"""Streams and events. PyTorch's generic classes do the work; these add CUDA's spellings."""

import abc
import contextlib
from collections.abc import Iterator
from typing import Any

import torch

from .runtime import DEVICE, DeviceLike, check_device, current_raw_stream

_DEVICE_TYPE_NUMBER = int(torch._C._autograd.DeviceType.PrivateUse1)


class Stream(torch.Stream):
    """A queue of work that does not wait for the default stream."""

    def __new__(cls, device: DeviceLike = None, priority: int = 0, **identity: int) -> "Stream":  # noqa: PYI034
        check_device(device)
        options = identity or {"device": DEVICE, "priority": priority}
        stream: Stream = super().__new__(cls, **options)
        return stream

    @property
    def cuda_stream(self) -> int:
        """The cudaStream_t."""
        return int(self.stream_id)


class ExternalStream(Stream):
    """A cudaStream_t that other code has made, and must keep alive."""

    def __new__(cls, stream_ptr: int, device: DeviceLike = None) -> Any:
        return super().__new__(cls, device, **_identity(stream_ptr))


class Event(abc.ABC):
    """Makes a torch.Event of this device. PyTorch's methods would refuse a subclass."""

    def __new__(
        cls, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False
    ) -> Any:
        if interprocess:
            raise NotImplementedError("Vortex has no events that processes can share")
        return torch.Event(DEVICE, enable_timing=enable_timing, blocking=blocking)


Event.register(torch.Event)


def _identity(handle: int) -> dict[str, int]:
    return {"stream_id": handle, "device_index": 0, "device_type": _DEVICE_TYPE_NUMBER}


def current_stream(device: DeviceLike = None) -> Stream:
    return Stream(device, **_identity(current_raw_stream()))


def default_stream(device: DeviceLike = None) -> Stream:
    return Stream(device, **_identity(0))


def set_stream(stream: torch.Stream | None) -> None:
    if stream is not None:
        torch.accelerator.set_stream(stream)


@contextlib.contextmanager
def stream(stream: torch.Stream | None) -> Iterator[None]:
    """A context in which this thread's work goes to the stream."""
    previous = current_stream()
    set_stream(stream)
    try:
        yield
    finally:
        set_stream(previous)
