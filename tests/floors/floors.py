#!/usr/bin/env python3
"""floors.py SOURCE [CMAKE_OPTION...]: holds the tree to the floors of its architecture.

A folder may include, import and link only what is on a lower floor. Inside a folder, at any depth,
no circle of includes or imports may pass through a sub-folder. The options are for the CMake run
that tells what links what.
"""

import graphlib
import itertools
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from uses import Use, links, source_uses

FLOORS = {
    Path(folder): floor
    for floor, folders in enumerate(
        [
            ["support"],
            ["include", "isa"],
            ["passes", "simx"],
            ["frontend/cuda", "rtl", "runtime"],
            ["driver", "ops"],
            ["frontend/python", "frontend/rust", "tools"],
        ]
    )
    for folder in folders
}

# These hold pieces of the headers beside them, out of the users' way, and are no parts of their own.
PIECES = [Path("include/cuda/vxcc")]


def folder_of(path: Path) -> Path | None:
    return next((folder for folder in FLOORS if path.is_relative_to(folder)), None)


def describe(path: Path) -> str:
    folder = folder_of(path)
    return f"{folder}/ is on floor {FLOORS[folder]}" if folder else f"{path} is on no floor"


def check_floors(uses: Iterable[Use]) -> Iterator[str]:
    for use in uses:
        upper, lower = folder_of(use.user), folder_of(use.used)
        if not (upper and lower and (upper == lower or FLOORS[upper] > FLOORS[lower])):
            yield f"{use.text}, but {describe(use.user)} and {describe(use.used)}"


def siblings(use: Use) -> tuple[Path, Path]:
    """The two entries of the deepest folder that holds both ends of a use."""
    pairs = zip(use.user.parts, use.used.parts)
    depth = next(index for index, (ours, theirs) in enumerate(pairs) if ours != theirs)
    return Path(*use.user.parts[: depth + 1]), Path(*use.used.parts[: depth + 1])


def check_circles(root: Path, uses: Iterable[Use]) -> Iterator[str]:
    graph: dict[Path, dict[Path, Use]] = defaultdict(dict)
    for use in uses:
        if use.user != use.used and folder_of(use.user) == folder_of(use.used):
            user, used = siblings(use)
            if used not in PIECES:
                graph[user].setdefault(used, use)

    while circle := find_circle(graph):
        steps = [graph[user][used] for user, used in itertools.pairwise(circle)]
        # Headers and modules of one folder may need each other.
        if any((root / entry).is_dir() for entry in circle):
            reasons = "".join(f"\n  {step.text}" for step in steps)
            yield f"a circle: {' -> '.join(map(str, circle))}{reasons}"
        del graph[circle[0]][circle[1]]


def find_circle(graph: dict[Path, dict[Path, Use]]) -> list[Path]:
    """Its first entry comes again at its end. Empty if there is none."""
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return []


def check(root: Path, cmake_options: list[str]) -> list[str]:
    tops = sorted({folder.parts[0] for folder in FLOORS})
    in_source = [use for top in tops for use in source_uses(root, root / top)]
    return [
        *check_floors(in_source),
        *check_floors(links(root, cmake_options)),
        *check_circles(root, in_source),
    ]


if __name__ == "__main__":
    problems = check(Path(sys.argv[1]).resolve(), sys.argv[2:])
    sys.exit("\n".join(problems) or 0)
