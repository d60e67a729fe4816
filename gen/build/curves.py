"""From a curve of any family to its library and its encoding."""

from ..curve.file import Curve, KummerCurve
from ..curve.genus2 import JacobianCurve
from .divisors import DivisorCoding
from .jacobian import jacobian_library
from .kummer import KummerCoding, kummer_library
from .library import Library


def curve_library(curve: Curve) -> Library:
    if isinstance(curve, JacobianCurve):
        return jacobian_library(curve)
    assert isinstance(curve, KummerCurve)
    return kummer_library(curve)


def curve_coding(curve: Curve) -> KummerCoding | DivisorCoding:
    if isinstance(curve, JacobianCurve):
        return DivisorCoding(curve)
    assert isinstance(curve, KummerCurve)
    return KummerCoding(curve)
