"""Read what the assembler really produced: one function, its constants and its calls."""

import io
from dataclasses import dataclass
from typing import Any

from elftools.elf.elffile import ELFFile
from iced_x86 import Decoder, Instruction, Mnemonic, Register

from .failure import Refuted, need

_WRITE, _ALLOC, _EXECUTE = 1, 2, 4
_RELATIVE_32 = (2, 4)  # R_X86_64_PC32 and R_X86_64_PLT32


@dataclass(frozen=True)
class Code:
    instructions: list[Instruction]
    constants: dict[int, int]  # by address of the instruction that reads each
    calls: dict[int, str]
    size: int


def read_function(data: bytes, name: str) -> Code:
    elf = ELFFile(io.BytesIO(data))
    sections = list(elf.iter_sections())
    loaded = {s.name: (i, s) for i, s in enumerate(sections) if s["sh_flags"] & _ALLOC}
    need(
        loaded.keys() - {".rodata"} == {".text"}, "it must hold .text, .rodata and no other section"
    )
    need(not any(s["sh_flags"] & _WRITE for _, s in loaded.values()), "it has writable data")
    text_index, text = loaded[".text"]
    need(text["sh_flags"] & _EXECUTE, "its code is not executable")
    symbols = list(elf.get_section_by_name(".symtab").iter_symbols())
    exported = [
        (s.name, s["st_shndx"], s["st_value"], s["st_info"]["type"])
        for s in symbols
        if s["st_info"]["bind"] != "STB_LOCAL" and s["st_shndx"] != "SHN_UNDEF"
    ]
    need(
        exported == [(name, text_index, 0, "STT_FUNC")],
        f"it must export {name} alone, at its start",
    )
    relocations = {}
    for section in sections:
        if (
            section["sh_type"] in ("SHT_RELA", "SHT_REL")
            and sections[section["sh_info"]]["sh_flags"] & _ALLOC
        ):
            need(section.name == ".rela.text", "its constants are relocated")
            relocations = {entry["r_offset"]: entry for entry in section.iter_relocations()}
    code = Code([], {}, {}, text["sh_size"])
    pool_index, pool = loaded.get(".rodata", (None, None))
    constants = pool.data() if pool else b""
    decoder = Decoder(64, text.data())
    for instruction in decoder:
        code.instructions.append(instruction)
        address = instruction.ip
        if instruction.is_ip_rel_memory_operand:
            field = address + decoder.get_constant_offsets(instruction).displacement_offset
            target, offset = _target(relocations.pop(field, None), instruction, symbols)
            in_pool = target["st_shndx"] == pool_index and 0 <= offset <= len(constants) - 8
            if not in_pool or instruction.memory_base != Register.RIP:
                raise Refuted("it reads outside the kernel's constants", address=address)
            code.constants[address] = int.from_bytes(constants[offset : offset + 8], "little")
        elif instruction.mnemonic == Mnemonic.CALL:
            target, offset = _target(relocations.pop(address + 1, None), instruction, symbols)
            if not instruction.is_call_near or target["st_shndx"] != "SHN_UNDEF" or offset:
                raise Refuted("it is not a call to the start of a routine", address=address)
            code.calls[address] = target.name
    if relocations:
        address = max(i.ip for i in code.instructions if i.ip <= min(relocations))
        raise Refuted("the linker would rewrite it", address=address)
    return code


def _target(relocation: Any, instruction: Instruction, symbols: list[Any]) -> tuple[Any, int]:
    if relocation is None or relocation["r_info_type"] not in _RELATIVE_32:
        raise Refuted("it refers to something unknown", address=instruction.ip)
    target = symbols[relocation["r_info_sym"]]
    tail = instruction.next_ip - relocation["r_offset"]
    return target, target["st_value"] + relocation["r_addend"] + tail
