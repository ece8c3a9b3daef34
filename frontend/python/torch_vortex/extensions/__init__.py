"""Lets torch.utils.cpp_extension build CUDA sources with vxcc, under VORTEX_AS_CUDA=1.

A CPU build of PyTorch has CUDA's headers but not the libraries behind them. include/ has our own
versions of the common ones, which need no library, and Shims.cpp has the stable C interface.
"""

import functools
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from vxcc import toolchain

from .. import build

_FOLDER = Path(__file__).parent
_NAME_FLAG = "-DTORCH_EXTENSION_NAME="
# The shims need c10, which a linker that drops unused libraries may have passed over by then.
_LINKER_SCRIPT = "INPUT(-ltorch_cuda AS_NEEDED(-lc10 -l:libcudart.so.12 -l:libcublas.so.12))\n"
_COMMENT = re.compile(r"//.*|/\*[\s\S]*?\*/")
# Headers that may be included twice.
_GUARDED = re.compile(r'#\s*include\s*[<"]((?:torch/|ATen/|c10/|cuda)[\w/]*\.(?:h|cuh))[>"]')


@functools.cache
def _library_folder() -> Path:
    """Has libraries by the names that PyTorch links every CUDA extension with.

    The one is a linker script for the runtime and cuBLAS, which this process has already loaded.
    """
    shims = build.object_file(_FOLDER / "Shims.cpp", _FOLDER / "include")
    folder = shims.with_suffix("")
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        archive, script = Path(scratch, "libtorch_cuda.a"), Path(scratch, "libc10_cuda.so")
        subprocess.run([toolchain.llvm_program("llvm-ar"), "rc", archive, shims], check=True)
        script.write_text(_LINKER_SCRIPT)
        for draft in (archive, script):
            draft.replace(folder / draft.name)
    return folder


def _leading_headers(source: str) -> list[str]:
    headers = []
    for line in _COMMENT.sub("", Path(source).read_text(errors="replace")).splitlines():
        if found := _GUARDED.fullmatch(line.strip()):
            headers.append(found[1])
        elif line.strip():
            break
    return headers


def _with_precompiled_headers(
    flags: Sequence[str], sources: Sequence[str], folder: Path
) -> list[str]:
    """PyTorch's headers are nearly all of a small kernel's compile time."""
    cuda_sources = [source for source in sources if source.endswith((".cu", ".cuh"))]
    # This finds the common start of lists as well as of paths.
    common: Sequence[str] = os.path.commonprefix([_leading_headers(each) for each in cuda_sources])
    if not common or any(flag.startswith(("-include", "--pre-include")) for flag in flags):
        return list(flags)
    result = [f"--precompile={header}" for header in common]
    for flag in flags:
        if flag.startswith(_NAME_FLAG):
            # As a flag, it would keep extensions from sharing what is precompiled.
            definition = f"#define TORCH_EXTENSION_NAME {flag.removeprefix(_NAME_FLAG)}\n"
            header = folder / f"{flag.removeprefix(_NAME_FLAG)}-name.h"
            if not header.exists():
                header.write_text(definition)
            result += ["-include", shlex.quote(header.name)]
        else:
            result.append(flag)
    return result


def _include_paths(stock: Callable[..., list[str]], *args: Any, **kwargs: Any) -> list[str]:
    ours = [_FOLDER / "include", toolchain.root() / "cuda/include"]
    return [*map(str, ours), *stock(*args, **kwargs)]


def _library_paths(stock: Callable[..., list[str]], *args: Any, **kwargs: Any) -> list[str]:
    return [*stock(*args, **kwargs), str(_library_folder())]


def _prepare_ldflags(stock: Callable[..., list[str]], *args: Any, **kwargs: Any) -> list[str]:
    flags = stock(*args, **kwargs)
    if "-ltorch_cuda" in flags:
        flags = [*flags, f"-L{_library_folder()}"]
    # PyTorch hands its folders to a shell without quotes.
    return [
        shlex.quote(flag) if flag.startswith("-L") and os.path.isdir(flag[2:]) else flag
        for flag in flags
    ]


def _write_ninja_file(stock: Callable[..., None], **settings: Any) -> None:
    if settings["with_cuda"]:
        flags = [*(settings["cuda_cflags"] or ()), toolchain.target_flag()]
        # setup.py builds once. It is load() and load_inline() that build again and again.
        if settings["library_target"]:
            folder = Path(settings["path"]).parent
            flags = _with_precompiled_headers(flags, settings["sources"], folder)
        settings["cuda_cflags"] = flags
    stock(**settings)


def adapt() -> None:
    module: Any = sys.modules["torch.utils.cpp_extension"]
    module.CUDA_HOME = str(toolchain.root() / "cuda")
    # An environment may have ninja without being activated.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    wrappers: dict[str, Callable[..., Any]] = {
        "include_paths": _include_paths,
        "library_paths": _library_paths,
        "_prepare_ldflags": _prepare_ldflags,
        "_write_ninja_file": _write_ninja_file,
    }
    for name, wrapper in wrappers.items():
        setattr(module, name, functools.partial(wrapper, getattr(module, name)))
    # That also holds the host's compiler to the versions that nvcc accepts.
    module._check_cuda_version = lambda *compiler: None
