"""The element-wise operations, as tables of C expressions."""

from collections.abc import Callable, Sequence

from . import libdevice, loops
from .conversions import (
    as_signed,
    as_unsigned,
    float_to_float,
    float_to_integer,
    integer_to_float,
    narrowed,
    reinterpreted,
    widened,
)
from .elements import Element
from .tensors import Formula, Map, Rule, Tensor, splat, uniform_value
from .translator import Handler, Translator, unsupported
from .ttir import Operation

# A masked-out element may well divide by 0 or shift too far, so neither may be undefined.
_SIGNED = {
    "arith.divsi": "{0} / ({1} ? {1} : 1)",
    "arith.remsi": "{0} % ({1} ? {1} : 1)",
    "arith.shrsi": "{0} >> (({unsigned}){1} < {bits} ? {1} : {bits} - 1)",
    "arith.minsi": "{0} < {1} ? {0} : {1}",
    "arith.maxsi": "{0} > {1} ? {0} : {1}",
    "math.absi": "{0} < 0 ? -{0} : {0}",
}
_UNSIGNED = {
    "arith.divui": "{0} / ({1} ? {1} : 1)",
    "arith.remui": "{0} % ({1} ? {1} : 1)",
    "arith.shli": "{1} < {bits} ? {0} << {1} : 0",
    "arith.shrui": "{1} < {bits} ? {0} >> {1} : 0",
    "arith.minui": "{0} < {1} ? {0} : {1}",
    "arith.maxui": "{0} > {1} ? {0} : {1}",
    "tt.mulhiui": "vx_multiply_high_u{bits}({0}, {1})",
}
_SIGNLESS = {
    "arith.addi": "{0} + {1}",
    "arith.subi": "{0} - {1}",
    "arith.muli": "{0} * {1}",
    "arith.andi": "{0} & {1}",
    "arith.ori": "{0} | {1}",
    "arith.xori": "{0} ^ {1}",
}
# {f} is the suffix of C's functions for the type: "f" or nothing.
_FLOAT = {
    "arith.addf": "{0} + {1}",
    "arith.subf": "{0} - {1}",
    "arith.mulf": "{0} * {1}",
    "arith.divf": "{0} / {1}",
    "tt.precise_divf": "{0} / {1}",
    "arith.negf": "-{0}",
    "arith.remf": "__builtin_fmod{f}({0}, {1})",
    "arith.minnumf": "__builtin_fmin{f}({0}, {1})",
    "arith.maxnumf": "__builtin_fmax{f}({0}, {1})",
    "arith.minimumf": "__builtin_elementwise_minimum({0}, {1})",
    "arith.maximumf": "__builtin_elementwise_maximum({0}, {1})",
    "math.fma": "__builtin_fma{f}({0}, {1}, {2})",
    "math.floor": "__builtin_floor{f}({0})",
    "math.ceil": "__builtin_ceil{f}({0})",
    "math.sqrt": "__builtin_sqrt{f}({0})",
    "tt.precise_sqrt": "__builtin_sqrt{f}({0})",
    "math.rsqrt": "1 / __builtin_sqrt{f}({0})",
}
_FLOAT_FUNCTIONS = ("exp", "exp2", "log", "log2", "sin", "cos", "erf")

# Both are in the order of MLIR's predicates.
_INTEGER_COMPARISONS = [
    *((symbol, as_signed) for symbol in ("==", "!=", "<", "<=", ">", ">=")),
    *((symbol, as_unsigned) for symbol in ("<", "<=", ">", ">=")),
]
_FLOAT_COMPARISONS = [
    *("0", "{0} == {1}", "{0} > {1}", "{0} >= {1}", "{0} < {1}", "{0} <= {1}"),
    *("({0} < {1}) | ({0} > {1})", "({0} == {0}) & ({1} == {1})", "!(({0} < {1}) | ({0} > {1}))"),
    *("!({0} <= {1})", "!({0} < {1})", "!({0} >= {1})", "!({0} > {1})", "{0} != {1}"),
    *("({0} != {0}) | ({1} != {1})", "1"),
]

_Conversion = Callable[[Element, Element, str], str]
_CONVERSIONS: dict[str, _Conversion] = {
    "arith.extsi": lambda source, _, x: as_signed(source, x),
    "arith.index_cast": lambda source, _, x: as_signed(source, x),
    "arith.extui": lambda source, _, x: as_unsigned(source, x),
    "arith.trunci": lambda _, target, x: narrowed(target, x),
    "arith.extf": float_to_float,
    "arith.truncf": float_to_float,
    "arith.sitofp": lambda source, to, x: integer_to_float(source, to, as_signed(source, x)),
    "arith.uitofp": lambda source, to, x: integer_to_float(source, to, as_unsigned(source, x)),
    "arith.fptosi": lambda source, to, x: float_to_integer(source, to, x, is_signed=True),
    "arith.fptoui": lambda source, to, x: float_to_integer(source, to, x, is_signed=False),
    "arith.bitcast": reinterpreted,
    "tt.bitcast": reinterpreted,
    "tt.int_to_ptr": reinterpreted,
    "tt.ptr_to_int": reinterpreted,
}
_ROUND_TOWARD_ZERO = 0

