"""The syntax of gpu that only C++ says. This file is yours: `dialecta import-td` never changes it."""

import re
from collections.abc import Sequence
from typing import Any

from dialecta import ir
from dialecta.dialects import ext

from . import pieces
from .pieces import own

build_gpu_async_token = pieces.spelled("!gpu.async.token")
build_gpu_sparse_dn_tensor_handle = pieces.spelled("!gpu.sparse.dntensor_handle")
build_gpu_sparse_sp_mat_handle = pieces.spelled("!gpu.sparse.spmat_handle")
build_gpu_sparse_sp_gemm_op_handle = pieces.spelled("!gpu.sparse.spgemmop_handle")
is_async_token_type = pieces.starts_with("!gpu.async.token")
is_sparse_dn_tensor_handle_type = pieces.starts_with("!gpu.sparse.dntensor_handle")
is_sparse_sp_mat_handle_type = pieces.starts_with("!gpu.sparse.spmat_handle")
is_sparse_sp_gemm_op_handle_type = pieces.starts_with("!gpu.sparse.spgemmop_handle")
is_mma_matrix_type = pieces.starts_with("!gpu.mma_matrix<")


def mma_matrix_type_get_element_type(type: ir.Type) -> ir.Type:
    return ir.Type.parse(re.sub(r"^[^<]*<(\s*[0-9]+\s*x)*|,.*", "", str(type)), type.context)


_ByDimension = pieces.result_named(lambda op: f"{op.OPERATION_NAME[4:]}_{own.DimensionAttr(op.dimension).value}")
ClusterDimOp = ClusterDimBlocksOp = ClusterIdOp = ClusterBlockIdOp = _ByDimension
BlockDimOp = BlockIdOp = GridDimOp = ThreadIdOp = GlobalIdOp = _ByDimension


class Object(ext.Directive):
    """`bin = "..."`, with no word for a fat binary."""

    @staticmethod
    def parse(parser: ext.AttributeParser) -> tuple[int, ir.StringAttr]:
        target = own.CompilationTarget.parse_optional(parser) if parser.peek_keyword() else None
        if target is not None:
            parser.expect("=")
        return target or own.CompilationTarget.Fatbin, ir.StringAttr.get(parser.parse_string(), parser.context)

    @staticmethod
    def print(printer: ext.AttributePrinter, target: int, object: ir.StringAttr) -> None:
        printer.print("" if target == own.CompilationTarget.Fatbin else f"{own.CompilationTarget(target)} = ", object)


class ObjectAttr:
    target: ir.Attribute
    format_: int
    object: ir.StringAttr
    properties: ir.DictAttr | None = None
    kernels: ir.Attribute | None = None
    format = (
        "`<` $target `,` (`properties` `=` $properties^ `,`)? (`kernels` `=` $kernels^ `,`)? "
        "custom<Object>($format, $object) `>`"
    )


class OffloadingHandler(ext.Directive):
    """`<#handler>`, or nothing for the one that selects the first object."""

    @staticmethod
    def parse(parser: ext.OpParser) -> Any:
        if not parser.accept("<"):
            return own.SelectObjectAttr.get(context=parser.context)
        handler = parser.parse_attribute()
        parser.expect(">")
        return handler

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, handler: ir.Attribute | None) -> None:
        if handler is not None and handler != own.SelectObjectAttr.get(context=op.context):
            printer.print("<", handler, ">")


class AllReduceOperation(ext.Directive):
    @staticmethod
    def parse(parser: ext.OpParser) -> Any:
        case = own.AllReduceOperation.parse_optional(parser)
        return None if case is None else own.AllReduceOperationAttr.get(case, parser.context)

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, operation: ir.Attribute | None) -> None:
        printer.write("" if operation is None else printer.stripped_text(operation))


class LaunchDimType(ext.Directive):
    """`: i64`, the type of all sizes, or nothing for `index`."""

    @staticmethod
    def parse(parser: ext.OpParser, cluster: object) -> list[ir.Type | None]:
        type = parser.parse_type() if parser.accept(":") else ir.IndexType.get(parser.context)
        return [type, *[None if cluster is None else type] * 3]

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, type: ir.Type, *cluster: object) -> None:
        printer.write("" if isinstance(type, ir.IndexType) else f": {printer.text(type)}")


