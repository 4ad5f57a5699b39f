"""`--inline`

Which call goes first, and when a callee counts as dead, decide what is left. Both follow mlir-opt.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dialect_builtin.passes.call_graph import CallGraph, Node
from dialect_builtin.passes.inline_call import Template, ops_in
from dialect_builtin.passes.inline_stack import Repetition
from dialect_builtin.passes.symbols import is_discardable, is_symbol, members, references, require_symbol_table
from dialecta.dialects.ext import CallOpInterface, IsolatedFromAbove
from dialecta.ir import Context, Operation, SymbolRefAttr, SymbolTable
from dialecta.passmanager import Pass, PassManager, option
from dialecta.rewrite import PausedCollector, is_effect_free

_NO_THRESHOLD = 2**32 - 1


class Inline(Pass, name="inline"):
    """Inline calls, callees first, and erase the private functions that this leaves unused"""

    title = "Inliner"
    default_pipeline: str = option(default="canonicalize", help="What simplifies a callable before it is inlined")
    op_pipelines: Sequence[str] = option(default=(), help="Pipelines for certain callables, as `dialect.op(passes)`")
    max_iterations: int = option(default=4, help="The most rounds of simplifying and inlining for each callable")
    inlining_threshold: int = option(
        default=_NO_THRESHOLD, help="The most ops that a callee may have, as a percentage of its caller's"
    )

    def initialize(self, context: Context) -> None:
        if min(self.max_iterations, self.inlining_threshold) < 0:
            raise ValueError("max-iterations and inlining-threshold cannot be negative")
        pipelines = [PassManager.parse(text, context) for text in self.op_pipelines]
        self._pipelines = {pipeline.anchor_op: pipeline for pipeline in pipelines}
        self._default = None
        if self.default_pipeline:
            self._default = PassManager(context=context)
            self._default.add(self.default_pipeline)

    def run(self, op: Operation) -> None:
        require_symbol_table(op, "the inliner")
        with PausedCollector():
            graph = CallGraph(op)
            inliner = _Inliner(graph, _Uses(op), self.inlining_threshold)
            for component in graph.components():
                for _ in range(max(self.max_iterations, 1)):
                    for node in component:
                        self._simplify(node, inliner)
                    if not inliner.inline_calls_in(component):
                        break

    def _simplify(self, node: Node, inliner: _Inliner) -> None:
        # A pipeline might erase the callables inside this one, which the graph still holds.
        if node in inliner.erased or node.children or not node.op.has_trait(IsolatedFromAbove):
            return
        if (pipeline := self._pipelines.get(node.op.OPERATION_NAME, self._default)) is not None:
            inliner.uses.remove(node.op)
            self.run_pipeline(pipeline, node.op)
            inliner.uses.add(node.op)
            inliner.forget(node)


class _Uses:
    """Counts the references to each symbol."""

    def __init__(self, root: Operation) -> None:
        self._counts: Counter[Operation | None] = Counter()
        self._discardable: set[Operation] = set()
        SymbolTable.walk_symbol_tables(root, not root.attached, self._add_table)

    def _add_table(self, table: Operation, all_uses_visible: bool) -> None:
        for op in members(table):
            self.add(op)
            if is_discardable(op, all_uses_visible):
                self._discardable.add(op)

    def add(self, op: Operation, sign: int = 1) -> None:
        """Counts the references on `op` and inside it."""
        found = list(references(op))
        if found and (table := SymbolTable.nearest(op.block.owner)) is not None:
            for reference in found:
                self._counts[SymbolTable.lookup(table, reference)] += sign

    def remove(self, op: Operation) -> None:
        self.add(op, -1)

    def is_dead(self, callable: Operation) -> bool:
        if is_symbol(callable):
            return callable in self._discardable and not self._counts[callable] and not callable.has_uses
        return not callable.has_uses and is_effect_free(callable)


class _Site(NamedTuple):
    call: CallOpInterface
    caller: Node
    callee: Node
    origin: _Site | None  # the call whose inlining brought this one

    def repeats(self) -> bool:
        origin = self.origin
        while origin is not None and origin.callee is not self.callee:
            origin = origin.origin
        return origin is not None


class _Inliner:
    def __init__(self, graph: CallGraph, uses: _Uses, threshold: int) -> None:
        self._graph, self.uses, self._threshold = graph, uses, threshold
        self.erased: set[Node] = set()
        self._templates: dict[Node, Template] = {}
        self._sizes: dict[Node, int] = {}

    def forget(self, node: Node) -> None:
        """Drops what is known of a body that has changed."""
        for around in node.with_ancestors():
            self._templates.pop(around, None)
            self._sizes.pop(around, None)

    def inline_calls_in(self, component: Sequence[Node]) -> bool:
        """Returns whether it inlined any."""
        for node in component:
            if node not in self.erased and self.uses.is_dead(node.op):
                self._erase(node)
        sites = [
            site for node in component if node not in self.erased for site in self._sites(self._own_ops(node), node)
        ]
        has_inlined, repetition = False, Repetition()
        for site in sites:
            if site.caller not in self.erased and self._should_inline(site, repetition):
                sites += self._sites(self._inline(site), site.caller, site)
                has_inlined = True
        return has_inlined

    def _own_ops(self, node: Node) -> list[Operation]:
        """The ops in its body, short of the insides of other callables."""
        ops, pending = [], list(node.body)
        while pending:
            for op in pending.pop():
                ops.append(op)
                if op.regions and op not in self._graph.nodes:
                    pending += [block for region in op.regions for block in region]
        return ops

    def _sites(self, ops: Sequence[Operation], caller: Node, origin: _Site | None = None) -> Iterator[_Site]:
        for call in filter(None, map(CallOpInterface.of, ops)):
            # The references in a callee from another symbol table would mean something else here.
            is_foreign = isinstance(target := call.call_target, SymbolRefAttr) and len(target.path) > 1
            if not is_foreign and (callee := self._graph.nodes.get(call.resolve_callee())) is not None:
                yield _Site(call, caller, callee, origin)

    def _should_inline(self, site: _Site, repetition: Repetition) -> bool:
        call, caller, callee, _ = site
        if callee in callee.callees or caller in callee.callees or site.repeats():
            return False
        if self._threshold != _NO_THRESHOLD:
            if not self._threshold or self._size(callee) * 100 // self._size(caller) > self._threshold:
                return False
        if callee not in self._templates:
            self._templates[callee] = Template(callee.callable, callee.body)
        return self._templates[callee].fits(call, repetition)

    def _size(self, node: Node) -> int:
        if node not in self._sizes:
            self._sizes[node] = len(ops_in(node.body))
        return self._sizes[node]

    def _inline(self, site: _Site) -> list[Operation]:
        call, caller, callee, _ = site
        region = call.this_op.block.region
        self.uses.remove(call.this_op)
        template = self._templates[callee]
        made = template.replace(call)
        if template.has_references:
            for op in made:
                if op.block.region is region:
                    self.uses.add(op)
        for around in caller.with_ancestors():
            self._templates.pop(around, None)
            if around in self._sizes:
                self._sizes[around] += len(made) - 1
        if self.uses.is_dead(callee.op):
            self.uses.remove(callee.op)
            self._erase(callee)
        return made

    def _erase(self, node: Node) -> None:
        gone = [node]
        for inner in gone:
            gone += inner.children
            self.erased.add(inner)
        self.forget(node)
        node.op.erase()
