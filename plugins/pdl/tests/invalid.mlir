// RUN: dialecta-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

// expected-error @below {{invalid 'pdl' type: `thing'}}
func.func private @f(!pdl.range<thing>)

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.apply_native_constraint' op expected at least one argument}}
  "pdl.apply_native_constraint"() {name = "c"} : () -> ()
  rewrite %root with "done"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.apply_native_constraint' op returning an operation from a constraint is not supported}}
  %0 = apply_native_constraint "c"(%root : !pdl.operation) : !pdl.operation
  rewrite %root with "done"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  rewrite %root {
    // expected-error @below {{'pdl.apply_native_rewrite' op expected at least one argument or result}}
    "pdl.apply_native_rewrite"() {name = "r"} : () -> ()
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  %t = type
  // expected-error @below {{'pdl.attribute' op expected only one of [`type`, `value`] to be set}}
  %a = attribute : %t = 1
  rewrite %root with "done"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.attribute' op expected a bindable user when defined in the matcher body of a `pdl.pattern`}}
  %a = attribute
  rewrite %root with "done"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  rewrite %root {
    // expected-error @below {{'pdl.attribute' op expected constant value when specified within a `pdl.rewrite`}}
    %a = attribute
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.operand' op expected a bindable user when defined in the matcher body of a `pdl.pattern`}}
  %v = operand
  rewrite %root with "done"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.operands' op expected a bindable user when defined in the matcher body of a `pdl.pattern`}}
  %v = operands
  rewrite %root with "done"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.type' op expected a bindable user when defined in the matcher body of a `pdl.pattern`}}
  %t = type
  rewrite %root with "done"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.types' op expected a bindable user when defined in the matcher body of a `pdl.pattern`}}
  %t = types
  rewrite %root with "done"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.operation' op expected a bindable user when defined in the matcher body of a `pdl.pattern`}}
  %other = operation
  %r = result 0 of %other
  rewrite %root with "done"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.erase' op expects parent op 'pdl.rewrite'}}
  erase %root
  rewrite %root with "done"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  rewrite %root {
    // expected-error @below {{'pdl.operand' op expects parent op 'pdl.pattern'}}
    %v = operand
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  rewrite %root {
    // expected-error @below {{'pdl.operation' op must have an operation name when nested within a `pdl.rewrite`}}
    %new = operation
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.operation' op expected the same number of attribute values and attribute names, got 1 names}}
  %0 = "pdl.operation"() {attributeValueNames = ["a"], operandSegmentSizes = array<i32: 0, 0, 0>} : () -> !pdl.operation
  rewrite %root with "done"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  rewrite %root {
    %t = type
    // expected-error @below {{'pdl.operation' op must have inferable or constrained result types when nested within `pdl.rewrite`}}
    // expected-note @below {{result type #0 was not constrained}}
    %new = operation "builtin.unrealized_conversion_cast" -> (%t : !pdl.type)
  }
}

// -----

func.func private @loads_func()
pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  rewrite %root {
    // expected-error @below {{'pdl.operation' op must have inferable or constrained result types when nested within `pdl.rewrite`}}
    // expected-note @below {{operation is created in a non-inferrable context, but 'func.constant' does not implement}}
    %new = operation "func.constant"
  }
}

// -----

// expected-error @below {{'pdl.pattern' op expected body to terminate with `pdl.rewrite`}}
pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-note @below {{see terminator defined here}}
  "toy.end"(%root) : (!pdl.operation) -> ()
}

// -----

// expected-error @below {{'pdl.pattern' op expected only `pdl` operations within the pattern body}}
pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-note @below {{see non-`pdl` operation defined here}}
  "toy.other"() : () -> ()
  rewrite %root with "done"
}

// -----

// expected-error @below {{'pdl.pattern' op the pattern must contain at least one `pdl.operation`}}
pdl.pattern : benefit(1) {
  rewrite with "r"
}

// -----

// expected-error @below {{'pdl.pattern' op the operations must form a connected component}}
pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-note @below {{see a disconnected value / operation here}}
  %other = operation
  rewrite %root with "r"(%other : !pdl.operation)
}

// -----

// expected-error @below {{'pdl.pattern' op attribute 'benefit' failed to satisfy constraint: 16-bit signless integer}}
pdl.pattern : benefit(-1) {
  %root = operation
  rewrite %root with "r"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  rewrite %root {
    %t = type : i32
    %v = result 0 of %root
    // expected-error @below {{'pdl.range' op expected operand to have element type '!pdl.value', but got '!pdl.type'}}
    %r = range %v, %t : !pdl.value, !pdl.type
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  rewrite %root {
    %v = result 0 of %root
    // expected-error @below {{'pdl.replace' op expected no replacement values to be provided when the replacement operation is}}
    replace %root with (%v : !pdl.value) %root
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.results' op expected `pdl.range<value>` result type when no index is specified, but got:}}
  %0 = "pdl.results"(%root) : (!pdl.operation) -> !pdl.value
  rewrite %root with "done"
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.rewrite' op expected rewrite region to be non-empty if external name is not specified}}
  rewrite %root
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.rewrite' op expected rewrite region to be empty when rewrite is external}}
  rewrite %root with "r" {
    erase %root
  }
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{'pdl.rewrite' op expected no external arguments when the rewrite is specified inline}}
  "pdl.rewrite"(%root, %root) ({
  ^bb0:
  }) {operandSegmentSizes = array<i32: 1, 1>} : (!pdl.operation, !pdl.operation) -> ()
}

// -----

pdl.pattern : benefit(1) {
  %root = operation "toy.op"
  // expected-error @below {{expected rewrite region to be non-empty}}
  rewrite %root {
  }
}
