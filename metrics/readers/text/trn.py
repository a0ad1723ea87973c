"""NIST sclite's trn format, and the conventions for comments and words that stm and ctm share with it.

Alternations, such as "{ a / b }", stay in the text for the scorer to resolve. Ids keep their case, though sclite
ignores it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from asrscore.errors import InputError
from asrscore.metrics.corpus.seconds import plain_seconds
from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.readers.source import Source

# sclite scores "word;tag1;tag2" and "word*" as "word", and a backslash protects a semicolon.
_NOT_SCORED = re.compile(r"\\(;)|;(?:\\;|[^\s{}/])*|(?<=\S)\*(?![^\s;])")
"""
>>> _NOT_SCORED.sub(r"\\1", "one;tag two* a*b")
'one two a*b'
"""
_MOST_SECONDS = 1e12


def read_trn(source: Source) -> list[Row]:
    """Reads lines of `words (id)`. The speaker is the id up to its first hyphen, or else its first underscore."""
    rows = []
    for line in nist_lines(source):
        words, bracket, rest = line.text.rpartition("(")
        utterance = rest[:-1].strip()
        if not (bracket and rest.endswith(")") and utterance):
            raise line.error("a trn line must end with its id in parentheses")
        speaker, separator, _ = utterance.partition("-" if "-" in utterance else "_")
        metadata = {"speaker": speaker} if separator else {}
        rows.append(Row.of_side(source.side, Transcript(without_tags(words)), utterance, metadata))
    return rows


class NistLine(NamedTuple):
    source: Source
    place: str
    text: str

    def error(self, cause: str) -> InputError:
        return self.source.error(f"{cause}, in {self.text!r:.80}", self.place)

    def seconds(self, field: str) -> float:
        """Reads one of this line's fields as a time."""
        seconds = plain_seconds(field)
        if not abs(seconds) < _MOST_SECONDS:  # NaN fails this too.
            raise self.error(f"{field!r:.30} is not a time in seconds")
        return seconds


def nist_lines(source: Source) -> Iterator[NistLine]:
    """The lines that are neither blank nor comments."""
    for number, line in enumerate(source.lines, 1):
        if (text := line.strip()) and not text.startswith(";;"):
            yield NistLine(source, f"line {number}", text)


def without_tags(words: str) -> str:
    return _NOT_SCORED.sub(r"\1", words).strip()
