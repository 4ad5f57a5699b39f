"""The six caster rules, each in a fresh interpreter, since registration is for the whole process."""

import textwrap

import pytest

PRELUDE = """
import sys
from dialecta.ir import *
from dialecta.passmanager import PassManager
Context().__enter__(); Location.unknown().__enter__()
HANDLE = '!transform.op<"foo.bar">'
SOURCE = '''
func.func @f(%x: i32, %h: !transform.op<"foo.bar">) -> i32 {
  %0 = arith.subi %x, %x : i32
  %1 = arith.addi %x, %0 overflow<nsw> : i32
  %2 = arith.muli %1, %1 : i32
  return %2 : i32
}'''
def loaded(prefix): return sorted(name for name in sys.modules if name.startswith(prefix))
def raises(kind, action):
    try: action()
    except kind as error: return str(error)
    raise AssertionError("nothing was raised")
"""


@pytest.fixture
def check(fresh_python):
    return lambda code: fresh_python(PRELUDE + textwrap.dedent(code))


def test_1_builtins_are_always_concrete(check):
    check("""
        assert type(Type.parse("tensor<2xf32>").element_type) is F32Type
        assert [type(item) for item in Attribute.parse('[1, "a"]')] == [IntegerAttr, StringAttr]
        assert loaded("dialect_") == []
    """)


def test_2_a_caster_exists_only_after_its_import(check):
    check("""
        module = Module.parse(SOURCE)
        list(module.operation.walk()), str(module), PassManager.parse("any(canonicalize)").run(module.operation)
        assert repr(Type.parse(HANDLE).maybe_downcast()) == f"Type({HANDLE})"
        assert loaded("dialecta.dialects.") == ["dialecta.dialects.ext"]
        from dialecta.dialects import transform
        assert repr(Type.parse(HANDLE)) == f"OperationType({HANDLE})"
        function = module.body.operations[0]
        handed_out = [function.arguments[1].type, function.type.inputs[1], function.arguments.types[1],
                      TypeAttr.get(Type.parse(HANDLE)).value, TupleType.get_tuple([Type.parse(HANDLE)]).get_type(0)]
        assert {type(item) for item in handed_out} == {transform.OperationType}
    """)


def test_3_the_plain_object_works_and_says_what_to_import(check):
    check("""
        plain = Type.parse(HANDLE)
        assert "from dialecta.dialects import transform" in raises(AttributeError, lambda: plain.operation_name)
        from dialect_transform import OperationType
        cast = OperationType(plain)
        assert cast.operation_name == "foo.bar" and cast == plain == cast and {plain: 1}[cast] == 1
        assert FunctionType.get([cast], []) is FunctionType.get([plain], [])
        assert "Cannot cast" in raises(ValueError, lambda: OperationType(IndexType.get()))
    """)


def test_4_op_classes_need_no_import_and_replacing_one_changes_only_what_is_handed_out(check):
    check("""
        module = Module.parse(SOURCE)
        block = module.body.operations[0].entry_block
        MulIOp = type(plain := block.operations[2])
        assert MulIOp.__name__ == "MulIOp" and plain.lhs is plain.rhs

        class Square(MulIOp):
            def __init__(self, value):
                super().__init__(value, value)

        assert "already registered" in raises(RuntimeError, lambda: register_operation(object)(Square))
        register_operation(object, replace=True)(Square)
        assert {type(op) for op in (block.operations[2], plain.result.owner, plain.opview, list(block)[2])} == {Square}
        assert block.operations[2] == plain and type(block.operations[2].operation) is MulIOp
        with InsertionPoint(block.operations[3]):
            block.terminator.operands[0] = Square(plain).result
        assert module.operation.verify() and str(module).count("arith.muli") == 2
        assert "no installed plugin" in raises(IndexError, lambda: module.context.dialects["nowhere"])

        @register_dialect
        class Mine(Dialect):
            DIALECT_NAMESPACE = "arith"

        assert type(module.context.dialects.arith) is Mine
        assert "already registered" in raises(RuntimeError, lambda: register_dialect(Mine))
    """)


def test_5_no_output_depends_on_casters(check):
    check("""
        def outputs():
            module = Module.parse(SOURCE)
            before = str(module)
            PassManager.parse("builtin.module(canonicalize,cse)").run(module.operation)
            return before, str(module), module.operation.verify()

        plain, calls = outputs(), []

        @register_value_caster(IntegerType.static_typeid)
        class Symbolic(Value):
            def __init__(self, value):
                calls.append(value)
                super().__init__(value)
            def __eq__(self, other):
                return "an expression"

        register_type_caster(IntegerType.static_typeid)(lambda type: calls.append(type) or "not a type")
        from dialecta.dialects import arith, transform
        assert outputs() == plain and not calls
        op = Module.parse(SOURCE).body.operations[0].entry_block.operations[1]
        handed_out = [op.result, op.results[0], op.operands[0], *op.operands, op.lhs, op.block.arguments[0], arith.addi(op, op)]
        assert {type(value) for value in handed_out} == {Symbolic}
        assert op.overflowFlags.value == arith.IntegerOverflowFlags.nsw
        assert "already registered" in raises(RuntimeError, lambda: register_value_caster(IntegerType.static_typeid)(Symbolic))
        register_value_caster(IntegerType.static_typeid, replace=True)(lambda value: "replaced")
        assert op.result == "replaced"
    """)


def test_6_no_caster_costs_nothing_and_one_switch_turns_all_off(check):
    check("""
        accessors = lambda: [Value.type.fget, Operation.result.fget, OpOperandList.__iter__, Block.__iter__]
        before = accessors()
        function = Module.parse(SOURCE).body.operations[0]
        assert accessors() == before and not any(hasattr(item, "__wrapped__") for item in before)

        from dialecta.dialects import arith, transform
        register_value_caster(IntegerType.static_typeid)(lambda value: "cast")
        register_operation(object, replace=True)(type("Mine", (type(function),), {}))
        register_attribute_builder("CmpIPredicateAttr")(lambda value, context: IntegerAttr.get(IntegerType.get_signless(64), 9))
        for casters in (True, False):
            with Context(casters=casters), Location.unknown():
                function = Module.parse(SOURCE).body.operations[0]
                one = arith.ConstantOp(IndexType.get(), 1)
                seen = [type(function).__name__, type(function.arguments[0]).__name__, type(Type.parse(HANDLE)).__name__,
                        arith.CmpIOp(0, one, one).predicate.value]
                assert seen == (["Mine", "str", "OperationType", 9] if casters else ["FuncOp", "BlockArgument", "Type", 0])
    """)


def test_5_what_a_plugins_pass_runs_sees_no_casters(fresh_python):
    printed = fresh_python("""
        from dialecta.ir import *
        from dialecta.passmanager import Pass, PassManager

        def look(op):
            print(type(op.body.operations[0].result).__name__)

        class Outer(Pass, name="outer"):
            def run(self, op):
                inner = PassManager()
                inner.add(look)
                self.run_pipeline(inner, op)

        get_dialect_registry().add_pass(Outer)

        @register_value_caster(IntegerType.static_typeid)
        class Number(Value): ...

        with Context():
            manager = PassManager.parse("builtin.module(outer)")
            manager.add(look)
            manager.run(Module.parse("%0 = arith.constant 1 : i8").operation)
    """)
    assert printed.split() == ["OpResult", "Number"]
