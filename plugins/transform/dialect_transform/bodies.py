"""What the transform ops that hold other transform ops share."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from dialect_transform.attached import as_transform_op
from dialect_transform.base import HANDLES, TransformOp
from dialect_transform.dialect import Transform
from dialect_transform.handles import AnyHandle, payload_class
from dialecta.dialects import ext
from dialecta.dialects.ext import Effect, EffectKind, Operands, RegionSuccessor
from dialecta.ir import Block, BlockArgument, Location, Operation, Region, Type, Value

if TYPE_CHECKING:
    from dialect_transform.state import TransformState


class FailurePropagationMode(ext.Enum, summary="Silenceable error propagation policy"):
    """Whether a silenceable failure ends a sequence, or is dropped."""

    Propagate = 1, "propagate"
    Suppress = 2, "suppress"


class YieldOp(
    ext.Operation,
    dialect=Transform,
    name="yield",
    traits=[ext.IsTerminator],
    format="$operands attr-dict (`:` type($operands)^)?",
):
    """Passes handles out of a body."""

    operands_: Operands[AnyHandle] = ext.operand(default=None)

    def __init__(
        self,
        operands: Iterable[ext.ValueLike] | Operation | None = None,
        *,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        self.build(operands, loc=loc, ip=ip)

    def effects(self) -> list[Effect]:
        return [Effect(EffectKind.READ, operand, HANDLES) for operand in self.operands]


class BodyOp(TransformOp, traits=[ext.RecursiveMemoryEffects]):
    """Its operands become the arguments of its one block, so it consumes what that block consumes."""

    @property
    def body(self) -> Block:
        return self.regions[0].entry

    def forwarded(self) -> list[tuple[Value, BlockArgument]]:
        return list(zip(self.operands, self.body.arguments, strict=False))

    def consumed_handles(self, known: dict[Value, bool] | None = None) -> Sequence[Value]:
        return [operand for operand, argument in self.forwarded() if is_consumed(argument, known)]

    def effects(self) -> list[Effect]:
        """Its own. What is freed and what is written to the payload, the ops inside it say."""
        return self.handle_effects(consumed=())


class EntersRegions(ext.RegionBranchOpInterface):
    """Control enters each region in turn with the op's operands, and may leave after any."""

    def successor_regions(self, source: Region | None) -> Sequence[RegionSuccessor]:
        op = self.this_op
        later = op.regions if source is None else op.regions[source.region_number + 1 :]
        entered = [RegionSuccessor(region, region.entry.arguments if op.operands else ()) for region in later]
        return entered if source is None else [*entered, RegionSuccessor(None, op.results)]

    def entry_operands(self, successor: RegionSuccessor) -> Sequence[Value]:
        return self.this_op.operands


def _is_hidden(user: TransformOp, handle: Value) -> bool:
    around = user.parent_of_type(TransformOp)
    return around is not None and around.hides_consumption and handle.parent_block is not user.block


def is_consumed(handle: Value, known: dict[Value, bool] | None = None) -> bool:
    """`known` keeps the answers, so that asking at each level of a nest is not quadratic."""
    known = ext.verification_memo(is_consumed) if known is None else known
    forwarded_from: dict[Value, Value | None] = {handle: None}
    pending = [handle]
    while pending:
        alias = pending.pop()
        users = () if alias in known else alias.users
        for user in users:
            for operand, argument in user.forwarded() if isinstance(user, BodyOp) else ():
                if operand is alias and argument not in forwarded_from:
                    forwarded_from[argument] = alias
                    pending.append(argument)
        direct = [user for user in map(as_transform_op, users) if user and not isinstance(user, BodyOp)]
        if known.get(alias) or any(alias in user.consumed_handles() and not _is_hidden(user, alias) for user in direct):
            outer: Value | None = alias
            while outer is not None:
                known[outer], outer = True, forwarded_from[outer]
            return True
    known.update(dict.fromkeys(forwarded_from, False))
    return False


class MayBeTopLevel(ext.OpTrait):
    """With no operands, the op starts a script, and its first block argument is the root of the payload."""

    def verify(self, op: Operation) -> None:
        if not op.regions:
            raise op.error("expects at least one region")
        arguments = op.regions[0].entry.arguments
        if not arguments:
            raise op.error("expects the entry block to have at least one argument")
        if payload_class(arguments[0].type) is not Operation:
            raise op.error(
                "expects the first entry block argument to be of type implementing TransformHandleTypeInterface"
            )
        if op.operands and op.operands[0].type != arguments[0].type:
            raise op.error("expects the type of the block argument to match the type of the operand")
        for argument in arguments:
            if payload_class(argument.type) is None:
                raise op.error(
                    "expects trailing entry block arguments to be of type implementing TransformHandleTypeInterface, "
                    "TransformValueHandleTypeInterface or TransformParamTypeInterface"
                ).note(f"argument #{argument.arg_number} does not")
        parent = op.parent if len(op.operands) != len(arguments) else None
        while parent is not None:
            if parent.has_trait(MayBeTopLevel):
                error = op.error("expects operands to be provided for a nested op")
                raise error.note("nested in another possible top-level op", parent.location)
            parent = parent.parent


def entry_arguments(op: TransformOp, state: "TransformState") -> list[Sequence[Any]]:
    """What the arguments of an op that may be at the top level stand for."""
    if op.operands:
        arguments: list[Sequence[Any]] = [state.payload(handle) for handle in op.operands]
    else:
        arguments = [[state.root], *state.bindings]
    expected = len(op.regions[0].entry.arguments)
    if expected != len(arguments):
        raise op.definite(
            f"operation expects {expected - 1} extra value bindings, but {len(arguments) - 1} were provided to the "
            "interpreter"
        )
    return arguments


def split_root(target: ext.ValueLike | Type) -> tuple[Value | None, Type]:
    """A builder takes the root handle, or only its type for an op at the top level."""
    if isinstance(target, Type):
        return None, target
    root = ext.as_value(target)
    return root, root.type


def suppression(mode: Any) -> Any:
    """What `run_block` takes for `suppress`, for an attribute that holds a `FailurePropagationMode`."""
    return (lambda failure: None) if mode.value == FailurePropagationMode.Suppress else None
