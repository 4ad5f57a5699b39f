// RUN: dialecta-opt %s --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: func @each_as_far_as_it_can
// CHECK-NEXT: arith.muli
// CHECK-NEXT: arith.subi
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.xori
// CHECK-NEXT: memref.store
func.func @each_as_far_as_it_can(%n: index, %m: memref<?xindex>) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
      %square = arith.muli %n, %n : index
      %row = arith.addi %square, %i : index
      %less = arith.subi %square, %n : index
      %cell = arith.xori %row, %j : index
      memref.store %less, %m[%cell] : memref<?xindex>
    }
  }
  return
}

// CHECK-LABEL: func @effects_and_traps_stay
// CHECK: arith.divui %arg1, %c2
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.load
// CHECK-NEXT: arith.divui %arg1, %arg1
func.func @effects_and_traps_stay(%m: memref<index>, %n: index) {
  scf.for %i = %n to %n step %n {
    %loaded = memref.load %m[] : memref<index>
    %risky = arith.divui %n, %n : index
    %two = arith.constant 2 : index
    %safe = arith.divui %n, %two : index
  }
  return
}

// A region moves whole or not at all, and nothing leaves one that is not a loop.
// CHECK-LABEL: func @conditionals
// CHECK-NEXT: scf.if
// CHECK-NEXT: arith.muli
// CHECK: scf.for
// CHECK-NEXT: scf.if
// CHECK-NEXT: arith.subi
// CHECK: scf.if
// CHECK-NEXT: memref.store
func.func @conditionals(%c: i1, %n: index, %m: memref<index>) {
  scf.for %i = %n to %n step %n {
    %varies = scf.if %c -> index {
      %0 = arith.subi %n, %n : index
      scf.yield %0 : index
    } else {
      scf.yield %i : index
    }
    %invariant = scf.if %c -> index {
      %0 = arith.muli %n, %n : index
      scf.yield %0 : index
    } else {
      scf.yield %n : index
    }
    scf.if %c {
      memref.store %n, %m[] : memref<index>
    }
  }
  return
}

// CHECK-LABEL: func @both_regions_of_a_while
// CHECK-NEXT: arith.muli
// CHECK-NEXT: arith.subi
// CHECK-NEXT: scf.while
func.func @both_regions_of_a_while(%n: i32) -> i32 {
  %0 = scf.while (%x = %n) : (i32) -> i32 {
    %limit = arith.muli %n, %n : i32
    %more = arith.cmpi slt, %x, %limit : i32
    scf.condition(%more) %x : i32
  } do {
  ^body(%x: i32):
    %step = arith.subi %n, %n : i32
    %next = arith.addi %x, %step : i32
    scf.yield %next : i32
  }
  return %0 : i32
}
