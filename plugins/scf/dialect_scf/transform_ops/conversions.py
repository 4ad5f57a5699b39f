"""The `transform.apply_conversion_patterns.scf` ops."""

from dialect_scf.extensions import CONVERSION_OPS
from dialect_scf.to_cf import SCF_TO_CF
from dialect_transform import ConversionPatternDescriptorOp
from dialecta.rewrite import ConversionTarget, RewritePatternSet, TypeConverter, populate_region_conversions


class ApplySCFStructuralConversionPatternsOp(
    ConversionPatternDescriptorOp, name="apply_conversion_patterns.scf.structural_conversions", extension=CONVERSION_OPS
):
    """Converts the types that loops and conditionals carry."""

    def populate(self, converter: TypeConverter, target: ConversionTarget, patterns: RewritePatternSet) -> None:
        populate_region_conversions(converter, target, patterns)


class ApplySCFToControlFlowPatternsOp(
    ConversionPatternDescriptorOp, name="apply_conversion_patterns.scf.scf_to_control_flow", extension=CONVERSION_OPS
):
    """The patterns of `--convert-scf-to-cf`."""

    def populate(self, converter: TypeConverter, target: ConversionTarget, patterns: RewritePatternSet) -> None:
        patterns.extend(SCF_TO_CF, converter)
