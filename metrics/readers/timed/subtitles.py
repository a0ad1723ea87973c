"""Subtitles in any format. A file is one recording, with a segment for each line of a cue.

The cues are parsed, text that several cues show is kept once, and then the markup is taken off.
"""

from dataclasses import replace

from asrscore.metrics.corpus.file_names import named_format
from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.readers.segments import whole_file_row
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.dialogue import turns_of_cues
from asrscore.metrics.readers.timed import ass, srt, ttml
from asrscore.metrics.readers.timed.cues import segments_of
from asrscore.metrics.readers.timed.repeated_cues import without_repeats
from asrscore.metrics.readers.timed.xml_files import root_name

_PARSERS = {"ass": ass.parse_cues, "ttml": ttml.parse_cues}


def read_subtitles(source: Source) -> list[Row]:
    """The content chooses the parser, since downloaded subtitles often have another format's ending."""
    name = subtitle_format(source) or source.format or named_format(source.path)
    parse = _PARSERS.get(name or "", srt.parse_cues)
    cues = without_repeats(source, parse(source))
    turns = turns_of_cues(source, [list(segments_of(cue)) for cue in cues])
    if not any(cue.start or cue.end for cue in cues):  # TTML may have no times at all.
        turns = [replace(turn, start=None, end=None) for turn in turns]
    return [whole_file_row(source, Transcript.of(turns))]


def subtitle_format(source: Source) -> str | None:
    """Which format the start of the file shows, if any."""
    if root_name(source) == ttml.ROOT:
        return "ttml"
    top = list(filter(None, map(str.strip, source.lines[:20])))
    return "ass" if ass.is_ass(top) else srt.format_of_lines(top)
