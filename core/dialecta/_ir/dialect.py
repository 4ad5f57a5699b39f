"""Dialects: a namespace of ops, types and attributes, and the hooks that concern them all."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from dialecta._ir.registry import DIALECTS

if TYPE_CHECKING:
    from dialecta._ir.attributes import Attribute
    from dialecta._ir.block import Block
    from dialecta._ir.context import Context
    from dialecta._ir.operation import Operation
    from dialecta._ir.types import Type
    from dialecta._ir.values import Value
    from dialecta._syntax.attribute_parser import AttributeParser


class DialectDescriptor(NamedTuple):
    """Names a dialect that a context has loaded."""

    namespace: str

    def __repr__(self) -> str:
        return f"<DialectDescriptor {self.namespace}>"


class Dialect:
    """A namespace of ops, types and attributes. To declare one, derive from `dialecta.dialects.ext.Dialect`."""

    DIALECT_NAMESPACE: ClassVar[str]
    dependent_dialects: ClassVar[Sequence[str]] = ()
    """Loaded with this one, where they are installed: the dialects whose ops its rewrites create."""
    patterns_module: ClassVar[str] = ""
    """The name of a module that declares its canonicalizations. It is imported only once those are needed."""
    allows_unknown_operations: ClassVar[bool] = False
    allows_inlining: ClassVar[bool] = False
    """Whether its ops may be inlined, and may have calls inside them inlined. `Inlinable` refines this for an op."""
    packs_booleans: ClassVar[bool] = True
    """Whether hexadecimal `i1` data on its ops has eight elements to a byte, as in MLIR 22, or one, as later."""
    is_defined_in_ir: ClassVar[bool] = False
    """Whether it was made for one context. A copy of that gets it from `Context.setup_steps`."""
    top_level_op: ClassVar[type[Operation] | None] = None
    """Set by the builtin dialect alone: the op that wraps the contents of a file."""
    conversion_cast_op: ClassVar[type[Operation] | None] = None
    """Likewise: the op that bridges old and new types during a conversion."""

    _bytecode_encoding: ClassVar[type[Any] | None] = None
    _operations: ClassVar[dict[str, type[Operation]]]  # by full name
    _types: ClassVar[dict[str, type[Any]]]  # by mnemonic
    _attributes: ClassVar[dict[str, type[Any]]]

    def __init__(self, descriptor: DialectDescriptor) -> None:
        self.descriptor = descriptor

    @classmethod
    def explain_missing_operation(cls, name: str) -> str | None:
        """Why the dialect has no op of this full name, if that is not a slip of the writer's."""
        return None

    @classmethod
    def explain_missing_pass(cls, name: str) -> str | None:
        """The same for a pass. Only the builtin dialect is asked."""
        return None

    @classmethod
    def explain_missing_dialect(cls, namespace: str) -> str | None:
        """How to get a dialect that is not installed. Only the builtin dialect is asked."""
        return None

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> Operation | None:
        """Builds the op that gives the constant which one of this dialect's ops folded to."""
        return None

    @classmethod
    def build_branch(cls, target: Block, operands: Sequence[Value]) -> Operation | None:
        """Builds the jump that replaces a return of this dialect when a callee with several blocks is inlined."""
        return None

    @classmethod
    def _registered_as(cls) -> tuple[str, Sequence[str]]:
        return DIALECTS, [cls.DIALECT_NAMESPACE]

    @classmethod
    def verify_attribute(cls, op: Operation, name: str, value: Attribute) -> None:
        """Checks an attribute named `namespace.something` on any op."""

    @classmethod
    def verify_argument_attribute(cls, op: Operation, index: int, name: str, value: Attribute) -> None:
        """Checks such an attribute on an argument of a function."""

    @classmethod
    def verify_result_attribute(cls, op: Operation, index: int, name: str, value: Attribute) -> None:
        """Checks such an attribute on a result of a function."""

    @classmethod
    def parse_type(cls, parser: AttributeParser) -> Type | None:
        """Reads a type that starts with no mnemonic of this dialect."""
        return None

    @classmethod
    def parse_attribute(cls, parser: AttributeParser, type: Type | None) -> Attribute | None:
        """Reads an attribute that starts with no mnemonic of this dialect."""
        return None

    def __repr__(self) -> str:
        return f"<Dialect {self.descriptor.namespace} (class {type(self).__module__}.{type(self).__name__})>"


DIALECT_CLASSES: dict[str, type[Dialect]] = {}
"""What users have given to `register_dialect`."""


class Dialects:
    """The dialects of a context, by attribute or by key."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def __getitem__(self, namespace: str) -> Dialect:
        dialect = self._context._dialect(namespace)
        if dialect is None:
            raise IndexError(f"Dialect '{namespace}' not found: no installed plugin provides it")
        preferred = DIALECT_CLASSES.get(namespace) if self._context._casters else None
        return (preferred or dialect)(DialectDescriptor(namespace))

    def __getattr__(self, namespace: str) -> Dialect:
        if namespace.startswith("_"):
            raise AttributeError(namespace)
        try:
            return self[namespace]
        except IndexError as error:
            raise AttributeError(*error.args) from None
