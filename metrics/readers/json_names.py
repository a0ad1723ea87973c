"""What the keys of unknown JSON seem to name. A name can only lead to a refusal, or to advice."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice, pairwise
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
    "phone phoneme config draft thought thinking reasoning"
)
# A key that ends in one of these holds a setting or a label.
SETTINGS = _names(
    "id uuid key name type kind status state code message msg info language lang locale model engine version format "
    "url uri href link path file filename time timestamp date at created duration start end speaker label role tag "
    "confidence score data meta metadata task job channel emotion gender origin provider"
)
PARTS = _names("segment part paragraph turn sentence phrase block cue word token children")
START = _names("start begin from offset bg st s ts t0 time timestamp")

# So many characters show whether two texts are alike.
_COMPARED = 200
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
    firsts = [value[0] for value in members.values() if value and isinstance(value, list)]
    if any(isinstance(first, dict) and "words" not in first for first in firsts):  # These are no SegLST segments.
        return False
    kinds = {type(value) for value in members.values() if value}
    if kinds == {str, list} and all(isinstance(value[0], str) for value in members.values() if value):
        kinds = {str}  # Some ids have alternatives.
    return len(kinds) < 2 and 3 * sum(words_in(key)[-1] in _FIELDS for key in plain) <= len(members)


def is_timed(keys: Iterable[str]) -> bool:
    return any({"start", "begin"}.intersection(words_in(key)) for key in keys)


def are_running_numbers(ids: Iterable[Any]) -> bool:
    """Whether these only count their items, as those of one recording's segments do.

    >>> are_running_numbers([0, 1, 2]), are_running_numbers(["2", "1"]), are_running_numbers(["u1", "u2"])
    (True, False, False)
    """
    names = list(map(str, ids))
    are_numbers = all(name.isdecimal() and len(name) < 10 for name in names)
    return are_numbers and all(int(later) == int(earlier) + 1 for earlier, later in pairwise(names))


def are_ranked(name: str, items: list[Any]) -> bool:
    """Whether the list of this name is an N-best list: like texts that have a score or a rank, and no time or id."""
    if not items or not all(isinstance(item, dict) for item in items[:2]):
        return False
    is_numbered = "id" in items[0] and are_running_numbers(item.get("id") for item in items[:2])
    names = {word for key in items[0] if not (is_numbered and key == "id") for word in words_in(key)}
    if names & (START | {"id", "file", "audio"}):
        return False
    if name == "hypotheses" and not is_numbered:
        return True
    if len(items) == 1 or not (name == "hypotheses" or (names & {"confidence", "score", "conf"} and not is_numbered)):
        return False
    one, other = (" ".join(islice(_strings(item), _COMPARED))[:_COMPARED] for item in items[:2])
    return SequenceMatcher(None, one, other, autojunk=False).ratio() > 0.7


def _strings(value: Any, depth: int = 3) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict) and depth:
        for member in value.values() if isinstance(value, dict) else value:
            yield from _strings(member, depth - 1)


def have_partials(rows: Sequence[Mapping[str, Any]]) -> bool:
    """Whether some rows are marked as a stream's partial results, and others are not. Ask only if it is no known log.

    >>> have_partials([{"isFinal": False}, {"isFinal": True}]), have_partials([{"type": "partial"}, {"type": "a"}])
    (True, True)
    """
    for key, value in {key: value for row in rows for key, value in row.items()}.items():
        if isinstance(value, bool) and {"final", "partial", "interim"}.intersection(words_in(key)):
            marks = {row.get(key) is True for row in rows}
        elif key in ("type", "event", "kind"):
            marks = {bool({"partial", "interim"}.intersection(words_in(str(row.get(key))))) for row in rows}
        else:
            continue
        if len(marks) > 1:
            return True
    return False
