"""Conversions to and from floats of 16 bits, as LLVM IR. LLVM calls these, and only recent C runtimes have them."""

from string import Template

_ROUND_TO_BFLOAT = """
define private bfloat @narrow(float %x) {
  %bits = bitcast float %x to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %bias = add i32 %odd, 32767
  %biased = add i32 %bits, %bias
  %nearest = lshr i32 %biased, 16
  %quiet = or i32 %high, 64
  %is.nan = fcmp uno float %x, %x
  %chosen = select i1 %is.nan, i32 %quiet, i32 %nearest
  %narrow = trunc i32 %chosen to i16
  %result = bitcast i16 %narrow to bfloat
  ret bfloat %result
}
"""

# Adding 0.5 to a value that is subnormal as a half leaves it, rounded, in the low bits.
_ROUND_TO_HALF = """
define private half @narrow(float %x) {
  %bits = bitcast float %x to i32
  %size = and i32 %bits, u0x7FFFFFFF
  %high = lshr i32 %size, 13
  %odd = and i32 %high, 1
  %rebased = sub i32 %size, u0x37FFF001
  %biased = add i32 %rebased, %odd
  %normal = lshr i32 %biased, 13
  %absolute = bitcast i32 %size to float
  %shifted = fadd float %absolute, 0.5
  %subnormal = bitcast float %shifted to i32
  %is.small = icmp ult i32 %size, u0x38800000
  %finite = select i1 %is.small, i32 %subnormal, i32 %normal
  %is.large = icmp uge i32 %size, u0x47800000
  %number = select i1 %is.large, i32 u0x7C00, i32 %finite
  %quiet = or i32 %high, u0x7E00
  %is.nan = fcmp uno float %x, %x
  %chosen = select i1 %is.nan, i32 %quiet, i32 %number
  %unsigned = and i32 %chosen, u0x7FFF
  %top = lshr i32 %bits, 16
  %sign = and i32 %top, u0x8000
  %signed = or i32 %unsigned, %sign
  %narrow = trunc i32 %signed to i16
  %result = bitcast i16 %narrow to half
  ret half %result
}
"""

_FROM_FLOAT = Template("""
define $narrow @$name(float %x) {
  %result = call $narrow @narrow(float %x)
  ret $narrow %result
}
""")

# An inexact float is made odd, so that rounding twice gives what rounding once would.
_FROM_WIDER = Template("""
define $narrow @$name($wide %x) {
  %near = fptrunc $wide %x to float
  %back = fpext float %near to $wide
  %size = call $wide @llvm.fabs($wide %x)
  %back.size = call $wide @llvm.fabs($wide %back)
  %has.grown = fcmp ogt $wide %back.size, %size
  %is.inexact = fcmp one $wide %back, %x
  %step = zext i1 %has.grown to i32
  %sticky = zext i1 %is.inexact to i32
  %bits = bitcast float %near to i32
  %truncated = sub i32 %bits, %step
  %odd.bits = or i32 %truncated, %sticky
  %odd = bitcast i32 %odd.bits to float
  %result = call $narrow @narrow(float %odd)
  ret $narrow %result
}
""")

# The factor, 2^112, is the difference between the biases of the two exponents.
_FROM_HALF = Template("""
define $wide @$name(half %x) {
  %narrow = bitcast half %x to i16
  %bits = sext i16 %narrow to i32
  %size = and i32 %bits, u0x7FFF
  %moved = shl i32 %size, 13
  %small = bitcast i32 %moved to float
  %scaled = fmul float %small, 0x46F0000000000000
  %finite = bitcast float %scaled to i32
  %special = or i32 %moved, u0x7F800000
  %is.special = icmp uge i32 %size, u0x7C00
  %unsigned = select i1 %is.special, i32 %special, i32 %finite
  %sign = and i32 %bits, u0x80000000
  %signed = or i32 %unsigned, %sign
  %float = bitcast i32 %signed to float
  %result = $cast float %float to $wide
  ret $wide %result
}
""")


def _conversions() -> dict[str, str]:
    texts = {}
    for code, wide in {"sf": "float", "df": "double", "xf": "x86_fp80", "tf": "fp128"}.items():
        truncation, cast = (_FROM_FLOAT, "bitcast") if wide == "float" else (_FROM_WIDER, "fpext")
        for suffix, narrow, rounding in (("hf2", "half", _ROUND_TO_HALF), ("bf2", "bfloat", _ROUND_TO_BFLOAT)):
            name = f"__trunc{code}{suffix}"
            texts[name] = rounding + truncation.substitute(name=name, wide=wide, narrow=narrow)
        name = f"__extendhf{code}2"
        texts[name] = _FROM_HALF.substitute(name=name, wide=wide, cast=cast)
    return texts


CONVERSIONS = _conversions()
"""The definition of each, by its name."""
