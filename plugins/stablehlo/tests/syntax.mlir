// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s
// DIFFERS: mlir-opt has no StableHLO; test_against_jaxlib.py compares with jaxlib.

!f = tensor<f32>
!i = tensor<i32>
!v = tensor<4xf32>
!n = tensor<4xi32>
!m = tensor<4x4xf32>
!s = tensor<2xi32>
!token = !stablehlo.token

// CHECK-LABEL: func @elementwise
func.func @elementwise(%v: !v, %n: !n, %f: !f, %d: tensor<?xf32>) {
  stablehlo.abs %v : !v
  stablehlo.real %v : !v
  stablehlo.imag %v : !v
  stablehlo.cbrt %v : !v
  stablehlo.cosine %v : !v
  stablehlo.exponential %v : !v
  stablehlo.exponential_minus_one %v : !v
  stablehlo.log %v : !v
  stablehlo.log_plus_one %v : !v
  stablehlo.logistic %v : !v
  stablehlo.rsqrt %v : !v
  stablehlo.sine %v : !v
  stablehlo.sqrt %v : !v
  stablehlo.tan %v : !v
  stablehlo.tanh %v : !v
  stablehlo.ceil %v : !v
  stablehlo.floor %v : !v
  stablehlo.round_nearest_afz %v : !v
  stablehlo.round_nearest_even %v : !v
  stablehlo.negate %v : !v
  stablehlo.sign %v : !v
  stablehlo.count_leading_zeros %n : !n
  stablehlo.popcnt %n : !n
  stablehlo.not %n : !n
  stablehlo.add %v, %v : !v
  stablehlo.multiply %v, %v : !v
  stablehlo.maximum %v, %v : !v
  stablehlo.minimum %v, %v : !v
  stablehlo.subtract %v, %v : !v
  stablehlo.divide %v, %v : !v
  stablehlo.remainder %v, %v : !v
  stablehlo.power %v, %v : !v
  stablehlo.atan2 %v, %v : !v
  stablehlo.and %n, %n : !n
  stablehlo.or %n, %n : !n
  stablehlo.xor %n, %n : !n
  stablehlo.shift_left %n, %n : !n
  stablehlo.shift_right_arithmetic %n, %n : !n
  stablehlo.shift_right_logical %n, %n : !n
  // CHECK: stablehlo.add %arg0, %arg3 : (tensor<4xf32>, tensor<?xf32>) -> tensor<?xf32>
  "stablehlo.add"(%v, %d) : (!v, tensor<?xf32>) -> tensor<?xf32>
  // CHECK: {result_accuracy = #stablehlo.result_accuracy<atol = 1.000000e-05, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>}
  stablehlo.log %v {result_accuracy = #stablehlo.result_accuracy<atol = 1.0e-5, rtol = 0.0, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : !v
  // CHECK: stablehlo.compare LT, %arg0, %arg0, TOTALORDER :
  %less = stablehlo.compare LT, %v, %v, TOTALORDER : (!v, !v) -> tensor<4xi1>
  // CHECK: stablehlo.select {{.*}} : tensor<4xi1>, tensor<4xf32>
  stablehlo.select %less, %v, %v : (tensor<4xi1>, !v, !v) -> !v
  stablehlo.select %less, %v, %d : (tensor<4xi1>, !v, tensor<?xf32>) -> !v
  stablehlo.is_finite %v : (!v) -> tensor<4xi1>
  %z = stablehlo.complex %v, %v : tensor<4xcomplex<f32>>
  stablehlo.abs %z : (tensor<4xcomplex<f32>>) -> !v
  stablehlo.convert %v : (!v) -> !n
  stablehlo.bitcast_convert %v : (!v) -> tensor<4x4xui8>
  stablehlo.clamp %f, %v, %f : (!f, !v, !f) -> !v
  // CHECK: format = e5m10
  stablehlo.reduce_precision %v, format = e5m10 : !v
  return
}

// CHECK-LABEL: func @constants
func.func @constants(%s: !s) {
  // CHECK: %cst = stablehlo.constant dense<[0xFF800000, 0x7FC00001, -0.000000e+00, 1.000000e+00]>
  stablehlo.constant dense<[0xFF800000, 0x7FC00001, -0.0, 1.0]> : !v
  // CHECK: %c = stablehlo.constant {note} dense<true>
  stablehlo.constant {note} dense<true> : tensor<i1>
  stablehlo.iota dim = 1 : !m
  stablehlo.dynamic_iota %s, dim = 0 : (!s) -> tensor<?x?xf32>
  return
}

// CHECK-LABEL: func @shapes
func.func @shapes(%v: !v, %m: !m, %f: !f, %i: !i, %s: !s) {
  stablehlo.reshape %m : (!m) -> tensor<2x8xf32>
  stablehlo.dynamic_reshape %v, %s : (!v, !s) -> tensor<?x?xf32>
  stablehlo.broadcast %v, sizes = [2, 3] : (!v) -> tensor<2x3x4xf32>
  stablehlo.broadcast_in_dim %v, dims = [1] : (!v) -> tensor<3x4xf32>
  stablehlo.dynamic_broadcast_in_dim %v, %s, dims = [0] {known_nonexpanding_dimensions = array<i64: 0>} : (!v, !s) -> tensor<4x?xf32>
  stablehlo.transpose %m, dims = [1, 0] : (!m) -> !m
  stablehlo.reverse %m, dims = [1] : !m
  stablehlo.concatenate %m, %m, dim = 1 : (!m, !m) -> tensor<4x8xf32>
  stablehlo.get_dimension_size %m, dim = 1 : (!m) -> !i
  // CHECK: -> tensor<4x?xf32, #stablehlo.bounds<?, 4>>
  stablehlo.set_dimension_size %m, %i, dim = 1 : (!m, !i) -> tensor<4x?xf32, #stablehlo.type_extensions<bounds = [?, 4]>>
  %one = stablehlo.convert %v : (!v) -> tensor<?xf32, #stablehlo.bounds<4>>
  stablehlo.broadcast_in_dim %one, dims = [0] : (tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<8xf32>
  // CHECK: stablehlo.slice %arg1 [0:4, 1:4:2]
  stablehlo.slice %m [0:4:1, 1:4:2] : (!m) -> tensor<4x2xf32>
  %part = stablehlo.dynamic_slice %m, %i, %i, sizes = [1, 2] : (!m, !i, !i) -> tensor<1x2xf32>
  stablehlo.dynamic_update_slice %m, %part, %i, %i : (!m, tensor<1x2xf32>, !i, !i) -> !m
  stablehlo.real_dynamic_slice %m, %s, %s, %s : (!m, !s, !s, !s) -> tensor<?x?xf32>
  stablehlo.pad %v, %f, low = [1], high = [-1], interior = [2] : (!v, !f) -> tensor<10xf32>
  stablehlo.dynamic_pad %m, %f, %s, %s, %s : (!m, !f, !s, !s, !s) -> tensor<?x?xf32>
  return
}

// CHECK-LABEL: func @control_flow
func.func @control_flow(%p: tensor<i1>, %i: !i, %v: !v) {
  "stablehlo.if"(%p) ({
    stablehlo.return %v : !v
  }, {
    stablehlo.return %v : !v
  }) : (tensor<i1>) -> !v
  "stablehlo.case"(%i) ({
    stablehlo.return %v : !v
  }) : (!i) -> !v
  // CHECK: stablehlo.while(%iterArg = %arg1, %iterArg_0 = %arg2) : tensor<i32>, tensor<4xf32> attributes {note}
  // CHECK-NEXT: cond {
  stablehlo.while(%a = %i, %b = %v) : !i, !v attributes {note} cond {
    stablehlo.return %p : tensor<i1>
  } do {
    stablehlo.return %a, %b : !i, !v
  }
  stablehlo.optimization_barrier %i, %v : !i, !v
  // CHECK: stablehlo.optimization_barrier()
  stablehlo.optimization_barrier()
  %pair = stablehlo.tuple %i, %v : tuple<!i, !v>
  stablehlo.get_tuple_element %pair[1] : (tuple<!i, !v>) -> !v
  return
}

// CHECK-LABEL: func @reductions
func.func @reductions(%m: !m, %v: !v, %n: !n, %f: !f, %i: !i) {
  // CHECK: applies stablehlo.maximum across dimensions = [1]
  "stablehlo.reduce"(%m, %f) <{dimensions = array<i64: 1>}> ({
  ^bb0(%a: !f, %b: !f):
    %c = stablehlo.maximum %a, %b : !f
    stablehlo.return %c : !f
  }) : (!m, !f) -> !v
  stablehlo.reduce(%m init: %f) applies stablehlo.add across dimensions = [0, 1] : (!m, !f) -> !f
  // CHECK: reducer(%arg5: tensor<f32>, %arg7: tensor<f32>) (%arg6: tensor<i32>, %arg8: tensor<i32>)
  stablehlo.reduce(%v init: %f), (%n init: %i) across dimensions = [0] : (!v, !n, !f, !i) -> (!f, !i)
   reducer(%a: !f, %b: !f) (%c: !i, %d: !i) {
    stablehlo.return %a, %d : !f, !i
  }
  %pooled = "stablehlo.reduce_window"(%v, %f) <{window_dimensions = array<i64: 2>, window_strides = array<i64: 2>, padding = dense<1> : tensor<1x2xi64>}> ({
  ^bb0(%a: !f, %b: !f):
    stablehlo.return %a : !f
  }) : (!v, !f) -> tensor<3xf32>
  "stablehlo.select_and_scatter"(%v, %pooled, %f) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: !f, %b: !f):
    %c = stablehlo.compare GE, %a, %b : (!f, !f) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  }, {
  ^bb0(%a: !f, %b: !f):
    stablehlo.return %b : !f
  }) : (!v, tensor<3xf32>, !f) -> !v
  "stablehlo.sort"(%v) <{is_stable = true}> ({
  ^bb0(%a: !f, %b: !f):
    %c = stablehlo.compare LT, %a, %b : (!f, !f) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  }) : (!v) -> !v
  "stablehlo.map"(%v, %n) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: !f, %b: !i):
    stablehlo.return %b : !i
  }) : (!v, !n) -> !n
  return
}

