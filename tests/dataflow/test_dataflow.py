import re
from pathlib import Path

import pytest

from dialecta.dataflow import (
    ConstantPropagation,
    ConstantValue,
    DataFlowAnalysis,
    DataFlowSolver,
    DeadCodeAnalysis,
    Facts,
    SparseForwardAnalysis,
)
from dialecta.ir import Context, Module

CHOICE = """
    func.func @f(%x: i32) -> i32 {
      %one = arith.constant 1 : i32
      %two = arith.addi %one, %one : i32
      %less = arith.cmpi slt, %one, %two : i32
      cf.cond_br %less, ^join(%two : i32), ^other
    ^other:
      %never = arith.addi %one, %x : i32
      cf.br ^join(%never : i32)
    ^join(%y: i32):
      %swappable = arith.addi %y, %x : i32
      return %y : i32
    }
"""

CALLS = """
    func.func private @same(%x: i32) -> i32 { return %x : i32 }
    func.func private @unused(%x: i32) -> i32 { return %x : i32 }
    func.func @f() -> i32 {
      %one = arith.constant 1 : i32
      %0 = call @same(%one) : (i32) -> i32
      return %0 : i32
    }
"""


def parse(text):
    context = Context()
    context.allow_unregistered_dialects = True
    return Module.parse(text, context)


def solve(root, *analyses):
    solver = DataFlowSolver()
    loaded = [solver.load(analysis) for analysis in analyses]
    solver.run(root)
    return loaded


def returned(function):
    return function.body.blocks[-1].terminator.operands[0]


def test_the_documented_example():
    page = Path(__file__).parents[2] / "docs" / "dataflow.md"
    (example,) = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    names = {"__name__": "example"}
    exec(example, names)
    assert names["parity"][names["returned"][0]].is_even


def test_dead_code_alone_knows_only_constant_ops():
    module = parse(CHOICE)
    (dead_code,) = solve(module, DeadCodeAnalysis)
    assert all(map(dead_code.is_live, module.body.operations[0].body))


def test_constants_and_dead_code_sharpen_each_other():
    module = parse(CHOICE)
    dead_code, constants = solve(module, DeadCodeAnalysis, ConstantPropagation)
    entry, other, join = module.body.operations[0].body
    assert [dead_code.is_live(block) for block in (entry, other, join)] == [True, False, True]
    assert dead_code.is_edge_live(entry, join) and not dead_code.is_edge_live(entry, other)
    assert constants[join.arguments[0]].attribute.value == 2
    assert constants[entry.arguments[0]] == ConstantValue()
    assert constants[other.first_op.result] is None


def test_the_ir_is_left_as_it_was():
    module = parse(CHOICE)
    before = str(module)
    solve(module, ConstantPropagation)
    assert str(module) == before
    assert returned(module.body.operations[0]).constant is None


def test_calls():
    module = parse(CALLS)
    dead_code, constants = solve(module, DeadCodeAnalysis, ConstantPropagation)
    same, unused, f = module.body.operations
    assert constants[returned(same)].attribute.value == constants[returned(f)].attribute.value == 1
    assert not dead_code.is_live(unused.entry_block)


def test_a_callee_outside_the_root_is_unknown():
    function = parse(CALLS).body.operations[2]
    (constants,) = solve(function, ConstantPropagation)
    assert constants[returned(function)] == ConstantValue()


@pytest.mark.parametrize(
    "extra",
    [
        '"demo.mention"() {it = [@same]} : () -> ()',
        '"demo.maybe_a_table"() ({}) : () -> ()',
        "func.func @g(%y: i32) { %0 = call @same(%y) : (i32) -> i32 return }",
    ],
)
def test_other_callers_make_arguments_unknown(extra):
    module = parse(CALLS + extra)
    (constants,) = solve(module, ConstantPropagation)
    assert constants[returned(module.body.operations[0])] == ConstantValue()


def test_an_unknown_way_out_makes_results_unknown():
    module = parse(
        """
        func.func private @g(%c: i1) -> i32 {
          %one = arith.constant 1 : i32
          cf.cond_br %c, ^plain, ^strange
        ^plain:
          return %one : i32
        ^strange:
          "demo.leave"() : () -> ()
        }
        func.func @f(%c: i1) -> i32 { %0 = call @g(%c) : (i1) -> i32 return %0 : i32 }
        """
    )
    (constants,) = solve(module, ConstantPropagation)
    assert constants[returned(module.body.operations[1])] == ConstantValue()


def test_a_cycle_in_a_graph_region_is_unknown():
    module = parse(
        """
        func.func private @same(%x: i32) -> i32 { return %x : i32 }
        %one = arith.constant 1 : i32
        %cycle = arith.addi %cycle, %one : i32
        %0 = func.call @same(%one) : (i32) -> i32
        %1 = func.call @same(%cycle) : (i32) -> i32
        """
    )
    (constants,) = solve(module, ConstantPropagation)
    assert constants[returned(module.body.operations[0])] == ConstantValue()


class Origins(frozenset):
    def join(self, other):
        return Origins(self | other)


class VariableInputs(SparseForwardAnalysis[Origins]):
    """The arguments on which a value depends. A constant depends on none."""

    def __init__(self, solver):
        super().__init__(solver)
        self.constants = solver.load(ConstantPropagation)

    def unknown(self, value):
        return Origins([value])

    def transfer(self, op, operands):
        if (constant := self.constants[op.result]) is None:
            return [None]
        return [Origins() if constant.attribute is not None else Origins(frozenset().union(*operands))]


def test_one_analysis_builds_on_another():
    module = parse(
        """
        func.func @f(%x: i32, %y: i32) -> i32 {
          %zero = arith.subi %x, %x : i32
          %0 = arith.addi %zero, %y : i32
          return %0 : i32
        }
        """
    )
    (inputs,) = solve(module, VariableInputs)
    function = module.body.operations[0]
    assert inputs[returned(function)] == {function.arguments[1]}


def test_a_task_runs_again_when_what_it_read_changes():
    class DistanceToExit(DataFlowAnalysis):
        def initialize(self, root):
            self.distances = Facts(self.solver)
            for block in root.regions[0]:
                self.solver.schedule(self.visit, block)

        def visit(self, block):
            known = [distance for target in block.successors if (distance := self.distances[target]) is not None]
            if known or not block.successors:
                self.distances[block] = min(known, default=-1) + 1

    function = parse("func.func @f() { cf.br ^a ^a: cf.br ^b ^b: return }").body.operations[0]
    (analysis,) = solve(function, DistanceToExit)
    assert [analysis.distances[block] for block in function.body] == [2, 1, 0]


def test_misuse_is_reported():
    class TooFew(VariableInputs):
        def transfer(self, op, operands):
            return []

    module = parse(CHOICE)
    with pytest.raises(ValueError, match=r"TooFew\.transfer gave 0 states for 'arith\.constant'"):
        solve(module, TooFew)
    solver = DataFlowSolver()
    solver.run(module)
    with pytest.raises(RuntimeError, match="must be loaded before"):
        solver.load(DeadCodeAnalysis)
    with pytest.raises(RuntimeError, match="runs once"):
        solver.run(module)
