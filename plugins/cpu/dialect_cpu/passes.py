"""The three passes of the schedule."""

import dialect_memref as memref
from dialect_cpu.fusion import fuse_elementwise_ops, generalize_all, is_contraction, ops_on_tensors
from dialect_cpu.kernels import vectorize_in_loops
from dialect_cpu.machine import Machine, host
from dialect_cpu.tiling import tile_for_machine
from dialect_linalg import CopyOp, FillOp, StructuredOp
from dialect_linalg.indexing import shape_of
from dialect_linalg.transforms import operands
from dialect_linalg.transforms.reshaping import expansion_patterns
from dialect_linalg.transforms.unit_dims import unit_dim_patterns
from dialect_memref.passes.result_dims import RESOLVE_RESULT_DIMS
from dialect_shaping import ReshapeBase, has_identity_layout, viewed_buffer
from dialecta.ir import Context, MemRefType, Operation, UnitAttr
from dialecta.passmanager import Pass, option
from dialecta.rewrite import (
    BeforeOp,
    FrozenRewritePatternSet,
    GreedyRewriteConfig,
    canonicalization_patterns,
    rewrite_greedily,
)

INDEPENDENT = "cpu.independent"
"""On a structured op that was on tensors: no iteration reads what another one writes, whatever buffers it is given."""


def _may_expand(producer: Operation, consumer: Operation) -> bool:
    """One of the two is a reshape. Moving one that only adds or drops unit dimensions would bring those back."""
    reshape = producer if isinstance(producer, ReshapeBase) else consumer
    sizes = [
        [size for size in shape_of(type) if size != 1] for type in (reshape.operands[0].type, *reshape.results.types)
    ]
    return sizes[0] != sizes[1] and not (is_contraction(producer) or is_contraction(consumer))


_EXPANSIONS = expansion_patterns(_may_expand)


class Fuse(Pass, name="cpu-fuse"):
    """Fuse element-wise ops, broadcasts and transposes on tensors into their consumers, where that pays"""

    dependent_dialects = ("linalg",)

    def initialize(self, context: Context) -> None:
        cleanups = [*operands.UNUSED_OPERANDS, *operands.UNIFORM_INPUTS]
        cleanups += [*operands.FRESH_OUTPUTS, *RESOLVE_RESULT_DIMS, *canonicalization_patterns(context)]
        self._shrink = FrozenRewritePatternSet.of([*unit_dim_patterns(context), *RESOLVE_RESULT_DIMS], context)
        self._expand = FrozenRewritePatternSet.of([*_EXPANSIONS, *cleanups], context)
        self._tidy = FrozenRewritePatternSet.of(cleanups, context)

    def run(self, op: Operation) -> None:
        if not ops_on_tensors(op):
            return
        generalize_all(op)
        fuse_elementwise_ops(op, repeating=False)
        for patterns, repeating in ((self._shrink, False), (self._expand, True)):
            rewrite_greedily(op, patterns, GreedyRewriteConfig())
            fuse_elementwise_ops(op, repeating=repeating)
        rewrite_greedily(op, self._tidy, GreedyRewriteConfig())


class _ForMachine(Pass):
    vector_bytes: int = option(default=0, help="The size of a vector register; 0 means the host's")
    registers: int = option(default=0, help="How many vector registers there are; 0 means the host's")
    cache_bytes: int = option(default=0, help="The size of a core's own cache; 0 means the host's")
    threads: int = option(default=0, help="How many threads to make work for; 0 means one for each core")
    grain: int = option(default=0, help="The least work to hand to a thread, in scalar instructions; 0 means 150000")

    def initialize(self, context: Context) -> None:
        given = Machine(self.vector_bytes, self.registers, self.cache_bytes, self.threads, self.grain)
        if min(given) < 0 or given.vector_bytes not in (0, 16, 32, 64, 128):
            raise ValueError("no option may be negative, and vector-bytes must be 16, 32, 64 or 128")
        self._machine = Machine(*[own or hosts for own, hosts in zip(given, host(), strict=True)])


class Tile(_ForMachine, name="cpu-tile"):
    """Cut structured ops on tensors into tiles for threads and caches, with their producers and packed inputs"""

    dependent_dialects = ("affine", "linalg", "scf", "tensor")

    def run(self, op: Operation) -> None:
        tile_for_machine(op, self._machine)
        for inner in ops_on_tensors(op):
            inner.attributes[INDEPENDENT] = UnitAttr.get()


def _is_strided_copy(op: memref.CopyOp) -> bool:
    """Any other is a call of `memcpy`, or may overlap."""
    types = op.operands.types
    if not all(isinstance(type, MemRefType) for type in types) or all(map(has_identity_layout, types)):
        return False
    return viewed_buffer(op.source) is not viewed_buffer(op.target)


def _is_independent(op: StructuredOp) -> bool:
    return INDEPENDENT in op.attributes or isinstance(op, FillOp)


class Vectorize(_ForMachine, name="cpu-vectorize"):
    """Turn the structured ops that were on tensors, and fills and copies, into loops over tiles in vector registers"""

    dependent_dialects = ("arith", "linalg", "memref", "scf", "vector")

    def run(self, op: Operation) -> None:
        for copy in [copy for copy in op.walk(op_class=memref.CopyOp) if _is_strided_copy(copy)]:
            with BeforeOp(copy):
                CopyOp.complete([copy.source], [copy.target]).attributes[INDEPENDENT] = UnitAttr.get()
            copy.erase()
        # Last first, so that a reduction takes over its fill before that becomes a loop.
        for inner in reversed(list(op.walk(op_class=StructuredOp))):
            if isinstance(inner, StructuredOp) and inner.has_pure_buffer_semantics and _is_independent(inner):
                vectorize_in_loops(inner, self._machine)
