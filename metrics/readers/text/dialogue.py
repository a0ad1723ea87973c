"""Finds the turns in plain text and in subtitles.

Speaker labels, time stamps and turn marks are not speech. They become the speakers and the times of segments.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from asrscore.metrics.corpus.timeline import placed_words
from asrscore.metrics.corpus.transcript import Segment, TimedWord, Transcript
from asrscore.metrics.readers.ids import half_or_more
from asrscore.metrics.readers.segments import mended_times
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.speaker_labels import (
    NUMBERED_SPEAKER,
    SENTENCE_LABEL,
    is_name,
    names_in_paragraphs,
    speakers_among,
    split_possible_label,
)
from asrscore.metrics.readers.text.line_starts import (
    TURN_TOKEN,
    Part,
    has_dash,
    has_loose_stamps,
    read_start,
    timit_parts,
    with_speaker,
)

# A quick test that every line with a label, a stamp or a mark passes.
_ANY_STRUCTURE = re.compile(rf"[:：\[(<>＞]|^\W*(?:[-‐–—]|0 |\d+ \d|{NUMBERED_SPEAKER})")
_INNER_TURN = re.compile(
    rf"(?={TURN_TOKEN}|[\[(]{NUMBERED_SPEAKER}[\])]|\[\d\d?:\d\d[\d:.,]{{0,8}}(?:\]| -->))"
    rf"|(?<=\s)(?=>>+(?:\s|$)|(?=S){NUMBERED_SPEAKER}:\s)"
)
"""
>>> _INNER_TURN.split("Hi. >> Hello. Speaker 2: Yes. [00:03] No. [SPEAKER_TURN]")
['Hi. ', '>> Hello. ', 'Speaker 2: Yes. ', '[00:03] No. ', '[SPEAKER_TURN]']
"""
_INNER_DASH = re.compile(r"(?<=[.?!…。？！] )(?=[-–—])")
"""
>>> _INNER_DASH.split("- Hi. - Well - no.")
['- Hi. ', '- Well - no.']
"""
_BARE_LABEL = re.compile(rf"({NUMBERED_SPEAKER})[\t ]+")
_BRACKETED = re.compile(r"[\[(]([^\[\]()]{1,40})[\])]:? +\S")
"""
>>> _BRACKETED.match("[Ann] Hello")[1]
'Ann'
"""
# Beginnings that are scored as speech, but may be an id, a time or a name.
_DOUBTFUL = re.compile(
    r"(?:\S{1,30} )?#?\d[\d.:]{0,12}[.)]?\s+\S|\w{1,8}[一二三四五六七八九十]\s|(?:\S{1,30} ){1,2}[-–] "
)
"""
>>> [bool(_DOUBTFUL.match(text)) for text in ('Take 2 go', '0.5 1.2 go', '10:30 is late', 'Ann - go', 'go at 2 then')]
[True, True, True, True, False]
"""
_OTTER_FOOTER = "Transcribed by https://otter.ai"
# How many lines are searched for such beginnings.
_SAMPLE = 2000

# A line has several parts if another turn begins inside it, and none if it is blank.
Line = list[Part]


def turns_of_lines(source: Source) -> list[Transcript]:
    """A transcript for each line of a text file, but for the lines that only head turns or set them apart."""
    if not any(map(_ANY_STRUCTURE.search, source.lines)):
        _note_structure(source, [[Part(line.strip())] for line in source.lines[:_SAMPLE]])
        return [Transcript(line) for line in source.lines]
    lines = parsed_lines(source.lines)
    _note_structure(source, lines)
    if not any(part.is_marked for line in lines for part in line):
        return [Transcript(line) for line in source.lines]
    layout = _layout_lines(lines)
    by_line = enumerate(_segments_by_line(source, lines))
    return [Transcript.of(segments) for position, segments in by_line if position not in layout]


def _layout_lines(lines: list[Line]) -> set[int]:
    """The positions of the headers of turns, and of the blank lines if the file uses them to set turns apart."""
    filled = [position for position, line in enumerate(lines) if line]
    headers = {one for one, other in pairwise(filled) if _heads(lines[one], lines[other])}
    if headers and lines[filled[-1]] == [Part(_OTTER_FOOTER)]:
        headers.add(filled[-1])
    turns = [position for position in filled[1:] if lines[position][0].is_marked]
    turns_follow_blanks = half_or_more(turns, filled[1:]) and not any(lines[position - 1] for position in turns)
    all_are_timed = all(lines[position][0].start is not None for position in filled)
    if headers or turns_follow_blanks or all_are_timed:
        return headers | {position for position, line in enumerate(lines) if not line}
    return set()


def _heads(line: Line, below: Line) -> bool:
    """Whether a line is only the header of the one below it.

    A label without speech is no header but an empty utterance if the next line has a label of its own. The same goes
    for a stamp.
    """
    if _first_speech(line):
        return False
    if any(part.speaker for part in line):
        return not any(part.speaker for part in below[:1])
    return line[0].start is None or below[0].start is None


def _segments_by_line(source: Source, lines: list[Line]) -> Iterator[list[Segment]]:
    """A speaker holds until the next label or mark. A stamp holds for all the lines of its turn."""
    speaker = start = end = None
    is_stamp_used = False
    for number, line in enumerate(lines, 1):
        segments = []
        for part in line:
            speaker = _speaker(part, speaker)
            if part.start is not None:
                start, end = mended_times(source, part.start, part.end, f"line {number}")
                is_stamp_used = False
            elif part.is_marked and is_stamp_used and (part is line[0] or end is None):
                start = end = None
            if part.text:
                segments.append(Segment(part.text, speaker, start, end))
                is_stamp_used = True
        yield segments


def _speaker(part: Part, last: str | None) -> str | None:
    """Who speaks in this part. After a turn mark without a label, that is unknown."""
    if part.speaker or part.is_turn:
        return part.speaker
    return last


def turns_of_cues(source: Source, cues: list[list[Segment]]) -> list[Segment]:
    """Cuts subtitles into turns. Each cue is given as a segment for each line, and the turns keep its times."""
    parsed = [[_parts(segment.text, loose_stamps=False, dashes=True) for segment in cue] for cue in cues]
    lines = [line for cue in parsed for line in cue]
    # In a file that names its voices, a word before a colon is speech.
    has_voices = any(segment.speaker for cue in cues for segment in cue)
    openers = [cue[0] for cue, segments in zip(parsed, cues, strict=True) if cue and not segments[0].speaker]
    _name_speakers(lines, [] if has_voices else openers, in_subtitles=True)
    _note_structure(source, lines, openers)
    turns = []
    speaker = None
    for segment, line in zip((segment for cue in cues for segment in cue), lines, strict=True):
        speaker = segment.speaker or speaker
        for part, words in zip(line, _words_by_part(segment, line), strict=True):
            speaker = segment.speaker or _speaker(part, speaker)
            if part.text:
                turns.append(replace(segment, text=part.text, speaker=speaker, words=words))
    return turns


def _words_by_part(segment: Segment, line: Line) -> list[tuple[TimedWord, ...]]:
    """Divides a segment's timed words among its parts. The words of labels and marks are dropped."""
    places = deque(placed_words(segment))
    by_part = []
    end = len(segment.text)
    for part in reversed(line):
        start = max(segment.text.rfind(part.text, 0, end), 0)
        words = []
        while places and places[-1][0] >= start:
            place, word = places.pop()
            if place + len(word.text) <= start + len(part.text):
                words.append(word)
        by_part.append(tuple(reversed(words)))
        end = start
    return by_part[::-1]


