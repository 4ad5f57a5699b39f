"""What is known while a module, or a function in it, is written."""

import contextlib
from collections.abc import Iterator

from dialect_llvm.translation.constants import Constants
from dialect_llvm.translation.text import TypeTexts
from dialecta.ir import Attribute, Operation, Value
from dialecta.rewrite import Nesting

MARK = "op"
"""Begins the kind of the metadata that ties an instruction to its op. LLVM's messages repeat the kind."""


def untranslatable(op: Operation, reason: object) -> Exception:
    return op.error(f"cannot be translated to LLVM IR: {reason}")


@contextlib.contextmanager
def blaming(op: Operation) -> Iterator[None]:
    """Gives a `ValueError` the location of `op`."""
    try:
        yield
    except ValueError as error:
        raise untranslatable(op, error) from None


class Scope:
    def __init__(self, module: Operation, nesting: Nesting, marked: list[Operation] | None = None) -> None:
        self.types = TypeTexts()
        self.constants = Constants(module, self.types, nesting)
        self.values: dict[Value, str] = {}
        self.targets: list[str] = []
        """Where the terminator that is being written jumps, as `label %name`."""
        self.comdats: set[str] = set()
        self.metadata: list[str] = []
        self.attribute_nodes: dict[Attribute, str] = {}
        self.nesting = nesting
        self._numbers: dict[str, str] = {}
        self._marked = marked

    def mark(self, op: Operation) -> str:
        """What ends the op's instruction: nothing, unless the text is written to find the op that LLVM refuses."""
        if self._marked is None:
            return ""
        self._marked.append(op)
        return f", !{MARK}{len(self._marked) - 1} !{{}}"

    def typed(self, value: Value) -> str:
        return f"{self.types[value.type]} {self.values[value]}"

    def all_typed(self, op: Operation) -> str:
        return ", ".join([self.typed(value) for value in op.operands])

    def node(self, *items: str) -> str:
        """The name of a metadata node."""
        body = f"!{{{', '.join(items)}}}"
        if body not in self._numbers:
            self._numbers[body] = f"!{len(self.metadata)}"
            self.metadata.append(f"{self._numbers[body]} = {body}")
        return self._numbers[body]

    def distinct_node(self, *items: str | None) -> str:
        """The name of a node that equals no other. None stands for the node itself."""
        name = f"!{len(self.metadata)}"
        self.metadata.append(f"{name} = distinct !{{{', '.join([item or name for item in items])}}}")
        return name
