"""Recognizes the named op that a `linalg.generic` spells out.

A candidate must have the generic's maps, up to the order of loops, and build a body that computes the same term.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from dialect_linalg.contraction_ops import BatchMatmulOp, MatmulOp
from dialect_linalg.dialect import ElementwiseKindAttr, TypeFnAttr
from dialect_linalg.dimension_ops import BroadcastOp, TransposeOp, transposed
from dialect_linalg.einsum import Einsum, EinsumOp, WindowedOp
from dialect_linalg.enums import ElementwiseKind, TypeFn
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import evaluate, maps_attribute, permuted, plain_loops, projection, shape_of
from dialect_linalg.named_ops import CopyOp, ElementwiseOp, FillOp, NamedOp, PointwiseOp
from dialect_linalg.named_table import POINTWISE_KINDS, TABLE_OPS
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transforms.accesses import accesses_of, is_parallel
from dialect_tensor import EmptyOp
from dialecta.dialects import ext
from dialecta.ir import (
    DYNAMIC,
    AffineMap,
    Block,
    BlockArgument,
    FloatType,
    InsertionPoint,
    Operation,
    RankedTensorType,
    ShapedType,
    Value,
)
from dialecta.rewrite import BeforeOp, NoMatchError, PatternGroup, Rewritten, is_effect_free, pattern

TO_NAMED = PatternGroup("specialize generic ops")
TO_CATEGORY = PatternGroup("named ops to elementwise")
UNFOLD_MAPS = PatternGroup("unfold projected permutations")

_LONGEST_BODY = 16  # no named op's is longer
_ARITHMETIC = [TABLE_OPS[name] for name in ("ExpOp", "AddOp", "SubOp", "MulOp", "DivOp")]
_WINDOWED = [kind for kind in TABLE_OPS.values() if issubclass(kind, EinsumOp) and kind.einsum.windows]


class NamedForm(NamedTuple):
    """What `kind.complete` needs, besides the output."""

    kind: type[NamedOp]
    inputs: Sequence[Value]
    attributes: dict[str, Any]


def _term(value: Value, arguments: Sequence[Value]) -> object:
    """Equal for values that are computed alike. Flags such as fastmath only allow more, and are left out."""
    op = value.owner
    if not isinstance(op, Operation) or op.block is not BlockArgument(arguments[0]).owner:
        return arguments.index(value) if value in arguments else value.constant or value
    operands = [_term(operand, arguments) for operand in op.operands]
    return value.constant or (
        type(op),
        value.type,
        frozenset(operands) if op.has_trait(ext.Commutative) else (*operands,),
    )


def _computes(op: GenericOp, kind: type[NamedOp], order: Sequence[int], attributes: dict[str, Any]) -> bool:
    """Whether `kind` has the body of `op`, when it is given the operands in this order."""
    arguments = permuted(op.body.arguments, order)
    types = [argument.type for argument in arguments]

    def expected() -> object:
        with InsertionPoint(scratch := Block(op.context)), op.location:
            fresh = [scratch.add_argument(type) for type in types]
            try:
                return _term(kind.compute(attributes, *fresh), fresh)
            except ValueError:
                return None

    term = op.context.cached((_computes, kind, attributes.get("cast"), *types), expected)
    return term == _term(op.body.terminator.operands[0], arguments)


def _in_loops_of(einsum: Einsum, words: Sequence[str], op: GenericOp) -> list[AffineMap] | None:
    """The op's maps over the loops of `einsum`, if all operands but the first are indexed as `words` say."""
    maps, kinds = op.maps(), op.iterators()
    if len(kinds) != len(einsum.loops) or [map.n_results for map in maps] != list(map(len, words)):
        return None
    letters: dict[int, str] = {}
    for word, indexing in zip(words[1:], maps[1:], strict=True):
        letters.update(zip(plain_loops(indexing), word, strict=False))
    if sorted(letters.values()) != sorted(einsum.loops):
        return None
    order = [einsum.loops.index(letters[loop]) for loop in range(len(kinds))]
    if permuted(einsum.iterators, order) != kinds:
        return None
    return [indexing.compose(projection(len(order), order, op.context)) for indexing in maps]


def _matmuls(op: GenericOp) -> Iterator[NamedForm]:
    context = op.context
    for kind, batch in ((MatmulOp, ""), (BatchMatmulOp, "b")):
        loops = kind.einsum.loops
        for words in [("mk", "kn", "mn"), ("km", "kn", "mn"), ("mk", "nk", "mn")]:
            batched = [batch + word for word in words]
            maps = _in_loops_of(kind.einsum, batched, op)
            if maps and maps == [projection(len(loops), map(loops.index, word), context) for word in batched]:
                attributes = {"indexing_maps": maps_attribute(maps, context)}
                yield NamedForm(kind, op.inputs, attributes)
                yield NamedForm(kind, op.inputs, attributes | {"cast": TypeFnAttr.get(TypeFn.cast_unsigned, context)})


