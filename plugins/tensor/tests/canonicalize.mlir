// RUN: dialecta-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @cast_chains(
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<?x?xi8> to tensor<2x?xi8>
// CHECK-NEXT: %cast_0 = tensor.cast %arg0 : tensor<?x?xi8> to tensor<2x3xi8>
// CHECK-NEXT: %cast_1 = tensor.cast %cast : tensor<2x?xi8> to tensor<?x3xi8>
// CHECK-NEXT: %0 = tensor.bitcast %arg1 : tensor<2xi8> to tensor<2xsi8>
// CHECK-NEXT: return %cast_0, %cast_1, %0 : tensor<2x3xi8>, tensor<?x3xi8>, tensor<2xsi8>
func.func @cast_chains(%t: tensor<?x?xi8>, %u: tensor<2xi8>) -> (tensor<2x3xi8>, tensor<?x3xi8>, tensor<2xsi8>) {
  %0 = tensor.cast %t : tensor<?x?xi8> to tensor<2x?xi8>
  %1 = tensor.cast %0 : tensor<2x?xi8> to tensor<2x3xi8>
  %checked = tensor.cast %0 : tensor<2x?xi8> to tensor<?x3xi8>
  %2 = tensor.bitcast %u : tensor<2xi8> to tensor<2xui8>
  %3 = tensor.bitcast %2 : tensor<2xui8> to tensor<2xsi8>
  return %1, %checked, %3 : tensor<2x3xi8>, tensor<?x3xi8>, tensor<2xsi8>
}

// CHECK-LABEL: @empty(
// CHECK-NEXT: %c-3 = arith.constant -3 : index
// CHECK-NEXT: %0 = tensor.empty(%c-3) : tensor<1x?xi8>
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<1x?xi8> to tensor<?x?xi8>
// CHECK-NEXT: %1 = tensor.empty(%arg0) : tensor<5x?xi8>
// CHECK-NEXT: return %cast, %1, %arg0 : tensor<?x?xi8>, tensor<5x?xi8>, index
func.func @empty(%n: index) -> (tensor<?x?xi8>, tensor<5x?xi8>, index) {
  %c1 = arith.constant 1 : index
  %negative = arith.constant -3 : index
  %0 = tensor.empty(%c1, %negative) : tensor<?x?xi8>
  %1 = tensor.empty(%n, %n) : tensor<?x?xi8>
  %2 = tensor.cast %1 : tensor<?x?xi8> to tensor<5x?xi8>
  %3 = tensor.dim %1, %c1 : tensor<?x?xi8>
  return %0, %2, %3 : tensor<?x?xi8>, tensor<5x?xi8>, index
}

// CHECK-LABEL: @dims(
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %arg3 : tensor<?x3xi8>
// CHECK-NEXT: %dim_0 = tensor.dim %arg0, %c0 : tensor<?x3xi8>
// CHECK-NEXT: %extracted = tensor.extract %arg2[%arg3] : tensor<2xi32>
// CHECK-NEXT: %0 = arith.index_cast %extracted : i32 to index
// CHECK-NEXT: %dim_1 = tensor.dim %arg0, %c7 : tensor<?x3xi8>
// CHECK-NEXT: return %dim, %dim_0, %0, %dim_1, %c2 : index, index, index, index, index
func.func @dims(%t: tensor<?x3xi8>, %x: i8, %shape: tensor<2xi32>, %i: index) -> (index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %unranked = tensor.cast %t : tensor<?x3xi8> to tensor<*xi8>
  %0 = tensor.dim %unranked, %i : tensor<*xi8>
  %updated = tensor.insert %x into %t[%i, %i] : tensor<?x3xi8>
  %1 = tensor.dim %updated, %c0 : tensor<?x3xi8>
  %reshaped = tensor.reshape %t(%shape) : (tensor<?x3xi8>, tensor<2xi32>) -> tensor<?x?xi8>
  %2 = tensor.dim %reshaped, %i : tensor<?x?xi8>
  %out_of_range = tensor.dim %t, %c7 : tensor<?x3xi8>
  %3 = tensor.rank %t : tensor<?x3xi8>
  return %0, %1, %2, %out_of_range, %3 : index, index, index, index, index
}

