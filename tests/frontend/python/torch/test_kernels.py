"""Operators that have kernels, against the CPU and with fallbacks forbidden."""

import itertools
import math
import operator

import pytest
import torch
import torch.nn.functional as F
from torch import randint, randn
from torch_vortex.kernels.calling import common_dtype

SPECIAL = [0.0, -0.0, math.inf, -math.inf, math.nan, 1.0, -1.0, 0.5, -2.5, 1e-30, 30.0, -90.0]
CLOSE = {"rtol": 1e-4, "atol": 1e-5}


def named(cases):
    return pytest.mark.parametrize("case", cases.values(), ids=cases.keys())


def strided(*shape):
    """Neither contiguous nor dense."""
    return randn(*shape[::-1], 2)[..., 1].permute(*range(len(shape))[::-1])


@pytest.mark.parametrize("dtype", [torch.complex64, torch.complex128], ids=str)
@pytest.mark.parametrize("length", [0, 1, 7, 65, 1_000_003])
def test_conj_physical_is_bit_exact(length, dtype):
    parts = randn(length, 2, dtype=dtype.to_real())
    corners = torch.tensor(list(itertools.product(SPECIAL[:4], repeat=2)))[:length]
    parts[: len(corners)] = corners
    result = torch.conj_physical(torch.view_as_complex(parts).to("vortex"))
    assert not result.is_conj()
    parts[:, 1].neg_()
    assert torch.equal(torch.view_as_real(result.cpu()).view(torch.int32), parts.view(torch.int32))


UNARY = """
    abs neg sign sgn floor ceil round trunc reciprocal sqrt rsqrt exp exp2 expm1 log log2 log10
    log1p sin cos tan asin acos atan sinh cosh tanh erf sigmoid relu square isnan isinf isfinite
    isneginf isposinf logical_not nan_to_num
"""


@pytest.mark.parametrize("name", UNARY.split())
def test_unary(name, matches_cpu):
    for x in (torch.tensor(SPECIAL), strided(3, 5).double(), randn(7).half(), torch.arange(-3, 4)):
        matches_cpu(getattr(torch, name), x)
    matches_cpu(getattr(torch, name), torch.empty(0, 3))


ACTIVATIONS = """
    relu relu6 leaky_relu gelu silu elu selu mish softplus hardtanh hardswish hardsigmoid logsigmoid
    sigmoid tanh glu normalize
"""


@pytest.mark.parametrize("name", ACTIVATIONS.split())
def test_activations(name, matches_cpu):
    matches_cpu(getattr(F, name), strided(5, 6) * 3, differentiate=True, **CLOSE)


ARITHMETIC = "add sub mul truediv floordiv mod eq ne lt le gt ge"


@pytest.mark.parametrize("name", ARITHMETIC.split())
def test_promotion_and_broadcasting(name, matches_cpu):
    dtypes = [torch.uint8, torch.int32, torch.int64, torch.float16, torch.float32, torch.float64]
    function = getattr(operator, name)
    for left, right in itertools.product(dtypes, repeat=2):
        a, b = randint(1, 9, (3, 1, 4)).to(left), randint(1, 9, (4, 2)).to(right).t()
        matches_cpu(lambda a, b: [function(a, b), function(a, b[0, 0])], a, b)
    for dtype, number in itertools.product(dtypes, [3, 2.5, torch.tensor(4.0)]):
        x = randint(1, 9, (5,)).to(dtype)
        matches_cpu(lambda x, n=number: [function(x, n), function(n, x)], x)


def test_common_dtype_is_result_type():
    dtypes = [torch.bool, torch.uint8, torch.int8, torch.int64, torch.bfloat16, torch.float16]
    dtypes += [torch.float64, torch.complex64, torch.complex128]
    tensors = [torch.ones(shape, dtype=dtype) for dtype in dtypes for shape in [(), (1,)]]
    for a, b in itertools.product(tensors, [*tensors, True, 1, 1.0, 1j]):
        assert common_dtype([a, b]) == torch.result_type(a, b), (a, b)


def test_numbers_are_compared_in_the_tensors_dtype(matches_cpu):
    matches_cpu(lambda x: [x == 0.1, x <= 0.1, x.clamp(min=0.1) == x], torch.tensor([0.1]).half())
    matches_cpu(lambda x: [x == 2**53 + 1, x + (2**53 + 1)], torch.tensor([2**53, 2**53 + 1]))


