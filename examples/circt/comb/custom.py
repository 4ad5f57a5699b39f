"""The syntax of CIRCT's `comb` that only C++ says. It goes in the plugin that Comb.td is imported as."""

from dialecta import ir

from . import pieces


class ConcatOp(pieces.Members):
    format = "$inputs attr-dict `:` type($inputs)"

    def infer_result_types(self) -> list[ir.Type]:
        width = sum(_integer(each.type).width for each in self.inputs)
        return [ir.IntegerType.get_signless(width, self.context)]


def _integer(type: ir.Type) -> ir.IntegerType:
    alias = pieces.definition("!hw.typealias", type.context)
    return _integer(alias(type).innerType) if alias and alias.isinstance(type) else ir.IntegerType(type)
