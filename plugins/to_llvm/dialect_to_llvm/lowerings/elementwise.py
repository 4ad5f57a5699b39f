"""What the lowerings of arithmetic share: fast-math flags, and vectors of several dimensions."""

import functools
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dialect_llvm as llvm
from dialect_arith import FastMathFlags, FastMathFlagsAttr, IntegerOverflowFlagsAttr
from dialect_llvm import FastmathFlags, FastmathFlagsAttr
from dialect_to_llvm import emit
from dialect_to_llvm.type_converter import converter_of, is_native_float
from dialecta.dialects import ext
from dialecta.ir import (
    Attribute,
    FloatType,
    IntegerAttr,
    IntegerType,
    Operation,
    Type,
    UnitAttr,
    Value,
    VectorType,
    element_type_or_self,
)
from dialecta.rewrite import ConversionPattern, ConversionPatternRewriter, NoMatchError, Pattern

_MAX_ROWS = 1 << 14

Build = Callable[..., Operation | Value | Sequence[Value]]
"""Takes the type of the first result and then the operands, all scalars or vectors of one dimension."""


@functools.cache
def _llvm_fastmath(flags: FastMathFlags) -> FastmathFlags:
    """The two dialects give the same names to different bits."""
    return FastmathFlags(sum([FastmathFlags[str(flag.name)] for flag in flags]))


def fastmath_flags(fastmath: Attribute | None) -> dict[str, Any]:
    """The llvm dialect's form of the arith dialect's attribute."""
    if fastmath is None:
        return {}
    return {"fastmathFlags": FastmathFlagsAttr.get(_llvm_fastmath(FastMathFlagsAttr(fastmath).value))}


def flags_of(op: Operation) -> dict[str, Any]:
    """The llvm dialect's form of the op's fast-math, overflow and exactness flags."""
    flags = fastmath_flags(getattr(op, "fastmath", None))
    if (overflow := getattr(op, "overflowFlags", None)) is not None:
        flags["overflowFlags"] = IntegerAttr.get(
            IntegerType.get_signless(32), int(IntegerOverflowFlagsAttr(overflow).value)
        )
    if getattr(op, "isExact", False):
        flags["isExact"] = UnitAttr.get()
    return flags


def has_flags(op: Operation, flags: FastMathFlags) -> bool:
    return flags in FastMathFlagsAttr(op.attributes["fastmath"]).value


def require_native_floats(op: Operation) -> None:
    for value in (*op.operands, *op.results):
        element = element_type_or_self(value.type)
        if isinstance(element, FloatType) and not is_native_float(element):
            raise NoMatchError(f"LLVM cannot compute with '{element}'")


def elementwise(op: Operation, adaptor: Operation, rewriter: ConversionPatternRewriter, build: Build) -> list[Value]:
    """Builds the op's results, one innermost vector at a time where they have several dimensions."""
    converter = converter_of(rewriter)
    types, shaped = [converter.lowered(result.type) for result in op.results], op.results[0].type
    if not isinstance(shaped, VectorType) or shaped.rank < 2:
        return _as_list(build(types[0], *adaptor.operands))

    if (count := math.prod(shaped.shape[:-1])) > _MAX_ROWS:
        raise op.error(f"would be lowered to one op for each of {count} rows, and the limit is {_MAX_ROWS}")

    def row_type(type: Type) -> Type:
        return converter.lowered(
            VectorType.get(shaped.shape[-1:], element_type_or_self(type), scalable=shaped.scalable_dims[-1:])
        )

    results: list[Value] = [llvm.PoisonOp(type).res for type in types]
    for position in itertools.product(*map(range, shaped.shape[:-1])):
        rows = [
            emit.extract(new, *position) if isinstance(old.type, VectorType) else new
            for old, new in zip(op.operands, adaptor.operands, strict=True)
        ]
        built = _as_list(build(row_type(shaped), *rows))
        results = [emit.insert(result, row, *position) for result, row in zip(results, built, strict=True)]
    return results


def _as_list(built: Operation | Value | Sequence[Value]) -> list[Value]:
    return [built] if isinstance(built, Value) else list(built.results if isinstance(built, Operation) else built)


def one_to_one(
    kind: type[ext.Operation], op: Operation, adaptor: Operation, rewriter: ConversionPatternRewriter, **more: Attribute
) -> list[Value]:
    """Builds an llvm op of this class from the same operands, flags and discardable attributes."""
    context = op.context
    create = context.cached(
        (kind, type(op), *op.attributes.items(), *more.items()),
        lambda: kind.factory({**op.discardable_attributes, **flags_of(op), **more}, context),
    )
    return elementwise(op, adaptor, rewriter, lambda type, *operands: create([*operands], [type]))


def counterparts(kinds: Mapping[type[Operation], type[ext.Operation]]) -> list[Pattern]:
    """Patterns for the ops that each become one llvm op."""

    def lower(op: Operation, adaptor: Operation, rewriter: ConversionPatternRewriter) -> list[Value]:
        require_native_floats(op)
        return one_to_one(kinds[type(op)], op, adaptor, rewriter)

    return [ConversionPattern(f"lower to {kind.OPERATION_NAME}", root, lower) for root, kind in kinds.items()]
