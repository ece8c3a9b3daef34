"""Has torch.profiler time operators with events, since its tracer knows nothing of Vortex."""

import functools
from typing import Any

import torch
from torch._C._profiler import ProfilerActivity, ProfilerState

from .runtime import DEVICE_TYPE, IS_CUDA

_ACTIVITY = ProfilerActivity.CUDA if IS_CUDA else ProfilerActivity.PrivateUse1
_WITH_EVENTS = (
    ProfilerState.KINETO_GPU_FALLBACK if IS_CUDA else ProfilerState.KINETO_PRIVATEUSE1_FALLBACK
)


def install() -> None:
    supported = torch.autograd._supported_activities
    torch.autograd._supported_activities = lambda: supported() | {_ACTIVITY}
    construct = torch.autograd.profiler.profile.__init__

    @functools.wraps(construct)
    def construct_with_events(profile: Any, *args: Any, **kwargs: Any) -> None:
        if kwargs.get("use_device") == DEVICE_TYPE:
            kwargs["use_cpu"] = True  # The events belong to the host's operators.
        construct(profile, *args, **kwargs)
        if getattr(profile, "use_device", None) == DEVICE_TYPE:
            profile.profiler_kind = _WITH_EVENTS
            profile.kineto_activities.discard(_ACTIVITY)

    torch.autograd.profiler.profile.__init__ = construct_with_events
