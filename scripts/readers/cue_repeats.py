"""Text that several cues show, but that was said once. A repeat goes only where the file shows such a habit."""

import re
from dataclasses import replace
from itertools import pairwise

from asrscore.metrics.transcripts.transcript import TimedWord
from asrscore.scripts.readers.cue_markup import WORD_TIME, plain
from asrscore.scripts.readers.cues import Cue
from asrscore.scripts.readers.ids import most
from asrscore.scripts.readers.source import Source

# Whisper underlines the word that is being said, and stable-ts colours it.
_HIGHLIGHT = re.compile(r"<(u|b|font)(?:\s[^<>]*)?>([^<>]*)</\1>")
"""
>>> _HIGHLIGHT.search("the <u>ferry</u> leaves")[2]
'ferry'
"""
# Seconds. YouTube shows each finished line alone for 10 ms, in which nobody says it again.
_FLASH = 0.05
# Seconds between two cues, within which the text seems to stay on the screen.
_NO_GAP = 0.15
# The most lines that rolling captions keep on the screen.
_WINDOW = 4
# So many words are seldom said twice running.
_PHRASE = 3


def said_once(source: Source, cues: list[Cue]) -> list[Cue]:
    """In order of time, each with only the lines that it adds."""
    cues = _in_order(source, _distinct(source, [cue for cue in cues if cue.lines]))
    if any(0 <= _highlight(old) < _highlight(new) and old.text == new.text for old, new in pairwise(cues)):
        source.note("Cues that highlight one word after another were read once, with the words' times.")
        return _without_highlights(cues)
    flashes = any(_is_flash(old, new) for old, new in pairwise(cues))
    grows = not flashes and _is_growing(cues)
    if grows:
        source.note("Cues that grow word by word were read once.")
        cues = _full_grown(cues)
    if _is_rolling(cues, flashes, grows):
        source.note("Its captions roll, so lines that a cue shows again were read once.")
        return _new_lines(cues, flashes)
    if any(_extends(old, new) and len(old.text.split()) >= _PHRASE for old, new in pairwise(cues)):
        source.note("A cue begins with the text of the one before it. Both were scored, as said twice.")
    return cues


def _distinct(source: Source, cues: list[Cue]) -> list[Cue]:
    """A stream's segments each hold the cue that spans their boundary. A cue of no length has no real times."""
    kept: dict[object, Cue] = {}
    for position, cue in enumerate(cues):
        kept.setdefault((cue.start, cue.end, *cue.lines) if cue.start < cue.end else position, cue)
    if len(kept) < len(cues):
        source.note("Cues that are repeated with the same times were read once.")
    return list(kept.values())


def _in_order(source: Source, cues: list[Cue]) -> list[Cue]:
    if all(old.start <= new.start for old, new in pairwise(cues)):
        return cues
    ordered = sorted(cues, key=lambda cue: cue.start)
    alternates = sum(old.part != new.part for old, new in pairwise(ordered)) >= len({cue.part for cue in cues})
    if alternates or any(old.part != new.part and new.start < old.end - _NO_GAP for old, new in pairwise(ordered)):
        source.warn("Its times start again, as in files that were concatenated. The parts were read one after another.")
        return sorted(cues, key=lambda cue: (cue.part, cue.start))
    source.note("Its cues were put in order of time.")
    return ordered


def _touch(old: Cue, new: Cue) -> bool:
    return new.start - old.end <= _NO_GAP


def _highlight(cue: Cue) -> int:
    """Where in the cue's text the highlight begins, or -1."""
    markup = " ".join(cue.lines)
    found = _HIGHLIGHT.search(markup)
    return len(plain(markup[: found.start()])) if found else -1


def _without_highlights(cues: list[Cue]) -> list[Cue]:
    """In a pause between two words, the text is shown with no highlight."""
    kept: list[Cue] = []
    reached = -1
    for cue in cues:
        position = _highlight(cue)
        same = bool(kept) and kept[-1].text == cue.text
        is_pause = same and position < 0 <= reached and _touch(kept[-1], cue)
        if is_pause or (same and position > reached):
            kept[-1].end = cue.end
        else:
            kept.append(cue)
            reached = -1
        if found := _HIGHLIGHT.search(" ".join(cue.lines)):
            kept[-1].words += [TimedWord(word, cue.start, cue.end) for word in plain(found[2]).split()]
            reached = position
    return kept


def _extends(old: Cue, new: Cue) -> bool:
    return _touch(old, new) and new.text != old.text and new.text.startswith(old.text)


def _is_growing(cues: list[Cue]) -> bool:
    steps = [(old, new) for old, new in pairwise(cues) if _extends(old, new) and len(old.lines) == len(new.lines)]
    if steps and all(old.start == new.start < new.end for old, new in steps):
        return True
    return len(steps) > 1 and 3 * len(steps) >= len(cues)


def _full_grown(cues: list[Cue]) -> list[Cue]:
    kept = cues[:1]
    has_grown = False
    for cue in cues[1:]:
        last = kept[-1]
        has_grown = _extends(last, cue) or (has_grown and last.text == cue.text and _touch(last, cue))
        if has_grown:
            kept[-1] = replace(cue, start=last.start)
        else:
            kept.append(cue)
    return kept


def _is_flash(old: Cue, new: Cue) -> bool:
    return 0 < new.end - new.start <= _FLASH and _touch(old, new) and old.texts[-len(new.texts) :] == new.texts


def _carried(old: Cue, new: Cue) -> int:
    """How many of the old cue's last lines stand above something new."""
    for count in range(min(len(old.lines), len(new.lines) - 1, _WINDOW), 0, -1):
        is_timed_anew = new.lines[:count] != old.lines[-count:] and any(map(WORD_TIME.search, new.lines[:count]))
        if old.texts[-count:] == new.texts[:count] and not is_timed_anew:
            return count
    return 0


def _is_rolling(cues: list[Cue], flashes: bool, grows: bool) -> bool:
    rolled = [new for old, new in pairwise(cues) if _carried(old, new) and old.texts != new.texts]
    if flashes and (rolled or any(cue.is_lowered for cue in cues)):
        return True
    if any(WORD_TIME.search(line) for cue in cues for line in cue.lines):
        return flashes or bool(rolled)
    has_phrase = any(len(cue.texts[0].split()) >= _PHRASE for cue in rolled)
    return (len(rolled) > 1 or grows or has_phrase) and most(rolled, cues[1:])


def _new_lines(cues: list[Cue], flashes: bool) -> list[Cue]:
    kept = cues[:1]
    for old, new in pairwise(cues):
        if _is_flash(old, new):
            continue
        carried = _carried(old, new)
        shown_again = _touch(old, new) and old.texts[-len(new.texts) :] == new.texts
        starts_afresh = new.is_lowered or any(map(WORD_TIME.search, new.lines))
        if carried or not shown_again or starts_afresh or not (flashes or len(old.lines) > 1):
            kept.append(replace(new, lines=new.lines[carried:]))
    return kept
