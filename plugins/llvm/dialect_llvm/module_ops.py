"""Ops that say something about the whole module."""

from typing import Annotated

from dialect_llvm.attributes.module_flags import ModuleFlagAttr
from dialect_llvm.dialect import LLVM, ZeroAttr
from dialect_llvm.functions import LLVMFuncOp
from dialect_llvm.linking import verify_at_module_level
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr
from dialecta.ir import ArrayAttr, FlatSymbolRefAttr, SymbolTable

_symbol = ext.Constraint("symbol", FlatSymbolRefAttr.isinstance, convert=FlatSymbolRefAttr.get)
Symbols = Annotated[ArrayAttr, ext.array_of(_symbol, "flat symbol ref array attribute")]
_REST = "`,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"


class Structors(ext.Operation, dialect=LLVM):
    """Lists functions, each with a priority and a global that it belongs to."""

    @property
    def kind(self) -> str:
        return self.OPERATION_NAME.rpartition("_")[2]

    @property
    def columns(self) -> list[ArrayAttr]:
        return [ArrayAttr(self.attributes[name]) for name in (self.kind, "priorities", "data")]

    def verify_signature(self) -> None:
        if not all(isinstance(item, FlatSymbolRefAttr) or ZeroAttr.isinstance(item) for item in self.columns[2]):
            raise self.error("data element must be symbol or #llvm.zero", prefix=False)
        if len(set(map(len, self.columns))) > 1:
            raise self.error(f"{self.kind}, priorities, and data must have the same number of elements", prefix=False)

    def verify_symbol_uses(self) -> None:
        for reference in map(FlatSymbolRefAttr, self.columns[0]):
            function = SymbolTable.lookup_nearest(self, reference)
            if not isinstance(function, LLVMFuncOp):
                raise self.error(f"'{reference.value}' does not reference a valid LLVM function")
            if function.is_declaration:
                raise self.error(f"'{reference.value}' does not have a definition")


class GlobalCtorsOp(Structors, name="mlir.global_ctors", format=f"`ctors` `=` $ctors {_REST}"):
    """The functions that run when the module is loaded."""

    ctors: Attr[Symbols]
    priorities: Attr[ext.I32ArrayAttr]
    data: Attr[ArrayAttr]


class GlobalDtorsOp(Structors, name="mlir.global_dtors", format=f"`dtors` `=` $dtors {_REST}"):
    """The functions that run when the module is unloaded."""

    dtors: Attr[Symbols]
    priorities: Attr[ext.I32ArrayAttr]
    data: Attr[ArrayAttr]


class LinkerOptionsOp(ext.Operation, dialect=LLVM, name="linker_options", format="$options attr-dict"):
    """Options for the linker."""

    options: Attr[ext.StrArrayAttr]

    def verify_invariants(self) -> None:
        verify_at_module_level(self)


class ModuleFlagsOp(ext.Operation, dialect=LLVM, name="module_flags", format="$flags attr-dict"):
    """Flags of the module."""

    flags: Attr[ArrayAttr]

    def verify_invariants(self) -> None:
        verify_at_module_level(self)
        if not all(map(ModuleFlagAttr.isinstance, self.flags)):
            raise self.error("expected a module flag attribute")
