// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file | FileCheck %s
// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file --mlir-print-op-generic --mlir-print-debuginfo | dialecta-opt --allow-unregistered-dialect --split-input-file | FileCheck %s
// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file --mlir-print-debuginfo
// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file --mlir-print-debuginfo --mlir-print-local-scope --mlir-print-op-generic

// CHECK: %0 = "t.first"(%1#1) : (f32) -> i32
// CHECK-NEXT: %1:3 = "t.later"(%0)
%a = "t.first"(%b#1) : (f32) -> i32
%b:2, %c = "t.later"(%a) : (i32) -> (i1, f32, i8)

// CHECK: "t.regions"() ({
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0:
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0(%arg0: i32):
// CHECK-NEXT: "t.branch"(%arg0)[^bb2, ^bb2]
// CHECK-NEXT: ^bb1:  // no predecessors
// CHECK: ^bb2(%{{.*}}: f32):  // 3 preds: ^bb0, ^bb0, ^bb1
"t.regions"() ({}, { ^empty: }, {
^entry(%x: i32):
  "t.branch"(%x)[^exit, ^exit] : (i32) -> ()
^orphan:
  "t.branch"()[^exit] : () -> ()
^exit(%y: f32):
  "t.end"(%y, %c) : (f32, i8) -> ()
}) : () -> ()

// -----

// Lines that look alike, and differ in what follows them or in how they use their operands.
// CHECK-LABEL: func.func @alike
func.func @alike(%a: i32, %b: i32) {
  // CHECK-NEXT: %0 = arith.subi %arg0, %arg0 : i32
  // CHECK-NEXT: %1 = arith.subi %arg0, %arg1 : i32
  // CHECK-NEXT: %2 = arith.subi %1, %0 : i32
  // CHECK-NEXT: %3 = arith.subi %2, %2 : i32
  %0 = arith.subi %a, %a : i32
  %1 = arith.subi %a, %b : i32
  %2 = arith.subi %1, %0 : i32
  %3 = arith.subi %2, %2 : i32
  // CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
  // CHECK-NEXT: %c1_i32_0 = arith.constant 1 : i32
  %4 = arith.constant 1 : i32
  %5 = arith.constant 1 : i32
  loc("placed.py":1:1)
  return
}

// -----

// CHECK: arith.constant 1 : i64
%0 = "arith.constant"() <{value = 1}> {value = 2} : () -> i64

// -----

#early = loc("a.py":1:2 to 3:4)
// CHECK: "t.located"
"t.located"() : () -> () loc(callsite("f"(#early) at fused<"why">[unknown, "b.py":5:6 to :9, "g"]))
func.func @located(%x: i32 loc("x")) {
  return loc(#late)
} loc(#early)
#late = loc("c.py":7:8)
