"""Element-wise fusion: a consumer computes the elements that it reads, in place of the ops that produced them.

All the producers behind an op are absorbed in one step, and their bodies are moved, so a long chain takes linear time.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from dialect_affine import folded_apply
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import inverse, plain_loops
from dialect_linalg.structured import IndexOp, StructuredOp
from dialect_linalg.transforms.accesses import (
    Access,
    SizeSources,
    accesses_of,
    is_parallel,
    rewrite_indices,
    with_accesses,
)
from dialect_shaping import index_value
from dialecta.ir import AffineDimExpr, AffineMap, Operation, OpResult, Value
from dialecta.rewrite import NoMatchError, PatternGroup, Rewritten, is_effect_free, pattern

Control = Callable[[Operation, Operation], bool]
"""Decides on a producer and the op that reads its result."""


def always(producer: Operation, consumer: Operation) -> bool:
    return True


def never(producer: Operation, consumer: Operation) -> bool:
    return False


def only_moves_elements(producer: Operation, consumer: Operation) -> bool:
    """True for a transpose, a broadcast, a fill or a copy, however it is spelled."""
    return isinstance(producer, StructuredOp) and producer.body.first_op is producer.body.last_op


class _Instance(NamedTuple):
    """A producer, and the iteration of it that an iteration of the fused op needs."""

    op: StructuredOp
    loops: AffineMap


def _instance_for(read: Access) -> _Instance | None:
    result = read.value
    producer = result.owner
    if not isinstance(producer, StructuredOp) or not isinstance(result, OpResult) or not is_parallel(producer):
        return None
    written = producer.maps()[producer.init_positions[result.result_number]]
    if written.is_identity:
        return _Instance(producer, read.map)
    return _Instance(producer, read.map.get_submap(inverse(plain_loops(written)))) if written.is_permutation else None


def _composed(map: AffineMap, loops: AffineMap) -> AffineMap | None:
    """None if a window, which its operand may exceed, would turn into a loop, whose size the operand must have."""
    if map.is_identity:
        return loops
    composed, inner = map.compose(loops), loops.results
    for old, new in zip(map.results, composed.results, strict=True):
        if isinstance(new, AffineDimExpr) and not (isinstance(old, AffineDimExpr) and inner[old.position] is new):
            return None
    return composed


class _Plan:
    """The producers that an op absorbs. Making it changes nothing."""

    def __init__(self, op: StructuredOp, control: Control, recomputes: Control) -> None:
        self.inputs, self.outputs = accesses_of(op)
        self.reads: dict[_Instance, list[Access]] = {}
        """The inputs that each absorbed producer brings along."""
        self.source: dict[tuple[Value, AffineMap], _Instance] = {}
        self.copied: set[_Instance] = set()
        self._root, self._control, self._recomputes = op, control, recomputes
        self._sizes = SizeSources([*self.inputs, *self.outputs])
        self._waiting: dict[_Instance, list[Access]] = defaultdict(list)
        self._vanishing: Counter[object] = Counter()  # the uses that go away, of each instance and, unread, of each op
        self._pending = [(op, self.inputs, True)]
        while self._pending:
            consumer, reads, is_moved = self._pending.pop()
            for read in reads:
                if read.is_read and (instance := _instance_for(read)) and control(instance.op, consumer):
                    self._consider(instance, read, consumer, is_moved)

    def _consider(self, instance: _Instance, read: Access, consumer: StructuredOp, is_moved: bool) -> None:
        self.source[read.value, read.map] = instance
        if instance in self.reads:
            if not self._sizes.release(read):  # the producer's output gives that size in its place
                output = accesses_of(instance.op)[1][OpResult(read.value).result_number]
                self.reads[instance].append(output._replace(map=read.map))
            return
        self._waiting[instance].append(read)
        self._vanishing[instance] += is_moved
        count, results = self._vanishing[instance] + self._vanishing[instance.op], instance.op.results
        # Counting users is quick, and spares counting the uses of a result that has very many.
        is_sole = count >= sum([result.user_count for result in results])
        is_sole = is_sole and count == sum([len(list(result.uses)) for result in results])
        if (is_sole or self._recomputes(instance.op, consumer)) and instance.op is not self._root:
            self._absorb(instance, is_sole)

    def _absorb(self, instance: _Instance, is_moved: bool) -> None:
        inputs, outputs = accesses_of(instance.op)
        accesses = []
        for value, map, argument in (*inputs, *outputs):
            if (composed := _composed(map, instance.loops)) is None:
                return
            accesses.append(Access(value, composed, argument))
        change = SizeSources([access for access in accesses if access.is_read])
        change.subtract([loop for read in self._waiting[instance] for loop in plain_loops(read.map)])
        unsized = {loop for loop, count in change.items() if self._sizes[loop] + count <= 0}
        if (unsized and not is_parallel(self._root)) or not is_effect_free(instance.op):
            return
        self._sizes.update(change)
        kept = self.reads[instance] = []
        for access in accesses:
            if access.is_read:
                kept.append(access)
            elif unsized and not unsized.isdisjoint(loops := plain_loops(access.map)):
                unsized.difference_update(loops)
                self._sizes.update(loops)
                kept.append(access)
            else:
                self._vanishing[access.value.owner] += is_moved
        if not is_moved:
            self.copied.add(instance)
        self._pending.append((instance.op, kept, is_moved))


def _move_body(instance: _Instance, producer: StructuredOp, before: Operation) -> None:
    """`producer` is the instance's op or a copy of it."""
    loops = instance.loops
    if not loops.is_identity:
        rewrite_indices(
            producer,
            lambda loop: index_value(
                folded_apply(loops.get_submap([loop]), [IndexOp(new).result for new in range(loops.n_dims)])
            ),
        )
    for inner in list(producer.body)[:-1]:
        inner.move_before(before)


