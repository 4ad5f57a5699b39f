"""Conversions between integers, indices and floats."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

from dialect_arith.dialect import Arith, FastMathFlagsAttr, IntegerOverflowFlagsAttr
from dialect_arith.enums import FastMathFlags, IntegerOverflowFlags, RoundingMode
from dialect_arith.float_ops import format_of
from dialect_arith.folding import fold_elementwise
from dialect_ub import is_poison
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Folded, Operand, OptionalEnumAttr, Result
from dialecta.ir import (
    FloatAttr,
    IndexType,
    IntegerAttr,
    MemRefType,
    RankedTensorType,
    ShapedType,
    TensorType,
    Type,
    Value,
    element_type_or_self,
    shapes_are_compatible,
)

_Int = Annotated[Type, ext.signless_fixed_width_int_like]
_Float = Annotated[Type, ext.float_like]
_number = ext.signless_int | ext.any_float
IntOrIndex = Annotated[
    Type,
    (ext.signless_int_like | ext.memref_of(ext.signless_int_or_index)).described(
        "signless-integer-like or memref of signless-integer"
    ),
]
Bits = Annotated[
    Type,
    (ext.like(_number, "") | ext.memref_of(_number)).described(
        "signless-integer-or-float-like or memref of signless-integer or float"
    ),
]

_KEEPS_SHAPE = [ext.SameOperandsAndResultShape, ext.Elementwise]
_TYPES = "attr-dict `:` type($in) `to` type($out)"
_FASTMATH = "(`fastmath` `` $fastmath^)?"


def width(of: Value | Type) -> int:
    """The bits in each element. An index counts as 64."""
    element: Any = element_type_or_self(of.type if isinstance(of, Value) else of)
    bits: int = element.width
    return bits


class _SameTensorDimensions(ext.OpTrait):
    def verify_signature(self, op: Any) -> None:
        shapes = [t.shape if isinstance(t, TensorType) and t.has_rank else [] for t in (op.in_.type, op.out.type)]
        if shapes[0] != shapes[1]:
            raise op.error("failed to verify that input and output have the same tensor dimensions")


class CastOp(
    ext.Operation, ext.CastOpInterface, dialect=Arith, traits=[ext.Pure, _SameTensorDimensions], format=f"$in {_TYPES}"
):
    """A subclass gives `convert` for constants. `growth` is 1 if the result must be wider, and -1 if narrower."""

    out: Result[Type]
    in_: Operand[Type]

    growth: ClassVar[int] = 0

    @classmethod
    def are_cast_compatible(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        source, target = inputs[0], outputs[0]
        if isinstance(source, RankedTensorType) and isinstance(target, RankedTensorType):
            if source.encoding is not target.encoding:
                return False
        is_resized = not cls.growth or (width(target) - width(source)) * cls.growth > 0
        return is_resized and shapes_are_compatible([source, target])

    def convert(self, constant: Any) -> int | None:
        return None

    def fold(self) -> Folded:
        constant, type = self.in_.constant, self.out.type
        return (
            None if constant is None or isinstance(type, MemRefType) else fold_elementwise(type, self.convert, constant)
        )


class IntResizeOp(CastOp, traits=_KEEPS_SHAPE):
    out: Result[_Int]
    in_: Operand[_Int]

    def fold(self) -> Folded:
        """f(f(x)) → f(x)"""
        inner = self.in_.owner
        if isinstance(inner, IntResizeOp) and type(inner) is type(self):
            self.in_ = inner.in_
            self._skipped(inner)
            return True
        return super().fold()

    def _skipped(self, inner: Any) -> None:
        pass


class ExtUIOp(IntResizeOp, name="extui"):
    """Widens an integer with zeros."""

    growth = 1

    def convert(self, constant: IntegerAttr) -> int:
        return constant.unsigned


class ExtSIOp(IntResizeOp, name="extsi"):
    """Widens an integer with its sign."""

    growth = 1

    def convert(self, constant: IntegerAttr) -> int:
        return constant.signed


class TruncIOp(IntResizeOp, name="trunci", format=f"$in (`overflow` `` $overflowFlags^)? {_TYPES}"):
    """Keeps the low bits of an integer."""

    overflowFlags: Attr[IntegerOverflowFlagsAttr] = ext.attribute(default=IntegerOverflowFlags.none)

    growth = -1

    def convert(self, constant: IntegerAttr) -> int:
        return constant.signed

    def fold(self) -> Folded:
        """trunci(ext(x)) → x, or trunci(x)"""
        inner = self.in_.owner
        if isinstance(inner, ExtUIOp | ExtSIOp) and width(inner.in_) >= width(self.out):
            if width(inner.in_) == width(self.out):
                return inner.in_
            self.in_ = inner.in_
            return True
        return super().fold()

    def _skipped(self, inner: "TruncIOp") -> None:
        """A promise about the second step alone says nothing of the bits that the first one dropped."""
        own, other = (IntegerOverflowFlagsAttr(op.overflowFlags).value for op in (self, inner))
        self.overflowFlags = own & other


class FloatResizeOp(CastOp):
    out: Result[_Float]
    in_: Operand[_Float]

    def _converted(self, constant: FloatAttr) -> int | None:
        """Only a conversion that loses nothing folds."""
        bits, is_exact = format_of(self.out).convert(constant.bits, format_of(self.in_))
        return bits if is_exact else None


def _contracts(op: "ExtFOp | TruncFOp") -> bool:
    return op.fastmath is not None and FastMathFlags.contract in FastMathFlagsAttr(op.fastmath).value


class ExtFOp(FloatResizeOp, name="extf", traits=_KEEPS_SHAPE, format=f"$in {_FASTMATH} {_TYPES}"):
    """Widens a float."""

    fastmath: Attr[FastMathFlagsAttr | None] = ext.attribute(default=None)

    growth = 1

    def convert(self, constant: FloatAttr) -> int | None:
        return self._converted(constant)

    def fold(self) -> Folded:
        """extf(truncf(x)) → x, if both may contract"""
        inner = self.in_.owner
        if isinstance(inner, TruncFOp) and inner.in_.type is self.out.type and _contracts(inner) and _contracts(self):
            return inner.in_
        return super().fold()


class TruncFOp(
    FloatResizeOp,
    name="truncf",
    traits=_KEEPS_SHAPE,
    format=f"$in ($roundingmode^)? {_FASTMATH} {_TYPES}",
):
    """Narrows a float."""

    roundingmode: OptionalEnumAttr[RoundingMode] = ext.attribute(default=None)
    fastmath: Attr[FastMathFlagsAttr | None] = ext.attribute(default=None)

    growth = -1

    def convert(self, constant: FloatAttr) -> int | None:
        return self._converted(constant)

    def fold(self) -> Folded:
        """truncf(extf(x)) → x, or truncf(x), if the extension loses nothing"""
        inner = self.in_.owner
        if isinstance(inner, ExtFOp):
            source, wide = format_of(inner.in_), format_of(inner.out)
            fits = source.min_exponent >= wide.min_exponent and source.max_exponent <= wide.max_exponent
            keeps_zero = wide.convert(source.zero(negative=True), source)[1]
            if fits and keeps_zero and source.precision <= wide.precision:
                if inner.in_.type is self.out.type:
                    return inner.in_
                if source.width > width(self.out):
                    self.in_ = inner.in_
                    return True
        return super().fold()


class ScalingOp(FloatResizeOp, traits=[ext.Elementwise]):
    scale: Operand[_Float]

    def fold(self) -> Folded:
        return None


_SCALED_TYPES = "attr-dict `:` type($in) `,` type($scale) `to` type($out)"


class ScalingExtFOp(ScalingOp, name="scaling_extf", format=f"$in `,` $scale {_FASTMATH} {_SCALED_TYPES}"):
    """Widens a float, and multiplies it by a power of two."""

    fastmath: Attr[FastMathFlagsAttr | None] = ext.attribute(default=None)

    growth = 1


class ScalingTruncFOp(
    ScalingOp, name="scaling_truncf", format=f"$in `,` $scale ($roundingmode^)? {_FASTMATH} {_SCALED_TYPES}"
):
    """Divides a float by a power of two, and narrows it."""

    roundingmode: OptionalEnumAttr[RoundingMode] = ext.attribute(default=None)
    fastmath: Attr[FastMathFlagsAttr | None] = ext.attribute(default=None)

    growth = -1


class IntToFloatOp(CastOp, traits=_KEEPS_SHAPE):
    out: Result[_Float]
    in_: Operand[_Int]

    is_signed: ClassVar[bool]

    def convert(self, constant: IntegerAttr) -> int:
        return format_of(self.out).round(constant.signed if self.is_signed else constant.unsigned)[0]


class UIToFPOp(IntToFloatOp, name="uitofp"):
    """An unsigned integer as a float."""

    is_signed = False


class SIToFPOp(IntToFloatOp, name="sitofp"):
    """A signed integer as a float."""

    is_signed = True


class FloatToIntOp(CastOp, traits=_KEEPS_SHAPE):
    out: Result[_Int]
    in_: Operand[_Float]

    is_signed: ClassVar[bool]

    def convert(self, constant: FloatAttr) -> int | None:
        format, count = format_of(self.in_), 1 << width(self.out)
        if not format.is_finite(constant.bits):
            return None
        whole, least = ext.divide_toward_zero(*format.ratio(constant.bits)), -count // 2 if self.is_signed else 0
        return whole if least <= whole < least + count else None


class FPToUIOp(FloatToIntOp, name="fptoui"):
    """A float as an unsigned integer, rounded toward zero."""

    is_signed = False


class FPToSIOp(FloatToIntOp, name="fptosi"):
    """A float as a signed integer, rounded toward zero."""

    is_signed = True


class IndexConversionOp(CastOp, traits=_KEEPS_SHAPE):
    out: Result[IntOrIndex]
    in_: Operand[IntOrIndex]

    @classmethod
    def are_cast_compatible(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        are_indices = {isinstance(element_type_or_self(type), IndexType) for type in (*inputs, *outputs)}
        return len(are_indices) == 2 and super().are_cast_compatible(inputs, outputs)


class IndexCastOp(IndexConversionOp, name="index_cast"):
    """Between an index and an integer, read as signed."""

    def convert(self, constant: IntegerAttr) -> int:
        return constant.signed


class IndexCastUIOp(IndexConversionOp, name="index_castui"):
    """Between an index and an integer, read as unsigned."""

    def convert(self, constant: IntegerAttr) -> int:
        return constant.unsigned


class BitcastOp(CastOp, name="bitcast", traits=_KEEPS_SHAPE):
    """The same bits in another type."""

    out: Result[Bits]
    in_: Operand[Bits]

    @classmethod
    def are_cast_compatible(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        return width(inputs[0]) == width(outputs[0]) and super().are_cast_compatible(inputs, outputs)

    def convert(self, constant: IntegerAttr | FloatAttr) -> int:
        return constant.bits if isinstance(constant, FloatAttr) else constant.unsigned

    def fold(self) -> Folded:
        """Of poison, only a scalar folds."""
        return None if isinstance(self.out.type, ShapedType) and is_poison(self.in_.constant) else super().fold()
