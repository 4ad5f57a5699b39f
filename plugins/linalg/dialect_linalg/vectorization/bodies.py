"""Runs the scalar ops of a body on vectors."""

from collections.abc import Iterable, Sequence

from dialect_linalg.classification import contraction_body
from dialect_linalg.scalars import are_multiply_and_add
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transforms.widening import widen
from dialect_vector.combining import kind_of
from dialect_vector.lowering.building import broadcast
from dialect_vector.shapes import dims_of, rank_of
from dialect_vector.whole_transfers import require_lane_types
from dialecta.dialects import ext
from dialecta.ir import Attribute, Operation, Value
from dialecta.rewrite import NoMatchError, is_effect_free


def require_elementwise(ops: Iterable[Operation]) -> None:
    """Raises `NoMatchError` unless `Widened` can run each of these."""
    for op in ops:
        if (
            op.regions
            or not is_effect_free(op)
            or not (op.has_trait(ext.Elementwise) or op.has_trait(ext.ConstantLike))
        ):
            raise NoMatchError(f"'{op.OPERATION_NAME}' in the body does not apply to vectors")
        require_lane_types([*op.operands.types, *op.results.types])


class Widened(dict[Value, Value]):
    """What stands for each value of a body: a vector, or a scalar if all lanes agree."""

    def __missing__(self, outer: Value) -> Value:
        return outer

    def run(self, op: Operation, mask: Value | None = None) -> None:
        """With a mask, the op gets all of its dimensions, and is harmless in the lanes that are off."""
        operands = [self[operand] for operand in op.operands]
        widest = max([value.type for value in (operands if mask is None else [mask])], key=rank_of, default=None)
        if widest is not None and rank_of(widest):
            operands = [broadcast(operand, dims_of(widest)) for operand in operands]
        self.update(zip(op.results, widen(op, operands, mask) if operands else op.clone().results, strict=True))


class MultiplyAdd:
    """A body that is `out + f(a) * g(b)`, where `f` and `g` are chains of unary ops, such as casts."""

    def __init__(self, kind: Attribute, chains: Sequence[Sequence[Operation]]) -> None:
        self.kind, self.chains = kind, chains

    @classmethod
    def of(cls, op: StructuredOp) -> "MultiplyAdd | None":
        """None for any other body. Its ops must be element-wise."""
        found = contraction_body(op)
        if found is None or not are_multiply_and_add(*found):
            return None
        product, total = found
        kind = kind_of(total)
        if kind is None or set(total.operands) != {op.body.arguments[2], product.result}:
            return None
        if op.body.terminator.operands[0] is not total.result:
            return None
        chains = {}
        for value in product.operands:
            chain: list[Operation] = []
            while isinstance(value.owner, Operation):
                chain.append(value.owner)
                value = value.owner.operands[0]
            chains[value] = chain[::-1]
        return cls(kind, [chains[argument] for argument in op.body.arguments[:2]])

    def factor(self, position: int, lanes: Value) -> Value:
        """Builds `f` or `g` of an input's lanes."""
        for op in self.chains[position]:
            lanes = widen(op, [lanes])[0]
        return lanes
