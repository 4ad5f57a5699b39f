"""The text of a pipeline, such as `func.func(cse,canonicalize{top-down=false})`."""

from __future__ import annotations

import re
from typing import NamedTuple

from dialecta._passes.options import top_level_positions

MAX_PIPELINE_DEPTH = 100
_name = re.compile(r"[^,(){]*").match


class Step(NamedTuple):
    """A pass with its options, or an op's name with the steps to run on it."""

    name: str
    options: str = ""
    inner: list[Step] | None = None
    place: tuple[str, int] | None = None
    """The text that it was read from, and its offset in that."""

    def located(self, message: str) -> str:
        """The message of an error about this step, with a mark under its name."""
        if self.place is None:
            return message
        text, offset = self.place
        *above, start = text[:offset].split("\n")
        line, indent = text.split("\n")[len(above)], " " * len(start)
        return (
            f"MLIR Textual PassPipeline Parser:{len(above) + 1}:{len(start) + 1}: error: {message}\n{line}\n{indent}^"
        )


def parse_steps(text: str) -> list[Step]:
    """Reads the syntax alone, and looks up no pass. Raises `ValueError` if it is malformed."""
    stack: list[list[Step]] = [[]]
    given, position = text, 0
    text += ","
    while position < len(text):
        end = _name(text, position).end()  # type: ignore[union-attr]
        start = end - len(text[position:end].lstrip())
        name, options, position = text[start:end].rstrip(), "", end
        if text[position] == "{":
            positions = top_level_positions(text, position)
            next(positions)
            position = next(positions)
            options = text[end + 1 : position - 1]
            position += len(text[position:]) - len(text[position:].lstrip())
        if text[position] == "(":
            if options or not name:
                raise ValueError("a nested pipeline starts with the name of an op, and has no options")
            stack.append([])
            stack[-2].append(Step(name, options, stack[-1]))
            if len(stack) > MAX_PIPELINE_DEPTH:
                raise ValueError(f"a pipeline may nest at most {MAX_PIPELINE_DEPTH} deep")
            position += 1
            continue
        if name or options:
            stack[-1].append(Step(name, options, None, (given, start)))
        elif stack[-1] or (text[position] == "," and position < len(text) - 1):
            raise ValueError("expected the name of a pass while parsing pipeline")
        while text[position] == ")" or text[position].isspace():
            if text[position] == ")":
                stack.pop()
                if not stack:
                    raise ValueError(
                        "encountered extra closing ')' creating unbalanced parentheses while parsing pipeline"
                    )
            position += 1
        if text[position] != ",":
            raise ValueError("expected ',' after parsing pipeline")
        position += 1
    if len(stack) > 1:
        raise ValueError("encountered unbalanced parentheses while parsing pipeline")
    return stack[0]
