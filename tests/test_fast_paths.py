"""What is read from memory, verified by its outline or printed from a template is what the careful way gives."""

import re
from contextlib import ExitStack
from unittest import mock

import pytest
from hypothesis import given, settings, strategies as st

from dialecta import ir
from dialecta._analysis import verifier
from dialecta._support.source import Source
from dialecta._syntax import line_shapes, memory, op_parser, read_locations, read_operations
from dialecta._syntax.op_printer import OpPrinter
from dialecta.dialects import ext

values = st.sampled_from(["%a", "%a#1", "%a #1", "%a#0", "%b", "%b #1", "%b#1", "%0", "%wide", "%later"])
blocks = st.sampled_from(["^x", "^y", "^1"])
numbers = st.sampled_from(["0", "-0", "1", "-1", "007", "127", "128", "-128", "-129", "255", "256"])
lines = st.one_of(
    st.builds("%@ = arith.constant {} : {}".format, numbers, st.sampled_from(["i8", "i8", "i64", "i1"])),
    st.builds('"my.use"({}) : (i1) -> ()'.format, values),
    st.builds("%@ = arith.select {}, {}, {} : i1".format, values, values, values),
    st.builds('%@ = "my.use"({}, {}, {}, {}) : (i1, i1, i1, i1) -> i1'.format, values, values, values, values),
    st.builds("cf.br {}({} : i1)\n^@:".format, blocks, values),
    st.builds("cf.cond_br {}, {}({} : i1), {}({} : i1)\n^@:".format, values, blocks, values, blocks, values),
)
HEAD = """func.func @f(%0: i1, %wide: i1) {
%a:2 = "my.op"() : () -> (i1, i1)
%b:2 = "my.op"() : () -> (i1, i1)
"""
TAIL = '%later = "my.op"() : () -> i1\nreturn\n^x(%p: i1):\nreturn\n^y(%q: i1):\nreturn\n^1(%r: i1):\nreturn\n}'


def new_context():
    context = ir.Context()
    context.allow_unregistered_dialects = True
    return context


def outcome(text, context):
    """The text in three forms and the order of all uses, or the errors."""
    try:
        op = ir.Module.parse(text, context=context).operation
    except ir.MLIRError as error:
        return str(error)
    numbers = {inner: number for number, inner in enumerate(op.walk())}
    users = [[numbers[use.owner.operation] for use in result.uses] for inner in numbers for result in inner.results]
    forms = [{}, {"enable_debug_info": True}, {"enable_debug_info": True, "print_generic_op_form": True}]
    return [op.get_asm(assume_verified=True, **form) for form in forms], users


def careful_outcome(text):
    shortcuts = [(memory.Memory, "keep"), (OpPrinter, "_make_template"), (verifier, "_outline_in")]
    shortcuts += [(op_parser, "_typed_name"), (op_parser, "_plain_location")]
    shortcuts += [(read_locations, "_alias"), (read_locations, "_file_range")]
    with ExitStack() as stack:
        for owner, name in shortcuts:
            stack.enter_context(mock.patch.object(owner, name, lambda *_: None))
        return outcome(text, new_context())


def check(text, context=None):
    assert outcome(text, context or new_context()) == careful_outcome(text)


@given(st.lists(lines, min_size=4, max_size=25), st.sampled_from(["i1", "i8"]))
def test_random_lines(chosen, wide):
    body = "".join([line.replace("@", f"n{number}") + "\n" for number, line in enumerate(chosen)])
    check(HEAD.replace("%wide: i1", f"%wide: {wide}") + body + TAIL)


@pytest.mark.parametrize(
    "line", ['"my.use"({} #1) : (i1) -> ()', '"my.use"({} #1, %0, %wide, %c) : (i1, i1, i1, i1) -> ()']
)
def test_a_result_number_after_a_space(line):
    uses = "".join([line.format(name) + "\n" for name in ("%a", "%b", "%b")])
    check(HEAD + '%c = "my.op"() : () -> i1\n' + uses + TAIL)


def test_a_branch_to_a_missing_block_is_located():
    check(HEAD + "cf.br ^x(%0 : i1)\n^m:\ncf.br ^missing(%0 : i1)\n^n:\n" + TAIL)


