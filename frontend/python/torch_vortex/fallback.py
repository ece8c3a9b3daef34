"""Runs an operator that has no Vortex kernel on CPU copies of its tensors.

Kernels also come here with arguments that they find wrong. The CPU's kernel then raises PyTorch's
usual error, which is why a forbidden fallback is refused only after that kernel has accepted the
call, though before anything on the device changes.
"""

import collections
import contextlib
import functools
import os
import sys
from collections.abc import Callable
from typing import Any

import torch

from . import graphs, layout
from .random import host_generator
from .runtime import DEVICE_TYPE, current

_VARIABLE = "TORCH_VORTEX_FALLBACK"
_MODES = ("allow", "list", "forbid")
_CPU = torch.device("cpu")
_TENSOR = torch.TensorType.get()

# Operators that exist only for other devices, and what the CPU has with the same arguments.
_CPU_COUNTERPARTS = {"aten::convolution_overrideable": torch.ops.aten.convolution.default}
# Arguments that an operator writes although its schema does not say so.
_UNDECLARED_WRITES = {
    "aten::native_batch_norm": ("running_mean", "running_var"),
    "aten::batch_norm_update_stats": ("running_mean", "running_var"),
}
# Arguments that may be on the CPU beside device tensors, as on CUDA.
_HOST_ARGUMENTS = ("indices", "input_lengths", "target_lengths", "state_steps")


class FallbackError(NotImplementedError):
    """An operator would have run on the CPU, and that is forbidden."""


def _checked(mode: str, source: str) -> str:
    if mode not in _MODES:
        raise ValueError(f"{source} is {mode!r}, but must be one of {', '.join(_MODES)}")
    return mode


_mode = _checked(os.environ.get(_VARIABLE) or "allow", _VARIABLE)
_counts: collections.Counter[str] = collections.Counter()
_listed: set[str] = set()


class fallback(contextlib.AbstractContextManager[None]):
    """Allows, lists or forbids CPU fallbacks in all threads: from now on, or in a `with` block."""

    def __init__(self, mode: str) -> None:
        global _mode
        self._previous, _mode = _mode, _checked(mode, "the fallback mode")
        _listed.clear()

    def __exit__(self, *exception: object) -> None:
        global _mode
        _mode = self._previous


def fallback_counts(reset: bool = False) -> dict[str, int]:
    """How often each operator has run on the CPU."""
    counts = dict(_counts)
    if reset:
        _counts.clear()
    return counts


def report(name: str, reason: str) -> None:
    """Counts a fallback, and lists or refuses it if the mode says so."""
    if _mode == "forbid":
        raise FallbackError(
            f"{name} would run on the CPU ({reason}), but fallbacks are forbidden "
            f"by {_VARIABLE} or torch.vortex.fallback()"
        )
    _counts[name] += 1
    if _mode == "list" and name not in _listed:
        _listed.add(name)
        print(f"torch_vortex: {name} runs on the CPU ({reason})", file=sys.stderr)


def _map(function: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(_map(function, item) for item in value)
    return function(value)


class _HostCall:
    """One call's CPU copies. A tensor that is passed twice is copied once."""

    def __init__(self, op: torch._ops.OpOverload, args: tuple[Any, ...]) -> None:
        self.op = op
        self.first_tensor = next((arg for arg in args if isinstance(arg, torch.Tensor)), 0)
        self.copies: dict[int, torch.Tensor] = {}
        self.written: dict[int, tuple[torch.Tensor, torch.Tensor]] = {}

    def to_host(self, parameter: torch.Argument, value: Any) -> Any:
        if isinstance(value, torch.device) and value.type == DEVICE_TYPE:
            return _CPU
        if isinstance(value, int | float | complex) and parameter.type == _TENSOR:
            return self.wrap_number(value)
        if not isinstance(value, torch.Tensor):
            return value
        undeclared = _UNDECLARED_WRITES.get(self.op._schema.name, ())
        is_written = parameter.is_write or parameter.name in undeclared
        if value.device != current():
            self.check_stranger(parameter, value, is_written)
            return value
        if id(value) not in self.copies:
            self.copies[id(value)] = (
                torch.empty_like(value, device=_CPU) if parameter.is_out else value.cpu()
            )
        copy = self.copies[id(value)]
        if is_written:
            layout.check_writable(value)
            self.written[id(copy)] = value, copy
        return copy

    def wrap_number(self, number: complex) -> Any:
        """Python gets a tensor that was made from a number as that number, but cannot undo that."""
        if torch._C._should_allow_numbers_as_tensors(self.op._schema.name.removeprefix("aten::")):
            return number
        return torch.tensor(number, dtype=torch.result_type(self.first_tensor, number), device=_CPU)

    def check_stranger(
        self, parameter: torch.Argument, tensor: torch.Tensor, is_written: bool
    ) -> None:
        is_scalar = tensor.dim() == 0 and not is_written
        if not tensor.is_cpu or not (is_scalar or parameter.name in _HOST_ARGUMENTS):
            raise RuntimeError(
                "Expected all tensors to be on the same device, but found at least two devices, "
                f"{current()} and {tensor.device}! (argument '{parameter.name}' of {self.op.name()})"
            )

    def write_back(self) -> None:
        for original, copy in self.written.values():
            original.resize_(copy.shape).copy_(copy)

    def to_device(self, result: Any) -> Any:
        if id(result) in self.written:
            return self.written[id(result)][0]
        return result.to(current()) if isinstance(result, torch.Tensor) else result


def run_on_cpu(
    op: torch._ops.OpOverload, args: tuple[Any, ...], kwargs: dict[str, Any], reason: str
) -> Any:
    if op.is_view:
        raise NotImplementedError(f"{op.name()} makes a view, and has no kernel for vortex")

    if graphs.is_capturing():
        raise RuntimeError(f"A graph cannot capture {op.name()}, which runs on the CPU: {reason}")

    call = _HostCall(op, args)
    parameters = op._schema.arguments
    given = {parameter.name: value for parameter, value in zip(parameters, args)} | kwargs
    on_host = {}
    with contextlib.ExitStack() as borrowed:
        for parameter in parameters:
            name = parameter.name
            if name == "generator":
                on_host[name] = borrowed.enter_context(host_generator(given.get(name)))
            elif name in given:
                on_host[name] = _map(functools.partial(call.to_host, parameter), given[name])
        positional = [on_host.pop(parameter.name) for parameter in parameters[: len(args)]]
        results = _CPU_COUNTERPARTS.get(op.name(), op)(*positional, **on_host)
        report(op.name(), reason)
    call.write_back()
    return _map(call.to_device, results)
