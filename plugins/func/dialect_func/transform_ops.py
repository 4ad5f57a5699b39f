"""The `transform.func` ops."""

from collections.abc import Sequence

from dialect_func.calls import CallOp
from dialect_func.extensions import TRANSFORM_OPS
from dialect_func.functions import FuncOp
from dialect_func.signatures import deduplicate_arguments, permute_signature
from dialect_transform import (
    FUNCTIONAL,
    PATTERN_REGION,
    OpHandle,
    Produced,
    TransformOp,
    TransformState,
    TypeConverterBuilderOp,
    ValueHandle,
    ops_in,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, OptionalOperand, Result
from dialecta.ir import DenseI32ArrayAttr, InsertionPoint, Operation, Region, SymbolRefAttr, SymbolTable, Type, Value
from dialecta.rewrite import DominanceInfo


class CastAndCallOp(
    TransformOp,
    name="func.cast_and_call",
    extension=TRANSFORM_OPS,
    traits=PATTERN_REGION,
    format="($function_name^)? ($function^)? (`(` $inputs^ `)`)? (`->` $outputs^)? "
    "(`after` $insert_after^):(`before`)? $insertion_point ($conversions^)?" + FUNCTIONAL,
):
    """Calls a function with some values, and gives its results to the users of others. Its body says how to cast."""

    reports_tracking_failures = True

    result: Result[OpHandle]
    insertion_point: Operand[OpHandle]
    insert_after: bool = False
    inputs: OptionalOperand[ValueHandle] = ext.operand(default=None)
    outputs: OptionalOperand[ValueHandle] = ext.operand(default=None)
    function_name: Attr[SymbolRefAttr | None] = ext.attribute(default=None)
    function: OptionalOperand[OpHandle] = ext.operand(default=None)
    conversions: Region = ext.region(blocks=range(2))

    def verify_invariants(self) -> None:
        for op in ops_in(self.conversions):
            if not isinstance(op, TypeConverterBuilderOp):
                error = self.error("expected children ops to implement TypeConverterBuilderOpInterface")
                raise error.note("op without interface", op.location)
        if self.function is None and self.function_name is None:
            raise self.error("expected a function handle or name to call")
        if self.function is not None and self.function_name is not None:
            raise self.error("function handle and name are mutually exclusive")

    def _callee(self, state: TransformState, anchor: Operation) -> FuncOp:
        if self.function is None:
            assert self.function_name is not None
            found = SymbolTable.lookup_nearest(anchor, self.function_name)
            if not isinstance(found, FuncOp):
                raise self.definite(f"unresolved symbol {self.function_name}")
            return found
        functions = state.ops(self.function)
        if len(functions) != 1:
            raise self.definite("requires a single function to call")
        if not isinstance(functions[0], FuncOp):
            raise self.definite("invalid non-function callee")
        return functions[0]

    def _check_place(self, anchor: Operation, inputs: Sequence[Value], outputs: Sequence[Value]) -> None:
        dominance = DominanceInfo()
        if not anchor.attached or (self.insert_after and anchor.is_terminator):
            raise self.silenceable("there is no place for a call at the insertion point")
        for user in [user for output in outputs for user in output.users]:
            if not dominance.dominates(anchor, user) or (self.insert_after and anchor.is_ancestor_of(user)):
                raise self.silenceable("user of output does not dominate insertion point").note("user", user.location)
        for value in inputs:
            if not (dominance.properly_dominates(value, anchor) or (self.insert_after and value.owner is anchor)):
                raise self.silenceable("input does not dominate insertion point").note("input", value.location)

    def _caster(self, source: Type, target: Type, *, is_input: bool) -> TypeConverterBuilderOp | None:
        if source == target:
            return None
        for op in ops_in(self.conversions):
            if isinstance(op, TypeConverterBuilderOp) and op.can_cast(source, target, is_input=is_input):
                return op
        raise self.definite(f"Failed to materialize conversion of '{source}' to type '{target}'")

    def apply(self, state: TransformState) -> Produced:
        inputs, outputs = ([] if handle is None else state.values(handle) for handle in (self.inputs, self.outputs))
        if len(set(outputs)) != len(outputs):
            raise self.silenceable("cast and call output values must be unique")
        anchors = state.ops(self.insertion_point)
        if len(anchors) != 1:
            raise self.silenceable("Only one op can be specified as an insertion point")
        self._check_place(anchors[0], inputs, outputs)
        callee = self._callee(state, anchors[0])
        taken, given = callee.argument_types, callee.result_types
        if len(taken) != len(inputs):
            raise self.silenceable(
                f"mismatch between number of function arguments {len(taken)} and number of inputs {len(inputs)}"
            )
        if len(given) != len(outputs):
            raise self.silenceable(
                f"mismatch between number of function results {len(given)} and number of outputs {len(outputs)}"
            )
        ins = [(x, type, self._caster(x.type, type, is_input=True)) for x, type in zip(inputs, taken, strict=True)]
        outs = [
            (x, list(x.uses), self._caster(type, x.type, is_input=False))
            for x, type in zip(outputs, given, strict=True)
        ]
        with InsertionPoint.after(anchors[0]) if self.insert_after else InsertionPoint(anchors[0]), anchors[0].location:
            call = CallOp(callee, [x if caster is None else caster.build_cast(type, x) for x, type, caster in ins])
            for (old, uses, caster), result in zip(outs, call.results, strict=True):
                new = result if caster is None else caster.build_cast(old.type, result)
                for use in uses:
                    use.set(new)
        return [[call]]


class _ChangesSignatureOp(TransformOp, extension=TRANSFORM_OPS):
    consumes = ("module",)

    transformed_module: Result[OpHandle]
    transformed_function: Result[OpHandle]
    module: Operand[OpHandle]
    function_name: Attr[SymbolRefAttr]

    def change(self, function: FuncOp) -> None:
        raise NotImplementedError

    def apply(self, state: TransformState) -> Produced:
        modules = state.ops(self.module)
        if len(modules) != 1:
            raise self.definite("requires a single module to operate on")
        if not modules[0].has_trait(ext.IsSymbolTable):
            raise self.silenceable("target is expected to be module operation")
        function = SymbolTable.lookup(modules[0], self.function_name)
        if not isinstance(function, FuncOp):
            raise self.silenceable(f"function with name '{self.function_name}' not found")
        self.change(function)
        return [modules, [function]]


class ReplaceFuncSignatureOp(
    _ChangesSignatureOp,
    name="func.replace_func_signature",
    format="$function_name `args_interchange` `=` $args_interchange `results_interchange` `=` $results_interchange "
    "`at` $module" + FUNCTIONAL,
):
    """Reorders the arguments and the results of a function and, if asked, of its calls."""

    args_interchange: Attr[DenseI32ArrayAttr]
    results_interchange: Attr[DenseI32ArrayAttr]
    adjust_func_calls: bool = False

    def change(self, function: FuncOp) -> None:
        arguments, results = list(self.args_interchange), list(self.results_interchange)
        with self.refusing():
            permute_signature(function, arguments, results, adjusts_calls=self.adjust_func_calls)


class DeduplicateFuncArgsOp(
    _ChangesSignatureOp, name="func.deduplicate_func_args", format="$function_name `at` $module" + FUNCTIONAL
):
    """Merges the arguments of a function for which its one call passes the same value."""

    def change(self, function: FuncOp) -> None:
        with self.refusing(f"failed to deduplicate function arguments of function {function.sym_name.value}", function):
            deduplicate_arguments(function)
