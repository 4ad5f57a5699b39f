"""The text of calls: of functions, of intrinsics and of inline assembly.

Intrinsics are neither declared nor given a suffix for their types, since LLVM's parser derives both from each call.
"""

import re
from collections.abc import Sequence

import dialect_llvm as llvm
from dialect_llvm.calls import Bundled, FunctionCall, entries_at
from dialect_llvm.intrinsics.base import Intrinsic
from dialect_llvm.intrinsics.numeric import ConstrainedCast
from dialect_llvm.intrinsics.storage import Lifetime
from dialect_llvm.translation.attributes import calling_convention, function_attributes, parameter_attributes
from dialect_llvm.translation.instructions import copy_of, fastmath, instruction, weights
from dialect_llvm.translation.metadata import node_of
from dialect_llvm.translation.scope import Scope
from dialect_llvm.translation.text import address_space, alignment, identifier, quoted, words
from dialecta.ir import Attribute, DictAttr, Operation, TypeAttr, Value

_RENAMED: dict[type, str] = {
    llvm.VaStartOp: "llvm.va_start",
    llvm.VaCopyOp: "llvm.va_copy",
    llvm.VaEndOp: "llvm.va_end",
}
_VARIADIC = {
    "llvm.localescape": 0,
    "llvm.fake.use": 0,
    "llvm.icall.branch.funnel": 0,
    "llvm.experimental.deoptimize": 0,
    "llvm.experimental.guard": 1,
    "llvm.experimental.stackmap": 2,
    "llvm.experimental.patchpoint": 4,
    "llvm.experimental.gc.statepoint": 5,
}
"""How many fixed parameters each of LLVM's variadic intrinsics has."""
_is_intrinsic_name = re.compile(r"llvm(\.\w+)+", re.ASCII).fullmatch


def _result_type(op: Operation, scope: Scope, space: str = "") -> str:
    results = op.operation.results
    attributes = parameter_attributes(entries_at(getattr(op, "res_attrs", None), 0), scope.types)
    return words(*attributes, space, scope.types[results[0].type] if results else "void")


def _arguments(op: Operation, values: Sequence[Value], scope: Scope) -> list[str]:
    dictionaries = getattr(op, "arg_attrs", None)
    return [
        words(
            scope.types[value.type],
            *parameter_attributes(entries_at(dictionaries, index), scope.types),
            scope.values[value],
        )
        for index, value in enumerate(values)
    ]


def _bundles(op: Operation, scope: Scope) -> str:
    bundles = op.bundles if isinstance(op, Bundled) else ()
    listed = ", ".join([f"{quoted(tag)}({', '.join(map(scope.typed, values))})" for tag, values in bundles])
    return f"[ {listed} ]" if listed else ""


def _tail(kind: Attribute) -> str:
    case = llvm.TailCallKindAttr(kind).value
    return str(case) if case else ""


def _call_intrinsic(op: Operation, arguments: Sequence[str], scope: Scope, name: str | None = None) -> str:
    callee = name or _RENAMED.get(type(op)) or op.OPERATION_NAME.replace(".intr.", ".")
    signature = _result_type(op, scope)
    for family, count in _VARIADIC.items() if name else ():
        if callee.startswith(family):
            signature += f" ({', '.join([*[scope.types[each] for each in op.operands.types[:count]], '...'])})"
    return words("call", fastmath(op), signature, f"@{callee}({', '.join(arguments)})", _bundles(op, scope))


def _function_call(op: FunctionCall, scope: Scope) -> str:
    """What follows `call` or `invoke`."""
    target, space = op.call_target, ""
    if isinstance(target, Value):
        callee, space = scope.values[target], address_space(llvm.PointerType(target.type).address_space)
    elif op.resolve_callee() is None:
        raise ValueError(f"{target} is not defined")
    else:
        callee = identifier("@", target.value)
    type = _result_type(op, scope, space)
    if op.var_callee_type is not None:
        signature = llvm.FunctionType(op.var_callee_type.value)
        type += scope.types[signature].removeprefix(scope.types[signature.return_type])
    arguments = ", ".join(_arguments(op, op.call_arguments, scope))
    return words(
        calling_convention(op.CConv), type, f"{callee}({arguments})", *function_attributes(op), _bundles(op, scope)
    )


@instruction.register
def _(op: llvm.CallOp, scope: Scope) -> str:
    return words(_tail(op.TailCallKind), "call", fastmath(op), _function_call(op, scope))


