"""Finds vxcc, its libraries and its LLVM, and says where compiled things may be kept.

A wheel carries the toolchain, and an editable install uses its checkout's build folder. VXCC_HOME
names any other build folder or installation.
"""

import atexit
import functools
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

# Everything below the root that can change what a kernel compiles to.
_COMPILER_PARTS = ("bin/vxcc", "lib/vxcc", "cuda/include")


class ToolchainError(RuntimeError):
    """The toolchain, or a part of it, is missing."""


def _holds_toolchain(folder: Path) -> bool:
    return (folder / "bin/vxcc").is_file()


def _usual_homes() -> Iterator[Path]:
    package = Path(__file__).resolve().parent
    yield package / "home"
    yield package.parents[2] / "build"
    if on_path := shutil.which("vxcc"):
        yield Path(on_path).resolve().parents[1]


@functools.cache
def root() -> Path:
    """The folder that holds bin/, lib/, include/ and cuda/."""
    if chosen := os.environ.get("VXCC_HOME"):
        if not _holds_toolchain(Path(chosen)):
            raise ToolchainError(f"VXCC_HOME is '{chosen}', which has no bin/vxcc")
        return Path(chosen).resolve()
    for home in _usual_homes():
        if _holds_toolchain(home):
            return home
    raise ToolchainError(
        "cannot find vxcc: run scripts/setup in its checkout, or set VXCC_HOME to an installation"
    )


def _existing(path: Path, remedy: str) -> Path:
    if not path.exists():
        raise ToolchainError(f"{path} is missing: {remedy}")
    return path


def program(name: str) -> Path:
    """One of the toolchain's programs, such as "vxcc"."""
    return _existing(root() / "bin" / name, "build or install vxcc again")


def library(name: str) -> Path:
    """One of the toolchain's libraries, such as "libvortex.so"."""
    return _existing(root() / "lib" / name, "build or install vxcc again")


def llvm_program(name: str) -> Path:
    """A program of the LLVM that vxcc drives, such as "clang++"."""
    llvm = os.environ.get("VXCC_LLVM_ROOT") or root() / "lib/llvm"
    remedy = "install vxcc again, or set VXCC_LLVM_ROOT to an LLVM 22"
    return _existing(Path(llvm) / "bin" / name, remedy)


def target_flag() -> str:
    """vxcc's option for the device that kernels are compiled for while the program runs."""
    is_upstream = os.environ.get("VORTEX_DRIVER", "").startswith("upstream:")
    return f"--vortex={os.environ.get('VXCC_VORTEX') or ('upstream' if is_upstream else 'native')}"


def fingerprint() -> str:
    """A key for caches of compiled code. It changes with the compiler, its LLVM and the target."""
    return hashlib.sha256(os.fsencode(_compiler_digest() + target_flag())).hexdigest()[:16]


@functools.cache
def _compiler_digest() -> str:
    files = [llvm_program("clang")]
    for part in _COMPILER_PARTS:
        files += [root() / part, *sorted((root() / part).rglob("*"))]

    digest = hashlib.sha256()
    for file in filter(Path.is_file, files):
        status = file.stat()
        digest.update(os.fsencode(f"{file} {status.st_size} {status.st_mtime_ns}\n"))
    return digest.hexdigest()


@functools.cache
def cache_folder(name: str) -> Path:
    """A writable folder in vxcc's cache. If that is off or read-only, one that lasts until exit."""
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    if cache := os.environ.get("VXCC_CACHE_DIR", os.path.join(user_cache, "vxcc")):
        folder = Path(cache, name).absolute()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            return _temporary_folder(name)
        if os.access(folder, os.W_OK):
            return folder
    return _temporary_folder(name)


def _temporary_folder(name: str) -> Path:
    folder = tempfile.mkdtemp(prefix=f"vxcc-{Path(name).name}-")
    owner = os.getpid()

    def remove() -> None:
        # A forked child that exits must leave its parent's files alone.
        if os.getpid() == owner:
            shutil.rmtree(folder, ignore_errors=True)

    atexit.register(remove)
    return Path(folder)
