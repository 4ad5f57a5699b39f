"""The text of each instruction, less the name of its result."""

import functools

import dialect_llvm as llvm
from dialect_llvm.arithmetic import FloatBinary, IntBinary
from dialect_llvm.casts import Cast
from dialect_llvm.constants import dimensions_of
from dialect_llvm.constraints import is_compatible_float, lanes
from dialect_llvm.memory import Access, Transfer
from dialect_llvm.translation.operands import cast_opcode, gep_text
from dialect_llvm.translation.scope import Scope
from dialect_llvm.translation.text import address_space, alignment, integer_text, quoted, words
from dialecta.ir import DenseI32ArrayAttr, IntegerAttr, Operation, Type, Value

_FLAGS = {"isExact": "exact", "isDisjoint": "disjoint", "nonNeg": "nneg"}


@functools.singledispatch
def instruction(op: Operation, scope: Scope) -> str:
    """Empty for an op that is only a hint."""
    if op.dialect_class is llvm.LLVM:
        raise ValueError("it does not belong in a function")
    raise ValueError("it must be lowered to the llvm dialect first")


def _opcode(op: Operation) -> str:
    return op.OPERATION_NAME.removeprefix("llvm.")


def _is_floating(type: Type) -> bool:
    if llvm.StructType.isinstance(type) and llvm.StructType(type).name is None:
        fields = set(llvm.StructType(type).fields)
        return len(fields) == 1 and is_compatible_float(dimensions_of(fields.pop())[1])
    return is_compatible_float(dimensions_of(type)[1])


def fastmath(op: Operation) -> str:
    """LLVM takes these flags only where floats are computed or compared."""
    flags = op.attributes.get("fastmathFlags")
    if flags is None or not llvm.FastmathFlagsAttr.isinstance(flags) or not llvm.FastmathFlagsAttr(flags).value:
        return ""
    applies = isinstance(op, llvm.FCmpOp) or any(map(_is_floating, op.operation.results.types))
    return str(llvm.FastmathFlagsAttr(flags).value).replace(",", "") * applies


def _integer_flags(op: Operation) -> str:
    overflow = getattr(op, "overflowFlags", None)
    if overflow is not None and overflow.value:
        return str(llvm.IntegerOverflowFlags(overflow.value)).replace(",", "")
    return words(*[keyword for name, keyword in _FLAGS.items() if getattr(op, name, False)])


def _aligned(size: IntegerAttr | None) -> str:
    return "" if size is None or not size.value else f", {alignment(size.value)}"


def copy_of(value: Value, scope: Scope) -> str:
    return f"select i1 true, {scope.typed(value)}, {scope.typed(value)}"


def weights(op: Operation, scope: Scope) -> str:
    given = op.attributes.get("branch_weights")
    if not isinstance(given, DenseI32ArrayAttr) or not len(given):
        return ""
    return ", !prof " + scope.node('!"branch_weights"', *[f"i32 {weight}" for weight in given.values])


@instruction.register
def _(op: IntBinary, scope: Scope) -> str:
    return words(_opcode(op), _integer_flags(op), f"{scope.typed(op.lhs)}, {scope.values[op.rhs]}")


@instruction.register
def _(op: FloatBinary, scope: Scope) -> str:
    return words(_opcode(op), fastmath(op), f"{scope.typed(op.lhs)}, {scope.values[op.rhs]}")


@instruction.register
def _(op: llvm.ICmpOp | llvm.FCmpOp, scope: Scope) -> str:
    predicate = (llvm.ICmpPredicate if isinstance(op, llvm.ICmpOp) else llvm.FCmpPredicate)(op.predicate.value)
    return words(
        _opcode(op), fastmath(op), predicate.name.lstrip("_"), f"{scope.typed(op.lhs)}, {scope.values[op.rhs]}"
    )


@instruction.register
def _(
    op: llvm.FNegOp | llvm.FreezeOp | llvm.ExtractElementOp | llvm.InsertElementOp | llvm.ResumeOp, scope: Scope
) -> str:
    return words(_opcode(op), fastmath(op), scope.all_typed(op))


@instruction.register
def _(op: llvm.SelectOp, scope: Scope) -> str:
    if lanes(op.condition.type) not in (None, lanes(op.res.type)):
        raise ValueError("its condition and its values have different numbers of lanes")
    return words("select", fastmath(op), scope.all_typed(op))


@instruction.register
def _(op: Cast, scope: Scope) -> str:
    opcode = cast_opcode(op)
    return words(
        opcode, opcode != "bitcast" and _integer_flags(op), scope.typed(op.arg), "to", scope.types[op.res.type]
    )


@instruction.register
def _(op: llvm.ExtractValueOp | llvm.InsertValueOp, scope: Scope) -> str:
    if not len(op.position):
        return copy_of(op.operands[-1], scope)
    return f"{_opcode(op)} {scope.all_typed(op)}, {', '.join(map(str, op.position.values))}"


