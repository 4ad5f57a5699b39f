import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def gadget(import_td, tmp_path_factory):
    return import_td("gadget.td", tmp_path_factory.mktemp("gadget") / "out")


def in_function(arguments, *lines):
    body = "".join(f"    {line}\n" for line in (*lines, "return"))
    return f"module {{\n  func.func @f({arguments}) {{\n{body}  }}\n}}\n\n"


def test_declarative_syntax_round_trips(gadget):
    text = in_function(
        "%arg0: i8, %arg1: !gadget.box<f32, 2>, %arg2: memref<2x2xf32>, %arg3: index",
        '%0 = gadget.add %arg0, %arg0 at "very-fast" : i8',
        "%1 = gadget.add %0, %0 : i8",
        "%2 = gadget.open %arg1 with <cog|belt> : <f32, 2>",
        "gadget.fill %arg2 at %arg3[%2, %2] 3 twice : memref<2x2xf32>, f32, f32",
        "gadget.list %0, %1",
        "gadget.group {",
        "}",
    )
    generic = gadget.opt(text, "--mlir-print-op-generic")
    assert "speed = 0 : i32" in generic and "array<i32: 1, 1, 2>" in generic and "array<i32: 2>" in generic
    assert gadget.opt(generic) == text


def test_constraints_and_traits_are_checked(gadget):
    cases = {
        "must be signless integer": ("f32", '%0 = "gadget.add"(%a, %a) : (f32, f32) -> f32'),
        "must be 2D memref": ("memref<2xf32>, %b: f32", "gadget.fill %a[%b] 1 : memref<2xf32>, f32"),
        "minimum value is 1": ("memref<2x2xf32>, %b: f32", "gadget.fill %a[%b] 0 : memref<2x2xf32>, f32"),
        "have same element type": ("memref<2x2xf32>, %b: f64", "gadget.fill %a[%b] 1 : memref<2x2xf32>, f64"),
        "what the box holds": ("!gadget.box<i1>", '%0 = "gadget.open"(%a) : (!gadget.box<i1>) -> i2'),
        "must be a box": ("i1", '%0 = "gadget.open"(%a) : (i1) -> i1'),
    }
    texts = [
        in_function(f"%a: {types}", f"{line} // expected-error {{{{{error}}}}}")
        for error, (types, line) in cases.items()
    ]
    gadget.opt("// -----\n".join(texts), "--split-input-file", "--verify-diagnostics")


def test_only_ops_that_are_known_to_write_nothing_are_removed(gadget):
    text = in_function(
        "%a: i8, %b: !gadget.box<i1>, %m: memref<2x2xf32>, %f: f32",
        "%0 = gadget.add %a, %a : i8",
        "%1 = gadget.open %b : <i1>",
        "gadget.fill %m[%f] 1 : memref<2x2xf32>, f32",
        '%2 = "gadget.guess"() : () -> i1',
    )
    left = gadget.opt(text, "--canonicalize")
    assert [name for name in ("add", "open", "fill", "guess") if f"gadget.{name}" in left] == ["fill", "guess"]


def test_what_only_cpp_says_survives(gadget):
    text = in_function(
        '%arg0: !gadget.grid<3x?xf32, "a>b">, %arg1: !gadget.legacy<1>, %arg2: !gadget<legacy of old>',
        '"gadget.tag"(%arg1) <{label = "x"}> {a = #gadget.serial<0x1F> : i8} : (!gadget.legacy<1>) -> ()',
        '%0 = "gadget.grow"(%arg1) : (!gadget.legacy<1>) -> i1',
        '"gadget.ping"() : () -> ()',
        '"gadget.broken"(%0) : (i1) -> ()',
    )
    assert gadget.opt("!alias = f32\n" + text.replace("3x?xf32", "3x?x!alias")) == text


def test_the_report_names_each_place(gadget):
    report = (gadget.folder / "REPORT.md").read_text()
    places = "Bare grown is_small GridType SerialAttr AddOp.verify_invariants GuessOp.infer_result_types PingOp.format"
    assert [place for place in places.split() if f"| `{place}` |" not in report] == []
    assert "nothing gives the type of $input" in report


def test_builders(gadget):
    done = gadget.run(
        """
from dialecta import ir
from dialecta.dialects import gadget

with ir.Context(), ir.Location.unknown():
    module = ir.Module.create()
    with ir.InsertionPoint(module.body):
        box = gadget.guess(gadget.BoxType.get(ir.IntegerType.get_signless(8)))
        item = gadget.open(box, parts=gadget.Parts.Cog)
        gadget.add(item, item, speed=gadget.Speed.None_)
    print(box.type.count, gadget.AddOp.__doc__, module)
"""
    )
    assert done.stdout.startswith("1 Adds."), done.stderr
    assert "gadget.open %0 with <cog> : <i8>" in done.stdout and "gadget.add %1, %1 at none : i8" in done.stdout


