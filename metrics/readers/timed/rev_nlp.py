"""Rev's .nlp files, in which Earnings-21 and Earnings-22 are published: a token a line, with bars between fields.

Two fields tag entities. `tags` has entries such as "0:YEAR", for numbers in digits. `wer_tags` has only ids, for names
too, and the file NAME.wer_tag.json gives the class of each id.
"""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from asrscore.errors import InputError
from asrscore.metrics.corpus.seconds import plain_seconds
from asrscore.metrics.corpus.transcript import Confidence, Row, Segment, Tags, TimedWord, Transcript
from asrscore.metrics.readers.segments import mended_times, whole_file_row
from asrscore.metrics.readers.source import STANDARD_INPUT, Source
from asrscore.normalizers.entities.detection import NAME, Entity

CLASS_FILE_ENDING = ".wer_tag.json"
# If a token has several classes, the first here counts. Other classes, such as CONTRACTION, are not entities.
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


class _Tag(NamedTuple):
    id: str
    kind: str


class _Token(NamedTuple):
    # The token with its punctuation.
    text: str
    speaker: str | None
    word: TimedWord | None
    tag: _Tag | None
    # Where the token itself stands in `text`.
    span: tuple[int, int]
    confidence: float | None


def is_nlp(source: Source) -> bool:
    return _field_names(source)[:2] == ["token", "speaker"]


def read_nlp(source: Source) -> list[Row]:
    """Gives one recording, with a segment for each turn."""
    if not is_nlp(source):
        raise source.error("an nlp file begins with a header such as token|speaker|ts|endTs|punctuation.")
    classes = _read_classes(source) if source.side == "reference" else {}
    tokens = list(_tokens(source, classes))
    is_tagged = any(token.tag for token in tokens)
    segments = []
    for _, group in groupby(tokens, lambda token: token.speaker):
        turn = list(group)
        segment = _segment(turn)
        if is_tagged:
            segment = replace(segment, tags=Tags(_entities(segment.text, turn), cover_names=bool(classes)))
        segments.append(segment)
    return [whole_file_row(source, Transcript.of(segments))]


def _field_names(source: Source) -> list[str]:
    header = next((line for line in source.lines if line.strip()), "")
    return [name.strip() for name in header[:1000].lower().split("|")]


def _read_classes(source: Source) -> dict[str, str]:
    """The class of each tag's id. It is empty if the file of classes is absent or unreadable."""
    path = _class_file(source)
    if path is None:
        return {}
    try:
        entries = json.loads(replace(source, path=str(path)).text)
        return {id: str(entry["entity_type"]) for id, entry in entries.items()}
    except (InputError, ValueError, AttributeError, KeyError, TypeError, RecursionError):
        source.warn(f'{path.name} was left out: it is not JSON such as {{"0": {{"entity_type": "ORG"}}}}.')
        return {}


def _class_file(source: Source) -> Path | None:
    """Looks beside the .nlp file, then in a folder wer_tags beside it, then in one beside its folder."""
    if source.path == STANDARD_INPUT:
        return None
    path = Path(source.path).absolute()
    name = Path(path.name.removesuffix(".gz")).stem + CLASS_FILE_ENDING
    folders = path.parent, path.parent / "wer_tags", path.parent.parent / "wer_tags"
    return next((folder / name for folder in folders if (folder / name).is_file()), None)


def _tokens(source: Source, classes: Mapping[str, str]) -> Iterator[_Token]:
    names = _field_names(source)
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
        tag = _tag(fields, classes) if fields["token"] else None
        confidence = plain_seconds(fields["confidence"]) if fields["token"] and fields.get("confidence") else None
        yield _Token(text, fields["speaker"] or None, word, tag, span, confidence)


def _seconds(field: str | None, source: Source, line: int) -> float | None:
    if not field:
        return None
    seconds = plain_seconds(field)
    if not math.isfinite(seconds):
        raise source.error(f"{field!r:.30} is not a time in seconds.", f"line {line}")
    return seconds


def _tag(fields: Mapping[str, str], classes: Mapping[str, str]) -> _Tag | None:
    entries = _ENTRY.findall(f"{fields.get('tags', '')} {fields.get('wer_tags', '')}")
    ids = {label or classes.get(id): id for id, label in entries}
    return next((_Tag(ids[label], kind) for label, kind in _KINDS.items() if label in ids), None) if ids else None


def _segment(tokens: list[_Token]) -> Segment:
    speaker = tokens[0].speaker
    text = " ".join(token.text for token in tokens if token.text)
    words = tuple(token.word for token in tokens if token.word and token.word.text)
    start, end = min((word.start for word in words), default=None), max((word.end for word in words), default=None)
    confidences = (Confidence(*span, own.confidence) for span, own in _placed(tokens) if own.confidence is not None)
    return Segment(text, speaker, start, end, words, confidences=tuple(confidences))


def _entities(text: str, tokens: list[_Token]) -> tuple[Entity, ...]:
    """Joins a turn's tagged tokens into entities. "$20" and "billion" often have a tag each, but are one amount."""
    entities: list[Entity] = []
    previous = None
    tagged = ((span, token.tag) for span, token in _placed(tokens) if token.tag)
    for (start, end), tag in tagged:
        gap = text[entities[-1].end : start] if entities else ""
        goes_on = gap == " " and (entities[-1].kind, tag.kind) in ((tag.kind, tag.kind), ("money", "number"))
        if goes_on or (tag == previous and not any(map(str.isalnum, gap))):
            entities[-1] = entities[-1]._replace(end=end)
        else:
            entities.append(Entity(start, end, tag.kind))
        previous = tag
    return tuple(entities)


def _placed(tokens: list[_Token]) -> Iterator[tuple[tuple[int, int], _Token]]:
    """Each token, with its start and its end in the text of its turn."""
    offset = 0
    for token in filter(lambda token: token.text, tokens):
        yield (offset + token.span[0], offset + token.span[1]), token
        offset += len(token.text) + 1
