"""Registers Python functions as the device's kernels, with the CPU fallback behind them."""

from collections.abc import Callable
from typing import Any, TypeVar

import torch
from torch._C import DispatchKey, DispatchKeySet

from .fallback import run_on_cpu

Function = TypeVar("Function", bound=Callable[..., Any])

_aten = torch.library.Library("aten", "IMPL", "PrivateUse1")
_every_namespace = torch.library.Library("_", "IMPL", "PrivateUse1")

# These have had their turn by the time a kernel runs, and must not see the calls that it makes.
_UPPER_LAYERS = (
    DispatchKeySet(DispatchKey.AutogradFunctionality)
    | DispatchKeySet(DispatchKey.ADInplaceOrView)
    | DispatchKeySet(DispatchKey.AutocastCPU)
    | DispatchKeySet(DispatchKey.AutocastPrivateUse1)
)


class Unsupported(Exception):
    """A kernel leaves this call to the CPU. It raises this before it has written anything."""


def require(condition: object, reason: str = "no kernel takes these arguments") -> None:
    if not condition:
        raise Unsupported(reason)


def overload(name: str) -> torch._ops.OpOverload:
    """The aten operator with a name such as "add.out"."""
    packet, _, variant = name.partition(".")
    return getattr(getattr(torch.ops.aten, packet), variant or "default")


def _fall_back(op: torch._ops.OpOverload, /, *args: Any, **kwargs: Any) -> Any:
    with torch._C._ExcludeDispatchKeyGuard(_UPPER_LAYERS), torch._C.DisableTorchFunction():
        return run_on_cpu(op, args, kwargs, "it has no Vortex kernel")


def register(name: str, function: Callable[..., Any]) -> None:
    """Makes the function the operator's kernel. It gets the arguments as the schema names them."""
    op = overload(name)

    def run(*args: Any, **kwargs: Any) -> Any:
        with torch._C._ExcludeDispatchKeyGuard(_UPPER_LAYERS), torch._C.DisableTorchFunction():
            try:
                return function(*args, **kwargs)
            except Unsupported as refusal:
                reason = str(refusal)
            return run_on_cpu(op, args, kwargs, reason)

    _aten.impl(op, run)


def register_fallback(name: str) -> None:
    """For an operator whose generic kernel would otherwise run, and knows only built-in devices."""
    op = overload(name)
    _aten.impl(op, lambda *args, **kwargs: _fall_back(op, *args, **kwargs))


def kernel(*names: str) -> Callable[[Function], Function]:
    """The decorator for `register`."""

    def decorate(function: Function) -> Function:
        for name in names:
            register(name, function)
        return function

    return decorate


_every_namespace.fallback(_fall_back)
