"""Triton, Inductor and TileLang, which would each pick NVIDIA's toolchain."""

import pytest
import tilelang
import tilelang.language as T
import torch
import triton
import triton.language as tl


@triton.jit
def count(cells):
    tl.store(cells + tl.arange(0, 8), tl.arange(0, 8))


def test_triton_is_cuda():
    driver = triton.runtime.driver.active
    assert driver.get_current_target().backend == "cuda"
    cells = torch.zeros(8, dtype=torch.int32, device=driver.get_active_torch_device())
    assert "vxbin" in count[(1,)](cells).asm
    assert cells.tolist() == list(range(8))


@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
def test_torch_compile(mode):
    def function(x):
        return torch.softmax(linear(x.sin()) @ x, 1)

    torch.compiler.reset()
    linear = torch.nn.Linear(16, 16).cuda()
    x = torch.randn(16, 16, device="cuda", requires_grad=True)
    results = torch.compile(function, mode=mode)(x), function(x)
    gradients = [torch.autograd.grad(each.square().sum(), x) for each in results]
    torch.testing.assert_close([results[0], gradients[0]], [results[1], gradients[1]])


@T.prim_func
def double(X: T.Tensor((100,), "float16"), Y: T.Tensor((100,), "float16")):
    with T.Kernel(2, threads=64) as block:
        for i in T.Parallel(64):
            Y[block * 64 + i] = 2 * X[block * 64 + i]


@pytest.mark.parametrize(
    "options",
    [{}, {"target": {"kind": "cuda", "arch": "sm_86"}}, {"execution_backend": "cython"}],
    ids=str,
)
def test_tilelang(options):
    kernel = tilelang.compile(double, out_idx=-1, **{"target": "cuda", **options})
    x = torch.randn(100, dtype=torch.half, device="cuda")
    assert torch.equal(kernel(x), 2 * x)
    assert kernel.get_profiler().do_bench(backend="cupti", rep=1) > 0


def test_tilelang_launches_on_the_current_stream():
    kernel = tilelang.compile(double, out_idx=-1)
    slow = torch.ones(512, 512, device="cuda")
    kernel(slow[0, :100].half())
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        x = (slow @ slow @ slow)[0, :100].div(4096).half()
        assert kernel(x).tolist() == [128] * 100
