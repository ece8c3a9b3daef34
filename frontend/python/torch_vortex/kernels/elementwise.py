"""Arithmetic, comparisons and activations, with PyTorch's type promotion."""

import functools
import math
from typing import Any

import torch
from torch import Tensor

from ..dispatch import kernel, register, require
from ..runtime import current
from .calling import (
    NARROW_FLOATS,
    Number,
    Operand,
    as_inexact,
    checked_factor,
    checked_number,
    common_dtype,
    compute,
    deliver,
    laid_out_for,
)

# Functions that have the same name in PyTorch and in the library.
_UNARY = "abs neg sign bitwise_not logical_not silu"
_ROUNDINGS = "floor ceil round trunc"
_UNARY_ON_FLOATS = """
    reciprocal sqrt rsqrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh
    tanh erf sigmoid
"""
_COMPARISONS = "eq ne lt le gt ge"

# The library's binary functions, and the operators that are just those.
_BINARY = {
    "mul": "mul.out",
    "maximum": "maximum.out",
    "minimum": "minimum.out",
    "div_floor": "floor_divide floor_divide.out floor_divide_.Tensor",
    "remainder": "remainder.Tensor_out remainder.Scalar_Tensor",
    "fmod": "fmod.Tensor_out",
    "pow": "pow.Tensor_Tensor_out pow.Scalar_out",
    "atan2": "atan2.out",
    "bitwise_and": "bitwise_and.Tensor_out",
    "bitwise_or": "bitwise_or.Tensor_out",
    "bitwise_xor": "bitwise_xor.Tensor_out",
    "shift_left": "bitwise_left_shift.Tensor_out __lshift__.Scalar __lshift__.Tensor "
    "__ilshift__.Scalar __ilshift__.Tensor",
    "shift_right": "bitwise_right_shift.Tensor_out __rshift__.Scalar __rshift__.Tensor "
    "__irshift__.Scalar __irshift__.Tensor",
    "logical_and": "logical_and.out",
    "logical_or": "logical_or.out",
    "logical_xor": "logical_xor.out",
    "sigmoid_backward": "sigmoid_backward.grad_input",
    "tanh_backward": "tanh_backward.grad_input",
    "silu_backward": "silu_backward.grad_input",
    **{name: f"{name}.Tensor_out {name}.Scalar_out" for name in _COMPARISONS.split()},
}
_BINARY_ON_FLOATS = ("div", "atan2")
# Beside 16-bit tensors, a number keeps float32's precision in these, as it does on CUDA.
_KEEPING_PRECISION = ("add", "sub", "mul", "div", "div_trunc", "div_floor", "pow", "leaky_relu")
_ON_BOOLS = {"mul": "logical_and", "minimum": "logical_and", "maximum": "logical_or"}
_DIVISIONS = {None: "div", "trunc": "div_trunc", "floor": "div_floor"}
_INTEGER_DIVISIONS = ("div_trunc", "div_floor", "remainder", "fmod")
_GELUS = {"none": "gelu", "tanh": "gelu_tanh"}
# Powers that have faster and more exact functions.
_POWERS: dict[Number, str] = {2: "square", 0.5: "sqrt", -0.5: "rsqrt", -1: "reciprocal"}


def _convert(operand: Operand, dtype: torch.dtype, keeps_precision: bool) -> Operand:
    """Makes an operand a device tensor of the dtype, or a number that the dtype can hold."""
    if isinstance(operand, Tensor):
        if not operand.is_cpu or operand.dim() > 0:
            return operand.to(dtype)
        operand = operand.item()
    if dtype in NARROW_FLOATS and keeps_precision or dtype in (torch.float32, torch.float64):
        return operand
    exact = torch.int64 if isinstance(operand, int) else torch.complex128
    if isinstance(operand, float):
        exact = torch.float64
    require(exact != torch.int64 or abs(operand) < 2**63, "a number is beyond 64 bits")
    return torch.tensor(operand, dtype=exact, device="cpu").to(dtype).item()


def _convert_all(
    operands: tuple[Operand, ...], dtype: torch.dtype, keeps_precision: bool = False
) -> list[Operand]:
    converted = [_convert(operand, dtype, keeps_precision) for operand in operands]
    # The library takes the dtype from a tensor.
    if not any(isinstance(operand, Tensor) for operand in converted):
        converted[0] = torch.full((), converted[0], dtype=dtype, device=current())
    return converted


def unary(function: str, x: Tensor, *, out: Tensor | None = None) -> Tensor:
    return compute("unary", out, is_elementwise=True, function=function, x=x)


