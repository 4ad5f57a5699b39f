// RUN: dialecta-opt %s --mem2reg | FileCheck %s --check-prefix=PROMOTED
// RUN: dialecta-opt %s --cse | FileCheck %s --check-prefix=MERGED

// PROMOTED-LABEL: func @slots
// PROMOTED: %[[UNSET:.*]] = ub.poison : f32
// PROMOTED: memref.alloca() : memref<2xf32>
// PROMOTED-NOT: memref.alloca
// PROMOTED: return %[[UNSET]], %arg0
func.func @slots(%x: f32, %i: index) -> (f32, f32) {
  %slot = memref.alloca() : memref<1xf32>
  %array = memref.alloca() : memref<2xf32>
  %before = memref.load %slot[%i] : memref<1xf32>
  memref.store %x, %slot[%i] : memref<1xf32>
  memref.store %x, %array[%i] : memref<2xf32>
  %after = memref.load %slot[%i] : memref<1xf32>
  return %before, %after : f32, f32
}

// MERGED-LABEL: func @loads
// MERGED: return %0, %0, %1
func.func @loads(%m: memref<f32>, %x: f32) -> (f32, f32, f32) {
  %0 = memref.load %m[] : memref<f32>
  %1 = memref.load %m[] : memref<f32>
  memref.store %x, %m[] : memref<f32>
  %2 = memref.load %m[] : memref<f32>
  return %0, %1, %2 : f32, f32, f32
}
