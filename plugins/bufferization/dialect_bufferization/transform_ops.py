"""The `transform.bufferization` ops. This module needs dialect-transform."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from dialect_bufferization import one_shot
from dialect_bufferization.dialect import LayoutMapOption
from dialect_bufferization.extensions import TRANSFORM_OPS
from dialect_bufferization.lifetimes.placement import Placement
from dialect_bufferization.one_shot.options import COPY_OPS, LayoutMap
from dialect_bufferization.tensor_ops import AllocTensorOp
from dialect_tensor import EmptyOp
from dialect_transform import AnyOpType, OperationType, OpHandle, TransformEachOp, TransformOp, TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, OptionalEnumAttr, Result
from dialecta.ir import BoolAttr, DiagnosticError, Operation, StringAttr, Type

_ON_TARGET = "$target attr-dict `:` type($target)"
_FLAGS = (
    "allow_return_allocs_from_loops",
    "allow_unknown_ops",
    "bufferize_function_boundaries",
    "check_parallel_regions",
    "dump_alias_sets",
    "print_conflicts",
    "test_analysis_only",
)


@contextmanager
def silenced(op: TransformOp, message: str) -> Iterator[None]:
    """For an analysis, whose failure leaves the payload as it is."""
    try:
        yield
    except DiagnosticError as error:
        raise op.silenceable(message).note(error.diagnostic.message, error.diagnostic.location) from None


def _handle_to(kind: type[Operation]) -> ext.Constraint:
    name = kind.OPERATION_NAME
    return ext.Constraint(
        f"Transform IR handle to {name} operations",
        lambda type: OperationType.isinstance(type) and OperationType(type).operation_name == name,
    )


def _with_result_type(arguments: tuple[Any, ...], default: Type) -> tuple[Any, ...]:
    return arguments if isinstance(arguments[0], Type) else (default, *arguments)


class BufferLoopHoistingOp(
    TransformEachOp, name="bufferization.buffer_loop_hoisting", extension=TRANSFORM_OPS, format=_ON_TARGET
):
    """Moves the allocations in each target out of the loops whose trips can share them."""

    target: Operand[OpHandle]

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        Placement(target).hoist_out_of_loops()


class EliminateEmptyTensorsOp(
    TransformEachOp, name="bufferization.eliminate_empty_tensors", extension=TRANSFORM_OPS, format=_ON_TARGET
):
    """Replaces the empty tensors in each target with the parts of the tensors that they end up in."""

    target: Operand[OpHandle]

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        with silenced(self, "empty tensor elimination failed"):
            one_shot.eliminate_empty_tensors(target)


class EmptyTensorToAllocTensorOp(
    TransformEachOp,
    name="bufferization.empty_tensor_to_alloc_tensor",
    extension=TRANSFORM_OPS,
    format="$target attr-dict `:` functional-type(operands, results)",
):
    """Replaces each `tensor.empty` with an `alloc_tensor`."""

    consumes = ("target",)
    target_class = EmptyOp

    transformed: Result[Annotated[Type, _handle_to(AllocTensorOp)]]
    target: Operand[Annotated[Type, _handle_to(EmptyOp)]]

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes the result type, which may be left out, and the target."""
        default = OperationType.get(AllocTensorOp.OPERATION_NAME, context=arguments[0].context)
        self.build(*_with_result_type(arguments, default), **keywords)

    def apply_to_one(self, target: EmptyOp, state: TransformState) -> Operation:
        return one_shot.empty_tensor_to_alloc_tensor(target)


class OneShotBufferizeOp(
    TransformEachOp,
    name="bufferization.one_shot_bufferize",
    extension=TRANSFORM_OPS,
    format="(`layout` `{` $function_boundary_type_conversion^ `}`)? $target attr-dict "
    "`:` functional-type($target, results)",
):
    """Bufferizes each module or function, with the options of `--one-shot-bufferize` that have the same names."""

    consumes = ("target",)

    transformed: Result[OpHandle]
    target: Operand[OpHandle]
    function_boundary_type_conversion: OptionalEnumAttr[LayoutMapOption] = ext.attribute(default=None, kw_only=True)
    allow_return_allocs_from_loops: Attr[BoolAttr] = ext.attribute(default=False, kw_only=True)
    allow_unknown_ops: Attr[BoolAttr] = ext.attribute(default=False, kw_only=True)
    bufferize_function_boundaries: Attr[BoolAttr] = ext.attribute(default=False, kw_only=True)
    dump_alias_sets: Attr[BoolAttr] = ext.attribute(default=False, kw_only=True)
    test_analysis_only: Attr[BoolAttr] = ext.attribute(default=False, kw_only=True)
    print_conflicts: Attr[BoolAttr] = ext.attribute(default=False, kw_only=True)
    check_parallel_regions: Attr[BoolAttr] = ext.attribute(default=True, kw_only=True)
    memcpy_op: Attr[StringAttr] = ext.attribute(default="memref.copy", kw_only=True)

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes a result type if it is not `!transform.any_op`, the target, and the options as keywords."""
        given = {name: value for name, value in keywords.items() if value is not None}
        self.build(*_with_result_type(arguments, AnyOpType.get(context=arguments[0].context)), **given)

    def verify_signature(self) -> None:
        if self.memcpy_op.value not in ("memref.copy", "linalg.copy"):
            raise self.error("unsupported memcpy op")
        for name in ("print_conflicts", "dump_alias_sets"):
            if getattr(self, name).value and not self.test_analysis_only.value:
                raise self.error(f"'{name}' requires 'test_analysis_only'")

    def apply_to_one(self, target: Operation, state: TransformState) -> Operation:
        is_module = target.has_trait(ext.IsSymbolTable)
        if not is_module and ext.FunctionOpInterface.of(target) is None:
            raise self.silenceable("expected module or function target")
        if self.bufferize_function_boundaries.value and not is_module:
            raise self.silenceable("expected module target")
        try:
            self.context.dialects[self.memcpy_op.value.partition(".")[0]]
        except IndexError:
            raise self.silenceable(f"no installed plugin provides '{self.memcpy_op.value}'") from None
        layout = self.function_boundary_type_conversion
        options = one_shot.BufferizationOptions(
            function_boundary_type_conversion=LayoutMap.INFER if layout is None else list(LayoutMap)[layout.value],
            copy=COPY_OPS[self.memcpy_op.value],
            **{name: getattr(self, name).value for name in _FLAGS},
        )
        with silenced(self, "bufferization failed"):
            analysis = one_shot.analyze(target, options)
            analysis.require_models()
        one_shot.bufferize(analysis)
        return target
