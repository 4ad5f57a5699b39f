// RUN: dialecta-opt %s --split-input-file --verify-diagnostics
// DIFFERS: mlir-opt does not check these, and may crash on them.

func.func @dma_map(%m: memref<8xf32>, %n: index) {
  // expected-error @below {{requires an affine map attribute 'tag_map'}}
  "affine.dma_wait"(%m, %n) : (memref<8xf32>, index) -> ()
  return
}

// -----

func.func @dma_operands(%m: memref<8xf32>) {
  // expected-error @below {{incorrect number of operands}}
  "affine.dma_wait"(%m) {tag_map = affine_map<(d0) -> (d0)>} : (memref<8xf32>) -> ()
  return
}

// -----

func.func @bound_operands() {
  // expected-error @below {{expected as many upper bound operands as the map has inputs}}
  "affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, upperBoundMap = affine_map<(d0) -> (d0)>,
                   operandSegmentSizes = array<i32: 0, 0, 0>, step = 1 : index}> ({
    ^bb0(%i: index):
    affine.yield
  }) : () -> ()
  return
}
