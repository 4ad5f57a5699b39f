// RUN: dialecta-opt %s --loop-invariant-subset-hoisting | FileCheck %s
// DIFFERS: mlir-opt carries the lanes that are out of bounds.

// CHECK-LABEL: @accumulator
// CHECK-NEXT: arith.constant
// CHECK-NEXT: arith.constant
// CHECK-NEXT: %[[FIRST:.*]] = vector.transfer_read %arg0
// CHECK-NEXT: %[[LOOP:.*]]:2 = scf.for {{.*}} = %[[FIRST]])
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: vector.transfer_write %[[LOOP]]#1, %[[LOOP]]#0
func.func @accumulator(%start: tensor<8xf32>, %n: index, %step: index) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 1.0 : f32
  %r = scf.for %i = %c0 to %n step %step iter_args(%t = %start) -> tensor<8xf32> {
    %v = vector.transfer_read %t[%c0], %pad : tensor<8xf32>, vector<4xf32>
    %w = arith.mulf %v, %v : vector<4xf32>
    %u = vector.transfer_write %w, %t[%c0] : vector<4xf32>, tensor<8xf32>
    scf.yield %u : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// A lane past the end holds the padding again in each iteration.
// CHECK-LABEL: @past_the_end
// CHECK: scf.for
// CHECK: %[[TURNED:.*]] = vector.shuffle
// CHECK: %[[INSIDE:.*]] = vector.create_mask
// CHECK: %[[PADDING:.*]] = vector.broadcast
// CHECK: %[[NEXT:.*]] = arith.select %[[INSIDE]], %[[TURNED]], %[[PADDING]]
// CHECK: scf.yield %{{.*}}, %[[NEXT]]
func.func @past_the_end(%start: tensor<?xf32>, %n: index, %step: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 1.0 : f32
  %r = scf.for %i = %c0 to %n step %step iter_args(%t = %start) -> tensor<?xf32> {
    %v = vector.transfer_read %t[%c0], %pad : tensor<?xf32>, vector<2xf32>
    %w = vector.shuffle %v, %v [1, 0] : vector<2xf32>, vector<2xf32>
    %u = vector.transfer_write %w, %t[%c0] : vector<2xf32>, tensor<?xf32>
    scf.yield %u : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
