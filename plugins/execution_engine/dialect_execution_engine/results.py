"""Returns many results through memory. As one struct they take LLVM quadratic time, and soon pass its limit."""

from collections import defaultdict

import dialect_llvm as llvm
from dialect_execution_engine.wrappers import RESULTS_IN_MEMORY
from dialect_to_llvm import emit
from dialecta.ir import ArrayAttr, DictAttr, InsertionPoint, IntegerType, Operation, SymbolTable, Type, UnitAttr, Value
from dialecta.rewrite import BeforeOp

_MOST_IN_ONE_VALUE = 8


def _members(function: llvm.LLVMFuncOp) -> list[Type]:
    result = function.type.return_type
    return (llvm.StructType.isinstance(result) and llvm.StructType(result).body) or []


def _store_results(end: llvm.ReturnOp, memory: Value, layout: llvm.StructType) -> None:
    whole, members = end.operands[0], dict[int, Value]()
    with BeforeOp(end):
        last = llvm.ReturnOp()
    end.erase()
    while isinstance(insertion := whole.owner, llvm.InsertValueOp) and len(insertion.position.values) == 1:
        whole, member = insertion.operands
        members.setdefault(insertion.position.values[0], member)
        if not insertion.has_uses:
            insertion.erase()
    with BeforeOp(last):
        for position in range(len(layout.body or ())):
            member = members[position] if position in members else emit.extract(whole, position)
            llvm.StoreOp(member, llvm.GEPOp.into(memory, layout, 0, position).res, alignment=1)
    if isinstance(whole.owner, llvm.PoisonOp | llvm.UndefOp) and not whole.owner.has_uses:
        whole.owner.erase()


def _load_results(call: llvm.CallOp, layout: llvm.StructType) -> None:
    assert call.callee is not None
    with InsertionPoint.at_block_begin(call.block.region.entry), call.location:
        memory = llvm.AllocaOp(llvm.PointerType.get(0), emit.number(IntegerType.get_signless(64), 1), layout).res
    with BeforeOp(call):
        llvm.CallOp(None, [*call.operands, memory], callee=call.callee.value).attributes["CConv"] = call.CConv
        members = [
            llvm.LoadOp(type, llvm.GEPOp.into(memory, layout, 0, position).res).res
            for position, type in enumerate(layout.body or ())
        ]
        for user in [user for user in call.results[0].users if isinstance(user, llvm.ExtractValueOp)]:
            first, *rest = user.position.values
            user.replace_with(emit.extract(members[first], *rest) if rest else members[first])
        if call.has_uses:
            call.results[0].replace_all_uses_with(emit.aggregate(call.results[0].type, members))
    call.erase()


def _change_signature(function: llvm.LLVMFuncOp, layout: llvm.StructType) -> None:
    pointer, attributes = llvm.PointerType.get(0), function.attributes
    memory = function.regions[0].entry.add_argument(pointer, function.location)
    function.function_type = emit.function_type(None, [*function.argument_types, pointer])
    attributes[RESULTS_IN_MEMORY] = UnitAttr.get()
    if function.arg_attrs is not None:
        attributes["arg_attrs"] = ArrayAttr.get([*function.arg_attrs, DictAttr.get({})])
    if function.res_attrs is not None:
        del attributes["res_attrs"]
    for end in [block.last_op for block in function.regions[0]]:
        if isinstance(end, llvm.ReturnOp):
            _store_results(end, memory, layout)


def return_through_memory(module: Operation) -> None:
    """For a module of the llvm dialect. A function whose address is taken keeps its signature."""
    with module.context.running_definitions("cannot compile the module"):
        ops = list(module.regions[0].entry)
        functions = [op for op in ops if isinstance(op, llvm.LLVMFuncOp) and len(_members(op)) > _MOST_IN_ONE_VALUE]
        users: defaultdict[str, list[Operation]] = defaultdict(list)
        for op in ops if functions else ():
            for user, reference in SymbolTable.uses(op):
                users[reference.path[0]].append(user)
        layouts = {}
        for function in functions:
            referring = users[function.sym_name.value]
            calls = [user for user in referring if isinstance(user, llvm.CallOp) and user.arg_attrs is None]
            if len(calls) == len(referring) and not (function.is_declaration or function.type.is_var_arg):
                # With a name, the struct is spelled out once, and not for each member.
                packed = llvm.StructType(function.type.return_type).packed
                layouts[function] = llvm.StructType.new_identified("results", _members(function), packed=packed)
                for call in calls:
                    _load_results(call, layouts[function])
        for function, layout in layouts.items():
            _change_signature(function, layout)
