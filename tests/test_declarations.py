import inspect
import re
from collections.abc import Sequence
from typing import Annotated, TypeVar

import pytest

from dialecta import ir
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, OptionalOperand, Result, Results
from dialecta.passmanager import PassManager


class Demo(ext.Dialect, name="demo"):
    pass


class Colour(ext.Enum):
    red, green = range(2)
    dark_blue = 2, "dark blue"


class Access(ext.Flags):
    none, read, write, both = range(4)


class BoxType(Demo.Type, name="box", format="`<` $element (`,` `sizes` `=` `[` $sizes^ `]`)? `>`"):
    element: ir.Type
    sizes: Sequence[int] = ()

    def verify(self):
        if any(size < 0 for size in self.sizes):
            raise ValueError("a size is negative")


class TokenType(Demo.Type, name="token"):
    pass


class StyleAttr(Demo.Attribute, name="style", format="`<` struct(params) `>`"):
    colour: Colour
    access: Access = Access.none
    label: str | None = None

    def alias(self):
        return self.label


class TaggedAttr(Demo.Attribute, name="tagged"):
    tag: int
    type_: ext.SelfType


T = TypeVar("T")


class UpstreamStyleOp(Demo.Operation, name="upstream"):
    first: Operand[ir.IntegerType[32]]
    rest: Sequence[Operand[T]]
    maybe: Operand[T] | None
    size: ir.IntegerAttr
    out: Result[ir.F32Type | ir.F64Type]
    body: ir.Region


class Doubled(ext.Directive):
    @staticmethod
    def parse(parser):
        return parser.parse_integer() // 2

    @staticmethod
    def print(printer, op, half):
        printer.write(str(2 * half.value))


class EverythingOp(
    Demo.Operation,
    name="everything",
    directives=[Doubled],
    format="""
        $name `(` $inputs `)` (`mask` $mask^) : (`unmasked`)? (`fast` $fast^)? $colour custom<Doubled>($half)
        oilist(`style` $style | `token` $token | `steps` $steps)
        attr-dict `:` functional-type($inputs, $outputs) (`then` $body^)?
    """,
):
    outputs: Results[ir.Type]
    name: Attr[ext.SymbolNameAttr]
    inputs: Operands[ir.Type]
    colour: ext.EnumAttr[Colour]
    half: Attr[ext.I32Attr]
    mask: OptionalOperand[ext.I1] = None
    token: OptionalOperand[TokenType] = None
    fast: bool = False
    style: StyleAttr | None = None
    steps: Attr[ir.DenseI64ArrayAttr] = ext.attribute(default=[1], stored=False)
    body: ir.Region


class UnboxOp(Demo.Operation, name="unbox", traits=[ext.Pure], format="$box prop-dict attr-dict `:` type($box)"):
    box: Operand[BoxType]
    index: Attr[ext.IndexAttr] = 0
    element: Result[Annotated[ir.Type, ext.TypeFrom("box", lambda box: BoxType(box).element, "it is the element")]] = (
        ext.result(infer_type=True)
    )


class YieldOp(Demo.Operation, name="yield", traits=[ext.ReturnLike, ext.Pure], format="attr-dict"):
    pass


class ScopeOp(Demo.Operation, name="scope", traits=[ext.ImplicitTerminator(YieldOp)], format="$body attr-dict"):
    body: ir.Region


@pytest.fixture(autouse=True)
def loaded(context):
    Demo.load()


VALUES = '%i, %b, %t, %x = "my.values"() : () -> (i32, i1, !demo.token, !demo.box<f32>)\n'


def last_line(text):
    module = ir.Module.parse(VALUES + text)
    generic = module.operation.get_asm(print_generic_op_form=True)
    assert str(ir.Module.parse(generic)) == str(module)
    return " ".join(str(module.body.operations[-1]).replace("%0#", "%").split())


@pytest.mark.parametrize(
    "line",
    [
        "demo.everything @a() unmasked red 2 : () -> ()",
        '%1 = demo.everything @a(%0, %1) mask %1 fast "dark blue" 8 {extra} : (i32, i1) -> f32',
        "demo.everything @a() unmasked green 0 style <colour = red, access = both> token %2 steps [2, 3] : () -> ()",
        "demo.everything @a() unmasked red 2 : () -> () then { demo.yield }",
        "%1 = demo.unbox %3 : <f32>",
        "%1 = demo.unbox %3 <{index = 2 : index}> {extra} : <f32>",
        "demo.scope { }",
    ],
)
def test_formats_round_trip(line):
    written = re.sub(r"(?<!^)%(\d)", lambda match: "%" + "ibtx"[int(match[1])], line)
    assert last_line(written) == line


def test_clauses_in_any_order_and_defaults_left_out():
    assert last_line("demo.everything @a() unmasked red 2 steps [1] token %t : () -> ()").endswith(
        "2 token %2 : () -> ()"
    )