def test_bools_and_bits(matches_cpu):
    a, b = randint(2, (2, 9)).bool()
    matches_cpu(lambda a, b: [a & b, a | b, a ^ b, ~a, a + b, a * b, a == b, a.sum()], a, b)
    a, b = randint(-50, 50, (9,)), randint(5, (9,))
    matches_cpu(lambda a, b: [a & b, a | 1, a << b, a >> 2, a**b, a.logical_xor(b), a // -3], a, b)


def test_complex_arithmetic(matches_cpu):
    a, b = randn(2, 3, 3, dtype=torch.complex64)
    matches_cpu(lambda a, b: [a + b, a * b.conj(), a / b, a * 2j, -a, a == b, a.sum()], a, b)
    matches_cpu(
        lambda a, b: [a.mH @ b, torch.vdot(a[0], b[0]), torch.complex(a.real, b.imag)], a, b
    )


DIFFERENTIABLE = {
    "arithmetic": lambda a, b: torch.add(a, b, alpha=3) * a / (b.abs() + 1) - (1 - a),
    "powers": lambda a, b: [a**2, a**3, a.abs() ** 0.5, a.abs() ** b, 2**b, a**-1],
    "extremes": lambda a, b: [a.maximum(b), a.minimum(b), a.clamp(-1, 1), a.clamp(max=b)],
    "fused": lambda a, b: [a.addcmul(a, b, value=2), a.addcdiv(a, b.exp()), a.lerp(b, 0.3)],
    "where": lambda a, b: [torch.where(a > b, a, b), a.masked_fill(b > 0, -2), a.where(b > 0, 1.0)],
    "gelu tanh": lambda a, b: F.gelu(a, approximate="tanh"),
    "sums": lambda a, b: [
        a.sum(),
        a.sum((0, 2)),
        a.mean(1, keepdim=True),
        b.sum(dtype=torch.double),
    ],
    "maxima": lambda a, b: [
        a.max(),
        a.min(1),
        a.max(-1, True),
        a.amax((0, 1)),
        a.argmax(),
        a.argmin(0),
    ],
    "tests": lambda a, b: [a, (a > 1).any(), (a > -1).all(1), (b > 0).count_nonzero()],
    "scans": lambda a, b: [
        a.cumsum(2),
        a.cumprod(1),
        b[0, 0].cumsum(0),
        (a * 99).int().cumsum(1, dtype=torch.int8),
        (a > 0).cumsum(0),
        (a > 0).nonzero(),
        b.masked_select(b > 0),
    ],
    "moments": lambda a, b: [a.var(), a.std(1), torch.var_mean(a, (0, 2), correction=0)],
    "norms": lambda a, b: [a.norm(), a.norm(1, 1), a.norm(math.inf), a.norm(3, -1), a.logsumexp(0)],
    "softmax": lambda a, b: [a.softmax(-1), a.softmax(0), a.log_softmax(1)],
    "layer norm": lambda a, b: [F.layer_norm(a, [4, 5], b, b * 2), F.layer_norm(a, [5])],
    "other norms": lambda a, b: [F.rms_norm(a, [5], b[0]), F.group_norm(a, 2, b[:, 0], b[:, 1])],
    "products": lambda a, b: [a @ b.t(), a @ a.mT, b @ b[0], b[0] @ b[1], F.linear(a, b, b[:, 0])],
    "added products": lambda a, b: torch.baddbmm(b[0, :4], a, a.mT, beta=2, alpha=-1),
    "joins": lambda a, b: [torch.cat([a, b[None]]), torch.stack([b, b * 2], -1), a.repeat(2, 1, 2)],
    "moves": lambda a, b: [a.flip(0, 2), a.roll(2, 1), a.tril(), b.triu(1), F.pad(a, (1, 2))],
    "masks": lambda a, b: [a[a > 0], a[:, b > 0], a.index_put((a < 0,), b[0, 0])],
    "masked writes": lambda a, b: [
        a.masked_scatter(b > 0, a * 2),
        a.index_put((a > 0,), -a[a > 0]),
    ],
    "losses": lambda a, b: [F.mse_loss(a[0], b), F.l1_loss(a[0], b), F.huber_loss(a[0], b)],
    "smooth loss": lambda a, b: F.smooth_l1_loss(a[0], b, beta=0.5),
    "binary loss": lambda a, b: F.binary_cross_entropy(a[0].sigmoid(), b.sigmoid()),
    "unreduced loss": lambda a, b: F.mse_loss(a[0], b, reduction="none"),
    "logits loss": lambda a, b: F.binary_cross_entropy_with_logits(a[0], b.sigmoid()),
    "dropout": lambda a, b: F.dropout(a.contiguous(), 0.3),
    "attention": lambda a, b: F.scaled_dot_product_attention(a, a, a, is_causal=True),
}


@named(DIFFERENTIABLE)
def test_forward_and_backward(case, matches_cpu):
    matches_cpu(case, strided(3, 4, 5), randn(4, 5), differentiate=True, **CLOSE)


INDEXED = {
    "rows": lambda x, i: [x[i], x[-1 - i], x[:, i], x[[0, 2]], x.index_select(2, i[0].int())],
    "adjacent": lambda x, i: [x[i, i], x[:, i, i[0]]],
    "apart": lambda x, i: x[i, :, i[0]],
    "gather": lambda x, i: x.gather(1, i[None]),
    "scatter": lambda x, i: [x.scatter_add(2, i[None], x[:1, :2, :3]), x.scatter(0, i[None], 7)],
    "accumulate": lambda x, i: [x.index_put((i,), x[0], True), x.index_add(0, i[0], x, alpha=2)],
    "embedding": lambda x, i: F.embedding(i, x[0], padding_idx=1, scale_grad_by_freq=True),
    "cross entropy": lambda x, i: [
        F.cross_entropy(x[:, 0], i[0]),
        F.cross_entropy(x[:, 0], i[0], x[0, 0].detach().abs(), ignore_index=1, reduction="none"),
        F.cross_entropy(x[:2, :, :3], i, reduction="sum", label_smoothing=0.1),
        F.cross_entropy(x[0, 0], i[0, 0]),
    ],
}


@named(INDEXED)
def test_indexing(case, matches_cpu):
    indices = torch.tensor([[2, 1, 2], [0, 0, 1]])
    matches_cpu(case, strided(3, 4, 5), indices, differentiate=True, **CLOSE)


WINDOWED = {
    "conv": lambda x, w: F.conv2d(x, w.repeat(1, 2, 1, 1), w[:, 0, 0, 0], padding=1),
    "grouped": lambda x, w: F.conv2d(x, w, None, (2, 1), (0, 2), (1, 2), groups=2),
    "conv1d": lambda x, w: F.conv1d(x[:, :2, 0], w[:, :, 0], stride=2),
    "conv3d": lambda x, w: F.conv3d(x[:, None], w[:, None]),
    "transposed": lambda x, w: F.conv_transpose2d(x, w, w[:, 0, 0, 0], 2, 1, 1, groups=2),
    "pointwise": lambda x, w: [F.conv2d(x, w[:, :, :1, :1], groups=2, stride=s) for s in (1, 2)],
    "batch norm": lambda x, w: [
        F.batch_norm(x, *w.detach()[:, :, 0, 0].abs().t(), *w[:, :, 1, 1].t()),
        F.batch_norm(x[:, :, 0, 0], *w.detach()[:, :, 0, 0].abs().t()),
    ],
    "max pool": lambda x, w: [
        F.max_pool2d(x[0], 1),
        F.max_pool2d(x, 2),
        F.max_pool2d(x, 3, 2, 1, (1, 2), ceil_mode=True, return_indices=True),
    ],
    "average pool": lambda x, w: [
        F.avg_pool2d(x[0], 1),
        F.avg_pool2d(x, 2, ceil_mode=True),
        F.avg_pool2d(x, 3, 2, 1, ceil_mode=True),
        F.avg_pool2d(x, 3, 2, 1, count_include_pad=False),
        F.adaptive_avg_pool2d(x, 1),
    ],
}


@named(WINDOWED)
def test_windows(case, matches_cpu):
    x, weight = strided(2, 4, 7, 6).double(), randn(4, 2, 3, 2).double()
    matches_cpu(case, x, weight, differentiate=True)


EMPTY = {
    "reductions": lambda x: [x.sum(), x.sum(0), x.mean(0), x.prod(0), x.amax(1), x.bool().all()],
    "products": lambda x: [x.t() @ x, x @ x.t(), torch.addmm(x.new_ones(3), x.t(), x)],
    "selections": lambda x: [x.cumsum(0), x[x > 0], x.nonzero()],
    "layers": lambda x: [x.softmax(1), F.layer_norm(x, [3]), torch.cat([x, x.new_ones(2, 3)])],
}


@named(EMPTY)
def test_empty_tensors(case, matches_cpu):
    matches_cpu(case, torch.empty(0, 3))


IN_PLACE = {
    "views": lambda a, b: [a[:, 1].mul_(b[0]), a[0].add_(a[1]), a.t().relu_(), b.clamp_(max=0.2)],
    "own result": lambda a, b: [a.add_(a), a.addmm_(b, b), torch.mul(a, b, out=b)],
    "narrower": lambda a, b: a.half().add_(b.double()),
    "out": lambda a, b: [torch.exp(a, out=a.new_empty(0)), torch.sum(a, 0, out=b[:, 2])],
    "put": lambda a, b: a.t().index_put_((torch.tensor([3, 0]),), b[:2]),
    "masked": lambda a, b: a.index_put_((b > 0,), a[1, 1]),
    "scan": lambda a, b: a.cumsum_(0),
    "zero beta": lambda a, b: a.fill_(math.nan).addmm_(b, b, beta=0),
}


@named(IN_PLACE)
def test_writes(case, matches_cpu):
    matches_cpu(case, strided(4, 4), randn(4, 4))


def test_long_scans_and_selections(matches_cpu):
    x = randn(3, 30_001)
    matches_cpu(lambda x: [x.cumsum(1), x.t().cumsum(0), x[x > 1], (x.t() > 1).nonzero()], x)


def test_repeated_indices_are_deterministic(matches_cpu):
    torch.use_deterministic_algorithms(True)
    try:
        index, x = randint(3, (500,)), randn(500)
        matches_cpu(
            lambda x, i: [x.index_add(0, i, x), x.scatter(0, i, x)], x, index, rtol=0, atol=0
        )
    finally:
        torch.use_deterministic_algorithms(False)


LAYOUTS = {
    "channels last": randn(2, 4, 5, 6).contiguous(memory_format=torch.channels_last),
    "reversed": randn(6, 5, 4, 2).permute(3, 2, 1, 0),
    "with gaps": randn(2, 5, 6, 8).permute(0, 3, 1, 2)[:, ::2],
}


@named(LAYOUTS)
def test_results_have_the_cpus_memory_format(case, matches_cpu):
    def strides(x):
        plain, channel = x.contiguous(), x[0, :, 0, 0].abs()
        results = [x.abs(), x.relu(), x.isnan(), x // 2, 1 - x, x.long() << 1, torch.complex(x, x)]
        results += [x.logical_and(plain), plain.logical_or(x), x[0, 0, 0].logical_xor(x)]
        results += [torch.where(x > 0, 1.0, plain), torch.add(x, 1, out=x.new_empty(0).double())]
        results += [x.roll(1, 1), x[[1, 0]], x[:, [1, 0]], x[:, [1, 0], :, [2, 3]]]
        results += [F.conv2d(x, plain[..., :2, :2]), F.max_pool2d(x, 2), F.group_norm(x, 2)]
        results += [F.batch_norm(x, channel, channel), F.batch_norm(x, None, None, training=True)]
        results += [F.binary_cross_entropy(x.sigmoid(), plain.sigmoid(), reduction="none")]
        return results, [result.stride() for result in results]

    matches_cpu(strides, case, **CLOSE)


@named(LAYOUTS)
def test_a_seed_gives_the_cpus_numbers_in_any_layout(case, matches_cpu):
    for fill in (torch.Tensor.normal_, torch.Tensor.uniform_, torch.Tensor.bernoulli_):
        matches_cpu(fill, case, rtol=0, atol=0)


def test_any_byte_but_zero_is_true(matches_cpu):
    def use(x):
        a, b = x.view(torch.bool), x.flip(0).view(torch.bool)
        return [a.sum(), a.float(), a.cumsum(0), a.max(), a & b, a ^ b, a == b, a * 1.5, x[a]]

    matches_cpu(use, torch.tensor([1, 2, 0, 255, 128, 0, 4], dtype=torch.uint8))


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32, torch.float64], ids=str)
def test_floats_saturate_at_int32_as_on_cuda(dtype):
    x = torch.tensor([math.inf, 3e9, 1e30, -3e9, -2.5], dtype=dtype, device="vortex")
    assert x.int().tolist() == [2**31 - 1] * 3 + [-(2**31), -2]


@pytest.mark.parametrize("order", [0, 0.5, 1, 2, 3, math.inf, -math.inf])
def test_norms_of_infinities_and_nans(order, matches_cpu):
    x = torch.tensor([[math.nan, math.inf, 1], [math.inf, math.nan, 1], [math.inf, -math.inf, 1]])
    matches_cpu(lambda x: x.norm(order, dim=1), x)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32], ids=str)
