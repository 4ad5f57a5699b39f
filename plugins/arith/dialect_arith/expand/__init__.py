"""`--arith-expand`"""

from collections.abc import Callable
from typing import Any

from dialect_arith.cast_ops import ExtFOp, TruncFOp
from dialect_arith.expand import arithmetic, small_floats
from dialect_arith.expand.building import CannotExpandError
from dialect_arith.float_ops import format_of
from dialecta.ir import InsertionPoint, Operation, Value
from dialecta.passmanager import Pass, option
from dialecta.rewrite import fold, folded


class ArithExpand(Pass, name="arith-expand"):
    """Rewrite the arith ops that LLVM lacks in terms of those that it has"""

    dependent_dialects = ("arith",)

    include_bf16: bool = option(default=False, help="Also expand conversions between bf16 and f32")
    include_f8e8m0: bool = option(default=False, help="Also expand conversions to and from f8E8M0FNU")
    include_f4e2m1: bool = option(default=False, help="Also expand conversions to and from f4E2M1FN")

    def run(self, op: Operation) -> None:
        # Users go before what they use, so that each op folds only with the operands that it was given.
        pending = [inner.opview for inner in op.walk()]
        while pending:
            pending += self._expand(pending.pop())

    def _expand(self, op: Operation) -> list[Operation]:
        """Returns the ops to look at next."""
        expansion = self._expansion_for(op)
        if expansion is None:
            return []
        if (outcome := fold(op)) is not None:
            if outcome:
                folded(op)
            return [] if outcome else [op]
        block, previous = op.block, op.previous_op
        with InsertionPoint(op), op.location:
            try:
                replacement = expansion(op)
            except CannotExpandError as reason:
                message = f"failed to legalize operation '{op.OPERATION_NAME}' that was explicitly marked illegal"
                raise op.error(message, prefix=False).note(str(reason)) from None
        made = []
        following = block.first_op if previous is None else previous.next_op
        while following is not None and following is not op:
            made.append(following)
            following = following.next_op
        op.replace_with([replacement])
        return made

    def _expansion_for(self, op: Operation) -> Callable[[Any], Value] | None:
        narrow: Value
        wide: Value
        if isinstance(op, ExtFOp):
            narrow, wide, table = op.in_, op.out, small_floats.EXTENSIONS
        elif isinstance(op, TruncFOp):
            narrow, wide, table = op.out, op.in_, small_floats.TRUNCATIONS
        else:
            return arithmetic.EXPANSIONS.get(type(op))
        included = {
            "bf16": self.include_bf16 and format_of(wide).name == "f32",
            "f8E8M0FNU": self.include_f8e8m0,
            "f4E2M1FN": self.include_f4e2m1,
        }
        name = format_of(narrow).name
        return table[name] if included.get(name) else None
