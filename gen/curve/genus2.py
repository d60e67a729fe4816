"""Curve files of genus-2 Jacobians: generic, Buhler-Koblitz and FKT."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import prod
from pathlib import Path
from random import Random
from typing import NamedTuple

from flint import fmpz_mod_poly_ctx

from ..errors import Where, quote, suggest
from ..formula.document import Item
from . import lattice
from .file import COMMON_KEYS, TEXT_KEYS, Curve, common_fields, number, numbers
from .jacobian import Divisor, Jacobian, fits_hasse_weil
from .models import KINDS, Model, has_order, root_of_unity

# Up to this size the cofactor's part of the group is listed, which gives the densest lattice.
LARGEST_LISTED_COFACTOR = 1000
_DIMENSIONS = {"genus2": ("1",), "bk": ("4", "1"), "fkt": ("4", "2", "1")}
_MINIMAL_POLYNOMIALS = {"bk": [1, 1, 1, 1, 1], "fkt": [1, 0, 0, 0, 1]}
FAMILIES = tuple(_DIMENSIONS)
# The first of each is the default.
CHOICES = {
    "method": ("interleaved", "sums"),
    "coordinates": ("jacobian", "homogeneous"),
    "window": ("5", "3", "4", "6", "7"),
}


class Strategy(NamedTuple):
    """How to multiply. `method` and `window` only concern the variable-time functions."""

    dimension: int
    method: str
    coordinates: str
    window: int


@dataclass(frozen=True)
class JacobianCurve(Curve):
    model: Model
    generator: Divisor
    strategy: Strategy
    eigenvalue: int  # of the map from one part's point to the next
    lattice: lattice.Matrix  # of the combinations of powers of phi that kill the whole group

    @property
    def automorphisms(self) -> int:
        return {"bk": 10, "fkt": 8}.get(self.family, 2)


def read_jacobian(root: Item, path: Path, overrides: Mapping[str, str]) -> JacobianCurve:
    family = root.mapping("a curve")["family"].text("'family'")
    kind = KINDS[family]
    optional = (*TEXT_KEYS, "dimension", *CHOICES)
    optional += ("zeta", "eigenvalue", "lattice") if kind.automorphism else ()
    required = (*COMMON_KEYS, "coefficients")
    keys = root.mapping(f"a {family} curve", (*required, *optional), required)
    curve = common_fields(keys, path, genus=2)
    model = _model(curve, keys)
    jacobian, item = model.jacobian, keys["generator"]
    generator = jacobian.divisor(
        numbers(item, "'generator'", 2 if len(item.items("'generator'")) == 2 else 4)
    )
    if not jacobian.contains(generator):
        raise item.fail("the generator is not on the curve")
    if jacobian.multiply(curve.order, generator).degree:
        raise keys["order"].fail("the generator does not have this order")
    given = keys | {key: Item(value, Where(f"--{key}")) for key, value in overrides.items()}
    strategy = _strategy(family, given)
    of_phi = _eigenvalue(curve, model, generator, keys) if kind.automorphism else 1
    eigenvalue = pow(of_phi, 4 // strategy.dimension, curve.order)
    kernel = _kernel(curve, model, eigenvalue, strategy.dimension, keys["cofactor"])
    if "lattice" in keys:
        whole = kernel
        if strategy.dimension != 4:
            whole = _kernel(curve, model, of_phi, 4, keys["cofactor"])
        rows = [numbers(row, "a row", 4) for row in keys["lattice"].items("'lattice'")]
        if len(rows) != 4 or not lattice.spans_within(rows, whole):
            raise keys["lattice"].fail("these are not 4 independent rows that kill the whole group")
        if max(abs(x) for row in rows for x in row) > curve.order * curve.cofactor:
            raise keys["lattice"].fail("these rows are longer than the scalars that they split")
        kernel = rows if strategy.dimension == 4 else kernel
    return JacobianCurve(
        **vars(curve),
        model=model,
        generator=generator,
        strategy=strategy,
        eigenvalue=eigenvalue,
        lattice=kernel,
    )


def _model(curve: Curve, keys: dict[str, Item]) -> Model:
    kind, p, item = KINDS[curve.family], curve.p, keys["coefficients"]
    if "f4" in item.mapping("'coefficients'"):
        raise item.fail("f must have no x^4 term; substitute x - f4/5 for x")
    given = item.mapping("'coefficients'", [c for c in kind.coefficients if isinstance(c, str)])
    constants = dict.fromkeys(("f0", "f1", "f2", "f3"), 0)
    constants |= {name: number(entry, f"'{name}'") % p for name, entry in given.items()}
    jacobian = Jacobian(p, [*constants.values(), 0, 1])
    if not jacobian.is_smooth():
        raise item.fail("f has a repeated root, so the curve is singular")
    if kind.automorphism:
        n = kind.automorphism[0]
        if p % n != 1:
            raise keys["prime"].fail(
                f"the endomorphism of {curve.family} curves needs p = 1 mod {n}"
            )
        zeta = number(keys["zeta"], "'zeta'") % p if "zeta" in keys else root_of_unity(n, p)
        if not has_order(zeta, n, p):
            raise keys["zeta"].fail(f"'zeta' must be a root of unity of order {n}")
        constants["zeta"] = zeta
    return Model(kind, jacobian, constants)


def _strategy(family: str, keys: Mapping[str, Item]) -> Strategy:
    chosen = {}
    for key, choices in ({"dimension": _DIMENSIONS[family]} | CHOICES).items():
        chosen[key] = value = keys[key].text(f"'{key}'") if key in keys else choices[0]
        if value not in choices:
            hint = suggest(value, choices) or f"; it may be {', '.join(sorted(choices))}"
            raise keys[key].fail(f"{quote(value)} is not a {key} for a {family} curve{hint}")
    if (chosen["dimension"], chosen["method"]) == ("1", "sums"):
        raise keys["method"].fail("a table of sums needs a dimension of 2 or 4")
    return Strategy(
        int(chosen["dimension"]), chosen["method"], chosen["coordinates"], int(chosen["window"])
    )


def _eigenvalue(curve: Curve, model: Model, generator: Divisor, keys: dict[str, Item]) -> int:
    if "eigenvalue" in keys:
        candidates = [number(keys["eigenvalue"], "'eigenvalue'") % curve.order]
    else:
        roots = fmpz_mod_poly_ctx(curve.order)(_MINIMAL_POLYNOMIALS[curve.family]).roots()
        candidates = [int(root) for root, _ in roots]
    for candidate in candidates:
        if model.jacobian.multiply(candidate, generator) == model.phi(generator):
            return candidate
    cause = "the endomorphism is not multiplication of the generator by the eigenvalue"
    raise keys.get("eigenvalue", keys["generator"]).fail(cause)


def _kernel(
    curve: Curve, model: Model, eigenvalue: int, dimension: int, item: Item
) -> lattice.Matrix:
    """Also checks the cofactor: what is left after multiplying by the order must have that size."""
    jacobian, cofactor, rng = model.jacobian, curve.cofactor, Random(0)
    wrong = item.fail("the group does not have order * cofactor elements")
    if cofactor % curve.order == 0:
        raise item.fail("the order must not divide the cofactor")
    rest: list[Divisor] = []
    size = 1
    # If no other multiple of the order can be a group order, there is little left to check.
    rivals = (fits_hasse_weil(curve.order * (cofactor + step), curve.p, 2) for step in (-1, 1))
    fewest = 30 if any(rivals) else 3
    for attempt in range(100):
        if attempt >= fewest and (size == cofactor or cofactor > LARGEST_LISTED_COFACTOR):
            break
        # A divisor of degree 1 joins in at times, since pairs may span only half the group.
        point = jacobian.point_above(rng.randrange(curve.p)) or jacobian.identity
        element = jacobian.add(jacobian.random_pair(rng), point)
        sample = jacobian.multiply(curve.order, element)
        if jacobian.multiply(cofactor, sample).degree:
            raise wrong
        if cofactor <= LARGEST_LISTED_COFACTOR:
            found = lattice.relations(jacobian, [(d,) for d in (*rest, sample)], cofactor)
            if found is None:
                raise wrong
            rest += [sample] * (found[-1][-1] > 1)
            size = prod(row[i] for i, row in enumerate(found))
    else:
        raise wrong

    def phi(d: Divisor) -> Divisor:
        return model.phi(model.phi(d)) if dimension == 2 else model.phi(d)

    basis = None
    if size == cofactor:
        images = lattice.powers(phi, tuple(rest), dimension)
        basis = lattice.relations(jacobian, images, LARGEST_LISTED_COFACTOR)
    basis = basis or [[cofactor * (i == j) for j in range(dimension)] for i in range(dimension)]
    return lattice.reduced_kernel(basis, eigenvalue, curve.order)
