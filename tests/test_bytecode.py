"""Bytecode keeps what the text keeps, agrees with `mlir-opt`, and refuses damage quickly."""

import io
import mmap
import pickle
import random
from pathlib import Path

import numpy as np
import pytest

from dialecta import bytecode, ir
from dialecta._bytecode import read_operations
from dialecta._bytecode.format import Cursor, Varints, varint
from dialecta._support import source
from dialecta._support.diagnostics import DiagnosticError
from dialecta._support.limits import MAX_NESTING
from dialecta.bytecode import to_bytecode
from dialecta.dialects import ext
from dialecta.ir import Context, MLIRError, Module, Operation
from dialecta.passmanager import PassManager

FOLDER = Path(__file__).with_name("bytecode")
SAMPLE = FOLDER / "sample.mlir"
SHOW = ["--allow-unregistered-dialect", "--mlir-print-op-generic", "--mlir-print-debuginfo"]
NATIVE = """
func.func @f(%x: i32, %p: !llvm.ptr, %i: index) {
  %0 = llvm.add %x, %x overflow<nuw> : i32
  %1 = llvm.getelementptr inbounds %p[%x] : (!llvm.ptr, i32) -> !llvm.ptr, i8
  %2 = affine.linearize_index disjoint [%i, %i] by (2, 3) : index
  %3 = affine.linearize_index [%i, %i] by (2, 3) : index
  return
}
"""


def parse(data):
    context = Context()
    context.allow_unregistered_dialects = True
    return (Module.parseFile if isinstance(data, Path) else Module.parse)(data, context).operation


def exact(op):
    return op.get_asm(enable_debug_info=True, print_generic_op_form=True)


def orders_of_uses(root):
    numbers = {op: number for number, op in enumerate(root.walk())}
    values = [value for op in numbers for value in op.results]
    values += [value for op in numbers for region in op.regions for block in region for value in block.arguments]
    return [[(numbers[use.owner.operation], use.operand_number) for use in value.uses] for value in values]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.mlirbc")), ids=lambda path: path.name)
def test_stored_files_still_read(path):
    assert exact(parse(path)) == exact(parse(SAMPLE))


@pytest.mark.parametrize("version", range(7))
@pytest.mark.parametrize("text", [SAMPLE, NATIVE], ids=["sample", "native"])
def test_round_trip(text, version):
    op, file = parse(text), io.BytesIO()
    op.write_bytecode(file, desired_version=version)
    assert file.getvalue()[4] >> 1 == version
    assert exact(parse(file.getvalue())) == exact(op)
    assert exact(parse(to_bytecode(parse(file.getvalue())))) == exact(op)


@pytest.mark.parametrize("version", [0, 2, 4, 5, 6])
def test_mlir_opt_reads_ours(opt, mlir_opt, version):
    assert not opt(SHOW[0], SAMPLE, "--emit-bytecode", f"--emit-bytecode-version={version}", "-o", "out").returncode
    assert mlir_opt(*SHOW, "out").stdout.count("distinct[") == mlir_opt(*SHOW, SAMPLE).stdout.count("distinct[") > 0
    assert mlir_opt(*SHOW, "out").stdout == mlir_opt(*SHOW, SAMPLE).stdout


def test_native_properties_agree_with_mlir_opt(mlir_opt, tmp_path):
    mlir_opt("--emit-bytecode", "-o", "theirs", input=NATIVE)
    assert str(parse(tmp_path / "theirs")) == str(parse(NATIVE))
    assert mlir_opt(input=to_bytecode(parse(NATIVE))).stdout == mlir_opt(input=NATIVE).stdout != ""


def test_the_command_keeps_the_resources_of_tools(opt):
    from_bytecode = opt(*SHOW, "--split-input-file", input=(FOLDER / "dialecta.v6.mlirbc").read_bytes()).stdout
    assert from_bytecode == opt(*SHOW, SAMPLE).stdout
    assert 'blob: "0x08000000ABCD"' in from_bytecode


def test_text_does_not_import_it(fresh_python):
    code = "import sys; from dialecta import ir; from dialecta.dialects import stablehlo, llvm; "
    code += "ir.Module.parse('module {}', ir.Context()); print([m for m in sys.modules if 'bytecode' in m])"
    assert fresh_python(code) == "[]\n"


def test_numbers_of_every_length():
    table = Varints(20_000)
    for number in [0, 19_999, *[(1 << bits) - less for bits in range(1, 64) for less in (0, 1)], (1 << 64) - 1]:
        encoded = varint(number)
        assert table[number] == encoded
        assert Cursor(encoded, 0, len(encoded)).read_varint() == number


