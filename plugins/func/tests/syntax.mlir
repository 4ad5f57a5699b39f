// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s

func.func private @callee(i32 {test.hint}) -> (f32 {test.hint})

func.func @calls(%x: i32) -> (f32, f32) {
  %f = constant @callee : (i32) -> f32
  %r0 = call @callee(%x) {no_inline} : (i32) -> f32
  %r1 = func.call_indirect %f(%x) {arg_attrs = [{test.hint}]} : (i32) -> f32
  return %r0, %r1 : f32, f32
}
// CHECK-LABEL: func @calls(
// CHECK-NEXT: %f = constant @callee : (i32) -> f32
// CHECK-NEXT: %0 = call @callee(%arg0) {no_inline} : (i32) -> f32
// CHECK-NEXT: %1 = call_indirect %f(%arg0) {arg_attrs = [{test.hint}]} : (i32) -> f32
// CHECK-NEXT: return %0, %1 : f32, f32

func.func @nothing() {
  return
}
// CHECK-LABEL: func @nothing(
// CHECK-NEXT: return
