"""Programs and libraries that were written for upstream's bindings, with their imports as they are."""

import subprocess
import sys
from pathlib import Path

import pytest

from dialecta import ir
from dialecta._testing.run_lines import find_program
from dialecta.dialects import _ods_common, arith, ext, func, llvm, scf
from dialecta.passmanager import PassManager


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize("prefix", ["mlir", "torch_mlir", "vendor.compiler"])
def test_a_prefix_gives_our_own_modules(fresh_python, prefix):
    fresh_python(f"""
        from dialecta import compat, ir
        compat.install("{prefix}"), compat.install("{prefix}")
        import {prefix}.ir, {prefix}.extras.types, {prefix}.runtime.np_to_memref
        from {prefix}._mlir_libs._mlir.ir import Context
        from {prefix}.dialects.transform import structured
        from {prefix}.dialects._arith_ops_gen import AddIOp
        assert {prefix}.ir is ir and Context is ir.Context and ir.__spec__.name == "dialecta.ir"
        assert structured.__name__ == "dialecta.dialects.transform.structured"
    """)


def test_the_caster_rules_hold_under_a_prefix(fresh_python):
    printed = fresh_python("""
        import sys
        from dialecta import compat
        compat.install()
        from mlir.ir import Context, Type
        print(repr(Type.parse("!transform.any_op", Context())), [name for name in sys.modules if "mlir.dialects" in name])
        from mlir.dialects import transform
        print(repr(Type.parse("!transform.any_op", Context())))
    """)
    assert printed.splitlines() == ["Type(!transform.any_op) []", "AnyOpType(!transform.any_op)"]


def test_a_library_keeps_its_own_modules(fresh_python, tmp_path):
    files = {
        "mlir/ir.py": "1 / 0",
        "mlir/_mlir_libs/_native.py": "1 / 0",
        "mlir/extras/__init__.py": "from .. import ir",
    }
    files |= {
        "mlir/extras/mine.py": "from .types import i32",
        "mlir/dialects/transform/mine.py": "from . import YieldOp",
    }
    write(tmp_path, files)
    printed = fresh_python("""
        from dialecta import compat
        compat.install()
        import mlir.extras.mine, mlir.dialects.transform.mine
        print(mlir.extras.ir.__name__)
        for name in ("mlir._mlir_libs._native", "mlir.dialects.absent", "mlir.dialects._absent_ops_gen"):
            try:
                __import__(name)
            except ModuleNotFoundError as error:
                assert error.name == name
            else:
                print("found", name)
    """)
    assert printed == "dialecta.ir\n"


def test_bindings_that_are_imported_are_not_shadowed(command, tmp_path):
    write(tmp_path, {"mlir/ir.py": ""})
    done = command(sys.executable, "-c", "import mlir.ir; from dialecta import compat; compat.install()")
    assert "ImportError: 'mlir.ir' is imported already" in done.stderr


def test_the_command_runs_a_script_or_a_module(command, tmp_path):
    write(tmp_path, {"in/helper.py": "from mlir import ir", "mine.py": "import sys, other.ir; print(sys.argv[1:])"})
    write(tmp_path, {"in/main.py": "import sys, helper; print(__name__, helper.ir.__name__, sys.argv); sys.exit(3)"})
    done = command(sys.executable, "-m", "dialecta.compat", "in/main.py", "--prefix", "x")
    assert (done.returncode, done.stdout) == (3, "__main__ dialecta.ir ['in/main.py', '--prefix', 'x']\n")
    assert command(sys.executable, "-m", "dialecta.compat", "--prefix=other", "-m", "mine", "-q").stdout == "['-q']\n"
    missing = command(sys.executable, "-m", "dialecta.compat", "absent.py")
    assert "cannot open 'absent.py'" in missing.stderr and "Traceback" not in missing.stderr


def test_half_private_modules_cost_nothing_until_they_are_imported(fresh_python):
    fresh_python("""
        import sys
        from dialecta.ir import *
        from dialecta.dialects import arith
        assert not [name for name in sys.modules if "_compat" in name or "_mlir_libs" in name]
    """)


def test_generated_modules(context):
    from dialecta.dialects._arith_enum_gen import CmpIPredicate, _arith_cmpipredicateattr, _arith_fastmathattr
    from dialecta.dialects._func_ops_gen import FuncOp, _Dialect, func as build, return_
    from dialecta.dialects._loop_transform_ops_gen import LoopUnrollOp
    from dialecta.dialects._transform_debug_extension_ops_gen import debug_emit_remark_at

    assert (FuncOp, _Dialect) == (func.FuncOp.__base__, func.Func)
    assert LoopUnrollOp.OPERATION_NAME == "transform.loop.unroll" and callable(debug_emit_remark_at)
    assert str(_arith_cmpipredicateattr(CmpIPredicate.slt, context)) == "2 : i64"
    assert str(_arith_fastmathattr(arith.FastMathFlags.nnan, context)) == "#arith.fastmath<nnan>"
    function = build("f", ir.FunctionType.get([], []), sym_visibility="private", arg_attrs=[])
    with ir.InsertionPoint(function.body.blocks.append()):
        return_([])
    assert function.verify() and context.dialects.arith.AddFOp is arith.AddFOp


