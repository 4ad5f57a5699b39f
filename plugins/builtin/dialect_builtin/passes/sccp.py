"""`--sccp`"""

from dialecta.dataflow import ConstantPropagation, DataFlowSolver
from dialecta.ir import Block, Operation, Value
from dialecta.passmanager import Pass
from dialecta.rewrite import ConstantPool, PausedCollector, is_removable_if_unused


class SCCP(Pass, name="sccp"):
    """Replace the values that are constant on every path that can be taken"""

    def run(self, op: Operation) -> None:
        solver = DataFlowSolver()
        constants = solver.load(ConstantPropagation)
        with PausedCollector():
            solver.run(op)
            _rewrite(op, constants)


def _rewrite(root: Operation, constants: ConstantPropagation) -> None:
    pool = ConstantPool()

    def replace(value: Value, block: Block) -> bool:
        known = constants[value]
        if known is None or known.attribute is None or known.origin is None:
            return False
        constant = pool.get(known.origin, block, known.attribute, value.type)
        if constant is not None:
            value.replace_all_uses_with(constant)
        return constant is not None

    dead = []  # erased last, since each may be the origin of other constants
    pending = _blocks(root)
    while pending:
        block = pending.pop()
        for op in list(block):
            replaced = [replace(result, block) for result in op.results]
            if replaced and all(replaced) and is_removable_if_unused(op):
                dead.append(op)
            elif op.regions:
                pending += _blocks(op)
        for argument in block.arguments:
            replace(argument, block)
    for op in dead:
        op.erase()


def _blocks(op: Operation) -> list[Block]:
    """In the order that makes the constants come out as mlir-opt's do."""
    return [block for region in op.regions for block in reversed(list(region))]
