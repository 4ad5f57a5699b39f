from dialecta.dialects import lamp
from dialecta.ir import Type


def test_building_from_python(built_module):
    bulb = lamp.light(lamp.BulbType.get(40), lamp.Tint.warm)
    assert lamp.mix(bulb, bulb).type.watts == 40
    assert Type.parse("!lamp.shade<of f32>").cloth == Type.parse("f32")
