"""Pickles IR as its text, which is flat however deep the IR is."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Sequence
from typing import Any

from dialecta._ir.affine import AffineDimExpr, AffineExpr, AffineSymbolExpr
from dialecta._ir.affine_map import AffineMap, AffineMapAttr, IntegerSet, IntegerSetAttr
from dialecta._ir.ambient import thread
from dialecta._ir.attributes import Attribute, TypeAttr
from dialecta._ir.casters import apply_casters
from dialecta._ir.context import Context
from dialecta._ir.creation import create_op
from dialecta._ir.dialect import Dialect
from dialecta._ir.locations import Location
from dialecta._ir.operation import Operation
from dialecta._ir.signature import attribute_set
from dialecta._ir.types import Type
from dialecta._ir.uniqued import Uniqued
from dialecta._ir.walk import pre_order
from dialecta._support.source import Source
from dialecta._syntax.options import PrintOptions
from dialecta._syntax.reading import read_single_operation
from dialecta._syntax.writing import file_pieces

_EXACT = PrintOptions(enable_debug_info=True, print_generic_op_form=True)

Reduced = tuple[Any, tuple[Any, ...]]


class _Definitions:
    """The name under which version 0.1.0 stored the one kind of set-up step that it had."""

    def __new__(cls, text: str) -> Any:
        return pkgutil.resolve_name("dialect_irdl.loading:Definitions")(text)


def exact_text(op: Operation) -> str:
    """Text from which `read_exact_text` gives the same op, valid or not."""
    inside = set(pre_order(op))
    for inner in inside:
        for used in (*[operand._owner for operand in inner._operands], *inner._successors):
            if (used if isinstance(used, Operation) else used._parent_op()) not in inside:
                raise ValueError(f"cannot pickle '{op.OPERATION_NAME}' alone: it uses a value or a block outside it")
    return "".join(file_pieces(op.clone(False) if op._block else op, _EXACT))


def read_exact_text(context: Context, text: str) -> Operation:
    with context._accepting_unregistered(), context._capturing("Unable to unpickle"):
        return read_single_operation(context, Source("<pickle>", text))


def context_recipe(context: Context) -> tuple[Any, ...]:
    """What `new_context_like` takes. Dialects that no registry provides travel as references to their classes."""
    provided = {name for registry in context._registries[:1] for name in registry.dialect_names()}
    declared = {name: dialect for name, dialect in context._dialects.items() if not dialect.is_defined_in_ir}
    loaded: list[Any] = [name if name in provided else dialect for name, dialect in declared.items()]
    loaded += context.setup_steps
    return context._maker(), context.allow_unregistered_dialects, context._casters, loaded


def new_context_like(maker: Any, allows_unregistered: bool, casters: bool, loaded: Sequence[Any]) -> Context:
    context: Context = maker(casters=casters)
    context.allow_unregistered_dialects = allows_unregistered
    _load(context, loaded)
    return context


def _load(context: Context, loaded: Sequence[str | type[Dialect] | Callable[[Context], None]]) -> None:
    for item in loaded:
        if isinstance(item, str):
            context._dialect(item)
        elif isinstance(item, type):
            context._load(item)
        elif item not in context.setup_steps:
            item(context)


def _unpickle_context(*recipe: Any) -> Context:
    current = thread.ambient.context
    if current is None:
        return new_context_like(*recipe)
    _load(current, [dialect for dialect in recipe[-1] if not isinstance(dialect, str)])
    return current


def _unpickle_operation(context: Context, text: str) -> Operation:
    return apply_casters(read_exact_text(context, text))


def _unpickle_uniqued(context: Context, text: str, depth: int) -> Uniqued:
    item: Any = read_exact_text(context, text)._attrs["value"]
    if depth:
        item = item.value
    return apply_casters(item.results[0] if depth == 2 else item)  # type: ignore[no-any-return]


def _as_attribute(item: Any) -> tuple[Attribute, int]:
    """An attribute that holds `item`, and how deep."""
    if isinstance(item, AffineExpr):
        dims, symbols = (
            1 + max([node.position for node in item.walk() if isinstance(node, kind)], default=-1)
            for kind in (AffineDimExpr, AffineSymbolExpr)
        )
        return AffineMapAttr.get(AffineMap.get(dims, symbols, [item])), 2
    if isinstance(item, Type):
        return TypeAttr.get(item), 1
    if isinstance(item, AffineMap):
        return AffineMapAttr.get(item), 1
    if isinstance(item, IntegerSet):
        return IntegerSetAttr.get(item), 1
    return (item.attr, 1) if isinstance(item, Location) else (item, 0)


def reduce(item: Context | Operation | Uniqued) -> Reduced:
    """IR is unpickled into the current context if there is one, and otherwise into a new one."""
    if isinstance(item, Context):
        return _unpickle_context, context_recipe(item)
    if isinstance(item, Operation):
        return _unpickle_operation, (item._attrs.context, exact_text(item._raw))
    context, (attribute, depth) = item._context, _as_attribute(item._raw)
    carrier = create_op(context._operation_class("carrier"), (), (), attribute_set(context, {"value": attribute}), ())
    return _unpickle_uniqued, (context, exact_text(carrier), depth)
