"""Results go to standard output, and progress to standard error."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..build.library import Generated
from ..plan.explain import explain
from ..text import comment


def progress(message: str) -> None:
    click.echo(message, err=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=1))


def print_table(rows: Sequence[Mapping[str, Any]], title: str = "") -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for key, value in rows[0].items():
        table.add_column(
            key, justify="left" if isinstance(value, str) else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(comment(str(value))) for value in row.values()))
    # A pipe gets whole lines, so that they can be searched.
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as captured:
        console.print(table)
    lines = [comment(title)] * bool(title) + [line.rstrip() for line in captured.get().splitlines()]
    click.echo("\n".join(lines))


def explanations(generated: Generated) -> dict[str, list[dict[str, Any]]]:
    kernels = generated.compiled.kernels
    return {k.request.formula.name: [row._asdict() for row in explain(k.plan)] for k in kernels}


def print_explanations(libraries: Iterable[Generated]) -> None:
    for generated in libraries:
        field = generated.compiled.field
        for name, rows in explanations(generated).items():
            print_table(rows, f"{generated.library.name}: {name}, {field.description}")
            click.echo()
