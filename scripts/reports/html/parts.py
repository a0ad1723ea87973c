"""The parts that a page is made of, and the names that it gives to figures. panels.html renders the parts.

A section has panels, and a panel is a table of cells. Bars stand in its cells, and a chart of dots above it, so that
either can be read without colour, or by a screen reader.
"""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256

from asrscore.metrics.alignment.units import metric_label, reworded
from asrscore.metrics.measures.catalog import MEASURES
from asrscore.metrics.measures.measure import Meaning
from asrscore.metrics.scoring.positions import Place
from asrscore.scripts.reports.html.charts import Chart

# The most lines that a chart of groups, or a measure's table, may have.
MAX_LINES = 100
_MAX_LABEL = 200
_RATES = {
    "wer": Meaning("Word error rate", "Wrong, missing and extra words, per word of the reference."),
    "cer": Meaning("Character error rate", "Wrong, missing and extra characters, per character of the reference."),
    "mer": Meaning("Match error rate", "The share of aligned words that are errors. It cannot pass 100%."),
    "wil": Meaning("Word information lost", "What the two texts do not share, from 0 to 100%."),
    "wip": Meaning("Word information preserved", "What the two texts share, from 0 to 100%. Higher is better."),
    "ser": Meaning("Sentence error rate", "The share of utterances that have an error."),
}


@dataclass(frozen=True, eq=False)
class Link:
    """A button that lists some utterances, given by position. The further fields say what to point out in them."""

    topic: str
    label: str
    rows: Sequence[int]
    # An error, by its two sides.
    edit: tuple[str, str] | None = None
    # The errors of one kind, such as "deletions" or "any", or of one category.
    kind: str = ""
    category: str = ""
    # Shows only this speaker's turns.
    speaker: str = ""
    places: Sequence[Place] = ()
    # Whether its places are marked in the alignments even when another link is chosen.
    is_marked: bool = False
    # The system in whose alignments to look. Empty for all of them.
    system: str = ""

    @classmethod
    def to_places(cls, topic: str, label: str, places: Sequence[Place], system: str = "") -> "Link":
        return cls(topic, label, sorted({place.row for place in places}), places=places, system=system)


@dataclass(frozen=True)
class Plot:
    """A bar up to `value`, or with a `span` a dot between whiskers. Positions run from 0 to 1 along the cell."""

    value: float
    span: tuple[float, float] | None = None
    # A line to compare with: the pooled rate, or no difference.
    rule: float | None = None


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""
    numeric: bool = False
    link: Link | None = None
    plot: Plot | None = None
    # Several texts side by side, each with its own link.
    items: Sequence["Cell"] = ()


@dataclass(frozen=True)
class Panel:
    title: str
    header: Sequence[str]
    lines: Sequence[Sequence[Cell]]
    note: str = ""
    wide: bool = False
    # A last line, which stays there when the others are sorted.
    total: Sequence[Cell] = ()
    chart: Chart | None = None


@dataclass(frozen=True)
class Section:
    title: str
    panels: Sequence[Panel]
    intro: str = ""

    def links(self) -> Iterator[Link]:
        cells = (cell for panel in self.panels for line in panel.lines for cell in line)
        return (own.link for cell in cells for own in (cell, *cell.items) if own.link)


def place(value: float, high: float, low: float = 0) -> float:
    """Where a value lies on an axis from `low` to `high`, as a position for a `Plot`."""
    return max(value - low, 0) / (high - low) if high > low else 0


def meaning(key: str, units: str = "words") -> Meaning:
    """A figure's title, and a line that explains it.

    >>> meaning("f1_ellipsis").title, meaning("some_new_key").title
    ('Ellipsis: F1 score', 'Some new key')
    """
    if key in _RATES:
        return Meaning(reworded(_RATES[key].title, units), reworded(_RATES[key].line, units))
    declared = (measure.meanings[key] for measure in MEASURES.values() if key in measure.meanings)
    return next(declared, Meaning(in_words(key).capitalize(), ""))


def short_name(key: str, units: str) -> str:
    """A figure's name for a heading: the abbreviation of a basic rate, and otherwise its title."""
    return metric_label(key, units) if key in _RATES else meaning(key).title


def in_words(key: str) -> str:
    return key.replace("_", " ")


def of_system(title: str, name: str) -> str:
    """The title with the system's name. The only system of a page has an empty name, and adds nothing."""
    return f"{title}: {name}" if name else title


def clipped(value: object, length: int = _MAX_LABEL) -> str:
    text = str(value)
    return text if len(text) <= length else f"{text[:length]}…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def policy_hash(source: str) -> str:
    """The hash by which a page's Content-Security-Policy admits this style or script, and no other."""
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
