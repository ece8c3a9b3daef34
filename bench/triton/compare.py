"""Times Triton kernels on Vortex and under TRITON_INTERPRET=1, and tl.dot against SGEMM."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

INTERPRETED = {"TRITON_INTERPRET": "1"}
#: By default a kernel is translated in the background, and could be timed before that is done.
TRANSLATED = {"VORTEX_SIMX_TRANSLATE_AFTER": "50"}


def measure(suite: str, clock: str, side: dict[str, str]) -> dict[str, dict[str, float]]:
    """Triton chooses its interpreter on import, so each side has a process, and an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        settings = {
            "TRITON_INTERPRET": "0",
            "TRITON_DEFAULT_BACKEND": "vortex",
            "TRITON_CACHE_DIR": cache,
        }
        command = [sys.executable, str(Path(__file__).with_name("workloads.py")), clock, suite]
        output = subprocess.check_output(command, env=os.environ | settings | side)
    times: dict[str, dict[str, float]] = json.loads(output)
    return times


def against_interpreter(clock: str) -> None:
    vortex = measure("kernels", clock, TRANSLATED)
    interpreter = measure("kernels", clock, INTERPRETED)
    by_default = measure("kernels", clock, {})
    print("| Kernel | Vortex, ms | Interpreter, ms | Interpreter / Vortex | First launch, ms |")
    print("|---|--:|--:|--:|--:|")
    for name, times in vortex.items():
        ours, theirs, first = times["warm"], interpreter[name]["warm"], by_default[name]["first"]
        print(f"| {name} | {ours:.3g} | {theirs:.4g} | {theirs / ours:.1f} | {first:.0f} |")


def against_sgemm(clock: str) -> None:
    products = measure("products", clock, TRANSLATED)
    print("| Product of 512 x 512 x 512 | ms | Speed / SGEMM's |\n|---|--:|--:|")
    for name, times in products.items():
        print(f"| {name} | {times['warm']:.3g} | {products['SGEMM']['warm'] / times['warm']:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall")
    clock = parser.parse_args().clock
    against_interpreter(clock)
    print()
    against_sgemm(clock)


if __name__ == "__main__":
    main()
