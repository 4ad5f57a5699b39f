// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @cast(%t: tensor<2xf32>) {
  // expected-error @below {{operand type 'tensor<2xf32>' and result type 'tensor<3xf32>' are cast incompatible}}
  %0 = tensor.cast %t : tensor<2xf32> to tensor<3xf32>
  return
}

// -----

func.func @bitcast(%t: tensor<2xf32>) {
  // expected-error @below {{operand type 'tensor<2xf32>' and result type 'tensor<2xi16>' are cast incompatible}}
  %0 = tensor.bitcast %t : tensor<2xf32> to tensor<2xi16>
  return
}

// -----

func.func @bitcast_of_index(%t: tensor<2xindex>) {
  // expected-error @below {{operand #0 must be tensor of signless integer or unsigned integer or signed integer or floating-point values, but got 'tensor<2xindex>'}}
  %0 = tensor.bitcast %t : tensor<2xindex> to tensor<2xi64>
  return
}

// -----

func.func @dim_of_rank_0(%t: tensor<f32>, %i: index) {
  // expected-error @below {{operand #0 must be non-0-ranked or unranked tensor, but got 'tensor<f32>'}}
  %0 = tensor.dim %t, %i : tensor<f32>
  return
}

// -----

func.func @empty() {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @splat(%x: f32, %n: index) {
  // expected-error @below {{incorrect number of dynamic sizes, has 1, expected 0}}
  %0 = tensor.splat %x[%n] : tensor<2xf32>
  return
}

// -----

func.func @element_count(%x: f32) {
  // expected-error @below {{number of operands and types do not match: got 1 operands and 2 types}}
  %0 = tensor.from_elements %x : tensor<2xf32>
  return
}

// -----

func.func @dynamic_elements(%x: f32) {
  // expected-error @below {{'result' must be statically shaped tensor of any type values, but got 'tensor<?xf32>'}}
  %0 = tensor.from_elements %x : tensor<?xf32>
  return
}

// -----

func.func @generic_element_count(%x: f32) {
  // expected-error @below {{failed to verify that operand types match result element type}}
  %0 = "tensor.from_elements"(%x) : (f32) -> tensor<2xf32>
  return
}

// -----

func.func @extract(%t: tensor<2xf32>) {
  // expected-error @below {{incorrect number of indices for extract_element}}
  %0 = tensor.extract %t[] : tensor<2xf32>
  return
}

// -----

func.func @insert(%t: tensor<2xf32>, %x: f32) {
  // expected-error @below {{incorrect number of indices}}
  %0 = tensor.insert %x into %t[] : tensor<2xf32>
  return
}

// -----

func.func @generate_arguments(%x: f32) {
  // expected-error @below {{must have one body argument per input dimension}}
  %0 = tensor.generate {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<2xf32>
  return
}

// -----

func.func @generate_argument_type(%x: f32) {
  // expected-error @below {{all body arguments must be index}}
  %0 = tensor.generate {
  ^bb0(%i: i32):
    tensor.yield %x : f32
  } : tensor<2xf32>
  return
}

// -----

func.func @generate_yield(%x: f64) {
  // expected-error @below {{body must be terminated with a `yield` operation of the tensor element type}}
  %0 = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %x : f64
  } : tensor<2xf32>
  return
}

// -----

func.func @generate_without_yield() {
  // expected-error @below {{requires a single operand}}
  %0 = tensor.generate {
  ^bb0(%i: index):
  } : tensor<2xf32>
  return
}

// -----

func.func @gather_order(%t: tensor<3x5xf32>, %at: tensor<2xindex>) {
  // expected-error @below {{gather_dims values must be strictly increasing}}
  %0 = tensor.gather %t[%at] gather_dims([1, 0]) : (tensor<3x5xf32>, tensor<2xindex>) -> tensor<f32>
  return
}

// -----

func.func @gather_range(%t: tensor<3x5xf32>, %at: tensor<1xindex>) {
  // expected-error @below {{gather_dims value must be smaller than source rank}}
  %0 = tensor.gather %t[%at] gather_dims([2]) : (tensor<3x5xf32>, tensor<1xindex>) -> tensor<f32>
  return
}

// -----

func.func @gather_coordinates(%t: tensor<3x5xf32>, %at: tensor<2xindex>) {
  // expected-error @below {{gather_dims length must match the size of last dimension of indices}}
  %0 = tensor.gather %t[%at] gather_dims([1]) : (tensor<3x5xf32>, tensor<2xindex>) -> tensor<f32>
  return
}

// -----

func.func @gather_result(%t: tensor<3x5xf32>, %at: tensor<1xindex>) {
  // expected-error @below {{result type mismatch: expected 'tensor<3x1xf32>' or its rank-reduced variant 'tensor<3xf32>' (got: 'tensor<5xf32>')}}
  %0 = tensor.gather %t[%at] gather_dims([1]) : (tensor<3x5xf32>, tensor<1xindex>) -> tensor<5xf32>
  return
}

// -----

func.func @scatter_unique(%s: tensor<3xf32>, %t: tensor<3x5xf32>, %at: tensor<1xindex>) {
  // expected-error @below {{requires 'unique' attribute to be set}}
  %0 = tensor.scatter %s into %t[%at] scatter_dims([1]) : (tensor<3xf32>, tensor<3x5xf32>, tensor<1xindex>) -> tensor<3x5xf32>
  return
}

// -----

func.func @slice_rank(%t: tensor<6xf32>) {
  // expected-error @below {{expected rank to be smaller or equal to the other rank.}}
  %0 = tensor.extract_slice %t[0] [2] [1] : tensor<6xf32> to tensor<1x2xf32>
  return
}

// -----

func.func @slice_size(%t: tensor<6xf32>) {
  // expected-error @below {{expected type to be 'tensor<2xf32>' or a rank-reduced version. (size mismatch)}}
  %0 = tensor.extract_slice %t[0] [2] [1] : tensor<6xf32> to tensor<?xf32>
  return
}

// -----

func.func @slice_element(%t: tensor<6xf32>) {
  // expected-error @below {{expected element type to be 'f32'}}
  %0 = tensor.extract_slice %t[0] [2] [1] : tensor<6xf32> to tensor<2xi8>
  return
}

// -----

func.func @slice_bounds(%s: tensor<3xf32>, %t: tensor<6xf32>) {
  // expected-error @below {{slice along dimension 0 runs out-of-bounds: 6 >= 6}}
  %0 = tensor.insert_slice %s into %t[2] [3] [2] : tensor<3xf32> into tensor<6xf32>
  return
}

// -----

func.func @parallel_parent(%t: tensor<6xf32>) {
  // expected-error @below {{expected InParallelOpInterface parent, got:}}
  tensor.parallel_insert_slice %t into %t[0] [6] [1] : tensor<6xf32> into tensor<6xf32>
  return
}

// -----

func.func @reshape_count(%t: tensor<6xf32>, %shape: tensor<1xi32>) {
  // expected-error @below {{source and destination tensor should have the same number of elements}}
  %0 = tensor.reshape %t(%shape) : (tensor<6xf32>, tensor<1xi32>) -> tensor<5xf32>
  return
}

// -----

func.func @reshape_rank(%t: tensor<6xf32>, %shape: tensor<1xi32>) {
  // expected-error @below {{length of shape operand differs from the result's tensor rank}}
  %0 = tensor.reshape %t(%shape) : (tensor<6xf32>, tensor<1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @reshape_dynamic_rank(%t: tensor<6xf32>, %shape: tensor<?xi32>) {
  // expected-error @below {{cannot use shape operand with dynamic length to reshape to statically-ranked tensor type}}
  %0 = tensor.reshape %t(%shape) : (tensor<6xf32>, tensor<?xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @collapse_element(%t: tensor<2x3xf32>) {
  // expected-error @below {{expected collapsed type to be 'tensor<6xf32>', but got 'tensor<6xi32>'}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xi32>
  return
}

// -----

func.func @collapse_empty_group(%t: tensor<2x3xf32>) {
  // expected-error @below {{reassociation indices must not be empty}}
  %0 = tensor.collapse_shape %t [[0, 1], []] : tensor<2x3xf32> into tensor<6x1xf32>
  return
}

// -----

func.func @expand_size_count(%t: tensor<6xf32>) {
  // expected-error @below {{expected number of static shape dims to be equal to the output rank (2) but found 1 inputs instead}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [6] : tensor<6xf32> into tensor<2x3xf32>
  return
}

// -----

func.func @expand_product(%t: tensor<6xf32>) {
  // expected-error @below {{expected dimension 0 of collapsed type to be static value of 4}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : tensor<6xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @pad_type(%t: tensor<6xf32>, %x: f32) {
  // expected-error @below {{specified type 'tensor<?xf32>' does not match the inferred type 'tensor<8xf32>'}}
  %0 = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<6xf32> to tensor<?xf32>
  return
}

// -----

func.func @pad_amounts(%t: tensor<6xf32>, %x: f32) {
  // expected-error @below {{failed to infer expectedType from sourceType 'tensor<6xf32>', specified resultType is 'tensor<8xf32>'}}
  %0 = tensor.pad %t low[1, 1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<6xf32> to tensor<8xf32>
  return
}

// -----

func.func @pad_arguments(%t: tensor<6xf32>, %x: f32) {
  // expected-error @below {{expected the block to have 1 arguments}}
  %0 = tensor.pad %t low[1] high[1] {
    tensor.yield %x : f32
  } : tensor<6xf32> to tensor<8xf32>
  return
}

// -----

func.func @concat_nothing() {
  // expected-error @below {{requires at least one input}}
  %0 = tensor.concat dim(0) : () -> tensor<0xf32>
  return
}

// -----

func.func @concat_dim(%t: tensor<6xf32>) {
  // expected-error @below {{concatenation dim must be less than the tensor rank}}
  %0 = tensor.concat dim(1) %t : (tensor<6xf32>) -> tensor<6xf32>
  return
}

// -----

func.func @concat_other_sizes(%t: tensor<2x3xf32>, %u: tensor<2x4xf32>) {
  // expected-error @below {{static concatenation size mismatch along non-concatenated dimension 1}}
  %0 = tensor.concat dim(0) %t, %u : (tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<4x?xf32>
  return
}

// -----

func.func @concat_result(%t: tensor<6xf32>) {
  // expected-error @below {{result type 'tensor<6xf32>'does not match inferred shape 'tensor<12xf32>' static sizes}}
  %0 = tensor.concat dim(0) %t, %t : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
  return
}
