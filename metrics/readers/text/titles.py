"""Leaves out the title above the turns of an exported transcript, and the closing lines below them."""

import re
from collections import Counter
from itertools import pairwise

from asrscore.errors import first_few
from asrscore.metrics.readers.guesses import Guess, Phrase, words_of
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.line_starts import Line
from asrscore.metrics.readers.text.speaker_labels import LONGEST_TITLE

# A longer line is a paragraph of speech.
_MOST_WORDS = 30
# How Otter, Meet and Teams end their exports.
_FOOTER = re.compile(r"Transcribed by https://otter\.ai|\w+ ended after \d\d:\d\d:\d\d\W*|[^:]+ stopped transcription")


def without_titles(source: Source, lines: list[Line], texts: list[str]) -> list[Line]:
    """The lines, with those around the turns made blank. `texts` has them as they were written."""
    filled = [position for position, line in enumerate(lines) if line]
    turns = [position for position in filled if lines[position][0].opens_turn]
    if not turns:
        return lines
    dropped: list[int] = []
    for edge, is_set_apart in (_title(lines, filled, turns), _closing(lines, filled, turns, texts)):
        written = [texts[position].strip() for position in edge]
        is_short = len(edge) <= LONGEST_TITLE and all(len(words_of(text)) <= _MOST_WORDS for text in written)
        if edge and is_short:
            speech = [part.text for position in edge for part in lines[position]]
            source.guesses.append(_dropped(source, written) if is_set_apart else _kept(source, written, speech))
            dropped += edge if is_set_apart else []
    if dropped:
        source.note(f"Left out, as lines around the turns: {first_few(texts[at].strip() for at in dropped)}.")
    return [[] if position in dropped else line for position, line in enumerate(lines)]


def _title(lines: list[Line], filled: list[int], turns: list[int]) -> tuple[list[int], bool]:
    """The lines above the conversation, and whether the layout sets them apart from it.

    A field such as "Date: 4 March" looks like the only turn of a speaker. It differs in how it is spaced.
    """
    counts = Counter(lines[position][0].speaker for position in turns)
    sure = (at for at in turns if not lines[at][0].has_bare_label or counts[lines[at][0].speaker] > 1)
    first = next(sure, turns[0])
    above = [position for position in filled if position < first]
    follows_blank = first > 0 and not lines[first - 1]
    if fields := [position for position in turns if position < first]:
        is_spaced_as_turns = all(at == 0 or not lines[at - 1] for at in turns)
        if follows_blank and not is_spaced_as_turns:
            return above, True
        if fields[0] == filled[0]:
            return above, False
        above = [position for position in filled if position < fields[0]]
        follows_blank = not lines[fields[0] - 1]
    turns_fill_lines = 2 * len(turns) >= len(filled) - len(above)
    return above, len(turns) > 1 and (follows_blank or turns_fill_lines)


def _closing(lines: list[Line], filled: list[int], turns: list[int], texts: list[str]) -> tuple[list[int], bool]:
    """The lines that make the last turn longer than any other, and whether a blank line sets them apart."""
    if footer := next((at for at in filled if at > turns[-1] and _FOOTER.fullmatch(texts[at].strip())), None):
        return [position for position in filled if position >= footer], True
    # The lines that go on with a turn that already has speech.
    further = [
        (position, position > before + 1)
        for before, position in pairwise(filled)
        if position > turns[0] and not lines[position][0].is_marked and lines[before][-1].text
    ]
    inner = [follows_blank for position, follows_blank in further if position < turns[-1]]
    last = [(position, follows_blank) for position, follows_blank in further if position > turns[-1]]
    if len(turns) < 2 or any(inner):
        return [], False
    if apart := [position for position, follows_blank in last if follows_blank]:
        return [position for position in filled if position >= apart[0]], True
    return [] if inner else [position for position, _ in last], False


def _dropped(source: Source, texts: list[str]) -> Guess:
    by_line = filter(None, map(words_of, texts))
    phrases = [tuple(words[at : at + 2]) for words in by_line for at in range(max(1, len(words) - 1))]
    finding = f"{first_few(texts)} would be left out, as a title or a closing line"
    return Guess(source.name, source.side, phrases, False, finding, _advice(source))


def _kept(source: Source, texts: list[str], speech: list[str]) -> Guess:
    phrases: list[Phrase] = [(word,) for text in speech for word in words_of(text)]
    finding = f"{first_few(texts)}, at the edge of its turns, would be scored as speech"
    return Guess(source.name, source.side, phrases, True, finding, _advice(source))


def _advice(source: Source) -> str:
    return f"If that was said, say --{source.side}-format text. If not, delete it."
