"""The attributes of functions, calls and parameters."""

from collections.abc import Iterator, Mapping

import dialect_llvm as llvm
from dialect_llvm.discardable import PARAMETER_ATTRIBUTES
from dialect_llvm.translation.text import TypeTexts, alignment, quoted
from dialecta.dialects import ext
from dialecta.ir import ArrayAttr, Attribute, BoolAttr, IntegerAttr, Operation, StringAttr, TypeAttr

_KEYWORDS = {
    "convergent": "convergent",
    "no_unwind": "nounwind",
    "will_return": "willreturn",
    "no_inline": "noinline",
    "always_inline": "alwaysinline",
    "inline_hint": "inlinehint",
    "optimize_none": "optnone",
    "arm_streaming": '"aarch64_pstate_sm_enabled"',
    "arm_locally_streaming": '"aarch64_pstate_sm_body"',
    "arm_streaming_compatible": '"aarch64_pstate_sm_compatible"',
    **{f"arm_{use}_za": f'"aarch64_{use}_za"' for use in ("new", "in", "out", "inout", "preserves")},
}
_STRINGS = (
    "target_cpu tune_cpu reciprocal_estimates prefer_vector_width no_infs_fp_math no_nans_fp_math "
    "no_signed_zeros_fp_math denormal_fp_math denormal_fp_math_f32 fp_contract instrument_function_entry "
    "instrument_function_exit"
).split()
_KNOWN_TO_LLVM = frozenset(
    (
        "alwaysinline builtin cold convergent coro_elide_safe coro_only_destroy_when_complete "
        "disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable minsize "
        "mustprogress naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate "
        "nofree noimplicitfloat noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds "
        "nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize "
        "presplitcoroutine returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress "
        "sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking "
        "sanitize_thread sanitize_type shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq "
        "sspstrong strictfp uwtable willreturn"
    ).split()
)
_PACKED = ("allockind", "allocsize", "memory", "vscale_range", "readnone", "readonly", "writeonly")
"""LLVM gives these a meaning that a passed-through string cannot spell."""


def calling_convention(attribute: Attribute) -> str:
    number = int(llvm.CConvAttr(attribute).value)
    return f"cc {number}" if number else ""


def passed_through(entries: ArrayAttr | None) -> Iterator[str]:
    """Each entry is a name, or a name and a value."""
    for entry in entries or ():
        pair = list(entry) if isinstance(entry, ArrayAttr) and len(entry) == 2 else [entry]
        if not all(isinstance(item, StringAttr) for item in pair):
            raise ValueError(f"expected a string or a pair of strings to pass through, but got {entry}")
        key, value = StringAttr(pair[0]).value, StringAttr(pair[1]).value if pair[1:] else ""
        if key == "alignstack" and value.isdecimal():
            yield f"alignstack({alignment(int(value)).split()[1]})"
        elif key == "uwtable" and value in ("1", "2"):
            yield "uwtable(sync)" if value == "1" else key
        elif key in (*_PACKED, "alignstack") or (value and key in _KNOWN_TO_LLVM):
            raise ValueError(f"the LLVM attribute '{key}' cannot be passed through as {entry}")
        else:
            yield key if key in _KNOWN_TO_LLVM else quoted(key) + f"={quoted(value)}" * bool(value)


def function_attributes(op: Operation) -> Iterator[str]:
    """Of a function or a call."""
    given = {name: value for name, value in op.attributes.items() if name not in op.discardable_attributes}
    yield from (keyword for name, keyword in _KEYWORDS.items() if name in given)
    if "memory_effects" in given:
        effects = llvm.MemoryEffectsAttr(given["memory_effects"])
        yield (
            f"memory({effects.other}, argmem: {effects.argMem}, inaccessiblemem: {effects.inaccessibleMem}, "
            f"errnomem: {effects.errnoMem}, target_mem0: {effects.targetMem0}, target_mem1: {effects.targetMem1})"
        )
    if not isinstance(op, llvm.LLVMFuncOp):
        return
    for name in filter(given.__contains__, _STRINGS):
        value = given[name]
        text = str(value) if isinstance(value, BoolAttr) else StringAttr(value).value
        yield f'"{name.replace("_", "-")}"={quoted(text)}'
    if op.target_features is not None:
        yield f'"target-features"={quoted(",".join(llvm.TargetFeaturesAttr(op.target_features).features))}'
    if op.frame_pointer is not None:
        yield f'"frame-pointer"="{llvm.FramePointerKindAttr(op.frame_pointer).value}"'
    if op.uwtable_kind is not None and (table := llvm.UWTableKindAttr(op.uwtable_kind).value):
        yield f"uwtable({table})"
    if op.vscale_range is not None:
        bounds = llvm.VScaleRangeAttr(op.vscale_range)
        yield f"vscale_range({bounds.minRange.value},{bounds.maxRange.value})"
    yield from passed_through(op.passthrough)


def parameter_attributes(entries: Mapping[str, Attribute], types: TypeTexts) -> Iterator[str]:
    for name, value in entries.items():
        if name not in PARAMETER_ATTRIBUTES:
            continue
        if not (kind := PARAMETER_ATTRIBUTES[name][0])(value):
            raise ValueError(f"'{name}' should be {kind.summary}")
        keyword = name.removeprefix("llvm.")
        if isinstance(value, TypeAttr):
            yield f"{keyword}({types[value.value]})"
        elif isinstance(value, IntegerAttr):
            if value.value:
                yield alignment(value.value) if keyword == "align" else f"{keyword}({value.unsigned})"
        elif keyword == "range":
            span = llvm.ConstantRangeAttr(value)
            yield f"range(i{span.width} {ext.to_decimal(span.lower)}, {ext.to_decimal(span.upper)})"
        else:
            yield "captures(none)" if keyword == "nocapture" else keyword
