"""Quantities as the 32-bit numbers that both sides of a link book."""

import math
from struct import Struct

from afsim_lite.dis.codec import LARGEST_QUANTITY

_FLOAT, _BITS = Struct(">f"), Struct(">I")
# A 32-bit number has 29 fewer binary digits than a float.
_COARSENESS = 2.0**29


def on_wire(quantity: float, most: float, unit: float) -> float:
    """The nearest number of units that a PDU can hold, or the next below if that exceeds `most`."""
    packed = _FLOAT.pack(min(quantity / unit, LARGEST_QUANTITY))
    if _FLOAT.unpack(packed)[0] * unit > most:
        packed = _BITS.pack(_BITS.unpack(packed)[0] - 1)
    return float(_FLOAT.unpack(packed)[0])


def rounding_of(units: float, unit: float) -> float:
    """The gap to the next number that a PDU can hold, which bounds what `on_wire` took off."""
    return math.ulp(units) * _COARSENESS * unit
