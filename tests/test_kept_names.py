"""`--mlir-keep-names`, and the report, which keeps names across each pass."""

import html
import re

import pytest

from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager

NAMED = """\
module {
  func.func @f(%n: index, %flag: i1, %7: i8) -> i8 {
    %one = arith.constant 1 : index
    %uno = arith.constant 1 : index
    %low, %high = arith.mului_extended %7, %7 : i8
    %x:2 = scf.for %i = %one to %n step %uno iter_args(%a = %low, %b = %high) -> (i8, i8) {
      %x = arith.addi %a, %b : i8
      %y = arith.addi %x, %b : i8
      scf.yield %y, %x : i8, i8
    }
    cf.br ^bb0
  ^exit(%result: i8):  // pred: ^bb0
    %sum = arith.addi %result, %later : i8
    return %sum : i8
  ^bb0:  // pred: ^bb1
    %later = arith.addi %x#0, %x#1 : i8
    cf.br ^exit(%later : i8)
  }
}
"""


def transformed(text, pipeline="", keep=True, jobs=1, **options):
    with Context() as context:
        context.keep_names, context.allow_unregistered_dialects = keep, True
        module = Module.parse(text)
        manager = PassManager.parse(f"builtin.module({pipeline})")
        manager.run_in_parallel(jobs=jobs)
        manager.run(module.operation)
        return module.operation.get_asm(**options)


def kept(text, pipeline="", **options):
    """Checks that the names change nothing else."""
    output = transformed(text, pipeline, **options)
    assert transformed(output, keep=False) == transformed(text, pipeline, keep=False)
    return output


def test_names_survive(opt):
    assert opt("--mlir-keep-names", input=NAMED).stdout == NAMED + "\n"
    assert "%uno" not in opt(input=NAMED).stdout


@pytest.mark.parametrize("option", ["print_generic_op_form", "print_unique_ssa_ids", "print_value_users"])
def test_with_other_options(option):
    output = kept(NAMED, **{option: True})
    assert "%low, %high = " in output and "^exit(%result: i8)" in output
    assert len(re.findall(r"%x(?::2)? = ", output)) == (1 if option == "print_unique_ssa_ids" else 2)


def test_parts_are_printed_under_the_same_names():
    with Context() as context:
        context.keep_names = True
        (op,) = [op for op in Module.parse(NAMED).operation.walk() if op.name == "scf.yield"]
        assert (str(op), op.operands[0].get_name()) == ("scf.yield %y, %x : i8, i8", "%y")
        context.keep_names = False
        assert "%y" not in str(op)


@pytest.mark.parametrize("pipeline", ["canonicalize", "convert-scf-to-cf", "convert-scf-to-cf,convert-arith-to-llvm"])
def test_names_stay_unique(pipeline):
    assert "%7: i8" in kept(NAMED, pipeline)


def test_values_of_one_name_that_meet():
    loop = "scf.for %i = %n to %n step %n {{\n {0} = arith.{1} %n, %n : index\n vector.print {0} : index\n}}\n"
    loops = [loop.format(name, op) for name in ("%t", "%0") for op in ("addi", "muli")]
    text = f"func.func @f(%n: index) {{\n{''.join(loops)} %t_0 = arith.ori %n, %n : index\n return\n}}"
    output = kept(text, "loop-invariant-code-motion")
    assert re.findall(r"(%\w+) = arith", output) == ["%t", "%t_1", "%0", "%1", "%t_0"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_new_values_get_the_usual_names_and_yield_to_kept_ones(jobs):
    function = """func.func @{}(%c3_i8: i8) -> (i8, i8) {{
      %one = arith.constant 1 : i8
      %two = arith.addi %one, %one : i8
      %three = arith.addi %two, %one : i8
      return %two, %three : i8, i8
    }}"""
    output = kept(function.format("f") + function.format("g"), "func.func(canonicalize)", jobs=jobs)
    assert output.count("(%c3_i8: i8)") == output.count("return %c2_i8, %c3_i8_0 :") == 2


def test_arguments_that_the_syntax_writes_once():
    region = '{{\n^bb0({0}: tensor<i1>):\n "stablehlo.return"({0}) : (tensor<i1>) -> ()\n}}'
    loop = f'"stablehlo.while"(%x) ({region.format("%a")}, {region.format("%b")}) : (tensor<i1>) -> tensor<i1>'
    assert kept(f"func.func @f(%x: tensor<i1>) {{\n%r = {loop}\nreturn\n}}").count("stablehlo.return %a") == 2


def test_deep_nesting():
    text = '%x = "a.b"() ({\n' * 1500 + "}) : () -> i1\n" * 1500
    assert transformed(text).count("%x = ") == 1500


def report(opt, tmp_path, *flags):
    """The counts of the one pass, and the lines that are marked."""
    chain = "".join([f"  %v{number + 1} = arith.muli %v{number}, %x : i32\n" for number in range(20)])
    text = f"""func.func @f(%x: i32, %y: i32) -> i32 {{
      %dead = arith.subi %x, %y : i32
      %a = arith.xori %x, %y : i32
      %b = arith.xori %x, %y : i32
      %v0 = arith.maxsi %a, %b : i32
      {chain} return %v20 : i32
    }}"""
    assert opt(*flags, "--report", "report.html", input=text).returncode == 0
    page = (tmp_path / "report.html").read_text()
    marked = [html.unescape(re.sub("<.*?>", "", line)) for _, line in re.findall(r"<(ins|del)>(.*?)</\1>", page)]
    counts = re.search(r" ms<td>(\d+)<td>(\d+)<td>(\d+)", page).groups()
    return [*map(int, counts)], [" ".join(line.split()) for line in marked]


def test_the_report_ignores_renumbering(opt, tmp_path):
    assert report(opt, tmp_path, "--cse") == (
        [0, 2, 1],
        [
            "- %0 = arith.subi %arg0, %arg1 : i32",
            "- %2 = arith.xori %arg0, %arg1 : i32",
            "- %3 = arith.maxsi %1, %2 : i32",
            "+ %3 = arith.maxsi %1, %1 : i32",
        ],
    )
    assert report(opt, tmp_path, "--symbol-dce") == ([0, 0, 0], [])


def test_in_the_report_a_replacement_leaves_its_users_unchanged(opt, tmp_path):
    counts, lines = report(opt, tmp_path, "--arith-expand", "--mlir-keep-names")
    assert counts == [2, 1, 0]
    assert [line.split()[:4] for line in lines] == [
        ["-", "%v0", "=", "arith.maxsi"],
        ["+", "%3", "=", "arith.cmpi"],
        ["+", "%v0", "=", "arith.select"],
    ]
