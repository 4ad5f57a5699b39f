// RUN: dialecta-opt %s --canonicalize | FileCheck %s

func.func @neutral_elements(%x: i8, %y: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %ones = arith.constant -1 : i8
  %r0 = arith.addi %x, %zero : i8
  %r1 = arith.subi %x, %zero : i8
  %r2 = arith.ori %x, %zero : i8
  %r3 = arith.xori %x, %zero : i8
  %r4 = arith.shli %x, %zero : i8
  %r5 = arith.shrsi %x, %zero : i8
  %r6 = arith.shrui %x, %zero : i8
  %r7 = arith.maxui %x, %zero : i8
  %r8 = arith.muli %x, %one : i8
  %r9 = arith.divsi %x, %one : i8
  %r10 = arith.divui %x, %one : i8
  %r11 = arith.ceildivsi %x, %one : i8
  %r12 = arith.ceildivui %x, %one : i8
  %r13 = arith.floordivsi %x, %one : i8
  %r14 = arith.andi %ones, %x : i8
  %r15 = arith.minui %x, %ones : i8
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10, %r11, %r12, %r13, %r14, %r15 : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8
}
// CHECK-LABEL: func @neutral_elements(
// CHECK-NEXT: return %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0, %arg0 : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8

func.func @absorbing_elements(%x: i8, %y: i8) -> (i8, i8, i8, i8, i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %ones = arith.constant -1 : i8
  %r0 = arith.muli %x, %zero : i8
  %r1 = arith.andi %x, %zero : i8
  %r2 = arith.ori %x, %ones : i8
  %r3 = arith.remsi %x, %one : i8
  %r4 = arith.remui %x, %one : i8
  %r5 = arith.minui %x, %zero : i8
  %r6 = arith.maxui %x, %ones : i8
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6 : i8, i8, i8, i8, i8, i8, i8
}
// CHECK-LABEL: func @absorbing_elements(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: return %c0_i8, %c0_i8, %c-1_i8, %c0_i8, %c0_i8, %c0_i8, %c-1_i8 : i8, i8, i8, i8, i8, i8, i8

func.func @same_operands(%x: i8, %y: i8) -> (i8, i8, i8, i8, i8, i8, i1) {
  %r0 = arith.subi %x, %x : i8
  %r1 = arith.xori %x, %x : i8
  %r2 = arith.andi %x, %x : i8
  %r3 = arith.ori %x, %x : i8
  %r4 = arith.maxsi %x, %x : i8
  %r5 = arith.minui %x, %x : i8
  %r6 = arith.cmpi sle, %x, %x : i8
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6 : i8, i8, i8, i8, i8, i8, i1
}
// CHECK-LABEL: func @same_operands(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: return %c0_i8, %c0_i8, %arg0, %arg0, %arg0, %arg0, %true : i8, i8, i8, i8, i8, i8, i1

func.func @cancelling(%x: i8, %y: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %ones = arith.constant -1 : i8
  %sum = arith.addi %x, %y : i8
  %difference = arith.subi %x, %y : i8
  %mixed = arith.xori %x, %y : i8
  %both = arith.andi %x, %y : i8
  %not = arith.xori %x, %ones : i8
  %product = arith.muli %x, %y overflow<nsw> : i8
  %r0 = arith.subi %sum, %y : i8
  %r1 = arith.subi %sum, %x : i8
  %r2 = arith.addi %y, %difference : i8
  %r3 = arith.subi %difference, %x : i8
  %r4 = arith.xori %mixed, %x : i8
  %r5 = arith.andi %both, %x : i8
  %r6 = arith.andi %not, %x : i8
  %r7 = arith.ori %x, %not : i8
  %r8 = arith.divsi %product, %y : i8
  %r9 = arith.divui %product, %y : i8
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9 : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8
}
// CHECK-LABEL: func @cancelling(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %0 = arith.andi %arg0, %arg1 : i8
// CHECK-NEXT: %1 = arith.muli %arg0, %arg1 overflow<nsw> : i8
// CHECK-NEXT: %2 = arith.subi %c0_i8, %arg1 : i8
// CHECK-NEXT: %3 = arith.divui %1, %arg1 : i8
// CHECK-NEXT: return %arg0, %arg1, %arg0, %2, %arg1, %0, %c0_i8, %c-1_i8, %arg0, %3 : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8