// CHECK-LABEL: func @indexing
func.func @indexing(%m: !m, %s: !s) {
  // CHECK: #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>
  %rows = "stablehlo.gather"(%m, %s) <{dimension_numbers = #stablehlo.gather<index_vector_dim = 1, offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0],>, slice_sizes = array<i64: 1, 4>}> : (!m, !s) -> tensor<2x4xf32>
  "stablehlo.dynamic_gather"(%m, %s, %s) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1], start_index_map = [0, 1]>}> : (!m, !s, !s) -> tensor<?x?xf32>
  "stablehlo.scatter"(%m, %s, %rows) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: !f, %b: !f):
    stablehlo.return %b : !f
  }) : (!m, !s, tensor<2x4xf32>) -> !m
  "stablehlo.torch_index_select"(%m, %s) <{dim = 0, batch_dims = 0}> : (!m, !s) -> tensor<2x4xf32>
  return
}

// CHECK-LABEL: func @products
func.func @products(%m: !m, %v: !v, %x: tensor<1x8x4xf32>, %w: tensor<3x2x6xf32>, %p: tensor<1x2xi32>) {
  stablehlo.dot %m, %v, precision = [HIGH, DEFAULT] : (!m, !v) -> !v
  // CHECK: batching_dims = [0] x [1], contracting_dims = [1] x [0], algorithm = <lhs_precision_type = tf32,
  stablehlo.dot_general %m, %m, batching_dims = [0] x [1], contracting_dims = [1] x [0], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (!m, !m) -> !v
  stablehlo.einsum %m, %v, config = "ab,b->a" : (!m, !v) -> !v
  stablehlo.unary_einsum %m, config = "ab->a" : (!m) -> !v
  // CHECK: dim_numbers = [b, 0, f]x[0, i, o]->[b, f, 0], window = {stride = [2], pad = {{..}}1, 1]], reverse = [true]}
  stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, f, 0], window = {reverse = [1], pad = [[1, 1]], stride = [2]} {batch_group_count = 1, feature_group_count = 2} : (tensor<1x8x4xf32>, tensor<3x2x6xf32>) -> tensor<1x6x4xf32>
  "stablehlo.dynamic_conv"(%x, %w, %p) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, batch_group_count = 1, feature_group_count = 2}> : (tensor<1x8x4xf32>, tensor<3x2x6xf32>, tensor<1x2xi32>) -> tensor<1x?x6xf32>
  return
}

