"""Passes that other processes must be able to import."""

import os

from dialecta import ir
from dialecta.passmanager import Pass


class Stamp(Pass, name="stamp"):
    """Records the state that it was initialised with, and says something about each op."""

    level: int = 0

    def initialize(self, context):
        self.state = lambda: f"{self.level_then} {'cf' in dialects}"
        self.level_then, dialects = self.level, context.loaded_dialects

    def run(self, op):
        op.attributes["my.state"] = ir.StringAttr.get(self.state())
        op.emit_remark(f"stamped {op.attributes['sym_name']}")
        self.count("stamped")


class LoadCf(Pass, name="load-cf"):
    def run(self, op):
        op.context.dialects["cf"]


class RefuseOdd(Pass, name="refuse-odd"):
    def run(self, op):
        if int(op.attributes["sym_name"].value[1:]) % 2:
            raise op.error("is odd")


class Die(Pass, name="die"):
    def run(self, op):
        if op.attributes["sym_name"].value == "f3":
            os._exit(9)


class Raise(Pass, name="raise"):
    def run(self, op):
        raise KeyError("oops")


class Declare(Pass, name="declare"):
    """Breaks the rule that a pass stays inside its op."""

    def run(self, op):
        name = op.attributes["sym_name"].value + "_helper"
        type(op)(name, ([], []), visibility="private", ip=ir.InsertionPoint(op))


class AddResource(Pass, name="add-resource"):
    def run(self, op):
        data = op.attributes["sym_name"].value.encode()
        op.attributes["my.blob"] = ir.DenseResourceElementsAttr.get_from_buffer(
            data, "blob", ir.Type.parse("tensor<2xi8>")
        )
