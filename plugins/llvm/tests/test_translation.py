import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dialect_llvm.translation import translate_to_llvm_ir
from dialect_llvm.translation.command import main
from dialecta.ir import Context, MLIRError, Module

HERE = Path(__file__).parent


def translate(text):
    with Context():
        return translate_to_llvm_ir(Module.parse(text))


def run(tool, text, *flags):
    if shutil.which(tool) is None:
        pytest.skip(f"{tool} is not installed")
    done = subprocess.run([tool, *flags], input=text.encode(), capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def as_llvm_reads_it(text):
    """The lines that LLVM prints for the text, with values numbered afresh and attribute groups spelled out."""
    text = run("opt-22", text, "-S", "-passes=strip").decode()
    groups = dict(re.findall(r"attributes (#\d+) = (.*)", text))
    text = re.sub(r"#\d+", lambda match: groups[match[0]], re.sub(r" *;.*|!\d+", "", text))
    return sorted(line for line in text.splitlines() if line.strip() and not line.startswith(("source_", " = ", "!")))


@pytest.mark.parametrize("name", ["syntax", "intrinsics", "metadata"])
def test_llvm_accepts_every_op(name):
    assert run("llvm-as-22", translate((HERE / f"{name}.mlir").read_text()))


def without(text, *fragments):
    return "\n".join(line for line in text.splitlines() if not any(fragment in line for fragment in fragments))


@pytest.mark.parametrize(
    ("name", "unlike"),
    [
        ("syntax", ['@"with space" =', "global_dtors", "@narrow", "vscale_range"]),
        ("intrinsics", ["matrix.column.major", "select i1 true"]),
    ],
)
def test_same_as_mlir_translate(name, unlike):
    source = without((HERE / f"{name}.mlir").read_text(), "ssa.copy", "coro.end")
    reference = run("mlir-translate-22", source, "--mlir-to-llvmir").decode()
    ours, theirs = ("\n".join(as_llvm_reads_it(text)) for text in (translate(source), reference))
    assert without(ours, *unlike) == without(theirs, *unlike)


def with_metadata_spelled_out(text):
    """Each use of a node is replaced by its contents. Distinct nodes are numbered as they are met."""
    text = run("opt-22", text, "-S").decode()
    nodes, numbers = dict(re.findall(r"^(!\d+) = (.*)", text, re.MULTILINE)), {}

    def spell(match):
        if match[0] in numbers:
            return f"<{numbers[match[0]]}>"
        if nodes[match[0]].startswith("distinct"):
            numbers[match[0]] = len(numbers)
        return re.sub(r"!\d+", spell, nodes[match[0]])

    lines = [line for line in text.splitlines() if re.match(r"(?!!\d).*!\d", line)]
    return [re.sub(r"!\d+", spell, re.sub(r"%\w+", "%", line)) for line in lines]


def test_metadata_is_what_mlir_translate_gives():
    source = (HERE / "attachments.mlir").read_text()
    reference = run("mlir-translate-22", source, "--mlir-to-llvmir").decode()
    ours, theirs = map(with_metadata_spelled_out, (translate(source), reference))
    assert len(ours) == 12
    assert ours == [line.replace(', !{i32 2, !"Debug Info Version", i32 3}', "") for line in theirs]


def test_edges_to_one_block_keep_their_values():
    text = translate("""
        llvm.func @pick(%n: i32) -> i32 {
          llvm.br ^choose
        ^done(%result: i32):
          %sum = llvm.add %result, %ten : i32
          llvm.return %sum : i32
        ^choose:
          %one = llvm.mlir.constant(1 : i32) : i32
          %ten = llvm.mlir.constant(10 : i32) : i32
          llvm.switch %n : i32, ^done(%n : i32) [0: ^done(%one : i32), 1: ^done(%ten : i32), 2: ^done(%n : i32)]
        ^unreached(%unknown: i32):
          llvm.br ^done(%unknown : i32)
        }
    """)
    for given, expected in [(0, 11), (1, 20), (2, 12), (7, 17)]:
        caller = f"define i32 @main() {{\n  %r = call i32 @pick(i32 {given})\n  ret i32 %r\n}}"
        assert f"ret i32 {expected}\n" in run("opt-22", text + caller, "-S", "-O2").decode().partition("@main")[2]


def test_names_and_strings_are_escaped():
    text = translate(r"""
        llvm.mlir.global @"a\"\n\\é"("\"\n\FF") {section = "s\"\n"}
        llvm.mlir.global @"0"() : !llvm.struct<"t\"", (i8)>
    """)
    assert r'@"a\22\0A\5C\C3\A9" = global [3 x i8] c"\22\0A\FF", section "s\22\0A"' in text
    assert r'@"0" = external global %"t\22"' in text
    assert run("llvm-as-22", text)


def test_insertions_leave_their_operand_alone():
    text = translate("""
        !row = !llvm.array<2 x i8>
        llvm.mlir.global @g() : !llvm.array<2 x !row> {
          %seven = llvm.mlir.constant(7 : i8) : i8
          %nine = llvm.mlir.constant(9 : i8) : i8
          %product = llvm.mul %seven, %nine : i8
          %0 = llvm.mlir.constant(dense<1> : tensor<2x2xi8>) : !llvm.array<2 x !row>
          %1 = llvm.insertvalue %seven, %0[0, 0] : !llvm.array<2 x !row>
          %2 = llvm.extractvalue %1[0] : !llvm.array<2 x !row>
          %3 = llvm.insertvalue %product, %2[1] : !row
          %4 = llvm.insertvalue %3, %1[1] : !llvm.array<2 x !row>
          llvm.return %4 : !llvm.array<2 x !row>
        }
    """)
    assert "[[2 x i8] [i8 7, i8 1], [2 x i8] [i8 7, i8 63]]" in text


def test_module_attributes():
    text = translate("""
        module attributes {
          llvm.target_triple = "x86_64-unknown-linux-gnu", llvm.module_asm = ["nop"],
          dlti.dl_spec = #dlti.dl_spec<
            "dlti.endianness" = "big", i64 = dense<[32, 64]> : vector<2xi64>, !llvm.ptr<1> = dense<32> : vector<3xi64>,
            "dlti.stack_alignment" = 128, "dlti.legal_int_widths" = array<i32: 8, 32>, index = 32>
        } {}
    """)
    assert 'target datalayout = "E-i64:32:64-p1:32:32:32-S128-n8:32"' in text
    assert 'target triple = "x86_64-unknown-linux-gnu"\nmodule asm "nop"' in text
    assert run("llvm-as-22", text)


def in_function(line):
    return f"llvm.func @f(%a: i32, %p: !llvm.ptr, %v: vector<2xi32>) {{\n{line}\nllvm.return\n}}"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (in_function("%0 = builtin.unrealized_conversion_cast %a : i32 to index"), "must be lowered"),
        (in_function("%0 = llvm.trunc %a : i32 to i64"), "no such cast"),
        (in_function("%0 = llvm.bitcast %a : i32 to f64"), "no such cast"),
        (in_function("%0 = llvm.load %p {alignment = 3 : i64} : !llvm.ptr -> i32"), "not a power of two"),
        (in_function("%0 = llvm.alloca %a x index : (i32) -> !llvm.ptr"), "no type like 'index'"),
        (in_function("%0 = llvm.shufflevector %v, %v [4] : vector<2xi32>"), "lane that is not there"),
        (in_function("llvm.switch %a : i32, ^b [1: ^b, 1: ^b]\n^b:"), "same value"),
        (in_function("llvm.intr.vastart %p : !llvm.ptr"), "not variadic"),
        (in_function("llvm.intr.lifetime.end %p : !llvm.ptr"), "alloca"),
        (in_function('llvm.call_intrinsic "llvm.a() ; "() : () -> ()'), "could not find LLVM intrinsic"),
        ("\nmodule {}\nmodule {}", "must be lowered"),
        ("\nllvm.mlir.global @g(1.0 : f32) : f64", "not a constant of type 'f64'"),
        ("\nllvm.mlir.global @g(dense<1> : tensor<3xi8>) : !llvm.array<2 x i8>", "has 3 elements"),
        ("\nllvm.mlir.global @g(@missing) : !llvm.ptr", "not a constant"),
        ('\nllvm.func @"a\\00"()', "null byte"),
        ("\nllvm.func @f() attributes {passthrough = [1]}", "expected a string"),
        (
            "llvm.mlir.global @g() : f32 { %0 = llvm.mlir.zero : f32\n%1 = llvm.fneg %0 : f32 llvm.return %1 : f32 }",
            "not a constant expression",
        ),
    ],
)
def test_errors_are_located(source, reason):
    with pytest.raises(MLIRError, match=f'"-":2:.*cannot be translated to LLVM IR: .*{reason}'):
        translate(source)


