"""Rewrites that leave a structured op with fewer operands, or with simpler ones."""

import math

from dialect_arith import ConstantOp
from dialect_linalg.dimension_ops import TransposeOp
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import evaluate, inverse, maps_attribute, plain_loops, projection
from dialect_linalg.named_ops import ElementwiseOp, FillOp
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transforms.accesses import Access, SizeSources, accesses_of, is_parallel, with_accesses
from dialect_linalg.values import new_like
from dialect_shaping import index_value
from dialect_tensor import CastOp, EmptyOp, ExtractOp
from dialecta.ir import (
    AffineConstantExpr,
    AffineMap,
    DenseElementsAttr,
    FloatAttr,
    InsertionPoint,
    IntegerAttr,
    RankedTensorType,
    Value,
)
from dialecta.rewrite import PatternGroup, Rewritten, is_effect_free, pattern

UNUSED_OPERANDS = PatternGroup("erase unused operands and results")
UNIFORM_INPUTS = PatternGroup("fold constants and fills")
FRESH_OUTPUTS = PatternGroup("give unread outputs an empty tensor")
INITS_TO_INPUTS = PatternGroup("move read outputs to the inputs")
SCALAR_INPUTS = PatternGroup("inline scalar operands")
INTO_ELEMENTWISE = PatternGroup("fold into elementwise")


def _is_dead_output(op: GenericOp, number: int, output: Access) -> bool:
    """Whether the result is unused, and the old element at most feeds the new one."""
    if op.results[number].has_uses:
        return False
    end, value = op.body.terminator, op.body.arguments[len(op.inputs) + number]
    if value.has_one_use and len((step := value.users[0]).results) == 1 and is_effect_free(step):
        return step.results[0].has_one_use and end.operands[number] is step.results[0]
    return not output.is_read or (value.has_one_use and end.operands[number] is value)


@pattern(group=UNUSED_OPERANDS, benefit=3)
def erase_unused_operands(op: GenericOp) -> Rewritten:
    """Merges equal operands, and drops unread inputs and unused results, unless only they give a loop its size."""
    operands, count = op.operands, len(op.inputs)
    is_all_used = all(value.has_uses for value in (*op.body.arguments[:count], *op.results))
    if is_all_used and len(op.results) < 2 and len(set(operands[:count])) == count:
        return None
    inputs, outputs = accesses_of(op)
    sizes, end = SizeSources([*inputs, *outputs]), op.body.terminator
    kept_inputs: dict[tuple[Value, AffineMap], Access] = {}
    for access in inputs:
        if (earlier := kept_inputs.get((access.value, access.map))) is not None:
            access.read_as(earlier.argument)
            sizes.release(access)
        elif access.is_read or not sizes.release(access):
            kept_inputs[access.value, access.map] = access
    kept: dict[object, int] = {}  # the first output that computes each thing
    same_as = {}
    for number, access in enumerate(outputs):
        if not (op.results and _is_dead_output(op, number, access) and sizes.release(access)):
            is_plain = op.results and not access.is_read
            key = (access.value, access.map, end.operands[number]) if is_plain else number
            same_as[number] = kept.setdefault(key, number)
            if same_as[number] != number:
                sizes.release(access)
    if len(kept_inputs) + len(kept) == len(operands):
        return None
    end.set_operands([end.operands[number] for number in kept.values()])
    for number, access in enumerate(outputs):
        for step in access.argument.users if number not in same_as and access.argument else ():
            step.erase()
    new = with_accesses(op, list(kept_inputs.values()), [outputs[number] for number in kept.values()])
    new.doc, new.library_call = op.doc, op.library_call
    for name, attribute in op.discardable_attributes.items():
        new.attributes[name] = attribute
    results = dict(zip(kept.values(), new.results, strict=False))
    for number, first in same_as.items() if results else ():
        op.results[number].replace_all_uses_with(results[first])
    op.erase()
    return True


UNNECESSARY_INPUTS = PatternGroup("erase unnecessary inputs", UNUSED_OPERANDS)


@pattern(group=UNNECESSARY_INPUTS)
def read_input_from_output(op: GenericOp) -> Rewritten:
    """An input that is also an output is read there, if no iteration sees what another has written."""
    inputs, outputs = accesses_of(op)
    arguments = {(output.value, output.map): output.argument for output in outputs if output.map.is_permutation}
    repeated = [access for access in inputs if access.is_read and (access.value, access.map) in arguments]
    for access in repeated:
        access.read_as(arguments[access.value, access.map])
    return bool(repeated)


@pattern(group=UNIFORM_INPUTS, benefit=2)
def inline_uniform_inputs(op: GenericOp) -> Rewritten:
    """The body uses the scalar itself, for an input that is a constant number, a splat or a fill."""
    if not op.results or not any(value.constant is not None or isinstance(value.owner, FillOp) for value in op.inputs):
        return None
    inputs, outputs = accesses_of(op)
    sizes, changed = SizeSources([*inputs, *outputs]), False
    for access in inputs:
        number, producer = access.value.constant, access.value.owner
        if isinstance(number, DenseElementsAttr) and number.is_splat:
            number = number.get_splat_value()
        if access.is_read and isinstance(producer, FillOp):
            access.read_as(producer.value)
            changed = True
        elif access.is_read and isinstance(number, IntegerAttr | FloatAttr) and sizes.release(access):
            is_scalar = number is access.value.constant
            access.read_as(access.value if is_scalar else ConstantOp(number.type, number).result)
            changed = True
    return changed


