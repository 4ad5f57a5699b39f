"""`--view-op-graph`"""

import sys
from typing import Any

from dialecta.ir import AsmState, Block, Operation, Value
from dialecta.passmanager import Pass, option
from dialecta.rewrite import Nesting


class ViewOpGraph(Pass, name="view-op-graph"):
    """Print a Graphviz graph of the ops on the standard error"""

    max_label_len: int = option(default=20, help="Cut types and attributes to this many characters")
    print_attrs: bool = option(default=True, help="Show attributes")
    print_control_flow_edges: bool = option(
        default=False, help="Join the ops of a block in order, and branches to their targets"
    )
    print_data_flow_edges: bool = option(default=True, help="Join values to their uses")
    print_result_types: bool = option(default=True, help="Show the types of results")

    def run(self, op: Operation) -> None:
        with Nesting() as nesting:
            sys.stderr.write(_Graph(self, op, nesting).text())
        self.preserve_all()


def _quoted(lines: list[str]) -> str:
    """A label of left-justified lines, in which nothing is taken for syntax or for an entity."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": " "})
    return '"' + "".join([line.translate(escapes) + "\\l" for line in lines]) + '"'


class _Graph:
    def __init__(self, options: ViewOpGraph, root: Operation, nesting: Nesting) -> None:
        self._options, self._nesting, self._names = options, nesting, AsmState(root)
        self._nodes: dict[Operation | Value, str] = {}
        self._hues: dict[str, float] = {}
        self._lines = [
            "digraph G {",
            'node [shape = box, style = "rounded,filled", fillcolor = white, fontname = monospace];',
        ]
        self._ops: list[Operation] = []
        self._operation(root.opview)

    def _cut(self, item: object) -> str:
        text, limit = str(item), self._options.max_label_len
        return text if len(text) <= limit else text[:limit] + "..."

    def _value(self, value: Value[Any]) -> str:
        return value.get_name(self._names) + (f" : {self._cut(value.type)}" if self._options.print_result_types else "")

    def _node(self, item: Operation | Value, lines: list[str], style: str) -> None:
        self._nodes[item] = f"v{len(self._nodes)}"
        self._lines.append(f"{self._nodes[item]} [label = {_quoted(lines)}, {style}];")

    def _operation(self, op: Operation) -> None:
        name = op.OPERATION_NAME
        attributes = [f"{key}: {self._cut(value)}" for key, value in op.attributes.items() if self._options.print_attrs]
        hue = self._hues.setdefault(name, len(self._hues) * 0.382 % 1)
        if op.regions:
            self._lines.append(f"subgraph cluster_{len(self._lines)} {{")
        self._node(op, [name, *attributes, *map(self._value, op.results)], f'fillcolor = "{hue:.3f} 0.2 0.97"')
        self._ops.append(op)
        if op.regions:
            self._nesting.enter()
            for block in [block for region in op.regions for block in region]:
                self._block(block)
            self._nesting.leave()
            self._lines.append("}")

    def _block(self, block: Block) -> None:
        self._lines.append(f"subgraph cluster_{len(self._lines)} {{ style = dotted;")
        for argument in block.arguments:
            self._node(argument, [self._value(argument)], "shape = ellipse")
        for op in block:
            self._operation(op)
        self._lines.append("}")

    def text(self) -> str:
        nodes, edges = self._nodes, []
        for op in self._ops:
            for operand in op.operands if self._options.print_data_flow_edges else ():
                if source := nodes.get(operand.owner if isinstance(operand.owner, Operation) else operand):
                    edges.append(f"{source} -> {nodes[op]};")
            if self._options.print_control_flow_edges:
                following = [op.next_op, *[block.first_op for block in op.successors]]
                edges += [
                    f"{nodes[op]} -> {nodes[target]} [style = dashed];" for target in following if target in nodes
                ]
        return "\n".join([*self._lines, *edges, "}\n"])
