"""The cardinals of Swahili."""

from collections.abc import Iterator

from asrscore.normalizers.engine.readings import Choices, each, lazy, say
from asrscore.normalizers.languages.african_numbers import largest_scale, runs_together

_ONES = ("sifuri|sufuri", "moja", "mbili", "tatu", "nne", "tano", "sita", "saba", "nane", "tisa")
_TENS = (
    *("", "kumi", "ishirini", "thelathini|thalathini", "arobaini|arubaini"),
    *("hamsini", "sitini", "sabini", "themanini|thamanini", "tisini"),
)
_SCALES = {100: "mia", 1000: "elfu", 10**6: "milioni", 10**9: "bilioni", 10**12: "trilioni"}
_LAKH = 100_000
# The last digit agrees with the class of its noun. Six, seven and nine never do.
_AGREEING = {
    "moja": "mmoja|kimoja",
    "mbili": "wawili|miwili|mawili|viwili|pawili|kuwili",
    **{word: f"wa{word}|mi{word}|ma{word}|vi{word}|pa{word}" for word in ("tatu", "nne", "tano", "nane")},
}


@lazy
def _counting(number: int, leads: bool = True) -> Iterator[str]:
    if number < 10:
        yield from each(_ONES[number])
    elif number < 100:
        yield from say(_TENS[number // 10], say("na", _ONES[number % 10]) if number % 10 else "")
    else:
        if _LAKH <= number < 10 * _LAKH:
            yield from say("laki", _ONES[number // _LAKH], _added(number % _LAKH))
        multiplier, scale, rest = largest_scale(_SCALES, number)
        unclear = runs_together(multiplier, rest)
        if not unclear:
            yield from say(scale, _counting(multiplier), _added(rest))
        # After another scale word, a multiplier that came first would seem to belong to that one.
        if number >= 1000 and (leads or unclear):
            yield from say(_counting(multiplier), scale, _added(rest))


def _added(rest: int) -> Choices:
    """Reads what follows a scale word. "Na" is usual before the last term, and optional before the others."""
    if not rest:
        return ""
    is_last_term = len(str(rest).strip("0")) == 1
    if not is_last_term:
        joiner = "|na"
    elif rest < 100:
        joiner = "na"
    else:
        joiner = "na|"
    return say(joiner, _counting(rest, leads=False))


@lazy
def _cardinal(number: int) -> Iterator[str]:
    for words in _counting(number):
        yield words
        *head, last = words.split()
        if number % 10 and last in _AGREEING:
            yield from say([" ".join(head)], _AGREEING[last])
    if number in (100, 1000):
        yield _SCALES[number]


RULE_SETS = {"cardinal": _cardinal, "counting": _counting}