// CHECK-LABEL: @constant_elements(
// CHECK-NEXT: %cst = arith.constant dense<2.500000e+00> : tensor<3xf32>
// CHECK-NEXT: %cst_0 = arith.constant dense<(3.000000e+00,4.000000e+00)> : tensor<2xcomplex<f32>>
// CHECK-NEXT: %cst_1 = complex.constant [3.000000e+00 : f32, 4.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c9 = arith.constant 9 : index
// CHECK-NEXT{LITERAL}: %cst_2 = arith.constant sparse<[[0, 1]], 2.500000e+00> : tensor<2x2xf32>
// CHECK-NEXT: %cst_3 = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %extracted = tensor.extract %cst_2[%c9, %c1] : tensor<2x2xf32>
// CHECK-NEXT: return %cst_3, %extracted, %cst_1, %cst_0, %cst : f32, f32, complex<f32>, tensor<2xcomplex<f32>>, tensor<3xf32>
func.func @constant_elements(%i: index) -> (f32, f32, complex<f32>, tensor<2xcomplex<f32>>, tensor<3xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %sparse = arith.constant sparse<[[0, 1]], [2.5]> : tensor<2x2xf32>
  %0 = tensor.extract %sparse[%c0, %c1] : tensor<2x2xf32>
  %1 = tensor.extract %sparse[%c1, %c1] : tensor<2x2xf32>
  %out_of_range = tensor.extract %sparse[%c9, %c1] : tensor<2x2xf32>
  %pairs = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %2 = tensor.extract %pairs[%c1] : tensor<2xcomplex<f32>>
  %3 = tensor.from_elements %2, %2 : tensor<2xcomplex<f32>>
  %splat = tensor.splat %0 : tensor<3xf32>
  %4 = tensor.insert %0 into %splat[%i] : tensor<3xf32>
  return %1, %out_of_range, %2, %3, %4 : f32, f32, complex<f32>, tensor<2xcomplex<f32>>, tensor<3xf32>
}

// CHECK-LABEL: @extract_through_ops(
// CHECK-NEXT: %extracted = tensor.extract %arg0[%arg1] : tensor<4xi32>
// CHECK-NEXT: %0 = arith.index_cast %extracted : i32 to index
// CHECK-NEXT: %generated = tensor.generate  {
// CHECK-NEXT: ^bb0(%arg3: index):
// CHECK-NEXT: %2 = arith.muli %arg3, %arg3 : index
// CHECK-NEXT: tensor.yield %2 : index
// CHECK-NEXT: } : tensor<2xindex>
// CHECK-NEXT: %cast = tensor.cast %generated : tensor<2xindex> to tensor<?xindex>
// CHECK-NEXT: %1 = arith.muli %arg1, %arg1 : index
// CHECK-NEXT: return %0, %arg2, %1, %cast : index, i32, index, tensor<?xindex>
func.func @extract_through_ops(%t: tensor<4xi32>, %i: index, %x: i32) -> (index, i32, index, tensor<?xindex>) {
  %c2 = arith.constant 2 : index
  %indices = arith.index_cast %t : tensor<4xi32> to tensor<4xindex>
  %0 = tensor.extract %indices[%i] : tensor<4xindex>
  %updated = tensor.insert %x into %t[%c2] : tensor<4xi32>
  %1 = tensor.extract %updated[%c2] : tensor<4xi32>
  %squares = tensor.generate %c2 {
  ^bb0(%k: index):
    %square = arith.muli %k, %k : index
    tensor.yield %square : index
  } : tensor<?xindex>
  %2 = tensor.extract %squares[%i] : tensor<?xindex>
  return %0, %1, %2, %squares : index, i32, index, tensor<?xindex>
}

