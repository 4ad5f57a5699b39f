"""Flags that apply to a whole module."""

from collections.abc import Sequence

from dialect_llvm.attributes.basic import Record, Unsigned
from dialect_llvm.dialect import LLVM
from dialect_llvm.enums import ModFlagBehavior, ProfileSummaryFormatKind
from dialecta.dialects import ext
from dialecta.ir import ArrayAttr, Attribute, FlatSymbolRefAttr, FloatAttr, IntegerAttr, StringAttr


class ModuleFlagCGProfileEntryAttr(Record, name="cgprofile_entry"):
    """How often one function called another."""

    from_: FlatSymbolRefAttr | None
    to: FlatSymbolRefAttr | None
    count: Unsigned


class ModuleFlagProfileSummaryDetailedAttr(Record, name="profile_summary_detailed"):
    """One percentile of a profile."""

    cut_off: Unsigned
    min_count: Unsigned
    num_counts: Unsigned


class ModuleFlagProfileSummaryAttr(Record, name="profile_summary"):
    """The totals of a profile."""

    format: ProfileSummaryFormatKind
    total_count: Unsigned
    max_count: Unsigned
    max_internal_count: Unsigned
    max_function_count: Unsigned
    num_counts: Unsigned
    num_functions: Unsigned
    is_partial_profile: Unsigned | None
    partial_profile_ratio: FloatAttr | None
    detailed_summary: Sequence[ModuleFlagProfileSummaryDetailedAttr]


class ModuleFlagAttr(ext.Attribute, dialect=LLVM, name="mlir.module_flag"):
    """A key and a value, and what the linker does if two modules disagree."""

    behavior: ModFlagBehavior
    key: StringAttr
    value: Attribute

    def verify(self) -> None:
        if self.key.value == "CG Profile":
            if not isinstance(self.value, ArrayAttr) or not all(
                map(ModuleFlagCGProfileEntryAttr.isinstance, self.value)
            ):
                raise ValueError("'CG Profile' key expects an array of '#llvm.cgprofile_entry'")
        elif self.key.value == "ProfileSummary":
            if not ModuleFlagProfileSummaryAttr.isinstance(self.value):
                raise ValueError("'ProfileSummary' key expects a '#llvm.profile_summary' attribute")
        elif not isinstance(self.value, IntegerAttr | StringAttr):
            raise ValueError(f"only integer and string values are currently supported for unknown key '{self.key}'")
