"""Named ops of a fixed rank, and the notation that gives their loops and maps."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

from dialect_linalg.dialect import MEMOIZED_MAPS
from dialect_linalg.enums import IteratorType
from dialect_linalg.indexing import maps_attribute
from dialect_linalg.named_ops import NamedOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr
from dialecta.ir import (
    AffineExpr,
    AffineMap,
    Attribute,
    Context,
    DenseElementsAttr,
    DenseIntElementsAttr,
    IntegerType,
    RankedTensorType,
)


class Einsum:
    """`"mk,kn->mn"`: a letter for each loop, and a word for each operand. A scalar's word is empty.

    A loop that the output lacks is a reduction. The loops are in the order of the output, then of the other operands
    from the last one, unless they are given first: `"nmk: mk,kn->mn"`. In the first operand, a capital is a sliding
    window: `H` stands for `H * stride + h * dilation`.
    """

    def __init__(self, text: str) -> None:
        order, _, rest = text.rpartition(": ")
        self.words = rest.replace("->", ",").split(",")
        self.loops = order or "".join(dict.fromkeys("".join(reversed(self.words))))
        self.windows = [letter for letter in self.words[0] if letter.isupper()]
        self.iterators = [IteratorType(letter not in self.words[-1]) for letter in self.loops]

    def maps(self, context: Context, strides: Sequence[int] = (), dilations: Sequence[int] = ()) -> list[AffineMap]:
        loops: dict[str, AffineExpr] = {x: AffineExpr.get_dim(n, context) for n, x in enumerate(self.loops)}
        ones = [1] * len(self.windows)
        sliding = loops | {
            letter: loops[letter] * stride + loops[letter.lower()] * dilation
            for letter, stride, dilation in zip(self.windows, strides or ones, dilations or ones, strict=True)
        }
        return [
            AffineMap.get(len(loops), 0, [(loops if operand else sliding)[letter] for letter in word], context)
            for operand, word in enumerate(self.words)
        ]


class EinsumOp(NamedOp):
    einsum: ClassVar[Einsum]

    def iterators(self) -> list[IteratorType]:
        return list(self.einsum.iterators)

    def maps(self) -> list[AffineMap]:
        return self.einsum.maps(self.context)

    def verify_invariants(self) -> None:
        # Upstream's verifier leaves this attribute behind, and the generic form shows it. Nothing here reads it.
        if MEMOIZED_MAPS not in self.attributes:
            self.attributes[MEMOIZED_MAPS] = maps_attribute(self.maps(), self.context)


def _steps_attribute(steps: Any, context: Context) -> Attribute:
    words = list(steps)
    return DenseElementsAttr.from_words(
        RankedTensorType.get([len(words)], IntegerType.get_signless(64, context)), words
    )


_steps = ext.Constraint(
    "64-bit signless int elements attribute", DenseIntElementsAttr.isinstance, convert=_steps_attribute
)
StepsAttr = Annotated[DenseIntElementsAttr, _steps]


class WindowedOp(EinsumOp):
    """A convolution or a pooling with a stride and a dilation for each window. They are 1 by default."""

    strides: Attr[StepsAttr | None] = ext.attribute(default=None, kw_only=True)
    dilations: Attr[StepsAttr | None] = ext.attribute(default=None, kw_only=True)

    def _numbers(self, steps: DenseIntElementsAttr | None) -> list[int]:
        if steps is None:
            return [1] * len(self.einsum.windows)
        words = [ext.to_signed(word, 64) for word in steps.words]
        return words * len(self.einsum.windows) if len(words) == 1 else words

    @property
    def steps(self) -> dict[str, list[int]]:
        """The strides and the dilations, as the builder takes them."""
        return {"strides": self._numbers(self.strides), "dilations": self._numbers(self.dilations)}

    def maps(self) -> list[AffineMap]:
        return self.einsum.maps(self.context, **self.steps)

    def verify_definition(self) -> None:
        super().verify_definition()
        shape, i64 = [len(self.einsum.windows)], IntegerType.get_signless(64, self.context)
        for name, steps in (("dilations", self.dilations), ("strides", self.strides)):
            if steps is not None and (steps.type.shape != shape or steps.type.element_type is not i64):
                raise self.error(f"attribute '{name}' failed to satisfy constraint: {_steps.summary} of shape {shape}")
            if 0 in self._numbers(steps):
                raise self.error("unexpected loop dimension for convolution op", prefix=False)