NEEDS_LLVM = [
    (in_function('llvm.call_intrinsic "llvm.nothing"() : () -> ()'), "call_intrinsic", "unknown intrinsic"),
    (in_function('llvm.call_intrinsic "llvm.floor"(%a) : (i32) -> i32'), "call_intrinsic", "intrinsic signature"),
    (in_function('llvm.call_intrinsic "llvm.trap"(%a) : (i32) -> ()'), "call_intrinsic", "intrinsic signature"),
    (in_function('llvm.inline_asm "", "r" %a : (i32) -> i32'), "inline_asm", "must return void"),
    (in_function("llvm.call musttail @g() : () -> ()") + " llvm.func @g()", "call", "tail call"),
    (
        'llvm.func @f()\nllvm.func @"g h"(!llvm.ptr {llvm.byval = i8, llvm.sret = i8})',
        "func",
        "incompatible",
    ),
    (
        'llvm.module_flags [#llvm.mlir.module_flag<warning, "Debug Info Version", 3 : i32>]\n'
        "llvm.func @f(!llvm.ptr {llvm.byval = !llvm.array<9000000000 x i8>})",
        "func",
        "huge 'byval'",
    ),
    (
        """llvm.func @f() attributes {personality = @f} { %0 = llvm.mlir.constant("a") : !llvm.array<1 x i8> llvm.invoke @f() to ^a unwind ^b : () -> () ^a: llvm.return
        ^b: %1 = llvm.landingpad (filter %0 : !llvm.array<1 x i8>) : i32
        llvm.return }""",
        "landingpad",
        "Filter operand",
    ),
]


