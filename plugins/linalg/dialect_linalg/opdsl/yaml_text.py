"""A definition as the YAML that `mlir-linalg-ods-yaml-gen` reads."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dialect_linalg.opdsl.definitions import IndexAttrDef, LinalgOpDef, ScalarDef, TensorDef, TensorUse
from dialect_linalg.opdsl.expressions import TensorExpression, TensorFn, const, index
from dialect_linalg.opdsl.indices import AffineExprDef
from dialecta.ir import AffineExpr, AffineMap, Context, F64Type, FloatAttr

_TAG = "!"  # the key under which a mapping holds its tag


def _lines(mapping: Mapping[str, Any], indent: str) -> Iterator[str]:
    for key, value in mapping.items():
        if key != _TAG and value is not None:
            yield from _entry(f"{key}:", value, indent)


def _entry(head: str, value: object, indent: str) -> Iterator[str]:
    if isinstance(value, dict):
        yield f"{indent}{head}{f' !{value[_TAG]}' if _TAG in value else ''}"
        yield from _lines(value, indent + "  ")
    elif isinstance(value, list) and value:
        yield indent + head
        for item in value:
            yield from _entry("-", item, indent)
    else:
        yield f"{indent}{head} {value}"


def _word(text: str | None) -> str:
    return text if text is not None and text.isidentifier() else json.dumps(text)


def _expression(definition: LinalgOpDef, node: TensorExpression) -> dict[str, Any]:
    entry: dict[str, Any] = {_TAG: "ScalarExpression"}
    if isinstance(node, TensorFn):
        call: dict[str, Any] = {"kind": node.kind}
        call |= (
            {"fn_name": node.function}
            if isinstance(node.function, str)
            else {"attr_name": definition.names[node.function]}
        )
        call["type_var"] = None if node.type_var is None else node.type_var.name
        return entry | {"scalar_fn": call | {"operands": [_expression(definition, each) for each in node.operands]}}
    if isinstance(node, const):
        is_float = isinstance(node.value, float)
        text = FloatAttr.get(F64Type.get(), node.value) if is_float else f"{node.value:d} : i64"
        return entry | {"scalar_const": f"'{text}'"}
    if isinstance(node, index):
        return entry | {"scalar_index": definition.domain.index(node.dim)}
    return entry | {"scalar_arg": definition.names[node.tensor if isinstance(node, TensorUse) else node]}


def _sizes(parameter: object) -> Sequence[AffineExprDef]:
    if isinstance(parameter, IndexAttrDef):
        return parameter.symbols
    return parameter.shape if isinstance(parameter, TensorDef) else ()


def _argument(name: str, parameter: Any, symbols: Mapping[AffineExprDef, AffineExpr]) -> dict[str, Any]:
    entry = {_TAG: "LinalgOperandDefConfig", "name": name}
    sizes = f"affine_map<{AffineMap.get(0, len(symbols), [size.expression(symbols) for size in _sizes(parameter)])}>"
    if isinstance(parameter, TensorDef):
        kind = "output_tensor" if parameter.output else "input_tensor"
        return entry | {"kind": kind, "type_var": parameter.type_var.name, "shape_map": sizes}
    if isinstance(parameter, ScalarDef):
        return entry | {"kind": "scalar", "type_var": parameter.type_var.name}
    if isinstance(parameter, IndexAttrDef):
        return {**entry, "kind": "index_attr", "index_attr_map": sizes, "default_indices": parameter.default}
    return entry | {"kind": f"{parameter.kind}_fn_attr", "default_fn": parameter.default.name}


def _structured_op(definition: LinalgOpDef) -> dict[str, Any]:
    leaves = [leaf for each in definition.names for size in _sizes(each) for leaf in size.leaves()]
    symbols: dict[AffineExprDef, AffineExpr] = {
        leaf: AffineExpr.get_symbol(number) for number, leaf in enumerate(dict.fromkeys(leaves))
    }
    maps = [f"affine_map<{each}>" for each in definition.maps(symbols, len(symbols))]
    return {
        _TAG: "LinalgStructuredOpConfig",
        "args": [_argument(name, parameter, symbols) for name, parameter in definition.parameters.items()],
        "indexing_maps": {_TAG: "LinalgIndexingMapsConfig", "static_indexing_maps": maps},
        "iterator_types": definition.iterators,
        "assignments": [
            {_TAG: "ScalarAssign", "arg": definition.names[output], "value": _expression(definition, value)}
            for output, value in definition.assignments.items()
        ],
    }


def yaml_of(definition: LinalgOpDef) -> str:
    metadata = {
        _TAG: "LinalgOpMetadata",
        "name": _word(definition.name),
        "cpp_class_name": _word(definition.class_name),
        "doc": json.dumps(definition.doc),
        "implements": [interface.cpp_name for interface in definition.interfaces] or None,
        "defines": [hook.def_name for hook in definition.definitions] or None,
    }
    with Context(casters=False):
        document = {"metadata": metadata, "structured_op": _structured_op(definition)}
    return "\n".join(["--- !LinalgOpConfig", *_lines(document, "")])
