"""What sampling, vision models and mixed-precision training need, against the CPU."""

import math

import pytest
import torch
import torch.nn.functional as F
from torch.nn.attention.flex_attention import create_block_mask, flex_attention
from torch.profiler import profile, supported_activities

SPECIAL = [0.0, -0.0, math.nan, math.inf, -math.inf, -math.nan, 1e-40, 1.0, 1.0]


@pytest.mark.parametrize("dtype", [torch.bool, torch.int8, torch.int64, torch.half, torch.double])
@pytest.mark.parametrize("descending", [False, True])
def test_sorting_is_stable(matches_cpu, dtype, descending):
    def sort(x):
        return [x.sort(dim=dim, descending=descending, stable=True) for dim in range(x.dim())]

    matches_cpu(sort, torch.randint(-9, 9, (3, 77, 5)).to(dtype).permute(1, 2, 0))
    matches_cpu(sort, torch.empty(0, 3, dtype=dtype))


def test_sorting_special_values(matches_cpu):
    def sort(x):
        return x.sort(stable=True), x.sort(stable=True, descending=True), x[0].sort()

    matches_cpu(sort, torch.tensor(SPECIAL))
    matches_cpu(sort, torch.tensor(SPECIAL * 5))
    matches_cpu(sort, torch.tensor([2**63 - 1, -(2**63), 0, 2**63 - 2, -1]))


def test_selection(matches_cpu):
    def select(x):
        ends = x.topk(5), x.topk(2, 0, largest=False), x.topk(0), x[0, 0].topk(1)
        return ends, x.kthvalue(3, 0, True), x.median(1), x.median()

    matches_cpu(select, torch.randn(4, 300), differentiate=True)
    matches_cpu(lambda x: x.median(0), torch.tensor([1, math.nan, 0, 2]))


def test_searching(matches_cpu):
    def search(rows, values):
        by_row = [torch.searchsorted(rows, values, right=right) for right in (False, True)]
        return by_row, torch.bucketize(values, rows[0], out_int32=True)

    matches_cpu(search, torch.randint(9, (3, 11)).sort().values, torch.randn(3, 20).mul(6).round())


def test_sets(matches_cpu):
    def sets(x, members):
        found = [torch.isin(x, members), torch.isin(x, members[:0], invert=True)]
        return found, torch.isin(x, 1), torch.isin(1, members)

    matches_cpu(sets, torch.randint(30, (4, 9)), torch.randint(30, (13,)))
    matches_cpu(sets, torch.tensor(SPECIAL), torch.tensor([0, math.nan, math.nan, math.nan, 1]))
    options = {"return_inverse": True, "return_counts": True}
    x = torch.randint(5, (4, 6))
    matches_cpu(lambda x: (x.unique(**options), x.unique_consecutive(**options)), x)


@pytest.mark.parametrize(("count", "replacement"), [(1, False), (4, False), (40, True)])
def test_multinomial_draws_the_cpus_samples(matches_cpu, count, replacement):
    weights = torch.rand(3, 9) * (torch.arange(9) % 4 != 0)
    matches_cpu(lambda x: x.multinomial(count, replacement), weights)


@pytest.mark.parametrize("bad", [-1.0, 0.0, math.nan, math.inf])
def test_multinomial_refuses_what_is_no_distribution(bad):
    with pytest.raises(RuntimeError, match="probabilit"):
        torch.tensor([0.0, bad], device="vortex").multinomial(1)


