"""Global variables, aliases, and the addresses of symbols."""

from collections.abc import Mapping
from typing import Annotated

from dialect_llvm import symbol_syntax
from dialect_llvm.attributes.basic import BlockAddressAttr, DSOLocalEquivalentAttr, LinkageAttr
from dialect_llvm.constants import string_type
from dialect_llvm.constraints import Pointer, is_compatible_outer_type
from dialect_llvm.dialect import LLVM
from dialect_llvm.enums import Linkage, UnnamedAddr
from dialect_llvm.functions import BlockTagOp, LLVMFuncOp, ReturnOp
from dialect_llvm.linking import GlobalValue, is_module, verify_at_module_level, verify_comdat
from dialect_llvm.types import ArrayType, LabelType, MetadataType, PointerType, TargetExtType, TokenType, VoidType
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EnumAttr, Result
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    FlatSymbolRefAttr,
    FloatAttr,
    IntegerAttr,
    Operation,
    Region,
    StringAttr,
    SymbolRefAttr,
    SymbolTable,
    Type,
    TypeAttr,
)
from dialecta.rewrite import is_effect_free

AddressSpace = Annotated[ext.I32Attr, ext.Constraint("whose value is non-negative", lambda space: space.value >= 0)]

_DEFINING = (
    *(Linkage.External, Linkage.Internal, Linkage.Private, Linkage.Weak, Linkage.WeakODR),
    *(Linkage.Linkonce, Linkage.LinkonceODR),
)


def is_zero(value: Attribute) -> bool:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, ArrayAttr):
            pending += set(item)
        elif isinstance(item, DenseElementsAttr):
            if any(item.raw_data):
                return False
        elif not isinstance(item, IntegerAttr | FloatAttr) or item.value:
            return False
    return True


class Initialized(GlobalValue, traits=[ext.ImplicitTerminator(ReturnOp)]):
    """A symbol whose value a region may compute."""

    thread_local_: bool = ext.attribute(default=False, kw_only=True, name="thread_local_")

    def _print_prefix(self, printer: ext.OpPrinter) -> None:
        printer.write(f" {self.linkage_kind}")
        symbol_syntax.print_cases(printer, self.visibility_kind)
        printer.write(" thread_local" * self.thread_local_)
        symbol_syntax.print_cases(printer, self.unnamed_addr_kind)

    def _verify_type(self, type: Type) -> None:
        is_valueless = any(kind.isinstance(type) for kind in (VoidType, TokenType, MetadataType, LabelType))
        if is_valueless or not is_compatible_outer_type(type):
            alias = " alias" * isinstance(self, AliasOp)
            raise self.error(f"expects type to be a valid element type for an LLVM global{alias}")

    def _verify_pure(self, region: Region) -> None:
        for op in region.entry.operations:
            if not is_effect_free(op):
                raise op.error("ops with side effects not allowed in global initializers", prefix=False)


