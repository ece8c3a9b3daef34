"""Whole models and optimisers, seeding and autocast."""

import copy

import pytest
import torch
import torch.nn.functional as F
import torch.utils.checkpoint
from torch import nn, optim, randint, randn


def train(model, make_optimiser, loss_function, x, target, steps, device):
    model = copy.deepcopy(model).to(device)
    optimiser = make_optimiser(model.parameters())
    x, target = x.to(device), target.to(device)
    torch.manual_seed(1)
    losses = []
    for _ in range(steps):
        optimiser.zero_grad()
        loss = loss_function(model(x), target)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimiser.step()
        losses.append(loss.item())
    return losses, {name: value.cpu() for name, value in model.state_dict().items()}


def assert_trains_like_cpu(*setup, steps=3):
    losses, state = train(*setup, steps, "vortex")
    expected_losses, expected_state = train(*setup, steps, "cpu")
    assert losses == pytest.approx(expected_losses, abs=1e-4)
    assert losses[-1] < losses[0]
    torch.testing.assert_close(state, expected_state, rtol=1e-3, atol=1e-4)


def sgd(parameters):
    return optim.SGD(parameters, lr=0.1)


@pytest.mark.parametrize("activation", [nn.ReLU, nn.GELU, nn.Tanh, nn.Sigmoid])
@pytest.mark.parametrize("task", ["regression", "classification"])
def test_perceptron(task, activation):
    model = nn.Sequential(nn.Linear(16, 32), activation(), nn.Linear(32, 4))
    if task == "regression":
        setup = sgd, F.mse_loss, randn(24, 16), randn(24, 4)
    else:
        setup = optim.Adam, F.cross_entropy, randn(24, 16), randint(4, (24,))
    assert_trains_like_cpu(model, *setup, steps=20)


OPTIMISERS = {
    "momentum": lambda p, **k: optim.SGD(p, 0.01, 0.9, weight_decay=0.01, nesterov=True, **k),
    "AdamW": lambda p, **k: optim.AdamW(p, amsgrad=True, **k),
    "RMSprop": optim.RMSprop,
    "Adagrad": optim.Adagrad,
}


@pytest.mark.parametrize("foreach", [False, True])
@pytest.mark.parametrize("name", OPTIMISERS)
def test_optimisers(name, foreach):
    def make(parameters):
        return OPTIMISERS[name](parameters, foreach=foreach)

    assert_trains_like_cpu(nn.Linear(5, 3), make, F.mse_loss, randn(8, 5), randn(8, 3))


def test_convolutional_network():
    model = nn.Sequential(
        *(nn.Conv2d(1, 4, 3, padding=1), nn.BatchNorm2d(4), nn.ReLU(inplace=True), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Dropout(0.1), nn.Linear(36, 3)),
    )
    assert_trains_like_cpu(model, sgd, F.cross_entropy, randn(4, 1, 6, 6), randint(3, (4,)))


def test_transformer():
    layer = nn.TransformerEncoderLayer(8, 2, 16, dropout=0, activation="gelu", batch_first=True)
    model = nn.Sequential(nn.Embedding(10, 8), layer, nn.Linear(8, 10), nn.Flatten(0, 1))
    assert_trains_like_cpu(model, sgd, F.cross_entropy, randint(10, (2, 5)), randint(10, (10,)))


