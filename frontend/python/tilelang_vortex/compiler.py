"""Builds a kernel's CUDA source and its host wrapper into a shared library."""

import hashlib
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from tilelang import env
from tilelang.transform import PassConfigKey
from vxcc import toolchain

_FLAGS = ("-std=c++20", "-w", "-lineinfo", "--shared", "-cudart=shared", "-Xcompiler=-fPIC")

# These are most of a kernel's compile time, so vxcc keeps them precompiled.
_HEADER = re.compile(r"^#include <(tl_templates/[^>]+\.h)>$", re.MULTILINE)


def keep_source(source: str) -> Path:
    """Stores the source for good, since faults, vxcheck and vxprof refer to its lines."""
    folder = toolchain.cache_folder("tilelang")
    path = folder / f"{hashlib.sha256(source.encode()).hexdigest()[:16]}.cu"
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as draft:
        draft.write(source.encode())
    os.replace(draft.name, path)
    return path


def _user_flags(pass_configs: Mapping[str, object], compile_flags: Sequence[str]) -> list[str]:
    flags = [word for flag in compile_flags for word in shlex.split(flag)]
    if pass_configs.get(PassConfigKey.TL_ENABLE_FAST_MATH):
        flags.append("--use_fast_math")
    return flags


def build_library(
    source: Path,
    library: Path,
    pass_configs: Mapping[str, object],
    compile_flags: Sequence[str],
    timeout: float | None,
) -> None:
    command = [
        str(toolchain.program("vxcc")),
        *_FLAGS,
        toolchain.target_flag(),
        f"-I{env.CUTLASS_INCLUDE_DIR}",
        f"-I{env.TILELANG_TEMPLATE_PATH}",
        *(f"--precompile={header}" for header in _HEADER.findall(source.read_text())),
        *_user_flags(pass_configs, compile_flags),
        str(source),
        "-o",
        str(library),
    ]
    result = subprocess.run(
        command, capture_output=True, text=True, errors="replace", timeout=timeout, check=False
    )
    if result.returncode != 0:
        raise RuntimeError(
            f"vxcc cannot compile the kernel:\n{result.stderr}\nThe command: {shlex.join(command)}"
        )
