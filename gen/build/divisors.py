"""The encoding of genus-2 divisors, and known answers from Cantor's algorithm."""

from collections.abc import Iterator, Sequence
from random import Random

from ..curve.genus2 import JacobianCurve
from ..curve.jacobian import Divisor
from ..curve.lattice import decomposition
from ..errors import InputError, Where
from .answers import Answer, multiplications


class DivisorCoding:
    """A degree byte, then u1, u0, v1 and v0. Everything is little-endian."""

    def __init__(self, curve: JacobianCurve) -> None:
        self.curve, self.jacobian = curve, curve.model.jacobian
        self.field_bytes = (curve.p.bit_length() + 7) // 8
        self.bytes = 1 + 4 * self.field_bytes
        self.compressed_bytes = 1 + 2 * self.field_bytes
        self.scalar_bytes = ((curve.order * curve.cofactor).bit_length() + 7) // 8
        self.scalar_bits = 8 * self.scalar_bytes
        self.generator = self.encode(curve.generator)
        self.identity = bytes(self.bytes)

    def scalar(self, k: int) -> bytes:
        return k.to_bytes(self.scalar_bytes, "little")

    def pack(self, first: int, elements: Sequence[int]) -> bytes:
        return bytes([first]) + b"".join(x.to_bytes(self.field_bytes, "little") for x in elements)

    def encode(self, d: Divisor) -> bytes:
        u1, u0 = int(d.u[1]) * (d.degree == 2), int(d.u[0]) * (d.degree > 0)
        return self.pack(d.degree, [u1, u0, int(d.v[1]), int(d.v[0])])

    def compress(self, d: Divisor) -> bytes:
        p, signs = self.curve.p, int(d.v[0]) % 2 * 2
        if d.degree == 2:
            u1, u0, v1, v0 = d.coordinates()
            norm, trace = (v0 * v0 - v0 * v1 * u1 + v1 * v1 * u0) % p, (2 * v0 - v1 * u1) % p
            signs = norm % 2 + (trace or v1) % 2 * 2
        return bytes([d.degree + 4 * signs]) + self.encode(d)[1 : self.compressed_bytes]

    def from_coordinates(self, point: Sequence[int], where: Where) -> bytes:
        if len(point) not in (2, 4):
            raise InputError("a divisor is u1,u0,v1,v0, or u0,v0 in degree 1, or identity", where)
        if not self.jacobian.contains(d := self.jacobian.divisor(point)):
            raise InputError("the divisor is not on the curve", where)
        return self.encode(d)

    def to_coordinates(self, encoded: bytes) -> list[int]:
        """Empty for the identity."""
        size = self.field_bytes
        values = [
            int.from_bytes(encoded[i : i + size], "little") for i in range(1, self.bytes, size)
        ]
        return [[], values[1::2], values][encoded[0]]

    def hardest_scalars(self) -> list[int]:
        """Those whose parts are longest, of either sign."""
        curve, r = self.curve, self.curve.order
        corners = decomposition(curve.lattice, self.scalar_bits).corners()
        scalars = [
            sum(k * curve.eigenvalue**i for i, k in enumerate(parts)) % r for parts in corners
        ]
        scalars += [-k % r for k in scalars]
        return [k + r * i for k in scalars for i in range(min(curve.cofactor, 2))]

    def answers(self) -> Iterator[Answer]:
        yield from self._multiples()
        yield from self._sums()
        yield from self._refusals()

    def _points(self) -> list[Divisor]:
        """Three divisors of degree 1 where the curve has them, from x = 0 up."""
        found = filter(None, map(self.jacobian.point_above, range(min(self.curve.p, 200))))
        return [next(found, self.curve.generator) for _ in range(3)]

    def _multiples(self) -> Iterator[Answer]:
        curve, jacobian, rng = self.curve, self.jacobian, Random(2)
        r, top, g = curve.order, 1 << self.scalar_bits, curve.generator
        size, point = r * curve.cofactor, self._points()[1]
        edges = {"0": 0, "1": 1, "2": 2, "r - 2": r - 2, "r - 1": r - 1, "r": r, "r + 1": r + 1}
        cases = [(f"scalar {name}", k, g) for name, k in (edges | {"all ones": top - 1}).items()]
        cases += [("a scalar with a long part", k, g) for k in self.hardest_scalars()]
        third = jacobian.multiply(pow(3, -1, size) if size % 3 else 1, point)
        cases += [
            ("the identity", rng.randrange(top), jacobian.identity),
            ("a divisor of degree 1", rng.randrange(top), point),
            ("any element of the group", rng.randrange(top), jacobian.random(rng)),
            ("an element of small order", rng.randrange(top) | 1, jacobian.multiply(r, point)),
            ("a result of degree 1", 3, third),
            ("a chain through degree 1", (3 << self.scalar_bits // 6) + 1, third),
        ]
        for label, k, d in cases:
            product = jacobian.multiply(k % size, d)
            shared = jacobian.multiply(curve.cofactor, product)
            results = self.encode(product), self.encode(shared) if shared.degree else None
            yield from multiplications(label, self, self.scalar(k), self.encode(d), *results)
            total = self.encode(jacobian.add(product, jacobian.multiply(5, g)))
            operands = self.scalar(k), self.encode(d), self.scalar(5), self.generator
            yield Answer(label, "double_scalarmult_vartime", operands, total)

    def _sums(self) -> Iterator[Answer]:
        add, g, (a, b, c) = self.jacobian.add, self.curve.generator, self._points()
        operands = [
            self.jacobian.identity,
            a,
            -b,
            add(a, b),
            add(-a, -b),
            add(a, -b),
            g,
            add(b, c),
            add(b, b),
        ]
        for left in operands:
            label = f"degree {left.degree}"
            yield Answer(label, "negate", (self.encode(left),), self.encode(-left))
            yield Answer(label, "compress", (self.encode(left),), self.compress(left))
            yield Answer(label, "decompress", (self.compress(left),), self.encode(left))
            for right in operands[1::2]:
                pair = self.encode(left), self.encode(right)
                yield Answer(
                    f"{label} + degree {right.degree}", "add", pair, self.encode(add(left, right))
                )

    def _refusals(self) -> Iterator[Answer]:
        k, g, jacobian = self.scalar(3), self.generator, self.jacobian
        off = next(
            v for v in ([1, 1, 0, 0], [1, 1, 0, 1]) if not jacobian.contains(jacobian.divisor(v))
        )
        u0, v0 = self._points()[0].coordinates()[:2]
        invalid = {
            "a divisor off the curve": self.pack(2, off),
            "degree 3": b"\3" + g[1:],
            "an unused field that is set": self.pack(1, [1, u0, 0, v0]),
            "a field that is not below p": self.pack(0, [0, self.curve.p, 0, 0]),
        }
        for label, bad in invalid.items():
            yield from multiplications(label, self, k, bad, None, None)
            yield Answer(label, "double_scalarmult_vartime", (k, g, k, bad), None)
            yield Answer(label, "add", (g, bad), None)
            yield Answer(label, "negate", (bad,), None)
            yield Answer(label, "compress", (bad,), None)
        for label, first in (("a sign on the identity", 4), ("degree 3", 3), ("unused bits", 16)):
            yield Answer(label, "decompress", (self.pack(first, [0, 0]),), None)
