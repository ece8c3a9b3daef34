"""Every test starts seeded, and fails if it falls back to the CPU without saying so."""

import subprocess
from pathlib import Path

import pytest
import torch
import torch_vortex  # noqa: F401
from torch.utils._pytree import tree_leaves, tree_map
from vxcc import toolchain


@pytest.fixture(autouse=True)
def seeded_and_on_device():
    torch.manual_seed(0)
    with torch.vortex.fallback("forbid"):
        yield


@pytest.fixture
def with_fallbacks():
    with torch.vortex.fallback("allow"):
        yield


@pytest.fixture(scope="session")
def kernels_library(tmp_path_factory):
    """Inputs/kernels.cu as a shared library."""
    library = tmp_path_factory.mktemp("kernels") / "libkernels.so"
    source = Path(__file__).parent / "Inputs/kernels.cu"
    command = [toolchain.program("vxcc"), "-shared", "-Xcompiler", "-fPIC", source, "-o", library]
    subprocess.run(command, check=True)
    return library


def _copy_to(device, value):
    """Keeps the strides, gaps included, which Tensor.to does not."""
    if not isinstance(value, torch.Tensor):
        return value
    storage = value.untyped_storage().clone().to(device=torch.device(device))
    copy = torch.empty(0, dtype=value.dtype, device=device)
    copy.set_(storage, value.storage_offset(), value.shape, value.stride())
    return copy.conj() if value.is_conj() else copy


def _evaluate(device, function, arguments, differentiate):
    arguments = tree_map(lambda value: _copy_to(device, value), arguments)
    tensors = [value for value in tree_leaves(arguments) if isinstance(value, torch.Tensor)]
    leaves = [x.requires_grad_() for x in tensors if differentiate and x.is_floating_point()]
    torch.manual_seed(1)
    results = [x for x in tree_leaves(function(*arguments)) if x is not None]
    if leaves:
        outputs = [x for x in results if x.requires_grad]
        seeds = [torch.linspace(-1, 2, x.numel()).view(x.shape).to(x) for x in outputs]
        results += torch.autograd.grad(outputs, leaves, seeds, materialize_grads=True)
    assert all(x.device.type == device for x in results if isinstance(x, torch.Tensor))
    return [x.detach().cpu() if isinstance(x, torch.Tensor) else x for x in results + tensors]


@pytest.fixture
def matches_cpu():
    """Compares a function's results, its arguments afterwards, and on request its gradients."""

    def compare(function, *arguments, differentiate=False, **tolerances):
        expected = _evaluate("cpu", function, arguments, differentiate)
        actual = _evaluate("vortex", function, arguments, differentiate)
        torch.testing.assert_close(actual, expected, equal_nan=True, **tolerances)

    return compare
