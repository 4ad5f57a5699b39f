"""The conversions of ops that only pass values on: functions, calls, returns, branches, loops and conditionals.

They speak to interfaces, so they serve func, cf, scf and any dialect like them. A type may convert to several.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence, Sized

from dialecta._declare.fields import Arity
from dialecta._declare.interfaces.branches import BranchOpInterface
from dialecta._declare.interfaces.calls import CallOpInterface
from dialecta._declare.interfaces.control_flow import RegionBranchOpInterface, RegionBranchTerminatorOpInterface
from dialecta._declare.interfaces.functions import FunctionOpInterface
from dialecta._declare.layout import Layout
from dialecta._declare.traits import ReturnLike
from dialecta._ir.attributes import Attribute
from dialecta._ir.dense_arrays import DenseI32ArrayAttr
from dialecta._ir.operation import Operation
from dialecta._ir.types import Type
from dialecta._ir.values import Value
from dialecta._rewrite.conversion_rewriter import ConversionPatternRewriter, expanded_signature_attributes
from dialecta._rewrite.conversion_target import ConversionTarget, TypeConverter
from dialecta._rewrite.patterns import ConversionPattern, NoMatchError, RewritePatternSet


def _argument_types(op: Operation) -> list[Type]:
    return [argument._type for region in op._regions for block in region._listing() for argument in block._arguments]


def _regrouped(sizes: Iterable[int], groups: Sequence[Sized]) -> list[int]:
    """The sizes of consecutive segments, once each item has become its group."""
    remaining = iter(groups)
    return [sum(map(len, itertools.islice(remaining, size))) for size in sizes]


def _segment_sizes(op: Operation, layout: Layout, groups: Sequence[Sized]) -> dict[str, Attribute]:
    """The attributes that say where the fields lie, once each operand or each result has become its group."""
    sizes = {layout.sizes_name: _regrouped(layout.sizes(op), groups)}
    for index, field in enumerate(layout.fields):
        own = groups[layout.span(op, index)]
        if field.arity in (Arity.ONE, Arity.OPTIONAL) and any(len(group) != 1 for group in own):
            raise NoMatchError(f"its '{field.name}' does not convert to one value")
        if field.options.sizes is not None:
            sizes[field.options.sizes] = _regrouped(DenseI32ArrayAttr(op._attrs[field.options.sizes]).values, own)
    return {name: DenseI32ArrayAttr.get(numbers) for name, numbers in sizes.items() if name is not None}


def _retype(op: Operation, operands: list[list[Value]], rewriter: ConversionPatternRewriter) -> list[list[Value]]:
    """The same op on the converted operands, with converted results and block arguments."""
    results = rewriter._groups([result._type for result in op._results], rewriter.converter)
    rewriter._groups(_argument_types(op), rewriter.converter)  # it must not fail once the regions have moved
    attributes = {**op._attrs, **_segment_sizes(op, op._spec.operands, operands)}
    attributes |= _segment_sizes(op, op._spec.results, results)
    if (call := CallOpInterface.of(op)) is not None:
        attributes |= expanded_signature_attributes(op, [*map(rewriter.converted, call.call_arguments)], results)
    flat = itertools.chain.from_iterable
    new = Operation.create(
        op.OPERATION_NAME, [*flat(results)], [*flat(operands)], attributes, op._successors, len(op._regions)
    )
    for old, region in zip(op._regions, new._regions, strict=True):
        old.move_blocks_to(region)
        rewriter.convert_region_types(region)
    values = iter(new._results)
    return [list(itertools.islice(values, len(group))) for group in results]


def _populate(
    parent: type,
    others: Sequence[type],
    converter: TypeConverter,
    target: ConversionTarget,
    patterns: RewritePatternSet,
) -> None:
    """For the ops of the interface `parent`, the terminators inside them, and the families in `others`."""

    def is_legal(op: Operation) -> bool | None:
        if not is_concerned(op):
            return None
        function = FunctionOpInterface.of(op)
        signature = () if function is None else (*function.argument_types, *function.result_types)
        return converter.is_legal(op) and all(map(converter.is_legal, (*signature, *_argument_types(op))))

    def is_concerned(op: Operation) -> bool:
        owner = op._parent_op() if op._is_terminator else op
        families = [parent] if op._is_terminator else [parent, *others]
        return owner is not None and any(op._attrs.context._is_kind_of(type(owner), kind) for kind in families)

    def convert_types(op: Operation, operands: list[list[Value]], rewriter: ConversionPatternRewriter) -> object:
        if not is_concerned(op):
            return None
        if FunctionOpInterface.of(op) is None:
            return _retype(op, operands, rewriter)
        rewriter.convert_function_signature(op)
        return True

    for family in (parent, *others, ReturnLike, BranchOpInterface, RegionBranchTerminatorOpInterface):
        target.add_dynamically_legal_op(family, is_legal)
        patterns.extend([ConversionPattern("convert_types", family, convert_types, 0, converter, True)])


def populate_function_conversions(
    converter: TypeConverter, target: ConversionTarget, patterns: RewritePatternSet
) -> None:
    """Converts the types of functions, calls, returns and branches, which are illegal until then."""
    _populate(FunctionOpInterface, [CallOpInterface], converter, target, patterns)


def populate_region_conversions(
    converter: TypeConverter, target: ConversionTarget, patterns: RewritePatternSet
) -> None:
    """Converts the types that loops and conditionals, such as scf's, carry. They are illegal until then."""
    _populate(RegionBranchOpInterface, [], converter, target, patterns)
