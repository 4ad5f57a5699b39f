"""What a loop's body allocates on the stack ends with the trip, which branches alone cannot say."""

from dialect_scf.editing import last_op
from dialecta.dialects import ext
from dialecta.ir import Block, InsertionPoint, Operation, Type, UnrankedMemRefType

_ALLOCATIONS = ("memref.alloca", "llvm.alloca")


def _find_allocation(body: Block) -> Operation | None:
    """An allocation on the stack that belongs to the body, and not to a scope inside it."""
    pending = [body]
    while pending:
        for op in pending.pop().operations:
            if op.OPERATION_NAME in _ALLOCATIONS:
                return op
            if op.regions and not op.has_trait(ext.AutomaticAllocationScope):
                pending += [block for region in op.regions for block in region]
    return None


def release_stack_at_end(body: Block) -> None:
    """Makes a body that allocates on the stack leave the stack as it found it."""
    allocation, end = _find_allocation(body), last_op(body)
    # An unranked memref points to a descriptor on the stack, which the next trip still reads.
    if allocation is None or any(isinstance(value.type, UnrankedMemRefType) for value in end.operands):
        return
    if "llvm" not in end.context.available_dialects:
        raise allocation.error("is released on each trip by ops of the llvm dialect; install dialect-llvm")
    pointer = Type.parse("!llvm.ptr", end.context)
    saved = Operation.create("llvm.intr.stacksave", [pointer], ip=InsertionPoint.at_block_begin(body))
    Operation.create("llvm.intr.stackrestore", [], [saved.result], ip=InsertionPoint(end))
