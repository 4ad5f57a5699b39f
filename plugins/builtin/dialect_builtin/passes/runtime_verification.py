"""`--generate-runtime-verification`"""

from typing import Literal

from dialecta.dialects.ext import RuntimeChecks, RuntimeVerifiableOpInterface
from dialecta.ir import Attribute, InsertionPoint, Operation, StringAttr, Value, VectorType
from dialecta.passmanager import Pass, option


def _in_all_lanes(condition: Value) -> Value:
    """By name, as `cf.assert` is: this plugin depends on no other."""
    if not isinstance(type := condition.type, VectorType):
        return condition
    if type.rank > 1:
        row = VectorType.get([type.num_elements], type.element_type)
        condition = Operation.create("vector.shape_cast", [row], [condition]).result
    kind = Attribute.parse("#vector.kind<and>")
    return Operation.create("vector.reduction", [type.element_type], [condition], {"kind": kind}).result


class GenerateRuntimeVerification(Pass, name="generate-runtime-verification"):
    """Assert, in front of each op, what it requires and its types cannot show"""

    checks: Literal["all", "shapes"] = option(default="all", help="With `shapes`, only that sizes fit together")
    verbose_level: int = option(default=1, help="With 0, a message does not repeat the op's location")

    def run(self, op: Operation) -> None:
        checks = RuntimeChecks(self.checks)
        found = [RuntimeVerifiableOpInterface.of(inner) for inner in op.walk() if inner != op]
        for verifiable in [each for each in found if each is not None]:
            checked = verifiable.this_op
            with InsertionPoint(verifiable.checked_before), checked.location:
                for condition, problem in verifiable.runtime_conditions(checks):
                    place = f" at {checked.location}" if self.verbose_level else ""
                    message = StringAttr.get(f"'{checked.OPERATION_NAME}' op {problem}{place}")
                    Operation.create("cf.assert", [], [_in_all_lanes(condition)], {"msg": message})
