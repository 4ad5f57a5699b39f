// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: f32) {
  // expected-error @below {{operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = arith.addi %x, %x : f32
  return
}

// -----

func.func @f(%x: si32) {
  // expected-error @below {{operand #0 must be signless-integer-like, but got 'si32'}}
  %0 = arith.andi %x, %x : si32
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{operand #0 must be floating-point-like, but got 'i32'}}
  %0 = arith.mulf %x, %x : i32
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{requires the same type for all operands and results}}
  %0 = "arith.subi"(%x, %x) : (i32, i32) -> i64
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{expected 2 operands, but found 1}}
  %0 = "arith.addi"(%x) : (i32) -> i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{integer return type must be signless}}
  %0 = arith.constant 1 : si32
  return
}

// -----

func.func @f() {
  // expected-error @below {{value must be an integer, float, or elements attribute}}
  %0 = arith.constant "text" : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{intializing scalable vectors with elements attribute is not supported unless it's a vector splat}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{failed to verify that all of {value, result} have same type}}
  %0 = "arith.constant"() <{value = 1 : i8}> : () -> i32
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{operand type 'i32' and result type 'i32' are cast incompatible}}
  %0 = arith.extsi %x : i32 to i32
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @below {{operand #0 must be signless-fixed-width-integer-like, but got 'index'}}
  %0 = arith.extui %x : index to i64
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{operand type 'i8' and result type 'i32' are cast incompatible}}
  %0 = arith.trunci %x : i8 to i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{operand type 'f32' and result type 'f16' are cast incompatible}}
  %0 = arith.extf %x : f32 to f16
  return
}

// -----

func.func @f(%x: f16) {
  // expected-error @below {{operand type 'f16' and result type 'bf16' are cast incompatible}}
  %0 = arith.truncf %x : f16 to bf16
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = arith.index_cast %x : i32 to i64
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{operand type 'i32' and result type 'f64' are cast incompatible}}
  %0 = arith.bitcast %x : i32 to f64
  return
}

// -----

func.func @f(%x: tensor<?xi32>) {
  // expected-error @below {{failed to verify that input and output have the same tensor dimensions}}
  %0 = arith.sitofp %x : tensor<?xi32> to tensor<2xf32>
  return
}

// -----

func.func @f(%x: vector<2xi8>) {
  // expected-error @below {{requires the same shape for all operands and results}}
  %0 = arith.extsi %x : vector<2xi8> to vector<3xi32>
  return
}

// -----

func.func @f(%x: vector<[2]xi8>) {
  // expected-error @below {{requires the same shape for all operands and results}}
  %0 = arith.extsi %x : vector<[2]xi8> to vector<2xi32>
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{result #1 must be bool-like, but got 'i32'}}
  %0:2 = arith.addui_extended %x, %x : i32, i32
  return
}

// -----

func.func @f(%x: vector<2xi32>) {
  // expected-error @below {{if an operand is non-scalar, then all results must be non-scalar}}
  %0:2 = arith.addui_extended %x, %x : vector<2xi32>, i1
  return
}

// -----

func.func @f(%x: vector<2xi32>) {
  // expected-error @below {{failed to verify that result type has i1 element type and same shape as operands}}
  %0 = "arith.cmpi"(%x, %x) <{predicate = 0}> : (vector<2xi32>, vector<2xi32>) -> i1
  return
}

// -----

func.func @f(%c: tensor<?xi1>, %x: tensor<3xi32>) {
  // expected-error @below {{failed to verify that condition is signless i1 or has matching shape}}
  %0 = arith.select %c, %x, %x : tensor<?xi1>, tensor<3xi32>
  return
}

// -----

func.func @f(%c: i1, %x: i32) {
  // expected-error @below {{failed to verify that all of {true_value, false_value, result} have same type}}
  %0 = "arith.select"(%c, %c, %x) : (i1, i1, i32) -> i32
  return
}
