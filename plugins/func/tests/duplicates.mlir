// RUN: dialecta-opt %s --duplicate-function-elimination | FileCheck %s

// CHECK: func.func private @first
// CHECK-NOT: @same
// CHECK: func.func private @swapped
// CHECK: call @first
// CHECK: call @swapped
// CHECK: constant @first
func.func private @first(%a: i32, %b: i32) -> i32 {
  %r = arith.subi %a, %b : i32
  return %r : i32
}
func.func private @same(%x: i32, %y: i32) -> i32 {
  %d = arith.subi %x, %y : i32
  return %d : i32
}
func.func private @swapped(%a: i32, %b: i32) -> i32 {
  %r = arith.subi %b, %a : i32
  return %r : i32
}
func.func @main(%a: i32) {
  %p = call @same(%a, %a) : (i32, i32) -> i32
  %q = call @swapped(%a, %a) : (i32, i32) -> i32
  %f = constant @same : (i32, i32) -> i32
  return
}
