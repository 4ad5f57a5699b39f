// RUN: dialecta-opt %s --transform-interpreter --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @behind_a_cast
// CHECK: tensor.empty() {followed} : tensor<4xf32>
module attributes {transform.with_named_sequence} {
  func.func @behind_a_cast() -> tensor<?xf32> {
    %c4 = arith.constant 4 : index
    %0 = tensor.empty(%c4) : tensor<?xf32>
    return %0 : tensor<?xf32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["tensor.empty"]} in %root : (!transform.any_op) -> !transform.any_op
    %f = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.annotate %op "followed" : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func.func @behind_reshapes
// CHECK: arith.addi %arg0, %arg1 {followed}
module attributes {transform.with_named_sequence} {
  func.func @behind_reshapes(%x: tensor<1x2x2xi32>, %y: tensor<1x2x2xi32>) -> tensor<4xi32> {
    %zero = arith.constant dense<0> : tensor<4xi32>
    %0 = arith.addi %x, %y : tensor<1x2x2xi32>
    %1 = tensor.extract_slice %0[0, 0, 0] [1, 2, 2] [1, 1, 1] : tensor<1x2x2xi32> to tensor<2x2xi32>
    %2 = tensor.collapse_shape %1 [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
    %3 = arith.addi %2, %zero {tracked} : tensor<4xi32>
    return %3 : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match attributes {tracked} in %root : (!transform.any_op) -> !transform.any_op
    %f = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.annotate %op "followed" : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @part_of_a_tensor(%x: tensor<8xi32>) -> tensor<4xi32> {
    %zero = arith.constant dense<0> : tensor<4xi32>
    %0 = arith.addi %x, %x : tensor<8xi32>
    // expected-note @+2 {{using operands provided by 'FindPayloadReplacementOpInterface'}}
    // expected-note @+1 {{[0] replacement value 0}}
    %1 = tensor.extract_slice %0[0] [4] [1] : tensor<8xi32> to tensor<4xi32>
    // expected-note @+1 {{[0] replaced op}}
    %2 = arith.addi %1, %zero {tracked} : tensor<4xi32>
    return %2 : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-note @+1 {{replacement is required because this handle must be updated}}
    %op = transform.structured.match attributes {tracked} in %root : (!transform.any_op) -> !transform.any_op
    %f = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    // expected-error @+2 {{tracking listener failed to find replacement op}}
    // expected-note @+1 {{ran out of suitable replacement values}}
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.annotate %op "followed" : !transform.any_op
    transform.yield
  }
}

// -----

// A cast is looked through even if it has the name of the op that it replaces.
module attributes {transform.with_named_sequence} {
  func.func @cast_of_an_argument(%x: tensor<4x4xi32>) -> tensor<?x?xi32> {
    %0 = tensor.cast %x : tensor<4x4xi32> to tensor<?x4xi32>
    // expected-note @+3 {{using output of 'CastOpInterface' op}}
    // expected-note @+2 {{[0] replaced op}}
    // expected-note @+1 {{[0] replacement value 0}}
    %1 = tensor.cast %0 {tracked} : tensor<?x4xi32> to tensor<?x?xi32>
    return %1 : tensor<?x?xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-note @+1 {{replacement is required because this handle must be updated}}
    %op = transform.structured.match attributes {tracked} in %root : (!transform.any_op) -> !transform.any_op
    %f = transform.get_parent_op %op : (!transform.any_op) -> !transform.any_op
    // expected-error @+2 {{tracking listener failed to find replacement op}}
    // expected-note @+1 {{replacement values belong to different ops}}
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.annotate %op "followed" : !transform.any_op
    transform.yield
  }
}