func.func @merged_constants(%x: i8, %y: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %ones = arith.constant -1 : i8
  %three = arith.constant 3 : i8
  %five = arith.constant 5 : i8
  %a = arith.addi %x, %three overflow<nsw, nuw> : i8
  %b = arith.subi %x, %three : i8
  %c = arith.subi %three, %x overflow<nuw> : i8
  %d = arith.muli %x, %three : i8
  %e = arith.muli %y, %ones : i8
  %r0 = arith.addi %a, %five overflow<nsw> : i8
  %r1 = arith.addi %b, %five : i8
  %r2 = arith.addi %c, %five : i8
  %r3 = arith.subi %a, %five : i8
  %r4 = arith.subi %b, %five : i8
  %r5 = arith.subi %c, %five overflow<nuw> : i8
  %r6 = arith.subi %five, %a : i8
  %r7 = arith.subi %five, %b : i8
  %r8 = arith.subi %five, %c : i8
  %r9 = arith.muli %d, %five : i8
  %r10 = arith.addi %e, %x : i8
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10 : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8
}
// CHECK-LABEL: func @merged_constants(
// CHECK-NEXT: %c15_i8 = arith.constant 15 : i8
// CHECK-NEXT: %c-2_i8 = arith.constant -2 : i8
// CHECK-NEXT: %c2_i8 = arith.constant 2 : i8
// CHECK-NEXT: %c8_i8 = arith.constant 8 : i8
// CHECK-NEXT: %0 = arith.addi %arg0, %c8_i8 overflow<nsw> : i8
// CHECK-NEXT: %1 = arith.addi %arg0, %c2_i8 : i8
// CHECK-NEXT: %2 = arith.subi %c8_i8, %arg0 : i8
// CHECK-NEXT: %3 = arith.addi %arg0, %c-2_i8 : i8
// CHECK-NEXT: %4 = arith.subi %arg0, %c8_i8 : i8
// CHECK-NEXT: %5 = arith.subi %c-2_i8, %arg0 overflow<nuw> : i8
// CHECK-NEXT: %6 = arith.subi %c2_i8, %arg0 : i8
// CHECK-NEXT: %7 = arith.subi %c8_i8, %arg0 : i8
// CHECK-NEXT: %8 = arith.addi %arg0, %c2_i8 : i8
// CHECK-NEXT: %9 = arith.muli %arg0, %c15_i8 : i8
// CHECK-NEXT: %10 = arith.subi %arg0, %arg1 : i8
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10 : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8

func.func @undefined_and_poison(%x: i8, %y: i8) -> (i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %ones = arith.constant -1 : i8
  %five = arith.constant 5 : i8
  %eight = arith.constant 8 : i8
  %least = arith.constant -128 : i8
  %r0 = arith.divsi %least, %ones : i8
  %r1 = arith.remui %five, %zero : i8
  %r2 = arith.shli %one, %eight : i8
  return %r0, %r1, %r2 : i8, i8, i8
}
// CHECK-LABEL: func @undefined_and_poison(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %c1_i8 = arith.constant 1 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %c5_i8 = arith.constant 5 : i8
// CHECK-NEXT: %c8_i8 = arith.constant 8 : i8
// CHECK-NEXT: %c-128_i8 = arith.constant -128 : i8
// CHECK-NEXT: %0 = arith.divsi %c-128_i8, %c-1_i8 : i8
// CHECK-NEXT: %1 = arith.remui %c5_i8, %c0_i8 : i8
// CHECK-NEXT: %2 = arith.shli %c1_i8, %c8_i8 : i8
// CHECK-NEXT: return %0, %1, %2 : i8, i8, i8

