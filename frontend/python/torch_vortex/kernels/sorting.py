"""Sorting, and what follows from it: selection, searching and sets."""

import torch
from torch import Tensor

from ..dispatch import kernel, require
from .calling import axis_of, common_dtype, compute, deliver, require_on_device

Pair = tuple[Tensor, Tensor]


def _gather(x: Tensor, axis: int, index: Tensor) -> Tensor:
    """For indices that are known to be in range, and so need no trip to the host."""
    return compute("gather", None, x=x, index=index, axis=axis)


def _order(x: Tensor, dim: int, descending: bool = False) -> tuple[Tensor, int, Tensor]:
    """x with at least one dimension, the axis, and the indices that sort it."""
    x = torch.atleast_1d(x)
    axis = axis_of(x, dim)
    return x, axis, compute("argsort", None, x=x, axis=axis, descending=descending)


def _deliver_both(values: Tensor, index: Tensor, shape: torch.Size, out: Pair) -> Pair:
    require((out[0].dtype, out[1].dtype) == (values.dtype, torch.int64))
    return deliver(values.reshape(shape), out[0]), deliver(index.reshape(shape), out[1])


@kernel("sort.values_stable")
def sort(
    x: Tensor, *, stable: bool | None, dim: int = -1, descending: bool = False, out: Pair
) -> Pair:
    rows, axis, order = _order(x, dim, descending)
    return _deliver_both(_gather(rows, axis, order), order, x.shape, out)


@kernel("topk.values")
def topk(
    x: Tensor, k: int, dim: int = -1, largest: bool = True, is_sorted: bool = True, *, out: Pair
) -> Pair:
    rows, axis, order = _order(x, dim, largest)
    best = order.narrow(axis, 0, k)
    return _deliver_both(_gather(rows, axis, best), best, best.shape if x.dim() else x.shape, out)


def _deliver_one_each(x: Tensor, axis: int, index: Tensor, keepdim: bool, out: Pair) -> Pair:
    shape = index.shape if keepdim else index.squeeze(axis).shape
    return _deliver_both(_gather(x, axis, index), index, shape, out)


@kernel("kthvalue.values")
def kthvalue(x: Tensor, k: int, dim: int = -1, keepdim: bool = False, *, out: Pair) -> Pair:
    require(x.dim() > 0 and 1 <= k <= x.shape[axis_of(x, dim)])
    _, axis, order = _order(x, dim)
    return _deliver_one_each(x, axis, order.narrow(axis, k - 1, 1), keepdim, out)


@kernel("median.dim_values")
def median_along(x: Tensor, dim: int, keepdim: bool = False, *, out: Pair) -> Pair:
    require(x.dim() > 0 and x.numel() > 0)
    _, axis, order = _order(x, dim)
    nans = x.isnan().sum(axis, keepdim=True)
    # A row's first NaN is its median.
    place = torch.where(nans > 0, x.shape[axis] - nans, (x.shape[axis] - 1) // 2)
    return _deliver_one_each(x, axis, _gather(order, axis, place), keepdim, out)


@kernel("median")
def median(x: Tensor) -> Tensor:
    require(x.numel() > 0)
    return x.flatten().median(0).values


def count_before(rows: Tensor, values: Tensor, counts_equal: bool) -> Tensor:
    """Bisects sorted rows, for all their values at once."""
    length = rows.shape[-1]
    count = torch.zeros_like(values, dtype=torch.int64, memory_format=torch.contiguous_format)
    for bit in reversed(range(length.bit_length())):
        further = (count + (1 << bit)).clamp_(max=length)
        last = _gather(rows, rows.dim() - 1, further - 1)
        # Asked this way round, a NaN goes to the end.
        count = torch.where(last > values if counts_equal else last >= values, count, further)
    return count


@kernel("searchsorted.Tensor", "searchsorted.Tensor_out")
def searchsorted(
    rows: Tensor,
    values: Tensor,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    sorter: Tensor | None = None,
    out: Tensor | None = None,
) -> Tensor:
    require_on_device(rows, values, sorter)
    require(side in (None, "right") or (side == "left" and not right))
    require(
        rows.dim() == 1 or (rows.dim() == values.dim() and rows.shape[:-1] == values.shape[:-1])
    )
    dtype = torch.int32 if out_int32 else torch.int64
    require(rows.dim() > 0 and (out is None or out.dtype == dtype))
    if sorter is not None:
        require(sorter.shape == rows.shape)
        rows = rows.gather(-1, sorter)
    common = common_dtype([rows, values])
    wanted = values.reshape(-1) if rows.dim() == 1 else values
    count = count_before(rows.to(common), wanted.to(common), right or side == "right")
    return deliver(count.view(values.shape).to(dtype), out)


@kernel("bucketize.Tensor", "bucketize.Tensor_out")
def bucketize(
    values: Tensor,
    boundaries: Tensor,
    *,
    out_int32: bool = False,
    right: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    require(boundaries.dim() == 1)
    return searchsorted(boundaries, values, out_int32=out_int32, right=right, out=out)


@kernel("isin.Tensor_Tensor_out")
def isin(
    x: Tensor, members: Tensor, *, assume_unique: bool = False, invert: bool = False, out: Tensor
) -> Tensor:
    if members.numel() == 0 or x.numel() == 0:
        return out.fill_(invert)
    common = common_dtype([x, members])
    wanted, known = x.to(common).flatten(), members.to(x.device, common).flatten().sort().values
    # NaNs sort last and equal nothing, so the largest number may stand for them.
    searched = known.nan_to_num(torch.inf, torch.inf, -torch.inf)
    place = count_before(searched, wanted, False).clamp_(max=len(known) - 1)
    nearest = _gather(known, 0, place)
    return deliver((nearest != wanted if invert else nearest == wanted).view(x.shape), out)


@kernel("isin.Tensor_Scalar_out")
def is_number(
    x: Tensor, member: float, *, assume_unique: bool = False, invert: bool = False, out: Tensor
) -> Tensor:
    return deliver(x != member if invert else x == member, out)


@kernel("isin.Scalar_Tensor_out")
def has_number(
    x: float, members: Tensor, *, assume_unique: bool = False, invert: bool = False, out: Tensor
) -> Tensor:
    return deliver((members == x).any() != invert, out)


@kernel("unique_consecutive")
def unique_runs(
    x: Tensor, wants_inverse: bool = False, wants_counts: bool = False, dim: int | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    require(x.numel() > 0 and (dim is None or (x.dim() == 1 and dim in (0, -1))))
    flat = x.flatten()
    is_first = torch.cat([flat.new_ones(1, dtype=torch.bool), flat[1:] != flat[:-1]])
    starts = is_first.nonzero()[:, 0]
    inverse = (is_first.cumsum(0) - 1).view(x.shape) if wants_inverse else starts.new_empty(0)
    counts = starts.diff(append=starts.new_full([1], len(flat))) if wants_counts else starts[:0]
    return _gather(flat, 0, starts), inverse, counts


@kernel("_unique2")
def unique(
    x: Tensor, is_sorted: bool = True, wants_inverse: bool = False, wants_counts: bool = False
) -> tuple[Tensor, Tensor, Tensor]:
    ascending, order = x.flatten().sort()
    values, inverse, counts = unique_runs(ascending, wants_inverse, wants_counts)
    if wants_inverse:
        inverse = torch.empty_like(order).scatter_(0, order, inverse).view(x.shape)
    return values, inverse, counts