// CHECK-LABEL: @selections_of_splat(
// CHECK-NEXT: %cst = arith.constant dense<7> : tensor<3xi8>
// CHECK-NEXT: %cst_0 = arith.constant dense<7> : tensor<2x3xi8>
// CHECK-NEXT: %cst_1 = arith.constant dense<7> : tensor<2xi8>
// CHECK-NEXT: return %cst, %cst_0, %cst_1 : tensor<3xi8>, tensor<2x3xi8>, tensor<2xi8>
func.func @selections_of_splat(%at: tensor<3x1xindex>, %shape: tensor<2xindex>, %i: index) -> (tensor<3xi8>, tensor<2x3xi8>, tensor<2xi8>) {
  %splat = arith.constant dense<7> : tensor<6xi8>
  %0 = tensor.gather %splat[%at] gather_dims([0]) : (tensor<6xi8>, tensor<3x1xindex>) -> tensor<3xi8>
  %1 = tensor.reshape %splat(%shape) : (tensor<6xi8>, tensor<2xindex>) -> tensor<2x3xi8>
  %2 = tensor.extract_slice %splat[%i] [2] [1] : tensor<6xi8> to tensor<2xi8>
  return %0, %1, %2 : tensor<3xi8>, tensor<2x3xi8>, tensor<2xi8>
}

// CHECK-LABEL: @reshape_to_own_shape(
// CHECK-NEXT: return %arg0 : tensor<?x3xi8>
func.func @reshape_to_own_shape(%t: tensor<?x3xi8>, %flat: tensor<1xindex>) -> tensor<?x3xi8> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %rows = tensor.dim %t, %c0 : tensor<?x3xi8>
  %shape = tensor.from_elements %rows, %c3 : tensor<2xindex>
  %0 = tensor.reshape %t(%flat) : (tensor<?x3xi8>, tensor<1xindex>) -> tensor<?xi8>
  %1 = tensor.reshape %0(%shape) : (tensor<?xi8>, tensor<2xindex>) -> tensor<?x3xi8>
  return %1 : tensor<?x3xi8>
}

// CHECK-LABEL: @reshapes(
// CHECK-NEXT{LITERAL}: %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<2x6xi8> into tensor<12xi8>
// CHECK-NEXT: %cast = tensor.cast %collapsed : tensor<12xi8> to tensor<?xi8>
// CHECK-NEXT{LITERAL}: %expanded = tensor.expand_shape %arg0 [[0], [1, 2]] output_shape [2, 2, 3] : tensor<2x6xi8> into tensor<2x2x3xi8>
// CHECK-NEXT: %cast_0 = tensor.cast %expanded : tensor<2x2x3xi8> to tensor<?x?x3xi8>
// CHECK-NEXT: %splat = tensor.splat %arg1 : tensor<2x2xi8>
// CHECK-NEXT: %from_elements = tensor.from_elements %arg1 : tensor<i8>
// CHECK-NEXT: return %cast, %cast_0, %splat, %from_elements : tensor<?xi8>, tensor<?x?x3xi8>, tensor<2x2xi8>, tensor<i8>
func.func @reshapes(%t: tensor<2x6xi8>, %x: i8) -> (tensor<?xi8>, tensor<?x?x3xi8>, tensor<2x2xi8>, tensor<i8>) {
  %c2 = arith.constant 2 : index
  %loose = tensor.cast %t : tensor<2x6xi8> to tensor<?x?xi8>
  %0 = tensor.collapse_shape %loose [[0, 1]] : tensor<?x?xi8> into tensor<?xi8>
  %1 = tensor.expand_shape %loose [[0], [1, 2]] output_shape [%c2, %c2, 3] : tensor<?x?xi8> into tensor<?x?x3xi8>
  %splat = tensor.splat %x : tensor<4xi8>
  %2 = tensor.expand_shape %splat [[0, 1]] output_shape [2, 2] : tensor<4xi8> into tensor<2x2xi8>
  %listed = tensor.from_elements %x : tensor<1xi8>
  %3 = tensor.collapse_shape %listed [] : tensor<1xi8> into tensor<i8>
  return %0, %1, %2, %3 : tensor<?xi8>, tensor<?x?x3xi8>, tensor<2x2xi8>, tensor<i8>
}