def test_the_base_of_an_op_class_is_its_generated_builder(context):
    generated = scf.ForOp.__base__
    zero = arith.constant(ir.IndexType.get(), 0)
    assert generated([], zero, zero, zero, initArgs=[]).region.is_empty
    assert isinstance(scf.ForOp(zero, zero, zero), generated) and not isinstance(zero.owner, generated)
    assert issubclass(scf.ForOp, generated) and generated.__base__ is ir.OpView

    class Forever(generated):
        def __init__(self, bound):
            super().__init__([], bound, bound, bound, [])

    assert Forever.__base__ is generated and Forever(zero).step == zero
    assert not isinstance(scf.ForOp(zero, zero, zero), Forever)


DOWNSTREAM = """
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
def Kitchen : Dialect { let name = "kitchen"; }
def Heat : I32EnumAttr<"Heat", "", [I32EnumAttrCase<"Low", 0>, I32EnumAttrCase<"High", 1>]>;
def MixOp : Op<Kitchen, "mix", [AttrSizedOperandSegments]> {
  let arguments = (ins I32:$base, Variadic<I32>:$extras, Optional<I32>:$salt, Heat:$heat, OptionalAttr<StrAttr>:$name,
                       UnitAttr:$fast);
  let results = (outs I32:$dough);
}
def SplitOp : Op<Kitchen, "split", [SameVariadicResultSize]> {
  let results = (outs Variadic<I32>:$left, Variadic<I32>:$right);
  let regions = (region AnyRegion:$first, VariadicRegion<AnyRegion>:$rest);
}
def RestOp : Op<Kitchen, "rest", [SameOperandsAndResultType]> {
  let arguments = (ins I32:$dough);
  let results = (outs I32:$result);
}
"""


def test_classes_that_mlir_tblgen_generates(fresh_python, tmp_path):
    tblgen = find_program("mlir-tblgen-22")
    include = tblgen and Path(tblgen).resolve().parents[1] / "include"
    if not include or not (include / "mlir/IR/OpBase.td").exists():
        pytest.skip("mlir-tblgen-22 and MLIR's .td files are not installed")
    write(tmp_path, {"kitchen.td": DOWNSTREAM})
    for part, flags in (
        ("ops", ["-gen-python-op-bindings", "-bind-dialect=kitchen"]),
        ("enum", ["-gen-python-enum-bindings"]),
    ):
        code = subprocess.check_output([tblgen, *flags, f"-I{include}", tmp_path / "kitchen.td"], text=True)
        write(tmp_path, {f"chef/dialects/_kitchen_{part}_gen.py": code})
    printed = fresh_python("""
        from dialecta import compat
        compat.install("chef")
        from chef.dialects._kitchen_enum_gen import Heat
        from chef.dialects._kitchen_ops_gen import *
        from chef.ir import *

        with Context() as context, Location.unknown():
            context.allow_unregistered_dialects = True
            module, i32 = Module.create(), IntegerType.get_signless(32)
            with InsertionPoint(module.body):
                parts = SplitOp([i32] * 2, [i32] * 2, 2)
                with loc_tracebacks():
                    dough = mix(parts.left[0], parts.right, Heat.High, name="rye", fast=True, results=[i32])
                rest(dough)
                try:
                    MixOp(dough, [], Heat.Low)
                except ValueError as error:
                    print(error)
            assert dough.location.name_str == "<module>"
            split, mixed, rested = Module.parse(str(module)).body
            assert isinstance(mixed, MixOp) and len(split.rest) == 2 and rested.result.type == i32
            assert list(mixed.extras) == list(split.right) and mixed.salt is None and mixed.name.value == "rye"
            mixed.fast = False
            print(mixed)
    """)
    assert "cannot infer the result types of 'kitchen.mix', which is not registered" in printed
    assert (
        '"kitchen.mix"(%0#0, %0#2, %0#3) {heat = 1 : i32, name = "rye", operandSegmentSizes = array<i32: 1, 2, 0>}'
        in printed
    )