class GlobalOp(Initialized, name="mlir.global"):
    """A global variable. Its first value is an attribute, or what its region returns; with neither, it is declared."""

    global_type: Attr[TypeAttr]
    sym_name: Attr[StringAttr]
    linkage: Attr[LinkageAttr]
    constant: bool = False
    externally_initialized: bool = False
    value: Attr[Attribute | None] = ext.attribute(default=None)
    alignment: Attr[ext.I64Attr | None] = ext.attribute(default=None)
    addr_space: Attr[AddressSpace] = ext.attribute(default=0)
    section: Attr[StringAttr | None] = ext.attribute(default=None)
    comdat: Attr[SymbolRefAttr | None] = ext.attribute(default=None)
    dbg_exprs: Attr[ArrayAttr | None] = ext.attribute(default=None)
    target_specific_attrs: Attr[ArrayAttr | None] = ext.attribute(default=None)
    initializer: Region = ext.region()

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        symbol_syntax.parse_prefix(parser, state, may_be_thread_local=True)
        symbol_syntax.parse_flag(parser, state, "constant", "constant")
        symbol_syntax.parse_name(parser, state)
        parser.expect("(")
        if not parser.accept(")"):
            state.attributes["value"] = parser.parse_attribute()
            parser.expect(")")
        symbol_syntax.parse_comdat(parser, state)
        state.attributes.update(parser.parse_attribute_dict())
        value, region = state.attributes.get("value"), None
        if parser.accept(":"):
            type, region = parser.parse_type(), parser.parse_optional_region()
        elif isinstance(value, StringAttr):
            type = string_type(value)
        else:
            raise parser.error("type can only be omitted for string globals", state.position)
        state.attributes["global_type"] = TypeAttr.get(type)
        state.regions.append(region or Region(parser.context))

    def print_custom(self, printer: ext.OpPrinter) -> None:
        self._print_prefix(printer)
        printer.write(" constant " if self.constant else " ")
        printer.print_symbol_name(self.sym_name.value)
        printer.print("(", "" if self.value is None else self.value, ")")
        symbol_syntax.print_comdat(printer, self.comdat)
        elided = (*symbol_syntax.PREFIX_ATTRIBUTES, "global_type", "constant", "value")
        printer.print_attribute_dict(dict(self.attributes.items()), elided)
        if not isinstance(self.value, StringAttr):
            printer.print(" : ", self.global_type.value)
        if not self.initializer.is_empty:
            printer.write(" ")
            printer.print_region(self.initializer, entry_arguments=False)

    def verify_invariants(self) -> None:
        type, value = self.global_type.value, self.value
        self._verify_type(type)
        verify_at_module_level(self)
        if isinstance(value, StringAttr) and type != string_type(value):
            raise self.error("requires an i8 array type of the length equal to that of the string attribute")
        if TargetExtType.isinstance(type):
            if not TargetExtType(type).has_zero:
                raise self.error("this target extension type cannot be used in a global")
            if value is not None:
                raise self.error("global with target extension type can only be initialized with zero-initializer")
        if self.linkage_kind is Linkage.Common and value is not None and not is_zero(value):
            raise self.error("expected zero value for 'common' linkage")
        if self.linkage_kind is Linkage.Appending and not ArrayType.isinstance(type):
            raise self.error("expected array type for 'appending' linkage")
        verify_comdat(self, self.comdat)
        if self.alignment is not None and self.alignment.unsigned.bit_count() != 1:
            raise self.error("alignment attribute is not a power of 2", prefix=False)

    def verify_region_invariants(self) -> None:
        if self.initializer.is_empty:
            return
        returned, type = self.initializer.entry.terminator.operands, self.global_type.value
        if not returned:
            raise self.error("initializer region cannot return void")
        if returned[0].type is not type:
            raise self.error(f"initializer region type '{returned[0].type}' does not match global type '{type}'")
        self._verify_pure(self.initializer)
        if self.value is not None:
            raise self.error("cannot have both initializer value and region")


class AliasOp(Initialized, name="mlir.alias"):
    """Another name for the address that its region returns."""

    alias_type: Attr[TypeAttr]
    sym_name: Attr[StringAttr]
    linkage: Attr[LinkageAttr]
    initializer: Region = ext.region(blocks=1)

    @property
    def address_type(self) -> Type | None:
        last = None if self.initializer.is_empty else self.initializer.entry.last_op
        return last.operands[0].type if last is not None and last.operands else None

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        symbol_syntax.parse_prefix(parser, state, may_be_thread_local=True)
        symbol_syntax.parse_name(parser, state)
        state.attributes.update(parser.parse_attribute_dict())
        state.attributes["alias_type"] = TypeAttr.get(parser.parse_colon_type())
        state.regions.append(parser.parse_region())

    def print_custom(self, printer: ext.OpPrinter) -> None:
        self._print_prefix(printer)
        printer.write(" ")
        printer.print_symbol_name(self.sym_name.value)
        printer.print_attribute_dict(
            dict(self.attributes.items()), (*symbol_syntax.PREFIX_ATTRIBUTES[:-1], "alias_type")
        )
        printer.print(" : ", self.alias_type.value, " ")
        printer.print_region(self.initializer, entry_arguments=False)

    def verify_invariants(self) -> None:
        self._verify_type(self.alias_type.value)
        if self.linkage_kind not in (*_DEFINING, Linkage.AvailableExternally):
            raise self.error(
                f"'{self.linkage_kind}' linkage not supported in aliases, available options: private, internal, "
                "linkonce, weak, linkonce_odr, weak_odr, external or available_externally"
            )

    def verify_region_invariants(self) -> None:
        if not PointerType.isinstance(self.address_type):
            raise self.error("initializer region must always return a pointer")
        self._verify_pure(self.initializer)


class LinkageKeyword(ext.Directive):
    """A linkage, which is external if it is left out."""

    @staticmethod
    def parse(parser: ext.OpParser) -> Linkage:
        return symbol_syntax.parse_case(parser, Linkage.External)

    @staticmethod
    def print(printer: ext.OpPrinter, op: GlobalValue, linkage: Attribute) -> None:
        printer.write(str(op.linkage_kind))


def find_symbol(user: Operation, name: FlatSymbolRefAttr) -> Operation | None:
    """The symbol of this name in the module around `user`."""
    module = user.parent
    while module is not None and not is_module(module):
        module = module.parent
    return None if module is None else SymbolTable.lookup(module, name)


