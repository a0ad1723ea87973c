"""Finds the turns in plain text, in a table's cells and in subtitles.

Speaker labels, time stamps and turn marks are not speech. They become the speakers and the times of segments.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from asrscore.metrics.corpus.timeline import placed_words
from asrscore.metrics.corpus.transcript import Segment, Side, TimedWord, Transcript
from asrscore.metrics.readers.ids import half_or_more
from asrscore.metrics.readers.segments import mended_times
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.line_starts import (
    TURN_TOKEN,
    Line,
    Part,
    has_dash,
    has_loose_stamps,
    read_start,
    timit_parts,
)
from asrscore.metrics.readers.text.openings import name_speakers, report_structure
from asrscore.metrics.readers.text.speaker_labels import NUMBERED_SPEAKER, cut_at_labels, is_name
from asrscore.metrics.readers.text.titles import without_titles

# Every line with a label, a stamp or a mark has one of these signs or starts. Two patterns are far quicker than one.
_SIGN = re.compile(r"[:：\t\n\[(>＞]")
_START = re.compile(rf"\W*(?:[-‐–—<]|0 |\d+ \d|{NUMBERED_SPEAKER})|(?:\S+ ){{1,4}}[-–—] ")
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
# Nobody says the underscore of "SPEAKER_00 hello", so the label needs no colon.
_BARE_LABEL = re.compile(rf"(?=[^\W_]+_)({NUMBERED_SPEAKER}) +")
# A file of more lines, with no sign of structure, is not searched for names on lines of their own.
_LONGEST_CONVERSATION = 10_000
# A terminal's colours, which stay in what is saved from one.
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def turns_of_lines(source: Source) -> list[Transcript]:
    """A transcript for each line of a text file, but for the lines that only frame the turns or set them apart."""
    texts = source.lines
    if "\x1b" in source.text:
        texts = [COLOUR_CODE.sub("", text) for text in texts]
    if len(texts) > _LONGEST_CONVERSATION and not any(map(_may_have_structure, texts)):
        return list(map(Transcript, texts))
    lines = parsed_lines(texts, source.speaker_labels)
    body = lines if source.format == "text" else without_titles(source, lines, texts)
    report_structure(source, source.side, _paragraphs(body))
    if not any(part.is_marked for line in lines for part in line):
        return list(map(Transcript, texts))
    layout = _layout_lines(body, has_title=body != lines)
    by_line = enumerate(_segments_by_line(source, body))
    return [Transcript.of(segments) for position, segments in by_line if position not in layout]


def turns_of_cells(source: Source, side: Side, texts: list[str]) -> dict[int, list[Segment]]:
    """The turns of each text that is a conversation, by its position. Each text is judged by itself."""
    conversations = {}
    blocks = []
    for position, text in enumerate(texts):
        if not _may_have_structure(text):
            continue
        lines = parsed_lines(text.split("\n"), source.speaker_labels)
        if any(line[0].opens_turn for line in lines if line) and any(map(_speech, lines)):
            by_line = _segments_by_line(source, lines, f"row {position + 1}, ")
            conversations[position] = [segment for segments in by_line for segment in segments]
        elif any(part.is_marked for line in lines for part in line):
            continue
        blocks += _paragraphs(lines)
    report_structure(source, side, blocks, len(texts))
    return conversations


def turns_of_cues(source: Source, cues: list[list[Segment]]) -> list[Segment]:
    """Cuts subtitles into turns. Each cue is given as a segment for each line, and the turns keep its times."""
    blocks = [[_parts(segment.text, loose_stamps=False, dashes=True) for segment in cue] for cue in cues]
    # In a file that names its voices, a word before a colon is speech.
    if any(segment.speaker for cue in cues for segment in cue):
        source = replace(source, speaker_labels=False)
    name_speakers(blocks, source.speaker_labels)
    report_structure(source, source.side, blocks)
    lines = (line for block in blocks for line in block)
    turns = []
    speaker = None
    for segment, line in zip((segment for cue in cues for segment in cue), lines, strict=True):
        speaker = segment.speaker or speaker
        for part, words in zip(line, _words_by_part(segment, line), strict=True):
            speaker = segment.speaker or _speaker(part, speaker)
            if part.text:
                turns.append(replace(segment, text=part.text, speaker=speaker, words=words))
    return turns


def parsed_lines(texts: list[str], are_labels: bool | None) -> list[Line]:
    """Splits each line into its parts. What counts as a label or a stamp is decided from all the lines."""
    stripped = _with_colons(list(map(str.strip, texts)))
    filled = list(filter(None, stripped))
    if timed := timit_parts(filled):
        remaining = iter(timed)
        return [[next(remaining)] if text else [] for text in stripped]
    loose_stamps = has_loose_stamps(filled)
    lines = [
        [part for turn in turns for part in _parts(turn, loose_stamps, dashes=False)]
        for turns in cut_at_labels(stripped, are_labels)
    ]
    name_speakers(_paragraphs(lines), are_labels)
    return lines


def _may_have_structure(text: str) -> bool:
    return bool(_SIGN.search(text) or _START.match(text))


def _with_colons(texts: list[str]) -> list[str]:
    """Puts a colon after each label such as "SPEAKER_00". Some label must recur, or else they may be ids."""
    labels = [found[1] for text in texts if (found := _BARE_LABEL.match(text))]
    if len(set(labels)) == len(labels):
        return texts
    return [_BARE_LABEL.sub(r"\1: ", text, count=1) if _BARE_LABEL.match(text) else text for text in texts]


def _parts(text: str, loose_stamps: bool, dashes: bool) -> Line:
    if not _may_have_structure(text):
        return [Part(text)] if text else []
    pieces = _INNER_TURN.split(text)
    if dashes and has_dash(text):
        pieces = [turn for piece in pieces for turn in _INNER_DASH.split(piece)]
    first, *others = filter(str.strip, pieces)
    # As in "Ann [00:03]: Hello", where the stamp belongs to the name before it.
    if others and is_name(first.strip()) and read_start(first + others[0], loose_stamps, dashes).start is not None:
        first += others.pop(0)
    return [read_start(first, loose_stamps, dashes), *(read_start(piece, False, dashes) for piece in others)]


def _paragraphs(lines: list[Line]) -> list[list[Line]]:
    return [list(block) for is_filled, block in groupby(lines, bool) if is_filled]


def _speech(line: Line) -> bool:
    return any(part.text for part in line)


def _layout_lines(lines: list[Line], has_title: bool) -> set[int]:
    """The positions of the headers of turns, and of the blank lines if the file uses them to set turns apart."""
    filled = [position for position, line in enumerate(lines) if line]
    headers = {one for one, other in pairwise(filled) if _heads(lines[one], lines[other])}
    turns = [position for position in filled[1:] if lines[position][0].is_marked]
    turns_follow_blanks = half_or_more(turns, filled[1:]) and not any(lines[position - 1] for position in turns)
    all_are_timed = all(lines[position][0].start is not None for position in filled)
    if has_title or headers or turns_follow_blanks or all_are_timed:
        return headers | {position for position, line in enumerate(lines) if not line}
    return set()


def _heads(line: Line, below: Line) -> bool:
    """Whether a line is only the header of the one below it.

    A label without speech is no header but an empty utterance if the next line has a label of its own. The same goes
    for a stamp.
    """
    if _speech(line):
        return False
    if any(part.speaker for part in line):
        return not any(part.speaker for part in below[:1])
    return line[0].start is None or below[0].start is None


def _segments_by_line(source: Source, lines: list[Line], place: str = "") -> Iterator[list[Segment]]:
    """A speaker holds until the next label or mark. A stamp holds for all the lines of its turn."""
    speaker = start = end = None
    is_stamp_used = False
    for number, line in enumerate(lines, 1):
        segments = []
        for part in line:
            speaker = _speaker(part, speaker)
            if part.start is not None:
                start, end = mended_times(source, part.start, part.end, f"{place}line {number}")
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