// CHECK-LABEL: func @numerics
func.func @numerics(%m: !m, %v: !v, %f: !f, %s: !s, %state: tensor<2xui64>) {
  stablehlo.cholesky %m, lower = true : !m
  "stablehlo.triangular_solve"(%m, %m) <{left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}> : (!m, !m) -> !m
  %spectrum = stablehlo.fft %v, type = RFFT, length = [4] : (!v) -> tensor<3xcomplex<f32>>
  stablehlo.fft %spectrum, type = IRFFT, length = [5] : (tensor<3xcomplex<f32>>) -> tensor<5xf32>
  "stablehlo.batch_norm_inference"(%m, %v, %v, %v, %v) <{epsilon = 0.5 : f32, feature_index = 1}> : (!m, !v, !v, !v, !v) -> !m
  // CHECK: %output, %batch_mean, %batch_var =
  "stablehlo.batch_norm_training"(%m, %v, %v) <{epsilon = 0.5 : f32, feature_index = 1}> : (!m, !v, !v) -> (!m, !v, !v)
  "stablehlo.batch_norm_grad"(%m, %v, %v, %v, %m) <{epsilon = 0.5 : f32, feature_index = 1}> : (!m, !v, !v, !v, !m) -> (!m, !v, !v)
  stablehlo.rng %f, %f, %s, distribution = NORMAL : (!f, !f, !s) -> tensor<?x?xf32>
  stablehlo.rng_bit_generator %state, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>)
  return
}

