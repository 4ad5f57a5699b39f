// RUN: dialecta-opt %s --mem2reg | FileCheck %s
// DIFFERS: mlir-opt passes the default value into the loop from a block that it does not dominate, and fails.

// CHECK: cf.br ^bb1{{$}}
// CHECK-NEXT: ^bb1:
// CHECK-NOT: memref.
func.func @f(%x: i32, %again: i1) -> i32 {
  cf.br ^loop
^loop:
  %slot = memref.alloca() : memref<i32>
  %fresh = memref.load %slot[] : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  cf.cond_br %again, ^loop, ^done
^done:
  return %fresh : i32
}
