// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected operation name in quotes}}
| %0 = memref.alloc() : memref<?xf32>

// -----

func.func @f() {
  // expected-error @+1 {{symbol operand count does not equal memref symbol count: expected 1, got 0}}
  %0 = memref.alloc() : memref<2xf32, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{'memref.alloca' op attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  %0 = memref.alloca() {alignment = 6} : memref<2xf32>
  return
}

// -----

// expected-error @+1 {{requires an ancestor op with AutomaticAllocationScope trait}}
%0 = memref.alloca() : memref<2xf32>

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{missing dimension operand for result type 'memref<?xf32>'}}
  %0 = memref.realloc %m : memref<2xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>, %i: index) {
  // expected-error @+1 {{unnecessary dimension operand for result type 'memref<3xf32>'}}
  %0 = memref.realloc %m(%i) : memref<2xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{different element types specified for source memref type 'memref<2xf32>' and result memref type 'memref<3xi32>'}}
  %0 = memref.realloc %m : memref<2xf32> to memref<3xi32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{different memory spaces specified for source memref type 'memref<2xf32>' and result memref type 'memref<3xf32, 1>'}}
  %0 = memref.realloc %m : memref<2xf32> to memref<3xf32, 1>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{unsupported layout for result memref type 'memref<3xf32, strided<[2]>>'}}
  %0 = memref.realloc %m : memref<2xf32> to memref<3xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<2x2xf32>) {
  // expected-error @+1 {{operand #0 must be 1D memref of any type values, but got 'memref<2x2xf32>'}}
  %0 = memref.realloc %m : memref<2x2xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{incorrect number of indices for load, expected 1 but got 0}}
  %0 = memref.load %m[] : memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{failed to verify that result type matches element type of 'memref'}}
  %0 = "memref.load"(%m) : (memref<f32>) -> i32
  return
}

// -----