func.func @poison(%x: i8, %c: i1) -> (i8, i8, i8, f32, vector<2xf8E5M2>) {
  %p = ub.poison : i8
  %v = ub.poison : vector<2xi8>
  %r0 = arith.addi %x, %p : i8
  %r1 = arith.shrui %p, %x : i8
  %r2 = arith.select %c, %p, %x : i8
  %r3 = arith.sitofp %p : i8 to f32
  %r4 = arith.bitcast %v : vector<2xi8> to vector<2xf8E5M2>
  return %r0, %r1, %r2, %r3, %r4 : i8, i8, i8, f32, vector<2xf8E5M2>
}
// CHECK-LABEL: func @poison(
// CHECK-NEXT: %0 = ub.poison : f32
// CHECK-NEXT: %1 = ub.poison : i8
// CHECK-NEXT: %2 = ub.poison : vector<2xi8>
// CHECK-NEXT: %3 = arith.shrui %1, %arg0 : i8
// CHECK-NEXT: %4 = arith.bitcast %2 : vector<2xi8> to vector<2xf8E5M2>
// CHECK-NEXT: return %1, %3, %arg0, %0, %4 : i8, i8, i8, f32, vector<2xf8E5M2>

func.func @no_bits(%x: i0) -> (i0, i0) {
  %zero = arith.constant 0 : i0
  %r0 = arith.maxui %x, %zero : i0
  %r1 = arith.addi %x, %zero : i0
  return %r0, %r1 : i0, i0
}
// CHECK-LABEL: func @no_bits(
// CHECK-NEXT: %c0_i0 = arith.constant 0 : i0
// CHECK-NEXT: return %c0_i0, %arg0 : i0, i0

func.func @extended(%x: i8, %y: i8) -> (i8, i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %a:2 = arith.addui_extended %x, %zero : i8, i1
  %b:2 = arith.mulsi_extended %x, %one : i8
  %c:2 = arith.mului_extended %x, %y : i8
  %d:2 = arith.addui_extended %x, %y : i8, i1
  %r0 = arith.select %a#1, %a#0, %b#1 : i8
  %r1 = arith.xori %c#0, %d#0 : i8
  return %r0, %r1 : i8, i8
}
// CHECK-LABEL: func @extended(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %0 = arith.cmpi slt, %arg0, %c0_i8 : i8
// CHECK-NEXT: %1 = arith.extsi %0 : i1 to i8
// CHECK-NEXT: %2 = arith.muli %arg0, %arg1 : i8
// CHECK-NEXT: %3 = arith.addi %arg0, %arg1 : i8
// CHECK-NEXT: %4 = arith.xori %2, %3 : i8
// CHECK-NEXT: return %1, %4 : i8, i8

func.func @extensions(%x: i8, %y: i8) -> (i32, i32, i1, i64, i8, i16, i4, index, index) {
  %a = arith.extui %x : i8 to i32
  %b = arith.extui %y : i8 to i32
  %s = arith.extsi %x : i8 to i32
  %r0 = arith.andi %a, %b : i32
  %r1 = arith.ori %a, %s : i32
  %r2 = arith.cmpi eq, %a, %b : i32
  %r3 = arith.extsi %a : i32 to i64
  %r4 = arith.trunci %s : i32 to i8
  %r5 = arith.trunci %s : i32 to i16
  %r6 = arith.trunci %a : i32 to i4
  %r7 = arith.index_cast %s : i32 to index
  %r8 = arith.index_castui %a : i32 to index
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8 : i32, i32, i1, i64, i8, i16, i4, index, index
}
// CHECK-LABEL: func @extensions(
// CHECK-NEXT: %0 = arith.extui %arg0 : i8 to i32
// CHECK-NEXT: %1 = arith.extsi %arg0 : i8 to i32
// CHECK-NEXT: %2 = arith.andi %arg0, %arg1 : i8
// CHECK-NEXT: %3 = arith.extui %2 : i8 to i32
// CHECK-NEXT: %4 = arith.ori %0, %1 : i32
// CHECK-NEXT: %5 = arith.cmpi eq, %arg0, %arg1 : i8
// CHECK-NEXT: %6 = arith.extui %arg0 : i8 to i64
// CHECK-NEXT: %7 = arith.extsi %arg0 : i8 to i16
// CHECK-NEXT: %8 = arith.trunci %arg0 : i8 to i4
// CHECK-NEXT: %9 = arith.index_cast %arg0 : i8 to index
// CHECK-NEXT: %10 = arith.index_castui %arg0 : i8 to index
// CHECK-NEXT: return %3, %4, %5, %6, %arg0, %7, %8, %9, %10 : i32, i32, i1, i64, i8, i16, i4, index, index