@pytest.mark.parametrize(
    "text",
    ["!demo.token", "!demo.box<!demo.box<i1>, sizes = [1, 2]>", "#demo.style<colour = green>", "#demo.tagged<4> : i8"],
)
def test_types_and_attributes_round_trip(text):
    assert str((ir.Type if text[0] == "!" else ir.Attribute).parse(text)) == text


def test_a_spelling_that_is_no_keyword_is_quoted():
    style = StyleAttr.get(Colour.dark_blue)
    assert str(style) == '#demo.style<colour = "dark blue">'
    assert ir.Attribute.parse(str(style)) == style


def test_parameters_and_aliases():
    style = StyleAttr.get(Colour.red, Access.read | Access.write, label="bold")
    assert style == ir.Attribute.parse('#demo<style<label = "bold", access = read | write, colour = red>>')
    assert (style.access, TaggedAttr.get(1, ir.IndexType.get()).type) == (Access.both, ir.IndexType.get())
    assert str(ir.Operation.create("my.op", attributes={"a": style})).startswith("#bold = #demo.style<colour = red")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("!t = !demo.box<i1, sizes = [-1]>", "a size is negative"),
        ("!t = !demo.bx", "unknown  type `bx` in dialect `demo`; did you mean 'box'?"),
        ("#a = #demo.style<access = read>", "struct is missing required parameter: colour"),
        ("demo.everything @a() unmasked pink 2 : () -> ()", "red, green, dark blue"),
        ("demo.everything @a(%i) unmasked red 2 : () -> ()", "got 1 operands and 0 types"),
        ("demo.everything @a() unmasked red 2 token %t token %t : () -> ()", "clause can appear at most once"),
        ('"demo.unbox"(%i) : (i32) -> f32', "operand #0 must be BoxType, but got 'i32'"),
        ('"demo.unbox"(%x) : (!demo.box<f32>) -> i32', "failed to verify that it is the element"),
        ('"demo.unbox"() : () -> f32', "requires a single operand"),
        ('"demo.unbox"(%x) <{index = 1}> : (!demo.box<f32>) -> f32', "failed to satisfy constraint: index attribute"),
        (
            '"demo.upstream"(%i) ({}) {size = 1} : (i32) -> f32',
            "requires dense i32 array attribute 'operandSegmentSizes'",
        ),
        ('"demo.scope"() ({ "my.end"() : () -> () }) : () -> ()', "expects regions to end with 'demo.yield'"),
        ("demo.upstream", "has no custom assembly form"),
    ],
)
def test_errors_follow_from_the_declaration(text, message):
    with pytest.raises(ir.MLIRError, match=re.escape(message)):
        ir.Module.parse(VALUES + text)


def test_builders_and_accessors():
    module = ir.Module.parse(VALUES)
    number, flag, token, box = module.body.operations[0].results
    with ir.InsertionPoint(module.body):
        op = UpstreamStyleOp(number, [flag, flag], ir.IntegerAttr.get(number.type, 1), ir.F64Type.get(), maybe=flag)
        everything = EverythingOp([], "a", [number], Colour.green, 3, token=token, fast=True)
        assert UnboxOp(box).element.type == ir.F32Type.get()
    assert (op.first, list(op.rest), op.maybe) == (number, [flag, flag], flag)
    op.rest, op.maybe = [token], None
    assert (list(op.operands), op.maybe) == ([number, token], None)
    assert (everything.name.value, everything.operation.name, everything.fast) == ("a", "demo.everything", True)
    assert (everything.mask, everything.style, list(everything.steps)) == (None, None, [1])
    del everything.fast
    assert "fast" not in everything.attributes and module.operation.verify()
    op.maybe = flag
    with pytest.raises(ir.MLIRError, match=re.escape("all of {rest, maybe} have same type")):
        op.verify()


