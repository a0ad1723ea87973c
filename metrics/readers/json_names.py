"""What the keys of unknown JSON seem to name. A name can only lead to a refusal, or to advice."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


SPEECH = _names(
    "text transcript transcription sentence utterance word token speech content body said caption subtitle display "
    "lexical onebest utf8 w value output result hypothesis hyp prediction pred reference ref truth gold recognized "
    "response"
)
# Whatever stands under one of these is not what was said.
COMMENTARY = _names(
    "error err exception failure fault warning detail reason cause trace traceback summary summarization topic chapter "
    "entity keyword highlight sentiment translation translated prompt comment note description title partial interim "
    "phone phoneme config draft"
)
# A key that ends in one of these holds a setting or a label.
SETTINGS = _names(
    "id uuid key name type kind status state code message msg info language lang locale model engine version format "
    "url uri href link path file filename time timestamp date at created duration start end speaker label role tag "
    "confidence score data meta metadata task job channel emotion gender origin provider"
)
PARTS = _names("segment part paragraph turn sentence phrase block cue word token children")
START = _names("start begin from offset bg st s ts t0 time timestamp")

_FIELDS = {name for name in SPEECH | COMMENTARY | SETTINGS if len(name) > 1}
_WORD = re.compile(r"utf8|t[01]\b|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")


@lru_cache(maxsize=4096)
def words_in(key: str) -> tuple[str, ...]:
    """The words of a key, in lower case. Plurals are made singular.

    >>> words_in("HTTPStatusCode"), words_in("tStartMs"), words_in("named_entities"), words_in("job12")
    (('http', 'status', 'code'), ('t', 'start', 'ms'), ('named', 'entity'), ('job', '12'))
    """
    words = (word.lower() for word in _WORD.findall(key))
    return tuple(re.sub(r"(?<=..[^siu])s$", "", re.sub(r"ies$", "y", word)) for word in words) or ("",)


def is_plain(key: str) -> bool:
    """Whether it may be a field's name. One with a digit, or that is a path, is an id."""
    return not re.search(r"[\d./]", key)


def are_ids(members: Mapping[str, Any]) -> bool:
    """Tells a map of ids from the fields of a service's answer, which have usual names or values of several types.

    >>> are_ids({"utt1": "a", "job2": None}), are_ids({"yes": "a", "no": "b"}), are_ids({"errorMessage": "a"})
    (True, True, False)
    """
    plain = list(filter(is_plain, members))
    if 2 * len(plain) <= len(members):
        return True
    kinds = {type(value) for value in members.values() if value}
    if kinds == {str, list} and all(isinstance(value[0], str) for value in members.values() if value):
        kinds = {str}  # Some ids have alternatives.
    return len(kinds) < 2 and 3 * sum(words_in(key)[-1] in _FIELDS for key in plain) <= len(members)


def is_timed(keys: Iterable[str]) -> bool:
    return any({"start", "begin"}.intersection(words_in(key)) for key in keys)


def have_partials(rows: Sequence[Mapping[str, Any]]) -> bool:
    """Whether some rows are marked as a stream's partial results, and others are not.

    >>> have_partials([{"isFinal": False}, {"isFinal": True}]), have_partials([{"type": "partial"}, {"type": "a"}])
    (True, True)
    """
    for key, first in rows[0].items():
        if isinstance(first, bool) and {"final", "partial", "interim"}.intersection(words_in(key)):
            marks = {row.get(key) is True for row in rows}
        elif key in ("type", "event", "kind"):
            marks = {bool({"partial", "interim"}.intersection(words_in(str(row.get(key))))) for row in rows}
        else:
            continue
        if len(marks) > 1:
            return True
    return False
