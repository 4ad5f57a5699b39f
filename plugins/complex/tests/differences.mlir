// RUN: dialecta-opt %s --canonicalize | FileCheck %s
// DIFFERS: mlir-opt makes an invalid op of the bitcasts, and miscompiles the others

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

func.func @too_few_flags(%a: complex<f32>, %b: complex<f32>) -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>) {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %sum = complex.add %a, %b : complex<f32>
  %log = complex.log %a : complex<f32>
  %r0 = complex.sub %sum, %b fastmath<fast> : complex<f32>
  %r1 = complex.add %a, %zero fastmath<nnan,ninf> : complex<f32>
  %r2 = complex.div %a, %one fastmath<nsz> : complex<f32>
  %r3 = complex.exp %log fastmath<fast> : complex<f32>
  return %r0, %r1, %r2, %r3 : complex<f32>, complex<f32>, complex<f32>, complex<f32>
}
// CHECK-LABEL: func @too_few_flags(
// CHECK: return %2, %3, %4, %5 :
