"""The comments that say where each value is used."""

from __future__ import annotations

from dialecta._ir.operation import Operation
from dialecta._ir.values import BlockArgument, Value
from dialecta._syntax.names import Names


class UserComments:
    def __init__(self, names: Names) -> None:
        self._names = names

    def _identifier(self, op: Operation) -> str:
        if op._results:
            return ", ".join([self._names.values[result] for result in op._results])
        return self._names.operation_ids.get(op, "<<UNKNOWN OPERATION>>")

    def _users(self, value: Value) -> str:
        return ", ".join([self._identifier(user) for user in reversed(value._uses)]) or "unused"

    def of_argument(self, argument: BlockArgument) -> str:
        name = self._names.values[argument]
        return f"// {name} is used by {self._users(argument)}" if argument._uses else f"// {name} is unused"

    def of_operation(self, op: Operation) -> str:
        if not op._results:
            return f" // id: {self._identifier(op)}" if op._operands else ""
        users = {user for result in op._results for user in result._uses}
        if not users:
            return " // unused"
        is_single = len(users) == len(op._results) == 1 and all(len(user._results) <= 1 for user in users)
        lists = [self._users(result) for result in op._results]
        text = lists[0] if len(lists) == 1 else ", ".join([f"({item})" for item in lists])
        return f" // {'user' if is_single else 'users'}: {text}"
