"""`ConversionPass`, and the conversions of functions, branches and regions. Programs run before and after."""

import re

import pytest

import dialect_arith as arith
import dialect_complex as complex
from dialect_scf.to_cf import SCF_TO_CF
from dialecta.execution_engine import compile_module
from dialecta.ir import ComplexType, Context, F32Type, F64Type, FunctionType, Location, MLIRError, Module, Operation
from dialecta.passmanager import ConversionPass, GreedyPass, PassManager
from dialecta.rewrite import (
    NoMatchError,
    PatternGroup,
    TypeConverter,
    pattern,
    populate_function_conversions,
    populate_region_conversions,
)


def transformed(source, pass_):
    module, manager = Module.parse(source), PassManager("builtin.module")
    manager.add(pass_)
    manager.run(module.operation)
    return str(module)


class Structural(ConversionPass):
    groups = (populate_function_conversions, populate_region_conversions)


class Widen(Structural):
    def type_converter(self, context):
        converter = TypeConverter()
        converter.add_conversion(lambda type: F64Type.get() if isinstance(type, F32Type) else type)
        converter.add_target_materialization(lambda types, values: arith.ExtFOp(types[0], values[0]))
        converter.add_source_materialization(lambda types, values: arith.TruncFOp(types[0], values[0]))
        return converter


class Split(Structural):
    def type_converter(self, context):
        converter = TypeConverter()
        converter.add_conversion(lambda type: [type.element_type] * 2 if isinstance(type, ComplexType) else type)
        converter.add_target_materialization(lambda types, values: [complex.ReOp(*values), complex.ImOp(*values)])
        converter.add_source_materialization(lambda types, values: complex.CreateOp(types[0], *values))
        return converter


# The bodies of `@work(%a: T, %n: i32, %b: T) -> T`, where `@mix` depends on the order of its arguments.
BODIES = {
    "call": "%r:3 = call @swap(%a, %n, %b) : (T, i32, T) -> (T, i32, T)  %s = MIX(%r#0, %r#2) return %s : T",
    "br": "cf.br ^next(%b, %n, %a : T, i32, T) ^next(%x: T, %k: i32, %y: T): %s = MIX(%x, %y) return %s : T",
    "cond_br": """cf.cond_br %odd, ^one(%a : T), ^two(%b, %n, %a : T, i32, T)
        ^one(%x: T): return %x : T
        ^two(%y: T, %k: i32, %z: T): %s = MIX(%y, %z) cf.br ^one(%s : T)""",
    "switch": """cf.switch %n : i32, [default: ^one(%a : T), 1: ^two(%a, %b : T, T), 2: ^none, 3: ^two(%b, %a : T, T)]
        ^none: return %b : T
        ^one(%x: T): return %x : T
        ^two(%y: T, %z: T): %s = MIX(%y, %z) return %s : T""",
    "unreachable block": "return %a : T ^dead(%x: T): return %x : T",
    "for": """%r:2 = scf.for %i = %zero to %n step %one iter_args(%x = %a, %y = %b) -> (T, T) : i32 {
          %s = MIX(%x, %y) scf.yield %y, %s : T, T
        } return %r#1 : T""",
    "if": """%r:2 = scf.if %odd -> (T, T) { scf.yield %a, %b : T, T } else { scf.yield %b, %a : T, T }
        %s = MIX(%r#0, %r#1) return %s : T""",
    "while": """%r:3 = scf.while (%x = %a, %i = %zero) : (T, i32) -> (i32, T, T) {
          %more = arith.cmpi slt, %i, %n : i32
          scf.condition(%more) %i, %x, %b : i32, T, T
        } do { ^body(%j: i32, %y: T, %z: T):
          %s = MIX(%y, %z) %next = arith.addi %j, %one : i32
          scf.yield %s, %next : T, i32
        } return %r#1 : T""",
    "index_switch": """%i = arith.index_cast %n : i32 to index
        %r = scf.index_switch %i -> T case 1 { scf.yield %b : T } case 2 { %s = MIX(%a, %b) scf.yield %s : T }
        default { scf.yield %a : T } return %r : T""",
    "execute_region": """%r = scf.execute_region -> T {
          cf.cond_br %odd, ^one(%a : T), ^two(%b : T)
          ^one(%x: T): scf.yield %x : T
          ^two(%y: T): %s = MIX(%y, %a) cf.br ^one(%s : T)
        } return %r : T""",
}
PROGRAM = """
func.func private @mix(%x: T, %y: T) -> T { %0 = ADD %x, %x : T %1 = ADD %0, %y : T return %1 : T }
func.func private @swap(%x: T, %n: i32, %y: T) -> (T, i32, T) { return %y, %n, %x : T, i32, T }
func.func private @work(%a: T, %n: i32, %b: T) -> T {
  %zero = arith.constant 0 : i32 %one = arith.constant 1 : i32 %odd = arith.trunci %n : i32 to i1
  BODY
}
func.func @main(%n: i32) -> (f64, f64) { INPUTS %r = call @work(%a, %n, %b) : (T, i32, T) -> T OUTPUTS return %p, %q : f64, f64 }
"""
WORDS = {
    Widen: {
        "ADD": "arith.addf",
        "INPUTS": "%a = arith.constant 1.5 : T %b = arith.constant 10.0 : T",
        "OUTPUTS": "%p = arith.extf %r : T to f64 %q = arith.negf %p : f64",
        "T": "f32",
    },
    Split: {
        "ADD": "complex.add",
        "INPUTS": "%a = complex.constant [1.5, 3.0] : T %b = complex.constant [10.0, 700.0] : T",
        "OUTPUTS": "%p = complex.re %r : T %q = complex.im %r : T",
        "T": "complex<f64>",
    },
}


