"""Writes random kernels whose lanes take different paths. A seed gives one kernel, always the same.

A kernel alternates between code that the whole block runs together, which may hold barriers, and
regions of free control flow, in which a goto may lead to any label of the region, into loops too.
Every loop and goto burns fuel, so all of them end. The arithmetic is exact on host and device.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace

INTEGERS = ["a", "b", "c"]
FLOATS = ["f", "g"]
ROUNDINGS = ["floorf", "ceilf", "truncf", "rintf", "roundf"]
LOCALS = """\
  unsigned a = t * 2654435761u >> 9, b = t ^ u, c = u >> 3, w = u, fuel = 40;
  unsigned i0 = 0, i1 = 0, i2 = 0, i3 = 0, i4 = 0, k0 = 0, k1 = 0, k2 = 0, local[4] = {};
  float f = t, g = 0.25f;
"""
RESULT = (
    "return a ^ b * 3 ^ c * 5 ^ w ^ local[a & 3] ^ unsigned(int(f * 4)) ^ unsigned(int(g)) * 7;"
)


@dataclass(frozen=True)
class Scope:
    depth: int
    jumps: tuple[str, ...] = ()
    labels: list[str] = field(default_factory=list)


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.seed = seed
        self.helpers: list[str] = []
        self.unplaced: list[str] = []
        self.label_count = 0
        # Some kernels branch mostly on uniform values, to mix the two kinds in every way.
        self.uniform_share = self.random.choice([0.1, 0.4, 0.7])

    def pick(self, weighted: list[tuple[int, Callable[[], str]]]) -> str:
        weights, makers = zip(*weighted, strict=True)
        return self.random.choices(makers, weights)[0]()

    def integer(self) -> str:
        return self.random.choice(INTEGERS)

    def real(self) -> str:
        return self.random.choice(FLOATS)

    def number(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def uniform_condition(self) -> str:
        return f"({self.random.choice('uuw')} >> {self.number(0, 20)} & 1)"

    def condition(self) -> str:
        if self.random.random() < self.uniform_share:
            return self.uniform_condition()
        return self.pick(
            [
                (4, lambda: f"({self.integer()} >> {self.number(0, 12)} & 1)"),
                (2, lambda: f"({self.integer()} % {self.number(3, 9)} == {self.number(0, 2)})"),
                (1, lambda: f"(t {self.random.choice(['<', '>=', '=='])} {self.number(0, 70)})"),
                (1, lambda: f"({self.real()} {self.random.choice(['<', '>='])} {self.real()})"),
                (1, lambda: f"({self.condition()} && {self.condition()})"),
                (1, lambda: f"({self.condition()} || {self.condition()})"),
            ]
        )

    def real_assignment(self) -> str:
        value = self.pick(
            [
                (2, lambda: f"{self.condition()} ? {self.real()} + 0.75f : -{self.real()}"),
                (1, lambda: f"{self.condition()} ? 1.0f : {self.condition()} ? 0.0f : f"),
                (1, lambda: f"{self.random.choice(ROUNDINGS)}({self.real()} * 0.5f)"),
                (1, lambda: f"float({self.integer()} & 255) * 0.25f"),
                (1, lambda: f"float(fmax(double(f), double({self.condition()})))"),
            ]
        )
        return f"{self.real()} = {value};"

    def call(self) -> str:
        first, second = self.random.choice(self.helpers), self.random.choice(self.helpers)
        callee = self.random.choice([first, f"({self.condition()} ? {first} : {second})"])
        return f"{self.integer()} += {callee}({self.integer()} & 127, u);"

    def simple(self) -> str:
        target = self.integer()
        return self.pick(
            [
                (
                    4,
                    lambda: (
                        f"{target} = {target} * {self.number(1, 20) * 2 + 1} + {self.integer()};"
                    ),
                ),
                (2, lambda: f"{target} ^= {self.integer()} >> {self.number(1, 9)};"),
                (1, lambda: f"{target} = {self.condition()} ? {self.integer()} + 1 : ~{target};"),
                (1, lambda: f"local[{self.integer()} & 3] += {target};"),
                (1, lambda: f"w = w * 5 + {self.number(1, 99)};"),
                (3, self.real_assignment),
                (2 if self.helpers else 0, self.call),
            ]
        )

    def block(self, scope: Scope, jumps: tuple[str, ...] = ()) -> str:
        inner = replace(scope, depth=scope.depth - 1, jumps=tuple(sorted({*scope.jumps, *jumps})))
        statements = [self.statement(inner) for _ in range(self.number(1, 3))]
        return "{\n" + "\n".join(statements) + "\n}"

    def loop(self, scope: Scope) -> str:
        body = self.block(scope, ("break", "continue"))
        counter = f"i{scope.depth}"
        source = "u" if self.random.random() < self.uniform_share else self.integer()
        bound = f"({source} >> {self.number(0, 9)} & 3)"
        return self.random.choice(
            [
                f"for ({counter} = 0; {counter} < {bound}; ++{counter}) {body}",
                f"while (fuel && fuel-- && {self.condition()}) {body}",
                f"do {body} while ({self.condition()} && fuel && fuel--);",
            ]
        )

    def switch(self, scope: Scope) -> str:
        source = "u" if self.random.random() < self.uniform_share else self.integer()
        labels = [f"case {value}" for value in self.random.sample(range(8), self.number(2, 5))]
        labels.insert(self.number(0, len(labels)), "default")
        inner = replace(scope, depth=min(scope.depth, 2))
        cases = [
            f"{label}: {self.block(inner, ('break',))} {self.random.choice(['break;', ''])}"
            for label in labels
        ]
        return f"switch ({source} & 7) {{\n" + "\n".join(cases) + "\n}"

    def goto(self, scope: Scope) -> str:
        label = self.random.choice(scope.labels)
        # A label that is still unplaced lies ahead, so this jump cannot form a loop.
        guard = "" if label in self.unplaced else " && fuel && fuel--"
        return f"if ({self.condition()}{guard}) goto {label};"

    def tangle(self) -> str:
        """A few blocks that jump to each other at random, and are entered at several places."""
        first = self.label_count
        self.label_count += self.number(3, 6)
        *labels, end = [f"label{index}" for index in range(first, self.label_count)]

        def jump() -> str:
            return f"goto {self.random.choice(labels)};"

        entries = [f"if {self.condition()} {jump()}" for _ in range(self.number(1, 2))]
        blocks = [
            f"{label}: {self.simple()} if (!fuel || !--fuel) goto {end}; "
            f"if {self.condition()} {jump()} {self.random.choice([jump(), ''])}"
            for label in labels
        ]
        return "{\n" + "\n".join(entries + blocks) + f"\n{end}:; }}"

    def statement(self, scope: Scope) -> str:
        label = f"{self.unplaced.pop()}: " if self.unplaced and self.random.random() < 0.2 else ""
        nested = int(scope.depth > 0)
        return label + self.pick(
            [
                (8, self.simple),
                (4 * nested, lambda: f"if {self.condition()} {self.block(scope)}"),
                (
                    3 * nested,
                    lambda: f"if {self.condition()} {self.block(scope)} else {self.block(scope)}",
                ),
                (4 * nested, lambda: self.loop(scope)),
                (1 * nested, lambda: self.switch(scope)),
                (1 * nested, self.tangle),
                (
                    3 * bool(scope.jumps),
                    lambda: f"if {self.condition()} {self.random.choice(scope.jumps)};",
                ),
                (3 * bool(scope.labels), lambda: self.goto(scope)),
                (1, lambda: f"if ({self.integer()} % 7 == 0 && {self.condition()}) {RESULT}"),
            ]
        )

    def region(self, depth: int) -> str:
        count = self.random.choice([0, 0, 1, 2, 3])
        labels = [f"label{self.label_count + index}" for index in range(count)]
        self.label_count += count
        self.unplaced = list(labels)
        body = self.block(Scope(depth, labels=labels))
        rest, self.unplaced = self.unplaced, []
        return body + "".join(f"\n{label}:;" for label in rest)

    def together(self, depth: int) -> str:
        """Code that all threads that have not returned reach together."""

        def inner() -> str:
            return (
                "{\n"
                + "\n".join(self.together(depth - 1) for _ in range(self.number(1, 3)))
                + "\n}"
            )

        def loop_with_continue() -> str:
            tail = f"if {self.condition()} continue; {self.region(1)}"
            return f"{counter} = 0; while ({counter}++ < 3) {{ {inner()} {tail} }}"

        counter = f"k{depth}"
        bit = f"(u >> {self.number(0, 20)} & 1)"
        return self.pick(
            [
                (5, lambda: self.region(self.number(2, 4))),
                (
                    2,
                    lambda: (
                        f"{self.integer()} += exchange(shared, t, {self.integer()}, {self.number(1, 71)});"
                    ),
                ),
                (1, lambda: f"{self.integer()} += countAtBarrier({self.condition()});"),
                (
                    2 * bool(depth),
                    lambda: f"for ({counter} = 0; {counter} <= {bit}; ++{counter}) {inner()}",
                ),
                (1 * bool(depth), loop_with_continue),
                (1 * bool(depth), lambda: f"if {bit} {inner()} else {inner()}"),
            ]
        )

    def helper(self) -> str:
        name = f"helper{self.seed}_{len(self.helpers)}"
        inlining = self.random.choice(["__noinline__ ", ""])
        recursion = self.random.choice(["", "", f"if (t > 8) a += {name}(t / 5, u) * b;\n"])
        body = self.region(2)
        self.helpers.append(name)
        return (
            f"static {inlining}__host__ __device__ unsigned {name}(unsigned t, unsigned u) {{\n"
            f"{LOCALS}{body}\n{recursion}{RESULT}\n}}\n"
        )

    def kernel(self) -> str:
        helpers = "".join(self.helper() for _ in range(self.number(0, 2)))
        body = "\n".join(self.together(2) for _ in range(self.number(1, 3)))
        return (
            f"{helpers}static __host__ __device__ unsigned body{self.seed}"
            f"(unsigned t, unsigned u, Shared &shared) {{\n{LOCALS}{body}\n{RESULT}\n}}\n"
        )


def program(seeds: range) -> str:
    """A program that checks the kernels of these seeds, and prints how many agreed."""
    kernels = "\n".join(Writer(seed).kernel() for seed in seeds)
    checks = "".join(f"  agreed += agrees<body{seed}>({seed});\n" for seed in seeds)
    return (
        f'#include "harness.cuh"\n\n{kernels}\n'
        f'int main() {{\n  int agreed = 0;\n{checks}  std::printf("%d\\n", agreed);\n}}\n'
    )
