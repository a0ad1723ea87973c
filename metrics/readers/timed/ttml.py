"""Parses TTML, with its dialects DFXP, iTT and EBU-TT. A paragraph is a cue, and its ttm:agent is its speaker.

pysubs2 1.8 is not used here. It finds no text in the older namespaces or in nested divisions, reads ruby as speech,
and fails on frames, ticks and dur.
"""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from asrscore.metrics.corpus.seconds import seconds_of
from asrscore.metrics.readers.segments import mended_times
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.timed.cues import Cue, plain, voice_tag
from asrscore.metrics.readers.timed.xml_files import root_of

ROOT = "tt"
_OFFSET = re.compile(r"(\d{1,20}(?:\.\d*)?)(h|m|s|ms|f|t|)")
_CLOCK = re.compile(r"(\d{1,4}(?::\d\d?){1,2})(?:[.,](\d+)|[:;](\d{1,3})(?:\.\d+)?)?")
"""
>>> _CLOCK.fullmatch("1:02.5").groups(), _CLOCK.fullmatch("00:01:02:12").groups()
(('1:02', '5', None), ('00:01:02', None, '12'))
"""
_UNSPOKEN = {"metadata", "title", "desc", "copyright", "agent", "name", "item", "image", "data", "audio", "information"}
_UNSPOKEN_RUBY = {"text", "textContainer", "delimiter"}
_UNSPOKEN_ROLES = {"x-translation", "x-roman"}


def parse_cues(source: Source) -> list[Cue]:
    root = root_of(source, ROOT, "a subtitle editor")
    try:
        cues = _Document(source, root).cues()
    except RecursionError:
        raise source.error("its elements are nested too deeply.") from None
    if not cues and any(element.tag == "image" or "backgroundImage" in element.attrib for element in root.iter()):
        raise source.error("its subtitles are images. Export them as text.")
    return cues


class _Clock:
    """Gives the seconds of a time expression, at the document's rates of frames and ticks."""

    def __init__(self, source: Source, root: Element) -> None:
        self._source = source
        frame_rate = self._rate(root, "frameRate", 30)
        multiplier = self._rate(root, "frameRateMultiplier", 1)
        frame = 1 / (frame_rate * multiplier)
        tick = 1 / self._rate(root, "tickRate", 1 / frame if "frameRate" in root.attrib else 1)
        self._units = {"h": 3600, "m": 60, "s": 1, "": 1, "ms": 0.001, "f": frame, "t": tick}
        # A time code counts frames, so it lags behind the clock unless it drops some.
        lags = root.get("timeBase") == "smpte" and root.get("dropMode", "nonDrop") == "nonDrop"
        self._second = 1 / multiplier if lags else 1

    def _rate(self, root: Element, name: str, default: float) -> float:
        if name not in root.attrib:
            return default
        if not (found := re.fullmatch(r"([1-9]\d{0,12}(?:\.\d+)?)(?:[\s:]+([1-9]\d{0,12}))?", root.attrib[name])):
            raise self._source.error(f"expected a positive number as its {name}, got {root.attrib[name]!r:.40}.")
        return float(found[1]) / float(found[2] or 1)

    def seconds(self, time: str | None) -> float | None:
        if not time:
            return None
        if found := _OFFSET.fullmatch(time):
            return float(found[1]) * self._units[found[2]]
        if not (found := _CLOCK.fullmatch(time)):
            raise self._source.error(f"expected a time such as 00:00:01.500 or 1.5s, got {time!r:.40}.")
        clock, fraction, frames = found.groups("0")
        unit = "ms" if len(frames) == 3 else "f"  # Some programs put a colon before the milliseconds.
        return seconds_of(f"{clock}.{fraction}") * self._second + int(frames) * self._units[unit]


class _Scope(NamedTuple):
    """What an element gives to its content. The voice is a tag, or empty."""

    start: float
    end: float | None
    voice: str
    language: str


class _Run(NamedTuple):
    """A stretch of a paragraph's text, or a line break."""

    text: str
    scope: _Scope


