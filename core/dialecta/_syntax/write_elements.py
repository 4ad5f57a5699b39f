"""The text of `dense`, `sparse`, `dense_resource` and `array`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dialecta._ir.dense_arrays import DenseArrayAttr
from dialecta._ir.elements import (
    DenseElementsAttr,
    DenseResourceElementsAttr,
    DenseStringElementsAttr,
    SparseElementsAttr,
)
from dialecta._ir.storage import Scalar, pack_bits
from dialecta._ir.types import FloatType, IntegerType
from dialecta._support.float_text import format_float
from dialecta._support.integers import to_literal, to_signed, to_unsigned
from dialecta._support.strings import quote, quote_if_needed

if TYPE_CHECKING:
    from dialecta._syntax.attribute_printer import AttributePrinter

_ELIDED = "dense_resource<__elided__>"


def _number_texts(scalar: Scalar, words: Sequence[int]) -> list[str]:
    if isinstance(scalar, FloatType):
        texts = {word: format_float(scalar.format, word) for word in set(words)}
        return [texts[word] for word in words]
    if scalar.width == 1:
        return ["true" if word else "false" for word in words]
    read = to_unsigned if isinstance(scalar, IntegerType) and scalar.is_unsigned else to_signed
    return [to_literal(read(word, scalar.width)) for word in words]


def _is_elided(printer: AttributePrinter, attribute: DenseElementsAttr) -> bool:
    limit = printer.options.large_elements_limit
    return limit is not None and not attribute.is_splat and attribute._type.num_elements > limit


def _hex_text(printer: AttributePrinter, attribute: DenseElementsAttr) -> str:
    data = attribute._data
    if printer._packs_booleans and attribute._scalar.width == 1 and attribute._scalar is attribute._type._element_type:
        data = pack_bits(data)
    return f'"0x{printer._hex_text(data)}"'


def _literal_text(printer: AttributePrinter, attribute: DenseElementsAttr, hex_limit: int) -> str:
    if isinstance(attribute, DenseStringElementsAttr):
        texts = [quote(text) for text in attribute._data]
    elif not attribute.is_splat and attribute._type.num_elements > hex_limit != -1:
        return _hex_text(printer, attribute)
    else:
        texts = _number_texts(attribute._scalar, attribute.words)
        if attribute._scalar is not attribute._type._element_type:
            texts = [f"({real},{imaginary})" for real, imaginary in zip(texts[::2], texts[1::2], strict=True)]
    if attribute.is_splat or not texts:
        return "".join(texts)
    for size in reversed(attribute._type.shape):
        texts = [f"[{', '.join(texts[start : start + size])}]" for start in range(0, len(texts), size)]
    return texts[0]


def dense_text(printer: AttributePrinter, attribute: DenseElementsAttr) -> str:
    if _is_elided(printer, attribute):
        return _ELIDED
    return f"dense<{_literal_text(printer, attribute, printer.options.hex_elements_limit)}>"


def sparse_text(printer: AttributePrinter, attribute: SparseElementsAttr) -> str:
    indices, values = attribute.indices, attribute.values
    if _is_elided(printer, indices) or _is_elided(printer, values):
        return _ELIDED
    if not indices._type.num_elements:
        return "sparse<>"
    hex_limit = printer.options.hex_elements_limit
    return f"sparse<{_literal_text(printer, indices, -1)}, {_literal_text(printer, values, hex_limit)}>"


def resource_text(printer: AttributePrinter, attribute: DenseResourceElementsAttr) -> str:
    printer._require_order()
    printer._resources[attribute.resource] = None
    return f"dense_resource<{quote_if_needed(attribute.resource.name)}>"


def dense_array_text(printer: AttributePrinter, attribute: DenseArrayAttr) -> str:
    numbers = ", ".join(_number_texts(attribute.element_type, attribute._words))
    return f"array<{printer.text(attribute.element_type)}{': ' if numbers else ''}{numbers}>"