@pattern(group=UNIFORM_INPUTS)
def transpose_constant(op: StructuredOp) -> Rewritten:
    """transpose(constant) → constant, where nothing else uses the first"""
    constant = op.operands[0].constant if len(op.operands) == 2 and len(op.results) == 1 else None
    if not isinstance(constant, DenseElementsAttr):
        return None
    (source, read, argument), (init, written, _) = [access for part in accesses_of(op) for access in part]
    end = op.body.terminator
    if op.body.first_op is not end or end.operands[0] is not argument or not source.has_one_use:
        return None
    if not (read.is_permutation and written.is_permutation and init.type.has_static_shape and init.type.num_elements):
        return None
    if constant.is_splat:
        return ConstantOp(init.type, constant.reshape(init.type))
    shape, words, dimension_of = source.type.shape, constant.words, inverse(plain_loops(read))
    width = len(words) // init.type.num_elements  # a complex number takes two words
    starts = [0]
    for loop in plain_loops(written):
        dimension = dimension_of[loop]
        stride = math.prod(shape[dimension + 1 :]) * width
        starts = [start + step for start in starts for step in range(0, shape[dimension] * stride, stride)]
    moved = [word for start in starts for word in words[start : start + width]]
    return ConstantOp(init.type, DenseElementsAttr.from_words(init.type, moved))


def _is_overwritten(op: StructuredOp, output: Access) -> bool:
    """Whether some iteration writes each element of a tensor."""
    if output.value.type.encoding is not None or not output.map.is_projected_permutation:
        return False
    if output.map.n_results == output.map.n_dims:
        return True
    return all(size > 0 for loop, size in enumerate(op.static_loop_sizes()) if loop not in plain_loops(output.map))


def _is_empty(tensor: Value) -> bool:
    """Canonicalization puts a cast after an empty tensor whose sizes are constants."""
    return isinstance((tensor.owner.source if isinstance(tensor.owner, CastOp) else tensor).owner, EmptyOp)


@pattern(group=FRESH_OUTPUTS, benefit=2)
def overwrite_empty_tensor(op: GenericOp) -> Rewritten:
    """op(outs: x) → op(outs: empty), where the elements of x do not matter"""
    if not op.results or all(map(_is_empty, op.outputs)):
        return None
    outputs = accesses_of(op)[1]
    inits = [
        output.value
        if output.is_read or _is_empty(output.value) or not _is_overwritten(op, output)
        else new_like(output.value)
        for output in outputs
    ]
    if inits == list(op.outputs):
        return None
    op.outputs = inits
    return True


@pattern(group=INITS_TO_INPUTS)
def move_inits_to_inputs(op: GenericOp) -> Rewritten:
    """op(outs: x) → op(x, outs: empty), for a parallel op that reads x"""
    if not op.results or not any(map(op.reads_operand, op.init_positions)) or not is_parallel(op):
        return None
    inputs, outputs = accesses_of(op)
    moved = [output for output in outputs if output.is_read and output.map.is_permutation]
    if not moved:
        return None
    fresh = [Access(new_like(output.value), output.map) if output in moved else output for output in outputs]
    return with_accesses(op, inputs + moved, fresh)


@pattern(group=SCALAR_INPUTS)
def inline_scalar_operands(op: GenericOp) -> Rewritten:
    """The body extracts an input's element itself, where every iteration reads the same one."""
    if not op.results:
        return None
    inputs, outputs = accesses_of(op)
    kept = []
    for access in inputs:
        if not all(isinstance(expr, AffineConstantExpr) for expr in access.map.results):
            kept.append(access)
        elif isinstance(access.value.type, RankedTensorType):
            with InsertionPoint.at_block_begin(op.body):
                position = [index_value(index or 0) for index in evaluate(access.map, ())]
                access.read_as(ExtractOp(access.value, position).result)
        else:
            access.read_as(access.value)
    return None if len(kept) == len(inputs) else with_accesses(op, kept, outputs)


@pattern(group=INTO_ELEMENTWISE)
def fold_transposes_into_elementwise(op: ElementwiseOp) -> Rewritten:
    """elementwise(transpose(x)) → elementwise(x), with the permutation as its map"""
    inputs, maps = list(op.inputs), op.maps()
    for position, value in enumerate(inputs):
        if isinstance(transpose := value.owner, TransposeOp) and maps[position].is_identity:
            inputs[position] = transpose.input
            maps[position] = projection(maps[position].n_dims, transpose.input_loops(), op.context)
    if inputs == list(op.inputs):
        return None
    op.inputs, op.indexing_maps = inputs, maps_attribute(maps, op.context)
    return True