def test_many_values_and_locations():
    text = "".join([f'%{n + 1} = "x.op"(%{n}) : (i8) -> i8\n' for n in range(17_000)])
    op = parse('%0 = "x.op"() : () -> i8\n' + text)
    assert exact(parse(to_bytecode(op))) == exact(op)


def test_an_unregistered_op_keeps_its_properties():
    op = parse('"x.op"() <{a = 1}> {b} : () -> ()\n"nodot"() <7> : () -> ()')
    assert exact(parse(to_bytecode(op, 5))) == exact(op)
    with pytest.raises(ValueError, match="need version 5"):
        to_bytecode(op, 4)
    with pytest.raises(MLIRError, match="unregistered dialect"):
        Module.parse(to_bytecode(op), Context())


def test_a_distinct_attribute_keeps_its_identity_in_the_text_of_others():
    scopes = [f"#llvm.alias_scope<id = distinct[{n}]<>, domain = <id = distinct[0]<>>>" for n in (1, 2)]
    op = parse(f"module attributes {{x.a = [{', '.join(scopes)}, distinct[0]<>]}} {{}}")
    assert exact(parse(to_bytecode(op))) == exact(op)


def test_debug_information_that_upstream_s_encoding_would_drop_is_kept():
    unit = (
        'id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = <"a" in "b">, isOptimized = true, emissionKind = Full'
    )
    op = parse(f'module attributes {{x.a = #llvm.di_compile_unit<{unit}, splitDebugFilename = "a.dwo">}} {{}}')
    assert "a.dwo" in str(parse(to_bytecode(op)))


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_uses_is_kept(seed):
    op, choose = parse(SAMPLE), random.Random(seed)
    users = [user for user in op.walk() if user.operands]
    for user in choose.sample(users, len(users)):
        user.set_operands(list(user.operands))
    assert orders_of_uses(parse(to_bytecode(op))) == orders_of_uses(op)


def test_the_order_of_uses_agrees_with_mlir_opt(mlir_opt, tmp_path):
    """A region is parsed before its op, so these uses are out of order, and few enough to be stored as pairs."""
    use = '"x.use"(%x) : (i1) -> ()\n'
    text = f'func.func @f(%x: i1) {{\n{use * 6}"x.outer"(%x) ({{\n{use * 2}}}) : (i1) -> ()\nreturn }}'
    mlir_opt(SHOW[0], "--emit-bytecode", "-o", "theirs", input=text)
    assert orders_of_uses(parse(tmp_path / "theirs")) == orders_of_uses(parse(text))
    flags = [SHOW[0], "--mlir-print-value-users"]
    assert mlir_opt(*flags, input=to_bytecode(parse(text))).stdout == mlir_opt(*flags, input=text).stdout != ""


def test_an_op_that_needs_what_is_outside_it_is_refused():
    add = next(op for op in parse(NATIVE).walk() if op.name == "llvm.add")
    with pytest.raises(ValueError, match="out of its scope"):
        add.write_bytecode(io.BytesIO())
    constant = Operation.parse("%0 = arith.constant 1 : i8", context=Context())
    assert str(Operation.parse(to_bytecode(constant), context=Context())) == str(constant)
    with pytest.raises(ValueError, match="Unable to honor desired bytecode version 7"):
        constant.write_bytecode(io.BytesIO(), 7)


def test_undecoded_locations_survive_passes_workers_and_pickles():
    body = '%0 = arith.addi %x, %x : i8 loc(unknown)\n%1 = arith.addi %x, %x : i8 loc("a":1:2)\nreturn %1 : i8'
    text = "".join([f"func.func @f{n}(%x: i8) -> i8 {{ {body} }}\n" for n in range(2)])
    results = []
    for op, jobs in ((parse(text), 1), (parse(to_bytecode(parse(text))), 2)):
        manager = PassManager.parse("builtin.module(func.func(cse))", op.context)
        manager.run_in_parallel(jobs=jobs)
        manager.run(op)
        results.append(exact(pickle.loads(pickle.dumps(op))))
    assert results[0] == results[1]
    assert '"a":1:2' in results[1]


