// RUN: dialecta-opt %s --convert-scf-to-cf --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @sum_of_some
// CHECK-NEXT: cf.br ^bb1(%arg0, %arg0 : i32, i32)
// CHECK: arith.cmpi ult
// CHECK: cf.cond_br %arg2, ^bb3, ^bb4
// CHECK-NOT: scf.
func.func @sum_of_some(%a: i32, %b: i32, %c: i1) -> i32 {
  %r = scf.for unsigned %i = %a to %b step %b iter_args(%sum = %a) -> i32 : i32 {
    %next = scf.if %c -> i32 {
      %more = arith.addi %sum, %i : i32
      scf.yield %more : i32
    } else {
      scf.yield %sum : i32
    }
    scf.yield %next : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @do_while
// CHECK: cf.cond_br %arg1, ^bb1(%{{.*}} : i32), ^bb2
func.func @do_while(%a: i32, %c: i1) -> i32 {
  %r = scf.while (%x = %a) : (i32) -> i32 {
    %y = arith.addi %x, %x : i32
    scf.condition(%c) %y : i32
  } do {
  ^bb0(%z: i32):
    scf.yield %z : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @grids
// CHECK-COUNT-3: arith.cmpi slt
// CHECK-NOT: scf.
func.func @grids(%n: index) -> index {
  scf.forall (%i, %j) in (4, %n) {
  }
  scf.forall () in () {
  }
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %c = arith.muli %a, %b : index
      scf.reduce.return %c : index
    }
  }
  return %r : index
}

// -----

func.func @shared_tensor(%t: tensor<4xf32>) {
  // expected-error @+1 {{failed to legalize operation 'scf.forall'}}
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {
  }
  return
}