// CHECK-LABEL: @slices_with_known_sizes(
// CHECK-NEXT: %c9 = arith.constant 9 : index
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[3, 0] [1, 3] [1, 1] : tensor<8x8xi8> to tensor<3xi8>
// CHECK-NEXT: %cast = tensor.cast %extracted_slice : tensor<3xi8> to tensor<?xi8>
// CHECK-NEXT: %extracted_slice_0 = tensor.extract_slice %arg0[0, 0] [1, %c9] [1, 1] : tensor<8x8xi8> to tensor<?xi8>
// CHECK-NEXT: %extracted_slice_1 = tensor.extract_slice %arg0[0, 0] [1, 5] [1, 1] : tensor<8x8xi8> to tensor<5xi8>
// CHECK-NEXT: %cast_2 = tensor.cast %arg1 : tensor<?xi8> to tensor<3xi8>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %cast_2 into %arg0[0, 0] [3, 1] [1, 1] : tensor<3xi8> into tensor<8x8xi8>
// CHECK-NEXT: return %cast, %extracted_slice_0, %extracted_slice_1, %inserted_slice : tensor<?xi8>, tensor<?xi8>, tensor<5xi8>, tensor<8x8xi8>
func.func @slices_with_known_sizes(%t: tensor<8x8xi8>, %part: tensor<?xi8>, %n: index) -> (tensor<?xi8>, tensor<?xi8>, tensor<5xi8>, tensor<8x8xi8>) {
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %0 = tensor.extract_slice %t[%c3, 0] [1, %c3] [1, 1] : tensor<8x8xi8> to tensor<?xi8>
  %out_of_bounds = tensor.extract_slice %t[0, 0] [1, %c9] [1, 1] : tensor<8x8xi8> to tensor<?xi8>
  %loose = tensor.extract_slice %t[0, 0] [1, %n] [1, 1] : tensor<8x8xi8> to tensor<?xi8>
  %1 = tensor.cast %loose : tensor<?xi8> to tensor<5xi8>
  %2 = tensor.insert_slice %part into %t[0, 0] [%c3, 1] [1, 1] : tensor<?xi8> into tensor<8x8xi8>
  return %0, %out_of_bounds, %1, %2 : tensor<?xi8>, tensor<?xi8>, tensor<5xi8>, tensor<8x8xi8>
}

// CHECK-LABEL: @slices_that_cancel(
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg2 into %arg0[%arg4] [2] [1] : tensor<2xi8> into tensor<8xi8>
// CHECK-NEXT: return %inserted_slice, %arg2, %arg0, %arg0 : tensor<8xi8>, tensor<2xi8>, tensor<8xi8>, tensor<8xi8>
func.func @slices_that_cancel(%t: tensor<8xi8>, %a: tensor<2xi8>, %b: tensor<2xi8>, %none: tensor<0xi8>, %i: index) -> (tensor<8xi8>, tensor<2xi8>, tensor<8xi8>, tensor<8xi8>) {
  %first = tensor.insert_slice %a into %t[%i] [2] [1] : tensor<2xi8> into tensor<8xi8>
  %0 = tensor.insert_slice %b into %first[%i] [2] [1] : tensor<2xi8> into tensor<8xi8>
  %1 = tensor.extract_slice %0[%i] [2] [1] : tensor<8xi8> to tensor<2xi8>
  %old = tensor.extract_slice %t[%i] [2] [1] : tensor<8xi8> to tensor<2xi8>
  %2 = tensor.insert_slice %old into %t[%i] [2] [1] : tensor<2xi8> into tensor<8xi8>
  %3 = tensor.insert_slice %none into %t[%i] [0] [1] : tensor<0xi8> into tensor<8xi8>
  return %0, %1, %2, %3 : tensor<8xi8>, tensor<2xi8>, tensor<8xi8>, tensor<8xi8>
}

