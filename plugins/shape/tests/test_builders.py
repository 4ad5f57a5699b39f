from dialecta.dialects import shape
from dialecta.ir import Context, Location


def test_builders_take_the_message_of_an_error():
    with Context(), Location.unknown():
        extents = shape.ConstShapeOp([1, 2]).result
        meet = shape.MeetOp(extents, extents, error="no meeting")
        broadcast = shape.BroadcastOp(extents.type, [extents, extents], error="no broadcast")
        assert [op.attributes["error"].value for op in (meet, broadcast)] == ["no meeting", "no broadcast"]
