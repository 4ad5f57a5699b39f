// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s

// CHECK-LABEL: func @poison
func.func @poison() -> (i32, vector<4xf32>) {
  // CHECK: ub.poison : i32
  %0 = ub.poison : i32
  // CHECK: ub.poison : vector<4xf32>
  %1 = ub.poison <#ub.poison> : vector<4xf32>
  return %0, %1 : i32, vector<4xf32>
}

// CHECK-LABEL: func @never_returns
func.func @never_returns() -> i32 {
  // CHECK: ub.unreachable {why = "no way out"}
  ub.unreachable {why = "no way out"}
}
