// RUN: dialecta-opt %s --inline=default-pipeline= --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=PLAIN
// RUN: dialecta-opt %s --inline="op-pipelines=func.func(cse)" | FileCheck %s --check-prefix=CSE
// RUN: dialecta-opt %s --inline=max-iterations=1 | FileCheck %s --check-prefix=ONCE
// RUN: dialecta-opt %s --inline=inlining-threshold=0 | FileCheck %s --check-prefix=NEVER
// RUN: dialecta-opt %s --inline=inlining-threshold=49 | FileCheck %s --check-prefix=NEVER
// RUN: dialecta-opt %s --inline=inlining-threshold=50 | FileCheck %s --check-prefix=HALF

func.func private @inner(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32 loc("product")
  return %0 : i32
}

func.func private @outer(%x: i32) -> i32 {
  %0 = call @inner(%x) : (i32) -> i32 loc("in outer")
  return %0 : i32
}

// PLAIN: arith.muli {{.*}} loc(callsite("product" at callsite("in outer" at "in main")))
// PLAIN-NEXT: arith.muli {{.*}} loc("product")

// CSE: %0 = arith.muli
// CSE-NEXT: return %0, %0

// ONCE-COUNT-2: arith.muli %c3_i32, %c3_i32

// NEVER: func @main
// NEVER: call @outer
// NEVER-NEXT: call @inner

// HALF: func @main
// HALF-NEXT: arith.constant 9
func.func @main() -> (i32, i32) {
  %three = arith.constant 3 : i32
  %0 = call @outer(%three) : (i32) -> i32 loc("in main")
  %1 = call @inner(%three) : (i32) -> i32 loc(unknown)
  return %0, %1 : i32, i32
}