def parsed_lines(texts: list[str]) -> list[Line]:
    """Splits each line into its parts. What counts as a label or a stamp is decided from all the lines."""
    stripped = _with_colons(list(map(str.strip, texts)))
    filled = list(filter(None, stripped))
    if timed := timit_parts(filled):
        remaining = iter(timed)
        return [[next(remaining)] if text else [] for text in stripped]
    loose_stamps = has_loose_stamps(filled)
    dashed = set(filter(has_dash, filled))
    dashes = len(dashed) > 1 and half_or_more(dashed, set(filled))
    names = names_in_paragraphs(filled)
    lines = [
        [part for turn in _cut_at_labels(text, names) for part in _parts(turn, loose_stamps, dashes)]
        for text in stripped
    ]
    _name_speakers(lines, [line for line in lines if line], in_subtitles=False)
    return lines


def _with_colons(texts: list[str]) -> list[str]:
    """Puts a colon after a label that has none, as in "SPEAKER_00 hello".

    Every line must begin with such a label, and some label must recur, or else they may be ids.
    """
    labels = [found for text in texts if (found := _BARE_LABEL.match(text))]
    if len(labels) < sum(map(bool, texts)) or len({found[1] for found in labels}) == len(labels):
        return texts
    # "Speaker 1 is loud" may be speech. An underscore in the label or a tab after it rules that out.
    if not all("_" in found[1] or found.string[found.end(1)] == "\t" for found in labels):
        return texts
    return [_BARE_LABEL.sub(r"\1: ", text, count=1) for text in texts]


