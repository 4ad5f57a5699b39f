// RUN: dialecta-opt %s --convert-math-to-libm | FileCheck %s
// RUN: dialecta-opt %s --convert-math-to-libm=vectors=needed | FileCheck %s --check-prefix=NEEDED
// DIFFERS: the result starts as a constant, and `vectors` is our option

// CHECK-COUNT-2: call @cbrt(
// CHECK-COUNT-2: call @floor(
// NEEDED-COUNT-2: call @cbrt(
// NEEDED: math.floor
func.func @f(%x: vector<2x1xf64>) -> vector<2x1xf64> {
  %0 = math.cbrt %x : vector<2x1xf64>
  %1 = math.floor %0 : vector<2x1xf64>
  return %1 : vector<2x1xf64>
}