class LaunchFuncOperands(ext.Directive):
    """`args(%a : i32, %b : f32)`, or nothing."""

    @staticmethod
    def parse(parser: ext.OpParser) -> object:
        if not parser.accept("args"):
            return [], []
        parser.expect("(")
        found = pieces.TypedOperands.parse(parser)
        parser.expect(")")
        return found

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, values: Sequence[ir.Value], types: object) -> None:
        if values:
            printer.write(f"args({printer.capture(pieces.TypedOperands.print, printer, op, values, types)})")


class WarpExecuteOnLane0Op:
    format = (
        "`(` $laneid `)` `` `[` $warp_size `]` (`args` `(` $args^ `:` type($args) `)`)? "
        "`` custom<ArrowTypes>(type($results)) $warpRegion attr-dict"
    )


_COUNT = "workgroup_attributions"


def _parse_attributions(parser: ext.OpParser, state: ext.OperationState) -> list[ext.Argument]:
    """`workgroup(%a : memref<...>) private(...)`: the buffers that end the arguments of a kernel's body."""
    found = []
    for space in ("workgroup", "private"):
        arguments = []
        if parser.accept(space):
            arguments = parser.parse_list(lambda: parser.parse_argument(with_type=True, with_attributes=True), "()")
        if space == "workgroup":
            state.attributes[_COUNT] = ir.IntegerAttr.get(
                ir.IntegerType.get_signless(64, parser.context), len(arguments)
            )
        if any(each.attributes for each in arguments):
            entries = [ir.DictAttr.get(each.attributes, parser.context) for each in arguments]
            state.attributes[f"{space}_attrib_attrs"] = ir.ArrayAttr.get(entries)
        found += arguments
    return found


def _print_attributions(printer: ext.OpPrinter, attributes: dict[str, Any], buffers: Sequence[ir.Value]) -> None:
    """Takes what it prints out of `attributes`."""
    count = attributes.pop(_COUNT).value if _COUNT in attributes else 0
    for space, arguments in (("workgroup", buffers[:count]), ("private", buffers[count:])):
        entries = list(attributes.pop(f"{space}_attrib_attrs", ()))
        for index, argument in enumerate(arguments):
            printer.print(", " if index else f" {space}(", argument, " : ", argument.type)
            if index < len(entries) and len(entries[index]):
                printer.print(" ", entries[index])
        printer.write(")" * bool(arguments))


class GPUFuncOp(pieces.Members):
    """`@name(%a: f32) workgroup(...) private(...) kernel attributes {...} {...}`"""

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        state.attributes["sym_name"] = ir.StringAttr.get(parser.parse_symbol_name(), parser.context)
        start, (arguments, results, _) = parser.position, ext.parse_signature(parser, state)
        if arguments and not arguments[0].name.name:
            raise parser.error("gpu.func requires named arguments", start)
        inputs = [each.type for each in arguments if each.type is not None]
        state.attributes["function_type"] = ir.TypeAttr.get(ir.FunctionType.get(inputs, results, parser.context))
        arguments += _parse_attributions(parser, state)
        if parser.accept("kernel"):
            state.attributes["gpu.kernel"] = ir.UnitAttr.get(parser.context)
        state.attributes |= parser.parse_attribute_dict_with_keyword()
        state.regions.append(parser.parse_region(arguments))

    def print_custom(self: Any, printer: ext.OpPrinter) -> None:
        attributes: dict[str, Any] = pieces.attributes_of(self)
        printer.write(" ")
        printer.print_symbol_name(attributes.pop("sym_name").value)
        ext.print_signature(printer, self)
        _print_attributions(printer, attributes, list(self.body.entry.arguments)[len(self.argument_types) :])
        printer.write(" kernel" * ("gpu.kernel" in attributes))
        printer.print_attribute_dict(
            attributes, ["gpu.kernel", "function_type", "arg_attrs", "res_attrs"], keyword=True
        )
        pieces.print_body(printer, self, self.body)

    def verify_invariants(self) -> None:
        if self.body.is_empty:
            raise self.error("expected body with at least one block")


