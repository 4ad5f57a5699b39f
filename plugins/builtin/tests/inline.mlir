// RUN: dialecta-opt %s --inline --split-input-file --allow-unregistered-dialect | FileCheck %s
// RUN: dialecta-opt %s --inline --split-input-file --allow-unregistered-dialect | FileCheck %s --check-prefix=GONE

// GONE-NOT: gone

func.func private @gone_square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}
func.func private @gone_fourth(%x: i32) -> i32 {
  %0 = call @gone_square(%x) : (i32) -> i32
  %1 = call @gone_square(%0) : (i32) -> i32
  return %1 : i32
}
func.func private @gone_unused() { return }

// CHECK-LABEL: func @callees_first
// CHECK-NEXT: arith.constant 81
func.func @callees_first() -> i32 {
  %three = arith.constant 3 : i32
  %0 = call @gone_fourth(%three) : (i32) -> i32
  return %0 : i32
}

// -----

// CHECK-LABEL: func @indirect
// CHECK-NEXT: builtin.unrealized_conversion_cast
func.func @indirect(%x: i32) -> i64 {
  %f = constant @gone_cast : (i32) -> i64
  %0 = call_indirect %f(%x) : (i32) -> i64
  return %0 : i64
}
func.func private @gone_cast(%x: i32) -> i64 {
  %0 = builtin.unrealized_conversion_cast %x : i32 to i64
  return %0 : i64
}

// -----

func.func private @effect()

func.func private @two_ways(%c: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  call @effect() : () -> ()
  return %x : i32
^right:
  return %y : i32
}

// CHECK-LABEL: func @blocks_in_a_loop
// CHECK-NOT: call @two_ways
// CHECK-COUNT-2: call @effect
func.func @blocks_in_a_loop(%c: i1, %x: i32) -> i32 {
  cf.br ^loop(%x : i32)
^loop(%a: i32):
  %0 = call @two_ways(%c, %a, %x) : (i1, i32, i32) -> i32
  %1 = call @two_ways(%c, %0, %a) : (i1, i32, i32) -> i32
  cf.cond_br %c, ^loop(%1 : i32), ^done
^done:
  return %1 : i32
}

// CHECK-LABEL: func @no_room_for_blocks
// CHECK: call @two_ways
func.func @no_room_for_blocks(%c: i1, %x: i32) {
  scf.if %c {
    %0 = func.call @two_ways(%c, %x, %x) : (i1, i32, i32) -> i32
  }
  return
}

// -----

func.func private @itself() {
  call @itself() : () -> ()
  return
}
func.func private @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}

// CHECK-LABEL: func @recursion
// CHECK-NEXT: call @itself
// CHECK-NEXT: call @ping
func.func @recursion() {
  call @itself() : () -> ()
  call @ping() : () -> ()
  return
}

// -----

func.func private @shy() attributes {no_inline} { return }
func.func private @plain() { return }
func.func private @unknown_op() {
  "demo.op"() : () -> ()
  return
}
// CHECK: func private @mentioned
func.func private @mentioned() { return }

// CHECK-LABEL: func @refusals
// CHECK-NEXT: call @shy
// CHECK-NEXT: call @plain
// CHECK-NEXT: call @unknown_op
// CHECK-NEXT: return
func.func @refusals() attributes {demo.it = @mentioned} {
  call @shy() : () -> ()
  call @plain() {no_inline} : () -> ()
  call @unknown_op() : () -> ()
  call @mentioned() : () -> ()
  return
}