def _unary_on_floats(function: str, x: Tensor, *, out: Tensor) -> Tensor:
    return unary(function, x.to(as_inexact(x.dtype)), out=out)


def _round(function: str, x: Tensor, *, out: Tensor) -> Tensor:
    require(x.dtype == out.dtype != torch.bool)
    return unary(function, x, out=out) if x.dtype == as_inexact(x.dtype) else deliver(x, out)


def binary(
    function: str, a: Operand, b: Operand, *, alpha: Number | None = None, out: Tensor | None = None
) -> Tensor:
    dtype = common_dtype((a, b))
    if function in _BINARY_ON_FLOATS:
        dtype = as_inexact(dtype)
    if dtype == torch.bool:
        function = _ON_BOOLS.get(function, function)
    a, b = _convert_all((a, b), dtype, function in _KEEPING_PRECISION)
    if function in _INTEGER_DIVISIONS and dtype != as_inexact(dtype):
        require(isinstance(b, Tensor) or b != 0)
    return compute("binary", out, is_elementwise=True, function=function, a=a, b=b, alpha=alpha)


def _ternary(
    function: str, operands: tuple[Operand, ...], out: Tensor | None, **options: Any
) -> Tensor:
    a, b, c = _convert_all(operands, common_dtype(operands), function != "clamp")
    return compute("ternary", out, is_elementwise=True, function=function, a=a, b=b, c=c, **options)


for _name in _UNARY.split():
    register(f"{_name}.out", functools.partial(unary, _name))
for _name in _UNARY_ON_FLOATS.split():
    register(f"{_name}.out", functools.partial(_unary_on_floats, _name))
for _name in _ROUNDINGS.split():
    register(f"{_name}.out", functools.partial(_round, _name))
for _function, _names in _BINARY.items():
    for _name in _names.split():
        register(_name, functools.partial(binary, _function))
register("isnan", functools.partial(unary, "isnan"))


@kernel("conj_physical.out", "conj_physical_")
def conj(x: Tensor, *, out: Tensor) -> Tensor:
    if not x.is_complex():
        return deliver(x, out)
    return compute("conj", out, is_elementwise=True, x=x)


@kernel("sgn.out")
def sgn(x: Tensor, *, out: Tensor) -> Tensor:
    require(not x.is_complex(), "no kernel takes the direction of complex numbers")
    return unary("sign", x, out=out)


@kernel("isneginf.out")
def isneginf(x: Tensor, *, out: Tensor) -> Tensor:
    require(not x.is_complex())
    return binary("eq", x, -math.inf, out=out)


@kernel("isposinf.out")
def isposinf(x: Tensor, *, out: Tensor) -> Tensor:
    require(not x.is_complex())
    return binary("eq", x, math.inf, out=out)


def _check_alpha(alpha: Number, a: Operand, b: Operand) -> None:
    if alpha != 1:
        dtype = common_dtype((a, b))
        require(torch.can_cast(common_dtype((alpha,)), dtype))
        checked_factor(alpha, dtype)


@kernel("add.out")
def add(a: Operand, b: Operand, *, alpha: Number = 1, out: Tensor) -> Tensor:
    if alpha == 1 and common_dtype((a, b)) == torch.bool:
        return binary("logical_or", a, b, out=out)
    _check_alpha(alpha, a, b)
    return binary("add", a, b, alpha=alpha, out=out)