PROGRAM = """#map = affine_map<(d0) -> (d0)>
!row = tensor<4xf32>
#here = loc("a.c":1:2 to :9)
func.func @f(%t: !row, %u: !row, %s: tensor<4x4xf32>, %m: memref<8x8xf32>, %n: index, %c: i1) -> f32 {
  %x = arith.constant 1.5 : f32 loc("a.c":3:4)
  %y = arith.constant 2.5 : f32 loc(#here)
  %z = arith.addf %x, %x : f32 loc(#later)
  %w = arith.addf %x, %y : f32 loc(fused[#here, "b.c":1:1])
  %r = call @f(%t, %u, %s, %m, %n, %c) : (!row, !row, tensor<4x4xf32>, memref<8x8xf32>, index, i1) -> f32
  %f = linalg.fill ins(%x : f32) outs(%t : !row) -> !row
  %v = linalg.matvec ins(%s, %t : tensor<4x4xf32>, !row) outs(%u : !row) -> !row loc("a.c":5:6)
  %e = tensor.empty() : tensor<4x4xf32> loc(unknown)
  %o = linalg.transpose ins(%e : tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) permutation = [1, 0]
  %g = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%t : !row) outs(%u : !row) {
  ^bb0(%in: f32, %out: f32):
    %p = arith.mulf %in, %out : f32
    linalg.yield %p : f32
  } -> !row
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %a = affine.load %m[%i, %j + 1] : memref<8x8xf32>
      %b = affine.load %m[%j, %j + 1] : memref<8x8xf32>
      affine.store %a, %m[%i - 1, symbol(%n)] : memref<8x8xf32>
    } {tag = distinct[0]<>}
  } {tag = distinct[1]<>} loc("a.c":7:8)
  %l:2 = scf.for %k = %n to %n step %n iter_args(%q = %x, %h = %y) -> (f32, f32) {
    scf.yield %h, %q : f32, f32
  }
  %d = scf.if %c -> (f32) {
    scf.yield %l#0 : f32
  } else {
    scf.yield %l#1 : f32
  }
  "my.op"(%c) ({
    "my.use"(%x) {note = "%x"} : (f32) -> ()
  }) : (i1) -> ()
  cf.cond_br %c, ^a(%x : f32), ^b
^a(%result: f32 loc("a.c":9:9)):
  return %result : f32
^b:
  cf.br ^a(%y : f32)
}
"""
LATER = '#later = loc(callsite("name"(#here) at #here))\n'
TOKENS = re.split(r"([%^#!@]?[\w.]+|\S)", PROGRAM[PROGRAM.index("func.func") :].replace("@f", "@g"))
ODD_TOKENS = ["", "%x#1", "%l#0", "%l#1#0", "%new", "^a#1", "99999999999", "{", "}", "\n", "// ", "f64", "loc", "#none"]


def mutated(changes):
    """The program, then a copy of its function in which some tokens are others."""
    tokens = [*TOKENS]
    for index, choice in changes:
        old = tokens[index]
        alike = sorted({token for token in TOKENS[1::2] if token[0] == old[:1] or (token + old).isdigit()})
        options = alike * 8 + ODD_TOKENS
        tokens[index] = options[choice % len(options)]
    return PROGRAM + "".join(tokens) + LATER


changes = st.lists(st.tuples(st.sampled_from(range(1, len(TOKENS), 2)), st.integers(0, 999)), min_size=1, max_size=2)


@settings(max_examples=120)
@given(changes)
def test_a_mutated_copy(chosen):
    check(mutated(chosen))


def counting_careful_reads():
    return mock.patch.object(read_operations, "OperationState", wraps=read_operations.OperationState)


def test_lines_that_all_differ_are_seldom_learned_and_do_not_slow_many_that_follow():
    unique = [f'%u{n} = "my.op"() {{id = {n}, name = "n{n}"}} : () -> tensor<{n}xf32>\n' for n in range(1000)]
    text = "".join([*unique, *[f'%s{n} = "my.op"() : () -> tensor<1000xf32>\n' for n in range(5000)]])
    with counting_careful_reads() as careful, mock.patch.object(line_shapes, "learn", wraps=line_shapes.learn) as learn:
        assert not isinstance(outcome(text, new_context()), str)
    assert learn.call_count < 250
    assert careful.call_count < 2500
    check(text)


def test_the_careful_parser_reads_little_of_a_second_copy():
    with mock.patch.object(line_shapes, "start_operation", wraps=line_shapes.start_operation) as careful:
        assert not isinstance(outcome(PROGRAM + LATER, new_context()), str)
        first = careful.call_count
        assert not isinstance(outcome(mutated([]), new_context()), str)
    assert careful.call_count - 2 * first == 3  # the function, the transposition, and the op with "%x" in a string