@pytest.fixture
def weights(context, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "_MAPPED_SIZE", 0)
    arrays = [np.arange(size, dtype=np.float64) for size in (1001, 777, 3)]
    module, type = Module.create(), ir.RankedTensorType.get([3], ir.F64Type.get())
    values = [*map(ir.DenseElementsAttr.get, arrays[:2])]
    values.append(ir.DenseResourceElementsAttr.get_from_buffer(arrays[2], "odd", type, alignment=64))
    module.operation.attributes["x.weights"] = ir.ArrayAttr.get([ir.StringAttr.get("x"), *values])
    (tmp_path / "weights").write_bytes(to_bytecode(module.operation))
    return tmp_path / "weights", arrays, values


def test_weights_are_aligned_views_of_the_file(weights):
    path, arrays, values = weights
    _, *read = Module.parseFile(path).operation.attributes["x.weights"]
    assert read[0] is values[0]  # equal data is one attribute, however it is held
    _, *read = parse(path).attributes["x.weights"]
    for attribute, expected in zip(read, arrays, strict=True):
        array = base = np.asarray(attribute)
        while not isinstance(base, mmap.mmap):
            base = base.obj if isinstance(base, memoryview) else base.base
        assert array.ctypes.data % 64 == 0
        np.testing.assert_array_equal(array, expected)
    assert read[0].raw_data == arrays[0].tobytes()


def test_weights_that_another_writer_left_unaligned_reach_numpy_aligned(weights):
    path, arrays, _ = weights
    op = parse(path)
    op.attributes["x.weights"] = op.attributes["x.weights"][1]
    array = np.asarray(parse(to_bytecode(op).replace(b"Dialecta", b"Dialecta!")).attributes["x.weights"])
    assert array.flags.aligned
    np.testing.assert_array_equal(array, arrays[0])


def test_writing_over_a_mapped_file_is_an_error_and_no_crash(weights):
    op = parse(weights[0])
    with weights[0].open("wb") as file, pytest.raises(ValueError, match="was overwritten"):
        op.write_bytecode(file)


def test_every_truncation_is_refused(context):
    data = (FOLDER / "mlir-22.v6.mlirbc").read_bytes()
    for size in range(4, len(data), 7):
        with pytest.raises(MLIRError, match="ends too early"):
            Module.parse(data[:size])


def test_damage_gets_an_error_or_valid_ir(context):
    data, choose, refused = (FOLDER / "mlir-22.v6.mlirbc").read_bytes(), random.Random(0), 0
    for _ in range(300):
        damaged = bytearray(data)
        damaged[choose.randrange(4, len(data))] = choose.choice([0, 1, 2, 3, 0x80, 0xFF, choose.randrange(256)])
        try:
            exact(Module.parse(damaged).operation)
        except (MLIRError, DiagnosticError) as error:  # the second for a location, when it is read
            refused += 1
            cause = error.__cause__
        else:
            cause = None
        assert cause is None
    assert refused > 100


def handmade(entries, ops=b"\x05\x01\x01\x01\x03", version=4):
    """A file with these builtin attributes. By default its op `builtin.x` has the first as its location."""
    sections = {
        0: b"\x05\x05\x11builtin\0x\0",
        1: b"\x03\x01\x03\x01\x03\x03",
        2: b"".join(entries),
        3: varint(len(entries))
        + b"\x01\x01"
        + varint(len(entries))
        + b"".join([varint(len(e) << 1 | 1) for e in entries]),
        4: ops,
    }
    body = b"".join([bytes([kind]) + varint(len(data)) + data for kind, data in sections.items()])
    return b"ML\xefR" + varint(version) + b"\0" + body


