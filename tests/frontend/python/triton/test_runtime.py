"""Launching, tuning, caching, and what is said of bad arguments."""

import concurrent.futures
import subprocess
import time

import pytest
import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl
from triton_vortex import compiler
from triton_vortex.image import VxccError
from vxcc import toolchain


@triton.jit
def increment(cells, step: tl.int32):
    tl.atomic_add(cells + tl.arange(0, 32), step)


@pytest.fixture
def cells():
    return torch.zeros(32, dtype=torch.int32, device="vortex")


def test_a_cpu_tensor_is_refused():
    with pytest.raises(ValueError, match=r"argument \(at 0\).*cpu tensor.*to\('vortex'\)"):
        increment[(1,)](torch.zeros(32, dtype=torch.int32), 2)


def test_pinned_memory_is_reached():
    pinned = torch.zeros(32, dtype=torch.int32).pin_memory()
    increment[(3,)](pinned, 2)
    torch.vortex.synchronize()
    assert pinned.tolist() == [6] * 32


def test_hints_for_amd_are_accepted_and_others_are_not(cells):
    increment[(1,)](cells, 2, waves_per_eu=2, matrix_instr_nonkdim=16, kpack=2)
    assert cells.tolist() == [2] * 32
    with pytest.raises(KeyError, match="num_wraps"):
        increment[(1,)](cells, 2, num_wraps=2)


def test_an_empty_grid_does_nothing(cells):
    increment[(4, 0)](cells, 2)
    assert cells.tolist() == [0] * 32


@pytest.mark.parametrize(
    ("grid", "step", "error", "message"),
    [
        ((1, 65536), 2, RuntimeError, r"'increment' on the grid \(1, 65536, 1\)"),
        ((-1,), 2, RuntimeError, "sizes must be from 0"),
        ((1.5,), 2, TypeError, "sizes must be integers"),
        ((1,), 2**40, OverflowError, "'step' of 'increment' is 1099511627776.*i32"),
    ],
)
def test_a_bad_launch_is_explained_and_harmless(cells, grid, step, error, message):
    with pytest.raises(error, match=message):
        increment[grid](cells, step)
    increment[(1,)](cells, 2)
    assert cells.tolist() == [2] * 32


def test_a_compiled_kernel_takes_addresses_and_counts_its_arguments(cells):
    kernel = increment.warmup(cells, 2, grid=(1,))
    kernel[(1, 1, 1)](cells.data_ptr(), 2)
    assert cells.tolist() == [2] * 32
    with pytest.raises(TypeError, match=r"takes 2 arguments \(cells, step\), but 1"):
        kernel[(1, 1, 1)](cells)


def test_launches_go_to_the_current_stream(cells):
    streams = []

    def note_stream(launch):
        streams.append(launch.get()["stream"])

    side = torch.vortex.Stream()
    torch.vortex.synchronize()
    triton.knobs.runtime.launch_enter_hook.add(note_stream)
    try:
        with torch.vortex.stream(side):
            increment[(1,)](cells, 2)
    finally:
        triton.knobs.runtime.launch_enter_hook.remove(note_stream)
    side.synchronize()
    assert streams == [side.cuda_stream]
    assert cells.tolist() == [2] * 32


def test_threads_load_and_launch(cells):
    def launch(step):
        for _ in range(200):
            increment[(1,)](cells, step, num_warps=2)

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        pool.submit(launch, 2).result()
        list(pool.map(launch, [3, 5, 7, 9]))
    assert cells.tolist() == [200 * 26] * 32


def test_a_cooperative_grid_must_fit(cells):
    increment[(2,)](cells, 2, launch_cooperative_grid=True)
    assert cells.tolist() == [4] * 32
    with pytest.raises(RuntimeError, match="cannot launch 'increment'.*cooperative"):
        increment[(100_000,)](cells, 2, launch_cooperative_grid=True)


@triton.jit
def gather_first(source, result, SIZE: tl.constexpr):
    """The gather holds all of the source in shared memory."""
    x = tl.load(source + tl.arange(0, SIZE))
    tl.store(result + tl.arange(0, 32), tl.gather(x, 31 - tl.arange(0, 32), 0))


