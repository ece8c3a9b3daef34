"""counters.py PROFILE: what vxprof has counted on rtlsim agrees with the RTL's own counters."""

import json
import sys
from pathlib import Path


def transactions(kernel, *spaces):
    return sum(
        kind["transactions"] for space in spaces for kind in kernel["memory"][space].values()
    )


profile = json.loads(Path(sys.argv[1]).read_text())
assert profile["backend"] == "rtlsim" and profile["kernels"]
for kernel in profile["kernels"]:
    counters = kernel["counters"]
    assert kernel["instructions"] == counters["warp instructions"], kernel["name"]
    assert transactions(kernel, "shared") == counters["shared memory passes"], kernel["name"]
    others = transactions(kernel, "global", "stack", "constant")
    assert others == counters["global memory passes"], kernel["name"]

    # The counters are sums over the cores, and so are the cycles of lines.
    core_cycles = kernel["cycles"] * profile["cores"]
    assert core_cycles == counters["cycles"], kernel["name"]
    assert core_cycles == counters["warp instructions"] + sum(kernel["stalls"].values())
    assert kernel["instructions"] <= sum(line["cycles"] for line in kernel["lines"]) <= core_cycles
    assert kernel["caches"]["dcache"]["misses"] == counters["dcache read misses"] > 0
