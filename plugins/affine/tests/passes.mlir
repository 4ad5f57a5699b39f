// RUN: dialecta-opt %s --loop-invariant-code-motion | FileCheck %s --check-prefix=HOIST
// RUN: dialecta-opt %s --sccp | FileCheck %s --check-prefix=SCCP
// RUN: dialecta-opt %s --inline | FileCheck %s --check-prefix=INLINE

// HOIST-LABEL: func @invariant
// HOIST-NEXT: affine.apply
// HOIST-NEXT: affine.for
// HOIST-NEXT: affine.load
func.func @invariant(%m: memref<?xindex>, %n: index) {
  affine.for %i = 0 to 4 {
    %0 = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%n]
    %1 = affine.load %m[%0] : memref<?xindex>
    affine.store %1, %m[%i] : memref<?xindex>
  }
  return
}

// SCCP-LABEL: func @one_trip
// SCCP: return %c6_i8
func.func @one_trip() -> i8 {
  %three = arith.constant 3 : i8
  %0 = affine.for %i = 0 to 1 iter_args(%x = %three) -> i8 {
    %1 = arith.addi %x, %x : i8
    affine.yield %1 : i8
  }
  return %0 : i8
}

func.func @clear(%m: memref<?xi8>) {
  %zero = arith.constant 0 : i8
  affine.for %i = 0 to 4 {
    affine.store %zero, %m[%i] : memref<?xi8>
  }
  return
}

func.func @set(%m: memref<?xi8>, %n: index, %x: i8) {
  affine.store %x, %m[symbol(%n)] : memref<?xi8>
  return
}

// INLINE-LABEL: func @caller
// INLINE-NOT: call
// INLINE: affine.store %arg2, %arg0[symbol(%arg1)]
// INLINE-NEXT: call @clear
func.func @caller(%m: memref<?xi8>, %n: index, %x: i8) {
  call @clear(%m) : (memref<?xi8>) -> ()
  affine.for %i = 0 to 4 {
    func.call @set(%m, %n, %x) : (memref<?xi8>, index, i8) -> ()
    func.call @clear(%m) : (memref<?xi8>) -> ()
  }
  return
}
