// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: i32) {
  // expected-error @below {{operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = index.casts %x : i32 to i64
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @below {{operand type 'index' and result type 'index' are cast incompatible}}
  %0 = index.castu %x : index to index
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{operand #0 must be integer or index, but got 'f32'}}
  %0 = index.casts %x : f32 to index
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{operand #0 must be index, but got 'i32'}}
  %0 = "index.add"(%x, %x) : (i32, i32) -> index
  return
}

// -----

func.func @f() {
  // expected-error @below {{attribute 'value' failed to satisfy constraint: index attribute}}
  %0 = "index.constant"() <{value = 1 : i32}> : () -> index
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @below {{requires attribute 'pred'}}
  %0 = "index.cmp"(%x, %x) : (index, index) -> i1
  return
}
