#!/usr/bin/env python3
"""Each way of breaking the floors is found in a small tree, and what they allow is not."""

import tempfile
import unittest
from pathlib import Path

import floors

SOUND = {
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.25)
        set(CMAKE_C_COMPILER_WORKS ON)
        set(CMAKE_C_ABI_COMPILED ON)
        project(tree C)
        foreach(folder isa passes simx)
          add_subdirectory(${folder})
        endforeach()
    """,
    "isa/CMakeLists.txt": "add_library(isa OBJECT Isa.c)",
    "isa/Isa.c": "#include <stdio.h>",
    "isa/image/Image.h": '#include "isa/backend/Backend.h"',
    "isa/backend/Backend.h": "",
    "include/cuda/cuda.h": '#include "cuda_runtime.h"',
    "include/cuda/cuda_runtime.h": '#include "cuda.h"',
    "passes/CMakeLists.txt": "add_library(passes Pass.c)\ntarget_link_libraries(passes isa)",
    "passes/Pass.c": '#include "isa/image/Image.h"\n#include "passes/lower/Lower.h"',
    "passes/Pass.h": "",
    "passes/lower/Lower.h": '#include "passes/Pass.h"',
    "simx/CMakeLists.txt": "add_library(simx Simx.c)",
    "simx/Simx.c": "",
    "frontend/python/base/__init__.py": "import os",
    "frontend/python/upper/__init__.py": "from . import part",
    "frontend/python/upper/part.py": "from base import name",
    "tests/Helper.h": '#include "passes/Pass.h"',
}


def problems_with(additions: dict[str, str]) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="a café") as folder:
        root = Path(folder).resolve()
        for name in SOUND | additions:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(f"{SOUND.get(name, '')}\n{additions.get(name, '')}\n")
        return floors.check(root, [])


class FloorsTest(unittest.TestCase):
    def expect(self, additions: dict[str, str], *wanted: str) -> None:
        """There is one problem for each wanted text."""
        problems = problems_with(additions)
        self.assertEqual(len(problems), len(wanted), problems)
        for text in wanted:
            self.assertTrue(any(text in problem for problem in problems), (text, problems))

    def test_a_sound_tree(self) -> None:
        self.expect({})

    def test_includes_and_imports(self) -> None:
        additions = {
            "isa/Up.h": '#include "passes/Pass.h"',
            "simx/Beside.cu": '  # include "../passes/Pass.h"',
            "isa/Public.h": "#include <cuda.h>",
            "driver/Tested.cpp": '#include "tests/Helper.h"',
            "frontend/julia/New.h": '#include "isa/Up.h"',
            "runtime/fit.py": "def f():\n    import base",
        }
        self.expect(
            additions,
            "isa/Up.h includes passes/Pass.h, but isa/ is on floor 1 and passes/ is on floor 2",
            "simx/Beside.cu includes passes/Pass.h",
            "isa/Public.h includes include/cuda/cuda.h",
            "tests/Helper.h is on no floor",
            "frontend/julia/New.h is on no floor",
            "runtime/fit.py imports frontend/python/base/__init__.py",
        )

    def test_links(self) -> None:
        additions = {
            "simx/CMakeLists.txt": "target_link_libraries(simx PRIVATE passes)",
            "isa/CMakeLists.txt": "target_sources(isa PRIVATE ../simx/Simx.c)",
        }
        self.expect(
            additions,
            "simx links passes, but simx/ is on floor 2 and passes/ is on floor 2",
            "isa compiles simx/Simx.c",
        )

    def test_circles(self) -> None:
        additions = {
            "isa/backend/Tool.h": '#include "isa/image/Image.h"',
            "passes/Pass.h": '#include "passes/notes/Notes.h"',
            "passes/notes/Notes.h": '#include "passes/lower/Lower.h"',
            "frontend/python/base/late.py": 'importlib.import_module("upper.part")',
        }
        self.expect(
            additions,
            "\n  isa/backend/Tool.h includes isa/image/Image.h",
            "\n  passes/notes/Notes.h includes passes/lower/Lower.h",
            "\n  frontend/python/base/late.py imports frontend/python/upper/part.py",
        )


if __name__ == "__main__":
    unittest.main()
