// RUN: dialecta-opt %s --transform-interpreter | FileCheck %s

// CHECK-LABEL: @hoists
// CHECK: tensor.extract_slice
// CHECK: scf.for {{.*}} to %c8 step
// CHECK-NEXT: arith.addf
// CHECK: {main}
// CHECK: scf.for {{.*}} = %c8 to %c9 step
// CHECK: tensor.insert_slice
// CHECK-NEXT: return
func.func @hoists(%start: tensor<4xf32>, %go: i1) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c9 = arith.constant 9 : index
  %r = scf.for %i = %c0 to %c9 step %c4 iter_args(%t = %start) -> tensor<4xf32> {
    %part = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
    %twice = arith.addf %part, %part : tensor<2xf32>
    %next = tensor.insert_slice %twice into %t[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  %either = scf.if %go -> tensor<4xf32> { scf.yield %start : tensor<4xf32> } else { scf.yield %r : tensor<4xf32> }
  return %either : tensor<4xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.op<"scf.for">
    transform.loop.hoist_loop_invariant_subsets %loop : !transform.op<"scf.for">
    %main, %rest = transform.loop.peel %loop : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    transform.annotate %main "main" : !transform.any_op
    %if = transform.structured.match ops{["scf.if"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.scf.take_assumed_branch %if take_else_branch : (!transform.any_op) -> ()
    transform.yield
  }
}
