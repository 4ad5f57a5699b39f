// RUN: dialecta-opt %s --canonicalize | FileCheck %s

func.func @rounding() -> (vector<6xf32>, vector<6xf32>, vector<6xf32>, vector<6xf32>, vector<6xf32>, vector<6xf32>) {
  %c = arith.constant dense<[-2.5, -0.25, 0.5, 1.5, 2.5, 0xFF800000]> : vector<6xf32>
  %r0 = math.ceil %c : vector<6xf32>
  %r1 = math.floor %c : vector<6xf32>
  %r2 = math.round %c : vector<6xf32>
  %r3 = math.roundeven %c : vector<6xf32>
  %r4 = math.trunc %c : vector<6xf32>
  %r5 = math.absf %c : vector<6xf32>
  return %r0, %r1, %r2, %r3, %r4, %r5 : vector<6xf32>, vector<6xf32>, vector<6xf32>, vector<6xf32>, vector<6xf32>, vector<6xf32>
}
// CHECK-LABEL: func @rounding(
// CHECK-NEXT: %cst = arith.constant dense<[-2.000000e+00, -0.000000e+00, 1.000000e+00, 2.000000e+00, 3.000000e+00, 0xFF800000]> : vector<6xf32>
// CHECK-NEXT: %cst_0 = arith.constant dense<[-3.000000e+00, -1.000000e+00, 0.000000e+00, 1.000000e+00, 2.000000e+00, 0xFF800000]> : vector<6xf32>
// CHECK-NEXT: %cst_1 = arith.constant dense<[-3.000000e+00, -0.000000e+00, 1.000000e+00, 2.000000e+00, 3.000000e+00, 0xFF800000]> : vector<6xf32>
// CHECK-NEXT: %cst_2 = arith.constant dense<[-2.000000e+00, -0.000000e+00, 0.000000e+00, 2.000000e+00, 2.000000e+00, 0xFF800000]> : vector<6xf32>
// CHECK-NEXT: %cst_3 = arith.constant dense<[-2.000000e+00, -0.000000e+00, 0.000000e+00, 1.000000e+00, 2.000000e+00, 0xFF800000]> : vector<6xf32>
// CHECK-NEXT: %cst_4 = arith.constant dense<[2.500000e+00, 2.500000e-01, 5.000000e-01, 1.500000e+00, 2.500000e+00, 0x7F800000]> : vector<6xf32>
// CHECK-NEXT: return %cst, %cst_0, %cst_1, %cst_2, %cst_3, %cst_4 : vector<6xf32>, vector<6xf32>, vector<6xf32>, vector<6xf32>, vector<6xf32>, vector<6xf32>

func.func @exact_results() -> (f32, f32, f32, f64, f64, f64) {
  %zero = arith.constant 0.0 : f32
  %two = arith.constant 2.0 : f64
  %minus = arith.constant -3.0 : f64
  %r0 = math.log %zero : f32
  %r1 = math.cos %zero : f32
  %half = arith.constant 0.5 : f32
  %r2 = math.atan2 %zero, %half : f32
  %r3 = math.sqrt %two : f64
  %r4 = math.powf %two, %minus : f64
  %r5 = math.copysign %two, %minus : f64
  return %r0, %r1, %r2, %r3, %r4, %r5 : f32, f32, f32, f64, f64, f64
}
// CHECK-LABEL: func @exact_results(
// CHECK-NEXT: %cst = arith.constant 0xFF800000 : f32
// CHECK-NEXT: %cst_0 = arith.constant 1.000000e+00 : f32
// CHECK-NEXT: %cst_1 = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %cst_2 = arith.constant 1.4142135623730951 : f64
// CHECK-NEXT: %cst_3 = arith.constant 1.250000e-01 : f64
// CHECK-NEXT: %cst_4 = arith.constant -2.000000e+00 : f64
// CHECK-NEXT: return %cst, %cst_0, %cst_1, %cst_2, %cst_3, %cst_4 : f32, f32, f32, f64, f64, f64

