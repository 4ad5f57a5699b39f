"""Arithmetic, comparisons and selection."""

from typing import Annotated, Any

from dialect_llvm.attributes.basic import FastmathFlagsAttr, IntegerOverflowFlagsAttr
from dialect_llvm.constraints import (
    SAME,
    BoolLike,
    Compatible,
    FloatLike,
    IntLike,
    bit_width,
    integer_like,
    pointer_like,
)
from dialect_llvm.dialect import LLVM
from dialect_llvm.enums import FastmathFlags, FCmpPredicate, ICmpPredicate, IntegerOverflowFlags
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EnumAttr, Folded, Operand, Result
from dialecta.ir import BoolAttr, DenseElementsAttr, IntegerAttr, Type, Value, VectorType, element_type_or_self

SameInt = Annotated[IntLike, SAME]
SameFloat = Annotated[FloatLike, SAME]


class Overflow(ext.Directive):
    """` overflow<nsw, nuw>`"""

    @staticmethod
    def parse(parser: ext.OpParser) -> IntegerOverflowFlags | None:
        return parser.parse_attribute_of(IntegerOverflowFlagsAttr).value if parser.accept("overflow") else None

    @staticmethod
    def print(printer: ext.OpPrinter, op: ext.Operation, flags: IntegerAttr) -> None:
        if flags.value:
            printer.write(f" overflow<{IntegerOverflowFlags(flags.value)}>")


class Fastmath(ext.Operation, dialect=LLVM):
    """An op that takes fast-math flags."""

    fastmathFlags: Attr[FastmathFlagsAttr] = ext.attribute(default=FastmathFlags.none, kw_only=True)


class IntBinary(ext.Operation, dialect=LLVM, format="$lhs `,` $rhs attr-dict `:` type($res)"):
    res: Result[SameInt] = ext.result(infer_type=True)
    lhs: Operand[SameInt]
    rhs: Operand[SameInt]

    def constant_operands(self) -> tuple[int, int] | None:
        """Both operands, as unsigned, if they are constant scalars."""
        lhs, rhs, type = self.lhs.constant, self.rhs.constant, self.res.type
        if isinstance(lhs, IntegerAttr) and isinstance(rhs, IntegerAttr) and lhs.type is type is rhs.type:
            return lhs.unsigned, rhs.unsigned
        return None


class Overflowing(
    IntBinary,
    traits=[ext.Pure],
    directives=[Overflow],
    format="$lhs `,` $rhs `` custom<Overflow>($overflowFlags) attr-dict `:` type($res)",
):
    prints_from_signature = True

    overflowFlags: EnumAttr[IntegerOverflowFlags] = ext.attribute(default=IntegerOverflowFlags.none, native=True)


class Exact(IntBinary, format="(`exact` $isExact^)? $lhs `,` $rhs attr-dict `:` type($res)"):
    isExact: bool = False


class AddOp(Overflowing, name="add", traits=[ext.Commutative]):
    """Integer addition."""


class SubOp(Overflowing, name="sub"):
    """Integer subtraction."""


class MulOp(Overflowing, name="mul", traits=[ext.Commutative]):
    """Integer multiplication."""


class ShlOp(Overflowing, name="shl"):
    """Shifts left."""

    def fold(self) -> Folded:
        known = self.constant_operands()
        if known is None or known[1] >= bit_width(self.res.type):
            return None
        return IntegerAttr.get(self.res.type, known[0] << known[1])


def _divisors(value: Value) -> list[int]:
    """The signed numbers in a constant; a zero for anything else."""
    constant, width = value.constant, bit_width(element_type_or_self(value.type))
    if isinstance(constant, DenseElementsAttr):
        return [ext.to_signed(word, width) for word in constant.words]
    return [ext.to_signed(constant.signed, width) if isinstance(constant, IntegerAttr) else 0]


class UnsignedDivision(IntBinary, traits=[ext.NoMemoryEffect]):
    def is_speculatable(self) -> bool:
        return 0 not in _divisors(self.rhs)


class SignedDivision(IntBinary, traits=[ext.NoMemoryEffect]):
    def is_speculatable(self) -> bool:
        return {0, -1}.isdisjoint(_divisors(self.rhs))


class UDivOp(Exact, UnsignedDivision, name="udiv"):
    """Unsigned division."""


class SDivOp(Exact, SignedDivision, name="sdiv"):
    """Signed division, toward zero."""


class URemOp(UnsignedDivision, name="urem"):
    """The remainder of unsigned division."""


class SRemOp(SignedDivision, name="srem"):
    """The remainder of signed division."""


class AndOp(IntBinary, name="and", traits=[ext.Pure]):
    """Bitwise and."""


class OrOp(
    IntBinary, name="or", traits=[ext.Pure], format="(`disjoint` $isDisjoint^)? $lhs `,` $rhs attr-dict `:` type($res)"
):
    """Bitwise or."""

    isDisjoint: bool = False

    def fold(self) -> Folded:
        known = self.constant_operands()
        return None if known is None else IntegerAttr.get(self.res.type, known[0] | known[1])


