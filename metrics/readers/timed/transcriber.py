"""Transcriber's trs: sections of turns, which Sync elements cut into segments."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element

from asrscore.metrics.corpus.seconds import plain_seconds
from asrscore.metrics.corpus.transcript import Row, Segment, Stretch, Transcript
from asrscore.metrics.readers.segments import mended_times, whole_file_row
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.timed.xml_files import root_of

ROOT = "Trans"
_UNTRANSCRIBED = "Episode/Section[@type='nontrans']"


def read_transcriber(source: Source) -> list[Row]:
    root = root_of(source, ROOT, "Transcriber")
    names = {speaker.get("id", ""): speaker.get("name", "").strip() for speaker in root.iter("Speaker")}
    uses = Counter(names.values())
    names = {id_: name for id_, name in names.items() if name and uses[name] == 1}
    untranscribed = set(root.iterfind(f"{_UNTRANSCRIBED}/Turn"))
    if untranscribed:
        source.note("Sections of the type nontrans were left out.")
    if any(element.tag in ("Event", "Comment", "Vocal") for element in root.iter()):
        source.note("Events and comments were left out.")
    turns = (turn for turn in root.iter("Turn") if turn not in untranscribed)
    return [whole_file_row(source, Transcript.of(own for turn in turns for own in _segments(source, turn, names)))]


def untranscribed_stretches(source: Source) -> list[Stretch]:
    sections = root_of(source, ROOT, "Transcriber").iterfind(_UNTRANSCRIBED)
    return [(plain_seconds(section.get("startTime")), plain_seconds(section.get("endTime"))) for section in sections]


def _segments(source: Source, turn: Element, names: dict[str, str]) -> Iterator[Segment]:
    """Gives a segment for each speaker between two Syncs. Where several speak at once, Who numbers them from 1."""
    speakers = {str(n): names.get(id_, id_) for n, id_ in enumerate(turn.get("speaker", "").split(), 1)}
    who = "1" if len(speakers) == 1 else ""
    times = [turn.get("startTime")]
    stretches = [{who: [turn.text or ""]}]
    for element in turn:
        if element.tag == "Sync":
            times.append(element.get("time"))
            stretches.append({})
        elif element.tag == "Who":
            who = element.get("nb", "")
        if element.tail and element.tail.strip():
            stretches[-1].setdefault(who, []).append(element.tail)
    times.append(turn.get("endTime"))
    for stretch, (first, last) in zip(stretches, pairwise(map(plain_seconds, times)), strict=True):
        for who, pieces in stretch.items():
            if text := " ".join(" ".join(pieces).split()):
                yield Segment(text, speakers.get(who), *mended_times(source, first, last, f"segment {text!r:.40}"))
