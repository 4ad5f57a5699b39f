// RUN: dialecta-opt %s | dialecta-opt | FileCheck %s
// RUN: dialecta-opt --mlir-print-op-generic %s | dialecta-opt | FileCheck %s

llvm.mlir.global thread_local @local(0 : i32) : i32

// CHECK: llvm.intr.sqrt(%arg0) : (f32) -> f32
// CHECK: "llvm.intr.ctlz"(%arg2) <{is_zero_poison = true}> : (i32) -> i32
// CHECK: llvm.intr.ubsantrap <{failureKind = 2 : i8}>
llvm.func @all(%x: f32, %d: f64, %a: i32, %n: i64, %b: i8, %c: i1, %p: !llvm.ptr, %v: vector<4xf32>, %w: vector<4xi32>, %m: vector<4xi1>, %ps: vector<4x!llvm.ptr>, %dv: vector<4xf64>, %nv: vector<4xi64>, ...) {
  %slot = llvm.alloca %a x i32 : (i32) -> !llvm.ptr
  %local = llvm.mlir.addressof @local : !llvm.ptr
  %token = llvm.mlir.none : !llvm.token
  %null = llvm.mlir.zero : !llvm.ptr
  %true = llvm.mlir.constant(true) : i1
  %0 = llvm.intr.acos(%x) : (f32) -> f32
  %1 = llvm.intr.asin(%x) : (f32) -> f32
  %2 = llvm.intr.atan(%x) : (f32) -> f32
  %3 = llvm.intr.ceil(%x) : (f32) -> f32
  %4 = llvm.intr.cos(%x) : (f32) -> f32
  %5 = llvm.intr.cosh(%x) : (f32) -> f32
  %6 = llvm.intr.exp(%x) : (f32) -> f32
  %7 = llvm.intr.exp10(%x) : (f32) -> f32
  %8 = llvm.intr.exp2(%x) : (f32) -> f32
  %9 = llvm.intr.fabs(%x) : (f32) -> f32
  %10 = llvm.intr.floor(%x) : (f32) -> f32
  %11 = llvm.intr.log(%x) : (f32) -> f32
  %12 = llvm.intr.log10(%x) : (f32) -> f32
  %13 = llvm.intr.log2(%x) : (f32) -> f32
  %14 = llvm.intr.nearbyint(%x) : (f32) -> f32
  %15 = llvm.intr.rint(%x) : (f32) -> f32
  %16 = llvm.intr.round(%x) : (f32) -> f32
  %17 = llvm.intr.roundeven(%x) : (f32) -> f32
  %18 = llvm.intr.sin(%x) : (f32) -> f32
  %19 = llvm.intr.sinh(%x) : (f32) -> f32
  %20 = llvm.intr.sqrt(%x) : (f32) -> f32
  %21 = llvm.intr.tan(%x) : (f32) -> f32
  %22 = llvm.intr.tanh(%x) : (f32) -> f32
  %23 = llvm.intr.trunc(%x) : (f32) -> f32
  %24 = llvm.intr.atan2(%x, %x) : (f32, f32) -> f32
  %25 = llvm.intr.copysign(%x, %x) : (f32, f32) -> f32
  %26 = llvm.intr.maximum(%x, %x) : (f32, f32) -> f32
  %27 = llvm.intr.maxnum(%x, %x) : (f32, f32) -> f32
  %28 = llvm.intr.minimum(%x, %x) : (f32, f32) -> f32
  %29 = llvm.intr.minnum(%x, %x) : (f32, f32) -> f32
  %30 = llvm.intr.pow(%x, %x) : (f32, f32) -> f32
  %31 = llvm.intr.fma(%v, %v, %v) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %32 = llvm.intr.fmuladd(%v, %v, %v) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  %33 = llvm.intr.bitreverse(%a) : (i32) -> i32
  %34 = llvm.intr.bswap(%a) : (i32) -> i32
  %35 = llvm.intr.ctpop(%a) : (i32) -> i32
  %36 = llvm.intr.sadd.sat(%a, %a) : (i32, i32) -> i32
  %37 = llvm.intr.smax(%a, %a) : (i32, i32) -> i32
  %38 = llvm.intr.smin(%a, %a) : (i32, i32) -> i32
  %39 = llvm.intr.sshl.sat(%a, %a) : (i32, i32) -> i32
  %40 = llvm.intr.ssub.sat(%a, %a) : (i32, i32) -> i32
  %41 = llvm.intr.uadd.sat(%a, %a) : (i32, i32) -> i32
  %42 = llvm.intr.umax(%a, %a) : (i32, i32) -> i32
  %43 = llvm.intr.umin(%a, %a) : (i32, i32) -> i32
  %44 = llvm.intr.ushl.sat(%a, %a) : (i32, i32) -> i32
  %45 = llvm.intr.usub.sat(%a, %a) : (i32, i32) -> i32
  %46 = llvm.intr.fshl(%a, %a, %a) : (i32, i32, i32) -> i32
  %47 = llvm.intr.fshr(%a, %a, %a) : (i32, i32, i32) -> i32
  %48 = llvm.intr.scmp(%a, %a) : (i32, i32) -> i8
  %49 = llvm.intr.ucmp(%a, %a) : (i32, i32) -> i8
  %50 = llvm.intr.ldexp(%x, %a) : (f32, i32) -> f32
  %51 = llvm.intr.powi(%x, %a) : (f32, i32) -> f32
  %52 = llvm.intr.llrint(%x) : (f32) -> i64
  %53 = llvm.intr.llround(%x) : (f32) -> i64
  %54 = llvm.intr.lrint(%x) : (f32) -> i64
  %55 = llvm.intr.lround(%x) : (f32) -> i64
  %56 = llvm.intr.vector.reduce.fmax(%v) : (vector<4xf32>) -> f32
  %57 = llvm.intr.vector.reduce.fmaximum(%v) : (vector<4xf32>) -> f32
  %58 = llvm.intr.vector.reduce.fmin(%v) : (vector<4xf32>) -> f32
  %59 = llvm.intr.vector.reduce.fminimum(%v) : (vector<4xf32>) -> f32
  %60 = llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f32, i32)>
  %61 = llvm.intr.sincos(%x) : (f32) -> !llvm.struct<(f32, f32)>
  %62 = "llvm.intr.ctlz"(%a) <{is_zero_poison = true}> : (i32) -> i32
  %63 = "llvm.intr.cttz"(%a) <{is_zero_poison = true}> : (i32) -> i32
  %64 = "llvm.intr.sadd.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %65 = "llvm.intr.smul.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %66 = "llvm.intr.ssub.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %67 = "llvm.intr.uadd.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %68 = "llvm.intr.umul.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %69 = "llvm.intr.usub.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %70 = "llvm.intr.vector.reduce.add"(%w) : (vector<4xi32>) -> i32
  %71 = "llvm.intr.vector.reduce.and"(%w) : (vector<4xi32>) -> i32
  %72 = "llvm.intr.vector.reduce.mul"(%w) : (vector<4xi32>) -> i32
  %73 = "llvm.intr.vector.reduce.or"(%w) : (vector<4xi32>) -> i32
  %74 = "llvm.intr.vector.reduce.smax"(%w) : (vector<4xi32>) -> i32
  %75 = "llvm.intr.vector.reduce.smin"(%w) : (vector<4xi32>) -> i32
  %76 = "llvm.intr.vector.reduce.umax"(%w) : (vector<4xi32>) -> i32
  %77 = "llvm.intr.vector.reduce.umin"(%w) : (vector<4xi32>) -> i32
  %78 = "llvm.intr.vector.reduce.xor"(%w) : (vector<4xi32>) -> i32
  %79 = "llvm.intr.vector.reduce.fadd"(%x, %v) : (f32, vector<4xf32>) -> f32
  %80 = "llvm.intr.vector.reduce.fmul"(%x, %v) : (f32, vector<4xf32>) -> f32
  %81 = "llvm.intr.vp.add"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %82 = "llvm.intr.vp.and"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %83 = "llvm.intr.vp.ashr"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %84 = "llvm.intr.vp.lshr"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %85 = "llvm.intr.vp.mul"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %86 = "llvm.intr.vp.or"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %87 = "llvm.intr.vp.sdiv"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %88 = "llvm.intr.vp.shl"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %89 = "llvm.intr.vp.smax"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %90 = "llvm.intr.vp.smin"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %91 = "llvm.intr.vp.srem"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %92 = "llvm.intr.vp.sub"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %93 = "llvm.intr.vp.udiv"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %94 = "llvm.intr.vp.umax"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %95 = "llvm.intr.vp.umin"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %96 = "llvm.intr.vp.urem"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %97 = "llvm.intr.vp.xor"(%w, %w, %m, %a) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %98 = "llvm.intr.vp.fadd"(%v, %v, %m, %a) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %99 = "llvm.intr.vp.fdiv"(%v, %v, %m, %a) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %100 = "llvm.intr.vp.fmul"(%v, %v, %m, %a) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %101 = "llvm.intr.vp.frem"(%v, %v, %m, %a) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %102 = "llvm.intr.vp.fsub"(%v, %v, %m, %a) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %103 = "llvm.intr.vp.fneg"(%v, %m, %a) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %104 = "llvm.intr.vp.fma"(%v, %v, %v, %m, %a) : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %105 = "llvm.intr.vp.fmuladd"(%v, %v, %v, %m, %a) : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %106 = "llvm.intr.vp.reduce.add"(%a, %w, %m, %a) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %107 = "llvm.intr.vp.reduce.and"(%a, %w, %m, %a) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %108 = "llvm.intr.vp.reduce.mul"(%a, %w, %m, %a) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %109 = "llvm.intr.vp.reduce.or"(%a, %w, %m, %a) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %110 = "llvm.intr.vp.reduce.smax"(%a, %w, %m, %a) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %111 = "llvm.intr.vp.reduce.smin"(%a, %w, %m, %a) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %112 = "llvm.intr.vp.reduce.umax"(%a, %w, %m, %a) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %113 = "llvm.intr.vp.reduce.umin"(%a, %w, %m, %a) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %114 = "llvm.intr.vp.reduce.xor"(%a, %w, %m, %a) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %115 = "llvm.intr.vp.reduce.fadd"(%x, %v, %m, %a) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  %116 = "llvm.intr.vp.reduce.fmax"(%x, %v, %m, %a) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  %117 = "llvm.intr.vp.reduce.fmin"(%x, %v, %m, %a) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  %118 = "llvm.intr.vp.reduce.fmul"(%x, %v, %m, %a) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  %119 = "llvm.intr.vp.merge"(%m, %v, %v, %a) : (vector<4xi1>, vector<4xf32>, vector<4xf32>, i32) -> vector<4xf32>
  %120 = "llvm.intr.vp.select"(%m, %v, %v, %a) : (vector<4xi1>, vector<4xf32>, vector<4xf32>, i32) -> vector<4xf32>
  %121 = "llvm.intr.vp.trunc"(%nv, %m, %a) : (vector<4xi64>, vector<4xi1>, i32) -> vector<4xi32>
  %122 = "llvm.intr.vp.zext"(%w, %m, %a) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi64>
  %123 = "llvm.intr.vp.sext"(%w, %m, %a) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi64>
  %124 = "llvm.intr.vp.fptrunc"(%dv, %m, %a) : (vector<4xf64>, vector<4xi1>, i32) -> vector<4xf32>
  %125 = "llvm.intr.vp.fpext"(%v, %m, %a) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf64>
  %126 = "llvm.intr.vp.fptoui"(%v, %m, %a) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi32>
  %127 = "llvm.intr.vp.fptosi"(%v, %m, %a) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi32>
  %128 = "llvm.intr.vp.uitofp"(%w, %m, %a) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xf32>
  %129 = "llvm.intr.vp.sitofp"(%w, %m, %a) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xf32>
  %130 = "llvm.intr.vp.ptrtoint"(%ps, %m, %a) : (vector<4x!llvm.ptr>, vector<4xi1>, i32) -> vector<4xi64>
  %131 = "llvm.intr.vp.inttoptr"(%nv, %m, %a) : (vector<4xi64>, vector<4xi1>, i32) -> vector<4x!llvm.ptr>
  %132 = "llvm.intr.abs"(%a) <{is_int_min_poison = false}> : (i32) -> i32
  %133 = "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f32) -> i1
  %134 = "llvm.intr.vp.load"(%p, %m, %a) : (!llvm.ptr, vector<4xi1>, i32) -> vector<4xf32>
  "llvm.intr.vp.store"(%v, %p, %m, %a) : (vector<4xf32>, !llvm.ptr, vector<4xi1>, i32) -> ()
  %136 = "llvm.intr.experimental.vp.strided.load"(%p, %n, %m, %a) : (!llvm.ptr, i64, vector<4xi1>, i32) -> vector<4xf32>
  "llvm.intr.experimental.vp.strided.store"(%v, %p, %n, %m, %a) : (vector<4xf32>, !llvm.ptr, i64, vector<4xi1>, i32) -> ()
  %138 = "llvm.intr.masked.expandload"(%p, %m, %v) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  "llvm.intr.masked.compressstore"(%v, %p, %m) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
  %140 = "llvm.intr.vscale"() : () -> i64
  %141 = "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<8xf32>
  %142 = "llvm.intr.vector.deinterleave2"(%v) : (vector<4xf32>) -> !llvm.struct<(vector<2xf32>, vector<2xf32>)>
  "llvm.intr.memcpy"(%p, %slot, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memmove"(%p, %slot, %a) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.memcpy.inline"(%p, %slot) <{isVolatile = false, len = 4 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()
  "llvm.intr.memset"(%p, %b, %n) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  "llvm.intr.memset.inline"(%p, %b) <{isVolatile = false, len = 4 : i32}> : (!llvm.ptr, i8) -> ()
  "llvm.intr.prefetch"(%p) <{cache = 1 : i32, hint = 3 : i32, rw = 0 : i32}> : (!llvm.ptr) -> ()
  %149 = "llvm.intr.threadlocal.address"(%local) : (!llvm.ptr) -> !llvm.ptr
  %150 = "llvm.intr.is.constant"(%a) : (i32) -> i1
  "llvm.intr.var.annotation"(%p, %p, %p, %a, %p) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> ()
  %152 = "llvm.intr.ptr.annotation"(%p, %p, %p, %a, %p) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
  %153 = "llvm.intr.annotation"(%a, %p, %p, %a) : (i32, !llvm.ptr, !llvm.ptr, i32) -> i32
  %154 = llvm.intr.experimental.constrained.uitofp %a towardzero ignore : i32 to f32
  %155 = llvm.intr.experimental.constrained.sitofp %a dynamic maytrap : i32 to f32
  %156 = llvm.intr.experimental.constrained.fptrunc %d tonearestaway strict : f64 to f32
  %157 = llvm.intr.experimental.constrained.fpext %x strict : f32 to f64
  %158 = llvm.intr.matrix.column.major.load %p, <stride = %n> {isVolatile = false, rows = 2 : i32, columns = 2 : i32} : vector<4xf32> from !llvm.ptr stride i64
  llvm.intr.matrix.column.major.store %v, %p, <stride = %n> {isVolatile = false, rows = 2 : i32, columns = 2 : i32} : vector<4xf32> to !llvm.ptr stride i64
  %160 = llvm.intr.matrix.multiply %v, %v {lhs_rows = 1 : i32, lhs_columns = 4 : i32, rhs_columns = 1 : i32} : (vector<4xf32>, vector<4xf32>) -> vector<1xf32>
  %161 = llvm.intr.matrix.transpose %v {rows = 1 : i32, columns = 4 : i32} : vector<4xf32> into vector<4xf32>
  %162 = llvm.intr.get.active.lane.mask %n, %n : i64, i64 to vector<4xi1>
  %163 = llvm.intr.masked.load %p, %m {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  llvm.intr.masked.store %v, %p, %m {alignment = 8 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
  %165 = llvm.intr.masked.gather %ps, %m, %v {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.masked.scatter %v, %ps, %m {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  %167 = llvm.intr.stepvector : vector<[4]xi32>
  %168 = llvm.intr.vector.insert %v, %v[0] : vector<4xf32> into vector<4xf32>
  %169 = llvm.intr.vector.extract %v[2] : vector<2xf32> from vector<4xf32>
  %170 = llvm.intr.ptrmask %p, %n : (!llvm.ptr, i64) -> !llvm.ptr
  llvm.intr.lifetime.start %slot : !llvm.ptr
  llvm.intr.lifetime.end %slot : !llvm.ptr
  %173 = llvm.intr.invariant.start 4, %p : !llvm.ptr
  llvm.intr.invariant.end %p, 4, %p : !llvm.ptr
  %175 = llvm.intr.launder.invariant.group %p : !llvm.ptr
  %176 = llvm.intr.strip.invariant.group %p : !llvm.ptr
  %177 = llvm.intr.stacksave : !llvm.ptr
  llvm.intr.stackrestore %p : !llvm.ptr
  llvm.intr.vastart %p : !llvm.ptr
  llvm.intr.vacopy %p to %slot : !llvm.ptr, !llvm.ptr
  llvm.intr.vaend %p : !llvm.ptr
  llvm.intr.trap
  llvm.intr.debugtrap
  llvm.intr.ubsantrap <{failureKind = 2 : i8}>
  %185 = llvm.intr.eh.typeid.for %p : (!llvm.ptr) -> i32
  llvm.intr.assume %c : i1
  llvm.intr.assume %true ["align"(%p, %n : !llvm.ptr, i64)] : i1
  %188 = llvm.intr.ssa.copy %x : f32
  %189 = llvm.intr.expect %a, %a : i32
  %190 = llvm.intr.expect.with.probability %a, %a, 0.25 : i32
  %191 = llvm.intr.coro.id %a, %null, %null, %null : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
  %192 = llvm.intr.coro.begin %token, %p : (!llvm.token, !llvm.ptr) -> !llvm.ptr
  %193 = llvm.intr.coro.size : i64
  %194 = llvm.intr.coro.align : i32
  %195 = llvm.intr.coro.save %p : (!llvm.ptr) -> !llvm.token
  %196 = llvm.intr.coro.suspend %token, %c : i8
  %197 = llvm.intr.coro.end %p, %c, %token : (!llvm.ptr, i1, !llvm.token) -> i1
  %198 = llvm.intr.coro.free %token, %p : (!llvm.token, !llvm.ptr) -> !llvm.ptr
  %199 = llvm.intr.coro.promise %p, %a, %c : (!llvm.ptr, i32, i1) -> !llvm.ptr
  llvm.intr.coro.resume %p : !llvm.ptr
  llvm.return
}
