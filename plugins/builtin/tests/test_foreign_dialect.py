"""Every pass works on a dialect that it has never heard of, through interfaces alone."""

import re

import pytest

from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EffectKind, MemorySlot, Operand, Operands, RegionSuccessor, Result
from dialecta.ir import Block, Context, FlatSymbolRefAttr, IntegerAttr, Module, Region, StringAttr, Type
from dialecta.passmanager import PassManager


class Toy(ext.Dialect, name="toy"):
    allows_inlining = True

    @classmethod
    def materialize_constant(cls, value, type):
        return Number(type, value)

    @classmethod
    def build_branch(cls, target, operands):
        return Jump(operands, target)


class Number(Toy.Operation, name="number", traits=[ext.ConstantLike, ext.Pure], format="$value attr-dict"):
    out: Result[ext.I64]
    value: Attr[ext.I64Attr]


class Plus(Toy.Operation, name="plus", traits=[ext.Pure], format="operands attr-dict"):
    out: Result[ext.I64]
    lhs: Operand[ext.I64]
    rhs: Operand[ext.I64]

    def fold(self):
        if self.lhs.constant is None or self.rhs.constant is None:
            return None
        return IntegerAttr.get(self.out.type, self.lhs.constant.value + self.rhs.constant.value)


class Show(Toy.Operation, name="show", traits=[ext.HasEffects(EffectKind.WRITE)], format="$shown attr-dict"):
    shown: Operand[ext.I64]


class Def(Toy.Operation, ext.FunctionOpInterface, name="def", traits=[ext.IsolatedFromAbove, ext.Symbol]):
    sym_name: Attr[ext.SymbolNameAttr]
    function_type: Attr[ext.FunctionTypeAttr]
    sym_visibility: Attr[StringAttr | None] = ext.attribute(default=None)
    body: Region = ext.region()

    @classmethod
    def parse_custom(cls, parser, state):
        ext.parse_function(parser, state)

    def print_custom(self, printer):
        ext.print_function(printer, self)


class Give(Toy.Operation, name="give", traits=[ext.Pure, ext.ReturnLike], format="$given attr-dict"):
    given: Operand[ext.I64]


class Escape(Toy.Operation, name="escape", traits=[ext.IsTerminator], format="attr-dict"):
    """Leaves its function in a way that no interface describes."""


class Invoke(Toy.Operation, ext.CallOpInterface, name="invoke", format="$callee `(` $passed `)` attr-dict"):
    out: Result[ext.I64]
    callee: Attr[FlatSymbolRefAttr]
    passed: Operands[ext.I64]

    call_target = property(lambda self: self.callee)
    call_arguments = property(lambda self: self.passed)


class Lambda(
    Toy.Operation, ext.CallableOpInterface, name="lambda", traits=[ext.Pure], format="$body attr-dict `:` type($out)"
):
    out: Result[Type]
    body: Region = ext.region()

    callable_region = property(lambda self: self.body)
    argument_types = property(lambda self: self.out.type.inputs)
    result_types = property(lambda self: self.out.type.results)


class Apply(
    Toy.Operation, ext.CallOpInterface, name="apply", format="$callee `(` $passed `)` attr-dict `:` type($callee)"
):
    out: Result[ext.I64]
    callee: Operand[Type]
    passed: Operands[ext.I64]

    call_target = property(lambda self: self.callee)
    call_arguments = property(lambda self: self.passed)


class Branching(Toy.Operation, ext.BranchOpInterface, traits=[ext.Pure, ext.IsTerminator]):
    """Passes the same values to every successor."""

    def successor_operands(self, index):
        return self.passed

    def set_successor_operands(self, index, values):
        self.passed = values


class Jump(Branching, name="jump", format="$target `(` $passed `)` attr-dict"):
    passed: Operands[ext.I64]
    target: Block


class IfZero(Branching, name="if_zero", format="$tested $zero $other `(` $passed `)` attr-dict"):
    tested: Operand[ext.I64]
    passed: Operands[ext.I64]
    zero: Block
    other: Block

    def known_successor(self, constants):
        return None if constants[0] is None else self.successors[constants[0].value != 0]


class Repeat(
    Toy.Operation,
    ext.LoopLikeOpInterface,
    ext.RegionBranchOpInterface,
    name="repeat",
    traits=[ext.RecursiveMemoryEffects],
    format="$first $body attr-dict",
):
    """Runs its body at least once, each time on what it gave before."""

    out: Result[ext.I64]
    first: Operand[ext.I64]
    body: Region = ext.region(blocks=1)

    def successor_regions(self, source):
        again = RegionSuccessor(self.body, self.body.entry.arguments)
        return [again] if source is None else [again, RegionSuccessor(None, self.results)]

    def entry_operands(self, successor):
        return [self.first]


class Variable(Toy.Operation, ext.PromotableAllocationOpInterface, name="var", format="attr-dict"):
    out: Result[ext.I64]

    def promotable_slots(self):
        return [MemorySlot(self.out, self.out.type)]

    def default_value(self, slot):
        return Number(slot.element_type, 0).out


class Get(Toy.Operation, ext.PromotableMemOpInterface, name="get", format="$address attr-dict"):
    out: Result[ext.I64]
    address: Operand[ext.I64]

    def is_promotable(self, slot):
        return True


class Set(Toy.Operation, ext.PromotableMemOpInterface, name="set", format="$address `=` $stored attr-dict"):
    address: Operand[ext.I64]
    stored: Operand[ext.I64]

    def is_promotable(self, slot):
        return self.stored != slot.pointer

    def stored_value(self, slot):
        return self.stored


def after(pipeline, text, **printing):
    with Context():
        Toy.load()
        module = Module.parse(text)
        PassManager.parse(f"builtin.module({pipeline})").run(module)
        return module.operation.get_asm(**printing)


