"""Generates the constructor of an op class from its fields."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from dialecta._declare.fields import REQUIRED, Arity, Field, Role
from dialecta._declare.generated import define
from dialecta._ir.ambient import resolve_context, thread
from dialecta._ir.attributes import Attribute
from dialecta._ir.dense_arrays import DenseI32ArrayAttr
from dialecta._ir.signature import one_attribute
from dialecta._ir.types import Type, expect, raw_types
from dialecta._ir.values import BlockArgument, OpResult, as_value, as_values

if TYPE_CHECKING:
    from dialecta._declare.spec import OpSpec


def is_parameter(field: Field) -> bool:
    return field.role is not Role.REGION and not field.options.infer_type


def is_required(field: Field) -> bool:
    """As upstream, the builder asks for an optional result, as a type or None, unless that has a default."""
    if field.options.factory is not None:
        return False
    return field.options.default is REQUIRED and (field.role is Role.RESULT or not field.may_be_absent)


def parameters(spec: OpSpec) -> list[str]:
    """Required fields in the order of their declaration, then the others, then what is passed by keyword."""
    fields = [field for field in spec.fields if is_parameter(field)]
    counts = [f"num_{field.python_name}" for field in spec.regions.variable]

    def spelled(kw_only: bool) -> list[str]:
        chosen = [field for field in fields if field.options.kw_only == kw_only]
        required = [field.python_name for field in chosen if is_required(field)] + ([] if kw_only else counts)
        return required + [f"{field.python_name}=None" for field in chosen if not is_required(field)]

    infers = any(field.options.infer_type for field in spec.fields)
    return [*spelled(False), "*", *spelled(True), *["results=None"] * infers, "loc=None", "ip=None"]


def with_field_names(spec: OpSpec, keywords: dict[str, Any]) -> dict[str, Any]:
    """Upstream's keywords differ from the fields at most in case and in underscores."""

    def plain(name: str) -> str:
        return name.replace("_", "").lower()

    fields = {plain(field.name): field.python_name for field in spec.fields if is_parameter(field)}
    exact = {entry.partition("=")[0] for entry in parameters(spec)}
    return {key if key in exact else fields.get(plain(key), key): value for key, value in keywords.items()}


def _taking_sizes(builder: Callable[..., None], spec: OpSpec, field: Field) -> Callable[..., None]:
    """Lets a builder take groups of operands as upstream's does too: one flat list, and then the sizes."""
    names = parameters(spec)
    name, sizes_name = field.python_name, str(field.options.sizes)
    at = [entry.partition("=")[0] for entry in names].index(name)
    later = [entry for entry in names[at + 1 : names.index("*")] if "=" not in entry]

    def grouped(operands: Any, sizes: Iterable[int]) -> list[list[Any]]:
        values, counts = as_values(operands or ()), list(sizes)
        if sum(counts) != len(values):
            raise ValueError(f"'{sizes_name}' adds up to {sum(counts)}, but there are {len(values)} operands")
        rest = iter(values)
        return [list(itertools.islice(rest, count)) for count in counts]

    @functools.wraps(builder)
    def build(op: Any, *arguments: Any, **keywords: Any) -> None:
        sizes, following = keywords.pop(sizes_name, None), arguments[at + 1 :]
        if following and len(following) + len(keywords.keys() & later) > len(later) and _are_sizes(following[0]):
            sizes, arguments = following[0], (*arguments[: at + 1], *following[1:])
        if sizes is not None and len(arguments) > at:
            arguments = (*arguments[:at], grouped(arguments[at], sizes), *arguments[at + 1 :])
        elif sizes is not None:
            keywords[name] = grouped(keywords.get(name), sizes)
        builder(op, *arguments, **keywords)

    return build


def _are_sizes(given: Any) -> bool:
    return isinstance(given, DenseI32ArrayAttr) or (
        isinstance(given, list | tuple) and all(isinstance(size, int) for size in given)
    )


def _items(field: Field) -> str:
    """An expression for the field's items in a list display."""
    name = field.python_name
    return name if field.arity is Arity.ONE else f"*{name}"


def _normalized(field: Field) -> list[str]:
    name = field.python_name
    if field.options.factory is not None:
        return [
            f"{name} = _expect(_spec.by_name[{field.name!r}].options.factory() if {name} is None else {name}, _Type)"
        ]
    if field.role is Role.OPERAND:
        one, many = f"_as_value({name})", f"_as_values({name})"
    elif field.role is Role.RESULT:
        one, many = f"_expect({name}, _Type)", f"_raw_types({name})"
    else:
        one, many = name, f"[*{name}]"
    if field.arity is Arity.GROUPS:
        return [
            f"_{name} = [_as_values(_group) for _group in {name} or ()]",
            f"{name} = [_value for _group in _{name} for _value in _group]",
        ]
    if field.arity is not Arity.ONE:
        return [f"{name} = () if {name} is None else {many if field.arity is Arity.MANY else f'({one},)'}"]
    return [f"if _type({name}) not in _RAW: {name} = {one}" if field.role is Role.OPERAND else f"{name} = {one}"]


