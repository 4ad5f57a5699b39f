"""Tokens, and the transfers that they put in order."""

from collections.abc import Sequence

from dialect_stablehlo.attributes import ChannelHandle
from dialect_stablehlo.base import HloOp, parse_one_type, reported
from dialect_stablehlo.constraints import AnyTensor, I64Table, TensorOrToken
from dialect_stablehlo.dialect import TokenType
from dialect_stablehlo.shapes import require
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, OpParser, OpPrinter, Result, Results
from dialecta.ir import ArrayAttr, BoolAttr, IntegerAttr, Operation, ShapedType, StringAttr, Type

_BETWEEN_DEVICES, _TO_HOST, _FROM_HOST = 1, 2, 3


class CreateTokenOp(HloOp, name="create_token", traits=[ext.Pure], format="attr-dict `:` qualified(type($output))"):
    """A token that waits for nothing."""

    output: Result[TokenType] = ext.result(infer_type=True)


class Tokens(ext.Directive):
    """The token type, once for all operands and the result."""

    @staticmethod
    def parse(parser: OpParser, operands: Sequence[object]) -> tuple[list[Type], Type]:
        *inputs, result = parse_one_type(parser, len(operands))
        return inputs, result

    @staticmethod
    def print(printer: OpPrinter, op: Operation, operands: object, inputs: object, result: Type) -> None:
        printer.print(result)


class AfterAllOp(
    HloOp,
    name="after_all",
    traits=[ext.Pure],
    format="$inputs attr-dict `:` custom<Tokens>(ref($inputs), type($inputs), type($result))",
    directives=[Tokens],
):
    """A token that waits for all of the given ones."""

    inputs: Operands[TokenType]
    result: Result[TokenType] = ext.result(infer_type=True)


def _check_received(types: Sequence[Type]) -> None:
    require(types and TokenType.isinstance(types[-1]), "last element of result types is expected to be of token type")
    require(
        not any(map(TokenType.isinstance, types[:-1])),
        "all elements of result types, except the last element, are expected to be of tensor type",
    )
    require(all(ShapedType(type).has_static_shape for type in types[:-1]), "results must be statically shaped")


class InfeedOp(HloOp, name="infeed"):
    """Reads tensors from the infeed. The last result is a token."""

    results_: Results[TensorOrToken]
    token: Operand[TokenType]
    infeed_config: Attr[StringAttr] = ext.attribute(default="")
    layout: Attr[ArrayAttr | None] = ext.attribute(default=None)

    @reported
    def verify_signature(self) -> None:
        _check_received(self.results.types)
        if self.layout is not None:
            count = len(self.results) - 1
            require(len(self.layout) == count, f"layout-attribute size must be {count}, but got {len(self.layout)}")
            require(
                all(isinstance(row, ArrayAttr) and all(map(IntegerAttr.isinstance, row)) for row in self.layout),
                "layout-attribute expected to have elements that are arrays of integers",
            )


class OutfeedOp(HloOp, name="outfeed"):
    """Writes tensors to the outfeed."""

    inputs: Operands[AnyTensor]
    token: Operand[TokenType]
    outfeed_config: Attr[StringAttr] = ext.attribute(default="")
    result: Result[TokenType] = ext.result(infer_type=True)


class _Transfer(HloOp):
    channel_handle: Attr[ChannelHandle]
    is_host_transfer: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    source_target_pairs: Attr[I64Table | None] = ext.attribute(default=None)

    def check_channel(self, host_type: int, host_name: str) -> None:
        is_host = self.is_host_transfer.value
        require(
            ChannelHandle(self.channel_handle).channel_type == (host_type if is_host else _BETWEEN_DEVICES),
            f"channel_type should be {host_name if is_host else 'DEVICE_TO_DEVICE'} "
            f"when is_host_transfer is {'true' if is_host else 'false'}",
        )


class _Sending(HloOp):
    inputs: Operands[AnyTensor]
    token: Operand[TokenType]
    result: Result[TokenType] = ext.result(infer_type=True)


class _Receiving(HloOp):
    results_: Results[TensorOrToken]
    token: Operand[TokenType]


class SendOp(_Transfer, _Sending, name="send"):
    """Sends tensors over a channel."""

    @reported
    def verify_signature(self) -> None:
        self.check_channel(_TO_HOST, "DEVICE_TO_HOST")


class RecvOp(_Transfer, _Receiving, name="recv"):
    """Receives tensors from a channel. The last result is a token."""

    @reported
    def verify_signature(self) -> None:
        self.check_channel(_FROM_HOST, "HOST_TO_DEVICE")
        _check_received(self.results.types)
