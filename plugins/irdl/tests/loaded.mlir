// RUN: dialecta-opt %s --irdl-file=%S/geo.irdl --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: func.func @valid(%arg0: !geo.point<i8>, %arg1: !geo.origin)
func.func @valid(%p: !geo<point<i8>>, %o: !geo.origin<>) {
  // CHECK: "geo.length"(%arg0, %arg0)
  %0 = "geo.length"(%p, %p) : (!geo.point<i8>, !geo.point<i8>) -> i8
  // CHECK: span = #geo.span<"a", 4 : i64>
  %1 = "geo.sweep"() ({
  ^entry(%x: f32):
    ub.unreachable
  }) {span = #geo.span<"a", 4>, resultSegmentSizes = array<i32: 1, 0>} : () -> f32
  return
}

// -----

// expected-error @+1 {{'f64' does not satisfy the constraint}}
func.func private @f(!geo.point<f64>)

// -----

// expected-error @+1 {{expected 1 type arguments, but had 0}}
func.func private @f() -> !geo.point

// -----

// expected-error @+1 {{expected dynamic type}}
func.func private @f(!geo.line)

// -----

// expected-error @+1 {{expected base attribute 'builtin.integer' but got 'builtin.string'}}
module attributes {a.b = #geo.span<1, "a">} {}

// -----

func.func @f(%p: !geo.point<i8>) {
  // expected-error @+1 {{expected 'i8' but got 'f32'}}
  %0 = "geo.length"(%p) : (!geo.point<i8>) -> f32
  return
}

// -----

// expected-error @+1 {{op expects at least 1 operands, but got 0}}
%0 = "geo.length"() : () -> f32

// -----

// expected-error @+1 {{extensible Dialects don't support properties}}
"geo.sweep"() <{span = #geo.span<1, 2>}> : () -> ()

// -----

// expected-error @+2 {{'resultSegmentSizes' attribute is expected but not provided}}
// expected-error @+1 {{unexpected number of regions: expected 1 but got 0}}
"geo.sweep"() : () -> ()

// -----

// expected-note @+1 {{see the operation}}
%0 = "geo.sweep"() ({
// expected-error @+1 {{expected 'f32' but got 'i1'}}
^entry(%x: i1):
  ub.unreachable
}) {span = #geo.span<1, 2>, resultSegmentSizes = array<i32: 0, 1>} : () -> f32
