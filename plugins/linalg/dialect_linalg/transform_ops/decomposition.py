"""Replaces ops with simpler ones, or with other forms of themselves."""

from typing import Annotated, Any, ClassVar

from dialect_linalg.aggregate_ops import SoftmaxOp
from dialect_linalg.extensions import STRUCTURED_OPS
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.named_ops import CopyOp
from dialect_linalg.relayout_ops import PackOp, UnPackOp
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transform_ops.base import FUNCTIONAL, RewriteEachOp
from dialect_linalg.transforms import contractions, decomposition, relayouts
from dialect_linalg.transforms.loops import lower_to_loops
from dialect_linalg.transforms.reshaping import flatten_elementwise
from dialect_linalg.transforms.specialization import specialize
from dialect_tensor import InsertSliceOp, ParallelInsertSliceOp
from dialect_transform import OperationType, OpHandle, Produced, TransformEachOp, TransformOp, TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EnumAttr, Operand, Result
from dialecta.ir import BoolAttr, Operation, Type


class _Replacement(RewriteEachOp, format="$target" + FUNCTIONAL):
    """Calls one function on each target."""

    function: ClassVar[Any]

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes a result type if it is not `!transform.any_op`, and the target."""
        self.build_on(arguments, keywords)

    def apply_to_one(self, target: Operation, state: TransformState) -> Operation:
        made: Operation = type(self).function(target)
        return made


class SpecializeOp(_Replacement, name="structured.specialize"):
    """Turns each `linalg.generic` into the named op that computes the same."""

    target_class = StructuredOp

    def apply_to_one(self, target: Operation, state: TransformState) -> Operation:
        return specialize(target) if isinstance(target, GenericOp) else target


class DecomposeOp(_Replacement, name="structured.decompose"):
    """Turns each 2-D convolution or pooling that has a single row or column into a 1-D one."""

    target_class, function = StructuredOp, contractions.drop_unit_window


class DecomposeInterfaceOp(_Replacement, name="structured.decompose_interface"):
    """Turns each softmax into generics, and gives the last of them."""

    target_class, function = SoftmaxOp, decomposition.decompose_softmax


class FlattenElementwiseLinalgOp(_Replacement, name="structured.flatten_elementwise"):
    """Merges all the loops of each element-wise op."""

    target_class, function = StructuredOp, flatten_elementwise


class TransposeConv2DOp(_Replacement, name="structured.transpose_conv2d"):
    """Turns each `conv_2d_nhwc_fhwc` into a `conv_2d_nhwc_hwcf` with a transposed filter."""

    target_class, function = StructuredOp, contractions.transpose_conv2d


class LinalgCopyToMemrefOp(_Replacement, name="structured.linalg_copy_to_memref"):
    """Turns each `linalg.copy` into a `memref.copy`."""

    reports_tracking_failures = False
    target_class, function = CopyOp, decomposition.copy_to_memref


class InsertSliceToCopyOp(_Replacement, name="structured.insert_slice_to_copy"):
    """Gives the `linalg.copy` that each insertion of a slice inserts, and adds it where there is none."""

    target_class, function = (InsertSliceOp, ParallelInsertSliceOp), decomposition.make_copy_explicit


class TransposeMatmulInput(ext.Enum, summary="Input to transpose when converting matmul ops to transposed variants"):
    """Which input of a matmul to transpose."""

    lhs, rhs = range(2)


class TransposeMatmulOp(
    _Replacement, name="structured.transpose_matmul", format="$target (`<` $inputToTranspose^ `>`)?" + FUNCTIONAL
):
    """Transposes one input of each matmul, and makes up for that in its map."""

    inputToTranspose: EnumAttr[TransposeMatmulInput] = ext.attribute(default=TransposeMatmulInput.lhs, kw_only=True)

    def apply_to_one(self, target: Operation, state: TransformState) -> Operation:
        return contractions.transpose_matmul(target, rhs=bool(self.inputToTranspose.value))


class _Lowering(TransformEachOp, extension=STRUCTURED_OPS, format="$target" + FUNCTIONAL):
    """Gives several of the ops that replace each target. A handle is empty where its op is not needed."""

    consumes = ("target",)
    reports_tracking_failures = True


class ConvertConv2DToImg2ColOp(_Lowering, name="structured.convert_conv2d_to_img2col"):
    """Turns each 2-D convolution into a copy of its windows to a matrix, and a matrix product."""

    img2col_tensor: Result[OpHandle]
    transformed: Result[OpHandle]
    target: Operand[OpHandle]

    def apply_to_one(self, target: Operation, state: TransformState) -> tuple[Operation, Operation]:
        return contractions.convert_to_img2col(target)


def _handle_to(name: str) -> ext.Constraint:
    return ext.Constraint(
        f"Transform IR handle to {name} operations",
        lambda type: OperationType.isinstance(type) and OperationType(type).operation_name == name,
    )


_Transposes = Annotated[Type, _handle_to("linalg.transpose")]


class LowerPackOp(_Lowering, name="structured.lower_pack"):
    """Turns each pack into a pad, an expansion and a transpose."""

    pad_op: Result[Annotated[Type, _handle_to("tensor.pad")]]
    expand_shape_op: Result[Annotated[Type, _handle_to("tensor.expand_shape")]]
    transpose_op: Result[_Transposes]
    target: Operand[Annotated[Type, _handle_to("linalg.pack")]]
    lowerPadLikeWithInsertSlice: Attr[BoolAttr] = ext.attribute(default=True, kw_only=True)

    def apply_to_one(self, target: PackOp, state: TransformState) -> Any:
        inserts = self.lowerPadLikeWithInsertSlice.value
        return relayouts.lower_pack(target, always_pads=True, inserts_single_tile=inserts)


class LowerUnPackOp(_Lowering, name="structured.lower_unpack"):
    """Turns each unpack into a transpose, a collapse and a slice."""

    empty_op: Result[Annotated[Type, _handle_to("tensor.empty")]]
    transpose_op: Result[_Transposes]
    collapse_shape_op: Result[Annotated[Type, _handle_to("tensor.collapse_shape")]]
    extract_slice_op: Result[Annotated[Type, _handle_to("tensor.extract_slice")]]
    target: Operand[Annotated[Type, _handle_to("linalg.unpack")]]
    lowerUnpadLikeWithExtractSlice: Attr[BoolAttr] = ext.attribute(default=True, kw_only=True)

    def apply_to_one(self, target: UnPackOp, state: TransformState) -> Any:
        return relayouts.lower_unpack(target, extracts_single_tile=self.lowerUnpadLikeWithExtractSlice.value)


class ConvertToLoopsOp(
    TransformOp, name="structured.convert_to_loops", extension=STRUCTURED_OPS, format="$target" + FUNCTIONAL
):
    """Lowers each structured op on memrefs to `scf.for`, and gives all the loops."""

    consumes = ("target",)
    reports_tracking_failures = True

    result: Result[OpHandle]
    target: Operand[OpHandle]

    def apply(self, state: TransformState) -> Produced:
        targets = []
        for target in state.ops(self.target):
            if not isinstance(target, StructuredOp) or not target.has_pure_buffer_semantics or not target.attached:
                raise self.silenceable("expected a structured op on memrefs").note("payload op", target.location)
            targets.append(target)
        return [[loop for target in targets for loop in lower_to_loops(target)]]