@kernel("sub.out")
def sub(a: Operand, b: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    require(torch.bool not in (common_dtype((a,)), common_dtype((b,))))
    _check_alpha(alpha, a, b)
    return binary("sub", a, b, alpha=alpha, out=out)


@kernel("rsub.Tensor")
def rsub(a: Operand, b: Operand, *, alpha: Number = 1) -> Tensor:
    return sub(b, a, alpha=alpha)


@kernel("div.out", "div.out_mode")
def div(a: Operand, b: Operand, *, rounding_mode: str | None = None, out: Tensor) -> Tensor:
    require(rounding_mode in _DIVISIONS)
    return binary(_DIVISIONS[rounding_mode], a, b, out=out)


@kernel("pow.Tensor_Scalar_out")
def power(x: Tensor, exponent: Number, *, out: Tensor) -> Tensor:
    dtype = common_dtype((x, exponent))
    require(dtype == as_inexact(dtype) or exponent.real >= 0)
    if exponent in _POWERS:
        return unary(_POWERS[exponent], x.to(dtype), out=out)
    return binary("pow", x, checked_factor(exponent, dtype), out=out)


@kernel("relu", "relu_")
def relu(x: Tensor, *, out: Tensor | None = None) -> Tensor:
    require(x.dtype != torch.bool)
    return unary("relu", x, out=out)


@kernel("threshold_backward.grad_input")
def threshold_backward(grad: Tensor, x: Tensor, threshold: Number, *, out: Tensor) -> Tensor:
    return binary("threshold_backward", grad, x, alpha=threshold, out=out)


@kernel("leaky_relu.out")
def leaky_relu(x: Tensor, slope: Number = 0.01, *, out: Tensor) -> Tensor:
    require(x.is_floating_point())
    return binary("leaky_relu", x, slope, out=out)


@kernel("leaky_relu_backward.grad_input")
def leaky_relu_backward(
    grad: Tensor, x: Tensor, slope: Number, x_is_result: bool, *, out: Tensor
) -> Tensor:
    return binary("leaky_relu_backward", grad, x, alpha=slope, out=out)


@kernel("gelu.out")
def gelu(x: Tensor, *, approximate: str = "none", out: Tensor) -> Tensor:
    require(approximate in _GELUS and x.is_floating_point())
    return unary(_GELUS[approximate], x, out=out)


@kernel("gelu_backward.grad_input")
def gelu_backward(grad: Tensor, x: Tensor, *, approximate: str = "none", out: Tensor) -> Tensor:
    require(approximate in _GELUS)
    return binary(f"{_GELUS[approximate]}_backward", grad, x, out=out)


@kernel("where.self", "where.self_out")
def where(condition: Tensor, a: Operand, b: Operand, *, out: Tensor | None = None) -> Tensor:
    require(condition.dtype == torch.bool)
    if condition.is_cpu and condition.dim() == 0:
        condition = condition.to(current())
    b, c = _convert_all((a, b), common_dtype((a, b)))
    return compute("ternary", out, is_elementwise=True, function="where", a=condition, b=b, c=c)


@kernel("masked_fill_.Scalar", "masked_fill_.Tensor")
def masked_fill(x: Tensor, mask: Tensor, value: Operand) -> Tensor:
    if isinstance(value, Tensor):
        require(value.dim() == 0)
        value = value.item()
    require(torch._C._infer_size(x.shape, mask.shape) == x.shape)
    return where(mask, checked_number(value, x.dtype), x, out=x)


@kernel("clamp.out", "clamp.Tensor_out", "clamp_min.out", "clamp_min.Tensor_out")
def clamp(
    x: Tensor, low: Operand | None = None, high: Operand | None = None, *, out: Tensor
) -> Tensor:
    bounds = [bound for bound in (low, high) if bound is not None]
    require(bounds)
    for bound in bounds:
        if not isinstance(bound, Tensor):
            checked_number(bound, common_dtype((x, *bounds)))
    if len(bounds) == 2:
        return _ternary("clamp", (x, *bounds), out)
    return binary("minimum" if low is None else "maximum", x, bounds[0], out=out)


@kernel("clamp_max.out", "clamp_max.Tensor_out")
def clamp_max(x: Tensor, high: Operand, *, out: Tensor) -> Tensor:
    return clamp(x, None, high, out=out)


@kernel("addcmul.out")
def addcmul(x: Tensor, a: Tensor, b: Tensor, *, value: Number = 1, out: Tensor) -> Tensor:
    return _ternary("addcmul", (x, a, b), out, alpha=checked_factor(value, out.dtype))


@kernel("addcdiv.out")
def addcdiv(x: Tensor, a: Tensor, b: Tensor, *, value: Number = 1, out: Tensor) -> Tensor:
    return _ternary("addcdiv", (x, a, b), out, alpha=checked_factor(value, out.dtype))


@kernel("lerp.Scalar_out", "lerp.Tensor_out")
def lerp(start: Tensor, end: Tensor, weight: Operand, *, out: Tensor) -> Tensor:
    require(start.dtype == end.dtype == as_inexact(start.dtype))
    return _ternary("lerp", (start, end, weight), out)


@kernel("complex.out")
def make_complex(real: Tensor, imaginary: Tensor, *, out: Tensor) -> Tensor:
    require(real.is_floating_point() and real.dtype == imaginary.dtype == out.dtype.to_real())
    parts = torch.stack(torch.broadcast_tensors(real, imaginary), dim=-1)
    return deliver(laid_out_for([real, imaginary], torch.view_as_complex(parts.contiguous())), out)
