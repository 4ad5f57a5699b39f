// RUN: dialecta-opt %s --convert-to-llvm --split-input-file --verify-diagnostics
// DIFFERS: upstream words these errors otherwise, or builds invalid IR

// expected-note @below {{by this symbol}}
func.func private @malloc(f32)
func.func @f() {
  // expected-error @below {{is lowered to a call to 'malloc' of type '!llvm.func<ptr (i64)>', but that name is taken}}
  %0 = memref.alloc() : memref<f32>
  return
}

// -----

// expected-error @below {{needs the name '_mlir_ciface_f' for its C interface, but that is taken}}
func.func private @f() attributes {llvm.emit_c_interface}
// expected-note @below {{by this symbol}}
func.func private @_mlir_ciface_f()

// -----

// expected-error @below {{C interface for variadic functions is not supported yet.}}
func.func private @f(i32) attributes {llvm.emit_c_interface, func.varargs = true}

// -----

// expected-error @below {{has an 'llvm.linkage' that is not a linkage attribute}}
func.func private @f() attributes {llvm.linkage = 3}

// -----

// A reference to a function that is not lowered stays too.
func.func private @tensors(tensor<2xf32>)
func.func @f() {
  %0 = constant @tensors : (tensor<2xf32>) -> ()
  return
}

// -----

// So do functions with types that LLVM cannot pass or return.
func.func private @parameter(!llvm.void)
func.func private @result() -> !llvm.label
func.func private @results() -> (i32, !llvm.token)

// -----

func.func @f(%x: vector<200x200x2xf32>) {
  // expected-error @below {{would be lowered to one op for each of 40000 rows, and the limit is 16384}}
  %0 = arith.negf %x : vector<200x200x2xf32>
  return
}
