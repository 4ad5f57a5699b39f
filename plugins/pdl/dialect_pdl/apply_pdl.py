"""`--apply-pdl`"""

from pathlib import Path

from dialect_pdl.module import PDLModule
from dialecta.ir import Context, DiagnosticError, Location, MLIRError, Module, Operation
from dialecta.passmanager import Pass, option
from dialecta.rewrite import FrozenRewritePatternSet, GreedyRewriteConfig, rewrite_greedily


class ApplyPDL(Pass, name="apply-pdl"):
    """Greedily apply the PDL patterns of a file"""

    dependent_dialects = ("pdl",)
    patterns: str = option(default="", help="The file that holds the patterns")

    def initialize(self, context: Context) -> None:
        if not self.patterns:
            raise DiagnosticError(Location.unknown(context), 'apply-pdl needs a file: --apply-pdl="patterns=FILE"')
        try:
            text = Path(self.patterns).read_bytes()
        except OSError as error:
            raise DiagnosticError(
                Location.unknown(context), f"cannot read '{self.patterns}': {error.strerror}"
            ) from None
        self._frozen = context.cached((ApplyPDL, self.patterns, text), lambda: self._compile(context))

    def _compile(self, context: Context) -> FrozenRewritePatternSet:
        try:
            return PDLModule(Module.parseFile(self.patterns, context)).freeze()
        except MLIRError as error:
            for diagnostic in error.error_diagnostics:
                context.emit(diagnostic)
            raise DiagnosticError(Location.unknown(context), f"cannot use the patterns in '{self.patterns}'") from None

    def run(self, op: Operation) -> None:
        if not rewrite_greedily(op, self._frozen, GreedyRewriteConfig()):
            op.emit_warning(f"the patterns in '{self.patterns}' did not converge")