@instruction.register
def _(op: llvm.InvokeOp, scope: Scope) -> str:
    return f"invoke {_function_call(op, scope)} to {scope.targets[0]} unwind {scope.targets[1]}{weights(op, scope)}"


@instruction.register
def _(op: llvm.InlineAsmOp, scope: Scope) -> str:
    arguments = []
    for index, value in enumerate(op.operands_):
        entries = op.operand_attrs[index] if op.operand_attrs is not None and index < len(op.operand_attrs) else None
        pointee = dict(entries.items()).get("elementtype") if isinstance(entries, DictAttr) else None
        attribute = pointee is not None and f"elementtype({scope.types[TypeAttr(pointee).value]})"
        arguments.append(words(scope.types[value.type], attribute, scope.values[value]))
    is_intel = op.asm_dialect is not None and op.asm_dialect.value == llvm.AsmDialect.AD_Intel
    return words(
        *(_tail(op.tail_call_kind), "call", _result_type(op, scope), "asm"),
        *("sideeffect" * op.has_side_effects, "alignstack" * op.is_align_stack, "inteldialect" * is_intel),
        f"{quoted(op.asm_string.value)}, {quoted(op.constraints.value)}({', '.join(arguments)})",
    )


@instruction.register
def _(op: llvm.CallIntrinsicOp, scope: Scope) -> str:
    if not _is_intrinsic_name(op.intrin.value):
        raise ValueError(f"could not find LLVM intrinsic: {op.intrin}")
    return _call_intrinsic(op, _arguments(op, op.args, scope), scope, op.intrin.value)


@instruction.register
def _(op: Intrinsic, scope: Scope) -> str:
    if isinstance(op, Lifetime) and not isinstance(op.ptr.owner, llvm.AllocaOp | llvm.PoisonOp):
        raise ValueError("only the result of an alloca has a lifetime")
    if isinstance(op, llvm.VaStartOp) and (caller := op.parent_of_type(llvm.LLVMFuncOp)) and not caller.type.is_var_arg:
        raise ValueError("its function is not variadic")
    arguments = _arguments(op, [op.cond] if isinstance(op, llvm.AssumeOp) else op.operands, scope)
    for place, name in op.immediates.items():
        value = op.attributes[name]
        text = scope.constants.text(scope.constants.of_attribute(value, value.type), value.type)
        arguments.insert(place, f"{scope.types[value.type]} {text}")
    return _call_intrinsic(op, arguments, scope)


@instruction.register
def _(op: llvm.MaskedLoadOp | llvm.MaskedStoreOp | llvm.masked_gather | llvm.masked_scatter, scope: Scope) -> str:
    arguments, is_read = _arguments(op, op.operands, scope), bool(op.operation.results)
    if op.alignment.value:
        address = op.operands[not is_read]
        arguments[not is_read] = words(scope.types[address.type], alignment(op.alignment.value), scope.values[address])
    if is_read and len(arguments) == 2:
        arguments.append(f"{scope.types[op.result.type]} poison")
    return _call_intrinsic(op, arguments, scope)


@instruction.register
def _(op: ConstrainedCast | llvm.ConstrainedFPExtIntr, scope: Scope) -> str:
    modes = [f"round.{llvm.RoundingMode(op.roundingmode.value)}"] if isinstance(op, ConstrainedCast) else []
    modes.append(f"fpexcept.{llvm.FPExceptionBehavior(op.fpExceptionBehavior.value)}")
    arguments = [scope.typed(op.arg_0), *[f"metadata !{quoted(mode)}" for mode in modes]]
    return _call_intrinsic(op, arguments, scope) + " strictfp"


@instruction.register
def _(op: llvm.CoroEndOp, scope: Scope) -> str:
    if op.res.has_uses:
        raise ValueError("LLVM's intrinsic has no result to use")
    return f"call void @llvm.coro.end({scope.all_typed(op)})"


@instruction.register
def _(op: llvm.SSACopyOp, scope: Scope) -> str:
    return copy_of(op.operand, scope)


@instruction.register
def _(op: llvm.NoAliasScopeDeclOp, scope: Scope) -> str:
    return _call_intrinsic(op, [f"metadata {scope.node(node_of(op.scope, scope))}"], scope)


@instruction.register
def _(op: llvm.DbgDeclareOp | llvm.DbgValueOp | llvm.DbgLabelOp, scope: Scope) -> str:
    return ""
