// RUN: dialecta-opt %s --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: func @long_way_round
// CHECK-NEXT: return %arg0, %arg0
func.func @long_way_round(%x: i64) -> (i64, i64) {
  %0 = builtin.unrealized_conversion_cast %x : i64 to f64
  %1:2 = builtin.unrealized_conversion_cast %0 : f64 to i32, i32
  %2 = builtin.unrealized_conversion_cast %1#0, %1#1 : i32, i32 to i64
  %3 = builtin.unrealized_conversion_cast %2 : i64 to index
  %4 = builtin.unrealized_conversion_cast %3 : index to i64
  return %2, %4 : i64, i64
}

// CHECK-LABEL: func @one_branch_stays
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : i64 to f64
// CHECK-NEXT: %1 = builtin.unrealized_conversion_cast %0 : f64 to index
// CHECK-NEXT: return %arg0, %1
func.func @one_branch_stays(%x: i64) -> (i64, index) {
  %0 = builtin.unrealized_conversion_cast %x : i64 to f64
  %1 = builtin.unrealized_conversion_cast %0 : f64 to i64
  %2 = builtin.unrealized_conversion_cast %0 : f64 to index
  %unused = builtin.unrealized_conversion_cast %2 : index to i1
  return %1, %2 : i64, index
}

// CHECK-LABEL: func @half_is_no_round_trip
// CHECK: return %1
func.func @half_is_no_round_trip(%x: i64) -> i64 {
  %0:2 = builtin.unrealized_conversion_cast %x : i64 to i32, i32
  %1 = builtin.unrealized_conversion_cast %0#0 : i32 to i64
  return %1 : i64
}

// CHECK-LABEL: module @cycle
// CHECK-NEXT: }
module @cycle {
  %0 = unrealized_conversion_cast %1 : i32 to i64
  %1 = unrealized_conversion_cast %0 : i64 to i32
}
