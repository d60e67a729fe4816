"""Print instructions in NASM syntax."""

from collections.abc import Sequence
from typing import NamedTuple

from ..words.program import Note
from .allocate import Function
from .instructions import FRAME, POOL, Memory, Operand


class Listing(NamedTuple):
    """What the assembly template needs."""

    lines: list[str]
    slots: dict[str, int]
    constants: dict[str, int]
    calls: list[str]


def routine_symbol(library: str, routine: str) -> str:
    """The dot keeps it apart from every C name."""
    return f"{library}.{routine}"


def listing(function: Function, notes: Sequence[Note], library: str) -> Listing:
    result = Listing([], {}, {}, [])
    step, introduced = -1, set[int]()

    def show(operand: Operand) -> str:
        if not isinstance(operand, Memory):
            return f"{operand:#x}" if isinstance(operand, int) and operand > 9999 else str(operand)
        if operand.base == POOL:
            result.constants[f"k_{operand.offset:x}"] = operand.offset
            return f"[k_{operand.offset:x}]"
        if operand.base == FRAME:
            result.slots[operand.label] = operand.offset
            return f"[rsp + {operand.label}]"
        return f"[{operand.base} + {operand.offset}]" if operand.offset else f"[{operand.base}]"

    for mnemonic, operands, own_step in function.code:
        if own_step != step and own_step >= 0:
            note = notes[own_step]
            result.lines.append(
                f"        ; {f'{note.name}, continued' if own_step in introduced else note.text}"
            )
            introduced.add(own_step)
        step = own_step
        texts = [show(operand) for operand in operands]
        if mnemonic == "label":
            result.lines.append(f"{texts[0]}:")
            continue
        if mnemonic == "call":
            texts = [routine_symbol(library, texts[0])]
            result.calls.extend(set(texts) - set(result.calls))
        elif operands and isinstance(operands[0], Memory) and isinstance(operands[1], int):
            texts[0] = f"qword {texts[0]}"
        result.lines.append(f"        {mnemonic:<8}{', '.join(texts)}".rstrip())
    return result
