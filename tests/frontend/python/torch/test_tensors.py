"""Allocation, views, copies and serialisation."""

import copy
import io
import itertools
import pickle
import random

import pytest
import torch

COMMON_DTYPES = [
    *(torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64),
    *(torch.float16, torch.bfloat16, torch.float32, torch.float64),
    *(torch.complex64, torch.complex128),
]
STORAGE_ONLY_DTYPES = [torch.uint16, torch.uint32, torch.uint64, torch.float8_e4m3fn]


@pytest.mark.parametrize("dtype", COMMON_DTYPES + STORAGE_ONLY_DTYPES, ids=str)
def test_copies_keep_every_bit(dtype):
    limit = 2 if dtype == torch.bool else 256
    data = torch.randint(limit, (5, 7 * dtype.itemsize), dtype=torch.uint8).view(dtype)
    transposed = data.to("vortex").t().contiguous()
    assert transposed.dtype == dtype and transposed.device == torch.device("vortex:0")
    assert torch.equal(transposed.cpu().view(torch.uint8), data.t().contiguous().view(torch.uint8))


@pytest.mark.parametrize("dtype", COMMON_DTYPES + STORAGE_ONLY_DTYPES, ids=str)
def test_fill(dtype):
    for value in (0, 3):
        filled = torch.ones(4, 6, dtype=dtype, device="vortex")
        filled[1:, ::2] = value
        expected = torch.ones(4, 6)
        expected[1:, ::2] = value
        assert filled.tolist() == expected.to(dtype).tolist()


@pytest.mark.filterwarnings("ignore:Casting complex values")
@pytest.mark.parametrize("source", COMMON_DTYPES, ids=str)
def test_casts(source, matches_cpu):
    data = torch.tensor([0, 0.4, 1, 2.5, 100.7]).to(source)
    matches_cpu(lambda x: [x.to(dtype) for dtype in COMMON_DTYPES], data, rtol=0, atol=0)


def random_view(generator, shape):
    """A function that cuts a view of the shape, with gaps and in any order, from 4096 elements."""
    order = generator.sample(range(len(shape)), len(shape))
    strides, step = [0] * len(shape), generator.choice([1, 1, 2])
    for dim in order:
        strides[dim] = step
        step *= max(shape[dim], 1) + generator.choice([0, 0, 1])
    offset = generator.randrange(5)
    return lambda base: base.as_strided(shape, strides, offset)


@pytest.mark.parametrize("sides", ["cpu vortex", "vortex cpu", "vortex vortex"])
def test_strided_copies_touch_only_their_elements(sides):
    generator = random.Random(1)
    to, origin = sides.split()
    for _ in range(60):
        shape = [generator.choice([0, 1, 2, 3, 4, 5, 5]) for _ in range(generator.randrange(5))]
        cut_destination = random_view(generator, shape)
        cut_source = random_view(generator, [generator.choice([1, n, n, n]) for n in shape])
        destination = torch.zeros(4096, dtype=generator.choice([torch.float32, torch.int64]))
        source = torch.arange(4096, dtype=generator.choice([torch.float32, torch.int16]))

        actual = destination.to(to, copy=True)
        cut_destination(actual).copy_(cut_source(source.to(origin)))
        cut_destination(destination).copy_(cut_source(source))
        assert torch.equal(actual.cpu(), destination)


@pytest.mark.parametrize("sides", ["cpu vortex", "vortex cpu", "vortex vortex"])
def test_copies_honour_lazy_conjugation_and_negation(sides):
    to, origin = sides.split()
    views = [lambda x: x, torch.conj, torch._neg_view, lambda x: x.conj()._neg_view()]
    data = torch.randn(3, 4, dtype=torch.complex64)
    for write, read, step in itertools.product(views, views, [1, 2]):
        destination = write(torch.empty(3, 4 * step, dtype=data.dtype, device=to)[:, ::step])
        destination.copy_(read(data.to(origin)))
        assert torch.equal(destination.cpu(), read(data))


def test_many_dimensions(matches_cpu):
    matches_cpu(lambda x: x.permute(*range(9, -1, -1)).contiguous(), torch.randn([2] * 10))


