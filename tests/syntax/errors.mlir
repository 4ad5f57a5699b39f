// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error @+1 {{expected non-function type}}
"t.a"() : () -> tensor<4x>

// -----

// expected-error @+1 {{vector types must have positive constant sizes}}
"t.a"() : () -> vector<0xf32>

// -----

// expected-error @+1 {{invalid memref element type}}
"t.a"() : () -> memref<2xnone>

// -----

// expected-error @+1 {{expected the number of strides to match the rank}}
"t.a"() : () -> memref<2xf32, strided<[1, 2]>>

// -----

// expected-error @+1 {{integer bitwidth is limited}}
"t.a"() : () -> i16777216

// -----

// expected-error @+1 {{undefined symbol alias id 'missing'}}
"t.a"() : () -> !missing

// -----

// expected-error @+1 {{unbalanced '(' character}}
"t.a"() : () -> !other.open<(a>

// -----

// expected-error @+1 {{dialect 'arith' provides no type parsing hook}}
"t.a"() : () -> !arith.thing

// -----

// expected-error @+1 {{unknown attribute `thing` in dialect `arith`}}
"t.a"() {a = #arith.thing} : () -> ()

// -----

// expected-error @+1 {{integer constant out of range for attribute}}
"t.a"() {a = 256 : i8} : () -> ()

// -----

// expected-error @+1 {{negative integer literal not valid for unsigned integer type}}
"t.a"() {a = -1 : ui8} : () -> ()

// -----

// expected-error @+1 {{floating point value not valid for specified type}}
"t.a"() {a = 1.5 : i8} : () -> ()

// -----

// expected-error @+1 {{hexadecimal float constant out of range for type}}
"t.a"() {a = 0x10000 : f16} : () -> ()

// -----

// expected-error @+1 {{duplicate key 'a' in dictionary attribute}}
"t.a"() {a = 1, a = 2} : () -> ()

// -----

// expected-error @+1 {{unknown escape in string literal}}
"t.a"() {a = "\q"} : () -> ()

// -----

// expected-error @+1 {{inferred shape of elements literal ([2]) does not match type ([3])}}
"t.a"() {a = dense<[1, 2]> : tensor<3xi8>} : () -> ()

// -----

// expected-error @+1 {{ranks are not consistent between elements}}
"t.a"() {a = dense<[[1], 2]> : tensor<2x1xi8>} : () -> ()

// -----

// expected-error @+1 {{elements literal type must have static shape}}
"t.a"() {a = dense<1> : tensor<?xi8>} : () -> ()

// -----

// expected-error @+1 {{elements hex data size is invalid}}
"t.a"() {a = dense<"0x0102"> : tensor<3xi8>} : () -> ()

// -----

// expected-error @+1 {{sparse index #0 is not contained within the value shape}}
"t.a"() {a = sparse<[[5]], [1]> : tensor<2xi8>} : () -> ()

// -----

// expected-error @+1 {{non-affine expression}}
"t.a"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----

// expected-error @+1 {{use of undeclared identifier}}
"t.a"() {a = affine_map<(i) -> (k)>} : () -> ()

// -----

// expected-error @+1 {{use of undeclared SSA value name}}
"t.a"(%x) : (i32) -> ()

// -----

// expected-error @+1 {{expected 0 operand types but had 1}}
"t.a"() : (i32) -> ()

// -----

// expected-error @+1 {{operation defines 1 results but was provided 2 to bind}}
%a, %b = "t.a"() : () -> i32

// -----

// expected-error @+1 {{reference to an undefined block}}
"t.a"() ({ "t.b"()[^nowhere] : () -> () }) : () -> ()

// -----

// expected-error @+1 {{redefinition of block '^a'}}
"t.a"() ({ ^a: "t.b"() : () -> () ^a: }) : () -> ()

// -----

// expected-error @+1 {{entry block of region may not have predecessors}}
"t.a"() ({ ^a: "t.b"()[^a] : () -> () }) : () -> ()

// -----

// expected-error @+1 {{operation location alias was never defined}}
"t.a"() : () -> () loc(#never)

// -----

// expected-error @+1 {{custom op 'arith.adi' is unknown}}
%0 = arith.adi

// -----

// expected-error @+1 {{unregistered operation 'arith.adi' found in dialect ('arith')}}
"arith.adi"() : () -> ()

// -----

// expected-error @+1 {{empty block: expect at least a terminator}}
func.func @f() { ^a: }

// -----

// expected-error @+1 {{block with no terminator}}
func.func @f() { %0 = arith.constant 1 : i8 }

// -----

// expected-error @+1 {{can only contain attributes with dialect-prefixed names}}
module attributes {plain} {}

// -----

// expected-note @+1 {{previously defined here}}
%0 = "t.a"() : () -> i32
// expected-error @+1 {{redefinition of SSA value '%0'}}
%0 = "t.a"() : () -> i32

// -----

// expected-note @below {{prior use here}}
%0 = "t.a"() : () -> i32
"t.b"(%0) : (f32) -> ()
// expected-error-re @above {{expects different type than prior uses: '{{f[0-9]+}}' vs 'i32'}}

// -----

func.func @late() {
  // expected-error @+1 {{operand #0 does not dominate this use}}
  "t.use"(%0) : (i32) -> ()
  // expected-note @+1 {{operand defined here (op in the same block)}}
  %0 = "t.def"() : () -> i32
  return
}
func.func @one_path(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  // expected-note @+1 {{operand defined here (op in the same region)}}
  %0 = "t.def"() : () -> i32
  cf.br ^b
^b:
  // expected-error @+1 {{operand #0 does not dominate this use}}
  "t.use"(%0) : (i32) -> ()
  return
}

// -----

%0 = "t.def"() : () -> i32
// expected-note @+1 {{required by region isolation constraints}}
func.func @captures() -> i32 {
  // expected-error @+1 {{using value defined outside the region}}
  return %0 : i32
}

// -----

// expected-note @+1 {{see existing symbol definition here}}
func.func private @twice()
// expected-error @+1 {{redefinition of symbol named 'twice'}}
func.func private @twice()

// -----

func.func @starts_from_its_own_body() {
  // expected-error @+1 {{operation's operand is unlinked}}
  %0 = affine.for %i = 0 to 4 iter_args(%sum = %next) -> index {
    %next = arith.addi %sum, %i : index
    affine.yield %next : index
  }
  return
}
