"""Schedule and allocate a word program."""

from ..words.program import Program
from .allocate import Function, allocate
from .cpus import Cpu
from .instructions import Convention
from .schedule import IN_ORDER, Strategy, schedule

STRATEGY = [IN_ORDER]


def generate(program: Program, cpu: Cpu, convention: Convention) -> Function:
    return allocate(program, schedule(program, cpu, STRATEGY[0]), convention)
