// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{can only contain attributes with dialect-prefixed names, found: 'level'}}
module attributes {level = 2} {}

// -----

// expected-error @below {{region should have no arguments}}
"builtin.module"() ({
^entry(%x: i32):
}) : () -> ()

// -----

// expected-error @below {{region #0}}
"builtin.module"() ({
^first:
^second:
}) : () -> ()

// -----

// expected-error @below {{requires zero results}}
%0 = "builtin.module"() ({
^entry:
}) : () -> i32

// -----

// expected-note @below {{see existing symbol definition here}}
module @twice {}
// expected-error @below {{redefinition of symbol named 'twice'}}
module @twice {}

// -----

// expected-error @below {{visibility expected to be one of ["public", "private", "nested"], but got "secret"}}
module @m attributes {sym_visibility = "secret"} {}

// -----

%outside = unrealized_conversion_cast to i32
// expected-note @below {{required by region isolation constraints}}
"builtin.module"() ({
  // expected-error @below {{using value defined outside the region}}
  %0 = builtin.unrealized_conversion_cast %outside : i32 to i64
}) : () -> ()

// -----

// expected-error @below {{expected at least one result for cast operation}}
"builtin.unrealized_conversion_cast"() : () -> ()
