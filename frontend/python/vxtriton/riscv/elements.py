"""The types of a tensor's elements, and how C holds them.

Integers are signless in Triton's IR and signed in the C. Floats narrower than 32 bits are held as
their bits, because rv64gcv has no instructions for them.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Element:
    name: str
    c_type: str
    bits: int
    is_float: bool = False
    pointee: "Element | None" = None

    @property
    def is_narrow_float(self) -> bool:
        return self.is_float and self.bits < 32

    @property
    def bytes(self) -> int:
        return max(self.bits // 8, 1)

    @property
    def unsigned_type(self) -> str:
        return f"uint{self.bytes * 8}_t"

    def pointer(self) -> "Element":
        return Element(f"*{self.name}", self.declare("*"), 64, pointee=self)

    def declare(self, name: str) -> str:
        separator = "" if self.pointee else " "
        return f"{self.c_type}{separator}{name}"


BOOL = Element("i1", "bool", 1)
I32 = Element("i32", "int32_t", 32)
I64 = Element("i64", "int64_t", 64)
F32 = Element("f32", "float", 32, is_float=True)
F64 = Element("f64", "double", 64, is_float=True)

BY_IR_NAME = {
    "i1": BOOL,
    "i8": Element("i8", "int8_t", 8),
    "i16": Element("i16", "int16_t", 16),
    "i32": I32,
    "i64": I64,
    "index": I64,
    "f8E4M3FN": Element("fp8e4nv", "uint8_t", 8, is_float=True),
    "f8E5M2": Element("fp8e5", "uint8_t", 8, is_float=True),
    "f16": Element("fp16", "uint16_t", 16, is_float=True),
    "bf16": Element("bf16", "uint16_t", 16, is_float=True),
    "f32": F32,
    "f64": F64,
}