func.func @cast_chains(%x: i16, %n: i64) -> (i16, bf16, i8, i4, f16, f32, f16) {
  %eight = arith.constant 8 : i16
  %i = arith.index_cast %x : i16 to index
  %f = arith.bitcast %x : i16 to f16
  %s = arith.shrsi %x, %eight : i16
  %t = arith.trunci %x : i16 to i8
  %wide = arith.extf %f : f16 to f64
  %exact = arith.sitofp %x : i16 to f64
  %rounded = arith.sitofp %n : i64 to f32
  %r0 = arith.index_cast %i : index to i16
  %r1 = arith.bitcast %f : f16 to bf16
  %r2 = arith.trunci %s : i16 to i8
  %r3 = arith.trunci %t : i8 to i4
  %r4 = arith.truncf %wide : f64 to f16
  %r5 = arith.truncf %exact : f64 to f32
  %r6 = arith.truncf %rounded : f32 to f16
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6 : i16, bf16, i8, i4, f16, f32, f16
}
// CHECK-LABEL: func @cast_chains(
// CHECK-NEXT: %c8_i16 = arith.constant 8 : i16
// CHECK-NEXT: %0 = arith.bitcast %arg0 : i16 to f16
// CHECK-NEXT: %1 = arith.bitcast %arg0 : i16 to bf16
// CHECK-NEXT: %2 = arith.shrui %arg0, %c8_i16 : i16
// CHECK-NEXT: %3 = arith.trunci %2 : i16 to i8
// CHECK-NEXT: %4 = arith.trunci %arg0 : i16 to i4
// CHECK-NEXT: %5 = arith.sitofp %arg0 : i16 to f32
// CHECK-NEXT: %6 = arith.sitofp %arg1 : i64 to f16
// CHECK-NEXT: return %arg0, %1, %3, %4, %0, %5, %6 : i16, bf16, i8, i4, f16, f32, f16

func.func @conditions(%c: i1, %x: i8, %y: i8) -> (i1, i1, i8, i8, i8, i8, i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %five = arith.constant 5 : i8
  %true = arith.constant true
  %less = arith.cmpi slt, %x, %y : i8
  %same = arith.cmpi eq, %x, %y : i8
  %not = arith.xori %c, %true : i1
  %inner = arith.select %c, %x, %y : i8
  %r0 = arith.xori %less, %true : i1
  %r1 = arith.cmpi ult, %five, %x : i8
  %r2 = arith.select %same, %x, %y : i8
  %r3 = arith.select %not, %x, %y : i8
  %r4 = arith.select %c, %inner, %five : i8
  %r5 = arith.select %c, %five, %inner : i8
  %r6 = arith.select %c, %one, %zero : i8
  %r7 = arith.select %c, %zero, %one : i8
  %r8 = arith.select %true, %x, %y : i8
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8 : i1, i1, i8, i8, i8, i8, i8, i8, i8
}
// CHECK-LABEL: func @conditions(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c5_i8 = arith.constant 5 : i8
// CHECK-NEXT: %0 = arith.cmpi sge, %arg1, %arg2 : i8
// CHECK-NEXT: %1 = arith.cmpi ugt, %arg1, %c5_i8 : i8
// CHECK-NEXT: %2 = arith.select %arg0, %arg2, %arg1 : i8
// CHECK-NEXT: %3 = arith.select %arg0, %arg1, %c5_i8 : i8
// CHECK-NEXT: %4 = arith.select %arg0, %c5_i8, %arg2 : i8
// CHECK-NEXT: %5 = arith.extui %arg0 : i1 to i8
// CHECK-NEXT: %6 = arith.xori %arg0, %true : i1
// CHECK-NEXT: %7 = arith.extui %6 : i1 to i8
// CHECK-NEXT: return %0, %1, %arg2, %2, %3, %4, %5, %7, %arg1 : i1, i1, i8, i8, i8, i8, i8, i8, i8

