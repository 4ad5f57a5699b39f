// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: i32) {
  // expected-error @below {{branch has 1 operands for successor #0, but target block has 0}}
  cf.br ^a(%x : i32)
^a:
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{type mismatch for bb argument #0 of successor #0}}
  cf.br ^a(%x : i32)
^a(%y: f32):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{expects number of branch weights to match number of successors: 1 vs 2}}
  cf.cond_br %c weights([1]), ^a, ^a
^a:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{branch weights cannot all be zero}}
  cf.cond_br %c weights([0, 0]), ^a, ^a
^a:
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'cf.switch' invalid kind of type specified: expected builtin.integer, but found 'f32'}}
  cf.switch %x : f32, [default: ^a]
^a:
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{'cf.switch' expected 'default'}}
  cf.switch %x : i32, [1: ^a]
^a:
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{'flag' type ('i32') should match case value type ('i8')}}
  "cf.switch"(%x)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^a:
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{number of case values (2) should match number of case destinations (1)}}
  "cf.switch"(%x)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^a:
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{operand #0 must be 1-bit signless integer, but got 'i32'}}
  "cf.assert"(%x) <{msg = "m"}> : (i32) -> ()
  return
}
