"""The library of a genus-2 Jacobian: its kernels, and the tables and constants of its C loops."""

from collections.abc import Sequence
from random import Random
from typing import Any

from ..curve.genus2 import JacobianCurve
from ..curve.jacobian import Divisor
from ..curve.lattice import decomposition
from ..field.span import WORD, WORD_MAX
from ..formula.read import load_formula
from ..pipeline import Compiled, Request
from ..text import identifier
from .divisors import DivisorCoding
from .library import Library

# Each row of the fixed-base table holds 16 odd multiples, for a signed digit of 5 bits.
DIGIT_BITS, ROW_ENTRIES = 5, 16
BLINDING_DIGITS = 20

_COMMON = ("decode", "encode", "negate-if", "complete-add", "inv-checked", "select", "sqrt")
_COMPRESSION = ("compress-signs", "decompress-norm", "decompress-trace", "decompress-end")
_BY_SYSTEM = ("dbl", "madd", "lookup-add", "from-aff", "batch-product", "batch-affine", "finish")
_HOT = ("dbl", "madd", "lookup-add", "mdbladd")


def _kernels(curve: JacobianCurve) -> dict[str, str]:
    """The formula for each role in the C templates."""
    dimension, method, coordinates, _ = curve.strategy
    prefix = coordinates[:3]
    roles = {name: f"{prefix}-{name}" for name in _BY_SYSTEM}
    if prefix == "hom":
        roles |= {"madd": "hom-madd-short", "add": "hom-add-short"}
    else:
        roles |= {"mdbladd": "jac-mdbladd"}
        roles |= {"add": "jac-add"} if dimension < 4 else {}
        roles |= {"coz-add": "jac-coz-add", "share": "jac-share"} if method == "interleaved" else {}
    if dimension > 1:
        roles["phi"] = f"{curve.family}-phi{'2' * (dimension == 2)}"
    return roles | {name: name for name in (*_COMMON, *_COMPRESSION)}


def _describe_method(curve: JacobianCurve) -> str:
    dimension, method, coordinates, _ = curve.strategy
    return (
        "sliding windows" if dimension == 1 else f"{dimension}-GLV, {method}"
    ) + f", {coordinates}"


def _base_multiples(curve: JacobianCurve, rows: int) -> list[list[Divisor]]:
    jacobian, base, table = curve.model.jacobian, curve.generator, []
    for _ in range(rows):
        row, twice = [base], jacobian.add(base, base)
        while len(row) < ROW_ENTRIES:
            row.append(jacobian.add(row[-1], twice))
        table.append(row)
        base = jacobian.add(row[-1], base)
    return table


def _words(number: int, count: int) -> list[int]:
    """In two's complement."""
    return [(number >> (WORD * i)) & WORD_MAX for i in range(count)]


def jacobian_library(curve: JacobianCurve) -> Library:
    coding, roles, jacobian = DivisorCoding(curve), _kernels(curve), curve.model.jacobian
    constants = curve.model.constants
    requests = [
        Request(load_formula(name), constants, role in _HOT) for role, name in roles.items()
    ]
    name, split = identifier(curve.name), decomposition(curve.lattice, coding.scalar_bits)
    part_words = split.bits // WORD + 1
    # A scalar is made odd by adding the order, which may take one more bit.
    multiples = _base_multiples(curve, coding.scalar_bits // DIGIT_BITS + 1)
    # Chains start here. It comes from a seeded generator, so nobody knows its logarithm.
    rng = Random(0)
    offset = next((d for _ in range(100) if (d := jacobian.random(rng)).degree == 2), None)

    def context(compiled: Compiled) -> dict[str, Any]:
        field = compiled.field

        def held(elements: Sequence[int]) -> list[int]:
            return [word for x in elements for word in _words(field.encode(x), field.words)]

        def affine(d: Divisor | None) -> list[int]:
            return held(d.coordinates() if d and d.degree == 2 else [0] * 4)

        usable = [
            sum((d.degree == 2 and bool(offset)) << i for i, d in enumerate(row))
            for row in multiples
        ]
        return {
            "curve": curve,
            "coding": coding,
            "warning": "",
            "strategy": curve.strategy,
            "call": {
                identifier(role): f"{name}_{identifier(formula)}" for role, formula in roles.items()
            },
            "split": split,
            "part_words": part_words,
            "basis": [[_words(-x, part_words) for x in row] for row in split.basis],
            "multipliers": [_words(m, split.shift // WORD + 1) for m in split.multipliers],
            "one": held([1]),
            "two": held([2]),
            "offset": affine(offset),
            "multiples": [list(map(affine, row)) for row in multiples],
            "usable": usable if min(usable) < 2**ROW_ENTRIES - 1 else None,
            "blinding_digits": min(BLINDING_DIGITS, len(multiples)),
            "answers": list(coding.answers()),
        }

    return Library(
        name, curve.p, requests, curve.summary, "jacobian", context, _describe_method(curve)
    )