@pytest.fixture
def ramp():
    return torch.arange(2**15).to("vortex")


def test_shared_memory_above_48_kib_is_granted(ramp):
    result = torch.empty_like(ramp[:32])
    kernel = gather_first[(1,)](ramp, result, 2**14, num_warps=32)
    assert kernel.metadata.shared == 128 * 1024
    assert result.tolist() == list(range(31, -1, -1))


def test_too_much_is_out_of_resources(ramp):
    with pytest.raises(triton.OutOfResources, match="shared memory"):
        gather_first[(1,)](ramp, ramp, 2**15, num_warps=32)
    with pytest.raises(triton.OutOfResources, match="threads"):
        gather_first[(1,)](ramp, ramp, 64, num_warps=64)


@pytest.mark.parametrize("mode", ["first", "measure"])
def test_autotuning_passes_over_what_does_not_fit(ramp, monkeypatch, mode):
    monkeypatch.setenv("VORTEX_AUTOTUNE", mode)
    configurations = [triton.Config({"SIZE": size}, num_warps=32) for size in (2**15, 2**14, 32)]
    tuned = triton.autotune(configurations, key=[])(gather_first)
    result = torch.empty_like(ramp[:32])
    tuned[(1,)](ramp, result)
    assert tuned.best_config is not configurations[0]
    assert result.tolist() == list(range(31, -1, -1))


def test_autotuning_launches_nothing_unless_asked(cells, monkeypatch):
    def launches():
        configurations = [triton.Config({}, num_warps=warps) for warps in (1, 2)]
        counters = torch.zeros_like(cells)
        triton.autotune(configurations, key=[])(increment)[(1,)](counters, 2)
        return counters[0].item() // 2

    assert launches() == 1
    monkeypatch.setenv("VORTEX_AUTOTUNE", "measure")
    assert launches() >= 5
    monkeypatch.setenv("VORTEX_AUTOTUNE", "all")
    with pytest.raises(ValueError, match="VORTEX_AUTOTUNE is 'all', but must be first or measure"):
        launches()


@pytest.mark.parametrize("do_bench", [triton.testing.do_bench, triton.testing.do_bench_cudagraph])
def test_do_bench_calls_a_slow_function_twice(do_bench):
    calls = []
    assert do_bench(lambda: calls.append(time.sleep(0.002))) > 0
    assert len(calls) == 2


def test_do_bench_gives_ordered_times(cells):
    times = triton.testing.do_bench(lambda: increment[(8,)](cells, 2), 1, 5, quantiles=[0.2, 0.8])
    assert 0 < times[0] <= times[1]


@triton.jit
def too_new(cells):
    text: tl.constexpr = "wgmma.fence.sync.aligned; mov.u32 $0, 0;"
    tl.store(cells, tl.inline_asm_elementwise(text, "=r", [], tl.int32, is_pure=False, pack=1))


def test_a_compile_error_names_the_python_line(cells):
    with pytest.raises(VxccError, match=r"(?s)wgmma.*not supported.*test_runtime.py:\d+"):
        too_new[(1,)](cells)


def compile_increment():
    source = triton.compiler.ASTSource(increment, {"cells": "*i32", "step": "i32"})
    return triton.compile(source, compiler.TARGET)


def test_the_cache_is_keyed_on_the_toolchain(monkeypatch):
    before = compile_increment().hash
    assert compile_increment().hash == before
    monkeypatch.setattr(toolchain, "fingerprint", lambda: "rebuilt")
    assert compile_increment().hash != before


def test_vxcc_is_the_only_program_that_runs(monkeypatch, tmp_path):
    programs = []
    start = subprocess.Popen

    def note_program(command, **settings):
        programs.append(command[0])
        return start(command, **settings)

    monkeypatch.setattr(subprocess, "Popen", note_program)
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    assert compile_increment().metadata.extern_libs == []
    assert programs == [toolchain.program("vxcc")]
