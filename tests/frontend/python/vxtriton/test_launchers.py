"""The C functions around a kernel: grids, threads, memory, messages and refusals."""

import re
import subprocess
from pathlib import Path

import numpy as np
import triton
import triton.language as tl
from vxcc import toolchain

PRELUDE = """
#include "kernel.h"
#include <assert.h>
#include <pthread.h>
#include <string.h>
"""


def build(workshop, kernel, signature, *options):
    naming = ["-n", kernel.__name__, "-on", "kernel", "-s", signature]
    assert workshop.vxtriton(__file__, *naming, *options) == 0


def run_on_riscv(workshop, text):
    Path("main.c").write_text(PRELUDE + text)
    workshop.link_for_riscv("main.c", "kernel.o")
    result = workshop.execute(128)
    assert result.returncode == 0, result.stderr
    return result


@triton.jit
def census(visits, total, extra):
    row = tl.program_id(2) * tl.num_programs(1) + tl.program_id(1)
    tl.atomic_add(visits + row * tl.num_programs(0) + tl.program_id(0), 1)
    for _ in range(200):
        tl.atomic_add(total, extra)


def test_threads_share_a_grid(workshop):
    build(workshop, census, "*i32, *fp32, fp32", "-t", "rv64gcv")
    program = """
    static int32_t visits[61];
    static float total;
    static void *work(void *part) {
      assert(kernel_part((int)(long)part, 7, 3, 4, 5, visits, &total, 0.5f) == VXTRITON_OK);
      return NULL;
    }
    int main(void) {
      pthread_t threads[7];
      for (long part = 0; part < 7; ++part)
        pthread_create(threads + part, NULL, work, (void *)part);
      for (int part = 0; part < 7; ++part) pthread_join(threads[part], NULL);

      assert(kernel(3, 0, 5, NULL, NULL, 0) == VXTRITON_OK);
      assert(kernel_part(5, 7, 2, 1, 1, NULL, NULL, 0) == VXTRITON_OK);
      assert(kernel_part(7, 7, 1, 1, 1, NULL, NULL, 0) == VXTRITON_BAD_GRID);
      assert(kernel(-1, 1, 1, NULL, NULL, 0) == VXTRITON_BAD_GRID);
      assert(kernel(1l << 32, 1, 1, NULL, NULL, 0) == VXTRITON_BAD_GRID);
      assert(kernel(INT32_MAX, INT32_MAX, 8, NULL, NULL, 0) == VXTRITON_BAD_GRID);
      for (int i = 0; i < 61; ++i) assert(visits[i] == (i < 60));
      assert(total == 60 * 100);
    }"""
    run_on_riscv(workshop, program)


@triton.jit
def awkward_names(float, stream, part, free, größe, vx_grid, STEP: tl.constexpr):
    for axis in tl.static_range(3):
        tl.store(float + axis, tl.num_programs(axis))
    tl.store(float + 3, stream + part + free + größe + vx_grid)


GRID = "triton.cdiv(stream, STEP), (größe + 7) / part, max(1, free % 4) << vx_grid // 9"


def test_grid_expressions_and_names_that_c_dislikes(workshop):
    options = "-g", GRID, "-t", "rv64gcv", "--stack-limit=0"
    build(workshop, awkward_names, "*i32, i32, u8, i64, i16, i32, 4", *options)
    program = """
    int main(void) {
      int32_t seen[4];
      assert(kernel(seen, 9, 2, -1, 2, 10) == VXTRITON_OK);
      assert(seen[0] == 3 && seen[1] == 4 && seen[2] == 6 && seen[3] == 22);
      assert(kernel(seen, 9, 0, -1, 2, 10) == VXTRITON_BAD_GRID);
    }"""
    run_on_riscv(workshop, program)
    subprocess.run(["c++", "-fsyntax-only", "-Wall", "-Werror", "-xc++", "kernel.h"], check=True)


@triton.jit
def many_tiles(x, N: tl.constexpr):
    pointers = x + tl.arange(0, N)
    for _ in tl.static_range(8):
        tl.store(pointers, tl.load(pointers) + 1)
        tl.debug_barrier()


def test_tiles_share_memory_and_large_ones_leave_the_stack(workshop):
    build(workshop, many_tiles, "*i64, 1048576", "-g", "1", "-t", "rv64gcv")
    assert "from the heap" in Path("kernel.h").read_text()
    program = """
    static int64_t x[1 << 20];
    static void *work(void *unused) {
      assert(kernel(x) == VXTRITON_OK);
      return unused;
    }
    int main(void) {
      assert(kernel_TILE_BYTES <= sizeof x);
      pthread_attr_t small;
      pthread_t thread;
      pthread_attr_init(&small);
      assert(pthread_attr_setstacksize(&small, 1 << 17) == 0);
      pthread_create(&thread, &small, work, NULL);
      pthread_join(thread, NULL);
      assert(x[0] == 8 && x[(1 << 20) - 1] == 8);
    }"""
    run_on_riscv(workshop, program)