@instruction.register
def _(op: llvm.ShuffleVectorOp, scope: Scope) -> str:
    mask, source = op.mask.values, op.v1.type
    if (lanes(op.res.type), op.res.type.element_type) != ((len(mask), source.scalable), source.element_type):
        raise ValueError(f"its mask does not give a '{op.res.type}'")
    if not all(-1 <= lane < 2 * source.num_elements for lane in mask):
        raise ValueError("its mask picks a lane that is not there")
    picks = ", ".join([f"i32 {'poison' if lane < 0 else lane}" for lane in mask])
    picks = "zeroinitializer" if source.scalable else f"<{picks}>"
    return f"shufflevector {scope.all_typed(op)}, <{'vscale x ' * source.scalable}{len(mask)} x i32> {picks}"


@instruction.register
def _(op: llvm.AllocaOp, scope: Scope) -> str:
    space = address_space(llvm.PointerType(op.res.type).address_space)
    room = f"{scope.types[op.elem_type.value]}, {scope.typed(op.arraySize)}{_aligned(op.alignment)}"
    return words("alloca", "inalloca" * op.inalloca, room) + f", {space}" * bool(space)


@instruction.register
def _(op: llvm.GEPOp, scope: Scope) -> str:
    return words(*gep_text(op, scope.types, scope.typed))


def _ordered(op: Access | llvm.FenceOp, *orderings: IntegerAttr) -> str:
    group = "" if op.syncscope is None else f" syncscope({quoted(op.syncscope.value)})"
    return group + "".join([f" {llvm.AtomicOrdering(each.value)}" for each in orderings if each.value])


@instruction.register
def _(op: Transfer, scope: Scope) -> str:
    loaded = f"{scope.types[op.res.type]}, " if isinstance(op, llvm.LoadOp) else ""
    text = words(_opcode(op), op.ordering.value and "atomic", "volatile" * op.volatile_, loaded + scope.all_typed(op))
    return text + _ordered(op, op.ordering) + _aligned(op.alignment)


@instruction.register
def _(op: llvm.AtomicRMWOp, scope: Scope) -> str:
    update = llvm.AtomicBinOp(op.bin_op.value).name.lstrip("_")
    text = words("atomicrmw", "volatile" * op.volatile_, update, scope.all_typed(op))
    return text + _ordered(op, op.ordering) + _aligned(op.alignment)


@instruction.register
def _(op: llvm.AtomicCmpXchgOp, scope: Scope) -> str:
    text = words("cmpxchg", "weak" * op.weak, "volatile" * op.volatile_, scope.all_typed(op))
    return text + _ordered(op, op.success_ordering, op.failure_ordering) + _aligned(op.alignment)


@instruction.register
def _(op: llvm.FenceOp, scope: Scope) -> str:
    return "fence" + _ordered(op, op.ordering)


@instruction.register
def _(op: llvm.VaArgOp, scope: Scope) -> str:
    return f"va_arg {scope.typed(op.arg)}, {scope.types[op.res.type]}"


@instruction.register
def _(op: llvm.LandingpadOp, scope: Scope) -> str:
    if any(scope.values[clause].startswith("%") for clause in op.clauses):
        raise ValueError("its clauses must be constants")
    clauses = [f"{op.clause_kind(clause)} {scope.typed(clause)}" for clause in op.clauses]
    return words("landingpad", scope.types[op.res.type], "cleanup" * op.cleanup, *clauses)


@instruction.register
def _(op: llvm.BlockTagOp, scope: Scope) -> str:
    return ""


@instruction.register
def _(op: llvm.ReturnOp, scope: Scope) -> str:
    return f"ret {scope.all_typed(op) or 'void'}"


@instruction.register
def _(op: llvm.UnreachableOp, scope: Scope) -> str:
    return "unreachable"


@instruction.register
def _(op: llvm.BrOp, scope: Scope) -> str:
    return f"br {scope.targets[0]}"


@instruction.register
def _(op: llvm.CondBrOp, scope: Scope) -> str:
    return f"br {scope.typed(op.condition)}, {', '.join(scope.targets)}{weights(op, scope)}"


@instruction.register
def _(op: llvm.SwitchOp, scope: Scope) -> str:
    values, type = op.values, op.value.type
    if len(set(values)) != len(values):
        raise ValueError("two of its cases have the same value")
    pairs = zip(values, scope.targets[1:], strict=True)
    cases = "".join([f"    {scope.types[type]} {integer_text(value, type.width)}, {to}\n" for value, to in pairs])
    return f"switch {scope.typed(op.value)}, {scope.targets[0]} [\n{cases}  ]{weights(op, scope)}"


@instruction.register
def _(op: llvm.IndirectBrOp, scope: Scope) -> str:
    return f"indirectbr {scope.typed(op.addr)}, [{', '.join(scope.targets)}]"
