"""`--arith-expand`"""

from collections.abc import Iterable

from dialect_arith.cast_ops import ExtFOp, TruncFOp
from dialect_arith.expand.arithmetic import ARITHMETIC_EXPANSIONS
from dialect_arith.expand.small_floats import BF16_EXPANSIONS, F4E2M1_EXPANSIONS, F8E8M0_EXPANSIONS, narrow_format
from dialecta.ir import Context, Operation
from dialecta.passmanager import ConversionPass, Populate, option
from dialecta.rewrite import ConversionTarget, Pattern, RewritePatternSet, TypeConverter


class ArithExpand(ConversionPass, name="arith-expand"):
    """Rewrite the arith ops that LLVM lacks in terms of those that it has"""

    title = "ArithExpandOpsPass"
    dependent_dialects = ("arith",)
    legal = (Operation,)
    illegal = tuple([made.root for made in ARITHMETIC_EXPANSIONS])

    include_bf16: bool = option(default=False, help="Also expand conversions between bf16 and f32")
    include_f8e8m0: bool = option(default=False, help="Also expand conversions to and from f8E8M0FNU")
    include_f4e2m1: bool = option(default=False, help="Also expand conversions to and from f4E2M1FN")

    def pattern_groups(self, context: Context) -> Iterable[Iterable[Pattern] | Populate]:
        return [ARITHMETIC_EXPANSIONS, BF16_EXPANSIONS, F8E8M0_EXPANSIONS, F4E2M1_EXPANSIONS, self._choose_formats]

    def _choose_formats(self, converter: TypeConverter, target: ConversionTarget, patterns: RewritePatternSet) -> None:
        included: dict[str | None, bool] = {
            "bf16": self.include_bf16,
            "f8E8M0FNU": self.include_f8e8m0,
            "f4E2M1FN": self.include_f4e2m1,
        }
        for kind in (ExtFOp, TruncFOp):
            target.add_dynamically_legal_op(kind, lambda op: not included.get(narrow_format(op)))
