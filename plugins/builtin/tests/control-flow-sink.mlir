// RUN: dialecta-opt %s --control-flow-sink | FileCheck %s
// RUN: dialecta-opt %s --print-op-stats 2>&1 | FileCheck %s --check-prefix=STATS
// DIFFERS: mlir-opt sinks the symbol, and makes invalid IR.

// STATS: Operations encountered:
// STATS: arith.addi , 2
// STATS: scf.if , 3

// CHECK-LABEL: @sinks
// CHECK-NEXT: memref.load
// CHECK-NEXT: arith.subi
// CHECK-NEXT: scf.if
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.if
// CHECK-NEXT: arith.muli
func.func @sinks(%go: i1, %x: i32, %cell: memref<i32>) {
  %read = memref.load %cell[] : memref<i32>
  %everywhere = arith.subi %x, %x : i32
  %shallow = arith.addi %read, %everywhere : i32
  %deep = arith.muli %shallow, %x : i32
  scf.if %go {
    scf.if %go { memref.store %deep, %cell[] : memref<i32> }
    memref.store %shallow, %cell[] : memref<i32>
  } else {
    memref.store %everywhere, %cell[] : memref<i32>
  }
  return
}

// CHECK-LABEL: @stays_a_symbol
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.index_cast
// CHECK-NEXT: scf.if
func.func @stays_a_symbol(%go: i1, %x: i32) {
  %twice = arith.addi %x, %x : i32
  %n = arith.index_cast %twice : i32 to index
  scf.if %go { affine.for %i = 0 to %n {} }
  return
}