SIZED_LINES = [
    "%@ = affine.load %A[%i, %i + 1] : {A}",
    "affine.store %f, %A[%i, 0] : {A}",
    "linalg.matmul ins(%A, %B : {A}, {B}) outs(%C : {C})",
    "%@ = memref.cast %A : {A} to {B}",
    '%@ = "my.op"(%A) {{type = {A}}} : ({A}) -> {B}',
    '%@ = "my.op"(%A) {{note = "{A}"}} : ({A}) -> tuple<{A}>',
    '%@ = "my.op"(%A) : ({A}) -> !square',
    '%@ = "my.op"(%A) : ({A}) -> memref<2 x 2 x f32>',
    '%@ = "my.op"(%A, %B) : ({A}, {B}) -> {C}',
]
sizes = st.tuples(*[st.sampled_from(["2", "2", "3", "4", "?", "0", "9" * 19])] * 3)


@pytest.mark.parametrize("line", SIZED_LINES)
@settings(max_examples=10)
@given(st.lists(sizes, min_size=2, max_size=6))
def test_lines_that_differ_in_sizes(line, chosen):
    text = "!square = memref<2x2xf32>\n"
    for number, (m, n, k) in enumerate([("2", "2", "2"), ("2", "3", "4"), *chosen]):
        types = {"A": f"memref<{m}x{k}xf32>", "B": f"memref<{k}x{n}xf32>", "C": f"memref<{m}x{n}xf32>"}
        arguments = ", ".join([f"%{name}: {type}" for name, type in types.items()])
        text += f"func.func @f{number}({arguments}, %i: index, %f: f32) {{\n{line.format(**types)}\nreturn\n}}\n"
    check(text.replace("%@", "%result"))


def test_an_alias_means_what_this_file_says():
    context = new_context()
    for type in ("i32", "f64"):
        check(
            f'!t = {type}\n#a = 1 : index\n"my.op"() {{list = [#a], t = tuple<!t>}} : () -> !t\n\nmodule {{}}', context
        )
    check('"my.op"() {list = [#a], t = tuple<!t>} : () -> !t\n\nmodule {}', context)


def test_a_context_forgets_its_lines_when_their_meaning_changes():
    context, text = new_context(), '"late.op"() : () -> !late.type\nmodule {}'
    for _ in range(2):
        assert not ir.Module.parse(text, context=context).body.first_op.is_registered
    context.allow_unregistered_dialects = False
    assert "unregistered dialect" in outcome(text, context)
    for _ in range(2):

        class Late(ext.Dialect, name="late"):
            pass

        class LateType(Late.Type, name="type"):
            pass

        class LateOp(Late.Operation, name="op"):
            result: ext.Result[LateType]

        Late.load(context)
        for _ in range(2):
            assert type(ir.Module.parse(text, context=context).body.first_op) is LateOp


def test_a_parser_that_looks_into_its_region_or_at_a_name_runs_each_time():
    class Nosy(ext.Dialect, name="nosy"):
        pass

    class Holder(Nosy.Operation, traits=[ext.NoTerminator]):
        note: ext.Attr[ir.StringAttr]
        body: ir.Region = ext.region()

        def print_custom(self, printer):
            printer.print(" ", self.note)

    class CountOp(Holder, name="count"):
        @classmethod
        def parse_custom(cls, parser, state):
            state.regions.append(parser.parse_region())
            state.attributes["note"] = ir.StringAttr.get(str(len(state.regions[0].entry.operations)))

    class NameOp(Holder, name="name"):
        @classmethod
        def parse_custom(cls, parser, state):
            argument = parser.parse_argument(with_type=True)
            state.regions.append(parser.parse_region([argument]))
            state.attributes["note"] = ir.StringAttr.get(argument.name.name)

    Nosy.load(context := new_context())
    counts = ["nosy.count {\n" + "builtin.module {}\n" * count + "}\n" for count in (1, 2, 3)]
    names = [f"nosy.name %{name}: i1 {{\n}}\n" for name in "abc"]
    module = ir.Module.parse("".join(counts + names), context=context)
    assert [op.note.value for op in module.body] == ["1", "2", "3", "%a", "%b", "%c"]


def test_the_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(memory, "MOST_ENTRIES", 10)
    context = new_context()
    check(mutated([]), context)
    assert len(memory.context_memory(context)) <= 10


def test_lines_and_columns_across_a_long_text():
    text = "ab\n" * 700 + "x" * 3000 + "\n\n" + "y" * 1018
    source = Source("long", text)
    for offset in range(len(text) + 1):
        lines = text[:offset].split("\n")
        assert source.line_and_column(offset) == (len(lines), len(lines[-1]) + 1)
