// RUN: dialecta-opt %s --one-shot-bufferize=bufferize-function-boundaries --split-input-file --verify-diagnostics \
// RUN:   --allow-unregistered-dialect
// DIFFERS: mlir-opt adds a second error for memory spaces that disagree.

func.func @unknown(%t: tensor<2xi8>) {
  // expected-error @+1 {{op was not bufferized}}
  "other.use"(%t) : (tensor<2xi8>) -> ()
  return
}

// -----

func.func @new_buffer_in_loop(%a: tensor<2xi8>, %b: tensor<2xi8>, %n: index) -> tensor<2xi8> {
  %0 = scf.for %i = %n to %n step %n iter_args(%carried = %a) -> tensor<2xi8> {
    // expected-error @+1 {{Yield operand #0 is not equivalent to the corresponding iter bbArg}}
    scf.yield %b : tensor<2xi8>
  }
  return %0 : tensor<2xi8>
}

// -----

func.func @unrestricted(%m: memref<2xi8>) -> tensor<2xi8> {
  // expected-error @+1 {{to_tensor ops without `restrict` are not supported}}
  %0 = bufferization.to_tensor %m : memref<2xi8> to tensor<2xi8>
  return %0 : tensor<2xi8>
}

// -----

func.func @destination_is_read(%a: tensor<2xi8>, %b: tensor<2xi8>) -> (tensor<2xi8>, tensor<2xi8>) {
  // expected-error @+1 {{cannot avoid RaW conflict}}
  %0 = bufferization.materialize_in_destination %a in %b : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  return %0, %b : tensor<2xi8>, tensor<2xi8>
}

// -----

func.func @destination_is_constant(%a: tensor<2xi8>) -> tensor<2xi8> {
  %b = arith.constant dense<0> : tensor<2xi8>
  // expected-error @+1 {{would write to read-only buffer}}
  %0 = bufferization.materialize_in_destination %a in %b : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}

// -----

func.func @two_memory_spaces(%a: tensor<2xi8>, %c: i1) -> tensor<2xi8> {
  %b = bufferization.alloc_tensor() {memory_space = 1} : tensor<2xi8>
  // expected-error @+1 {{inconsistent memory space}}
  %0 = scf.if %c -> tensor<2xi8> {
    scf.yield %a : tensor<2xi8>
  } else {
    scf.yield %b : tensor<2xi8>
  }
  return %0 : tensor<2xi8>
}
