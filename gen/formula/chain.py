"""Addition chains, for powers and inversion."""

from functools import cache
from typing import NamedTuple


class Link(NamedTuple):
    """Square the power `base` this many times, then multiply by the power `factor` unless 0."""

    base: int
    squarings: int
    factor: int

    @property
    def exponent(self) -> int:
        return (self.base << self.squarings) + self.factor


@cache
def addition_chain(exponent: int) -> tuple[Link, ...]:
    """The cheapest of several chains from 1 to a positive exponent."""
    candidates = [_by_windows(exponent, width, runs) for width in range(1, 7) for runs in (0, 1)]
    return min(candidates, key=lambda c: sum(4 * x.squarings + 5 * bool(x.factor) for x in c))


def _by_windows(exponent: int, width: int, use_runs: int) -> tuple[Link, ...]:
    """Sliding windows. With `use_runs`, a leading run of ones is built by doubling its length,
    and the shorter runs made on the way serve as windows too."""
    bits = f"{exponent:b}"
    links: dict[int, Link] = {}

    def ones(length: int) -> int:
        power = (1 << length) - 1
        if length > 1 and power not in links:
            part = 1 if length & 1 else length // 2
            links[power] = Link(ones(length - part), part, ones(part))
        return power

    def odd(power: int) -> int:
        if power > 1 and power not in links:
            links.setdefault(2, Link(1, 1, 0))
            links[power] = Link(odd(power - 2), 0, 2)
        return power

    def run_at(start: int) -> int:
        return (bits + "0").index("0", start) - start

    def window_at(start: int) -> tuple[int, int]:
        short = bits[start : start + width].rstrip("0")
        for length in range(run_at(start), len(short), -1):
            if (1 << length) - 1 in links:
                return (1 << length) - 1, length
        return odd(int(short, 2)), len(short)

    power, done = (ones(run_at(0)), run_at(0)) if use_runs else window_at(0)
    while done < len(bits):
        start = bits.find("1", done)
        factor, length = window_at(start) if start >= 0 else (0, 0)
        end = start + length if start >= 0 else len(bits)
        link = Link(power, end - done, factor)
        power, done = link.exponent, end
        links.setdefault(power, link)
    return tuple(links.values())