def fuse_producers(op: StructuredOp, control: Control = always, recomputes: Control = never) -> GenericOp:
    """Replaces `op` with a generic that also does the work of the parallel ops behind its inputs, at any depth.

    `control` chooses the producers. One that has other uses is taken only if `recomputes` agrees too, and then stays.
    `fuse_producers(op, only_moves_elements, always)` folds transposes and broadcasts into the maps of `op`.
    """
    if not any(isinstance(value.owner, StructuredOp) for value in op.operands):
        raise NoMatchError("no operand comes from a structured op")
    plan = _Plan(op, control, recomputes)
    if not plan.reads:
        raise NoMatchError("no producer can be fused")
    start = op.body.operations[0]
    inputs: dict[tuple[Value, AffineMap], Access] = {}
    absorbed: dict[_Instance, StructuredOp] = {}
    # Depth first, so that a body comes before those that use it, and the inputs keep their order.
    stack: list[tuple[Iterator[Access], Access | None]] = [(iter(plan.inputs), None)]

    def connect(read: Access) -> None:
        producer = absorbed[plan.source[read.value, read.map]]
        read.read_as(producer.body.terminator.operands[OpResult(read.value).result_number])

    while stack:
        read = next(stack[-1][0], None)
        if read is None:
            if (finished := stack.pop()[1]) is not None:
                instance = plan.source[finished.value, finished.map]
                _move_body(instance, absorbed[instance], start)
                connect(finished)
        elif (found := plan.source.get((read.value, read.map))) is None or found not in plan.reads or not read.is_read:
            read.read_as(inputs.setdefault((read.value, read.map), read).argument)
        elif found in absorbed:
            connect(read)
        else:
            absorbed[found], reads = (
                _copy_of(found.op, plan.reads[found]) if found in plan.copied else (found.op, plan.reads[found])
            )
            stack.append((iter(reads), read))
    fused = with_accesses(op, list(inputs.values()), plan.outputs)
    op.replace_with(fused)
    _erase_unused(list(absorbed.values()))
    return fused


def _copy_of(op: StructuredOp, reads: list[Access]) -> tuple[StructuredOp, list[Access]]:
    mapping: dict[Any, Any] = {}
    copy = op.clone(False, mapping=mapping)
    return copy, [read._replace(argument=mapping[read.argument]) for read in reads]


def _erase_unused(ops: list[StructuredOp]) -> None:
    """Each goes after its last user."""
    left = set(ops)
    while ops:
        op = ops.pop()
        if op in left and not op.has_uses:
            left.remove(op)
            ops += [owner for value in op.operands if isinstance(owner := value.owner, StructuredOp)]
            op.erase()


def fusion_patterns(control: Control = always, recomputes: Control = never) -> PatternGroup:
    """Fuses generics. Apply it from the bottom up, as drivers do by default, so that a chain is fused in one step."""
    group = PatternGroup("fuse elementwise ops")

    def of_generics(producer: Operation, consumer: Operation) -> bool:
        return isinstance(producer, GenericOp) and control(producer, consumer)

    @pattern(group=group)
    def fuse_elementwise_ops(op: GenericOp) -> Rewritten:
        """generic(generic(x)) → generic(x)"""
        return bool(fuse_producers(op, of_generics, recomputes))

    return group
