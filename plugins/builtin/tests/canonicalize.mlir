// RUN: dialecta-opt %s --canonicalize | FileCheck %s
// RUN: dialecta-opt %s --canonicalize="top-down=false test-convergence=true" | FileCheck %s

// CHECK-LABEL: func @cast_to_same_type
// CHECK-NEXT: return %arg0
func.func @cast_to_same_type(%x: i32) -> i32 {
  %0 = builtin.unrealized_conversion_cast %x : i32 to i32
  return %0 : i32
}

// CHECK-LABEL: func @cast_and_back
// CHECK-NEXT: return %arg0
func.func @cast_and_back(%x: i64) -> i64 {
  %0:2 = builtin.unrealized_conversion_cast %x : i64 to i32, i32
  %1 = builtin.unrealized_conversion_cast %0#0, %0#1 : i32, i32 to i64
  return %1 : i64
}

// CHECK-LABEL: func @cast_back_swapped
// CHECK: unrealized_conversion_cast %0#1, %0#0
func.func @cast_back_swapped(%x: i64) -> i64 {
  %0:2 = builtin.unrealized_conversion_cast %x : i64 to i32, i32
  %1 = builtin.unrealized_conversion_cast %0#1, %0#0 : i32, i32 to i64
  return %1 : i64
}

func.func private @use(i32)

// CHECK-LABEL: func @constants_are_merged_at_the_top
// CHECK-NEXT: %c5_i32 = arith.constant 5
// CHECK-NEXT: call @use(%arg0)
// CHECK-NEXT: call @use(%c5_i32)
// CHECK-NEXT: return %c5_i32
func.func @constants_are_merged_at_the_top(%x: i32) -> i32 {
  call @use(%x) : (i32) -> ()
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %sum = arith.addi %two, %three : i32
  call @use(%sum) : (i32) -> ()
  %five = arith.constant 5 : i32
  return %five : i32
}

// CHECK-LABEL: func @dead_cycle
// CHECK-NOT: arith.muli
// CHECK: cf.cond_br %arg1, ^bb1, ^bb2
func.func @dead_cycle(%x: i32, %again: i1) {
  cf.br ^loop(%x : i32)
^loop(%value: i32):
  %next = arith.muli %value, %value : i32
  cf.cond_br %again, ^loop(%next : i32), ^done
^done:
  return
}
