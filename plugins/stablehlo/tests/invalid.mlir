// RUN: dialecta-opt %s --split-input-file --verify-diagnostics
// DIFFERS: mlir-opt has none of these dialects.

func.func @f(%v: tensor<4xf32>, %f: tensor<f32>) {
  // expected-error @below {{requires compatible types for all operands and results}}
  stablehlo.multiply %v, %f : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{inferred type(s) 'tensor<4xf32>' are incompatible}}
  stablehlo.negate %v : (tensor<4xf32>) -> tensor<4xi32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %b: tensor<?xf32, #stablehlo.bounds<3>>) {
  // expected-error @below {{requires compatible types}}
  stablehlo.add %v, %b : (tensor<4xf32>, tensor<?xf32, #stablehlo.bounds<3>>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{operand #0 must be ranked tensor of bool or 2/4/8/16/32/64-bit integer values}}
  stablehlo.and %v, %v : tensor<4xf32>
  return
}

// -----

func.func @f(%t: !stablehlo.token) {
  // expected-error @below {{operand #0 must be ranked tensor of}}
  stablehlo.abs %t : !stablehlo.token
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{2 operands present, but expected 1}}
  stablehlo.add %v, %v : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%f: tensor<f32>) {
  // expected-error @below {{expected comparison_direction to be one of: EQ, NE}}
  stablehlo.compare LESS, %f, %f : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{expected tensor with complex element type}}
  stablehlo.complex %v, %v : tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{expected exponent mantissa in format e#m#}}
  stablehlo.reduce_precision %v, format = e5 : tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{inferred shape '[4, 2]' is incompatible with the narrower type}}
  stablehlo.bitcast_convert %v : (tensor<4xf32>) -> tensor<4xf16>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{must be all zero}}
  stablehlo.log %v {result_accuracy = #stablehlo.result_accuracy<ulps = 1, mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{iota dimension 1 is out of range}}
  stablehlo.iota dim = 1 : tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{number of output elements (16) doesn't match expected number of elements (4)}}
  stablehlo.reshape %v : (tensor<4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{size of operand dimension 0 (4) is not equal to 1 or size of result dimension 1 (3)}}
  stablehlo.broadcast_in_dim %v, dims = [1] : (tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{has duplicated dimension in permutation}}
  stablehlo.transpose %m, dims = [0, 0] : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{not compatible at non-concat index}}
  stablehlo.concatenate %m, %v, dim = 0 : (tensor<4x4xf32>, tensor<4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{limit index 5 is larger than dimension size 4}}
  stablehlo.slice %v [1:5] : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %i: tensor<i32>) {
  // expected-error @below {{start_indices has 1 elements, but 2 are needed}}
  stablehlo.dynamic_slice %m, %i, sizes = [1, 1] : (tensor<4x4xf32>, tensor<i32>) -> tensor<1x1xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %f: tensor<f32>) {
  // expected-error @below {{Interior padding cannot be negative}}
  stablehlo.pad %v, %f, low = [0], high = [0], interior = [-1] : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  %0 = stablehlo.tuple %v : tuple<tensor<4xf32>>
  // expected-error @below {{index 2 is out of range}}
  stablehlo.get_tuple_element %0[2] : (tuple<tensor<4xf32>>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  %0 = stablehlo.constant dense<[2, 8]> : tensor<2xi32>
  // expected-error @below {{inferred shape '[2, 8]' is incompatible}}
  stablehlo.dynamic_reshape %m, %0 : (tensor<4x4xf32>, tensor<2xi32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%f: tensor<f32>) {
  // expected-error @below {{the condition block must return a zero-ranked tensor of i1}}
  stablehlo.while(%y = %f) : tensor<f32> cond {
    stablehlo.return %y : tensor<f32>
  } do {
    stablehlo.return %y : tensor<f32>
  }
  return
}

// -----

func.func @f(%i: tensor<i32>) {
  // expected-error @below {{are incompatible with return type(s)}}
  "stablehlo.case"(%i) ({
    stablehlo.return %i : tensor<i32>
  }) : (tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %f: tensor<f32>) {
  // expected-error @below {{expected the inner-op to be a commutative binary-op}}
  stablehlo.reduce(%v init: %f) applies stablehlo.subtract across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<i32>) {
  // expected-error @below {{expected to be promotable from 'i32'}}
  stablehlo.reduce(%v init: %i) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %f: tensor<f32>) {
  // expected-error @below {{expects positive window-strides}}
  "stablehlo.reduce_window"(%v, %f) <{window_dimensions = array<i64: 1>, window_strides = array<i64: 0>}> ({
  ^bb0(%y: tensor<f32>, %z: tensor<f32>):
    stablehlo.return %y : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{the comparator must return a zero-ranked tensor of i1}}
  "stablehlo.sort"(%v) ({
  ^bb0(%y: tensor<f32>, %z: tensor<f32>):
    stablehlo.return %y : tensor<f32>
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<i32>) {
  // expected-error @below {{duplicated `offset_dims` entry}}
  "stablehlo.gather"(%v, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], offset_dims = [0]>}> : (tensor<4xf32>, tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<i32>) {
  // expected-error @below {{slice size (5) is out of bounds}}
  "stablehlo.gather"(%v, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0]>, slice_sizes = array<i64: 5>}> : (tensor<4xf32>, tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<i32>, %m: tensor<4x4xf32>) {
  // expected-error @below {{expects updates tensor must be of rank 1}}
  "stablehlo.scatter"(%v, %i, %m) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0]>}> ({
  ^bb0(%y: tensor<f32>, %z: tensor<f32>):
    stablehlo.return %y : tensor<f32>
  }) : (tensor<4xf32>, tensor<i32>, tensor<4x4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<1x8x4xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{contracting dimension sizes must match for lhs/rhs}}
  stablehlo.dot_general %x, %v, contracting_dims = [1] x [0] : (tensor<1x8x4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<1x8x4xf32>, %w: tensor<3x2x6xf32>) {
  // expected-error @below {{expected the dimensions b, f and the spatial dimensions from 0}}
  stablehlo.convolution(%x, %w) dim_numbers = [b, 1, f]x[0, i, o]->[b, 0, f], window = {} : (tensor<1x8x4xf32>, tensor<3x2x6xf32>) -> tensor<1x8x4xf32>
  return
}

// -----

func.func @f(%x: tensor<1x8x4xf32>, %w: tensor<3x2x6xf32>) {
  // expected-error @below {{expects input feature dimension (4) / feature_group_count}}
  stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1, feature_group_count = 1} : (tensor<1x8x4xf32>, tensor<3x2x6xf32>) -> tensor<1x6x6xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{FFT takes a complex tensor}}
  stablehlo.fft %v, type = FFT, length = [4] : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<1x8x4xf32>) {
  // expected-error @below {{minor dimensions of 'a' must have equal size}}
  stablehlo.cholesky %x : tensor<1x8x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{replica id #1 not seen in replica groups}}
  "stablehlo.all_gather"(%v) <{all_gather_dim = 0, replica_groups = dense<[[0, 2]]> : tensor<1x2xi64>}> : (tensor<4xf32>) -> tensor<8xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{duplicate targets not allowed}}
  "stablehlo.collective_permute"(%v) <{source_target_pairs = dense<[[0, 1], [1, 1]]> : tensor<2x2xi64>}> : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: !stablehlo.token) {
  // expected-error @below {{channel_type should be DEVICE_TO_DEVICE}}
  "stablehlo.send"(%t) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>}> : (!stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @f() {
  // expected-error @below {{backend_config for api_version 1 must be a string attribute}}
  stablehlo.custom_call @g() {backend_config = {}} : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{'g' does not reference a valid function}}
  stablehlo.composite "my.op" {decomposition = @g} : () -> ()
  return
}

// -----

func.func @f(%n: tensor<4xi32>, %s: tensor<2xi32>) {
  // expected-error @below {{operands don't have broadcast-compatible shapes}}
  chlo.broadcast_add %n, %s : (tensor<4xi32>, tensor<2xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{operand's last dimension must be at least 5}}
  chlo.top_k(%v, k = 5) : tensor<4xf32> -> (tensor<4xf32>, tensor<4xi32>)
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{unknown mesh: @mesh}}
  sdy.sharding_constraint %v <@mesh, [{}]> : tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{unknown axis name: "y"}}
  sdy.reshard %v <mesh<["x"=2]>, [{"y"}]> : tensor<4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{both sub-axis and full-axis are used}}
  sdy.reshard %m <mesh<["x"=4]>, [{"x"}, {"x":(1)2}]> : tensor<4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{result - sharding doesn't match tensor rank: 0 != 1}}
  stablehlo.abs %v {sdy.sharding = #sdy.sharding_per_value<[<mesh<["x"=2]>, []>]>} : tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{Expected local shape 'tensor<2xf32>'}}
  sdy.manual_computation(%v) in_shardings=[<mesh<["x"=2]>, [{"x"}]>] out_shardings=[] manual_axes={"x"} (%y: tensor<4xf32>) {
    sdy.return
  } : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @f(%f: tensor<f32>) {
  // expected-error @below {{out of expressed type range}}
  stablehlo.uniform_quantize %f : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, -1.0>>
  return
}

// -----

// expected-error @below {{of static shape}}
stablehlo.constant dense_resource<weights> : tensor<?xf32>

// -----

// expected-error @below {{of static shape}}
chlo.constant dense_resource<weights> : tensor<?xf32>

// -----

// expected-error @below {{of static shape}}
sdy.constant dense_resource<weights> : tensor<?xf32>

// -----

func.func @f(%a: tensor<1x1x1xf32>, %p: tensor<?x2xi32>) {
  // expected-error @below {{of static shape}}
  "stablehlo.dynamic_conv"(%a, %a, %p) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, batch_group_count = 1, feature_group_count = 1}> : (tensor<1x1x1xf32>, tensor<1x1x1xf32>, tensor<?x2xi32>) -> tensor<1x1x1xf32>
  return
}

// -----

func.func @f(%x: tensor<6xf32>) {
  %s = stablehlo.constant dense<[1, 4]> : tensor<2xi64>
  // expected-error @below {{number of output elements (4) doesn't match expected number of elements (6)}}
  %0 = stablehlo.dynamic_reshape %x, %s : (tensor<6xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  return
}

// -----

func.func @f(%x: tensor<?xf32>) {
  // expected-error @below {{region must take the operands' types}}
  %0 = "stablehlo.async_start"(%x) ({
  ^bb0(%y: tensor<2xf32>):
    %1 = stablehlo.slice %y [0:2] : (tensor<2xf32>) -> tensor<2xf32>
    stablehlo.return %1 : tensor<2xf32>
  }) : (tensor<?xf32>) -> !stablehlo.future<tensor<2xf32>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{of static shape}}
  %0 = stablehlo.iota dim = 0 : tensor<?xf32, #stablehlo.bounds<3>>
  return
}

// -----

func.func @f(%x: tensor<?xf32>, %y: tensor<4xf32>) {
  // expected-error @below {{requires compatible shapes}}
  %0 = chlo.zeta %x, %y : tensor<?xf32>, tensor<4xf32> -> tensor<2xf32>
  return
}
