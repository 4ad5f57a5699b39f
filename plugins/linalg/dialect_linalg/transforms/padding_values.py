"""Finds the values with which operands can be padded, so that the iterations which that adds change no result."""

import itertools
from collections.abc import Collection, Mapping

import dialect_complex as complex
from dialect_arith import AddFOp, DivisionOp, FastMathFlags, FastMathFlagsAttr
from dialect_linalg.classification import combiner_of
from dialect_linalg.combiners import neutral_element
from dialect_linalg.indexing import element_of, loops_in, plain_loops
from dialect_linalg.named_ops import FillOp
from dialect_linalg.structured import IndexOp, StructuredOp
from dialect_scf.editing import values_used_in
from dialect_tensor import ExtractOp
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    ComplexType,
    DenseElementsAttr,
    FloatAttr,
    FloatType,
    IndexType,
    InsertionPoint,
    IntegerAttr,
    IntegerType,
    IRMapping,
    Module,
    Operation,
    Type,
    Value,
    VectorType,
)
from dialecta.rewrite import NoMatchError, folded, is_effect_free, is_speculatable

_MOST_TRIES = 256  # of the combinations of values, which are exponentially many


def build_padding(padding: Attribute, type: Type) -> Value:
    """Builds the constant for a number, a pair of them or poison."""
    op = complex.Complex.materialize_constant(padding, type)
    if op is None:
        raise NoMatchError(f"cannot build the padding value {padding} as a '{type}'")
    return op.result


def _number(value: float, type: Type) -> Attribute:
    if isinstance(type, FloatType):
        return FloatAttr.get(type, value)
    if isinstance(type, IntegerType | IndexType):
        return IntegerAttr.get(type, int(value))
    if isinstance(type, ComplexType):
        return ArrayAttr.get([_number(part, type.element_type) for part in (value, 0)])
    if isinstance(type, VectorType):
        return DenseElementsAttr.get_splat(type, _number(value, type.element_type))
    raise NoMatchError(f"there is no value to pad a '{type}' with")


def _may_fail(op: Operation, changed: Collection[Value]) -> bool:
    """Whether the op may be undefined, once these values are not those of any original iteration."""
    deciding = [op.rhs] if isinstance(op, DivisionOp) else values_used_in(op)
    is_total = is_speculatable(op) and not any(op.walk(op_class=ExtractOp))
    return not is_total and any(value in changed for value in deciding)


def _simplified(op: Operation) -> list[Value]:
    if isinstance(op, complex.MulOp) and all(x.constant is _number(0, x.type) for x in op.operands):
        return [op.operands[0]]
    return list(folded(op))


def _keeps(new: Value, old: Value) -> bool:
    combiner = new.owner
    if new is old or not isinstance(combiner, Operation):
        return new is old
    neutral = _number(0, new.type) if isinstance(combiner, AddFOp | complex.AddOp) else neutral_element(combiner)
    return neutral is not None and any(
        x is old and y.constant is neutral for x, y in itertools.permutations(combiner.operands)
    )


def _loses_sign(new: Value, init: Value) -> bool:
    """Whether `new` adds 0.0 to a sum that may be -0.0. Only a sum that starts from -0.0 ever is."""
    adder, fill = new.owner, init.owner
    if not isinstance(adder, AddFOp | complex.AddOp) or FastMathFlags.nsz in FastMathFlagsAttr(adder.fastmath).value:
        return False
    return not (isinstance(fill, FillOp) and fill.value.constant is _number(0, fill.value.type))


def _harm(op: StructuredOp, loop: int, paddings: Mapping[int, Attribute], *, are_given: bool) -> str | None:
    """What an iteration past the end of a loop would spoil. It builds that iteration, folded as far as it goes."""
    maps, arguments, mapping = op.maps(), op.body.arguments, IRMapping()
    changed: set[Value] = {index.result for index in op.body.owner.walk(op_class=IndexOp) if index.dim.value == loop}
    for position, map in enumerate(maps):
        argument = arguments[position]
        if loop in plain_loops(map):
            mapping[argument] = build_padding(paddings[position], argument.type)
        if any(loop in loops_in(expr) for expr in map.results):
            changed.add(mapping.get(argument, argument))
    for inner in op.body.operations[:-1]:
        if isinstance(inner, IndexOp):
            continue
        copy = inner.clone(mapping=mapping)
        if not is_effect_free(copy) or _may_fail(copy, changed):
            return f"'{inner.OPERATION_NAME}' cannot safely run on the padding of loop {loop}"
        is_changed, values = not changed.isdisjoint(values_used_in(copy)), _simplified(copy)
        mapping.update(zip(inner.results, values, strict=True))
        changed.update(values if is_changed else ())
    for position, new in zip(op.init_positions, op.body.terminator.operands, strict=True):
        if loop in plain_loops(maps[position]):
            continue
        if not _keeps(new := mapping.get(new, new), arguments[position]):
            return f"the padding of loop {loop} is not neutral, and would change the result"
        if not are_given and _loses_sign(new, op.operands[position]):
            return f"the padding of loop {loop} would turn a sum of -0.0 into 0.0; pad with values of your own first"
    return None


def _candidates(op: StructuredOp, position: int) -> list[Attribute]:
    type = element_of(op.operands[position].type)
    if not op.reads_operand(position):
        return [_number(0, type)]
    combiners = [combiner_of(op, output) for output in range(len(op.init_positions))]
    neutrals = [neutral_element(each) for each in combiners if each is not None and each.result.type == type]
    numbers = [_number(value, type) for value in (0, -0.0, 1)]
    return list(dict.fromkeys([*numbers, *[x for x in neutrals if x is not None]]))


def harmless_paddings(
    op: StructuredOp, loops: Collection[int], padded: Collection[int], given: Mapping[int, Attribute] | None = None
) -> dict[int, Attribute]:
    """A value for each of the `padded` operands, by position, with which `loops` may run past their ends.

    It is the one that is `given`, and otherwise a zero, one or the neutral element of a reduction, whichever works.
    """
    with op.location:
        choices = [[given[at]] if given and at in given else _candidates(op, at) for at in padded]
        scratch, harms = Module.create(), []
        try:
            with InsertionPoint(scratch.body):
                for values in itertools.islice(itertools.product(*choices), _MOST_TRIES):
                    paddings = dict(zip(padded, values, strict=True))
                    for position, padding in paddings.items():
                        build_padding(padding, element_of(op.operands[position].type))
                    found = (_harm(op, loop, paddings, are_given=bool(given)) for loop in loops)
                    harms.append(next(filter(None, found), None))
                    if harms[-1] is None:
                        return paddings
        finally:
            scratch.operation.erase()
    raise NoMatchError(harms[0])
