"""Writes random kernels whose lanes wait for each other. A seed gives one kernel, always the same.

A kernel is first a plan: the steps that a group of threads takes together, such as shuffles, locks
and messages, or a split into smaller groups with plans of their own. A plan is valid by CUDA's rules
and has one result. It is then written out so that the members of a group get to their steps by
different ways: on two sides of a branch, in different iterations, or inside different functions.

Most kernels are small. In a large one, a hazard that the compiler has found hides those it has not.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

FULL = "0xffffffffu"
WHOLE_WARPS = [(32, 1, 1), (64, 1, 1), (16, 2, 1), (16, 4, 1), (48, 2, 1), (8, 4, 2), (4, 8, 3)]
RAGGED = [(40, 1, 1), (20, 3, 1), (7, 5, 2), (33, 2, 1), (5, 1, 1), (1, 9, 5)]
LOCKS = [
    ("lockBySwap", "unlock"),
    ("lockAfterLooking", "unlock"),
    ("lockWithLimit", "unlock"),
    ("lockByBit", "unlockByCounting"),
    ("lockByTicket", "unlockByCounting"),
]
WAITS = ["await", "await", "awaitThroughArray", "awaitPlainly"]
PARAMETERS = "unsigned v, unsigned mask, unsigned members, unsigned turn"
# The harness has this many locks, and slots for as many steps in two nested loops.
MAX_STEPS, MAX_TURNS, MAX_LOOPS = 16, 3, 2


@dataclass(frozen=True)
class Names:
    """The expressions that stand for a group in the code."""

    mask: str
    members: str  # The lanes of the mask that exist and have not exited.
    turn: str = "0"  # Numbers the iterations of the plan's loops.
    together: bool = True  # Whether the whole block is at this very place.
    depth: int = 0


@dataclass(frozen=True)
class Group:
    """What a plan may take for granted."""

    is_block: bool
    is_whole_warp: bool
    loops: int = 0


Step = Callable[[Names], str]


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.seed = seed
        self.functions: list[str] = []
        self.serial = 0
        self.resources = 0
        self.budget = self.random.choice([1, 1, 2, 2, 3, 4, 6, 9])
        self.detour_share = self.random.choice([0.15, 0.4, 0.6])
        self.call_weight = self.random.choice([0, 0, 2])

    def fresh(self, stem: str) -> str:
        self.serial += 1
        return f"{stem}{self.seed}_{self.serial}"

    def resource(self) -> int:
        self.resources += 1
        assert self.resources <= MAX_STEPS
        return self.resources - 1

    def slot(self) -> Callable[[Names], str]:
        first = self.resource() * MAX_TURNS**MAX_LOOPS
        return lambda names: f"{first} + {names.turn}"

    def lanes(self) -> str:
        regular = [0xFFFF, 0xFFFF0000, 0x55555555, 0xFF00FF, 1, 1 << 31]
        return hex(self.random.choice([*regular, self.random.getrandbits(32)])) + "u"

    def condition(self) -> str:
        """One on which lanes may differ, though many look as if they would not."""
        bit = self.random.randint(3, 20)
        return self.random.choice(
            [
                f"v >> {bit} & 1",
                f"v >> {bit} & 1",
                f"t.lane < {bit}",
                "t.x < 32",
                "t.x / 32 == 1",
                "t.y == 0",
                "t.y & 1",
                "t.uniform % 64 + t.x < 64",
                f"t.uniform >> {bit} & 1",
            ]
        )

    def work(self) -> str:
        return self.random.choice(["", f"v = mix(v, {self.random.randint(1, 999)});\n"])

    # The steps of a plan.

    def plan(self, group: Group) -> list[Step]:
        kinds: list[tuple[int, Callable[[Group], Step]]] = [
            (8, self.exchange),
            (2, self.exchange_through_memory),
            (3, self.lock),
            (1, self.lock_together),
            (1, self.retry),
            (3, self.chain),
            (1, self.look_back),
            (1, self.collect),
            (1, self.wait_by_vote),
            (1, self.pair_active_lanes),
            (1, self.uneven_masks),
            (4, self.split),
            (2, self.choose),
            (2 * (group.loops < MAX_LOOPS), self.repeat),
            (3 * group.is_block, self.barrier),
            (2 * group.is_whole_warp, self.branch_on_broadcast),
        ]
        weights, makers = zip(*kinds, strict=True)
        steps = [self.exchange(group)] if self.budget <= 0 and self.random.random() < 0.7 else []
        for _ in range(self.random.randint(1, 3)):
            if self.budget > 0:
                self.budget -= 1
                steps.append(self.random.choices(makers, weights)[0](group))
        return steps

    def exchange(self, group: Group) -> Step:
        forms = [
            ["shuffle({mask}, v, lowest({members}))", "shuffleFloat({mask}, v, lowest({members}))"],
            ["shuffle({mask}, v, next({members}, t.lane))"],
            ["ballot({mask}, v >> 9 & 1)"],
            ["anyOf({mask}, v % 16 == 0)"],
            ["matching({mask}, v >> 30)"],
            ["sumOf({mask}, v)"],
        ]
        if group.is_whole_warp:
            forms += [[f"butterfly(t, {{mask}}, v, {self.random.randint(1, 31)})"]] * 3
        alike = self.random.choice(forms)
        return lambda names: f"v = mix(v, {self.random.choice(alike).format(**vars(names))});\n"

    def exchange_through_memory(self, _: Group) -> Step:
        slot = self.slot()
        return lambda names: (
            f"post(t, {slot(names)}, v);\nsyncLanes({names.mask});\n"
            f"v = mix(v, t.message({slot(names)}, next({names.members}, t.lane)));\n"
        )

    def barrier(self, _: Group) -> Step:
        slot = self.slot()

        def write(names: Names) -> str:
            sync = "syncAligned();" if names.together else "syncAnywhere();"
            if names.together and self.random.random() < 0.3:
                sync = "v += countAtBarrier(v >> 7 & 1);"
            other = f"t.memory->messages[{slot(names)}][t.rank / 2]"
            return f"post(t, {slot(names)}, v);\n{sync}\nv = mix(v, {other});\n"

        return write

    def lock(self, _: Group) -> Step:
        lock = self.resource()
        take, release = self.random.choice(LOCKS)
        text = f"{take}(t, {lock});\naddUnderLock(t, {lock}, v);\n{release}(t, {lock});\n"
        guard = self.random.choice(["true", self.condition()])
        return lambda _: f"if ({guard}) {{\n{text}}}\n"

    def lock_together(self, group: Group) -> Step:
        lock = self.resource()
        inner = self.plan(replace(group, is_block=False))

        def write(names: Names) -> str:
            return (
                f"lockTogether(t, {lock}, {names.mask}, {names.members});\n"
                f"{self.write(inner, replace(names, together=False))}"
                f"if (t.lane == lowest({names.members})) addUnderLock(t, {lock}, v);\n"
                f"syncLanes({names.mask});\n"
                f"if (t.lane == highest({names.members})) unlock(t, {lock});\n"
            )

        return write

    def retry(self, _: Group) -> Step:
        lock = self.resource()
        return lambda _: f"addByRetrying(t, {lock}, v);\n"

    def chain(self, _: Group) -> Step:
        slot = self.slot()
        side, nearest = self.random.choice([("below", "highest"), ("above", "lowest")])

        def write(names: Names) -> str:
            earlier = f"{side}({names.members}, t.lane)"
            wait = f"{self.random.choice(WAITS)}(t, {slot(names)}, {nearest}({earlier}))"
            return f"if ({earlier}) v = mix(v, {wait});\npost(t, {slot(names)}, v);\n"

        return write

    def look_back(self, _: Group) -> Step:
        slot = self.slot()
        return lambda names: f"v = mix(v, lookBack(t, {slot(names)}, {names.members}, v));\n"

    def collect(self, _: Group) -> Step:
        """One member waits for the others' messages, and they for its word to begin."""
        slot = self.slot()
        return lambda names: (
            f"if (t.lane == lowest({names.members})) {{\npost(t, {slot(names)}, v);\n"
            f"v = mix(v, awaitAll(t, {slot(names)}, above({names.members}, t.lane)));\n"
            f"}} else {{\n"
            f"post(t, {slot(names)}, v + await(t, {slot(names)}, lowest({names.members})));\n}}\n"
        )

    def wait_by_vote(self, _: Group) -> Step:
        slot, lanes = self.slot(), self.lanes()
        return lambda names: (
            f"if (({lanes} >> t.lane & 1) && ({names.members} & ~{lanes}))\n"
            f"v = mix(v, awaitByVote(t, {slot(names)}, lowest({names.members} & ~{lanes}), "
            f"{names.mask} & {lanes}));\npost(t, {slot(names)}, v);\n"
        )

    def pair_active_lanes(self, _: Group) -> Step:
        """Which lanes are active is open, so the result is only whether the shuffle was right."""

        def shuffle(names: Names) -> str:
            source = f"next({names.mask}, t.lane)"
            return f"v += shuffle({names.mask}, t.lane * 7, {source}) != {source} * 7;\n"

        def write(names: Names) -> str:
            active = self.fresh("active")
            inner = replace(names, mask=active, members=active, together=False)
            return (
                f"{{\nconst unsigned {active} = activeLanes(t);\n{self.write([shuffle], inner)}}}\n"
            )

        return write

    def uneven_masks(self, _: Group) -> Step:
        """Some lanes meet among themselves at the very place where the others wait for them."""
        lanes = self.lanes()

        def write(names: Names) -> str:
            early = f"({lanes} >> t.lane & 1)"
            return (
                f"v = mix(v, sumOf({early} ? {names.mask} & {lanes} : {names.mask}, v));\n"
                f"if {early} v = mix(v, sumOf({names.mask}, v));\n"
            )

        return write

    def split(self, group: Group) -> Step:
        """Into groups that do not meet each other, and that may have different plans."""
        part = replace(group, is_block=False, is_whole_warp=False)
        size, lanes = self.random.choice([2, 4, 8, 16]), self.lanes()
        chooser, side = self.random.choice(
            [
                (f"{{mask}} & tileOf(t.lane, {size})", f"t.lane & {size}"),
                (f"{{mask}} & tileOf(t.rank % 32, {size})", f"t.rank & {size}"),
                (
                    f"{{mask}} & ({lanes} >> t.lane & 1 ? {lanes} : ~{lanes})",
                    f"{lanes} >> t.lane & 1",
                ),
                ("matching({mask}, v >> 30)", "v >> 31"),
                ("ballot({mask}, v >> 31) ^ (v >> 31 ? 0 : {members})", "v >> 31"),
            ]
        )
        plans = [self.plan(part) for _ in range(self.random.randint(1, 2))]

        def write(names: Names) -> str:
            mask = self.fresh("mask")
            inner = replace(names, mask=mask, members=f"({names.members} & {mask})", together=False)
            text = self.write(plans[0], inner)
            if len(plans) == 2:
                text = f"if ({side}) {{\n{text}}} else {{\n{self.write(plans[1], inner)}}}\n"
            return f"{{\nconst unsigned {mask} = {chooser.format(**vars(names))};\n{text}}}\n"

        return write

    def choose(self, group: Group) -> Step:
        by_warp = self.random.random() < 0.6
        condition = (
            "t.rank / 32 == 1" if by_warp else f"t.uniform >> {self.random.randint(8, 20)} & 1"
        )
        inner = self.plan(replace(group, is_block=group.is_block and not by_warp))
        return lambda names: f"if ({condition}) {{\n{self.write(inner, names)}}}\n"

    def branch_on_broadcast(self, group: Group) -> Step:
        width = self.random.choice([8, 16, 32])
        inner = self.plan(group)

        def write(names: Names) -> str:
            apart = replace(names, together=False)
            return (
                f"if (broadcast(t, {names.mask}, v, {width}) >> 11 & 1) {{\n"
                f"{self.write(inner, apart)}}} else {{\nv += 5;\n{self.write(inner, apart)}}}\n"
            )

        return write

    def repeat(self, group: Group) -> Step:
        inner = self.plan(replace(group, loops=group.loops + 1))
        turns = self.random.choice(["2", "3", "1 + t.uniform % 3"])

        def write(names: Names) -> str:
            index = self.fresh("i")
            inside = replace(names, turn=f"({names.turn} * {MAX_TURNS} + {index})")
            if self.random.random() > self.detour_share:
                loop = f"for (unsigned {index} = 0; {index} < {turns}; ++{index})"
                return f"{loop} {{\n{self.write(inner, inside)}}}\n"
            # Lanes change from one loop to the other at different times.
            inside = replace(inside, together=False)
            stay = self.random.choice([f"{index} < t.lane % 3", f"({self.condition()})"])
            return (
                f"{{\nunsigned {index} = 0;\n"
                f"for (; {index} < {turns} && {stay}; ++{index}) {{\n{self.write(inner, inside)}}}\n"
                f"for (; {index} < {turns}; ++{index}) {{\n{self.write(inner, inside)}}}\n}}\n"
            )

        return write

    # The ways of writing steps out.

    def write(self, steps: list[Step], names: Names) -> str:
        if len(steps) > 1 and self.random.random() < 0.6:
            cut = self.random.randint(1, len(steps) - 1)
            return self.write(steps[:cut], names) + self.write(steps[cut:], names)
        if names.depth >= 2 or not steps or self.random.random() > self.detour_share:
            return "".join(self.work() + step(names) for step in steps)

        kinds: list[tuple[int, Callable[[list[Step], Names], str]]] = [
            (6, self.on_both_sides),
            (2, self.sooner_or_later),
            (2, self.in_any_iteration),
            (1, self.after_continuing),
            (1, self.on_leaving_loop),
            (1, self.in_switch),
            (1, self.in_tangled_loop),
            (1, self.in_function),
            (self.call_weight, self.in_recursion),
            (self.call_weight, self.through_pointer),
            (self.call_weight, self.in_virtual_function),
        ]
        weights, makers = zip(*kinds, strict=True)
        apart = replace(names, together=False, depth=names.depth + 1)
        text: str = self.random.choices(makers, weights)[0](steps, apart)
        return text

    def on_both_sides(self, steps: list[Step], names: Names) -> str:
        first, second = self.write(steps, names), self.write(steps, names)
        return f"if ({self.condition()}) {{\n{first}}} else {{\nv += 3;\n{second}}}\n"

    def sooner_or_later(self, steps: list[Step], names: Names) -> str:
        soon = self.fresh("soon")
        return (
            f"{{\nconst bool {soon} = {self.condition()};\n"
            f"if ({soon}) {{\n{self.write(steps, names)}}}\n"
            f"if (v % 5 == 0) v = v / (t.x + 1) + 9;\n"
            f"if (!{soon}) {{\n{self.write(steps, names)}}}\n}}\n"
        )

    def in_any_iteration(self, steps: list[Step], names: Names) -> str:
        index, own = self.fresh("i"), self.fresh("own")
        return (
            f"for (unsigned {index} = 0, {own} = ({self.condition()}) ? 1 : 0; "
            f"{index} < 2 + t.uniform % 2; ++{index}) {{\n"
            f"if ({index} == {own}) {{\n{self.write(steps, names)}}}\n{self.work()}}}\n"
        )

    def after_continuing(self, steps: list[Step], names: Names) -> str:
        tries = self.fresh("tries")
        return (
            f"for (unsigned {tries} = 0;; ++{tries}) {{\nv = mix(v, {tries});\n"
            f"if ({tries} < 3 && ({self.condition()})) continue;\n"
            f"{self.write(steps, names)}break;\n}}\n"
        )

    def on_leaving_loop(self, steps: list[Step], names: Names) -> str:
        """By one of two exits, of which one tests only what all lanes agree on."""
        index, done = self.fresh("i"), self.fresh("done")
        return (
            f"{{\nunsigned {index} = 0;\nfor (; {index} < 4 + t.uniform % 2; ++{index}) {{\n"
            f"if ({self.condition()}) {{\nv = v / ({index} + 2) + t.x;\n"
            f"if ({index} >= t.uniform % 3) break;\n}}\nv = mix(v, 1);\n}}\n"
            f"if ({index} < 3) {{\n{self.write(steps, names)}goto {done};\n}}\n"
            f"v += 3;\n{self.write(steps, names)}}}\n{done}:;\n"
        )

    def in_switch(self, steps: list[Step], names: Names) -> str:
        cases = "".join(
            f"{label}: {{\nv += {number};\n{self.write(steps, names)}break;\n}}\n"
            for number, label in enumerate(["case 0", "case 1: case 4", "default"])
        )
        return f"switch ((v >> 8) % 5) {{\n{cases}}}\n"

    def in_tangled_loop(self, steps: list[Step], names: Names) -> str:
        """One with two entries."""
        left, top, middle = self.fresh("left"), self.fresh("top"), self.fresh("middle")
        return (
            f"{{\nunsigned {left} = 2 + t.lane % 2;\nif ({self.condition()}) goto {middle};\n"
            f"{top}:\nv = v / {left} + t.x;\n{middle}:\n"
            f"if ({left} == 2) {{\n{self.write(steps, names)}}}\nif (--{left}) goto {top};\n}}\n"
        )

    def function_body(self, steps: list[Step], names: Names) -> str:
        mask = FULL if names.mask == FULL else "mask"
        return self.write(steps, replace(names, mask=mask, members="members", turn="turn"))

    def define(self, body: str, thread: str = "const Thread &t", extra: str = "") -> str:
        name = self.fresh("function")
        self.functions.append(
            f"static __noinline__ BOTH unsigned {name}({thread}, {PARAMETERS}{extra}) {{\n"
            f"{body.replace('SELF', name)}return v;\n}}\n"
        )
        return name

    @staticmethod
    def arguments(names: Names) -> str:
        return f"t, v, {names.mask}, {names.members}, {names.turn}"

    def in_function(self, steps: list[Step], names: Names) -> str:
        call = f"{self.define(self.function_body(steps, names))}({self.arguments(names)})"
        return f"if ({self.condition()}) v = {call} + 1;\nelse v = {call} * 3;\n"

    def in_recursion(self, steps: list[Step], names: Names) -> str:
        """Each level has an array that the next writes to."""
        body = (
            "unsigned own[3] = {v, levels, t.x};\nif (levels > 0)\n"
            "v = SELF(t, v + 1, mask, members, turn, levels - 1, own) * 3;\n"
            f"else {{\n{self.function_body(steps, names)}}}\n"
            "if (outer) outer[v % 3] += v;\nv += own[v / 4 % 3];\n"
        )
        thread = self.random.choice(["const Thread &t", "Thread t"])
        name = self.define(body, thread, ", unsigned levels, unsigned *outer")
        return f"v = {name}({self.arguments(names)}, (v >> 6) % 3, nullptr);\n"

    def through_pointer(self, steps: list[Step], names: Names) -> str:
        targets = [self.define(f"v += {n};\n{self.function_body(steps, names)}") for n in (1, 2)]
        pointer = self.fresh("pointer")
        return (
            f"{{\nauto *volatile {pointer} = ({self.condition()}) ? {' : '.join(targets)};\n"
            f"v = {pointer}({self.arguments(names)});\n}}\n"
        )

    def in_virtual_function(self, steps: list[Step], names: Names) -> str:
        """Each lane calls one function that has the steps and one that has none, in either order."""
        classes = [self.fresh("Step") for _ in range(2)]
        for name, body in zip(
            classes, [self.function_body(steps, names), "v *= 3;\n"], strict=True
        ):
            self.functions.append(
                f"struct {name} : Step {{\nBOTH unsigned run(const Thread &t, {PARAMETERS}) "
                f"const override {{\n{body}return v;\n}}\n}};\n"
            )
        return (
            f"{{\nconst {classes[0]} busy;\nconst {classes[1]} idle;\n"
            f"const Step *volatile both[] = {{&busy, &idle}};\nconst bool first = {self.condition()};\n"
            f"v = both[first]->run({self.arguments(names)});\n"
            f"v = both[!first]->run({self.arguments(names)});\n}}\n"
        )

    def early_exit(self, lanes: str) -> tuple[str, str]:
        """The code, and a wait for what the lanes store as they go, for the kernel's end."""
        leaves = f"if ({lanes} >> t.lane & 1)"
        if self.random.random() < 0.5:
            return f"{leaves} return 0;\n", ""
        slot = self.slot()(Names(FULL, "members"))
        gone = f"(existing & {lanes})"
        read = self.random.choice(
            [
                f"if {gone} v += await(t, {slot}, lowest{gone});\n",
                f"syncAnywhere();\nif {gone} v += t.message({slot}, lowest{gone});\n",
            ]
        )
        return f"{leaves} {{\npost(t, {slot}, v);\nreturn 0;\n}}\n", read

    def kernel(self) -> tuple[str, str]:
        """The code, and the shapes of block to run it with."""
        is_ragged = self.random.random() < 0.3
        group = Group(is_block=True, is_whole_warp=not is_ragged)
        names = Names(FULL, "existing" if is_ragged else FULL)
        body = self.write(self.plan(group), names)
        if self.random.random() < 0.25:
            lanes = self.lanes()
            leave, read = self.early_exit(lanes)
            rest = self.plan(replace(group, is_whole_warp=False))
            names = Names(FULL, f"(existing & ~{lanes})", together=False)
            body += leave + self.write(rest, names) + read

        shapes = self.random.sample(WHOLE_WARPS + RAGGED * 2 * is_ragged, 3)
        code = (
            f"{''.join(self.functions)}PIECE unsigned body{self.seed}"
            f"(const Thread &t, unsigned existing) {{\n"
            f"unsigned v = mix(t.rank * 40503u, t.uniform);\n{body}return v;\n}}\n"
        )
        return code, ", ".join(f"dim3{shape}" for shape in shapes)


def program(seeds: range) -> str:
    """A program that checks the kernels of these seeds, and prints how many agreed."""
    kernels, checks = "", ""
    for seed in seeds:
        code, shapes = Writer(seed).kernel()
        kernels += code + "\n"
        checks += f"  agreed += agrees<body{seed}>({seed}, {{{shapes}}});\n"
    return (
        f'#include "threads_harness.cuh"\n\n{kernels}'
        f'int main() {{\n  int agreed = 0;\n{checks}  std::printf("%d\\n", agreed);\n}}\n'
    )
