// RUN: dialecta-opt %s --canonicalize | FileCheck %s
// DIFFERS: mlir-opt miscompiles the first, and makes an invalid op of the second

// For z = 7i this is 0.717i.
func.func @logarithm_of_exponential(%z: complex<f32>) -> complex<f32> {
  %e = complex.exp %z : complex<f32>
  %r0 = complex.log %e : complex<f32>
  return %r0 : complex<f32>
}
// CHECK-LABEL: func @logarithm_of_exponential(
// CHECK-NEXT: %0 = complex.exp %arg0 : complex<f32>
// CHECK-NEXT: %1 = complex.log %0 : complex<f32>
// CHECK-NEXT: return %1 : complex<f32>

func.func @between_complex_types(%z: complex<f32>) -> complex<i32> {
  %bits = complex.bitcast %z : complex<f32> to i64
  %r0 = complex.bitcast %bits : i64 to complex<i32>
  return %r0 : complex<i32>
}
// CHECK-LABEL: func @between_complex_types(
// CHECK-NEXT: %0 = complex.bitcast %arg0 : complex<f32> to i64
// CHECK-NEXT: %1 = complex.bitcast %0 : i64 to complex<i32>
// CHECK-NEXT: return %1 : complex<i32>
