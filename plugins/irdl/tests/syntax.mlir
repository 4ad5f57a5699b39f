// RUN: dialecta-opt %s | dialecta-opt | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-debuginfo | FileCheck %s

// CHECK: irdl.dialect @empty
irdl.dialect @empty

// CHECK: irdl.dialect @geo attributes {cases = [#irdl<variadicity optional>, #irdl<variadicity_array[ single, variadic]>]}
irdl.dialect @geo attributes {cases = [#irdl<variadicity optional>, #irdl<variadicity_array [single, variadic]>]} {
  // CHECK: irdl.type @"!origin"
  irdl.type @"!origin" {}
  irdl.type @point {
    // CHECK: irdl.is f32 {note}
    %0 = irdl.is f32 {note}
    // CHECK: irdl.base "!builtin.integer"
    %1 = irdl.base "!builtin.integer"
    // CHECK: irdl.any_of(%0, %1)
    %2 = irdl.any_of(%0, %1)
    // CHECK: irdl.parameters(x: %2, y: %2)
    irdl.parameters(x: %2, y: %2)
  }
  irdl.attribute @unit {
    // CHECK: irdl.c_pred "isUnit($_self)"
    %0 = irdl.c_pred "isUnit($_self)"
    irdl.parameters()
  }
  irdl.operation @sweep {
    %0 = irdl.any
    // CHECK: irdl.parametric @geo::@point<%0, %0>
    %1 = irdl.parametric @geo::@point<%0, %0>
    %2 = irdl.base @geo::@point
    // CHECK: irdl.all_of(%1, %2)
    %3 = irdl.all_of(%1, %2)
    // CHECK: irdl.operands(from: %3, via: variadic %3, to: optional %3)
    irdl.operands(from: single %3, via: variadic %3, to: optional %3)
    // CHECK: irdl.results(length: %0) {note}
    irdl.results(length: %0) {note}
    // CHECK: irdl.attributes {"step" = %0, "with space" = %2}
    irdl.attributes {"step" = %0, "with space" = %2}
    // CHECK: %4 = irdl.region
    %4 = irdl.region
    // CHECK: irdl.region()
    %5 = irdl.region()
    // CHECK: irdl.region(%0, %3) with size 2
    %6 = irdl.region(%0, %3) with size 2
    // CHECK: irdl.region with size 1
    %7 = irdl.region with size 1
    // CHECK: irdl.regions(a: %4, b: %5, c: %6, d: %7)
    irdl.regions(a: %4, b: %5, c: %6, d: %7)
  }
  irdl.operation @nothing {
    irdl.operands()
    irdl.attributes
    irdl.regions()
  }
}
