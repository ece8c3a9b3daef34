"""depths.py GATES.blif: prints how many gates deep each unit is, and fails if one is too deep.

A path runs from a register or an input to a register or an output, through any units, and belongs
to the unit in which it ends. Reading an array without a clock takes a gate for each address bit.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

MOST_GATES = 50

# By the names of their instances. A register belongs to the innermost one.
UNITS = {
    "u_core": "Core, apart from its units",
    "u_launcher": "Warp launcher",
    "u_barriers": "Barriers",
    "u_scheduler": "Warp scheduler",
    "u_fetch": "Fetch",
    "u_issue": "Decode and issue",
    "u_register_file": "Register file",
    "u_control_unit": "Control unit",
    "u_csr_unit": "CSR unit",
    "u_alu": "ALU",
    "u_multiplier": "Multiplier",
    "u_divider": "Divider",
    "u_cross_lane": "Votes and shuffles",
    "u_fma": "FPU: multiply-add",
    "u_div_sqrt": "FPU: divide, square root",
    "u_misc": "FPU: compare, convert",
    "u_rounder": "FPU: rounding",
    "u_tensor_unit": "Tensor unit",
    "u_address_stage": "Address stage",
    "u_shared_memory": "Shared memory",
    "u_load_store_unit": "Coalescer and results",
    "u_cache": "First-level caches",
    "u_l2_cache": "Second-level cache",
    "u_memory_system": "Memory system, the rest",
    "u_counters": "Counters",
    "u_uncore": "Launch control and dispatcher",
}
NO_UNIT = "Top module"
# The arrays that are read with a clock. Yosys would take very long to find that out.
RAMS = (".registers_q", ".ram_q")
CONSTANTS = ("$false", "$true", "$undef")


@dataclass
class Cell:
    kind: str
    pins: dict[str, str]
    parameters: dict[str, str] = field(default_factory=dict)

    def nets(self, *ports: str) -> list[str]:
        return [net for pin, net in self.pins.items() if pin.partition("[")[0] in ports]


@dataclass
class Netlist:
    # For each net that logic drives: the gates that this adds, and the nets that it reads.
    drivers: dict[str, tuple[int, list[str]]] = field(default_factory=dict)
    # Where paths end: the register, array or output, and the net.
    ends: list[tuple[str, str]] = field(default_factory=list)

    def add(self, cell: Cell) -> None:
        if not cell.kind.startswith("$"):
            self.drivers[cell.pins["Y"]] = (1, cell.nets("A", "B", "C", "D", "S"))
        elif "dff" in cell.kind:
            self.ends += zip(cell.nets("Q"), cell.nets("D"), strict=True)
        elif cell.kind == "$mem_v2":
            self.add_array(cell)
        else:
            sys.exit(f"a cell of the kind {cell.kind} has not been mapped to gates")

    def add_array(self, cell: Cell) -> None:
        name = cell.parameters["MEMID"].strip('"\\')
        ends = cell.nets("WR_ADDR", "WR_EN", "WR_DATA")
        addresses, words = cell.nets("RD_ADDR"), cell.nets("RD_DATA")
        address_bits, word_bits = (int(cell.parameters[key], 2) for key in ("ABITS", "WIDTH"))
        for port in range(len(words) // word_bits):
            address = addresses[port * address_bits :][:address_bits]
            address = [net for net in address if net not in CONSTANTS]
            if name.endswith(RAMS):
                ends += address
            else:
                word = words[port * word_bits :][:word_bits]
                self.drivers.update(dict.fromkeys(word, (len(address), address)))
        self.ends += [(name, net) for net in ends]


def statements(path: Path) -> Iterator[list[str]]:
    with path.open() as file:
        yield from filter(None, map(str.split, file))


def read_netlist(path: Path) -> Netlist:
    netlist = Netlist()
    cell = None
    for keyword, *words in statements(path):
        if keyword == ".param" and cell:
            cell.parameters[words[0]] = "".join(words[1:])
            continue
        if cell:
            netlist.add(cell)
            cell = None
        if keyword == ".subckt":
            cell = Cell(words[0], dict(word.split("=", 1) for word in words[1:]))
        elif keyword == ".outputs":
            netlist.ends += [(net, net) for net in words]
        elif keyword == ".names" and len(words) == 2:
            netlist.drivers[words[1]] = (0, [words[0]])
    return netlist


def unit_of(name: str) -> str:
    return next((UNITS[part] for part in reversed(name.split(".")) if part in UNITS), NO_UNIT)


class Paths:
    def __init__(self, netlist: Netlist) -> None:
        self.drivers = netlist.drivers
        self.known: dict[str, tuple[int, str]] = {}

    def longest_to(self, net: str) -> tuple[int, str]:
        """Its gates, and where it starts."""
        if net not in self.drivers:
            return 0, net
        if net not in self.known:
            own, inputs = self.drivers[net]
            gates, start = max(map(self.longest_to, inputs), default=(0, net))
            self.known[net] = (gates + own, start)
        return self.known[net]


def short_name(net: str) -> str:
    return re.sub(r"\[\d+\]", "", ".".join(net.split(".")[-2:]))


def main() -> None:
    sys.setrecursionlimit(10_000)
    netlist = read_netlist(Path(sys.argv[1]))
    paths = Paths(netlist)
    longest: dict[str, tuple[int, str, str]] = {}
    # A gate that serves several units counts for the first.
    sizes: Counter[str] = Counter()
    for end, net in netlist.ends:
        unit, seen = unit_of(end), len(paths.known)
        path = (*paths.longest_to(net), end)
        longest[unit] = max(longest.get(unit, path), path)
        sizes[unit] += len(paths.known) - seen

    print("| Unit | Gates deep | Gates | Longest path |\n|---|--:|--:|---|")
    for unit in (*UNITS.values(), NO_UNIT):
        if unit in longest:
            depth, start, end = longest[unit]
            print(
                f"| {unit} | {depth} | {sizes[unit]} | {short_name(start)} to {short_name(end)} |"
            )
    if too_deep := [unit for unit, (depth, _, _) in longest.items() if depth > MOST_GATES]:
        sys.exit(f"More than {MOST_GATES} gates deep: {'; '.join(too_deep)}")


if __name__ == "__main__":
    main()
