from prelude import fails, ir, load, new_context

arith, rewrite, PassManager = load("dialects.arith"), load("rewrite"), load("passmanager").PassManager
SOURCE = """
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %a = arith.addi %x, %zero : i32
  %b = arith.subi %a, %x : i32
  %c = arith.addi %x, %x : i32
  %d = arith.addi %c, %b : i32
  return %d : i32
}
"""

with new_context() as context:
    try:
        ir.Module.parse('%0 = "my.op"() : () -> i32\n%0 = "my.op"() : () -> i32')
    except ir.MLIRError as error:
        (first,) = error.error_diagnostics
        print(error, error.message, first.severity.name, first.location, first.message, len(first.notes), sep="\n")
    fails(lambda: ir.Module.parse("func.func @f() -> i32 { return }"), with_message=True)

    with context.attach_diagnostic_handler(
        lambda item: print(item.severity.name, item.location, item.message) or True
    ) as handler:
        ir.Location.file("a.py", 1, 2).emit_error("noticed")
        print(handler.attached, handler.had_error)
    print(handler.attached)

    manager = PassManager.parse("builtin.module(func.func(cse,canonicalize{top-down=false}))")
    print(PassManager.parse("builtin.module( any(cse), cse )"))
    module = ir.Module.parse(SOURCE)
    manager.run(module.operation)
    print(module)
    fails(lambda: PassManager.parse("builtin.module(nothing-of-the-kind)"))
    fails(lambda: PassManager.parse("cse"))
    fails(lambda: PassManager("func.func").run(module.operation))
    own = PassManager("any")
    own.add(lambda op, pass_: print("runs on", op.name))
    own.add("cse")
    own.run(module.operation)
    own.add(lambda op, pass_: pass_.signal_pass_failure())
    fails(lambda: own.run(module.operation))

    def double(op, rewriter):
        if op.lhs != op.rhs:
            return True
        with rewriter.ip:
            rewriter.replace_op(
                op, arith.MulIOp(op.lhs, arith.constant(op.lhs.type, 2, loc=op.location), loc=op.location)
            )

    patterns = rewrite.RewritePatternSet()
    patterns.add(arith.AddIOp, double)
    frozen = patterns.freeze()
    for apply in (rewrite.walk_and_apply_patterns, rewrite.apply_patterns_and_fold_greedily):
        module = ir.Module.parse(SOURCE)
        apply(module.operation, frozen)
        print(module)
    config = rewrite.GreedyRewriteConfig()
    print(
        config.max_iterations,
        config.use_top_down_traversal,
        config.region_simplification_level.name,
        config.strictness.name,
    )