def test_a_thin_slice_of_a_large_tensor(matches_cpu):
    matches_cpu(lambda x: x[:, 3], torch.randn(20, 500))


def test_overlapping_copies():
    x = torch.arange(12.0).to("vortex")
    with pytest.raises(RuntimeError, match="refer to a single memory location"):
        x[1:].copy_(x[:-1])
    with pytest.raises(RuntimeError, match="more than one element of the written-to tensor"):
        x[:1].expand(3).copy_(x[3:6])
    assert x.tolist() == list(range(12))
    x[2::2].copy_(x[:-2:2])
    assert x[::2].tolist() == [0, 0, 2, 4, 6, 8]


def test_views_share_memory():
    x = torch.zeros(4, 6, device="vortex")
    assert x[1, 2:].data_ptr() == x.data_ptr() + 8 * 4
    x.view(24)[0] = 1
    x.t()[1].fill_(2)
    x.unfold(1, 2, 2)[3, 2].fill_(3)
    torch.view_as_complex(x.view(4, 3, 2))[2, 1] = 4 + 5j
    x.diagonal()[1:2].view(torch.int32).zero_()
    expected = [[1, 2, 0, 0, 0, 0], [0] * 6, [0, 2, 4, 5, 0, 0], [0, 2, 0, 0, 3, 3]]
    assert x.tolist() == expected


def test_memory_format_survives():
    x = torch.randn(2, 3, 4, 5).contiguous(memory_format=torch.channels_last)
    assert x.to("vortex").stride() == x.vortex().relu().cpu().stride() == x.stride()


def test_resize_keeps_the_contents():
    x = torch.arange(4).to("vortex")
    assert x.resize_(2, 1000)[0, :4].tolist() == [0, 1, 2, 3]
    x.untyped_storage().resize_(16)
    assert x.resize_(2).tolist() == [0, 1]
    assert x.set_().shape == (0,) and x.is_vortex


def test_deepcopy_and_pickle_keep_views_together():
    base = torch.arange(6.0).to("vortex")
    for first, second in (copy.deepcopy([base, base[2:]]), reloaded([base, base[2:]])):
        second.zero_()
        assert first.is_vortex and first.tolist() == [0, 1, 0, 0, 0, 0]
    assert pickle.loads(pickle.dumps(base)).equal(base)
    assert base.tolist() == list(range(6))


def reloaded(value, **options):
    file = io.BytesIO()
    torch.save(value, file)
    return torch.load(io.BytesIO(file.getvalue()), **options)


@pytest.mark.parametrize("saved, loaded", [("cpu", "vortex"), ("vortex", "cpu")])
def test_map_location(saved, loaded):
    weight = reloaded({"weight": torch.eye(3).to(saved)}, map_location=loaded)["weight"]
    assert weight.device.type == loaded and torch.equal(weight.cpu(), torch.eye(3))


def test_dlpack():
    x = torch.zeros(3, device="vortex")
    torch.from_dlpack(x[1:]).fill_(2)
    assert x.tolist() == [0, 2, 2]


def test_printing():
    assert repr(torch.tensor([1.5, -2], device="vortex")) == (
        "tensor([ 1.5000, -2.0000], device='vortex:0')"
    )


def test_default_device():
    with torch.device("vortex"):
        result = torch.nn.Linear(3, 2)(torch.rand(4, 3) + torch.arange(3))
    assert result.is_vortex and result.shape == (4, 2)


def test_mistakes():
    x = torch.ones(3, device="vortex")
    with pytest.raises(RuntimeError, match="no device vortex:1"):
        x.to("vortex:1")
    with pytest.raises(RuntimeError, match="same device.*vortex:0 and cpu"):
        x + torch.ones(3)
    with pytest.raises(RuntimeError, match="must match"):
        x.copy_(torch.ones(4))
    with pytest.raises(RuntimeError, match="without overflow"):
        x.byte().fill_(300)
    with pytest.raises(TypeError, match="Use Tensor.cpu"):
        x.numpy()
