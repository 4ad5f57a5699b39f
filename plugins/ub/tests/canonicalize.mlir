// RUN: dialecta-opt %s --canonicalize | FileCheck %s

func.func @one_poison_for_each_type() -> (i32, f32, i32) {
  %unused = ub.poison : i8
  %r0 = ub.poison : i32
  %r1 = ub.poison : f32
  %r2 = ub.poison : i32
  return %r0, %r1, %r2 : i32, f32, i32
}
// CHECK-LABEL: func @one_poison_for_each_type(
// CHECK-NEXT: %0 = ub.poison : i32
// CHECK-NEXT: %1 = ub.poison : f32
// CHECK-NEXT: return %0, %1, %0 : i32, f32, i32
