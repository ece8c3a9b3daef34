#!/usr/bin/env python3
"""Compiles random divergent kernels, runs them, and compares each thread's result with the host's.

The kernels of `--kind branches` have tangled control flow; in those of `threads`, lanes wait for
each other. VORTEX_DRIVER chooses the device. `--print` shows the program for a seed that failed.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import generate
import generate_threads

GENERATORS = {"branches": generate.program, "threads": generate_threads.program}
KERNELS_PER_PROGRAM = 25
LIMIT_SECONDS = 900


def check(kind: str, seeds: range, compiler: list[str], folder: Path) -> int:
    """Returns how many of the kernels agreed with the host."""
    source, executable = folder / "kernels.cu", folder / "kernels"
    source.write_text(GENERATORS[kind](seeds))
    include = f"-I{Path(__file__).resolve().parent}"
    build = [*compiler, "-w", include, "-o", str(executable), str(source)]
    lines = []
    for command in (build, [str(executable)]):
        result = subprocess.run(
            command, stdout=subprocess.PIPE, text=True, timeout=LIMIT_SECONDS, check=False
        )
        if result.returncode != 0:
            print(result.stdout, end="")
            print(f"seeds {seeds[0]} to {seeds[-1]}: {command[0]} exited with {result.returncode}")
            return 0
        lines = result.stdout.splitlines()
    for mismatch in lines[:-1]:
        print(mismatch, flush=True)
    return int(lines[-1])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vxcc", default="build/bin/vxcc")
    parser.add_argument("--kind", choices=GENERATORS, default="branches")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=KERNELS_PER_PROGRAM)
    parser.add_argument("--print", action="store_true", help="print the program and stop")
    parser.add_argument("flags", nargs="*", help="for the compiler, after --")
    options = parser.parse_args()

    seeds = range(options.first, options.first + options.count)
    if options.print:
        print(GENERATORS[options.kind](seeds), end="")
        return 0
    with tempfile.TemporaryDirectory() as folder:
        agreed = sum(
            check(
                options.kind,
                seeds[start : start + KERNELS_PER_PROGRAM],
                [options.vxcc, *options.flags],
                Path(folder),
            )
            for start in range(0, len(seeds), KERNELS_PER_PROGRAM)
        )
    print(f"{agreed} of {len(seeds)} kernels agree with the host")
    return int(agreed != len(seeds))


if __name__ == "__main__":
    sys.exit(main())
