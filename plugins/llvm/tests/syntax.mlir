// RUN: dialecta-opt %s | dialecta-opt | FileCheck %s
// RUN: dialecta-opt --mlir-print-op-generic %s | dialecta-opt | FileCheck %s

!pair = !llvm.struct<"a \"pair\"", (i32, array<2 x f32>)>

// CHECK: llvm.comdat @groups {
llvm.comdat @groups {
  llvm.comdat_selector @biggest largest
}
// CHECK: llvm.mlir.global private unnamed_addr constant @text("a\22b\\\0A\FF\00")
llvm.mlir.global private unnamed_addr constant @text("a\"b\\\n\FF\00")
llvm.mlir.global weak hidden thread_local @counter(7 : i64) comdat(@groups::@biggest) {alignment = 16 : i64, section = "a b"} : i64
llvm.mlir.global external @elsewhere() {addr_space = 3 : i32} : f32
llvm.mlir.global internal @unset() : !llvm.struct<packed (i8, i64)>
llvm.mlir.global @grid(dense<[[1.5, -0.0], [0x7FC00001, 1.0e-40]]> : tensor<2x2xf32>) : !llvm.array<2 x array<2 x f32>>
llvm.mlir.global @rows(dense<3> : vector<2x4xi16>) : !llvm.array<2 x vector<4xi16>>
llvm.mlir.global @scattered(sparse<[[0, 1], [1, 2]], [5, -6]> : tensor<2x3xi32>) : !llvm.array<2 x array<3 x i32>>
llvm.mlir.global @roots(dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f64>>) : !llvm.array<2 x struct<(f64, f64)>>
llvm.mlir.global @half(0.1 : f16) : f16
llvm.mlir.global @brain(0.1 : bf16) : bf16
llvm.mlir.global @extended(0.5 : f80) : f80
llvm.mlir.global @quad(-1.25 : f128) : f128
llvm.mlir.global @tiny(1.5 : f8E4M3FN) : i8
llvm.mlir.global @"with space"() : !llvm.struct<(ptr, i64, !pair)> {
  %empty = llvm.mlir.zero : !llvm.struct<(ptr, i64, !pair)>
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %second = llvm.getelementptr inbounds %text[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<7 x i8>
  %number = llvm.ptrtoint %text : !llvm.ptr to i64
  %two = llvm.mlir.constant(2.0 : f32) : f32
  %0 = llvm.insertvalue %second, %empty[0] : !llvm.struct<(ptr, i64, !pair)>
  %1 = llvm.insertvalue %number, %0[1] : !llvm.struct<(ptr, i64, !pair)>
  %2 = llvm.insertvalue %two, %1[2, 1, 1] : !llvm.struct<(ptr, i64, !pair)>
  llvm.return %2 : !llvm.struct<(ptr, i64, !pair)>
}
llvm.mlir.alias weak_odr protected @other_name : f16 {
  %0 = llvm.mlir.addressof @half : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
// CHECK: llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @choose
llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @choose
llvm.mlir.global_ctors ctors = [@nothing], priorities = [3 : i32], data = [#llvm.zero]
llvm.mlir.global_dtors dtors = [@nothing], priorities = [4 : i32], data = [@half]
llvm.linker_options ["-lm"]
llvm.module_flags [#llvm.mlir.module_flag<max, "PIC Level", 2 : i32>]

llvm.func @nothing() attributes {no_unwind, passthrough = ["cold", ["key", "a \"value\""]], frame_pointer = #llvm.framePointerKind<"non-leaf">, target_features = #llvm.target_features<["+sse", "-avx"]>, uwtable_kind = #llvm.uwtableKind<sync>, no_nans_fp_math = true, target_cpu = "x86-64"} {
  llvm.return
}
llvm.func internal @choose() -> !llvm.ptr {
  %0 = llvm.dso_local_equivalent @nothing : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
// CHECK: llvm.func @printf(!llvm.ptr {llvm.nocapture}, ...) -> i32
llvm.func @printf(!llvm.ptr {llvm.nocapture}, ...) -> i32
llvm.func extern_weak local_unnamed_addr fastcc @narrow(i8 {llvm.signext}, !llvm.ptr {llvm.byval = i64, llvm.align = 8 : i64}) -> (i8 {llvm.range = #llvm.constant_range<i8, -1, 5>}) vscale_range(1, 4)
llvm.func @exotic(!llvm.ppc_fp128, !llvm.target<"some.type", i32, 2>, vector<[4]x!llvm.ptr<1>>) attributes {memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = write, errnoMem = none, targetMem0 = none, targetMem1 = readwrite>}

// CHECK-LABEL: llvm.func @arithmetic
llvm.func @arithmetic(%a: i32, %b: i32, %x: f32, %y: f32, %p: !llvm.ptr) {
  // CHECK: llvm.add %arg0, %arg1 overflow<nsw, nuw> : i32
  %0 = llvm.add %a, %b overflow<nuw, nsw> : i32
  %1 = llvm.sub %a, %b : i32
  %2 = llvm.mul %a, %b overflow<nuw> : i32
  %3 = llvm.udiv exact %a, %b : i32
  %4 = llvm.sdiv %a, %b : i32
  %5 = llvm.urem %a, %b : i32
  %6 = llvm.srem %a, %b : i32
  %7 = llvm.and %a, %b : i32
  %8 = llvm.or disjoint %a, %b : i32
  %9 = llvm.xor %a, %b : i32
  %10 = llvm.shl %a, %b overflow<nsw> : i32
  %11 = llvm.lshr %a, %b : i32
  %12 = llvm.ashr exact %a, %b : i32
  %13 = llvm.fadd %x, %y {fastmathFlags = #llvm.fastmath<fast>} : f32
  %14 = llvm.fsub %x, %y {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
  %15 = llvm.fmul %x, %y : f32
  %16 = llvm.fdiv %x, %y : f32
  %17 = llvm.frem %x, %y : f32
  %18 = llvm.fneg %x : f32
  %19 = llvm.icmp "ule" %a, %b : i32
  %20 = llvm.fcmp "_true" %x, %y {fastmathFlags = #llvm.fastmath<ninf>} : f32
  %21 = llvm.select %19, %a, %b {fastmathFlags = #llvm.fastmath<fast>} : i1, i32
  %22 = llvm.freeze %a : i32
  %23 = llvm.bitcast %a : i32 to vector<2xi16>
  %24 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %25 = llvm.inttoptr %a dereferenceable<bytes = 4> : i32 to !llvm.ptr
  %26 = llvm.ptrtoint %p : !llvm.ptr to i64
  %27 = llvm.sext %a : i32 to i64
  %28 = llvm.zext nneg %a : i32 to i64
  %29 = llvm.trunc %a overflow<nsw> : i32 to i8
  %30 = llvm.sitofp %a : i32 to f32
  %31 = llvm.uitofp nneg %a : i32 to f32
  %32 = llvm.fptosi %x : f32 to i32
  %33 = llvm.fptoui %x : f32 to i32
  %34 = llvm.fpext %x : f32 to f64
  %35 = llvm.fptrunc %x : f32 to f16
  llvm.return
}

// CHECK-LABEL: llvm.func @memory
llvm.func @memory(%p: !llvm.ptr, %n: i32, %s: !pair, %v: vector<4xf32>) {
  %0 = llvm.alloca %n x !pair {alignment = 32 : i64} : (i32) -> !llvm.ptr
  // CHECK: llvm.getelementptr inbounds|nuw %0[%arg1, 1, -2]
  %1 = llvm.getelementptr nuw|inbounds %0[%n, 1, -2] : (!llvm.ptr, i32) -> !llvm.ptr, !pair
  %2 = llvm.load volatile %p atomic syncscope("one") acquire {alignment = 4 : i64} : !llvm.ptr -> f32
  %3 = llvm.load %p invariant {nontemporal} : !llvm.ptr -> i32
  llvm.store %2, %1 atomic release {alignment = 4 : i64} : f32, !llvm.ptr
  %4 = llvm.atomicrmw volatile _xor %p, %n acq_rel : !llvm.ptr, i32
  %5 = llvm.cmpxchg weak %p, %n, %3 syncscope("one") seq_cst monotonic {alignment = 8 : i64} : !llvm.ptr, i32
  llvm.fence syncscope("one") seq_cst
  %6 = llvm.va_arg %p : (!llvm.ptr) -> f64
  %7 = llvm.extractvalue %s[1, 0] : !pair
  %8 = llvm.insertvalue %n, %s[0] : !pair
  %9 = llvm.extractelement %v[%n : i32] : vector<4xf32>
  %10 = llvm.insertelement %7, %v[%n : i32] : vector<4xf32>
  %11 = llvm.shufflevector %v, %10 [7, -1] : vector<4xf32>
  %12 = llvm.mlir.undef : i32
  %13 = llvm.mlir.poison : f32
  %14 = llvm.mlir.constant([1 : i8, 2.0 : f32]) : !llvm.struct<(i8, f32)>
  %15 = llvm.mlir.constant(dense<2> : vector<[2]xi8>) : vector<[2]xi8>
  %16 = llvm.mlir.constant(-1 : index) : i32
  llvm.store %12, %p : i32, !llvm.ptr
  llvm.store %13, %p : f32, !llvm.ptr
  llvm.store %14, %p : !llvm.struct<(i8, f32)>, !llvm.ptr
  llvm.store %15, %p : vector<[2]xi8>, !llvm.ptr
  llvm.store %16, %p : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: llvm.func @calls
llvm.func @calls(%p: !llvm.ptr, %n: i8, %x: f32) -> i32 attributes {personality = @printf} {
  %0 = llvm.call tail @printf(%p, %n) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i8) -> i32
  // CHECK: llvm.call fastcc %arg0(%arg1) ["tag"(%arg2 : f32), "empty"()] {no_unwind} : !llvm.ptr, (i8 {llvm.zeroext}) -> (f32 {llvm.noundef})
  %1 = llvm.call fastcc %p(%n) ["tag"(%x : f32), "empty"()] {no_unwind} : !llvm.ptr, (i8 {llvm.zeroext}) -> (f32 {llvm.noundef})
  %2 = llvm.call_intrinsic "llvm.canonicalize"(%x) {fastmathFlags = #llvm.fastmath<nsz>} : (f32) -> f32
  llvm.call_intrinsic "llvm.fake.use"(%x) : (f32) -> ()
  %3 = llvm.inline_asm has_side_effects asm_dialect = intel operand_attrs = [{elementtype = i32}] "mov $0, $1", "=r,*m" %p : (!llvm.ptr) -> i32
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.invoke @nothing() to ^fine(%3 : i32) unwind ^thrown : () -> ()
^fine(%result: i32):
  llvm.return %result : i32
^thrown:
  %4 = llvm.landingpad cleanup (catch %null : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %4 : !llvm.struct<(ptr, i32)>
}

// CHECK-LABEL: llvm.func @branches
llvm.func @branches(%c: i1, %n: i8) -> i8 {
  llvm.cond_br %c weights([1, 9]), ^choose, ^computed
^choose:
  // CHECK: -1: ^bb2,
  llvm.switch %n : i8, ^never [255: ^computed, 2: ^last]
^computed:
  %address = llvm.blockaddress <function = @branches, tag = <id = 1>> : !llvm.ptr
  llvm.indirectbr %address : !llvm.ptr, [^last]
^last:
  llvm.blocktag <id = 1>
  llvm.br ^done(%n : i8)
^done(%result: i8):
  llvm.return %result : i8
^never:
  llvm.unreachable
}
