// RUN: dialecta-opt %s --sccp --allow-unregistered-dialect | FileCheck %s

// The loop keeps its argument at 1, which only an optimistic analysis sees.
// CHECK-LABEL: func @through_a_loop
// CHECK: return %c1_i32
func.func @through_a_loop(%again: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one : i32)
^loop(%x: i32):
  %square = arith.muli %x, %x : i32
  cf.cond_br %again, ^loop(%square : i32), ^done
^done:
  return %square : i32
}

// CHECK-LABEL: func @counter_varies
// CHECK: return %1
func.func @counter_varies(%again: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one : i32)
^loop(%x: i32):
  %next = arith.addi %x, %one : i32
  cf.cond_br %again, ^loop(%next : i32), ^done
^done:
  return %next : i32
}

// CHECK-LABEL: func @dead_edge
// CHECK: return %c7_i32
func.func @dead_edge(%x: i32) -> i32 {
  %true = arith.constant true
  %seven = arith.constant 7 : i32
  cf.cond_br %true, ^join(%seven : i32), ^other
^other:
  cf.br ^join(%x : i32)
^join(%y: i32):
  return %y : i32
}

// CHECK-LABEL: func @regions
// CHECK: return %c4_i32, %c4_i32
func.func @regions(%x: i32, %n: index) -> (i32, i32) {
  %false = arith.constant false
  %four = arith.constant 4 : i32
  %chosen = scf.if %false -> i32 { scf.yield %x : i32 } else { scf.yield %four : i32 }
  %carried = scf.for %i = %n to %n step %n iter_args(%a = %chosen) -> i32 {
    %same = arith.andi %a, %four : i32
    scf.yield %same : i32
  }
  return %chosen, %carried : i32, i32
}

// CHECK-LABEL: func private @always_three
// CHECK: return %c9_i32
func.func private @always_three(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

// CHECK-LABEL: func @public_callee
// CHECK: return %arg0
func.func @public_callee(%x: i32) -> i32 {
  return %x : i32
}

// CHECK-LABEL: func private @escapes
// CHECK: return %arg0
func.func private @escapes(%x: i32) -> i32 {
  return %x : i32
}

func.func private @external(i32) -> i32

// CHECK-LABEL: func @calls
// CHECK: call @always_three
// CHECK: return %c9_i32, %1, %2, %3, %f
func.func @calls() -> (i32, i32, i32, i32, (i32) -> i32) {
  %three = arith.constant 3 : i32
  %0 = call @always_three(%three) : (i32) -> i32
  %1 = call @public_callee(%three) : (i32) -> i32
  %2 = call @escapes(%three) : (i32) -> i32
  %3 = call @external(%three) : (i32) -> i32
  %f = constant @escapes : (i32) -> i32
  return %0, %1, %2, %3, %f : i32, i32, i32, i32, (i32) -> i32
}

// CHECK-LABEL: func @fold_in_place_is_undone
// CHECK: arith.addi %c2_i32, %arg0
func.func @fold_in_place_is_undone(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %0 = arith.addi %two, %x : i32
  return %0 : i32
}

// CHECK-LABEL: func @unknown_branch
// CHECK: return %0
func.func @unknown_branch() -> i32 {
  %two = arith.constant 2 : i32
  "demo.jump"(%two)[^next] : (i32) -> ()
^next(%x: i32):
  return %x : i32
}
