"""Reads once the text that was said once, but that several cues show."""

import re
from dataclasses import replace
from itertools import pairwise
from unicodedata import east_asian_width

from asrscore.errors import InputError
from asrscore.metrics.corpus.transcript import TimedWord
from asrscore.metrics.readers.ids import half_or_more
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.timed.cues import WORD_TIME, Cue, plain

# Whisper underlines the word that is being said, and stable-ts colours it.
_HIGHLIGHT = re.compile(r"<(u|b|font)(?:\s[^<>]*)?>([^<>]*)</\1>")
"""
>>> _HIGHLIGHT.search("the <u>ferry</u> leaves")[2]
'ferry'
"""
_RESTYLING = re.compile(r"(</?(?:u|b|font)(?:\s[^<>]*)?>|\{\\[^{}]*\})")
# Chinese and Japanese are compared by the character.
_WORD = re.compile(r"[\u3040-\u9fff]|\w+")
# In seconds. YouTube shows each finished line alone for 10 ms, which is too short to say it again.
_FLASH = 0.05
# In seconds. Over a gap this short between two cues, the text seems to stay on the screen.
_NO_GAP = 0.15
# The most lines that rolling captions keep on the screen.
_WINDOW = 4
# Characters a second: about 300 and 50 English words a minute. Talk keeps between the two.
_FASTEST, _SLOWEST = 25, 4

# A cue that shows text of the one before it, and the text that it adds.
Step = tuple[Cue, str]


def without_repeats(source: Source, cues: list[Cue]) -> list[Cue]:
    """Puts the cues in order of time, and leaves each only the lines that it adds."""
    cues = _in_order(source, _distinct(source, [cue for cue in cues if cue.lines]))
    if any(old.text == new.text and "" != _look(old) != _look(new) != "" for old, new in pairwise(cues)):
        source.note("Cues that highlight one word after another were read once.")
        return _without_highlights(cues)
    if source.format == "pop-on":
        return cues
    flashes = any(_is_flash(old, new) for old, new in pairwise(cues))
    grows = not flashes and _is_growing(source, cues)
    merged = cues
    if grows:
        source.note("Cues that grow word by word were read once.")
        merged = _full_grown(cues)
    if _is_rolling(source, merged, flashes, grows):
        source.note("Its captions roll, so lines that a cue shows again were read once.")
        merged = _new_lines(merged, flashes)
    # The steps are judged as written, since a revised caption that grows on is no longer brief once merged.
    echoes = [new for old, new in pairwise(cues) if _is_echo(old, new) and not (grows and _extends(old, new))]
    if echoes and (grows or 3 * len(echoes) >= max(len(cues), 6)):
        raise source.error(
            f"cues such as {echoes[0].text!r:.60} are too brief to say, and have words of the one before. "
            f"Export only the finished captions, or say --{source.side}-format pop-on if each cue was said.",
            f"at {echoes[0].start:g} s",
        )
    return merged


def _is_echo(old: Cue, new: Cue) -> bool:
    """Whether a brief cue has the old one's words in other lines, as live captions do that slide or are revised."""
    if not _is_too_brief(new) or old.text == new.text or _shows_again(old, new) or _carried_lines(old, new):
        return False
    before, words = (set(_WORD.findall(cue.text.casefold())) for cue in (old, new))
    return len(words) > 1 and half_or_more(words & before, max(words, before, key=len))


def _distinct(source: Source, cues: list[Cue]) -> list[Cue]:
    """Drops the cues that repeat another with the same times.

    A stream is saved in pieces, and a cue that spans a boundary is in both. ASS draws a text in several layers. Cues
    of no length all stay, since their times are not real.
    """
    kept: dict[object, Cue] = {}
    for position, cue in enumerate(cues):
        kept.setdefault((cue.start, cue.end, cue.text, cue.voices) if cue.start < cue.end else position, cue)
    if len(kept) < len(cues):
        source.note("Cues that are repeated with the same times were read once.")
    return list(kept.values())


def _in_order(source: Source, cues: list[Cue]) -> list[Cue]:
    """Sorts the cues by time. Files that were concatenated, each starting its times again, are not interleaved."""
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


def _look(cue: Cue) -> str:
    """The cue's markup from its first word to its last, if the style changes on the way."""
    pieces = _RESTYLING.split(" ".join(cue.lines))
    spoken = [n for n, piece in enumerate(pieces) if plain(piece).strip()]
    return "".join(pieces[spoken[0] : spoken[-1] + 1]) if len(spoken) > 1 else ""


def _without_highlights(cues: list[Cue]) -> list[Cue]:
    """Merges the cues that show one text with a moving highlight, and keeps the time of each word.

    In a pause between two words, such a text is shown with no highlight. A look that comes back says the text again.
    """
    kept: list[Cue] = []
    seen: set[str] = set()
    for cue in cues:
        look = _look(cue)
        if kept and kept[-1].text == cue.text and (look not in seen if look else any(seen) and _touch(kept[-1], cue)):
            kept[-1].end = max(kept[-1].end, cue.end)
        else:
            kept.append(cue)
            seen = set()
        seen.add(look)
        if found := _HIGHLIGHT.search(" ".join(cue.lines)):
            kept[-1].words += [TimedWord(word, cue.start, cue.end) for word in plain(found[2]).split()]
    return kept


