"""`--test-transform-dialect-erase-schedule`"""

from dialecta.ir import Operation
from dialecta.passmanager import Pass, option

_MARK = "transform.with_named_sequence"


def _is_script(op: Operation) -> bool:
    return op.OPERATION_NAME.startswith("transform.")


class EraseSchedule(Pass, name="test-transform-dialect-erase-schedule"):
    """Erase the transform scripts in the payload"""

    erase_modules: bool = option(default=False, help="Also erase the modules that hold nothing but scripts")

    def run(self, op: Operation) -> None:
        holders = [op]
        for holder in holders:
            for inner in [inner for region in holder.regions for block in region for inner in block]:
                if _is_script(inner):
                    inner.erase()
                elif inner.regions:
                    holders.append(inner)
        for holder in reversed(holders if self.erase_modules else []):
            if _MARK in holder.attributes:
                del holder.attributes[_MARK]
                if holder is not op and not any(block.first_op for region in holder.regions for block in region):
                    holder.erase()
