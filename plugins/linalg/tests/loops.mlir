// RUN: dialecta-opt %s --convert-linalg-to-loops | FileCheck %s

// CHECK-LABEL: func @convolution
// CHECK: %[[TAPS:.*]] = memref.dim %arg1
// CHECK: scf.for %[[I:.*]] = %c0 to %c8 step %c1
// CHECK-NEXT: scf.for %[[K:.*]] = %c0 to %[[TAPS]] step %c1
// CHECK-NEXT: %[[AT:.*]] = affine.apply #map(%[[I]], %[[K]])
// CHECK-NEXT: memref.load %arg0[%[[AT]]]
// CHECK: memref.store %{{.*}}, %arg2[%[[I]]]
func.func @convolution(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<8xf32>) {
  linalg.conv_1d ins(%x, %w : memref<?xf32>, memref<?xf32>) outs(%y : memref<8xf32>)
  return
}

// CHECK-LABEL: func @no_loops
// CHECK-NEXT: memref.store %arg0, %arg1[]
func.func @no_loops(%x: f32, %cell: memref<f32>) {
  linalg.fill ins(%x : f32) outs(%cell : memref<f32>)
  return
}

// CHECK-LABEL: func @indices
// CHECK: scf.for %[[I:.*]] =
// CHECK-NEXT: memref.store %[[I]], %arg0[%[[I]]]
func.func @indices(%buffer: memref<4xindex>) {
  linalg.map outs(%buffer : memref<4xindex>) (%old: index) {
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}

// CHECK-LABEL: func @tensors_stay
// CHECK-NEXT: linalg.exp
func.func @tensors_stay(%t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.exp ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
