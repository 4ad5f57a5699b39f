// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s
// DIFFERS: mlir-opt has no CHLO; test_against_jaxlib.py compares with jaxlib.

!f = tensor<f32>
!v = tensor<4xf32>
!n = tensor<4xi32>
!m = tensor<4x2xf32>

// CHECK-LABEL: func @functions
func.func @functions(%v: !v, %n: !n, %z: tensor<*xcomplex<f32>>) {
  // CHECK: chlo.acos %arg0 : tensor<4xf32> -> tensor<4xf32>
  chlo.acos %v : !v -> !v
  chlo.acosh %v : !v -> !v
  chlo.asin %v : !v -> !v
  chlo.asinh %v : !v -> !v
  chlo.atan %v : !v -> !v
  chlo.atanh %v : !v -> !v
  chlo.bessel_i1e %v : !v -> !v
  chlo.conj %v : !v -> !v
  chlo.cosh %v : !v -> !v
  chlo.sinh %v : !v -> !v
  chlo.tan %v : !v -> !v
  chlo.square %v : !v -> !v
  chlo.digamma %v : !v -> !v
  chlo.lgamma %v : !v -> !v
  chlo.erf %v : !v -> !v
  chlo.erfc %v : !v -> !v
  chlo.erf_inv %v : !v -> !v
  chlo.is_inf %v : !v -> tensor<4xi1>
  chlo.is_neg_inf %v : !v -> tensor<4xi1>
  chlo.is_pos_inf %v : !v -> tensor<4xi1>
  chlo.next_after %v, %v : !v, !v -> !v
  chlo.polygamma %v, %v : !v, !v -> !v
  chlo.zeta %v, %v : !v, !v -> !v
  chlo.mulhi %n, %n : !n, !n -> !n
  chlo._asin_acos_kernel %z : tensor<*xcomplex<f32>> -> tensor<*xcomplex<f32>>
  return
}

// CHECK-LABEL: func @broadcasting
func.func @broadcasting(%v: !v, %n: !n, %f: !f, %m: !m) {
  chlo.broadcast_add %v, %f : (!v, !f) -> !v
  chlo.broadcast_subtract %v, %f : (!v, !f) -> !v
  chlo.broadcast_multiply %v, %f : (!v, !f) -> !v
  chlo.broadcast_divide %v, %f : (!v, !f) -> !v
  chlo.broadcast_remainder %v, %f : (!v, !f) -> !v
  chlo.broadcast_power %v, %f : (!v, !f) -> !v
  chlo.broadcast_maximum %v, %f : (!v, !f) -> !v
  chlo.broadcast_minimum %v, %f : (!v, !f) -> !v
  chlo.broadcast_atan2 %v, %f : (!v, !f) -> !v
  chlo.broadcast_next_after %v, %f : (!v, !f) -> !v
  chlo.broadcast_polygamma %v, %f : (!v, !f) -> !v
  chlo.broadcast_zeta %v, %f : (!v, !f) -> !v
  chlo.broadcast_and %n, %n : (!n, !n) -> !n
  chlo.broadcast_or %n, %n : (!n, !n) -> !n
  chlo.broadcast_xor %n, %n : (!n, !n) -> !n
  chlo.broadcast_shift_left %n, %n : (!n, !n) -> !n
  chlo.broadcast_shift_right_arithmetic %n, %n : (!n, !n) -> !n
  chlo.broadcast_shift_right_logical %n, %n : (!n, !n) -> !n
  chlo.broadcast_add %v, %m {broadcast_dimensions = array<i64: 0>} : (!v, !m) -> !m
  chlo.broadcast_complex %v, %f : (!v, !f) -> tensor<4xcomplex<f32>>
  // CHECK: {comparison_direction = #chlo<comparison_direction GE>}
  %p = chlo.broadcast_compare %v, %f {comparison_direction = #chlo<comparison_direction GE>} : (!v, !f) -> tensor<4xi1>
  chlo.broadcast_select %p, %f, %f : (tensor<4xi1>, !f, !f) -> !v
  return
}

// CHECK-LABEL: func @structured
func.func @structured(%v: !v, %f: !f, %m: !m, %w: tensor<4x2x3xf32>, %n: !n) {
  chlo.constant dense<1.0> : !v
  "chlo.constant_like"(%v) <{value = 1 : i32}> : (!v) -> !n
  // CHECK: %values, %indices = chlo.top_k(%arg0, k = 2) : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
  chlo.top_k(%v, k = 2) : !v -> (tensor<2xf32>, tensor<2xi32>)
  "chlo.ragged_dot"(%m, %w, %n) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>, precision_config = [#chlo<precision HIGH>, #chlo<precision HIGH>]}> : (!m, tensor<4x2x3xf32>, !n) -> tensor<4x3xf32>
  // CHECK: ^bb0(%input: tensor<f32>, %carry: tensor<f32>):
  chlo.scan(%v) inits (%f) dimension=0 attributes {is_reverse = true} {
  ^bb0(%a: !f, %b: !f):
    stablehlo.return %b, %a : !f, !f
  } : (!v, !f) -> (!v, !f)
  chlo.scan(%v) inits () dimension=0 attributes {is_reverse = false, is_associative = false} {
  ^bb0(%a: !f):
    stablehlo.return %a : !f
  } : (!v) -> !v
  return
}
