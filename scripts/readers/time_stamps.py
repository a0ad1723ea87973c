"""Whether the bare numbers that begin a file's lines are its times. One line alone seldom tells."""

import re
from itertools import pairwise

from asrscore.metrics.transcripts.seconds import seconds_of
from asrscore.scripts.readers.ids import most
from asrscore.scripts.readers.line_openings import Opening, loose_stamp

_SAMPLES = re.compile(r"(0|[1-9]\d{0,8}) ([1-9]\d{2,8}) +(?=[^\d\s])")
"""
>>> [bool(_SAMPLES.match(text)) for text in ('0 46797 She had', '0 800 123 456')]
[True, False]
"""
# Samples a second, in TIMIT.
_RATE = 16_000


def has_loose_stamps(lines: list[str]) -> bool:
    """`lines` are stripped, and none is empty."""
    found = list(map(loose_stamp, lines))
    stamps = list(filter(None, found))
    if not stamps or (len(stamps) == len(lines) and all(alone for _, alone in stamps)):
        return False
    times = [seconds_of(time) for time, _ in stamps]
    steps = list(pairwise(times))
    # Speakers overlap, so a stamp may now and then be earlier than the one before it.
    if 10 * sum(later < earlier for earlier, later in steps) > len(steps):
        return False
    # Nobody says 0:03 or 10:30:15 for a time of day.
    is_elapsed = times[0] < 60 or all(len(re.findall(r"\d+", time)) > 2 for time, _ in stamps)
    if len(stamps) == 1:
        return is_elapsed and bool(found[0]) and not lines[0][0].isalpha() and (times[0] < 10 or stamps[0][1])
    heads_lines = all(alone for _, alone in stamps) and not any(one and other for one, other in pairwise(found))
    if heads_lines and found[0] and not found[-1] and len(stamps) > 2:
        return True
    return is_elapsed and (most(stamps, lines) or any(found[:5]))


def sample_spans(lines: list[str]) -> list[Opening] | None:
    """TIMIT begins a line with its first and last sample. Years are too small to be those."""
    if not lines or not all(map(_SAMPLES.match, lines)):
        return None
    spans = [(int(start), int(end), text) for start, end, text in (line.split(maxsplit=2) for line in lines)]
    if any(start >= end for start, end, _ in spans) or max(end for _, end, _ in spans) < _RATE / 2:
        return None
    is_word_list = len(spans) > 2 and all(one[0] < other[0] for one, other in pairwise(spans))
    if not is_word_list and any(start for start, _, _ in spans):
        return None
    return [Opening(text, start / _RATE, end / _RATE) for start, end, text in spans]
