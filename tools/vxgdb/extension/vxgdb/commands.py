"""The commands that vxgdb adds, under cuda-gdb's names where that has one."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence

import gdb

from . import focus, stub
from .focus import LANES, Index, Scene, format_index

COORDINATES = ("kernel", "block", "thread", "warp", "lane")
COORDINATE = re.compile(rf"\s*({'|'.join(COORDINATES)})\s*(?:\(?(\d+(?:\s*,\s*\d+){{0,2}})\)?)?")


def parse_coordinates(text: str) -> dict[str, Index]:
    """From such as `block 1 thread (3,2)`. A name without a number only asks."""
    found, position = {}, 0
    while position < len(text.rstrip()):
        match = COORDINATE.match(text, position)
        if not match:
            raise gdb.GdbError(
                f"Cannot read '{text[position:].strip()}'; write such as `cuda block 1 thread (3,2)`."
            )
        if match[2]:
            found[match[1]] = (*map(int, match[2].split(",")), 0, 0)[:3]
        position = match.end()
    return found


def move_focus(text: str) -> None:
    """Moves the focus, or shows it: cuda [kernel N] [block X,Y,Z] [thread X,Y,Z] [warp N] [lane N]

    What is not named stays as it is. Warps count from 0 in each block.
    """
    wanted, scene = parse_coordinates(text), Scene()
    if not wanted:
        gdb.write(focus.describe(stub.scene()) + "\n")
        return

    launch, warp, lane = scene.launch, scene.warp, scene.lane
    if "kernel" in wanted:
        if wanted["kernel"][0] >= len(scene.launches):
            raise gdb.GdbError("There is no such kernel; `info cuda kernels` lists them.")
        launch = scene.launches[wanted["kernel"][0]]
        warp = next((each for each in launch.warps if each.activity != "finished"), warp)
        lane = warp.first_active_lane()
    rank = warp.rank
    if "thread" in wanted:
        if any(axis >= size for axis, size in zip(wanted["thread"], launch.block_dim)):
            raise gdb.GdbError(f"A block has only {format_index(launch.block_dim)} threads.")
        rank, lane = divmod(focus.number_of(wanted["thread"], launch.block_dim), LANES)
    rank, lane = wanted.get("warp", (rank,))[0], wanted.get("lane", (lane,))[0]
    if lane >= LANES:
        raise gdb.GdbError(f"A warp has only {LANES} lanes.")

    focus.move_to(launch.find(wanted.get("block", warp.block), rank * LANES + lane), lane)
    gdb.write(f"[CUDA focus: {focus.describe(stub.scene())}]\n")
    gdb.execute("frame")


def call_stack() -> list[gdb.Frame]:
    """Outermost first."""
    frames = [gdb.newest_frame()]
    while older := frames[-1].older():
        frames.append(older)
    return frames[::-1]


def value_in(path: list[str], expression: str) -> str:
    frames = call_stack()[: len(path)]
    if [frame.name() for frame in frames] != path:
        return "<not in this function>"
    frames[-1].select()
    try:
        return str(gdb.parse_and_eval(expression))
    except gdb.error as error:
        return f"<error: {error}>"


def print_across_lanes(expression: str) -> None:
    """Prints an expression for each lane of the warp in focus: cuda print EXPRESSION"""
    if not expression:
        raise gdb.GdbError("Argument required (expression to print).")
    scene = Scene()
    if not stub.is_selected():
        focus.move_to(scene.warp, scene.lane)
    frames = call_stack()
    depth = len(frames) - gdb.selected_frame().level()
    path = [frame.name() for frame in frames[:depth]]
    values = []
    try:
        for lane in scene.warp.lanes:
            focus.move_to(scene.warp, lane)
            note = "" if scene.warp.is_active(lane) else " (inactive)"
            values.append((lane, value_in(path, expression) + note))
    finally:
        focus.move_to(scene.warp, scene.lane)
        call_stack()[depth - 1].select()
    for value, group in itertools.groupby(values, key=lambda each: each[1]):
        first, *rest = (lane for lane, _ in group)
        gdb.write(f"lanes {first}-{rest[-1]}: {value}\n" if rest else f"lane {first}: {value}\n")


def place_of(pc: int) -> str:
    line = stub.inferior(stub.DEVICE).progspace.find_pc_line(pc)
    return f"{line.symtab.filename}:{line.line}" if line.symtab and line.line else f"{pc:#x}"


def print_table(titles: Sequence[str], rows: Iterable[tuple[bool, Sequence[object]]]) -> None:
    """Each row says whether it holds the focus."""
    lines = [[" ", *titles]] + [["*" if mark else " ", *map(str, row)] for mark, row in rows]
    widths = [max(map(len, column)) for column in zip(*lines)]
    for line in lines:
        gdb.write(" ".join(map(str.ljust, line, widths)).rstrip() + "\n")


def list_kernels(_: str) -> None:
    """Lists the launches that are running."""
    scene = Scene()
    rows = [
        (
            each is scene.launch,
            (number, format_index(each.grid_dim), format_index(each.block_dim), each.kernel),
        )
        for number, each in enumerate(scene.launches)
    ]
    print_table(("Kernel", "Grid", "Block", "Name"), rows)


def list_blocks(_: str) -> None:
    """Lists the resident blocks of the kernel in focus."""
    scene = Scene()
    rows = []
    for block in scene.launch.blocks():
        live = [w for w in scene.launch.warps if w.block == block and w.activity != "finished"]
        rows.append((block == scene.warp.block, (format_index(block), len(live))))
    print_table(("Block", "Live warps"), rows)


def list_warps(_: str) -> None:
    """Lists the warps of the block in focus."""
    scene = Scene()
    rows: list[tuple[bool, Sequence[object]]] = []
    for warp in scene.launch.warps:
        if warp.block != scene.warp.block:
            continue
        state = ("", "")
        if warp.activity != "finished":
            state = (f"{warp.active:#010x}", place_of(warp.pcs[warp.first_active_lane()]))
        rows.append((warp is scene.warp, (warp.rank, warp.activity, *state)))
    print_table(("Warp", "State", "Active", "Place"), rows)


def list_lanes(_: str) -> None:
    """Lists the lanes of the warp in focus."""
    scene = Scene()
    rows = []
    for lane in scene.warp.lanes:
        state = "active" if scene.warp.is_active(lane) else "inactive"
        thread = format_index(scene.launch.thread_of(scene.warp, lane))
        rows.append((lane == scene.lane, (lane, thread, state, place_of(scene.warp.pcs[lane]))))
    print_table(("Lane", "Thread", "State", "Place"), rows)


def list_threads(_: str) -> None:
    """Lists the live threads of the kernel in focus, with one row for neighbours at one place."""
    scene = Scene()
    threads = [
        (w, lane) for w in scene.launch.warps if w.activity != "finished" for lane in w.lanes
    ]
    rows = []
    for (block, pc), run in itertools.groupby(threads, lambda t: (t[0].block, t[0].pcs[t[1]])):
        group = list(run)
        ends = [format_index(scene.launch.thread_of(*group[end])) for end in (0, -1)]
        row = (format_index(block), *ends, len(group), place_of(pc))
        rows.append(((scene.warp, scene.lane) in group, row))
    print_table(("Block", "From", "To", "Count", "Place"), rows)


class Command(gdb.Command):
    def __init__(self, name: str, action: Callable[[str], None], lead: str = "") -> None:
        self.__doc__ = action.__doc__
        self.action, self.lead = action, lead
        super().__init__(name, gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION, name.endswith("cuda"))

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.action(f"{self.lead} {argument}".strip())


def list_topics(_: str) -> None:
    """Lists what is on the device: info cuda kernels|blocks|warps|lanes|threads"""
    raise gdb.GdbError("`info cuda` takes kernels, blocks, warps, lanes or threads.")


def list_settings(_: str) -> None:
    """The device's settings: cuda memcheck"""
    raise gdb.GdbError("The only setting is `cuda memcheck`.")


