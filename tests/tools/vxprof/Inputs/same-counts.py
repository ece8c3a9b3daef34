"""same-counts.py PROFILE PROFILE: the two differ in nothing but time, down to each line."""

import json
import sys
from pathlib import Path

TIMING = {"nanoseconds", "cycles", "stalls", "caches", "counters"}


def without_timing(item):
    return {key: value for key, value in item.items() if key not in TIMING}


def counts(path):
    found = {}
    for kernel in json.loads(Path(path).read_text())["kernels"]:
        for line in kernel.pop("lines"):
            place = line.get("function") or (line["file"], line["line"])
            found[kernel["name"], place] = without_timing(line)
        found[kernel["name"]] = without_timing(kernel)
    return found


first, second = map(counts, sys.argv[1:])
assert first
for key in first.keys() | second.keys():
    assert first.get(key) == second.get(key), (key, first.get(key), second.get(key))