func.func @f(%m: memref<2xf32>, %x: f32) {
  // expected-error @+1 {{store index operand count not equal to memref rank}}
  memref.store %x, %m[] : memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>, %n: memref<3xf32>) {
  // expected-error @+1 {{requires the same shape for all operands}}
  memref.copy %m, %n : memref<2xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>, %n: memref<2xi8>) {
  // expected-error @+1 {{requires the same element type for all operands}}
  memref.copy %m, %n : memref<2xf32> to memref<2xi8>
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error @+1 {{with kind 'maxu' expects an integer type}}
  %0 = memref.atomic_rmw maxu %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @f(%m: memref<i8>, %x: i8) {
  // expected-error @+1 {{with kind 'mulf' expects a floating-point type}}
  %0 = memref.atomic_rmw mulf %x, %m[] : (i8, memref<i8>) -> i8
  return
}

// -----

func.func @f(%m: memref<1xi8>, %x: i8) {
  // expected-error @+1 {{expects the number of subscripts to be equal to memref rank}}
  %0 = memref.atomic_rmw addi %x, %m[] : (i8, memref<1xi8>) -> i8
  return
}

// -----

func.func @f(%m: memref<i8>, %x: i8) {
  // expected-error @+1 {{expected single number of entry block arguments}}
  %0 = memref.generic_atomic_rmw %m[] : memref<i8> { memref.atomic_yield %x : i8 }
  return
}

// -----

func.func @f(%m: memref<i8>, %x: i8) {
  // expected-error @+1 {{expected block argument of the same type result type}}
  %0 = memref.generic_atomic_rmw %m[] : memref<i8> { ^bb0(%a: i1): memref.atomic_yield %x : i8 }
  return
}

// -----

func.func @f(%m: memref<i8>, %x: i1) {
  // expected-error @+1 {{types mismatch between yield op: 'i1' and its parent: 'i8'}}
  %0 = memref.generic_atomic_rmw %m[] : memref<i8> { ^bb0(%a: i8): memref.atomic_yield %x : i1 }
  return
}

// -----

func.func @f(%m: memref<i8>) {
  // expected-error @+1 {{body of 'memref.generic_atomic_rmw' should contain only operations with no side effects}}
  %0 = memref.generic_atomic_rmw %m[] : memref<i8> { ^bb0(%a: i8): %b = memref.load %m[] : memref<i8> memref.atomic_yield %b : i8 }
  return
}

// -----

func.func @f(%m: memref<i8>) {
  // expected-error @+1 {{rw specifier has to be 'read' or 'write'}}
  memref.prefetch %m[], both, locality<1>, data : memref<i8>
  return
}

// -----

func.func @f(%m: memref<i8>) {
  // expected-error @+1 {{attribute 'localityHint' failed to satisfy constraint: 32-bit signless integer attribute whose minimum value is 0 whose maximum value is 3}}
  memref.prefetch %m[], read, locality<4>, data : memref<i8>
  return
}

// -----

func.func @f(%m: memref<1xi8>) {
  // expected-error @+1 {{too few indices}}
  memref.prefetch %m[], read, locality<1>, data : memref<1xi8>
  return
}

// -----

func.func @f(%m: memref<i8>) {
  // expected-error @+1 {{expected at least 4 operands}}
  "memref.dma_start"(%m) : (memref<i8>) -> ()
  return
}

// -----

func.func @f(%m: memref<2xi8>, %i: index) {
  // expected-error @+1 {{expected source indices to be of index type}}
  memref.dma_start %m[], %m[%i], %i, %m[%i] : memref<2xi8>, memref<2xi8>, memref<2xi8>
  return
}

// -----

func.func @f(%m: memref<i8>, %i: index) {
  // expected-error @+1 {{expected tag to be of memref type}}
  memref.dma_start %m[], %m[], %i, %i[] : memref<i8>, memref<i8>, index
  return
}

// -----

func.func @f(%m: memref<i8>, %i: index) {
  // expected-error @+1 {{expected two stride related operands}}
  memref.dma_start %m[], %m[], %i, %m[], %i : memref<i8>, memref<i8>, memref<i8>
  return
}

// -----

func.func @f(%m: memref<i8>, %i: index) {
  // expected-error @+1 {{incorrect number of operands}}
  memref.dma_start %m[], %m[], %i, %m[%i] : memref<i8>, memref<i8>, memref<i8>
  return
}

// -----

func.func @f(%m: memref<i8>, %i: index) {
  // expected-error @+1 {{expected tagIndices to have the same number of elements as the tagMemRef rank, expected 0, but got 1}}
  memref.dma_wait %m[%i], %i : memref<i8>
  return
}

// -----

// expected-error @+1 {{type should be static shaped memref, but got 'memref<?xf32>'}}
memref.global @g : memref<?xf32>

// -----

// expected-error @+1 {{initial value should be a unit or elements attribute}}
memref.global @g : memref<2xf32> = "text"

// -----

// expected-error @+1 {{initial value element expected to be of type 'f32', but was of type 'i8'}}
"memref.global"() <{sym_name = "g", type = memref<2xf32>, initial_value = dense<1> : tensor<2xi8>}> : () -> ()

// -----

// expected-error @+1 {{initial value shape expected to be 2 but was 3, 1}}
"memref.global"() <{sym_name = "g", type = memref<2xi8>, initial_value = dense<1> : tensor<3x1xi8>}> : () -> ()

// -----

// expected-error @+1 {{attribute 'type' failed to satisfy constraint: memref type attribute}}
"memref.global"() <{sym_name = "g", type = i8}> : () -> ()

// -----

func.func @f() {
  // expected-error @+1 {{'f' does not reference a valid global memref}}
  %0 = memref.get_global @f : memref<2xf32>
  return
}

// -----

// expected-error @+1 {{result type 'memref<3xf32>' does not match type 'memref<2xf32>' of the global memref @g}}
module { memref.global @g : memref<2xf32> %0 = memref.get_global @g : memref<3xf32> }

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{operand type 'memref<2xf32>' and result type 'memref<2xf32, strided<[2]>>' are cast incompatible}}
  %0 = memref.cast %m : memref<2xf32> to memref<2xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  // expected-error @+1 {{operand type 'memref<*xf32>' and result type 'memref<*xf32>' are cast incompatible}}
  %0 = memref.cast %m : memref<*xf32> to memref<*xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{operand type 'memref<2xf32>' and result type 'memref<?xf32, 1>' are cast incompatible}}
  %0 = memref.memory_space_cast %m : memref<2xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{expected 1 offset values, got 2}}
  %0 = memref.subview %m[0, 0] [1, 1] [1, 1] : memref<8xf32> to memref<1xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{expected mixed sizes rank to match mixed strides rank (2 vs 1) so the rank of the result type is well-formed.}}
  %0 = memref.subview %m[0] [1, 1] [1] : memref<8xf32> to memref<1xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{expected offsets to be non-negative, but got -1}}
  %0 = memref.subview %m[-1] [1] [1] : memref<8xf32> to memref<1xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{expected result type to be 'memref<2xf32, strided<[1]>>' or a rank-reduced version. (mismatch of result sizes), but got 'memref<3xf32>'}}
  %0 = memref.subview %m[0] [2] [1] : memref<8xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{expected result type to be 'memref<2xf32, strided<[1], offset: 1>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2xf32>'}}
  %0 = memref.subview %m[1] [2] [1] : memref<8xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{expected result element type to be 'f32', but got 'memref<2xi32>'}}
  %0 = memref.subview %m[0] [2] [1] : memref<8xf32> to memref<2xi32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{expected result rank to be smaller or equal to the source rank, but got 'memref<1x2xf32>'}}
  %0 = memref.subview %m[0] [2] [1] : memref<8xf32> to memref<1x2xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{different memory spaces specified for base memref type 'memref<8xf32>' and subview memref type 'memref<2xf32, 1>'}}
  %0 = memref.subview %m[0] [2] [1] : memref<8xf32> to memref<2xf32, 1>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{slice along dimension 0 runs out-of-bounds: 8 >= 8}}
  %0 = memref.subview %m[0] [5] [2] : memref<8xf32> to memref<5xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{offset 0 is out-of-bounds: 8 >= 8}}
  %0 = memref.subview %m[8] [1] [1] : memref<8xf32> to memref<1xf32, strided<[1], offset: 8>>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{expected result type with size = 2 instead of 3 in dim = 0}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1] : memref<8xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{expected result type with offset = 1 instead of 0}}
  %0 = memref.reinterpret_cast %m to offset: [1], sizes: [2], strides: [1] : memref<8xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index) {
  // expected-error @+1 {{expected result type with stride = dynamic instead of 1 in dim = 0}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [%i] : memref<8xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{different element types specified for source type 'memref<8xf32>' and result memref type 'memref<2xi32>'}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1] : memref<8xf32> to memref<2xi32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{collapsed dim size (8) must equal reassociation group size (6)}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [2, 3] : memref<8xf32> into memref<2x3xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{invalid output shape provided at pos 0}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [4, 2] : memref<8xf32> into memref<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{expected number of static shape bounds to be equal to the output rank (2) but found 1 inputs instead}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [8] : memref<8xf32> into memref<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{reassociation indices must be contiguous}}
  %0 = memref.expand_shape %m [[1, 0]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{reassociation index 2 is out of bounds}}
  %0 = memref.expand_shape %m [[0, 1, 2]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{expected expanded type to be 'memref<2x4xf32>' but found 'memref<2x4xf32, strided<[1, 2]>>'}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32, strided<[1, 2]>>
  return
}

// -----

func.func @f(%m: memref<1xf32>) {
  // expected-error @+1 {{has source rank 1 and result rank 0. This is not an expansion (1 > 0).}}
  %0 = memref.expand_shape %m [] output_shape [] : memref<1xf32> into memref<f32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  // expected-error @+1 {{collapsed dim (0) must be dynamic if and only if reassociation group is dynamic}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x4xf32> into memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  // expected-error @+1 {{expanded rank (2) inconsistent with number of reassociation indices (1)}}
  %0 = memref.collapse_shape %m [[0]] : memref<2x4xf32> into memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  // expected-error @+1 {{rank 0 memrefs can only be extended/collapsed with/from ones}}
  %0 = memref.collapse_shape %m [] : memref<2x4xf32> into memref<f32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  // expected-error @+1 {{invalid number of reassociation groups: found 2, expected 1}}
  %0 = memref.collapse_shape %m [[0], [1]] : memref<2x4xf32> into memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32, strided<[5, 1]>>) {
  // expected-error @+1 {{invalid source layout map or collapsing non-contiguous dims}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x4xf32, strided<[5, 1]>> into memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %s: memref<2xi32>) {
  // expected-error @+1 {{length of shape operand differs from the result's memref rank}}
  %0 = memref.reshape %m(%s) : (memref<8xf32>, memref<2xi32>) -> memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %s: memref<?xi32>) {
  // expected-error @+1 {{cannot use shape operand with dynamic length to reshape to statically-ranked memref type}}
  %0 = memref.reshape %m(%s) : (memref<8xf32>, memref<?xi32>) -> memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  // expected-error @+1 {{expected a permutation map}}
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<2x4xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  // expected-error @+1 {{result type 'memref<4x2xf32>' is not equivalent to the canonical transposed input type 'memref<4x2xf32, affine_map<(d0, d1) -> (d0 + d1 * 4)>>'}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<2x4xf32> to memref<4x2xf32>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %i: index) {
  // expected-error @+1 {{incorrect number of dynamic sizes, has 1, expected 0}}
  %0 = memref.view %m[%i][%i] : memref<8xi8> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %i: index) {
  // expected-error @+1 {{different memory spaces specified for base memref type 'memref<8xi8>' and view memref type 'memref<2xf32, 1>'}}
  %0 = memref.view %m[%i][] : memref<8xi8> to memref<2xf32, 1>
  return
}

// -----

func.func @f(%m: memref<8xi16>, %i: index) {
  // expected-error @+1 {{operand #0 must be 1D memref of 8-bit signless integer values, but got 'memref<8xi16>'}}
  %0 = memref.view %m[%i][] : memref<8xi16> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<f32>, %i: index) {
  // expected-error @+1 {{operand #0 must be unranked.memref of any type values or non-0-ranked.memref of any type values, but got 'memref<f32>'}}
  %0 = memref.dim %m, %i : memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{alignment must be power of 2}}
  %0 = memref.assume_alignment %m, 12 : memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{result #0 must be strided memref of any type values of rank 0, but got 'memref<1xf32>'}}
  %0:2 = memref.extract_strided_metadata %m : memref<f32> -> memref<1xf32>, index
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected at least one operand}}
  "memref.distinct_objects"() : () -> ()
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{operand types and result types must match}}
  %0 = "memref.distinct_objects"(%m) : (memref<f32>) -> memref<i32>
  return
}
