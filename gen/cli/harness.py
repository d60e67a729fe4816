"""What `test` and `bench` share: generate, build and run the harness."""

import json
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from ..build.library import Generated
from ..build.load import need_runnable_host
from ..build.toolchain import make, scratch_folder
from ..errors import CheckError, InputError
from . import options
from .gen import generate_all
from .output import print_explanations


def harness_options(cpu: str) -> Callable[[options.Command], options.Command]:
    def decorate(command: options.Command) -> options.Command:
        for option in (
            options.json_option,
            options.explain_option,
            options.name_option,
            options.output_option(
                None, "Keep the files in DIR/<name>/.  [default: a temporary folder]"
            ),
            options.compiler_options(cpu),
            click.argument("targets", metavar="TARGET...", nargs=-1, required=True),
        ):
            command = option(command)
        return command

    return decorate


def run_harness(
    arguments: Sequence[str],
    targets: Sequence[str],
    out: Path | None,
    name: str | None,
    explain: bool,
    as_json: bool,
    **compiler: Any,
) -> list[tuple[Generated, Any]]:
    """With `as_json`, each library's report is returned and not printed."""
    need_runnable_host()
    reports = []
    with scratch_folder() as scratch:
        done = generate_all(targets, name, out or scratch, compiler)
        if explain and not as_json:
            print_explanations(done)
        folders = [(out or scratch).resolve() / generated.library.name for generated in done]
        # Everything is built first, so that nothing is timed beside a compiler.
        for folder in folders:
            make(folder, "build/harness")
        for generated, folder in zip(done, folders, strict=True):
            command = [str(folder / "build/harness"), *arguments, *["--json"] * as_json]
            run = subprocess.run(command, capture_output=True, text=True)
            if not as_json:
                click.echo(run.stdout, nl=False)
            if run.returncode:
                failure = InputError if run.returncode == 2 else CheckError
                raise failure(
                    run.stderr.strip() or f"the harness ended with status {run.returncode}"
                )
            reports.append((generated, json.loads(run.stdout) if as_json else None))
    return reports
