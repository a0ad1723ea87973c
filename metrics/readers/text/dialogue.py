"""Turns speaker labels, time stamps and turn marks into the speakers and times of segments."""

import re
from collections import deque
from dataclasses import replace
from itertools import pairwise

from asrscore.metrics.corpus.transcript import Segment, TimedWord, Transcript
from asrscore.metrics.readers.ids import most
from asrscore.metrics.readers.segments import mended_times
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.speaker_labels import (
    NUMBERED_SPEAKER,
    SENTENCE_LABEL,
    is_name,
    names_in_paragraphs,
    speakers,
)
from asrscore.metrics.readers.text.line_starts import (
    Opening,
    has_dash,
    has_loose_stamps,
    name_and_text,
    opening_of,
    sample_spans,
    with_speaker,
)

_INNER_TURN = re.compile(
    rf"(?=\[SPEAKER[_ ]TURN\]|[\[(]{NUMBERED_SPEAKER}[\])]|\[\d\d?:\d\d[\d:.,]{{0,8}}(?:\]| -->))"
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
_BRACKETED = re.compile(r"[\[(]([^\[\]()]{1,40})[\])]:? +\S")
"""
>>> _BRACKETED.match("[Ann] Hello")[1]
'Ann'
"""
_DOUBTFUL = re.compile(
    r"(?:\S{1,30} )?#?\d[\d.:]{0,12}[.)]?\s+\S|\w{1,8}[一二三四五六七八九十]\s|(?:\S{1,30} ){1,2}[-–] "
)
"""
>>> [bool(_DOUBTFUL.match(text)) for text in ('Take 2 go', '0.5 1.2 go', '10:30 is late', 'Ann - go', 'go at 2 then')]
[True, True, True, True, False]
"""
# Cheap to look for, and in every line that has structure.
_ANY_STRUCTURE = re.compile(rf"[:：\[(<>＞]|^\W*(?:[-‐–—]|0 |\d+ \d|{NUMBERED_SPEAKER})")

_BARE_LABEL = re.compile(rf"({NUMBERED_SPEAKER})[\t ]+")
_OTTER_FOOTER = "Transcribed by https://otter.ai"
# The lines that are looked at for beginnings that may not be speech.
_SAMPLE = 2000

# The parts of one line: it is cut where another turn begins inside it.
Line = list[Opening]


def turns_of_lines(source: Source) -> list[Transcript]:
    """One for each utterance. Lines that only head a turn, and blank lines that set turns apart, are none."""
    if not any(map(_ANY_STRUCTURE.search, source.lines)):
        _note(source, [[Opening(line.strip())] for line in source.lines[:_SAMPLE]])
        return [Transcript(line) for line in source.lines]
    lines = parsed_lines(source.lines)
    _note(source, lines)
    if not any(part.is_marked for line in lines for part in line):
        return [Transcript(line) for line in source.lines]
    filled = [position for position, line in enumerate(lines) if line]
    headers = {one for one, other in pairwise(filled) if _heads(lines[one], lines[other])}
    turns = [position for position in filled[1:] if lines[position][0].is_marked]
    is_spaced = bool(headers) or (most(turns, filled[1:]) and not any(lines[position - 1] for position in turns))
    is_spaced |= all(lines[position][0].start is not None for position in filled)
    if headers and lines[filled[-1]] == [Opening(_OTTER_FOOTER)]:
        headers.add(filled[-1])
    transcripts = []
    speaker = None
    # It holds for all the lines of its turn, as a cue's times do.
    stamp = Opening("")
    is_stamp_used = False
    for position, line in enumerate(lines):
        segments = []
        for part in line:
            speaker = _speaker(part, speaker)
            if part.start is not None:
                start, end = mended_times(source, part.start, part.end, f"line {position + 1}")
                stamp = replace(part, start=start, end=end)
            elif part.is_marked and is_stamp_used and (part is line[0] or stamp.end is None):
                stamp = Opening("")
            is_stamp_used &= part.start is None
            if part.text:
                segments.append(Segment(part.text, speaker, stamp.start, stamp.end))
                is_stamp_used = True
        if position not in headers and (line or not is_spaced):
            transcripts.append(Transcript.of(segments))
    return transcripts


def parsed_lines(texts: list[str]) -> list[Line]:
    """A blank line has no parts."""
    stripped = _with_colons(list(map(str.strip, texts)))
    filled = list(filter(None, stripped))
    if spans := sample_spans(filled):
        remaining = iter(spans)
        return [[next(remaining)] if text else [] for text in stripped]
    loose_stamps = has_loose_stamps(filled)
    dashed = set(filter(has_dash, filled))
    dashes = len(dashed) > 1 and most(dashed, set(filled))
    names = names_in_paragraphs(filled)
    lines = [[part for turn in _cut(text, names) for part in _parts(turn, loose_stamps, dashes)] for text in stripped]
    _name_speakers(lines, [line for line in lines if line], in_subtitles=False)
    return lines


def turns_of_cues(source: Source, cues: list[list[Segment]]) -> list[Segment]:
    """Each cue comes as its lines, which keep its times."""
    parsed = [[_parts(segment.text, loose_stamps=False, dashes=True) for segment in cue] for cue in cues]
    lines = [line for cue in parsed for line in cue]
    # In a file that names its voices, a word before a colon is speech.
    has_voices = any(segment.speaker for cue in cues for segment in cue)
    openers = [cue[0] for cue, segments in zip(parsed, cues, strict=True) if cue and not segments[0].speaker]
    _name_speakers(lines, [] if has_voices else openers, in_subtitles=True)
    _note(source, lines, openers)
    turns = []
    speaker = None
    for segment, line in zip((segment for cue in cues for segment in cue), lines, strict=True):
        speaker = segment.speaker or speaker
        for part, words in zip(line, _shared_words(segment, line), strict=True):
            speaker = segment.speaker or _speaker(part, speaker)
            if part.text:
                turns.append(replace(segment, text=part.text, speaker=speaker, words=words))
    return turns


def _with_colons(texts: list[str]) -> list[str]:
    """A numbered speaker with no colon is a label if one begins every line, and they repeat as ids do not."""
    names = [found[1] for text in texts if (found := _BARE_LABEL.match(text))]
    if len(names) < sum(map(bool, texts)) or len(set(names)) == len(names):
        return texts
    if not all(
        "_" in text[: len(name)] or text[len(name)] == "\t"
        for name, text in zip(names, filter(None, texts), strict=True)
    ):
        return texts
    return [_BARE_LABEL.sub(r"\1: ", text, count=1) for text in texts]


def _cut(text: str, names: set[str]) -> list[str]:
    """Before each sentence that one of the names labels."""
    if not names:
        return [text]
    cuts = [found.start() for found in SENTENCE_LABEL.finditer(text) if found[1] in names]
    return [text[start:end].strip() for start, end in pairwise([0, *cuts, len(text)])]


def _parts(text: str, loose_stamps: bool, dashes: bool) -> Line:
    if not _ANY_STRUCTURE.search(text):
        return [Opening(text)] if text else []
    pieces = _INNER_TURN.split(text)
    if dashes and has_dash(text):
        pieces = [turn for piece in pieces for turn in _INNER_DASH.split(piece)]
    first, *others = filter(str.strip, pieces)
    # As in "Ann [00:03]: Hello", where the stamp belongs to the name before it.
    if others and is_name(first.strip()) and opening_of(first + others[0], loose_stamps, dashes).start is not None:
        first += others.pop(0)
    return [opening_of(first, loose_stamps, dashes), *(opening_of(piece, False, dashes) for piece in others)]


def _name_speakers(lines: list[Line], openers: list[Line], in_subtitles: bool) -> None:
    """Takes the labels off the lines, in place."""
    labelled = [found for line in lines for part in line if (found := _label(part))]
    if not labelled:
        return
    firsts = [_first_speech(line) for line in openers]
    openings = [(_label(part) or (None,))[0] for part in firsts if part]
    names = speakers(labelled, openings or [None], in_subtitles)
    for line in lines:
        for position, part in enumerate(line):
            if (found := _label(part)) and found[0] in names:
                line[position] = with_speaker(part, *found)


def _label(part: Opening) -> tuple[str, str] | None:
    return None if part.speaker else name_and_text(part.text)


def _first_speech(line: Line) -> Opening | None:
    return next((part for part in line if part.text), None)


def _speaker(part: Opening, last: str | None) -> str | None:
    if part.speaker or part.is_turn:
        return part.speaker
    return last


def _heads(line: Line, below: Line) -> bool:
    """A label with no speech is an empty utterance if the next line has a label of its own, and so is a stamp."""
    if _first_speech(line):
        return False
    if any(part.speaker for part in line):
        return not any(part.speaker for part in below[:1])
    return line[0].start is None or below[0].start is None


def _shared_words(segment: Segment, line: Line) -> list[tuple[TimedWord, ...]]:
    """The timed words of each part. Those of a label or a mark go with it."""
    places: deque[tuple[int, TimedWord]] = deque()
    position = 0
    for word in segment.words:
        if (found := segment.text.find(word.text, position)) >= 0:
            places.append((found, word))
            position = found + len(word.text)
    shares = []
    end = len(segment.text)
    for part in reversed(line):
        start = max(segment.text.rfind(part.text, 0, end), 0)
        words = []
        while places and places[-1][0] >= start:
            place, word = places.pop()
            if place + len(word.text) <= start + len(part.text):
                words.append(word)
        shares.append(tuple(reversed(words)))
        end = start
    return shares[::-1]


def _note(source: Source, lines: list[Line], openers: list[Line] | None = None) -> None:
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
    if most(doubtful, firsts):
        source.note("Most lines begin with what may be an id, a label or a time. It was scored as speech.")
    elif kinds["speaker labels"] and any(is_name(found[0]) for part in parts if (found := _label(part))):
        source.note("Some words before a colon may be speaker labels too. They were scored as speech.")


def _may_be_labelled(text: str) -> bool:
    return bool(name_and_text(text) or _BRACKETED.match(text) or _DOUBTFUL.match(text))