// CHECK-LABEL: @insertions_of_casts(
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg1 into %arg0[0] [2] [1] : tensor<2xi8> into tensor<8xi8>
// CHECK-NEXT: %cast = tensor.cast %inserted_slice : tensor<8xi8> to tensor<?xi8>
// CHECK-NEXT: %inserted = tensor.insert %arg3 into %arg0[%arg2] : tensor<8xi8>
// CHECK-NEXT: %cast_0 = tensor.cast %inserted : tensor<8xi8> to tensor<?xi8>
// CHECK-NEXT: return %cast, %cast_0 : tensor<?xi8>, tensor<?xi8>
func.func @insertions_of_casts(%t: tensor<8xi8>, %part: tensor<2xi8>, %n: index, %x: i8) -> (tensor<?xi8>, tensor<?xi8>) {
  %whole = tensor.cast %t : tensor<8xi8> to tensor<?xi8>
  %loose = tensor.cast %part : tensor<2xi8> to tensor<?xi8>
  %0 = tensor.insert_slice %loose into %whole[0] [%n] [1] : tensor<?xi8> into tensor<?xi8>
  %1 = tensor.insert %x into %whole[%n] : tensor<?xi8>
  return %0, %1 : tensor<?xi8>, tensor<?xi8>
}

// CHECK-LABEL: @parallel_insertion(
// CHECK-NEXT: %0 = scf.forall (%arg2) in (4) shared_outs(%arg3 = %arg0) -> (tensor<8xi8>) {
// CHECK-NEXT: %cast = tensor.cast %arg1 : tensor<?xi8> to tensor<2xi8>
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %cast into %arg3[%arg2] [2] [4] : tensor<2xi8> into tensor<8xi8>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : tensor<8xi8>
func.func @parallel_insertion(%t: tensor<8xi8>, %part: tensor<?xi8>) -> tensor<8xi8> {
  %c2 = arith.constant 2 : index
  %0 = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<8xi8> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %o[%i] [%c2] [4] : tensor<?xi8> into tensor<8xi8>
    }
  }
  return %0 : tensor<8xi8>
}

// CHECK-LABEL: @pad_types(
// CHECK-NEXT: %padded = tensor.pad %arg0 low[1] high[2] {
// CHECK-NEXT: ^bb0(%arg3: index):
// CHECK-NEXT: tensor.yield %arg1 : i8
// CHECK-NEXT: } {note} : tensor<4xi8> to tensor<7xi8>
// CHECK-NEXT: %cast = tensor.cast %padded : tensor<7xi8> to tensor<?xi8>
// CHECK-NEXT: %cast_0 = tensor.cast %arg0 : tensor<4xi8> to tensor<?xi8>
// CHECK-NEXT: %padded_1 = tensor.pad %arg0 nofold low[0] high[%arg2] {
// CHECK-NEXT: ^bb0(%arg3: index):
// CHECK-NEXT: tensor.yield %arg1 : i8
// CHECK-NEXT: } : tensor<4xi8> to tensor<4xi8>
// CHECK-NEXT: return %cast, %cast_0, %padded_1 : tensor<?xi8>, tensor<?xi8>, tensor<4xi8>
func.func @pad_types(%t: tensor<4xi8>, %x: i8, %n: index) -> (tensor<?xi8>, tensor<?xi8>, tensor<4xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %loose = tensor.cast %t : tensor<4xi8> to tensor<?xi8>
  %0 = tensor.pad %loose low[%c1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } {note} : tensor<?xi8> to tensor<?xi8>
  %1 = tensor.pad %t low[%c0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<4xi8> to tensor<?xi8>
  %kept = tensor.pad %t nofold low[0] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<4xi8> to tensor<?xi8>
  %2 = tensor.cast %kept : tensor<?xi8> to tensor<4xi8>
  return %0, %1, %2 : tensor<?xi8>, tensor<?xi8>, tensor<4xi8>
}

// CHECK-LABEL: @pad_of_pad(
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0] -> (s0 + 3)>()[%arg2]
// CHECK-NEXT: %padded = tensor.pad %arg0 low[3] high[%0] {
// CHECK-NEXT: ^bb0(%arg3: index):
// CHECK-NEXT: tensor.yield %arg1 : i8
// CHECK-NEXT: } : tensor<?xi8> to tensor<?xi8>
// CHECK-NEXT: return %padded : tensor<?xi8>
func.func @pad_of_pad(%t: tensor<?xi8>, %x: i8, %n: index) -> tensor<?xi8> {
  %0 = tensor.pad %t low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<?xi8> to tensor<?xi8>
  %1 = tensor.pad %0 low[2] high[3] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<?xi8> to tensor<?xi8>
  return %1 : tensor<?xi8>
}

