"""Leaves out the title above the turns of an exported transcript, and the closing lines below them.

Such lines are known by their place and by being headings, not sentences. Other lines in those places stay speech.
"""

import re
import unicodedata
from collections import Counter
from itertools import pairwise, takewhile

from asrscore.errors import first_few
from asrscore.metrics.readers.guesses import Guess, Phrase, bare_words
from asrscore.metrics.readers.ids import half_or_more, id_like
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.line_starts import Line
from asrscore.metrics.readers.text.speaker_labels import LONGEST_TITLE

_LONGEST_HEADING = 16
_SENTENCE_ENDS = (".", "?", "!", "…", ",", "。", "？", "！", "؟", "।")
# How Otter, Meet and Teams end their exports.
_FOOTER = re.compile(
    r"Transcribed by https://otter\.ai|\w+ ended after \d\d:\d\d:\d\d\W*|(?:[A-Z]\S* )+stopped transcription"
)


def without_titles(source: Source, lines: list[Line], texts: list[str]) -> list[Line]:
    """The lines, with those around the turns made blank. `texts` has them as they were written."""
    filled = [position for position, line in enumerate(lines) if line]
    turns = [position for position in filled if lines[position][0].opens_turn]
    if not turns:
        return lines
    footer = next((at for at in filled if at > turns[-1] and _FOOTER.fullmatch(texts[at].strip())), len(lines))
    above = _above(lines, filled, turns)
    below = _below(lines, [position for position in filled if position < footer], turns)
    title = _title(lines, above) if len(turns) > 1 else []
    # In a script without capitals, the last words of a turn would look like a heading.
    is_uncased = any(unicodedata.category(part.text[0]) == "Lo" for at in below[:1] for part in lines[at] if part.text)
    closing = below if _are_headings(lines, below) and not is_uncased else []
    dropped = [*title, *closing, *(position for position in filled if position >= footer)]
    for edge in (title, closing):
        _guess(source, [texts[position] for position in edge], is_speech=False)
    for edge in (above[len(title) :], below[len(closing) :]):
        _guess(source, [part.text for position in edge for part in lines[position]], is_speech=True)
    if dropped:
        source.note(f"Left out, as lines around the turns: {first_few(texts[at].strip() for at in dropped)}.")
    blanked = set(dropped)
    return [[] if position in blanked else line for position, line in enumerate(lines)]


def _above(lines: list[Line], filled: list[int], turns: list[int]) -> list[int]:
    """The lines above the first sure turn. A field such as "Date: 4 March" looks like the only turn of a speaker."""
    counts = Counter(lines[position][0].speaker for position in turns)
    sure = (at for at in turns if not lines[at][0].has_bare_label or counts[lines[at][0].speaker] > 1)
    first = next(sure, turns[0])
    return [position for position in filled if position < first]


def _title(lines: list[Line], above: list[int]) -> list[int]:
    """Fields belong to a title only if it has a number, such as a date's."""
    has_number = any(re.search(r"\d", lines[position][0].text) for position in above)
    title = list(takewhile(lambda at: not lines[at][0].speaker or (has_number and _is_heading(lines[at])), above))
    return title if _are_headings(lines, title) else []


def _below(lines: list[Line], filled: list[int], turns: list[int]) -> list[int]:
    """The lines by which the last turn goes on as no other does: with another line, or with another paragraph."""
    further = {
        position: position > before + 1
        for before, position in pairwise(filled)
        if position > turns[0] and not lines[position][0].is_marked and lines[before][-1].text
    }
    inner = [follows_blank for position, follows_blank in further.items() if position < turns[-1]]
    last = [position for position in further if position > turns[-1]]
    first = next((position for position in last if further[position]), None if inner else next(iter(last), None))
    if first is None or any(inner) or len(turns) < 2:
        return []
    return [position for position in filled if position >= first]


def _are_headings(lines: list[Line], edge: list[int]) -> bool:
    return len(edge) <= LONGEST_TITLE and half_or_more([at for at in edge if _is_heading(lines[at])], edge)


def _is_heading(line: Line) -> bool:
    text = line[0].text
    is_running_text = text[:1].islower() and not id_like([text])
    return not (is_running_text or text.endswith(_SENTENCE_ENDS) or len(bare_words(text)) > _LONGEST_HEADING)


def _guess(source: Source, texts: list[str], is_speech: bool) -> None:
    """Speech is lacking if its words are. A title was said if its pairs of words were."""
    size = 1 if is_speech else 2
    by_line = filter(None, map(bare_words, texts))
    phrases: list[Phrase] = [
        tuple(words[at : at + size]) for words in by_line for at in range(max(1, len(words) - size + 1))
    ]
    fate = "would be scored as speech" if is_speech else "would be left out"
    finding = f"{first_few(map(str.strip, texts))}, at the edge of its turns, {fate}"
    advice = f"If that was said, say --{source.side}-format text. If not, delete it."
    if phrases:
        source.guesses.append(Guess(source.name, source.side, phrases, is_speech, finding, advice))
