"""The settings of a bufferization."""

import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dialect_memref import CopyOp
from dialect_shaping.bufferizable import BufferizableOpInterface
from dialecta.dialects import ext
from dialecta.ir import MemRefType, Operation, Value

COPY_OPS: dict[str, Callable[[Value, Value], object]] = {"memref.copy": CopyOp}
"""The ways to copy a buffer that a transform script can name. The dialect of each adds it."""


class LayoutMap(enum.Enum):
    """The layout of a buffer that comes from, or goes to, code that is out of sight."""

    INFER = "infer-layout-map"
    """For functions only: a result has the layout of what is returned, and an argument is fully dynamic."""
    IDENTITY = "identity-layout-map"
    FULLY_DYNAMIC = "fully-dynamic-layout-map"


class Heuristic(enum.Enum):
    """The order in which operands are decided on. Of two writes that conflict, the first stays in place."""

    BOTTOM_UP = "bottom-up"
    TOP_DOWN = "top-down"
    BOTTOM_UP_FROM_TERMINATORS = "bottom-up-from-terminators"
    FUZZER = "fuzzer"


@dataclass(frozen=True, kw_only=True)
class BufferizationOptions:
    """Apart from the last two, these are the options of `--one-shot-bufferize`. Raises `ValueError` if they clash."""

    allow_return_allocs_from_loops: bool = False
    allow_unknown_ops: bool = False
    analysis_fuzzer_seed: int = 0
    analysis_heuristic: Heuristic = Heuristic.BOTTOM_UP
    buffer_alignment: int = 64
    bufferize_function_boundaries: bool = False
    check_parallel_regions: bool = True
    copy_before_write: bool = False
    dialect_filter: Sequence[str] = ()
    dump_alias_sets: bool = False
    function_boundary_type_conversion: LayoutMap = LayoutMap.INFER
    must_infer_memory_space: bool = False
    no_analysis_func_filter: Sequence[str] = ()
    print_conflicts: bool = False
    public_value_semantics: bool = False
    test_analysis_only: bool = False
    unknown_type_conversion: LayoutMap = LayoutMap.FULLY_DYNAMIC
    use_encoding_for_memory_space: bool = False
    binding_destinations: bool = True
    """Whether it is an error if `materialize_in_destination` cannot write to the buffer of its destination tensor."""
    allocate: Callable[[MemRefType, Sequence[Value]], Value] | None = None
    """Builds a buffer from its type and dynamic sizes, in place of `memref.alloc`."""
    copy: Callable[[Value, Value], object] | None = None
    """Builds a copy from a source to a target, in place of `memref.copy`."""

    def __post_init__(self) -> None:
        if self.must_infer_memory_space and self.use_encoding_for_memory_space:
            raise ValueError(
                "only one of 'must-infer-memory-space' and 'use-encoding-for-memory-space' are allowed in "
                "one-shot-bufferize"
            )
        if self.unknown_type_conversion is LayoutMap.INFER:
            raise ValueError("Invalid option: 'infer-layout-map' is not a valid value for 'unknown-type-conversion'")
        if self.copy_before_write and self.test_analysis_only:
            raise ValueError("Invalid option: 'copy-before-write' cannot be used with 'test-analysis-only'")
        if self.buffer_alignment < 0 or self.buffer_alignment.bit_count() > 1 or self.buffer_alignment >> 63:
            raise ValueError("Invalid option: 'buffer-alignment' must be 0 or a power of two")
        for option, needed in (
            ("print_conflicts", "test_analysis_only"),
            ("dump_alias_sets", "test_analysis_only"),
            ("no_analysis_func_filter", "bufferize_function_boundaries"),
            ("public_value_semantics", "bufferize_function_boundaries"),
        ):
            if getattr(self, option) and not getattr(self, needed):
                raise ValueError(f"Invalid option: '{option}' requires '{needed}'".replace("_", "-"))

    def allows(self, op: Operation) -> bool:
        """Whether the op is meant to be bufferized."""
        if self.dialect_filter and op.OPERATION_NAME.partition(".")[0] not in self.dialect_filter:
            return False
        return self.bufferize_function_boundaries or not _is_function_boundary(op)

    def model_of(self, op: Operation) -> BufferizableOpInterface | None:
        """None for an unknown op, which is also one that is not allowed."""
        return BufferizableOpInterface.of(op) if self.allows(op) else None


def is_return(op: Operation) -> bool:
    """Whether the op leaves a function."""
    return op.has_trait(ext.ReturnLike) and ext.FunctionOpInterface.of(op.parent) is not None


def _is_function_boundary(op: Operation) -> bool:
    return isinstance(op, ext.FunctionOpInterface | ext.CallOpInterface) or is_return(op)
