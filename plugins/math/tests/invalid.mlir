// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: i32) {
  // expected-error @below {{operand #0 must be floating-point-like, but got 'i32'}}
  %0 = math.exp %x : i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = math.ctpop %x : f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{operand #1 must be signless-integer-like, but got 'f32'}}
  %0 = math.fpowi %x, %x : f32, f32
  return
}

// -----

func.func @f(%x: vector<2xf32>, %n: i32) {
  // expected-error @below {{requires the same shape for all operands and results}}
  %0 = math.fpowi %x, %n : vector<2xf32>, i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{requires the same type for all operands and results}}
  %0 = "math.sqrt"(%x) : (f32) -> f64
  return
}

// -----

func.func @f(%x: vector<2xf32>) {
  // expected-error @below {{failed to verify that result type has i1 element type and same shape as operands}}
  %0 = "math.isnan"(%x) : (vector<2xf32>) -> i1
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{expected 3 operands, but found 2}}
  %0 = "math.fma"(%x, %x) : (f32, f32) -> f32
  return
}
