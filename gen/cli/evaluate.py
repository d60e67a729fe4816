"""curvesmith eval"""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from ..build.library import formula_library, generate
from ..build.load import Loaded
from ..errors import InputError, Where, quote, suggest
from ..formula.document import decode, read_text
from ..formula.expression import read_name, read_number
from ..formula.graph import BIT, INDEX, Group
from ..text import identifier
from .options import Settings, compiler_options, json_option, load_formula, read_assignments


@click.command("eval")
@click.argument("name", metavar="FORMULA")
@click.argument("values", metavar="[X1=V]...", nargs=-1)
@compiler_options(for_curves=False)
@click.option("--inputs", metavar="FILE", help="One JSON object a line; - is standard input.")
@json_option
def command(
    name: str, values: tuple[str, ...], inputs: str | None, as_json: bool, **compiler: Any
) -> None:
    """Compile a formula and run the compiled kernel on the values given."""
    settings, formula, where = Settings(**compiler), load_formula(name), Where("the command line")
    p, (request,) = settings.p(), settings.requests([formula])
    groups, common = formula.arguments(request.constants), read_assignments(values, where)
    cases = [(where, {})] if inputs is None else list(_read_cases(inputs))
    for place, case in cases:
        for twice in sorted(common.keys() & case.keys()):
            raise InputError(f"{quote(twice)} is also given on the command line", place)
    calls = [_operands(groups, common | case, p, place) for place, case in cases]
    loaded = Loaded(generate(formula_library(formula.name, p, [request]), settings.options))
    for operands in calls:
        results = zip(formula.outputs, loaded.call(identifier(formula.name), operands), strict=True)
        named = {
            x: str(value) for g, group in results for x, value in zip(g.members, group, strict=True)
        }
        as_lines = "\n".join(f"{x} = {value}" for x, value in named.items())
        click.echo(json.dumps(named) if as_json or inputs is not None else as_lines)


def _read_cases(file: str) -> Iterator[tuple[Where, dict[str, str]]]:
    label = "standard input" if file == "-" else file
    text = (
        decode(sys.stdin.buffer.read(), label)
        if file == "-"
        else read_text(Path(file), file, limit=None)
    )
    for number, line in enumerate(text.split("\n"), 1):
        where = Where(label, number)
        if not line.strip():
            continue
        try:
            pairs = json.loads(line, parse_int=str, parse_float=str, object_pairs_hook=tuple)
        except (ValueError, RecursionError):
            pairs = None
        if not isinstance(pairs, tuple) or not all(isinstance(value, str) for _, value in pairs):
            raise InputError('expected one JSON object of numbers, such as {"x": "5"}', where)
        yield (
            where,
            read_assignments([f"{read_name(key, where)}={value}" for key, value in pairs], where),
        )


def _operands(
    groups: Sequence[Group], texts: Mapping[str, str], p: int, where: Where
) -> list[list[int]]:
    names = dict.fromkeys(name for group in groups for name in group.members)
    for name in texts:
        if name not in names:
            raise InputError(f"{quote(name)} is not an input{suggest(name, names)}", where)
    if missing := [name for name in names if name not in texts]:
        raise InputError(
            f"no value for {', '.join(missing[:8])}{', ...' * (len(missing) > 8)}", where
        )

    def value(kind: str, name: str) -> int:
        number, limit = read_number(texts[name], where), {BIT: 2, INDEX: 1 << 64}.get(kind)
        if limit and not 0 <= number < limit:
            raise InputError(f"the {kind} {quote(name)} must be from 0 to {limit - 1}", where)
        return number if limit else number % p

    return [[value(group.kind, name) for name in group.members] for group in groups]
