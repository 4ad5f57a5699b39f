"""Room for the control flow that the lowering of one op needs."""

from dialecta.ir import Block, Operation
from dialecta.rewrite import NoMatchError, takes_many_blocks


def require_room_for_blocks(op: Operation) -> None:
    if not takes_many_blocks(op.block.region):
        raise NoMatchError("it needs branches, and is in a region that has one block; lower the op around it first")


def split_before(op: Operation) -> tuple[Block, Block]:
    """A block with what comes before the op and no terminator, and one that begins with the op."""
    require_room_for_blocks(op)
    tail = op.block
    return tail.split_head(op), tail
