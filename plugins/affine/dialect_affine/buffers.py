"""What folds and verifiers ask of the op that defines a memref. The answers come with the memref dialect."""

from collections.abc import Sequence

from dialecta.dialects import ext
from dialecta.ir import Attribute, Value


class BufferOriginOpInterface(ext.OpInterface):
    """Each property is None unless the op has that to tell."""

    @property
    def cast_source(self) -> Value | None:
        """The same buffer, with a type that knows more or less."""
        return None

    @property
    def dynamic_sizes(self) -> Sequence[Value] | None:
        """The values of the sizes that the type leaves open."""
        return None

    @property
    def constant_contents(self) -> Attribute | None:
        """What the buffer always holds."""
        return None


def cast_source(memref: Value) -> Value | None:
    """What the memref is a cast of, if it is one."""
    origin = BufferOriginOpInterface.of(memref.owner)
    return None if origin is None else origin.cast_source
