// RUN: dialecta-opt %s --split-input-file --verify-diagnostics
// DIFFERS: mlir-opt adds a second error when result types cannot be inferred

func.func @f(%a: !shape.shape) {
  // expected-error @below {{must be of type `size` to propagate them}}
  shape.rank %a : !shape.shape -> index
  return
}

// -----

func.func @f(%a: tensor<2xindex>, %b: tensor<3xindex>) {
  // expected-error @below {{unequal shape cardinality}}
  shape.meet %a, %b : tensor<2xindex>, tensor<3xindex> -> tensor<2xindex>
  return
}

// -----

func.func @f() {
  // expected-error @below {{are incompatible with return type}}
  shape.const_shape [1] : tensor<2xindex>
  return
}

// -----

func.func @f(%a: !shape.shape) {
  // expected-error @below {{body is expected to have 2 arguments}}
  shape.reduce(%a) : !shape.shape {
    shape.yield
  }
  return
}
