"""Contractions whose indexing maps are an attribute."""

from collections.abc import Sequence
from typing import ClassVar, cast

from dialect_linalg.bodies import multiply_add
from dialect_linalg.dialect import TypeFnAttr
from dialect_linalg.einsum import Einsum
from dialect_linalg.enums import IteratorType
from dialect_linalg.indexing import loop_sources, loops_in, maps_attribute, maps_in, shape_of
from dialect_linalg.named_ops import Attributes, NamedOp, casts_unsigned
from dialect_linalg.scalars import are_multiply_and_add
from dialect_linalg.structured import StructuredOp
from dialect_linalg.syntax import parse_indexing_maps
from dialect_shaping import producers
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr
from dialecta.ir import AffineDimExpr, AffineMap, ArrayAttr, Block, Context, Operation, Region, ShapedType, Value
from dialecta.rewrite import is_effect_free


def _before_casts(value: Value) -> Value:
    maker = value.owner
    if not isinstance(maker, Operation) or len(maker.operands) != 1:
        return value
    for op in producers(value, Operation, lambda op: op.operands[0]):
        if len(op.operands) != 1 or not is_effect_free(op):
            break
        value = op.operands[0]
    return value


def _binary_op(value: Value) -> Operation | None:
    op = _before_casts(value).owner
    return op if isinstance(op, Operation) and len(op.operands) == 2 and len(op.results) == 1 else None


def is_multiply_add(body: Block) -> bool:
    """Whether the body is `c + a * b`, apart from casts and the order of operands."""
    arguments, yielded = body.arguments, body.terminator.operands
    if len(arguments) != 3 or len(yielded) != 1 or (add := _binary_op(yielded[0])) is None:
        return False
    a, b, c = arguments
    terms = [term for term in map(_before_casts, add.operands) if term is not c]
    if len(terms) != 1 or (multiply := _binary_op(terms[0])) is None:
        return False
    return are_multiply_and_add(multiply, add) and set(map(_before_casts, multiply.operands)) == {a, b}


class ContractionBody(ext.OpInterface):
    """Of a named op whose body must multiply and add, which the generic form could say otherwise."""

    def verify_regions_interface(self) -> None:
        op = cast(StructuredOp, self.this_op)
        if op.regions[0].has_one_block and not is_multiply_add(op.body):
            raise op.error("expected add/mul op in the body", prefix=False)


class _MappedContraction(NamedOp, ContractionBody):
    arity = 2

    @classmethod
    def compute(cls, attributes: Attributes, *arguments: Value) -> Value:
        return multiply_add(*arguments, unsigned=casts_unsigned(attributes))


class _MatmulLike(_MappedContraction):
    """Its maps may transpose or broadcast the inputs."""

    einsum: ClassVar[Einsum]
    broadcasts: ClassVar[tuple[Sequence[str], Sequence[str]]]
    """For each input, the shorter words that it may have."""
    stray_index_error: ClassVar[str]
    broadcast_error: ClassVar[str]

    indexing_maps: Attr[ext.AffineMapArrayAttr | None] = ext.attribute(default=None, kw_only=True)
    cast: Attr[TypeFnAttr | None] = ext.attribute(default=None, kw_only=True)

    @classmethod
    def default_maps(cls, context: Context) -> ArrayAttr:
        return context.cached((_MatmulLike, cls), lambda: maps_attribute(cls.einsum.maps(context), context))

    def iterators(self) -> list[IteratorType]:
        return list(self.einsum.iterators)

    def maps(self) -> list[AffineMap]:
        return self.einsum.maps(self.context) if self.indexing_maps is None else maps_in(self.indexing_maps)

    def build_body(self) -> None:
        if self.indexing_maps is None:
            self.indexing_maps = self.default_maps(self.context)
        super().build_body()

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        maps = parse_indexing_maps(parser)
        super().parse_custom(parser, state)
        state.attributes.setdefault("indexing_maps", maps or cls.default_maps(parser.context))

    def print_custom(self, printer: ext.OpPrinter) -> None:
        if self.indexing_maps is not None and self.indexing_maps is not self.default_maps(self.context):
            printer.print(" indexing_maps = ", self.indexing_maps)
        self.print_named(printer, "indexing_maps")

    def _word(self, map: AffineMap) -> str:
        """The map in the letters of `einsum`, with `?` for a result that is not one of its loops."""
        letters = dict(enumerate(self.einsum.loops))
        return "".join([letters.get(x.position, "?") if isinstance(x, AffineDimExpr) else "?" for x in map.results])

    def verify_definition(self) -> None:
        super().verify_definition()
        self.context.cached((_MatmulLike, type(self), self.indexing_maps), self._verify_indexing_maps)

    def _verify_indexing_maps(self) -> None:
        maps = self.maps()
        if len(maps) != 3:
            raise self.error("Indexing_map attribute must have 3 affine maps.")
        words = [self._word(map) for map in maps]
        for word, usual, broadcasts in zip(words, self.einsum.words, self.broadcasts, strict=False):
            if not set(word) <= set(usual):
                raise self.error(self.stray_index_error)
            if len(word) < len(usual) and word not in broadcasts:
                raise self.error(self.broadcast_error)
        self.verify_words(words)
        if not all(map.is_projected_permutation for map in maps):
            raise self.error("expected indexing maps to be projected permutations", prefix=False)

    def verify_words(self, words: Sequence[str]) -> None:
        """Further limits on the maps."""


