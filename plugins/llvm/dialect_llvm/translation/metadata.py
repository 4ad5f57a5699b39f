"""The metadata of instructions, functions and modules: facts about memory, hints for loops, and profiles."""

from collections.abc import Iterator, Sequence
from typing import Any

import dialect_llvm as llvm
from dialect_llvm.attributes.aliasing import MemoryAccess
from dialect_llvm.translation.scope import Scope
from dialect_llvm.translation.text import identifier, quoted
from dialecta.dialects import ext
from dialecta.ir import ArrayAttr, Attribute, Operation, StringAttr

_FOLLOWUP = "followup"
# For each field of a loop annotation, its form and its name after `llvm.`. A `flag` is present if the field is true,
# a `switch` ends in `.disable` or `.enable`, and `not` is the negation as an i1.
_LOOP_HINTS = {
    "disableNonforced": ("flag", "loop.disable_nonforced"),
    "mustProgress": ("flag", "loop.mustprogress"),
    "isVectorized": ("i32", "loop.isvectorized"),
    "vectorize.disable": ("not", "loop.vectorize.enable"),
    "vectorize.predicateEnable": ("i1", "loop.vectorize.predicate.enable"),
    "vectorize.scalableEnable": ("i1", "loop.vectorize.scalable.enable"),
    "vectorize.width": ("i32", "loop.vectorize.width"),
    "vectorize.followupVectorized": (_FOLLOWUP, "loop.vectorize.followup_vectorized"),
    "vectorize.followupEpilogue": (_FOLLOWUP, "loop.vectorize.followup_epilogue"),
    "vectorize.followupAll": (_FOLLOWUP, "loop.vectorize.followup_all"),
    "interleave.count": ("i32", "loop.interleave.count"),
    "unroll.disable": ("switch", "loop.unroll"),
    "unroll.count": ("i32", "loop.unroll.count"),
    "unroll.runtimeDisable": ("i1", "loop.unroll.runtime.disable"),
    "unroll.full": ("flag", "loop.unroll.full"),
    "unroll.followupUnrolled": (_FOLLOWUP, "loop.unroll.followup_unrolled"),
    "unroll.followupRemainder": (_FOLLOWUP, "loop.unroll.followup_remainder"),
    "unroll.followupAll": (_FOLLOWUP, "loop.unroll.followup_all"),
    "unrollAndJam.disable": ("switch", "loop.unroll_and_jam"),
    "unrollAndJam.count": ("i32", "loop.unroll_and_jam.count"),
    "unrollAndJam.followupOuter": (_FOLLOWUP, "loop.unroll_and_jam.followup_outer"),
    "unrollAndJam.followupInner": (_FOLLOWUP, "loop.unroll_and_jam.followup_inner"),
    "unrollAndJam.followupRemainderOuter": (_FOLLOWUP, "loop.unroll_and_jam.followup_remainder_outer"),
    "unrollAndJam.followupRemainderInner": (_FOLLOWUP, "loop.unroll_and_jam.followup_remainder_inner"),
    "unrollAndJam.followupAll": (_FOLLOWUP, "loop.unroll_and_jam.followup_all"),
    "licm.disable": ("flag", "licm.disable"),
    "licm.versioningDisable": ("flag", "loop.licm_versioning.disable"),
    "distribute.disable": ("not", "loop.distribute.enable"),
    "distribute.followupCoincident": (_FOLLOWUP, "loop.distribute.followup_coincident"),
    "distribute.followupSequential": (_FOLLOWUP, "loop.distribute.followup_sequential"),
    "distribute.followupFallback": (_FOLLOWUP, "loop.distribute.followup_fallback"),
    "distribute.followupAll": (_FOLLOWUP, "loop.distribute.followup_all"),
    "pipeline.disable": ("i1", "loop.pipeline.disable"),
    "pipeline.initiationinterval": ("i32", "loop.pipeline.initiationinterval"),
    "peeled.count": ("i32", "loop.peeled.count"),
    "unswitch.partialDisable": ("flag", "loop.unswitch.partial.disable"),
}
_LOOP_GROUPS = {
    "": llvm.LoopAnnotationAttr,
    "vectorize": llvm.LoopVectorizeAttr,
    "interleave": llvm.LoopInterleaveAttr,
    "unroll": llvm.LoopUnrollAttr,
    "unrollAndJam": llvm.LoopUnrollAndJamAttr,
    "licm": llvm.LoopLICMAttr,
    "distribute": llvm.LoopDistributeAttr,
    "pipeline": llvm.LoopPipelineAttr,
    "peeled": llvm.LoopPeeledAttr,
    "unswitch": llvm.LoopUnswitchAttr,
}
_PROFILE_TOTALS = "total_count max_count max_internal_count max_function_count num_counts num_functions".split()
_ATTACHED = frozenset(
    "access_groups alias_scopes noalias_scopes tbaa nontemporal invariant invariantGroup dereferenceable llvm.mmra "
    "loop_annotation".split()
)