def test_the_helpers_of_generated_code(context):
    value = arith.constant(ir.IndexType.get(), 1)
    dynamic, packed, static = _ods_common._dispatch_mixed_values([4, value])
    assert (dynamic, packed, list(static)) == ([value], None, [4, ir.DYNAMIC])
    assert _ods_common._dispatch_mixed_values(value) == ([], value, None)
    assert _ods_common._dispatch_dynamic_index_list([2, [value], [8]]) == (
        [value],
        [2, ir.DYNAMIC, 8],
        [False, True, True],
    )
    assert str(_ods_common._get_int_array_array_attr([[1], ir.Attribute.parse("[2, 3]")])) == "[[1], [2, 3]]"
    assert str(ir._denseI64ArrayAttr([1], None)) == "array<i64: 1>" and ir._GlobalDebug.flag is False
    assert str(ir.AttrBuilder.get("Arith_CmpFPredicateAttr")(arith.CmpFPredicate.OGT, context)) == "2 : i64"


def test_groups_of_operands_may_be_flat_with_their_sizes(context):
    x = arith.constant(ir.IntegerType.get_signless(32), 1)
    flat = llvm.CallOp(None, [], [x, x, x], [1, 2], callee="f")
    assert str(flat) == str(llvm.CallOp(None, [], [[x], [x, x]], callee="f")) and list(flat.op_bundle_sizes) == [1, 2]


def test_a_pass_finds_any_op_in_the_block_around_it(context):
    module = ir.Module.parse("scf.forall (%i) in (2) {}")
    loop = module.body.operations[0]
    assert loop.terminator().block is loop.terminator().regions[0].entry
    with context.running_definitions("a plugin's pass"):
        assert all(op in op.block.operations for op in loop.walk(op_class=ir.Operation))


def test_ops_hide_no_generic_name_from_passes_but_name_and_result(context):
    generic = {name for name, member in vars(ir.Operation).items() if isinstance(member, property)} - {
        "name",
        "result",
        "operation",
    }
    context.load_all_available_dialects()
    for name in context.loaded_dialects:
        for kind in context.dialects[name].operations:
            hidden = {name for name in generic if getattr(kind, name) is not getattr(ir.Operation, name)}
            assert all(getattr(kind, name).fget.__qualname__.startswith(ext.for_users.__name__) for name in hidden), (
                kind
            )


def test_star_imports_give_what_programs_rely_on():
    names = {}
    exec(
        "from dialecta.rewrite import *; from dialecta.runtime import *; from dialecta.dialects.tensor import *", names
    )
    assert {"PDLModule", "RewritePatternSet", "ctypes", "np", "region_op", "InsertionPoint"} < names.keys()


def test_bytecode_goes_to_a_path(context, tmp_path):
    ir.Module.create().operation.write_bytecode(str(tmp_path / "out"))
    assert (tmp_path / "out").read_bytes().startswith(b"ML\xefR")


def test_locations(context):
    name = ir.Location.name("a")
    places = [
        ir.Location.file("f", 1, 2),
        name,
        ir.Location.callsite(name, [name]),
        ir.Location.fused([name], name.attr),
    ]
    for number, place in enumerate(places):
        kinds = [place.is_a_file(), place.is_a_name(), place.is_a_callsite(), place.is_a_fused()]
        assert kinds == [each == number for each in range(4)] and repr(place) == str(place)


def test_an_unknown_op_is_no_terminator_to_insert_before(context):
    module = ir.Module.parse('"some.op"() : () -> ()')
    with pytest.raises(ValueError, match="Block has no terminator"):
        ir.InsertionPoint.at_block_terminator(module.body)


def test_errors_and_values_are_upstream_s(context):
    assert repr(list(ir.Attribute.parse("dense<[true, false]> : vector<2xi1>"))) == "[1, 0]"
    assert range(9)[ir.Attribute.parse("3")] == 3 and type(ir.Value[ir.F32Type]) is type(list[int])
    with pytest.raises(AttributeError, match="ShapedType has no typeid"):
        ir.register_type_caster(ir.ShapedType.static_typeid)
    with pytest.raises(RuntimeError, match="must hold attributes"):
        ir.DenseElementsAttr.get([1.0])
    with pytest.raises(RuntimeError, match="raised in callback: ZeroDivisionError"):
        ir.SymbolTable.walk_symbol_tables(ir.Module.create().operation, True, lambda *_: 1 / 0)
    with pytest.raises(ValueError, match=r"Parser:1:6: error: 'nope' does not refer.*\ncse, nope\n {5}\^"):
        PassManager.parse("any(cse, nope)")
    with pytest.raises(ir.MLIRError, match=r"(?s)see current operation.*operand defined here"):
        ir.Module.parse('func.func @f() { "a.use"(%0) : (i1) -> ()\n %0 = "a.def"() : () -> i1\n return }')
