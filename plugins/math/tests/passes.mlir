// RUN: dialecta-opt %s --math-uplift-to-fma --math-sincos-fusion | FileCheck %s
// RUN: dialecta-opt %s --math-expand-ops=ops=tan | FileCheck %s --check-prefix=EXPAND
// RUN: dialecta-opt %s --math-extend-to-supported-types=extra-types=f16 | FileCheck %s --check-prefix=EXTEND
// DIFFERS: mlir-opt lets the conversions that it adds contract, so a fold may drop a rounding

// CHECK-LABEL: @products
// CHECK-NEXT: %[[P:.*]] = arith.mulf
// CHECK-NEXT: %[[F:.*]] = math.fma %arg0, %arg1, %arg0 fastmath<contract>
// CHECK-NEXT: arith.addf %[[P]], %[[F]] :
func.func @products(%x: f32, %y: f32) -> f32 {
  %0 = arith.mulf %x, %y fastmath<nnan,contract> : f32
  %1 = arith.addf %x, %0 fastmath<ninf,contract> : f32
  %2 = arith.addf %0, %1 : f32
  return %2 : f32
}

// CHECK-LABEL: @angles
// CHECK-NEXT: %sin, %cos = math.sincos
// CHECK-NEXT: math.sin %arg0 fastmath<afn>
// CHECK: return %cos, %sin
// EXPAND-LABEL: @angles
// EXPAND-NOT: math.tan %
// EXPAND: arith.divf
// EXPAND-NEXT: math.tanh
func.func @angles(%x: f16) -> (f16, f16, f16, f16, f16) {
  %0 = math.cos %x : f16
  %1 = math.sin %x fastmath<afn> : f16
  %2 = math.sin %x : f16
  %3 = math.tan %x : f16
  %4 = math.tanh %x : f16
  return %0, %2, %1, %3, %4 : f16, f16, f16, f16, f16
}

// EXTEND: math.tanh %arg0 : f16
// EXTEND-LABEL: @narrow
// EXTEND-NEXT: arith.extf %arg0 : vector<2xbf16> to vector<2xf32>
// EXTEND-NEXT: math.erf
// EXTEND-NEXT: arith.truncf
func.func @narrow(%x: vector<2xbf16>) -> vector<2xbf16> {
  %0 = math.erf %x : vector<2xbf16>
  return %0 : vector<2xbf16>
}