@pytest.mark.parametrize("norm_first, activation", [(False, "relu"), (True, "gelu")])
@pytest.mark.filterwarnings("ignore:enable_nested_tensor", "ignore:.*nested tensors")
def test_transformer_inference(norm_first, activation, matches_cpu):
    options = {"activation": activation, "norm_first": norm_first, "batch_first": True}
    layer = nn.TransformerEncoderLayer(8, 2, 16, **options).eval()
    encoder = nn.TransformerEncoder(layer, 2).eval()

    @torch.no_grad()
    def infer(x, padding, causal):
        return [
            encoder.to(x.device)(x, src_key_padding_mask=padding)[~padding],
            encoder(x, causal),
            layer.to(x.device).self_attn(x, x, x, attn_mask=causal),
        ]

    padding = torch.arange(5) >= torch.tensor([[5], [3]])
    matches_cpu(infer, randn(2, 5, 8), padding, torch.ones(5, 5).triu(1).bool())


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_tracing():
    model, x = nn.Conv2d(1, 2, 2).vortex(), randn(2, 1, 1, 3, 3, device="vortex")
    assert torch.equal(torch.jit.trace(model, x[0])(x[1]), model(x[1]))


@pytest.mark.parametrize("kind", [nn.LSTM, nn.GRU, nn.RNN])
def test_recurrent_networks(kind):
    def loss(outputs, target):
        return F.mse_loss(outputs[0], target)

    model, x = kind(3, 4), randn(3, 2, 3)
    assert_trains_like_cpu(model, sgd, loss, x, randn(3, 2, 4))
    with torch.inference_mode():
        expected = model(x)[0]
        torch.testing.assert_close(model.vortex()(x.vortex())[0].cpu(), expected)


def test_gradients_cross_between_devices():
    x = torch.tensor([1.0, 2.0], requires_grad=True)
    (x.to("vortex") * x.sum()).square().cpu().sum().backward()
    assert x.grad.tolist() == [48, 66]


def test_higher_derivatives(matches_cpu):
    def slope(x):
        return torch.autograd.grad((x**3).tanh().sum(), x, create_graph=True)

    matches_cpu(slope, randn(5).double(), differentiate=True)
    matches_cpu(lambda x: torch.func.jacfwd(torch.sin)(x), randn(3))


def test_a_seed_gives_the_cpus_numbers(matches_cpu):
    def draw(x):
        on = {"device": x.device}
        return randn(20, **on), torch.rand(3, **on), randint(9, (5,), **on), torch.randperm(6, **on)

    matches_cpu(draw, torch.empty(0), rtol=0, atol=0)


def test_generators_are_independent(with_fallbacks):
    def draw(**options):
        return torch.multinomial(torch.rand(50, device="vortex", **options), 5, **options).tolist()

    generator = torch.Generator("vortex").manual_seed(7)
    twin = generator.clone_state()
    host_state, device_state = torch.get_rng_state(), torch.vortex.get_rng_state()
    assert draw(generator=generator) == draw(generator=twin) != draw(generator=generator)
    assert torch.equal(torch.vortex.get_rng_state(), device_state)

    first = draw()
    assert first != draw() and torch.equal(torch.get_rng_state(), host_state)
    torch.vortex.set_rng_state(device_state)
    assert draw() == first


def test_checkpointing_replays_dropout():
    x = torch.ones(50, device="vortex", requires_grad=True)
    y = torch.utils.checkpoint.checkpoint(F.dropout, x, use_reentrant=False)
    y.sum().backward()
    assert torch.equal(x.grad, y)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_autocast(dtype, with_fallbacks):
    model = nn.Linear(8, 4).to("vortex")
    x, target = randn(5, 8, device="vortex"), randint(4, (5,), device="vortex")
    exact = F.cross_entropy(model(x), target)
    with torch.autocast("vortex", dtype):
        logits = model(x)
        loss = F.cross_entropy(logits, target)
        assert logits.dtype == logits.relu().dtype == dtype
        assert loss.dtype == logits.softmax(1).dtype == logits.exp().dtype == torch.float32
    torch.testing.assert_close(loss, exact, rtol=0.02, atol=0)

    expected = model.weight - 0.1 * torch.autograd.grad(exact, model.weight)[0]
    scaler = torch.amp.GradScaler("vortex", init_scale=128)
    scaler.scale(loss).backward()
    scaler.step(sgd(model.parameters()))
    scaler.update()
    torch.testing.assert_close(model.weight, expected, rtol=0, atol=1e-3)
