"""Assemble a folder's .asm files as they stand, prove them, and say where a proof fails."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..check.proof import VERSION, Contract, ProofFailure, field_promises, prove, representation
from ..errors import CheckError, InputError, Where
from ..formula.document import read_text
from ..text import comment
from .toolchain import assemble, scratch_folder

_LISTED = re.compile(r" *(\d+) ([0-9A-F]{8}) \S+-? +(?:<\d+> )?(.*)")


def prove_folder(folder: Path, proof: Mapping[str, Any], shown_as: Path) -> dict[str, Contract]:
    with scratch_folder() as scratch:
        files = [function["file"] for function in proof["functions"]]
        objects = {file: assemble(folder, file, scratch / "kernel.o") for file in files}
        try:
            return prove(proof, objects)
        except ProofFailure as failure:
            line, subject = 0, "the word program is not proved"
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


def verify(folder: Path) -> dict[str, Contract]:
    """Prove a generated folder again, and check that its header states what was proved."""
    path, proof = _read_proof(folder)
    try:
        files = {function["file"] for function in proof["functions"]}
        for stray in sorted(files ^ {source.name for source in folder.glob("*.asm")}):
            cause = "it is missing" if stray in files else "the proof file does not cover it"
            raise CheckError(cause, Where(str(folder / stray)))
        try:
            contracts = prove_folder(folder, proof, folder)
        except InputError as error:
            if str(error).startswith("nasm failed"):
                raise CheckError(str(error), Where(str(folder))) from None
            raise
        header = folder / f"{path.name.removesuffix('.proof.json')}.h"
        _check_header(header, proof, contracts)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise CheckError(f"the proof is damaged ({error!r})", Where(str(path))) from None
    return contracts


def _check_header(path: Path, proof: Mapping[str, Any], contracts: Mapping[str, Contract]) -> None:
    """Otherwise a proof file could prove one thing while the header promised another."""
    header = " ".join(read_text(path, str(path), limit=None).split())
    declared = re.findall(r"/\* (.*?)\*/ void (\w+)\(", header.replace("*/ /*", "*/ \n/*"))
    comments = {symbol: text for text, symbol in declared}
    unproved = comments.keys() - {contract.symbol for contract in contracts.values()}
    if unproved or not contracts:
        raise CheckError(
            f"no proof covers {', '.join(sorted(unproved)) or 'a kernel'}", Where(str(path))
        )
    stated = [(header, "the field", field_promises(representation(proof)))]
    stated += [(comments.get(c.symbol, ""), c.symbol, c.promises) for c in contracts.values()]
    for text, subject, promises in stated:
        for label, promise in promises:
            if f"* {label} {comment(promise)} *" not in f"{text}*":
                cause = f"the contract of {subject} should say '{label} {promise}'"
                raise CheckError(cause, Where(str(path)))
