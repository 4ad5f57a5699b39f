// RUN: dialecta-opt %s --canonicalize | FileCheck %s
// DIFFERS: mlir-opt changes the meaning of each of these functions.

// CHECK-LABEL: func @distance_wider_than_its_type
// CHECK-NEXT: return %arg1
func.func @distance_wider_than_its_type(%a: i32, %b: i32) -> i32 {
  %low = arith.constant -100 : i8
  %high = arith.constant 100 : i8
  %step = arith.constant 5 : i8
  %r = scf.for %i = %low to %high step %step iter_args(%x = %a) -> i32 : i8 {
    scf.yield %b : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @large_unsigned_step
// CHECK-NEXT: return %arg1
func.func @large_unsigned_step(%a: i32, %b: i32) -> i32 {
  %low = arith.constant 0 : i8
  %high = arith.constant 50 : i8
  %step = arith.constant 200 : i8
  %r = scf.for unsigned %i = %low to %high step %step iter_args(%x = %a) -> i32 : i8 {
    scf.yield %b : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @writes_in_another_order
// CHECK-NEXT: %[[SECOND:.*]] = tensor.insert_slice %arg2 into %arg1[1]
// CHECK-NEXT: %[[FIRST:.*]] = tensor.insert_slice %arg2 into %arg0[2]
// CHECK-NEXT: return %[[FIRST]], %[[SECOND]]
func.func @writes_in_another_order(%s: tensor<4xf32>, %t: tensor<4xf32>, %part: tensor<1xf32>)
    -> (tensor<4xf32>, tensor<4xf32>) {
  %r:2 = scf.forall (%i) in (1) shared_outs(%a = %s, %b = %t) -> (tensor<4xf32>, tensor<4xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %b[1] [1] [1] : tensor<1xf32> into tensor<4xf32>
      tensor.parallel_insert_slice %part into %a[2] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r#0, %r#1 : tensor<4xf32>, tensor<4xf32>
}
