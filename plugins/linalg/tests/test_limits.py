"""Deep nests, cycles, and rewrites whose result would not verify."""

import re

import pytest

from dialect_linalg import GenericOp
from dialect_linalg.tiling import tile_using_for
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager
from dialecta.testing import run_passes

GENERIC = 'linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}'


def buffer_nest(depth):
    levels = [
        f"""{GENERIC} outs(%m : memref<8xindex>) {{ ^bb0(%old{n}: index): %i{n} = linalg.index 0 : index"""
        for n in range(depth)
    ]
    ends = [f"linalg.yield %i{n} : index }}" for n in reversed(range(depth))]
    return f"func.func @f(%m: memref<8xindex>) {{ {' '.join(levels + ends)} return }}"


def test_a_deep_nest_is_lowered():
    text = run_passes(buffer_nest(200), "convert-linalg-to-loops")
    assert text.count("scf.for") == text.count("memref.store") == 200


def test_tiling_moves_a_body_that_holds_regions():
    with Context():
        module = Module.parse(buffer_nest(3))
        nest = list(module.operation.walk(op_class=GenericOp))
        inner = tile_using_for(nest[0], [4]).op
        for op in nest[1:]:
            assert tile_using_for(op, [4]).op.is_ancestor_of(inner)
        assert module.operation.verify()
        assert (
            re.findall(r"linalg.yield (%\d+)", str(module)) == re.findall(r"(%\d+) = affine.apply", str(module))[::-1]
        )


def test_canonicalizing_a_cast_moves_the_body():
    with Context():
        module = Module.parse(f"""func.func @f(%t: tensor<4xf32>) -> tensor<?xf32> {{
          %any = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
          %r = {GENERIC} outs(%any : tensor<?xf32>) {{
          ^bb0(%x: f32):
            %y = arith.negf %x : f32
            linalg.yield %y : f32
          }} -> tensor<?xf32>
          return %r : tensor<?xf32>
        }}""")
        negation = next(module.operation.walk(op_class=GenericOp)).body.first_op
        PassManager.parse("builtin.module(canonicalize)").run(module.operation)
        assert str(negation.parent.results[0].type) == "tensor<4xf32>"


@pytest.mark.parametrize(
    ("type", "is_late", "message"),
    [
        ("memref<0x8xf32>", False, "would be invalid"),
        ("memref<8x8xf32, affine_map<(i, j) -> (i mod 2, j)>>", False, "not strided"),
        ("memref<8x8xf32>", True, "defined before the op"),
    ],
)
def test_failed_tiling_changes_nothing(type, is_late, message):
    with Context():
        module = Module.parse(f"""func.func @f(%m: {type}, %x: f32) {{
          linalg.fill ins(%x : f32) outs(%m : {type})
          %late = arith.constant 2 : index
          return
        }}""")
        before, (fill, late, _) = str(module), module.body.operations[0].entry_block.operations
        with pytest.raises(ValueError, match=message):
            tile_using_for(fill, [0, late.result if is_late else 2])
        assert str(module) == before


@pytest.mark.parametrize(
    ("size", "tiles", "is_folded"), [("8", "2", True), ("12", "2", False), ("7", "?", False), ("8", "?", True)]
)
def test_a_cast_stays_if_the_pack_would_contradict_it(size, tiles, is_folded):
    packed = f"tensor<{tiles}x4xf32>"
    text = run_passes(f"""func.func @f(%t: tensor<{size}xf32>, %d: {packed}) -> {packed} {{
      %any = tensor.cast %t : tensor<{size}xf32> to tensor<?xf32>
      %r = linalg.pack %any inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<?xf32> -> {packed}
      return %r : {packed}
    }}""")
    assert ("linalg.pack %arg0" in text) == is_folded


def test_an_unpack_into_itself_stays():
    assert "linalg.unpack" in run_passes("""%t = "toy.make"() : () -> tensor<2x4xf32>
      %r = linalg.unpack %t inner_dims_pos = [0] inner_tiles = [4] into %r : tensor<2x4xf32> -> tensor<8xf32>
      "toy.use"(%r) : (tensor<8xf32>) -> ()""")


def test_a_pad_that_is_inserted_into_a_cycle_stays():
    assert "tensor.pad" in run_passes("""%x, %t = "toy.make"() : () -> (f32, tensor<1xf32>)
      %loads_linalg = linalg.fill ins(%x : f32) outs(%t : tensor<1xf32>) -> tensor<1xf32>
      %a = tensor.insert_slice %t into %b[4] [1] [1] : tensor<1xf32> into tensor<8xf32>
      %b = tensor.insert_slice %t into %a[5] [1] [1] : tensor<1xf32> into tensor<8xf32>
      %p = tensor.pad %t low[1] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<1xf32> to tensor<2xf32>
      %c = tensor.insert_slice %p into %b[0] [2] [1] : tensor<2xf32> into tensor<8xf32>
      "toy.use"(%c) : (tensor<8xf32>) -> ()""")
