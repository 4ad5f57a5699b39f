"""Deep and long inputs."""

import pytest

from dialect_builtin.passes.licm import hoist_out_of
from dialecta.ir import CallSiteLoc, Context, Module
from dialecta.passmanager import PassManager

DEPTH = 1000


def after(pipeline, text):
    with Context():
        module = Module.parse(text)
        PassManager.parse(f"builtin.module({pipeline})").run(module)
        return module


def named(module, name):
    return [op for op in module.operation.walk() if op.name == name]


def loop_nest(innermost):
    opening = "".join(f"scf.for %i{level} = %n to %n step %n {{\n" for level in range(DEPTH))
    return f"func.func @nest(%n: index, %m: memref<index>) {{\n{opening}{innermost}{'}' * DEPTH}\nreturn }}"


def test_licm_in_a_deep_nest():
    text = loop_nest(
        "%0 = arith.muli %n, %n : index %1 = arith.addi %0, %i0 : index memref.store %1, %m[] : memref<index>"
    )
    module = after("loop-invariant-code-motion", text)
    assert named(module, "arith.muli")[0].parent.name == "func.func"
    assert named(module, "arith.addi")[0].parent.parent.name == "func.func"


@pytest.mark.parametrize(
    ("pipeline", "innermost", "gone"),
    [
        ("sccp", "%0 = arith.constant 2 : index %1 = arith.muli %0, %0 : index", "arith.muli"),
        ("mem2reg", "%0 = memref.alloca() : memref<index> memref.store %n, %0[] : memref<index>", "memref.store"),
        ("inline{default-pipeline=}", "func.call @leaf() : () -> ()", "func.call"),
        ("symbol-dce,strip-debuginfo", "", "cf.assert"),
    ],
)
def test_deep_nest(pipeline, innermost, gone):
    text = loop_nest(innermost) + 'func.func private @leaf() { %0 = arith.constant true cf.assert %0, "" return }'
    module = after(pipeline, text)
    assert not named(module, gone)
    assert len(named(module, "scf.for")) == DEPTH


def test_deep_symbol_tables():
    text = "module @m { func.func private @dead()\n" * DEPTH + "}" * DEPTH
    assert not named(after("sccp,inline,symbol-dce", text), "func.func")


def test_long_chain_of_calls():
    links = [
        f"func.func private @f{n}(%x: i32) -> i32 {{ %0 = call @f{n + 1}(%x) : (i32) -> i32 return %0 : i32 }}"
        for n in range(1200)
    ]
    text = f"""
        func.func @main() -> i32 {{ %c = arith.constant 7 : i32 %0 = call @f0(%c) : (i32) -> i32 return %0 : i32 }}
        {" ".join(links)}
        func.func private @f1200(%x: i32) -> i32 {{ return %x : i32 }}
    """
    assert all(op.operands[0].constant.value == 7 for op in named(after("sccp", text), "func.return"))
    assert len(named(after("inline{default-pipeline=}", text), "func.func")) == 1


def test_a_chain_of_calls_leaves_its_whole_call_stack():
    text = 'func.func private @f0(%x: i32) -> i32 { %0 = arith.muli %x, %x : i32 loc("0") return %0 : i32 }'
    for link in range(1, DEPTH + 1):
        body = f'%0 = call @f{link - 1}(%x) : (i32) -> i32 loc("{link}") return %0 : i32'
        text += f"func.func {'private' * (link < DEPTH)} @f{link}(%x: i32) -> i32 {{ {body} }}"
    (product,) = named(after("inline", text), "arith.muli")
    stack, names = product.location, []
    while isinstance(stack, CallSiteLoc):
        names.append(stack.callee.name_str)
        stack = stack.caller
    assert [*names, stack.name_str] == [str(link) for link in range(DEPTH + 1)]


@pytest.mark.parametrize(
    ("choose", "loops_left"),
    [(lambda loops: loops, DEPTH), (lambda loops: [loops[1], loops[0]], 1), (lambda loops: [loops[0], loops[2]], 1)],
    ids=["all from the inside out", "the outer first", "with a gap"],
)
def test_hoisting_out_of_chosen_loops(choose, loops_left):
    module = after("", loop_nest("%0 = arith.muli %n, %n : index memref.store %0, %m[] : memref<index>"))
    inside_out = [op.opview for op in named(module, "scf.for")]
    hoist_out_of(choose(inside_out))
    assert named(module, "arith.muli")[0].next_op is inside_out[loops_left - 1]
