"""Run by test_devices.py, with VORTEX_DEVICES=2."""

import pytest
import torch
import torch_vortex  # noqa: F401

FIRST, SECOND = torch.device("vortex:0"), torch.device("vortex:1")


def check_placement():
    assert torch.vortex.device_count() == 2
    x = torch.arange(6.0).to(SECOND)
    y = torch.cat([x * 2, x.flip(0)])
    assert (y.device, torch.vortex.current_device()) == (SECOND, 0)
    assert y.to(FIRST).sum().item() == 45
    assert torch.vortex.memory_allocated(0) == 0 < torch.vortex.memory_allocated(1)
    assert x.resize_(1000).device == SECOND
    assert x[5].add(1).item() == 6
    with torch.vortex.device(1):
        assert torch.ones(1, device="vortex").device == SECOND
    assert torch.ones(1, device="vortex").device == FIRST
    with pytest.raises(RuntimeError, match="same device"):
        y + y.to(FIRST)
    with pytest.raises(RuntimeError, match="no device vortex:2"):
        x.to("vortex:2")


def check_gradients_across_devices():
    def gradient(first, second):
        weights = torch.linspace(-1, 1, 16).view(4, 4).to(first).requires_grad_()
        hidden = (weights @ weights).relu().to(second)
        (hidden @ hidden).sum().backward()
        assert weights.grad.device == torch.device(first)
        return weights.grad.cpu()

    torch.testing.assert_close(gradient(FIRST, SECOND), gradient("cpu", "cpu"))


def check_streams():
    stream = torch.vortex.Stream(SECOND)
    with torch.vortex.stream(stream):
        x = torch.full((64,), 3.0, device="vortex") + 1
        done = stream.record_event()
    assert (x.device, torch.vortex.current_device()) == (SECOND, 0)
    assert torch.vortex.current_stream(1) == torch.vortex.default_stream(1)
    for device in (FIRST, SECOND):
        torch.vortex.current_stream(device).wait_event(done)
        x.record_stream(torch.vortex.current_stream(device))
    assert x.sum().item() == 256
    del x
    torch.vortex.synchronize(SECOND)
    assert done.query()


def check_generators():
    torch.manual_seed(3)
    first, second = torch.rand(4, device=FIRST), torch.rand(4, device=SECOND)
    assert second.device == SECOND
    assert first.tolist() == second.tolist() == torch.rand(4).tolist()


def check_fallback():
    x = torch.tensor([[2.0, 0], [0, 4]], device=SECOND)
    torch.vortex.fallback_counts(reset=True)
    inverse = torch.linalg.inv(x)
    assert torch.vortex.fallback_counts()
    assert (inverse.device, inverse.tolist()) == (SECOND, [[0.5, 0], [0, 0.25]])


check_placement()
check_gradients_across_devices()
check_streams()
check_generators()
check_fallback()
