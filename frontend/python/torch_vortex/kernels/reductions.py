"""Sums, extremes, norms and variances."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..dispatch import kernel, register, require
from .calling import Number, as_inexact, compute, deliver, widened

Axes = int | Sequence[int] | None


def _axes(x: Tensor, dims: Axes) -> list[int]:
    """An empty list means all. PyTorch lets a tensor with no dimensions pretend to have one."""
    listed = [] if dims is None else [dims] if isinstance(dims, int) else list(dims)
    rank = max(x.dim(), 1)
    require(all(-rank <= dim < rank for dim in listed))
    axes = [dim % rank for dim in listed]
    require(len(set(axes)) == len(axes))
    return axes if x.dim() else []


def _count(x: Tensor, dims: Axes) -> int:
    return math.prod(x.shape[axis] for axis in _axes(x, dims) or range(x.dim()))


def reduce(
    function: str, x: Tensor, dims: Axes = None, keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    return compute("reduce", out, function=function, x=x, axes=_axes(x, dims), keep_axes=keepdim)


def _accumulate(
    function: str,
    x: Tensor,
    dims: Axes = None,
    keepdim: bool = False,
    *,
    dtype: torch.dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    if out is not None:
        require(dtype in (None, out.dtype))
        dtype = out.dtype
    if dtype is None:
        return reduce(function, x, dims, keepdim)
    require(function != "mean" or dtype == as_inexact(dtype))
    if dtype == as_inexact(dtype):
        return reduce(function, x.to(dtype), dims, keepdim, out=out)
    # The library sums integers of any width in 64 bits.
    is_widening = dtype == torch.int64 and x.dtype != as_inexact(x.dtype)
    total = reduce(function, x if is_widening else x.to(dtype), dims, keepdim)
    return deliver(total.to(dtype), out)


def _extreme(
    function: str, x: Tensor, dims: Axes = None, keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    require(_count(x, dims) > 0 and not x.is_complex())
    return reduce(function, x, dims, keepdim, out=out)


def _extreme_and_index(
    function: str, x: Tensor, dim: int, keepdim: bool = False, *, out: tuple[Tensor, Tensor]
) -> tuple[Tensor, Tensor]:
    values, indices = out
    require(values.dtype == x.dtype and indices.dtype == torch.int64)
    # The indices come first, since the values may overwrite x.
    _extreme(f"arg{function}", x, dim, keepdim, out=indices)
    return _extreme(function, x, dim, keepdim, out=values), indices


def _test(
    function: str, x: Tensor, dims: Axes = None, keepdim: bool = False, *, out: Tensor
) -> Tensor:
    require(out.dtype in (torch.bool, torch.uint8))
    return reduce(function, x, dims, keepdim, out=out)


_KERNELS = (
    (_accumulate, "sum", "sum.IntList_out"),
    (_accumulate, "mean", "mean.out"),
    (_accumulate, "prod", "prod prod.int_out"),
    (_extreme, "max", "max max.unary_out amax.out"),
    (_extreme, "min", "min min.unary_out amin.out"),
    (_extreme, "argmax", "argmax.out"),
    (_extreme, "argmin", "argmin.out"),
    (_extreme_and_index, "max", "max.dim_max"),
    (_extreme_and_index, "min", "min.dim_min"),
    (_test, "any", "any.out any.all_out"),
    (_test, "all", "all.out all.all_out"),
)
for _kernel, _function, _names in _KERNELS:
    for _name in _names.split():
        register(_name, functools.partial(_kernel, _function))


def _scan(
    function: str, x: Tensor, dim: int, *, dtype: torch.dtype | None = None, out: Tensor
) -> Tensor:
    require(dtype in (None, out.dtype) and out.dtype != torch.bool)
    (axis,) = _axes(x, dim) or [0]
    # The library scans integers of any width in 64 bits.
    is_widening = out.dtype == torch.int64 and x.dtype != as_inexact(x.dtype)
    return compute(
        "scan", out, function=function, x=x if is_widening else x.to(out.dtype), axis=axis
    )


register("cumsum.out", functools.partial(_scan, "sum"))
register("cumprod.out", functools.partial(_scan, "prod"))


@kernel("equal")
def equal(a: Tensor, b: Tensor) -> bool:
    require(a.device == b.device)
    return bool(a.shape == b.shape and (a == b).all())


@kernel("count_nonzero.dim_IntList")
def count_nonzero(x: Tensor, dims: Sequence[int]) -> Tensor:
    return reduce("sum", x != 0, dims)


@kernel("linalg_vector_norm.out", "norm.out", "norm.dtype_out")
def norm(
    x: Tensor,
    order: float | None = 2,
    dims: Axes = None,
    keepdim: bool = False,
    *,
    dtype: torch.dtype | None = None,
    out: Tensor,
) -> Tensor:
    require(x.is_floating_point() and out.dtype == (dtype or x.dtype))
    x = x.to(out.dtype)
    if order is None or order in (1, 2):
        return reduce("norm1" if order == 1 else "norm2", x, dims, keepdim, out=out)
    if math.isinf(order):
        return _extreme("max" if order > 0 else "min", x.abs(), dims, keepdim, out=out)
    if order == 0:
        return reduce("sum", x != 0, dims, keepdim, out=out)
    return deliver(reduce("sum", widened(x).abs() ** order, dims, keepdim) ** (1 / order), out)


def _moments(
    x: Tensor, dims: Axes, correction: Number | None, keepdim: bool
) -> tuple[Tensor, Tensor]:
    """The variance and the mean, in float64, where the squares of narrower floats all fit."""
    freedom = _count(x, dims) - (1 if correction is None else correction.real)
    require(x.is_floating_point() and freedom > 0 and x.numel() > 0)
    x = x.double()
    mean = reduce("mean", x, dims, True)
    variance = reduce("sum", (x - mean).square_(), dims, keepdim).div_(freedom)
    return variance, mean.reshape(variance.shape)


def _spread_and_mean(
    is_root: bool,
    x: Tensor,
    dims: Axes = None,
    *,
    correction: Number | None = None,
    keepdim: bool = False,
) -> tuple[Tensor, Tensor]:
    variance, mean = _moments(x, dims, correction, keepdim)
    return (variance.sqrt_() if is_root else variance).to(x.dtype), mean.to(x.dtype)


def _spread(is_root: bool, *args: Any, out: Tensor | None = None, **options: Any) -> Tensor:
    return deliver(_spread_and_mean(is_root, *args, **options)[0], out)


for _name, _is_root in (("var", False), ("std", True)):
    register(f"{_name}.correction", functools.partial(_spread, _is_root))
    register(f"{_name}.correction_out", functools.partial(_spread, _is_root))
    register(f"{_name}_mean.correction", functools.partial(_spread_and_mean, _is_root))
