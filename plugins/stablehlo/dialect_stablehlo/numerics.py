"""Linear algebra, Fourier transforms, batch normalization and random numbers."""

from collections.abc import Sequence
from typing import Annotated

from dialect_stablehlo.attributes import FftTypeAttr, RngAlgorithmAttr, RngDistributionAttr, TransposeAttr
from dialect_stablehlo.base import SIGNATURE, HloOp, PureOp, one_type, reported
from dialect_stablehlo.constants import shape_from_operand
from dialect_stablehlo.constraints import (
    FloatTensor,
    FloatVector,
    InexactTensor,
    ShapeTensor,
    boolean,
    complex_,
    f32_or_f64,
    floating,
    integer,
    static_shape,
    tensor_of,
)
from dialect_stablehlo.shapes import (
    Dim,
    check_axis,
    check_same_elements,
    common_shape,
    constant_integers,
    element_of,
    real_part,
    require,
    shape_of,
    shapes_fit,
    static,
    tensor,
    types_fit,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Result
from dialecta.ir import BoolAttr, ComplexType, DenseI64ArrayAttr, RankedTensorType, Type, Value

_Bits = Annotated[RankedTensorType, tensor_of(integer | floating)]
_Numbers = Annotated[RankedTensorType, tensor_of(floating | complex_)]
_drawn = boolean | integer | floating
_Parameter = Annotated[RankedTensorType, tensor_of(_drawn, 0)]


def _check_square(a: Value) -> None:
    shape = shape_of(a)
    require(len(shape) >= 2, f"argument 'a' must have rank >= 2, got '{a.type}'")
    require(shape[-1].fits(shape[-2]), f"minor dimensions of 'a' must have equal size, got '{a.type}'")


class CholeskyOp(PureOp, name="cholesky", format="$a (`,` `lower` `=` $lower^)?" + one_type("a")):
    """The Cholesky factors of a batch of matrices."""

    a: Operand[InexactTensor]
    lower: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    result: Result[InexactTensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        _check_square(self.a)
        return [self.a.type]


class TriangularSolveOp(PureOp, name="triangular_solve"):
    """Solves a x = b, or x a = b, for a batch of triangular matrices."""

    a: Operand[_Numbers]
    b: Operand[_Numbers]
    left_side: Attr[BoolAttr]
    lower: Attr[BoolAttr]
    unit_diagonal: Attr[BoolAttr]
    transpose_a: Attr[TransposeAttr]
    result: Result[_Numbers] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        a, b, got = shape_of(self.a), shape_of(self.b), f"but got '{self.a.type}' and '{self.b.type}'"
        check_same_elements(self.a, self.b)
        _check_square(self.a)
        require(len(a) == len(b), f"operands must have equal rank, {got}")
        shared = b[-2 if self.left_side.value else -1]
        require(a[-1].fits(shared), f"shared dimension of operands 'a' and 'b' must be compatible, {got}")
        require(shapes_fit(a[:-2], b[:-2]), f"batch dimensions of the operands must be compatible, {got}")
        require(
            TransposeAttr(self.transpose_a).value != "TRANSPOSE_INVALID",
            "Invalid transpose option value for triangular solve",
        )
        return [self.b.type]


class FftOp(PureOp, name="fft", format="$operand `,` `type` `=` $fft_type `,` `length` `=` $fft_length" + SIGNATURE):
    """A Fourier transform, or its inverse, of the last one to three dimensions."""

    operand: Operand[_Numbers]
    fft_type: Attr[Annotated[FftTypeAttr, FftTypeAttr.bare()]]
    fft_length: Attr[DenseI64ArrayAttr]
    result: Result[_Numbers] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        kind, lengths = FftTypeAttr(self.fft_type).value, static(self.fft_length)
        shape, element = shape_of(self.operand), element_of(self.operand)
        require(1 <= len(lengths) <= 3, f"rank must be between 1 and 3, but got {len(lengths)}.")
        require(len(shape) >= len(lengths), f"operand rank must not be less than fft rank of {len(lengths)}.")
        if kind == "RFFT":
            require(f32_or_f64(element), f"RFFT requires f32 or f64 input type, but is given '{element}'.")
        else:
            require(isinstance(element, ComplexType), f"{kind} takes a complex tensor, but is given '{element}'.")
        if kind in ("FFT", "IFFT"):
            return [self.operand.type]
        halved = [*lengths[:-1], lengths[-1].map(lambda size: size and size // 2 + 1)]
        before, after = (lengths, halved) if kind == "RFFT" else (halved, lengths)
        require(
            shapes_fit(shape[-len(lengths) :], before),
            f"{kind} requires innermost dimensions to be compatible with fft_length {list(self.fft_length)}, "
            f"but got '{self.operand.type}'.",
        )
        return [tensor(shape[:-1] + after[-1:], ComplexType.get(element) if kind == "RFFT" else real_part(element))]


def _statistics_type(op: HloOp, axis: int, *statistics: Value) -> Type:
    """The type of a batch normalization's values that have one element for each feature."""
    shape = shape_of(op.operands[0])
    check_same_elements(*op.operands)
    check_axis("feature_index", axis, len(shape))
    for value in statistics:
        require(
            shapes_fit(shape_of(value), [shape[axis]]),
            f"expects the size of '{value.type}' to be compatible with the feature count ({shape[axis]}).",
        )
    common_shape(statistics, "expects single-dimensional operands to have compatible shapes.")
    return tensor([shape[axis]], element_of(op.operands[0]))


class BatchNormInferenceOp(PureOp, name="batch_norm_inference"):
    """Normalizes each feature with a given mean and variance."""

    operand: Operand[FloatTensor]
    scale: Operand[FloatVector]
    offset: Operand[FloatVector]
    mean: Operand[FloatVector]
    variance: Operand[FloatVector]
    epsilon: Attr[ext.F32Attr]
    feature_index: Attr[ext.I64Attr]
    result: Result[FloatTensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        _statistics_type(self, self.feature_index.value, self.scale, self.offset, self.mean, self.variance)
        return [self.operand.type]


class BatchNormTrainingOp(PureOp, name="batch_norm_training"):
    """Normalizes each feature with its own mean and variance, and gives those too."""

    operand: Operand[FloatTensor]
    scale: Operand[FloatVector]
    offset: Operand[FloatVector]
    epsilon: Attr[ext.F32Attr]
    feature_index: Attr[ext.I64Attr]
    output: Result[FloatTensor] = ext.result(infer_type=True)
    batch_mean: Result[FloatVector] = ext.result(infer_type=True)
    batch_var: Result[FloatVector] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        statistics = _statistics_type(self, self.feature_index.value, self.scale, self.offset)
        return [self.operand.type, statistics, statistics]


class BatchNormGradOp(PureOp, name="batch_norm_grad"):
    """The gradients of `batch_norm_training`."""

    operand: Operand[FloatTensor]
    scale: Operand[FloatVector]
    mean: Operand[FloatVector]
    variance: Operand[FloatVector]
    grad_output: Operand[FloatTensor]
    epsilon: Attr[ext.F32Attr]
    feature_index: Attr[ext.I64Attr]
    grad_operand: Result[FloatTensor] = ext.result(infer_type=True)
    grad_scale: Result[FloatVector] = ext.result(infer_type=True)
    grad_offset: Result[FloatVector] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        statistics = _statistics_type(self, self.feature_index.value, self.scale, self.mean, self.variance)
        require(
            types_fit(self.operand.type, self.grad_output.type),
            "expects multi-dimensional operands to have compatible shapes.",
        )
        return [self.operand.type, statistics, statistics]


class RngOp(HloOp, name="rng", format="$a `,` $b `,` $shape `,` `distribution` `=` $rng_distribution" + SIGNATURE):
    """Random numbers from a hidden state: uniform between `a` and `b`, or normal with that mean and deviation."""

    infers_from_signature = False

    a: Operand[_Parameter]
    b: Operand[_Parameter]
    shape: Operand[ShapeTensor]
    rng_distribution: Attr[Annotated[RngDistributionAttr, RngDistributionAttr.bare()]]
    result: Result[Annotated[RankedTensorType, tensor_of(_drawn)]] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        check_same_elements(self.a, self.b)
        require(
            RngDistributionAttr(self.rng_distribution).value == "UNIFORM" or ext.any_float(element_of(self.a)),
            "mu and sigma must be floats",
        )
        (length,) = shape_of(self.shape)
        require((length.size or 0) <= 1 << 16, "the shape has too many elements")
        # The verifier shares this among ops with the same types, so only a new op may look at its constant.
        known = None if self.results else constant_integers(self.shape)
        return [tensor(static(known) if known else [Dim()] * (length.size or 0), element_of(self.a))]

    @reported
    def verify_invariants(self) -> None:
        shape_from_operand("shape", self.shape, self.result)


class RngBitGeneratorOp(
    PureOp, name="rng_bit_generator", format="$initial_state `,` `algorithm` `=` $rng_algorithm" + SIGNATURE
):
    """Random bits from a given state, and the state after them."""

    output_state: Result[_Bits]
    output: Result[Annotated[_Bits, static_shape]]
    rng_algorithm: Attr[Annotated[RngAlgorithmAttr, RngAlgorithmAttr.bare()]]
    initial_state: Operand[_Bits]

    def verify_signature(self) -> None:
        if not shapes_fit(shape_of(self.initial_state), shape_of(self.output_state)):
            raise self.error(
                "output state shape must be compatible with initial state shape. "
                f"Got: '{self.initial_state.type}' and '{self.output_state.type}'"
            )