def test_deviations_neither_overflow_nor_underflow(dtype, matches_cpu):
    x = torch.tensor([[1e20, -1e20, 0], [3e38, 3e38, -2e38], [1e-30, -1e-30, 0]], dtype=dtype)
    matches_cpu(lambda x: [x.std(1), torch.std_mean(x, 1), x.var(1)], x, rtol=1e-2, atol=0)


def test_factories(matches_cpu):
    def make(x):
        ranges = [(5,), (2, -7, -3), (0, 1, 0.1), (3, 3)]
        return [torch.arange(*r, device=x.device) for r in ranges], torch.eye(3, 4, device=x.device)

    matches_cpu(make, torch.empty(0))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_sixteen_bits_accumulate_in_float32(dtype, matches_cpu):
    x = torch.rand(3, 3000).to(dtype)
    matches_cpu(lambda x: [x.sum(1), x.mean(), x.var(1), x @ x.t(), x.softmax(1), x * 1e-3], x)


def test_sixteen_bit_gradients_of_decomposed_operators(matches_cpu):
    def losses(x, y):
        return [
            F.huber_loss(x, y, reduction="sum"),
            F.softplus(x),
            F.hardtanh(x.clone(), inplace=True),
        ]

    matches_cpu(losses, *randn(2, 9).bfloat16(), differentiate=True, rtol=0.05, atol=0.02)


