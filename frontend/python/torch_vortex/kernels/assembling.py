"""Tensors made from parts or by a rule: concatenations, ranges, triangles and identities."""

import functools
import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch._decomp import decomposition_table

from .. import layout, operators
from ..dispatch import kernel, overload, register, require
from .calling import axis_of, format_of, prepare_out, require_on_device


@kernel("cat.out")
def cat(tensors: Sequence[Tensor], dim: int = 0, *, out: Tensor) -> Tensor:
    require_on_device(*tensors)
    require(all(torch.can_cast(x.dtype, out.dtype) for x in tensors))
    require(tensors and not any(layout.may_overlap(x, out) for x in tensors))
    # For old programs' sake, an empty vector goes with any shape.
    parts = [x for x in tensors if x.shape != (0,)]
    if not parts:
        return prepare_out(out, (0,))
    axis = axis_of(parts[0], dim)
    before, after = parts[0].shape[:axis], parts[0].shape[axis + 1 :]
    require(all(x.dim() > axis for x in parts))
    require(all((x.shape[:axis], x.shape[axis + 1 :]) == (before, after) for x in parts))
    lengths = [x.shape[axis] for x in parts]
    prepare_out(out, (*before, sum(lengths), *after))
    for place, part in zip(out.split(lengths, axis), parts):
        place.copy_(part)
    return out


@kernel("roll")
def roll(x: Tensor, shifts: Sequence[int], dims: Sequence[int] = ()) -> Tensor:
    rolled = decomposition_table[overload("roll")](x, shifts, dims)
    return rolled.contiguous(memory_format=format_of(x)) if dims else rolled


@kernel("arange.start_out")
def arange(start: float, end: float, step: float = 1, *, out: Tensor) -> Tensor:
    require(all(isinstance(x, int | float) and math.isfinite(x) for x in (start, end, step)))
    require(step != 0 and (end - start) * step >= 0 and out.dtype != torch.bool)
    are_integers = all(isinstance(x, int) for x in (start, end, step))
    require(are_integers or out.is_floating_point(), "an integer range has fractional bounds")
    count = -((start - end) // step) if are_integers else math.ceil((end - start) / step)
    require(count <= operators.MAX_ELEMENTS)
    operators.find("arange").run(start=start, step=step, out=prepare_out(out, (int(count),)))
    return out


def _triangle(upper: bool, x: Tensor, diagonal: int = 0, *, out: Tensor) -> Tensor:
    x = layout.safe_to_read(x, prepare_out(out, x.shape))
    operators.find("triangle").run(rest="zero", x=x, out=out, upper=upper, diagonal=diagonal)
    return out


register("tril.out", functools.partial(_triangle, False))
register("triu.out", functools.partial(_triangle, True))


@kernel("eye.out", "eye.m_out")
def eye(rows: int, columns: int | None = None, *, out: Tensor) -> Tensor:
    shape = (rows, rows if columns is None else columns)
    require(min(shape) >= 0)
    prepare_out(out, shape).zero_().diagonal().fill_(1)
    return out
