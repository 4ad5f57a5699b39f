// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s

// CHECK-LABEL: module @outer attributes {demo.level = 2 : i32} {
module @outer attributes {demo.level = 2 : i32} {
  // CHECK-NEXT: module {
  // CHECK-NEXT: }
  builtin.module {}
  // CHECK-NEXT: module @"two words" attributes {sym_visibility = "private"} {
  module @"two words" attributes {sym_visibility = "private"} {}

  // The body of a module is a graph, so a use may come first.
  // CHECK: %0:2 = unrealized_conversion_cast %1 : i64 to i32, i32
  %low, %high = unrealized_conversion_cast %wide : i64 to i32, i32
  // CHECK-NEXT: %1 = unrealized_conversion_cast to i64
  %wide = builtin.unrealized_conversion_cast to i64
  // CHECK-NEXT: %2 = unrealized_conversion_cast %0#0, %0#1 : i32, i32 to tuple<i32, i32> {note}
  %pair = unrealized_conversion_cast %low, %high : i32, i32 to tuple<i32, i32> {note}
}
