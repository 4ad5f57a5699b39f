"""Pads structured ops. This module needs dialect-bufferization too, so the package does not import it."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from dialect_bufferization import MaterializeInDestinationOp
from dialect_linalg.extensions import PADDING_OPS
from dialect_linalg.indexing import element_of, is_permutation
from dialect_linalg.named_ops import CopyOp
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transform_ops.base import FUNCTIONAL, integers_in
from dialect_linalg.transform_ops.sizes import silenceably, single_indices
from dialect_linalg.transforms.padding import CopyBack, Padded, bounding_sizes, pad_loops
from dialect_transform import AnyOpType, OpHandle, OpHandleOrParam, Produced, TransformOp, TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Result
from dialecta.ir import ArrayAttr, Attribute, DenseI64ArrayAttr, DiagnosticError, MLIRError, StringAttr, Type

_MATERIALIZE = MaterializeInDestinationOp.OPERATION_NAME
_COPIES: dict[str, CopyBack | None] = {
    _MATERIALIZE: lambda source, dest: MaterializeInDestinationOp(dest.type, source, dest),
    CopyOp.OPERATION_NAME: lambda source, dest: CopyOp.complete([source], [dest]),
    "none": None,
}
_integers = ext.array_of(ext.scalar_attr(ext.signless(64)), "64-bit integer array attribute")
_Permutations = Annotated[ArrayAttr, ext.array_of(_integers, "array of arrays of i64")]


class _Padding(TransformOp, extension=PADDING_OPS, directives=[ext.DynamicIndexList]):
    consumes = ("target",)
    reports_tracking_failures = True

    padded: Result[OpHandle]
    pad: Result[OpHandle]
    padding_values: Attr[ArrayAttr] = ext.attribute(default=(), kw_only=True)

    def _value(self, given: Attribute, type: Type) -> Attribute:
        if isinstance(given, StringAttr):
            try:
                given = Attribute.parse(f"{given.value} : {type}", context=self.context)
            except MLIRError:
                raise self.error(f"expects a padding that parses to '{type}', got {given}") from None
        if getattr(given, "type", type) != type and not isinstance(given, ArrayAttr) and str(given)[0] != "#":
            raise self.error(f"expects a padding value of type '{type}', got {given}")
        return given

    def pad_each(self, state: TransformState, pad: Callable[[StructuredOp, dict[int, Attribute]], Padded]) -> Produced:
        """Calls `pad` with each target and its padding values."""
        produced = [state.track() for _ in self.results]
        for target in state.track(state.ops(self.operands[0])):
            if not isinstance(target, StructuredOp):
                raise self.silenceable("expected LinalgOp target").note("target op", target.location)
            try:
                values = list(map(self._value, self.padding_values, map(element_of, target.operands.types)))
            except DiagnosticError as error:
                raise error.note("when applied to this op", target.location) from None
            with silenceably(self, target):
                made = pad(target, dict(enumerate(values)))
            lists: list[Iterable[Any]] = [[made.op], made.pads, made.copies]
            for handle, ops in zip(produced, lists, strict=False):
                handle.extend(ops)
        return produced


class PadOp(
    _Padding,
    name="structured.pad",
    format="$target (`pad_to_multiple_of` custom<DynamicIndexList>($pad_to_multiple_of, $static_pad_to_multiple_of)^)? "
    "(`use_prescribed_tensor_shapes` $use_prescribed_tensor_shapes^)?" + FUNCTIONAL,
):
    """Pads some loops of each target to the greatest size that they can have, so that its shapes become static."""

    copy: Result[OpHandle]
    target: Operand[OpHandle]
    padding_dimensions: Attr[ext.I64ArrayAttr] = ext.attribute(default=(), kw_only=True)
    pad_to_multiple_of: Operands[OpHandleOrParam]
    static_pad_to_multiple_of: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)
    nofold_flags: Attr[ext.I64ArrayAttr] = ext.attribute(default=(), kw_only=True)
    transpose_paddings: Attr[_Permutations] = ext.attribute(default=(), kw_only=True)
    copy_back_op: Attr[StringAttr] = ext.attribute(default=_MATERIALIZE, kw_only=True)
    use_prescribed_tensor_shapes: bool = ext.attribute(default=False, kw_only=True)

    def __init__(
        self, target: ext.ValueLike, *, pad_to_multiple_of: Iterable[Any] | None = None, **keywords: Any
    ) -> None:
        """A multiple is a number, a handle or a parameter. The other attributes are keywords too."""
        static, dynamic = ext.split_indices(pad_to_multiple_of or ())
        handle, given = ext.as_value(target), {name: value for name, value in keywords.items() if value is not None}
        types = [AnyOpType.get(context=handle.context)] * 3
        self.build(*types, handle, dynamic, static_pad_to_multiple_of=static, **given)

    def verify_signature(self) -> None:
        static = list(self.static_pad_to_multiple_of)
        ext.verify_index_list(self, "multiple", len(static), static, self.pad_to_multiple_of)
        if not set(integers_in(self.nofold_flags)) <= {0, 1}:
            raise self.error(f"expects nofold_flags to contain booleans (0/1), found {self.nofold_flags}")
        if min(integers_in(self.padding_dimensions), default=0) < 0:
            raise self.error(
                f"expects padding_dimensions to contain positive integers, found {self.padding_dimensions}"
            )
        if static and len(static) != len(self.padding_dimensions):
            raise self.error("expects as many multiples as padding_dimensions")
        for permutation in self.transpose_paddings:
            if not is_permutation(integers_in(ArrayAttr(permutation))):
                raise self.error(f"expects transpose_paddings to be a permutation, found {permutation}")
        if self.copy_back_op.value not in _COPIES:
            raise self.error("invalid copy_back_op")

    def apply(self, state: TransformState) -> Produced:
        loops, is_dynamic = integers_in(self.padding_dimensions), self.use_prescribed_tensor_shapes
        given = single_indices(self, ext.merge_indices(self.static_pad_to_multiple_of, self.pad_to_multiple_of), state)
        numbers = [number for number in map(ext.constant_index, given) if number is not None]
        if len(numbers) != len(given):
            raise self.silenceable("expected each multiple to be a constant")
        nofold = [position for position, flag in enumerate(integers_in(self.nofold_flags)) if flag]

        def pad(target: StructuredOp, values: dict[int, Attribute]) -> Padded:
            pairs = zip(loops, numbers or [1] * len(loops), strict=True)
            multiples = {loop: multiple for loop, multiple in pairs if loop < len(target.iterators())}
            sizes = multiples if is_dynamic else bounding_sizes(target, multiples)
            copy = _COPIES[self.copy_back_op.value]
            return pad_loops(target, sizes, to_multiples=is_dynamic, values=values, nofold=nofold, copy_back=copy)

        return self.pad_each(state, pad)


class PadTilingInterfaceOp(
    _Padding,
    name="structured.pad_tiling_interface",
    format="$target `to` (`padding_sizes` custom<DynamicIndexList>($padding_sizes, $static_padding_sizes)^)? "
    "(`pad_to_multiple_of` $pad_to_multiple_of^)?" + FUNCTIONAL,
):
    """Pads each loop whose size is not zero to that size, which it must not exceed, or to a multiple of it."""

    target: Operand[OpHandle]
    padding_sizes: Operands[OpHandleOrParam]
    static_padding_sizes: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)
    pad_to_multiple_of: bool = ext.attribute(default=False, kw_only=True)

    def verify_signature(self) -> None:
        static = list(self.static_padding_sizes)
        ext.verify_index_list(self, "size", len(static), static, self.padding_sizes)

    def apply(self, state: TransformState) -> Produced:
        given = single_indices(self, ext.merge_indices(self.static_padding_sizes, self.padding_sizes), state)
        sizes = {loop: size for loop, size in enumerate(given) if ext.constant_index(size) != 0}
        return self.pad_each(
            state, lambda target, values: pad_loops(target, sizes, to_multiples=self.pad_to_multiple_of, values=values)
        )
