// RUN: dialecta-opt %s --canonicalize | FileCheck %s
// DIFFERS: mlir-opt changes the meaning of each of these functions, or makes it invalid.

// CHECK-LABEL: func @splat_padded_with_an_unknown_value
// CHECK: linalg.pack
func.func @splat_padded_with_an_unknown_value(%x: f32, %dest: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %ones = arith.constant dense<1.0> : tensor<5xf32>
  %0 = linalg.pack %ones padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [3]
      into %dest : tensor<5xf32> -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK-LABEL: func @slice_of_an_untiled_dimension
// CHECK-NEXT: linalg.unpack
// CHECK-NEXT: tensor.extract_slice
func.func @slice_of_an_untiled_dimension(%tiles: tensor<4x2x3xf32>, %dest: tensor<4x6xf32>, %n: index) -> tensor<?x6xf32> {
  %0 = linalg.unpack %tiles inner_dims_pos = [1] inner_tiles = [3] into %dest : tensor<4x2x3xf32> -> tensor<4x6xf32>
  %1 = tensor.extract_slice %0[0, 0] [%n, 6] [1, 1] : tensor<4x6xf32> to tensor<?x6xf32>
  return %1 : tensor<?x6xf32>
}

// CHECK-LABEL: func @concat_of_a_less_precise_type
// CHECK: return %{{.*}} : tensor<?xf32>
func.func @concat_of_a_less_precise_type(%x: f32, %v: tensor<3xf32>) -> tensor<?xf32> {
  %fill = linalg.fill ins(%x : f32) outs(%v : tensor<3xf32>) -> tensor<3xf32>
  %0 = tensor.concat dim(0) %fill, %fill : (tensor<3xf32>, tensor<3xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: func @pad_into_every_other_element
// CHECK: tensor.insert_slice %arg1 into %{{.*}}[4] [3] [2]
func.func @pad_into_every_other_element(%x: f32, %v: tensor<3xf32>, %big: tensor<20xf32>) -> tensor<20xf32> {
  %fill = linalg.fill ins(%x : f32) outs(%big : tensor<20xf32>) -> tensor<20xf32>
  %padded = tensor.pad %v low[2] high[0] {
  ^bb0(%at: index):
    tensor.yield %x : f32
  } : tensor<3xf32> to tensor<5xf32>
  %0 = tensor.insert_slice %padded into %fill[0] [5] [2] : tensor<5xf32> into tensor<20xf32>
  return %0 : tensor<20xf32>
}
