"""Reads and writes through index tensors and masks.

The host checks the indices first. A bad one then raises the CPU's error, where on CUDA it would
cost the process its device.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from .. import graphs, layout, operators
from ..dispatch import Unsupported, kernel, require
from ..runtime import current
from .calling import (
    Operand,
    axis_of,
    checked_number,
    compute,
    deliver,
    laid_out_for,
    require_on_device,
)

_INDEX_DTYPES = (torch.int64, torch.int32)
_REDUCTIONS = {"sum": "sum", "mean": "sum", "prod": "prod", "amax": "max", "amin": "min"}


def checked_index(index: Tensor, size: int, may_wrap: bool = False) -> Tensor:
    """The index as int64 on the device, in [0, size). Negative ones may count from the end."""
    require(index.dtype in _INDEX_DTYPES)
    if graphs.is_capturing():
        # Its values are not known yet. As on a GPU, a bad one fails an assertion in the kernel.
        index = index.to(current(), torch.int64)
        return torch.where(index < 0, index + size, index) if may_wrap else index
    low, high = map(int, index.cpu().aminmax()) if index.numel() else (0, -1)
    require((-size if may_wrap else 0) <= low and high < size, "an index is out of range")
    index = index.to(current(), torch.int64)
    return index.remainder(size) if low < 0 else index


def _along(index: Tensor, axis: int, shape: Sequence[int]) -> Tensor:
    """A vector of indices, repeated over every other dimension of the shape."""
    sizes = [*shape[:axis], index.numel(), *shape[axis + 1 :]]
    return index.reshape(-1, *[1] * (len(shape) - axis - 1)).expand(sizes)


def _scatter(
    out: Tensor, axis: int, index: Tensor, source: Operand, **options: bool | str
) -> Tensor:
    layout.check_writable(out)
    if isinstance(source, Tensor) and layout.may_overlap(source, out):
        source = source.clone()
    if layout.may_overlap(index, out):
        index = index.clone()
    operators.find("scatter").run(source=source, index=index, destination=out, axis=axis, **options)
    return out


def _start_from(x: Tensor, out: Tensor) -> Tensor:
    require(out.dtype == x.dtype)
    return out if out is x else deliver(x, out)


@kernel("gather.out")
def gather(x: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False, out: Tensor) -> Tensor:
    require_on_device(index)
    require(out.dtype == x.dtype)
    axis = axis_of(x, dim)
    return compute("gather", out, x=x, index=checked_index(index, x.shape[axis]), axis=axis)


@kernel("scatter.src_out", "scatter.value_out")
def scatter(
    x: Tensor, dim: int, index: Tensor, source: Operand, *, out: Tensor, **options: bool | str
) -> Tensor:
    require_on_device(x, index)
    if x.dim() == index.dim() == out.dim() == 0:
        source = source.reshape(-1) if isinstance(source, Tensor) else source
        scatter(x[None], dim, index[None], source, out=out[None], **options)
        return out
    axis = axis_of(x, dim)
    index = checked_index(index, x.shape[axis])
    if isinstance(source, Tensor):
        require(source.dim() == index.dim())
        source = source[tuple(map(slice, index.shape))]
    else:
        source = checked_number(source, x.dtype)
    return _scatter(_start_from(x, out), axis, index, source, **options)


@kernel("scatter_add.out")
def scatter_add(x: Tensor, dim: int, index: Tensor, source: Tensor, *, out: Tensor) -> Tensor:
    return scatter(x, dim, index, source, out=out, accumulate=True)


@kernel("scatter.reduce_out", "scatter.value_reduce_out")
def scatter_with_reduce(
    x: Tensor, dim: int, index: Tensor, source: Operand, *, reduce: str, out: Tensor
) -> Tensor:
    function = "sum" if reduce == "add" else "prod"
    return scatter(x, dim, index, source, out=out, accumulate=True, function=function)


@kernel("scatter_reduce.two_out")
def scatter_reduce(
    x: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    reduce: str,
    *,
    include_self: bool = True,
    out: Tensor,
) -> Tensor:
    require(reduce in _REDUCTIONS)
    function = _REDUCTIONS[reduce]
    result = x.clone()
    if not include_self:
        # Any of a place's own elements can start its maximum or minimum.
        start = {"sum": 0, "prod": 1}.get(function, source)
        scatter(result, dim, index, start, out=result)
    scatter(result, dim, index, source, out=result, accumulate=True, function=function)
    if reduce == "mean":
        counts = torch.full_like(x, include_self, dtype=torch.int64)
        scatter(counts, dim, index, 1, out=counts, accumulate=True).clamp_(min=1)
        is_exact = not (x.is_floating_point() or x.is_complex())
        result = result.div(counts, rounding_mode="floor" if is_exact else None).to(x.dtype)
    return deliver(result, out)


@kernel("index_reduce.out")
def index_reduce(
    x: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    reduce: str,
    *,
    include_self: bool = True,
    out: Tensor,
) -> Tensor:
    index = _along(index, axis_of(x, dim), x.shape)
    return scatter_reduce(x, dim, index, source, reduce, include_self=include_self, out=out)


@kernel("index_select", "index_select.out")
def index_select(x: Tensor, dim: int, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    require_on_device(index)
    require(index.dim() <= 1 and (out is None or out.dtype == x.dtype))
    axis = axis_of(x, dim)
    index = _along(checked_index(index, x.shape[axis]), axis, x.shape)
    return compute("gather", out, x=x, index=index, axis=axis)


@kernel("index_copy.out")
def index_copy(
    x: Tensor, dim: int, index: Tensor, source: Tensor, *, out: Tensor, accumulate: bool = False
) -> Tensor:
    require_on_device(x, index)
    axis = axis_of(x, dim)
    index = _along(checked_index(index, x.shape[axis]), axis, x.shape)
    require(source.shape == index.shape)
    return _scatter(_start_from(x, out), axis, index, source, accumulate=accumulate)


@kernel("index_add.out")
def index_add(
    x: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Operand = 1, out: Tensor
) -> Tensor:
    if alpha != 1:
        source = source * checked_number(alpha, x.dtype)
    return index_copy(x, dim, index, source, out=out, accumulate=True)


class _Selection:
    """What `x[indices]` selects, as rows of x with its indexed dimensions merged into the first."""

    def __init__(self, x: Tensor, indices: Sequence[Tensor | None]) -> None:
        require_on_device(x)
        by_dim = self._by_dimension(x, indices)
        require(by_dim)
        try:
            torch.broadcast_tensors(*by_dim.values())
        except RuntimeError:
            raise Unsupported("the indices do not broadcast") from None

        #: Masks give indices that are in range, and that do not repeat.
        self.is_masked = all(index is None or index.dtype == torch.bool for index in indices)
        row = None
        for dim, index in by_dim.items():
            if not self.is_masked:
                index = checked_index(index, x.shape[dim], may_wrap=True)
            row = index if row is None else torch.add(index, row, alpha=x.shape[dim])
        assert row is not None
        self.indexed_first = x.movedim(list(by_dim), list(range(len(by_dim))))
        #: A view of x if its strides allow that, and otherwise a copy.
        self.rows = self.indexed_first.flatten(0, len(by_dim) - 1)
        self.index = _along(row, 0, self.rows.shape)

        # Adjacent indices leave their dimensions in place, and scattered ones put them first.
        first, last = min(by_dim), max(by_dim)
        self.place = first if last - first + 1 == len(by_dim) else 0
        before, after = self.rows.shape[1 : 1 + self.place], self.rows.shape[1 + self.place :]
        self.shape = [*before, *row.shape, *after]
        self.flat_shape = [*before, row.numel(), *after]
        steps = self.indexed_first.stride()[len(by_dim) :]
        strides = [*steps[: self.place], *[0] * row.dim(), *steps[self.place :]]
        #: The result keeps the order that its other dimensions have in x.
        self.model = torch.empty_strided(self.shape, strides, device="meta")

    @staticmethod
    def _by_dimension(x: Tensor, indices: Sequence[Tensor | None]) -> dict[int, Tensor]:
        expanded: list[Tensor | None] = []
        for index in indices:
            if index is None or index.dtype != torch.bool:
                expanded.append(index)
                continue
            require(index.dim() > 0 and index.shape == x.shape[len(expanded) :][: index.dim()])
            expanded += index.to(current()).nonzero().unbind(1)
        require(len(expanded) <= x.dim())
        return {dim: index for dim, index in enumerate(expanded) if index is not None}


def _sole_mask(x: Tensor, indices: Sequence[Tensor | None]) -> Tensor | None:
    """The index, if it is one mask with x's shape."""
    mask = indices[0] if len(indices) == 1 else None
    if mask is None or mask.dtype != torch.bool or x.device != current():
        return None
    return mask.to(current()) if x.dim() > 0 and mask.shape == x.shape else None


