"""The C for the functions of `triton.language.extra.libdevice`, by their names less `__nv_`."""

# c/maths.h has these for float, in a form that vectorises.
_VECTORISED = ("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tanh", "erf")

# Clang has instructions for some of these. The rest are calls of the C library, one an element.
_STANDARD = {
    1: "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 exp10 expm1 fabs"
    " floor ilogb lgamma llrint llround log log10 log1p log2 logb nearbyint rint round sin sinh"
    " sqrt tan tanh tgamma",
    2: "atan2 copysign fdim fmod hypot ldexp nextafter pow remainder scalbn",
    3: "fma",
}

# For both float, with the suffix "f", and double.
_COMPOSED = {
    # Not __builtin_trunc, for the reason that c/integers.h gives.
    "trunc": "__builtin_copysign{f}(__builtin_floor{f}(__builtin_fabs{f}({0})), {0})",
    "rsqrt": "1 / __builtin_sqrt{f}({0})",
    "rcbrt": "1 / __builtin_cbrt{f}({0})",
    "rhypot": "1 / __builtin_hypot{f}({0}, {1})",
    "powi": "__builtin_pow({0}, {1})",
    "normcdf": "__builtin_erfc({0} * -0.70710678118654752440) / 2",
}

_OTHERS = {
    "abs": "{0} < 0 ? -{0} : {0}",
    "llabs": "{0} < 0 ? -{0} : {0}",
    "clz": "__builtin_clzg((uint32_t){0}, 32)",
    "clzll": "__builtin_clzg((uint64_t){0}, 64)",
    "ffs": "__builtin_ctzg((uint32_t){0}, -1) + 1",
    "ffsll": "__builtin_ctzg((uint64_t){0}, -1) + 1",
    "popc": "__builtin_popcount({0})",
    "popcll": "__builtin_popcountll({0})",
    "brev": "__builtin_bitreverse32({0})",
    "brevll": "__builtin_bitreverse64({0})",
    "mulhi": "(int64_t){0} * {1} >> 32",
    "mul64hi": "(__int128){0} * {1} >> 64",
    "umulhi": "vx_multiply_high_u32({0}, {1})",
    "umul64hi": "vx_multiply_high_u64({0}, {1})",
    "isnanf": "{0} != {0}",
    "isnand": "{0} != {0}",
    "isinff": "__builtin_isinf({0}) != 0",
    "isinfd": "__builtin_isinf({0}) != 0",
    "finitef": "__builtin_isfinite({0})",
    "isfinited": "__builtin_isfinite({0})",
    "signbitf": "vx_f32_bits({0}) >> 31",
    "signbitd": "vx_f64_bits({0}) >> 63",
    "float_as_int": "vx_f32_bits({0})",
    "float_as_uint": "vx_f32_bits({0})",
    "int_as_float": "vx_f32_of({0})",
    "uint_as_float": "vx_f32_of({0})",
    "double_as_longlong": "vx_f64_bits({0})",
    "longlong_as_double": "vx_f64_of({0})",
    "saturatef": "__builtin_fminf(__builtin_fmaxf({0}, 0), 1)",
    "fast_fdividef": "{0} / {1}",
    "fdiv_rn": "{0} / {1}",
    "ddiv_rn": "{0} / {1}",
    "frcp_rn": "1 / {0}",
    "drcp_rn": "1 / {0}",
    "fsqrt_rn": "__builtin_sqrtf({0})",
    "dsqrt_rn": "__builtin_sqrt({0})",
    "fmaf_rn": "__builtin_fmaf({0}, {1}, {2})",
    "fma_rn": "__builtin_fma({0}, {1}, {2})",
}


def _all_templates() -> dict[str, str]:
    templates = dict(_OTHERS)
    for suffix in ("", "f"):
        for count, names in _STANDARD.items():
            operands = ", ".join(f"{{{position}}}" for position in range(count))
            for name in names.split():
                templates[name + suffix] = f"__builtin_{name}{suffix}({operands})"
        for name, text in _COMPOSED.items():
            templates[name + suffix] = text.replace("{f}", suffix)
    return templates | {f"{name}f": f"vx_{name}f({{0}})" for name in _VECTORISED}


_TEMPLATES = _all_templates()


def template(name: str) -> str | None:
    """A format string that takes the operands. The `fast_` functions are the exact ones."""
    return _TEMPLATES.get(name) or _TEMPLATES.get(name.removeprefix("fast_"))