def test_custom_code_takes_effect_and_outlives_an_import(import_td, tmp_path):
    plugin = import_td("gadget.td", tmp_path / "out")
    custom, written = plugin.folder / "dialect_gadget/custom.py", Path(__file__).with_name("data") / "custom.txt"
    shutil.copy(written, custom)
    text = in_function(
        "%arg0: i8, %arg1: !gadget.grid<of f32>",
        "gadget.tag %arg0 first : i8",
        "%0 = gadget.grow %arg0 : i8",
        "%1 = gadget.guess",
        "gadget.ping pong",
    )
    assert plugin.opt(text) == text
    import_td("gadget.td", plugin.folder)
    assert custom.read_text() == written.read_text()
    invalid = [
        in_function("%a: i8", "%0 = gadget.add %a, %a : i8 // expected-error {{adds a value to itself}}"),
        in_function("%a: i32", "gadget.tag %a big : i32 // expected-error {{must be small type}}"),
        in_function("%a: i2", "%0 = gadget.grow %a : i2 // expected-error {{must be large type}}"),
    ]
    plugin.opt("// -----\n".join(invalid), "--split-input-file", "--verify-diagnostics")


@pytest.fixture
def import_more(import_td, tmp_path):
    """Imports the gadget dialect with more definitions, each time into the same folder."""

    def run(definitions):
        gadget = Path(__file__).with_name("data") / "gadget.td"
        (tmp_path / "more.td").write_text(f'include "{gadget.as_posix()}"\n{definitions}')
        return import_td(tmp_path / "more.td", tmp_path / "out")

    return run


def test_the_common_constraints_need_no_custom_code(import_more):
    plugin = import_more(
        """def Gadget_PickOp : Gadget_Op<"pick"> {
          let arguments = (ins ConfinedAttr<I32Attr, [IntIsOneOf<[1, 3]>]>:$a, ConfinedAttr<I8Attr, [IntPowerOf2]>:$b);
          let results = (outs
            Type<And<[IsVectorOfShape<[2, 3]>, IsVectorTypeWithAllDimsScalablePred]>>,
            Type<And<[IsVectorTypeWithOnlyTrailingDimScalablePred, IsNthDimSizeIsOneOfPred<-1, [4, 8]>]>>);
        }"""
    )
    valid = '"gadget.pick"() <{a = 3 : i32, b = -128 : i8}> : () -> (vector<[2]x[3]xi1>, vector<2x[4]xi1>)'
    slips = {"a = 3": "a = 2", "-128": "-4", "[3]": "[5]", "[2]": "2", "[4]": "[5]", "2x[4]": "[2]x4"}
    invalid = [valid.replace(*slip) + " // expected-error {{'gadget.pick' op}}" for slip in slips.items()]
    plugin.opt("\n// -----\n".join([valid, *invalid]), "--split-input-file", "--verify-diagnostics")


def test_an_effect_on_an_attribute_keeps_the_op(import_more):
    plugin = import_more(
        """def Gadget_SaveOp : Gadget_Op<"save"> {
          let arguments = (ins Arg<FlatSymbolRefAttr, "", [MemWrite]>:$global, Arg<AnyMemRef, "", [MemRead]>:$source);
        }"""
    )
    text = in_function("%arg0: memref<f32>", '"gadget.save"(%arg0) <{global = @g}> : (memref<f32>) -> ()')
    assert plugin.opt(text, "--canonicalize") == text


def test_default_values_are_converted_or_reported(import_more):
    plugin = import_more(
        """def Gadget_Count : TypeDef<Gadget_Dialect, "Count"> {
          let mnemonic = "count";
          let parameters = (ins DefaultValuedParameter<"int", "usualCount()">:$count);
          let assemblyFormat = "(`<` $count^ `>`)?";
        }
        def Gadget_SetOp : Gadget_Op<"set"> {
          let arguments = (ins
            DefaultValuedAttr<Gadget_Speed, "{}">:$a, DefaultValuedAttr<Gadget_PartsAttr, "Parts::Cog | Parts::Belt">:$b,
            DefaultValuedAttr<I32Attr, "{}">:$c, DefaultValuedAttr<BoolAttr, "1">:$d, DefaultValuedAttr<F32Attr, "2">:$e,
            DefaultValuedAttr<I32Attr, "$_ctxt">:$f, DefaultValuedAttr<I32Attr, "1[2]">:$g, DefaultValuedAttr<StrAttr, "3">:$h);
        }"""
    )
    printed = plugin.opt('"gadget.set"() {t = !gadget.count<0>} : () -> ()')
    assert "<{a = 0 : i32, b = #gadget.parts<cog|belt>, c = 0 : i32, d = true, e = 2.000000e+00 : f32}>" in printed
    assert "!gadget.count<0>" in printed
    report = (plugin.folder / "REPORT.md").read_text()
    assert report.count("lacks its default value") == 3 and "usualCount() is C++" in report


