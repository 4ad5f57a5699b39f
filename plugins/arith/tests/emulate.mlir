// RUN: dialecta-opt %s --arith-emulate-unsupported-floats="source-types=f8E5M2 target-type=f16" | FileCheck %s
// DIFFERS: mlir-opt lets the conversions that it adds contract, so a fold may drop a rounding

// CHECK-LABEL: @sum
// CHECK-NEXT: arith.extf %arg0 : vector<4xf8E5M2> to vector<4xf16>
// CHECK-NEXT: vector.reduction <add>, %0 : vector<4xf16> into f16
// CHECK-NEXT: arith.truncf %1 : f16 to f8E5M2
// CHECK-NEXT: arith.bitcast %2
// CHECK-NEXT: arith.negf %arg1 : bf16
func.func @sum(%x: vector<4xf8E5M2>, %y: bf16) -> (i8, bf16) {
  %0 = vector.reduction <add>, %x : vector<4xf8E5M2> into f8E5M2
  %1 = arith.bitcast %0 : f8E5M2 to i8
  %2 = arith.negf %y : bf16
  return %1, %2 : i8, bf16
}
