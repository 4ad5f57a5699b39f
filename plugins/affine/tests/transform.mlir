// RUN: dialecta-opt %s --transform-interpreter --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK: %[[EIGHT:.*]] = arith.constant 8
// CHECK: %[[LEAST:.*]] = affine.min affine_map<()[s0] -> ({{s0, 5|5, s0}})>
// CHECK: return %[[EIGHT]], %[[LEAST]]
func.func @bounded(%x: i32, %n: index) -> (index, index) {
  %lane = arith.index_cast %x : i32 to index
  %told = affine.min affine_map<()[lane] -> (8, 39 - lane)>()[%lane] {told}
  %found = affine.min affine_map<()[n] -> (n, n + 2, 5)>()[%n] {found}
  return %told, %found : index, index
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %lane = transform.structured.match ops{["arith.index_cast"]} in %root : (!transform.any_op) -> !transform.any_op
    %told = transform.structured.match attributes {told} in %root : (!transform.any_op) -> !transform.any_op
    transform.affine.simplify_bounded_affine_ops %told with [%lane : !transform.any_op] within [0] and [32] : !transform.any_op
    %found = transform.structured.match attributes {found} in %root : (!transform.any_op) -> !transform.any_op
    transform.affine.simplify_min_max_affine_ops %found : !transform.any_op
    transform.yield
  }
}
