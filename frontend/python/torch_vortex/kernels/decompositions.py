"""Operators that PyTorch itself knows how to express in those that have kernels."""

import functools
from collections.abc import Callable
from typing import Any

from torch import Tensor
from torch._decomp import decomposition_table

from ..dispatch import overload, register
from .calling import deliver

_ACTIVATIONS = """
    elu.out elu_backward.grad_input glu.out glu_backward hardshrink.out hardsigmoid.out
    hardsigmoid_backward.grad_input hardswish hardswish_ hardswish_backward hardtanh hardtanh_
    hardtanh_backward log_sigmoid_forward log_sigmoid_backward mish.out _prelu_kernel
    _prelu_kernel_backward softplus.out softplus_backward.grad_input softshrink.out threshold.out
"""
_LOSSES = """
    binary_cross_entropy_backward huber_loss huber_loss_backward.out
    smooth_l1_loss_backward.grad_input
"""
_NORMALISATIONS = """
    native_batch_norm_backward native_group_norm_backward _weight_norm_interface
"""
_OTHERS = """
    frac.out logaddexp.out logit nan_to_num.out trace unfold_backward
"""


def _run(
    decomposition: Callable[..., Any], *args: Any, out: Tensor | None = None, **kwargs: Any
) -> Any:
    # Some of PyTorch's own `out` forms write to a float32 copy of a 16-bit `out`, and lose that.
    return deliver(decomposition(*args, **kwargs), out)


for _name in (_ACTIVATIONS + _LOSSES + _NORMALISATIONS + _OTHERS).split():
    _functional = overload(_name.partition(".")[0].rstrip("_"))
    register(_name, functools.partial(_run, decomposition_table[_functional]))
register("xlogy.OutTensor", functools.partial(_run, decomposition_table[overload("xlogy.Tensor")]))
