// RUN: dialecta-opt %s --canonicalize --cse | FileCheck %s

// Two `any`s are two variables, so they are never merged.
// CHECK-LABEL: irdl.operation @pair
// CHECK-NEXT: %0 = irdl.any
// CHECK-NEXT: %1 = irdl.any
// CHECK-NEXT: %2 = irdl.is i32
// CHECK-NEXT: irdl.operands(a: %0, b: %1, c: %2, d: %2)
irdl.dialect @d {
  irdl.operation @pair {
    %0 = irdl.any
    %1 = irdl.any
    %2 = irdl.is i32
    %3 = irdl.is i32
    %unused = irdl.is f32
    irdl.operands(a: %0, b: %1, c: %2, d: %3)
  }
}
