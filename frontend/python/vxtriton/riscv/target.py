"""The RISC-V targets: wraps a program's C in a loop over the grid, and has Clang compile it."""

import shlex
import subprocess
import sys

from vxcc import toolchain

from .. import c_text
from ..errors import UserError
from ..request import Outputs, Request
from ..source import is_users_file
from . import frontend, parser
from .code import TILE_ALIGNMENT
from .program import Program, translate

_FLAGS = (
    *("--target=riscv64-linux-gnu", "-mabi=lp64d", "-O2", "-fPIC", "-ffreestanding"),
    # What Triton defines and C does not.
    *("-fwrapv", "-fwrapv-pointer", "-fno-strict-aliasing"),
    "-fno-math-errno",
    # A loop that calls the C library stays scalar, which is no news.
    "-Wno-pass-failed",
)
_VECTOR_FLAGS = (
    # Groups of four registers.
    *("-mllvm", "-riscv-v-register-bit-width-lmul=4"),
    # Otherwise a loop with an unknown stride is vectorised only for a stride of 1.
    *("-mllvm", "-enable-mem-access-versioning=false"),
)
_STAGES = {"binary": (".o", ["-c"]), "asm": (".s", ["-S"]), "llvm": (".ll", ["-S", "-emit-llvm"])}


def build(request: Request) -> Outputs:
    module = frontend.make_module(request)
    if request.emit == "ttir":
        return {".ttir": str(module).encode()}
    program = translate(parser.parse(frontend.generic_text(module), is_users_file))
    header = _header(request, program)
    source = _source(request, program, header).encode()
    if request.emit == "c":
        return {".c": source, ".h": header.encode()}
    suffix, stage = _STAGES[request.emit]
    return {suffix: _run_clang([*_flags(request), *stage], source), ".h": header.encode()}


def _flags(request: Request) -> list[str]:
    # An -march would switch off the extensions that a named processor has.
    names_processor = any(flag.startswith("-mcpu=") for flag in request.clang_flags)
    return [
        *_FLAGS,
        *([] if names_processor else [f"-march={request.target}"]),
        f"-ffp-contract={'fast' if request.fp_fusion else 'off'}",
        *(_VECTOR_FLAGS if request.target.endswith("v") else ()),
        *request.clang_flags,
    ]


def _run_clang(flags: list[str], source: bytes) -> bytes:
    command = [str(toolchain.llvm_program("clang")), *flags, "-x", "c", "-", "-o", "-"]
    result = subprocess.run(command, input=source, capture_output=True, check=False)
    messages = result.stderr.decode(errors="replace")
    if result.returncode != 0:
        note = "--emit c writes the C that it was given"
        raise UserError(f"Clang failed:\n{messages.rstrip()}", note=note)
    sys.stderr.write(messages)
    return result.stdout


def _prototypes(request: Request) -> dict[str, str]:
    declarations = [f"int64_t {name}" for name in request.grid.parameters]
    declarations += [parameter.declaration() for parameter in request.signature.parameters]
    return {
        "name": request.name,
        "parameters": ", ".join(declarations) or "void",
        "part_parameters": ", ".join(["int part", "int parts", *declarations]),
    }


def _is_on_stack(request: Request, program: Program) -> bool:
    return program.tile_bytes <= max(request.stack_limit, 0)


def _header(request: Request, program: Program) -> str:
    return c_text.fill(
        "riscv.h.in",
        description=request.description(),
        tile_home="stack" if _is_on_stack(request, program) else "heap",
        tile_bytes=program.tile_bytes,
        **_prototypes(request),
    )


def _tile_memory(request: Request, program: Program) -> dict[str, str]:
    if _is_on_stack(request, program):
        array = f"  _Alignas({TILE_ALIGNMENT}) char vx_tiles[{program.tile_bytes or 1}];"
        return {"acquire_tiles": array, "release_tiles": ""}
    allocation = (
        f"  char *vx_tiles = vx_allocate({TILE_ALIGNMENT}, {program.tile_bytes});\n"
        "  if (!vx_tiles)\n"
        "    return VXTRITON_NO_MEMORY;"
    )
    return {"acquire_tiles": allocation, "release_tiles": "  vx_free(vx_tiles);\n"}


def _source(request: Request, program: Program, header: str) -> str:
    given = request.signature.parameters
    declarations = [element.declare(name) for element, name in program.parameters]
    arguments = [
        f"({element.c_type}){parameter.value()}"
        for parameter, (element, _) in zip(given, program.parameters, strict=True)
    ]
    support = c_text.support("floats.h", "integers.h", "maths.h", "grid.h", "program.h")
    return c_text.fill(
        "riscv.c.in",
        flags=c_text.comment([shlex.join(_flags(request))]),
        header=header,
        support="\n".join([support, *program.definitions]),
        program_parameters=", ".join(["vx_program program", "char *tiles", *declarations]),
        program_arguments=", ".join(["vx_next", "vx_tiles", *arguments]),
        part_arguments=", ".join(["0", "1", *request.grid.parameters, *(p.c_name for p in given)]),
        body="\n".join(f"  {line}" for line in program.body),
        grid=", ".join(request.grid.sizes),
        **_tile_memory(request, program),
        **_prototypes(request),
    )
