"""What all symbols share, and the groups that the linker keeps or drops together."""

from dialect_llvm.attributes.basic import LinkageAttr
from dialect_llvm.dialect import LLVM
from dialect_llvm.enums import Comdat, Linkage, UnnamedAddr, Visibility
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EnumAttr, OptionalEnumAttr
from dialecta.ir import Operation, Region, SymbolRefAttr, SymbolTable


class GlobalValue(ext.Operation, dialect=LLVM, traits=[ext.IsolatedFromAbove, ext.Symbol]):
    """A symbol that has an address."""

    dso_local: bool = ext.attribute(default=False, kw_only=True)
    unnamed_addr: OptionalEnumAttr[UnnamedAddr] = ext.attribute(default=None, kw_only=True)
    visibility_: EnumAttr[Visibility] = ext.attribute(default=Visibility.Default, kw_only=True, name="visibility_")

    @property
    def linkage_kind(self) -> Linkage:
        return LinkageAttr(getattr(self, "linkage")).value  # noqa: B009 (each op declares it in its own place)

    @property
    def visibility_kind(self) -> Visibility:
        return Visibility(self.visibility_.value)

    @property
    def unnamed_addr_kind(self) -> UnnamedAddr:
        return UnnamedAddr(0 if self.unnamed_addr is None else self.unnamed_addr.value)


def is_module(op: Operation | None) -> bool:
    return op is not None and op.has_trait(ext.IsSymbolTable) and op.has_trait(ext.IsolatedFromAbove)


def verify_at_module_level(op: Operation) -> None:
    if op.parent is not None and not is_module(op.parent):
        raise op.error("must appear at the module level")


class ComdatSelectorOp(
    ext.Operation, dialect=LLVM, name="comdat_selector", traits=[ext.Symbol], format="$sym_name $comdat attr-dict"
):
    """A group of symbols, and how the linker chooses among groups of its name."""

    sym_name: Attr[ext.SymbolNameAttr]
    comdat: EnumAttr[Comdat]


class ComdatOp(
    ext.Operation,
    dialect=LLVM,
    name="comdat",
    traits=[ext.NoTerminator, ext.NoRegionArguments, ext.IsSymbolTable, ext.Symbol],
    format="$sym_name $body attr-dict",
):
    """Holds selectors."""

    sym_name: Attr[ext.SymbolNameAttr]
    body: Region = ext.region(blocks=1)

    def verify_region_invariants(self) -> None:
        for op in self.body.entry.operations:
            if not isinstance(op, ComdatSelectorOp):
                raise op.error("only comdat selector symbols can appear in a comdat region", prefix=False)


def verify_comdat(op: Operation, comdat: SymbolRefAttr | None) -> None:
    if comdat is not None and not isinstance(SymbolTable.lookup_nearest(op, comdat), ComdatSelectorOp):
        raise op.error("expected comdat symbol", prefix=False)