@pytest.mark.parametrize("kind", WORDS)
@pytest.mark.parametrize("name", BODIES)
def test_structural_conversions_keep_results(kind, name):
    body = re.sub(r"MIX(\(.*?\))", r"func.call @mix\1 : (T, T) -> T", BODIES[name])
    source = PROGRAM.replace("BODY", body)
    for word, text in WORDS[kind].items():
        source = source.replace(word, text)
    with Context():
        converted = transformed(source, kind())
        before, after = compile_module(source), compile_module(converted)
    assert [after.main(n) for n in range(5)] == [before.main(n) for n in range(5)]
    assert not [
        line
        for line in converted.splitlines()
        if WORDS[kind]["T"] in line and not re.search(r"arith\.|complex\.", line)
    ]


def test_attributes_of_arguments_follow_their_parts():
    with Context():
        text = transformed("func.func private @f(complex<f32> {x.a}, i1 {x.b}) -> (complex<f32> {x.c})", Split())
    assert "@f(f32 {x.a}, f32 {x.a}, i1 {x.b}) -> (f32 {x.c}, f32 {x.c})" in text


def test_a_type_may_convert_to_nothing():
    class Drop(Structural):
        def type_converter(self, context):
            converter = TypeConverter()
            converter.add_conversion(lambda type: [] if isinstance(type, F32Type) else type)
            return converter

    source = """func.func @f(%x: f32, %c: i1) -> (f32, i1) {
      %r = scf.if %c -> f32 { %y:2 = func.call @f(%x, %c) : (f32, i1) -> (f32, i1) scf.yield %y#0 : f32 } else { scf.yield %x : f32 }
      cf.cond_br %c, ^end(%r, %c : f32, i1), ^end(%x, %c : f32, i1)
      ^end(%z: f32, %d: i1): return %z, %d : f32, i1
    }"""
    with Context():
        text = transformed(source, Drop())
    assert "f32" not in text and "call @f(%arg0) : (i1) -> i1" in text


def test_an_indirect_call_follows_its_callee_s_type():
    class WidenSignatures(Widen):
        def type_converter(self, context):
            converter = super().type_converter(context)
            sides = lambda type: map(converter.convert_types, (type.inputs, type.results))  # noqa: E731
            converter.add_conversion(
                lambda type: FunctionType.get(*sides(type)) if isinstance(type, FunctionType) else None
            )
            return converter

    source = (
        "func.func @f(%g: (f32) -> f32, %x: f32) -> f32 { %0 = call_indirect %g(%x) : (f32) -> f32 return %0 : f32 }"
    )
    with Context():
        assert "call_indirect %arg0(%arg1) : (f64) -> f64" in transformed(source, WidenSignatures())


