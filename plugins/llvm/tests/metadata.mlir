// RUN: dialecta-opt %s | dialecta-opt | FileCheck %s
// RUN: dialecta-opt --mlir-print-op-generic %s
// RUN: dialecta-opt --mlir-print-local-scope %s | dialecta-opt | FileCheck %s

// CHECK: #di_file = #llvm.di_file<"a.c" in "/src">
// CHECK: #tbaa_type_desc = #llvm.tbaa_type_desc<id = "int", members = {<#tbaa_root1, 0>}>
#file = #llvm.di_file<"a.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = false, emissionKind = Full, nameTableKind = None>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, sizeInBits = 64, offsetInBits = 0, dwarfAddressSpace = 0>
#self = #llvm.di_composite_type<recId = distinct[1]<>, isRecSelf = true>
#array = #llvm.di_composite_type<tag = DW_TAG_array_type, name = "array", file = #file, baseType = #int, flags = "Public|Vector", rank = <[DW_OP_push_object_address, DW_OP_deref]>, elements = #llvm.di_subrange<count = 4 : i64>, #llvm.di_generic_subrange<lowerBound = 1, stride = 2>>
#signature = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #pointer, #array>
#space = #llvm.di_namespace<name = "n", scope = #llvm.di_module<name = "m", isDecl = true>, exportSymbols = false>
#function = #llvm.di_subprogram<id = distinct[2]<>, compileUnit = #unit, scope = #space, name = "f", file = #file, subprogramFlags = "Definition|Optimized", type = #signature, annotations = #llvm.di_annotation<name = "k", value = "v">>
#block = #llvm.di_lexical_block_file<scope = #llvm.di_lexical_block<scope = #function, line = 2>, discriminator = 0>
#variable = #llvm.di_local_variable<scope = #block, name = "x", arg = 1, type = #int, flags = Artificial>
#global = #llvm.di_global_variable<scope = #llvm.di_common_block<scope = #unit, name = "c">, name = "g", file = #file, line = 1, type = #llvm.di_string_type<tag = DW_TAG_string_type, name = "s", stringLength = #variable>, isDefined = true>

#domain = #llvm.alias_scope_domain<id = distinct[3]<>, description = "arguments">
#scope = #llvm.alias_scope<id = "first", domain = #domain>
#group = #llvm.access_group<id = distinct[4]<>>
#number = #llvm.tbaa_type_desc<id = "int", members = {<#llvm.tbaa_root<id = "C">, 0>}>
#tag = #llvm.tbaa_tag<base_type = #number, access_type = #number, offset = 0, constant = true>
#after = #llvm.loop_annotation<disableNonforced = true>
#loop = #llvm.loop_annotation<vectorize = <width = 4 : i32, followupAll = #after>, unroll = <disable = false>, licm = <>, startLoc = loc(fused<#function>["a.c":1:2]), parallelAccesses = #group>

llvm.mlir.global @g() {dbg_exprs = [#llvm.di_global_variable_expression<var = #global, expr = <>>]} : i32

llvm.func @f(%p: !llvm.ptr) attributes {
  test.attributes = [
    #self, #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #file, entity = #space>, #llvm.tbaa_root,
    #llvm.mmra_tag<"a":"b">, #llvm.address_space<2>, #llvm.overflow<nsw>, #llvm.undef, #llvm.poison,
    #llvm.target<triple = "t", chip = "c", features = <["+a"]>>, #llvm.target_features<[]>, #llvm.dependent_libraries<"a", "b">,
    #llvm.cgprofile_entry<from = @f, count = 3>, #llvm<dso_local_equivalent @f>, #llvm<comdat any>,
    #llvm.profile_summary<format = InstrProf, total_count = 1, max_count = 2, max_internal_count = 3, max_function_count = 4, num_counts = 5, num_functions = 6, detailed_summary = <cut_off = 1, min_count = 2, num_counts = 3>, <cut_off = 4, min_count = 5, num_counts = 6>>
  ]} {
  llvm.intr.dbg.declare #variable = %p : !llvm.ptr
  llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_LLVM_fragment(0, 8)]> = %p : !llvm.ptr
  llvm.intr.dbg.label #llvm.di_label<scope = #function, name = "again">
  llvm.intr.experimental.noalias.scope.decl #scope
  llvm.br ^again
^again:
  %0 = llvm.load %p {access_groups = [#group], alias_scopes = [#scope], tbaa = [#tag]} : !llvm.ptr -> i32
  llvm.br ^again {loop_annotation = #loop}
}
