// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{'missing' does not reference a valid function}}
  call @missing() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{reference to undefined function 'missing'}}
  %0 = constant @missing : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{reference to function with mismatched type}}
  %0 = constant @f : (i32) -> ()
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{incorrect number of operands for callee}}
  call @f() : () -> ()
  return
}

// -----

func.func @f(%x: i32, %y: f32) {
  // expected-error @below {{operand type mismatch: expected operand type 'i32', but provided 'f32' for operand number 0}}
  call @f(%y, %y) : (f32, f32) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{incorrect number of results for callee}}
  %0 = call @f() : () -> i32
  return
}

// -----

func.func @f() -> i32 {
// expected-error @below {{result type mismatch at index 0}}
// expected-note @below {{op result types: 'f32'}}
// expected-note @below {{function result types: 'i32'}}
  %0 = call @f() : () -> f32
  ub.unreachable
}

// -----

func.func @f() -> i32 {
// expected-error @below {{has 0 operands, but enclosing function (@f) returns 1}}
  return
}

// -----

func.func @f(%x: f32) -> i32 {
// expected-error @below {{type of return operand 0 ('f32') doesn't match function result type ('i32') in function @f}}
  return %x : f32
}

// -----

// expected-error @below {{expects parent op 'func.func'}}
func.return

// -----

// expected-error @below {{symbol declaration cannot have public visibility}}
func.func @declared()

// -----

// expected-error @below {{arguments may only have dialect attributes}}
func.func private @f(i32 {plain})

// -----

// expected-error @below {{results may only have dialect attributes}}
func.func private @f() -> (i32 {plain})

// -----

// expected-error @below {{'func.func' expected non-empty function body}}
func.func @f() {}

// -----

func.func @f(%f: (i32) -> (), %x: f32) {
  // expected-error @below {{failed to verify that callee input types match argument types}}
  "func.call_indirect"(%f, %x) : ((i32) -> (), f32) -> ()
  return
}

// -----

// expected-error @below {{entry block must have 1 arguments to match function signature}}
"func.func"() <{sym_name = "f", function_type = (i32) -> ()}> ({
  func.return
}) : () -> ()
