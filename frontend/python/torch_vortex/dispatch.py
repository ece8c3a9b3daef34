"""Registers Python functions as the device's kernels, with the CPU fallback behind them."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import torch
from torch._C import DispatchKey, DispatchKeySet

from .fallback import run_on_cpu
from .runtime import DISPATCH_KEY, on_own_device

Function = TypeVar("Function", bound=Callable[..., Any])

_aten = torch.library.Library("aten", "IMPL", DISPATCH_KEY)
_every_namespace = torch.library.Library("_", "IMPL", DISPATCH_KEY)

# These have had their turn by the time a kernel runs, and must not see the calls that it makes.
_UPPER_LAYERS = (
    DispatchKeySet(DispatchKey.AutogradFunctionality)
    | DispatchKeySet(DispatchKey.ADInplaceOrView)
    | DispatchKeySet(DispatchKey.AutocastCPU)
    | DispatchKeySet(getattr(DispatchKey, f"Autocast{DISPATCH_KEY}"))
)


class Unsupported(Exception):
    """A kernel leaves this call to the CPU. It raises this before it changes any input."""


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


def _with_plain_out(op: torch._ops.OpOverload, function: Callable[..., Any]) -> Callable[..., Any]:
    """Passes what the operator writes as `out`, whatever its name. Several make a tuple."""
    outs = [parameter.name for parameter in op._schema.arguments if parameter.is_out]

    def gather_outs(*args: Any, **kwargs: Any) -> Any:
        tensors = tuple(kwargs.pop(name) for name in outs)
        return function(*args, out=tensors if len(outs) > 1 else tensors[0], **kwargs)

    if outs and outs != ["out"]:
        return gather_outs
    is_in_place = op._schema.name.endswith("_") and op._schema.arguments[0].is_write
    if is_in_place and "out" in inspect.signature(function).parameters:
        return lambda *args, **kwargs: function(*args, out=args[0], **kwargs)
    return function


def register(name: str, function: Callable[..., Any]) -> None:
    """Makes the function the operator's kernel.

    Most operators need only their `out` overload. PyTorch makes the others from it, and in those
    has checked the arguments and allocated the result by the time that the function is called.
    """
    op = overload(name)
    function = _with_plain_out(op, function)

    def run(*args: Any, **kwargs: Any) -> Any:
        with torch._C._ExcludeDispatchKeyGuard(_UPPER_LAYERS), torch._C.DisableTorchFunction():
            try:
                return function(*args, **kwargs)
            except Unsupported as refusal:
                reason = str(refusal)
            return run_on_cpu(op, args, kwargs, reason)

    _aten.impl(op, on_own_device(run))


def kernel(*names: str) -> Callable[[Function], Function]:
    """The decorator for `register`."""

    def decorate(function: Function) -> Function:
        for name in names:
            register(name, function)
        return function

    return decorate


_every_namespace.fallback(on_own_device(_fall_back))
