"""Fills tensors with random numbers, which the generators draw on the host.

These read nothing from the device, so they are uploads rather than fallbacks.
"""

import functools
from typing import Any

import torch
from torch import Tensor

from .. import graphs
from ..dispatch import kernel, overload, register, require
from ..random import host_generator
from .calling import deliver, widened
from .sorting import count_before

_FILLS = """
    bernoulli_.float cauchy_ exponential_ geometric_ log_normal_ normal_ random_ random_.from
    random_.to uniform_
"""


def _fill(
    op: torch._ops.OpOverload, tensor: Tensor, *args: Any, generator: torch.Generator | None = None
) -> Tensor:
    shape, strides, dtype = tensor.shape, tensor.stride(), tensor.dtype

    def draw() -> Tensor:
        # The CPU's algorithm, and the order in which it fills, depend on the strides.
        twin = torch.empty_strided(shape, strides, dtype=dtype, device="cpu")
        with host_generator(generator) as borrowed:
            return op(twin, *args, generator=borrowed)

    return tensor.copy_(graphs.drawn(tensor, draw))


for _name in _FILLS.split():
    register(_name, functools.partial(_fill, overload(_name)))


@kernel("randperm.generator_out")
def randperm(count: int, *, generator: torch.Generator | None, out: Tensor) -> Tensor:
    dtype = out.dtype

    def draw() -> Tensor:
        with host_generator(generator) as borrowed:
            return torch.randperm(count, generator=borrowed, dtype=dtype, device="cpu")

    return out.resize_(count).copy_(graphs.drawn(out, draw))


@kernel("multinomial", "multinomial.out")
def multinomial(
    weights: Tensor,
    count: int,
    replaces: bool = False,
    *,
    generator: torch.Generator | None = None,
    out: Tensor | None = None,
) -> Tensor:
    require(weights.is_floating_point() and weights.dim() in (1, 2) and weights.numel() > 0)
    require(count > 0 and (replaces or count <= weights.shape[-1]))
    require(out is None or out.dtype == torch.int64)
    is_valid = (weights >= 0).all() & (weights < torch.inf).all() & (weights > 0).any(-1).all()
    require(graphs.is_capturing() or is_valid.item(), "the weights are no distribution")
    if replaces and count > 1:
        bounds = weights.double().cumsum(-1)
        draws = bounds.new_empty(*weights.shape[:-1], count).uniform_(generator=generator)
        return deliver(count_before(bounds, draws * bounds[..., -1:], True), out)
    # Each category waits for an exponential time at its own rate, and the first to finish win.
    speeds = widened(weights) / torch.empty_like(widened(weights)).exponential_(generator=generator)
    return deliver(speeds.argmax(-1, keepdim=True) if count == 1 else speeds.topk(count)[1], out)
