"""Dialect conversion in a script."""

from collections.abc import Sequence
from typing import ClassVar

from dialect_transform.base import TransformOp, check_outside_of
from dialect_transform.dialect import Transform
from dialect_transform.handles import OpHandle
from dialect_transform.rewriting import PATTERN_REGION, ops_in
from dialect_transform.state import TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand
from dialecta.ir import ArrayAttr, DiagnosticError, Region, StringAttr, Type, Value
from dialecta.rewrite import (
    ConversionConfig,
    ConversionTarget,
    DialectConversionFoldingMode,
    FrozenRewritePatternSet,
    RewritePatternSet,
    TypeConverter,
    convert,
)


class TypeConverterBuilderOp(ext.Operation, dialect=Transform, format="attr-dict"):
    """An op after `with type_converter`, which gives the default type converter."""

    def type_converter(self) -> TypeConverter:
        """Makes the converter. A subclass defines this."""
        raise NotImplementedError(f"'{self.OPERATION_NAME}' has no type_converter method")

    def can_cast(self, source: Type, target: Type, *, is_input: bool) -> bool:
        """Whether `build_cast` takes an input or a result of `func.cast_and_call` from one type to the other."""
        return False

    def build_cast(self, type: Type, value: Value) -> Value:
        """Builds such a cast."""
        raise NotImplementedError(f"'{self.OPERATION_NAME}' has no build_cast method")


class ConversionPatternDescriptorOp(ext.Operation, dialect=Transform, format="attr-dict"):
    """An op in the body of `apply_conversion_patterns`, which names some conversion patterns."""

    allows_folding: ClassVar[bool] = True
    """Whether the driver may fold an illegal op before it tries the patterns."""

    def populate(self, converter: TypeConverter, target: ConversionTarget, patterns: RewritePatternSet) -> None:
        """Adds the patterns, and any rules of legality that go with them."""
        raise NotImplementedError(f"'{self.OPERATION_NAME}' has no populate method")

    def type_converter(self) -> TypeConverter | None:
        """A converter to use in place of the default one."""
        return None

    def verify_type_converter(self, builder: TypeConverterBuilderOp) -> None:
        """Raises `self.error(...)` if the patterns cannot work with this default converter."""


def _names(array: ArrayAttr | None) -> list[str]:
    return [StringAttr(item).value for item in array or ()]


class ApplyConversionPatternsOp(
    TransformOp,
    name="apply_conversion_patterns",
    traits=PATTERN_REGION,
    format="`to` $target $patterns (`with` `type_converter` $default_type_converter_region^)? "
    "attr-dict `:` type($target)",
):
    """Converts what is inside each target with the patterns that its body names."""

    reports_tracking_failures = True
    follows_any_replacement = True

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
            for descriptor in self._descriptors():
                descriptor.verify_type_converter(converters[0])

    def apply(self, state: TransformState) -> None:
        rules, patterns = self._rules_and_patterns()
        config = ConversionConfig()
        if not all(descriptor.allows_folding for descriptor in self._descriptors()):
            config.folding_mode = DialectConversionFoldingMode.NEVER
        for target in state.track(state.ops(self.target)):
            check_outside_of(self, target)
            location = target.location
            try:
                with state.restoring_handles(target):
                    convert(target, rules, patterns, config, is_full=not self.partial_conversion)
            except DiagnosticError as error:
                self.context.emit(error.diagnostic)
                raise self.silenceable("dialect conversion failed").note("target op", location) from None

    def _descriptors(self) -> list[ConversionPatternDescriptorOp]:
        return [op for op in ops_in(self.patterns) if isinstance(op, ConversionPatternDescriptorOp)]

    def _rules_and_patterns(self) -> tuple[ConversionTarget, FrozenRewritePatternSet]:
        builders = [op for region in self.default_type_converter_region for op in ops_in(region)]
        default = next((op.type_converter() for op in builders if isinstance(op, TypeConverterBuilderOp)), None)
        rules, patterns = ConversionTarget(self.context), RewritePatternSet(self.context)
        rules.add_legal_op(*_names(self.legal_ops))
        rules.add_illegal_op(*_names(self.illegal_ops))
        rules.add_legal_dialect(*_names(self.legal_dialects))
        rules.add_illegal_dialect(*_names(self.illegal_dialects))
        for descriptor in self._descriptors():
            converter = descriptor.type_converter() or default
            if converter is None:
                raise self.definite(
                    "pattern descriptor does not specify type converter and apply_conversion_patterns op has no "
                    "default type converter"
                ).note("pattern descriptor op", descriptor.location)
            descriptor.populate(converter, rules, patterns)
        return rules, patterns.freeze()
