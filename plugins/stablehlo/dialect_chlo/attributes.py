"""The dialect and its attributes."""

import dialect_stablehlo as stablehlo
from dialect_stablehlo.attribute_kinds import Integers, Keyword, Record
from dialecta.dialects import ext


class CHLO(ext.Dialect, name="chlo"):
    """What front ends want beyond StableHLO: special functions, and implicit broadcasting."""

    allows_inlining = True
    packs_booleans = False


class ComparisonDirectionAttr(Keyword, dialect=CHLO, name="comparison_direction"):
    """The relation that `broadcast_compare` tests, such as `LT`."""

    cases = stablehlo.ComparisonDirectionAttr.cases


class ComparisonTypeAttr(Keyword, dialect=CHLO, name="comparison_type"):
    """The order in which `broadcast_compare` ranks its elements."""

    cases = stablehlo.ComparisonTypeAttr.cases


class PrecisionAttr(Keyword, dialect=CHLO, name="precision"):
    """How much speed a product may give up for accuracy."""

    cases = stablehlo.PrecisionAttr.cases


class RaggedDotDimensionNumbers(Record, dialect=CHLO, name="ragged_dot"):
    """The dimensions of a product, with the one that is cut into groups and the one that numbers the groups."""

    lhs_batching_dimensions: Integers = ()
    rhs_batching_dimensions: Integers = ()
    lhs_contracting_dimensions: Integers = ()
    rhs_contracting_dimensions: Integers = ()
    lhs_ragged_dimensions: Integers = ()
    rhs_group_dimensions: Integers = ()
