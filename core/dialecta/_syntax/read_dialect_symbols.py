"""What starts with `!` or `#`: an alias, or a type or attribute of a dialect."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from dialecta._ir.attributes import Attribute, OpaqueAttr
from dialecta._ir.dialect import Dialect
from dialecta._ir.types import NoneType, OpaqueType, Type
from dialecta._ir.uniqued import intern
from dialecta._support.strings import did_you_mean

if TYPE_CHECKING:
    from dialecta._syntax.attribute_parser import AttributeParser

_significant = re.compile(r'->|[<>()\[\]{}"]').search
_is_namespace = re.compile(r"[a-zA-Z_][a-zA-Z_0-9$]*").fullmatch
_string_or_alias = re.compile(r'"(?:[^"\\]|\\.)*+"|[!#][\w$-]++(?![.<])')
_CLOSERS = {"<": ">", "(": ")", "[": "]", "{": "}"}

ALLOW_UNREGISTERED = (
    "If this is intended, please call allowUnregisteredDialects() on the MLIRContext, "
    "or use -allow-unregistered-dialect with the MLIR opt tool used"
)


def no_plugin_note(parser: AttributeParser, namespace: str) -> str:
    if parser.context._registries[0].is_closed:
        return f"this context's site has not registered the dialect '{namespace}'"
    if advice := parser.context._builtin().explain_missing_dialect(namespace):
        return f"no installed plugin provides the dialect '{namespace}'; {advice}"
    return (
        f"no installed plugin provides the dialect '{namespace}'"
        f"{did_you_mean(namespace, parser.context.available_dialects) or '; install the package that does'}"
    )


def _skip_body(parser: AttributeParser, start: int) -> int:
    """The end of the bracketed text at `start`."""
    opened: list[str] = []
    position = start
    while match := _significant(parser._text, position):
        token, position = match[0], match.end()
        if token == '"':
            parser.position = match.start()
            parser.parse_string()
            position = parser._previous_end
        elif token in _CLOSERS:
            opened.append(token)
        elif token != "->":
            if _CLOSERS[opened[-1]] != token:
                break
            opened.pop()
            if not opened:
                return position
    raise parser._error(f"unbalanced '{opened[-1]}' character in pretty dialect name", start)


def read_body_text(parser: AttributeParser) -> str:
    start, (rest_at, name_end, is_pretty) = parser.position, parser._symbol
    if start != rest_at:  # written without its name
        end = _skip_body(parser, start) if parser.peek("<") else start
    else:
        start = parser._previous_end
        end = _skip_body(parser, name_end) - (not is_pretty) if parser._text.startswith("<", name_end) else name_end
    if end > start:
        parser._advance(end)

    def expanded(match: re.Match[str]) -> str:
        found = parser._use_alias(match[0])
        return match[0] if found is None else str(found)

    return _string_or_alias.sub(expanded, parser._text[start:end])


def _read(parser: AttributeParser, noun: str, type: Type | None) -> Any:
    start, name = parser.position, parser._prefixed_name()
    name_end = parser._previous_end
    namespace, dot, _ = name[1:].partition(".")
    has_body = parser._text.startswith("<", name_end)
    if not dot and not has_body:
        found = parser._use_alias(name)
        if found is None:
            raise parser.wrong_token(f"undefined symbol alias id '{name[1:]}'")
        return found
    data_start = start + len(namespace) + 2
    dialect = parser.context._dialect(namespace)
    if dialect is None:
        end = _skip_body(parser, name_end) if has_body else name_end
        parser._advance(end)
        return _opaque(parser, noun, namespace, parser._text[data_start : end - (not dot)], type, start)
    if noun == "attribute" and has_body:
        # The type comes last in the text, but the attribute's parser needs it.
        parser._advance(_skip_body(parser, name_end))
    suffix = None
    if noun == "attribute" and parser.accept(":"):
        type, suffix = parser.parse_type(), parser._previous_end
    parser._advance(data_start)
    prefix, parser._error_prefix = parser._error_prefix, ""
    parser._symbol = (parser.position, name_end, bool(dot))
    found = _registered(parser, noun, dialect, type)
    parser._error_prefix = prefix
    if suffix is not None:
        parser._advance(suffix)
    elif not dot or (has_body and parser.position == name_end):
        parser._advance(_skip_body(parser, name_end))
    return found


def _registered(parser: AttributeParser, noun: str, dialect: type[Dialect], type: Type | None) -> Any:
    definitions = dialect._types if noun == "type" else dialect._attributes
    start, namespace = parser.position, dialect.DIALECT_NAMESPACE
    if mnemonic := parser.parse_optional_keyword(definitions):
        parser._symbol = (parser.position, *parser._symbol[1:])
        return definitions[mnemonic]._parse(parser, type)
    found = dialect.parse_type(parser) if noun == "type" else dialect.parse_attribute(parser, type)
    if found is not None:
        return found._raw
    if not definitions:
        raise parser._error(f"dialect '{namespace}' provides no {noun} parsing hook", start)
    mnemonic = parser.parse_keyword()
    hint = did_you_mean(mnemonic, definitions)
    raise parser._error(
        f"unknown {' type' if noun == 'type' else noun} `{mnemonic}` in dialect `{namespace}`{hint}", start
    )


def _opaque(parser: AttributeParser, noun: str, namespace: str, data: str, type: Type | None, start: int) -> Any:
    context = parser.context
    if not _is_namespace(namespace):
        raise parser._error(f"invalid dialect namespace '{namespace}'", start)
    if noun == "type":
        made: Any = OpaqueType.get(namespace, data, context)
        subject = f'`!{namespace}<"{data}">` type'
    else:
        type = parser.parse_type() if parser.accept(":") else type or NoneType.get(context)
        made = intern(OpaqueAttr, context, namespace, data, type)
        subject = f'#"{namespace}"<"{data}"> : \'{type}\' attribute'
    if not context.allow_unregistered_dialects:
        error = parser._error(f"{subject} created with unregistered dialect. {ALLOW_UNREGISTERED}", start)
        raise error.note(no_plugin_note(parser, namespace))
    return made


def read_dialect_type(parser: AttributeParser) -> Type:
    type: Type = _read(parser, "type", None)
    return type


def read_dialect_attribute(parser: AttributeParser, type: Type | None) -> Attribute:
    attribute: Attribute = _read(parser, "attribute", type)
    if type is not None and attribute._type is not None and attribute._type is not type:
        raise parser._error(f"attribute type different than expected: expected '{type}', but got '{attribute._type}'")
    return attribute
