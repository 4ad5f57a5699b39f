"""The dialect's class."""

from collections.abc import Sequence

import dialect_llvm as llvm  # its ops and checks need this class, so they are looked up when they are used
from dialecta.dialects import ext
from dialecta.ir import (
    Attribute,
    Block,
    ElementsAttr,
    FlatSymbolRefAttr,
    FloatAttr,
    IntegerAttr,
    Operation,
    Type,
    Value,
)


class LLVM(ext.Dialect, name="llvm"):
    """LLVM IR."""

    allows_inlining = True

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> Operation | None:
        if isinstance(value, FlatSymbolRefAttr):
            return llvm.AddressOfOp(type, value)
        for kind, build in ((UndefAttr, llvm.UndefOp), (PoisonAttr, llvm.PoisonOp), (ZeroAttr, llvm.ZeroOp)):
            if kind.isinstance(value):
                return build(type)
        if isinstance(value, IntegerAttr | FloatAttr | ElementsAttr) and value.type is type:
            return llvm.ConstantOp(type, value)
        return None

    @classmethod
    def build_branch(cls, target: Block, operands: Sequence[Value]) -> Operation:
        return llvm.BrOp(operands, target)

    @classmethod
    def verify_attribute(cls, op: Operation, name: str, value: Attribute) -> None:
        llvm.discardable.verify_op_attribute(op, name, value)

    @classmethod
    def verify_argument_attribute(cls, op: Operation, index: int, name: str, value: Attribute) -> None:
        llvm.discardable.verify_argument_attribute(op, index, name, value)

    @classmethod
    def verify_result_attribute(cls, op: Operation, index: int, name: str, value: Attribute) -> None:
        llvm.discardable.verify_result_attribute(op, index, name, value)


class UndefAttr(ext.Attribute, dialect=LLVM, name="undef"):
    """The constant of `llvm.mlir.undef`."""


class PoisonAttr(ext.Attribute, dialect=LLVM, name="poison"):
    """The constant of `llvm.mlir.poison`."""


class ZeroAttr(ext.Attribute, dialect=LLVM, name="zero"):
    """The constant of `llvm.mlir.zero`."""
