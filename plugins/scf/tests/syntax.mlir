// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-debuginfo | dialecta-opt | FileCheck %s

// CHECK-LABEL: func @loops
func.func @loops(%n: index, %x: i8, %c: i1) {
  // CHECK: scf.for %{{.*}} = %arg0 to %arg0 step %arg0 {
  // CHECK-NEXT: } {hot}
  scf.for %i = %n to %n step %n {
  } {hot}
  // CHECK: scf.for unsigned %arg3 = %arg1 to %arg1 step %arg1 iter_args(%arg4 = %arg2) -> (i1) : i8 {
  %0 = scf.for unsigned %i = %x to %x step %x iter_args(%flag = %c) -> i1 : i8 {
    scf.yield %flag : i1
  }
  // CHECK: scf.while (%arg3 = %arg1) : (i8) -> (i8, index) {
  // CHECK-NEXT: scf.condition(%arg2) %arg3, %arg0 : i8, index
  // CHECK: } attributes {cold}
  %1:2 = scf.while (%a = %x) : (i8) -> (i8, index) {
    scf.condition(%c) %a, %n : i8, index
  } do {
  ^bb0(%b: i8, %unused: index):
    scf.yield %b : i8
  } attributes {cold}
  return
}

// CHECK-LABEL: func @choices
func.func @choices(%n: index, %c: i1) {
  // CHECK: scf.if %arg1 {
  // CHECK-NEXT: }
  scf.if %c {
  }
  // CHECK-NEXT: scf.if %arg1 -> (index) {
  %0 = scf.if %c -> index {
    scf.yield %n : index
  } else {
    scf.yield %n : index
  }
  // CHECK: scf.index_switch %arg0 {dense} -> i1
  // CHECK-NEXT: case -3 {
  // CHECK: default {
  %1 = scf.index_switch %n {dense} -> i1
  case -3 {
    scf.yield %c : i1
  }
  default {
    scf.yield %c : i1
  }
  // CHECK: scf.execute_region -> index no_inline {
  %2 = scf.execute_region -> index no_inline {
    cf.br ^exit
  ^exit:
    scf.yield %n : index
  }
  return
}

// CHECK-LABEL: func @grids
func.func @grids(%n: index, %x: f32, %t: tensor<4xf32>) {
  // CHECK: scf.parallel (%arg3) = (%arg0) to (%arg0) step (%arg0) {
  // CHECK-NEXT: scf.reduce
  scf.parallel (%i) = (%n) to (%n) step (%n) {
  }
  // CHECK: init (%arg1) -> f32 {
  // CHECK-NEXT: scf.reduce(%arg1 : f32) {
  %0 = scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  // CHECK: scf.forall (%arg3, %arg4) in (4, %arg0) {
  // CHECK-NEXT: }
  scf.forall (%i, %j) = (0, 0) to (4, %n) step (1, 1) {
  }
  // CHECK: scf.forall (%arg3) = (%arg0) to (8) step (2) shared_outs(%arg4 = %arg2) -> (tensor<4xf32>) {
  // CHECK-NEXT: scf.forall.in_parallel {
  %1 = scf.forall (%i) = (%n) to (8) step (2) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
    }
  }
  return
}
