"""Upstream's steps between a definition and its op, with which libraries build a named op themselves."""

from typing import Any, NamedTuple

from dialect_linalg.generic_op import iterators_attribute
from dialect_linalg.indexing import element_of, maps_attribute
from dialect_linalg.opdsl.definitions import IndexAttrDef, LinalgOpDef
from dialect_linalg.opdsl.emission import chosen_attributes, loops_for
from dialect_linalg.values import tensor_types
from dialecta.dialects.ext import ValueLike, as_values
from dialecta.ir import Context

__all__ = ["LinalgOpConfig", "prepare_common_structured_op"]


class LinalgOpConfig(NamedTuple):
    """Holds a definition."""

    structured_op: LinalgOpDef

    @staticmethod
    def from_linalg_op_def(op_def: LinalgOpDef, context: Context | None = None) -> list["LinalgOpConfig"]:
        """A list of one."""
        return [LinalgOpConfig(op_def)]


def prepare_common_structured_op(
    op_config: LinalgOpDef, *ins: ValueLike, outs: Any, loc: object = None, ip: object = None, **attrs: Any
) -> tuple[Any, ...]:
    """The parts of the op for these operands, in upstream's order. It builds nothing."""
    outputs, chosen = as_values(outs), chosen_attributes(op_config, attrs)
    operands, context = [*as_values(ins), *outputs], outputs[0].context
    maps, iterators = loops_for(op_config, operands, chosen)
    elements = [element_of(operand.type) for operand in operands]
    declared = [*op_config.inputs, *op_config.outputs]
    return (
        *(list(op_config.names), op_config.inputs, op_config.outputs, outputs, tensor_types(outputs)),
        {operand.type_var.name: element for operand, element in zip(declared, elements, strict=True)},
        *(maps_attribute(maps, context), iterators_attribute(iterators, context)),
        {op_config.names[each]: value for each, value in chosen.items() if isinstance(each, IndexAttrDef)},
        {op_config.names[each]: value for each, value in chosen.items() if not isinstance(each, IndexAttrDef)},
        elements,
    )
