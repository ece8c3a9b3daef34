"""Checks the timeline of tests/runtime/programs/overlapping_launches.cu."""

import json
import sys
from pathlib import Path

events = json.loads(Path(sys.argv[1]).read_text())["traceEvents"]
kernels = [event for event in events if event.get("cat") == "kernel"]

assert len({kernel["tid"] for kernel in kernels}) == len(kernels) == 4
assert all(kernel["args"]["instructions"] > 0 for kernel in kernels)
assert not any("problem" in kernel["args"] for kernel in kernels)
last_start = max(kernel["ts"] for kernel in kernels)
assert all(kernel["ts"] + kernel["dur"] >= last_start for kernel in kernels)