def _string(text: str) -> str:
    return "!" + quoted(text)


def _i32(number: int) -> str:
    return f"i32 {ext.to_signed(int(number), 32)}"


def _loop_hints(loop: llvm.LoopAnnotationAttr, scope: Scope) -> list[str]:
    hints = []
    for path, (form, name) in _LOOP_HINTS.items():
        group, _, key = path.rpartition(".")
        holder = getattr(loop, group) if group else loop
        field = None if holder is None else getattr(_LOOP_GROUPS[group](holder), key)
        if field is None or (form == "flag" and not field.value):
            continue
        values = []
        if form == "switch":
            name += ".disable" if field.value else ".enable"
        elif form == _FOLLOWUP:
            values = [node_of(field, scope)]
        elif form == "i32":
            values = [_i32(field.value)]
        elif form != "flag":
            values = ["i1 true" if field.value == (form == "i1") else "i1 false"]
        hints.append(scope.node(_string(f"llvm.{name}"), *values))
    if loop.parallelAccesses:
        groups = [node_of(group, scope) for group in loop.parallelAccesses]
        hints.append(scope.node(_string("llvm.loop.parallel_accesses"), *groups))
    return hints


def _identified(id: Attribute | None, items: Sequence[str], scope: Scope) -> str:
    """A node that begins with its name, or else with itself."""
    return scope.node(_string(id.value), *items) if isinstance(id, StringAttr) else scope.distinct_node(None, *items)


def _new_node(attribute: Attribute, scope: Scope) -> str:
    if llvm.LoopAnnotationAttr.isinstance(attribute):
        return scope.distinct_node(None, *_loop_hints(llvm.LoopAnnotationAttr(attribute), scope))
    if llvm.AccessGroupAttr.isinstance(attribute):
        return scope.distinct_node()
    if llvm.AliasScopeDomainAttr.isinstance(attribute):
        domain = llvm.AliasScopeDomainAttr(attribute)
        return _identified(domain.id, _description(domain.description), scope)
    if llvm.AliasScopeAttr.isinstance(attribute):
        group = llvm.AliasScopeAttr(attribute)
        return _identified(group.id, [node_of(group.domain, scope), *_description(group.description)], scope)
    if llvm.TBAARootAttr.isinstance(attribute):
        return _identified(llvm.TBAARootAttr(attribute).id, [], scope)
    if llvm.TBAATypeDescriptorAttr.isinstance(attribute):
        type = llvm.TBAATypeDescriptorAttr(attribute)
        members = map(llvm.TBAAMemberAttr, type.members)
        return scope.node(
            _string(type.id), *[f"{node_of(each.typeDesc, scope)}, i64 {each.offset}" for each in members]
        )
    if llvm.TBAATagAttr.isinstance(attribute):
        tag = llvm.TBAATagAttr(attribute)
        types = node_of(tag.base_type, scope), node_of(tag.access_type, scope)
        return scope.node(*types, f"i64 {tag.offset}", *["i64 1"] * tag.constant)
    relaxation = llvm.MMRATagAttr(attribute)
    return scope.node(_string(relaxation.prefix), _string(relaxation.suffix))


def _description(text: StringAttr | None) -> list[str]:
    return [] if text is None else [_string(text.value)]


def node_of(attribute: Attribute, scope: Scope) -> str:
    """The name of the one node that stands for an attribute."""
    if attribute not in scope.attribute_nodes:
        scope.nesting.enter()
        scope.attribute_nodes[attribute] = _new_node(attribute, scope)
        scope.nesting.leave()
    return scope.attribute_nodes[attribute]


def _one_or_list(attribute: Attribute, scope: Scope) -> str:
    nodes = [node_of(each, scope) for each in (attribute if isinstance(attribute, ArrayAttr) else [attribute])]
    return nodes[0] if len(nodes) == 1 else scope.node(*nodes)