def _convolutions(op: GenericOp) -> Iterator[NamedForm]:
    for kind in _WINDOWED if not op.maps()[0].is_projected_permutation else ():
        einsum = kind.einsum
        if (maps := _in_loops_of(einsum, einsum.words, op)) is None:
            continue
        strides, dilations = [
            [
                evaluate(maps[0], [loop == case(letter) for loop in einsum.loops])[einsum.words[0].index(letter)] or 0
                for letter in einsum.windows
            ]
            for case in (str.upper, str.lower)
        ]
        if not issubclass(kind, WindowedOp):
            if maps == einsum.maps(op.context):
                yield NamedForm(kind, op.inputs, {})
        elif min(strides + dilations) > 0 and maps == einsum.maps(op.context, strides, dilations):
            yield NamedForm(kind, op.inputs, {"strides": strides, "dilations": dilations})


def named_form(op: GenericOp) -> NamedForm | None:
    """The convolution, pooling, matmul or arithmetic op that does what `op` does."""
    ops = list(itertools.islice(op.body, _LONGEST_BODY + 1))
    if len(op.outputs) != 1 or not op.inputs or len(ops) > _LONGEST_BODY:
        return None
    if any(inner.regions or not is_effect_free(inner) for inner in ops):
        return None
    count = len(op.inputs)
    if not is_parallel(op):
        forms = itertools.chain(_matmuls(op), _convolutions(op))
        return next((form for form in forms if _computes(op, form.kind, (), form.attributes)), None)
    if len(ops) != 2 or not isinstance(op.body.arguments[-1].type, FloatType) or not op.iterators():
        return None
    for kind in _ARITHMETIC if all(map.is_identity for map in op.maps()) else ():
        for order in itertools.permutations(range(count)) if kind.arity == count else ():
            if _computes(op, kind, [*order, count], {}):
                return NamedForm(kind, permuted(op.inputs, order), {})
    return None


def _build_data_movement(op: GenericOp) -> StructuredOp | None:
    """For a body that only yields."""
    inputs, (output,) = accesses_of(op)
    yielded, init = op.body.terminator.operands[0], output.value
    if not is_parallel(op) or not output.map.is_permutation or len(inputs) > 1:
        return None
    if not inputs:
        return None if yielded is output.argument else FillOp.complete([yielded], [init])
    source, read, argument = inputs[0]
    if yielded is not argument or not read.is_projected_permutation:
        return None
    if not isinstance(source.type, ShapedType):
        return FillOp.complete([source], [init])
    if read is output.map:
        return CopyOp.complete([source], [init])
    loops, written = plain_loops(read), plain_loops(output.map)
    if shape_of(source.type) != [init.type.shape[written.index(loop)] for loop in loops]:
        return None  # these ops ask for equal types, where a generic takes a dynamic size for a static one
    if read.is_permutation:
        return TransposeOp.complete(source, init, list(map(loops.index, written)))
    if loops == [loop for loop in written if loop in loops]:
        return BroadcastOp.complete(source, init, [at for at, loop in enumerate(written) if loop not in loops])
    return None


def specialize(op: GenericOp) -> StructuredOp:
    """Replaces a generic with the named op that computes the same."""
    named = None
    if len(op.outputs) == 1 and op.body.first_op is op.body.last_op:
        with BeforeOp(op):
            named = _build_data_movement(op)
    elif (form := named_form(op)) is not None:
        with BeforeOp(op):
            named = form.kind.complete(form.inputs, op.outputs, **form.attributes)
    if named is None:
        raise NoMatchError("no named op computes what this one does")
    op.replace_with(named)
    return named


@pattern(group=TO_NAMED)
def specialize_generic(op: GenericOp) -> Rewritten:
    """linalg.generic → named op"""
    return bool(specialize(op))


@pattern(group=TO_CATEGORY)
def named_op_to_elementwise(op: PointwiseOp) -> Rewritten:
    """linalg.add → linalg.elementwise kind=add"""
    kind = POINTWISE_KINDS.get(op.OPERATION_NAME.removeprefix("linalg."))
    if kind is None or kind in (ElementwiseKind.max_signed, ElementwiseKind.min_signed):
        return None
    maps = maps_attribute(op.maps(), op.context)
    return ElementwiseOp.complete(op.inputs, op.outputs, kind=ElementwiseKindAttr.get(kind), indexing_maps=maps)


@pattern(group=UNFOLD_MAPS)
def unfold_projected_permutations(op: GenericOp) -> Rewritten:
    """generic(x) → generic(broadcast(transpose(x))), where that leaves the identity as the map of x"""
    types, maps = op.operands.types, op.maps()
    if len(types) < 3 or all(map.is_identity for map in maps[: len(op.inputs)]) or op.body.first_op is op.body.last_op:
        return None
    if not all(isinstance(type, RankedTensorType) and DYNAMIC not in type.shape for type in types):
        return None
    if not is_parallel(op) or not all(map.is_projected_permutation for map in maps):
        return None
    sizes, inputs = op.static_loop_sizes(), []
    for value, indexing, _ in accesses_of(op)[0]:
        loops = plain_loops(indexing)
        if loops != sorted(loops):
            value = transposed(value, list(map(loops.index, sorted(loops))))
        if added := [loop for loop in range(len(sizes)) if loop not in loops]:
            value = BroadcastOp.complete(value, EmptyOp(sizes, value.type.element_type), added).results[0]
        inputs.append(value)
    op.inputs = inputs
    op.indexing_maps = [AffineMap.get_identity(len(sizes))] * len(inputs) + maps[len(inputs) :]
    return True
