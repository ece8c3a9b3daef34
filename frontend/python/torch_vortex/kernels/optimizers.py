"""The operators behind `fused=True` and GradScaler."""

import functools
import math
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from ..dispatch import kernel, register
from .calling import widened

Tensors = Sequence[Tensor]


def _gradients(
    grads: Tensors, maximize: bool, scale: Tensor | None, found_inf: Tensor | None
) -> Iterator[tuple[int, Tensor]]:
    """Numbers the directions of descent. There are none in a step that overflowed."""
    if found_inf is not None and found_inf.item():
        return
    for index, grad in enumerate(grads):
        if scale is not None:
            grad.div_(scale.item())
        yield index, -widened(grad) if maximize else widened(grad)


def _adam(
    decouples_decay: bool,
    parameters: Tensors,
    grads: Tensors,
    means: Tensors,
    squares: Tensors,
    peaks: Tensors,
    steps: Tensors,
    *,
    lr: Tensor | float,
    beta1: float,
    beta2: float,
    weight_decay: float,
    eps: float,
    amsgrad: bool,
    maximize: bool,
    grad_scale: Tensor | None = None,
    found_inf: Tensor | None = None,
) -> None:
    rate, counts = float(lr), [step.item() for step in steps]
    for index, grad in _gradients(grads, maximize, grad_scale, found_inf):
        stored = (parameters[index], means[index], squares[index])
        value, mean, square = working = [widened(each) for each in stored]
        if weight_decay and decouples_decay:
            value.mul_(1 - rate * weight_decay)
        elif weight_decay:
            grad = grad.add(value, alpha=weight_decay)
        mean.lerp_(grad, 1 - beta1)
        square.mul_(beta2).addcmul_(grad, grad, value=1 - beta2)
        if amsgrad:
            square = square.maximum(peaks[index])
            peaks[index].copy_(square)
        spread = square.sqrt().div_(math.sqrt(1 - beta2 ** counts[index])).add_(eps)
        value.addcdiv_(mean, spread, value=-rate / (1 - beta1 ** counts[index]))
        torch._foreach_copy_(stored, working)


for _name, _decouples in (("_fused_adam_", False), ("_fused_adamw_", True)):
    register(_name, functools.partial(_adam, _decouples))
    register(f"{_name}.tensor_lr", functools.partial(_adam, _decouples))


@kernel("_fused_sgd_", "_fused_sgd_.tensor_lr")
def sgd(
    parameters: Tensors,
    grads: Tensors,
    velocities: Tensors,
    *,
    weight_decay: float,
    momentum: float,
    lr: Tensor | float,
    dampening: float,
    nesterov: bool,
    maximize: bool,
    is_first_step: bool,
    grad_scale: Tensor | None = None,
    found_inf: Tensor | None = None,
) -> None:
    rate = float(lr)
    for index, grad in _gradients(grads, maximize, grad_scale, found_inf):
        if weight_decay:
            grad = grad.add(parameters[index], alpha=weight_decay)
        if momentum:
            velocity = grad
            if not is_first_step:
                velocity = (widened(velocities[index]) * momentum).add_(grad, alpha=1 - dampening)
            velocities[index].copy_(velocity)
            grad = grad.add(velocity, alpha=momentum) if nesterov else velocity
        parameters[index].add_(grad, alpha=-rate)


@kernel("_amp_foreach_non_finite_check_and_unscale_")
def unscale(grads: Tensors, found_inf: Tensor, inverse_scale: Tensor) -> None:
    for grad in grads:
        found_inf.masked_fill_(grad.isfinite().all().logical_not(), 1)
        grad.copy_(widened(grad) * inverse_scale.reshape(()))


@kernel("_amp_update_scale_")
def update_scale(
    scale: Tensor, streak: Tensor, found_inf: Tensor, growth: float, backoff: float, interval: int
) -> Tensor:
    is_clean = (found_inf == 0).reshape(())
    streak.add_(1).mul_(is_clean)
    is_due = (streak == interval).reshape(())
    streak.masked_fill_(is_due, 0)
    grown = scale * growth
    kept = torch.where(is_due & grown.isfinite(), grown, scale)
    return scale.copy_(torch.where(is_clean, kept, scale * backoff))