def _attachments(op: Operation, scope: Scope) -> Iterator[tuple[str, str]]:
    if isinstance(op, MemoryAccess):
        if op.tbaa is not None and len(op.tbaa) == 1:  # LLVM has room for no more
            yield "tbaa", node_of(op.tbaa[0], scope)
        for kind, scopes in (("alias.scope", op.alias_scopes), ("noalias", op.noalias_scopes)):
            if scopes is not None and len(scopes):
                yield kind, scope.node(*[node_of(each, scope) for each in scopes])
        if op.access_groups is not None and len(op.access_groups):
            yield "llvm.access.group", _one_or_list(op.access_groups, scope)
    if getattr(op, "nontemporal", False):
        yield "nontemporal", scope.node("i32 1")
    for field, kind in (("invariant", "invariant.load"), ("invariantGroup", "invariant.group")):
        if getattr(op, field, False):
            yield kind, scope.node()
    if (readable := getattr(op, "dereferenceable", None)) is not None:
        extent = llvm.DereferenceableAttr(readable)
        yield "dereferenceable" + "_or_null" * extent.mayBeNull, scope.node(f"i64 {extent.bytes}")
    if (loop := getattr(op, "loop_annotation", None)) is not None:
        yield "llvm.loop", node_of(loop, scope)
    if (tags := op.attributes.get("llvm.mmra")) is not None:
        yield "mmra", _one_or_list(tags, scope)


def instruction_metadata(op: Operation, scope: Scope) -> str:
    """What follows the op's instruction."""
    if _ATTACHED.isdisjoint(op.attributes):
        return ""
    return "".join([f", !{kind} {node}" for kind, node in _attachments(op, scope)])


def function_metadata(op: llvm.LLVMFuncOp, scope: Scope) -> Iterator[str]:
    if op.function_entry_count is not None and not op.is_declaration:
        yield f"!prof {scope.node(_string('function_entry_count'), f'i64 {op.function_entry_count.value}')}"
    if op.vec_type_hint is not None:
        hint = llvm.VecTypeHintAttr(op.vec_type_hint)
        yield f"!vec_type_hint {scope.node(f'{scope.types[hint.hint.value]} undef', _i32(hint.is_signed))}"
    for name in ("work_group_size_hint", "reqd_work_group_size"):
        if (sizes := getattr(op, name)) is not None:
            yield f"!{name} {scope.node(*map(_i32, sizes.values))}"
    if op.intel_reqd_sub_group_size is not None:
        yield f"!intel_reqd_sub_group_size {scope.node(_i32(op.intel_reqd_sub_group_size.value))}"


def _call_counts(entries: ArrayAttr, scope: Scope) -> str:
    rows = []
    for entry in map(llvm.ModuleFlagCGProfileEntryAttr, entries):
        ends = ["null" if end is None else f"ptr {identifier('@', end.value)}" for end in (entry.from_, entry.to)]
        rows.append(scope.node(*ends, f"i64 {entry.count}"))
    return scope.distinct_node(*rows)


def _profile_summary(summary: llvm.ModuleFlagProfileSummaryAttr, scope: Scope) -> str:
    fields = {"ProfileFormat": _string(str(summary.format))}
    for name in (*_PROFILE_TOTALS, "is_partial_profile"):
        if (count := getattr(summary, name)) is not None:
            fields[name.title().replace("_", "")] = f"i64 {count}"
    if (ratio := summary.partial_profile_ratio) is not None:
        number = scope.constants.text(scope.constants.of_attribute(ratio, ratio.type), ratio.type)
        fields["PartialProfileRatio"] = f"{scope.types[ratio.type]} {number}"
    details = map(llvm.ModuleFlagProfileSummaryDetailedAttr, summary.detailed_summary)
    rows = [f"i64 {row.cut_off}, i64 {row.min_count}, i64 {row.num_counts}" for row in details]
    fields["DetailedSummary"] = scope.node(*map(scope.node, rows))
    return scope.node(*[scope.node(_string(name), value) for name, value in fields.items()])


def module_flag(flag: llvm.ModuleFlagAttr, scope: Scope) -> str:
    value: Any = flag.value
    if isinstance(value, ArrayAttr):
        text = _call_counts(value, scope)
    elif llvm.ModuleFlagProfileSummaryAttr.isinstance(value):
        text = _profile_summary(llvm.ModuleFlagProfileSummaryAttr(value), scope)
    else:
        text = _string(value.value) if isinstance(value, StringAttr) else _i32(value.value)
    return scope.node(_i32(flag.behavior.value), _string(flag.key.value), text)
