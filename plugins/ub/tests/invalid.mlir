// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{must be the last operation in the parent block}}
  ub.unreachable
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{requires zero operands}}
  %0 = "ub.poison"(%x) : (i32) -> i32
  return
}
