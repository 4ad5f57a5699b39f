// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s

func.func @integers(%x: i32) {
  %addi = arith.addi %x, %x : i32
  %subi = arith.subi %x, %x : i32
  %muli = arith.muli %x, %x : i32
  %divui = arith.divui %x, %x : i32
  %divsi = arith.divsi %x, %x : i32
  %ceildivui = arith.ceildivui %x, %x : i32
  %ceildivsi = arith.ceildivsi %x, %x : i32
  %floordivsi = arith.floordivsi %x, %x : i32
  %remui = arith.remui %x, %x : i32
  %remsi = arith.remsi %x, %x : i32
  %andi = arith.andi %x, %x : i32
  %ori = arith.ori %x, %x : i32
  %xori = arith.xori %x, %x : i32
  %shli = arith.shli %x, %x : i32
  %shrui = arith.shrui %x, %x : i32
  %shrsi = arith.shrsi %x, %x : i32
  %maxsi = arith.maxsi %x, %x : i32
  %maxui = arith.maxui %x, %x : i32
  %minsi = arith.minsi %x, %x : i32
  %minui = arith.minui %x, %x : i32
  %0:2 = arith.addui_extended %x, %x : i32, i1
  %1:2 = arith.mulsi_extended %x, %x : i32
  %2:2 = arith.mului_extended %x, %x : i32
  %3 = arith.addi %x, %x overflow<nsw, nuw> : i32
  %4 = arith.shrui %x, %x exact : i32
  return
}
// CHECK-LABEL: func @integers(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg0 : i32
// CHECK-NEXT: %1 = arith.subi %arg0, %arg0 : i32
// CHECK-NEXT: %2 = arith.muli %arg0, %arg0 : i32
// CHECK-NEXT: %3 = arith.divui %arg0, %arg0 : i32
// CHECK-NEXT: %4 = arith.divsi %arg0, %arg0 : i32
// CHECK-NEXT: %5 = arith.ceildivui %arg0, %arg0 : i32
// CHECK-NEXT: %6 = arith.ceildivsi %arg0, %arg0 : i32
// CHECK-NEXT: %7 = arith.floordivsi %arg0, %arg0 : i32
// CHECK-NEXT: %8 = arith.remui %arg0, %arg0 : i32
// CHECK-NEXT: %9 = arith.remsi %arg0, %arg0 : i32
// CHECK-NEXT: %10 = arith.andi %arg0, %arg0 : i32
// CHECK-NEXT: %11 = arith.ori %arg0, %arg0 : i32
// CHECK-NEXT: %12 = arith.xori %arg0, %arg0 : i32
// CHECK-NEXT: %13 = arith.shli %arg0, %arg0 : i32
// CHECK-NEXT: %14 = arith.shrui %arg0, %arg0 : i32
// CHECK-NEXT: %15 = arith.shrsi %arg0, %arg0 : i32
// CHECK-NEXT: %16 = arith.maxsi %arg0, %arg0 : i32
// CHECK-NEXT: %17 = arith.maxui %arg0, %arg0 : i32
// CHECK-NEXT: %18 = arith.minsi %arg0, %arg0 : i32
// CHECK-NEXT: %19 = arith.minui %arg0, %arg0 : i32
// CHECK-NEXT: %sum, %overflow = arith.addui_extended %arg0, %arg0 : i32, i1
// CHECK-NEXT: %low, %high = arith.mulsi_extended %arg0, %arg0 : i32
// CHECK-NEXT: %low_0, %high_1 = arith.mului_extended %arg0, %arg0 : i32
// CHECK-NEXT: %20 = arith.addi %arg0, %arg0 overflow<nsw, nuw> : i32
// CHECK-NEXT: %21 = arith.shrui %arg0, %arg0 exact : i32
// CHECK-NEXT: return

