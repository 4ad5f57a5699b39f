"""What a loop's body allocates on the stack ends with the trip, which branches alone cannot say."""

from collections.abc import Iterable, Iterator

from dialect_scf.editing import last_op
from dialecta.dialects import ext
from dialecta.ir import Block, InsertionPoint, Operation, Type, UnrankedMemRefType, Value

_ALLOCATIONS = ("memref.alloca", "llvm.alloca")


def _ops_in_scope(body: Block) -> Iterator[Operation]:
    """The ops of the body, short of the insides of the allocation scopes in it."""
    pending = [body]
    while pending:
        for op in pending.pop().operations:
            yield op
            if op.regions and not op.has_trait(ext.AutomaticAllocationScope):
                pending += [block for region in op.regions for block in region]


def _has_unranked(values: Iterable[Value]) -> bool:
    return any(isinstance(value.type, UnrankedMemRefType) for value in values)


def _lets_descriptor_out(body: Block) -> bool:
    """An unranked memref points to a descriptor on the stack, which a later trip may still read."""
    stored = [op.operands[0] for op in body.owner.walk() if op.OPERATION_NAME == "memref.store"]
    return _has_unranked([*last_op(body).operands, *stored])


def release_stack_at_end(body: Block, *, counts_descriptors: bool = False) -> None:
    """Makes a body that allocates on the stack leave the stack as it found it."""

    def allocates(op: Operation) -> bool:
        return op.OPERATION_NAME in _ALLOCATIONS or (counts_descriptors and _has_unranked(op.operation.results))

    allocation, end = next(filter(allocates, _ops_in_scope(body)), None), last_op(body)
    if allocation is None or _lets_descriptor_out(body):
        return
    if "llvm" not in end.context.available_dialects:
        raise allocation.error("is released on each trip by ops of the llvm dialect; install dialect-llvm")
    pointer = Type.parse("!llvm.ptr", end.context)
    saved = Operation.create("llvm.intr.stacksave", [pointer], ip=InsertionPoint.at_block_begin(body))
    Operation.create("llvm.intr.stackrestore", [], [saved.result], ip=InsertionPoint(end))