def _seconds_to_say(text: str, pace: float) -> float:
    """A wide character, as in Chinese, is a syllable, and counts as three."""
    return sum(3 if east_asian_width(character) == "W" else 1 for character in text) / pace


def _is_too_brief(cue: Cue) -> bool:
    return 0 < cue.end - cue.start < _seconds_to_say(cue.text, _FASTEST)


def _times_show_repeats(source: Source, steps: list[Step]) -> bool:
    """Whether the cues are too brief to say all their text, or else too long to say only what they add."""
    too_brief = [cue for cue, _ in steps if _is_too_brief(cue)]
    if half_or_more(too_brief, steps):
        return True
    if not too_brief and all(cue.end - cue.start > _seconds_to_say(added, _SLOWEST) for cue, added in steps):
        return False
    raise _question(source, steps[0][0])


def _question(source: Source, cue: Cue) -> InputError:
    return source.error(
        f"cues such as {cue.text!r:.60} begin with text of the one before, and their times do not tell if it was said "
        f"again. Say --{source.side}-format pop-on if it was, or --{source.side}-format roll-up if it is only shown.",
        f"at {cue.start:g} s",
    )


def _extends(old: Cue, new: Cue) -> bool:
    """Whether the same voices go on from the old text, by whole words unless the letters come faster than speech."""
    if new.text == old.text or not new.text.startswith(old.text) or set(old.voices) != set(new.voices):
        return False
    seam = new.text[len(old.text) - 1 : len(old.text) + 1]
    return not _WORD.fullmatch(seam) or _is_too_brief(new)


def _is_growing(source: Source, cues: list[Cue]) -> bool:
    """Whether the file builds its captions up word by word, with a cue for each step."""
    longer = [(old, new) for old, new in pairwise(cues) if _extends(old, new) and len(old.lines) == len(new.lines)]
    if longer and (source.format == "roll-up" or all(old.start == new.start < new.end for old, new in longer)):
        if len(longer) == 1 and source.format != "roll-up":  # Two people may begin alike.
            raise _question(source, longer[0][1])
        return True
    steps = [(new, new.text[len(old.text) :]) for old, new in longer if _touch(old, new) or _is_too_brief(new)]
    return len(steps) > 1 and 3 * len(steps) >= len(cues) and _times_show_repeats(source, steps)


def _full_grown(cues: list[Cue]) -> list[Cue]:
    """Keeps the last cue of each caption that grows, with the start of its first."""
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


def _shows_again(old: Cue, new: Cue) -> bool:
    """Whether the new cue has only the old one's last lines."""
    return _touch(old, new) and old.texts[-len(new.texts) :] == new.texts


def _is_flash(old: Cue, new: Cue) -> bool:
    return 0 < new.end - new.start <= _FLASH and _shows_again(old, new)


def _carried_lines(old: Cue, new: Cue) -> int:
    """How many of the old cue's last lines the new cue shows again, above a line of its own."""
    for count in range(min(len(old.lines), len(new.lines) - 1, _WINDOW), 0, -1):
        is_timed_anew = new.lines[:count] != old.lines[-count:] and any(map(WORD_TIME.search, new.lines[:count]))
        if old.texts[-count:] == new.texts[:count] and not is_timed_anew:
            return count
    return 0


def _is_rolling(source: Source, cues: list[Cue], flashes: bool, grows: bool) -> bool:
    """Whether the captions roll, so that each cue shows the lines before it above a new one."""
    carried = ((new, _carried_lines(old, new)) for old, new in pairwise(cues) if old.texts != new.texts)
    steps = [(cue, " ".join(cue.texts[count:])) for cue, count in carried if count]
    has_word_times = any(WORD_TIME.search(line) for cue in cues for line in cue.lines)
    if flashes and (steps or has_word_times or any(cue.is_lowered for cue in cues)):
        return True
    if steps and (has_word_times or source.format == "roll-up"):
        return True
    # Speech does not hand a whole line on from cue to cue, time after time.
    return half_or_more(steps, cues[1:]) and (grows or len(steps) > 2 or _times_show_repeats(source, steps))


def _new_lines(cues: list[Cue], flashes: bool) -> list[Cue]:
    """Leaves each cue of rolling captions only the lines that it adds."""
    kept = cues[:1]
    for old, new in pairwise(cues):
        if _is_flash(old, new):
            continue
        carried = _carried_lines(old, new)
        starts_afresh = new.is_lowered or any(map(WORD_TIME.search, new.lines))
        if carried or not _shows_again(old, new) or starts_afresh or not (flashes or len(old.lines) > 1):
            kept.append(replace(new, lines=new.lines[carried:]))
    return kept