# For each level of a launch: its operands, and where its ids and its sizes start among the arguments of the body.
_LEVELS = {"clusters": ("clusterSize", 12, 15), "blocks": ("gridSize", 0, 6), "threads": ("blockSize", 3, 9)}


class LaunchOp(pieces.Members):
    """`async [%token] blocks(%x, %y, %z) in (%a = %0, %b = %1, %c = %2) threads(...) in (...) {...}`"""

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        context, index = parser.context, ir.IndexType.get(parser.context)
        token, dependencies = pieces.AsyncDependencies.parse(parser)
        state.types += [] if token is None else [token]
        arguments: dict[int, ext.Argument] = {}
        sizes: dict[str, list[ir.Value]] = {"clusters": []}
        for level, (_, ids_at, sizes_at) in _LEVELS.items():
            if level == "clusters" and not parser.peek(level):
                continue
            start = parser.position
            parser.expect(level)
            ids = parser.parse_arguments("()")
            parser.expect("in")
            names, operands = parser.parse_assignments()
            if len(ids) != 3 or len(names) != 3:
                raise parser.error(f"expected three ids and three sizes of {level}", start)
            arguments |= {**dict(enumerate(ids, ids_at)), **dict(enumerate(names, sizes_at))}
            sizes[level] = parser.resolve_all(operands, index)
        for argument in arguments.values():
            argument.type = index
        shared = [parser.parse_operand()] if parser.accept("dynamic_shared_memory_size") else []
        state.operands += parser.resolve_all(dependencies, build_gpu_async_token(context))
        state.operands += sizes["blocks"] + sizes["threads"] + sizes["clusters"]
        state.operands += parser.resolve_all(shared, ir.IntegerType.get_signless(32, context))
        for name in ("module", "function"):
            if parser.accept(name):
                parser.expect("(")
                state.attributes[name] = parser.parse_attribute()
                parser.expect(")")
        ordered = [arguments[position] for position in sorted(arguments)]
        state.regions.append(parser.parse_region(ordered + _parse_attributions(parser, state)))
        counts = [len(dependencies), *[1] * 6, *[len(sizes["clusters"]) // 3] * 3, len(shared)]
        state.attributes |= parser.parse_attribute_dict()
        state.attributes["operandSegmentSizes"] = ir.DenseI32ArrayAttr.get(counts, context)

    def print_custom(self: Any, printer: ext.OpPrinter) -> None:
        attributes, arguments = pieces.attributes_of(self), list(self.body.entry.arguments)
        waits = printer.capture(pieces.AsyncDependencies.print, printer, self, self.asyncToken, self.asyncDependencies)
        printer.write(waits and f" {waits}")
        for level, (field, ids_at, sizes_at) in _LEVELS.items():
            operands = [getattr(self, field + axis) for axis in "XYZ"]
            if operands[0] is not None:
                pairs = [
                    f"{printer.name(arguments[at])} = {printer.name(v)}" for at, v in enumerate(operands, sizes_at)
                ]
                printer.write(f" {level}({printer.names(arguments[ids_at : ids_at + 3])}) in ({', '.join(pairs)})")
        if self.dynamicSharedMemorySize is not None:
            printer.print(" dynamic_shared_memory_size ", self.dynamicSharedMemorySize)
        for name in ("module", "function"):
            if name in attributes:
                printer.print(f" {name}(", attributes.pop(name), ")")
        _print_attributions(printer, attributes, arguments[12 if self.clusterSizeX is None else 18 :])
        pieces.print_body(printer, self, self.body)
        printer.print_attribute_dict(attributes, ["operandSegmentSizes"])

    def verify_invariants(self) -> None:
        needed = 12 if self.clusterSizeX is None else 18
        if self.body.is_empty or len(self.body.entry.arguments) < needed:
            raise self.error("unexpected number of region arguments")
