"""PyTorch as a program that was written for a GPU uses it."""

import copy
import io

import pytest
import torch
import torch.nn.functional as F
from torch.utils.checkpoint import checkpoint


def test_names():
    x = torch.ones(3, device="cuda") + torch.ones(3).cuda() + torch.ones(3).to(0)
    assert torch.cuda.is_available() and x.is_cuda
    assert repr(x) == "tensor([3., 3., 3.], device='cuda:0')"
    assert torch.accelerator.current_accelerator().type == "cuda"
    assert torch.cuda.get_device_capability() == (8, 0) and torch.version.cuda.startswith("12.")
    assert x.__cuda_array_interface__["data"][0] == torch.from_dlpack(x).data_ptr() == x.data_ptr()


def test_legacy_types():
    x = torch.cuda.LongTensor([1, 2])
    assert x.is_cuda and x.tolist() == [1, 2]
    assert isinstance(x, torch.cuda.LongTensor) and not isinstance(x.cpu(), torch.cuda.LongTensor)
    assert x.cpu().type(torch.cuda.FloatTensor).type() == "torch.cuda.FloatTensor"


def test_autocast():
    x = torch.ones(3, 3, device="cuda")
    with torch.autocast("cuda", dtype=torch.bfloat16):
        assert ((x @ x).dtype, (x @ x).softmax(0).dtype) == (torch.bfloat16, torch.float32)


def test_an_operator_that_is_registered_for_cuda():
    @torch.library.custom_op("tests::twice", mutates_args=(), device_types="cuda")
    def twice(x: torch.Tensor) -> torch.Tensor:
        return x * 2

    assert twice(torch.ones(2, device="cuda")).tolist() == [2, 2]


def test_generators():
    torch.manual_seed(3)
    first = torch.rand(4, device="cuda")
    own = torch.Generator("cuda").manual_seed(3)
    assert torch.equal(torch.rand(4, device="cuda", generator=own), first)
    x = torch.ones(50, device="cuda", requires_grad=True)
    y = checkpoint(F.dropout, x, use_reentrant=False)
    y.sum().backward()
    assert torch.equal(x.grad, y)


def test_streams_and_memory():
    stream, start, end = torch.cuda.Stream(), *(torch.cuda.Event(True) for _ in range(2))
    before = torch.cuda.memory_allocated()
    with torch.cuda.stream(stream), torch.cuda.nvtx.range("step"):
        assert torch._C._cuda_getCurrentRawStream(0) == stream.cuda_stream != 0
        start.record()
        x = torch.ones(256).pin_memory().cuda(non_blocking=True)
        end.record()
    host = x.to("cpu", non_blocking=True)
    torch.cuda.synchronize()
    assert start.elapsed_time(end) >= 0 and host.shape == x.shape
    assert torch.cuda.memory_stats()["allocated_bytes.all.current"] == before + 1024
    assert "Allocated memory" in torch.cuda.memory_summary()


def test_storages():
    x = torch.arange(4, device="cuda")
    file = io.BytesIO()
    torch.save(x, file)
    file.seek(0)
    for twin in (torch.load(file), copy.deepcopy(x)):
        assert twin.is_cuda and twin.tolist() == [0, 1, 2, 3]
    assert x.untyped_storage().resize_(64).nbytes() == 64 and x.tolist() == [0, 1, 2, 3]


@pytest.mark.filterwarnings("error")
def test_layers_that_take_other_paths_on_cuda():
    def run(device):
        torch.manual_seed(0)
        convolution = torch.nn.Conv2d(2, 2, 3, groups=2).to(device)
        norm, recurrent = torch.nn.BatchNorm2d(2).to(device), torch.nn.LSTM(4, 4).to(device)
        encoder = torch.nn.TransformerEncoderLayer(4, 2, 8, 0, batch_first=True).to(device)
        x = torch.randn(3, 2, 6, 6).to(device).requires_grad_()
        y = encoder(recurrent(norm(convolution(x)).flatten(0, 1))[0])
        y[..., 0].sum().backward()
        with torch.no_grad():
            return y.cpu(), x.grad.cpu(), encoder.eval()(y).cpu()

    torch.testing.assert_close(run("cuda"), run("cpu"), atol=1e-4, rtol=1e-4)


def test_the_profiler_shows_device_time():
    x = torch.ones(64, 64, device="cuda")
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as result:
        (x @ x).cpu()
    assert sum(event.device_time_total for event in result.events()) > 0
