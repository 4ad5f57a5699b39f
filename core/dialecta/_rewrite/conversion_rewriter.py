"""The changes of types that conversion patterns make."""

from __future__ import annotations

from collections.abc import Sequence, Sized

from dialecta._declare.interfaces.functions import FunctionOpInterface
from dialecta._ir import edit
from dialecta._ir.ambient import check_context
from dialecta._ir.attributes import ArrayAttr, Attribute, TypeAttr
from dialecta._ir.block import Block
from dialecta._ir.lists import OpAttributeMap
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.types import FunctionType, Type, expect
from dialecta._ir.uses import replace_uses
from dialecta._ir.values import Value, as_values
from dialecta._rewrite.conversion_casts import Casts
from dialecta._rewrite.conversion_target import TypeConverter
from dialecta._rewrite.patterns import NoMatchError, PatternRewriter


def expanded_signature_attributes(
    op: Operation, arguments: Sequence[Sized], results: Sequence[Sized]
) -> dict[str, Attribute]:
    """The `arg_attrs` and `res_attrs` of a function or a call, where each argument and result becomes such a group."""
    expanded: dict[str, Attribute] = {}
    for name, groups in (("arg_attrs", arguments), ("res_attrs", results)):
        entries = op._attrs.get(name)
        if isinstance(entries, ArrayAttr) and len(entries._elements) == len(groups):
            repeated = [
                entry for entry, group in zip(entries._elements, groups, strict=True) for _ in range(len(group))
            ]
            expanded[name] = ArrayAttr.get(repeated, entries._context)
    return expanded


class ConversionPatternRewriter(PatternRewriter):
    """What a conversion pattern changes types with. `converter` is that of the pattern."""

    def __init__(self, casts: Casts, converter: TypeConverter) -> None:
        self._casts = casts
        self.converter = converter

    def convert_type(self, type: Type) -> Type:
        """The pattern does not match if the type does not convert to exactly one."""
        converted = self.converter.convert_type(type)
        if converted is None:
            raise NoMatchError(f"the type '{type}' does not convert to one type")
        return converted

    def _groups(self, types: Sequence[Type], converter: TypeConverter) -> list[tuple[Type, ...]]:
        groups = []
        for type in types:
            if (group := converter.convert_to_types(type)) is None:
                raise NoMatchError(f"the type '{type}' has no conversion")
            groups.append(group)
        return groups

    def converted(self, value: Value) -> list[Value]:
        """What stands for `value` in the new types."""
        # Tuned: most values either keep their type, or are a cast of what replaced them.
        casts, owner = self._casts.made, value._owner
        is_cast = owner in casts and len(owner._operands) == len(owner._results) == 1
        origin = owner._operands[0] if is_cast else value._raw
        if origin._owner not in casts and self.converter._known.get(value._type) == (origin._type,):
            return [origin]
        return self._casts.to_target(value._raw, self._groups([value._type], self.converter)[0], self.converter)

    def _converted_one_to_one(self, values: Sequence[Value]) -> list[Value]:
        found = []
        for value in values:
            if len(group := self.converted(value)) != 1:
                raise NoMatchError("an operand converts to several values or to none, and it is not one-to-many")
            found += group
        return found

    def replace_op_with_multiple(self, op: Operation, groups: Sequence[Sequence[Value]]) -> None:
        """Replaces each result with any number of values."""
        at = (op._attached_block(), op._raw)
        pairs = zip(op._results, groups, strict=True)
        edit.replace(
            op._raw, [self._casts.to_source(as_values(group), old, at, self.converter) for old, group in pairs]
        )

    def convert_block_types(
        self, block: Block, groups: Sequence[Sequence[Type]] | None = None, converter: TypeConverter | None = None
    ) -> list[list[Value]]:
        """Gives the block arguments of the new types: these `groups`, or else converted ones. Returns them by group."""
        converter, old = converter or self.converter, list(block._arguments)
        if not old and not groups:
            return []
        groups = self._groups([argument._type for argument in old], converter) if groups is None else groups
        if [list(group) for group in groups] == [[argument._type] for argument in old]:
            return [[argument] for argument in old]
        for group in groups:
            for type in group:
                check_context(type, block._context)
        first, new = block._first, list[list[Value]]()
        for argument, group in zip(old, groups, strict=True):
            new.append([block._append_argument(expect(type, Type), argument._loc) for type in group])
            replace_uses(argument, self._casts.to_source(new[-1], argument, (block, first), converter))
        block.erase_arguments(range(len(old)))
        return new

    def convert_region_types(self, region: Region, type_converter: TypeConverter | None = None) -> None:
        """Converts the arguments of all its blocks, or of none."""
        converter = type_converter or self.converter
        signatures = [self._groups([argument._type for argument in block._arguments], converter) for block in region]
        for block, groups in zip(region, signatures, strict=True):
            self.convert_block_types(block, groups, converter)

    def convert_function_signature(self, op: Operation) -> None:
        """Converts the type of a function and the arguments of its blocks, in place."""
        function, attributes = FunctionOpInterface.of(op), OpAttributeMap(op._raw)
        if function is None:
            raise NoMatchError(f"'{op.OPERATION_NAME}' is not a function")
        sides = [self._groups(types, self.converter) for types in (function.argument_types, function.result_types)]
        self.convert_region_types(op._regions[0])
        for name, entries in expanded_signature_attributes(op, *sides).items():
            attributes[name] = entries
        inputs, results = ([type for group in groups for type in group] for groups in sides)
        attributes["function_type"] = TypeAttr.get(FunctionType.get(inputs, results, op._attrs.context))
