"""curvesmith bench"""

from typing import Any

import click

from .harness import harness_options, run_harness
from .output import print_json


@click.command("bench")
@harness_options("native")
@click.option(
    "--rounds",
    type=click.IntRange(1, 100_000),
    default=300,
    show_default=True,
    help="Of each candidate.",
)
def command(rounds: int, **given: Any) -> None:
    """Generate, build and time, beside OpenSSL's X25519 in the same process."""
    reports = run_harness(["bench", str(rounds)], **given)
    if given["as_json"]:
        print_json([report for _, report in reports])
