"""Registers the target and its backend: CUDA's lowering, under a key of its own."""

import dataclasses
from collections.abc import Mapping

import torch
import tvm_ffi
from tilelang.backend import module as backends
from tilelang.backend import target as targets
from tilelang.cuda import target as cuda_target
from tvm.target import Target
from vxcc import startup, toolchain

from tilelang_vortex.compiler import build_image

NAME = "vortex"
#: PyTorch's name for the device.
DEVICE = "cuda" if startup.is_requested() else NAME
# tvm_ffi, which is TileLang's default, takes only the tensors that DLPack calls CUDA's.
_LAUNCHERS = ("tvm_ffi", "cython") if DEVICE == "cuda" else ("cython",)


def is_vortex(target: Target) -> bool:
    return bool(target.kind.name == "cuda" and NAME in target.keys)


def is_default() -> bool:
    """Vortex stands in for "auto" and "cuda" only where there is no GPU."""
    return startup.is_requested() or not torch.cuda.is_available()


def _make_target() -> Target:
    return Target({"kind": "cuda", "arch": "sm_80", "keys": ["cuda", "gpu", NAME]})


def _normalize(target: object) -> Target | None:
    if startup.is_requested() and isinstance(target, Target) and target.kind.name == "cuda":
        return target if is_vortex(target) else _make_target()
    name = target.get("kind") if isinstance(target, Mapping) else target
    if not isinstance(name, str):
        return None
    if name.strip() in (NAME, DEVICE):
        return _make_target()
    if target == "cuda" and is_default():
        return _make_target()
    return cuda_target.normalize_cuda_target(target)


def _register_backend() -> None:
    cuda = backends.get_backend("cuda")
    backends.register_backend(
        dataclasses.replace(
            cuda,
            name=NAME,
            supports_target=is_vortex,
            execution_backends=tuple(
                launcher for launcher in cuda.execution_backends if launcher.name in _LAUNCHERS
            ),
            toolchain_stamp=lambda: {"vxcc": toolchain.fingerprint()},
            callbacks={},
        )
    )

    # Exactly one backend may claim a target, and CUDA's is frozen.
    is_cuda = cuda.supports_target
    object.__setattr__(
        cuda, "supports_target", lambda target: is_cuda(target) and not is_vortex(target)
    )


def register() -> None:
    _register_backend()
    if "tvm_ffi" in _LAUNCHERS:
        tvm_ffi.register_global_func("tilelang_callback_cuda_compile", build_image, override=True)
    # This replaces CUDA's, which would raise on "cuda" before ours was asked.
    targets.register_target_normalizer("cuda", _normalize, override=True)
    targets.register_target_detector(
        DEVICE, lambda: _make_target() if is_default() else None, override=True
    )
