"""The passes that place and free buffers."""

import dialect_memref as memref
from dialect_bufferization.lifetimes.lowering import lower_clones, lower_deallocations
from dialect_bufferization.lifetimes.out_params import OutParamOptions, results_to_out_params
from dialect_bufferization.lifetimes.ownership import insert_deallocations
from dialect_bufferization.lifetimes.placement import Placement, free_after_last_use
from dialect_bufferization.lifetimes.simplification import simplify_deallocations
from dialect_bufferization.lifetimes.temporaries import manage_temporaries, mark_manual_buffers
from dialect_memref.passes.stack import allocated_bytes
from dialecta.ir import Operation
from dialecta.passmanager import NamedPipeline, Pass, option


class _BuildsDeallocations(Pass):
    dependent_dialects = ("arith", "bufferization", "cf", "func", "memref", "scf")


class OwnershipBasedBufferDeallocationPass(_BuildsDeallocations, name="ownership-based-buffer-deallocation"):
    """Ends each block with a `bufferization.dealloc` of the buffers that it owns."""

    private_function_dynamic_ownership: bool = option(
        default=False, help="Private functions return a flag with each buffer, instead of copying those they borrow"
    )

    def run(self, op: Operation) -> None:
        insert_deallocations(op, private_function_dynamic_ownership=self.private_function_dynamic_ownership)


class BufferDeallocationSimplificationPass(_BuildsDeallocations, name="buffer-deallocation-simplification"):
    """Spares `bufferization.dealloc` the comparisons of buffers whose outcome is known."""

    def run(self, op: Operation) -> None:
        simplify_deallocations(op)


class LowerDeallocationsPass(_BuildsDeallocations, name="bufferization-lower-deallocations"):
    """Lowers `bufferization.dealloc` to `memref.dealloc`."""

    def run(self, op: Operation) -> None:
        lower_deallocations(op)


class ConvertBufferizationToMemRefPass(_BuildsDeallocations, name="convert-bufferization-to-memref"):
    """Lowers `bufferization.clone` and `bufferization.dealloc`."""

    def run(self, op: Operation) -> None:
        lower_clones(op)
        lower_deallocations(op)


DEALLOCATION_PIPELINE = NamedPipeline(
    "buffer-deallocation-pipeline",
    lambda options: (
        f"expand-realloc{{emit-deallocs=false}},canonicalize,ownership-based-buffer-deallocation{{{options}}},"
        "canonicalize,buffer-deallocation-simplification,bufferization-lower-deallocations,cse,canonicalize"
    ),
    "Frees every buffer that the functions allocate and do not return.",
)


class MarkManualBuffersPass(Pass, name="mark-manual-buffers"):
    """Before bufferization, marks the buffers that `manage-temporaries` must leave alone."""

    dependent_dialects = ("bufferization",)

    def run(self, op: Operation) -> None:
        mark_manual_buffers(op)


class ManageTemporariesPass(_BuildsDeallocations, name="manage-temporaries", anchor="builtin.module"):
    """Hoists unmarked buffers out of loops, puts small ones on the stack, and frees the rest after their last use."""

    def run(self, op: Operation) -> None:
        manage_temporaries(op)
        lower_clones(op)


class BufferHoistingPass(Pass, name="buffer-hoisting", anchor="func.func"):
    """Moves allocations above the branches and conditionals out of which their buffers flow."""

    def run(self, op: Operation) -> None:
        Placement(op).hoist_to_dominators()


class BufferLoopHoistingPass(Pass, name="buffer-loop-hoisting", anchor="func.func"):
    """Moves allocations out of the loops whose trips can share them."""

    def run(self, op: Operation) -> None:
        Placement(op).hoist_out_of_loops()


class PromoteBuffersToStackPass(Pass, name="promote-buffers-to-stack", anchor="func.func"):
    """Puts the small buffers that stay in their scope on the stack."""

    dependent_dialects = ("memref",)
    max_alloc_size_in_bytes: int = option(default=1024, help="The size of the largest static buffer to promote")
    max_rank_of_allocated_memref: int = option(default=1, help="The greatest rank for a buffer whose sizes are ranks")

    def _is_small(self, op: memref.AllocOp) -> bool:
        if not op.dynamicSizes:
            return allocated_bytes(op) <= self.max_alloc_size_in_bytes
        has_small_sizes = all(isinstance(size.owner, memref.RankOp) for size in op.operands)
        return has_small_sizes and op.memref.type.rank <= self.max_rank_of_allocated_memref

    def run(self, op: Operation) -> None:
        Placement(op).promote_to_stack(self._is_small)


class OptimizeAllocationLivenessPass(Pass, name="optimize-allocation-liveness", anchor="func.func"):
    """Moves each deallocation to just after the last use of its buffer."""

    def run(self, op: Operation) -> None:
        free_after_last_use(op)


class BufferResultsToOutParamsPass(Pass, name="buffer-results-to-out-params", anchor="builtin.module"):
    """Makes functions write the buffers that they return into arguments."""

    dependent_dialects = ("arith", "memref")
    add_result_attr: bool = option(default=False, help="Marks the new arguments with bufferize.result")
    hoist_static_allocs: bool = option(default=False, help="The argument replaces a static allocation, with no copy")
    hoist_dynamic_allocs: bool = option(default=False, help="The same for an allocation of dynamic size")
    modify_public_functions: bool = option(default=False, help="Changes public functions as well")

    def run(self, op: Operation) -> None:
        results_to_out_params(op, OutParamOptions(*[getattr(self, name) for name in OutParamOptions._fields]))
