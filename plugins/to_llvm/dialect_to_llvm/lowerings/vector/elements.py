"""The ops that build vectors, take them apart and rearrange them."""

import itertools
from collections.abc import Sequence

import dialect_arith as arith
import dialect_llvm as llvm
import dialect_vector as vector
from dialect_to_llvm import emit
from dialect_to_llvm.indices import Index, IndexArithmetic
from dialect_to_llvm.lowerings.elementwise import one_to_one, require_native_floats
from dialect_to_llvm.type_converter import converter_of
from dialect_vector.lowering.masks import narrow_bound
from dialecta.dialects.ext import constant_index
from dialecta.ir import DenseElementsAttr, IntegerType, Operation, Type, Value, VectorType
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, NoMatchError, PatternGroup, conversion

PATTERNS = PatternGroup("vector-elements-to-llvm")


def require_one_row(type: VectorType) -> None:
    if type.rank > 1:
        raise NoMatchError("its vector has several dimensions, which --lower-vector-to-rows unrolls")


def _lane(index: Index, width: int = 64) -> Value:
    return emit.number(IntegerType.get_signless(width), index) if isinstance(index, int) else index


def _shuffle(first: Value, second: Value, picks: list[int]) -> llvm.ShuffleVectorOp:
    type = VectorType(first.type)
    result = VectorType.get([len(picks)], type.element_type, scalable=type.scalable_dims)
    return llvm.ShuffleVectorOp(result, first, second, picks)


def splat(scalar: Value, type: Type) -> Value:
    """A vector of one dimension that is filled with the scalar."""
    empty = llvm.PoisonOp(type).res
    first = llvm.InsertElementOp(empty, scalar, _lane(0, 32)).res
    return _shuffle(first, empty, [0] * VectorType(type).num_elements).res


def steps(type: VectorType) -> Value:
    """0, 1, 2, ..."""
    if type.scalable:
        return llvm.StepVectorOp(type).res
    return llvm.ConstantOp(type, DenseElementsAttr.from_words(type, list(range(type.num_elements)))).res


def _split_position(op: vector.PositionalOp, adaptor: vector.PositionalOp, rank: int) -> tuple[list[int], Index | None]:
    """The indices into arrays, which LLVM needs to be static, and the lane if there is one."""
    if not rank:
        return [], 0
    known = [constant_index(index) for index in op.position[: rank - 1]]
    rows = [index for index in known if index is not None and index >= 0]
    if len(rows) != len(known):
        raise NoMatchError("it selects a row at run time, which --lower-vector-to-rows turns into selections")
    return rows, adaptor.position[-1] if len(op.position) == rank else None


@conversion(PATTERNS)
def lower_extract(op: vector.ExtractOp, adaptor: vector.ExtractOp, rewriter: Rewriter) -> Value:
    rows, lane = _split_position(op, adaptor, op.source.type.rank)
    part = emit.extract(adaptor.source, *rows) if rows else adaptor.source
    if not isinstance(op.result.type, VectorType):  # which may stand for a vector of one element, and the reverse
        return llvm.ExtractElementOp(part, _lane(lane or 0)).res
    if lane is None:
        return part
    return splat(llvm.ExtractElementOp(part, _lane(lane)).res, rewriter.convert_type(op.result.type))


@conversion(PATTERNS)
def lower_insert(op: vector.InsertOp, adaptor: vector.InsertOp, rewriter: Rewriter) -> Value:
    rows, lane = _split_position(op, adaptor, op.dest.type.rank)
    part = adaptor.valueToStore
    if lane is not None:
        part = llvm.InsertElementOp(emit.extract(adaptor.dest, *rows) if rows else adaptor.dest, part, _lane(lane)).res
    return emit.insert(adaptor.dest, part, *rows) if rows else part


@conversion(PATTERNS)
def lower_broadcast(op: vector.BroadcastOp, adaptor: vector.BroadcastOp, rewriter: Rewriter) -> Value:
    if isinstance(op.source.type, VectorType):
        raise NoMatchError("it broadcasts a vector, which --lower-vector-to-rows unrolls")
    type, outer = rewriter.convert_type(op.vector.type), op.vector.type.shape[:-1]
    if not op.vector.type.rank:
        return llvm.InsertElementOp(llvm.PoisonOp(type), adaptor.source, _lane(0, 32)).res
    if not outer:
        return splat(adaptor.source, type)
    whole: Value = llvm.PoisonOp(type).res
    row = splat(adaptor.source, llvm.type_at(type, [0] * len(outer)))
    for position in itertools.product(*map(range, outer)):
        whole = emit.insert(whole, row, *position)
    return whole


