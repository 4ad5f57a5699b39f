"""The base class of passes."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar, dataclass_transform

from dialecta._declare.annotations import own_annotations
from dialecta._declare.hooks import refuse_misnamed_hooks
from dialecta._ir.context import Context
from dialecta._ir.operation import Operation
from dialecta._ir.registry import PASSES
from dialecta._passes.analyses import AnalysisManager
from dialecta._passes.options import Option, OptionDetails, option
from dialecta._support.diagnostics import DeclarationError

if TYPE_CHECKING:
    from dialecta._passes.manager import PassManager

_A = TypeVar("_A")


class Execution(Protocol):
    """One pass running on one op."""

    analyses: AnalysisManager
    preserved: set[type] | None  # None for all
    has_failed: bool
    sees_casters: bool

    def run_pipeline(self, pipeline: PassManager | str, op: Operation) -> None: ...


class _Running(threading.local):
    execution: Execution | None = None


running = _Running()
_counting = threading.Lock()
_UNSET = object()
_BOOKKEEPING = ("_statistics", "_uninitialized")


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(option,))
class Pass:
    """A transformation: `class Fold(Pass, name="my-fold")`. Its annotated fields are its options.

    With the class keyword `anchor`, an op's name, an op class or an interface, it runs only on such ops.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    """What reports call it: by default, the name of its class."""
    anchor: ClassVar[str | type | None] = None
    dependent_dialects: ClassVar[Sequence[str]] = ()
    """The dialects whose ops it may create. They are loaded before it is initialised."""
    _options: ClassVar[dict[str, Option]] = {}
    _is_named: ClassVar[bool] = False

    def __init_subclass__(cls, *, name: str | None = None, anchor: str | type | None = None) -> None:
        misnomers = {"run": "run_on_operation apply", "dependent_dialects": "get_dependent_dialects"}
        refuse_misnamed_hooks(cls, ("initialize", "dependent_dialects"), misnomers, {} if name else {"name": "name"})
        cls.name, cls._is_named = name or cls.__name__, name is not None
        cls.title = vars(cls).get("title", cls.__name__)
        cls.anchor = getattr(anchor, "OPERATION_NAME", anchor) or cls.anchor
        cls._options = dict(cls._options)
        for field, annotation in own_annotations(cls).items():
            if field not in vars(cls):
                raise DeclarationError(cls, f"the option '{field}' needs a default")
            given = vars(cls)[field]
            default, help, flag = given if isinstance(given, OptionDetails) else OptionDetails(given)
            flag = flag or field.replace("_", "-")
            cls._options[flag] = Option(field, flag, annotation, default, help)
            setattr(cls, field, default)

    if not TYPE_CHECKING:

        def __new__(cls, *arguments, **keywords):
            made = super().__new__(cls)
            lists = [option.field for option in cls._options.values() if isinstance(option.default, list)]
            vars(made).update({field: list(getattr(cls, field)) for field in lists})
            return made

        def __init__(self, **options):
            known = {option.field: option for option in self._options.values()}
            for field, value in options.items():
                if field not in known:
                    raise TypeError(f"the pass '{self.name}' has no option '{field}'")
                setattr(self, field, known[field].validate(value))

    def initialize(self, context: Context) -> None:
        """Builds heavy state, once for each run of the pipeline. There is no op and no analysis here."""

    def run(self, op: Operation) -> None:
        """Transforms what is inside `op`. To fail, raise `op.error(...)`."""
        raise NotImplementedError(f"the pass '{self.name}' has no run method")

    def _execution(self, what: str) -> Execution:
        if running.execution is None:
            raise RuntimeError(
                f"the pass '{self.name}' can {what} only in `run`, when it has an op; not in `initialize`"
            )
        return running.execution

    def signal_pass_failure(self) -> None:
        """Makes the pass fail once `run` returns."""
        self._execution("signal a failure").has_failed = True

    def run_pipeline(self, pipeline: PassManager | str, op: Operation) -> None:
        """Runs passes on the current op, or on one inside it. If they fail, so does this pass."""
        self._execution("run a pipeline").run_pipeline(pipeline, op)

    @property
    def current_op(self) -> Operation:
        """What `run` was given, for the methods that it calls."""
        return self._execution("use an op").analyses._op

    @property
    def analyses(self) -> AnalysisManager:
        """The analyses of the current op."""
        return self._execution("use an analysis").analyses

    def get_analysis(self, analysis: type[_A]) -> _A:
        """An analysis of the current op, built now unless it is cached."""
        return self.analyses.get(analysis)

    def preserve(self, *analyses: type) -> None:
        """Declares that these analyses still hold after this run."""
        preserved = self._execution("preserve an analysis").preserved
        if preserved is not None:
            preserved.update(analyses)

    def preserve_all(self) -> None:
        """Declares that this run changed nothing."""
        self._execution("preserve an analysis").preserved = None

    def count(self, statistic: str, amount: int = 1) -> None:
        """Adds to a number that `--mlir-pass-statistics` shows."""
        with _counting:
            self.statistics[statistic] += amount

    @property
    def statistics(self) -> Counter[str]:
        """What `count` has added up, over all runs and workers."""
        counts: Counter[str] = vars(self).setdefault("_statistics", Counter())
        return counts

    def _initialize(self, context: Context) -> None:
        """Notes what `initialize` assigns, which a copy in another process must build for itself."""
        before = dict(vars(self))
        try:
            self.initialize(context)
        finally:
            changed = {
                name: before.get(name, _UNSET)
                for name, value in vars(self).items()
                if value is not before.get(name, _UNSET)
            }
            vars(self)["_uninitialized"] = {**changed, **before.get("_uninitialized", {})}

    def __getstate__(self) -> dict[str, Any]:
        state = {**vars(self), **vars(self).get("_uninitialized", {})}
        return {name: value for name, value in state.items() if value is not _UNSET and name not in _BOOKKEEPING}

    @classmethod
    def _registered_as(cls) -> tuple[str, Sequence[str]]:
        return PASSES, [cls.name]

    def _can_run_on(self, kind: type[Operation], context: Context) -> bool:
        anchor = self.anchor
        if anchor is None or isinstance(anchor, str):
            return anchor in (None, kind.OPERATION_NAME)
        return context._is_kind_of(kind, anchor)

    def __str__(self) -> str:
        texts = [self._options[name].text(getattr(self, self._options[name].field)) for name in sorted(self._options)]
        return self.name + (f"{{{' '.join(texts)}}}" if texts else "")


class FunctionPass(Pass):
    """A function of the op, and optionally of the pass, as upstream's `PassManager.add` takes."""

    def __init__(self, function: Callable[..., object], name: str | None, anchor: str | None) -> None:
        self._function = function
        name = name or getattr(function, "__name__", type(function).__name__)
        vars(self).update(name=name, title=name, anchor=anchor or None)

    def run(self, op: Operation) -> None:
        code = getattr(self._function, "__code__", None)
        takes_only_op = code is not None and code.co_argcount - hasattr(self._function, "__self__") == 1
        self._function(*(op.operation, self)[: 2 - takes_only_op])


class NamedPipeline:
    """A pipeline that a plugin offers under one name. `build` is its text, or a function of the options' text."""

    def __init__(self, name: str, build: str | Callable[[str], str], summary: str = "") -> None:
        self.name, self.build, self.__doc__ = name, build, summary
        self._options: dict[str, Option] = {}

    def _registered_as(self) -> tuple[str, Sequence[str]]:
        return PASSES, [self.name]


def summary_of(definition: Any) -> str:
    """The first line of the docstring of a pass or a named pipeline."""
    return str(definition.__doc__ or "").strip().partition("\n")[0]
