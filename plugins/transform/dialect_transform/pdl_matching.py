"""Finding payload ops with PDL patterns. Running these ops needs dialect-pdl."""

from dialect_transform.base import Produced, TransformOp
from dialect_transform.bodies import BodyOp, MayBeTopLevel, entry_arguments, split_root
from dialect_transform.handles import OpHandle
from dialect_transform.navigation import FUNCTIONAL
from dialect_transform.state import TransformState
from dialecta import rewrite
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, OptionalOperand, Result
from dialecta.ir import BlockArgument, Location, Operation, Region, SymbolRefAttr, SymbolTable, Type


def _is_pattern(op: Operation) -> bool:
    return op.OPERATION_NAME == "pdl.pattern"


class WithPDLPatternsOp(
    BodyOp,
    name="with_pdl_patterns",
    traits=[ext.NoTerminator, MayBeTopLevel, ext.IsSymbolTable],
    format="($root^ `:` type($root))? attr-dict-with-keyword $body",
):
    """Holds PDL patterns, and one transform op in which `pdl_match` may use them."""

    default_dialect = "transform"

    root: OptionalOperand[OpHandle]
    body_: Region = ext.region(blocks=1)

    def __init__(self, target: ext.ValueLike | Type, *, loc: Location | None = None, ip: ext.Where = None) -> None:
        root, root_type = split_root(target)
        self.build(root, loc=loc, ip=ip)
        self.body_.blocks.append(root_type, arg_locs=[self.location])

    @property
    def bodyTarget(self) -> BlockArgument:
        return self.body.arguments[0]

    def _transforms(self) -> list[Operation]:
        return [op for op in self.body if not _is_pattern(op)]

    def verify_invariants(self) -> None:
        transforms = self._transforms()
        for op in transforms:
            if not op.has_trait(MayBeTopLevel):
                error = self.error("expects only pattern and top-level transform ops in its body")
                raise error.note("offending op", op.location)
            if op is not transforms[0]:
                error = self.error("expects only one non-pattern op in its body")
                raise error.note("first non-pattern op", transforms[0].location).note(
                    "second non-pattern op", op.location
                )
        if (outer := self.parent_of_type(WithPDLPatternsOp)) is not None:
            raise self.error("cannot be nested").note("parent operation", outer.location)
        if not transforms:
            raise self.error("expects at least one non-pattern op")

    def apply(self, state: TransformState) -> None:
        state.run_block(self.body, entry_arguments(self, state), ops=self._transforms())


class PDLMatchOp(TransformOp, name="pdl_match", format="$pattern_name `in` $root" + FUNCTIONAL):
    """The ops in the root that a pattern of the enclosing `with_pdl_patterns` matches."""

    modifies_payload = False

    matched: Result[OpHandle]
    root: Operand[OpHandle]
    pattern_name: Attr[SymbolRefAttr]

    def __init__(
        self,
        result_type: Type,
        target: ext.ValueLike,
        pattern_name: str | SymbolRefAttr,
        *,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        self.build(result_type, target, pattern_name, loc=loc, ip=ip)

    def apply(self, state: TransformState) -> Produced:
        pattern = SymbolTable.lookup_nearest(self, self.pattern_name)
        if pattern is None or not _is_pattern(pattern):
            raise self.definite(f"could not find pattern '{self.pattern_name}'")
        if pattern not in state.cache:
            module = rewrite.PDLModule(pattern)
            for name, constraint in state.options.pdl_constraints.items():
                module.register_constraint_function(name, constraint)
            state.cache[pattern] = module.matcher()
        matches = state.cache[pattern]
        return [[op for root in state.ops(self.root) for op in root.walk() if matches(op)]]
