#!/usr/bin/env python3
"""Writes Coefficients.h, the polynomials of the maths library. Needs mpmath and clang-format.

Each is a Chebyshev fit, which comes within a bit or so of the minimax polynomial. The header is
checked in, so the build does not run this script.
"""

import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

import mpmath as mp  # type: ignore

Function = Callable[[mp.mpf], mp.mpf]

PIECE_TERMS = 20
PIECE_BITS = 55

HEADER = """\
// Written by fit.py. Coefficients go from the highest power to the lowest.
#pragma once

#include "runtime/device/math/Polynomial.h"

namespace vx::device {
"""


def fit(function: Function, low: float, high: float, terms: int) -> tuple[str, int]:
    """Returns the coefficients as C++, and the number of bits to which the fit is correct."""
    coefficients = mp.chebyfit(function, [low, high], terms)
    samples = [low + (high - low) * (i + mp.mpf(0.5)) / 200 for i in range(200)]
    error = max(abs(mp.polyval(coefficients, x) / function(x) - 1) for x in samples)
    return ", ".join(float(c).hex() for c in coefficients), int(-mp.log(error, 2))


def polynomial(
    name: str, what: str, function: Function, low: float, high: float, terms: int
) -> str:
    coefficients, bits = fit(function, low, high, terms)
    return f"/// {what}, to {bits} bits.\ninline constexpr double {name}[] = {{{coefficients}}};\n"


def piecewise(name: str, what: str, function: Function, edges: Sequence[float]) -> str:
    def piece(low: float, high: float) -> str:
        centre = (low + high) / 2
        coefficients, bits = fit(
            lambda t: function(centre + t), low - centre, high - centre, PIECE_TERMS
        )
        if bits < PIECE_BITS:
            raise ValueError(f"{name} has only {bits} bits from {low} to {high}")
        return f"{{{high}, {centre}, {{{coefficients}}}}},"

    pieces = "".join(map(piece, edges, edges[1:]))
    return f"/// {what}.\ninline constexpr Piece {name}[] = {{{pieces}}};\n"


def odd(function: Function) -> Function:
    """The function P for which function(x) = x P(x^2)."""
    return lambda square: function(mp.sqrt(square)) / mp.sqrt(square)


def exp2_slope(x: mp.mpf) -> mp.mpf:
    return mp.ln2 * mp.hyp1f1(1, 2, x * mp.ln2)


def exp_tail(r: mp.mpf) -> mp.mpf:
    return mp.hyp1f1(1, 3, r) / 2


def log2_ratio(s: mp.mpf) -> mp.mpf:
    return 2 * mp.atanh(s) / mp.ln2


def erfcx(x: mp.mpf) -> mp.mpf:
    return mp.exp(x * x) * mp.erfc(x)


def inverse_erf_ratio(u: mp.mpf) -> mp.mpf:
    x = mp.sqrt(-mp.expm1(-u * u))
    log_complement = -u * u - mp.log1p(x)
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_complement, u, solver="newton") / x


def main() -> None:
    mp.mp.dps = 50
    tables = [
        polynomial("kExp2", "(2^x - 1) / x for |x| <= 1/2", exp2_slope, -0.5, 0.5, 7),
        polynomial("kExp2Minus1", "The same", exp2_slope, -0.5, 0.5, 8),
        polynomial(
            "kLog2",
            "log2((1 + s) / (1 - s)) / s in s^2, for |s| <= 0.172",
            odd(log2_ratio),
            0,
            0.172**2,
            5,
        ),
        polynomial("kLog2ForPowers", "The same", odd(log2_ratio), 0, 0.172**2, 6),
        polynomial(
            "kLogRatioTail",
            "(log((1 + s) / (1 - s)) - 2 s) / s^3 in s^2, for |s| <= 0.172",
            lambda square: (odd(mp.atanh)(square) - 1) * 2 / square,
            0,
            0.172**2,
            8,
        ),
        polynomial(
            "kLogTail",
            "(log(1 + r) - r + r^2 / 2) / (-r^3 / 2) for |r| <= 2^-7",
            lambda r: -2 * mp.hyp2f1(1, 3, 4, -r) / 3,
            -(2**-7),
            2**-7,
            7,
        ),
        polynomial("kExpTail", "(exp(r) - 1 - r) / r^2 for |r| <= 0.003", exp_tail, -3e-3, 3e-3, 4),
        polynomial("kExpWideTail", "The same for |r| <= 0.347", exp_tail, -0.347, 0.347, 11),
        polynomial("kSine", "sin(x) / x in x^2, for |x| <= 1.58", odd(mp.sin), 0, 1.58**2, 6),
        polynomial("kArctangent", "atan(x) / x in x^2, for |x| <= 1", odd(mp.atan), 0, 1, 12),
        polynomial(
            "kArctangentTail",
            "(atan(x) - x) / x^3 in x^2, for |x| <= 0.415",
            lambda square: (odd(mp.atan)(square) - 1) / square,
            0,
            0.415**2,
            12,
        ),
        polynomial(
            "kErfTail",
            "(erf(x) - 2 x / sqrt(pi)) / x^3 in x^2, for |x| <= 1",
            lambda square: (odd(mp.erf)(square) - 2 / mp.sqrt(mp.pi)) / square,
            0,
            1,
            12,
        ),
        polynomial(
            "kLogGammaTail",
            "(log(gamma(2 + t)) - (1 - euler) t) / t^2 for |t| <= 1/2",
            lambda t: (mp.loggamma(2 + t) - (1 - mp.euler) * t) / t**2,
            -0.5,
            0.5,
            20,
        ),
        polynomial(
            "kLog2Erfc",
            "log2(erfc(x)) / x for 0 <= x <= 4",
            lambda x: mp.log(mp.erfc(x), 2) / x,
            0,
            4,
            15,
        ),
        piecewise("kErfcx", "erfcx(x) for 0 <= x <= 8", erfcx, [0, 1, 2.5, 4.5, 6, 8]),
        piecewise(
            "kInverseErf",
            "erfinv(x) / x in u = sqrt(-log(1 - x^2)), for 0 <= u <= 28",
            inverse_erf_ratio,
            [0, 1, 1.75, 2.5, 3.5, 5, 7.5, 11.5, 18, 28],
        ),
    ]
    path = Path(__file__).with_name("Coefficients.h")
    path.write_text("\n".join([HEADER, *tables, "} // namespace vx::device\n"]))
    subprocess.run(["clang-format", "-i", path], check=True)


if __name__ == "__main__":
    main()
