"""What every vendor's reader gives: stretches of text, with what the vendor says about them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from asrscore.normalizers.writing import is_mostly_unspaced
from asrscore.scripts.readers.vendors.fields import Result, first_of, label, objects, seconds, text_of


class Word(NamedTuple):
    """As the vendor lists it, which may not be as its text has it."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None


@dataclass(frozen=True)
class Passage:
    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    words: Sequence[Word] = ()
    channel: str | None = None
    # Whether it follows the passage before it with no space.
    continues: bool = False
    # What the result's notes must say of how it was read.
    note: str | None = None
    # In a streaming log, a final result may come twice: the revision replaces the first one of the same turn.
    is_final: bool = True
    turn: Any = None
    is_revision: bool = False

    def __post_init__(self) -> None:
        text_of(self.text)


SOUNDS_LEFT_OUT = "sounds that the service marks as no words, such as laughter, are not scored."

# What a vendor's reader gives. None if the result is not that vendor's.
Passages = list[Passage] | None


def words_of(parent: Result, key: str, *text_keys: str, per_second: int = 1) -> list[Word]:
    """The words under `key`, for the vendors that give each a "start" and an "end"."""
    return [
        Word(
            text,
            seconds(item.get("start"), per_second),
            seconds(item.get("end"), per_second),
            label(first_of(item, "speaker", "speaker_id")),
        )
        for item in objects(parent, key) or []
        if isinstance(text := first_of(item, *text_keys), str)
    ]


def is_unspaced(text: str) -> bool:
    return not text.isascii() and is_mostly_unspaced(text)


def space_between(before: str, after: str) -> str:
    """
    >>> space_between("to", "be"), space_between("今天", "很好")
    (' ', '')
    """
    return "" if is_unspaced(before[-1:]) and is_unspaced(after[:1]) else " "


def divided(whole: Passage, parts: Iterable[Passage]) -> list[Passage]:
    """A whole text as the vendor's own parts of it. Where they differ, the text counts and the parts give times.

    >>> [(part.text, part.continues) for part in divided(Passage("a ferry"), [Passage("a fer"), Passage("ry")])]
    [('a fer', False), ('ry', True)]
    """
    parts = [part for part in parts if part.text.strip()]
    if not parts:
        return [whole]
    if "".join(whole.text.split()) != "".join("".join(part.text.split()) for part in parts):
        return [replace(whole, words=[word for part in parts for word in _as_words(part)] or whole.words)]
    places = [place for place, character in enumerate(whole.text) if not character.isspace()]
    passages, first = [], 0
    for part in parts:
        last = first + len("".join(part.text.split())) - 1
        continues = first > 0 and places[first] == places[first - 1] + 1
        text = whole.text[places[first] : places[last] + 1]
        passages.append(replace(part, text=text, continues=continues, channel=whole.channel))
        first = last + 1
    return passages


def _as_words(part: Passage) -> list[Word]:
    words = part.words or [Word(part.text, part.start, part.end)]
    return [word._replace(speaker=word.speaker or part.speaker) for word in words]
