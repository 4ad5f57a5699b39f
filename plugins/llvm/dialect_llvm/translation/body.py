"""The body of a function, in which the arguments of blocks become phis."""

import dialect_llvm as llvm
import dialect_llvm.translation.calls
from dialect_llvm.branches import Branch
from dialect_llvm.translation.constants import block_labels
from dialect_llvm.translation.instructions import instruction
from dialect_llvm.translation.metadata import instruction_metadata
from dialect_llvm.translation.scope import Scope, blaming, untranslatable
from dialecta.ir import Block, Operation


class Body:
    def __init__(self, function: llvm.LLVMFuncOp, scope: Scope) -> None:
        self._scope = scope
        self._labels = block_labels(function)
        self._instructions: dict[Block, list[Operation]] = {block: [] for block in self._labels}
        self._incoming: dict[Block, list[tuple[str, list[str]]]] = {block: [] for block in self._labels}
        scope.values = {}
        for block in self._labels:
            self._name_values(block)

    def _name_values(self, block: Block) -> None:
        """A constant has no instruction: its text stands wherever it is used."""
        values, constants = self._scope.values, self._scope.constants
        is_reached = block.is_entry or bool(block.incoming_edges)
        for argument in block.arguments:
            values[argument] = f"%v{len(values)}" if is_reached else "poison"
        for op in block.operations:
            try:
                if (constant := constants.of_op(op)) is not None:
                    values[op.result] = constants.text(constant, op.result.type)
                    continue
            except ValueError as error:
                raise untranslatable(op, error) from None
            self._instructions[block].append(op)
            for result in op.operation.results:
                values[result] = f"%v{len(values)}"

    def lines(self) -> list[str]:
        bodies = {block: self._block_lines(block) for block in self._labels}
        lines = []
        for block, label in self._labels.items():
            lines.append(f"{label}:")
            with blaming(block.owner):
                lines += self._phis(block)
            lines += bodies[block]
        return lines

    def _phis(self, block: Block) -> list[str]:
        edges, scope = self._incoming[block], self._scope
        return [
            f"  {scope.values[argument]} = phi {scope.types[argument.type]} "
            + ", ".join([f"[ {passed[index]}, %{source} ]" for source, passed in edges])
            for index, argument in enumerate(block.arguments if edges else ())
        ]

    def _block_lines(self, block: Block) -> list[str]:
        lines, detours, scope = [], list[str](), self._scope
        for op in self._instructions[block]:
            try:
                if op is block.last_op and isinstance(op, Branch):
                    detours = self._connect(op)
                text, results = instruction(op, scope), op.operation.results
                text += instruction_metadata(op, scope) if text else ""
            except ValueError as error:
                raise untranslatable(op, error) from None
            if results and results[0].has_uses:
                lines.append(f"  {scope.values[results[0]]} = {text}{scope.mark(op)}")
            elif text:
                lines.append(f"  {text}{scope.mark(op)}")
        return lines + detours

    def _connect(self, branch: Branch) -> list[str]:
        """A phi tells edges apart by their source, so one that passes other values to the same block takes a detour."""
        source, detours = self._labels[branch.block], []
        first: dict[Block, list[str]] = {}
        self._scope.targets = []
        for index, block in enumerate(branch.successors):
            passed, label = (
                [self._scope.values[value] for value in branch.successor_operands(index)],
                self._labels[block],
            )
            if first.setdefault(block, passed) == passed:
                self._incoming[block].append((source, passed))
            elif isinstance(branch, llvm.IndirectBrOp):
                raise ValueError("it passes different values to one block")
            else:
                label = f"{source}.{index}"
                detours += [f"{label}:", f"  br label %{self._labels[block]}"]
                self._incoming[block].append((label, passed))
            self._scope.targets.append(f"label %{label}")
        return detours