class Memcheck(gdb.Parameter):
    """From the next `run` on, vxcheck watches the program, and each of its findings is a stop."""

    set_doc = "Set whether the program runs under vxcheck."
    show_doc = "Show whether the program runs under vxcheck."

    def get_set_string(self) -> str:
        with stub.visiting(stub.HOST):
            if self.value:
                gdb.execute(f"set environment VORTEX_TOOL_RECORDS={stub.folder()}")
            else:
                gdb.execute("unset environment VORTEX_TOOL_RECORDS")
        return "It takes effect at the next `run`." if stub.inferior(stub.HOST).pid else ""


class DeviceMemory(gdb.Function):
    """$device(POINTER, COUNT): the elements at a device pointer, also from a frame of the host."""

    def invoke(self, pointer: gdb.Value, count: int = 1) -> gdb.Value:
        pointer_type = pointer.type.strip_typedefs()
        if pointer_type.code != gdb.TYPE_CODE_PTR or int(count) < 1:
            raise gdb.GdbError("$device takes a pointer and a count of at least 1.")
        array = pointer_type.target().array(int(count) - 1)
        data = b""
        while len(data) < array.sizeof:
            address = int(pointer) + len(data)
            answer = stub.ask(f"m{address:x},{array.sizeof - len(data):x}")
            if answer.startswith("E"):
                raise gdb.GdbError(f"The device has no memory at address {address:#x}.")
            data += bytes.fromhex(answer)
        return gdb.Value(data, array)


def register() -> None:
    Command("cuda", move_focus)
    for name in COORDINATES:
        Command(f"cuda {name}", move_focus, name)
    Command("cuda print", print_across_lanes)
    Command("info cuda", list_topics)
    for action in (list_kernels, list_blocks, list_warps, list_lanes, list_threads):
        Command(f"info cuda {action.__name__.removeprefix('list_')}", action)
    Command("set cuda", list_settings)
    Command("show cuda", list_settings)
    Memcheck("cuda memcheck", gdb.COMMAND_RUNNING, gdb.PARAM_BOOLEAN)
    DeviceMemory("device")
