"""Compiles kernels with vxtriton and calls them from C programs, on NumPy arrays."""

import inspect
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from vxcc import toolchain
from vxtriton import cli

HERE = Path(__file__).parent
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-Wno-unused-function"]


def type_of(argument):
    """Triton's name for an argument's type. A pair gives the name itself: (array, "bf16")."""
    if isinstance(argument, tuple):
        value, name = argument
    else:
        value = argument
        dtype = np.dtype({int: "i4", float: "f4"}.get(type(value)) or np.asarray(value).dtype)
        name = "i1" if dtype.kind == "b" else f"{dtype.kind}{dtype.itemsize * 8}".replace("f", "fp")
    return value, "*" * isinstance(value, np.ndarray) + name


class Workshop:
    """One test's folder, and the tools that work in it."""

    def __init__(self, folder):
        self.folder = folder
        self.stdout = ""

    def vxtriton(self, *arguments):
        """Runs the command in this process, which saves importing Triton again."""
        path, modules = list(sys.path), set(sys.modules)
        try:
            return cli.main([str(argument) for argument in arguments])
        finally:
            sys.path[:] = path
            for name in set(sys.modules) - modules:
                if (getattr(sys.modules[name], "__file__", "") or "").startswith(str(self.folder)):
                    del sys.modules[name]

    def link_for_riscv(self, *inputs):
        flags = ["--target=riscv64-linux-gnu", "-static", "-fuse-ld=lld", f"-I{HERE}", *WARNINGS]
        flags += [f"--gcc-toolchain={toolchain.root()}/toolchain/debian/usr"]
        command = [toolchain.llvm_program("clang"), *flags, *inputs, "-lm", "-o", "program"]
        subprocess.run(command, check=True)

    def link_for_vortex(self, *inputs):
        flags = [f"-I{HERE}", *WARNINGS]
        subprocess.run([toolchain.program("vxcc"), *flags, *inputs, "-o", "program"], check=True)

    def execute(self, machine, extensions=""):
        """Runs the program under QEMU with a VLEN (0 for no vectors), or on a named backend."""
        if isinstance(machine, str):
            command, environment = ["./program"], os.environ | {"VORTEX_DRIVER": machine}
        else:
            # Lanes that the code says it does not care about are filled with ones.
            vectors = f"v=true,vext_spec=v1.0,vlen={machine},rvv_ta_all_1s=true,rvv_ma_all_1s=true"
            cpu = f"rv64,{vectors if machine else 'v=false'}{extensions}"
            command, environment = ["qemu-riscv64", "-cpu", cpu, "./program"], None
        return subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=300, check=False
        )

    def build(self, kernel, grid, arguments, constants, options):
        """Makes a program that calls the kernel once. Returns the arrays, by file name."""
        values, types = zip(*map(type_of, arguments)) if arguments else ((), ())
        definitions = [f"-D{name}={value}" for name, value in constants.items()]
        naming = ["-n", kernel.__name__, "-on", "kernel", "-s", ",".join(types), "-g", str(grid)]
        assert self.vxtriton(inspect.getfile(kernel.fn), *naming, *definitions, *options) == 0

        names = {id(v): f"a{n}" for n, v in enumerate(values) if isinstance(v, np.ndarray)}
        arrays = {names[id(v)]: v for v in values if id(v) in names}
        is_vortex = "vortex" in options
        call = ["NULL"] * is_vortex + [names.get(id(v)) or str(v).lower() for v in values]
        lines = [
            *('#include "kernel.h"', '#include "Buffers.h"', "int main(void) {"),
            *(f'Buffer {name} = load("{name}", {a.nbytes});' for name, a in arrays.items()),
            f'check(kernel({", ".join(call)}), "the kernel");',
            *(f'save("{name}.out", {name}, {a.nbytes});' for name, a in arrays.items()),
            "}",
        ]
        Path("main.c").write_text("\n".join(lines))
        for name, array in arrays.items():
            Path(name).write_bytes(array.tobytes())
        if is_vortex:
            self.link_for_vortex("main.c", "kernel.c")
        else:
            self.link_for_riscv("main.c", "kernel.o")
        return arrays

    def launch(self, kernel, grid, arguments, constants, options, machines):
        """Updates the arrays in place. All the machines must give the same bytes."""
        arrays = self.build(kernel, grid, arguments, constants, options)
        outcomes = []
        for machine in machines:
            result = self.execute(machine)
            assert result.returncode == 0, f"on {machine}: {result.stderr}"
            outcomes.append([Path(f"{name}.out").read_bytes() for name in arrays])
            assert outcomes[-1] == outcomes[0], f"{machine} differs from {machines[0]}"
            self.stdout = result.stdout
        for array, content in zip(arrays.values(), outcomes[0]):
            array[...] = np.frombuffer(content, array.dtype).reshape(array.shape)


@pytest.fixture
def workshop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "cache"))
    return Workshop(tmp_path)


@pytest.fixture
def rvv(workshop):
    """rvv(kernel, grid, *arguments, **constants) runs at VLEN 128 and 256.

    It fails if a loop that should be vectorised is not, unless `may_stay_scalar` excuses that.
    """

    def launch(kernel, grid, *arguments, options=(), may_stay_scalar=False, **constants):
        strictness = [] if may_stay_scalar else ["--clang-flag=-Werror=pass-failed"]
        options = ["-t", "rv64gcv", *strictness, *options]
        workshop.launch(kernel, grid, arguments, constants, options, machines=[128, 256])

    return launch


@pytest.fixture
def rng():
    return np.random.default_rng(7)
