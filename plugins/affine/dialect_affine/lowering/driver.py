"""`--lower-affine`"""

from collections.abc import Sequence

from dialect_affine.lowering import indices, memory, structures
from dialect_affine.lowering.rules import RULES
from dialect_arith import ConstantOp
from dialecta.ir import Attribute, ElementsAttr, FloatAttr, InsertionPoint, IntegerAttr, Operation, Value, WalkOrder
from dialecta.passmanager import Pass
from dialecta.rewrite import fold, materialize_constant

__all__ = ["LowerAffine", "indices", "memory", "structures"]

_TARGETS = ("arith.", "memref.", "scf.", "vector.")
_MAX_FOLDS = 10


def _folded(op: Operation) -> list[Value] | None:
    """What replaces `op`, if it folds to values and to constants of the arith dialect."""
    items: Sequence[Value | Attribute] | None = ()
    for _ in range(_MAX_FOLDS):
        if (items := fold(op)) is None or items:
            break
    if not items or not all(isinstance(item, Value | IntegerAttr | FloatAttr | ElementsAttr) for item in items):
        return None
    pairs = zip(items, op.results, strict=True)
    values = [item if isinstance(item, Value) else materialize_constant(op, item, old.type) for item, old in pairs]
    made = [value for value, item in zip(values, items, strict=True) if value is not item]
    if all(value is not None and isinstance(value.owner, ConstantOp) for value in made):
        return [value for value in values if value is not None]
    for value in filter(None, made):
        value.owner.erase()
    return None


def _lowered(op: Operation) -> Sequence[Value] | None:
    if op.results and op.results[0].constant is not None:
        return None
    with InsertionPoint(op), op.location:
        values = _folded(op)
        if values is not None or type(op) not in RULES:
            return values
        try:
            return RULES[type(op)](op)
        except ValueError as error:
            raise op.error(str(error), prefix=False) from None


def _replace(replacements: dict[Operation, Sequence[Value]]) -> None:
    new = {old: value for op, values in replacements.items() for old, value in zip(op.results, values, strict=True)}
    final: dict[Value, Value] = dict(new.items())
    for old in new:
        chain: dict[Value, None] = {}
        value: Value = old
        while value in final:
            if value in chain:
                raise old.owner.error("depends on its own result")
            chain[value], value = None, final[value]
        final.update(dict.fromkeys(chain, value))
        old.replace_all_uses_with(value)
    for op in reversed(replacements):
        op.erase()


class LowerAffine(Pass, name="lower-affine"):
    """Lower affine ops to arith, memref and scf ops"""

    dependent_dialects = ("arith", "memref", "scf")

    def run(self, op: Operation) -> None:
        # As upstream, each op is folded first, and against the input: so nothing is replaced until the end.
        replacements: dict[Operation, Sequence[Value]] = {}
        folded_away: set[Operation] = set()
        ops = list(op.walk(walk_order=WalkOrder.PRE_ORDER, op_class=Operation))[1:]
        for inner in [inner for inner in ops if not inner.is_terminator]:
            if inner in folded_away or inner.OPERATION_NAME.startswith(_TARGETS):
                continue
            if (values := _lowered(inner)) is not None:
                replacements[inner] = values
                folded_away.update(inner.walk(op_class=Operation) if inner.regions else ())
        _replace(replacements)
