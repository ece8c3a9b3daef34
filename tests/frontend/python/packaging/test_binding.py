"""The binding of libvortex.so says what the C headers say."""

import ctypes
import struct
import subprocess

from vxcc import libvortex, toolchain

PROLOGUE = """
#include <cstddef>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <vortex_ext.h>

template <size_t...> struct Sizes {};
template <class R, class... Ps> Sizes<sizeof(Ps)..., sizeof(R)> sizesOf(R (*)(Ps...));
"""


def false_claims(claims):
    source = PROLOGUE + "".join(f'static_assert({claim}, "{claim}");\n' for claim in claims)
    folders = [f"-I{toolchain.root() / folder}" for folder in ("cuda/include", "include")]
    command = [toolchain.llvm_program("clang++"), "-fsyntax-only", *folders, "-x", "c++", "-"]
    result = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    assert (result.returncode == 0) == ("static assertion failed" not in result.stderr), (
        result.stderr
    )
    return [claim for claim in claims if claim in result.stderr]


def test_prototypes():
    def claim(name, types):
        sizes = ", ".join(str(ctypes.sizeof(each)) for each in types)
        return f"__is_same(decltype(sizesOf({name})), Sizes<{sizes}>)"

    claims = [claim(name, types) for name, types in libvortex.prototypes().items()]
    wrong = claim("cudaStreamQuery", [ctypes.c_int, ctypes.c_int])
    assert len(claims) > 20
    assert false_claims([*claims, wrong]) == [wrong]


def test_constants():
    numbers = {name: value for name, value in vars(libvortex).items() if isinstance(value, int)}
    numbers |= libvortex.DeviceAttribute.__members__ | libvortex.FunctionAttribute.__members__
    assert "cudaErrorNotReady" in numbers
    assert false_claims([f"{name} == {int(value)}" for name, value in numbers.items()]) == []


def test_layouts():
    attributes = libvortex.cudaPointerAttributes
    claims = [
        f"offsetof(cudaPointerAttributes, {name}) == {getattr(attributes, name).offset}"
        for name, _ in attributes._fields_
    ]
    claims += [
        f"sizeof(cudaPointerAttributes) == {ctypes.sizeof(attributes)}",
        f"sizeof(cudaLaunchConfig_t) == {struct.calcsize(libvortex.LAUNCH_CONFIGURATION)}",
        f"sizeof(cudaLaunchAttribute) <= {ctypes.sizeof(libvortex.COOPERATIVE)}",
    ]
    assert false_claims(claims) == []


def test_other_declarations_leave_ours_alone():
    ours = libvortex.load().cudaGetErrorString
    libvortex.load_undeclared().cudaGetErrorString.restype = None
    assert ours(0) == b"no error"