// CHECK-LABEL: @orthogonal_paddings(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[1, 2] [%arg1, %arg2] [1, 1] : tensor<9x9xi8> to tensor<?x?xi8>
// CHECK-NEXT: %padded = tensor.pad %extracted_slice nofold low[0, 0] high[%arg3, %arg4] {
// CHECK-NEXT: ^bb0(%arg5: index, %arg6: index):
// CHECK-NEXT: tensor.yield %c0_i8 : i8
// CHECK-NEXT: } : tensor<?x?xi8> to tensor<5x3xi8>
// CHECK-NEXT: return %padded : tensor<5x3xi8>
func.func @orthogonal_paddings(%t: tensor<9x9xi8>, %rows: index, %columns: index, %below: index, %right: index) -> tensor<5x3xi8> {
  %zero = arith.constant 0 : i8
  %0 = tensor.extract_slice %t[1, 0] [%rows, 9] [1, 1] : tensor<9x9xi8> to tensor<?x9xi8>
  %1 = tensor.pad %0 low[0, 0] high[%below, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : i8
  } : tensor<?x9xi8> to tensor<5x9xi8>
  %2 = tensor.extract_slice %1[0, 2] [5, %columns] [1, 1] : tensor<5x9xi8> to tensor<5x?xi8>
  %3 = tensor.pad %2 nofold low[0, 0] high[0, %right] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : i8
  } : tensor<5x?xi8> to tensor<5x3xi8>
  return %3 : tensor<5x3xi8>
}

// CHECK-LABEL: @concat(
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<2x?xi8> to tensor<2x5xi8>
// CHECK-NEXT: %concat = tensor.concat dim(0) %cast, %arg1 : (tensor<2x5xi8>, tensor<3x5xi8>) -> tensor<5x5xi8>
// CHECK-NEXT: %cast_0 = tensor.cast %concat : tensor<5x5xi8> to tensor<?x?xi8>
// CHECK-NEXT: %cast_1 = tensor.cast %arg1 : tensor<3x5xi8> to tensor<?x5xi8>
// CHECK-NEXT: return %cast_0, %cast_1 : tensor<?x?xi8>, tensor<?x5xi8>
func.func @concat(%t: tensor<2x?xi8>, %u: tensor<3x5xi8>) -> (tensor<?x?xi8>, tensor<?x5xi8>) {
  %0 = tensor.concat dim(0) %t, %u : (tensor<2x?xi8>, tensor<3x5xi8>) -> tensor<?x?xi8>
  %1 = tensor.concat dim(1) %u : (tensor<3x5xi8>) -> tensor<?x5xi8>
  return %0, %1 : tensor<?x?xi8>, tensor<?x5xi8>
}
