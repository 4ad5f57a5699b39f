"""A module, and the symbols and other ops directly inside it."""

import functools
from collections.abc import Iterator, Sequence

import dialect_llvm as llvm
from dialect_llvm.calls import entries_at
from dialect_llvm.discardable import verify_op_attribute
from dialect_llvm.linking import GlobalValue
from dialect_llvm.module_ops import Structors
from dialect_llvm.translation.attributes import (
    calling_convention,
    function_attributes,
    parameter_attributes,
    passed_through,
)
from dialect_llvm.translation.body import Body
from dialect_llvm.translation.checking import complaint_about, refusal
from dialect_llvm.translation.constants import ZERO, Constant
from dialect_llvm.translation.data_layout import layout_string
from dialect_llvm.translation.metadata import function_metadata, module_flag
from dialect_llvm.translation.scope import Scope, blaming
from dialect_llvm.translation.text import address_space, alignment, identifier, quoted, words
from dialecta.dialects import ext
from dialecta.ir import (
    ArrayAttr,
    DiagnosticError,
    FlatSymbolRefAttr,
    IntegerAttr,
    MLIRError,
    Module,
    Operation,
    Region,
    StringAttr,
    SymbolRefAttr,
    SymbolTable,
    Value,
)
from dialecta.rewrite import Nesting

_LOCAL = (llvm.Linkage.Private, llvm.Linkage.Internal)
_MAX_EXPRESSION_DEPTH = 2048


def translate_to_llvm_ir(module_op: Operation | Module, *, check: bool = True) -> str:
    """The text of the LLVM IR for a module in the llvm dialect. Raises `MLIRError` if it is invalid or has none.

    With `check`, LLVM's own parser and verifier must accept the text too, if llvmlite is installed.
    """
    module = module_op.operation
    module.verify()
    try:
        with module.context, Nesting() as nesting, blaming(module):
            if not module.has_trait(ext.IsSymbolTable) or len(module.regions) != 1:
                raise ValueError("it is not a module")
            text = _module_text(module, Scope(module, nesting))
            if check and complaint_about(text) is not None:
                marked: list[Operation] = []
                raise refusal(module, _module_text(module, Scope(module, nesting, marked)), marked)
            return text
    except DiagnosticError as error:
        raise MLIRError("Translation to LLVM IR failed", [error.diagnostic]) from None


def _module_text(module: Operation, scope: Scope) -> str:
    ops = [op for block in module.regions[0].blocks for op in block.operations]
    header, definitions = list(_header(module, scope)), []
    for op in ops:
        with blaming(op):
            definitions.append(_definition(op, scope))
    for kind in (llvm.GlobalCtorsOp, llvm.GlobalDtorsOp):
        definitions.append(_structors([op for op in ops if isinstance(op, kind)]))
    sections = ["\n".join(header), "\n".join(scope.types.definitions), *definitions, "\n".join(scope.metadata)]
    return "\n".join([section + "\n" for section in sections if section])


def _header(module: Operation, scope: Scope) -> Iterator[str]:
    given = module.attributes
    if "llvm.data_layout" in given:
        yield f"target datalayout = {quoted(StringAttr(given['llvm.data_layout']).value)}"
    elif "dlti.dl_spec" in given:
        layout = layout_string(given["dlti.dl_spec"])
        verify_op_attribute(module, "llvm.data_layout", StringAttr.get(layout))
        yield f"target datalayout = {quoted(layout)}"
    if "llvm.target_triple" in given:
        yield f"target triple = {quoted(StringAttr(given['llvm.target_triple']).value)}"
    for line in ArrayAttr(given["llvm.module_asm"]) if "llvm.module_asm" in given else ():
        yield f"module asm {quoted(StringAttr(line).value)}"
    for name in ("llvm.ident", "llvm.commandline"):
        if name in given:
            yield f"!{name} = !{{{scope.node('!' + quoted(StringAttr(given[name]).value))}}}"
    if "llvm.dependent_libraries" in given:
        value = given["llvm.dependent_libraries"]
        is_list = isinstance(value, ArrayAttr)
        names = (
            [StringAttr(each).value for each in ArrayAttr(value)]
            if is_list
            else llvm.DependentLibrariesAttr(value).libs
        )
        yield f"!llvm.dependent-libraries = !{{{', '.join([scope.node('!' + quoted(name)) for name in names])}}}"


@functools.singledispatch
def _definition(op: Operation, scope: Scope) -> str:
    if op.dialect_class is llvm.LLVM:
        raise ValueError("it does not belong directly in a module")
    raise ValueError("it must be lowered to the llvm dialect first")


def _prefix(op: GlobalValue, *, is_declaration: bool = False) -> str:
    linkage = op.linkage_kind
    return words(
        str(linkage) * (is_declaration or linkage is not llvm.Linkage.External),
        "dso_local" * op.dso_local,
        str(op.visibility_kind) * (linkage not in _LOCAL),
        "thread_local" * getattr(op, "thread_local_", False),
    )


def _placement(op: llvm.LLVMFuncOp | llvm.GlobalOp) -> Iterator[str]:
    if op.section is not None:
        yield f"section {quoted(op.section.value)}"
    if op.comdat is not None:
        yield f"comdat({identifier('$', SymbolRefAttr(op.comdat).path[-1])})"
    if op.alignment is not None and op.alignment.value:
        yield alignment(op.alignment.value)


