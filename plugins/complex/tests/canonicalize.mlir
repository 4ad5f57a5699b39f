// RUN: dialecta-opt %s --canonicalize | FileCheck %s

func.func @parts(%z: complex<f32>, %x: f32, %y: f32) -> (complex<f32>, complex<f32>, f32, f32, f32) {
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %made = complex.create %x, %y : complex<f32>
  %minus = complex.neg %made : complex<f32>
  %c = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %r0 = complex.create %re, %im : complex<f32>
  %r1 = complex.create %im, %re : complex<f32>
  %r2 = complex.re %made : complex<f32>
  %r3 = complex.im %minus : complex<f32>
  %r4 = complex.im %c : complex<f32>
  return %r0, %r1, %r2, %r3, %r4 : complex<f32>, complex<f32>, f32, f32, f32
}
// CHECK-LABEL: func @parts(
// CHECK-NEXT: %cst = arith.constant 2.000000e+00 : f32
// CHECK-NEXT: %0 = complex.re %arg0 : complex<f32>
// CHECK-NEXT: %1 = complex.im %arg0 : complex<f32>
// CHECK-NEXT: %2 = complex.create %1, %0 : complex<f32>
// CHECK-NEXT: %3 = arith.negf %arg2 : f32
// CHECK-NEXT: return %arg0, %2, %arg1, %3, %cst : complex<f32>, complex<f32>, f32, f32, f32

func.func @inverses(%a: complex<f32>, %b: complex<f32>) -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>) {
  %sum = complex.add %a, %b fastmath<reassoc,nsz> : complex<f32>
  %difference = complex.sub %a, %b fastmath<reassoc,nsz> : complex<f32>
  %neg = complex.neg %a : complex<f32>
  %conj = complex.conj %a : complex<f32>
  %log = complex.log %a fastmath<reassoc> : complex<f32>
  %exp = complex.exp %a fastmath<reassoc> : complex<f32>
  %r0 = complex.sub %sum, %b fastmath<reassoc,nsz> : complex<f32>
  %r1 = complex.add %difference, %b fastmath<reassoc,nsz> : complex<f32>
  %r2 = complex.add %b, %difference fastmath<reassoc,nsz> : complex<f32>
  %r3 = complex.neg %neg : complex<f32>
  %r4 = complex.conj %conj : complex<f32>
  %r5 = complex.exp %log fastmath<reassoc> : complex<f32>
  %r6 = complex.log %exp fastmath<reassoc> : complex<f32>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6 : complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>
}
// CHECK-LABEL: func @inverses(
// CHECK-NEXT: return %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0 : complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>

func.func @neutral_elements(%z: complex<f32>) -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>) {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %other = complex.constant [1.0 : f32, 1.0 : f32] : complex<f32>
  %r0 = complex.add %z, %zero fastmath<nsz> : complex<f32>
  %r1 = complex.sub %z, %zero : complex<f32>
  %r2 = complex.mul %z, %one fastmath<nnan,ninf,nsz> : complex<f32>
  %r3 = complex.div %z, %one fastmath<nnan,ninf,nsz> : complex<f32>
  %r4 = complex.mul %z, %other : complex<f32>
  return %r0, %r1, %r2, %r3, %r4 : complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>
}
// CHECK-LABEL: func @neutral_elements(
// CHECK-NEXT: %cst = complex.constant [1.000000e+00 : f32, 1.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %0 = complex.mul %arg0, %cst : complex<f32>
// CHECK-NEXT: return %arg0, %arg0, %arg0, %arg0, %0 : complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>

func.func @bitcasts(%n: i64, %z: complex<f32>) -> (complex<f32>, f64, f64, complex<f32>) {
  %f = arith.bitcast %n : i64 to f64
  %w = complex.bitcast %n : i64 to complex<f32>
  %bits = complex.bitcast %z : complex<f32> to i64
  %r0 = complex.bitcast %f : f64 to complex<f32>
  %r1 = complex.bitcast %w : complex<f32> to f64
  %r2 = arith.bitcast %bits : i64 to f64
  %r3 = complex.bitcast %bits : i64 to complex<f32>
  return %r0, %r1, %r2, %r3 : complex<f32>, f64, f64, complex<f32>
}
// CHECK-LABEL: func @bitcasts(
// CHECK-NEXT: %0 = complex.bitcast %arg0 : i64 to complex<f32>
// CHECK-NEXT: %1 = arith.bitcast %arg0 : i64 to f64
// CHECK-NEXT: %2 = complex.bitcast %arg1 : complex<f32> to f64
// CHECK-NEXT: return %0, %1, %2, %arg1 : complex<f32>, f64, f64, complex<f32>
