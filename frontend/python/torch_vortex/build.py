"""Compiles our C++ against the installed PyTorch, whose C++ ABI changes with every release.

Each product is named after a digest of all that goes into it, so the cache is never stale. It
appears by a rename, so it is never half-written, and a lock spares concurrent imports the work.
"""

import concurrent.futures
import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import torch
from vxcc import toolchain

_SOURCES = Path(__file__).parent / "native"
_RUNTIME_HEADERS = (
    "cuda/include/cuda_runtime_api.h",
    "cuda/include/driver_types.h",
    "include/vortex_ext.h",
)
_ERROR_LINES = 30


class BuildError(ImportError):
    """The native library could not be compiled."""


def _torch_folder() -> Path:
    return Path(torch.__file__).resolve().parent


def torch_headers() -> Path:
    # Conda and Debian keep the headers in their prefix, and wheels in the package.
    for prefix in (_torch_folder(), *_torch_folder().parents):
        if (prefix / "include/ATen/ATen.h").is_file():
            return prefix / "include"
    raise BuildError(f"torch_vortex needs PyTorch's C++ headers, but {_torch_folder()} has none")


def _language_flags() -> list[str]:
    return [
        "-std=c++20",
        "-O1",
        "-DNDEBUG",
        "-fPIC",
        "-fvisibility=hidden",
        # Later Clangs mangle some templates differently from the GCC that builds PyTorch.
        "-fclang-abi-compat=17",
        f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
    ]


def compile_flags() -> list[str]:
    """What a compiler or linter needs to read the files in native/."""
    ours = [f"-I{toolchain.root() / folder}" for folder in ("cuda/include", "include")]
    return [*_language_flags(), *ours, "-isystem", str(torch_headers())]


def _digest(facts: Iterable[object], files: Iterable[Path] = ()) -> str:
    digest = hashlib.sha256(repr(list(facts)).encode())
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _surroundings_digest() -> str:
    """Covers all that every object depends on."""
    compiler = toolchain.llvm_program("clang++").stat()
    facts = [torch.__version__, torch.version.git_version, os.uname().machine, _language_flags()]
    facts += [compiler.st_size, compiler.st_mtime_ns]
    facts += [(_torch_folder() / "lib/libtorch_cpu.so").stat().st_size]
    headers = [*sorted(_SOURCES.glob("*.h")), *(toolchain.root() / h for h in _RUNTIME_HEADERS)]
    return _digest(facts, headers)


def _host_gcc_flags() -> list[str]:
    """Left alone, Clang takes the newest GCC, which may have no C++ library."""
    if not shutil.which("g++"):
        return []
    file = subprocess.check_output(["g++", "-print-file-name=crtbegin.o"], text=True).strip()
    return [f"--gcc-install-dir={Path(file).parent}"]


def _make(product: Path, arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory(dir=product.parent, prefix="partial-") as scratch:
        partial = Path(scratch, product.name)
        compiler = [str(toolchain.llvm_program("clang++")), *_host_gcc_flags()]
        command = [*compiler, *arguments, "-o", str(partial)]
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", check=False
        )
        if result.returncode != 0:
            errors = "\n".join(result.stderr.splitlines()[:_ERROR_LINES])
            raise BuildError(
                f"torch_vortex cannot build its library for PyTorch {torch.__version__}. "
                f"This command ended with status {result.returncode}:\n"
                f"{shlex.join(command)}\n{errors}"
            )
        partial.replace(product)


def _compile(source: Path, product: Path) -> None:
    if not product.exists():
        _make(product, [*compile_flags(), "-w", "-c", str(source)])


def _link(objects: Iterable[Path], product: Path) -> None:
    # The libraries are loaded before ours, so it needs no search path and may serve many copies.
    libraries = [_torch_folder() / "lib" / name for name in ("libtorch_cpu.so", "libc10.so")]
    libraries.append(toolchain.library("libvortex.so"))
    inputs = [str(file) for file in (*objects, *libraries)]
    _make(product, ["-shared", "-fuse-ld=lld", "-Wl,-z,defs", "-Wl,-z,nodelete", *inputs])


def object_file(source: Path, headers: Path) -> Path:
    """The path of a source's object, which is compiled if the cache lacks it."""
    digest = _digest([_surroundings_digest()], [source, *sorted(headers.rglob("*.h"))])
    product = toolchain.cache_folder("torch") / f"{source.stem}-{digest}.o"
    if not product.exists():
        _make(product, [f"-I{headers}", *compile_flags(), "-w", "-c", str(source)])
    return product


def native_library() -> Path:
    """The path of the library, which is built if the cache lacks it."""
    cache = toolchain.cache_folder("torch")
    surroundings = _surroundings_digest()
    objects = {
        source: cache / f"{source.stem}-{_digest([surroundings], [source])}.o"
        for source in sorted(_SOURCES.glob("*.cpp"), reverse=True)
    }
    library = cache / f"libtorch_vortex-{_digest(o.name for o in objects.values())}.so"
    if library.exists():
        return library

    with open(library.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not library.exists():
            if sys.stderr and sys.stderr.isatty():
                print("torch_vortex: compiling for this PyTorch, once", file=sys.stderr)
            with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
                list(pool.map(_compile, objects.keys(), objects.values()))
            _link(objects.values(), library)
    return library
