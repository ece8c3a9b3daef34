"""`torch.ops.vortex`: every operator of the library, with a schema made from its parameters.

Outputs are allocated and returned, and all other parameters keep their names and their order. A
schema cannot say "tensor or number", so each such operand doubles the overloads.
"""

import functools
import itertools
import os
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from . import operators
from .dispatch import Unsupported
from .operators import InvalidArgument, Kind, Operator, Parameter
from .runtime import current, on_own_device

_SCHEMA_TYPES = {
    Kind.INPUT: "Tensor",
    Kind.OPERAND: "Tensor",
    Kind.INTEGER: "int",
    Kind.REAL: "float",
    Kind.BOOLEAN: "bool",
    Kind.LIST: "int[1]",
    Kind.CHOICE: "str",
}

_library = torch.library.Library("vortex", "FRAGMENT")
_defined: set[str] = set()


def _inputs(operator: Operator) -> list[Parameter]:
    return [parameter for parameter in operator.parameters if parameter.kind != Kind.OUTPUT]


def _names(operator: Operator, kind: Kind) -> list[str]:
    return [parameter.name for parameter in operator.parameters if parameter.kind == kind]


def _declarations(operator: Operator, numbers: tuple[str, ...]) -> Iterator[str]:
    inputs = _inputs(operator)
    for index, (name, kind, is_required) in enumerate(inputs):
        if kind == Kind.UPDATED:
            type_name = f"Tensor(alias{index}!)"
        else:
            type_name = "Scalar" if name in numbers else _SCHEMA_TYPES[kind]
        if is_required:
            yield f"{type_name} {name}"
        elif any(later.is_required for later in inputs[index:]):
            yield f"{type_name}? {name}"
        else:
            yield f"{type_name}? {name}=None"


def _call(operator: Operator, /, *args: Any) -> Tensor | tuple[Tensor | None, ...] | None:
    arguments = {parameter.name: value for parameter, value in zip(_inputs(operator), args)}
    is_meta = any(isinstance(value, Tensor) and value.is_meta for value in args)
    try:
        outputs = {
            name: torch.empty(shape, dtype=dtype, device="meta" if is_meta else current())
            for name, (shape, dtype) in operator.infer(**arguments).items()
        }
        if not is_meta:
            operator.run(**arguments, **outputs)
    except InvalidArgument as error:
        raise RuntimeError(_with_name(operator, error)) from None
    except Unsupported as error:
        raise NotImplementedError(_with_name(operator, error)) from None

    for name in _names(operator, Kind.UPDATED):
        if arguments.get(name) is not None:
            torch.autograd.graph.increment_version(arguments[name])
    results = tuple(outputs.get(name) for name in _names(operator, Kind.OUTPUT))
    return results[0] if len(results) == 1 else results or None


def _with_name(operator: Operator, error: Exception) -> str:
    return f"{operator.name}: {str(error).removeprefix(f'{operator.name}: ')}"


def _define(operator: Operator) -> None:
    operands = _names(operator, Kind.OPERAND)
    returns = ", ".join("Tensor" for _ in _names(operator, Kind.OUTPUT))
    for count in range(len(operands) + 1):
        for numbers in itertools.combinations(operands, count):
            name = f"{operator.name}.{'_'.join(numbers)}_number" if numbers else operator.name
            _library.define(f"{name}({', '.join(_declarations(operator, numbers))}) -> ({returns})")
            call = on_own_device(functools.partial(_call, operator))
            _library.impl(name, call, "CompositeExplicitAutograd")


def _define_new_operators() -> list[str]:
    new = [operator for operator in operators.every_operator() if operator.name not in _defined]
    for operator in new:
        _define(operator)
        _defined.add(operator.name)
    return [operator.name for operator in new]


def load_operators(path: str | os.PathLike[str]) -> list[str]:
    """Makes a shared library's operators callable as `torch.ops.vortex.NAME`, and names the new."""
    operators.load(os.path.abspath(path))
    return _define_new_operators()


_define_new_operators()
