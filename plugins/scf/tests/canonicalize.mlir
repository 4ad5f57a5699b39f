// RUN: dialecta-opt %s --canonicalize | FileCheck %s

func.func private @get() -> i32
func.func private @put(i32)
func.func private @flag(i1)
func.func private @at(index)

// CHECK-LABEL: func @trip_counts
// CHECK-NEXT: call @at(%arg0)
// CHECK-NEXT: return %arg1, %arg2
func.func @trip_counts(%n: index, %a: i32, %b: i32) -> (i32, i32) {
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %never = scf.for %i = %c9 to %c2 step %n iter_args(%x = %a) -> i32 {
    scf.yield %b : i32
  }
  %end = arith.addi %n, %c2 overflow<nsw> : index
  scf.for %i = %n to %end step %c9 {
    func.call @at(%i) : (index) -> ()
  }
  %often = scf.for %i = %c2 to %c9 step %c2 iter_args(%x = %a) -> i32 {
    scf.yield %b : i32
  }
  return %never, %often : i32, i32
}

// CHECK-LABEL: func @carried_values
// CHECK: %[[R:.*]] = scf.for {{.*}} -> (i32) {
// CHECK: return %arg1, %[[R]], %[[R]]
func.func @carried_values(%n: index, %a: i32) -> (i32, i32, i32) {
  %c1 = arith.constant 1 : index
  %r:4 = scf.for %i = %c1 to %n step %c1 iter_args(%same = %a, %x = %a, %twin = %a, %dead = %n) -> (i32, i32, i32, index) {
    %y = arith.muli %x, %twin : i32
    scf.yield %same, %y, %y, %i : i32, i32, i32, index
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}

// CHECK-LABEL: func @selects
// CHECK-NEXT: arith.select %arg0, %arg2, %arg1
// CHECK-NEXT: scf.if %arg0 -> (i32)
// CHECK-NEXT: scf.yield %arg1
func.func @selects(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r:2 = scf.if %not -> (i32, i32) {
    %x = func.call @get() : () -> i32
    scf.yield %a, %x : i32, i32
  } else {
    scf.yield %b, %a : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// CHECK-LABEL: func @adjacent_ifs
// CHECK: scf.if %arg0 {
// CHECK-NEXT: %[[X:.*]] = func.call @get
// CHECK-NEXT: func.call @put(%[[X]])
// CHECK-NEXT: func.call @flag(%true)
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @adjacent_ifs(%c: i1, %a: i32) {
  %r = scf.if %c -> i32 {
    %x = func.call @get() : () -> i32
    scf.yield %x : i32
  } else {
    scf.yield %a : i32
  }
  scf.if %c {
    func.call @put(%r) : (i32) -> ()
    func.call @flag(%c) : (i1) -> ()
  }
  return
}

// CHECK-LABEL: func @nested_ifs
// CHECK-NEXT: %[[BOTH:.*]] = arith.andi %arg0, %arg1
// CHECK-NEXT: scf.if %[[BOTH]] {
// CHECK-NEXT: func.call @put
func.func @nested_ifs(%c: i1, %d: i1, %a: i32) {
  scf.if %c {
    scf.if %d {
      func.call @put(%a) : (i32) -> ()
    }
  }
  return
}

// CHECK-LABEL: func @known_choices
// CHECK-NEXT: call @put(%arg1)
// CHECK-NEXT: return
func.func @known_choices(%a: i32, %b: i32) {
  %false = arith.constant false
  %c3 = arith.constant 3 : index
  scf.if %false {
    func.call @put(%a) : (i32) -> ()
  }
  scf.index_switch %c3
  case 3 {
    scf.execute_region {
      func.call @put(%b) : (i32) -> ()
      scf.yield
    }
    scf.yield
  }
  default {
    func.call @put(%a) : (i32) -> ()
  }
  return
}

// CHECK-LABEL: func @while_body_knows_the_condition
// CHECK: } do {
// CHECK: func.call @put
// CHECK-NEXT: func.call @flag(%true)
// CHECK-NEXT: func.call @flag(%false)
func.func @while_body_knows_the_condition(%limit: i32) {
  %r:2 = scf.while : () -> (i32, i1) {
    %x = func.call @get() : () -> i32
    %c = arith.cmpi slt, %x, %limit : i32
    scf.if %c {
      func.call @put(%x) : (i32) -> ()
    }
    scf.condition(%c) %x, %c : i32, i1
  } do {
  ^bb0(%y: i32, %d: i1):
    func.call @flag(%d) : (i1) -> ()
    %e = arith.cmpi sge, %y, %limit : i32
    func.call @flag(%e) : (i1) -> ()
    scf.yield
  }
  return
}

// CHECK-LABEL: func @parallel_dimensions
// CHECK: scf.parallel (%{{.*}}, %{{.*}}) = (%c0, %c0) to (%arg0, %arg1)
// CHECK-NEXT: func.call @at(%c0)
func.func @parallel_dimensions(%n: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %once) = (%c0, %c0) to (%n, %c1) step (%c1, %c1) {
    scf.parallel (%j) = (%c0) to (%m) step (%c1) {
      func.call @at(%once) : (index) -> ()
    }
  }
  return
}

// CHECK-LABEL: func @forall_dimensions
// CHECK: scf.forall (%{{.*}}) in (8) {
// CHECK-NEXT: func.call @at(%c3)
// CHECK: return %arg0
func.func @forall_dimensions(%t: tensor<4xf32>) -> tensor<4xf32> {
  %c8 = arith.constant 8 : index
  %r = scf.forall (%i, %once) = (0, 3) to (%c8, 4) step (1, 1) shared_outs(%o = %t) -> tensor<4xf32> {
    func.call @at(%once) : (index) -> ()
  }
  return %r : tensor<4xf32>
}
