"""How a part of the proof says no."""


class Refuted(Exception):
    """`address` is that of the instruction to blame, and `step` the formula step, where known."""

    def __init__(self, cause: str, step: int | None = None, address: int | None = None) -> None:
        super().__init__(cause)
        self.step = step
        self.address = address


def need(condition: object, cause: str) -> None:
    if not condition:
        raise Refuted(cause)
