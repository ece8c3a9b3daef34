"""Builds a kernel's CUDA source into an image, or with its host wrapper into a shared library."""

import hashlib
import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tilelang import env
from tilelang.transform import PassConfigKey
from vxcc import toolchain

_FLAGS = ("-std=c++20", "-w", "-lineinfo")
_LIBRARY_FLAGS = ("--shared", "-cudart=shared", "-Xcompiler=-fPIC")

# These are most of a kernel's compile time. Each set that kernels include is precompiled once, so
# the rarer headers stay out.
_COMMON_HEADERS = (
    "instruction/mma.h",
    "copy.h",
    "reduce.h",
    "scan.h",
    "ldsm.h",
    "threadblock_swizzle.h",
    "debug.h",
)


def keep_source(source: str) -> Path:
    """Stores the source for good, since faults, vxcheck and vxprof refer to its lines."""
    folder = toolchain.cache_folder("tilelang")
    path = folder / f"{hashlib.sha256(source.encode()).hexdigest()[:16]}.cu"
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as draft:
        draft.write(source.encode())
    os.replace(draft.name, path)
    return path


def _precompiling_flags(source: Path) -> list[str]:
    text = source.read_text()
    headers = [f"tl_templates/cuda/{name}" for name in _COMMON_HEADERS]
    return [f"--precompile={header}" for header in headers if f"#include <{header}>" in text]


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
    _build(source, library, [*_LIBRARY_FLAGS, *_user_flags(pass_configs, compile_flags)], timeout)


def build_image(
    code: str, target: object, pass_configs: Mapping[str, Any] | None = None
) -> bytearray:
    """Takes the place of TileLang's call to nvcc."""
    settings = pass_configs or {}
    given = settings.get(PassConfigKey.TL_DEVICE_COMPILE_FLAGS) or []
    flags = _user_flags(settings, [given] if isinstance(given, str) else list(map(str, given)))
    with tempfile.TemporaryDirectory(prefix="tilelang-vortex-") as folder:
        image = Path(folder, "kernel.vxbin")
        _build(keep_source(code), image, ["--device-only", *flags], None)
        return bytearray(image.read_bytes())


def _build(source: Path, product: Path, flags: Sequence[str], timeout: float | None) -> None:
    command = [
        str(toolchain.program("vxcc")),
        *_FLAGS,
        toolchain.target_flag(),
        f"-I{env.CUTLASS_INCLUDE_DIR}",
        f"-I{env.TILELANG_TEMPLATE_PATH}",
        *_precompiling_flags(source),
        *flags,
        str(source),
        "-o",
        str(product),
    ]
    result = subprocess.run(
        command, capture_output=True, text=True, errors="replace", timeout=timeout, check=False
    )
    if result.returncode != 0:
        raise RuntimeError(
            f"vxcc cannot compile the kernel:\n{result.stderr}\nThe command: {shlex.join(command)}"
        )
