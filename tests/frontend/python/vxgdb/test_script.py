"""vxgdb on a Triton kernel, which is compiled only when the program runs."""

import subprocess
import sys
from pathlib import Path

from vxcc import toolchain

SCRIPT = Path(__file__).parent / "Inputs/script.py"


def test_stops_at_the_line_and_thread():
    lines = enumerate(SCRIPT.read_text().splitlines(), 1)
    line = next(number for number, text in lines if "# STOP" in text)
    stop = f"tbreak script.py:{line} if blockIdx.x == 2 && threadIdx.x == 9"
    steps = ["-ex", stop, "-ex", "run", "-ex", "continue"]
    command = [toolchain.program("vxgdb"), "-batch", *steps, "--args", sys.executable, SCRIPT]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert f"script.py:{line}\n" in output
    assert "[CUDA focus: kernel double, block (2,0,0), thread (9,0,0)" in output
    assert "1024.0\n" in output
