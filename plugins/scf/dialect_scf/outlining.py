"""Moves an op into a function of its own. It needs dialect-func."""

from dialect_func import CallOp, FuncOp, ReturnOp
from dialect_scf.editing import values_used_in
from dialecta.dialects import ext
from dialecta.ir import BaseMemRefType, IndexType, InsertionPoint, Operation, SymbolTable, Value
from dialecta.rewrite import effects_of


def outline(op: Operation, name: str) -> tuple[FuncOp, CallOp]:
    """Replaces the op with a call to a new function, whose name gets a suffix if it is taken.

    Raises `ValueError`, before any change, if the op must stay where it is.
    """
    home = op.parent
    while home is not None and ext.FunctionOpInterface.of(home) is None:
        home = home.parent
    if home is None or home.parent is None or not home.parent.has_trait(ext.IsSymbolTable):
        raise ValueError("the op is not inside a function of a symbol table")
    if op.is_terminator or op.has_trait(ext.HasParent) or op.has_trait(ext.Symbol):
        raise ValueError("the op cannot be in the body of a function")
    if any(isinstance(type, BaseMemRefType) for type in op.results.types):
        if any(effect.resource == ext.AutomaticAllocationScope.RESOURCE for effect in effects_of(op) or ()):
            raise ValueError("a result may be on the stack, which ends with the function")
    inputs = values_used_in(op)
    with op.location:
        function = FuncOp(name, ([value.type for value in inputs], op.results.types), ip=InsertionPoint(home))
        SymbolTable(home.parent).insert(function)
        call = CallOp(function, inputs, ip=InsertionPoint(op))
        with InsertionPoint(function.add_entry_block()):
            mapping = dict[Value, Value](zip(inputs, function.arguments, strict=True))
            for value in inputs:  # so that bounds and sizes stay known
                if (
                    isinstance(value.owner, Operation)
                    and isinstance(value.type, IndexType)
                    and value.constant is not None
                ):
                    mapping[value] = value.owner.clone().result
            ReturnOp(op.clone(mapping=mapping).results)
    op.replace_with(call.results)
    return function, call
