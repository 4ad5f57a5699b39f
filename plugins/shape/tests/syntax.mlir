// RUN: dialecta-opt %s | FileCheck %s

// CHECK-LABEL: @sizes
func.func @sizes(%t: tensor<?x4xf32>, %i: index) {
  // CHECK: %c3 = shape.const_size 3
  %three = shape.const_size 3
  %sum = shape.add %three, %i : !shape.size, index -> !shape.size
  %product = shape.mul %i, %i : index, index -> index
  %quotient = shape.div %i, %i : index, index -> !shape.size
  %most = shape.max %three, %sum : !shape.size, !shape.size -> !shape.size
  %least = shape.min %three, %sum : !shape.size, !shape.size -> !shape.size
  // CHECK: shape.meet %c3, %arg1, error = "differ" : !shape.size, index -> !shape.size
  %both = shape.meet %three, %i, error = "differ" : !shape.size, index -> !shape.size
  %dim = shape.dim %t, %i : tensor<?x4xf32>, index -> index
  %size = shape.index_to_size %i
  %index = shape.size_to_index %size : !shape.size
  %seen = "shape.debug_print"(%size) : (!shape.size) -> !shape.size
  return
}

// CHECK-LABEL: @shapes
func.func @shapes(%t: tensor<?x4xf32>, %i: index, %list: tensor<2xi32>) {
  // CHECK: shape.const_shape [2, -1] : !shape.shape
  %known = shape.const_shape [2, -1] : !shape.shape
  %of = shape.shape_of %t : tensor<?x4xf32> -> tensor<2xindex>
  %wide = shape.broadcast %known, %of : !shape.shape, tensor<2xindex> -> !shape.shape
  %any = shape.any %known, %wide : !shape.shape, !shape.shape -> !shape.shape
  %long = shape.concat %any, %any : !shape.shape, !shape.shape -> !shape.shape
  // CHECK: %head, %tail = "shape.split_at"
  %parts:2 = "shape.split_at"(%long, %i) : (!shape.shape, index) -> (!shape.shape, !shape.shape)
  %rank = shape.rank %of : tensor<2xindex> -> index
  %count = shape.num_elements %known : !shape.shape -> !shape.size
  %extent = shape.get_extent %of, %i : tensor<2xindex>, index -> index
  %made = shape.from_extents %i, %count : index, !shape.size
  %wrapped = shape.from_extent_tensor %of : tensor<2xindex>
  %plain = shape.to_extent_tensor %made : !shape.shape -> tensor<2xindex>
  %read = shape.value_as_shape %list : tensor<2xi32> -> !shape.shape
  %pair = shape.with_shape %t, %read : tensor<?x4xf32>, !shape.shape
  %value = shape.value_of %pair : tensor<?x4xf32>
  // CHECK: shape.reduce(%{{.*}}, %arg1) : tensor<2xindex> -> index {
  %total = shape.reduce(%of, %i) : tensor<2xindex> -> index {
  ^bb0(%position: index, %each: index, %carried: index):
    shape.yield %each : index
  }
  return
}

// CHECK-LABEL: @constraints
func.func @constraints(%a: !shape.shape) {
  %same = shape.shape_eq %a, %a : !shape.shape, !shape.shape
  %fits = shape.is_broadcastable %a, %a : !shape.shape, !shape.shape
  %0 = shape.cstr_eq %a, %a : !shape.shape, !shape.shape
  %1 = shape.cstr_broadcastable %a, %a : !shape.shape, !shape.shape
  %2 = shape.cstr_require %same, "must be equal"
  %3 = shape.const_witness true
  %all = shape.assuming_all %0, %1, %2, %3
  // CHECK: shape.assuming %{{.*}} -> (i1) {
  %result = shape.assuming %all -> i1 {
    shape.assuming_yield %fits : i1
  }
  // CHECK: shape.assuming %{{.*}} {
  // CHECK-NEXT: }
  shape.assuming %all {}
  return
}

// CHECK-LABEL: shape.function_library @library {
shape.function_library @library {
  // CHECK-NEXT: func @first
  func @first(%a: !shape.value_shape) -> !shape.shape {
    %0 = shape_of %a : !shape.value_shape -> !shape.shape
    return %0 : !shape.shape
  }
} mapping {math.sin = @first}
