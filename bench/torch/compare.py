"""Times PyTorch on the vortex device beside its own CPU kernels, and prints a Markdown table."""

import argparse
import os
import sys
from pathlib import Path

_HELD_TO_AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "VORTEX_SIMX_ENGINE": "avx2",
}
_THREAD_COUNTS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "VORTEX_SIMX_THREADS")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--avx2", action="store_true", help="hold both sides to AVX2")
    parser.add_argument(
        "--clock", choices=["wall", "cpu"], default="wall", help="cpu suits a busy machine"
    )
    parser.add_argument(
        "--threads",
        type=int,
        default=len(os.sched_getaffinity(0)),
        help="host threads of each side; all CPUs by default",
    )
    parser.add_argument(
        "--patience",
        type=float,
        default=8,
        metavar="SECONDS",
        help="how long Vortex may fail to get faster before its time counts as settled",
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="only the rows that contain one")
    options = parser.parse_args()
    if options.threads < 1:
        parser.error("--threads must be at least 1")

    # The libraries read these as they are loaded, so the measuring starts in a new process.
    settings = {"VORTEX_DRIVER": "simx"} | dict.fromkeys(_THREAD_COUNTS, str(options.threads))
    if options.avx2:
        settings |= _HELD_TO_AVX2
    if options.clock == "cpu":
        settings["OMP_WAIT_POLICY"] = "passive"  # Idle threads must not spin on the clock.
    script = str(Path(__file__).with_name("measure.py"))
    arguments = [options.clock, str(options.patience), *options.names]
    os.execve(sys.executable, [sys.executable, script, *arguments], os.environ | settings)


if __name__ == "__main__":
    main()
