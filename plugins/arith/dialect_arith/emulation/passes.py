"""`--arith-emulate-unsupported-floats` and `--arith-expand-narrow-floats`"""

from collections.abc import Callable, Iterable

import dialect_arith as arith
from dialect_arith.cast_ops import FloatToIntOp, IntToFloatOp, width
from dialect_arith.emulation.encoding import decode, encode, encode_bf16, from_integer
from dialect_arith.emulation.widening import float_type_named, is_narrow, widen
from dialect_arith.expand import small_floats
from dialect_arith.expand.arithmetic import ARITHMETIC_EXPANSIONS
from dialect_arith.expand.building import require_static
from dialect_arith.float_ops import FloatBinaryOp
from dialect_arith.terms import Term
from dialecta.ir import (
    BaseMemRefType,
    BF16Type,
    Context,
    F32Type,
    FloatType,
    IntegerAttr,
    Operation,
    TensorType,
    Type,
    Value,
    element_type_or_self,
)
from dialecta.passmanager import ConversionPass, option
from dialecta.rewrite import DialectConversionFoldingMode, Pattern, PatternGroup, pattern

COMPUTING_OPS: list[type[Operation]] = [FloatBinaryOp, arith.NegFOp, arith.CmpFOp, FloatToIntOp, IntToFloatOp]
"""The families of ops that compute with floats, and do not only move them. An extension adds the vector dialect's."""

MASKING_OPS: list[type[Operation]] = []
"""The ops whose region has room for one op only, and so for no conversion."""

NARROW_CONVERSIONS = PatternGroup("expand-narrow-float-conversions")


def widening_patterns(context: Context, is_source: Callable[[Type], bool], target: Type) -> PatternGroup:
    """Patterns that `widen` each op that computes with floats."""

    def compute_in_wider_type(op: Operation) -> list[Value] | None:
        is_masked = isinstance(op.parent, tuple(MASKING_OPS))
        return None if is_masked else widen(op, is_source, target)

    context.load_extensions("arith-emulate-unsupported-floats")
    return PatternGroup("widen-floats", [Pattern("widen", root, compute_in_wider_type) for root in COMPUTING_OPS])


def _is_expanded(*values: Value) -> bool:
    require_static(values[0].type)
    return any(is_narrow(element_type_or_self(value.type)) for value in values)


@pattern(group=NARROW_CONVERSIONS)
def expand_resize(op: arith.ExtFOp | arith.TruncFOp) -> Value | None:
    if not _is_expanded(op.in_, op.out):
        return None
    source, target = (FloatType(element_type_or_self(side.type)) for side in (op.in_, op.out))
    named = op.attributes["roundingmode"] if "roundingmode" in op.attributes else None
    mode = arith.RoundingMode.to_nearest_even if named is None else arith.RoundingMode(IntegerAttr(named).value)
    # A bf16 is half of an f32, which gives shorter code.
    if isinstance(op, arith.ExtFOp) and (source, target) == (BF16Type.get(), F32Type.get()):
        return small_floats.from_bf16(op)
    if isinstance(op, arith.TruncFOp) and (source, target) == (F32Type.get(), BF16Type.get()) and named is None:
        return encode_bf16(Term(op.in_)).value
    number = Term(op.in_)
    if is_narrow(source):
        number = number.resized(F32Type.get()) if isinstance(source, BF16Type) else decode(number)
    return (encode(number, target, mode) if is_narrow(target) else number.resized(target)).value


@pattern(group=NARROW_CONVERSIONS, benefit=2)
def expand_from_integer(op: IntToFloatOp) -> Value | None:
    if not _is_expanded(op.out):
        return None
    target = FloatType(element_type_or_self(op.out.type))
    return from_integer(Term(op.in_), target.format, is_signed=op.is_signed).resized(target).value


@pattern(group=NARROW_CONVERSIONS)
def select_in_f32(op: arith.SelectOp) -> list[Value] | None:
    """LLVM takes a vector of bf16 apart to select from it."""
    type = op.result.type
    if not isinstance(element_type_or_self(type), BF16Type) or isinstance(type, BaseMemRefType | TensorType):
        return None
    return widen(op, is_narrow, F32Type.get())


NARROW_CONVERSIONS += [
    made for made in ARITHMETIC_EXPANSIONS if made.root in (arith.ScalingExtFOp, arith.ScalingTruncFOp)
]


class EmulateUnsupportedFloats(ConversionPass, name="arith-emulate-unsupported-floats"):
    """Compute with some float types in a wider one, between conversions"""

    title = "ArithEmulateUnsupportedFloats"
    dependent_dialects = ("arith",)
    folding_mode = DialectConversionFoldingMode.NEVER

    source_types: list[str] = option(default=[], help="The types that the target cannot compute with")
    target_type: str = option(default="f32", help="The type to compute in")

    def pattern_groups(self, context: Context) -> Iterable[PatternGroup]:
        sources = {float_type_named(name, context) for name in self.source_types}
        target = float_type_named(self.target_type, context)
        if any(width(source) >= target.width for source in sources):
            raise ValueError(f"the target type '{target}' must be wider than each source type")
        return [widening_patterns(context, sources.__contains__, target)]


class ExpandNarrowFloats(ConversionPass, name="arith-expand-narrow-floats"):
    """Compute with bf16 and the floats of 8 bits or fewer in f32, and round each result with integer ops"""

    dependent_dialects = ("arith",)
    folding_mode = DialectConversionFoldingMode.NEVER

    def pattern_groups(self, context: Context) -> Iterable[PatternGroup]:
        single = F32Type.get(context)
        return [NARROW_CONVERSIONS, widening_patterns(context, is_narrow, single)]
