"""`--print-op-stats`"""

import json
import sys
from collections import Counter

from dialecta.ir import Operation
from dialecta.passmanager import Pass, option


class PrintOpStats(Pass, name="print-op-stats"):
    """Print how many ops of each name there are, on the standard error"""

    json: bool = option(default=False, help="Print a JSON object instead of a table")

    def run(self, op: Operation) -> None:
        counts = dict(sorted(Counter([inner.OPERATION_NAME for inner in op.walk(op_class=Operation)]).items()))
        text = json.dumps(counts, indent=2, separators=(",", " : ")) if self.json else _table(counts)
        sys.stderr.write(text + "\n")
        self.preserve_all()


def _table(counts: dict[str, int]) -> str:
    """The names are aligned at their first dots."""
    parts = [name.partition(".") if "." in name else ("", "", name) for name in counts]
    left, right = (max(len(part[side]) for part in parts) for side in (0, 2))
    rows = [
        f"{dialect + dot:>{left + 3}}{rest:<{right}} , {count}"
        for (dialect, dot, rest), count in zip(parts, counts.values(), strict=True)
    ]
    return "\n".join(["Operations encountered:", "-" * 23, *rows])