func.func @outside_the_domain_or_the_c_library() -> (f32, f32, f32, f16, f16) {
  %minus = arith.constant -2.0 : f32
  %half = arith.constant 1.5 : f16
  %r0 = math.sqrt %minus : f32
  %r1 = math.log %minus : f32
  %r2 = math.log1p %minus : f32
  %r3 = math.exp %half : f16
  %r4 = math.ceil %half : f16
  return %r0, %r1, %r2, %r3, %r4 : f32, f32, f32, f16, f16
}
// CHECK-LABEL: func @outside_the_domain_or_the_c_library(
// CHECK-NEXT: %cst = arith.constant 2.000000e+00 : f16
// CHECK-NEXT: %cst_0 = arith.constant -2.000000e+00 : f32
// CHECK-NEXT: %cst_1 = arith.constant 1.500000e+00 : f16
// CHECK-NEXT: %0 = math.sqrt %cst_0 : f32
// CHECK-NEXT: %1 = math.log %cst_0 : f32
// CHECK-NEXT: %2 = math.log1p %cst_0 : f32
// CHECK-NEXT: %3 = math.exp %cst_1 : f16
// CHECK-NEXT: return %0, %1, %2, %3, %cst : f32, f32, f32, f16, f16

func.func @classification() -> (i1, i1, vector<2xi1>, vector<2xi1>) {
  %tiny = arith.constant 0x00000001 : f32
  %nan = arith.constant dense<0x7E00> : vector<2xf16>
  %r0 = math.isnormal %tiny : f32
  %r1 = math.isfinite %tiny : f32
  %r2 = math.isnan %nan : vector<2xf16>
  %r3 = math.isinf %nan : vector<2xf16>
  return %r0, %r1, %r2, %r3 : i1, i1, vector<2xi1>, vector<2xi1>
}
// CHECK-LABEL: func @classification(
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %cst = arith.constant dense<true> : vector<2xi1>
// CHECK-NEXT: %cst_0 = arith.constant dense<false> : vector<2xi1>
// CHECK-NEXT: return %false, %true, %cst, %cst_0 : i1, i1, vector<2xi1>, vector<2xi1>

func.func @integers() -> (vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>) {
  %c = arith.constant dense<[0, -128, 12, -1]> : vector<4xi8>
  %n = arith.constant dense<[0, -1, 3, -3]> : vector<4xi8>
  %r0 = math.absi %c : vector<4xi8>
  %r1 = math.ctlz %c : vector<4xi8>
  %r2 = math.cttz %c : vector<4xi8>
  %r3 = math.ctpop %c : vector<4xi8>
  %r4 = math.ipowi %c, %n : vector<4xi8>
  return %r0, %r1, %r2, %r3, %r4 : vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>
}
// CHECK-LABEL: func @integers(
// CHECK-NEXT: %cst = arith.constant dense<[0, -128, 12, 1]> : vector<4xi8>
// CHECK-NEXT: %cst_0 = arith.constant dense<[8, 0, 4, 0]> : vector<4xi8>
// CHECK-NEXT: %cst_1 = arith.constant dense<[8, 7, 2, 0]> : vector<4xi8>
// CHECK-NEXT: %cst_2 = arith.constant dense<[0, 1, 2, 8]> : vector<4xi8>
// CHECK-NEXT: %cst_3 = arith.constant dense<[1, 0, -64, -1]> : vector<4xi8>
// CHECK-NEXT: return %cst, %cst_0, %cst_1, %cst_2, %cst_3 : vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>

func.func @zero_to_a_negative_power() -> i32 {
  %zero = arith.constant 0 : i32
  %n = arith.constant -1 : i32
  %r0 = math.ipowi %zero, %n : i32
  return %r0 : i32
}
// CHECK-LABEL: func @zero_to_a_negative_power(
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %c-1_i32 = arith.constant -1 : i32
// CHECK-NEXT: %0 = math.ipowi %c0_i32, %c-1_i32 : i32
// CHECK-NEXT: return %0 : i32

func.func @poison() -> f32 {
  %p = ub.poison : f32
  %r0 = math.sin %p : f32
  return %r0 : f32
}
// CHECK-LABEL: func @poison(
// CHECK-NEXT: %0 = ub.poison : f32
// CHECK-NEXT: return %0 : f32
