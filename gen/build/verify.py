"""Assemble a folder's .asm files as they stand, prove them, and say where a proof fails."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..check.proof import VERSION, Contract, ProofFailure, prove
from ..errors import CheckError, InputError, Where
from ..formula.document import read_text
from ..text import comment
from .header import check_header
from .toolchain import assemble, scratch_folder

_LISTED = re.compile(r" *(\d+) ([0-9A-F]{8}) .{19} *(?:<\d+> )?(.*)")
_SLOT = re.compile(r"%define +[\w.]+ +\d+")
_NOT_PLAIN = re.compile(
    r"""[%'"`\\]|__|(?<![\w.])(times|dup|incbin|res[bwdqtoyz])(?![\w.])""", re.I
)


def prove_folder(folder: Path, proof: Mapping[str, Any], shown_as: Path) -> dict[str, Contract]:
    with scratch_folder() as scratch:
        files = [function["file"] for function in proof["functions"]]
        objects = {file: assemble(folder, file, scratch / "kernel.o") for file in files}
        try:
            return prove(proof, objects)
        except ProofFailure as failure:
            line, subject = (
                0,
                "the object is refused" if failure.in_object else "the word program is not proved",
            )
            if failure.address is not None:
                assemble(folder, failure.file, scratch / "kernel.o", "-l", str(scratch / "listing"))
                line, text = _instruction_at(
                    (scratch / "listing").read_text(errors="replace"), failure.address
                )
                subject = f"'{text}'"
            step = f" (formula step: {failure.step})" if failure.step else ""
            raise CheckError(
                f"{subject}: {failure}{step}", Where(str(shown_as / failure.file), line)
            ) from None


def _instruction_at(listing: str, address: int) -> tuple[int, str]:
    found, in_code = (0, f"the instruction at {address:#x}"), True
    for row in listing.splitlines():
        if section := re.search(r"^ *\d+ +\[?section +(\S+)", row):
            in_code = section[1].startswith(".text")
        elif (
            in_code and (match := _LISTED.match(row)) and int(match[2], 16) <= address and match[3]
        ):
            found = int(match[1]), comment(match[3].partition(";")[0])
    return found


def _read_proof(folder: Path) -> tuple[Path, dict[str, Any]]:
    candidates = sorted(folder.glob("*.proof.json")) if folder.is_dir() else []
    if len(candidates) != 1:
        raise InputError(
            "expected a generated folder, with one <name>.proof.json", Where(str(folder))
        )
    (path,) = candidates
    try:
        proof = json.loads(read_text(path, str(path), limit=None))
    except (ValueError, RecursionError) as error:
        where = Where(str(path), getattr(error, "lineno", 0))
        raise InputError("this is not a proof file: broken JSON", where) from None
    if not isinstance(proof, dict) or proof.get("version") != VERSION:
        raise InputError(f"this release reads proof files of version {VERSION}", Where(str(path)))
    return path, proof


def _check_plain(path: Path) -> None:
    """The source must assemble to the same small object wherever and whenever it is built."""
    for number, line in enumerate(read_text(path, str(path), limit=None).split("\n"), 1):
        code = line.partition(";")[0].strip()
        if _NOT_PLAIN.search(code) and not _SLOT.fullmatch(code):
            cause = "only instructions and '%define name number' are allowed, not other macros"
            raise CheckError(cause, Where(str(path), number))


def verify(folder: Path) -> dict[str, Contract]:
    """Prove a generated folder again, and check that its header states what was proved."""
    path, proof = _read_proof(folder)
    try:
        files = {function["file"] for function in proof["functions"]}
        for stray in sorted(files ^ {source.name for source in folder.glob("*.asm")}):
            cause = "it is missing" if stray in files else "the proof file does not cover it"
            raise CheckError(cause, Where(str(folder / stray)))
        for file in sorted(files):
            _check_plain(folder / file)
        try:
            contracts = prove_folder(folder, proof, folder)
        except InputError as error:
            if str(error).startswith("nasm failed"):
                raise CheckError(str(error), Where(str(folder))) from None
            raise
        header = folder / f"{proof['library']}.h"
        check_header(header, proof, contracts)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise CheckError(f"the proof is damaged ({error!r})", Where(str(path))) from None
    return contracts
