"""From a curve of any family to its library and its encoding."""

from ..curve.file import Curve, KummerCurve
from .kummer import KummerCoding, kummer_library
from .library import Library


def curve_library(curve: Curve) -> Library:
    assert isinstance(curve, KummerCurve)
    return kummer_library(curve)


def curve_coding(curve: Curve) -> KummerCoding:
    assert isinstance(curve, KummerCurve)
    return KummerCoding(curve)
