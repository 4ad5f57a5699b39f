"""Lets `transform.loop.unroll`, which belongs to dialect-scf, unroll `affine.for`."""

from importlib import import_module, util

from dialect_affine.loops import AffineForOp
from dialect_affine.unrolling import unroll_by_factor
from dialecta.dialects import ext
from dialecta.plugins import DialectRegistry, hookimpl

extension = ext.Extension("transform.loop", requires=["affine", "scf"])

if util.find_spec("dialect_scf") is not None:

    @extension.implements(import_module("dialect_scf.unrolling").UnrollableOpInterface, AffineForOp)
    class Unrollable(ext.Model[AffineForOp]):
        def unroll(self, factor: int) -> None:
            unroll_by_factor(self.op, factor)


@hookimpl
def dialecta_register_extensions(registry: DialectRegistry) -> None:
    registry.add_extension(extension)
