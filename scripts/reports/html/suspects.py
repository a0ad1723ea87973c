"""The section of a comparison on references that may be wrong."""

from collections.abc import Sequence

from asrscore.metrics.analysis.word_errors.suspects import CAUTION, Suspect
from asrscore.metrics.results.comparison import Comparison
from asrscore.scripts.reports.html.parts import Cell, Link, Panel, Section, plural

_TITLE = "Suspect references"
_LINES = 25


def suspect_section(comparison: Comparison) -> Section:
    found = comparison.suspect_references()
    lines = [_line(suspect, len(comparison.systems)) for suspect in found[:_LINES]]
    header = ["utterance", "reference", "likely correction", "systems agreeing"]
    panel = Panel("Likeliest first", header, lines, _left_out(found), wide=True)
    return Section(_TITLE, [panel], f"Where systems agree against the reference, it may be wrong. {CAUTION}")


def _line(suspect: Suspect, systems: int) -> list[Cell]:
    name = str(suspect.id)
    link = Link(_TITLE, name, [suspect.row], span=suspect.reference_span)
    return [
        Cell(name, _moment(suspect), link=link),
        Cell(suspect.context),
        Cell(suspect.correction, "" if suspect.correction else "leave out"),
        Cell(f"{suspect.agreeing} of {systems}", numeric=True),
    ]


def _moment(suspect: Suspect) -> str:
    clock = None if suspect.time is None else "{}:{:02}".format(*divmod(int(suspect.time), 60))
    speaker = suspect.speaker and f"speaker {suspect.speaker}"
    return ", ".join(filter(None, [speaker, clock]))


def _left_out(found: Sequence[Suspect]) -> str:
    if len(found) <= _LINES:
        return ""
    return f"The first {_LINES} of {plural(len(found), 'place')}. asrscore compare --suspect-references writes all."