@pytest.mark.parametrize(("source", "name", "reason"), NEEDS_LLVM)
def test_what_llvm_refuses_is_located(source, name, reason):
    pytest.importorskip("llvmlite")
    with pytest.raises(MLIRError, match=f"\"-\":2:.*'llvm.{name}' op cannot be translated to LLVM IR: .*{reason}"):
        translate(source)


def test_llvmlite_is_optional(monkeypatch):
    monkeypatch.setitem(sys.modules, "llvmlite.binding", None)
    assert "@llvm.nothing()" in translate(NEEDS_LLVM[0][0])


def initialized(type, lines):
    return f"llvm.mlir.global @g() : {type} {{ {' '.join(lines)} llvm.return %last : {type} }}"


def chain(first, step, count):
    steps = [f"%{index + 1} = {step.replace('%x', f'%{index}')} : i64" for index in range(count)]
    return initialized("i64", [first, *steps, f"%last = llvm.add %{count}, %0 : i64"])


ADDRESS = "%p = llvm.mlir.addressof @g : !llvm.ptr %0 = llvm.ptrtoint %p : !llvm.ptr to i64"
LONG = "!llvm.array<1000000000000 x i8>"
CUBE = "!llvm.array<9999 x array<9999 x array<9999 x i8>>>"


@pytest.mark.parametrize(
    "source",
    [
        f"llvm.mlir.global @g(dense<1> : tensor<1000000000000xi8>) : {LONG}",
        f"llvm.mlir.global @g(sparse<[[1]], [5]> : tensor<1000000000000xi8>) : {LONG}",
        f"llvm.mlir.global @g(dense<1> : tensor<9999x9999x9999xi8>) : {CUBE}",
        initialized(
            LONG, [f"%0 = llvm.mlir.zero : {LONG} %1 = llvm.mlir.zero : i8 %last = llvm.insertvalue %1, %0[0] : {LONG}"]
        ),
        chain(ADDRESS, "llvm.add %x, %x", 60),
        chain(ADDRESS, "llvm.add %x, %0", 3000),
    ],
    ids=["splat", "sparse", "cube", "insertion", "doubling", "deep"],
)
def test_endless_constants_are_refused(source):
    with pytest.raises(MLIRError, match=r'"-":1:.*limit'):
        translate(source)


def test_constants_that_need_little_text():
    assert "zeroinitializer" in translate(f"llvm.mlir.global @g(dense<0> : tensor<9999x9999x9999xi8>) : {CUBE}")
    expected = (pow(3, 1 << 60, 1 << 64) + 3 + (1 << 63)) % (1 << 64) - (1 << 63)
    assert f"i64 {expected}\n" in translate(chain("%0 = llvm.mlir.constant(3 : i64) : i64", "llvm.mul %x, %x", 60))


def test_command(tmp_path, capsys):
    source, output = tmp_path / "in.mlir", tmp_path / "out.ll"
    source.write_text("llvm.func @f(i8)")
    assert main(["--mlir-to-llvmir", str(source), "-o", str(output)]) == 0
    assert output.read_text() == "declare void @f(i8)\n"
    source.write_text("llvm.func @f(index)")
    assert main(["--mlir-to-llvmir", str(source)]) == 1
    assert 'in.mlir":1:11' in capsys.readouterr().err
    assert main(["--mlir-to-llvmir", str(tmp_path / "missing.mlir")]) == 1
    assert "missing.mlir" in capsys.readouterr().err
