"""What the plugin adds to other dialects."""

from dialecta.dialects.ext import Extension

TRANSFORM_OPS = Extension("transform.dlti", requires=["dlti"], module="dialect_dlti.transform_ops")