func.func @floats(%x: vector<[2]xf32>) {
  %addf = arith.addf %x, %x : vector<[2]xf32>
  %subf = arith.subf %x, %x : vector<[2]xf32>
  %mulf = arith.mulf %x, %x : vector<[2]xf32>
  %divf = arith.divf %x, %x : vector<[2]xf32>
  %remf = arith.remf %x, %x : vector<[2]xf32>
  %maximumf = arith.maximumf %x, %x : vector<[2]xf32>
  %minimumf = arith.minimumf %x, %x : vector<[2]xf32>
  %maxnumf = arith.maxnumf %x, %x : vector<[2]xf32>
  %minnumf = arith.minnumf %x, %x : vector<[2]xf32>
  %0 = arith.negf %x fastmath<nnan,nsz> : vector<[2]xf32>
  %1 = arith.cmpf ueq, %x, %x fastmath<fast> : vector<[2]xf32>
  %2 = arith.select %1, %x, %0 : vector<[2]xi1>, vector<[2]xf32>
  return
}
// CHECK-LABEL: func @floats(
// CHECK-NEXT: %0 = arith.addf %arg0, %arg0 : vector<[2]xf32>
// CHECK-NEXT: %1 = arith.subf %arg0, %arg0 : vector<[2]xf32>
// CHECK-NEXT: %2 = arith.mulf %arg0, %arg0 : vector<[2]xf32>
// CHECK-NEXT: %3 = arith.divf %arg0, %arg0 : vector<[2]xf32>
// CHECK-NEXT: %4 = arith.remf %arg0, %arg0 : vector<[2]xf32>
// CHECK-NEXT: %5 = arith.maximumf %arg0, %arg0 : vector<[2]xf32>
// CHECK-NEXT: %6 = arith.minimumf %arg0, %arg0 : vector<[2]xf32>
// CHECK-NEXT: %7 = arith.maxnumf %arg0, %arg0 : vector<[2]xf32>
// CHECK-NEXT: %8 = arith.minnumf %arg0, %arg0 : vector<[2]xf32>
// CHECK-NEXT: %9 = arith.negf %arg0 fastmath<nnan,nsz> : vector<[2]xf32>
// CHECK-NEXT: %10 = arith.cmpf ueq, %arg0, %arg0 fastmath<fast> : vector<[2]xf32>
// CHECK-NEXT: %11 = arith.select %10, %arg0, %9 : vector<[2]xi1>, vector<[2]xf32>
// CHECK-NEXT: return

func.func @casts(%n: i32, %x: f32, %s: f8E8M0FNU, %m: memref<?xi32>) {
  %0 = arith.extui %n : i32 to i64
  %1 = arith.extsi %n : i32 to i64
  %2 = arith.trunci %n overflow<nuw> : i32 to i8
  %3 = arith.extf %x fastmath<contract> : f32 to f64
  %4 = arith.truncf %x toward_zero : f32 to bf16
  %5 = arith.scaling_extf %x, %s : f32, f8E8M0FNU to f64
  %6 = arith.scaling_truncf %x, %s upward fastmath<fast> : f32, f8E8M0FNU to f4E2M1FN
  %7 = arith.uitofp %n : i32 to f16
  %8 = arith.sitofp %n : i32 to f16
  %9 = arith.fptoui %x : f32 to i8
  %10 = arith.fptosi %x : f32 to i8
  %11 = arith.index_cast %m : memref<?xi32> to memref<?xindex>
  %12 = arith.index_castui %n : i32 to index
  %13 = arith.bitcast %n : i32 to f32
  return
}
// CHECK-LABEL: func @casts(
// CHECK-NEXT: %0 = arith.extui %arg0 : i32 to i64
// CHECK-NEXT: %1 = arith.extsi %arg0 : i32 to i64
// CHECK-NEXT: %2 = arith.trunci %arg0 overflow<nuw> : i32 to i8
// CHECK-NEXT: %3 = arith.extf %arg1 fastmath<contract> : f32 to f64
// CHECK-NEXT: %4 = arith.truncf %arg1 toward_zero : f32 to bf16
// CHECK-NEXT: %5 = arith.scaling_extf %arg1, %arg2 : f32, f8E8M0FNU to f64
// CHECK-NEXT: %6 = arith.scaling_truncf %arg1, %arg2 upward fastmath<fast> : f32, f8E8M0FNU to f4E2M1FN
// CHECK-NEXT: %7 = arith.uitofp %arg0 : i32 to f16
// CHECK-NEXT: %8 = arith.sitofp %arg0 : i32 to f16
// CHECK-NEXT: %9 = arith.fptoui %arg1 : f32 to i8
// CHECK-NEXT: %10 = arith.fptosi %arg1 : f32 to i8
// CHECK-NEXT: %11 = arith.index_cast %arg3 : memref<?xi32> to memref<?xindex>
// CHECK-NEXT: %12 = arith.index_castui %arg0 : i32 to index
// CHECK-NEXT: %13 = arith.bitcast %arg0 : i32 to f32
// CHECK-NEXT: return

func.func @constants() {
  %0 = arith.constant true
  %1 = arith.constant -3 : i8
  %2 = arith.constant 7 : index
  %3 = arith.constant 0.1 : f16
  %4 = arith.constant dense<[1, 2]> : tensor<2xui8>
  %5 = arith.cmpi sge, %2, %2 : index
  %6 = arith.select %0, %3, %3 : f16
  return
}
// CHECK-LABEL: func @constants(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c-3_i8 = arith.constant -3 : i8
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: %cst = arith.constant 9.997550e-02 : f16
// CHECK-NEXT: %cst_0 = arith.constant dense<[1, 2]> : tensor<2xui8>
// CHECK-NEXT: %0 = arith.cmpi sge, %c7, %c7 : index
// CHECK-NEXT: %1 = arith.select %true, %cst, %cst : f16
// CHECK-NEXT: return
