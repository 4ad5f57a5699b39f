// RUN: dialecta-opt %s --arith-expand=include-bf16 | FileCheck %s

func.func @ceildivui(%x: vector<2xi32>, %y: vector<2xi32>) -> vector<2xi32> {
  %r0 = arith.ceildivui %x, %y : vector<2xi32>
  return %r0 : vector<2xi32>
}
// CHECK-LABEL: func @ceildivui(
// CHECK-NEXT: %cst = arith.constant dense<0> : vector<2xi32>
// CHECK-NEXT: %0 = arith.cmpi eq, %arg0, %cst : vector<2xi32>
// CHECK-NEXT: %cst_0 = arith.constant dense<1> : vector<2xi32>
// CHECK-NEXT: %1 = arith.subi %arg0, %cst_0 : vector<2xi32>
// CHECK-NEXT: %2 = arith.divui %1, %arg1 : vector<2xi32>
// CHECK-NEXT: %3 = arith.addi %2, %cst_0 : vector<2xi32>
// CHECK-NEXT: %4 = arith.select %0, %cst, %3 : vector<2xi1>, vector<2xi32>
// CHECK-NEXT: return %4 : vector<2xi32>

func.func @ceildivsi(%x: vector<2xi32>, %y: vector<2xi32>) -> vector<2xi32> {
  %r0 = arith.ceildivsi %x, %y : vector<2xi32>
  return %r0 : vector<2xi32>
}
// CHECK-LABEL: func @ceildivsi(
// CHECK-NEXT: %cst = arith.constant dense<0> : vector<2xi32>
// CHECK-NEXT: %cst_0 = arith.constant dense<1> : vector<2xi32>
// CHECK-NEXT: %0 = arith.divsi %arg0, %arg1 : vector<2xi32>
// CHECK-NEXT: %1 = arith.muli %0, %arg1 : vector<2xi32>
// CHECK-NEXT: %2 = arith.cmpi ne, %arg0, %1 : vector<2xi32>
// CHECK-NEXT: %3 = arith.cmpi slt, %arg0, %cst : vector<2xi32>
// CHECK-NEXT: %4 = arith.cmpi slt, %arg1, %cst : vector<2xi32>
// CHECK-NEXT: %5 = arith.cmpi eq, %3, %4 : vector<2xi1>
// CHECK-NEXT: %6 = arith.andi %2, %5 : vector<2xi1>
// CHECK-NEXT: %7 = arith.addi %0, %cst_0 : vector<2xi32>
// CHECK-NEXT: %8 = arith.select %6, %7, %0 : vector<2xi1>, vector<2xi32>
// CHECK-NEXT: return %8 : vector<2xi32>

func.func @floordivsi(%x: vector<2xi32>, %y: vector<2xi32>) -> vector<2xi32> {
  %r0 = arith.floordivsi %x, %y : vector<2xi32>
  return %r0 : vector<2xi32>
}
// CHECK-LABEL: func @floordivsi(
// CHECK-NEXT: %0 = arith.divsi %arg0, %arg1 : vector<2xi32>
// CHECK-NEXT: %1 = arith.muli %0, %arg1 : vector<2xi32>
// CHECK-NEXT: %2 = arith.cmpi ne, %arg0, %1 : vector<2xi32>
// CHECK-NEXT: %cst = arith.constant dense<0> : vector<2xi32>
// CHECK-NEXT: %3 = arith.cmpi slt, %arg0, %cst : vector<2xi32>
// CHECK-NEXT: %4 = arith.cmpi slt, %arg1, %cst : vector<2xi32>
// CHECK-NEXT: %5 = arith.cmpi ne, %3, %4 : vector<2xi1>
// CHECK-NEXT: %6 = arith.andi %2, %5 : vector<2xi1>
// CHECK-NEXT: %cst_0 = arith.constant dense<-1> : vector<2xi32>
// CHECK-NEXT: %7 = arith.addi %0, %cst_0 : vector<2xi32>
// CHECK-NEXT: %8 = arith.select %6, %7, %0 : vector<2xi1>, vector<2xi32>
// CHECK-NEXT: return %8 : vector<2xi32>

func.func @maxsi(%x: vector<2xi32>, %y: vector<2xi32>) -> vector<2xi32> {
  %r0 = arith.maxsi %x, %y : vector<2xi32>
  return %r0 : vector<2xi32>
}
// CHECK-LABEL: func @maxsi(
// CHECK-NEXT: %0 = arith.cmpi sgt, %arg0, %arg1 : vector<2xi32>
// CHECK-NEXT: %1 = arith.select %0, %arg0, %arg1 : vector<2xi1>, vector<2xi32>
// CHECK-NEXT: return %1 : vector<2xi32>

func.func @minui(%x: vector<2xi32>, %y: vector<2xi32>) -> vector<2xi32> {
  %r0 = arith.minui %x, %y : vector<2xi32>
  return %r0 : vector<2xi32>
}
// CHECK-LABEL: func @minui(
// CHECK-NEXT: %0 = arith.cmpi ult, %arg0, %arg1 : vector<2xi32>
// CHECK-NEXT: %1 = arith.select %0, %arg0, %arg1 : vector<2xi1>, vector<2xi32>
// CHECK-NEXT: return %1 : vector<2xi32>

