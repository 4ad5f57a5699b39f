// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{expected the number of indexing_map (2)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{unexpected symbols in indexing_map #0}}
  linalg.generic {indexing_maps = [affine_map<(i)[s] -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{non-invertible}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{to have 2 dim(s) to match the number of loops}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{dimension #0 to be greater than or equal to 5, but found 4}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{unexpected result less than 0}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i - 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{as many non-induction variable region arguments}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{unexpected iterator_type (window)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["window"]} outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+3 {{expected number of yield values (0)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+3 {{expected dim (1) to be lower than the number of loops (1)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    %i = linalg.index 1 : index
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected parent op with LinalgOp interface}}
  %i = linalg.index 0 : index
  return
}

// -----

func.func @f(%m: memref<4xf32>, %t: tensor<4xf32>) {
  // expected-error @+1 {{expected to have pure tensor or buffer semantics}}
  linalg.copy ins(%t : tensor<4xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{expected the number of tensor results (0)}}
  linalg.exp ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>)
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+2 {{region expects 3 args, got 2}}
  linalg.add ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @f(%m: memref<4xi32>) {
  // expected-error @+1 {{unsupported non numeric type}}
  linalg.exp ins(%m : memref<4xi32>) outs(%m : memref<4xi32>)
  return
}

// -----

func.func @f(%m: memref<i1>) {
  // expected-error @+1 {{unsupported operation: sub with bools}}
  linalg.sub ins(%m, %m : memref<i1>, memref<i1>) outs(%m : memref<i1>)
  return
}

// -----

func.func @f(%m: memref<4xf32>, %x: i32) {
  // expected-error @+1 {{expected fill value type ('i32')}}
  linalg.fill ins(%x : i32) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @f(%b: memref<2x4x4xf32>) {
  // expected-error @+1 {{elements attribute of shape [1]}}
  linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>} ins(%b, %b : memref<2x4x4xf32>, memref<2x4x4xf32>) outs(%b : memref<2x4x4xf32>)
  return
}

// -----

func.func @f(%m: memref<4xf32>, %q: memref<4x4xf32>) {
  // expected-error @+1 {{Invalid broadcast requested, should be (d2).}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%m, %q : memref<4xf32>, memref<4x4xf32>) outs(%q : memref<4x4xf32>)
  return
}

// -----

func.func @f(%b: memref<?x?x?xf32>) {
  // expected-error @+1 {{Invalid batch dimension expression.}}
  linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (m, b, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>] ins(%b, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%b : memref<?x?x?xf32>)
  return
}

// -----

func.func @f(%q: memref<4x4xf32>) {
  // expected-error @+1 {{do not specify a contracting dimension}}
  linalg.contract indexing_maps = [affine_map<(m, n) -> (m, n)>, affine_map<(m, n) -> (m, n)>, affine_map<(m, n) -> (m, n)>] ins(%q, %q : memref<4x4xf32>, memref<4x4xf32>) outs(%q : memref<4x4xf32>)
  return
}

// -----

func.func @f(%q: memref<4x4xf32>) {
  // expected-error @+1 {{permutation is not valid}}
  linalg.transpose ins(%q : memref<4x4xf32>) outs(%q : memref<4x4xf32>) permutation = [1, 1]
  return
}

// -----

func.func @f(%m: memref<4xf32>, %q: memref<4x4xf32>) {
  // expected-error @+1 {{dimension 0 is out of range}}
  linalg.broadcast ins(%m : memref<4xf32>) outs(%q : memref<4x4xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%m: memref<4xf32>, %q: memref<4x4xf32>) {
  // expected-error @+1 {{dimensions for reduction should be in the range [0, 1]}}
  linalg.reduce { arith.addf } ins(%q : memref<4x4xf32>) outs(%m : memref<4xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{expects number of operands to match the arity of mapper}}
  linalg.map ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) (%x: f32) {
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{incorrect dimension specified}}
  linalg.softmax dimension(1) ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @f(%t: tensor<8x6xf32>, %d: tensor<8x6x0xf32>) {
  // expected-error @+1 {{invalid zero tile factor}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [0] into %d : tensor<8x6xf32> -> tensor<8x6x0xf32>
  return
}

// -----

func.func @f(%t: tensor<8x6xf32>, %d: tensor<4x6x2xf32>) {
  // expected-error @+1 {{invalid inner_dims_pos vector}}
  %0 = linalg.pack %t inner_dims_pos = [2] inner_tiles = [2] into %d : tensor<8x6xf32> -> tensor<4x6x2xf32>
  return
}

// -----

func.func @f(%t: tensor<8x6xf32>, %d: tensor<5x6x2xf32>) {
  // expected-error @+1 {{expected 'tensor<4x6x2xf32>' for the packed domain value}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %d : tensor<8x6xf32> -> tensor<5x6x2xf32>
  return
}

// -----

func.func @f(%t: tensor<8x6xf32>, %d: tensor<8x2x4xf32>) {
  // expected-error @+1 {{Only full tiles are supported}}
  %0 = linalg.pack %t inner_dims_pos = [1] inner_tiles = [4] into %d : tensor<8x6xf32> -> tensor<8x2x4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{not supported by the linalg dialect}}
  %0 = arith.constant {linalg.other} 0 : i32
  return
}

// -----

func.func @f(%init: tensor<3x2xf32>) {
  // expected-error @+2 {{definition of SSA value '%t#0' has type 'tensor<3x2xf32>'}}
  // expected-note @+1 {{previously used here with type 'tensor<2x3xf32>'}}
  %t = linalg.transpose ins(%t : tensor<2x3xf32>) outs(%init : tensor<3x2xf32>) permutation = [1, 0]
  return
}
