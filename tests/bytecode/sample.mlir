#file = #llvm.di_file<"a.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, isOptimized = true, emissionKind = Full>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#main = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, name = "main", subprogramFlags = Definition, type = #llvm.di_subroutine_type<types = #int, #int>>
module @sample attributes {
  x.numbers = [true, -3 : i4, -1 : i16, 255 : ui8, -2 : index, -5 : i128, 0 : i65, 0x7FC00001 : f32, -0.0, 1.5 : f80, 2.0 : f8E4M3FN],
  x.names = ["a\00\FF", "typed" : i32, @a, @a::@b::@c, unit, {k = {}}],
  x.arrays = [array<i1: true, false>, array<i32: -1, 2>, array<f64: 0.5>, array<i64>],
  x.elements = [dense<true> : vector<20xi1>, dense<[true, false, true]> : tensor<3xi1>, dense<(1.0, 2.0)> : tensor<9xcomplex<f32>>,
                dense<[1, -2]> : tensor<2xi4>, dense<> : tensor<0xf32>, dense<["a", "b"]> : tensor<2x!x.text>,
                sparse<[[0, 1]], [5]> : tensor<2x2xi32>, dense_resource<weights> : tensor<2xi32>, dense_resource<absent> : tensor<1xi8>],
  x.types = [none, tuple<bf16, f16, f128, tf32, si7>, (index) -> (), tensor<*xf32>, tensor<?x2xf32, "code">, vector<2x[4]xf32>,
             memref<*xi8>, memref<*xi8, 1>, memref<4xf32, strided<[2], offset: ?>, 3>, memref<2x2xf32, affine_map<(i, j) -> (j, i)>>,
             !quant.uniform<u8:f32, 0.5:3>, !quant.uniform<i8<-7:7>:f32:1, {0.25, 2.0:-1}>],
  x.others = [#x.opaque<"a"> : i32, loc("here":1:2 to 3:4), distinct[2]<7>, distinct[3]<7>, distinct[2]<7>,
              #llvm.di_expression<[DW_OP_deref, DW_OP_LLVM_convert(8, DW_ATE_signed)]>]
} {
  func.func @branches(%flag: i1 loc("flag"), %x: i32 loc(unknown), %buffer: memref<8xf32> loc("b.c":1:1)) -> i32 {
    cf.br ^second loc(callsite("callee" at "b.c":2:3))
  ^last(%y: i32 loc("b.c":3:1)):
    %sum = arith.addi %y, %later overflow<nsw> : i32 loc(fused["b.c":4:1, "b.c":4:2 to :9])
    return %sum : i32 loc(fused<"why">["b.c":5:1])
  ^second:
    %later = arith.muli %x, %x : i32 loc("b.c":6:1)
    %view = memref.subview %buffer[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>> loc("b.c":7:1)
    %pair:2 = "x.graph"(%x) ({
      %a = "x.node"(%b, %x) : (i32, i32) -> i32 loc("b.c":8:1)
      %b = "x.node"(%a, %b) : (i32, i32) -> i32 loc("b.c":9:1)
    }, {}) : (i32) -> (i32, i32) loc("b.c":10:1)
    cf.cond_br %flag, ^last(%pair#1 : i32), ^last(%x : i32) loc("b.c":11:1)
  } loc(fused<#main>["b.c":12:1])
} loc("b.c":0:0)

{-#
  dialect_resources: {builtin: {weights: "0x100000000100000002000000"}},
  external_resources: {tool: {blob: "0x08000000ABCD", flag: true, text: "words"}}
#-}
