// RUN: dialecta-opt %s --canonicalize | FileCheck %s

func.func private @work(i1)

func.func @assertions() {
  %t = arith.constant true
  %f = arith.constant false
  cf.assert %t, "holds"
  cf.assert %f, "fails"
  return
}
// CHECK-LABEL: func @assertions(
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: cf.assert %false, "fails"
// CHECK-NEXT: return

func.func @constant_condition(%c: i1, %x: i32, %y: i32) -> i32 {
  %f = arith.constant false
  cf.cond_br %f, ^x, ^y
^x:
  return %x : i32
^y:
  return %y : i32
}
// CHECK-LABEL: func @constant_condition(
// CHECK-NEXT: return %arg2 : i32

func.func @identical_successors(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^a(%x : i32), ^a(%y : i32)
^a(%z: i32):
  return %z : i32
}
// CHECK-LABEL: func @identical_successors(
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT: return %0 : i32

func.func @forwarder(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c weights([1, 2]), ^via(%x : i32), ^y
^via(%v: i32):
  cf.br ^end(%v : i32)
^y:
  call @work(%c) : (i1) -> ()
  cf.br ^via(%y : i32)
^end(%z: i32):
  return %z : i32
}
// CHECK-LABEL: func @forwarder(
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: cf.cond_br %arg0 weights([1, 2]), ^bb2(%arg1 : i32), ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: call @work(%false) : (i1) -> ()
// CHECK-NEXT: cf.br ^bb2(%arg2 : i32)
// CHECK-NEXT: ^bb2(%0: i32):
// CHECK-NEXT: return %0 : i32

func.func @forwarder_into_an_endless_loop(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  call @work(%c) : (i1) -> ()
  cf.br ^b
^b:
  cf.br ^a
}
// CHECK-LABEL: func @forwarder_into_an_endless_loop(
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: call @work(%arg0) : (i1) -> ()
// CHECK-NEXT: cf.br ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.br ^bb1

func.func @condition_tested_before(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^again, ^y
^again:
  call @work(%c) : (i1) -> ()
  cf.cond_br %c, ^x, ^y
^x:
  return %x : i32
^y:
  return %y : i32
}
// CHECK-LABEL: func @condition_tested_before(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: call @work(%true) : (i1) -> ()
// CHECK-NEXT: return %arg1 : i32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %arg2 : i32

func.func @unreachable_side(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^never, ^x
^never:
  ub.unreachable
^x:
  return %x : i32
}
// CHECK-LABEL: func @unreachable_side(
// CHECK-NEXT: return %arg1 : i32

func.func @constant_flag(%c: i1, %x: i32, %y: i32) -> i32 {
  %k = arith.constant -1 : i32
  cf.switch %k : i32, [default: ^x, 1: ^x, -1: ^y]
^x:
  return %x : i32
^y:
  return %y : i32
}
// CHECK-LABEL: func @constant_flag(
// CHECK-NEXT: return %arg2 : i32

func.func @cases_like_default(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.switch %x : i32, [default: ^x, 1: ^x, 2: ^y]
^x:
  return %x : i32
^y:
  return %y : i32
}
// CHECK-LABEL: func @cases_like_default(
// CHECK-NEXT: cf.switch %arg1 : i32, [
// CHECK-NEXT: default: ^bb1,
// CHECK-NEXT: 2: ^bb2
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: return %arg1 : i32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %arg2 : i32

func.func @only_default(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.switch %x : i32, [default: ^x]
^x:
  return %x : i32
}
// CHECK-LABEL: func @only_default(
// CHECK-NEXT: return %arg1 : i32

func.func @after_a_case(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.switch %x : i32, [default: ^x, 1: ^again]
^again:
  call @work(%c) : (i1) -> ()
  cf.switch %x : i32, [default: ^x, 1: ^y]
^x:
  return %x : i32
^y:
  return %y : i32
}
// CHECK-LABEL: func @after_a_case(
// CHECK-NEXT: cf.switch %arg1 : i32, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 1: ^bb1
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: call @work(%arg0) : (i1) -> ()
// CHECK-NEXT: return %arg2 : i32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %arg1 : i32

func.func @after_the_default(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.switch %x : i32, [default: ^again, 1: ^x]
^again:
  call @work(%c) : (i1) -> ()
  cf.switch %x : i32, [default: ^x, 1: ^y, 2: ^y]
^x:
  return %x : i32
^y:
  return %y : i32
}
// CHECK-LABEL: func @after_the_default(
// CHECK-NEXT: cf.switch %arg1 : i32, [
// CHECK-NEXT: default: ^bb1,
// CHECK-NEXT: 1: ^bb2
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: call @work(%arg0) : (i1) -> ()
// CHECK-NEXT: cf.switch %arg1 : i32, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 2: ^bb3
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %arg1 : i32
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: return %arg2 : i32
