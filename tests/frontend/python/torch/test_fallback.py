"""Operators that run on the CPU, and the switch that lists or forbids them."""

import pytest
import torch
import torch.nn.functional as F
import torch_vortex


def test_results_and_gradients(matches_cpu, with_fallbacks):
    x = torch.randn(4, 4, dtype=torch.float64)
    matches_cpu(lambda x: (x.cummax(0), x.lgamma(), x.inverse(), x.det()), x, differentiate=True)
    matches_cpu(lambda x: x.round().unique(dim=0), x)
    matches_cpu(lambda x: [x.copysign(-2), x.half().copysign(-2.0), x.int().copysign(-2.0)], x)
    matches_cpu(lambda x: torch.tril_indices(3, 3, device=x.device), x)


def test_writes_reach_the_original(matches_cpu, with_fallbacks):
    def write(x, out):
        x[:, 1].lgamma_()
        assert torch.logcumsumexp(x, 1, out=out) is out

    matches_cpu(write, torch.randn(3, 4), torch.empty(0))


def test_convolution_of_integers(matches_cpu, with_fallbacks):
    matches_cpu(F.conv2d, torch.randint(5, (1, 2, 4, 4)), torch.randint(5, (3, 2, 2, 2)))


def test_writes_to_overlapping_windows(matches_cpu, with_fallbacks):
    def write(x):
        x[:5].unfold(0, 3, 1).fill_(2)
        x[5:].unfold(0, 3, 2).copy_(x[:3])

    matches_cpu(write, torch.randn(12))


@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_casts_of_other_dtypes(matches_cpu, with_fallbacks):
    def cast(x):
        return x.real.abs().to(
            torch.float8_e8m0fnu
        ).float(), x.chalf().conj().resolve_conj().cfloat()

    matches_cpu(cast, torch.randn(5, dtype=torch.complex64))


def test_undeclared_writes(matches_cpu, with_fallbacks):
    def update(x, mean, variance):
        return torch.batch_norm_update_stats(x, mean, variance, 0.1)

    matches_cpu(update, torch.randn(8, 3), torch.zeros(3), torch.ones(3))


def test_lengths_may_stay_on_the_host(matches_cpu, with_fallbacks):
    def loss(x, target):
        return F.ctc_loss(x.log_softmax(2), target, torch.tensor([6, 5]), torch.tensor([3, 2]))

    matches_cpu(loss, torch.randn(6, 2, 4), torch.randint(1, 4, (2, 3)), differentiate=True)


def test_forbidding_names_the_operator_and_changes_nothing():
    x = torch.ones(3, device="vortex")
    with pytest.raises(torch_vortex.FallbackError, match=r"aten::lgamma\.out would run on the CPU"):
        x.lgamma_()
    assert x.tolist() == [1, 1, 1]


def test_forbidding_reaches_the_backward_pass():
    x = torch.ones(3, device="vortex", requires_grad=True)
    with torch.vortex.fallback("allow"):
        y = x.logcumsumexp(0).sum()
    with pytest.raises(torch_vortex.FallbackError, match="logcumsumexp"):
        y.backward()


def test_a_mistake_is_not_called_a_fallback():
    x = torch.ones(3, device="vortex")
    with pytest.raises(IndexError, match="index 7 is out of bounds"):
        x[torch.tensor([7])]
    with pytest.raises(IndexError, match="Target 5 is out of bounds"):
        F.cross_entropy(x[None], torch.tensor([5], device="vortex"))
    assert x.sum().item() == 3


def test_listing_names_each_operator_once(capsys):
    x = torch.ones(3, device="vortex")
    torch.vortex.fallback_counts(reset=True)
    with torch.vortex.fallback("list"):
        (x + 1).lgamma().lgamma()
    assert capsys.readouterr().err == (
        "torch_vortex: aten::lgamma.out runs on the CPU (it has no Vortex kernel)\n"
    )
    assert torch.vortex.fallback_counts() == {"aten::lgamma.out": 2}


def test_unknown_mode():
    with pytest.raises(ValueError, match="'never', but must be one of allow, list, forbid"):
        torch.vortex.fallback("never")
