"""Masks, and the op that applies one to another op."""

from collections.abc import Iterable

from dialect_vector.dialect import MaskableOpInterface, MaskingOpInterface, VectorOp
from dialect_vector.shapes import AnyMask, Index, Mask, dims_of
from dialecta.dialects import ext
from dialecta.dialects.ext import (
    Attr,
    Folded,
    Operand,
    Operands,
    OperationState,
    OpParser,
    OpPrinter,
    OptionalOperand,
    Pure,
    Result,
    Results,
)
from dialecta.ir import (
    DenseElementsAttr,
    DenseI64ArrayAttr,
    InsertionPoint,
    Operation,
    Region,
    Type,
    Value,
    VectorType,
)


class ConstantMaskOp(
    VectorOp, name="constant_mask", traits=[Pure], format="$mask_dim_sizes attr-dict `:` type(results)"
):
    """A mask that is set below a fixed bound in every dimension."""

    result: Result[AnyMask]
    mask_dim_sizes: Attr[DenseI64ArrayAttr]

    def verify_signature(self) -> None:
        bounds, dims = list(self.mask_dim_sizes), dims_of(self.result.type)
        if not dims:
            if len(bounds) != 1:
                raise self.error("array attr must have length 1 for 0-D vectors", prefix=False)
            if bounds[0] not in (0, 1):
                raise self.error("mask dim size must be either 0 or 1 for 0-D vectors", prefix=False)
            return
        if len(bounds) != len(dims):
            raise self.error("must specify array attr of size equal vector result rank")
        for bound, dim in zip(bounds, dims, strict=True):
            if not 0 <= bound <= dim.size:
                raise self.error("array attr of size out of bounds of vector result dimension size")
            if dim.is_scalable and bound not in (0, dim.size):
                raise self.error("only supports 'none set' or 'all set' scalable dimensions")
        if any(bounds) and not all(bounds):
            raise self.error("expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim")

    @classmethod
    def clamped(cls, type: VectorType, bounds: Iterable[int]) -> "ConstantMaskOp":
        """Builds one from bounds that may be out of range."""
        sizes = [max(0, min(pair)) for pair in zip(bounds, type.shape or [1], strict=True)]
        return cls(type, sizes if all(sizes) else [0] * len(sizes))

    @property
    def uniform_value(self) -> bool | None:
        """What every lane is, if they agree."""
        bounds = list(self.mask_dim_sizes)
        return None if any(bounds) and bounds != (self.result.type.shape or [1]) else any(bounds)

    def fold(self) -> Folded:
        value = self.uniform_value
        return None if value is None else DenseElementsAttr.from_words(self.result.type, [value])


class CreateMaskOp(VectorOp, name="create_mask", traits=[Pure], format="$bounds attr-dict `:` type(results)"):
    """A mask that is set below a given bound in every dimension."""

    result: Result[AnyMask]
    operands_: Operands[Index] = ext.operand(name="bounds")

    def verify_signature(self) -> None:
        rank = self.result.type.rank
        if len(self.operands) != max(rank, 1):
            raise self.error(
                "must specify an operand for each result vector dimension"
                if rank
                else "must specify exactly one operand for 0-D create_mask"
            )


class YieldOp(VectorOp, name="yield", traits=[Pure, ext.ReturnLike], format="attr-dict ($values^ `:` type($values))?"):
    """Gives the results of a `vector.mask`."""

    operands_: Operands[Type] = ext.operand(name="values")


class MaskOp(
    VectorOp,
    MaskingOpInterface,
    name="mask",
    traits=[ext.ImplicitTerminator(YieldOp), ext.RecursiveMemoryEffects, ext.NoRegionArguments],
):
    """Limits the op inside it to the lanes of a mask. The other lanes of its result come from `passthru`."""

    results_: Results[Type]
    mask: Operand[Mask]
    passthru: OptionalOperand[Type] = ext.operand(default=None)
    maskRegion: Region = ext.region(blocks=1)

    @classmethod
    def around(cls, op: Operation, mask: Value) -> "MaskOp":
        """Builds one in the place of an op that has no uses yet, and moves that op into it."""
        masking = cls(op.results.types, mask, ip=InsertionPoint(op))
        op.move_before(YieldOp(op.results, ip=InsertionPoint(masking.maskRegion.blocks.append())))
        return masking

    @property
    def mask_value(self) -> Value:
        return self.mask

    @property
    def masked_op(self) -> Operation | None:
        """None if the region only yields."""
        return self.maskRegion.entry.terminator.previous_op

    @classmethod
    def parse_custom(cls, parser: OpParser, state: OperationState) -> None:
        mask = parser.parse_operand()
        passthru = parser.parse_operand() if parser.accept(",") else None
        region = parser.parse_region()
        only = None if region.is_empty else region.entry.first_op
        if only is not None and only.next_op is None and not only.is_terminator:
            YieldOp(only.results, loc=parser.location_at(state.position), ip=InsertionPoint(region.entry))
        cls.complete_region(region, state.location)
        state.regions.append(region)
        state.attributes.update(parser.parse_attribute_dict())
        state.operands.append(parser.resolve(mask, parser.parse_colon_type()))
        state.types += parser.parse_optional_arrow_types()
        if passthru is not None:
            if not state.types:
                raise parser.error("expects a result if passthru operand is provided", state.position)
            state.operands.append(parser.resolve(passthru, state.types[0]))

    def print_custom(self, printer: OpPrinter) -> None:
        printer.print(" ", printer.names(self.operands), " { ")
        printer.print_custom_or_generic(self.masked_op or self.maskRegion.entry.terminator)
        printer.write(" }")
        printer.print_attribute_dict(self.discardable_attributes)
        printer.print(" : ", self.mask.type)
        printer.print_optional_arrow_types(self.results.types)

    def verify_invariants(self) -> None:
        *inside, end = self.maskRegion.entry.operations
        if len(inside) > 1:
            raise self.error("expects only one operation to mask")
        if not isinstance(end, YieldOp):
            raise self.error("expects a terminator within the mask region")
        if len(end.operands) != len(self.results):
            raise self.error("expects number of results to match mask region yielded values")
        if inside:
            self._verify_masked(inside[0], end)
        elif end.operands.types != self.results.types:
            raise self.error("expects yielded value types to match result types")

    def _verify_masked(self, masked: Operation, end: YieldOp) -> None:
        if MaskableOpInterface.of(masked) is None:
            raise self.error("expects a MaskableOpInterface within the mask region")
        if len(masked.results) != len(self.results):
            raise self.error("expects number of results to match maskable operation number of results")
        if list(masked.results) != list(end.operands):
            raise self.error(
                "expects all the results from the MaskableOpInterface to match all the values returned by the "
                "terminator"
            )
        if masked.results.types != self.results.types:
            raise self.error("expects result type to match maskable operation result type")
        if sum(isinstance(type, VectorType) for type in self.results.types) > 1:
            raise self.error("multiple vector results not supported")

    def verify_region_invariants(self) -> None:
        """Only a valid op knows which mask it needs."""
        maskable = MaskableOpInterface.of(self.masked_op)
        if maskable is None:
            return
        if self.mask.type is not (expected := maskable.expected_mask_type()):
            raise self.error(f"expects a '{expected}' mask for the maskable operation")
        if self.passthru is not None:
            if not maskable.supports_passthru:
                raise self.error("doesn't expect a passthru argument for this maskable operation")
            if len(self.results) != 1:
                raise self.error("expects result when passthru argument is provided")
            if self.passthru.type != self.results[0].type:
                raise self.error("expects passthru type to match result type")
