// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{mismatch in number of loop-carried values and defined values}}
  scf.for %i = %n to %n step %n iter_args(%a = %n) -> (index, index) {}
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{different number of region iter_args and yielded values: 1 != 2}}
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %n) -> index { scf.yield %a, %a : index, index }
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{0-th region iter_arg and 0-th yielded value have different type}}
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %n) -> index { scf.yield %c : i1 }
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{different number of inits and region iter_args}}
  "scf.for"(%n, %n, %n) ({ scf.yield }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{expected induction variable to be same type as bounds and step}}
  "scf.for"(%n, %n, %n) ({ ^bb0(%i: i1): scf.yield }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{must have an else block if defining values}}
  %0 = scf.if %c -> i1 { scf.yield %c : i1 }
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-note @+2 {{terminator here}}
  // expected-error @+1 {{expects the 'before' region to terminate with 'scf.condition'}}
  scf.while : () -> () { scf.yield } do { scf.yield }
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{expected as many input types as operands (expected 1 got 0)}}
  scf.while (%a = %n) : () -> () { scf.condition(%c) } do { scf.yield }
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{has duplicate case value: 2}}
  scf.index_switch %n case 2 { scf.yield } case 2 { scf.yield } default {}
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-note @+2 {{default region returns 'i1' here}}
  // expected-error @+1 {{expected result #0 of each region to be 'index'}}
  %0 = scf.index_switch %n -> index default { scf.yield %c : i1 }
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{region needs to have at least one block}}
  scf.execute_region {}
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{expected 2 operands}}
  scf.parallel (%i, %j) = (%n) to (%n) step (%n) {}
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{needs at least one tuple element}}
  scf.parallel () = () to () step () {}
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{to be the same as number of reductions: 0}}
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {}
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{must have type 'i1' (the type of the reduction inputs)}}
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%c) -> i1 { scf.reduce(%c : i1) { ^bb0(%a: i1, %b: i1): scf.reduce.return %n : index } }
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{expected 2 upper bound values, got 1}}
  scf.forall (%i, %j) in (4) {}
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{Device Mapping array attribute}}
  scf.forall (%i) in (4) {} {mapping = [0]}
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{expected only ParallelCombiningOpInterface ops}}
  scf.forall (%i) in (4) { scf.forall.in_parallel { %0 = arith.addi %n, %n : index } }
  return
}

// -----

func.func @f(%n: index, %c: i1) {
  // expected-error @+1 {{expects parent op 'scf.while'}}
  scf.execute_region { scf.condition(%c) }
  return
}
