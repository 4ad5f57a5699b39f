"""The steps of a bufferization, in their order."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, cast

from dialect_bufferization.conversions import ToBufferOp
from dialect_bufferization.one_shot import annotations, functions
from dialect_bufferization.one_shot.analysis import FunctionAnalysis
from dialect_bufferization.one_shot.builder import Builder
from dialect_bufferization.one_shot.copies import Copy
from dialect_bufferization.one_shot.options import BufferizationOptions, LayoutMap
from dialect_bufferization.one_shot.rewriting import Rewriting
from dialect_shaping import ParallelCombiningOpInterface
from dialect_shaping.bufferizable import BufferizableOpInterface, FunctionSummary
from dialecta.dialects import ext
from dialecta.ir import InsertionPoint, Operation, OpOperand, SymbolTable, TensorType
from dialecta.rewrite import PausedCollector, fuse_locations, is_effect_free


class Statistics(NamedTuple):
    allocations: int
    in_place: int
    out_of_place: int


@contextmanager
def working_on(op: Operation) -> Iterator[None]:
    with op.context, op.location, PausedCollector():
        yield


class ModuleAnalysis:
    """The decisions for all that is in an op. Making them changes nothing."""

    def __init__(self, root: Operation, options: BufferizationOptions) -> None:
        self.root, self.options = root, options
        units, self.recursive = functions.callees_first(root, enters_modules=not options.bufferize_function_boundaries)
        self.parts: list[FunctionAnalysis] = []
        """Callees come first."""
        self.summaries: dict[Operation, FunctionSummary] = {}
        self.copies: list[Copy] = []
        for unit, order in units.items():
            function = ext.FunctionOpInterface.of(unit) if options.model_of(unit) is not None else None
            is_skipped = options.copy_before_write or (
                function is not None and SymbolTable.get_symbol_name(unit).value in options.no_analysis_func_filter
            )
            part = FunctionAnalysis(order, options, {} if is_skipped else self.summaries)
            self.parts.append(part)
            if is_skipped:
                self._copy_before_writes(part)
            else:
                self._decide(part)
            if function is not None:
                self._summarize(part, function, is_skipped)

    def _copy_before_writes(self, part: FunctionAnalysis) -> None:
        for op, uses in reversed(part.graph.uses.items()):
            is_exempt = isinstance(op, ToBufferOp) or ParallelCombiningOpInterface.of(op) is not None
            for use in uses:
                use.is_in_place = is_exempt or not use.access.writes
                if not use.is_in_place and use.model is not None:
                    if not TensorType(use.tensor.value.type).has_rank:
                        raise op.error("copying of unranked tensors is not implemented", prefix=False)
                    self.copies.append(Copy.of(use, trusts_undefined=False))

    def _decide(self, part: FunctionAnalysis) -> None:
        part.decide()
        for uses in reversed(part.graph.uses.values()):
            self.copies += [Copy.of(use, trusts_undefined=True) for use in uses if not use.is_in_place and use.model]
        for model in part.graph.models.values():
            if model is not None:
                self.copies += map(Copy, model.extra_copies(part))

    def _summarize(self, part: FunctionAnalysis, function: ext.FunctionOpInterface, is_skipped: bool) -> None:
        copied: list[OpOperand] = []
        if function.is_declaration or is_skipped:
            self.summaries[part.root] = functions.opaque_summary(function)
            if part.has_value_semantics:
                uses = [use for end in functions.returns_of(part.root) for use in end.op_operands]
                copied = [use for use in uses if isinstance(use.value.type, TensorType)]
        else:
            self.summaries[part.root] = functions.summarize(part, function)
            if part.has_value_semantics:
                copied = list(functions.shared_results(part))
            elif part.root in self.recursive:  # some calls have taken its results to be writable
                copied = functions.unsafe_results(part)
        self.copies += map(Copy, copied)

    def is_in_place(self, use: OpOperand) -> bool:
        """Whether the op can work on the buffer of this tensor operand."""
        found = [each for part in self.parts for each in part.graph.uses.get(use.owner.opview, ())]
        return any(each.number == use.operand_number and each.is_in_place for each in found)

    def annotate(self) -> None:
        """Writes the decisions on the ops, and what else the options ask for."""
        for part in self.parts:
            annotations.annotate_decisions(part)
            if self.options.dump_alias_sets:
                annotations.annotate_alias_sets(part)
        for function, summary in self.summaries.items():
            annotations.annotate_summary(cast(ext.FunctionOpInterface, function), summary)
        if self.options.print_conflicts:
            annotations.annotate_conflicts(self.parts)

    def require_models(self) -> None:
        """Raises an error for an op that should be bufferized and cannot be, unless it is dead."""
        if self.options.allow_unknown_ops or self.options.test_analysis_only:
            return
        for part in self.parts:
            for op, model in part.graph.models.items():
                if model is None and self.options.allows(op) and (op.has_uses or not is_effect_free(op)):
                    raise op.error(f"op was not bufferized: '{op.OPERATION_NAME}' cannot work on buffers", prefix=False)


def analyze(op: Operation, options: BufferizationOptions | None = None) -> ModuleAnalysis:
    """Decides which uses of the tensors in `op` need a copy. Raises an error if there is no valid choice."""
    with working_on(op):
        return ModuleAnalysis(op.opview, options or BufferizationOptions())


def one_shot_bufferize(op: Operation, options: BufferizationOptions | None = None) -> Statistics:
    """Makes the ops in `op` work on buffers. An unknown op or a failed analysis is reported before any change."""
    analysis = analyze(op, options)
    analysis.require_models()
    return bufferize(analysis)


def bufferize(analysis: ModuleAnalysis) -> Statistics:
    """Carries out the decisions, or with `test_analysis_only` writes them on the ops."""
    options, builder = analysis.options, Builder(analysis.options, analysis.root)
    decisions = [use.is_in_place for part in analysis.parts for uses in part.graph.uses.values() for use in uses]
    with working_on(analysis.root):
        if options.test_analysis_only:
            analysis.annotate()
        else:
            _rewrite(analysis, options, builder)
    return Statistics(builder.allocation_count, decisions.count(True), decisions.count(False))


def _rewrite(analysis: ModuleAnalysis, options: BufferizationOptions, builder: Builder) -> None:
    for part in analysis.parts:
        for op, model in part.graph.models.items():
            if model is not None and type(model).expand is not BufferizableOpInterface.expand:
                fuse_locations(op)
                with InsertionPoint(op):
                    if (values := model.expand(builder)) is not None:
                        op.replace_with(values)
    for copy in analysis.copies:
        copy.insert(builder)
    infers_layouts = options.function_boundary_type_conversion is LayoutMap.INFER
    for root in [part.root for part in analysis.parts if part.graph.models]:
        function = ext.FunctionOpInterface.of(root) if root in analysis.summaries else None
        results = [] if function is None else function.result_types
        tensor_results = [number for number, type in enumerate(results) if isinstance(type, TensorType)]
        Rewriting(root, options, builder).run()
        if function is not None and infers_layouts and root not in analysis.recursive:
            functions.infer_result_layouts(function, tensor_results)
