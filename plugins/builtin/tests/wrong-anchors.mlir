// RUN: not dialecta-opt %s --allow-unregistered-dialect --pass-pipeline="builtin.module(func.func(symbol-dce))" 2>&1 | FileCheck %s --check-prefix=DCE
// RUN: not dialecta-opt %s --allow-unregistered-dialect --pass-pipeline="builtin.module(func.func(inline))" 2>&1 | FileCheck %s --check-prefix=INLINE
// RUN: not dialecta-opt %s --allow-unregistered-dialect --symbol-dce 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not dialecta-opt %s --allow-unregistered-dialect --inline=default-pipeline=nonsense 2>&1 | FileCheck %s --check-prefix=PIPELINE
// DIFFERS: errors name the pass in a note, and mlir-opt ignores a default pipeline that it cannot parse.

// DCE: was scheduled to run under SymbolDCE, but does not define a symbol table
// INLINE: was scheduled to run under the inliner, but does not define a symbol table
// UNKNOWN: operation contains potentially unknown symbol table
// PIPELINE: 'nonsense' does not refer to a registered pass
func.func @f() {
  "demo.scope"() ({}) : () -> ()
  return
}
