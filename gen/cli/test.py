"""curvesmith test"""

from typing import Any

import click

from ..x64.cpus import DEFAULT_CPU
from .harness import harness_options, run_harness
from .output import print_json


@click.command("test")
@harness_options(DEFAULT_CPU)
def command(**given: Any) -> None:
    """Generate, build and test: known answers, random and edge operands, and aliasing."""
    reports = run_harness(["test"], **given)
    if given["as_json"]:
        print_json([report for _, report in reports])
