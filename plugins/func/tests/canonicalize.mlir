// RUN: dialecta-opt %s --canonicalize | FileCheck %s

func.func private @callee(i32 {test.hint}) -> (f32 {test.hint})

func.func @known_callee(%x: i32) -> f32 {
  %f = constant @callee : (i32) -> f32
  %r0 = call_indirect %f(%x) : (i32) -> f32
  return %r0 : f32
}
// CHECK-LABEL: func @known_callee(
// CHECK-NEXT: %0 = call @callee(%arg0) : (i32) -> f32
// CHECK-NEXT: return %0 : f32

func.func @unknown_callee_and_unused_result(%f: () -> i32) {
  %0 = call_indirect %f() : () -> i32
  return
}
// CHECK-LABEL: func @unknown_callee_and_unused_result(
// CHECK-NEXT: %0 = call_indirect %arg0() : () -> i32
// CHECK-NEXT: return
