"""Lets vxcheck follow the lanes that a load masks off without `other`, which Triton leaves undefined.

Triton's code gives them zeros. Under vxcheck those come from the function of which vxcc makes a zero
with a note; see passes/notes/MarkUnset.cpp. Other runs keep the constants, which optimise better.
"""

import itertools
import os
import re

IS_WANTED = "VORTEX_CHECK_SETTINGS" in os.environ

_MASKED_LANE = 2  # isa::UnsetKind
_LOAD = re.compile(
    r'^(?P<head>.* asm sideeffect )"(?P<text>mov\.u(?P<bits>16|32|64) \$0, 0x0;[^"]*@\$\d+ ld\.global[^"]*)", '
    r'"(?P<constraints>=(?P<register>\w)[^"]*)"\((?P<arguments>.*)\)(?P<tail>.*?(?P<place>, !dbg !\d+)?)$',
    re.MULTILINE,
)
_INTEGER_OTHER = re.compile(r"tt\.load %\S+, %\S+, %\S+ .*!tt\.ptr<i\d+>")


def can_tell(ttgir: str) -> bool:
    """A load of integers with `other=0` becomes the same code as one without."""
    return not _INTEGER_OTHER.search(ttgir)


def mark(ir: str) -> str:
    numbers = itertools.count()
    widths = set()

    def replace(load: re.Match[str]) -> str:
        number, bits = next(numbers), load["bits"]
        widths.add(bits)
        value = f"%masked.{number}"
        text = load["text"].replace(", 0x0;", f", ${load['constraints'].count(',') + 1};")
        return (
            f"  {value} = call i{bits} @__vx_unset.i{bits}(i32 {number}, i32 {_MASKED_LANE})"
            f"{load['place'] or ''}\n"
            f'{load["head"]}"{text}", "{load["constraints"]},{load["register"]}"'
            f"({load['arguments']}, i{bits} {value}){load['tail']}"
        )

    marked = _LOAD.sub(replace, ir)
    return marked + "".join(f"\ndeclare i{n} @__vx_unset.i{n}(i32, i32)\n" for n in sorted(widths))
