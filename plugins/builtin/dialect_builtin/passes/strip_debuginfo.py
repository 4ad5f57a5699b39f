"""`--strip-debuginfo`"""

from dialecta.ir import Location, Operation
from dialecta.passmanager import Pass


class StripDebugInfo(Pass, name="strip-debuginfo"):
    """Make the location of every op and block argument unknown"""

    def run(self, op: Operation) -> None:
        unknown = Location.unknown(op.context)
        for inner in op.walk():
            inner.location = unknown
            for region in inner.regions:
                for block in region:
                    for argument in block.arguments:
                        argument.set_location(unknown)
