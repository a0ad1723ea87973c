"""The section on what kinds of mistake the errors are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from asrscore.metrics.analysis.word_errors.categories import CATEGORIES, Category
from asrscore.metrics.analysis.word_errors.confusions import Confusion
from asrscore.scripts.reports.aligned import visible
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.html.names import in_words
from asrscore.scripts.reports.html.parts import Cell, Link, Panel, Plot, Section, clipped, of_system, place

_EXAMPLES = 3
_EXAMPLE_LETTERS = 20


def category_sections(systems: Mapping[str, Findings], level: str) -> Iterator[Section]:
    """None unless the categories were worked out, and there are errors."""
    each = [
        dict(zip(systems, own, strict=True))
        for own in zip(*(f.categories or [] for f in systems.values()), strict=True)
    ]
    present = sorted(filter(_errors, each), key=_errors, reverse=True)
    if not present:
        return
    top = max(own.errors for category in present for own in category.values())
    header = ["category", *(name or "errors" for name in systems), "commonest"]
    panel = Panel("Word errors by category", header, [_line(category, top, level) for category in present], wide=True)
    intro = "What kind of mistake each word error is, by rules on the text. A share is of the system's word errors."
    yield Section("Categories", [panel], intro)


def _errors(category: Mapping[str, Category]) -> int:
    return sum(own.errors for own in category.values())


def _line(category: Mapping[str, Category], top: int, level: str) -> list[Cell]:
    """`category` has one category's errors in each system."""
    key = next(iter(category.values())).name
    rows = sorted({row for own in category.values() for row in own.rows})
    link = Link("Category", in_words(key), rows, category=key)

    def bar(system: str, own: Category) -> Cell:
        own_link = replace(link, topic=of_system(link.topic, system), rows=own.rows, system=system)
        plot = Plot(place(own.errors, top))
        return Cell(f"{own.errors:,}", f"{own.share:.1%}", True, own_link if system and own.errors else None, plot)

    examples = [_example(same, link, level) for same in _commonest(category)]
    name = Cell(link.label, CATEGORIES[key], link=link)
    return [name, *(bar(*own) for own in category.items()), Cell("", items=examples)]


def _commonest(category: Mapping[str, Category]) -> list[list[Confusion]]:
    """Each as it stands among the systems' own examples."""
    alike: dict[tuple[str, str], list[Confusion]] = {}
    for own in category.values():
        for example in own.examples:
            alike.setdefault((example.reference, example.prediction), []).append(example)
    return sorted(alike.values(), key=lambda same: -sum(example.count for example in same))[:_EXAMPLES]


def _example(same: Sequence[Confusion], category: Link, level: str) -> Cell:
    edit = same[0].reference, same[0].prediction
    reference, prediction = (clipped(visible(side), _EXAMPLE_LETTERS) if side else "" for side in edit)
    sign = "−" if reference else "+"
    text = f"{reference} → {prediction}" if all(edit) else sign + reference + prediction
    rows = sorted({row for example in same for row in example.rows})
    # An alignment of characters has no unit for the word, so its category is pointed out.
    sought = edit if level == "words" else None
    return Cell(text, link=Link(f"Category {category.label}", text, rows, sought, category=category.category))
