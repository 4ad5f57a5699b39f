// RUN: dialecta-opt %s | dialecta-opt

#dom = #llvm.alias_scope_domain<id = distinct[0]<>, description = "D">
#dom2 = #llvm.alias_scope_domain<id = "named">
#s1 = #llvm.alias_scope<id = distinct[1]<>, domain = #dom, description = "S">
#s2 = #llvm.alias_scope<id = "two", domain = #dom2>
#g1 = #llvm.access_group<id = distinct[2]<>>
#g2 = #llvm.access_group<id = distinct[3]<>>
#root = #llvm.tbaa_root<id = "root">
#anon = #llvm.tbaa_root
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#int2 = #llvm.tbaa_type_desc<id = "int2", members = {<#anon, 0>}>
#tag = #llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 0>
#tag2 = #llvm.tbaa_tag<base_type = #int2, access_type = #int2, offset = 0, constant = true>
#f = #llvm.loop_annotation<disableNonforced = true>
#loop = #llvm.loop_annotation<disableNonforced = true, mustProgress = true, isVectorized = true,
 vectorize = <disable = false, predicateEnable = true, scalableEnable = false, width = 16 : i32, followupVectorized = #f, followupEpilogue = #f, followupAll = #f>,
 interleave = <count = 3 : i32>, unroll = <disable = true, count = 4 : i64, runtimeDisable = true, full = true, followupUnrolled = #f, followupRemainder = #f, followupAll = #f>,
 unrollAndJam = <disable = false, count = 8 : i32, followupOuter = #f, followupInner = #f, followupRemainderOuter = #f, followupRemainderInner = #f, followupAll = #f>,
 licm = <disable = true, versioningDisable = true>, distribute = <disable = true, followupCoincident = #f, followupSequential = #f, followupFallback = #f, followupAll = #f>,
 pipeline = <disable = true, initiationinterval = 5 : i32>, peeled = <count = 2 : i32>, unswitch = <partialDisable = true>, parallelAccesses = #g1, #g2>
#loop2 = #llvm.loop_annotation<disableNonforced = false, mustProgress = false, isVectorized = false,
 vectorize = <disable = true, predicateEnable = false>, unroll = <disable = false, runtimeDisable = false, full = false>, unrollAndJam = <disable = true>,
 licm = <disable = false, versioningDisable = false>, distribute = <disable = false>, pipeline = <disable = false>, unswitch = <partialDisable = false>>
llvm.module_flags [#llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @f, to = @g, count = 2>, #llvm.cgprofile_entry<from = @f, count = 3>]>,
 #llvm.mlir.module_flag<error, "ProfileSummary", #llvm.profile_summary<format = InstrProf, total_count = 1, max_count = 2, max_internal_count = 3, max_function_count = 4, num_counts = 5, num_functions = 6, is_partial_profile = 0, partial_profile_ratio = 0.5 : f64, detailed_summary = <cut_off = 10, min_count = 8, num_counts = 9>>>]
llvm.func @g() attributes {vec_type_hint = #llvm.vec_type_hint<hint = vector<4xi32>, is_signed = true>}
llvm.func @f(%p: !llvm.ptr, %m: vector<4xi1>, %c: i1, %i: i64) attributes {function_entry_count = 7} {
  llvm.intr.experimental.noalias.scope.decl #s1
  %0 = llvm.intr.masked.load %p, %m {alignment = 4 : i32, nontemporal} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  %1 = llvm.load %p invariant_group dereferenceable<bytes = 8> {access_groups = [#g1], alias_scopes = [#s1], noalias_scopes = [#s1, #s2], tbaa = [#tag]} : !llvm.ptr -> !llvm.ptr
  llvm.store %i, %p invariant_group {access_groups = [#g1, #g2], tbaa = [#tag2], llvm.mmra = [#llvm.mmra_tag<"a":"b">, #llvm.mmra_tag<"c":"d">]} : i64, !llvm.ptr
  llvm.fence acquire {llvm.mmra = #llvm.mmra_tag<"a":"b">}
  %2 = llvm.inttoptr %i dereferenceable<bytes = 4, mayBeNull = true> : i64 to !llvm.ptr
  llvm.call @g() {alias_scopes = [#s2], tbaa = [#tag]} : () -> ()
  llvm.br ^a {loop_annotation = #loop}
^a:
  llvm.cond_br %c, ^a, ^b {loop_annotation = #loop2}
^b:
  llvm.return
}