# PyTorch's own functional form would find a mask's elements once more, only to size the result.
@kernel("index.Tensor", "index.Tensor_out")
def read_index(x: Tensor, indices: Sequence[Tensor | None], *, out: Tensor | None = None) -> Tensor:
    require(out is None or out.dtype == x.dtype)
    if (mask := _sole_mask(x, indices)) is not None:
        return masked_select(x, mask, out=out)
    selection = _Selection(x, indices)
    rows = compute("gather", None, x=selection.rows, index=selection.index, axis=0)
    result = rows.movedim(0, selection.place).reshape(selection.shape)
    return deliver(laid_out_for([selection.model], result), out)


@kernel("_index_put_impl_")
def write_index(
    x: Tensor,
    indices: Sequence[Tensor | None],
    values: Tensor,
    accumulate: bool = False,
    unsafe: bool = False,
) -> Tensor:
    require(values.dtype == x.dtype and (values.device == current() or values.dim() == 0))
    if values.dim() == 0 and not accumulate and (mask := _sole_mask(x, indices)) is not None:
        return torch.where(mask, values.to(current(), copy=True), x, out=x)
    selection = _Selection(x, indices)
    require(values.dim() <= len(selection.shape))
    require(all(size in (1, full) for size, full in zip(values.shape[::-1], selection.shape[::-1])))
    rows = values.to(current()).expand(selection.shape).reshape(selection.flat_shape)
    rows = rows.movedim(selection.place, 0)
    _scatter(
        selection.rows,
        0,
        selection.index,
        rows,
        accumulate=accumulate,
        distinct=selection.is_masked,
    )
    if not torch._C._is_alias_of(selection.rows, x):
        selection.indexed_first.copy_(selection.rows.view_as(selection.indexed_first))
    return x


