"""The vxtriton command: reads the options, has a target compile the kernel, and writes files."""

import argparse
import contextlib
import importlib.metadata
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from vxcc import toolchain, versions

from . import outputs
from .errors import UserError

_EXAMPLE = """example:
  vxtriton add.py -n add -s "*fp32, *fp32, *fp32, i32, 1024" -g "cdiv(n, BLOCK)" -t rv64gcv
"""

_DEVICES = ("native", "upstream", "upstream+tensor")
_STACK_LIMIT = 64 * 1024

# For each target, the suffixes by which -o implies --emit.
_COMMON = {".ttir": "ttir", ".ll": "llvm"}
_RISCV = {".o": "binary", ".h": "binary", ".s": "asm", ".c": "c", **_COMMON}
_KINDS = {
    "vortex": {".vxbin": "binary", ".c": "binary", ".h": "binary", **_COMMON},
    "rv64gcv": _RISCV,
    "rv64gc": _RISCV,
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="vxtriton",
        description="Compiles a Triton kernel ahead of time, for programs with no Python.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("path", type=Path, metavar="FILE.py", help="the file that has the kernel; it is imported")
    add("-n", "--kernel-name", metavar="NAME", help="the kernel, if the file has several")
    add("-s", "--signature", default="", help="the parameters' types and constants, in order")
    add(
        "-D",
        "--constant",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a constant by name, which the signature then leaves out",
    )
    add("-g", "--grid", help="up to three sizes; without this, the caller passes them")
    add("-t", "--target", choices=_KINDS, default="vortex", help="default: vortex")
    add("--emit", choices=("binary", "llvm", "ttir", "asm", "c"), help="default: by -o, or binary")
    add("-o", "--out-path", metavar="PATH", help="the outputs' path or folder; - prints")
    add("-on", "--out-name", metavar="NAME", help="the C function's name; default: the kernel's")
    add("--debug", action="store_true", help="check tl.device_assert and integer overflow")
    add("--no-fp-fusion", action="store_true", help="do not fuse multiplications with additions")
    add("--version", action="version", version=f"vxtriton {_version()}")

    add = parser.add_argument_group("for Vortex").add_argument
    add("--vortex", choices=_DEVICES, help="as vxcc's option; default: VXCC_VORTEX, or native")
    add("-w", "--num-warps", type=int, default=4, metavar="N", help="default: 4")
    add("-ns", "--num-stages", type=int, default=3, metavar="N", help="accepted without effect")

    add = parser.add_argument_group("for RISC-V").add_argument
    add(
        "--stack-limit",
        type=int,
        default=_STACK_LIMIT,
        metavar="BYTES",
        help="tensors that need more than this go on the heap; default: %(default)s",
    )
    add(
        "--clang-flag",
        action="append",
        default=[],
        metavar="FLAG",
        help="such as --clang-flag=-mcpu=spacemit-x60",
    )
    return parser


def _version() -> str:
    try:
        return importlib.metadata.version("vxcc")
    except importlib.metadata.PackageNotFoundError:
        return "(not installed)"


def _output_plan(options: argparse.Namespace, name: str) -> tuple[str, str]:
    """What to emit, and the outputs' path less its suffix."""
    kinds = _KINDS[options.target]
    if options.emit and options.emit not in kinds.values():
        raise UserError(f"--emit {options.emit} is for the RISC-V targets")
    path: str = options.out_path or name
    if path == os.devnull:
        return options.emit or "binary", path
    if path == "-" and options.emit in (None, "binary"):
        raise UserError("-o - prints text, so needs an --emit such as llvm")
    if options.out_path and path != "-" and (path.endswith("/") or os.path.isdir(path)):
        path = os.path.join(path, name)

    stem, suffix = os.path.splitext(path)
    if not any(suffix in known for known in _KINDS.values()):
        return options.emit or "binary", path
    if suffix not in kinds:
        raise UserError(f"the target {options.target} makes no {suffix} file", note="see --target")
    if options.emit not in (None, kinds[suffix]) and suffix != ".h":
        raise UserError(f"--emit {options.emit} makes no {suffix} file")
    return options.emit or kinds[suffix], stem


def _compile(options: argparse.Namespace) -> tuple[str, dict[str, bytes]]:
    versions.require("triton")
    # Importing Triton takes a while, which --help and mistyped options should not wait for.
    from . import c_text, grid, signature, source, vortex
    from .request import Request
    from .riscv import target as riscv

    module = source.run_file(options.path)
    kernel_name, kernel = source.find_kernel(module, options.kernel_name)
    name = options.out_name or kernel_name
    c_text.check_function_name(name)
    emit, stem = _output_plan(options, name)
    bound = signature.bind(kernel, options.signature, options.constant, vars(module))
    request = Request(
        name=name,
        signature=bound,
        grid=grid.parse(options.grid, bound),
        target=options.target,
        emit=emit,
        debug=options.debug or bool(kernel.debug),
        fp_fusion=not options.no_fp_fusion,
        num_warps=options.num_warps,
        num_stages=options.num_stages,
        stack_limit=options.stack_limit,
        clang_flags=options.clang_flag,
    )
    return stem, (vortex if options.target == "vortex" else riscv).build(request)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.target == "vortex" and (options.clang_flag or options.stack_limit != _STACK_LIMIT):
        parser.error("--clang-flag and --stack-limit are for the RISC-V targets")
    if options.vortex and options.target != "vortex":
        parser.error("--vortex is for the target vortex")
    if options.vortex:
        os.environ["VXCC_VORTEX"] = options.vortex
    # Under the first, @triton.jit gives no kernel. Under the second, Triton keeps no IR.
    for variable in ("TRITON_INTERPRET", "TRITON_STORE_BINARY_ONLY"):
        os.environ.pop(variable, None)
    sys.dont_write_bytecode = True
    try:
        # What the user's file prints must not end up in the output of `-o -`.
        with contextlib.redirect_stdout(sys.stderr):
            stem, files = _compile(options)
        outputs.write(stem, files)
    except UserError as error:
        print(error, file=sys.stderr)
        return 1
    except (toolchain.ToolchainError, versions.VersionError) as error:
        print(UserError(str(error)), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    return 0