func.func @extrema(%x: f32, %y: f32) -> (f32, f32) {
  %r0 = arith.maxnumf %x, %y : f32
  %r1 = arith.minimumf %x, %y fastmath<nsz> : f32
  return %r0, %r1 : f32, f32
}
// CHECK-LABEL: func @extrema(
// CHECK-NEXT: %0 = arith.cmpf ugt, %arg0, %arg1 : f32
// CHECK-NEXT: %1 = arith.select %0, %arg0, %arg1 : f32
// CHECK-NEXT: %2 = arith.cmpf uno, %arg0, %arg0 : f32
// CHECK-NEXT: %3 = arith.select %2, %arg1, %1 : f32
// CHECK-NEXT: %4 = arith.cmpf ult, %arg0, %arg1 : f32
// CHECK-NEXT: %5 = arith.select %4, %arg0, %arg1 : f32
// CHECK-NEXT: %6 = arith.cmpf uno, %arg1, %arg1 : f32
// CHECK-NEXT: %7 = arith.select %6, %arg1, %5 : f32
// CHECK-NEXT: return %3, %7 : f32, f32

func.func @folds_first(%x: i32) -> (i32, i32) {
  %c = arith.constant 7 : i32
  %r0 = arith.ceildivsi %c, %c : i32
  %r1 = arith.maxsi %c, %x : i32
  return %r0, %r1 : i32, i32
}
// CHECK-LABEL: func @folds_first(
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %0 = arith.cmpi sgt, %arg0, %c7_i32 : i32
// CHECK-NEXT: %1 = arith.select %0, %arg0, %c7_i32 : i32
// CHECK-NEXT: return %c1_i32, %1 : i32, i32

func.func @scaled(%x: f4E2M1FN, %y: f32, %s: f16) -> (f32, f4E2M1FN) {
  %r0 = arith.scaling_extf %x, %s fastmath<fast> : f4E2M1FN, f16 to f32
  %r1 = arith.scaling_truncf %y, %s upward : f32, f16 to f4E2M1FN
  return %r0, %r1 : f32, f4E2M1FN
}
// CHECK-LABEL: func @scaled(
// CHECK-NEXT: %0 = arith.truncf %arg2 fastmath<fast> : f16 to f8E8M0FNU
// CHECK-NEXT: %1 = arith.extf %0 fastmath<fast> : f8E8M0FNU to f32
// CHECK-NEXT: %2 = arith.extf %arg0 fastmath<fast> : f4E2M1FN to f32
// CHECK-NEXT: %3 = arith.mulf %2, %1 fastmath<fast> : f32
// CHECK-NEXT: %4 = arith.truncf %arg2 : f16 to f8E8M0FNU
// CHECK-NEXT: %5 = arith.extf %4 : f8E8M0FNU to f32
// CHECK-NEXT: %6 = arith.divf %arg1, %5 : f32
// CHECK-NEXT: %7 = arith.truncf %6 upward : f32 to f4E2M1FN
// CHECK-NEXT: return %3, %7 : f32, f4E2M1FN

func.func @bf16(%x: bf16, %y: f32) -> (f32, f64, bf16) {
  %r0 = arith.extf %x : bf16 to f32
  %r1 = arith.extf %x : bf16 to f64
  %r2 = arith.truncf %y : f32 to bf16
  return %r0, %r1, %r2 : f32, f64, bf16
}
// CHECK-LABEL: func @bf16(
// CHECK-NEXT: %0 = arith.bitcast %arg0 : bf16 to i16
// CHECK-NEXT: %1 = arith.extui %0 : i16 to i32
// CHECK-NEXT: %c16_i32 = arith.constant 16 : i32
// CHECK-NEXT: %2 = arith.shli %1, %c16_i32 : i32
// CHECK-NEXT: %3 = arith.bitcast %2 : i32 to f32
// CHECK-NEXT: %4 = arith.extf %arg0 : bf16 to f64
// CHECK-NEXT: %5 = arith.cmpf une, %arg1, %arg1 : f32
// CHECK-NEXT: %c32767_i32 = arith.constant 32767 : i32
// CHECK-NEXT: %c32704_i16 = arith.constant 32704 : i16
// CHECK-NEXT: %c16_i32_0 = arith.constant 16 : i32
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %6 = arith.bitcast %arg1 : f32 to i32
// CHECK-NEXT: %7 = arith.shrui %6, %c16_i32_0 : i32
// CHECK-NEXT: %8 = arith.andi %7, %c1_i32 : i32
// CHECK-NEXT: %9 = arith.addi %8, %c32767_i32 : i32
// CHECK-NEXT: %10 = arith.addi %6, %9 : i32
// CHECK-NEXT: %11 = arith.shrui %10, %c16_i32_0 : i32
// CHECK-NEXT: %12 = arith.trunci %11 : i32 to i16
// CHECK-NEXT: %13 = arith.select %5, %c32704_i16, %12 : i16
// CHECK-NEXT: %14 = arith.bitcast %13 : i16 to bf16
// CHECK-NEXT: return %3, %4, %14 : f32, f64, bf16
