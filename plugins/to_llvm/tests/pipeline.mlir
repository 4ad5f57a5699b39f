// RUN: dialecta-opt %s --test-lower-to-llvm=reassociate-fp-reductions | FileCheck %s
// DIFFERS: static sizes are computed at compile time

// CHECK: llvm.func @sum
// CHECK-NOT: unrealized_conversion_cast
// CHECK: llvm.intr.vector.reduce.fadd
// CHECK-SAME: reassoc
// CHECK-NOT: unrealized_conversion_cast
func.func @sum(%m: memref<4x8xf32>, %x: f32, %i: index) -> f32 {
  %row = memref.subview %m[%i, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: ?>>
  linalg.fill ins(%x : f32) outs(%row : memref<8xf32, strided<[1], offset: ?>>)
  %v = vector.transfer_read %m[%i, %i], %x : memref<4x8xf32>, vector<8xf32>
  %sum = vector.reduction <add>, %v : vector<8xf32> into f32
  return %sum : f32
}
