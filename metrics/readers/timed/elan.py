"""ELAN's annotation format, EAF. Each tier of speech is a speaker.

pympi is not used: it reads only from a path, and fails on a file that does not name its schema.
"""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.timed.tiers import Interval, Tier, row_of_tiers
from asrscore.metrics.readers.timed.xml_files import root_of

ROOT = "ANNOTATION_DOCUMENT"


def read_elan(source: Source) -> list[Row]:
    root = root_of(source, ROOT, "ELAN")
    try:
        tiers = list(_tiers(root))
    except KeyError as error:
        raise source.error(f"it lacks {error.args[0]!r:.80}, which it needs. Save it again from ELAN.") from None
    except (ValueError, OverflowError):
        raise source.error("one of its times is no number of milliseconds. Save it again from ELAN.") from None
    if len(tiers) != len(root.findall("TIER")):
        raise source.error("one of its tiers depends on a tier that is not there. Save it again from ELAN.")
    return [row_of_tiers(source, tiers)]


def _tiers(root: Element) -> Iterator[Tier]:
    """Gives each tier before those that depend on it, whose annotations may take their times from it."""
    slots = _slots(root)
    children = defaultdict[str | None, list[Element]](list)
    for element in root.iterfind("TIER"):
        children[element.get("PARENT_REF") or None].append(element)
    by_id: dict[str, Interval] = {}
    waiting: list[tuple[Element, Tier | None]] = [(element, None) for element in reversed(children[None])]
    while waiting:
        element, parent = waiting.pop()
        intervals = []
        for annotation in element.iterfind("ANNOTATION/*"):
            interval = by_id[annotation.attrib["ANNOTATION_ID"]] = _interval(annotation, slots, by_id)
            if interval.text:
                intervals.append(interval)
        participant = element.get("PARTICIPANT", "").strip() or (parent.participant if parent else None)
        tier = Tier(element.attrib["TIER_ID"].strip(), intervals, participant, parent)
        waiting += [(child, tier) for child in reversed(children.pop(element.attrib["TIER_ID"], []))]
        yield tier


def _slots(root: Element) -> dict[str, Interval]:
    """When each time slot is. One with no time lies between its nearest neighbours that have one."""
    slots = root.findall("TIME_ORDER/TIME_SLOT")
    times = [int(slot.attrib["TIME_VALUE"]) / 1000 if slot.get("TIME_VALUE") else None for slot in slots]
    earliest, latest = _filled(times), _filled(times[::-1])[::-1]
    return {slot.attrib["TIME_SLOT_ID"]: Interval("", earliest[n], latest[n], n) for n, slot in enumerate(slots)}


def _filled(times: list[float | None]) -> list[float | None]:
    """
    >>> _filled([None, 1, None, 2])
    [None, 1, 1, 2]
    """
    filled, last = [], None
    for time in times:
        last = last if time is None else time
        filled.append(last)
    return filled


def _interval(annotation: Element, slots: dict[str, Interval], by_id: dict[str, Interval]) -> Interval:
    text = " ".join(annotation.findtext("ANNOTATION_VALUE", "").split())
    if annotation.tag == "REF_ANNOTATION":
        return by_id[annotation.attrib["ANNOTATION_REF"]]._replace(text=text)
    first, last = slots[annotation.attrib["TIME_SLOT_REF1"]], slots[annotation.attrib["TIME_SLOT_REF2"]]
    return Interval(text, first.start, last.end, first.position)
