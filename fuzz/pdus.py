"""The DIS decoder, on bytes in memory. What it accepts must be usable, and encode as it was."""

import math

from afsim_lite.dis.codec import EntityState, Logistics, Pdu, Supply, Type, decode, encode
from afsim_lite.dis.logistics import described
from afsim_lite.dis.motion import Reckoning
from fuzz.mutations import mutated_bytes

TANKER = (1, 2, 225, 4, 5, 0, 0)


def inputs(random):
    state = EntityState((1, 2, 3), 1, TANKER, velocity=(1.0, 2.0, 3.0), location=(6.4e6, 0.0, 0.0))
    moving = state._replace(acceleration=(0.0, 1.0, 0.0), marking=b"TANKER")
    bodies = [state, *(moving._replace(dead_reckoning=each) for each in (2, 5, 9))] + [
        Logistics(type, (1, 2, 3), (4, 5, 6), 1, (Supply(TANKER, 250.0),) * supplies)
        for type in Type
        if type != Type.ENTITY_STATE
        for supplies in ((0, 1, 3) if type < Type.RESUPPLY_CANCEL else (0,))
    ]
    samples = [encode(Pdu(version, 1, 1000, body)) for version in (6, 7) for body in bodies]
    while True:
        yield mutated_bytes(random, b"".join(random.choices(samples, k=random.choice((1, 1, 3)))))


def attempt(data):
    found = list(decode(data))
    assert found
    whole = [each for each in found if isinstance(each, Pdu) and each.body is not None]
    for pdu in whole:
        if isinstance(pdu.body, Logistics):
            described(pdu.body)
        else:
            course = Reckoning(pdu.body, 0, 144.0)
            assert math.isfinite(course.start.slant_range_to(course.point_after(144.0)))
            assert math.isfinite(course.pace + course.heading_after(144.0))
        # As text, since a field that is not used may be NaN.
        assert repr(list(decode(encode(pdu)))) == repr([pdu])
    return "decoded" if whole else "refused"
