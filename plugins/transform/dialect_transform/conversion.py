"""Dialect conversion in a script. These ops parse, print and verify; they cannot be run."""

from collections.abc import Sequence

from dialect_transform.base import TransformOp
from dialect_transform.dialect import Transform
from dialect_transform.handles import OpHandle
from dialect_transform.rewriting import PATTERN_REGION, ops_in
from dialect_transform.state import TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand
from dialecta.ir import Region, StringAttr, Value


class ConversionPatternDescriptorOp(ext.Operation, dialect=Transform):
    """An op that names conversion patterns."""


class TypeConverterBuilderOp(ext.Operation, dialect=Transform):
    """An op that describes a type converter."""


class ApplyConversionPatternsOp(
    TransformOp,
    name="apply_conversion_patterns",
    traits=PATTERN_REGION,
    format="`to` $target $patterns (`with` `type_converter` $default_type_converter_region^)? "
    "attr-dict `:` type($target)",
):
    """Converts what is inside each target with the patterns that its body names."""

    target: Operand[OpHandle]
    legal_ops: Attr[ext.StrArrayAttr | None] = ext.attribute(default=None)
    illegal_ops: Attr[ext.StrArrayAttr | None] = ext.attribute(default=None)
    legal_dialects: Attr[ext.StrArrayAttr | None] = ext.attribute(default=None)
    illegal_dialects: Attr[ext.StrArrayAttr | None] = ext.attribute(default=None)
    partial_conversion: bool = False
    preserve_handles: bool = False
    patterns: Region = ext.region(blocks=range(2))
    default_type_converter_region: Sequence[Region] = ext.region(blocks=range(2))

    def consumed_handles(self) -> Sequence[Value]:
        return [] if self.preserve_handles else [self.target]

    def verify_invariants(self) -> None:
        if len(self.regions) > 2:
            raise self.error("expected 1 or 2 regions")
        for op in ops_in(self.patterns):
            if not isinstance(op, ConversionPatternDescriptorOp):
                error = self.error("expected pattern children ops to implement ConversionPatternDescriptorOpInterface")
                raise error.note("op without interface", op.location)
        for converters in map(ops_in, self.default_type_converter_region):
            if len(converters) != 1:
                raise self.error("expected exactly one op in default type converter region")
            if not isinstance(converters[0], TypeConverterBuilderOp):
                error = self.error("expected default converter child op to implement TypeConverterBuilderOpInterface")
                raise error.note("op without interface", converters[0].location)

    def apply(self, state: TransformState) -> None:
        raise self.error(
            "cannot be run by this interpreter; use 'transform.apply_registered_pass' with a conversion pass"
        )


class ApplyToLLVMConversionPatternsOp(
    ConversionPatternDescriptorOp, name="apply_conversion_patterns.dialect_to_llvm", format="$dialect_name attr-dict"
):
    """The patterns that convert one dialect to LLVM."""

    dialect_name: Attr[StringAttr]

    def verify_invariants(self) -> None:
        if self.dialect_name.value not in self.context.available_dialects:
            raise self.error(f"unknown dialect or dialect not loaded: {self.dialect_name.value}")
