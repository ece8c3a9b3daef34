"""A replayed graph does what the same calls do without one."""

import copy
import gc

import pytest
import torch
import torch.nn.functional as F
import triton
import triton.language as tl


def captured(function):
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        assert torch.cuda.is_current_stream_capturing()
        result = function()
    assert not torch.cuda.is_current_stream_capturing()
    return graph, result


def test_capture_runs_nothing_and_replay_reads_new_inputs():
    x, total = torch.ones(4, device="cuda"), torch.zeros(4, device="cuda")
    graph, result = captured(lambda: total.add_(x) * 2 + torch.tensor([1.0, 2, 3, 4]).cuda())
    assert total.tolist() == [0] * 4
    for value, expected in ((1, [3, 4, 5, 6]), (5, [13, 14, 15, 16])):
        x.fill_(value)
        graph.replay()
        assert result.tolist() == expected


def test_each_replay_draws_new_numbers():
    def draw():
        return F.dropout(torch.rand(64, device="cuda")) + torch.randperm(64, device="cuda")

    graph, result = captured(draw)
    torch.manual_seed(3)
    expected = [draw().tolist() for _ in range(2)]
    torch.manual_seed(3)
    for numbers in expected:
        graph.replay()
        assert result.tolist() == numbers


def test_whole_training_step():
    torch.manual_seed(0)
    layers = [torch.nn.Embedding(20, 16), torch.nn.LayerNorm(16), torch.nn.Linear(16, 20)]
    model = torch.nn.Sequential(*layers).cuda()
    twin = copy.deepcopy(model)
    tokens = torch.zeros(8, dtype=torch.long, device="cuda")

    def trainer(model):
        optimizer = torch.optim.Adam(model.parameters(), lr=0.1, capturable=True)

        def step():
            optimizer.zero_grad()
            loss = F.cross_entropy(model(tokens), tokens.flip(0))
            loss.backward()
            optimizer.step()
            return loss.detach()

        step()
        return step

    eager, step = trainer(twin), trainer(model)
    graph, loss = captured(step)
    for _ in range(3):
        tokens.random_(20)
        graph.replay()
        assert loss.item() == eager().item()


def test_graphed_callable():
    layer = torch.nn.Linear(8, 8).cuda()
    x = torch.randn(4, 8, device="cuda", requires_grad=True)
    expected = torch.autograd.grad(layer(x).square().sum(), x)[0]
    graphed = torch.cuda.make_graphed_callables(layer, (torch.zeros_like(x).requires_grad_(),))
    assert torch.equal(torch.autograd.grad(graphed(x).square().sum(), x)[0], expected)


@triton.jit
def increment(x):
    tl.store(x, tl.load(x) + 1)


def test_triton_kernel():
    x = torch.zeros(1, device="cuda")
    graph, _ = captured(lambda: increment[(1,)](x))
    graph.replay()
    graph.replay()
    assert x.item() == 2


def test_memory_is_reused_and_goes_with_the_graph():
    def free():
        gc.collect()
        torch.cuda.synchronize()
        return torch.cuda.mem_get_info()[0]

    def chain():
        y = x
        for _ in range(50):
            y = y + 1
        return y

    x = torch.zeros(1 << 20, device="cuda")
    before = free()
    graph, result = captured(chain)
    assert before - free() <= 3 * x.nbytes
    graph.replay()
    del graph
    assert result[-1].item() == 50
    del result
    assert before - free() < x.nbytes


def test_reading_a_value_fails_and_the_device_goes_on():
    x = torch.ones(1, device="cuda")
    with pytest.raises(RuntimeError, match="captur"):
        captured(x.item)
    assert torch.cuda.current_stream() == torch.cuda.default_stream()
    assert (x + 1).item() == 2
