// RUN: dialecta-opt %s --test-transform-dialect-erase-schedule | FileCheck %s

// CHECK: func.func @payload
// CHECK-NEXT: return
func.func @payload() {
  transform.sequence failures(propagate) {
  ^bb0(%root: !transform.any_op):
  }
  return
}

// CHECK: module attributes {transform.with_named_sequence} {
// CHECK-NEXT: }
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}
