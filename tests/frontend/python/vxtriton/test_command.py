"""The vxtriton command as a user meets it: options, files, and mistakes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from vxcc import toolchain

SOURCE = """\
import triton
import triton.language as tl
from triton.language.extra import libdevice
print("importing")

@triton.jit
def relu(x):
    return tl.maximum(x, 0)

@triton.autotune([triton.Config({"BLOCK": 64}), triton.Config({"BLOCK": 128})], key=["n"])
@triton.jit
def scale(x, n, BLOCK: tl.constexpr, MODE: tl.constexpr = "plain"):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(x + at, change(tl.load(x + at, at < n), MODE), at < n)

@triton.jit
def change(x, MODE: tl.constexpr):
    if MODE == "assembly":
        x = tl.inline_asm_elementwise("mov.b32 $0, $1;", "=r,r", [x], tl.float32, True, 1)
    elif MODE == "bessel":
        x = libdevice.cyl_bessel_i0(x)
    elif MODE == "mistake":
        x = tl.sum(x, axis=3)
    return x * 2

@triton.jit
def constants(x, absent, one, LIMIT: tl.constexpr, TEXT: tl.constexpr, SHAPE: tl.constexpr,
              TYPE: tl.constexpr, FUNCTION: tl.constexpr, FLAG: tl.constexpr):
    tl.static_assert(absent is None and one == 1 and LIMIT == -float("inf") and FLAG)
    tl.static_assert(TEXT == "a, */ b" and SHAPE[1] == 8 and TYPE == tl.float16)
    tl.store(x, FUNCTION(tl.load(x)))

if __name__ == "__main__":
    raise SystemExit("not to be run")
