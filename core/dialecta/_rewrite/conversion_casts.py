"""The casts that hold the IR together while some of its ops have been converted and others have not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from dialecta._ir import edit
from dialecta._ir.block import Block
from dialecta._ir.context import Context
from dialecta._ir.creation import create_op
from dialecta._ir.insertion import InsertionPoint
from dialecta._ir.locations import RawLocation
from dialecta._ir.operation import Operation
from dialecta._ir.signature import attribute_set
from dialecta._ir.types import Type
from dialecta._ir.values import BlockArgument, Value, as_values
from dialecta._rewrite.conversion_target import TypeConverter


class _Purpose(NamedTuple):
    converter: TypeConverter | None
    is_to_target: bool


class Casts:
    def __init__(self, context: Context) -> None:
        self._kind: Any = context._builtin().conversion_cast_op
        self._attrs = attribute_set(context, {})
        self.made: dict[Operation, _Purpose] = {}

    def _insert(
        self, inputs: Sequence[Value], types: Sequence[Type], at: tuple[Block, Operation | None], loc: RawLocation
    ) -> Operation:
        cast: Operation = create_op(self._kind, inputs, types, self._attrs, loc)
        edit.link(cast, *at)
        return cast

    def holder(self, values: Sequence[Value]) -> Operation:
        """An op in no block that uses `values`, and so follows their replacements."""
        holder: Operation = create_op(self._kind, list(values), (), self._attrs, ())
        return holder

    def of_results(self, ops: Sequence[Operation]) -> list[Operation]:
        """The casts that stem from these ops."""
        found = list(ops)
        for op in found:
            found += [
                user for result in op._results for user in result._uses if user in self.made and user not in found
            ]
        return found[len(ops) :]

    def to_source(
        self, values: Sequence[Value], old: Value, at: tuple[Block, Operation | None], converter: TypeConverter | None
    ) -> Value:
        """A value of the type of `old` that stands for `values`."""
        if len(values) == 1 and values[0]._type is old._type:
            return values[0]
        cast = self._insert(values, [old._type], at, old._loc if isinstance(old, BlockArgument) else old._owner._loc)
        self.made[cast] = _Purpose(converter, is_to_target=False)
        return cast._results[0]

    def origins(self, *values: Value) -> list[list[Value]]:
        """`values`, then what they are a cast of, and so on."""
        chain = [list(values)]
        while chain[-1] and (cast := chain[-1][0]._owner) in self.made and list(cast._results) == chain[-1]:
            if cast._operands in chain:  # a cycle, in a graph region
                break
            chain.append(list(cast._operands))
        return chain

    def to_target(self, value: Value, types: Sequence[Type], converter: TypeConverter) -> list[Value]:
        """`value` as values of `types`. A cast goes right after its definition, where all users can share it."""
        wanted = list(types)
        for values in reversed(self.origins(value)):
            if [item._type for item in values] == wanted:
                return values
        if not wanted:
            return []
        owner, is_argument = value._owner, isinstance(value, BlockArgument)
        at = (owner, owner._first) if is_argument else (owner._block, owner._next)
        nearby = at[1]
        while nearby in self.made and nearby is not None:
            if nearby._operands == [value] and [result._type for result in nearby._results] == wanted:
                return list(nearby._results)
            nearby = nearby._next
        cast = self._insert([value], wanted, at, value._loc if isinstance(value, BlockArgument) else owner._loc)
        self.made[cast] = _Purpose(converter, is_to_target=True)
        return list(cast._results)

    def resolve(self, builds_materializations: bool) -> None:
        """Erases the casts that cancel or are unused, and turns the others into what the converters build."""
        self._erase_unused()  # most are, which spares looking for their origins
        for cast in self._living():
            types = [result._type for result in cast._results]
            same = [values for values in self.origins(*cast._operands) if [value._type for value in values] == types]
            if same and same[-1] != list(cast._results):  # in a graph region, a cast may stem from itself
                edit.replace(cast, same[-1])
        self._erase_unused()
        for cast in self._living() if builds_materializations else ():
            self._materialize(cast, *self.made[cast])

    def _erase_unused(self) -> None:
        pending = self._living()
        while pending:
            cast = pending.pop()
            if not type(cast)._is_erased and not cast.has_uses:
                pending += [operand._owner for operand in cast._operands if operand._owner in self.made]
                edit.erase(cast)

    def _living(self) -> list[Operation]:
        return [cast for cast in self.made if not type(cast)._is_erased]

    @staticmethod
    def _materialize(cast: Operation, converter: TypeConverter | None, is_to_target: bool) -> None:
        types = [result._type for result in cast._results]
        if converter is not None:
            for build in reversed(converter._to_target if is_to_target else converter._to_source):
                with InsertionPoint(cast), cast._location():
                    built = converter._call(build, types, list(cast._operands))
                if built is not None:
                    edit.replace(cast, [built._raw] if isinstance(built, Value) else as_values(built))
                    return
            if converter.leaves_casts:
                return
        sides = [", ".join([f"'{value._type}'" for value in values]) for values in (cast._operands, cast._results)]
        user = next(user for result in cast._results for user in result._uses)
        raise cast.error(
            f"failed to legalize unresolved materialization from ({sides[0]}) to ({sides[1]}) that remained live "
            "after conversion",
            prefix=False,
        ).note(f"see existing live user here: '{user.OPERATION_NAME}'", user._location())
