"""Makes `cuda` mean Vortex, for this process and those that it starts. It imports no front end."""

import ctypes
import functools
import importlib
import os

from . import toolchain
from .import_hook import call_once_imported

# For each package, the one that adapts it. Triton loads its plug-in by itself.
_ADAPTERS = {"torch": "torch_vortex", "tilelang": "tilelang_vortex"}
# Once these are loaded, a package that opens one by its name gets it.
_LIBRARIES = ("libcuda.so.1", "libcudart.so.12", "libnvJitLink.so.12", "libnvrtc.so.12")


def _offer_toolkit() -> None:
    """Build tools find our toolkit, and not one of NVIDIA's that may be installed."""
    toolkit = toolchain.root() / "cuda"
    os.environ["CUDA_HOME"] = os.environ["CUDA_PATH"] = str(toolkit)
    programs = str(toolkit / "bin")
    others = [folder for folder in os.get_exec_path() if folder != programs]
    os.environ["PATH"] = os.pathsep.join([programs, *others])


def _offer_libraries() -> None:
    """Libraries that call CUDA reach ours, and not the stubs that TileLang loads later."""
    ctypes.CDLL(str(toolchain.library("libvortex.so")), mode=os.RTLD_GLOBAL)
    for name in _LIBRARIES:
        ctypes.CDLL(str(toolchain.root() / "cuda/lib64" / name))


def _offer_cublas() -> None:
    ctypes.CDLL(str(toolchain.library("vxcc/libcublas.so")))


def _adapt(adapter: str) -> None:
    module = importlib.import_module(adapter)
    if hasattr(module, "install"):
        module.install()


def _keep_numba_to_ptx() -> None:
    """Beside nvJitLink, Numba would hand over code for NVIDIA's link-time optimiser instead."""
    vars(importlib.import_module("numba.cuda.decorators"))["_have_nvjitlink"] = lambda: False


@functools.cache
def activate() -> None:
    _offer_toolkit()
    _offer_libraries()
    for package, adapter in _ADAPTERS.items():
        call_once_imported(package, functools.partial(_adapt, adapter))
    call_once_imported("numba.cuda.decorators", _keep_numba_to_ptx)
    call_once_imported("triton", _offer_cublas)
