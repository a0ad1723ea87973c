"""The cardinals of Hausa."""

from collections.abc import Iterator

from asrscore.normalizers.engine.readings import each, lazy, say
from asrscore.normalizers.languages.african_numbers import largest_scale, runs_together

_ONES = ("sifili|sifiri", "ɗaya", "biyu", "uku", "huɗu", "biyar", "shida|shidda", "bakwai", "takwas", "tara")
_TENS = (
    *("", "goma", "ashirin", "talatin", "arba'in", "hamsin", "sittin"),
    *("saba'in|sab'in", "tamanin", "casa'in|tis'in|tasa'in"),
)
_SCALES = {100: "ɗari", 1000: "dubu", 10**6: "miliyan", 10**9: "biliyan", 10**12: "tiriliyan"}
_OLDER_NAMES = {200: "metan|metin", 1000: "alif|zambar"}


@lazy
def _cardinal(number: int) -> Iterator[str]:
    if number < 10:
        yield from each(_ONES[number])
    elif number < 100:
        tens, ones = divmod(number, 10)
        lead = "goma sha|sha|goma da" if tens == 1 else say(_TENS[tens], "da")
        if ones:
            yield from say(lead, _ONES[ones])
        else:
            yield from each(_TENS[tens])
        if ones > 7:  # Counted down from the next ten: 19 is "twenty, one there is not".
            yield from say(_cardinal(10 * tens + 10), _ONES[10 - ones], "babu")
    else:
        multiplier, scale, rest = largest_scale(_SCALES, number)
        # "Guda" marks what follows as units.
        joiner = "da guda" if runs_together(multiplier, rest) else "da"
        tail = say(joiner, _cardinal(rest)) if rest else ""
        yield from say(scale, "ɗaya|" if multiplier == 1 else _cardinal(multiplier), tail)
        yield from say(_OLDER_NAMES.get(number - rest, ()), tail)


RULE_SETS = {"cardinal": _cardinal}
