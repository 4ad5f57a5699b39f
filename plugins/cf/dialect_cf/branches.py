"""Assertions, and branches with one or two targets."""

from collections.abc import Sequence

from dialecta.dialects import ext
from dialecta.dialects.ext import I1, Attr, EffectKind, Operand, Operands
from dialecta.ir import Attribute, Block, DenseI32ArrayAttr, IntegerAttr, StringAttr, Type, Value


class CF(ext.Dialect, name="cf"):
    """Control flow between blocks."""

    dependent_dialects = ("arith",)
    patterns_module = "dialect_cf.patterns"
    allows_inlining = True


class AssertOp(
    ext.Operation,
    dialect=CF,
    name="assert",
    traits=[ext.HasEffects(EffectKind.WRITE)],
    format="$arg `,` $msg attr-dict",
):
    """Stops the program with a message if its operand is false."""

    arg: Operand[I1]
    msg: Attr[StringAttr]


class Branch(ext.Operation, ext.BranchOpInterface, dialect=CF, traits=[ext.Pure, ext.IsTerminator]):
    def edge(self, index: int) -> tuple[Block, list[Value]]:
        """A successor, and what is passed to it."""
        return self.successors[index], list(self.successor_operands(index))


class BranchOp(Branch, name="br", format="$dest (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict"):
    """Jumps to a block."""

    destOperands: Operands[Type]
    dest: Block

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.destOperands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        self.destOperands = values

    def known_successor(self, constants: Sequence[Attribute | None]) -> Block:
        return self.dest


class CondBranchOp(
    Branch,
    name="cond_br",
    format="""
        $condition (`weights` `(` $branch_weights^ `)`)? `,`
        $trueDest (`(` $trueDestOperands^ `:` type($trueDestOperands) `)`)? `,`
        $falseDest (`(` $falseDestOperands^ `:` type($falseDestOperands) `)`)? attr-dict
    """,
):
    """Jumps to one of two blocks."""

    condition: Operand[I1]
    trueDestOperands: Operands[Type]
    falseDestOperands: Operands[Type]
    trueDest: Block
    falseDest: Block
    branch_weights: Attr[DenseI32ArrayAttr | None] = ext.attribute(default=None)

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.falseDestOperands if index else self.trueDestOperands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        if index:
            self.falseDestOperands = values
        else:
            self.trueDestOperands = values

    def known_successor(self, constants: Sequence[Attribute | None]) -> Block | None:
        condition = constants[0]
        return self.successors[not condition.value] if isinstance(condition, IntegerAttr) else None

    def verify_signature(self) -> None:
        weights = self.branch_weights
        if weights is not None and len(weights) not in (0, 2):
            message = f"expects number of branch weights to match number of successors: {len(weights)} vs 2"
            raise self.error(message, prefix=False)
        if weights is not None and len(weights) and not any(weights):
            raise self.error("branch weights cannot all be zero", prefix=False)
