"""Multiplications become contractions and outer products, which then take in the ops that rearrange their operands."""

import dialect_arith as arith
from dialect_vector.dialect import CombiningKind, CombiningKindAttr
from dialect_vector.layout_ops import BroadcastOp, TransposeOp
from dialect_vector.lowering.building import masked, replace_maskable, reshape
from dialect_vector.lowering.lanes import Lanes
from dialect_vector.product_ops import ContractionOp, OuterProductOp
from dialect_vector.reduction_ops import MultiDimReductionOp
from dialect_vector.shapes import UNIT, dims_of, rank_of
from dialecta.ir import Operation, Value, VectorType
from dialecta.rewrite import PatternGroup, Rewritten, pattern

REDUCTIONS_TO_CONTRACTIONS = PatternGroup("reductions-to-contractions")
FOLD_EXTENSIONS = PatternGroup("fold-extensions-into-contractions")
PRODUCTS_TO_OUTER_PRODUCTS = PatternGroup("products-to-outer-products")


@pattern(group=REDUCTIONS_TO_CONTRACTIONS)
def sum_of_products(op: MultiDimReductionOp, source: arith.MulIOp | arith.MulFOp) -> Rewritten:
    """multi_reduction(<add>, x * y, acc) → contract(x, y, acc)"""
    loops, reduced = list(range(op.source.type.rank)), op.reduction_dims.values
    kept = [loop for loop in loops if loop not in reduced]
    if CombiningKindAttr(op.kind).value is not CombiningKind.ADD or kept == loops:
        return None
    operands = [source.lhs, source.rhs, op.acc]
    return replace_maskable(
        op, lambda mask: masked(ContractionOp.over(operands, [loops, loops, kept], reduced, op.kind), mask)
    )


def _untransposed(transpose: TransposeOp, loops: list[int]) -> list[int]:
    """The loops of a transpose's operand, from those of its result."""
    return [loop for _, loop in sorted(zip(transpose.permutation, loops, strict=True))]


def _rebuilt(op: ContractionOp, operands: list[Value], loops: list[list[int]]) -> Rewritten:
    """The contraction on other operands. The mask loses the loops that are gone."""
    extents = op.loop_extents()
    dims = [extents[loop] for loop in sorted({*loops[0], *loops[1]})]

    def build(mask: Value | None) -> Value:
        lanes = None if mask is None else reshape(mask, dims)
        return masked(ContractionOp.over(operands, loops, op.reduced_loops, op.kind), lanes)

    return replace_maskable(op, build)


@pattern(group=REDUCTIONS_TO_CONTRACTIONS)
def contraction_of_transposes(op: ContractionOp) -> Rewritten:
    """contract(transpose(x), y) → contract(x, y), with another indexing map"""
    operands, loops = list(op.operands), op.operand_loops
    for side in (0, 1):
        if isinstance(producer := operands[side].owner, TransposeOp):
            operands[side], loops[side] = producer.vector, _untransposed(producer, loops[side])
    return None if operands == list(op.operands) else _rebuilt(op, operands, loops)


@pattern(group=REDUCTIONS_TO_CONTRACTIONS)
def contraction_of_broadcasts(op: ContractionOp) -> Rewritten:
    """contract(broadcast(x), y) → contract(x, y), where the broadcast adds loops that are parallel or have one trip"""
    operands, loops, reduced, extents = list(op.operands), op.operand_loops, op.reduced_loops, op.loop_extents()
    for side in (0, 1):
        producer = operands[side].owner
        if not isinstance(producer, BroadcastOp) or not (rank := rank_of(producer.source.type)):
            continue
        added, stays = loops[side][:-rank], dims_of(producer.source.type) == dims_of(producer.vector.type)[-rank:]
        if stays and all(extents[loop] == UNIT for loop in added if loop in reduced):
            operands[side], loops[side] = producer.source, loops[side][-rank:]
    lhs, rhs, kept = map(set, loops)
    if operands == list(op.operands) or not kept <= lhs | rhs or not lhs & rhs & set(reduced):
        return None
    if not kept and lhs != rhs:  # a scalar result needs both factors to have every loop
        return None
    return _rebuilt(op, operands, loops)


@pattern(group=REDUCTIONS_TO_CONTRACTIONS)
def transpose_of_contraction(op: TransposeOp, vector: ContractionOp) -> Operation | None:
    """transpose(contract(x, y, transpose(z))) → contract(x, y, z), where the transposes undo each other"""
    inner, (lhs, rhs, kept) = vector.acc.owner, vector.operand_loops
    if not isinstance(inner, TransposeOp) or not op.vector.has_one_use:
        return None
    if (loops := _untransposed(inner, kept)) != [kept[dim] for dim in op.permutation]:
        return None
    return ContractionOp.over(
        [vector.lhs, vector.rhs, inner.vector], [lhs, rhs, loops], vector.reduced_loops, vector.kind
    )


@pattern(group=FOLD_EXTENSIONS)
def contraction_of_extensions(
    op: ContractionOp, lhs: arith.ExtFOp | arith.ExtSIOp, rhs: arith.ExtFOp | arith.ExtSIOp
) -> bool | None:
    """contract(ext(x), ext(y), z) → contract(x, y, z), which extends its factors itself"""
    narrow = [extension.operands[0] for extension in (lhs, rhs)]
    if VectorType(narrow[0].type).element_type is not VectorType(narrow[1].type).element_type:
        return None
    op.lhs, op.rhs = narrow
    return True


@pattern(group=PRODUCTS_TO_OUTER_PRODUCTS)
def product_of_column_and_row(op: arith.MulIOp | arith.MulFOp) -> Operation | None:
    """transpose(broadcast(x)) * broadcast(y) → outerproduct(x, y)"""
    dims = dims_of(op.result.type)
    if len(dims) != 2 or dims[0].is_scalable > dims[1].is_scalable:
        return None
    factors = {tuple(lanes.labels): lanes.source for lanes in (Lanes(op.lhs, (0, 1)), Lanes(op.rhs, (0, 1)))}
    return OuterProductOp(op.result.type, factors[0,], factors[1,]) if factors.keys() == {(0,), (1,)} else None
