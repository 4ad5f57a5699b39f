// RUN: dialecta-opt %s --transform-interpreter --canonicalize --split-input-file --verify-diagnostics \
// RUN:   --allow-unregistered-dialect | FileCheck %s
// DIFFERS: a failure has its reason as a note.

// CHECK-LABEL: func @whole_way(%arg0: memref<8xi8>, %arg1: i8) -> memref<8xi8>
// CHECK: %alloc = memref.alloc() {alignment = 64 : i64} : memref<8xi8>
// CHECK-NEXT: linalg.copy ins(%arg0 : memref<8xi8>) outs(%alloc
// CHECK-NOT: memref.alloc
func.func @whole_way(%t: tensor<8xi8> {bufferization.writable = false}, %v: i8) -> tensor<8xi8> {
  %i = arith.constant 0 : index
  %own = tensor.insert %v into %t[%i] : tensor<8xi8>
  %empty = tensor.empty() : tensor<2xi8>
  %filled = linalg.fill ins(%v : i8) outs(%empty : tensor<2xi8>) -> tensor<2xi8>
  %0 = tensor.insert_slice %filled into %own[4] [2] [1] : tensor<2xi8> into tensor<8xi8>
  return %0 : tensor<8xi8>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.consumed}) {
    transform.bufferization.eliminate_empty_tensors %root : !transform.any_op
    %0 = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %root
        {bufferize_function_boundaries = true, memcpy_op = "linalg.copy"} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @hoisted(
// CHECK-NEXT: memref.alloc()
// CHECK-NEXT: scf.for
func.func @hoisted(%v: i8, %low: index, %n: index, %out: memref<i8>) {
  scf.for %i = %low to %n step %n {
    %empty = tensor.empty() : tensor<2xi8>
    %filled = linalg.fill ins(%v : i8) outs(%empty : tensor<2xi8>) -> tensor<2xi8>
    %x = tensor.extract %filled[%i] : tensor<2xi8>
    memref.store %x, %out[] : memref<i8>
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %empty = transform.structured.match ops{["tensor.empty"]} in %root : (!transform.any_op) -> !transform.op<"tensor.empty">
    %0 = transform.bufferization.empty_tensor_to_alloc_tensor %empty
        : (!transform.op<"tensor.empty">) -> !transform.op<"bufferization.alloc_tensor">
    %function = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %1 = transform.bufferization.one_shot_bufferize %function : (!transform.any_op) -> !transform.any_op
    transform.bufferization.buffer_loop_hoisting %1 : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @unchanged(
// CHECK-NEXT: tensor.insert
func.func @unchanged(%t: tensor<2xi8>, %v: i8, %i: index) {
  %0 = tensor.insert %v into %t[%i] : tensor<2xi8>
  "other.use"(%0) : (tensor<2xi8>) -> ()
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.sequence %root : !transform.any_op failures(suppress) {
    ^bb0(%inner: !transform.any_op):
      %function = transform.structured.match ops{["func.func"]} in %inner : (!transform.any_op) -> !transform.any_op
      %0 = transform.bufferization.one_shot_bufferize %function : (!transform.any_op) -> !transform.any_op
    }
    transform.yield
  }
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @+1 {{'print_conflicts' requires 'test_analysis_only'}}
  %0 = transform.bufferization.one_shot_bufferize %root {print_conflicts = true} : (!transform.any_op) -> !transform.any_op
}
