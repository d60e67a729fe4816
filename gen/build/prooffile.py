"""Write down what the checker needs: each formula as written, its word operations and claims."""

import json
from collections.abc import Mapping
from typing import Any

from ..check.proof import VERSION
from ..pipeline import Compiled, Request
from ..text import comment, identifier
from ..words.program import Argument, Program
from ..x64.instructions import ROUTINE, SYSTEM_V
from ..x64.nasm import routine_symbol


def formula_table(request: Request, p: int) -> dict[str, Any]:
    """The formula before any pass has touched it, with the given constants as literals."""
    formula, constants = request.formula, request.constants
    nodes = []
    for node in formula.nodes:
        if node.op != "constant":
            nodes.append([node.op, list(node.args), node.number])
        elif node.name in constants:
            nodes.append(["literal", [], constants[node.name] % p])
        else:
            nodes.append(["input", [], 0])
    return {
        "inputs": [node for group in formula.arguments(constants) for node in group.nodes],
        "outputs": [node for group in formula.outputs for node in group.nodes],
        "nodes": nodes,
    }


def _argument(argument: Argument) -> dict[str, Any]:
    name, kind, count, width = argument
    return {"name": name, "kind": kind, "count": count, "width": width}


def _function(name: str, symbol: str, program: Program, may_alias: bool) -> dict[str, Any]:
    return {
        "name": name,
        "symbol": symbol,
        "file": f"{symbol}.asm",
        "outputs": list(map(_argument, program.outputs)),
        "inputs": list(map(_argument, program.inputs)),
        "may_alias": may_alias,
        "carry": program.carry,
        "stream": program.stream,
        "steps": [comment(note.text) for note in program.notes],
        "ops": program.ops,
        "claims": program.claims,
        "results": program.results,
        "values": program.values,
    }


def proof_of(library: str, compiled: Compiled) -> dict[str, Any]:
    """Routines come first, then the kernels in their order."""
    field = compiled.field
    functions = [
        _function(name, routine_symbol(library, name), program, ROUTINE.may_alias)
        for name, (program, _) in compiled.routines.items()
    ]
    for kernel in compiled.kernels:
        name = identifier(kernel.request.formula.name)
        function = _function(name, f"{library}_{name}", kernel.program, SYSTEM_V.may_alias)
        functions.append(function | {"formula": formula_table(kernel.request, field.p)})
    facts = {"prime": field.p, "radix": field.radix, "bound": field.bound}
    return {"version": VERSION, "library": library, **facts, "functions": functions}


def dump(proof: Mapping[str, Any]) -> str:
    """JSON with one function a line."""
    head = json.dumps({key: value for key, value in proof.items() if key != "functions"})
    functions = (json.dumps(function, separators=(",", ":")) for function in proof["functions"])
    return head[:-1] + ', "functions": [\n' + ",\n".join(functions) + "\n]}\n"
