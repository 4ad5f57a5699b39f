"""A line that is read by its shape gives what the careful parser gives."""

import pytest
from hypothesis import given, strategies as st

from dialecta import ir
from dialecta._support.source import Source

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


def outcome(text):
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        try:
            return ir.Module.parse(text).operation.get_asm(enable_debug_info=True)
        except ir.MLIRError as error:
            return str(error)


def check(text):
    """A comment line after each op keeps it from being remembered."""
    assert outcome(text.replace("\n", "\n\n")) == outcome(text.replace("\n", "\n//\n"))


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


def test_lines_and_columns_across_a_long_text():
    text = "ab\n" * 700 + "x" * 3000 + "\n\n" + "y" * 1018
    source = Source("long", text)
    for offset in range(len(text) + 1):
        lines = text[:offset].split("\n")
        assert source.line_and_column(offset) == (len(lines), len(lines[-1]) + 1)
