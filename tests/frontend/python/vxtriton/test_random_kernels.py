"""Random kernels on rv64gcv against the same statements in NumPy.

They mix changes of shape, memory and nested control flow, which is where fusing loops and sharing
tiles could go wrong. VXTRITON_RANDOM_KERNELS sets how many there are.
"""

import os
import random
import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

VARIABLES = ["a", "b", "c", "d"]
SHAPES = [(2, 4, 8), (16, 2, 2), (4, 1, 16), (2, 16, 2)]

# Each has Triton's spelling and NumPy's. All variables are 8 x 8 tensors of int32.
EXPRESSIONS = [
    ("{x} + {y} * 3",) * 2,
    ("({x} ^ {y} >> 3) - n",) * 2,
    ("{x} + n",) * 2,
    ("{x}.T + {y}",) * 2,
    ("{x}.T.T.T",) * 2,
    ("tl.where({x} < {y}, {x}, at)", "np.where({x} < {y}, {x}, at)"),
    (
        "{x}.reshape({shape}).permute({order}).reshape(8, 8) + 1",
        "{x}.reshape({shape}).transpose({order}).reshape(8, 8) + 1",
    ),
    ("{y} + tl.sum({x}, {axis}, True)", "{y} + {x}.sum({axis}, 'i4', keepdims=True)"),
    ("{y} - tl.max({x} + {y}, {axis})[:, None]", "{y} - ({x} + {y}).max({axis})[:, None]"),
    ("tl.cumsum({x}, {axis})", "{x}.cumsum({axis}, 'i4')"),
    (
        "tl.join({x}.reshape(32, 2).split()[1], {y}.reshape(32, 2).split()[0]).reshape(8, 8)",
        "np.stack([{x}.ravel()[1::2], {y}.ravel()[::2]], 1).reshape(8, 8)",
    ),
    ("tl.gather({x}, {y} & 7, {axis})", "np.take_along_axis({x}, {y} & 7, {axis})"),
    (
        "tl.dot({x}.to(tl.int8), {y}.to(tl.int8), {target}, out_dtype=tl.int32)",
        "{x}.astype('i1').astype('i4') @ {y}.astype('i1') + {target}",
    ),
    ("tl.load(memory + ({x} & 255))", "memory[{x} & 255]"),
    (
        "tl.load(memory + (at.T + n * 7) % 61, {x} > 0, {y})",
        "np.where({x} > 0, memory[(at.T + n * 7) % 61], {y})",
    ),
]
STATEMENTS = [
    *((f"{{target}} = {ours}", f"{{target}} = {theirs}") for ours, theirs in EXPRESSIONS),
    ("{x}, {y} = {y}, {x}",) * 2,
    ("n += 1",) * 2,
    ("tl.store(memory + at + {offset}, {x})", "memory[at + {offset}] = {x}"),
]
HEADINGS = ["for _ in range(count):", "if n % 3 == 1:", "while n % 4 != 0:"]


def random_block(generator, depth, length):
    """Pairs of lines."""
    for _ in range(length):
        if depth < 2 and generator.random() < 0.25:
            heading = generator.choice(HEADINGS)
            body = [*random_block(generator, depth + 1, generator.randint(1, 4))]
            if heading.startswith("while"):
                # The body may add to n, so the count of turns is kept apart.
                turns = f"turns{depth}"
                yield (f"{turns} = n",) * 2
                heading, body = (
                    heading.replace("n %", f"{turns} %"),
                    [*body, (f"{turns} += 1",) * 2],
                )
            yield (heading,) * 2
            yield from (("    " + ours, "    " + theirs) for ours, theirs in body)
            continue
        fields = dict(zip("xy", generator.sample(VARIABLES, 2)))
        fields["target"] = generator.choice(VARIABLES)
        fields["shape"], fields["order"] = generator.choice(SHAPES), generator.sample(range(3), 3)
        fields["axis"], fields["offset"] = generator.randrange(2), generator.randrange(192)
        yield tuple(text.format(**fields) for text in generator.choice(STATEMENTS))


@pytest.mark.parametrize("seed", range(int(os.environ.get("VXTRITON_RANDOM_KERNELS", "8"))))
def test_random_kernel(rvv, rng, seed):
    ours, theirs = zip(*random_block(random.Random(seed), 0, 12))
    body = [
        "at = tl.arange(0, 64).reshape(8, 8)",
        *(f"{name} = tl.load(state + {64 * row} + at)" for row, name in enumerate(VARIABLES)),
        *ours,
        *(f"tl.store(state + {64 * row} + at, {name})" for row, name in enumerate(VARIABLES)),
    ]
    head = "import triton\nimport triton.language as tl\n@triton.jit\n"
    Path("mix.py").write_text("\n    ".join([head + "def mix(state, memory, n, count):", *body]))

    state, memory = rng.integers(-999, 999, (4, 8, 8), "i4"), rng.integers(-999, 999, 256, "i4")
    scope = {"np": np, "at": np.arange(64, dtype="i4").reshape(8, 8), "n": 1, "count": 3}
    scope |= dict(zip(VARIABLES, state.copy()), memory=memory.copy())
    exec("\n".join(theirs), scope)  # noqa: S102 (the statements are the ones above)

    kernel = runpy.run_path(str(Path("mix.py").absolute()))["mix"]
    rvv(kernel, 1, state, memory, 1, 3, may_stay_scalar=True)
    assert_array_equal(state, [scope[name] for name in VARIABLES])
    assert_array_equal(memory, scope["memory"])
