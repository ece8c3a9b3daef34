"""Times Triton kernels on Vortex and under TRITON_INTERPRET=1, and prints a table."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def measure(interpret: bool, clock: str) -> dict[str, dict[str, float]]:
    """Triton chooses its interpreter on import, so each side has a process, and an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        settings = {
            "TRITON_INTERPRET": str(int(interpret)),
            "TRITON_DEFAULT_BACKEND": "vortex",
            "TRITON_CACHE_DIR": cache,
        }
        command = [sys.executable, str(Path(__file__).with_name("workloads.py")), clock]
        output = subprocess.check_output(command, env=os.environ | settings)
    times: dict[str, dict[str, float]] = json.loads(output)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall")
    clock = parser.parse_args().clock
    vortex, interpreter = measure(False, clock), measure(True, clock)

    print("| Kernel | Vortex, ms | Interpreter, ms | Interpreter / Vortex | First launch, ms |")
    print("|---|--:|--:|--:|--:|")
    for name, times in vortex.items():
        ours, theirs, first = times["warm"], interpreter[name]["warm"], times["first"]
        print(f"| {name} | {ours:.3g} | {theirs:.4g} | {theirs / ours:.1f} | {first:.0f} |")


if __name__ == "__main__":
    main()
