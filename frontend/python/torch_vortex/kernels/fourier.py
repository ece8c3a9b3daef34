"""The three transforms that all of `torch.fft` is made of."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..dispatch import kernel, require
from .calling import compute


def _transform(
    x: Tensor, dim: Sequence[int], normalization: int, sizes: Sequence[int], **arguments: Any
) -> Tensor:
    """`normalization` is twice the power of the signal's size that the result is divided by."""
    require(len(dim) > 0 and 0 not in sizes)
    scale = math.prod(sizes) ** (-normalization / 2)
    return compute("fft", None, x=x.resolve_conj(), axes=list(dim), scale=scale, **arguments)


@kernel("_fft_c2c")
def complex_to_complex(x: Tensor, dim: Sequence[int], normalization: int, forward: bool) -> Tensor:
    require(x.is_complex())
    if not dim:
        return x.clone()
    return _transform(x, dim, normalization, [x.shape[axis] for axis in dim], inverse=not forward)


@kernel("_fft_r2c")
def real_to_complex(x: Tensor, dim: Sequence[int], normalization: int, onesided: bool) -> Tensor:
    require(x.dtype in (torch.float32, torch.float64))
    signal = x if onesided else x.to(x.dtype.to_complex())
    return _transform(signal, dim, normalization, [x.shape[axis] for axis in dim])


@kernel("_fft_c2r")
def complex_to_real(x: Tensor, dim: Sequence[int], normalization: int, length: int) -> Tensor:
    require(len(dim) > 0 and length // 2 < x.shape[dim[-1]])
    half = x.narrow(dim[-1], 0, length // 2 + 1)
    sizes = [*(x.shape[axis] for axis in dim[:-1]), length]
    return _transform(half, dim, normalization, sizes, inverse=True, real_length=length)