class IFuncOp(
    GlobalValue,
    name="mlir.ifunc",
    directives=[LinkageKeyword],
    format="""
        custom<LinkageKeyword>($linkage) ($visibility_^)? ($unnamed_addr^)? $sym_name `:` $i_func_type `,`
        $resolver_type $resolver attr-dict
    """,
):
    """A function whose address its resolver gives when the program is loaded."""

    sym_name: Attr[ext.SymbolNameAttr]
    i_func_type: Attr[TypeAttr]
    resolver: Attr[FlatSymbolRefAttr]
    resolver_type: Attr[TypeAttr]
    linkage: Attr[LinkageAttr]
    address_space: Attr[AddressSpace] = ext.attribute(default=0)
    unnamed_addr: EnumAttr[UnnamedAddr] = ext.attribute(default=UnnamedAddr.None_, kw_only=True)

    def verify_signature(self) -> None:
        if self.linkage_kind not in _DEFINING:
            raise self.error(
                f"'{self.linkage_kind}' linkage not supported in ifuncs, available options: private, internal, "
                "linkonce, weak, linkonce_odr, weak_odr, or external linkage"
            )

    def verify_symbol_uses(self) -> None:
        resolver = find_symbol(self, self.resolver)
        if isinstance(resolver, AliasOp):
            return
        if not isinstance(resolver, LLVMFuncOp):
            raise self.error("must have a function resolver")
        if resolver.is_declaration or resolver.linkage_kind is Linkage.AvailableExternally:
            raise self.error("resolver must be a definition")
        if not PointerType.isinstance(resolver.type.return_type):
            raise self.error("resolver must return a pointer")
        if self.resolver_type.value != PointerType.get(self.address_space.value, context=self.context):
            raise self.error("resolver has incorrect type")


class ConstantAddress(ext.Operation, dialect=LLVM, traits=[ext.Pure, ext.ConstantLike]):
    res: Result[Pointer]


class AddressOfOp(ConstantAddress, name="mlir.addressof", format="$global_name attr-dict `:` type($res)"):
    """The address of a global or a function."""

    global_name: Attr[FlatSymbolRefAttr]

    @classmethod
    def constant_for(cls, attributes: Mapping[str, Attribute], type: Type) -> Attribute | None:
        return attributes.get("global_name")

    def verify_symbol_uses(self) -> None:
        symbol, type = find_symbol(self, self.global_name), self.res.type
        if not isinstance(symbol, GlobalValue):
            raise self.error(
                "must reference a global defined by 'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or "
                "'llvm.mlir.ifunc'"
            )
        if (isinstance(symbol, GlobalOp) and symbol.addr_space.value != PointerType(type).address_space) or (
            isinstance(symbol, AliasOp) and symbol.address_type is not type
        ):
            raise self.error("pointer address space must match address space of the referenced global or alias")


class DSOLocalEquivalentOp(
    ConstantAddress, name="dso_local_equivalent", format="$function_name attr-dict `:` type($res)"
):
    """The address of a function in this linkage unit that does what the named one does."""

    function_name: Attr[FlatSymbolRefAttr]

    @classmethod
    def constant_for(cls, attributes: Mapping[str, Attribute], type: Type) -> Attribute | None:
        name = attributes.get("function_name")
        return DSOLocalEquivalentAttr.get(name) if isinstance(name, FlatSymbolRefAttr) else None

    def verify_symbol_uses(self) -> None:
        symbol = find_symbol(self, self.function_name)
        if not isinstance(symbol, LLVMFuncOp | AliasOp):
            raise self.error("must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'")
        if isinstance(symbol, AliasOp):
            targets = [find_symbol(op, op.global_name) for op in symbol.walk(op_class=AddressOfOp)]
            if any(isinstance(target, GlobalOp) for target in targets):
                raise self.error("must reference an alias to a function")
        if symbol.linkage_kind is Linkage.ExternWeak:
            raise self.error("target function with 'extern_weak' linkage not allowed")


class BlockAddressOp(ConstantAddress, name="blockaddress", format="$block_addr attr-dict `:` type($res)"):
    """The address of a tagged block."""

    block_addr: Attr[BlockAddressAttr]

    @classmethod
    def constant_for(cls, attributes: Mapping[str, Attribute], type: Type) -> Attribute | None:
        return attributes.get("block_addr")

    def verify_symbol_uses(self) -> None:
        address = BlockAddressAttr(self.block_addr)
        function, tags = find_symbol(self, address.function), ext.verification_memo(BlockAddressOp)
        if not isinstance(function, LLVMFuncOp):
            raise self.error("must reference a function defined by 'llvm.func'")
        if function not in tags:
            tags[function] = {op.tag for op in function.walk(op_class=BlockTagOp)}
        if address.tag not in tags[function]:
            raise self.error("expects an existing block label target in the referenced function")