@pytest.mark.parametrize(
    ("rank", "options"),
    [
        (1, {"mode": "nearest"}),
        (3, {"mode": "nearest"}),
        (2, {"mode": "nearest-exact"}),
        (1, {"mode": "linear"}),
        (2, {"mode": "bilinear"}),
        (2, {"mode": "bilinear", "align_corners": True}),
        (2, {"mode": "bilinear", "antialias": True}),
        (2, {"mode": "bicubic"}),
        (2, {"mode": "bicubic", "align_corners": True}),
        (2, {"mode": "bicubic", "antialias": True}),
        (3, {"mode": "trilinear"}),
        (2, {"mode": "area"}),
    ],
    ids=str,
)
def test_interpolation(matches_cpu, rank, options):
    def resize(x):
        by_size = F.interpolate(x, (3, 13, 1)[:rank], **options)
        return by_size, [F.interpolate(x, scale_factor=each, **options) for each in (0.6, 1.7, 2)]

    x = torch.randn(2, 2, *(7, 5, 4)[:rank])
    matches_cpu(resize, x, differentiate=True, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_adaptive_pooling(matches_cpu, rank):
    def pool(x):
        size = (3, 7, 2)[:rank]
        average, maximum = (getattr(F, f"adaptive_{k}_pool{rank}d") for k in ("avg", "max"))
        return average(x, size), average(x[0], size), maximum(x, size, True)

    matches_cpu(pool, torch.randn(2, 2, *(8, 5, 4)[:rank]).round(), differentiate=True)


@pytest.mark.parametrize("include_self", [False, True])
@pytest.mark.parametrize("reduce", ["sum", "prod", "mean", "amax", "amin"])
def test_scatter_reduce(matches_cpu, reduce, include_self):
    def scatter(x, index, source):
        return x.scatter_reduce(1, index, source, reduce, include_self=include_self)

    x, index, source = torch.randn(3, 6), torch.randint(5, (3, 8)), torch.randn(3, 8)
    matches_cpu(scatter, x, index, source, differentiate=True)
    matches_cpu(scatter, (x * 4).long(), index, (source * 4).long())
    matches_cpu(scatter, x, index, source.where(source < 1, math.nan))


@pytest.mark.parametrize(
    ("optimizer", "options"),
    [
        (torch.optim.AdamW, {}),
        (torch.optim.Adam, {"weight_decay": 0.1, "amsgrad": True, "maximize": True}),
        (torch.optim.SGD, {"weight_decay": 0.1, "momentum": 0.9, "nesterov": True}),
    ],
)
@pytest.mark.parametrize("fused", [False, True])
def test_optimizers_skip_steps_that_overflow(matches_cpu, optimizer, options, fused):
    def train(weight, batches):
        weight = weight.clone().requires_grad_()
        steps = optimizer([weight], lr=0.1, fused=fused, **options)
        scaler = torch.amp.GradScaler(weight.device.type, init_scale=4, growth_interval=2)
        scales = []
        for batch in batches:
            steps.zero_grad()
            scaler.scale((weight * batch).square().sum()).backward()
            scaler.step(steps)
            scaler.update()
            scales.append(scaler.get_scale())
        assert scales == [4, 8, 4, 4, 8]
        return weight

    batches = torch.randn(5, 7)
    batches[2, 3] = math.inf
    matches_cpu(train, torch.randn(7), batches)


@pytest.mark.parametrize("name", ["e4m3fn", "e5m2", "e4m3fnuz", "e5m2fnuz"])
def test_float8_casts(matches_cpu, name):
    dtype = getattr(torch, f"float8_{name}")
    every_half = torch.arange(-(2**15), 2**15, dtype=torch.int16).view(torch.half).float()
    values = torch.cat([every_half.nan_to_num(), every_half.nextafter(2 * every_half).nan_to_num()])
    values = torch.cat([values, torch.tensor(SPECIAL)])
    matches_cpu(lambda x: x.to(dtype).view(torch.uint8), values)
    matches_cpu(lambda x: x.view(dtype).bfloat16(), torch.arange(256).byte().view(16, 16).T)


def test_products_with_a_wider_result():
    a = torch.full((2, 4, 4), 300, dtype=torch.half, device="vortex")
    assert torch.mm(a[0], a[1], out_dtype=torch.float32).unique().tolist() == [360_000]
    assert torch.baddbmm(a, a, a, torch.float32, beta=2).unique().tolist() == [360_600]
    with pytest.raises(RuntimeError, match="bmm cannot give torch.int32 from torch.float16"):
        torch.bmm(a, a, out_dtype=torch.int32)


@pytest.mark.filterwarnings("ignore:flex_attention called without")
def test_flex_attention():
    q, k, v = (torch.randn(1, 2, 128, 16, device="vortex", requires_grad=True) for _ in range(3))
    causal = create_block_mask(lambda b, h, row, key: row >= key, 1, 2, 128, 128, device="vortex")
    actual = flex_attention(q, k, v, block_mask=causal)
    expected = F.scaled_dot_product_attention(q, k, v, is_causal=True)
    gradients = [torch.autograd.grad(each.square().sum(), k) for each in (actual, expected)]
    torch.testing.assert_close([actual, gradients[0]], [expected, gradients[1]], atol=1e-4, rtol=0)


def test_the_profiler_shows_device_time():
    x = torch.ones(64, 64, device="vortex")
    with profile(activities=supported_activities()) as result:
        (x @ x).cpu()
    (product,) = (each for each in result.key_averages() if each.key == "aten::matmul")
    assert product.device_time_total > 0