_FormulaMaker = Callable[[Operation], Formula]


def _arithmetic(template: str, prepare: Callable[[Element, str], str]) -> _FormulaMaker:
    def make(operation: Operation) -> Formula:
        element = operation.operands[0].type.element
        suffix = "" if element.bits == 64 else "f"
        facts = {"bits": element.bits, "unsigned": element.unsigned_type, "f": suffix}

        def formula(*operands: str) -> str:
            prepared = [prepare(element, operand) for operand in operands]
            return narrowed(operation.type.element, template.format(*prepared, **facts))

        return formula

    return make


def _conversion(convert: _Conversion) -> _FormulaMaker:
    def make(operation: Operation) -> Formula:
        return lambda x: convert(operation.operands[0].type.element, operation.type.element, x)

    return make


def _float_function(operation: Operation) -> Formula:
    name = operation.name.removeprefix("math.")
    is_double = operation.type.element.bits == 64
    template = libdevice.template(name if is_double else f"{name}f")
    assert template is not None
    return _arithmetic(template, widened)(operation)


def _library_function(operation: Operation) -> Formula:
    symbol = operation.string("symbol")
    template = libdevice.template(symbol[5:]) if symbol.startswith("__nv_") else None
    if template is None:
        raise unsupported(f"the library function {symbol}", operation)
    return template.format


def _compare_integers(operation: Operation) -> Formula:
    symbol, prepare = _INTEGER_COMPARISONS[operation.integer("predicate")]
    element = operation.operands[0].type.element
    return lambda x, y: f"{prepare(element, x)} {symbol} {prepare(element, y)}"


def _compare_floats(operation: Operation) -> Formula:
    template = _FLOAT_COMPARISONS[operation.integer("predicate")]
    element = operation.operands[0].type.element
    return lambda x, y: template.format(widened(element, x), widened(element, y))


def _absolute_float(operation: Operation) -> Formula:
    element = operation.type.element
    if element.is_narrow_float:
        return lambda x: f"{x} & {(1 << element.bits - 1) - 1:#x}"
    return _arithmetic("__builtin_fabs{f}({0})", widened)(operation)


def _clamp(operation: Operation) -> Formula:
    keeps_nan = operation.integer("propagateNan") != 0
    lower, upper = ("maximumf", "minimumf") if keeps_nan else ("maxnumf", "minnumf")
    raised = _FLOAT[f"arith.{lower}"]
    template = _FLOAT[f"arith.{upper}"].format(raised, "{2}", f="{f}")
    return _arithmetic(template, widened)(operation)


def _round_float(operation: Operation) -> Formula:
    source, target = operation.operands[0].type.element, operation.type.element
    has_mode = "rounding" in operation.attributes
    toward_zero = has_mode and operation.integer("rounding") == _ROUND_TOWARD_ZERO
    return lambda x: float_to_float(source, target, x, toward_zero)


def _add_to_pointer(operation: Operation) -> Formula:
    offset_type = operation.operands[1].type.element
    return lambda pointer, offset: f"{pointer} + {as_signed(offset_type, offset)}"


SELECT = Rule("arith.select", "{0} ? {1} : {2}".format)

_FORMULAS: dict[str, _FormulaMaker] = {
    **{name: _arithmetic(text, as_signed) for name, text in _SIGNED.items()},
    **{name: _arithmetic(text, as_unsigned) for name, text in _UNSIGNED.items()},
    **{name: _arithmetic(text, lambda _, x: x) for name, text in _SIGNLESS.items()},
    **{name: _arithmetic(text, widened) for name, text in _FLOAT.items()},
    **{name: _conversion(convert) for name, convert in _CONVERSIONS.items()},
    **{f"math.{name}": _float_function for name in _FLOAT_FUNCTIONS},
    "arith.cmpi": _compare_integers,
    "arith.cmpf": _compare_floats,
    "arith.select": lambda _: SELECT.formula,
    "math.absf": _absolute_float,
    "tt.addptr": _add_to_pointer,
    "tt.clampf": _clamp,
    "tt.extern_elementwise": _library_function,
    "tt.fp_to_fp": _round_float,
}


def _apply(
    translator: Translator, operation: Operation, operands: list[Tensor]
) -> Sequence[Tensor]:
    predicate = operation.integer("predicate") if "predicate" in operation.attributes else None
    rule = Rule(operation.name, _FORMULAS[operation.name](operation), predicate)
    result = operation.results[0]
    element, width = result.type.element, result.type.width
    scalars = [scalar for operand in operands if (scalar := uniform_value(operand))]
    if len(scalars) == len(operands):
        value = loops.copy(translator.code, Map(element, rule, scalars, result.name))
        return [splat(value, width)]
    # A select may have one condition for all its elements.
    operands = [operand if operand.width else splat(operand, width) for operand in operands]
    return [Map(element, rule, operands, result.name)]


HANDLERS: dict[str, Handler] = dict.fromkeys(_FORMULAS, _apply)
