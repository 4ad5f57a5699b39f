"""`--one-shot-bufferize` and the passes that go with it."""

from dialect_bufferization.one_shot import (
    BufferizationOptions,
    Heuristic,
    LayoutMap,
    drop_equivalent_buffer_results,
    eliminate_empty_tensors,
    empty_tensor_to_alloc_tensor,
    one_shot_bufferize,
)
from dialect_tensor import EmptyOp
from dialecta.ir import Operation
from dialecta.passmanager import GreedyPass, Pass, option
from dialecta.rewrite import PatternGroup, pattern

empty_to_alloc_patterns = PatternGroup("empty-tensor-to-alloc-tensor")


class OneShotBufferize(Pass, name="one-shot-bufferize", anchor="builtin.module"):
    """Turn tensors into buffers, with a copy only where a write would spoil a later read"""

    title = "OneShotBufferizePass"
    dependent_dialects = ("bufferization", "memref")

    allow_return_allocs_from_loops: bool = option(default=False, help="Let a loop yield another buffer than it got")
    allow_unknown_ops: bool = option(default=False, help="Leave ops that have no model on tensors")
    analysis_fuzzer_seed: int = option(default=0, help="Decide on the ops in a random order, from this seed")
    analysis_heuristic: Heuristic = option(default=Heuristic.BOTTOM_UP, help="The order of the decisions")
    buffer_alignment: int = option(default=64, help="The alignment of new buffers in bytes, or 0 for none")
    bufferize_function_boundaries: bool = option(default=False, help="Also bufferize functions, calls and returns")
    check_parallel_regions: bool = option(default=True, help="Give each thread its own copy of what it writes")
    copy_before_write: bool = option(default=False, help="Skip the analysis, and copy for every write")
    dialect_filter: list[str] = option(default=[], help="Bufferize only the ops of these dialects")
    dump_alias_sets: bool = option(default=False, help="Annotate each tensor with those that may share its buffer")
    function_boundary_type_conversion: LayoutMap = option(default=LayoutMap.INFER, help="The layouts in signatures")
    must_infer_memory_space: bool = option(default=False, help="Fail where the default memory space would be taken")
    no_analysis_func_filter: list[str] = option(default=[], help="Copy for every write in the functions of these names")
    print_conflicts: bool = option(default=False, help="Annotate the ops with the reason for each copy")
    public_value_semantics: bool = option(
        default=False, help="A public function changes no tensor argument, and each of its results has its own buffer"
    )
    test_analysis_only: bool = option(default=False, help="Only annotate the ops with the decisions")
    unknown_type_conversion: LayoutMap = option(
        default=LayoutMap.FULLY_DYNAMIC, help="The layout for a tensor that an unknown op gives"
    )
    use_encoding_for_memory_space: bool = option(default=False, help="Take a tensor's encoding as its memory space")

    def run(self, op: Operation) -> None:
        try:
            options = BufferizationOptions(**{name: getattr(self, name) for name in OneShotBufferize.__annotations__})
        except ValueError as error:
            raise op.error(str(error), prefix=False) from None
        statistics = one_shot_bufferize(op, options)
        for name, count in zip(("buffer-alloc", "tensor-in-place", "tensor-out-of-place"), statistics, strict=True):
            self.count(f"num-{name}", count)


class EliminateEmptyTensors(Pass, name="eliminate-empty-tensors"):
    """Replace an empty tensor with the part of the tensor that it ends up in"""

    title = "EmptyTensorEliminationPass"
    dependent_dialects = ("bufferization", "tensor")

    def run(self, op: Operation) -> None:
        eliminate_empty_tensors(op)


@pattern(group=empty_to_alloc_patterns)
def allocate_empty_tensor(op: EmptyOp) -> bool:
    """tensor.empty → alloc_tensor"""
    empty_tensor_to_alloc_tensor(op)
    return True


class EmptyTensorToAllocTensor(GreedyPass, name="empty-tensor-to-alloc-tensor"):
    """Replace each empty tensor with an allocation"""

    title = "EmptyTensorToAllocTensorPass"
    dependent_dialects = ("bufferization",)
    groups = (empty_to_alloc_patterns,)


class DropEquivalentBufferResults(Pass, name="drop-equivalent-buffer-results", anchor="builtin.module"):
    """Remove the results of private functions that only hand back an argument"""

    title = "DropEquivalentBufferResultsPass"
    dependent_dialects = ("memref",)

    def run(self, op: Operation) -> None:
        drop_equivalent_buffer_results(op)