class XOrOp(IntBinary, name="xor", traits=[ext.Pure]):
    """Bitwise exclusive or."""


class LShrOp(Exact, name="lshr", traits=[ext.Pure]):
    """Shifts right, filling with zeros."""


class AShrOp(Exact, name="ashr", traits=[ext.Pure]):
    """Shifts right, filling with the sign."""


class FloatBinary(Fastmath, traits=[ext.Pure], format="$lhs `,` $rhs attr-dict `:` type($res)"):
    res: Result[SameFloat] = ext.result(infer_type=True)
    lhs: Operand[SameFloat]
    rhs: Operand[SameFloat]


class FAddOp(FloatBinary, name="fadd"):
    """Floating-point addition."""


class FSubOp(FloatBinary, name="fsub"):
    """Floating-point subtraction."""


class FMulOp(FloatBinary, name="fmul"):
    """Floating-point multiplication."""


class FDivOp(FloatBinary, name="fdiv"):
    """Floating-point division."""


class FRemOp(FloatBinary, name="frem"):
    """The floating-point remainder, with the sign of the dividend."""


class FNegOp(Fastmath, name="fneg", traits=[ext.Pure], format="$operand attr-dict `:` type($res)"):
    """Flips the sign."""

    res: Result[SameFloat] = ext.result(infer_type=True)
    operand: Operand[SameFloat]


class Predicate(ext.Directive):
    """A predicate, in quotes."""

    @staticmethod
    def parse(parser: ext.OpParser, kind: str) -> int:
        start, name = parser.position, parser.parse_string()
        cases: Any = FCmpPredicate if kind == "float" else ICmpPredicate
        if name not in cases.__members__:
            raise parser.error(f"'{name}' is an incorrect value of the 'predicate' attribute", start)
        return int(cases[name])

    @staticmethod
    def print(printer: ext.OpPrinter, op: ext.Operation, kind: str, predicate: IntegerAttr) -> None:
        printer.write(f'"{(FCmpPredicate if kind == "float" else ICmpPredicate)(predicate.value)}"')


Truth = Annotated[
    BoolLike, ext.TypeFrom("lhs", ext.with_i1_elements, "result type has i1 element type and same shape as operands")
]
_Comparable = Annotated[Type, integer_like | pointer_like, SAME]


class ICmpOp(
    ext.Operation,
    dialect=LLVM,
    name="icmp",
    traits=[ext.Pure],
    directives=[Predicate],
    format='custom<Predicate>("int", $predicate) $lhs `,` $rhs attr-dict `:` type($lhs)',
):
    """Compares integers or pointers."""

    prints_from_signature = True

    res: Result[Truth] = ext.result(infer_type=True)
    predicate: EnumAttr[ICmpPredicate]
    lhs: Operand[_Comparable]
    rhs: Operand[_Comparable]

    def fold(self) -> Folded:
        if self.predicate.value not in (ICmpPredicate.eq, ICmpPredicate.ne):
            return None
        is_same = self.lhs is self.rhs
        if not is_same and not _is_slot_and_null(self.lhs, self.rhs) and not _is_slot_and_null(self.rhs, self.lhs):
            return None
        truth, type = BoolAttr.get(is_same == (self.predicate.value == ICmpPredicate.eq), self.context), self.res.type
        return DenseElementsAttr.get_splat(type, truth) if isinstance(type, VectorType) else truth


def _is_slot_and_null(slot: Value, null: Value) -> bool:
    names = [getattr(value.owner, "OPERATION_NAME", None) for value in (slot, null)]
    return names == ["llvm.alloca", "llvm.mlir.zero"]


class FCmpOp(
    Fastmath,
    name="fcmp",
    traits=[ext.Pure],
    directives=[Predicate],
    format='custom<Predicate>("float", $predicate) $lhs `,` $rhs attr-dict `:` type($lhs)',
):
    """Compares floats."""

    prints_from_signature = True

    res: Result[Truth] = ext.result(infer_type=True)
    predicate: EnumAttr[FCmpPredicate]
    lhs: Operand[SameFloat]
    rhs: Operand[SameFloat]


class SelectOp(
    Fastmath,
    name="select",
    traits=[ext.Pure],
    format="$condition `,` $trueValue `,` $falseValue attr-dict `:` type($condition) `,` type($res)",
):
    """Chooses one of two values."""

    res: Result[Annotated[Compatible, SAME]] = ext.result(infer_type=True)
    condition: Operand[BoolLike]
    trueValue: Operand[Annotated[Compatible, SAME]]
    falseValue: Operand[Annotated[Compatible, SAME]]


class FreezeOp(ext.Operation, dialect=LLVM, name="freeze", traits=[ext.Pure], format="$val attr-dict `:` type($val)"):
    """Turns undef and poison into some fixed value."""

    res: Result[Annotated[Compatible, SAME]] = ext.result(infer_type=True)
    val: Operand[Annotated[Compatible, SAME]]