def _cut_at_labels(text: str, names: set[str]) -> list[str]:
    """Cuts a line before each sentence that has one of the names as its label."""
    if not names:
        return [text]
    cuts = [found.start() for found in SENTENCE_LABEL.finditer(text) if found[1] in names]
    return [text[start:end].strip() for start, end in pairwise([0, *cuts, len(text)])]


def _parts(text: str, loose_stamps: bool, dashes: bool) -> Line:
    if not _ANY_STRUCTURE.search(text):
        return [Part(text)] if text else []
    pieces = _INNER_TURN.split(text)
    if dashes and has_dash(text):
        pieces = [turn for piece in pieces for turn in _INNER_DASH.split(piece)]
    first, *others = filter(str.strip, pieces)
    # As in "Ann [00:03]: Hello", where the stamp belongs to the name before it.
    if others and is_name(first.strip()) and read_start(first + others[0], loose_stamps, dashes).start is not None:
        first += others.pop(0)
    return [read_start(first, loose_stamps, dashes), *(read_start(piece, False, dashes) for piece in others)]


def _name_speakers(lines: list[Line], openers: list[Line], in_subtitles: bool) -> None:
    """Takes the labels off the lines, in place. `openers` are the lines that begin an utterance or a cue."""
    labelled = [found for line in lines for part in line if (found := _label(part))]
    if not labelled:
        return
    firsts = [_first_speech(line) for line in openers]
    openings = [(_label(part) or (None,))[0] for part in firsts if part]
    names = speakers_among(labelled, openings or [None], in_subtitles)
    for line in lines:
        for position, part in enumerate(line):
            if (found := _label(part)) and found[0] in names:
                line[position] = with_speaker(part, *found)


def _label(part: Part) -> tuple[str, str] | None:
    return None if part.speaker else split_possible_label(part.text)


def _first_speech(line: Line) -> Part | None:
    return next((part for part in line if part.text), None)


def _note_structure(source: Source, lines: list[Line], openers: list[Line] | None = None) -> None:
    """Notes what was read as structure, and what may be structure but was scored as speech."""
    parts = [part for line in lines for part in line]
    kinds = {
        "speaker labels": any(part.speaker for part in parts),
        "time stamps": any(part.start is not None for part in parts),
        "turn marks": any(part.is_turn for part in parts),
    }
    if structure := [kind for kind, is_there in kinds.items() if is_there]:
        source.note(f"Read as structure, and not scored as words: {', '.join(structure)}.")
    firsts = [part for line in (lines if openers is None else openers)[:_SAMPLE] if (part := _first_speech(line))]
    doubtful = [part for part in firsts if not part.speaker and _may_be_labelled(part.text)]
    if half_or_more(doubtful, firsts):
        source.note("Most lines begin with what may be an id, a label or a time. It was scored as speech.")
    elif kinds["speaker labels"] and any(is_name(found[0]) for part in parts if (found := _label(part))):
        source.note("Some words before a colon may be speaker labels too. They were scored as speech.")


def _may_be_labelled(text: str) -> bool:
    return bool(split_possible_label(text) or _BRACKETED.match(text) or _DOUBTFUL.match(text))
