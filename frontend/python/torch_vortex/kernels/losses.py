"""Loss functions. Those of 16-bit tensors are computed in float32."""

import torch
from torch import Tensor

from ..dispatch import kernel, require
from .calling import deliver, require_on_device, widened
from .indexing import checked_index

_NO_REDUCTION, _MEAN, _SUM = range(3)
_LOWEST_LOGARITHM = -100


def _reduced(losses: Tensor, reduction: int, out: Tensor) -> Tensor:
    if reduction != _NO_REDUCTION:
        losses = losses.mean() if reduction == _MEAN else losses.sum()
    # PyTorch allocates `out` for the elements' losses, even if it wants their mean.
    return deliver(losses, out.resize_(losses.shape))


@kernel("binary_cross_entropy")
def binary_cross_entropy(
    x: Tensor, target: Tensor, weight: Tensor | None = None, reduction: int = _MEAN
) -> Tensor:
    require(x.is_floating_point() and x.dtype == target.dtype and x.shape == target.shape)
    require(all((values.clamp(0, 1) == values).all() for values in (x, target)))
    p = widened(x)
    if_true, if_false = (log.clamp_(min=_LOWEST_LOGARITHM) for log in (p.log(), (-p).log1p_()))
    losses = if_false.lerp_(if_true, widened(target)).neg_()
    losses = losses if weight is None else losses.mul_(weight)
    return _reduced(losses, reduction, torch.empty_like(x))


@kernel("smooth_l1_loss.out")
def smooth_l1_loss(
    x: Tensor, target: Tensor, reduction: int = _MEAN, beta: float = 1, *, out: Tensor
) -> Tensor:
    require(x.is_floating_point() and beta >= 0)
    distance = (widened(x) - widened(target)).abs_()
    losses = torch.where(distance < beta, distance.square().div_(2 * beta), distance - beta / 2)
    return _reduced(losses, reduction, out)


@kernel("mse_loss.out")
def mse_loss(x: Tensor, target: Tensor, reduction: int = _MEAN, *, out: Tensor) -> Tensor:
    require(x.is_floating_point())
    return _reduced((widened(x) - widened(target)).square_(), reduction, out)


@kernel("mse_loss_backward", "mse_loss_backward.grad_input")
def mse_loss_backward(
    grad: Tensor, x: Tensor, target: Tensor, reduction: int, *, out: Tensor | None = None
) -> Tensor:
    scale = 2 / max(x.numel(), 1) if reduction == _MEAN else 2
    difference = (widened(x) - widened(target)).mul_(scale)
    return deliver((difference * grad).to(x.dtype), out)


def _classes_and_weights(
    x: Tensor, target: Tensor, weight: Tensor | None, ignore_index: int
) -> tuple[Tensor, Tensor, Tensor]:
    """The targets as an index into x's classes, with their weights, and which of them count."""
    require_on_device(x, target, weight)
    require(x.is_floating_point() and target.dtype in (torch.int64, torch.uint8))
    axis = min(x.dim() - 1, 1)
    require(x.dim() > 0 and target.numel() * x.shape[axis] == x.numel() and x.shape[axis] > 0)
    require(x.dim() == 1 or target.shape == x.select(axis, 0).shape)
    target = target.long().reshape(x.narrow(axis, 0, 1).shape)
    counts = target != ignore_index
    classes = checked_index(target * counts, x.shape[axis])
    if weight is None:
        return classes, counts.to(widened(x[:0]).dtype), counts
    require(weight.shape == (x.shape[axis],) and weight.dtype == x.dtype)
    weights = widened(weight).index_select(0, classes.reshape(-1)).view_as(classes)
    return classes, weights.where(counts, 0), counts


@kernel("nll_loss_forward.output", "nll_loss2d_forward")
def nll_loss(
    x: Tensor,
    target: Tensor,
    weight: Tensor | None,
    reduction: int,
    ignore_index: int,
    *,
    out: tuple[Tensor | None, Tensor | None] = (None, None),
) -> tuple[Tensor, Tensor]:
    classes, weights, counts = _classes_and_weights(x, target, weight, ignore_index)
    axis = min(x.dim() - 1, 1)
    losses = (x.gather(axis, classes) * weights).neg_().where(counts, 0)
    total_weight = weights.sum()
    if reduction == _NO_REDUCTION:
        losses = losses.squeeze(axis)
    else:
        losses = losses.sum() / total_weight if reduction == _MEAN else losses.sum()
    return deliver(losses.to(x.dtype), out[0]), deliver(total_weight.to(x.dtype), out[1])


@kernel("nll_loss_backward.grad_input", "nll_loss2d_backward")
def nll_loss_backward(
    grad: Tensor,
    x: Tensor,
    target: Tensor,
    weight: Tensor | None,
    reduction: int,
    ignore_index: int,
    total_weight: Tensor,
    *,
    out: Tensor | None = None,
) -> Tensor:
    classes, weights, counts = _classes_and_weights(x, target, weight, ignore_index)
    if reduction == _NO_REDUCTION:
        grad = grad.reshape(classes.shape)
    elif reduction == _MEAN:
        grad = widened(grad) / total_weight
    each = (weights * grad).neg_().where(counts, 0).to(x.dtype)
    result = x.new_zeros(x.shape) if out is None else out.resize_(x.shape).zero_()
    return result.scatter_(min(x.dim() - 1, 1), classes, each)