class MatmulOp(_MatmulLike, name="matmul"):
    """Adds the product of two matrices to a third."""

    einsum = Einsum("mk,kn->mn")
    broadcasts = ["k"], ["k"]
    stray_index_error = "Unexpected dim expression in map result."
    broadcast_error = "Invalid broadcast requested, should be (d2)."


class _BatchedMatmul(_MatmulLike):
    broadcasts = ["k", "bk", "mk"], ["k", "bk", "kn"]
    stray_index_error = "Unexpected result dim expression (outside the set of default result dims)."
    broadcast_error = "Invalid broadcast requested."

    def verify_words(self, words: Sequence[str]) -> None:
        for word in words[:2]:
            if len(word) > 3:
                raise self.error("no. of result dim expressions exceeds 3.")
            if len(word) == 3 and word[0] != "b":
                raise self.error("Invalid batch dimension expression.")
        output, usual = words[2], self.einsum.words[2]
        if len(output) != len(usual):
            raise self.error(f"expects {len(usual)} dims, but got ({len(output)}).")
        if output != usual:
            raise self.error("Invalid output map result dimension.")


class BatchMatmulOp(_BatchedMatmul, name="batch_matmul"):
    """A matmul for each index of the first dimension."""

    einsum = Einsum("bmk,bkn->bmn")


class BatchReduceMatmulOp(_BatchedMatmul, name="batch_reduce_matmul"):
    """Adds the products of many pairs of matrices to one."""

    einsum = Einsum("bmnk: bmk,bkn->mn")


class ContractOp(_MappedContraction, name="contract"):
    """Multiplies two operands, and sums over the loops that the output's map lacks."""

    indexing_maps: Attr[ext.AffineMapArrayAttr]
    cast: Attr[TypeFnAttr | None] = ext.attribute(default=None, kw_only=True)

    @property
    def combiner(self) -> Region:
        return self.region

    def maps(self) -> list[AffineMap]:
        return maps_in(self.indexing_maps)

    def iterators(self) -> list[IteratorType]:
        output = self.maps()[-1]
        kept = loop_sources([output])
        return [IteratorType(loop not in kept) for loop in range(output.n_dims)]

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        if (maps := parse_indexing_maps(parser)) is None:
            raise parser.error("expected 'indexing_maps' attribute")
        state.attributes["indexing_maps"] = maps
        super().parse_custom(parser, state)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(" indexing_maps = ", self.indexing_maps)
        self.print_named(printer, "indexing_maps")

    def verify_definition(self) -> None:
        super().verify_definition()
        if len(self.indexing_maps) != 3:
            raise self.error(
                f"expected the number of indexing_map ({len(self.indexing_maps)}) "
                "to be equal to the number of input/output operands (3)"
            )
        if problem := self._problem_of_maps():
            raise self.error(problem, prefix=False)

    def _problem_of_maps(self) -> str | None:
        maps = self.maps()
        for map, type in zip(maps, self.operands.types, strict=True):
            if not map.is_projected_permutation:
                return "provided affine_map is not a projected permutation"
            if map.n_results != len(shape_of(type)):
                if isinstance(type, ShapedType):
                    return "ranks of shaped operand and results of corresponding affine_map differ"
                return "affine_map specifies shaped access while operand has non-shaped type"
            if map.n_dims != maps[0].n_dims:
                return "iteration spaces of provided affine_maps differ"
        left, right, output = [{loop for expr in map.results for loop in loops_in(expr)} for map in maps]
        for loop in range(maps[0].n_dims):
            if loop not in left | right | output:
                return f"iteration space dim at index {loop} not used to access any operand"
            if loop in (left ^ right) - output:
                return (
                    f"iteration space dim at index {loop} is neither a contracting dim nor of parallel iteration type"
                )
        return None if (left & right) - output else "'indexing_maps' do not specify a contracting dimension"