DOUBLING = PatternGroup("doubling")


@pattern(group=DOUBLING)
def double_by_subtraction(op: arith.AddIOp):
    if op.lhs is not op.rhs:
        raise NoMatchError("it adds two values")
    return arith.SubIOp(op.lhs, arith.SubIOp(arith.SubIOp(op.lhs, op.lhs), op.lhs))


class NoAdditions(ConversionPass, name="no-additions"):
    groups = (DOUBLING,)
    legal = (arith.SubIOp,)
    illegal = (arith.AddIOp,)


SUM = "func.func @f(%x: i8) -> i8 { %c = arith.constant 3 : i8\n%0 = arith.addi OPERANDS : i8 return %0 : i8 }"


def test_a_fold_is_kept_if_its_constant_is_legal():
    class WithConstants(NoAdditions):
        legal = (arith.SubIOp, "arith.constant")

    with Context():
        text = transformed(SUM.replace("OPERANDS", "%c, %c"), WithConstants())
    assert "arith.constant 6" in text and "subi" not in text


def test_a_fold_whose_constant_is_not_legal_is_undone():
    with Context():
        text = transformed(SUM.replace("OPERANDS", "%c, %c"), NoAdditions())
        assert text.count("arith.constant") == 1 and text.count("arith.subi") == 3
        assert compile_module(text).f(0) == 6


def test_a_failure_has_the_op_s_location_and_the_reason():
    with (
        Context(),
        pytest.raises(MLIRError, match=r"(?s):2:6.*failed to legalize operation 'arith.addi'.*it adds two values"),
    ):
        transformed(SUM.replace("OPERANDS", "%x, %c"), NoAdditions())


def test_a_full_conversion_refuses_ops_that_are_not_legal():
    class Full(NoAdditions):
        is_full = True
        legal = (arith.SubIOp, "builtin", "func")

    with Context(), pytest.raises(MLIRError, match=r"failed to legalize operation 'arith\.constant'"):
        transformed(SUM.replace("OPERANDS", "%x, %x"), Full())


def test_ops_that_are_legal_by_their_family_are_not_folded():
    class OnlyProducts(ConversionPass):
        legal, illegal = (Operation,), (arith.MulIOp,)

    with Context():
        assert "arith.addi" in transformed(SUM.replace("OPERANDS", "%c, %c"), OnlyProducts())


def test_a_lowering_s_group_serves_the_greedy_driver():
    class Flatten(GreedyPass):
        groups = (SCF_TO_CF,)

    source = """func.func @f(%n: i32) -> i32 {
      %zero = arith.constant 0 : i32 %one = arith.constant 1 : i32 %odd = arith.trunci %n : i32 to i1
      %r = scf.if %odd -> i32 { %two = arith.addi %one, %one : i32 scf.yield %two : i32 } else { scf.yield %n : i32 }
      %s = scf.for %i = %zero to %n step %one iter_args(%x = %r) -> i32 : i32 { %y = arith.addi %x, %i : i32 scf.yield %y : i32 }
      return %s : i32
    }"""
    with Context():
        text = transformed(source, Flatten())
        assert "scf." not in text and [compile_module(text).f(n) for n in (3, 4)] == [5, 10]


def test_the_head_of_a_block_takes_its_arguments_and_predecessors():
    with Context(), Location.unknown():
        module = Module.parse(
            "func.func @f(%x: i8) { cf.br ^a(%x : i8) ^a(%y: i8): %0 = arith.addi %y, %y : i8 cf.br ^a(%0 : i8) }"
        )
        entry, tail = module.body.operations[0].regions[0].blocks
        (argument,), (addition, branch) = tail.arguments, tail.operations
        head = tail.split_head(branch)
        assert (list(head), list(tail), argument.owner, list(tail.arguments)) == ([addition], [branch], head, [])
        assert (head.predecessors, tail.predecessors) == ([tail, entry], [])