#groups = dense<[[0, 1], [2, 3]]> : tensor<2x2xi64>

// CHECK-LABEL: func @collectives
func.func @collectives(%m: !m, %v: !v) {
  "stablehlo.all_gather"(%v) <{all_gather_dim = 0, replica_groups = #groups, channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, use_global_device_ids}> : (!v) -> tensor<8xf32>
  // CHECK: mesh = #stablehlo.mesh<axes=[<name = "x", size = 4>]>, axes = [#stablehlo.axis_ref<name = "x", sub_axis_info = (1)2>]
  "stablehlo.all_reduce"(%v) <{replica_groups = #stablehlo.replica_group_mesh_axes<mesh = #stablehlo.mesh<axes = [<name = "x", size = 4>]>, axes = [#stablehlo.axis_ref<name = "x", sub_axis_info = (1)2>]>}> ({
  ^bb0(%a: !f, %b: !f):
    stablehlo.return %a : !f
  }) : (!v) -> !v
  "stablehlo.reduce_scatter"(%v) <{scatter_dimension = 0, replica_groups = #groups}> ({
  ^bb0(%a: !f, %b: !f):
    stablehlo.return %a : !f
  }) : (!v) -> tensor<2xf32>
  "stablehlo.all_to_all"(%m) <{split_dimension = 0, concat_dimension = 1, split_count = 2, replica_groups = #groups}> : (!m) -> tensor<2x8xf32>
  "stablehlo.collective_broadcast"(%v) <{replica_groups = #groups}> : (!v) -> !v
  "stablehlo.cross-replica-sum"(%v) <{replica_groups = #groups}> : (!v) -> !v
  %future = "stablehlo.async_start"(%v) ({
  ^bb0(%a: !v):
    %b = "stablehlo.collective_permute"(%a) <{source_target_pairs = #groups}> : (!v) -> !v
    stablehlo.return %b : !v
  }) : (!v) -> !stablehlo.future<!v>
  "stablehlo.async_done"(%future) : (!stablehlo.future<!v>) -> !v
  stablehlo.replica_id : tensor<ui32>
  stablehlo.partition_id : tensor<ui32>
  return
}

// CHECK-LABEL: func @transfers
func.func @transfers(%v: !v) {
  %t = stablehlo.create_token : !token
  stablehlo.after_all %t, %t : !token
  // CHECK: infeed_config = ""
  "stablehlo.infeed"(%t) <{layout = [[0]]}> : (!token) -> (!v, !token)
  "stablehlo.outfeed"(%v, %t) : (!v, !token) -> !token
  "stablehlo.send"(%v, %t) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>, is_host_transfer = true}> : (!v, !token) -> !token
  "stablehlo.recv"(%t) <{channel_handle = #stablehlo.channel_handle<handle = 2, type = 1>}> : (!token) -> (!v, !token)
  return
}

// CHECK-LABEL: func @calls
func.func @calls(%v: !v) -> !v {
  // CHECK: stablehlo.custom_call @"my kernel"(%arg0) {api_version = 4 : i32, backend_config = {n = 1 : i64}, operand_layouts
  stablehlo.custom_call @"my kernel"(%v) {api_version = 4 : i32, backend_config = {n = 1}, operand_layouts = [dense<0> : tensor<1xindex>], result_layouts = [dense<0> : tensor<1xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (!v) -> !v
  stablehlo.composite "my.op" %v {decomposition = @calls, composite_attributes = {n = 1}, version = 2 : i32} : (!v) -> !v
  stablehlo.composite "my.op" %v ({
    stablehlo.return
  }) {decomposition = @calls} : (!v) -> !v
  return %v : !v
}
