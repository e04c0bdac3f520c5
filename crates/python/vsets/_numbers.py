"""Exact numbers of any length."""

import math
import numbers
from fractions import Fraction
from typing import NamedTuple, TypeAlias, cast

Exact: TypeAlias = int | Fraction

_MAX_SHOWN_BITS = 200


@numbers.Rational.register
class _Reduced(NamedTuple):
    numerator: int
    denominator: int


def fraction(numerator: int, denominator: int) -> Fraction:
    """A fraction that is already in lowest terms. Checking that would take quadratic time."""
    return Fraction(cast(Fraction, _Reduced(numerator, denominator)))


def log10(value: Exact) -> float:
    """The logarithm of the size of a number other than zero, however long."""
    return math.log10(abs(value.numerator)) - math.log10(value.denominator)


def shown(value: Exact) -> str:
    """All the digits, or the first few if they are many. Python refuses to print thousands."""
    if max(value.numerator.bit_length(), value.denominator.bit_length()) <= _MAX_SHOWN_BITS:
        return str(value)
    exponent, rest = divmod(log10(value), 1)
    mantissa, carry = f"{10**rest:.5e}".split("e")
    return f"about {'-' if value < 0 else ''}{mantissa}e{int(exponent) + int(carry)}"