"""
SCALE = ["kernels.py", "-n", "scale", "-s", "*fp32, i32, 64"]
RISCV = ["-t", "rv64gcv"]
COMMAND = toolchain.root() / "bin/vxtriton"


@pytest.fixture(autouse=True)
def source_file(workshop):
    Path("kernels.py").write_text(SOURCE)


def written():
    return sorted(
        path.name for path in Path().iterdir() if path.name not in ("kernels.py", "cache")
    )


@pytest.mark.parametrize(
    ("options", "files", "content"),
    [
        ([], ["scale.c", "scale.h", "scale.vxbin"], b"cuLaunchKernel"),
        (["--emit", "ttir", "-on", "twice"], ["twice.ttir"], b"tt.func public @scale"),
        ([*RISCV, "-o", "v1.2"], ["v1.2.h", "v1.2.o"], b"int scale(int64_t grid_x,"),
        ([*RISCV, "-o", "a.s"], ["a.h", "a.s"], b"vle32.v"),
        ([*RISCV, "-o", "a.s", "--clang-flag=-mcpu=spacemit-x60"], ["a.h", "a.s"], b"_zvl256b"),
        ([*RISCV, "--emit", "llvm", "-o", "."], ["scale.h", "scale.ll"], b"<vscale x"),
        ([*RISCV, "--emit", "c"], ["scale.c", "scale.h"], b"// line 14"),
    ],
)
def test_outputs(workshop, options, files, content):
    for _ in range(2):
        assert workshop.vxtriton(*SCALE, *options) == 0
    assert written() == files
    assert any(content in Path(name).read_bytes() for name in files)


def test_the_null_device_takes_all_the_outputs(workshop):
    assert workshop.vxtriton(*SCALE, *RISCV, "-o", os.devnull) == 0
    assert written() == [] and not os.path.exists(f"{os.devnull}.o")


def test_llvm_ir_goes_through_a_pipe_into_vxcc():
    hostile = {"PATH": os.defpath, "TRITON_INTERPRET": "1", "TRITON_CACHE_DIR": "cache"}
    Path("triton_vortex.py").write_text("raise SystemExit('the current folder is on the path')")
    Path("source").mkdir()
    Path("kernels.py").rename("source/kernels.py")
    command = [COMMAND, "source/kernels.py", *SCALE[1:], "--emit", "llvm", "-o", "-"]
    ir = subprocess.run(command, env=hostile, check=True, stdout=subprocess.PIPE).stdout
    compiler = [toolchain.program("vxcc"), "--device-only", "-x", "ir", "-", "-S", "-o", "-"]
    assert b"scale:" in subprocess.check_output(compiler, input=ir)
    assert os.listdir("source") == ["kernels.py"]


def test_the_console_script_takes_files_as_people_save_them():
    folder = Path("mes données */")
    folder.mkdir()
    (folder / "helper.py").write_text(SOURCE)
    text = "# é\nfrom helper import *\n@triton.jit\ndef only(x):\n    tl.store(x, relu(1.5))\n"
    (folder / "mon noyau.py").write_text(text, encoding="utf-8-sig", newline="\r\n")
    script = Path(sys.executable).with_name("vxtriton")
    subprocess.run(
        [script, folder / "mon noyau.py", "-s", "*fp32", *RISCV, "-o", folder], check=True
    )
    assert (folder / "only.o").read_bytes().startswith(b"\x7fELF")


def test_without_python_the_command_says_what_to_run():
    Path("bin").mkdir()
    result = subprocess.run(
        [shutil.copy(COMMAND, "bin")], capture_output=True, text=True, check=False
    )
    assert result.returncode == 1 and "run scripts/setup --all" in result.stderr


@pytest.mark.parametrize(
    "options",
    [
        ["-s", "*fp32:16, i32, constexpr, constexpr", "-D", "BLOCK=64"],
        ["-s", "x: *fp32:16, n:i32, BLOCK=64"],
        ["-s", "x: *fp32:16, n: i32, MODE: 'plain'", "-D", "BLOCK=64"],
    ],
)
def test_spellings_of_one_signature(workshop, options):
    common = ["kernels.py", "-n", "scale", *RISCV, "-o"]
    assert workshop.vxtriton(*common, "plain.ttir", "-s", "*fp32:16, i32, 64") == 0
    assert workshop.vxtriton(*common, "other.ttir", *options) == 0
    assert Path("other.ttir").read_text() == Path("plain.ttir").read_text()


@pytest.mark.parametrize(
    ("signature", "message"),
    [
        ("*fp32, i32, constexpr", "the constant 'BLOCK' has no value"),
        ("n: i32, x: *fp32, 64", "'n: i32' stands in the place of 'x'"),
    ],
)
def test_a_name_or_a_placeholder_gives_no_value(workshop, capsys, signature, message):
    assert workshop.vxtriton(*SCALE[:-1], signature) == 1
    assert message in capsys.readouterr().err


def test_every_kind_of_constant(workshop):
    signature = "*fp32:16, None, i32:1, -inf, 'a, */ b', (4, 8), True,"
    named = "-D", "TYPE=tl.float16", "--constant", "FUNCTION=@relu"
    assert workshop.vxtriton("kernels.py", "-n", "constants", "-s", signature, *named, *RISCV) == 0
    assert "int64_t grid_z, float *x);" in Path("constants.h").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.py"], "cannot read 'absent.py': No such file"),
        (["."], "cannot read '.': Is a directory"),
        (["kernels.py"], "functions are relu, scale, change, constants"),
        (["kernels.py", "-n", "scael"], "did you mean 'scale'?"),
        (["kernels.py", "-n", "tl"], "'tl' in kernels.py is not a @triton.jit function"),
        ([*SCALE, "-s", "*fp32"], "no entry for 'n'\n  note: the signature is for x, n, BLOCK"),
        ([*SCALE, "-s", "*fp32, i32"], "the constant 'BLOCK' has no value"),
        ([*SCALE, "-s", "*fp32, i32, 64, a, b"], "has 5 entries, for 4 parameters"),
        ([*SCALE, "-s", "*float, i32, 64"], "'*float', for 'x', is not a type"),
        ([*SCALE, "-s", "*fp32, int, 64"], "'int', for 'n', is not a type"),
        ([*SCALE, "-s", "*fp32, i32, i32"], "'BLOCK' is a tl.constexpr, so needs a value"),
        ([*SCALE, "-s", "*fp32:8, i32, 64"], "has a hint that is not valid"),
        ([*SCALE, "-D", "BLOK=4"], "the kernel has no parameter 'BLOK'"),
        ([*SCALE, "-D", "MODE"], "-D MODE gives no value"),
        ([*SCALE, "-D", "MODE=a b"], "'a b', for 'MODE', is not a constant"),
        ([*SCALE, "-g", "n +"], "cannot read the grid 'n +'"),
        ([*SCALE, "-g", "1, 1, 1, 1"], "a grid has 1 to 3 sizes"),
        ([*SCALE, "-g", "x"], "the grid has 'x', which is no integer"),
        ([*SCALE, "-g", "exit(1)"], "the grid cannot have 'exit(1)'"),
        ([*SCALE, "-on", "two words"], "a C function cannot be called 'two words'"),
        ([*SCALE, "-on", "exp"], "the C library has a function called 'exp'"),
        ([*SCALE, "-w", "3"], "--num-warps is 3"),
        ([*SCALE, "-o", "a.o"], "the target vortex makes no .o file"),
        ([*SCALE, "--emit", "c"], "--emit c is for the RISC-V targets"),
        ([*SCALE, "-o", "-"], "-o - prints text"),
        ([*SCALE, *RISCV, "-o", "absent/a"], "cannot write 'absent/a.o': No such file"),
        ([*SCALE, *RISCV, "--clang-flag=-mcpu=z80"], "Clang failed:"),
        ([*SCALE, "-s", "*fp32, i32, 100"], "kernels.py:13: error: arange's range must be a power"),
        ([*SCALE, *RISCV, "-D", "MODE=mistake"], "kernels.py:23: error: invalid axis 3"),
        (
            [*SCALE, *RISCV, "-D", "MODE=assembly"],
            "kernels.py:19: error: tl.inline_asm_elementwise is not supported on RISC-V\n    x =",
        ),
        (
            [*SCALE, *RISCV, "-D", "MODE=bessel"],
            "kernels.py:21: error: the library function __nv_cyl_bessel_i0f is not supported",
        ),
    ],
)
def test_mistakes(workshop, capsys, arguments, message):
    assert workshop.vxtriton(*arguments) == 1
    assert message in capsys.readouterr().err
    assert written() == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "error: kernels.py has no kernel"),
        ("\ndef f(:\n", "kernels.py:2: error: invalid syntax"),
        ("\n\nimport absent\n", "kernels.py:3: error: ModuleNotFoundError: No module named"),
        ("raise SystemExit(0)\n", "kernels.py:1: error: SystemExit"),
    ],
)
def test_files_that_give_no_kernel(workshop, capsys, text, message):
    Path("kernels.py").write_text(text)
    assert workshop.vxtriton("kernels.py") == 1
    assert message in capsys.readouterr().err


def test_the_users_own_c_file_is_not_replaced(workshop, capsys):
    Path("scale.c").write_text("int main() {}")
    assert workshop.vxtriton(*SCALE) == 1
    assert "will not replace 'scale.c'" in capsys.readouterr().err
    assert written() == ["scale.c"] and Path("scale.c").read_text() == "int main() {}"
