"""Products of matrices and vectors.

PyTorch hands them conjugated views as they are, for BLAS to exploit.
"""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .. import layout, operators
from ..dispatch import kernel, register, require
from .calling import (
    NARROW_FLOATS,
    Number,
    checked_factor,
    compute,
    deliver,
    prepare_out,
    require_on_device,
)


def _gemm(
    rank: int,
    addend: Tensor | None,
    a: Tensor,
    b: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    out: Tensor,
) -> Tensor:
    """out = beta * addend + alpha * a @ b"""
    require(a.dim() == b.dim() == rank and a.shape[:-2] == b.shape[:-2])
    require(a.shape[-1] == b.shape[-2] and a.dtype == b.dtype == out.dtype)
    require_on_device(addend, a, b)
    alpha, beta = checked_factor(alpha, out.dtype), checked_factor(beta, out.dtype)
    prepare_out(out, (*a.shape[:-1], b.shape[-1]))
    is_direct = not (out.is_conj() or layout.may_overlap(a, out) or layout.may_overlap(b, out))
    c = out if is_direct else torch.empty_like(out).resolve_conj()

    if addend is not None:
        require(addend.dtype == out.dtype)
    if addend is None or beta == 0:
        beta = 0
    elif addend is not c:
        c.copy_(addend)
    operators.find("gemm").run(a=a.resolve_conj(), b=b.resolve_conj(), c=c, alpha=alpha, beta=beta)
    return out if is_direct else out.copy_(c)


register("mm.out", functools.partial(_gemm, 2, None))
register("bmm.out", functools.partial(_gemm, 3, None))
register("addmm.out", functools.partial(_gemm, 2))
register("baddbmm.out", functools.partial(_gemm, 3))


def _with_out_dtype(
    product: Callable[..., Tensor], *arguments: Any, out: Tensor | None = None, **factors: Number
) -> Tensor:
    """The CPU has no such kernels, and so cannot be left to refuse a call."""
    *addend, a, b, dtype = arguments
    allowed = (a.dtype, torch.float32) if a.dtype in NARROW_FLOATS else (a.dtype,)
    if a.dtype != b.dtype or dtype not in allowed or (out is not None and out.dtype != dtype):
        raise RuntimeError(
            f"{product.__name__} cannot give {dtype} from {a.dtype} and {b.dtype}: out_dtype must "
            "be that of both matrices and of any `out`, or float32 for 16-bit matrices"
        )
    return deliver(product(*(each.to(dtype) for each in (*addend, a, b)), **factors), out)


for _product in (torch.mm, torch.bmm, torch.addmm, torch.baddbmm):
    for _overload in ("dtype", "dtype_out"):
        register(f"{_product.__name__}.{_overload}", functools.partial(_with_out_dtype, _product))


@kernel("_int_mm")
def integer_product(a: Tensor, b: Tensor) -> Tensor:
    require(a.dtype == b.dtype == torch.int8)
    return torch.mm(a.int(), b.int())


@kernel("addmv.out")
def addmv(
    addend: Tensor, a: Tensor, x: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Tensor
) -> Tensor:
    require(a.dim() == 2 and x.dim() == 1 and addend.dim() <= 1)
    column = prepare_out(out, a.shape[:1]).unsqueeze(-1)
    _gemm(2, addend.unsqueeze(-1), a, x.unsqueeze(-1), beta=beta, alpha=alpha, out=column)
    return out


@kernel("dot")
def dot(a: Tensor, b: Tensor) -> Tensor:
    return compute("dot", None, a=a.resolve_conj(), b=b.resolve_conj()).to(a.dtype)


@kernel("vdot")
def vdot(a: Tensor, b: Tensor) -> Tensor:
    return dot(a.conj(), b)
