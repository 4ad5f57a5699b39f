"""A structured op reads its operands as vectors, runs its body once on them, and writes the results."""

from collections.abc import Sequence

import dialect_arith as arith
import dialect_vector as vector
from dialect_affine import AffineApplyOp
from dialect_affine.expansion import expand_map, require_positive_divisors
from dialect_linalg.classification import combiner_of, convolution_dims
from dialect_linalg.contraction_ops import ContractionBody
from dialect_linalg.extensions import VECTORIZATION
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import plain_loops, shape_of
from dialect_linalg.named_ops import FillOp
from dialect_linalg.structured import IndexOp, StructuredOp
from dialect_linalg.vectorization.bodies import MultiplyAdd, Widened, require_elementwise
from dialect_linalg.vectorization.convolutions import vectorize_convolution
from dialect_linalg.vectorization.extraction import Slopes, extract_lanes
from dialect_linalg.vectorization.lanes import Lanes, is_projection
from dialect_shaping.vectorization import VectorizableOpInterface, VectorOptions
from dialect_tensor import ExtractOp
from dialect_vector.combining import kind_of
from dialect_vector.lowering.building import broadcast, filled, masked
from dialect_vector.whole_transfers import read_whole, require_lane_types, write_whole
from dialecta.dialects import ext
from dialecta.ir import Operation, ShapedType, Value
from dialecta.rewrite import BeforeOp, NoMatchError, is_speculatable


def _check_body(op: StructuredOp, options: VectorOptions) -> None:
    for inner in op.body.operations[:-1]:
        if isinstance(inner, ExtractOp):
            require_lane_types(inner.results.types)
            if len(inner.indices) > 1 and not options.nd_extract:
                raise NoMatchError("a 'tensor.extract' with several indices needs vectorize_nd_extract")
        elif isinstance(inner, AffineApplyOp):
            try:
                require_positive_divisors(inner.map.value.results[0])
            except ValueError as reason:
                raise NoMatchError(str(reason)) from None
        elif not isinstance(inner, IndexOp):
            require_elementwise([inner])


def _reductions(lanes: Lanes) -> dict[Operation, int]:
    """For each output that several iterations share, the op that accumulates into it, and its position."""
    op, found = lanes.op, {}
    for output, position in enumerate(op.init_positions):
        if len(plain_loops(lanes.maps[position])) < len(lanes.loops):
            combiner = combiner_of(op, output)
            if combiner is None or kind_of(combiner) is None:
                raise NoMatchError(f"output #{output} is not accumulated by one op that a vector can be reduced with")
            found[combiner] = position
    return found


def _expand_affine_ops(op: StructuredOp) -> None:
    for inner in list(op.body):
        if isinstance(inner, AffineApplyOp):
            with BeforeOp(inner):
                inner.replace_with(expand_map(inner.map.value, inner.operands))


def _reduce(combiner: Operation, position: int, values: Widened, lanes: Lanes) -> Value:
    """A term counts once for each iteration, even if it is the same in all of them."""
    old, kept = lanes.op.body.arguments[position], plain_loops(lanes.maps[position])
    (term,) = [operand for operand in combiner.operands if operand is not old]
    terms, mask = lanes.spread(values[term]), lanes.mask(lanes.loops)
    reduced = [loop for loop in lanes.loops if loop not in kept]
    return masked(vector.MultiDimReductionOp(kind_of(combiner), terms, values[old], reduced), mask)


def _run_body(lanes: Lanes) -> list[Value]:
    op, reductions = lanes.op, _reductions(lanes)
    _expand_affine_ops(op)
    kept = {position: sorted(plain_loops(lanes.maps[position])) for position in op.init_positions}
    values, slopes = Widened(), Slopes(lanes)
    for position, (argument, operand) in enumerate(zip(op.body.arguments, op.operands, strict=True)):
        if argument.has_uses:
            is_shaped = isinstance(operand.type, ShapedType)
            values[argument] = lanes.read(position, kept.get(position, lanes.loops)) if is_shaped else operand
    *steps, end = op.body.operations
    for inner in steps:
        with inner.location:
            if isinstance(inner, IndexOp):
                values[inner.result] = lanes.index(inner.dim.value)
            elif isinstance(inner, ExtractOp):
                values[inner.result] = extract_lanes(inner, [values[index] for index in inner.indices], lanes, slopes)
            elif inner in reductions:
                values[inner.result] = _reduce(inner, reductions[inner], values, lanes)
            else:
                values.run(inner, None if is_speculatable(inner) else lanes.mask(lanes.loops))
    outputs = zip(kept.items(), end.operands, strict=True)
    return [result for (position, loops), value in outputs for result in lanes.write(position, loops, values[value])]


def _contract(lanes: Lanes, body: MultiplyAdd) -> Sequence[Value]:
    op, loops = lanes.op, list(map(plain_loops, lanes.maps))
    operands = [
        read_whole(operand, lanes.dims_along(along), filled(argument.type))
        for operand, along, argument in zip(op.operands, loops, op.body.arguments, strict=True)
    ]
    # `vector.contract` itself extends narrow factors of one type, as signed.
    is_implied = [len(chain) == 1 and isinstance(chain[0], arith.ExtFOp | arith.ExtSIOp) for chain in body.chains]
    if not all(is_implied) or op.body.arguments[0].type is not op.body.arguments[1].type:
        operands[:2] = map(body.factor, range(2), operands)
    mask, reduced = lanes.mask(lanes.loops), set(lanes.loops) - set(loops[2])
    if not loops[2]:
        operands[2] = vector.ExtractOp.at(operands[2], []).result
    total = masked(vector.ContractionOp.over(operands, loops, reduced, body.kind), mask)
    return write_whole(broadcast(total, lanes.dims_along(loops[2])), op.operands[2])


def _is_plain_contraction(lanes: Lanes) -> bool:
    """Whether `vector.contract` takes these maps: each loop indexes at least two operands, and one is reduced."""
    loops = list(map(plain_loops, lanes.maps))
    if any(len(along) != map.n_results for along, map in zip(loops, lanes.maps, strict=True)):
        return False
    return len(loops[2]) < len(lanes.loops) and all(sum(loop in along for along in loops) > 1 for loop in lanes.loops)


@VECTORIZATION.implements(VectorizableOpInterface, StructuredOp)
class _Structured(ext.Model[StructuredOp], VectorizableOpInterface):
    def build_vectorized(self, options: VectorOptions) -> Sequence[Value]:
        op = self.op
        require_lane_types([argument.type for argument in op.body.arguments])
        if any(0 in shape_of(type) for type in op.operands.types):
            raise NoMatchError("a vector cannot be empty")
        if not all(map(is_projection, op.maps())):
            return vectorize_convolution(op, options)
        lanes = Lanes(op, options)
        _check_body(op, options)
        if options.named_contraction and isinstance(op, ContractionBody) and _is_plain_contraction(lanes):
            if (body := MultiplyAdd.of(op)) is not None:
                return _contract(lanes, body)
        return _run_body(lanes)

    @property
    def is_vectorized_unasked(self) -> bool:
        """As upstream has it, a convolution in generic form stays."""
        return not isinstance(self.op, GenericOp) or convolution_dims(self.op) is None

    @property
    def uniform_element(self) -> Value | None:
        op = self.op
        is_plain_fill = isinstance(op, FillOp) and op.body.terminator.operands[0] is op.body.arguments[0]
        return op.operands[0] if is_plain_fill and not isinstance(op.operands[0].type, ShapedType) else None
