#!/usr/bin/env python3
"""Writes Tables.h, the tables of the maths library. Needs mpmath and clang-format.

The header is checked in, so the build does not run this script.
"""

import struct
import subprocess
from pathlib import Path

import mpmath as mp  # type: ignore

BITS = 7
SIZE = 2**BITS
#: The logarithm's intervals are equally wide in the bits of a double. 1 is in the middle of one.
WIDTH = 2 ** (52 - BITS)
START = 0x3FF0_0000_0000_0000 - 75 * WIDTH - WIDTH // 2

HEADER = f"""\
// Written by tabulate.py.
#pragma once

#include <stdint.h>

namespace vx::device {{

inline constexpr int kTableBits = {BITS};
inline constexpr int kTableSize = {SIZE};

/// The bits of the number near sqrt(1/2) where the first interval starts.
inline constexpr uint64_t kLogTableStart = {START:#x};

/// Any number of the interval times `inverse` is within 2^-7 of 1, by a distance that is exact in
/// double. The others add up to -log(inverse), and the first of them is a multiple of 2^-42.
struct LogPoint {{
  double inverse, logHead, logRest;
}};

/// 2^(index / kTableSize) = value * (1 + relativeRest)
struct ExpPoint {{
  double value, relativeRest;
}};
"""


def log_point(index: int) -> list[mp.mpf]:
    first = START + index * WIDTH
    low, high = struct.unpack("2d", struct.pack("2Q", first, first + WIDTH))
    # A product is then a multiple of 2^-60, since numbers below 1 have one more place.
    places = 2**BITS if low < 1 else 2 ** (BITS + 1)
    inverse = mp.nint(places * 2 / (low + high)) / places
    if max(abs(end * inverse - 1) for end in (low, high)) > 2**-BITS:
        raise ValueError(f"interval {index} is too wide")
    head = mp.nint(-mp.log(inverse) * 2**42) / 2**42
    return [inverse, head, -mp.log(inverse) - head]


def exp_point(index: int) -> list[mp.mpf]:
    exact = mp.power(2, mp.mpf(index) / SIZE)
    return [exact, exact / float(exact) - 1]


def table(name: str, rows: list[list[mp.mpf]]) -> str:
    items = "".join(f"{{{', '.join(float(value).hex() for value in row)}}}," for row in rows)
    return f"inline constexpr {name} k{name}s[] = {{{items}}};\n"


def turns_per_radian() -> str:
    count = 21
    with mp.workprec(64 * count + 64):
        bits = int(mp.ldexp(1 / (2 * mp.pi), 64 * (count - 1)))
    words = ", ".join(hex(bits >> 64 * place & 2**64 - 1) for place in reversed(range(count)))
    return (
        "/// 1 / (2 pi) in base 2^64, from its whole part on.\n"
        f"inline constexpr uint64_t kTurnsPerRadian[] = {{{words}}};\n"
    )


def main() -> None:
    mp.mp.dps = 50
    tables = [
        table("LogPoint", [log_point(index) for index in range(SIZE)]),
        table("ExpPoint", [exp_point(index) for index in range(SIZE)]),
        turns_per_radian(),
    ]
    path = Path(__file__).with_name("Tables.h")
    path.write_text("\n".join([HEADER, *tables, "} // namespace vx::device\n"]))
    subprocess.run(["clang-format", "-i", path], check=True)


if __name__ == "__main__":
    main()
