// RUN: dialecta-opt %s --cse --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func @repeats
// CHECK-NEXT: %0 = arith.addi %arg0, %arg1
// CHECK-NEXT: %1 = arith.addi %arg0, %arg1 overflow<nsw>
// CHECK-NEXT: return %0, %0, %1
func.func @repeats(%x: i32, %y: i32) -> (i32, i32, i32) {
  %0 = arith.addi %x, %y : i32
  %1 = arith.addi %x, %y : i32
  %2 = arith.addi %x, %y overflow<nsw> : i32
  %unused = arith.subi %x, %y : i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: func @only_what_dominates
// CHECK: %0 = arith.addi
// CHECK: ^bb1:
// CHECK-NEXT: arith.muli %0, %0
// CHECK: ^bb2:
// CHECK-NEXT: arith.muli %0, %0
func.func @only_what_dominates(%x: i32, %c: i1) -> i32 {
  %sum = arith.addi %x, %x : i32
  cf.cond_br %c, ^left, ^right
^left:
  %again = arith.addi %x, %x : i32
  %0 = arith.muli %again, %sum : i32
  return %0 : i32
^right:
  %1 = arith.muli %sum, %sum : i32
  return %1 : i32
}

// CHECK-LABEL: func @loads
// CHECK: return %0, %0, %1
func.func @loads(%m: memref<i32>, %x: i32) -> (i32, i32, i32) {
  %0 = memref.load %m[] : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %2 = memref.load %m[] : memref<i32>
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: func @equal_regions
// CHECK: return %0, %0
func.func @equal_regions(%c: i1, %x: i32, %y: i32) -> (i32, i32) {
  %0 = scf.if %c -> i32 { scf.yield %x : i32 } else { scf.yield %y : i32 }
  %1 = scf.if %c -> i32 { scf.yield %x : i32 } else { scf.yield %y : i32 }
  return %0, %1 : i32, i32
}

// An unknown op may have effects, and may be isolated.
// CHECK-LABEL: func @unknown_ops
// CHECK-COUNT-2: "demo.next"
// CHECK: "demo.scope"
// CHECK-NEXT: arith.constant 1
func.func @unknown_ops() -> i32 {
  %one = arith.constant 1 : i32
  %0 = "demo.next"() : () -> i32
  %1 = "demo.next"() : () -> i32
  "demo.scope"() ({
    %inner = arith.constant 1 : i32
    "demo.use"(%inner) : (i32) -> ()
  }) : () -> ()
  return %one : i32
}