def _evaluate(initializer: Region, scope: Scope) -> str:
    known: dict[Value, Constant] = {}
    depths: dict[Value, int] = {}
    *ops, last = initializer.entry.operations
    if initializer.entry.arguments:
        raise ValueError("its initializer has arguments")
    for op in ops:
        with blaming(op):
            constant = scope.constants.evaluate(op, known)
            known[op.result] = constant
            depths[op.result] = max([depths[value] for value in op.operands], default=0) + isinstance(constant, str)
            if depths[op.result] > _MAX_EXPRESSION_DEPTH:
                raise ValueError(f"its expression nests deeper than the limit of {_MAX_EXPRESSION_DEPTH} levels")
    return scope.constants.text(known[last.operands[0]], last.operands[0].type)


@_definition.register
def _(op: llvm.GlobalOp, scope: Scope) -> str:
    type, linkage = op.global_type.value, op.linkage_kind
    if linkage is llvm.Linkage.ExternWeak:
        value = ""
    elif op.value is not None:
        value = scope.constants.text(scope.constants.of_attribute(op.value, type), type)
    elif not op.initializer.is_empty:
        value = _evaluate(op.initializer, scope)
    else:
        value = {llvm.Linkage.External: "", llvm.Linkage.Common: ZERO}.get(linkage, "undef")
    head = words(
        *(identifier("@", op.sym_name.value), "=", _prefix(op, is_declaration=not value), op.unnamed_addr_kind),
        *(address_space(op.addr_space.value), "externally_initialized" * op.externally_initialized),
        *("constant" if op.constant else "global", scope.types[type], value),
    )
    return words(", ".join([head, *_placement(op)]), *passed_through(op.target_specific_attrs))


@_definition.register
def _(op: llvm.AliasOp, scope: Scope) -> str:
    address = _evaluate(op.initializer, scope)
    # LLVM reads the type of an expression from the expression.
    if address.startswith("@") and op.address_type is not None:
        address = f"{scope.types[op.address_type]} {address}"
    target = f"alias {scope.types[op.alias_type.value]}, {address}"
    return words(identifier("@", op.sym_name.value), "=", _prefix(op), op.unnamed_addr_kind, target)


@_definition.register
def _(op: llvm.IFuncOp, scope: Scope) -> str:
    resolver = f"{scope.types[op.resolver_type.value]} {identifier('@', op.resolver.value)}"
    target = f"ifunc {scope.types[op.i_func_type.value]}, {resolver}"
    return words(identifier("@", op.sym_name.value), "=", _prefix(op), op.unnamed_addr_kind, target)


@_definition.register
def _(op: llvm.LLVMFuncOp, scope: Scope) -> str:
    types, body = scope.types, None if op.is_declaration else Body(op, scope)
    parameters = [
        words(
            types[type],
            *parameter_attributes(entries_at(op.arg_attrs, index), types),
            body and scope.values[op.body.entry.arguments[index]],
        )
        for index, type in enumerate(op.argument_types)
    ]
    head = words(
        *(_prefix(op), calling_convention(op.CConv), *parameter_attributes(entries_at(op.res_attrs, 0), types)),
        types[op.type.return_type],
        f"{identifier('@', op.sym_name.value)}({', '.join(parameters + ['...'] * op.type.is_var_arg)})",
        *(op.unnamed_addr_kind, *function_attributes(op), *_placement(op)),
        op.garbageCollector is not None and f"gc {quoted(op.garbageCollector.value)}",
    )
    if body is None:
        return words("declare", *function_metadata(op, scope), head)
    if op.personality is not None:
        if not isinstance(SymbolTable.lookup_nearest(op, op.personality), GlobalValue):
            raise ValueError(f"its personality {op.personality} is not defined")
        head += f" personality ptr {identifier('@', op.personality.value)}"
    return "\n".join([words("define", head, *function_metadata(op, scope), "{"), *body.lines(), "}"])


@_definition.register
def _(op: llvm.ComdatOp, scope: Scope) -> str:
    lines = []
    for selector in op.walk(op_class=llvm.ComdatSelectorOp):
        if (name := identifier("$", selector.sym_name.value)) in scope.comdats:
            raise ValueError("comdat selection symbols must be unique even in different comdat regions")
        scope.comdats.add(name)
        lines.append(f"{name} = comdat {llvm.Comdat(selector.comdat.value)}")
    return "\n".join(lines)


@_definition.register
def _(op: llvm.LinkerOptionsOp, scope: Scope) -> str:
    return f"!llvm.linker.options = !{{{scope.node(*['!' + quoted(StringAttr(each).value) for each in op.options])}}}"


@_definition.register
def _(op: llvm.ModuleFlagsOp, scope: Scope) -> str:
    """The version of the debug information is left out, as that itself is."""
    flags = map(llvm.ModuleFlagAttr, op.flags)
    nodes = [module_flag(flag, scope) for flag in flags if flag.key.value != "Debug Info Version"]
    return f"!llvm.module.flags = !{{{', '.join(nodes)}}}"


@_definition.register
def _(op: Structors, scope: Scope) -> str:
    """All such ops make one global together."""
    for item in op.columns[2]:
        if isinstance(item, FlatSymbolRefAttr) and not isinstance(SymbolTable.lookup_nearest(op, item), GlobalValue):
            raise ValueError(f"{item} is not defined")
    return ""


def _structors(ops: Sequence[Structors]) -> str:
    entry = "{ i32, ptr, ptr }"
    rows = [
        f"{entry} {{ i32 {IntegerAttr(priority).value}, ptr {identifier('@', FlatSymbolRefAttr(function).value)}, "
        f"ptr {identifier('@', data.value) if isinstance(data, FlatSymbolRefAttr) else 'null'} }}"
        for op in ops
        for function, priority, data in zip(*op.columns, strict=True)
    ]
    return f"@llvm.global_{ops[0].kind} = appending global [{len(rows)} x {entry}] [{', '.join(rows)}]" if rows else ""
