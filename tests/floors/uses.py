"""Finds what the files of a tree include and import, and what its CMake targets link."""

import ast
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

INCLUDE_PATH = [".", "include/cuda", "include/vortex", "ops/include"]
PYTHON_PATH = ["frontend/python"]
# In C and its kin, in assembly, and in SystemVerilog.
INCLUDE = re.compile(r'^\s*(?:#\s*|[.`])include\s*["<]([^">]+)', re.MULTILINE)
IMPORTING_CALLS = {"__import__", "import_module"}


class Use(NamedTuple):
    """The paths are relative to the root."""

    user: Path
    used: Path
    text: str


def first_file(candidates: list[Path]) -> Path | None:
    return next((Path(os.path.normpath(path)) for path in candidates if path.is_file()), None)


def included_files(root: Path, file: Path) -> Iterator[Path | None]:
    folders = [file.parent, *(root / folder for folder in INCLUDE_PATH)]
    for name in INCLUDE.findall(file.read_text(errors="replace")):
        yield first_file([folder / name for folder in folders])


def imported_names(node: ast.AST) -> list[str]:
    """A relative name keeps its dots."""
    match node:
        case ast.Import(names):
            return [alias.name for alias in names]
        case ast.ImportFrom(module, names, level):
            prefix = "." * level + (f"{module}." if module else "")
            return [prefix + alias.name for alias in names]
        case ast.Call(ast.Attribute(attr=call) | ast.Name(call), [ast.Constant(str(name)), *_]):
            return [name] if call in IMPORTING_CALLS else []
    return []


def module_file(root: Path, importer: Path, name: str) -> Path | None:
    level = len(name) - len(name.lstrip("."))
    parts = name[level:].split(".")
    if level:
        folders = [importer.parents[level - 1]]
    else:
        folders = [root / folder for folder in PYTHON_PATH] + [root]
    # The last part may be a name inside a module.
    stems = [folder.joinpath(*some) for folder in folders for some in (parts, parts[:-1])]
    return first_file(
        [file for stem in stems for file in (stem / "__init__.py", Path(f"{stem}.py"))]
    )


def imported_files(root: Path, file: Path) -> Iterator[Path | None]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        for name in imported_names(node):
            yield module_file(root, file, name)


def source_uses(root: Path, folder: Path) -> Iterator[Use]:
    """Those of the files below a folder. What is not in the tree is left out."""
    for file in sorted(folder.rglob("*")):
        if not file.is_file() or file.suffix == ".pyc":
            continue
        is_python = file.suffix == ".py"
        verb, find = ("imports", imported_files) if is_python else ("includes", included_files)
        for other in find(root, file):
            if other and other.is_relative_to(root):
                user, used = file.relative_to(root), other.relative_to(root)
                yield Use(user, used, f"{user} {verb} {used}")


def configured_targets(root: Path, cmake_options: list[str]) -> list[dict]:
    """Asks CMake's file API, in a build folder of its own."""
    with tempfile.TemporaryDirectory() as build:
        api = Path(build, ".cmake/api/v1")
        (api / "query").mkdir(parents=True)
        (api / "query/codemodel-v2").touch()
        command = ["cmake", "-S", root, "-B", build, "-G", "Ninja", *cmake_options]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return [json.loads(file.read_bytes()) for file in sorted(api.glob("reply/target-*.json"))]


def links(root: Path, cmake_options: list[str]) -> Iterator[Use]:
    """The libraries that targets need, and the files that they compile. Running a tool is no link."""
    targets = {target["id"]: target for target in configured_targets(root, cmake_options)}
    for target in targets.values():
        name, folder = target["name"], Path(target["paths"]["source"])
        if target["type"] == "UTILITY":
            continue
        for dependency in target.get("dependencies", []):
            other = targets[dependency["id"]]
            if other["type"].endswith("_LIBRARY"):
                yield Use(folder, Path(other["paths"]["source"]), f"{name} links {other['name']}")
        for source in target.get("sources", []):
            file = Path(source["path"])
            if "compileGroupIndex" in source and not file.is_absolute():
                yield Use(folder, file, f"{name} compiles {file}")
