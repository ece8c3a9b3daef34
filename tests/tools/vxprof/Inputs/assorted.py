"""assorted.py PROFILE TIMELINE: checks what vxprof says of assorted.cu."""

import itertools
import json
import sys
from decimal import Decimal
from pathlib import Path

profile, timeline = (json.loads(Path(p).read_text(), parse_float=Decimal) for p in sys.argv[1:])
kernels = {kernel["name"]: kernel for kernel in profile["kernels"]}
assert kernels.keys() == {"quarter", "lookUp", "count(int*)", "count(unsigned int*)"}


def line(kernel, number):
    return next(line for line in kernels[kernel]["lines"] if line.get("line") == number)


assert kernels["quarter"]["shapes"] == [
    {"grid": [1, 1, 1], "block": [64, 1, 1], "sharedBytes": 0, "launches": 3}
]
# The splits and joins that the compiler adds have no line, and are put down to their neighbours'.
for kernel in kernels.values():
    assert [line["function"] for line in kernel["lines"] if "line" not in line] == ["start-up code"]
assert line("quarter", 6)["activeLanes"] == 8
assert kernels["quarter"]["flops"] == 3 * 16 * 2

# Each store is a row of 32 stack words. The load touches 4 rows, and in each of them all 4 lines.
stack = kernels["lookUp"]["memory"]["stack"]
assert (stack["store"]["accesses"], stack["store"]["transactions"]) == (8, 8 * 4)
assert (stack["load"]["accesses"], stack["load"]["transactions"]) == (1, 16)
assert kernels["lookUp"]["spills"] == 9

# The atomic is put down to the user's line, not to our header's.
assert line("count(int*)", 17)["memory"]["global"]["atomic"]["transactions"] == 20
assert kernels["count(int*)"]["activeLanes"] == 20
assert kernels["count(unsigned int*)"]["mix"]["warp"] > 0

assert {kind: copies["bytes"] for kind, copies in profile["copies"].items()} == {
    "host to device": 10,
    "device to host": 16 * 4,
    "device to device": 100,
    "host to host": 0,
    "fill": 1024,
}

events = timeline["traceEvents"]
streams = {
    event["args"]["name"]: [e for e in events if e["ph"] == "X" and e["tid"] == event["tid"]]
    for event in events
    if event["name"] == "thread_name"
}
assert {stream: [event["name"] for event in listed] for stream, listed in streams.items()} == {
    "stream 0": ["fill", *["quarter"] * 3, "lookUp", "count(int*)"]
    + ["device to device", "host to device"],
    "stream 1": ["count(unsigned int*)", "device to host"],
}
for listed in streams.values():
    for before, after in itertools.pairwise(listed):
        assert 0 <= before["ts"] < before["ts"] + before["dur"] <= after["ts"], (before, after)
launches = [event["args"] for event in streams["stream 0"] if event["name"] == "quarter"]
assert sum(launch["instructions"] for launch in launches) == kernels["quarter"]["instructions"]
