"""Gives each reference its prediction, by id."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from asrscore.errors import InputError, first_few
from asrscore.metrics.corpus.file_names import recording_name
from asrscore.metrics.corpus.transcript import Row


@dataclass(frozen=True)
class IdMatch:
    # For each reference, the position of its prediction, or None.
    partners: list[int | None]
    # The positions of the predictions that no reference has.
    strays: list[int]
    # Says how the ids were compared, if not as they are written.
    notes: list[str]


def match_ids(references: Iterable[Any], predictions: Iterable[Any]) -> IdMatch:
    """Where all ids are known at once, they are compared in the strictest form under which they match.

    >>> match_ids(["a", "b"], ["clips/B.wav", "clips/c.wav"])
    IdMatch(partners=[None, 0], strays=[1], notes=['Ids were matched by file name.'])
    """
    reference_keys, prediction_keys, notes = _keys(list(map(str, references)), list(map(str, predictions)))
    join = IdJoin(prediction_keys)
    return IdMatch(join.partners(reference_keys), join.strays, notes)


def _keys(first: list[str], second: list[str]) -> tuple[list[str], list[str], list[str]]:
    """The ids of both sides in the form under which most of them match, with a note if that form is a loose one."""
    best: tuple[list[str], list[str], list[str]] = first, second, []
    shared = len(set(first) & set(second))
    for manner, key in (("regardless of case", _folded), ("by file name", _folded_file_name)):
        if shared == min(len(first), len(second)):
            break
        # Where some paths match in full, the others differ in their folders for a reason.
        if shared and key is _folded_file_name:
            break
        first_keys, second_keys = list(map(key, first)), list(map(key, second))
        now_shared = len(set(first_keys) & set(second_keys))
        if now_shared > shared and are_distinct(first_keys) and are_distinct(second_keys):
            best = first_keys, second_keys, [f"Ids were matched {manner}."]
            shared = now_shared
    return best


def _folded(name: str) -> str:
    """Without case, and in NFC, since macOS decomposes the accents in file names."""
    return unicodedata.normalize("NFC", name).casefold()


def _folded_file_name(name: str) -> str:
    return _folded(recording_name(name))


class IdJoin:
    """Finds each reference's prediction. References may come a batch at a time, as those of a stream do."""

    def __init__(self, prediction_ids: Iterable[Any]) -> None:
        keys = list(map(str, prediction_ids))
        if not are_distinct(keys):
            raise _repeated("predictions", keys)
        self._unclaimed = {key: position for position, key in enumerate(keys)}
        self._seen: set[str] = set()

    def partners(self, reference_ids: Iterable[Any]) -> list[int | None]:
        """The position of each one's prediction, or None. Ids are compared as text: JSON turns the key 7 into "7"."""
        keys = list(map(str, reference_ids))
        if not (are_distinct(keys) and self._seen.isdisjoint(keys)):
            raise _repeated("references", [*keys, *self._seen.intersection(keys)])
        self._seen.update(keys)
        return [self._unclaimed.pop(key, None) for key in keys]

    @property
    def strays(self) -> list[int]:
        """The positions of the predictions that no reference has had so far."""
        return list(self._unclaimed.values())


def _repeated(side: str, ids: list[str]) -> InputError:
    return InputError(
        f"The {side} have {describe_duplicates(ids)} An id that names more than one row cannot be joined. "
        "Name a unique column with id_column= (--id-column), or score one split at a time."
    )


def any_ids_match(first: Sequence[str], second: Sequence[str]) -> bool:
    return len(match_ids(first, second).strays) < len(second)


def are_distinct(ids: Sequence[str]) -> bool:
    return len(set(ids)) == len(ids)


def describe_duplicates(ids: Iterable[object], kind: str = "ids") -> str:
    repeated = [name for name, count in Counter(ids).items() if count > 1]
    return f"duplicate {kind}, {len(repeated):,} in all: {first_few(repeated)}."


def paired(reference: Row, prediction: Row) -> Row:
    """One row with both sides. The reference's metadata wins, since it is the same for every system."""
    metadata = {**prediction.metadata, **reference.metadata} if prediction.metadata else reference.metadata
    return Row(reference.id or prediction.id, reference.reference, prediction.prediction, metadata)
