"""Interpolation and adaptive pooling, which work on one axis after another.

Along an axis, each output reads a few inputs, its taps. They follow from the sizes alone, so the
host works them out and the device gathers, weighs and adds.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..dispatch import register, require
from .calling import deliver, format_of, widened


class _Axis(NamedTuple):
    inputs: int
    outputs: int
    #: That in which the CPU computes positions, whose rounding decides the nearest neighbour.
    dtype: torch.dtype = torch.float64
    aligns_corners: bool = False
    scale: float | None = None

    def step(self) -> float:
        """The distance between outputs, in inputs."""
        if self.aligns_corners:
            return (self.inputs - 1) / (self.outputs - 1) if self.outputs > 1 else 0
        return 1 / self.scale if self.scale else self.inputs / self.outputs

    def places(self, offset: float) -> Tensor:
        return (_count(self.outputs).to(self.dtype)[:, None] + offset) * self.step()

    def centres(self) -> Tensor:
        return self.places(0) if self.aligns_corners else self.places(0.5) - 0.5


#: Indices and weights, each [outputs, taps], on the host. No weights mean a plain copy.
Taps = tuple[Tensor, Tensor | None]
Filter = Callable[[_Axis], Taps]


def _count(length: int) -> Tensor:
    return torch.arange(length, device="cpu")


def _triangle(distance: Tensor) -> Tensor:
    return (1 - distance.abs()).clamp(min=0)


def _keys(sharpness: float, distance: Tensor) -> Tensor:
    """Keys' cubic."""
    x = distance.abs().clamp(max=2)
    near = ((sharpness + 2) * x - (sharpness + 3)) * x * x + 1
    return torch.where(x < 1, near, sharpness * (((x - 5) * x + 8) * x - 4))


def _nearest(offset: float, axis: _Axis) -> Taps:
    return axis.places(offset).long(), None


def _linear(axis: _Axis) -> Taps:
    centres = axis.centres().clamp(min=0)
    index = centres.floor() + _count(2)
    return index.long(), _triangle(index - centres)


def _cubic(axis: _Axis) -> Taps:
    index = axis.centres().floor() + _count(4) - 1
    return index.long(), _keys(-0.75, index - axis.centres())


def _antialiased(shape: Callable[[Tensor], Tensor], radius: int, axis: _Axis) -> Taps:
    stretch = max(axis.step(), 1)
    centres = axis.places(0.5) - 0.5
    index = (centres - radius * stretch).ceil() + _count(int(2 * radius * stretch) + 1)
    weights = shape((index - centres) / stretch) * ((index >= 0) & (index < axis.inputs))
    return index.long(), weights / weights.sum(1, keepdim=True)


