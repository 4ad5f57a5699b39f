"""What needs no `custom.py`, although TableGen leaves it to C++."""

import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def flow(import_td, tmp_path_factory):
    return import_td("flow.td", tmp_path_factory.mktemp("flow") / "out")


def function(*lines, header="%arg0: i8, %arg1: i8"):
    return f"module {{\n  flow.func @f({header}) {{\n" + "".join(f"    {line}\n" for line in lines) + "  }\n}\n\n"


def test_shared_syntax_round_trips(flow):
    text = function(
        "%0 = flow.constant 3 : i8",
        "%1 = flow.constant 3 : i64 : !flow.ptr<i1>",
        "%clock = flow.wire 2x?",
        '%a_b = flow.wire name "a b" []',
        "%2 = flow.less %arg0, %arg0 : vector<2xi8>",
        "%3 = flow.load %arg1 : !flow.ptr<tuple<i1, i2>, far>",
        "flow.yield %2, %3, %clock : vector<2xi1>, tuple<i1, i2>, i3",
        header="%arg0: vector<2xi8> {flow.x}, %arg1: !flow.ptr<tuple<i1, i2>, far>",
    )
    generic = flow.opt(text, "--mlir-print-op-generic")
    assert 'label = "clock"' in generic
    assert flow.opt(generic) == text


def test_lines_that_differ_only_in_the_result_keep_their_names(flow):
    lines = [f"%{name} = flow.wire 1" for name in "abcd"] + ['%e = flow.wire 1 {label = "f"}']
    generic = flow.opt("\n".join(lines) + "\n", "--mlir-print-op-generic")
    assert [line.split('"')[3] for line in generic.splitlines() if "label" in line] == list("abcdf")


def test_interfaces_and_ranges_are_checked(flow):
    cases = [
        function("flow.call @g() : () -> () // expected-error {{'g' does not reference}}", "flow.yield"),
        function("flow.jump ^next // expected-error {{branch has 0 operands}}", "^next(%x: i8):", "flow.yield"),
        "flow.func @f(!flow.pipe<256, 1>) // expected-error {{'width' must be from 0 to 255}}\n",
        "flow.func @f(!flow.pipe<-1, 1>) // expected-error {{'width' must be from 0 to 255}}\n",
        "flow.func @f(!flow.pipe<1, 1, 32768>) // expected-error {{'taps' must be from -32768 to 32767}}\n",
        "flow.func @f(!flow.pipe<255, -32768, 32767>)\n",
    ]
    flow.opt("// -----\n".join(cases), "--split-input-file", "--verify-diagnostics")


def test_passes_see_through_branches_and_regions(flow):
    text = """func.func @f() -> i8 {
      %0 = arith.constant 7 : i8
      %1 = flow.scope { flow.yield %0 : i8 } : i8
      flow.jump ^next(%1 : i8)
    ^next(%x: i8):
      return %x : i8
    }"""
    assert "return %c7_i8" in flow.opt(text, "--sccp")


def test_text_is_equal_whatever_its_spacing(flow):
    done = flow.run(
        """
from dialecta import ir
from dialecta.dialects import flow

with ir.Context():
    first, *others = [
        ir.Type.parse(f"!flow.ptr<{body}>")
        for body in ('4x?xi8, a b, "c d"', ' 4 x ? x i8 ,a  b,\\n"c d" ', '4x?xi8, ab, "c d"', '4x?xi8, a b, "cd"')
    ]
    print([first == each for each in others], first == flow.PointerType.get('<4x?xi8,a b,"c d">'), others[0])
"""
    )
    assert done.stdout == '[True, False, False] True !flow.ptr<4x?xi8, a b, "c d">\n', done.stderr


def test_rewrite_rules(flow):
    def text(ops):
        lines = [f"%{index} = flow.{op} : i8" for index, op in enumerate(ops)]
        return function(*lines, f"flow.yield %{len(ops) - 1 if ops else 'arg0'} : i8")

    changed = [
        (["neg %arg0", "neg %0"], []),
        (["neg %arg1", "add %arg0, %0"], ["sub %arg0, %arg1"]),
        (["neg %arg1", "add %0, %arg0"], ["sub %arg0, %arg1"]),
        (["scale %arg0 {by = 2 : i32}", "add %arg0, %0"], ["scale %arg0 {by = 3 : i32}"]),
    ]
    kept = [
        ["neg %arg1", "add %0, %0"],
        ["scale %arg0 {by = 4 : i32}", "add %arg0, %0"],
        ["scale %arg1 {by = 2 : i32}", "add %arg0, %0"],
    ]
    before, after = ("// -----\n".join(map(text, [*side, *kept])) for side in zip(*changed, strict=True))
    assert flow.opt(before, "--canonicalize", "--split-input-file") == after


def test_a_rule_that_expands_is_only_in_the_group(flow):
    done = flow.run(
        """
import sys
from dialect_flow import RULES
from dialecta import ir, rewrite

with ir.Context():
    module, patterns = ir.Module.parse(sys.stdin.read()), rewrite.RewritePatternSet()
    patterns.extend(rewrite.PatternGroup("", [each for each in RULES if each.name == "rewrite_expand"]))
    rewrite.apply_patterns_and_fold_greedily(module, patterns.freeze())
    print(module)
""",
        input=function("%0 = flow.sub %arg0, %arg1 : i8", "flow.yield %0 : i8"),
    )
    assert "%0 = flow.neg %arg1 : i8\n    %1 = flow.add %arg0, %0 : i8" in done.stdout, done.stderr


def test_the_report_has_a_row_for_each_cause(flow):
    report = (flow.folder / "REPORT.md").read_text()
    rows = [line for line in report.splitlines() if line.startswith("| `")]
    assert rows[0].startswith("| `Plain` |") and rows[0].endswith("| 2 | `SinOp`, `CosOp` |")
    assert rows[1].startswith("| `AloneOp.format` |")
    assert "shifted($0, $1) is not an op" in report and "(isZero($0)) is C++" in report


def test_one_class_serves_a_family_and_replaces_a_guess(import_td, tmp_path):
    plugin = import_td("flow.td", tmp_path / "out")
    (plugin.folder / "dialect_flow/custom.py").write_text(
        """from . import pieces
Plain = pieces.OperandsAndTypes
class CosOp: format = "`of` $input attr-dict `:` type($input) `to` type($result)"
class ConstantOp: format = "`is` $value attr-dict `as` type($result)"
"""
    )
    text = function(
        "%0 = flow.sin %arg0 {a} : i8 -> f32",
        "%1 = flow.cos of %arg0 : i8 to f32",
        "%2 = flow.constant is 1 : i8 as i8",
        "flow.yield",
    )
    assert plugin.opt(text) == text


def test_the_source_passes_linters(flow):
    pytest.importorskip("ruff")
    command = [sys.executable, "-m", "ruff", "check", "--extend-select=E,I"]
    done = subprocess.run(command, cwd=flow.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