@conversion(PATTERNS)
def lower_shuffle(op: vector.ShuffleOp, adaptor: vector.ShuffleOp, rewriter: Rewriter) -> Value:
    rank, count = op.vector.type.rank, (op.v1.type.shape or [1])[0]
    if rank == 1 and op.v1.type is op.v2.type:
        return _shuffle(adaptor.v1, adaptor.v2, list(op.mask)).res
    result: Value = llvm.PoisonOp(rewriter.convert_type(op.vector.type)).res
    indices = IndexArithmetic(converter_of(rewriter).index_type)
    for place, pick in enumerate(op.mask):
        source, index = (adaptor.v1, pick) if pick < count else (adaptor.v2, pick - count)
        if pick == vector.POISON_INDEX:
            continue
        if rank > 1:
            result = emit.insert(result, emit.extract(source, index), place)
        else:
            element = llvm.ExtractElementOp(source, indices.value(index))
            result = llvm.InsertElementOp(result, element, indices.value(place)).res
    return result


@conversion(PATTERNS)
def lower_from_elements(op: vector.FromElementsOp, adaptor: vector.FromElementsOp, rewriter: Rewriter) -> Value:
    require_one_row(op.dest.type)
    result = llvm.PoisonOp(rewriter.convert_type(op.dest.type)).res
    for lane, element in enumerate(adaptor.elements):
        result = llvm.InsertElementOp(result, element, _lane(lane)).res
    return result


@conversion(PATTERNS)
def lower_to_elements(op: vector.ToElementsOp, adaptor: vector.ToElementsOp, rewriter: Rewriter) -> Sequence[Value]:
    require_one_row(op.source.type)
    used = {
        lane: llvm.ExtractElementOp(adaptor.source, _lane(lane)).res
        for lane, element in enumerate(op.elements)
        if element.has_uses
    }
    stand_in = next(iter(used.values()), adaptor.source)
    return [used.get(lane, stand_in) for lane in range(len(op.elements))]


@conversion(PATTERNS)
def lower_bitcast(op: vector.BitCastOp, adaptor: vector.BitCastOp, rewriter: Rewriter) -> Operation:
    require_one_row(op.result.type)
    return llvm.BitcastOp(rewriter.convert_type(op.result.type), adaptor.source)


@conversion(PATTERNS)
def lower_interleave(op: vector.InterleaveOp, adaptor: vector.InterleaveOp, rewriter: Rewriter) -> Operation:
    require_one_row(op.result.type)
    if op.result.type.scalable:
        return llvm.vector_interleave2(rewriter.convert_type(op.result.type), adaptor.lhs, adaptor.rhs)
    count = op.lhs.type.num_elements
    return _shuffle(adaptor.lhs, adaptor.rhs, [lane + side for lane in range(count) for side in (0, count)])


@conversion(PATTERNS)
def lower_deinterleave(op: vector.DeinterleaveOp, adaptor: vector.DeinterleaveOp, rewriter: Rewriter) -> list[Value]:
    require_one_row(op.source.type)
    if op.source.type.scalable:
        halves = llvm.StructType.get_literal([rewriter.convert_type(op.res1.type)] * 2)
        both = llvm.vector_deinterleave2(halves, adaptor.source).res
        return [emit.extract(both, half) for half in (0, 1)]
    empty, count = llvm.PoisonOp(adaptor.source.type).res, op.source.type.num_elements
    return [_shuffle(adaptor.source, empty, list(range(half, count, 2))).res for half in (0, 1)]


@conversion(PATTERNS)
def lower_scalable_insert(op: vector.ScalableInsertOp, adaptor: vector.ScalableInsertOp, rewriter: Rewriter) -> Value:
    return llvm.vector_insert(adaptor.dest, adaptor.valueToStore, op.pos).res


@conversion(PATTERNS)
def lower_scalable_extract(
    op: vector.ScalableExtractOp, adaptor: vector.ScalableExtractOp, rewriter: Rewriter
) -> Value:
    return llvm.vector_extract(rewriter.convert_type(op.result.type), adaptor.source, op.pos).res


@conversion(PATTERNS)
def lower_vscale(op: vector.VectorScaleOp, adaptor: Operation, rewriter: Rewriter) -> Operation:
    return llvm.vscale(converter_of(rewriter).index_type)


@conversion(PATTERNS)
def lower_step(op: vector.StepOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return steps(VectorType(rewriter.convert_type(op.result.type)))


@conversion(PATTERNS)
def lower_create_mask(op: vector.CreateMaskOp, adaptor: Operation, rewriter: Rewriter) -> Operation:
    require_one_row(op.result.type)
    integer = IntegerType.get_signless(converter_of(rewriter).options.mask_index_bitwidth)
    type = VectorType(rewriter.convert_type(op.result.type)).with_element_type(integer)
    lanes, bound = steps(type), narrow_bound(op.operands[0], integer.width)
    return arith.CmpIOp(arith.CmpIPredicate.slt, lanes, splat(bound, type))


@conversion(PATTERNS)
def lower_fma(op: vector.FMAOp, adaptor: vector.FMAOp, rewriter: Rewriter) -> list[Value]:
    require_native_floats(op)
    return one_to_one(llvm.FMulAddOp, op, adaptor, rewriter)