class _Document:
    def __init__(self, source: Source, root: Element) -> None:
        self._source = source
        self._root = root
        self._seconds = _Clock(source, root).seconds
        names = ((agent.get("id"), agent.findtext("name", "")) for agent in root.iter("agent"))
        self._voices = {id_: voice_tag(name) for id_, name in names}
        self._ruby = {style.get("id"): style.attrib["ruby"] for style in root.iter("style") if "ruby" in style.attrib}
        self._is_absolute = any(map(self._has_absolute_children, root.iter()))

    def _has_absolute_children(self, parent: Element) -> bool:
        """Whether a child's time fits into its parent only if it counts from the start of the recording.

        The standard counts from the parent's start, but Apple's lyrics and many scripts do not.
        """
        start, end = self._seconds(parent.get("begin")), self._seconds(parent.get("end"))
        if not start or not end:
            return False
        begins = (self._seconds(child.get("begin")) or 0 for child in parent)
        return any(start <= begin < end <= start + begin for begin in begins)

    def cues(self) -> list[Cue]:
        # Broadcasters' time codes often begin at 10:00:00.
        zero = self._seconds(self._root.findtext(".//documentStartOfProgramme", "").strip()) or 0
        top = _Scope(0, None, "", self._root.get("lang", "").lower())
        paragraphs = [
            runs for body in self._root.findall("body") for runs in self._paragraphs(body, self._scope(body, top, 0))
        ]
        starts = [min(run.scope.start for run in runs if run.text.strip()) for runs in paragraphs]
        cues, languages = [], []
        for number, (runs, (start, next_start)) in enumerate(zip(paragraphs, pairwise([*starts, 0]), strict=True), 1):
            ends = (run.scope.end for run in runs if run.text.strip() and run.scope.end is not None)
            end = max(ends, default=max(start, next_start))
            mended_times(self._source, start, end, f"paragraph {number}")
            if lines := _lines(runs, zero):
                cues.append(Cue(start - zero, end - zero, lines))
                languages.append(runs[0].scope.language)
        self._check_languages(cues, languages)
        return cues

    def _check_languages(self, cues: list[Cue], languages: list[str]) -> None:
        """A file may hold subtitles in several languages, of which a player shows one."""
        in_order = sorted(zip(cues, languages, strict=True), key=lambda pair: pair[0].start)
        together = [
            (first, second)
            for (old, first), (new, second) in pairwise(in_order)
            if first != second and new.start <= (old.start + old.end) / 2
        ]
        if together and 4 * len(together) >= len(cues):
            first, second = together[0]
            raise self._source.error(
                f"it has text in {first!r:.20} and in {second!r:.20} over the same times. "
                "Remove the paragraphs that are a translation, or remove xml:lang if all were said."
            )

    def _paragraphs(self, element: Element, scope: _Scope) -> Iterator[list[_Run]]:
        if element.tag == "p":
            runs = list(self._runs(element, scope))
            if any(run.text.strip() for run in runs):
                yield runs
            return
        for text in (element.text, *(child.tail for child in element)):
            if text and text.strip():
                raise self._source.error(f"{text.strip()!r:.40} is in no paragraph. Put it in a <p>, or remove it.")
        for child, own in self._children(element, scope):
            if self._is_spoken(child):
                yield from self._paragraphs(child, own)

    def _runs(self, element: Element, scope: _Scope) -> Iterator[_Run]:
        # The white space between the parts of a ruby is only indentation.
        is_ruby = self._ruby_part(element) in ("container", "baseContainer")

        def run_of(text: str | None) -> _Run:
            spaced = re.sub(r"\s+", " ", text or "")
            return _Run(spaced.strip() if is_ruby else spaced, scope)

        yield run_of(element.text)
        for child, own in self._children(element, scope):
            if child.tag.lower() == "br":
                yield _Run("\n", scope)
            if self._is_spoken(child):
                # Apple shows background vocals on a line of their own, with no space around them.
                edge = [_Run("\n", scope)] if child.get("role") == "x-bg" else []
                yield from (*edge, *self._runs(child, own), *edge)
                if child.get("unit") == "word" and not child.tail:  # Apple Podcasts puts no space between words.
                    yield _Run(" ", scope)
            yield run_of(child.tail)

    def _children(self, parent: Element, scope: _Scope) -> Iterator[tuple[Element, _Scope]]:
        origin = scope.start
        for child in parent:
            own = self._scope(child, scope, origin)
            yield child, own
            if parent.get("timeContainer") == "seq" and {"end", "dur"} & child.attrib.keys():
                origin = own.end or origin

    def _scope(self, element: Element, parent: _Scope, origin: float) -> _Scope:
        """`origin` is the time from which the element's own times count."""
        begin, end, duration = (self._seconds(element.get(name)) for name in ("begin", "end", "dur"))
        offset = 0 if self._is_absolute else origin
        start = origin if begin is None else offset + begin
        ends = [] if end is None else [offset + end]
        ends += [] if duration is None else [start + duration]
        agent = element.get("agent")
        voice = (self._voices.get(agent) or voice_tag(agent)) if agent else parent.voice
        return _Scope(start, min(ends, default=parent.end), voice, element.get("lang", parent.language).lower())

    def _ruby_part(self, element: Element) -> str | None:
        styled = (self._ruby[name] for name in element.get("style", "").split() if name in self._ruby)
        return element.get("ruby") or next(styled, None)

    def _is_spoken(self, element: Element) -> bool:
        if self._ruby_part(element) in _UNSPOKEN_RUBY or _UNSPOKEN_ROLES & set(element.get("role", "").split()):
            self._source.note("Ruby, translations and transliterations were not scored.")
            return False
        return element.tag not in _UNSPOKEN


def _lines(runs: list[_Run], zero: float) -> list[str]:
    """A paragraph's lines in WebVTT's markup. Its runs are given their times if these differ."""
    is_timed = len({run.scope.start for run in runs if run.text.strip()}) > 1
    markup = []
    voice = ""
    for run in runs:
        text = html.escape(run.text, quote=False)
        if run.text == "\n":
            voice = ""
        elif text.strip():
            if is_timed:
                start, end = run.scope.start, run.scope.end
                text = _stamp(start - zero) + text + ("" if end is None else _stamp(end - zero))
            if run.scope.voice != voice:
                voice = run.scope.voice
                text = f" {voice}{text}"
        markup.append(text)
    return [line.strip() for line in "".join(markup).split("\n") if plain(line).strip()]


def _stamp(seconds: float) -> str:
    """The markup for a word's time, which has no sign and at most nine digits before the point."""
    return f"<{min(max(seconds, 0), 1e8):.3f}>"
