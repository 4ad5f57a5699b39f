// RUN: dialecta-opt %s --mlir-print-local-scope | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @casts(
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<*xf32> to tensor<?x2xf32>
// CHECK-NEXT: %0 = tensor.bitcast %arg1 {note} : tensor<3xi32> to tensor<?xf32>
func.func @casts(%t: tensor<*xf32>, %u: tensor<3xi32>) {
  %0 = tensor.cast %t : tensor<*xf32> to tensor<?x2xf32>
  %1 = tensor.bitcast %u {note} : tensor<3xi32> to tensor<?xf32>
  return
}

// CHECK-LABEL: @queries(
// CHECK-NEXT: %rank = tensor.rank %arg0 : tensor<*xf32>
// CHECK-NEXT: %dim = tensor.dim {note} %arg0, %arg1 : tensor<*xf32>
func.func @queries(%t: tensor<*xf32>, %i: index) {
  %0 = tensor.rank %t : tensor<*xf32>
  %1 = tensor.dim {note} %t, %i : tensor<*xf32>
  return
}

// CHECK-LABEL: @creation(
// CHECK-NEXT: %0 = tensor.empty(%arg1) : tensor<2x?xf32, "encoded">
// CHECK-NEXT: %splat = tensor.splat %arg0 : tensor<3xf32>
// CHECK-NEXT: %splat_0 = tensor.splat %arg0[%arg1, %arg1] : tensor<?x3x?xf32>
// CHECK-NEXT: %from_elements = tensor.from_elements %arg0, %arg0 : tensor<1x2xf32>
// CHECK-NEXT: %from_elements_1 = tensor.from_elements  : tensor<0xf32>
// CHECK-NEXT: %generated = tensor.generate %arg1 {
// CHECK-NEXT: ^bb0(%arg2: index, %arg3: index):
// CHECK-NEXT: tensor.yield %arg0 : f32
// CHECK-NEXT: } : tensor<?x2xf32>
func.func @creation(%x: f32, %n: index) {
  %0 = tensor.empty(%n) : tensor<2x?xf32, "encoded">
  %1 = tensor.splat %x : tensor<3xf32>
  %2 = tensor.splat %x[%n, %n] : tensor<?x3x?xf32>
  %3 = tensor.from_elements %x, %x : tensor<1x2xf32>
  %4 = tensor.from_elements : tensor<0xf32>
  %5 = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x2xf32>
  return
}

// CHECK-LABEL: @elements(
// CHECK-NEXT: %extracted = tensor.extract %arg1[] : tensor<f32>
// CHECK-NEXT: %inserted = tensor.insert %extracted into %arg0[%arg2, %arg2] : tensor<3x5xf32>
// CHECK-NEXT: %gather = tensor.gather %arg0[%arg3] gather_dims([1]) : (tensor<3x5xf32>, tensor<7x1xi32>) -> tensor<7x3x1xf32>
// CHECK-NEXT: %gather_0 = tensor.gather %arg0[%arg3] gather_dims([0]) unique : (tensor<3x5xf32>, tensor<7x1xi32>) -> tensor<7x5xf32>
// CHECK-NEXT: %scatter = tensor.scatter %gather_0 into %arg0[%arg3] scatter_dims([0]) unique : (tensor<7x5xf32>, tensor<3x5xf32>, tensor<7x1xi32>) -> tensor<3x5xf32>
func.func @elements(%t: tensor<3x5xf32>, %s: tensor<f32>, %i: index, %at: tensor<7x1xi32>) {
  %0 = tensor.extract %s[] : tensor<f32>
  %1 = tensor.insert %0 into %t[%i, %i] : tensor<3x5xf32>
  %2 = tensor.gather %t[%at] gather_dims([1]) : (tensor<3x5xf32>, tensor<7x1xi32>) -> tensor<7x3x1xf32>
  %3 = tensor.gather %t[%at] gather_dims([0]) unique : (tensor<3x5xf32>, tensor<7x1xi32>) -> tensor<7x5xf32>
  %4 = tensor.scatter %3 into %t[%at] scatter_dims([0]) unique : (tensor<7x5xf32>, tensor<3x5xf32>, tensor<7x1xi32>) -> tensor<3x5xf32>
  return
}

// CHECK-LABEL: @slices(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[2, %arg1] [1, %arg1] [1, 2] : tensor<6x?xf32> to tensor<?xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[%arg1, 0] [1, %arg1] [%arg1, 1] : tensor<?xf32> into tensor<6x?xf32>
// CHECK-NEXT: %0 = scf.forall (%arg2) in (6) shared_outs(%arg3 = %arg0) -> (tensor<6x?xf32>) {
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %extracted_slice into %arg3[%arg2, 0] [1, %arg1] [1, 1] : tensor<?xf32> into tensor<6x?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @slices(%t: tensor<6x?xf32>, %i: index) {
  %0 = tensor.extract_slice %t[2, %i] [1, %i] [1, 2] : tensor<6x?xf32> to tensor<?xf32>
  %1 = tensor.insert_slice %0 into %t[%i, 0] [1, %i] [%i, 1] : tensor<?xf32> into tensor<6x?xf32>
  %2 = scf.forall (%k) in (6) shared_outs(%o = %t) -> tensor<6x?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %0 into %o[%k, 0] [1, %i] [1, 1] : tensor<?xf32> into tensor<6x?xf32>
    }
  }
  return
}

// CHECK-LABEL: @reshapes(
// CHECK-NEXT{LITERAL}: %expanded = tensor.expand_shape %arg0 [[0, 1], [2]] output_shape [2, 3, %arg3] : tensor<6x?xf32> into tensor<2x3x?xf32>
// CHECK-NEXT{LITERAL}: %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<6x?xf32> into tensor<?xf32>
// CHECK-NEXT: %collapsed_0 = tensor.collapse_shape %arg1 [] : tensor<1x1xf32> into tensor<f32>
// CHECK-NEXT: %reshape = tensor.reshape %arg0(%arg2) : (tensor<6x?xf32>, tensor<?xi64>) -> tensor<*xf32>
func.func @reshapes(%t: tensor<6x?xf32>, %one: tensor<1x1xf32>, %shape: tensor<?xi64>, %n: index) {
  %0 = tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 3, %n] : tensor<6x?xf32> into tensor<2x3x?xf32>
  %1 = tensor.collapse_shape %t [[0, 1]] : tensor<6x?xf32> into tensor<?xf32>
  %2 = tensor.collapse_shape %one [] : tensor<1x1xf32> into tensor<f32>
  %3 = tensor.reshape %t(%shape) : (tensor<6x?xf32>, tensor<?xi64>) -> tensor<*xf32>
  return
}

// CHECK-LABEL: @growth(
// CHECK-NEXT: %concat = tensor.concat dim(0) %arg0, %arg0 : (tensor<6x?xf32>, tensor<6x?xf32>) -> tensor<12x?xf32>
// CHECK-NEXT: %padded = tensor.pad %arg0 nofold low[1, %arg2] high[2, 0] {
// CHECK-NEXT: ^bb0(%arg3: index, %arg4: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } {note} : tensor<6x?xf32> to tensor<9x?xf32>
func.func @growth(%t: tensor<6x?xf32>, %x: f32, %n: index) {
  %0 = tensor.concat dim(0) %t, %t : (tensor<6x?xf32>, tensor<6x?xf32>) -> tensor<12x?xf32>
  %1 = tensor.pad %t nofold low[1, %n] high[2, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } {note} : tensor<6x?xf32> to tensor<9x?xf32>
  return
}