@triton.jit
def talkative(x):
    values = tl.load(x + tl.arange(0, 2))
    tl.device_print('100%s "sure" \\')
    tl.device_print("x", values[:, None], tl.program_id(0).to(tl.uint8) + 255)
    tl.device_print("bits", values.to(tl.float16), hex=True)
    tl.device_assert(values < 2, "too %d large")


def test_printing_and_assertions(workshop):
    build(workshop, talkative, "*fp32", "-g", "2", "-t", "rv64gcv", "--debug")
    program = "int main(void) { assert(kernel((float[]){1, 2.5}) == VXTRITON_ASSERTION_FAILED); }"
    result = run_on_riscv(workshop, program)
    assert result.stdout.splitlines() == [
        'pid (0, 0, 0) 100%s "sure" \\',
        "pid (0, 0, 0) idx (0, 0) x: (operand 0) 1.000000",
        "pid (0, 0, 0) idx (1, 0) x: (operand 0) 2.500000",
        "pid (0, 0, 0) idx () x: (operand 1) 255",
        "pid (0, 0, 0) idx (0) bits: 0x3c00",
        "pid (0, 0, 0) idx (1) bits: 0x4100",
    ]
    failure = re.fullmatch(r".*py:(\d+): pid \(0, 0, 0\) idx \(1\): (.*)\n", result.stderr)
    assert failure[2] == "assertion failed: too %d large"
    assert "tl.device_assert" in Path(__file__).read_text().splitlines()[int(failure[1]) - 1]


@triton.jit
def fill(out, n, flag, small, half, double, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, tl.where(flag, at + small + half.to(tl.float64) + double, 0), at < n)


def test_the_vortex_launcher_needs_no_set_up(workshop):
    signature = "*fp64:16, i32:16, i1, i8, bf16, fp64, 64"
    build(workshop, fill, signature, "-g", "(n + 63) / 64")
    program = """
    #include <cuda_runtime.h>
    static void *work(void *out) {
      assert(kernel(NULL, (CUdeviceptr)out, 80, true, -3, 0.5f, 0.25) == CUDA_SUCCESS);
      return NULL;
    }
    static void tryOnce(void) {
      double *out;
      assert(cudaMallocManaged((void **)&out, 81 * sizeof *out, cudaMemAttachGlobal) == 0);
      memset(out, 0, 81 * sizeof *out);
      pthread_t thread;
      pthread_create(&thread, NULL, work, out);
      pthread_join(thread, NULL);
      assert(cudaDeviceSynchronize() == cudaSuccess);
      for (int i = 0; i < 81; ++i) assert(out[i] == (i < 80 ? i - 2.25 : 0));
    }
    int main(void) {
      assert(unload_kernel() == CUDA_SUCCESS && load_kernel() == CUDA_SUCCESS);
      assert(kernel(NULL, 0, 0, true, 0, 0, 0) == CUDA_SUCCESS);
      assert(kernel(NULL, 8, 16, true, 0, 0, 0) == CUDA_ERROR_INVALID_VALUE);
      assert(kernel(NULL, 0, 17, true, 0, 0, 0) == CUDA_ERROR_INVALID_VALUE);
      assert(kernel(NULL, 0, -128, true, 0, 0, 0) == CUDA_ERROR_INVALID_VALUE);
      tryOnce();
      assert(unload_kernel() == CUDA_SUCCESS);
      tryOnce();
      assert(cudaDeviceReset() == cudaSuccess);
      tryOnce();
    }"""
    Path("main.c").write_text(PRELUDE + program)
    root = toolchain.root()
    library = [f"-L{root}/lib", f"-Wl,-rpath,{root}/lib", "-lvortex", "-pthread"]
    flags = [f"-I{root}/cuda/include", "-std=c99", "-Wall", "-Wextra", "-Werror"]
    subprocess.run(["cc", *flags, "main.c", "kernel.c", *library, "-o", "program"], check=True)
    result = workshop.execute("simx")
    assert result.returncode == 0, result.stderr

    listing = subprocess.check_output([toolchain.program("vxdump"), "kernel.vxbin"], text=True)
    assert "fill" in listing


@triton.jit
def big_gather(x):
    at = tl.arange(0, 128)[:, None] * 128 + tl.arange(0, 128)[None, :]
    tile = tl.load(x + at)
    tl.store(x + at, tl.gather(tile, at % 128, 0))


def test_a_vortex_kernel_may_have_over_48_kib_of_shared_memory(workshop, rng):
    x = rng.integers(0, 99, (128, 128), "i4")
    expected = np.tile(x.diagonal(), (128, 1))
    workshop.launch(big_gather, 1, [x], {}, ["-t", "vortex", "-w", "32"], ["simx"])
    assert "SHARED_BYTES 65536" in Path("kernel.h").read_text()
    assert (x == expected).all()
