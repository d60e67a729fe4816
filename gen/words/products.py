"""Multiplication of words by words. Results are exact modulo 2^(64 * width)."""

from collections.abc import Sequence

from ..field.span import WORD, WORD_MAX, Span
from .emitter import Emitter
from .program import Word

# A row of fewer products multiplies first and adds afterwards, which schedules more freely.
SHORTEST_INTERLEAVED_ROW = 3


def multiply(
    out: Emitter, xs: Sequence[Word], ys: Sequence[Word], width: int, addend: Sequence[Word] = ()
) -> list[Word]:
    """addend + xs * ys, with one row for each word of xs."""
    if len(xs) == len(ys) == 2:
        products = [(i + j, x, y) for i, x in enumerate(xs) for j, y in enumerate(ys)]
        return _sum_columns(out, products, addend, width)[0]
    total = list(addend)
    for i, x in enumerate(xs[:width]):
        if x != out.zero:
            total = out.padded(total, i) + row(out, total[i:], x, ys, width - i)
    return total


def square(out: Emitter, xs: Sequence[Word], width: int) -> list[Word]:
    if len(xs) == 1:
        return multiply(out, xs, xs, width)
    if len(xs) == 2 and 2 * out.largest[xs[1]] <= WORD_MAX:
        twice = out.add(xs[1], xs[1])[1]
        products = [(0, xs[0], xs[0]), (1, xs[0], twice), (2, xs[1], xs[1])]
        return _sum_columns(out, products, (), width)[0]
    cross: list[Word] = []
    for i, x in enumerate(xs[:-1]):
        at = 2 * i + 1
        cross = out.padded(cross, at) + row(out, cross[at:], x, xs[i + 1 :], width - at)
    cross = out.padded(cross, width)
    if len(xs) == 2:
        diagonal = [half for x in xs for half in reversed(out.mul(x, x))]
        return out.chain("add", out.chain("add", diagonal, cross, width)[0], cross, width)[0]
    # One carry chain doubles the cross products while the other adds the squares.
    doubling, adding = out.emit("clear", (), 0, 0)
    words = []
    for position, word in enumerate(cross):
        if position % 2 == 0:
            high, low = out.mul(xs[position // 2], xs[position // 2])
        if position:
            doubling, word = out.add(word, word, doubling)
            adding, word = out.add(word, high if position % 2 else low, adding)
        words.append(word if position else low)
    return words


def row(
    out: Emitter,
    addend: Sequence[Word],
    x: Word,
    ys: Sequence[Word],
    limit: int,
    carry: Word | None = None,
) -> list[Word]:
    """addend + x * ys + carry in at most `limit` words. Only a short row can take a carry."""
    exact = Span(
        0, out.largest_of(addend) + out.largest[x] * out.largest_of(ys) + (carry is not None)
    )
    width = limit if carry is not None else min(exact.words, limit)
    products = [(j, x, y) for j, y in enumerate(ys[:width]) if y != out.zero]
    if len(products) < SHORTEST_INTERLEAVED_ROW:
        words, dropped = _sum_columns(out, products, addend, width, carry)
    else:
        words, dropped = _interleave(out, x, out.padded(ys, width), out.padded(addend, width))
    if dropped and width < limit:
        # The proof of the whole product needs to know that what was dropped is zero.
        out.claim(words, exact, (1, out.view(addend)), (1, out.view([x]), out.view(ys)))
    return words


def _shortcut(out: Emitter, x: Word, y: Word) -> tuple[Word, Word] | None:
    """The halves of a product by 0, 1 or another power of two."""
    for factor, other in ((y, x), (x, y)):
        number = out.constants.get(factor)
        if number in (0, 1):
            return out.zero, other if number else out.zero
    number = out.constants.get(y)
    if number is None or number & (number - 1):
        return None
    bits = number.bit_length() - 1
    return out.shr(x, WORD - bits) if out.largest[x] >> (WORD - bits) else out.zero, out.shl(
        x, bits
    )


def _sum_columns(
    out: Emitter,
    products: Sequence[tuple[int, Word, Word]],
    addend: Sequence[Word],
    width: int,
    carry: Word | None = None,
) -> tuple[list[Word], bool]:
    """Add up products placed at their columns. Also says whether anything fell off the top."""
    columns = [[word] if word != out.zero else [] for word in out.padded(addend, width)] + [[]]
    for position, x, y in products:
        # Shifts would clobber a waiting carry.
        high, low = (carry is None and _shortcut(out, x, y)) or out.mul(x, y)
        columns[position] += [low] if low != out.zero else []
        columns[position + 1] += [high] if out.largest[high] else []
    dropped = bool(columns.pop())
    while carry is not None or any(len(column) > 1 for column in columns):
        for column in columns:
            if carry is not None:
                # The smallest two are the likeliest to end the chain.
                column.sort(key=lambda word: out.largest[word] >> (WORD - 1))
            if carry is not None or len(column) > 1:
                first, second = out.padded(column, 2)
                carry, total = out.add(first, second, carry)
                column[:] = [total, *column[2:]]
                carry = carry if out.largest[carry] else None
        dropped, carry = dropped or carry is not None, None
    return [column[0] if column else out.zero for column in columns], dropped


def _interleave(
    out: Emitter, x: Word, ys: Sequence[Word], addend: Sequence[Word]
) -> tuple[list[Word], bool]:
    """A long row: each product is added as it is made, on two carry chains if it takes two."""
    early = [_shortcut(out, x, y) for y in ys]
    two_chains = any(word != out.zero for word in addend)
    carries: list[Word | None] = [*out.emit("clear", (), 0, 0)] if two_chains else [None]
    words, waiting = [], out.zero
    for y, halves, word in zip(ys, early, addend, strict=True):
        high, low = halves or out.mul(x, y)
        total, *rest = out.padded([w for w in (word, waiting, low) if w != out.zero], 3)
        for lane, (carry, term) in enumerate(zip(carries, rest, strict=False)):
            if term != out.zero or (carry is not None and out.largest[carry]):
                carries[lane], total = out.add(total, term, carry)
        words.append(total)
        waiting = high
    return words, any(word is not None and out.largest[word] for word in (waiting, *carries))
