"""The constants of newer Tritons, rewritten for LLVM 22."""

import pytest
from triton_vortex.float_literals import downgrade


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("fadd float %0, 1.000000e-01", "fadd float %0, 0x3FB99999A0000000"),
        ("fadd double %0, 1.000000e-01", "fadd double %0, 0x3FB999999999999A"),
        ("fmul half %0, -1.000000e-01", "fmul half %0, 0xHAE66"),
        ("fmul bfloat %0, 1.000980e-01", "fmul bfloat %0, 0xR3DCD"),
        ("ret float f0x3FB8AA3B", "ret float 0x3FF7154760000000"),
        ("ret float f0x00000001", "ret float 0x36A0000000000000"),
        ("ret half -0.000000e+00", "ret half 0xH8000"),
        ("phi half [ -inf, %1 ], [ +inf, %2 ]", "phi half [ 0xHFC00, %1 ], [ 0xH7C00, %2 ]"),
        ("splat (float -qnan)", "splat (float 0xFFF8000000000000)"),
        ("<half +nan(0x1), half +snan(0x2)>", "<half 0xH7E01, half 0xH7C02>"),
        ("ret float +snan(0x1)", "ret float 0x7FF0000020000000"),
        ("@f(half 1.0, double 1.0)", "@f(half 0xH3C00, double 0x3FF0000000000000)"),
        ("fadd half %float, 1.0", "fadd half %float, 0xH3C00"),
    ],
)
def test_constants_follow_their_types(new, old):
    assert downgrade(f"  {new}\n") == f"  {old}\n"


@pytest.mark.parametrize(
    "line",
    [
        '  call float asm "add.f32 $0, 1.5, -inf;", "=f"()',
        '@text = constant [9 x i8] c"half 1.0\\00"',
        "  %x.1.0 = fadd float %inf, %f0x10 ; 1.0",
        "  ret float 0x3FB99999A0000000",
        "declare nofpclass(nan ninf) float @f()",
    ],
)
def test_other_text_stays(line):
    assert downgrade(line) == line
