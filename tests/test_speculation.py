"""An op leaves a loop only if it cannot trap or go out of bounds: the loop might never have run it."""

import pytest

from dialecta.ir import Module
from dialecta.passmanager import PassManager

pytestmark = pytest.mark.usefixtures("context")

FUNCTION = """
func.func @f(%n: index, %x: i32, %fixed: tensor<4xi32>, %open: tensor<?xi32>, %v: vector<4xi32>, %m: vector<4xi1>) {{
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %two = arith.constant 2 : i32
  affine.for %i = 0 to {bound} {{
    {op}
  }}
  return
}}"""
COPY = "linalg.copy ins({0} : {1}) outs({0} : {1}) -> {1}"
PAD = "tensor.pad %fixed low[{}] high[0] {{ ^bb0(%j: index): %e = {} : i32 tensor.yield %e : i32 }} : {}"
PADDED = "tensor<4xi32> to tensor<5xi32>"
READ = "vector.transfer_read {}[{}], %x {{in_bounds = [{}]}} : {}, vector<4xi32>"
LANES = '"llvm.intr.vp.{}"(%v, %v, %m, %x) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>'

# An op with a hole, what makes it safe, and what does not.
CASES = [
    ("affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%n, {}]", "%c3", "%n"),
    ("affine.apply affine_map<()[s0, s1] -> (s0 mod s1 + 1)>()[%n, {}]", "%c3", "%c0"),
    ("affine.min affine_map<()[s0] -> (s0, 7 ceildiv {})>()[%n]", "2", "s0"),
    ("affine.max affine_map<()[s0] -> (s0, s0 mod {})>()[%n]", "2", "0"),
    ("affine.if affine_set<()[s0] : (9 mod {} == 0)>()[%n] {{}}", "2", "s0"),
    ("affine.for %j = 0 to affine_map<()[s0] -> (9 floordiv {})>()[%n] {{}}", "2", "s0"),
    ("affine.for %j = affine_map<()[s0] -> (9 floordiv {})>()[%n] to 9 {{}}", "2", "s0"),
    ("affine.parallel (%j) = (0) to (9 floordiv {}) {{}}", "2", "symbol(%n)"),
    ("affine.delinearize_index %n into (%n, {}) : index, index", "%c4", "%n"),
    ("arith.remsi %x, {} : i32", "%two", "%x"),
    ("math.ipowi %x, {} : i32", "%two", "%x"),
    (
        "tensor.expand_shape {}",
        "%fixed [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>",
        "%open [[0, 1]] output_shape [2, %n] : tensor<?xi32> into tensor<2x?xi32>",
    ),
    (
        "%shape = arith.constant dense<4> : tensor<1xi32> tensor.reshape {}, tensor<1xi32>) -> tensor<4xi32>",
        "%fixed(%shape) : (tensor<4xi32>",
        "%open(%shape) : (tensor<?xi32>",
    ),
    (
        "%to = tensor.empty() : tensor<2x2xi32> linalg.pack {} -> tensor<2x2xi32>",
        "%fixed padding_value(%x : i32) inner_dims_pos = [0] inner_tiles = [2] into %to : tensor<4xi32>",
        "%open padding_value(%x : i32) inner_dims_pos = [0] inner_tiles = [2] into %to : tensor<?xi32>",
    ),
    (LANES, "add", "sdiv"),
    ("tensor.dim %open, {} : tensor<?xi32>", "%c0", "%n"),
    ("tensor.extract %fixed[{}] : tensor<4xi32>", "%c3", "%c4"),
    ("tensor.extract {}", "%fixed[%c0] : tensor<4xi32>", "%open[%c0] : tensor<?xi32>"),
    ("tensor.insert %x into %fixed[{}] : tensor<4xi32>", "%c3", "%n"),
    ("tensor.extract_slice %fixed[{}] [2] [1] : tensor<4xi32> to tensor<2xi32>", "%c0", "%c3"),
    ("tensor.insert_slice %fixed into %fixed[{}] [4] [1] : tensor<4xi32> into tensor<4xi32>", "%c0", "%n"),
    ("tensor.cast {}", "%fixed : tensor<4xi32> to tensor<?xi32>", "%open : tensor<?xi32> to tensor<4xi32>"),
    (
        "tensor.concat dim(0) {} -> tensor<4xi32>",
        "%fixed : (tensor<4xi32>)",
        "%open : (tensor<?xi32>)",
    ),
    ("{}", PAD.format(1, "arith.addi %x, %x", PADDED), PAD.format(1, "arith.divsi %x, %x", PADDED)),
    ("{}", PAD.format(1, "arith.addi %x, %x", PADDED), PAD.format("%n", "arith.addi %x, %x", PADDED)),
    ("{}", COPY.format("%fixed", "tensor<4xi32>"), COPY.format("%open", "tensor<?xi32>")),
    (
        "{}",
        READ.format("%fixed", "%c0", "true", "tensor<4xi32>"),
        READ.format("%fixed", "%c3", "true", "tensor<4xi32>"),
    ),
    ("{}", READ.format("%open", "%c3", "false", "tensor<?xi32>"), READ.format("%open", "%c0", "true", "tensor<?xi32>")),
]


def ops_left_in_loop(op, bound="%n"):
    module = Module.parse(FUNCTION.format(op=op, bound=bound))
    loop = module.body.last_op.regions[0].entry.terminator.previous_op
    PassManager.parse("builtin.module(loop-invariant-code-motion)").run(module.operation)
    return len(loop.body.operations) - 1


@pytest.mark.parametrize(("op", "safe", "unsafe"), CASES)
def test_only_a_safe_op_leaves_its_loop(op, safe, unsafe):
    assert ops_left_in_loop(op.format(safe)) == 0
    assert ops_left_in_loop(op.format(unsafe)) == 1


def test_an_op_that_is_sure_to_run_leaves_its_loop():
    read = "tensor.extract %open[%n] : tensor<?xi32>"
    assert ops_left_in_loop(read, bound=4) == 0
    assert ops_left_in_loop(read, bound=0) == 1
    assert ops_left_in_loop(f'%ok = arith.cmpi ne, %n, %i : index cf.assert %ok, "guard" {read}', bound=4) == 3
    assert ops_left_in_loop(f"affine.for %j = 0 to 4 {{ {read} }}") == 1


def test_an_op_that_may_trap_still_makes_a_symbol():
    division = "%q = affine.apply affine_map<()[s0] -> (9 floordiv s0)>()[%n]"
    assert Module.parse(FUNCTION.format(op=f"{division}\naffine.for %j = 0 to %q {{}}", bound="%n")).operation.verify()
