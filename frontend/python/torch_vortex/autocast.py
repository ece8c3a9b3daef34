"""`torch.autocast("vortex")`: the operators that change precision are the same as on CUDA."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch._C import DispatchKey, DispatchKeySet
from torch.utils._pytree import tree_leaves, tree_map

from .dispatch import overload
from .runtime import DEVICE_TYPE

_LOWER_PRECISION = """
    _convolution addbmm addmm addmv addr baddbmm bmm chain_matmul conv1d conv2d conv3d conv_tbc
    conv_transpose1d conv_transpose2d.input conv_transpose3d.input convolution einsum gru_cell
    linalg_multi_dot linalg_vecdot linear lstm_cell matmul mm mv prelu rnn_relu_cell rnn_tanh_cell
    scaled_dot_product_attention _thnn_fused_gru_cell _thnn_fused_lstm_cell
"""
_FLOAT32 = """
    acos asin binary_cross_entropy binary_cross_entropy_with_logits cdist cosh cosine_embedding_loss
    cosine_similarity dist erfinv exp expm1 frobenius_norm.dim group_norm hinge_embedding_loss
    huber_loss kl_div l1_loss layer_norm log log10 log1p log2 logsumexp margin_ranking_loss mse_loss
    multi_margin_loss multilabel_margin_loss native_layer_norm nll_loss nll_loss2d norm.Scalar
    norm.ScalarOpt_dim nuclear_norm nuclear_norm.dim pdist poisson_nll_loss pow.Scalar
    pow.Tensor_Scalar pow.Tensor_Tensor reciprocal renorm rms_norm rsqrt sinh smooth_l1_loss
    soft_margin_loss softplus tan triplet_margin_loss upsample_bicubic2d upsample_bilinear2d
    upsample_linear1d upsample_nearest1d upsample_nearest2d upsample_nearest3d upsample_trilinear3d
    _upsample_bicubic2d_aa _upsample_bilinear2d_aa _upsample_nearest_exact1d
    _upsample_nearest_exact2d _upsample_nearest_exact3d
"""
_FLOAT32_UNLESS_DTYPE_IS_GIVEN = """
    cumprod cumsum linalg_matrix_norm linalg_matrix_norm.str_ord linalg_vector_norm log_softmax.int
    prod prod.dim_int softmax.int sum sum.dim_IntList
"""
_WIDEST_INPUT = """
    addcdiv addcmul atan2 bilinear cross dot grid_sampler index_put scatter_add tensordot vdot
"""

_THIS_LAYER = DispatchKeySet(DispatchKey.AutocastPrivateUse1)

# Chooses the dtype for a call's arguments, or None to leave them alone.
Policy = Callable[[list[Any]], torch.dtype | None]


def _is_eligible(value: Any) -> bool:
    return (
        isinstance(value, torch.Tensor)
        and value.device.type == DEVICE_TYPE
        and value.is_floating_point()
        and value.dtype != torch.float64
    )


def _lower_precision(arguments: list[Any]) -> torch.dtype:
    return torch.get_autocast_dtype(DEVICE_TYPE)


def _float32(arguments: list[Any]) -> torch.dtype:
    return torch.float32


def _float32_unless_given(arguments: list[Any]) -> torch.dtype | None:
    return None if any(isinstance(value, torch.dtype) for value in arguments) else torch.float32


def _widest_input(arguments: list[Any]) -> torch.dtype | None:
    dtypes = [value.dtype for value in arguments if _is_eligible(value)]
    return functools.reduce(torch.promote_types, dtypes) if dtypes else None


def _call(policy: Policy, op: torch._ops.OpOverload, /, *args: Any, **kwargs: Any) -> Any:
    with torch._C._ExcludeDispatchKeyGuard(_THIS_LAYER), torch._C.DisableTorchFunction():
        if dtype := policy(tree_leaves((args, kwargs))):
            args, kwargs = tree_map(lambda x: x.to(dtype) if _is_eligible(x) else x, (args, kwargs))
        return op(*args, **kwargs)


_POLICIES: dict[str, Policy] = {
    _LOWER_PRECISION: _lower_precision,
    _FLOAT32: _float32,
    _FLOAT32_UNLESS_DTYPE_IS_GIVEN: _float32_unless_given,
    _WIDEST_INPUT: _widest_input,
}

_every_namespace = torch.library.Library("_", "IMPL", "AutocastPrivateUse1")
_aten = torch.library.Library("aten", "IMPL", "AutocastPrivateUse1")


def install() -> None:
    _every_namespace.fallback(torch.library.fallthrough_kernel)
    for names, policy in _POLICIES.items():
        for name in names.split():
            _aten.impl(name, functools.partial(_call, policy, overload(name)))
