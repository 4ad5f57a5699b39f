"""`PDLModule`: patterns with their native functions, and their compilation."""

from collections.abc import Callable, Mapping
from typing import Any

from dialect_pdl.decision_tree import Action, Node, TreeWriter
from dialect_pdl.pattern_op import PatternOp
from dialect_pdl.plan import Places, Plan
from dialect_pdl.program import Program
from dialect_pdl.rewrite_writer import RewriteWriter
from dialect_pdl.runtime import NativeCall, NativeFunction
from dialecta.ir import Module, Operation
from dialecta.rewrite import FrozenRewritePatternSet, Pattern

_NAMES_SHOWN = 3


class PDLModule:
    """The `pdl.pattern` ops in a module or in any op. Compiling them leaves that IR as it is."""

    def __init__(self, module: Module | Operation) -> None:
        self._op = module.operation
        self._constraints: dict[str, NativeFunction] = {}
        self._rewrites: dict[str, NativeFunction] = {}

    def register_constraint_function(self, name: str, fn: NativeFunction) -> None:
        """`fn(rewriter, results, arguments)` returns something falsy when the constraint holds."""
        self._constraints[name] = fn

    def register_rewrite_function(self, name: str, fn: NativeFunction) -> None:
        """`fn(rewriter, results, arguments)` returns something falsy when it has succeeded."""
        self._rewrites[name] = fn

    def freeze(self) -> FrozenRewritePatternSet:
        """Raises `MLIRError` if a pattern is invalid, or calls a function that is not registered."""
        return FrozenRewritePatternSet(self.patterns(), self._op.context)

    def patterns(self) -> list[Pattern]:
        """The compiled patterns, for `RewritePatternSet.extend`. Those with one root and one benefit make one."""
        return self._compile(with_rewrites=True)

    def matcher(self) -> Callable[[Operation], bool]:
        """A test of whether any pattern matches an op. It rewrites nothing, so it needs no rewrite functions."""
        patterns, context = self._compile(with_rewrites=False), self._op.context

        def matches(op: Operation) -> bool:
            with context.running_definitions("Failure while matching PDL patterns"):
                raw = op.opview
                return any(pattern.function(raw) for pattern in patterns if pattern.has_root(type(raw), context))

        return matches

    def _compile(self, *, with_rewrites: bool) -> list[Pattern]:
        self._op.verify()
        with self._op.context.running_definitions("Unable to compile PDL patterns"):
            program = Program()
            places = Places(program)
            constraint = _Natives("constraint", self._constraints, program).name_for
            rewrite = _Natives("rewrite", self._rewrites, program).name_for
            trees: dict[tuple[type | str | None, int], tuple[Node, list[str]]] = {}
            for pattern in self._op.walk(op_class=PatternOp):
                plan = Plan(pattern, places, constraint)
                if with_rewrites:
                    action = RewriteWriter(pattern, plan, program, rewrite).write()
                else:
                    action = Action("bool", [places.get("True")])
                tree, names = trees.setdefault((plan.root_kind, pattern.benefit.value), (Node(), []))
                tree.add(plan.steps, action)
                names.append(
                    f"the pattern at {pattern.location}" if pattern.sym_name is None else pattern.sym_name.value
                )
            entries = [TreeWriter(program).write(tree, places.root) for tree, _ in trees.values()]
            program.load()
        return [
            Pattern(_title(names), Operation if root is None else root, program.globals[entry], benefit)
            for ((root, benefit), (_, names)), entry in zip(trees.items(), entries, strict=True)
        ]


def _title(names: list[str]) -> str:
    hidden = len(names) - _NAMES_SHOWN
    return " or ".join(names[:_NAMES_SHOWN]) + f" or {hidden} more" * (hidden > 0)


class _Natives:
    """Calls that are alike get one name, so that patterns can share them."""

    def __init__(self, kind: str, functions: Mapping[str, NativeFunction], program: Program) -> None:
        self._kind, self._functions, self._program = kind, functions, program
        self._names: dict[object, str] = {}

    def name_for(self, caller: Any) -> str:
        name = caller.name.value
        if name not in self._functions:
            raise caller.error(f"calls the {self._kind} function '{name}', which is not registered")
        key = (name, *caller.results.types)
        if key not in self._names:
            self._names[key] = self._program.constant(NativeCall(name, self._functions[name], caller))
        return self._names[key]
