"""The dialect's class."""

import importlib
from collections.abc import Sequence
from typing import Any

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
            return Operation.create("llvm.mlir.addressof", [type], attributes={"global_name": value})
        for kind, name in ((UndefAttr, "undef"), (PoisonAttr, "poison"), (ZeroAttr, "zero")):
            if kind.isinstance(value):
                return Operation.create(f"llvm.mlir.{name}", [type])
        if isinstance(value, IntegerAttr | FloatAttr | ElementsAttr) and value.type is type:
            return Operation.create("llvm.mlir.constant", [type], attributes={"value": value})
        return None

    @classmethod
    def build_branch(cls, target: Block, operands: Sequence[Value]) -> Operation:
        return Operation.create("llvm.br", operands=operands, successors=[target])

    @classmethod
    def verify_attribute(cls, op: Operation, name: str, value: Attribute) -> None:
        _checks().verify_op_attribute(op, name, value)

    @classmethod
    def verify_argument_attribute(cls, op: Operation, index: int, name: str, value: Attribute) -> None:
        _checks().verify_argument_attribute(op, index, name, value)

    @classmethod
    def verify_result_attribute(cls, op: Operation, index: int, name: str, value: Attribute) -> None:
        _checks().verify_result_attribute(op, index, name, value)


def _checks() -> Any:
    """These need the dialect's types, which need its class."""
    return importlib.import_module("dialect_llvm.discardable")


class UndefAttr(ext.Attribute, dialect=LLVM, name="undef"):
    """The constant of `llvm.mlir.undef`."""


class PoisonAttr(ext.Attribute, dialect=LLVM, name="poison"):
    """The constant of `llvm.mlir.poison`."""


class ZeroAttr(ext.Attribute, dialect=LLVM, name="zero"):
    """The constant of `llvm.mlir.zero`."""
