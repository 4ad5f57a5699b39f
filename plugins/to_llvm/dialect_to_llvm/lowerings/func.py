"""The lowering of the func dialect."""

from collections.abc import Sequence

import dialect_llvm as llvm
from dialect_func import CallIndirectOp, CallOp, ConstantOp, FuncOp, ReturnOp
from dialect_to_llvm import emit
from dialect_to_llvm.extensions import FUNC
from dialect_to_llvm.lowerings.c_interface import CInterface
from dialect_to_llvm.lowerings.calling_convention import CallingConvention
from dialect_to_llvm.registry import add_lowering
from dialect_to_llvm.type_converter import NO_ALIAS, LLVMTypeConverter, converter_of
from dialecta.ir import (
    ArrayAttr,
    Attribute,
    BaseMemRefType,
    Block,
    BlockArgument,
    BoolAttr,
    DictAttr,
    FunctionType,
    InsertionPoint,
    Operation,
    SymbolTable,
    Type,
    TypeAttr,
    Value,
)
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, NoMatchError, PatternGroup, conversion

PATTERNS = PatternGroup("func-to-llvm")
add_lowering(FUNC, "func", PATTERNS)

_TYPED_PARAMETER_ATTRIBUTES = ("llvm.byval", "llvm.byref", "llvm.sret", "llvm.inalloca")
_NO_MEMORY_EFFECTS = (
    "#llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, "
    "errnoMem = none, targetMem0 = none, targetMem1 = none>"
)


def _function_attributes(op: FuncOp) -> dict[str, Attribute]:
    """Those that the function shares with its C interface."""
    attributes = op.discardable_attributes
    attributes.pop("func.varargs", None)
    if (linkage := attributes.pop("llvm.linkage", None)) is not None:
        if not llvm.LinkageAttr.isinstance(linkage):
            raise op.error("has an 'llvm.linkage' that is not a linkage attribute")
        attributes["linkage"] = linkage
    if attributes.pop("llvm.readnone", None) is not None:
        attributes["memory_effects"] = Attribute.parse(_NO_MEMORY_EFFECTS)
    return attributes | {name: op.attributes[name] for name in ("sym_visibility", "no_inline") if name in op.attributes}


def _parameter_attributes(op: FuncOp, converter: LLVMTypeConverter, groups: Sequence[Sequence[Type]]) -> ArrayAttr:
    """An argument keeps its attributes unless it is passed as several."""
    lowered: list[DictAttr] = []
    for entries, group in zip(op.arg_attrs, groups, strict=True):
        kept = dict(DictAttr(entries).items()) if len(group) == 1 else {}
        for name in _TYPED_PARAMETER_ATTRIBUTES:
            if isinstance(pointee := kept.get(name), TypeAttr):
                kept[name] = TypeAttr.get(converter.lowered(pointee.value))
        lowered += [DictAttr.get(kept)] * len(group)
        if len(group) > 2 and NO_ALIAS in DictAttr(entries):
            lowered[1 - len(group)] = DictAttr.get({"llvm.noalias": DictAttr(entries)[NO_ALIAS]})
    return ArrayAttr.get(lowered)


def _convert_entry(entry: Block, convention: CallingConvention, rewriter: Rewriter) -> None:
    """A memref becomes its descriptor, and then the parameters that the descriptor is rebuilt from."""
    types, are_used = entry.arguments.types, [argument.has_uses for argument in entry.arguments]
    groups = [
        [convention.converter.lowered(type)] if is_used else convention.parameter_types(type)
        for type, is_used in zip(types, are_used, strict=True)
    ]
    converted, replaced = rewriter.convert_block_types(entry, groups), []
    with InsertionPoint.at_block_begin(entry):
        for type, is_used, group in zip(types, are_used, converted, strict=True):
            if is_used and isinstance(type, BaseMemRefType):
                descriptor = BlockArgument(group[0])
                parameters = [
                    entry.insert_argument(descriptor.arg_number, part, descriptor.location)
                    for part in convention.parameter_types(type)
                ]
                descriptor.replace_all_uses_with(convention.receive_argument(type, parameters))
                replaced.append(descriptor.arg_number)
    entry.erase_arguments(replaced)