def check(pipeline, text, expected):
    assert after(pipeline, text) == after("", expected)


TWO_WAYS = """
    toy.def private @two_ways(%x: i64) -> i64 {
      toy.if_zero %x ^zero ^other()
    ^zero:
      toy.show %x
      toy.give %x
    ^other:
      %sum = toy.plus %x, %x
      toy.give %sum
    }
"""


def test_inline():
    check(
        "inline",
        TWO_WAYS + "toy.def @f(%x: i64) -> i64 { %r = toy.invoke @two_ways(%x) toy.give %r }",
        """
        toy.def @f(%x: i64) -> i64 {
          toy.if_zero %x ^zero ^other()
        ^zero:
          toy.show %x
          toy.jump ^rest(%x)
        ^other:
          %sum = toy.plus %x, %x
          toy.jump ^rest(%sum)
        ^rest(%r: i64):
          toy.give %r
        }
        """,
    )


def test_inline_a_callable_value():
    check(
        "inline",
        """
        toy.def @f(%x: i64) -> i64 {
          %add_x = toy.lambda { ^body(%y: i64): %sum = toy.plus %y, %x toy.give %sum } : (i64) -> i64
          %0 = toy.apply %add_x(%x) : (i64) -> i64
          %1 = toy.apply %add_x(%0) : (i64) -> i64
          toy.give %1
        }
        """,
        "toy.def @f(%x: i64) -> i64 { %0 = toy.plus %x, %x %1 = toy.plus %0, %x toy.give %1 }",
    )


@pytest.mark.parametrize(
    "body",
    [
        "%r = toy.repeat %x { ^body(%y: i64): %0 = toy.invoke @two_ways(%y) toy.give %0 }",
        "%0 = toy.invoke @two_ways(%x) %r = toy.invoke @two_ways(%0, %0)",
        "%r = toy.invoke @escapes()",
    ],
    ids=["region of one block", "wrong arguments", "unknown way out"],
)
def test_inline_leaves_a_call(body):
    others = TWO_WAYS + "toy.def private @escapes() -> i64 { toy.escape }"
    assert after("inline", others + f"toy.def @f(%x: i64) -> i64 {{ {body} toy.give %r }}").count("toy.invoke") == 1


def test_inline_needs_a_branch_for_several_blocks(monkeypatch):
    monkeypatch.setattr(Toy, "build_branch", classmethod(lambda cls, target, operands: None))
    text = TWO_WAYS + "toy.def @f(%x: i64) -> i64 { %r = toy.invoke @two_ways(%x) toy.give %r }"
    check("inline", text, text)


def test_symbol_dce():
    check("symbol-dce", TWO_WAYS + "toy.def @f() { toy.escape }", "toy.def @f() { toy.escape }")


def test_sccp():
    text = """
        toy.def @f() -> i64 {
          %two = toy.number 2
          %zero = toy.number 0
          %kept = toy.repeat %two { ^body(%y: i64): %same = toy.plus %y, %zero toy.give %same }
          %r = toy.invoke @two_ways(%kept)
          toy.give %r
        }
    """
    result = after("sccp", TWO_WAYS + text).partition("@f")[2]
    four = re.search(r"(%\d+) = toy.number 4", result)[1]
    assert result.endswith(f"toy.give {four}\n  }}\n}}\n")


def test_loop_invariant_code_motion():
    check(
        "loop-invariant-code-motion",
        """
        toy.def @f(%x: i64) -> i64 {
          %r = toy.repeat %x { ^body(%y: i64): toy.show %x %0 = toy.plus %x, %x %1 = toy.plus %0, %y toy.give %1 }
          toy.give %r
        }
        """,
        """
        toy.def @f(%x: i64) -> i64 {
          %0 = toy.plus %x, %x
          %r = toy.repeat %x { ^body(%y: i64): toy.show %x %1 = toy.plus %0, %y toy.give %1 }
          toy.give %r
        }
        """,
    )


def test_mem2reg_with_a_pointer_in_another_slot():
    check(
        "mem2reg",
        """
        toy.def @f(%x: i64) -> i64 {
          %variable = toy.var
          %pointer = toy.var
          toy.set %pointer = %variable
          toy.if_zero %x ^set ^skip()
        ^set:
          %target = toy.get %pointer
          toy.set %target = %x
          toy.jump ^join()
        ^skip:
          toy.jump ^join()
        ^join:
          %r = toy.get %variable
          toy.give %r
        }
        """,
        """
        toy.def @f(%x: i64) -> i64 {
          %zero = toy.number 0
          toy.if_zero %x ^set ^skip()
        ^set:
          toy.jump ^join(%x)
        ^skip:
          toy.jump ^join(%zero)
        ^join(%r: i64):
          toy.give %r
        }
        """,
    )


def test_cse_canonicalize_and_casts():
    check(
        "reconcile-unrealized-casts,cse,canonicalize",
        """
        toy.def @f(%x: i64) -> i64 {
          %float = builtin.unrealized_conversion_cast %x : i64 to f64
          %back = builtin.unrealized_conversion_cast %float : f64 to i64
          %one = toy.number 1
          %two = toy.plus %one, %one
          %0 = toy.plus %x, %two
          %1 = toy.plus %back, %two
          toy.show %0
          toy.give %1
        }
        """,
        "toy.def @f(%x: i64) -> i64 { %two = toy.number 2 %0 = toy.plus %x, %two toy.show %0 toy.give %0 }",
    )


def test_strip_debuginfo():
    text = after("strip-debuginfo", TWO_WAYS, enable_debug_info=True, use_local_scope=True)
    assert set(re.findall(r"loc\(.*?\)", text)) == {"loc(unknown)"}
