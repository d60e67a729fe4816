"""Read a curve file of any family."""

from collections.abc import Mapping
from pathlib import Path

from ..errors import InputError, Where, quote, suggest
from ..formula.document import Item
from .file import Curve, read_kummer
from .genus2 import FAMILIES, read_jacobian


def is_curve_file(root: Item) -> bool:
    keys = root.value if isinstance(root.value, dict) else {}
    return "ops" not in keys and ("family" in keys or "generator" in keys)


def read_curve(root: Item, path: Path, overrides: Mapping[str, str]) -> Curve:
    """`overrides` replace the file's choice of method."""
    item = root.mapping("a curve", required=["family"])["family"]
    family, families = item.text("'family'"), ("kummer", *FAMILIES)
    if family not in families:
        hint = suggest(family, families) or f"; the families are {', '.join(families)}"
        raise item.fail(f"{quote(family)} is not a family of curves{hint}")
    if family != "kummer":
        return read_jacobian(root, path, overrides)
    for key in overrides:
        raise InputError("it applies to Jacobians, and this is a Kummer surface", Where(f"--{key}"))
    return read_kummer(root, path)
