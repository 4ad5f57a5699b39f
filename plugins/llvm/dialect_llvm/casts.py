"""Conversions between types."""

from dialect_llvm.arithmetic import Overflow
from dialect_llvm.attributes.basic import DereferenceableAttr
from dialect_llvm.constraints import FloatLike, IntLike, NonAggregate, PointerLike, bit_width, lanes
from dialect_llvm.dialect import LLVM
from dialect_llvm.enums import IntegerOverflowFlags
from dialect_llvm.types import PointerType
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EnumAttr, Folded, Operand, Result
from dialecta.ir import IntegerAttr, VectorType, element_type_or_self

_TYPES = "attr-dict `:` type($arg) `to` type($res)"


class Cast(ext.Operation, dialect=LLVM, traits=[ext.Pure], format=f"$arg {_TYPES}"):
    res: Result[NonAggregate]
    arg: Operand[NonAggregate]


class Reinterpretation(Cast):
    def fold(self) -> Folded:
        if self.arg.type is self.res.type:
            return self.arg
        earlier = self.arg.owner
        if not isinstance(earlier, type(self)) or earlier is self:
            return None
        if earlier.arg.type is self.res.type:
            return earlier.arg
        self.arg = earlier.arg
        return True


class BitcastOp(Reinterpretation, name="bitcast"):
    """The same bits, as another type."""

    def verify_signature(self) -> None:
        source, target = self.arg.type, self.res.type
        old, new = element_type_or_self(source), element_type_or_self(target)
        if PointerType.isinstance(old) != PointerType.isinstance(new):
            raise self.error("can only cast pointers from and to pointers")
        if not PointerType.isinstance(old):
            return
        if isinstance(target, VectorType) and not isinstance(source, VectorType):
            raise self.error("cannot cast pointer to vector of pointers")
        if isinstance(source, VectorType) and not isinstance(target, VectorType):
            raise self.error("cannot cast vector of pointers to pointer")
        if old is not new:
            raise self.error("cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead")


class AddrSpaceCastOp(Reinterpretation, name="addrspacecast"):
    """A pointer, in another address space."""

    res: Result[PointerLike]
    arg: Operand[PointerLike]


class IntToPtrOp(Cast, name="inttoptr", format=f"$arg (`dereferenceable` `` $dereferenceable^)? {_TYPES}"):
    """The pointer with an address."""

    res: Result[PointerLike]
    arg: Operand[IntLike]
    dereferenceable: Attr[DereferenceableAttr | None] = ext.attribute(default=None)


class PtrToIntOp(Cast, name="ptrtoint"):
    """The address in a pointer."""

    res: Result[IntLike]
    arg: Operand[PointerLike]


class IntCast(Cast):
    res: Result[IntLike]
    arg: Operand[IntLike]


class IntExtension(IntCast):
    def verify_signature(self) -> None:
        source, target = self.arg.type, self.res.type
        if isinstance(source, VectorType) and not isinstance(target, VectorType):
            raise self.error("input type is a vector but output type is an integer", prefix=False)
        if isinstance(target, VectorType) and not isinstance(source, VectorType):
            raise self.error("input type is an integer but output type is a vector", prefix=False)
        if lanes(source) != lanes(target):
            raise self.error("input and output vectors are of incompatible shape", prefix=False)
        if bit_width(target) <= bit_width(source):
            message = "integer width of the output type is smaller or equal to the integer width of the input type"
            raise self.error(message, prefix=False)


class SExtOp(IntExtension, name="sext"):
    """Widens a signed integer."""


class ZExtOp(IntExtension, name="zext", format=f"(`nneg` $nonNeg^)? $arg {_TYPES}"):
    """Widens an unsigned integer."""

    nonNeg: bool = False

    def fold(self) -> Folded:
        known = self.arg.constant
        if isinstance(known, IntegerAttr) and known.type is self.arg.type:
            return IntegerAttr.get(self.res.type, known.unsigned)
        return None


class TruncOp(
    IntCast, name="trunc", directives=[Overflow], format=f"$arg `` custom<Overflow>($overflowFlags) {_TYPES}"
):
    """Drops the high bits."""

    prints_from_signature = True

    overflowFlags: EnumAttr[IntegerOverflowFlags] = ext.attribute(default=IntegerOverflowFlags.none, native=True)


class IntToFloat(Cast):
    res: Result[FloatLike]
    arg: Operand[IntLike]


class SIToFPOp(IntToFloat, name="sitofp"):
    """The float nearest to a signed integer."""


class UIToFPOp(IntToFloat, name="uitofp", format=f"(`nneg` $nonNeg^)? $arg {_TYPES}"):
    """The float nearest to an unsigned integer."""

    nonNeg: bool = False


class FloatToInt(Cast):
    res: Result[IntLike]
    arg: Operand[FloatLike]


class FPToSIOp(FloatToInt, name="fptosi"):
    """Rounds toward zero, to a signed integer."""


class FPToUIOp(FloatToInt, name="fptoui"):
    """Rounds toward zero, to an unsigned integer."""


class FloatCast(Cast):
    res: Result[FloatLike]
    arg: Operand[FloatLike]


class FPExtOp(FloatCast, name="fpext"):
    """Widens a float."""


class FPTruncOp(FloatCast, name="fptrunc"):
    """Narrows a float."""
