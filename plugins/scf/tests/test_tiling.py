"""An op that no plugin knows is tiled and fused through one model."""

import numpy as np
import pytest

import dialect_tensor as tensor
from dialect_scf import tiling
from dialect_shaping.tiling import IteratorKind, Range, Tile, TilingInterface, slice_at
from dialecta.dialects import ext
from dialecta.dialects.ext import Operand, Result
from dialecta.execution_engine import compile_module
from dialecta.ir import AffineMap, Context, InsertionPoint, Module, RankedTensorType
from dialecta.passmanager import PassManager


class Mirror(ext.Dialect, name="mirror"):
    pass


class FlipOp(ext.Operation, dialect=Mirror, name="flip", traits=[ext.Pure]):
    """Transposes a matrix. It has no destination, and knows nothing of tiling."""

    result: Result[RankedTensorType]
    source: Operand[RankedTensorType]


MODELS = ext.Extension(["mirror", "TilingInterface"], requires=["tensor"])


@MODELS.implements(TilingInterface, FlipOp)
class FlipTiling(ext.Model[FlipOp], TilingInterface):
    """The loops are the dimensions of the result."""

    def iterator_kinds(self):
        return [IteratorKind.PARALLEL] * 2

    def iteration_domain(self):
        return [Range(0, size) for size in reversed(tensor.sizes_of(self.op.source))]

    def destinations(self):
        return [tensor.EmptyOp(tensor.sizes_of(self.op.source)[::-1], self.op.result.type.element_type).result]

    def build_tile(self, ranges, destinations):
        part = tensor.ExtractSliceOp.of_slice(self.op.source, slice_at(ranges[::-1])).result
        flip = FlipOp(RankedTensorType.get(part.type.shape[::-1], part.type.element_type), part)
        return Tile(flip, flip.results)

    def result_slice(self, number, ranges):
        return slice_at(ranges)

    def operand_maps(self):
        return [AffineMap.get_permutation([1, 0], self.op.context)]

    def ranges_for_result(self, number, part):
        return list(part)


PROGRAM = """
func.func @f(%x: tensor<5x7xf32>) -> tensor<5x7xf32> {
  %a = "mirror.flip"(%x) : (tensor<5x7xf32>) -> tensor<7x5xf32>
  %b = linalg.add ins(%a, %a : tensor<7x5xf32>, tensor<7x5xf32>) outs(%a : tensor<7x5xf32>) -> tensor<7x5xf32>
  %c = "mirror.flip"(%b) : (tensor<7x5xf32>) -> tensor<5x7xf32>
  return %c : tensor<5x7xf32>
}"""
SCRIPT = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %flips = transform.structured.match ops{["mirror.flip"]} in %root : (!transform.any_op) -> !transform.any_op
    %first, %last = transform.split_handle %flips : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %tile, %loop = transform.structured.fuse %last tile_sizes [2, 3] {use_forall}
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}"""


def by_producers(module, ops):
    tiling.tile_and_fuse(ops[2], [2, 3])


def by_consumers(module, ops):
    loop = tiling.tile_using_forall(ops[0], [2, 3]).loops[0]
    for consumer in ops[1:3]:
        loop = tiling.fuse_consumer(consumer, loop).loops[0]


def by_script(module, ops):
    module.body.append(Module.parse(SCRIPT).operation.clone(ip=False))
    passes = "builtin.module(transform-interpreter,test-transform-dialect-erase-schedule,canonicalize)"
    PassManager.parse(passes).run(module.operation)
    module.body.operations[1].erase()


@pytest.mark.parametrize("schedule", [by_producers, by_consumers, by_script])
def test_a_strangers_op_is_tiled_and_fused(schedule):
    linalg = pytest.importorskip("dialecta.dialects.linalg")
    with Context():
        Mirror.load()
        MODELS.load()
        module = Module.parse(PROGRAM)
        schedule(module, list(module.body.operations[0].entry_block.operations))
        flips = list(module.operation.walk(op_class=FlipOp))
        assert module.operation.verify() and len(flips) == 2 and flips[0].block is flips[1].block
        assert flips[0].parent.name in ("scf.for", "scf.forall")
        for flip in flips:
            with InsertionPoint(flip), flip.location:
                flip.replace_with(
                    linalg.transpose(flip.source, outs=FlipTiling(flip).destinations(), permutation=[1, 0])
                )
    x = np.arange(35, dtype=np.float32).reshape(5, 7)
    assert compile_module(str(module), opt_level=0).f(x).tolist() == (2 * x).tolist()
