"""Products of matrices and vectors.

PyTorch hands them conjugated views as they are, for BLAS to exploit.
"""

import functools

import torch
from torch import Tensor

from .. import layout, operators
from ..dispatch import kernel, register, require
from .calling import Number, checked_factor, compute, prepare_out, require_on_device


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