def test_plain_properties_are_checked_and_printed(import_more):
    plugin = import_more(
        """def Gadget_Mode : I64Enum<"Mode", "mode", [I64EnumCase<"On", 1, "on">, I64EnumCase<"Off", 2, "off">]>;
        def Gadget_TuneOp : Gadget_Op<"tune"> {
          let arguments = (ins I32Prop:$level, StringProp:$label, DefaultValuedProp<BoolProp, "true">:$loud,
            DefaultValuedProp<EnumProp<Gadget_Mode>, "Mode::Off">:$mode);
          let assemblyFormat = "$level $label (`is` $mode^)? prop-dict attr-dict";
        }
        def Gadget_MaybeOp : Gadget_Op<"maybe"> {
          let arguments = (ins OptionalProp<I32Prop>:$level);
          let assemblyFormat = "$level attr-dict";
        }"""
    )
    text = in_function(
        "", 'gadget.tune -3 "a" is on <{loud = false}>', '"gadget.maybe"() <{level = [1 : i32]}> : () -> ()'
    )
    assert plugin.opt(text) == text
    generic = plugin.opt('gadget.tune 1 ""', "--mlir-print-op-generic")
    assert '<{label = "", level = 1 : i32, loud = true, mode = 2 : i64}>' in generic
    plugin.opt(
        '"gadget.tune"() <{label = 1, level = 1 : i32}> : () -> () // expected-error {{label}}', "--verify-diagnostics"
    )


def test_a_plain_index_list_needs_no_custom_code(import_more):
    formats = {"at": "custom<DynamicIndexList>($x, $n)", "maybe": "(custom<DynamicIndexList>($x, $n)^)?"}
    plugin = import_more(
        "".join(
            f"""def Gadget_{name} : Gadget_Op<"{name}"> {{
              let arguments = (ins Variadic<Index>:$x, DenseI64ArrayAttr:$n);
              let assemblyFormat = "{format} attr-dict";
            }}"""
            for name, format in formats.items()
        )
    )
    text = in_function("%arg0: index", "gadget.at [1, %arg0]", '"gadget.maybe"() <{n = array<i64>}> : () -> ()')
    assert plugin.opt(text) == text


def test_an_attribute_that_is_kept_as_text_does_not_swallow_a_type(import_more):
    plugin = import_more(
        """class Gadget_Stamp<string name, string format> : Gadget_Op<name> {
          let arguments = (ins Gadget_Serial:$serial);
          let results = (outs AnyType:$out);
          let assemblyFormat = format;
        }
        def Gadget_NearOp : Gadget_Stamp<"near", "$serial attr-dict `:` type($out)">;
        def Gadget_FarOp : Gadget_Stamp<"far", "$serial `as` attr-dict `:` type($out)">;"""
    )
    text = in_function(
        "",
        '%0 = "gadget.near"() <{serial = #gadget.serial<1>}> : () -> i1',
        "%1 = gadget.far #gadget.serial<1> as : i1",
    )
    assert plugin.opt(text) == text
    (plugin.folder / "dialect_gadget/custom.py").write_text(
        'class SerialAttr:\n number: int\n format = "`<` $number `>`"'
    )
    assert "gadget.near <1> : i1" in plugin.opt(text)


@pytest.mark.parametrize("members", ["", 'def Own_Unit : TypeDef<Own, "Unit"> { let mnemonic = "unit"; }'])
def test_the_dialect_of_the_file_comes_before_an_included_one(import_more, members):
    plugin = import_more('def Own : Dialect { let name = "own"; }' + members)
    assert (plugin.folder / "dialect_own").is_dir()


def test_a_type_that_is_built_from_nothing_is_not_inferred(import_more):
    plugin = import_more(
        """def Gadget_Wrapper : Type<CPred<"true">>, BuildableType<"::mlir::LLVM::LLVMArrayType::get()">;
        def Gadget_UseOp : Gadget_Op<"use"> {
          let arguments = (ins Gadget_Wrapper:$input);
          let assemblyFormat = "$input attr-dict";
        }"""
    )
    text = in_function("%arg0: i1", '"gadget.use"(%arg0) : (i1) -> ()')
    assert plugin.opt(text) == text


