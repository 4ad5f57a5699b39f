"""Tiled and lowered programs compute what the originals do. What cannot be tiled is left as it was."""

import math
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from dialect_linalg.generalization import generalize, interchange
from dialect_scf.tiling import tile_using_for
from dialect_shaping.tiling import TilingInterface
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager

RUNTIME = Path(shutil.which("mlir-runner-22") or "absent").resolve().parent.parent / "lib" / "libmlir_c_runner_utils.so"
LOWERING = [
    "--transform-interpreter",
    "--test-transform-dialect-erase-schedule",
    "--one-shot-bufferize=copy-before-write",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
LOWER_RELAYOUTS = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %packs = transform.structured.match ops{["linalg.pack"]} in %root
        : (!transform.any_op) -> !transform.op<"linalg.pack">
    %p:3 = transform.structured.lower_pack %packs {lowerPadLikeWithInsertSlice = false} : (!transform.op<"linalg.pack">)
        -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root
        : (!transform.any_op) -> !transform.op<"linalg.unpack">
    %u:4 = transform.structured.lower_unpack %unpacks {lowerUnpadLikeWithExtractSlice = false}
        : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
            !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield
  }
}
"""

# The shapes of the operands %0, %1, ..., whose types are !0, !1, ...; and the op, which writes the last of them.
STRUCTURED = [
    ([[7, 5], [5, 6], [7, 6]], "linalg.matmul {t} ins(%0, %1 : !0, !1) outs(%2 : !2)"),
    (
        [[2, 15, 3], [3, 3, 4], [2, 5, 4]],
        "linalg.conv_1d_nwc_wcf {t, strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>} "
        "ins(%0, %1 : !0, !1) outs(%2 : !2)",
    ),
    ([[1, 6, 7, 2], [2, 3], [1, 5, 5, 2]], "linalg.pooling_nhwc_max {t} ins(%0, %1 : !0, !1) outs(%2 : !2)"),
    (
        [[9, 6], [6]],
        """linalg.generic {t, iterator_types = ["parallel", "reduction"], indexing_maps =
            [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (i + 2, 3)>, affine_map<(i, k) -> (i)>]}
            ins(%0, %0 : !0, !0) outs(%1 : !1) {
        ^bb0(%x: i64, %y: i64, %total: i64):
          %k = linalg.index 1 : index
          %weight = arith.index_cast %k : index to i64
          %product = arith.muli %x, %weight : i64
          %term = arith.xori %product, %y : i64
          %sum = arith.addi %total, %term : i64
          linalg.yield %sum : i64
        }""",
    ),
]
ON_TENSORS = [
    ([[4, 3, 5], [5, 4, 3]], "linalg.transpose ins(%0 : !0) outs(%1 : !1) permutation = [2, 0, 1] {t}"),
    ([[4, 3, 5], [3]], "linalg.reduce { arith.addi } ins(%0 : !0) outs(%1 : !1) dimensions = [0, 2] {t}"),
    (
        [[10, 7], [4, 4, 3, 2]],
        "linalg.pack %0 padding_value(%five : i64) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] "
        "inner_tiles = [3, 2] into %1 {t} : !0 -> !1",
    ),
    (
        [[4, 4, 3, 2], [10, 7]],
        "linalg.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [3, 2] into %1 {t} : !0 -> !1",
    ),
    (
        [[4, 5], [9, 7]],
        "tensor.pad %0 low[4, 0] high[1, 2] { ^bb0(%i: index, %j: index): tensor.yield %five : i64 } {t} : !0 to !1",
    ),
]


def type_of(shape, kind="tensor"):
    return f"{kind}<{''.join(f'{size}x' for size in shape)}i64>"


def function(name, shapes, op, kind, is_dynamic):
    """Gives every element of the operands a number of its own, runs the op, and prints the result."""
    lines, types = ["%five = arith.constant 5 : i64", "%n = arith.index_cast %five : i64 to index"], []
    for number, shape in enumerate(shapes):
        static, count = type_of(shape, kind), math.prod(shape)
        values = f"dense<{[(index * 37 + number) % 101 for index in range(count)]}> : {type_of([count])}"
        flat = type_of([count], kind)
        if kind == "tensor":
            lines.append(f"%flat{number} = arith.constant {values}")
        else:
            lines.append(f"%flat{number} = memref.alloc() : {flat}")
            lines.append(f"%data{number} = arith.constant {values}")
            lines.append(
                f"bufferization.materialize_in_destination %data{number} in writable %flat{number} "
                f": ({type_of([count])}, {flat}) -> ()"
            )
        groups = [list(range(len(shape)))]
        lines.append(
            f"%static{number} = {kind}.expand_shape %flat{number} {groups} output_shape {shape} : {flat} into {static}"
        )
        inner_tiles = shape[2:] if "inner_tiles" in op else []
        types.append(type_of(["?"] * (len(shape) - len(inner_tiles)) + inner_tiles, kind) if is_dynamic else static)
        lines.append(f"%{number} = {kind}.cast %static{number} : {static} to {types[-1]}")
    op, last = re.sub(r"!(\d)", lambda match: types[int(match[1])], op), types[-1]
    if kind == "tensor":
        op = f"%result = {op}" + (f" -> {last}" if op.endswith((")", "  }")) else "")
    result = "%result" if kind == "tensor" else f"%{len(shapes) - 1}"
    lines.append(op)
    indices = [f"%i{dimension}" for dimension in range(len(shapes[-1]))]
    lines += [f"affine.for {index} = 0 to {size} {{" for index, size in zip(indices, shapes[-1], strict=True)]
    lines.append(
        f"%e = {'tensor.extract' if kind == 'tensor' else 'memref.load'} {result}[{', '.join(indices)}] : {last}"
    )
    lines += ["func.call @printI64(%e) : (i64) -> ()", "func.call @printNewline() : () -> ()", "}" * len(indices)]
    return f"func.func @{name}() {{\n" + "\n".join(lines) + "\nreturn\n}\n"


def program(cases):
    text = "func.func private @printI64(i64)\nfunc.func private @printNewline()\n"
    text += "".join(function(f"f{number}", *case) for number, case in enumerate(cases))
    calls = "".join(f"call @f{number}() : () -> ()\n" for number in range(len(cases)))
    return Module.parse(f"{text}func.func @main() {{\n{calls}return\n}}", Context())


def output_of(module):
    if not (shutil.which("mlir-opt-22") and RUNTIME.exists()):
        pytest.skip("needs mlir-opt-22 and mlir-runner-22")
    module.operation.verify()
    text = str(module).rstrip().removesuffix("}") + LOWER_RELAYOUTS + "}"
    for command in (
        ["mlir-opt-22", *LOWERING],
        ["mlir-runner-22", "-e", "main", "--entry-point-result=void", f"--shared-libs={RUNTIME}", "-O0"],
    ):
        done = subprocess.run(command, input=text, capture_output=True, text=True)
        assert not done.returncode, done.stderr
        text = done.stdout
    assert len(set(text.split())) > 50
    return text.split()


def targets(module):
    return [op.opview for op in module.operation.walk() if "t" in op.attributes]


def tile_at_random(op, rng):
    """A size is a number, or the value of an op that is not a constant."""
    count = TilingInterface.of(op).loop_count
    five = op.block.operations[1].results[0]
    sizes = [rng.choice([0, 1, 2, 3, 4, 6, 20, five]) for _ in range(count)]
    return tile_using_for(op, sizes, rng.sample(range(count), count)).op


@pytest.mark.parametrize(("kind", "ops"), [("tensor", STRUCTURED), ("memref", STRUCTURED), ("tensor", ON_TENSORS)])
def test_tiled_programs_keep_their_results(kind, ops):
    rng = random.Random(6)
    module = program([(*op, kind, is_dynamic) for op in ops for is_dynamic in (False, False, True, True)])
    expected = output_of(module)
    for op in targets(module):
        tile_at_random(op, rng)
    assert str(module).count("scf.for") > 4 * len(ops)
    assert output_of(module) == expected


def test_interchanged_and_lowered_programs_keep_their_results():
    rng = random.Random(6)
    module = program([(*op, "memref", is_dynamic) for op in STRUCTURED for is_dynamic in (False, True)])
    expected = output_of(module)
    for op in targets(module):
        generic = generalize(op)
        interchange(generic, rng.sample(range(len(generic.iterators())), len(generic.iterators())))
    PassManager.parse("builtin.module(convert-linalg-to-loops)", module.context).run(module.operation)
    assert "linalg" not in str(module)
    assert output_of(module) == expected


REVERSAL = """linalg.generic {t, indexing_maps = [affine_map<(i) -> (5 - i)>, affine_map<(i) -> (i)>],
    iterator_types = ["parallel"]} ins(%m : memref<6xf32>) outs(%m : memref<6xf32>) {
^bb0(%x: f32, %old: f32):
  linalg.yield %x : f32
}"""
EXP = "linalg.exp {t} ins(%m : memref<6xf32>) outs(%m : memref<6xf32>)"


@pytest.mark.parametrize(
    ("op", "sizes", "order", "problem"),
    [
        (REVERSAL, [2], [], "not in a sum with positive factors"),
        ("linalg.softmax {t} dimension(0) ins(%m : memref<6xf32>) outs(%m : memref<6xf32>)", [2], [], "normalizes"),
        (EXP, [2, 2], [], "too many tiles provided, expected at most 1 found 2"),
        (EXP, [-2], [], "must not be negative"),
        (EXP, [2], [1], "invalid interchange vector"),
        ("memref.dealloc %m {t} : memref<6xf32>", [2], [], "only ops implementing TilingInterface"),
    ],
)
def test_refusals(op, sizes, order, problem):
    module = Module.parse(f"func.func @f(%m: memref<6xf32>) {{\n{op}\nreturn\n}}", Context())
    before = str(module)
    with pytest.raises(ValueError, match=problem):
        tile_using_for(targets(module)[0], sizes, order)
    assert str(module) == before
