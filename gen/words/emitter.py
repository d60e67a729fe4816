"""Emit word operations and claims, tracking the largest value that each word can take."""

from collections.abc import Sequence
from typing import NamedTuple

from ..field.span import WORD, WORD_MAX, Span, to_words
from .program import Claim, Op, Word


class Value(NamedTuple):
    """An integer that a claim has defined, least significant word first."""

    id: int
    words: tuple[Word, ...]
    span: Span


Term = tuple[int, *tuple[Value, ...]]  # a coefficient times some values


class Emitter:
    def __init__(self) -> None:
        self.ops: list[Op] = []
        self.claims: list[Claim] = []
        self.largest: list[int] = []
        self.constants: dict[Word, int] = {}
        self.constant_words: dict[int, Word] = {}
        self.values = 0
        self.step = 0
        self.latest = Op("const", (), ())  # the last operation that is an instruction
        self.zero = self.const(0)

    def emit(
        self, kind: str, args: Sequence[Word], *largest: int, number: int = 0, routine: str = ""
    ) -> tuple[Word, ...]:
        first = len(self.largest)
        self.largest += [min(bound, WORD_MAX) for bound in largest]
        results = tuple(range(first, len(self.largest)))
        self.ops.append(Op(kind, results, tuple(args), number, self.step, routine))
        if kind != "const":
            self.latest = self.ops[-1]
        return results

    def const(self, number: int) -> Word:
        if number not in self.constant_words:
            (word,) = self.emit("const", (), number, number=number)
            self.constant_words[number], self.constants[word] = word, number
        return self.constant_words[number]

    def constant(self, number: int) -> list[Word]:
        return [self.const(word) for word in to_words(number)]

    def largest_of(self, words: Sequence[Word]) -> int:
        return sum(self.largest[word] << (WORD * i) for i, word in enumerate(words))

    def add(self, a: Word, b: Word, carry: Word | None = None) -> tuple[Word, Word]:
        """The carry out and the sum."""
        args = (a, b) if carry is None else (a, b, carry)
        total = sum(self.largest[arg] for arg in args)
        carry_out, word = self.emit("add", args, total >> WORD, total)
        return carry_out, word

    def mul(self, a: Word, b: Word) -> tuple[Word, Word]:
        """The high and the low half."""
        product = self.largest[a] * self.largest[b]
        high, low = self.emit("mul", (a, b), product >> WORD, product)
        return high, low

    def shl(self, a: Word, bits: int) -> Word:
        return self.emit("shl", (a,), self.largest[a] << bits, number=bits)[0]

    def shr(self, a: Word, bits: int) -> Word:
        return self.emit("shr", (a,), self.largest[a] >> bits, number=bits)[0]

    def mask(self, a: Word, number: int) -> Word:
        if number in (0, WORD_MAX):
            return a if number else self.zero
        return self.emit("and", (a, self.const(number)), min(self.largest[a], number))[0]

    def bit(self, a: Word, position: int) -> Word:
        return self.emit("bit", (a,), 1, number=position)[0]

    def carry_behind(self, word: Word, kind: str) -> Word | None:
        """The carry, still in its flag, that the last instruction turned into this word."""
        op = self.latest
        spread = op.kind == kind and len(op.args) == 3 and op.args[:2] == (self.zero, self.zero)
        return op.args[2] if spread and op.results[1] == word else None

    def spread(self, carry: Word) -> Word:
        """All ones if the carry is set, else zero."""
        if self.latest.kind == "sub" and self.latest.args == (self.zero, self.zero, carry):
            return self.latest.results[1]
        return self.emit("sub", (self.zero, self.zero, carry), 1, WORD_MAX)[1]

    def chain(
        self,
        kind: str,
        xs: Sequence[Word],
        ys: Sequence[Word],
        width: int,
        carry: Word | None = None,
    ) -> tuple[list[Word], Word | None]:
        """xs + ys or xs - ys in `width` words, and the last carry unless it must be zero."""
        words = []
        for x, y in zip(self.padded(xs, width), self.padded(ys, width), strict=True):
            if carry is None and (y == self.zero or (kind == "add" and x == self.zero)):
                words.append(x if y == self.zero else y)
                continue
            if kind == "add":
                carry, word = self.add(x, y, carry)
            else:
                carry, word = self.emit(
                    "sub", (x, y) if carry is None else (x, y, carry), 1, WORD_MAX
                )
            carry = carry if self.largest[carry] else None
            words.append(word)
        return words, carry

    def padded(self, words: Sequence[Word], width: int) -> list[Word]:
        return [*words[:width], *[self.zero] * (width - len(words))]

    def new_value(self, words: Sequence[Word], span: Span) -> Value:
        if words and not span.signed:
            top = span.hi >> (WORD * (len(words) - 1))
            self.largest[words[-1]] = min(self.largest[words[-1]], top)
        self.values += 1
        return Value(self.values - 1, tuple(words), span)

    def record(self, kind: str, **fields: object) -> None:
        self.claims.append({"kind": kind, "at": len(self.ops), "step": self.step, **fields})

    def view(self, words: Sequence[Word]) -> Value:
        """Some words as an integer, with nothing claimed of it."""
        value = self.new_value(words, Span(0, self.largest_of(words)))
        self.record("words", value=value.id, words=value.words)
        return value

    def load(self, first: int, width: int, span: Span) -> Value:
        words = [self.emit("load", (), WORD_MAX, number=first + i)[0] for i in range(width)]
        value = self.new_value(words, span)
        self.record("input", value=value.id, words=value.words)
        return value

    def claim(self, words: Sequence[Word], span: Span, *terms: Term, **hints: int) -> Value:
        """These words equal the sum of the terms. The hints are shift, cases and branch."""
        value = self.new_value(self.padded(words, span.words), span)
        if span.signed:
            hints["signed"] = True
        self.record("equal", value=value.id, words=value.words, terms=_encode(terms), **hints)
        return value

    def claim_split(
        self, terms: Sequence[Term], bits: int, low: Sequence[Word], high: Sequence[Word], top: int
    ) -> tuple[Value, Value]:
        """The terms are low + 2^bits * high, with high <= top. If top = -1, high is a borrow."""
        lower = self.new_value(low, Span(0, min(self.largest_of(low), (1 << bits) - 1)))
        upper = self.new_value(high, Span(0, abs(top)))
        parts = {"low": (lower.id, lower.words), "high": (upper.id, upper.words)}
        self.record("split", terms=_encode(terms), bits=bits, negative=top < 0, **parts)
        return lower, upper


def _encode(terms: Sequence[Term]) -> list[tuple[int, ...]]:
    return [(coefficient, *(value.id for value in values)) for coefficient, *values in terms]
