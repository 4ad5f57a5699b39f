// RUN: dialecta-opt %s --canonicalize=disable-patterns=call_of_constant | FileCheck %s --check-prefix=WITHOUT
// RUN: dialecta-opt %s --canonicalize=enable-patterns=call_of_constant | FileCheck %s --check-prefix=ONLY
// RUN: not dialecta-opt %s --canonicalize="max-iterations=1 test-convergence" 2>&1 | FileCheck %s --check-prefix=UNFINISHED
// RUN: not dialecta-opt %s --canonicalize=region-simplify=some 2>&1 | FileCheck %s --check-prefix=INVALID
// DIFFERS: patterns go by the names of their Python functions, and a failure says why.

// UNFINISHED: did not converge in 1 rounds
// INVALID: invalid value 'some' for the option 'region-simplify'

// WITHOUT: call_indirect
// WITHOUT-NEXT: return
// ONLY: call @f()
// ONLY-NEXT: cf.br
func.func @f() {
  %f = constant @f : () -> ()
  call_indirect %f() : () -> ()
  cf.br ^next
^next:
  return
}
