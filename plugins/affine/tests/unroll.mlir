// RUN: dialecta-opt %s --transform-interpreter | FileCheck %s

// CHECK-LABEL: func @with_a_remainder
func.func @with_a_remainder(%start: index) -> index {
  %end = arith.constant 11 : index
  // CHECK: %[[MAIN:.*]] = affine.for %arg1 = 0 to 9 step 3
  // CHECK-COUNT-3: arith.muli
  // CHECK: affine.for %arg1 = 9 to %c11 iter_args(%arg2 = %[[MAIN]])
  %0 = affine.for %i = 0 to %end iter_args(%x = %start) -> index {
    %1 = arith.muli %x, %i : index
    affine.yield %1 : index
  }
  return %0 : index
}

// CHECK-LABEL: func @single_iterations_are_promoted
// CHECK-NOT: affine.for
// CHECK-COUNT-4: affine.store
func.func @single_iterations_are_promoted(%m: memref<?xi8>, %x: i8) {
  affine.for %i = 2 to 10 step 2 {
    affine.store %x, %m[%i] : memref<?xi8>
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loops = transform.structured.match ops{["affine.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %loops {factor = 3} : !transform.any_op
    transform.yield
  }
}
