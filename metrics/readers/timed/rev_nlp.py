"""Rev's .nlp files, in which Earnings-21 and Earnings-22 are published: a token a line, with bars between fields."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from asrscore.errors import InputError
from asrscore.metrics.corpus.transcript import Row, Segment, Tags, TimedWord, Transcript
from asrscore.metrics.readers.segments import mended_times, whole_file_row
from asrscore.metrics.readers.source import STANDARD_INPUT, Source
from asrscore.normalizers.entities.detection import NAME, Entity

# --- from scripts.readers.rev_tags: The entity tags of Rev's .nlp files.
#
# The field `tags` has entries such as "0:YEAR", for numbers in digits. The field `wer_tags` has ids, for names too, and
# NAME.wer_tag.json has their classes.

CLASS_FILE_ENDING = ".wer_tag.json"
# Of a token's several classes, the first here counts. Others, such as CONTRACTION, are no entities.
_KINDS = {
    "MONEY": "money",
    "PERCENT": "percent",
    "QUANTITY": "quantity",
    "TIME": "time",
    **dict.fromkeys(("DATE", "YEAR"), "date"),
    **dict.fromkeys(("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP", "PRODUCT", "EVENT", "LAW", "WORK_OF_ART"), NAME),
    **dict.fromkeys(("CARDINAL", "ORDINAL", "RANGE"), "number"),
}
_ENTRY = re.compile(r"(\w+)(?::(\w+))?")


class Tag(NamedTuple):
    id: str
    kind: str


@dataclass(frozen=True)
class Tagger:
    # By id. Empty if the file that has them was not found.
    classes: Mapping[str, str]

    @classmethod
    def of(cls, source: Source) -> "Tagger":
        path = _class_file(source)
        if path is None:
            return cls({})
        try:
            entries = json.loads(replace(source, path=str(path)).text)
            return cls({id: str(entry["entity_type"]) for id, entry in entries.items()})
        except (InputError, ValueError, AttributeError, KeyError, TypeError, RecursionError):
            source.warn(f'{path.name} was left out: it is not JSON such as {{"0": {{"entity_type": "ORG"}}}}.')
            return cls({})

    def tag(self, fields: Mapping[str, str]) -> Tag | None:
        entries = _ENTRY.findall(f"{fields.get('tags', '')} {fields.get('wer_tags', '')}")
        ids = {label or self.classes.get(id): id for id, label in entries}
        return next((Tag(ids[label], kind) for label, kind in _KINDS.items() if label in ids), None) if ids else None

    def tags(self, text: str, tokens: Iterable[tuple[int, int, Tag]]) -> Tags:
        """Joins tagged tokens, given with their spans in the text. "$20" and "billion" often have a tag each."""
        entities: list[Entity] = []
        previous = None
        for start, end, tag in tokens:
            gap = text[entities[-1].end : start] if entities else ""
            goes_on = gap == " " and (entities[-1].kind, tag.kind) in ((tag.kind, tag.kind), ("money", "number"))
            if goes_on or (tag == previous and not any(map(str.isalnum, gap))):
                entities[-1] = entities[-1]._replace(end=end)
            else:
                entities.append(Entity(start, end, tag.kind))
            previous = tag
        return Tags(tuple(entities), cover_names=bool(self.classes))


def _class_file(source: Source) -> Path | None:
    """Beside the file, or in a folder wer_tags beside it or beside its folder."""
    if source.path == STANDARD_INPUT:
        return None
    path = Path(source.path).absolute()
    name = Path(path.name.removesuffix(".gz")).stem + CLASS_FILE_ENDING
    folders = path.parent, path.parent / "wer_tags", path.parent.parent / "wer_tags"
    return next((folder / name for folder in folders if (folder / name).is_file()), None)


# --- from scripts.readers.rev_nlp: Rev's .nlp files, in which Earnings-21 and Earnings-22 are published: a token a line, with bars between fields.


class _Token(NamedTuple):
    # With its punctuation.
    text: str
    speaker: str | None
    word: TimedWord | None
    tag: Tag | None
    # Where it stands in `text`, without its punctuation.
    span: tuple[int, int]


def is_nlp(source: Source) -> bool:
    return _names(source)[:2] == ["token", "speaker"]


def read_nlp(source: Source) -> list[Row]:
    """One recording, with a segment for each turn."""
    if not is_nlp(source):
        raise source.error("an nlp file begins with a header such as token|speaker|ts|endTs|punctuation.")
    tagger = Tagger.of(source) if source.side == "reference" else Tagger({})
    tokens = list(_tokens(source, tagger))
    turns = [list(own) for _, own in groupby(tokens, lambda token: token.speaker)]
    segments = list(map(_turn, turns))
    if any(token.tag for token in tokens):
        tags = (tagger.tags(segment.text, _tagged(turn)) for segment, turn in zip(segments, turns, strict=True))
        segments = [replace(segment, tags=own) for segment, own in zip(segments, tags, strict=True)]
    return [whole_file_row(source, Transcript.of(segments))]


def _names(source: Source) -> list[str]:
    header = next((line for line in source.lines if line.strip()), "")
    return [name.strip() for name in header[:1000].lower().split("|")]


def _tokens(source: Source, tagger: Tagger) -> Iterator[_Token]:
    names = _names(source)
    for number, line in enumerate(source.lines, 1):
        cells = [cell.strip() for cell in line.split("|")]
        if not any(cells) or line.lower().replace(" ", "").startswith("token|speaker|"):
            continue
        if len(cells) != len(names):
            raise source.error(f"it has {len(cells)} fields, and the header has {len(names)}.", f"line {number}")
        fields = dict(zip(names, cells, strict=True))
        start, end = (_seconds(fields.get(name), source, number) for name in ("ts", "endts"))
        start, end = mended_times(source, start, end, f"line {number}")
        word = None if start is None else TimedWord(fields["token"], start, start if end is None else end)
        before = fields.get("prepunctuation", "")
        text = before + fields["token"] + fields.get("punctuation", "")
        span = len(before), len(before) + len(fields["token"])
        yield _Token(text, fields["speaker"] or None, word, tagger.tag(fields) if fields["token"] else None, span)


def _seconds(field: str | None, source: Source, line: int) -> float | None:
    if not field:
        return None
    try:
        seconds = float(field)
    except ValueError:
        seconds = math.nan
    if not math.isfinite(seconds):
        raise source.error(f"{field!r:.30} is not a time in seconds.", f"line {line}")
    return seconds


def _tagged(tokens: list[_Token]) -> Iterator[tuple[int, int, Tag]]:
    """With their spans in the text of their turn."""
    offset = 0
    for token in filter(lambda token: token.text, tokens):
        if token.tag:
            yield offset + token.span[0], offset + token.span[1], token.tag
        offset += len(token.text) + 1


def _turn(tokens: list[_Token]) -> Segment:
    speaker = tokens[0].speaker
    text = " ".join(token.text for token in tokens if token.text)
    words = tuple(token.word for token in tokens if token.word and token.word.text)
    if not words:
        return Segment(text, speaker)
    return Segment(text, speaker, min(word.start for word in words), max(word.end for word in words), words)
