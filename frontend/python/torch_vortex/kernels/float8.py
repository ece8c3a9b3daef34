"""Casts to and from the 8-bit floats, which the operator library knows only as bytes."""

import math

import torch
from torch import Tensor

from .calling import compute

DTYPES = (torch.float8_e4m3fn, torch.float8_e5m2, torch.float8_e4m3fnuz, torch.float8_e5m2fnuz)

_SIGN = 0x80
_FLOAT_FRACTION_BITS = 23
_FLOAT_BIAS = 127


def _code(value: float, dtype: torch.dtype) -> int:
    """The CPU's byte for a value. Whether large ones saturate differs between releases."""
    return int(torch.tensor(value, device="cpu").to(dtype).view(torch.uint8))


def decode(x: Tensor) -> Tensor:
    """To float32, by a table of all 256 values."""
    table = torch.arange(256, dtype=torch.uint8, device="cpu").view(x.dtype).float().to(x.device)
    index = x.view(torch.uint8).flatten().long()
    return compute("gather", None, x=table, index=index, axis=0).view(x.shape)


def encode(x: Tensor, dtype: torch.dtype) -> Tensor:
    """Rounds to the nearest, and ties to even."""
    limits = torch.finfo(dtype)
    fraction_bits = (_code(2, dtype) - _code(1, dtype)).bit_length() - 1
    dropped = _FLOAT_FRACTION_BITS - fraction_bits
    bias = 1 - round(math.log2(limits.smallest_normal))

    x = x.float()
    size = x.abs()
    bits = size.view(torch.int32)
    rounding = (1 << dropped - 1) - 1 - (_FLOAT_BIAS - bias << _FLOAT_FRACTION_BITS)
    normal = (bits + rounding + ((bits >> dropped) & 1)) >> dropped
    subnormal = (size * 2.0 ** (bias - 1 + fraction_bits)).round().int()
    code = torch.where(size < limits.smallest_normal, subnormal, normal)
    code.masked_fill_(code > _code(limits.max, dtype), _code(math.inf, dtype))
    code.masked_fill_(size.isnan(), _code(math.nan, dtype))

    is_negative = x.view(torch.int32) < 0
    if _code(-0.0, dtype) != _SIGN:
        is_negative &= code != 0
    return torch.where(is_negative, code | _SIGN, code).to(torch.uint8).view(dtype)
