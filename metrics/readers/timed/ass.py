"""Parses ASS and SSA subtitles, with pysubs2. An event's Name is its speaker."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from asrscore.errors import first_few, import_extra
from asrscore.metrics.readers.segments import mended_times
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.timed.cues import Cue, plain, voice_tag
from asrscore.metrics.readers.timed.tiers import matching_names

_START = re.compile(r"(?i)\[(?:script info|v4\+? styles)\]$|dialogue: *(?:marked=)?\d+, *\d+:\d+:")
"""
>>> [bool(_START.match(text)) for text in ("[Script Info]", "Dialogue: 0,0:00:01.00,", "Dialogue: an art")]
[True, True, False]
"""
_FIELDS = ["layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]
_NUMBERS = dict.fromkeys(["layer", "marginl", "marginr", "marginv"], "0")
_OTHER_EVENTS = ("picture", "sound", "movie", "command")
_BRACES = re.compile(r"\{([^{}]*)\}")
_DRAWING_SCALE = re.compile(r"\\p(\d+)")
_KARAOKE = re.compile(r"\\(?:K|k[fot]?)[\d.-]*|\\t\([^()]*\)")
_NOT_SPEECH = re.compile(
    r"(?i:sign|title(?<!subtitle)|song|lyric|kara|romaji|kanji|credit|note|screen|translat|typeset)|(?<![A-Z])(?:OP|ED|TS)(?![A-Z])"
)
"""What subtitlers call the styles of other text. Such a name is reason to ask, since it could still be a speaker's.

>>> [bool(_NOT_SPEECH.search(name)) for name in ("Signs", "OP-Romaji", "ED1", "Italics", "Subtitle", "TED")]
[True, True, True, False, False, False]
"""
_MOST_SHOWN = 50


class _Event(NamedTuple):
    cue: Cue
    style: str
    layer: str


def is_ass(top: list[str]) -> bool:
    """Whether a file's first lines are those of ASS or SSA."""
    return any(map(_START.match, top))


def parse_cues(source: Source) -> list[Cue]:
    events = list(_events_with_text(source))
    if events and (named := getattr(source.columns, source.side)):
        styles = dict.fromkeys(event.style for event in events)
        chosen = matching_names(source, styles, named, "style")
        if left_out := [style for style in styles if style not in chosen]:
            source.note(f"Styles that were left out: {first_few(left_out)}.")
        events = _without_layers(source, [event for event in events if event.style in chosen])
    else:
        events = _without_layers(source, events)
        _refuse_doubtful_styles(source, events)
    return [event.cue for event in events]


def _refuse_doubtful_styles(source: Source, events: list[_Event]) -> None:
    """Styles that take turns are speakers or italics. Signs and translations are named so, or shown beside them."""
    firsts = {event.style: event.cue.text for event in reversed(events)}
    if len(firsts) > 1 and (any(map(_NOT_SPEECH.search, firsts)) or _is_a_style_shown_beside_others(events)):
        samples = "; ".join(f"{style!r:.80} has {text[:50]!r}" for style, text in sorted(firsts.items())[:_MOST_SHOWN])
        raise source.error(
            f"it does not show which of its styles are speech, and not signs or a translation: {samples}. "
            f"Name those that are with --{source.side}-column, as in 'Default,Italics', '*' for all, "
            "or '*,!Signs' for all but one."
        )


def _is_a_style_shown_beside_others(events: list[_Event]) -> bool:
    """Whether half of some style's events have their middle inside an event of another style."""
    moments = [(own.cue.start, 1, own.style) for own in events] + [(own.cue.end, -1, own.style) for own in events]
    moments += [((own.cue.start + own.cue.end) / 2, 0, own.style) for own in events]
    showing, beside = Counter[str](), Counter[str]()
    all_showing = 0
    for _, change, style in sorted(moments):
        showing[style] += change
        all_showing += change
        beside[style] += not change and all_showing > showing[style]
    return any(2 * beside[style] >= count for style, count in Counter(own.style for own in events).items())


