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

    assert kernel["cycles"] == counters["cycles"], kernel["name"]
    assert kernel["cycles"] == counters["warp instructions"] + sum(kernel["stalls"].values())
    assert (
        kernel["instructions"]
        <= sum(line["cycles"] for line in kernel["lines"])
        <= kernel["cycles"]
    )
    assert kernel["caches"]["dcache"]["misses"] == counters["dcache read misses"] > 0