func.func @floats(%x: f32, %y: f32) -> (f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, i1) {
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %one = arith.constant 1.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %infinity = arith.constant 0x7F800000 : f32
  %a = arith.negf %x : f32
  %b = arith.negf %y : f32
  %r0 = arith.addf %x, %minus_zero : f32
  %r1 = arith.addf %x, %zero : f32
  %r2 = arith.subf %x, %zero : f32
  %r3 = arith.mulf %x, %one : f32
  %r4 = arith.mulf %x, %zero : f32
  %r5 = arith.mulf %x, %zero fastmath<nnan,nsz> : f32
  %r6 = arith.divf %a, %b : f32
  %r7 = arith.negf %a : f32
  %r8 = arith.minimumf %x, %infinity : f32
  %r9 = arith.maxnumf %x, %nan : f32
  %r10 = arith.cmpf ult, %x, %nan : f32
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10 : f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, i1
}
// CHECK-LABEL: func @floats(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %0 = arith.addf %arg0, %cst : f32
// CHECK-NEXT: %1 = arith.mulf %arg0, %cst : f32
// CHECK-NEXT: %2 = arith.divf %arg0, %arg1 : f32
// CHECK-NEXT: return %arg0, %0, %arg0, %arg0, %1, %cst, %2, %arg0, %arg0, %arg0, %true : f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, i1

func.func @converted_integer(%n: i8) -> (i1, i1, i1) {
  %x = arith.sitofp %n : i8 to f32
  %a = arith.constant 4.5 : f32
  %b = arith.constant 200.0 : f32
  %r0 = arith.cmpf olt, %x, %a : f32
  %r1 = arith.cmpf oeq, %x, %a : f32
  %r2 = arith.cmpf ole, %x, %b : f32
  return %r0, %r1, %r2 : i1, i1, i1
}
// CHECK-LABEL: func @converted_integer(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %c4_i8 = arith.constant 4 : i8
// CHECK-NEXT: %0 = arith.cmpi sle, %arg0, %c4_i8 : i8
// CHECK-NEXT: return %0, %false, %true : i1, i1, i1

func.func @elements() -> (vector<2xi8>, vector<2xi8>, vector<2xi1>, vector<2xf16>) {
  %a = arith.constant dense<[1, -2]> : vector<2xi8>
  %b = arith.constant dense<3> : vector<2xi8>
  %m = arith.constant dense<[true, false]> : vector<2xi1>
  %r0 = arith.muli %a, %b : vector<2xi8>
  %r1 = arith.select %m, %a, %b : vector<2xi1>, vector<2xi8>
  %r2 = arith.cmpi ugt, %a, %b : vector<2xi8>
  %r3 = arith.uitofp %a : vector<2xi8> to vector<2xf16>
  return %r0, %r1, %r2, %r3 : vector<2xi8>, vector<2xi8>, vector<2xi1>, vector<2xf16>
}
// CHECK-LABEL: func @elements(
// CHECK-NEXT: %cst = arith.constant dense<[3, -6]> : vector<2xi8>
// CHECK-NEXT: %cst_0 = arith.constant dense<[1, 3]> : vector<2xi8>
// CHECK-NEXT: %cst_1 = arith.constant dense<[false, true]> : vector<2xi1>
// CHECK-NEXT: %cst_2 = arith.constant dense<[1.000000e+00, 2.540000e+02]> : vector<2xf16>
// CHECK-NEXT: return %cst, %cst_0, %cst_1, %cst_2 : vector<2xi8>, vector<2xi8>, vector<2xi1>, vector<2xf16>
