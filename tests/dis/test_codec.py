import math
import random

import pytest

from afsim_lite.dis.codec import (
    EntityState,
    Logistics,
    Malformed,
    Pdu,
    Supply,
    Type,
    decode,
    encode,
)

CUSTOMER, PROVIDER = (1, 2, 3), (4, 5, 6)
SUPPLIES = (Supply((6, 3, 0, 1, 0, 0, 0), 1500.5), Supply((6, 9, 225, 2, 3, 4, 5), 3.0))
KIND = (1, 1, 225, 7, 1, 2, 3)
STATE = EntityState(
    id=PROVIDER,
    force=1,
    type=KIND,
    alternative_type=KIND,
    velocity=(1, 2, 3),
    location=(-2707000.5, -4353000.25, 3781000.125),
    orientation=(0.5, 0.25, -0.125),
    appearance=0x400008,
    dead_reckoning=2,
    acceleration=(1, 2, 3),
    angular_velocity=(4, 5, 6),
    marking=b"TANKER1",
    capabilities=10,
)
# KDIS decodes each of these, and encodes it again to the same bytes.
VECTORS = {
    "0701010180000001009000000004000500060100010100e107010203010100e1070102033f8000004000000040400000c144a71c40000000c1509afa10000000414cd8c4100000003f0000003e800000be00000000400008020000000000000000000000000000003f80000040000000404000004080000040a0000040c000000154414e4b455231000000000000000a": STATE,
    "07010503800000010034000000010002000300040005000601020000060300000100000044bb9000060900e10203040540400000": Logistics(
        Type.SERVICE_REQUEST, CUSTOMER, PROVIDER, 1, SUPPLIES
    ),
    "0701050380000001001c000000010002000300040005000602000000": Logistics(
        Type.SERVICE_REQUEST, CUSTOMER, PROVIDER, 2
    ),
    "07010603800000010034000000010002000300040005000602000000060300000100000044bb9000060900e10203040540400000": Logistics(
        Type.RESUPPLY_OFFER, CUSTOMER, PROVIDER, 0, SUPPLIES
    ),
    "07010703800000010034000000010002000300040005000602000000060300000100000044bb9000060900e10203040540400000": Logistics(
        Type.RESUPPLY_RECEIVED, CUSTOMER, PROVIDER, 0, SUPPLIES
    ),
    "070108038000000100180000000100020003000400050006": Logistics(
        Type.RESUPPLY_CANCEL, CUSTOMER, PROVIDER
    ),
    "0701090380000001001c00000001000200030004000500060fb40000": Logistics(
        Type.REPAIR_COMPLETE, CUSTOMER, PROVIDER, 4020
    ),
    "07010a0380000001001c000000010002000300040005000601000000": Logistics(
        Type.REPAIR_RESPONSE, CUSTOMER, PROVIDER, 1
    ),
}
DATAGRAMS = [bytes.fromhex(text) for text in VECTORS]


def is_refused(datagram):
    return [type(each) for each in decode(datagram)] == [Malformed]


@pytest.mark.parametrize("version", [6, 7])
@pytest.mark.parametrize("text", VECTORS, ids=lambda text: text[4:6])
def test_vectors_byte_for_byte(text, version):
    datagram = bytes([version]) + bytes.fromhex(text)[1:]
    pdu = Pdu(version, 1, 0x80000001, VECTORS[text])
    assert encode(pdu) == datagram
    assert list(decode(datagram)) == [pdu]


@pytest.mark.parametrize("padding", [0, 4, 7])
def test_a_datagram_may_hold_several_pdus(padding):
    bundle = b"".join(each + bytes(padding) for each in DATAGRAMS)
    assert [each.body for each in decode(bundle)] == list(VECTORS.values())


def test_variable_parameters_and_other_types_are_stepped_over():
    state = bytearray(DATAGRAMS[0] + b"\x01" * 32)
    state[9], state[19] = 176, 2
    other = bytes.fromhex("070102020000000000100000ffffffff")
    bodies = [each.body for each in decode(bytes(state) + other + DATAGRAMS[0])]
    assert bodies == [STATE, None, STATE]


def test_every_truncation_is_refused_even_if_the_header_agrees():
    for datagram in DATAGRAMS:
        for size in range(len(datagram)):
            assert is_refused(datagram[:size])
            if size >= 12:
                assert is_refused(datagram[:8] + size.to_bytes(2) + datagram[10:size])


@pytest.mark.parametrize("number", [math.nan, math.inf, -1.0])
def test_impossible_quantities_are_refused(number):
    offer = Logistics(Type.RESUPPLY_OFFER, CUSTOMER, PROVIDER, 0, (Supply(KIND, number),))
    assert is_refused(encode(Pdu(7, 1, 0, offer)))


@pytest.mark.parametrize("field", ["location", "velocity", "acceleration", "orientation"])
@pytest.mark.parametrize("number", [math.nan, -math.inf, 1e30])
def test_impossible_motion_is_refused(field, number):
    assert is_refused(encode(Pdu(7, 1, 0, STATE._replace(**{field: (0, number, 0)}))))


def test_one_byte_quantities_are_named():
    short = bytes.fromhex(
        "0601060300000000002500000001000200030004000500060100000006030000010000002a"
    )
    [refusal] = decode(short)
    assert "one byte" in refusal.problem


def test_fuzzing_raises_nothing_and_what_is_accepted_survives_a_round_trip():
    chooser, accepted = random.Random(7), 0
    for _ in range(10_000):
        datagram = bytearray(b"".join(chooser.choices(DATAGRAMS, k=chooser.randint(1, 2))))
        for _ in range(chooser.randint(1, 4)):
            start = chooser.randrange(len(datagram))
            size = chooser.randint(1, 4)
            datagram[start : start + chooser.choice([size, size, 1])] = chooser.randbytes(size)
        for pdu in decode(bytes(datagram)):
            if isinstance(pdu, Pdu) and pdu.body is not None:
                accepted += 1
                [again] = decode(encode(pdu))
                assert repr(again) == repr(pdu)  # an unused field may be NaN
    assert accepted > 2000
