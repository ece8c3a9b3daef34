"""Fills tensors with random numbers, which the generators draw on the host.

These read nothing from the device, so they are uploads rather than fallbacks.
"""

import functools
from typing import Any

import torch
from torch import Tensor

from ..dispatch import kernel, overload, register
from ..random import host_generator

_FILLS = """
    bernoulli_.float cauchy_ exponential_ geometric_ log_normal_ normal_ random_ random_.from
    random_.to uniform_
"""


def _fill(
    op: torch._ops.OpOverload, tensor: Tensor, *args: Any, generator: torch.Generator | None = None
) -> Tensor:
    # The CPU's algorithm, and the order in which it fills, depend on the strides.
    twin = torch.empty_strided(tensor.shape, tensor.stride(), dtype=tensor.dtype, device="cpu")
    with host_generator(generator) as borrowed:
        drawn = op(twin, *args, generator=borrowed)
    return tensor.copy_(drawn)


for _name in _FILLS.split():
    register(_name, functools.partial(_fill, overload(_name)))


@kernel("randperm.generator_out")
def randperm(count: int, *, generator: torch.Generator | None, out: Tensor) -> Tensor:
    with host_generator(generator) as borrowed:
        drawn = torch.randperm(count, generator=borrowed, dtype=out.dtype)
    return out.resize_(count).copy_(drawn)
