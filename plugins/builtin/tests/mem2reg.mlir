// RUN: dialecta-opt %s --mem2reg --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func @straight
// CHECK-NEXT: return %arg0, %arg1
func.func @straight(%x: i32, %y: i32) -> (i32, i32) {
  %slot = memref.alloca() : memref<i32>
  memref.store %x, %slot[] : memref<i32>
  %0 = memref.load %slot[] : memref<i32>
  memref.store %y, %slot[] : memref<i32>
  %1 = memref.load %slot[] : memref<i32>
  return %0, %1 : i32, i32
}

// Only the slot that is read later needs an argument.
// CHECK-LABEL: func @loop
// CHECK-NEXT: cf.br ^bb1(%arg0 : i32)
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: %1 = arith.addi %0, %0
// CHECK-NEXT: cf.cond_br %arg1, ^bb1(%1 : i32), ^bb2
// CHECK: return %1
func.func @loop(%x: i32, %again: i1) -> i32 {
  %total = memref.alloca() : memref<i32>
  %scratch = memref.alloca() : memref<i32>
  memref.store %x, %total[] : memref<i32>
  cf.br ^loop
^loop:
  %old = memref.load %total[] : memref<i32>
  memref.store %old, %scratch[] : memref<i32>
  %copy = memref.load %scratch[] : memref<i32>
  %new = arith.addi %old, %copy : i32
  memref.store %new, %total[] : memref<i32>
  cf.cond_br %again, ^loop, ^done
^done:
  %result = memref.load %total[] : memref<i32>
  return %result : i32
}

// CHECK-LABEL: func @default_value
// CHECK-NEXT: %[[DEFAULT:.*]] = {{.*}} : i32
// CHECK-NEXT: cf.cond_br %arg1, ^bb1, ^bb3(%[[DEFAULT]] : i32)
// CHECK: cf.br ^bb3(%arg0 : i32)
// CHECK: cf.br ^bb3(%[[DEFAULT]] : i32)
func.func @default_value(%x: i32, %c: i1) -> i32 {
  %slot = memref.alloca() : memref<i32>
  cf.cond_br %c, ^set, ^join
^set:
  memref.store %x, %slot[] : memref<i32>
  cf.br ^join
^unreachable:
  cf.br ^join
^join:
  %0 = memref.load %slot[] : memref<i32>
  return %0 : i32
}

// CHECK-LABEL: func @slots_that_stay
// CHECK-COUNT-3: memref.alloca
func.func @slots_that_stay(%x: i32, %c: i1) -> i32 {
  %escapes = memref.alloca() : memref<i32>
  %nested = memref.alloca() : memref<i32>
  %unknown_edge = memref.alloca() : memref<i32>
  "demo.use"(%escapes) : (memref<i32>) -> ()
  scf.if %c {
    memref.store %x, %nested[] : memref<i32>
  }
  "demo.jump"()[^set, ^join] : () -> ()
^set:
  memref.store %x, %unknown_edge[] : memref<i32>
  cf.br ^join
^join:
  %0 = memref.load %unknown_edge[] : memref<i32>
  return %0 : i32
}
