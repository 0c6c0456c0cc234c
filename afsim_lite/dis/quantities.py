"""Quantities as the 32-bit numbers that both sides of a link book."""

from struct import Struct

from afsim_lite.dis.codec import LARGEST_QUANTITY

_FLOAT, _BITS = Struct(">f"), Struct(">I")


def on_wire(quantity: float, most: float, unit: float) -> float:
    """The nearest number of units that a PDU can hold, or the next below if that exceeds `most`."""
    packed = _FLOAT.pack(min(quantity / unit, LARGEST_QUANTITY))
    if _FLOAT.unpack(packed)[0] * unit > most:
        packed = _BITS.pack(_BITS.unpack(packed)[0] - 1)
    return float(_FLOAT.unpack(packed)[0])
