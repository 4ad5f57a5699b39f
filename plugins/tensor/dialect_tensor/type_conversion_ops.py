"""The `transform.type_conversion.tensor` ops."""

from dialect_tensor.cast_ops import CastOp, preserves_static_information
from dialect_tensor.extensions import TYPE_CONVERSION_OPS
from dialect_transform import TypeConverterBuilderOp
from dialecta.ir import Type, Value


class TypeConversionCastShapeDynamicDimsOp(
    TypeConverterBuilderOp,
    name="type_conversion.tensor.cast_shape_dynamic_dims",
    extension=TYPE_CONVERSION_OPS,
    format="(`ignore_dynamic_info` $ignore_dynamic_info^)? attr-dict",
):
    """Casts with `tensor.cast`. An input gains a static size only with `ignore_dynamic_info`."""

    ignore_dynamic_info: bool = False

    def can_cast(self, source: Type, target: Type, *, is_input: bool) -> bool:
        if is_input and not self.ignore_dynamic_info and not preserves_static_information(target, source):
            return False
        return CastOp.are_cast_compatible([source], [target])

    def build_cast(self, type: Type, value: Value) -> Value:
        return CastOp(type, value).dest
