"""What an op must do to be replaced with ops on vectors."""

from collections.abc import Sequence
from typing import NamedTuple

from dialecta.dialects import ext
from dialecta.ir import DYNAMIC, Operation, Value
from dialecta.rewrite import BeforeOp, NoMatchError


class VectorOptions(NamedTuple):
    """How to vectorize an op."""

    sizes: Sequence[int] = ()
    """The size of the vectors in each of the op's dimensions, at least that of the op. By default, exactly that."""
    scalable: Sequence[bool] = ()
    """Which of the sizes are multiplied by `vector.vscale`. By default, none."""
    nd_extract: bool = False
    """Whether a body may read a tensor of several dimensions with `tensor.extract`."""
    assume_dynamic_sizes_match: bool = False
    """A promise that each dynamic size equals that of the vectors, so that it needs no mask."""
    named_contraction: bool = False
    """Whether a named contraction becomes `vector.contract`, and not a product and a reduction."""
    flatten_depthwise: bool = False
    """Whether a depthwise convolution puts its width and its channels in one dimension."""

    def sizes_for(self, shape: Sequence[int]) -> list[tuple[int, bool]]:
        """Each size of the vectors that hold this shape, and whether it is scalable. May raise `NoMatchError`."""
        sizes = self.sizes or shape
        if len(sizes) != len(shape) or len(self.scalable) not in (0, len(self.sizes)):
            raise NoMatchError(f"expected {len(shape)} vector sizes, but got {len(sizes)}")
        if not self.sizes and DYNAMIC in shape:
            raise NoMatchError("a dynamic shape needs vector sizes")
        if 0 in shape or min(sizes, default=1) < 1:
            raise NoMatchError("a vector cannot be empty")
        for size, extent in zip(sizes, shape, strict=True):
            if extent != DYNAMIC and size < extent:
                raise NoMatchError(f"the vector size {size} is less than the size {extent} that it has to hold")
        return list(zip(sizes, self.scalable or [False] * len(sizes), strict=True))


class VectorizableOpInterface(ext.OpInterface):
    """An op on tensors or memrefs whose work can be done on vectors."""

    def build_vectorized(self, options: VectorOptions) -> Sequence[Value]:
        """Builds ops that do the same, and gives what replaces the results. The op is erased afterwards.

        If that cannot be done, raises `NoMatchError` before it builds or changes anything.
        """
        raise NotImplementedError

    @property
    def is_vectorized_unasked(self) -> bool:
        """Whether it is vectorized along with everything around it, and not only when it is itself the target."""
        return True

    @property
    def uniform_element(self) -> Value | None:
        """The scalar that all elements of its result are, if any. Spare lanes of a later write may then hold it."""
        return None


def vectorize(op: Operation, options: VectorOptions | None = None) -> Sequence[Value]:
    """Replaces the op with ops on vectors, and gives its new results. Raises `NoMatchError` if it stays as it is."""
    model = VectorizableOpInterface.of(op)
    if model is None:
        raise NoMatchError(f"'{op.OPERATION_NAME}' does not implement VectorizableOpInterface")
    with BeforeOp(op):
        results = model.build_vectorized(options or VectorOptions())
    op.replace_with(results)
    return results
