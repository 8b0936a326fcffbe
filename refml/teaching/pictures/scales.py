"""An axis: its range, and round numbers to mark on it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from refml.errors import InputError

Span: TypeAlias = tuple[float, float]

LARGEST = 1e300
TICKS = 8  # at most, roughly
TICK_DIGITS = 6  # ticks that need more are written as differences from a round number


@dataclass(frozen=True)
class Scale:
    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    is_nominal: bool = False  # value k has the band from k − ½ to k + ½

    def share(self, x: float) -> float:
        """How far along the axis x is: from 0 to 1, or not far beyond."""
        return min(max((x - self.low) / (self.high - self.low), -50), 50)

    def value(self, share: float) -> float:
        """The inverse of `share`."""
        return self.low + share * (self.high - self.low)


def span(values: Iterable[float], padding: float = 0.06) -> Span:
    """A range that holds the values with room to spare, and is never empty."""
    numbers = list(values)
    low, high = min(numbers), max(numbers)
    if max(-low, high) > LARGEST:
        raise InputError(f"a picture cannot show numbers beyond ±{LARGEST:g}; scale the data")
    room = padding * (high - low) if high > low else max(1, abs(low) / 1000)
    room = max(room, 6 * math.ulp(max(-low, high)), 1 / LARGEST)
    return low - room, high + room


def to_same_scale(across: Span, up: Span, aspect: float, most: float = 1.8) -> tuple[Span, Span]:
    """Widen one range so that circles look round, unless by more than a factor of `most`."""
    stretch = aspect * (up[1] - up[0]) / (across[1] - across[0])
    if not 1 / most < stretch < most:
        return across, up
    return (_widened(across, stretch), up) if stretch > 1 else (across, _widened(up, 1 / stretch))


def round_numbers(low: float, high: float, whole: bool = False) -> list[Decimal]:
    """The multiples of a step of 1, 2 or 5 × 10ⁿ that lie in the range."""
    rough = max((high - low) / TICKS, 4 * math.ulp(max(-low, high)), whole)
    exponent = math.floor(math.log10(rough))
    digit = next((d for d in (1, 2, 5) if d * 10.0**exponent >= rough), 10)
    step = digit * Fraction(10) ** exponent
    first, last = math.ceil(Fraction(low) / step), math.floor(Fraction(high) / step)
    return [Decimal(f"{k * digit}e{exponent}") for k in range(first, last + 1)]


def linear(title: str, extent: Span, whole: bool = False) -> Scale:
    """An axis of numbers; of whole numbers only, if asked."""
    marks = round_numbers(*extent, whole)
    offset = Decimal(0)
    if max(len(mark.normalize().as_tuple().digits) for mark in marks) > TICK_DIGITS:
        offset = min(marks, key=lambda mark: len(mark.normalize().as_tuple().digits))
        title += f" {'−' if offset > 0 else '+'} {numeral(abs(offset))}"
    return Scale(title, *extent, [(float(mark), numeral(mark - offset)) for mark in marks])


def logarithmic(title: str, extent: Span) -> Scale:
    """An axis whose positions are base-10 logarithms."""
    low, high = min(extent[0], math.floor(extent[1]) - 1), extent[1]
    powers = map(int, round_numbers(low, high, whole=True))
    return Scale(title, low, high, [(n, numeral(Decimal(f"1e{n}"))) for n in powers])


def nominal(title: str, names: Sequence[str]) -> Scale:
    """An axis with a band for each name."""
    return Scale(title, -0.5, len(names) - 0.5, list(enumerate(names)), is_nominal=True)


def numeral(x: Decimal) -> str:
    """Every digit of the number, with an exponent if that saves a row of zeros."""
    plain, scientific = f"{x.normalize():f}", f"{x.normalize():e}".replace("e+", "e")
    is_plain = len(plain) <= max(len(scientific), 8) and x.normalize().adjusted() > -5
    return (plain if is_plain else scientific).replace("-", "−")


def rounded(x: float, within: float) -> str:
    """x, to as many digits as tell it from a number that is `within` away."""
    digits = 1 + Decimal(x).adjusted() - Decimal(within).adjusted()
    return numeral(Decimal(f"{x:.{min(max(digits, 3), 17)}g}"))


def _widened(extent: Span, factor: float) -> Span:
    extra = (factor - 1) * (extent[1] - extent[0]) / 2
    return extent[0] - extra, extent[1] + extra