def _windows(axis: _Axis) -> Taps:
    """Those of adaptive pooling. A short one repeats its last input, with no weight."""
    numbers = _count(axis.outputs)[:, None]
    starts = numbers * axis.inputs // axis.outputs
    ends = -(-(numbers + 1) * axis.inputs // axis.outputs)
    index = starts + _count(int((ends - starts).max()))
    return index.minimum(ends - 1), (index < ends).double() / (ends - starts)


def _taps(make: Filter, axis: _Axis, like: Tensor) -> Taps:
    index, weights = make(axis)
    return index.clamp(0, axis.inputs - 1).to(like.device), (
        None if weights is None else weights.to(like)
    )


def _spread(x: Tensor, index: Tensor) -> Tensor:
    """[..., inputs] to [..., outputs, taps]"""
    return x.index_select(-1, index.flatten()).unflatten(-1, index.shape)


def _resample(make: Filter, x: Tensor, axes: Sequence[_Axis]) -> Tensor:
    result = widened(x)
    for dim, axis in enumerate(axes, -len(axes)):
        index, weights = _taps(make, axis, result)
        require(weights is None or x.is_floating_point())
        taken = _spread(result.movedim(dim, -1), index)
        if weights is not None:
            taken = (taken * weights).masked_fill_(weights == 0, 0).sum(-1, keepdim=True)
        result = taken[..., 0].movedim(-1, dim)
    return result.to(x.dtype).contiguous(memory_format=format_of(x))


def _resample_backward(make: Filter, grad: Tensor, axes: Sequence[_Axis]) -> Tensor:
    result = widened(grad)
    for dim, axis in enumerate(axes, -len(axes)):
        index, weights = _taps(make, axis, result)
        shares = result.movedim(dim, -1)
        if weights is not None:
            shares = (shares[..., None] * weights).flatten(-2)
        total = shares.new_zeros(*shares.shape[:-1], axis.inputs)
        result = total.index_add_(-1, index.flatten(), shares).movedim(-1, dim)
    return result.to(grad.dtype).contiguous(memory_format=format_of(grad))


def _interpolated_axes(
    x: Tensor, inputs: Sequence[int], outputs: Sequence[int], options: Sequence[Any]
) -> list[_Axis]:
    """The options are `align_corners` where the filter has that, and then any scales."""
    aligns = bool(options) and options[0] is True
    scales = [each for each in options if not isinstance(each, bool)] + [None] * len(outputs)
    dtype = torch.float64 if x.dtype == torch.float64 else torch.float32
    return [
        _Axis(given, wanted, dtype, aligns, scale)
        for given, wanted, scale in zip(inputs[2:], outputs, scales)
    ]


def _interpolate(
    make: Filter, x: Tensor, size: Sequence[int], *options: Any, out: Tensor
) -> Tensor:
    return deliver(_resample(make, x, _interpolated_axes(x, x.shape, size, options)), out)


def _interpolate_backward(
    make: Filter,
    grad: Tensor,
    size: Sequence[int],
    shape: Sequence[int],
    *options: Any,
    out: Tensor,
) -> Tensor:
    axes = _interpolated_axes(grad, shape, size, options)
    return deliver(_resample_backward(make, grad, axes), out)


_FILTERS: dict[str, Filter] = {
    **{f"upsample_nearest{rank}d": functools.partial(_nearest, 0) for rank in (1, 2, 3)},
    **{f"_upsample_nearest_exact{rank}d": functools.partial(_nearest, 0.5) for rank in (1, 2, 3)},
    "upsample_linear1d": _linear,
    "upsample_bilinear2d": _linear,
    "upsample_trilinear3d": _linear,
    "upsample_bicubic2d": _cubic,
    "_upsample_bilinear2d_aa": functools.partial(_antialiased, _triangle, 1),
    "_upsample_bicubic2d_aa": functools.partial(_antialiased, functools.partial(_keys, -0.5), 2),
}
for _name, _filter in _FILTERS.items():
    register(f"{_name}.out", functools.partial(_interpolate, _filter))
    register(f"{_name}_backward.grad_input", functools.partial(_interpolate_backward, _filter))


def _pooled_axes(rank: int, x: Tensor, size: Sequence[int]) -> list[_Axis]:
    require(x.is_floating_point() and x.dim() - rank in (1, 2) and x.numel() > 0)
    require(len(size) == rank and min(size) > 0)
    return [_Axis(given, wanted) for given, wanted in zip(x.shape[-rank:], size)]


def _average(rank: int, x: Tensor, size: Sequence[int]) -> Tensor:
    return _resample(_windows, x, _pooled_axes(rank, x, size))


def _average_backward(rank: int, grad: Tensor, x: Tensor) -> Tensor:
    return _resample_backward(_windows, grad, _pooled_axes(rank, x, grad.shape[-rank:]))


def _maximum(
    rank: int, x: Tensor, size: Sequence[int], *, out: tuple[Tensor, Tensor]
) -> tuple[Tensor, Tensor]:
    image = x.shape[-rank:]
    best, places = x, torch.arange(image.numel(), device=x.device).view(image).expand_as(x)
    # With the last axis first, the earliest of equal elements wins.
    for dim, axis in reversed(list(enumerate(_pooled_axes(rank, x, size), -rank))):
        index, _ = _taps(_windows, axis, x)
        best, winners = _spread(best.movedim(dim, -1), index).max(-1)
        places = _spread(places.movedim(dim, -1), index).gather(-1, winners[..., None])[..., 0]
        best, places = best.movedim(-1, dim), places.movedim(-1, dim)
    return deliver(best, out[0]), deliver(places, out[1])


def _maximum_backward(rank: int, grad: Tensor, x: Tensor, places: Tensor, *, out: Tensor) -> Tensor:
    total = torch.zeros_like(widened(x).flatten(-rank))
    total.scatter_add_(-1, places.flatten(-rank), widened(grad).flatten(-rank))
    return deliver(total.reshape(x.shape), out)


for _rank in (2, 3):
    register(f"_adaptive_avg_pool{_rank}d", functools.partial(_average, _rank))
    register(f"_adaptive_avg_pool{_rank}d_backward", functools.partial(_average_backward, _rank))
    register(f"adaptive_max_pool{_rank}d.out", functools.partial(_maximum, _rank))
    register(
        f"adaptive_max_pool{_rank}d_backward.grad_input",
        functools.partial(_maximum_backward, _rank),
    )
