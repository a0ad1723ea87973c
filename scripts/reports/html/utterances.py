"""The utterances that a page carries for its script to show, within a bound on the page's size."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from asrscore.metrics.analysis.row_selection import worst_rows
from asrscore.metrics.analysis.word_errors import CATEGORIES
from asrscore.metrics.corpus.corpus import is_missing
from asrscore.metrics.corpus.timeline import Turn, turns_of
from asrscore.metrics.corpus.transcript import Transcript
from asrscore.metrics.scoring.positions import Place
from asrscore.metrics.scoring.scored_rows import ScoredRows, row_name
from asrscore.scripts.reports.html.alignments import alignment, label, raw, script_offsets, transcripts
from asrscore.scripts.reports.html.parts import Link, in_words, plural

# Of all the utterances in a page, which then still fits in an email.
MAX_BYTES = 6_000_000
MAX_ROWS = 10_000
_MAX_METADATA = 12
# These come first: the very worst rows, then a few for each link, so that it leads somewhere.
_WORST = 20
_ROWS_PER_LINK = 3
# A long reference is shown in passages: its turns, which are cut further where they have more characters than this.
_LONG = 800
_PASSAGE = re.compile(r".{300,600}?(?:[.?!…؟।]\s+|[。？！])|.{300,400}\s|.{400}", re.DOTALL)
"""A passage. It ends with a sentence if one is near, or else with a word.

>>> [len(_PASSAGE.match(text)[0]) for text in ("so it is. " * 99, "abc " * 999, "好" * 999)]
[310, 400, 400]
"""


@dataclass(frozen=True)
class Utterances:
    json: str
    # Says which rows are not in the page, if any.
    left_out: str


def utterances(
    systems: Mapping[str, ScoredRows], level: str, links: Sequence[Link], folder: Path, share: float = 1
) -> Utterances:
    """`folder` is the page's, and `share` the part of its room that these rows may take."""
    first = next(iter(systems.values()))
    kept: dict[int, str] = {}
    room = MAX_BYTES * share
    is_categorized = any(link.category for link in links)
    places = _places_by_row(links)
    for row in _by_interest(systems, level, links):
        if row not in kept:
            written = _json(_row(systems, row, level, folder, is_categorized) | _places(systems, links, places[row]))
            room -= len(written.encode())
            if kept and (room < 0 or len(kept) >= MAX_ROWS * share):
                break
            kept[row] = written
    about = {
        "level": level,
        "systems": [label(name) for name in systems],
        "total": len(first),
        "categories": list(map(in_words, CATEGORIES)),
        "links": [_link(link, kept, len(first)) for link in links],
    }
    written = f'{{"about":{_json(about)},"rows":[{",".join(kept.values())}]}}'
    return Utterances(written, _left_out(systems, level, list(kept)))


def _by_interest(systems: Mapping[str, ScoredRows], level: str, links: Sequence[Link]) -> Iterator[int]:
    """Yields every row at least once, the most telling first. Systems take turns to name their next worst."""
    turns = zip_longest(*(worst_rows(scored, level, MAX_ROWS) for scored in systems.values()))
    worst = [row for turn in turns for row in turn if row is not None]
    linked = (row for link in links for row in link.rows[:_ROWS_PER_LINK])
    return chain(worst[:_WORST], linked, worst, range(len(next(iter(systems.values())))))


def _left_out(systems: Mapping[str, ScoredRows], level: str, kept: list[int]) -> str:
    errors = np.delete(np.max([scored.row_errors(level) for scored in systems.values()], axis=0), kept)
    if not len(errors):
        return ""
    faulty = int(np.count_nonzero(errors))
    kinds = [f"{len(errors) - faulty:,} without errors"] if faulty < len(errors) else []
    kinds += [f"{faulty:,} with at most {plural(int(errors.max()), 'error')} each"] if faulty else []
    return (
        f"To stay small, this page holds {len(kept):,} of the {len(kept) + len(errors):,} utterances: the worst, and "
        f"examples for the tables above. It leaves out {' and '.join(kinds)}. The scores count them all, and "
        "asrscore score --per-utterance writes them all."
    )