def declare(source):
    class Scratch(ext.Dialect, name="scratch"):
        pass

    exec(source, {**globals(), "Scratch": Scratch})
    Scratch.check()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("class Bad(ext.Operation, name='a'): pass", "an op needs a dialect"),
        ("class Mixin: pass\nclass Bad(Scratch.Operation, Mixin, name='a'): pass", "needs `__slots__ = ()`"),
        ("class Bad(Scratch.Operation, name='a'): x: int", "in the field 'x', <class 'int'> is not a class of types"),
        ("class Bad(Scratch.Operation, name='a'): x: 'Missing'", "cannot evaluate its annotations"),
        ("class Bad(Scratch.Operation, name='a'): operands: Operand", "call it 'operands_'"),
        ("class Bad(Scratch.Operation, name='a', traits=[int]): pass", "is not a trait"),
        ("class Bad(Scratch.Operation, name='a', format='$y attr-dict'): pass", "$y is not a field"),
        ("class Bad(Scratch.Operation, name='a', format='$x'): x: Operand", "'attr-dict' is missing"),
        ("class Bad(Scratch.Operation, name='a', format='$x attr-dict'): x: Operand", "nothing gives the type of $x"),
        ("class Bad(Scratch.Operation, name='a', format='(`a`)? attr-dict'): pass", "needs exactly one anchor"),
        ("class Bad(Scratch.Operation, name='a', format='custom<X>() attr-dict'): pass", "custom<X> is not among"),
        ("class Bad(Scratch.Operation, name='a', format='type() attr-dict'): pass", "'type' takes 1 argument"),
        ("class Bad(Scratch.Type, name='a', format='`<` `>`'): x: int", "$x is missing"),
        (
            "class A(Scratch.Operation, name='a'): pass\nclass Bad(Scratch.Operation, name='a'): pass",
            "declared already",
        ),
        ("class Bad(Scratch.Operation, name='a'): pass\next.value_builder(Bad)", "do not fit value_builder"),
        ("@ext.pattern\ndef Bad(op: UnboxOp, other: UnboxOp): pass", "'other' is not an operand of UnboxOp"),
    ],
)
def test_a_mistake_is_reported_against_its_class(source, message):
    with pytest.raises(ext.DeclarationError, match=f"Bad: .*{re.escape(message)}"):
        declare(source)


def test_a_fault_in_a_hook_becomes_a_located_error(context):
    class Faulty(ext.Dialect, name="faulty"):
        pass

    class FaultyOp(Faulty.Operation, name="op", format="attr-dict"):
        def verify_invariants(self):
            return self.operands[3]

    Faulty.load()
    with pytest.raises(ir.MLIRError, match=r'"-":2:1: .faulty.op. op failed to verify: IndexError') as raised:
        ir.Module.parse("\nfaulty.op")
    assert isinstance(raised.value.__cause__, IndexError)


class Costed(ext.OpInterface):
    def cost(self):
        return 1


@pytest.mark.parametrize("extension_first", [True, False])
def test_an_extension_adds_ops_patterns_and_interfaces_whichever_loads_first(extension_first):
    extension = ext.Extension("demo")

    class NothingOp(Demo.Operation, name="nothing", extension=extension, format="attr-dict"):
        pass

    @ext.pattern(group=extension)
    def empty_scope(op: ScopeOp):
        return NothingOp()

    @extension.implements(Costed, ScopeOp)
    class ScopeCost(ext.Model[ScopeOp], Costed):
        def cost(self):
            return len(self.op.regions) + 10

    assert not ir.Context.current.is_registered_operation("demo.nothing")
    with ir.Context():
        for loadable in (extension, Demo)[:: 1 if extension_first else -1]:
            loadable.load()
        module = ir.Module.parse("demo.nothing demo.scope {}")
        assert [costed and costed.cost() for costed in map(Costed.of, module.body)] == [None, 11]
        PassManager.parse("builtin.module(canonicalize)").run(module.operation)
        assert [op.name for op in module.body] == ["demo.nothing"] * 2


def test_a_notebook_cell_may_run_again():
    for spelling in ("first", "second"):

        class Cell(ext.Dialect, name="cell"):
            pass

        class AnyOp(Cell.Operation, name="any", format=f"`{spelling}` $x attr-dict"):
            x: ext.Attribute

        assert str(inspect.signature(AnyOp)) == "(x, *, loc=None, ip=None)"
        Cell.load()
        assert isinstance(ir.Module.parse(f"cell.any {spelling} [1]").body.operations[0], AnyOp)


def test_upstream_s_defaults_and_parameter_constraints():
    class Mine(ext.Dialect, name="mine"):
        pass

    class ArrayType(Mine.Type, name="array"):
        element: ir.IntegerType[32] | ir.IntegerType[64]
        length: ir.IntegerAttr

    class MakeOp(Mine.Operation, name="make"):
        label: ir.StringAttr = ext.attribute(default_factory=lambda: ir.StringAttr.get("none"))
        free: Result[ir.Type] = ext.result(default_factory=ir.IndexType.get)
        fixed: Result[ArrayType[ir.IntegerType[32], ir.IntegerAttr[ir.IntegerType[32], 3]]] = ext.infer_result()

    Mine.load(reload=True)
    assert list(Mine.operations) == [MakeOp]
    assert '<{label = "none"}> : () -> (index, !mine.array<i32, 3 : i32>)' in str(MakeOp())
    with pytest.raises(ir.MLIRError, match="failed to verify 'element'"):
        ir.Type.parse("!mine.array<i8, 3>")


def test_an_op_that_derives_from_a_used_one_has_its_own_builder():
    class Family(ext.Dialect, name="family"):
        pass

    class Parent(Family.Operation, name="parent"):
        x: Attr[ext.I32Attr]

    Parent(1)

    class Child(Parent, name="child"):
        y: Attr[ext.I32Attr]

        def __init__(self):
            super().__init__(4, 5)

    assert (Child().y.value, Parent(2).x.value, Child().x.value) == (5, 2, 4)
