"""Two-dimensional maximum and average pooling. PyTorch also uses them for one dimension."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .. import layout
from ..dispatch import kernel, require
from .calling import deliver, prepare_out, widened
from .windows import Windows, per_dimension


def _windows(
    x: Tensor,
    size: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
    ceil_mode: bool,
) -> Windows:
    require(x.is_floating_point() and x.dim() in (3, 4) and x.numel() > 0)
    options = [per_dimension(values, 2) for values in (size, stride or size, padding, dilation)]
    require(all(len(values) == 2 for values in options))
    counts = [_count(ceil_mode, *numbers) for numbers in zip(x.shape[-2:], *options)]
    require(min(counts) > 0)
    return Windows(x.shape[-2:], counts, *options)


def _count(ceil: bool, length: int, size: int, stride: int, padding: int, dilation: int) -> int:
    require(min(size, stride, dilation) > 0 and 0 <= padding <= size // 2)
    room = length + 2 * padding - (size - 1) * dilation - 1
    if not ceil:
        return room // stride + 1
    # A last, partial window counts only if it starts before the trailing padding.
    return min(-(-room // stride), (length + padding - 1) // stride) + 1


def _batched(x: Tensor) -> Tensor:
    return x if x.dim() == 4 else x[None]


@kernel("max_pool2d_with_indices.out")
def max_pool(
    x: Tensor,
    size: Sequence[int],
    stride: Sequence[int] = (),
    padding: Sequence[int] = (0,),
    dilation: Sequence[int] = (1,),
    ceil_mode: bool = False,
    *,
    out: tuple[Tensor, Tensor],
) -> tuple[Tensor, Tensor]:
    windows = _windows(x, size, stride, padding, dilation, ceil_mode)
    require((out[0].dtype, out[1].dtype) == (x.dtype, torch.int64))
    maxima, indices = (_batched(prepare_out(t, (*x.shape[:-2], *windows.counts))) for t in out)
    images = _batched(x.clone() if layout.may_overlap(x, maxima) else x)
    windows.run("max_pool", images=images, maxima=maxima, indices=indices, size=windows.size)
    return out


@kernel("max_pool2d_with_indices_backward.grad_input")
def max_pool_backward(grad: Tensor, x: Tensor, *rest: Any, out: Tensor) -> Tensor:
    indices = rest[-1]
    each = widened(grad).flatten(-2)
    total = each.new_zeros(*x.shape[:-2], x.shape[-2] * x.shape[-1])
    return deliver(total.scatter_add_(-1, indices.flatten(-2), each).view(x.shape), out)


def _divisors(x: Tensor, windows: Windows, counts_padding: bool, fixed: int | None) -> Any:
    """How many elements each window averages. With ceil_mode, the last may overhang the padding."""
    if fixed is not None:
        return fixed
    if counts_padding:
        image = [size + 2 * padding for size, padding in zip(windows.image, windows.padding)]
        windows = dataclasses.replace(windows, image=image, padding=(0, 0))
    return windows.cut(x.new_ones(1, 1, *windows.image)).sum((0, 1, 2, 3))


@kernel("avg_pool2d.out")
def average_pool(
    x: Tensor,
    size: Sequence[int],
    stride: Sequence[int] = (),
    padding: Sequence[int] = (0,),
    ceil_mode: bool = False,
    counts_padding: bool = True,
    divisor: int | None = None,
    *,
    out: Tensor,
) -> Tensor:
    windows = _windows(x, size, stride, padding, [1], ceil_mode)
    sums = windows.cut(_batched(widened(x))).sum((2, 3)).view(*x.shape[:-2], *windows.counts)
    return deliver(sums.div_(_divisors(sums, windows, counts_padding, divisor)), out)


@kernel("avg_pool2d_backward.grad_input")
def average_pool_backward(
    grad: Tensor,
    x: Tensor,
    size: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int],
    ceil_mode: bool,
    counts_padding: bool,
    divisor: int | None,
    *,
    out: Tensor,
) -> Tensor:
    windows = _windows(x, size, stride, padding, [1], ceil_mode)
    grad = widened(grad)
    each = _batched(grad / _divisors(grad, windows, counts_padding, divisor))[:, :, None, None]
    return deliver(windows.add_up(each.expand(-1, -1, *windows.size, -1, -1)).view(x.shape), out)
