"""Times tilelang.compile on kernels that it has not seen, with vxcc's header cache warm."""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from typing import Any

os.environ["VORTEX_AS_CUDA"] = "1"

import tilelang
import tilelang.language as T


def scaling(size: int) -> Any:
    @T.prim_func
    def main(X: T.Tensor[(size,), T.float16], Y: T.Tensor[(size,), T.float16]) -> None:
        with T.Kernel(T.ceildiv(size, 256), threads=256) as block:
            for i in T.Parallel(256):
                Y[block * 256 + i] = 2 * X[block * 256 + i]

    return main


def product(size: int) -> Any:
    @T.prim_func
    def main(
        A: T.Tensor[(size, size), T.float16],
        B: T.Tensor[(size, size), T.float16],
        C: T.Tensor[(size, size), T.float16],
    ) -> None:
        with T.Kernel(size // 64, size // 64, threads=128) as (column, row):
            a = T.alloc_shared((64, 32), "float16")
            b = T.alloc_shared((32, 64), "float16")
            c = T.alloc_fragment((64, 64), "float32")
            T.clear(c)
            for step in T.Pipelined(size // 32, num_stages=2):
                T.copy(A[row * 64, step * 32], a)
                T.copy(B[step * 32, column * 64], b)
                T.gemm(a, b, c)
            T.copy(c, C[row * 64, column * 64])

    return main


def measure(program: Any) -> tuple[float, float, float]:
    """Wall seconds, then the CPU seconds of TileLang's own passes and of vxcc."""
    start, before = time.perf_counter(), os.times()
    tilelang.compile(program, out_idx=-1, target="cuda")
    user, system, child_user, child_system, _ = (a - b for a, b in zip(os.times(), before))
    return time.perf_counter() - start, user + system, child_user + child_system


def report(name: str, make: Callable[[int], Any], runs: int) -> None:
    first, *later = (measure(make(256 * (run + 1))) for run in range(runs + 1))
    wall, passes, vxcc = (statistics.median(column) for column in zip(*later))
    print(f"| {name} | {wall:.2f} | {passes:.2f} | {vxcc:.2f} | {first[2]:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    tilelang.disable_cache()
    tilelang.set_log_level("ERROR")
    print("| Kernel | Wall, s | TileLang, CPU s | vxcc, CPU s | vxcc the first time, CPU s |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["VXCC_CACHE_DIR"] = cache
        report("Element-wise", scaling, runs)
        report("Matrix product", product, runs)


if __name__ == "__main__":
    main()
