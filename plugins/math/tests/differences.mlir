// RUN: dialecta-opt %s --canonicalize | FileCheck %s
// DIFFERS: mlir-opt folds both of these to zero

func.func @rounding_near_the_greatest_number() -> (f6E2M3FN, f6E2M3FN) {
  %c = arith.constant 7.5 : f6E2M3FN
  %r0 = math.floor %c : f6E2M3FN
  %r1 = math.ceil %c : f6E2M3FN
  return %r0, %r1 : f6E2M3FN, f6E2M3FN
}
// CHECK-LABEL: func @rounding_near_the_greatest_number(
// CHECK-NEXT: %cst = arith.constant 7.500000e+00 : f6E2M3FN
// CHECK-NEXT: %cst_0 = arith.constant 7.000000e+00 : f6E2M3FN
// CHECK-NEXT: %0 = math.ceil %cst : f6E2M3FN
// CHECK-NEXT: return %cst_0, %0 : f6E2M3FN, f6E2M3FN
