// RUN: dialecta-opt %s --split-input-file --verify-diagnostics
// DIFFERS: mlir-opt lacks the dialect. test_against_jaxlib.py checks that jaxlib has the same errors.

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %b: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @below {{or per-tensor integer quantized values}}
  stablehlo.multiply %a, %b : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @f(%a: tensor<3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %b: tensor<3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @below {{or per-axis integer quantized values}}
  stablehlo.add %a, %b : (tensor<3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32, 0.5:300>>) {
  // expected-error @below {{or per-tensor integer quantized values}}
  stablehlo.negate %a : (tensor<2x2x!quant.uniform<i8:f32, 0.5:300>>) -> tensor<2x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i3:f32, 0.5>>) {
  // expected-error @below {{or per-tensor integer quantized values}}
  stablehlo.negate %a : (tensor<2x2x!quant.uniform<i3:f32, 0.5>>) -> tensor<2x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @below {{32/64-bit float elements values}}
  stablehlo.convert %a : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x2xf32>) {
  // expected-error @below {{either quantized or non-quantized}}
  stablehlo.add %a, %b : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x2x!quant.uniform<i16:f32, 0.5>>) {
  // expected-error @below {{quantization storage types}}
  stablehlo.add %a, %b : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2x!quant.uniform<i16:f32, 0.5>>) -> tensor<2x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %b: tensor<2x2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @below {{result is not per_axis quantized}}
  stablehlo.add %a, %b : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<2x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %b: tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) {
  // expected-error @below {{quantization_dimension of rhs and result are not same}}
  stablehlo.add %a, %b : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x2xf32>) {
  // expected-error @below {{rhs should be quantized}}
  stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @f(%a: tensor<2x2xf32>, %b: tensor<2x2x!quant.uniform<i8:f32, 0.5:1>>) {
  // expected-error @below {{Zero point of rhs should be 0}}
  stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2x!quant.uniform<i8:f32, 0.5:1>>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2xf32>, %b: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @below {{should not be in the contracting dimension}}
  stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @below {{mismatched rhs and result quantization granularity}}
  stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return
}

// -----

func.func @f(%a: tensor<2x2xf32>, %b: tensor<2x2x!quant.uniform<i8:f16, 0.5>>) {
  // expected-error @below {{mismatched rhs quantization expressed type}}
  stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2x!quant.uniform<i8:f16, 0.5>>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2xf32>, %b: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @below {{same with kernel_output_feature_dimension}}
  stablehlo.convolution(%a, %b) dim_numbers = [b, f]x[i, o]->[b, f], window = {} {batch_group_count = 1, feature_group_count = 1} : (tensor<2x2xf32>, tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) {
  // expected-error @below {{same with output_feature_dimension}}
  stablehlo.convolution(%a, %b) dim_numbers = [b, f]x[i, o]->[b, f], window = {} {batch_group_count = 1, feature_group_count = 1} : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @below {{expect same quantization scale and zero_point}}
  stablehlo.reshape %a : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<4x!quant.uniform<i8:f32, 2.0>>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @below {{product of dimensions before quantization dimension}}
  stablehlo.reshape %a : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @below {{is not same as permutation[0] = 1}}
  stablehlo.transpose %a, dims = [1, 0] : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @f(%a: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @below {{not same as broadcast_dimensions[0] = 1}}
  stablehlo.broadcast_in_dim %a, dims = [1] : (tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @f(%a: tensor<1x!quant.uniform<i8:f32:0, {0.5}>>) {
  // expected-error @below {{mismatch result scale 1}}
  stablehlo.broadcast_in_dim %a, dims = [0] : (tensor<1x!quant.uniform<i8:f32:0, {0.5}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @f(%a: tensor<2x2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @below {{requires the same element type}}
  stablehlo.slice %a [0:2, 0:2] : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x2x!quant.uniform<i8:f32, 2.0>>
  return
}

// -----

// expected-error @below {{not known to be supported on any hardware}}
func.func private @f() attributes {a.b = #stablehlo.dot_algorithm<lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 2, allow_imprecise_accumulation = false>}

// -----

// expected-error @below {{not known to be supported on any hardware}}
func.func private @f() attributes {a.b = #stablehlo.dot_algorithm<lhs_precision_type = f8E5M2, rhs_precision_type = f8E5M2, accumulation_type = f16, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false>}

// -----

// expected-error @below {{lhs component count must be positive}}
func.func private @f() attributes {a.b = #stablehlo.dot_algorithm<lhs_precision_type = f32, rhs_precision_type = f32, accumulation_type = f32, lhs_component_count = 0, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false>}

// -----

func.func @f(%a: tensor<2x2xf32>) {
  // expected-error @below {{should have a memref output}}
  stablehlo.custom_call @Pin(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @below {{should have compatible input and output types}}
  stablehlo.custom_call @Unpin(%a) : (memref<4xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2xf32>) {
  // expected-error @below {{shouldn't have any inputs}}
  stablehlo.custom_call @CreateBuffer(%a) : (tensor<2x2xf32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2xf32>) {
  // expected-error @below {{buffer output [1] is not used in output_operand_alias}}
  stablehlo.custom_call @g(%a) : (tensor<2x2xf32>) -> tuple<tensor<2x2xf32>, memref<4xf32>>
  return
}

// -----

func.func @f(%a: tensor<2x2xf32>) {
  // expected-error @below {{must contain a collective or slice operation}}
  "stablehlo.async_start"(%a) ({
  ^bb0(%b: tensor<2x2xf32>):
    %0 = stablehlo.abs %b : tensor<2x2xf32>
    stablehlo.return %0 : tensor<2x2xf32>
  }) : (tensor<2x2xf32>) -> !stablehlo.future<tensor<2x2xf32>>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{mesh symbol 'absent' not found}}
  "stablehlo.collective_broadcast"(%a) <{replica_groups = #stablehlo.replica_group_mesh_axes<mesh = @absent, axes = [#stablehlo.axis_ref<name = "y">]>}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{mesh must be a FlatSymbolRefAttr or MeshAttr}}
  "stablehlo.collective_broadcast"(%a) <{replica_groups = #stablehlo.replica_group_mesh_axes<mesh = "grid", axes = [#stablehlo.axis_ref<name = "y">]>}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{axis 'y' not found in mesh definition}}
  "stablehlo.collective_broadcast"(%a) <{replica_groups = #stablehlo.replica_group_mesh_axes<mesh = #stablehlo.mesh<axes=[<name = "x", size = 2>]>, axes = [#stablehlo.axis_ref<name = "y">]>}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-note @below {{required by region isolation constraints}}
  "stablehlo.async_start"(%a) ({
  ^bb0(%b: tensor<2xf32>):
    // expected-error @below {{using value defined outside the region}}
    %0 = stablehlo.slice %a [0:2] : (tensor<2xf32>) -> tensor<2xf32>
    stablehlo.return %0 : tensor<2xf32>
  }) : (tensor<2xf32>) -> !stablehlo.future<tensor<2xf32>>
  return
}

// -----

func.func @f(%x: tensor<3xf32>) {
  %s = stablehlo.constant dense<[3, 4]> : tensor<2xi64>
  // expected-error @below {{size of operand dimension 0 (3) is not equal to 1}}
  %0 = stablehlo.dynamic_broadcast_in_dim %x, %s, dims = [1] : (tensor<3xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  return
}

// -----

func.func @f(%x: tensor<3xf32>, %v: tensor<f32>, %e: tensor<1xi64>) {
  %s = stablehlo.constant dense<-1> : tensor<1xi64>
  // expected-error @below {{interior_padding must be non-negative}}
  %0 = stablehlo.dynamic_pad %x, %v, %e, %e, %s : (tensor<3xf32>, tensor<f32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{name must be a valid namespaced op name}}
  stablehlo.composite "my..op" {decomposition = @f} : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{are incompatible with return type(s)}}
  %0 = "stablehlo.constant"() {value = dense<1> : tensor<2xui8>} : () -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @f(%x: tensor<?xf32>, %a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{expects single-dimensional operands to have compatible shapes}}
  %0:3 = "stablehlo.batch_norm_training"(%x, %a, %b) {epsilon = 0.5 : f32, feature_index = 0} : (tensor<?xf32>, tensor<2xf32>, tensor<3xf32>) -> (tensor<?xf32>, tensor<2xf32>, tensor<2xf32>)
  return
}

// -----

func.func @f(%x: tensor<*xf32>) {
  // expected-error @below {{must have the same shape and base type}}
  %0 = chlo.erf %x : tensor<*xf32> -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: memref<2xindex>) {
  // expected-error @below {{operand #0 must be}}
  stablehlo.custom_call @g(%x) : (memref<2xindex>) -> ()
  return
}

// -----

func.func @f(%x: tensor<*xf32>) {
  // expected-error @below {{operand #0 must be}}
  %0 = stablehlo.tuple %x : tuple<tensor<*xf32>>
  return
}

// -----

func.func @f(%x: memref<2xf32>) {
  // expected-error @below {{operand #0 must be}}
  stablehlo.composite "my.op" %x {decomposition = @f} : (memref<2xf32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %i: tensor<1xi32>, %s: tensor<1xindex>) {
  // expected-error @below {{operand #2 must be}}
  %0 = "stablehlo.dynamic_gather"(%x, %i, %s) {dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0]>} : (tensor<4xf32>, tensor<1xi32>, tensor<1xindex>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%x: tuple<>, %p: tensor<i1>) {
  // expected-error @below {{operand #0 must be}}
  %0 = stablehlo.while(%y = %x) : tuple<> cond { stablehlo.return %p : tensor<i1> } do { stablehlo.return %y : tuple<> }
  return
}

// -----

func.func @f(%x: tensor<6xf32>) {
  // expected-error @below {{must be statically shaped or single bounded dimension}}
  %0 = stablehlo.reshape %x : (tensor<6xf32>) -> tensor<?x?xf32, #stablehlo.bounds<3, 2>>
  return
}

// -----

func.func @f(%a: tensor<4x2xf32>, %b: tensor<4x2x3xf32>, %s: tensor<2x4xi32>) {
  // expected-error @below {{expected group_sizes to have rank 1}}
  %0 = "chlo.ragged_dot"(%a, %b, %s) {ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>} : (tensor<4x2xf32>, tensor<4x2x3xf32>, tensor<2x4xi32>) -> tensor<4x3xf32>
  return
}
