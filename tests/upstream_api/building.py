from prelude import fails, finish, ir, load, new_context

arith, builtin, func = load("dialects.arith"), load("dialects.builtin"), load("dialects.func")

with new_context():
    i32, f32 = ir.IntegerType.get_signless(32), ir.F32Type.get()
    with ir.Location.file("model.py", 3, 1):
        module = ir.Module.create()
        with ir.InsertionPoint(module.body):

            @func.FuncOp.from_py_func(i32, f32)
            def scaled(count, factor):
                doubled = arith.muli(count, arith.constant(i32, 2), overflow_flags=arith.IntegerOverflowFlags.nsw)
                is_small = arith.CmpIOp(arith.CmpIPredicate.slt, doubled, count)
                product = arith.MulFOp(arith.sitofp(f32, doubled), factor, fastmath=arith.FastMathFlags.fast)
                print(
                    is_small.predicate, product.fastmath, product.lhs.type, ir.InsertionPoint.current.block.owner.name
                )
                return arith.select(is_small, product, arith.ConstantOp(f32, 0.5))

            caller = func.FuncOp("caller", ([i32], [f32]), visibility="private")
            with ir.InsertionPoint(caller.add_entry_block()):
                one = arith.ConstantOp(f32, 1.0, loc=ir.Location.name("one"))
                low, high = arith.mului_extended(caller.arguments[0], caller.arguments[0])
                call = func.CallOp(scaled.func_op, [high, one])
                func.ReturnOp([scaled(low, call.result)])
                print(one.literal_value, one.value, one.type, call.callee, len(call.operands_))
            caller.arg_attrs = ir.ArrayAttr.get([ir.DictAttr.get({"my.input": ir.UnitAttr.get()})])
            fails(caller.add_entry_block, with_message=True)
            nested = builtin.ModuleOp()
            with ir.InsertionPoint(nested.body):
                index = arith.ConstantOp.create_index(4)
                generic = arith.AddIOp.build_generic(operands=[index.result, index.result], results=[index.type])
                print(*ir.InferTypeOpInterface(generic).inferReturnTypes(operands=[index.result, index.result]))
    print(module.operation.verify(), module.operation.get_asm(enable_debug_info=True), sep="\n")
    fails(lambda: ir.InsertionPoint.current, with_message=True)

    with ir.loc_tracebacks(max_depth=2):

        def build():
            return ir.Operation.create("my.traced")

        print(build().location)

    @ir.register_value_caster(ir.F32Type.static_typeid)
    class Real(ir.Value):
        def __add__(self, other):
            return arith.addf(self, other)

    fails(lambda: ir.register_value_caster(ir.F32Type.static_typeid)(Real))
    with ir.Location.unknown():
        total = one.result + call.result
        print(
            type(total).__name__,
            type(total.owner.operands[0]).__name__,
            type(total.owner.rhs).__name__,
            total == total.owner.result,
        )
        print(type(scaled.func_op.arguments[1]).__name__, type(scaled.func_op.arguments[0]).__name__)

    common = load("dialects._ods_common")

    @common._cext.register_dialect
    class Mine(ir.Dialect):
        DIALECT_NAMESPACE = "mine"

    @common._cext.register_operation(Mine)
    class PairOp(ir.OpView):
        OPERATION_NAME = "mine.pair"
        _ODS_OPERAND_SEGMENTS = (1, -1)

        def __init__(self, first, rest):
            super().__init__(self.build_generic(results=[first.type], operands=[first, rest]))

    with ir.Location.unknown(), ir.InsertionPoint(nested.body):
        PairOp(index.result, [index.result, index.result])
    print(type(nested.body.operations[2]).__name__, nested.body.operations[2])
    fails(lambda: common._cext.register_operation(Mine)(PairOp))
    finish()