@conversion(PATTERNS)
def lower_function(op: FuncOp, adaptor: Operation, rewriter: Rewriter) -> Operation:
    converter = converter_of(rewriter)
    convention = CallingConvention(converter, op)
    groups = [convention.parameter_types(type) for type in op.argument_types]
    is_variadic = _is_variadic(op)
    has_c_interface = "llvm.emit_c_interface" in op.attributes and not convention.has_bare_pointers
    if is_variadic and has_c_interface:
        raise op.error("C interface for variadic functions is not supported yet.")
    parameters = [part for group in groups for part in group]
    type = emit.function_type(convention.result_type(op.result_types), parameters, is_variadic=is_variadic)
    shared = _function_attributes(op)
    attributes = dict(shared)
    if op.arg_attrs_ is not None:
        attributes["arg_attrs"] = _parameter_attributes(op, converter, groups)
    if op.res_attrs is not None and len(op.result_types) == 1:
        attributes["res_attrs"] = op.res_attrs

    lowered = emit.with_attributes(llvm.LLVMFuncOp(op.sym_name, type), attributes)
    if has_c_interface and op.is_declaration:
        CInterface(op, convention).forward(lowered, shared)
    elif has_c_interface:
        CInterface(op, convention).wrap(shared)
    if not op.is_declaration:
        _convert_entry(op.body.entry, convention, rewriter)
        # The other blocks get their new types when a branch to them is lowered, if there is one.
        for block in list(op.body)[1:]:
            if not block.predecessors and converter.convert_types(block.arguments.types):
                rewriter.convert_block_types(block)
        op.body.move_blocks_to(lowered.regions[0])
    return lowered


@conversion(PATTERNS)
def lower_return(op: ReturnOp, adaptor: Operation, rewriter: Rewriter) -> Operation | None:
    if op.operands and not isinstance(op.parent, llvm.LLVMFuncOp):  # they must keep the types of the signature
        return None
    convention = CallingConvention(converter_of(rewriter), op.parent)
    results = convention.pass_results(op, op.operands.types, list(adaptor.operands))
    return emit.with_attributes(llvm.ReturnOp(*results), op.discardable_attributes)


@conversion(PATTERNS)
def lower_call(op: CallOp | CallIndirectOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    function = SymbolTable.lookup_nearest(op, op.callee) if isinstance(op, CallOp) else None
    convention, values = CallingConvention(converter_of(rewriter), function), list(adaptor.operands)
    callee, pointers = (op.callee, []) if isinstance(op, CallOp) else (None, [values.pop(0)])
    types, result = [argument.type for argument in op.call_arguments], convention.result_type(op.results.types)
    parameters = [part for type in types for part in convention.parameter_types(type)]
    attributes = op.discardable_attributes
    if function is not None and _is_variadic(function):
        attributes["var_callee_type"] = TypeAttr.get(emit.function_type(result, parameters, is_variadic=True))
    arguments = [part for pair in zip(types, values, strict=True) for part in convention.pass_argument(*pair)]
    call = emit.with_attributes(llvm.CallOp(result, [*pointers, *arguments], callee=callee), attributes)
    return convention.receive_results(op, op.results.types, call.results)


def _is_variadic(function: Operation) -> bool:
    """Of a function that may be lowered already."""
    if isinstance(function, FuncOp):
        return function.discardable_attributes.get("func.varargs") is BoolAttr.get(True)
    return isinstance(function, llvm.LLVMFuncOp) and llvm.FunctionType(function.function_type.value).is_var_arg


@conversion(PATTERNS)
def lower_function_reference(op: ConstantOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    converter, signature = converter_of(rewriter), FunctionType(op.result.type)
    if converter.convert_types([*signature.inputs, *signature.results]) is None:
        raise NoMatchError("the function that it names cannot be lowered")
    return llvm.AddressOfOp(converter.pointer_type(), op.value.value).res
