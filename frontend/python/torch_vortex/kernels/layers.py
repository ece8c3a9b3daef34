"""Softmax, batch, layer and group norm, dropout and embeddings."""

import functools
from collections.abc import Sequence

import torch
from torch import Tensor
from torch._decomp import decomposition_table

from .. import operators
from ..dispatch import kernel, overload, register, require
from ..runtime import current
from .calling import compute, deliver, format_of, widened


def _softmax(log: bool, x: Tensor, dim: int, to_float: bool, *, out: Tensor) -> Tensor:
    if x.dim() == 0:
        return deliver(_softmax(log, x[None], dim, to_float, out=out.new_empty(1))[0], out)
    return compute("softmax", out, x=x.float() if to_float else x, axis=dim, log=log)


def _softmax_backward(
    log: bool, grad: Tensor, y: Tensor, dim: int, dtype: torch.dtype, *, out: Tensor
) -> Tensor:
    return compute("softmax_backward", out, grad=grad, y=y, axis=dim, log=log)


for _name, _log in (("_softmax", False), ("_log_softmax", True)):
    register(f"{_name}.out", functools.partial(_softmax, _log))
    register(f"{_name}_backward_data.out", functools.partial(_softmax_backward, _log))


@kernel("native_batch_norm")
def batch_norm(
    x: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    mean: Tensor | None,
    variance: Tensor | None,
    is_training: bool,
    momentum: float,
    epsilon: float,
) -> tuple[Tensor, ...]:
    if is_training:
        decomposition = decomposition_table[overload("native_batch_norm")]
        y, *saved = decomposition(x, weight, bias, mean, variance, True, momentum, epsilon)
        return y.contiguous(memory_format=format_of(x)), *saved
    known = {"mean": mean, "variance": variance, "weight": weight, "bias": bias}
    y = torch.empty_like(x, memory_format=format_of(x))
    operators.find("batch_norm").run(x=x, y=y, epsilon=epsilon, **known)
    # As on the CPU, no statistics are saved: the backward pass has the running ones.
    return y, x.new_empty(0), x.new_empty(0)


@kernel("native_layer_norm")
def layer_norm(
    x: Tensor, shape: Sequence[int], weight: Tensor | None, bias: Tensor | None, epsilon: float
) -> tuple[Tensor, Tensor, Tensor]:
    require(shape and list(x.shape[-len(shape) :]) == shape and x.is_floating_point())
    # 16-bit inputs may have float32 parameters.
    is_mixed = any(p is not None and p.dtype != x.dtype for p in (weight, bias))
    inputs = {"x": widened(x) if is_mixed else x, "weight": weight, "bias": bias}
    options = {"axes": len(shape), "epsilon": epsilon}
    operator = operators.find("layer_norm")
    outputs = {
        name: torch.empty(sizes, dtype=dtype, device=current())
        for name, (sizes, dtype) in operator.infer(**inputs, **options).items()
    }
    operator.run(**inputs, **outputs, **options)
    return outputs["y"].to(x.dtype), outputs["mean"], outputs["rstd"]


@kernel("native_layer_norm_backward")
def layer_norm_backward(
    grad: Tensor,
    x: Tensor,
    shape: Sequence[int],
    mean: Tensor,
    rstd: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    wanted: Sequence[bool],
) -> tuple[Tensor | None, Tensor | None, Tensor | None]:
    inner = list(range(-len(shape), 0))
    grad = widened(grad)
    normalised = (widened(x) - mean).mul_(rstd)
    grad_x = grad_weight = grad_bias = None
    if wanted[0]:
        scaled = grad if weight is None else grad * weight
        along_x = (scaled * normalised).mean(inner, keepdim=True)
        centred = scaled - scaled.mean(inner, keepdim=True)
        grad_x = centred.addcmul_(normalised, along_x, value=-1).mul_(rstd).to(x.dtype)
    if wanted[1] and weight is not None:
        grad_weight = (grad * normalised).sum_to_size(shape).to(weight.dtype)
    if wanted[2] and bias is not None:
        grad_bias = grad.sum_to_size(shape).to(bias.dtype, copy=True)
    return grad_x, grad_weight, grad_bias


@kernel("native_group_norm")
def group_norm(
    x: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    batch: int,
    channels: int,
    area: int,
    groups: int,
    epsilon: float,
) -> tuple[Tensor, Tensor, Tensor]:
    require(x.numel() > 0)
    rows = widened(x).reshape(batch, groups, -1)
    y, mean, rstd = layer_norm(rows, [rows.shape[-1]], None, None, epsilon)
    y = y.view(batch, channels, area)
    if weight is not None:
        y *= weight.unsqueeze(1)
    if bias is not None:
        y += bias.unsqueeze(1)
    y = y.view(x.shape).contiguous(memory_format=format_of(x))
    return y.to(x.dtype), mean.squeeze(2), rstd.squeeze(2)


@kernel("native_dropout")
def dropout(x: Tensor, probability: float, is_training: bool | None) -> tuple[Tensor, Tensor]:
    if is_training is False:
        return x.clone(), torch.ones_like(x, dtype=torch.bool)
    mask = torch.empty_like(x, dtype=torch.bool).bernoulli_(1 - probability)
    return dropout_backward(x, mask, 0.0 if probability == 1 else 1 / (1 - probability)), mask


@kernel("native_dropout_backward")
def dropout_backward(grad: Tensor, mask: Tensor, scale: float) -> Tensor:
    return grad * mask * scale


@kernel("embedding_dense_backward")
def embedding_backward(
    grad: Tensor, indices: Tensor, rows: int, padding_index: int, by_frequency: bool
) -> Tensor:
    indices = indices.reshape(-1)
    each = widened(grad).reshape(len(indices), grad.shape[-1])
    total = each.new_zeros(rows, grad.shape[-1]).index_add_(0, indices, each)
    if by_frequency:
        counts = each.new_zeros(rows).index_add_(0, indices, each.new_ones(len(indices)))
        total /= counts.clamp_(min=1).unsqueeze(1)
    if padding_index >= 0:
        total[padding_index].zero_()
    return total.to(grad.dtype)
