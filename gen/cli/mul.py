"""curvesmith mul"""

from typing import Any

import click

from ..build.curves import curve_coding, curve_library
from ..build.library import generate
from ..build.load import Loaded
from ..curve.file import Curve
from ..errors import InputError, Where, quote
from ..formula.expression import read_number
from .options import Settings, compiler_options, json_option, load_target
from .output import print_json


@click.command("mul")
@click.argument("name", metavar="CURVE")
@click.argument("scalar", metavar="K")
@click.option("--point", metavar="C,C,...", help="The point to multiply.  [default: the generator]")
@click.option("--vartime", is_flag=True, help="Use the variable-time function.")
@compiler_options(for_formulas=False)
@json_option
def command(
    name: str, scalar: str, point: str | None, vartime: bool, as_json: bool, **compiler: Any
) -> None:
    """Compile a curve's library and multiply a point by K with it.

    A Kummer point is x,y,z,t. A divisor is u1,u0,v1,v0, or u0,v0 in degree 1.
    """
    settings = Settings(**compiler)
    curve = load_target(name, settings.overrides)
    if not isinstance(curve, Curve):
        raise InputError(f"{quote(name)} is a formula, and mul takes a curve")
    coding, k, where = curve_coding(curve), read_number(scalar, Where("K")), Where("--point")
    if not 0 <= k < 1 << coding.scalar_bits:
        raise InputError(
            f"a scalar of this curve is from 0 to 2^{coding.scalar_bits} - 1", Where("K")
        )
    if point is None or point.strip() == "identity":
        base = coding.generator if point is None else coding.identity
    else:
        base = coding.from_coordinates(
            [read_number(text, where) for text in point.split(",")], where
        )
    loaded = Loaded(generate(curve_library(curve), settings.options))
    result = loaded.call_bytes(
        "scalarmult" + "_vartime" * vartime, coding.bytes, coding.scalar(k), base
    )
    if result is None:
        raise InputError("the result has a zero coordinate, which the encoding cannot hold")
    coordinates = [str(x) for x in coding.to_coordinates(result)]
    if as_json:
        print_json({"point": coordinates or "identity", "bytes": result.hex()})
    else:
        click.echo(",".join(coordinates) or "identity")
