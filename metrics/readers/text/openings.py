"""Takes the labels off the lines of a text, and reports the openings that it removed and those that it left."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from asrscore.errors import first_few
from asrscore.metrics.corpus.chat_replies import opening_reply
from asrscore.metrics.corpus.transcript import Side
from asrscore.metrics.readers.guesses import YES_OR_NO, Guess, bare_words
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.line_starts import Line, Part, with_speaker
from asrscore.metrics.readers.text.speaker_labels import (
    Opening,
    is_name,
    name_lines,
    speakers_among,
    split_opening,
    split_unusual_opening,
)

# A cue or a paragraph.
Block = list[Line]

# Openings that are rarer than one in this many lines are what any set of utterances has.
_RAREST_LABELS = 50


def name_speakers(blocks: list[Block], are_labels: bool | None) -> None:
    """Gives each part that opens with a label its speaker, in place. `are_labels` is what the user said."""
    places = [(line, at) for block in blocks for line in block for at, part in enumerate(line) if _may_open(part)]
    openings = _openings(blocks, with_unusual=bool(are_labels))
    speakers = speakers_among(openings, are_labels)
    for (line, at), opening in zip(places, openings, strict=True):
        if opening and opening.name in speakers and not line[at].speaker:
            line[at] = replace(with_speaker(line[at], *opening), has_bare_label=True)


def _may_open(part: Part) -> bool:
    return bool(part.text or part.speaker)


def _openings(blocks: list[Block], with_unusual: bool) -> list[Opening | None]:
    """For each part with speech or a speaker, its label or what may be one.

    The unusual labels are those that only the user can confirm, such as "[Ann]" or a name on every other line.
    """
    by_block = [[part for line in block for part in line if _may_open(part)] for block in blocks]
    alone = name_lines([[part.text for part in block] for block in by_block])
    openings = [_opening(part, part is block[0] and part.text in alone) for block in by_block for part in block]
    if not with_unusual:
        return openings
    texts = [part.text for block in by_block for part in block]
    pairs = [list(pair) for pair in pairwise(texts)]
    alternating = name_lines(pairs[::2]) | name_lines(pairs[1::2])
    unusual = [Opening(text, "") if text in alternating else split_unusual_opening(text) for text in texts]
    if 3 * sum(map(bool, unusual)) > max(len(unusual), 3):
        return [usual or other for usual, other in zip(openings, unusual, strict=True)]
    return openings


def _opening(part: Part, is_name_line: bool) -> Opening | None:
    if part.speaker:
        return Opening(part.speaker, part.text)
    opening = Opening(part.text, "") if is_name_line else split_opening(part.text)
    # "The audio says:" names no speaker, and counts as errors.
    return None if opening and opening_reply(part.text) else opening


def report_structure(source: Source, side: Side, blocks: list[Block], rows: int = 0) -> None:
    """Notes what was not scored, and records the guesses. `rows` counts a table's rows, of which `blocks` has some."""
    parts = [part for block in blocks for line in block for part in line if _may_open(part) or part.is_marked]
    speakers = sorted({part.speaker for part in parts if part.speaker})
    kinds = {
        f"the speaker labels {first_few(speakers)}": bool(speakers),
        "time stamps": any(part.start is not None for part in parts),
        "turn marks": any(part.is_turn for part in parts),
    }
    if structure := [kind for kind, is_there in kinds.items() if is_there]:
        source.note(f"Read as structure, and not scored as words: {'; '.join(structure)}.")
    if source.speaker_labels is None:
        _guess_at_labels(source, side, parts)
        _guess_at_speech(source, side, blocks, rows)


def _guess_at_labels(source: Source, side: Side, parts: list[Part]) -> None:
    """A name that was said stands before the same word on the other side."""
    labels = [
        Opening(str(part.speaker), part.text or following.text)
        for part, following in zip(parts, [*parts[1:], Part("")], strict=False)
        if part.has_bare_label
    ]
    counts = Counter(name for name, _ in labels)
    recurring = [label for label in labels if counts[label.name] > 1]
    single = [label for label in labels if counts[label.name] == 1]
    for own, advice in (
        (recurring, YES_OR_NO),
        (single, f"If only these were said, put their speaker's label before them. Otherwise: {YES_OR_NO}"),
    ):
        if own:
            phrases = [(*bare_words(name)[-1:], *bare_words(text)[:1]) for name, text in own]
            finding = f"the openings {_listed(own)} seem to name speakers who take turns"
            names = frozenset(name.casefold() for name, _ in own)
            source.guesses.append(Guess(source.name, side, phrases, False, finding, advice, names))


def _guess_at_speech(source: Source, side: Side, blocks: list[Block], rows: int) -> None:
    """Openings that stayed speech are in doubt if most lines have one, or if they stand where labels would."""
    parts = [part for block in blocks for line in block for part in line if _may_open(part)]
    openings = _openings(blocks, with_unusual=True)
    kept = [opening for part, opening in zip(parts, openings, strict=True) if opening and not part.speaker]
    size = max(rows, len(parts))
    if 2 * len(kept) <= size:
        counts = Counter(name for name, _ in set(kept))
        is_conversation = any(part.speaker for part in parts) or (len(kept) > 1 and bool(openings[0]) and not rows)
        names = {name for name in counts if is_name(name) and (is_conversation or (name[0].isupper() and not rows))}
        kept = [opening for opening in kept if opening.name in names or counts[opening.name] > 1]
    if kept and _RAREST_LABELS * len(kept) >= size:
        phrases = [tuple(bare_words(name)[-2:]) for name, _ in kept]
        finding = f"the openings {_listed(kept)} would be scored as speech"
        if 2 * len(kept) > size > 1:
            source.note(f"Scored as speech: the openings {_listed(kept)}. For speakers, say --speaker-labels yes.")
        recurring = [name for name, count in Counter(name for name, _ in kept).items() if 4 * count > max(size, 4)]
        full_names = frozenset(name.casefold() for name in recurring if " " in name and is_name(name))
        source.guesses.append(Guess(source.name, side, phrases, True, finding, YES_OR_NO, full_names))


def _listed(openings: Iterable[Opening]) -> str:
    return first_few(dict.fromkeys(name for name, _ in openings))
