"""`--reconcile-unrealized-casts`"""

from collections import defaultdict
from collections.abc import Sequence

from dialect_builtin.ops import UnrealizedConversionCastOp as Cast
from dialecta.ir import Operation, Type
from dialecta.passmanager import Pass


class ReconcileUnrealizedCasts(Pass, name="reconcile-unrealized-casts"):
    """Erase chains of unrealized casts that lead back to the types they started from"""

    title = "ReconcileUnrealizedCastsPass"

    def run(self, op: Operation) -> None:
        casts = list(op.walk(op_class=Cast))
        _bypass_round_trips(casts)
        _erase_unused(casts)


def _previous(cast: Cast) -> Cast | None:
    """The cast whose outputs are exactly the inputs of this one."""
    inputs = list(cast.inputs)
    owner = inputs[0].owner if inputs else None
    return owner if isinstance(owner, Cast) and list(owner.outputs) == inputs else None


def _bypass_round_trips(casts: Sequence[Cast]) -> None:
    """Replaces the outputs of each cast with the earliest values in its chain that have their types."""
    following: defaultdict[Cast | None, list[Cast]] = defaultdict(list)
    for cast in casts:
        following[_previous(cast)].append(cast)
    earliest: dict[tuple[Type, ...], Cast] = {}  # in the current chain, by input types
    pending = [(cast, 0) for cast in following[None]]
    while pending:
        cast, size = pending.pop()
        while len(earliest) > size:
            earliest.popitem()
        earliest.setdefault(tuple(cast.inputs.types), cast)
        if (start := earliest.get(tuple(cast.outputs.types))) is not None:
            for output, value in zip(cast.outputs, list(start.inputs), strict=True):
                output.replace_all_uses_with(value)
        pending += [(later, len(earliest)) for later in following[cast]]


def _erase_unused(casts: Sequence[Cast]) -> None:
    """Casts that only other casts use are dead too, even in a cycle."""
    dead = dict.fromkeys(casts)
    live = [cast for cast in casts if any(user not in dead for output in cast.outputs for user in output.users)]
    while live:
        if (cast := live.pop()) in dead:
            del dead[cast]
            live += [value.owner for value in cast.inputs if isinstance(value.owner, Cast)]
    for cast in dead:
        cast.set_operands([])
    for cast in dead:
        cast.erase()
