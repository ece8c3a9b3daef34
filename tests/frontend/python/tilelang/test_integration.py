"""How the target fits into TileLang: imports, target names, the cache, errors and profiling."""

import re
import subprocess
import sys

import pytest
import tilelang
import tilelang.language as T
import torch
import torch_vortex  # noqa: F401
from tilelang.backend.module import create_backend_context
from tilelang.carver.arch import driver
from tilelang_vortex import compiler

SIZE = 1000


def doubling(threads=128):
    @T.prim_func
    def main(X: T.Tensor((SIZE,), "float32"), Y: T.Tensor((SIZE,), "float32")):
        with T.Kernel(T.ceildiv(SIZE, threads), threads=threads) as block:
            for i in T.Parallel(threads):
                Y[block * threads + i] = 2 * X[block * threads + i]

    return main


@pytest.fixture(scope="module")
def kernel():
    return tilelang.compile(doubling(), out_idx=-1, target="vortex")


@pytest.fixture
def x():
    return torch.arange(SIZE, dtype=torch.float32).to("vortex")


def test_tilelang_may_be_imported_after_torch_vortex():
    script = """
import importlib.util, sys
import torch_vortex
assert "tilelang" not in sys.modules
assert importlib.util.find_spec("tilelang")
from tilelang.backend.module import create_backend_context
print(create_backend_context("vortex").name)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "vortex\n"


@pytest.mark.parametrize(
    ("target", "backend"),
    [
        ("vortex", "vortex"),
        ({"kind": "vortex"}, "vortex"),
        ("auto", "vortex"),
        ("cuda", "vortex"),
        ({"kind": "cuda", "arch": "sm_90"}, "cuda"),
    ],
)
def test_target_names(target, backend):
    assert create_backend_context(target).name == backend


def test_another_launcher_is_refused():
    with pytest.raises(ValueError, match="Allowed: cython"):
        tilelang.compile(doubling(), target="vortex", execution_backend="nvrtc")


def test_source_is_cuda(kernel):
    assert "__global__" in kernel.get_kernel_source()


def test_cpu_tensor_is_refused(kernel, x):
    with pytest.raises(ValueError, match="expected vortex, got cpu"):
        kernel(x.cpu())


def test_output_sized_by_an_expression_is_refused(x):
    n = T.dynamic("n")

    @T.prim_func
    def main(X: T.Tensor((n,), "float32"), Y: T.Tensor((n + 1,), "float32")):
        with T.Kernel(1, threads=1):
            Y[n] = X[0]

    with pytest.raises(ValueError, match=r"parameter 1, since its size n \+ 1 is an expression"):
        tilelang.compile(main, out_idx=-1, target="vortex")(x)


def test_launch_follows_the_current_stream(kernel, x):
    stream = torch.vortex.Stream()
    stream.wait_stream(torch.vortex.current_stream())
    with torch.vortex.stream(stream):
        y = kernel(kernel(x + 1)).cpu()
    assert torch.equal(y, 4 * (x.cpu() + 1))


def test_kernel_comes_back_from_the_disk_cache(kernel, x, monkeypatch):
    monkeypatch.setattr(compiler, "build_library", None)
    tilelang.cache._dispatch_map["cython"]._memory_cache.clear()
    again = tilelang.compile(doubling(), out_idx=-1, target="vortex")
    assert again is not kernel
    assert torch.equal(again(x).cpu(), 2 * x.cpu())


def test_compile_error_carries_the_message():
    with pytest.raises(RuntimeError, match="no-such-flag"):
        tilelang.compile(doubling(), target="vortex", compile_flags=["--no-such-flag"])


def test_kernel_without_parameters_prints(capfd):
    @T.prim_func
    def main():
        with T.Kernel(1, threads=1):
            value = T.alloc_var("float8_e4m3fn", init=1.5)
            T.print(T.cast(value, "float32"), msg="from Vortex")

    tilelang.compile(main, target="vortex")()
    torch.vortex.synchronize()
    assert re.search(r"from Vortex.*value=1\.5", capfd.readouterr().out)


def test_profiler(kernel):
    profiler = kernel.get_profiler()
    profiler.assert_allclose(lambda x: 2 * x, max_mismatched_ratio=0)
    assert profiler.do_bench(warmup=1, rep=1) > 0


def test_device_queries():
    properties = torch.vortex.get_device_properties()
    assert driver.get_num_sms() == properties.multi_processor_count
    assert driver.get_max_dynamic_shared_size_bytes() == properties.shared_memory_per_multiprocessor


# A tuned function may close over nothing but numbers and strings.
TRIED = set()


def test_autotuner_stops_at_the_first_that_runs(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    @tilelang.autotune(configs=[{"threads": threads} for threads in (2048, 64, 256)], rep=1)
    @tilelang.jit(out_idx=-1, target="vortex")
    def tuned(threads=128):
        TRIED.add(threads)
        return doubling(threads)

    assert tuned().config == {"threads": 64}
    assert 2048 in TRIED and 256 not in TRIED


def test_autotuner(x, monkeypatch, tmp_path):
    monkeypatch.setenv("VORTEX_AUTOTUNE", "measure")
    monkeypatch.chdir(tmp_path)  # It writes a log into the working folder.

    @tilelang.autotune(configs=[{"threads": 64}, {"threads": 256}], warmup=1, rep=1)
    @tilelang.jit(out_idx=-1, target="vortex")
    def tuned(threads=128):
        return doubling(threads)

    best = tuned()
    assert best.config["threads"] in (64, 256)
    assert torch.equal(best(x).cpu(), 2 * x.cpu())
