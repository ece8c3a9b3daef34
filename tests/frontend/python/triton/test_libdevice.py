"""tl.extra.libdevice, whose functions come from vxcc's device library."""

import ast
import inspect
import re
import subprocess

import pytest
import torch
import torch_vortex  # noqa: F401
import triton
import triton.language as tl
from triton.language.extra import libdevice
from triton.language.extra.cuda import libdevice as declarations
from vxcc import toolchain

IR_TYPES = {"fp32": "float", "fp64": "double", "int1": "i32"}


def ir_type(node):
    name = node.args[0].value
    return IR_TYPES.get(name, re.sub("u?int", "i", name))


def declared_signatures():
    """Triton declares each function in a table from its parameters to its symbol and result."""
    for table in ast.walk(ast.parse(inspect.getsource(declarations))):
        if isinstance(table, ast.Dict):
            for parameters, entry in zip(table.keys, table.values, strict=True):
                symbol, result = entry.elts
                yield symbol.value, (ir_type(result), *map(ir_type, parameters.elts))


def defined_signatures():
    command = [
        toolchain.root() / "toolchain/build/bin/llvm-dis",
        toolchain.library("vxcc/device.bc"),
        "-o",
        "-",
    ]
    library = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    types = re.compile(r"\b(float|double|i\d+|ptr)\b")
    for result, symbol, parameters in re.findall(r"define .*?(\w+) @(__nv_\w+)\((.*)", library):
        yield symbol, (result, *types.findall(re.sub(r"range\(.*?\)", "", parameters)))


def test_every_function_is_defined_with_its_signature():
    declared = set(declared_signatures())
    assert len(declared) > 250
    assert declared - set(defined_signatures()) == set()


@triton.jit
def apply(FUNCTION: tl.constexpr, source, result):
    index = tl.arange(0, 128)
    tl.store(result + index, getattr(libdevice, FUNCTION)(tl.load(source + index)))


REFERENCES = {
    "asin": torch.asin,
    "erfinv": torch.erfinv,
    "log1p": torch.log1p,
    "cyl_bessel_i0": torch.special.i0,
    "rint": torch.round,
}


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("name", REFERENCES)
def test_values(name, dtype):
    x = torch.linspace(-0.99, 0.99, 128, dtype=dtype)
    result = torch.empty_like(x, device="vortex")
    apply[(1,)](name, x.to("vortex"), result, extern_libs={"libdevice": "/no/such/libdevice.bc"})
    torch.testing.assert_close(result.cpu(), REFERENCES[name](x))
