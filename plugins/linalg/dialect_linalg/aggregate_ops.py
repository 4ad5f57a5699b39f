"""Ops that stand for several loop nests: softmax, and the three steps of a Winograd convolution."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from dialect_linalg.dialect import Linalg
from dialect_linalg.enums import WinogradConv2DFmr
from dialect_linalg.indexing import shape_of
from dialect_linalg.structured import AnyRankedTensor, AnyShaped
from dialect_linalg.values import sizes_of
from dialect_memref import fold_memref_casts
from dialect_shaping import DestinationStyleOpInterface, ReifyRankedShapedTypeOpInterface, are_compatible_shapes
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Effect, EffectKind, EnumAttr, Operand, Result, Results
from dialecta.ir import DYNAMIC, BaseMemRefType, IntegerAttr, RankedTensorType, element_type_or_self


class _OneInputOp(ext.Operation, DestinationStyleOpInterface, dialect=Linalg):
    @property
    def init_positions(self) -> range:
        return range(1, 2)

    def verify_element_types(self, summary: str) -> None:
        source, output = map(element_type_or_self, self.operands.types)
        if source != output:
            raise self.error(f"failed to verify that {summary} have same element type")


def _operands_format(source: str) -> str:
    return f"`ins` `(` ${source} `:` type(${source}) `)` `outs` `(` $output `:` type($output) `)`"


class SoftmaxOp(
    _OneInputOp,
    ReifyRankedShapedTypeOpInterface,
    name="softmax",
    format=f"attr-dict `dimension` `(` $dimension `)` {_operands_format('input')} (`->` type($result)^)?",
):
    """exp(x - max(x)) / sum(exp(x - max(x))), along one dimension."""

    result: Results[AnyRankedTensor]  # type: ignore[assignment]
    input: Operand[AnyShaped]
    output: Operand[AnyShaped]
    dimension: Attr[ext.I64Attr]

    def effects(self) -> Iterator[Effect]:
        if isinstance(self.input.type, BaseMemRefType):
            yield Effect(EffectKind.READ, self.input)
        if isinstance(self.output.type, BaseMemRefType):
            yield from (Effect(EffectKind.READ, self.output), Effect(EffectKind.WRITE, self.output))

    def reify_result_shapes(self) -> Sequence[Sequence[ext.Index]]:
        return [sizes_of(self.input)] if self.results else []

    def fold(self) -> ext.Folded:
        return fold_memref_casts(self)

    def verify_signature(self) -> None:
        self.verify_element_types("input and output")
        shape = shape_of(self.input.type)
        if not are_compatible_shapes(shape, shape_of(self.output.type)):
            raise self.error("incompatible output shape")
        if not 0 <= self.dimension.value < len(shape):
            raise self.error("incorrect dimension specified")


def _tensor_of_rank(rank: int) -> ext.Constraint:
    summary = f"{rank}D tensor of any type values"
    return ext.Constraint(summary, lambda type: isinstance(type, RankedTensorType) and type.rank == rank)


Tensor4D = Annotated[RankedTensorType, _tensor_of_rank(4)]
Tensor6D = Annotated[RankedTensorType, _tensor_of_rank(6)]


def _winograd_format(source: str) -> str:
    return f"attr-dict `fmr` `(` $fmr `)` {_operands_format(source)} `->` type($result)"


class WinogradOp(_OneInputOp):
    """Height and width are each transformed in tiles of `m + r - 1`, or left alone where the filter's size is 1."""

    @property
    def m_and_r(self) -> tuple[int, int]:
        return WinogradConv2DFmr(IntegerAttr(self.attributes["fmr"]).value).sizes

    def verify_output_shape(self, expected: Sequence[int]) -> None:
        if not are_compatible_shapes(expected, shape_of(self.operands[1].type)):
            raise self.error("the output shape is not expected")


class WinogradFilterTransformOp(WinogradOp, name="winograd_filter_transform", format=_winograd_format("filter")):
    """G × filter × Gᵀ, from (F, H, W, C) to (alpha H, alpha W, C, F)."""

    result: Result[Tensor4D]
    filter: Operand[Tensor4D]
    output: Operand[Tensor4D]
    fmr: EnumAttr[WinogradConv2DFmr]

    def verify_signature(self) -> None:
        self.verify_element_types("all of {filter, output}")
        (m, r), (filters, height, width, channels) = self.m_and_r, self.filter.type.shape
        for noun, size in (("height", height), ("width", width)):
            if size not in (r, 1):
                raise self.error(f"expect filter {noun} either equals to r or 1")
        if height == width == 1:
            raise self.error("expect either filter height or width equals to r")
        self.verify_output_shape([*[m + r - 1 if size == r else 1 for size in (height, width)], channels, filters])


class WinogradInputTransformOp(WinogradOp, name="winograd_input_transform", format=_winograd_format("input")):
    """Bᵀ × input × B, from (N, H, W, C) to (alpha H, alpha W, tiles H, tiles W, N, C)."""

    result: Result[Tensor6D]
    input: Operand[Tensor4D]
    output: Operand[Tensor6D]
    fmr: EnumAttr[WinogradConv2DFmr]

    def verify_signature(self) -> None:
        self.verify_element_types("all of {input, output}")
        (m, r), (batch, *image, channels) = self.m_and_r, self.input.type.shape
        alphas, tiles = [], []
        for size, alpha in zip(image, self.output.type.shape, strict=False):
            is_kept = alpha == 1 and size != DYNAMIC
            alphas.append(1 if is_kept else m + r - 1)
            tiles.append(size if is_kept or size == DYNAMIC else ext.divide_toward_zero(size - (r - 1), m))
        self.verify_output_shape([*alphas, *tiles, batch, channels])


class WinogradOutputTransformOp(WinogradOp, name="winograd_output_transform", format=_winograd_format("value")):
    """Aᵀ × value × A, from (alpha H, alpha W, tiles H, tiles W, N, F) to (N, H, W, F)."""

    result: Result[Tensor4D]
    value: Operand[Tensor6D]
    output: Operand[Tensor4D]
    fmr: EnumAttr[WinogradConv2DFmr]

    def verify_signature(self) -> None:
        self.verify_element_types("all of {value, output}")
        (m, r), shape, image = self.m_and_r, self.value.type.shape, []
        for noun, alpha, tiles in zip(("height", "width"), shape[:2], shape[2:4], strict=True):
            if DYNAMIC in (alpha, tiles):
                image.append(DYNAMIC)
            elif alpha in (1, m + r - 1):
                image.append(tiles if alpha == 1 else tiles * m)
            else:
                raise self.error(f"expect input {noun} equals to input tile size")
        self.verify_output_shape([shape[4], *image, shape[5]])