def nested_arrays(depth, width):
    """An unknown location, a dictionary, a name, and arrays that each hold the next."""
    arrays = [b"\x01" + varint(width) + varint(level + 4) * width for level in range(depth)]
    return [b"\x1f", b"\x03\x03\x05\x07", b"\x05\x03", *arrays, b"\x0f"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (handmade([], version=7), "version 7 is newer than the current version 6"),
        (handmade(nested_arrays(3, 1)), "unregistered operation 'builtin.x'"),
        (handmade([b"\x1f", b"\x01" + varint(1 << 60)]), "a count of 1152921504606846976 exceeds"),
        (handmade([b"\x1f"], b"\x05\x01\x10\x01" + varint(1 << 40)), "exceeds what the file can hold"),
        (handmade([b"\x1f"], b"\x05\x01\x10\x01\x05\x03" + varint(1 << 40)), "exceeds what the file can hold"),
        (handmade([b"\x1f"], b"\x05\x01\x00\x09"), "refers to something that it does not have"),
        (handmade([b"\x1f", b"\x01\x03\x03"]), "nesting is deeper"),
        (handmade(nested_arrays(MAX_NESTING + 1, 1)), "nesting is deeper"),
        (handmade(nested_arrays(60, 2)), "expands to more than"),
        (handmade(nested_arrays(20, 2), varint(40 << 1) + b"\x01\x01\x01\x03" * 40), "expand to more than"),
        (handmade([b"\x1f"], b"\x05" + b"\x01\x10\x01\x05\x03\x01\x05" * (MAX_NESTING + 1)), "nesting is deeper"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_hostile_files(context, data, message):
    with pytest.raises(MLIRError, match=message):
        Module.parse(data)


@pytest.mark.parametrize(
    ("before", "inner", "after", "opening", "closing"),
    [
        ("", "", "", '"x.op"() ({', "}) : () -> ()"),
        ('"x.op"() {a = ', "1", "} : () -> ()", "[", "]"),
        ('"x.op"() : () -> ', "i1", "", "tuple<", ">"),
        ('"x.op"() : () -> () loc(', '"a":1:1', ")", '"name"(', ")"),
    ],
)
def test_deep_nesting(before, inner, after, opening, closing):
    op = parse(before + opening * 2040 + inner + closing * 2040 + after)
    assert exact(parse(to_bytecode(op))) == exact(op)


def test_one_dictionary_cannot_multiply_without_end(monkeypatch):
    shared = ", ".join([f"x.a{n}" for n in range(200)])
    data = to_bytecode(parse("".join([f"arith.constant {{{shared}}} {n} : i8\n" for n in range(100)])))
    monkeypatch.setattr(read_operations, "_SPARE_ATTRIBUTES", 0)
    with pytest.raises(MLIRError, match="more attributes than a file of this size"):
        parse(data)


def test_a_damaged_location_is_an_error_when_a_command_reads_it(opt, command):
    text = 'func.func @main() { %0 = arith.constant false\ncf.assert %0, "no" loc("a":51:52)\nreturn }'
    data = to_bytecode(parse(text))
    place = data.index(varint(51) + varint(52))
    damaged = data[: place - 2] + b"\x7f" + data[place - 1 :]
    for done in (opt("--mlir-print-debuginfo", input=damaged), command("dialecta", "run", "-", input=damaged)):
        assert done.returncode == 1
        assert "unknown code 63" in done.stderr
        assert "Traceback" not in done.stderr


def test_a_dialect_s_encodings_versions_and_upgrades():
    class Lamp(ext.Dialect, name="lamp"):
        pass

    class Color(Lamp.Attribute, name="color"):
        hue: int

    class Shine(Lamp.Operation, name="shine"):
        color: Color

    class LampEncoding(bytecode.BytecodeEncoding, dialect=Lamp):
        attributes = {3: bytecode.Record(Color, bytecode.SIGNED)}  # noqa: RUF012
        version_codec, version = bytecode.VARINT, 2

        def upgrade_operation(self, name, attributes):
            if self.version < 2:
                attributes["color"] = Color.get(-Color(attributes["color"]).hue)
            return name

        def upgrade(self, root):
            root.attributes["x.version"] = ir.StringAttr.get(str(self.version))

    with Context():
        Lamp.load()
        op, old = Module.parse('"lamp.shine"() <{color = #lamp.color<-7>}> : () -> ()').operation, LampEncoding()
        old.version = 1
        assert b"color<" not in to_bytecode(op)
        for data, hue, version in ((to_bytecode(op), -7, "2"), (to_bytecode(op, encodings=[old]), 7, "1")):
            module = Module.parse(data)
            assert (Color(module.body.first_op.color).hue, module.operation.attributes["x.version"].value) == (
                hue,
                version,
            )
        with pytest.raises(ValueError, match="needs version 1"):
            to_bytecode(op, 0)
    with pytest.raises(MLIRError, match=r"no installed plugin declares 'lamp\.shine'"):
        parse(data)


def test_places_are_copied_from_the_files_that_were_read(context):
    texts = [
        f'"x.a"() : () -> () loc("{name}":{line}:7)\n"x.b"() : () -> () loc("n"("{name}":1:2))'
        for name, line in (("é.c", 3), ("b.c", 300), ("b.c", 70_000), ("c.c", 4_000_000_000))
    ]
    context.allow_unregistered_dialects = True
    whole, *others = [Module.parse(to_bytecode(parse(text)), context) for text in texts]
    for other in others:
        for op in list(other.body):
            whole.body.append(op)
    written = to_bytecode(whole.operation)
    assert exact(parse(written)) == exact(whole.operation) == exact(parse("\n".join(texts)))
