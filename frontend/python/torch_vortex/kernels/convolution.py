"""Convolution as a matrix product of the weights and the input's windows.

A transposed convolution is the gradient of a plain one, so three products serve both, forward and
backward. They are named for the plain one: an image goes in, and features come out.
"""

import math
from collections.abc import Sequence
from typing import Any

from torch import Tensor

from ..dispatch import kernel, require
from ..runtime import IS_CUDA
from .calling import format_of, require_on_device, widened
from .windows import Windows, per_dimension


class _Convolution:
    def __init__(
        self,
        x: Tensor,
        weight: Tensor,
        stride: Sequence[int],
        padding: Sequence[int],
        dilation: Sequence[int],
        transposed: bool,
        output_padding: Sequence[int],
        groups: int,
    ) -> None:
        rank = weight.dim() - 2
        require_on_device(x, weight)
        require(x.is_floating_point() and x.dtype == weight.dtype)
        require(1 <= rank <= 3 and x.dim() == weight.dim() and x.numel() and weight.numel())
        stride, padding, dilation, extra = (
            per_dimension(values, rank) for values in (stride, padding, dilation, output_padding)
        )
        require(all(len(values) == rank for values in (stride, padding, dilation)))
        require(min(*stride, *dilation, groups) > 0 and min(padding) >= 0)
        require(weight.shape[0] % groups == 0)
        require(x.shape[1] == (weight.shape[0] if transposed else weight.shape[1] * groups))

        size, given = weight.shape[2:], x.shape[2:]
        # How much larger the image is than the span of the windows' origins.
        margins = [(k - 1) * d + 1 - 2 * p for k, d, p in zip(size, dilation, padding)]
        if transposed:
            require(len(extra) == rank)
            require(all(0 <= e < max(s, d) for e, s, d in zip(extra, stride, dilation)))
            counts = given
            image = [(n - 1) * s + m + e for n, s, m, e in zip(given, stride, margins, extra)]
        else:
            image = given
            counts = [(n - m) // s + 1 for n, s, m in zip(given, stride, margins)]
        require(min(*image, *counts) > 0)

        self.windows = Windows(image, counts, size, stride, padding, dilation)
        self.batch, self.groups, self.is_transposed = x.shape[0], groups, transposed
        self.weight_shape = weight.shape
        self.weights = widened(weight).reshape(groups, weight.shape[0] // groups, -1)

    def _columns(self, image: Tensor) -> Tensor:
        """[batch, groups, a window's channels and positions, windows]"""
        windows = self.windows.cut(widened(image))
        return windows.reshape(self.batch, self.groups, -1, math.prod(self.windows.counts))

    def _rows(self, features: Tensor) -> Tensor:
        """[batch, groups, features, windows]"""
        return widened(features).reshape(self.batch, *self.weights.shape[:2], -1)

    def features(self, image: Tensor) -> Tensor:
        product = self.weights @ self._columns(image)
        return product.reshape(self.batch, -1, *self.windows.counts)

    def image(self, features: Tensor) -> Tensor:
        columns = self.weights.mT @ self._rows(features)
        shape = (self.batch, -1, *self.windows.size, *self.windows.counts)
        return self.windows.add_up(columns.reshape(shape))

    def weight_gradient(self, image: Tensor, features: Tensor) -> Tensor:
        return (self._rows(features) @ self._columns(image).mT).sum(0).reshape(self.weight_shape)


def _in_format_of(result: Tensor, x: Tensor, weight: Tensor) -> Tensor:
    return result.contiguous(memory_format=format_of(x, weight)).to(x.dtype)


# On `cuda` PyTorch would go on to kernels for particular shapes. It adds four options for cuDNN.
@kernel("_convolution" if IS_CUDA else "convolution_overrideable")
def convolution(x: Tensor, weight: Tensor, bias: Tensor | None, *options: Any) -> Tensor:
    plan = _Convolution(x, weight, *(options[:-4] if IS_CUDA else options))
    result = plan.image(x) if plan.is_transposed else plan.features(x)
    if bias is not None:
        require(bias.shape == result.shape[1:2] and bias.dtype == x.dtype)
        result += bias.reshape(-1, *[1] * (x.dim() - 2))
    return _in_format_of(result, x, weight)


@kernel("convolution_backward")
def convolution_backward(
    grad: Tensor, x: Tensor, weight: Tensor, bias_sizes: Sequence[int] | None, *rest: Any
) -> tuple[Tensor | None, Tensor | None, Tensor | None]:
    *options, wanted = rest
    plan = _Convolution(x, weight, *options)
    grad_x = grad_weight = grad_bias = None
    if wanted[0]:
        grad_x = plan.features(grad) if plan.is_transposed else plan.image(grad)
        grad_x = _in_format_of(grad_x, x, weight)
    if wanted[1]:
        image, features = (grad, x) if plan.is_transposed else (x, grad)
        grad_weight = plan.weight_gradient(image, features).to(weight.dtype)
    if wanted[2]:
        grad_bias = grad.sum([0, *range(2, grad.dim())])
    return grad_x, grad_weight, grad_bias
