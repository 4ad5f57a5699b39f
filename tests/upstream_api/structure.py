import io

from prelude import fails, finish, ir, load, new_context

func = load("dialects.func")
SOURCE = """
func.func @first(%a: i32, %b: i32) -> i32 {
  %sum = "my.add"(%a, %b) {tag = "t", size = 2 : i8} : (i32, i32) -> i32
  %pair:2 = "my.split"(%sum) ({
  ^entry(%x: f32):
    "my.jump"()[^exit] : () -> ()
  ^exit:
    "my.end"(%x) : (f32) -> ()
  }) : (i32) -> (i32, i1)
  return %pair#0 : i32
}
func.func private @second()
"""

with new_context() as context, ir.Location.unknown():
    module = ir.Module.parse(SOURCE)
    first, second = module.body.operations
    print(type(first).__name__, first.name, first.operation.name, first.type, second.is_external, second.visibility)
    print(
        first == first.operation, hash(first) == hash(first.operation), first.operation.opview.name, first.parent.name
    )
    entry = first.regions[0].blocks[0]
    add, split, ret = entry.operations
    print(add, add.location, add.name, type(ret).__name__, len(entry.operations), entry.operations[-1].name, sep="\n")
    print(
        entry.arguments.types,
        entry.arguments[1].arg_number,
        entry.arguments[0],
        entry.owner.name,
        entry.region == first.body,
    )
    print(
        add.result, add.result.get_name(), add.results.types, split.results[1].result_number, split.results.owner.name
    )
    print([value.get_name() for value in add.operands], len(add.operands[1:]), add.operands[-1] == entry.arguments[1])
    print([(use.owner.name, use.operand_number) for use in add.result.uses], add.result.owner.name)
    print(
        isinstance(add.result, ir.OpResult),
        isinstance(add.operands[0], ir.Value),
        ir.BlockArgument(add.operands[0]).owner == entry,
    )
    fails(lambda: ir.OpResult(add.operands[0]))
    fails(lambda: split.result, with_message=True)
    fails(lambda: add.operands[2])
    fails(lambda: add.result.set_type(3))
    print(entry.arguments[1:].types, len(entry.arguments[:1] + entry.arguments[1:]))

    print(
        len(add.attributes),
        list(add.attributes),
        "tag" in add.attributes,
        repr(add.attributes["size"]),
        add.attributes[0],
    )
    add.attributes["flag"] = ir.UnitAttr.get()
    del add.attributes["tag"]
    print(add, add.attributes.get("tag"), dict(add.attributes.items()))
    fails(lambda: add.attributes["tag"], with_message=True)

    inner, exit = split.regions[0].blocks
    print(
        [block == exit for block in inner.successors], len(exit.predecessors), inner.operations[0].successors[0] == exit
    )
    print(exit, split.is_before_in_block(ret), context.is_registered_operation("func.func"))

    for order in (ir.WalkOrder.PRE_ORDER, ir.WalkOrder.POST_ORDER):
        names = []
        module.operation.walk(lambda op, names=names: names.append(op.name) or ir.WalkResult.ADVANCE, order)
        print(names)
    names = []
    first.walk(
        lambda op: names.append(op.name) or (ir.WalkResult.SKIP if op == split else ir.WalkResult.ADVANCE),
        ir.WalkOrder.PRE_ORDER,
    )
    print(
        names,
        [op.name.value for op in ir.get_ops_of_type(module, func.FuncOp)],
        ir.get_parent_of_type(add, func.FuncOp).name,
    )

    add.operands[0] = entry.arguments[1]
    split.results[0].replace_all_uses_with(add.result)
    split.move_after(ret)
    fails(module.operation.verify)
    split.erase()
    fails(lambda: split.name, with_message=True)
    copy = add.clone(ip=ir.InsertionPoint(ret))
    add.result.replace_all_uses_except(copy.result, copy.operation)
    print(module.operation.verify(), module, sep="\n")
    print(add.detach_from_parent().attached, add.parent if add.attached else None)
    ir.InsertionPoint.at_block_begin(entry).insert(add)
    fails(lambda: ir.InsertionPoint(entry).insert(add), with_message=True)
    fails(lambda: ir.Operation.create("my.late", ip=ir.InsertionPoint(entry)), with_message=True)

    table = ir.SymbolTable(module.operation)
    print(
        "first" in table,
        table["second"].name,
        table.insert(twin := second.clone(ip=False)),
        ir.SymbolTable.get_symbol_name(first),
    )
    ir.SymbolTable.set_visibility(second, "nested")
    del table["second"]
    fails(lambda: table["second"], with_message=True)
    fails(lambda: ir.SymbolTable(first), with_message=True)
    ir.SymbolTable.walk_symbol_tables(module.operation, True, lambda op, visible: print(op.name, visible))

    print(first.get_asm(print_generic_op_form=True, use_local_scope=True))
    print(first.get_asm(enable_debug_info=True, use_local_scope=True), first.get_asm(skip_regions=True), sep="\n")
    module.operation.print(file=(stream := io.StringIO()), large_elements_limit=2)
    print(stream.getvalue(), type(module.operation.get_asm(binary=True)).__name__)

    holder = ir.Operation.create("my.holder", results=[ir.F32Type.get()], regions=1)
    block = holder.regions[0].blocks.append(ir.F32Type.get())
    block.create_before().create_after(ir.IndexType.get()).add_argument(ir.F32Type.get(), ir.Location.unknown())
    print(holder, ir.Operation.parse('"my.lone"() : () -> ()').name)
    finish()
