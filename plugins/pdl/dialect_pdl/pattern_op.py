"""The op that holds a pattern."""

from typing import Annotated

from dialect_pdl.dialect import PDL
from dialect_pdl.entity_ops import OperandOp, OperandsOp, OperationOp, ResultOp, ResultsOp
from dialect_pdl.rewrite_ops import RewriteOp, is_in_rewrite
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr
from dialecta.ir import Block, DiagnosticError, IntegerAttr, Location, Operation, Region, StringAttr

_non_negative = ext.Constraint("whose value is non-negative", lambda attribute: attribute.value >= 0)


class PatternOp(
    ext.Operation,
    dialect=PDL,
    name="pattern",
    traits=[ext.IsolatedFromAbove, ext.SingleBlock, ext.Symbol(optional=True)],
    format="($sym_name^)? `:` `benefit` `(` $benefit `)` attr-dict-with-keyword $bodyRegion",
):
    """What to match, and then a rewrite. Of the patterns that match an op, one with the highest benefit applies."""

    default_dialect = "pdl"

    benefit: Attr[Annotated[ext.I16Attr, _non_negative]]
    sym_name: Attr[ext.SymbolNameAttr | None]
    bodyRegion: Region = ext.region(blocks=1)

    def __init__(
        self,
        benefit: int | IntegerAttr,
        name: str | StringAttr | None = None,
        *,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        self.build(benefit, name, loc=loc, ip=ip)
        self.bodyRegion.blocks.append()

    @property
    def body(self) -> Block:
        return self.bodyRegion.entry

    @property
    def rewrite(self) -> RewriteOp:
        terminator = self.body.terminator
        assert isinstance(terminator, RewriteOp)
        return terminator

    def verify_region_invariants(self) -> None:
        last = self.body.last_op
        if last is not None and not isinstance(last, RewriteOp):
            error = self.error("expected body to terminate with `pdl.rewrite`")
            raise error.note("see terminator defined here", last.location)
        for op in self.walk():
            if op.dialect_class is not PDL:
                error = self.error("expected only `pdl` operations within the pattern body")
                raise error.note("see non-`pdl` operation defined here", op.location)
        if not any(isinstance(op, OperationOp) for op in self.body):
            raise self.error("the pattern must contain at least one `pdl.operation`")
        needed = [
            op
            for op in self.body
            if isinstance(op, OperandOp | OperandsOp | ResultOp | ResultsOp | OperationOp)
            and any(map(_is_rewriting, op.results[0].users))
        ]
        connected = _component(needed[0]) if needed else set()
        for op in needed:
            if op not in connected:
                raise self.disconnected(op)

    def disconnected(self, op: Operation) -> DiagnosticError:
        error = self.error("the operations must form a connected component")
        return error.note("see a disconnected value / operation here", op.location)


def _is_rewriting(op: Operation) -> bool:
    return isinstance(op, RewriteOp) or is_in_rewrite(op)


def _component(start: Operation) -> set[Operation]:
    found, pending = set(), [start]
    while pending:
        op = pending.pop()
        if op not in found and not _is_rewriting(op):
            found.add(op)
            inputs = (
                op.operandValues
                if isinstance(op, OperationOp)
                else op.operands
                if isinstance(op, ResultOp | ResultsOp)
                else ()
            )
            pending += [value.owner for value in inputs if isinstance(value.owner, Operation)]
            pending += [user for result in op.results for user in result.users]
    return found
