"""The tensors that a loop nest fills tile by tile: finding how it writes one, and giving it more."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dialect_scf.editing import with_result_types
from dialect_scf.forall import ForallOp
from dialect_scf.loops import ForOp
from dialect_scf.patterns.forall_loops import rebuilt_forall, writers_of
from dialect_scf.tiling.grids import Loop, Parts
from dialect_tensor import InsertSliceBase, InsertSliceOp, ParallelInsertSliceOp
from dialecta.ir import Block, InsertionPoint, Operation, OpResult, Value
from dialecta.rewrite import BeforeOp


class Write(NamedTuple):
    """The one insertion into a tensor that is passed down through `loops`, outermost first."""

    loops: Sequence[Loop]
    insertion: InsertSliceBase
    arguments: Sequence[Value]
    """What stands for the tensor in each loop."""


def init_position(loop: Loop, number: int) -> int:
    """The operand that a result starts from."""
    return len(loop.operands) - len(loop.results) + number


def init_of(loop: Loop, number: int) -> Value:
    """The value that a result starts from."""
    return loop.operands[init_position(loop, number)]


def write_of(loop: Loop, number: int) -> Write | None:
    """How the loop computes a result, if each innermost iteration only inserts one slice into it."""
    loops, arguments = [], list[Value]()
    while True:
        loops.append(loop)
        arguments.append(argument := loop.inner_iter_args[number])
        if isinstance(loop, ForallOp):
            writers = writers_of(loop)[argument]
            is_plain = len(writers) == 1 and isinstance(writers[0], ParallelInsertSliceOp)
            return Write(loops, writers[0], arguments) if is_plain else None  # type: ignore[arg-type]
        value = loop.body.terminator.operands[number]
        if not isinstance(value, OpResult) or not value.has_one_use or value.parent_block is not loop.body:
            return None
        maker, number = value.owner, value.result_number
        if isinstance(maker, InsertSliceOp) and maker.dest is argument:
            return Write(loops, maker, arguments)
        if not isinstance(maker, ForOp | ForallOp) or init_of(maker, number) is not argument:
            return None
        loop = maker


def loops_around(op: Operation, outermost: Loop) -> list[Loop] | None:
    """From `outermost` down to an op in it, if they could pass a tensor to the op and back."""
    loops: list[Loop] = []
    while op is not outermost:
        parent = op.parent
        if not isinstance(parent, ForOp) and (loops or not isinstance(parent, ForallOp)):
            return None
        loops.append(op := parent)
    return loops[::-1]


def loop_of(body: Block) -> Loop:
    """The loop that has this body now. `add_outputs` replaces loops, and keeps their bodies."""
    loop = body.owner
    assert isinstance(loop, ForOp | ForallOp)
    return loop


def _with_inits(loop: Loop, inits: Sequence[Value]) -> Loop:
    for init in inits:
        loop.body.add_argument(init.type, loop.location)
    with BeforeOp(loop):
        if isinstance(loop, ForallOp):
            new: Loop = rebuilt_forall(loop, loop.loop_bounds, [*loop.outputs, *inits])
        else:
            new = with_result_types(loop, [*loop.results.types, *[init.type for init in inits]])
            new.set_operands([*loop.operands, *inits])
    loop.replace_with(new.results[: len(loop.results)])
    return new


def add_outputs(loops: Sequence[Loop], inits: Sequence[Value], body: Callable[[list[Value]], Parts]) -> list[Value]:
    """Replaces the nest with one that also carries `inits`. Returns the results for those.

    `body` is given them in the innermost loop, and says what to insert into each.
    """
    carried, nest = list(inits), list[Loop]()
    for loop in loops:
        nest.append(_with_inits(loop, carried))
        carried = list(nest[-1].inner_iter_args[len(nest[-1].results) - len(inits) :])
    parts, results = list(zip(body(carried), carried, strict=True)), list[Value]()
    for loop in reversed(nest):
        if isinstance(loop, ForallOp):
            with InsertionPoint(loop.terminator().body), loop.location:
                for (value, slice), whole in parts:
                    ParallelInsertSliceOp.of_slice(value, whole, slice)
        else:
            end = loop.body.terminator
            with InsertionPoint(end), loop.location:
                results += [InsertSliceOp.of_slice(value, whole, slice).result for (value, slice), whole in parts]
            end.set_operands([*end.operands, *results])
        parts, results = [], list(loop.results[len(loop.results) - len(inits) :])
    return results