def _without_layers(source: Source, events: list[_Event]) -> list[_Event]:
    kept = []
    # The latest event with each text and speaker.
    shown: dict[tuple[str, tuple[str, ...]], _Event] = {}
    for event in events:
        cue = event.cue
        key = cue.text, cue.voices[:1]
        below = shown.get(key, event)
        if below.layer != event.layer and below.cue.start <= cue.start < cue.end <= below.cue.end:
            source.note("Text that is drawn in several layers was read once.")
        else:
            shown[key] = event
            kept.append(event)
    return kept


def _events_with_text(source: Source) -> Iterator[_Event]:
    pysubs2 = import_extra("pysubs2", "subtitles")
    for place, kind, fields in _events(source):
        # pysubs2 takes the fields in their usual order, whatever the file's Format line says.
        values = ",".join((fields | _NUMBERS).get(name, "") for name in _FIELDS)
        try:
            (event,) = pysubs2.SSAFile.from_string(f"Dialogue: {values}", "ass")
        except ValueError:
            raise source.error("expected a start and an end such as 0:00:01.50.", place) from None
        # Aegisub's karaoke templates turn the sung line into a comment, and add events that animate its syllables.
        is_spoken = event.effect == "karaoke" if kind == "comment" else event.effect != "fx"
        lines = _lines(event.text) if is_spoken else []
        if not lines:
            source.note("Comments, drawings and effects were not scored.")
            continue
        cue = Cue(event.start / 1000, event.end / 1000, [voice_tag(event.name) + line for line in lines])
        mended_times(source, cue.start, cue.end, place)
        # Players ignore the asterisk that some editors put before a style's name.
        yield _Event(cue, event.style.strip().lstrip("*"), fields.get("layer", ""))


def _events(source: Source) -> Iterator[tuple[str, str, dict[str, str]]]:
    """The place, the kind and the fields of each Dialogue and Comment line."""
    names = _FIELDS
    in_events = has_events = False
    for number, line in enumerate(map(str.strip, source.each_line()), 1):
        place = f"line {number}"
        kind, _, rest = line.partition(":")
        kind = kind.lower()
        if line.startswith("[") and line.endswith("]"):
            in_events = kind == "[events]"
        elif kind == "dialogue" or (in_events and kind == "comment"):
            values = rest.split(",", len(names) - 1)
            if len(values) == len(names):
                yield place, kind, dict(zip(names, values, strict=True))
            elif kind == "dialogue":
                raise source.error(f"expected {len(names)} fields, got {len(values)}. Mend or remove the line.", place)
        elif in_events and kind == "format":
            names = [name.strip().replace("actor", "name") for name in rest.lower().split(",")]
            if names[-1] != "text":
                raise source.error("the events' Format line must end with Text.", place)
        elif in_events and line and kind not in _OTHER_EVENTS and not line.startswith((";", "!:")):
            raise source.error(f"{line!r:.40} is in no event. Join it to the line above with \\N, or remove it.", place)
        has_events |= in_events or kind == "dialogue"
    if not has_events:
        raise source.error("it has no [Events] section, so it may be cut short.")


def _lines(text: str) -> list[str]:
    r"""The lines of an event, without drawings, comments and karaoke timing. Other tags stay, as they show highlights.

    >>> _lines(r"{\p1}m 0 0 l 9 9{\p0}{\k20}fer{\k30}ry{sic}\N{\b1}now")
    ['{\\p1}{\\p0}ferry', '{\\b1}now']
    """
    first, *rest = _BRACES.split(text)
    kept = [first]
    is_drawing = False
    for inside, after in zip(rest[::2], rest[1::2], strict=True):
        if scales := _DRAWING_SCALE.findall(inside):
            is_drawing = bool(scales[-1].strip("0"))
        if tags := _KARAOKE.sub("", inside).partition("\\")[2]:
            kept.append("{\\" + tags.replace("\\N", "").replace("\\n", "") + "}")
        if not is_drawing:
            kept.append(after)
    return [line for line in re.split(r"\\[Nn]", "".join(kept)) if plain(line).strip()]