MISTAKES = {
    "shapes": lambda x: x + x[:, :2],
    "product": lambda x: x @ x,
    "product's dtypes": lambda x: x @ x.t().double(),
    "narrowing": lambda x: x.long().add_(0.5),
    "axis": lambda x: x.sum(2),
    "empty maximum": lambda x: x[:0].max(),
    "mean of integers": lambda x: x.long().mean(),
    "negative power": lambda x: x.long() ** -1,
    "bound too large": lambda x: x.byte().clamp(max=300),
    "filler too large": lambda x: x.half().masked_fill(x > 0, -1e9),
    "factor too large": lambda x: x.char().add(x.char(), alpha=300),
    "division by zero": lambda x: x.long() // 0,
    "overlap": lambda x: x.view(-1)[1:].add_(x.view(-1)[:-1]),
    "gather": lambda x: x.gather(0, x.long() + 5),
    "embedding": lambda x: F.embedding(x.long() - 2, x),
    "probability": lambda x: F.binary_cross_entropy(x * 2, x),
    "mask": lambda x: x.masked_fill(x, 0),
    "layer norm": lambda x: F.layer_norm(x, [2]),
    "channels": lambda x: F.conv1d(x[None], x[:, None]),
    "join": lambda x: torch.cat([x, x.t()]),
}


@named(MISTAKES)
def test_mistakes_raise_the_cpus_exception(case):
    with pytest.raises(Exception) as expected:
        case(torch.ones(2, 3))
    with pytest.raises(Exception) as actual:
        case(torch.ones(2, 3, device="vortex"))
    assert actual.type == expected.type


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
@pytest.mark.parametrize("norm", ["backward", "ortho", "forward"])
def test_fourier_transforms(name, norm, matches_cpu):
    one, many = getattr(torch.fft, name), getattr(torch.fft, name + "n")
    x = strided(3, 37, 6).double()
    if name not in ("rfft", "ihfft"):
        x = torch.view_as_complex(randn(3, 37, 6, 2, dtype=torch.float64)).transpose(0, 2)
    matches_cpu(lambda x: (one(x, norm=norm), one(x, 9, 1, norm)), x, differentiate=True)
    matches_cpu(lambda x: many(x, dim=(2, 1), norm=norm), x)


def test_fourier_transform_of_reals_with_both_sides(matches_cpu):
    matches_cpu(lambda x: (torch.fft.fft(x), torch.fft.fft2(x)), randn(4, 10), **CLOSE)
