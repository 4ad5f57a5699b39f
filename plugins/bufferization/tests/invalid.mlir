// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected operation name in quotes}}
| %0 = bufferization.alloc_tensor() : tensor<?xf32>

// -----

func.func @f(%t: tensor<?xf32>, %i: index) {
  // expected-error @+1 {{dynamic sizes not needed when copying a tensor}}
  %0 = bufferization.alloc_tensor(%i) copy(%t) : tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @+1 {{expected that `copy` and return type match}}
  %0 = "bufferization.alloc_tensor"(%t) <{operandSegmentSizes = array<i32: 0, 1, 0>}> : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>, %m: memref<2xf32>) {
  // expected-error @+1 {{'writable' must be specified if and only if the destination is of memref type}}
  bufferization.materialize_in_destination %t in %m : (tensor<2xf32>, memref<2xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<2xf32>, %m: memref<3xf32>) {
  // expected-error @+1 {{source/destination shapes are incompatible}}
  bufferization.materialize_in_destination %t in writable %m : (tensor<2xf32>, memref<3xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<2xf32>, %m: memref<f32>) {
  // expected-error @+1 {{rank mismatch between source and destination shape}}
  bufferization.materialize_in_destination %t in writable %m : (tensor<2xf32>, memref<f32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<2xf32>, %m: memref<2xi8>) {
  // expected-error @+1 {{failed to verify that all of {source, dest} have same element type}}
  bufferization.materialize_in_destination %t in writable %m : (tensor<2xf32>, memref<2xi8>) -> ()
  return
}

// -----

func.func @f(%t: tensor<2xf32>, %v: vector<2xf32>) {
  // expected-error @+1 {{'dest' must be a tensor or a memref}}
  bufferization.materialize_in_destination %t in %v : (tensor<2xf32>, vector<2xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @+1 {{tensor 'dest' implies exactly one tensor result}}
  bufferization.materialize_in_destination %t in %t : (tensor<2xf32>, tensor<2xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @+1 {{result and 'dest' types must match}}
  %0 = bufferization.materialize_in_destination %t in %t : (tensor<2xf32>, tensor<2xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @+1 {{'restrict' is valid only for memref destinations}}
  %0 = bufferization.materialize_in_destination %t in restrict %t : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @+1 {{invalid kind of type specified}}
  %0 = bufferization.to_buffer %t : tensor<2xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>, %c: i1) {
  // expected-error @+1 {{must have the same number of conditions as memrefs to deallocate}}
  bufferization.dealloc (%m : memref<2xf32>) if (%c, %c)
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{must have the same number of updated conditions (results) as retained operands}}
  "bufferization.dealloc"(%m) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (memref<2xf32>) -> ()
  return
}

// -----

// expected-error @+1 {{'bufferization.writable' is invalid on external functions}}
func.func private @f(tensor<2xf32> {bufferization.writable = true})

// -----

// expected-error @+1 {{'bufferization.writable' is expected to be a boolean attribute}}
func.func private @f(tensor<2xf32> {bufferization.writable = 3})

// -----

// expected-error @+1 {{invalid value for 'bufferization.access'}}
func.func private @f(tensor<2xf32> {bufferization.access = "execute"})

// -----

// expected-error @+1 {{'bufferization.buffer_layout' is expected to be a memref layout attribute}}
func.func private @f(tensor<2xf32> {bufferization.buffer_layout = "dense"})

// -----

func.func @f() {
  // expected-error @+1 {{attribute 'bufferization.manual_deallocation' can be used only on ops that have an allocation and/or free side effect}}
  %0 = arith.constant {bufferization.manual_deallocation} 1 : i32
  return
}
