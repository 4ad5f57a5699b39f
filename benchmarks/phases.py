"""Times each phase inside one process: `python phases.py PACKAGE FILE COUNT` prints JSON."""

import io
import json
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

SECONDS: dict[str, float] = {}


def timed(phase: str, work: Callable[[], Any]) -> Any:
    start, result = time.perf_counter(), work()
    SECONDS[phase] = time.perf_counter() - start
    return result


def with_upstream_api(package: str, text: str, count: int) -> None:
    ir, passes, arith = (import_module(f"{package}.{name}") for name in ("ir", "passmanager", "dialects.arith"))
    context = ir.Context() if package == "dialecta" else import_module("jax._src.interpreters.mlir").make_ir_context()
    context.enable_multithreading(False)

    def visit() -> list[Any]:
        blocks = [block for function in module.body.operations for block in function.regions[0].blocks]
        return [operand.type for block in blocks for op in block.operations for operand in op.operands]

    def build() -> Any:
        built = ir.Module.create()
        with ir.InsertionPoint(built.body):
            x = y = arith.ConstantOp(ir.IntegerType.get_signless(32), 1).result
            for _ in range(count // 2):
                y = arith.muli(arith.AddIOp(x, y).result, x)
        return built

    with context, ir.Location.unknown():
        module = timed("parse and verify", lambda: ir.Module.parse(text))
        timed("print", lambda: str(module))
        timed("visit operands and types", visit)
        for name in ("canonicalize", "cse"):
            manager = passes.PassManager.parse(f"builtin.module({name})")
            timed(name, lambda manager=manager: manager.run(module.operation))  # type: ignore[misc]
        timed("build ops", build)


def with_xdsl(text: str) -> None:
    context = import_module("xdsl.context").Context()
    for name, load in import_module("xdsl.dialects").get_all_dialects().items():
        context.register_dialect(name, load)

    def parse() -> Any:
        parsed = import_module("xdsl.parser").Parser(context, text).parse_module()
        parsed.verify()
        return parsed

    module, passes = timed("parse and verify", parse), import_module("xdsl.transforms").get_all_passes()
    timed("print", lambda: import_module("xdsl.printer").Printer(io.StringIO()).print_op(module))
    timed("visit operands and types", lambda: [operand.type for op in module.walk() for operand in op.operands])
    for name in ("canonicalize", "cse"):
        pass_ = passes[name]()()
        timed(name, lambda pass_=pass_: pass_.apply(context, module))  # type: ignore[misc]


if __name__ == "__main__":
    source = Path(sys.argv[2]).read_text()
    if sys.argv[1] == "xdsl":
        with_xdsl(source)
    else:
        with_upstream_api(sys.argv[1], source, int(sys.argv[3]))
    print(json.dumps(SECONDS))
