// RUN: dialecta-opt %s --canonicalize | FileCheck %s

#id = affine_map<(i) -> (i)>
!v = tensor<6xf32>
!d = tensor<?xf32>
!m = tensor<2x3xf32>

// CHECK-LABEL: func @nothing_to_do
// CHECK-NEXT: return %arg0, %arg0
func.func @nothing_to_do(%v: !v, %w: !v, %none: memref<0xf32>, %buffer: memref<6xf32>) -> (!v, !v) {
  linalg.exp ins(%none : memref<0xf32>) outs(%none : memref<0xf32>)
  linalg.copy ins(%buffer : memref<6xf32>) outs(%buffer : memref<6xf32>)
  %0 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%v : !v) outs(%w : !v) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> !v
  %1 = linalg.transpose ins(%v : !v) outs(%w : !v) permutation = [0]
  return %0, %1 : !v, !v
}

// CHECK-LABEL: func @sizes_spread
// CHECK: linalg.add ins({{.*}} : tensor<6xf32>, tensor<6xf32>) outs({{.*}} : tensor<6xf32>)
// CHECK: linalg.exp ins({{.*}} : tensor<6xf32>)
// CHECK: linalg.fill {{.*}} : memref<6xf32>)
func.func @sizes_spread(%v: !v, %d: !d, %buffer: memref<6xf32>, %x: f32) -> (!d, !v) {
  %0 = linalg.add ins(%v, %d : !v, !d) outs(%d : !d) -> !d
  %1 = linalg.exp ins(%d : !d) outs(%d : !d) -> !d
  %2 = tensor.cast %1 : !d to !v
  %3 = memref.cast %buffer : memref<6xf32> to memref<?xf32>
  linalg.fill ins(%x : f32) outs(%3 : memref<?xf32>)
  return %0, %2 : !d, !v
}

// CHECK-LABEL: func @fills
// CHECK-NOT: tensor.pad
// CHECK-NOT: linalg.{{transpose|copy|pack}}
// CHECK: return %arg0,
func.func @fills(%x: f32, %v: !v, %w: !v, %t: tensor<3x2xf32>, %p: !m, %i: index) -> (f32, tensor<3x2xf32>, !d, !v, !m, tensor<12xf32>) {
  %fill = linalg.fill ins(%x : f32) outs(%v : !v) -> !v
  %0 = tensor.extract %fill[%i] : !v
  %wide = tensor.expand_shape %fill [[0, 1]] output_shape [2, 3] : !v into !m
  %1 = linalg.transpose ins(%wide : !m) outs(%t : tensor<3x2xf32>) permutation = [1, 0]
  %2 = tensor.pad %fill low[%i] high[1] {
  ^bb0(%at: index):
    tensor.yield %x : f32
  } : !v to !d
  %3 = linalg.copy ins(%fill : !v) outs(%w : !v) -> !v
  %4 = linalg.pack %fill inner_dims_pos = [0] inner_tiles = [3] into %p : !v -> !m
  %5 = tensor.concat dim(0) %fill, %fill : (!v, !v) -> tensor<12xf32>
  return %0, %1, %2, %3, %4, %5 : f32, tensor<3x2xf32>, !d, !v, !m, tensor<12xf32>
}

// CHECK-LABEL: func @pad_into_fill
// CHECK: tensor.insert_slice %arg1 into %{{.*}}[5] [6] [1]
func.func @pad_into_fill(%x: f32, %v: !v, %big: tensor<20xf32>) -> tensor<20xf32> {
  %fill = linalg.fill ins(%x : f32) outs(%big : tensor<20xf32>) -> tensor<20xf32>
  %padded = tensor.pad %v low[2] high[1] {
  ^bb0(%at: index):
    tensor.yield %x : f32
  } : !v to tensor<9xf32>
  %0 = tensor.insert_slice %padded into %fill[3] [9] [1] : tensor<9xf32> into tensor<20xf32>
  return %0 : tensor<20xf32>
}

// CHECK-LABEL: func @rearrangements
// CHECK: linalg.transpose ins(%arg0 {{.*}} permutation = [1, 0]
// CHECK-NEXT: linalg.broadcast {{.*}} dimensions = [0, 2]
// CHECK-NEXT: return
func.func @rearrangements(%m: !m, %a: tensor<2x5x3xf32>, %b: tensor<3x5x2xf32>, %c: tensor<7x3x5x2xf32>) -> tensor<7x3x5x2xf32> {
  %0 = linalg.broadcast ins(%m : !m) outs(%a : tensor<2x5x3xf32>) dimensions = [1]
  %1 = linalg.transpose ins(%0 : tensor<2x5x3xf32>) outs(%b : tensor<3x5x2xf32>) permutation = [2, 1, 0]
  %2 = linalg.broadcast ins(%1 : tensor<3x5x2xf32>) outs(%c : tensor<7x3x5x2xf32>) dimensions = [0]
  return %2 : tensor<7x3x5x2xf32>
}

// CHECK-LABEL: func @relayouts
// CHECK-NEXT: %[[SPLAT:.*]] = arith.constant dense<2.0{{.*}}> : tensor<2x3xf32>
// CHECK-NEXT: %[[SHORT:.*]] = tensor.extract_slice %arg0[0] [5] [1]
// CHECK-NEXT: %[[UNPACKED:.*]] = linalg.unpack %arg1 {{.*}} into %[[SHORT]]
// CHECK-NEXT: return %arg0, %[[SPLAT]], %[[UNPACKED]]
func.func @relayouts(%v: !v, %m: !m, %x: f32) -> (!v, !m, tensor<5xf32>) {
  %packed = linalg.pack %v padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [3] into %m : !v -> !m
  %0 = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [3] into %v : !m -> !v
  %twos = arith.constant dense<2.0> : !v
  %1 = linalg.pack %twos inner_dims_pos = [0] inner_tiles = [3] into %m : !v -> !m
  %whole = linalg.unpack %m inner_dims_pos = [0] inner_tiles = [3] into %v : !m -> !v
  %2 = tensor.extract_slice %whole[0] [5] [1] : !v to tensor<5xf32>
  return %0, %1, %2 : !v, !m, tensor<5xf32>
}

// CHECK-LABEL: func @one_iteration
// CHECK-NOT: linalg.index
func.func @one_iteration(%buffer: memref<1xindex>) {
  linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%buffer : memref<1xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}
