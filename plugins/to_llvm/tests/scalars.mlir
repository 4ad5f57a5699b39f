// RUN: dialecta-opt %s --convert-to-llvm --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: llvm.func @integers(%arg0: i32, %arg1: i32, %arg2: i64) -> !llvm.struct<(i32, i1, i64)>
// CHECK: llvm.add %arg0, %arg1 overflow<nsw> : i32
// CHECK: llvm.sdiv exact
// CHECK: llvm.icmp "ule"
// CHECK: llvm.trunc %arg2 : i64 to i32
// CHECK: llvm.intr.uadd.with.overflow
func.func @integers(%a: i32, %b: i32, %n: index) -> (i32, i1, index) {
  %0 = arith.addi %a, %b overflow<nsw> : i32
  %1 = arith.divsi %0, %a exact : i32
  %2 = arith.cmpi ule, %1, %b : i32
  %3 = arith.index_cast %n : index to i32
  %4 = arith.select %2, %3, %1 : i32
  %5 = arith.maxui %4, %a : i32
  %sum, %carry = arith.addui_extended %5, %b : i32, i1
  %low, %high = arith.mulsi_extended %sum, %a : i32
  %6 = arith.index_castui %high : i32 to index
  return %low, %carry, %6 : i32, i1, index
}

// CHECK-LABEL: llvm.func @floats
// CHECK: llvm.fmul %arg0, %arg1 {fastmathFlags = #llvm.fastmath<nnan, ninf>} : f32
// CHECK: llvm.intr.experimental.constrained.fptrunc %{{.*}} tonearest ignore : f64 to f16
// CHECK: llvm.fcmp "une"
func.func @floats(%a: f32, %b: f32, %h: f16) -> i1 {
  %0 = arith.mulf %a, %b fastmath<nnan,ninf> : f32
  %1 = arith.minimumf %0, %a : f32
  %2 = arith.extf %1 : f32 to f64
  %wide = arith.negf %2 fastmath<fast> : f64
  %3 = arith.truncf %wide to_nearest_even : f64 to f16
  %4 = arith.cmpf une, %3, %h : f16
  return %4 : i1
}

// CHECK-LABEL: llvm.func @vectors(%arg0: !llvm.array<2 x vector<4xf32>>
// CHECK-COUNT-2: llvm.fadd {{.*}} : vector<4xf32>
func.func @vectors(%a: vector<2x4xf32>, %b: vector<2x4xf32>) -> vector<2x4xf32> {
  %0 = arith.addf %a, %b : vector<2x4xf32>
  return %0 : vector<2x4xf32>
}

// CHECK-LABEL: llvm.func @branches
// CHECK: llvm.cond_br %arg0 weights([1, 9]), ^bb1(%arg1 : i64), ^bb2
// CHECK: llvm.switch %arg2 : i8, ^bb2 [
// CHECK: llvm.mlir.poison : i64
// CHECK: llvm.unreachable
func.func @branches(%c: i1, %n: index, %k: i8) -> index {
  cf.cond_br %c weights([1, 9]), ^loop(%n : index), ^exit
^loop(%i: index):
  %next = index.add %i, %n
  cf.switch %k : i8, [default: ^exit, 1: ^loop(%next : index), 2: ^never]
^exit:
  %0 = ub.poison : index
  return %0 : index
^never:
  ub.unreachable
}

// CHECK-LABEL: llvm.func @functions
// CHECK: llvm.intr.sqrt
// CHECK: "llvm.intr.ctlz"(%arg1) <{is_zero_poison = false}>
// CHECK: "llvm.intr.is.fpclass"(%{{.*}}) <{bit = 3 : i32}>
func.func @functions(%x: f32, %i: i32) -> i1 {
  %0 = math.rsqrt %x : f32
  %1 = math.ctlz %i : i32
  %2 = math.fpowi %0, %1 : f32, i32
  %3 = math.log1p %2 fastmath<afn> : f32
  %4 = math.isnan %3 : f32
  return %4 : i1
}

// CHECK-LABEL: llvm.func @parts(%arg0: f32, %arg1: !llvm.struct<(f32, f32)>) -> !llvm.struct<(f32, f32)>
// CHECK: llvm.extractvalue %arg1[1]
func.func @parts(%x: f32, %z: complex<f32>) -> complex<f32> {
  %0 = complex.im %z : complex<f32>
  %1 = complex.create %0, %x : complex<f32>
  return %1 : complex<f32>
}
