"""Room for the control flow that the lowering of one op needs."""

from dialecta.ir import Block, Operation
from dialecta.rewrite import NoMatchError, takes_many_blocks


def split_before(op: Operation) -> tuple[Block, Block]:
    """A block with what comes before the op and no terminator, and one that begins with the op.

    It is the earlier ops that move. They are lowered already, so no op moves twice.
    """
    tail = op.block
    if not takes_many_blocks(tail.region):
        raise NoMatchError("it needs branches, and is in a region that has one block; lower the op around it first")
    arguments = list(tail.arguments)
    head = tail.create_before(*[item.type for item in arguments], arg_locs=[item.location for item in arguments])
    for old, new in zip(arguments, head.arguments, strict=True):
        old.replace_all_uses_with(new)
    tail.erase_arguments(range(len(arguments)))
    tail.replace_all_uses_with(head)
    while (first := tail.first_op) is not None and first != op:
        head.append(first)
    return head, tail
