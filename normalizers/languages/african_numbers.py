"""Number grammar that Hausa, Swahili and Yoruba have in common."""

from collections.abc import Mapping


def largest_scale(scales: Mapping[int, str], number: int) -> tuple[int, str, int]:
    """Divides a number by the largest scale that fits. Returns the multiplier, the scale's words and the rest.

    >>> largest_scale({100: "mia", 1000: "elfu"}, 2500)
    (2, 'elfu', 500)
    """
    size = max(size for size in scales if size <= number)
    return number // size, scales[size], number % size


def runs_together(multiplier: int, rest: int) -> bool:
    """Tells whether "thousand twenty and five" is likelier to be 25,000 than the 20,005 that is meant.

    Such a number keeps only the readings that tell it apart, so that no error is hidden.
    """
    return any(multiplier % size == 0 and 0 < rest < size for size in (10, 100))
