"""Random curves of each kind that `computes` can name, and their coordinate systems."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from .jacobian import Divisor, Jacobian
from .kummer import Surface, hadamard


class System(NamedTuple):
    """Coordinates as a function of the affine ones and of denominators Z and W."""

    size: int
    denominators: tuple[int, ...]  # where they stand among the coordinates
    weights: Callable[[int, int], Sequence[int]]
    identity: Callable[[int], Sequence[int]] | None = None


def _jacobian_weights(z: int, w: int) -> Sequence[int]:
    return z**2, z**4, z**3 * w, z**5 * w, z, w, w * w


# A "shared" group has no denominators of its own, and uses those of the group before it.
SHARED = "jacobian-shared"
_GENUS_1 = {
    "affine": System(2, (), lambda z, w: (1, 1)),
    "projective": System(3, (2,), lambda z, w: (z, z, z), lambda t: (0, t, 0)),
    "jacobian": System(3, (2,), lambda z, w: (z**2, z**3, z), lambda t: (t**2, t**3, 0)),
}
_GENUS_2 = {
    "affine": System(4, (), lambda z, w: (1,) * 4),
    "homogeneous": System(5, (4,), lambda z, w: (z,) * 5),
    "jacobian": System(7, (4, 5), _jacobian_weights),
    SHARED: System(4, (), lambda z, w: _jacobian_weights(z, w)[:4]),
}


class Kind(NamedTuple):
    coefficients: tuple[str | int, ...]  # of f, lowest first
    sizes: Mapping[str, int]  # of each coordinate system
    automorphism: tuple[int, int, int] | None = (
        None  # order n; x and y scale by these powers of zeta
    )


def _sizes(systems: Mapping[str, System]) -> dict[str, int]:
    return {name: system.size for name, system in systems.items()}


KINDS = {
    "weierstrass": Kind(("b", "a", 0, 1), _sizes(_GENUS_1)),
    "genus2": Kind(("f0", "f1", "f2", "f3", 0, 1), _sizes(_GENUS_2)),
    "bk": Kind(("f0", 0, 0, 0, 0, 1), _sizes(_GENUS_2), (5, 1, 0)),
    "fkt": Kind((0, "f1", 0, 0, 0, 1), _sizes(_GENUS_2), (8, 2, 1)),
    "kummer": Kind((), {"surface": 4, "dual": 4, "ratios": 3}),
}


class Model:
    """A curve, with the constants that a formula may name."""

    def __init__(self, kind: Kind, jacobian: Jacobian, constants: dict[str, int]) -> None:
        self.kind, self.jacobian, self.constants = kind, jacobian, constants
        self.p = jacobian.p
        self.systems = _GENUS_1 if jacobian.genus == 1 else _GENUS_2

    def phi(self, d: Divisor) -> Divisor:
        assert self.kind.automorphism
        x_scale, y_scale = (
            pow(self.constants["zeta"], e, self.p) for e in self.kind.automorphism[1:]
        )
        return self.jacobian.scale(d, x_scale, y_scale)

    def encode(self, system: str, d: Divisor, z: int, w: int) -> list[int] | None:
        """None if the system has no coordinates for it."""
        weights, identity = self.systems[system][2:]
        if d.degree < self.jacobian.genus:
            return [x % self.p for x in identity(z)] if identity else None
        affine = d.coordinates()
        if self.jacobian.genus == 1:
            affine[0] = -affine[0]
        return [
            x * weight % self.p
            for x, weight in zip([*affine, 1, 1, 1], weights(z, w), strict=False)
        ]

    def denominators(self, system: str, values: Sequence[int]) -> tuple[int, int]:
        z, w, *_ = [*(values[i] for i in self.systems[system].denominators), 1, 1]
        return z, w

    def holds(self, system: str, values: Sequence[int], d: Divisor, z: int, w: int) -> bool:
        if not d.degree and self.systems[system].identity:
            x, y, _ = values
            return (
                z == 0
                and y != 0
                and (x == 0 if system == "projective" else (y * y - x**3) % self.p == 0)
            )
        return z * w != 0 and list(values) == self.encode(system, d, z, w)


class KummerModel(Model):
    def __init__(self, surface: Surface, rosenhain: Sequence[int]) -> None:
        super().__init__(KINDS["kummer"], surface.jacobian(rosenhain), surface.constants())
        self.surface, self.rosenhain = surface, rosenhain

    def encode(self, system: str, d: Divisor, z: int, w: int) -> list[int] | None:
        point = self.surface.project(self.jacobian, self.rosenhain, d)
        if system == "ratios":
            ratios = self.surface.ratios(point)
            return list(ratios) if ratios else None
        return [x * z % self.p for x in (hadamard(point) if system == "dual" else point)]

    def denominators(self, system: str, values: Sequence[int]) -> tuple[int, int]:
        return 1, 1

    def holds(self, system: str, values: Sequence[int], d: Divisor, z: int, w: int) -> bool:
        expected = self.encode(system, d, 1, 1)
        if system == "ratios" or expected is None:
            return list(values) == expected
        return self.surface.same(values, expected)


def has_order(x: int, order: int, p: int) -> bool:
    return [k for k in range(1, order + 1) if pow(x, k, p) == 1] == [order]


def root_of_unity(order: int, p: int) -> int:
    """The least one of exactly this order, which must divide p - 1."""
    for base in count(2):
        powers = {pow(base, k * (p - 1) // order, p) for k in range(order)}
        if len(powers) == order:
            return min(z for z in powers if has_order(z, order, p))
    raise AssertionError


def random_model(
    name: str, p: int, rng: Random, constrain: Callable[[dict[str, int]], dict[str, int]]
) -> Model | None:
    """`constrain` may overrule or add to the random constants. None if no curve is smooth."""
    kind = KINDS[name]
    for _ in range(100):
        if name == "kummer":
            surface = Surface(p, [rng.randrange(p) for _ in range(4)])
            if surface.is_degenerate() or not (rosenhain := surface.rosenhain()):
                continue
            model: Model = KummerModel(surface, rosenhain)
            model.constants = constrain(model.constants) | model.constants
        else:
            free = {c: rng.randrange(p) for c in kind.coefficients if isinstance(c, str)}
            if kind.automorphism:
                free["zeta"] = root_of_unity(kind.automorphism[0], p)
            constants = constrain(free)
            f = [constants[c] if isinstance(c, str) else c for c in kind.coefficients]
            model = Model(kind, Jacobian(p, f), constants)
        if model.jacobian.is_smooth():
            return model
    return None