def test_a_written_function_stays_with_its_predicate(import_more):
    def name_of(cpp, *others):
        ops = [
            f'def Gadget_Check{index} : Gadget_Op<"check{index}"> {{ let results = (outs Type<CPred<"{each}">>); }}\n'
            for index, each in enumerate([*others, cpp])
        ]
        report = (import_more("".join(ops)).folder / "REPORT.md").read_text()
        return next(line.split("`")[1] for line in report.splitlines() if cpp in line)

    assert name_of("size($_self) < 8") == "size_8"
    assert name_of("size($_self) < 8", "size($_self) > 8") == "size_8"
    assert name_of("::gadget::size($_self) < 8") == "size_8"


@pytest.mark.parametrize("file", ["gadget.td", "hostile.td"])
def test_linters_leave_the_source_alone(import_td, tmp_path, file):
    pytest.importorskip("ruff")
    folder = import_td(file, tmp_path / "out").folder
    for command in (["check", "--extend-select=E,I"], ["format", "--check", "--line-length=60", "--exclude=custom.py"]):
        done = subprocess.run([sys.executable, "-m", "ruff", *command], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


def test_text_never_becomes_code(import_td, tmp_path):
    plugin = import_td("hostile.td", tmp_path / "out")
    assert not hasattr(sys, "breached")
    for file in plugin.folder.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text())))
        assert "__import__" not in [node.id for node in nodes if isinstance(node, ast.Name)]
        assert file.name == "support.py" or "__class__" not in [getattr(node, "attr", "") for node in nodes]
    done = plugin.run(
        """
import sys
from dialecta import ir
from dialecta.dialects import lambda_dialect

with ir.Context():
    print(ir.Module.parse('''
        func.func @f(%a: !lambda.odd<1, 2, 3>) {
          %0 = "lambda.import"(%a, %a, %a) <{class = 1 : i32}> : (!lambda.odd<1, 2, 3>, !lambda.odd<1, 2, 3>, !lambda.odd<1, 2, 3>) -> i1
          return
        }'''))
assert "__import__('sys')" in lambda_dialect._Dialect.__doc__ and not hasattr(sys, "breached")
"""
    )
    assert done.returncode == 0, done.stderr
    assert "<{class = 1 : i32}>" in done.stdout


UPSTREAM = {
    "MPI/IR/MPIOps.td": in_function(
        "%m: memref<4xf32>, %i: i32",
        "%e = mpi.init : !mpi.retval",
        "%c = mpi.comm_world : !mpi.comm",
        "%r, %rank = mpi.comm_rank(%c) : !mpi.retval, i32",
        "mpi.send(%m, %i, %rank, %c) : memref<4xf32>, i32, i32",
        "%ok = mpi.retval_check %e = <MPI_SUCCESS> : i1",
    ),
    "LLVMIR/ROCDLOps.td": in_function(
        "%p: !llvm.ptr<1>, %q: !llvm.ptr<3>",
        "%0 = rocdl.workitem.id.x range <i32, 0, 64> : i32",
        "rocdl.global.load.lds %p, %q, 4, 0, 0",
        "rocdl.load.to.lds %p, %q, 4, 0, 0 : !llvm.ptr<1>",
    ),
}


@pytest.mark.parametrize("file", UPSTREAM)
def test_upstream_dialects_print_as_in_mlir_opt(import_td, mlir_include, tmp_path, file):
    if shutil.which("mlir-opt-22") is None or "22" not in str(mlir_include):
        pytest.skip("needs mlir-opt-22 and its .td files")
    plugin = import_td(mlir_include / "mlir/Dialect" / file, tmp_path / "out")
    expected = subprocess.run(["mlir-opt-22"], input=UPSTREAM[file], capture_output=True, text=True, check=True).stdout
    assert plugin.opt(expected, "--allow-unregistered-dialect") == expected


def test_an_imported_quant_can_be_chosen_over_ours(import_td, mlir_include, tmp_path, monkeypatch):
    pytest.importorskip("dialect_quant")
    plugin = import_td(mlir_include / "mlir/Dialect/Quant/IR/QuantOps.td", tmp_path / "quant")
    script = "from dialecta.ir import Context; print(type(Context().dialects['quant']).__module__)"
    assert "DIALECTA_PREFER" in plugin.run(script).stderr
    for distribution in ("dialect-quant", "dialect-quant_imported"):
        monkeypatch.setenv("DIALECTA_PREFER", distribution)
        assert plugin.run(script).stdout.startswith(distribution.replace("-", "_") + ".")