def generate_builder(spec: OpSpec) -> Callable[..., None]:
    listed = [field for field in spec.fields if is_parameter(field) and field.role is not Role.ATTRIBUTE]
    body = [line for field in listed for line in _normalized(field)]
    anchor = next((field for field in spec.operands.fields if field.arity is Arity.ONE), None)
    if anchor is None:
        body.append("_context = (_thread.ambient.context or _resolve_context(None)) if loc is None else loc._context")
    else:
        body.append(f"_context = {anchor.python_name}._type._context")

    given = {field.name: field.python_name for field in spec.attributes if is_parameter(field)}
    for field in spec.operands.fields:
        if field.options.sizes is not None:
            given[field.options.sizes] = f"[*_map(_len, _{field.python_name})]"
    infers = any(field.options.infer_type for field in spec.fields)
    for layout in (spec.operands, spec.results):
        if layout.sizes_name is not None and not (infers and layout is spec.results):
            sizes = ["1" if field.arity is Arity.ONE else f"_len({field.python_name})" for field in layout.fields]
            given[layout.sizes_name] = f"[{', '.join(sizes)}]"
    values = "".join([f"{value}, " for value in given.values()])
    convert = f"_spec.attributes_for_builder(_context, {tuple(given)!r}, ({values}))"
    if len(spec.attributes) == len(given) == 1 and is_required(only := spec.attributes[0]) and only.name in given:
        name = only.python_name
        is_ready = f"_isinstance({name}, _Attribute) and {name}._context is _context and _spec in _context._caches"
        body.append(f"_attrs = _one_attribute({only.name!r}, {name}._raw) if {is_ready} else {convert}")
    elif all(value.isidentifier() for value in given.values()):
        body.append("_attrs = _context._caches.get(_spec)")
        body.append(f"if {' or '.join(['_attrs is None', *[f'{name} is not None' for name in given.values()]])}:")
        body.append(f"    _attrs = {convert}")
    else:
        body.append(f"_attrs = {convert}")

    body.append(f"_operands = ({''.join([f'{_items(field)}, ' for field in spec.operands.fields])})")
    if infers:
        body.append(f"_types = {_inferred_types(spec)} if results is None else _raw_types(results)")
    else:
        body.append(f"_types = [{', '.join(map(_items, spec.results.fields))}]")
    successors = ", ".join(map(_items, spec.successors.fields))
    regions = " + ".join([str(spec.regions.fixed_count), *[f"num_{f.python_name}" for f in spec.regions.variable]])
    body.append(
        f"_self._build(_operands, _types, _attrs, {f'[{successors}]' if successors else '()'}, {regions}, loc, ip)"
    )
    source = f"def __init__(_self, {', '.join(parameters(spec))}):\n" + "".join([f"    {line}\n" for line in body])
    names: dict[str, Any] = {"_spec": spec, "_RAW": frozenset((OpResult, BlockArgument)), "_Type": Type}
    names.update(_Attribute=Attribute, _thread=thread, _type_of=attrgetter("_type"))
    helpers = (as_value, as_values, expect, raw_types, resolve_context, one_attribute, isinstance, type, len, map)
    builder = define(
        f"builder of {spec.name}", source, **names, **{f"_{helper.__name__}": helper for helper in helpers}
    )
    builder.__qualname__ = f"{spec.owner.__qualname__}.__init__"
    groups = [field for field in spec.operands.fields if field.arity is Arity.GROUPS]
    return _taking_sizes(builder, spec, groups[0]) if len(groups) == 1 else builder


def _inferred_types(spec: OpSpec) -> str:
    expressions = []
    for result in spec.results.fields:
        peers = [
            operand
            for operand in spec.operands.fields
            if operand.arity is Arity.ONE and set(operand.same) & set(result.same)
        ]
        typed = [field for field in spec.attributes if is_required(field) and set(field.same) & set(result.same)]
        if not result.options.infer_type:
            expressions.append(_items(result))
        elif peers and result.arity is Arity.ONE:
            expressions.append(f"{peers[0].python_name}._type")
        elif typed and result.arity is Arity.ONE and not spec.has_inference_hook:
            expressions.append(f"_spec.type_of_attribute(_attrs, {typed[0].name!r})")
        else:
            known = ", ".join([f"{f.name!r}: [{_items(f)}]" for f in spec.results.fields if not f.options.infer_type])
            infer = f"_spec.infer_for_builder(_operands, _attrs, _context, {{{known}}})"
            if known or (spec.has_inference_hook and not spec.owner.infers_from_signature):
                return infer
            # It reads attributes and types alone.
            types = "".join([f", {operand.python_name}._type" for operand in spec.operands.fields])
            if spec.operands.variable:
                types = ", *_map(_type_of, _operands)"
            key = f"(_spec, _attrs{types})"
            return f"(_context._caches.get({key}) or _context._caches.setdefault({key}, {infer}))"
    return f"[{', '.join(expressions)}]"
