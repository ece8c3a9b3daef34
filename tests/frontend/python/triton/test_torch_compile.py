"""torch.compile, whose Inductor writes Triton kernels for `vortex` tensors."""

import copy

import pytest
import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl


@pytest.fixture
def launches(monkeypatch, tmp_path):
    """The names of the Triton kernels that have run."""
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("TORCHINDUCTOR_COMPILE_THREADS", "1")
    names = []

    def note(launch):
        names.append(launch.get()["name"])

    triton.knobs.runtime.launch_enter_hook.add(note)
    yield names
    triton.knobs.runtime.launch_enter_hook.remove(note)


def test_a_model_trains_on_fused_kernels(launches):
    model = torch.nn.Sequential(torch.nn.Linear(20, 37), torch.nn.GELU(), torch.nn.LayerNorm(37))
    on_vortex = copy.deepcopy(model).to("vortex")
    x, dy = torch.randn(9, 20), torch.randn(9, 37)
    model(x).backward(dy)
    torch.compile(on_vortex)(x.to("vortex")).backward(dy.to("vortex"))
    for ours, expected in zip(on_vortex.parameters(), model.parameters(), strict=True):
        torch.testing.assert_close(ours.grad.cpu(), expected.grad, atol=1e-4, rtol=1e-4)
    assert any("fused" in name for name in launches)


@triton.jit
def square(x, y):
    index = tl.arange(0, 64)
    tl.store(y + index, tl.load(x + index) * tl.load(x + index))


def test_a_graph_may_hold_a_users_kernel(launches):
    @torch.compile(fullgraph=True)
    def shifted_square(x):
        y = torch.empty_like(x)
        square[(1,)](x + 1, y)
        return y

    x = torch.arange(64)
    assert torch.equal(shifted_square(x.to("vortex")).cpu(), (x + 1) ** 2)
    assert "square" in launches
