// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s

func.func @functions(%z: complex<f32>) {
  %abs = complex.abs %z : complex<f32>
  %angle = complex.angle %z : complex<f32>
  %conj = complex.conj %z : complex<f32>
  %cos = complex.cos %z : complex<f32>
  %exp = complex.exp %z : complex<f32>
  %expm1 = complex.expm1 %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %log = complex.log %z : complex<f32>
  %log1p = complex.log1p %z : complex<f32>
  %neg = complex.neg %z : complex<f32>
  %re = complex.re %z : complex<f32>
  %rsqrt = complex.rsqrt %z : complex<f32>
  %sign = complex.sign %z : complex<f32>
  %sin = complex.sin %z : complex<f32>
  %sqrt = complex.sqrt %z : complex<f32>
  %tan = complex.tan %z : complex<f32>
  %tanh = complex.tanh %z : complex<f32>
  %add = complex.add %z, %z : complex<f32>
  %atan2 = complex.atan2 %z, %z : complex<f32>
  %div = complex.div %z, %z : complex<f32>
  %eq = complex.eq %z, %z : complex<f32>
  %mul = complex.mul %z, %z : complex<f32>
  %neq = complex.neq %z, %z : complex<f32>
  %pow = complex.pow %z, %z : complex<f32>
  %sub = complex.sub %z, %z : complex<f32>
  return
}
// CHECK-LABEL: func @functions(
// CHECK-NEXT: %0 = complex.abs %arg0 : complex<f32>
// CHECK-NEXT: %1 = complex.angle %arg0 : complex<f32>
// CHECK-NEXT: %2 = complex.conj %arg0 : complex<f32>
// CHECK-NEXT: %3 = complex.cos %arg0 : complex<f32>
// CHECK-NEXT: %4 = complex.exp %arg0 : complex<f32>
// CHECK-NEXT: %5 = complex.expm1 %arg0 : complex<f32>
// CHECK-NEXT: %6 = complex.im %arg0 : complex<f32>
// CHECK-NEXT: %7 = complex.log %arg0 : complex<f32>
// CHECK-NEXT: %8 = complex.log1p %arg0 : complex<f32>
// CHECK-NEXT: %9 = complex.neg %arg0 : complex<f32>
// CHECK-NEXT: %10 = complex.re %arg0 : complex<f32>
// CHECK-NEXT: %11 = complex.rsqrt %arg0 : complex<f32>
// CHECK-NEXT: %12 = complex.sign %arg0 : complex<f32>
// CHECK-NEXT: %13 = complex.sin %arg0 : complex<f32>
// CHECK-NEXT: %14 = complex.sqrt %arg0 : complex<f32>
// CHECK-NEXT: %15 = complex.tan %arg0 : complex<f32>
// CHECK-NEXT: %16 = complex.tanh %arg0 : complex<f32>
// CHECK-NEXT: %17 = complex.add %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %18 = complex.atan2 %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %19 = complex.div %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %20 = complex.eq %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %21 = complex.mul %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %22 = complex.neq %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %23 = complex.pow %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %24 = complex.sub %arg0, %arg0 : complex<f32>
// CHECK-NEXT: return

func.func @others(%z: complex<f32>, %x: f32, %n: i32) {
  %0 = complex.create %x, %x {hint = #complex.number<:f16 1.0, -0.5>} : complex<f32>
  %1 = complex.constant [1 : i8, 2 : i8] : complex<i8>
  %2 = complex.bitcast %z : complex<f32> to i64
  %3 = complex.powi %z, %n : complex<f32>, i32
  %4 = complex.powi %z, %n fastmath<afn> : complex<f32>, i32
  %5 = complex.abs %z fastmath<nnan,contract> : complex<f32>
  return
}
// CHECK-LABEL: func @others(
// CHECK-NEXT: %0 = complex.create %arg1, %arg1 {hint = #complex.number<:f16 1.000000e+00, -5.000000e-01> : complex<f16>} : complex<f32>
// CHECK-NEXT: %cst = complex.constant [1 : i8, 2 : i8] : complex<i8>
// CHECK-NEXT: %1 = complex.bitcast %arg0 : complex<f32> to i64
// CHECK-NEXT: %2 = complex.powi %arg0, %arg2 : complex<f32>, i32
// CHECK-NEXT: %3 = complex.powi %arg0, %arg2 fastmath<afn> : complex<f32>, i32
// CHECK-NEXT: %4 = complex.abs %arg0 fastmath<nnan,contract> : complex<f32>
// CHECK-NEXT: return