def _compress(mask: Tensor, x: Tensor | None) -> Tensor:
    """The elements of x that the mask marks, or else their indices. It waits for their count."""
    count = int(mask.sum())
    y = mask.new_empty(count, mask.dim(), dtype=torch.int64) if x is None else x.new_empty(count)
    operators.find("compress").run(mask=mask, x=x, y=y)
    return y


@kernel("nonzero", "nonzero.out")
def nonzero(x: Tensor, *, out: Tensor | None = None) -> Tensor:
    require(out is None or out.dtype == torch.int64)
    return deliver(_compress(x.bool(), None), out)


@kernel("masked_select", "masked_select.out")
def masked_select(x: Tensor, mask: Tensor, *, out: Tensor | None = None) -> Tensor:
    require_on_device(x, mask)
    require(mask.dtype == torch.bool and (out is None or out.dtype == x.dtype))
    x, mask = torch.broadcast_tensors(x, mask)
    return deliver(_compress(mask, x), out)


@kernel("masked_scatter_")
def masked_scatter(x: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    require_on_device(x, mask, source)
    require(mask.dtype == torch.bool and x.dtype == source.dtype and x.dim() > 0)
    mask = mask.expand_as(x)
    count = int(mask.sum())
    require(count <= source.numel())
    return write_index(x, [mask], source.reshape(-1)[:count])


@kernel("flip")
def flip(x: Tensor, dims: Sequence[int]) -> Tensor:
    axes = [axis_of(x, dim) for dim in dims]
    require(len(set(axes)) == len(axes))
    result = x
    for axis in axes:
        backwards = torch.arange(x.shape[axis] - 1, -1, -1, device=current())
        index = _along(backwards, axis, x.shape)
        result = compute("gather", None, x=result, index=index, axis=axis)
    return torch.empty_like(x).copy_(result)
