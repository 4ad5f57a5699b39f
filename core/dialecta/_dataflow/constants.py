"""Constant propagation, by asking each op what it would fold to."""

from __future__ import annotations

from collections.abc import Sequence

from dialecta._dataflow.solver import DataFlowSolver
from dialecta._dataflow.sparse import SparseForwardAnalysis
from dialecta._declare.interfaces.control_flow import Constants
from dialecta._ir import edit
from dialecta._ir.ambient import thread
from dialecta._ir.attributes import Attribute
from dialecta._ir.operation import Operation
from dialecta._ir.signature import signature_of
from dialecta._ir.uses import set_operands
from dialecta._ir.values import Value
from dialecta._rewrite.folding import fold, run_folds


class ConstantValue:
    """A constant, with the op that folded to it, whose dialect can build it. With neither, any value."""

    __slots__ = ("attribute", "origin")

    def __init__(self, attribute: Attribute | None = None, origin: Operation | None = None) -> None:
        self.attribute = None if attribute is None else attribute._raw
        self.origin = origin

    def join(self, other: ConstantValue) -> ConstantValue:
        """This constant if both are the same, and otherwise any value."""
        return self if self.attribute is other.attribute else _ANY

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ConstantValue) and self.attribute is other.attribute

    def __hash__(self) -> int:
        return hash(self.attribute)

    def __repr__(self) -> str:
        return f"ConstantValue({'' if self.attribute is None else self.attribute})"


_ANY = ConstantValue()


class ConstantPropagation(SparseForwardAnalysis[ConstantValue]):
    """Finds the values that are constant, and tells `DeadCodeAnalysis` of them. It leaves the IR as it is."""

    def __init__(self, solver: DataFlowSolver) -> None:
        super().__init__(solver)
        self.dead_code.operand_constants = self._operand_constants

    def _operand_constants(self, op: Operation) -> Constants | None:
        states = self.operand_states(op)
        return None if states is None else [state.attribute for state in states]

    def unknown(self, value: Value) -> ConstantValue:
        return _ANY

    def transfer(self, op: Operation, operands: Sequence[ConstantValue]) -> Sequence[ConstantValue | None] | None:
        op = op._raw
        if op._is_constant and (known := op._results[0].constant) is not None:
            return [ConstantValue(known, op)]
        if op._regions or op._spec is None or not op._spec.folds:  # what a fold does to regions could not be undone
            return None
        folded = _fold_assuming(op, [operand.attribute for operand in operands])
        if not folded:
            return None
        return [
            ConstantValue(item, op) if isinstance(item, Attribute) else _ANY if item._owner is op else self[item]
            for item in folded
        ]


def _fold_assuming(op: Operation, constants: Constants) -> Sequence[Value | Attribute] | None:
    """What `op` would fold to if its operands were these constants. A fold in place is undone."""
    operands, attrs, signature = op._operands[:], op._attrs, op._signature or signature_of(op)
    actual = [operand.constant for operand in operands]
    is_assumed = actual != constants
    try:
        for operand, constant in zip(operands, constants, strict=True) if is_assumed else ():
            operand.constant = constant
        return fold(op) if thread.ambient.casting else run_folds(op)
    finally:
        for operand, constant in zip(operands, actual, strict=True) if is_assumed else ():
            operand.constant = constant
        if op._operands != operands:
            set_operands(op, operands)
        if op._signature is not signature:
            if op._attrs is not attrs:
                edit.set_attributes(op, attrs)
            for result, type in zip(op._results, signature.result_types, strict=True):
                if result._type is not type:
                    result.set_type(type)
