from pathlib import Path

from dialecta.dialects.toy import AddOp, NumberType, constant, print_
from dialecta.ir import Context, InsertionPoint, Location, Module
from dialecta.testing import check_plugin

HERE = Path(__file__).parent


def test_round_trips_and_caster_rules():
    check_plugin("toy", HERE / "fold.mlir", HERE / "double.mlir", pipeline="canonicalize,toy-double")


def test_building_from_python():
    with Context(), Location.unknown():
        module = Module.create()
        with InsertionPoint(module.body):
            length = constant(NumberType.get("m"), 2)
            total = length + length
            print_(total)
        assert isinstance(total.owner, AddOp)
        assert total.type.unit == "m"
        assert module.operation.verify()
