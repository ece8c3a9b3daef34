"""textbook.py PROGRAM PROFILE: holds a profile of textbook.cu to the figures of docs/vxprof.md."""

import json
import re
import subprocess
import sys
from pathlib import Path

WARPS = 4096 // 32
START_UP = 11
LINE_BYTES, BANKS, BANK_BYTES, FLOAT = 64, 64, 4, 4

ROW = 32 * FLOAT // LINE_BYTES
OWN_LINE_EACH = 32
# A column's floats lie 128 bytes apart, and so in two banks.
UNPADDED_COLUMN = 32 // (BANKS * BANK_BYTES // (32 * FLOAT))

# The transactions of each warp's one access of a kind.
COPY = {("global", "load"): ROW, ("global", "store"): ROW}
EXPECTED = {
    "copyCoalesced": COPY,
    "copyStrided": COPY | {("global", "load"): OWN_LINE_EACH},
    "transpose<0>": COPY | {("shared", "store"): 1, ("shared", "load"): UNPADDED_COLUMN},
    "transpose<1>": COPY | {("shared", "store"): 1, ("shared", "load"): 1},
}
SHARED_BYTES = {"transpose<0>": 32 * 32 * FLOAT, "transpose<1>": 32 * 33 * FLOAT}


def length_of(kernel):
    command = ["vxdump", "-d", "--mangled", "--name", kernel["symbol"], sys.argv[1]]
    listing = subprocess.check_output(command, text=True)
    return len(re.findall(r"^  [0-9a-f]+:  ", listing, re.MULTILINE))


kernels = {
    kernel["name"]: kernel for kernel in json.loads(Path(sys.argv[2]).read_text())["kernels"]
}
assert kernels.keys() == EXPECTED.keys()
for name, expected in EXPECTED.items():
    kernel = kernels[name]
    for space in ("global", "shared", "stack"):
        for kind, traffic in kernel["memory"][space].items():
            each = expected.get((space, kind), 0)
            accesses = WARPS if each else 0
            assert traffic == {
                "accesses": accesses,
                "transactions": accesses * each,
                "fewestTransactions": accesses * (ROW if space == "global" else 1),
                "bytes": accesses * 32 * FLOAT,
            }, (name, space, kind, traffic)

    assert kernel["shapes"][0]["sharedBytes"] == SHARED_BYTES.get(name, 0), name
    # Two pointers, and the start-up code's size of a stack.
    assert kernel["memory"]["constant"]["load"]["transactions"] == 3 * WARPS, name
    assert kernel["instructions"] == WARPS * (START_UP + length_of(kernel)), name
    assert kernel["laneHistogram"] == [0] * 32 + [kernel["instructions"]], name
    assert sum(kernel["mix"].values()) == kernel["instructions"], name
    assert sum(line["instructions"] for line in kernel["lines"]) == kernel["instructions"], name
