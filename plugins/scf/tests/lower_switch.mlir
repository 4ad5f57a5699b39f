// RUN: dialecta-opt %s --convert-scf-to-cf | FileCheck %s
// DIFFERS: mlir-opt truncates the selector and the cases to 32 bits.

// CHECK: arith.index_cast %arg0 : index to i64
// CHECK-NEXT: cf.switch
// CHECK-NEXT: default: ^bb3,
// CHECK-NEXT: 1: ^bb1,
// CHECK-NEXT: 4294967297: ^bb2
func.func @wide_cases(%n: index, %a: i32, %b: i32) -> i32 {
  %r = scf.index_switch %n -> i32
  case 1 {
    scf.yield %a : i32
  }
  case 4294967297 {
    scf.yield %b : i32
  }
  default {
    scf.yield %a : i32
  }
  return %r : i32
}
