// RUN: dialecta-opt %s --transform-interpreter --split-input-file --verify-diagnostics | FileCheck %s

module attributes {transform.with_named_sequence} {
  func.func private @step(index, i32) -> i32

  // CHECK-LABEL: func @ragged
  // CHECK: scf.for %{{.*}} = %c0 to %c6 step %c3
  // CHECK-COUNT-3: func.call @step
  // CHECK: scf.for %{{.*}} = %c6 to %c8 step %c1
  func.func @ragged(%a: i32) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%x = %a) -> i32 {
      %y = func.call @step(%i, %x) : (index, i32) -> i32
      scf.yield %y : i32
    }
    return %r : i32
  }

  // CHECK-LABEL: func @no_loop_is_left
  // CHECK-NOT: scf.for
  // CHECK-COUNT-4: call @step
  func.func @no_loop_is_left(%a: i32) -> i32 {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c7 = arith.constant 7 : index
    %r = scf.for %i = %c0 to %c7 step %c2 iter_args(%x = %a) -> i32 {
      %y = func.call @step(%i, %x) : (index, i32) -> i32
      scf.yield %y : i32
    }
    return %r : i32
  }

  // CHECK-LABEL: func @dynamic
  // CHECK: arith.remsi
  // CHECK-COUNT-2: scf.for
  func.func @dynamic(%a: i32, %from: index, %to: index) -> i32 {
    %c1 = arith.constant 1 : index
    %r = scf.for %i = %from to %to step %c1 iter_args(%x = %a) -> i32 {
      %y = func.call @step(%i, %x) : (index, i32) -> i32
      scf.yield %y : i32
    }
    return %r : i32
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loops = transform.collect_matching @is_loop in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %loops {factor = 3} : !transform.any_op
    transform.yield
  }

  transform.named_sequence @is_loop(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["scf.for"] : !transform.any_op
    transform.yield %op : !transform.any_op
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.consumed}) {
    // expected-error @+1 {{failed to unroll, incorrect type of payload}}
    transform.loop.unroll %root {factor = 2} : !transform.any_op
    transform.yield
  }
}
