"""Bridges PyTorch's rules for results and dtypes, and the stricter ones of the operator library."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import torch
from torch import Tensor
from torch._prims_common import suggest_memory_format

from .. import layout, operators
from ..dispatch import require
from ..runtime import current

Number = bool | int | float | complex
Operand: TypeAlias = Tensor | Number

NARROW_FLOATS = (torch.float16, torch.bfloat16)


def widened(tensor: Tensor) -> Tensor:
    """For a computation of several steps, whose 16-bit result should be rounded only once."""
    return tensor.float() if tensor.dtype in NARROW_FLOATS else tensor


def format_of(*tensors: Tensor) -> torch.memory_format:
    """That of a layer's result: channels come last in it if they do in any of the tensors."""
    formats = {suggest_memory_format(x) for x in tensors if not x.is_contiguous()}
    return next(iter(formats - {torch.contiguous_format}), torch.contiguous_format)


def laid_out_for(operands: Sequence[Tensor], result: Tensor) -> Tensor:
    """The result of an element-wise operator, with the strides that its operands call for."""
    strides = layout.result_strides(result.shape, operands)
    if list(result.stride()) == strides:
        return result
    return result.new_empty_strided(result.shape, strides).copy_(result)


def require_on_device(*tensors: Tensor | None) -> None:
    require(all(tensor is None or tensor.device == current() for tensor in tensors))


def axis_of(x: Tensor, dim: int) -> int:
    require(-x.dim() <= dim < x.dim(), "the tensor has no such dimension")
    return int(dim % x.dim())


def prepare_out(out: Tensor, shape: Sequence[int], strides: Sequence[int] | None = None) -> Tensor:
    """Sizes an empty `out`. One with the wrong size is left to the CPU, which warns or refuses."""
    require_on_device(out)
    if out.shape != shape:
        require(out.numel() == 0, "out has to be resized")
        out.resize_(shape)
        if strides is not None:
            out.as_strided_(shape, strides)
    layout.check_writable(out)
    return out


def deliver(result: Tensor, out: Tensor | None) -> Tensor:
    if out is None:
        return result
    require(torch.can_cast(result.dtype, out.dtype))
    strides = result.stride() if layout.is_dense(result) else None
    return prepare_out(out, result.shape, strides).copy_(result)


def compute(
    name: str, out: Tensor | None, /, *, is_elementwise: bool = False, **arguments: Any
) -> Tensor:
    """Runs an operator that has one output, into `out` if there is one."""
    operator = operators.find(name)
    ((output_name, (shape, dtype)),) = operator.infer(**arguments).items()
    tensors = {name: value for name, value in arguments.items() if isinstance(value, Tensor)}
    # An element-wise result keeps its operands' memory format.
    strides = layout.result_strides(shape, list(tensors.values()) if is_elementwise else [])

    if out is not None and out.dtype == dtype:
        prepare_out(out, shape, strides)
        if is_elementwise:
            arguments |= {name: layout.safe_to_read(x, out) for name, x in tensors.items()}
        if is_elementwise or not any(layout.may_overlap(x, out) for x in tensors.values()):
            operator.run(**arguments, **{output_name: out})
            return out

    result = torch.empty_strided(shape, strides, dtype=dtype, device=current())
    operator.run(**arguments, **{output_name: result})
    return deliver(result, out)


def _category(dtype: torch.dtype) -> int:
    return 3 if dtype.is_complex else 2 if dtype.is_floating_point else int(dtype != torch.bool)


def _dtype_of_number(number: Number) -> torch.dtype:
    if isinstance(number, int):
        return torch.bool if isinstance(number, bool) else torch.int64
    real = torch.get_default_dtype()
    return real.to_complex() if isinstance(number, complex) else real


def common_dtype(operands: Iterable[Operand]) -> torch.dtype:
    """`torch.result_type` for any number of operands.

    Tensors with dimensions outrank those without, which outrank numbers. A lower rank counts only
    if it is of a higher category, such as floating point over integer.
    """
    by_rank: dict[int, torch.dtype] = {}
    for operand in operands:
        if isinstance(operand, Tensor):
            rank, dtype = int(operand.dim() == 0), operand.dtype
        else:
            rank, dtype = 2, _dtype_of_number(operand)
        known = by_rank.setdefault(rank, dtype)
        if known != dtype:
            by_rank[rank] = torch.promote_types(known, dtype)

    result, *higher_ranks = (by_rank[rank] for rank in sorted(by_rank, reverse=True))
    for dtype in higher_ranks:
        if _category(result) <= _category(dtype):
            result = dtype
        elif result.is_complex and dtype.is_floating_point:
            result = dtype.to_complex()
    return result


def as_inexact(dtype: torch.dtype) -> torch.dtype:
    return dtype if dtype.is_floating_point or dtype.is_complex else torch.get_default_dtype()


def checked_number(number: Number, dtype: torch.dtype) -> Number:
    """The number as the dtype holds it. Raises PyTorch's error if it does not fit."""
    # The fill of a single element would not check.
    result: Number = torch.full((2,), number, dtype=dtype, device="cpu")[0].item()
    return result


def checked_factor(number: Number, dtype: torch.dtype) -> Number:
    """An `alpha` or the like, which keeps its precision unless the dtype is an integer."""
    return number if number == 1 or dtype == as_inexact(dtype) else checked_number(number, dtype)