def _row(systems: Mapping[str, ScoredRows], row: int, level: str, folder: Path, is_categorized: bool) -> dict[str, Any]:
    first = next(iter(systems.values()))
    metadata = {name: column[row] for name, column in first.metadata.items() if not is_missing(column[row])}
    named = [(label(name), label(_rounded(value))) for name, value in metadata.items() if name != "audio"]
    reference = transcripts(first, row)[0] if first.kept_texts else Transcript()
    passages = _passages_of(reference)
    speakers = [label(passage.speaker or "") for passage in passages]
    return {
        "row": row,
        "id": label(row_name(first, row)),
        "metadata": named[:_MAX_METADATA],
        **({"audio": audio} if (audio := _audio(metadata, folder)) else {}),
        **({"reference": raw(reference.text)} if first.kept_texts else {}),
        **({"speakers": speakers} if any(speakers) else {}),
        "outputs": [_output(scored, row, level, reference, passages, is_categorized) for scored in systems.values()],
    }


def _places_by_row(links: Sequence[Link]) -> dict[int, dict[int, list[Place]]]:
    """For each row, its places by their link's position. They go with the row, and so count towards the bound."""
    by_row: dict[int, dict[int, list[Place]]] = defaultdict(lambda: defaultdict(list))
    for number, link in enumerate(links):
        for place in link.places:
            by_row[place.row][number].append(place)
    return by_row


def _places(
    systems: Mapping[str, ScoredRows], links: Sequence[Link], by_link: Mapping[int, list[Place]]
) -> dict[str, Any]:
    """One row's places, each as its two spans in the script's offsets, and its label if it has one."""
    offsets: dict[str, list[Callable[[int], int]]] = {}
    written = defaultdict(list)
    for number, places in by_link.items():
        system = links[number].system or next(iter(systems))
        for row, *spans, note in places:
            if system not in offsets:
                offsets[system] = [script_offsets(side.text) for side in transcripts(systems[system], row)]
            moved = [span and list(map(offset, span)) for span, offset in zip(spans, offsets[system], strict=True)]
            written[number].append([*moved, label(note)] if note else moved)
    return {"places": written} if written else {}


def _passages_of(reference: Transcript) -> list[Turn]:
    """There is at least one passage. The parts of a turn all have its speaker and its times."""
    turns = turns_of(reference)
    ends = [*(turn.offset for turn in turns[1:]), len(reference.text)]
    return [part for turn, end in zip(turns, ends, strict=True) for part in _parts(turn, reference.text, end)]


def _parts(turn: Turn, text: str, end: int) -> Iterator[Turn]:
    yield turn
    offset = turn.offset
    while end - offset > _LONG and (passage := _PASSAGE.match(text, offset, end)):
        offset = passage.end()
        yield replace(turn, offset=offset)


def _output(
    scored: ScoredRows, row: int, level: str, shared: Transcript, passages: Sequence[Turn], is_categorized: bool
) -> dict[str, Any]:
    output: dict[str, Any] = {"counts": scored.row_counts(level)[row].tolist()}
    if scored.kept_texts:
        reference, prediction = transcripts(scored, row)
        output |= {"prediction": raw(prediction.text), **alignment(scored, row, level, passages, is_categorized)}
        if reference.text != shared.text:  # Another of the row's alternatives counted.
            output["reference"] = raw(reference.text)
    return output


def _link(link: Link, kept: Mapping[int, str], rows: int) -> dict[str, Any]:
    """What the script needs to show a link's rows. A link to all the rows does not list them."""
    sought = {
        "edit": link.edit and list(map(label, link.edit)),
        "kind": link.kind,
        "category": in_words(link.category),
        "speaker": label(link.speaker),
        "hasPlaces": bool(link.places),
        "isMarked": link.is_marked,
        "system": label(link.system),
    }
    return {
        "topic": label(link.topic),
        "label": label(link.label),
        **({} if len(link.rows) == rows else {"rows": [row for row in link.rows if row in kept]}),
        "total": len(link.rows),
        **{key: value for key, value in sought.items() if value},
    }


def _audio(metadata: Mapping[str, Any], folder: Path) -> str | None:
    """The address of a file that exists, relative to the page so that the two can move together."""
    path = metadata.get("audio")
    if not isinstance(path, str) or not os.path.isfile(path):
        return None
    address = Path(path).absolute().as_uri()
    with suppress(ValueError):  # No relative path leads to another drive.
        address = quote(os.fsencode(Path(os.path.relpath(path, folder)).as_posix()))
    with suppress(KeyError, TypeError, ValueError, OverflowError):  # Only a segment of a recording has an offset.
        start = float(metadata["offset"])
        address += f"#t={start:.3f}"
        address += f",{start + float(metadata['duration']):.3f}"
    return address


def _rounded(value: Any) -> Any:
    return round(value, 3) if isinstance(value, float) else value


def _json(value: Any) -> str:
    """With no "<", nothing in it can end the element that holds it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
