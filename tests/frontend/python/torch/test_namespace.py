"""torch.ops.vortex, with the library's operators and one from outside."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import torch_vortex
from vxcc import toolchain

ops = torch.ops.vortex


def test_outputs_are_returned():
    x = torch.randn(3, 4)
    y, mean, rstd = ops.layer_norm(x.to("vortex"), epsilon=0.5)
    expected = torch.native_layer_norm(x, [4], None, None, 0.5)
    torch.testing.assert_close((y.cpu(), mean.cpu(), rstd.cpu()), expected)


def test_every_kind_of_argument():
    x = torch.arange(6.0, device="vortex").view(2, 3)
    assert ops.binary("sub", 10, x[0], alpha=2).tolist() == [10, 8, 6]
    assert ops.reduce("max", x, [1], keep_axes=True).tolist() == [[2], [5]]
    assert ops.reduce("sum", x, axes=0).tolist() == [3, 5, 7]
    assert ops.conj(torch.tensor([1j], device="vortex").conj()).tolist() == [1j]


def test_an_update_is_seen_by_autograd():
    x = torch.ones(3, device="vortex", requires_grad=True)
    factor = torch.ones(3, device="vortex")
    product = (x * factor).sum()
    ops.fill(2, factor)
    assert factor.tolist() == [2, 2, 2]
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        product.backward()


def test_meta_tensors_only_infer():
    result = ops.reduce("argmax", torch.empty(3, 4, device="meta"), [0])
    assert (result.is_meta, result.shape, result.dtype) == (True, (4,), torch.int64)


def test_errors_name_the_argument():
    with pytest.raises(RuntimeError, match="conj: 'x' is on cpu, not on vortex:0"):
        ops.conj(torch.tensor([1j]))
    with pytest.raises(NotImplementedError, match="conj: 'x' has dtype float32"):
        ops.conj(torch.ones(1, device="vortex"))
    with pytest.raises(OSError, match="libabsent.so"):
        torch_vortex.load_operators("libabsent.so")


def test_the_tutorials_operator_needs_no_binding(tmp_path, monkeypatch):
    example = Path(__file__).parents[4] / "examples/ops"
    prefix = f"-DCMAKE_PREFIX_PATH={toolchain.root()}"
    subprocess.run(["cmake", "-GNinja", "-S", example, "-B", tmp_path, prefix], check=True)
    subprocess.run(["cmake", "--build", tmp_path, "--target", "softshrink"], check=True)
    monkeypatch.chdir(tmp_path)

    assert torch_vortex.load_operators("libsoftshrink.so") == ["softshrink"]
    assert torch_vortex.load_operators(tmp_path / "libsoftshrink.so") == []
    monkeypatch.setattr(sys, "argv", ["check.py", "libsoftshrink.so"])
    runpy.run_path(str(example / "tests/check.py"))

    def remember(ctx, inputs, output):
        ctx.save_for_backward(output)

    def backward(ctx, gradient):
        return gradient * (ctx.saved_tensors[0] != 0), None

    torch.library.register_autograd("vortex::softshrink", backward, setup_context=remember)
    x = torch.tensor([-3, 0.5, 2], device="vortex", requires_grad=True)
    y = ops.softshrink(x, 1)
    assert y.tolist() == [-2, 0, 1]
    assert torch.autograd.grad(y.sum(), x)[0].tolist() == [1, 0, 1]
