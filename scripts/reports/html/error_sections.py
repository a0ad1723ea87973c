"""The sections on errors: their categories, where they lie, the commonest ones, and what normalization did to them.

Each takes the findings by system, and gives each system a column or a panel. A lone system's name is empty.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from asrscore.metrics.alignment.units import reworded
from asrscore.metrics.analysis.confusions import Confusion, confusions
from asrscore.metrics.analysis.groups import (
    Breakdown,
    Group,
    breakdown,
    crossed_columns,
    is_of_turns,
    row_breakdown,
    shared_label_notes,
)
from asrscore.metrics.analysis.row_selection import rows_by_error, rows_by_rate
from asrscore.metrics.analysis.step_effects import Explanation, StepEffect, explain
from asrscore.metrics.analysis.word_errors import CATEGORIES, Category
from asrscore.metrics.corpus.columns import bare_name
from asrscore.metrics.corpus.seconds import read_durations
from asrscore.metrics.measures.catalog import scale_of
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.rates import level_of
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.html.parts import (
    MAX_LINES,
    Cell,
    Link,
    Panel,
    Plot,
    Section,
    clipped,
    in_words,
    of_system,
    place,
    plural,
    short_name,
)
from asrscore.scripts.reports.layout import visible
from asrscore.scripts.reports.wording import CATEGORY_TITLE, EXAMPLE_LETTERS, commonest_examples, gap_in_words

# The groups of these columns are bands, which keep their order. Other groups are charted worst first.
_BANDED = ("length", "duration")
# Without --by, a column is charted if it has no more than so many values, up to so many columns.
_FEW_VALUES = 20
_MAX_COLUMNS = 8
_OWN_SPEAKERS = "recording,speaker"
_CONFUSIONS = 25
# Explaining counts the errors again after each step. Beyond so many rows it takes a sample, unless --explain is given.
_EXPLAINED_ROWS = 10_000


def category_sections(systems: Mapping[str, Findings], level: str) -> Iterator[Section]:
    """The section on categories, or nothing if they were not worked out or there are no errors."""
    columns = [findings.categories or [] for findings in systems.values()]
    categories = [dict(zip(systems, category, strict=True)) for category in zip(*columns, strict=True)]
    present = sorted(filter(_errors, categories), key=_errors, reverse=True)
    if not present:
        return
    top = max(own.errors for category in present for own in category.values())
    header = ["category", *(name or "errors" for name in systems), "commonest"]
    panel = Panel(CATEGORY_TITLE, header, [_category_line(category, top, level) for category in present], wide=True)
    intro = "What kind of mistake each word error is, by rules on the text. A share is of the system's word errors."
    yield Section("Categories", [panel], intro)


def _errors(category: Mapping[str, Category]) -> int:
    return sum(own.errors for own in category.values())


def _category_line(category: Mapping[str, Category], top: int, level: str) -> list[Cell]:
    """`category` has one category's errors in each system."""
    key = next(iter(category.values())).name
    rows = sorted({row for own in category.values() for row in own.rows})
    link = Link("Category", in_words(key), rows, category=key)

    def bar(system: str, own: Category) -> Cell:
        own_link = replace(link, topic=of_system(link.topic, system), rows=own.rows, system=system)
        plot = Plot(place(own.errors, top))
        return Cell(f"{own.errors:,}", f"{own.share:.1%}", True, own_link if system and own.errors else None, plot)

    examples = [_example(same, link, level) for same in commonest_examples(category.values())]
    name = Cell(link.label, CATEGORIES[key], link=link)
    return [name, *(bar(*own) for own in category.items()), Cell("", items=examples)]


def _example(same: Sequence[Confusion], category: Link, level: str) -> Cell:
    edit = same[0].reference, same[0].prediction
    reference, prediction = (clipped(visible(side), EXAMPLE_LETTERS) if side else "" for side in edit)
    sign = "−" if reference else "+"
    text = f"{reference} → {prediction}" if all(edit) else sign + reference + prediction
    rows = sorted({row for example in same for row in example.rows})
    # An alignment of characters has no unit for the word, so its category is pointed out.
    sought = edit if level == "words" else None
    return Cell(text, link=Link(f"Category {category.label}", text, rows, sought, category=category.category))


def error_section(systems: Mapping[str, Findings], rate: str) -> Section:
    """Charts of the errors by kind, utterance and group. `rate` is "wer" or "cer", whose units the page shows."""
    panels = [_kinds(systems, level_of(rate)), _spread(systems, rate), *_group_charts(systems)]
    return Section(
        "Errors", panels, "Choose an underlined name or figure to see its places, and a column's heading to sort."
    )


def _units(systems: Mapping[str, Findings]) -> str:
    return next(iter(systems.values())).scored.units


def _kinds(systems: Mapping[str, Findings], level: str) -> Panel:
    counts = {name: findings.scored.total(level).to_dict() for name, findings in systems.items()}
    rows = {name: rows_by_error(findings.scored, level) for name, findings in systems.items()}
    label = reworded(level, _units(systems))
    return Panel(
        "Error types",
        ["type", *(name or label for name in systems)],
        list(_counted_lines("Error type", counts, rows, are_kinds=True)),
        f"Substitutions are wrong {label}, deletions missing and insertions extra.",
        wide=len(systems) > 2,
    )


def _spread(systems: Mapping[str, Findings], rate: str) -> Panel:
    rows = {name: rows_by_rate(findings.scored, rate) for name, findings in systems.items()}
    counts = {name: {band: len(members) for band, members in bands.items()} for name, bands in rows.items()}
    label = short_name(rate, _units(systems))
    return Panel(
        "Spread per utterance",
        [label, *(name or "utterances" for name in systems)],
        list(_counted_lines(f"{label} of the utterance", counts, rows)),
        wide=len(systems) > 2,
    )


def _counted_lines(
    topic: str,
    counts: Mapping[str, Mapping[str, int]],
    rows: Mapping[str, Mapping[str, list[int]]],
    are_kinds: bool = False,
) -> Iterator[list[Cell]]:
    """A line of bars for each label. `counts` and `rows` go by system, then by label."""
    labels = next(iter(rows.values()))
    top = max(own[label] for own in counts.values() for label in labels)
    for label in labels:
        kind = label if are_kinds else ""
        anywhere = sorted({row for own in rows.values() for row in own[label]})
        shared = Link(topic, label, anywhere, kind=kind) if anywhere else None
        line = [Cell(label, link=shared)]
        for name, own in counts.items():
            is_own = name and own[label]
            link = Link(of_system(topic, name), label, rows[name][label], kind=kind, system=name) if is_own else None
            line.append(Cell(f"{own[label]:,}", numeric=True, link=link, plot=Plot(place(own[label], top))))
        yield line


def _group_charts(systems: Mapping[str, Findings]) -> Iterator[Panel]:
    """A chart for each --by column, for length, and for the other columns that sort the rows into a few groups."""
    first = next(iter(systems.values()))
    asked = [part.column for part in first.breakdowns]
    usual = [name for name, values in first.scored.metadata.items() if _is_grouping(name, values)][:_MAX_COLUMNS]
    usual = [name for name in usual if name not in map(first.scored.column_name, asked)]
    of_turns = [] if any("speaker" in crossed_columns(column) for column in asked) else _speaker_columns(first.scored)
    for column in dict.fromkeys([*asked, *of_turns, "length", *usual]):
        parts = {name: _breakdown(findings, column, column in of_turns) for name, findings in systems.items()}
        if column in asked or any(len(part.groups) > 1 for part in parts.values()):
            yield _group_chart(systems, parts)


def _speaker_columns(scored: ScoredRows) -> list[str]:
    """What tells the speakers of recordings apart, if there are any. "Speaker 1" is someone else in each."""
    if not scored.kept_texts or not is_of_turns(scored, "speaker"):
        return []
    return [_OWN_SPEAKERS if shared_label_notes(scored, ["speaker"]) else "speaker"]


def _breakdown(findings: Findings, column: str, is_of_speakers: bool) -> Breakdown:
    if asked := next((part for part in findings.breakdowns if part.column == column), None):
        return asked
    if is_of_speakers:
        return breakdown(findings.scored, column, turns=findings.turns)
    return row_breakdown(findings.scored, column, [findings.counts[findings.lead]])


def _is_grouping(name: str, values: list[Any]) -> bool:
    if name == "audio" or not all(isinstance(value, str | int | float | None) for value in values):
        return False
    # Durations that cannot be read are an error only if --by asks for them.
    if bare_name(name) == "duration" and str in map(type, read_durations(values)):
        return False
    return name in ("speaker", "duration") or len(set(values)) <= min(_FEW_VALUES, len(values) // 2)


def _group_chart(systems: Mapping[str, Findings], parts: Mapping[str, Breakdown]) -> Panel:
    first, first_part = next(iter(systems.values())), next(iter(parts.values()))
    column, turns, lead = first_part.column, first_part.turns, first_part.lead(first.lead)
    groups = {name: {group.label: group for group in part.groups} for name, part in parts.items()}
    # With alternative references, a row's length, and so the bands, can differ by system.
    members = {label: group for own in groups.values() for label, group in own.items()}
    labels = list(members)

    def rates_of(label: str) -> list[float]:
        rates = (own[label].rates[lead] for own in groups.values() if label in own)
        return [rate for rate in rates if rate is not None]

    if bare_name(column) not in _BANDED:
        worst_first = 1 if first.rate_counts(lead).higher_is_better else -1
        labels.sort(key=lambda label: min((worst_first * rate for rate in rates_of(label)), default=math.inf))
    shown = labels[:MAX_LINES]
    pooled = {name: findings.rate_counts(lead).value for name, findings in systems.items()}
    top = max([*(rate for label in shown for rate in rates_of(label)), *pooled.values()])

    def bar(name: str, label: str) -> Cell:
        if label not in groups[name]:
            return Cell("")
        value = groups[name][label].rates[lead]
        plot = None if value is None else Plot(place(value, top), rule=place(pooled[name], top))
        return Cell(scale_of(lead).text(value), numeric=True, plot=plot)

    def link(group: Group) -> Link:
        is_speaker = group.turns and "speaker" in crossed_columns(column)
        if turns and is_speaker and (speaker := turns.metadata["speaker"][group.members[0]]):
            return Link(column, group.label, group.rows, kind="any", speaker=str(speaker))
        return Link(column, group.label, group.rows)

    lines = [
        [
            Cell(label, link=link(members[label])),
            Cell(f"{len(members[label].members):,}", numeric=True),
            *(bar(name, label) for name in systems),
        ]
        for label in shown
    ]
    rate = short_name(lead, first.scored.units)
    header = [column, "turns" if turns else "utterances", *(name or rate for name in systems)]
    note = _chart_note(systems, column, len(labels))
    title = f"{rate} by {'speaker of each recording' if column == _OWN_SPEAKERS else column}"
    return Panel(title, header, lines, note, wide=len(systems) > 1)


def _chart_note(systems: Mapping[str, Findings], column: str, groups: int) -> str:
    note = f"{plural(groups, 'group')}. The upright line is the rate of all utterances."
    if groups > MAX_LINES:
        note += f" Only the worst {MAX_LINES} are shown."
    for name, findings in systems.items():
        gaps = (part.gap for part in findings.breakdowns if part.column == column and part.gap)
        sentences = (gap_in_words(gap, findings.scored.units) for gap in gaps)
        note += "".join(f" {of_system('Gap', name)}{',' if name else ':'} {sentence}." for sentence in sentences)
    return note


def confusion_section(systems: Mapping[str, Findings], level: str) -> Section:
    panels = []
    for name, findings in systems.items():
        kinds = findings.confusions.get(level) or confusions(findings.scored, level, _CONFUSIONS)
        for kind, listed in kinds.items():
            title = of_system(kind.capitalize(), name)
            lines = [_confusion(title, confusion, name) for confusion in listed[:MAX_LINES]]
            sides = {"deletions": ["reference"], "insertions": ["prediction"]}.get(kind, ["reference", "prediction"])
            panels.append(Panel(title, [*sides, "times"], lines))
    intro = f"The most frequent errors in {level}. Choose one to see it in its utterances."
    return Section("Confusions", panels, reworded(intro, _units(systems)))


def _confusion(topic: str, confusion: Confusion, system: str) -> list[Cell]:
    edit = confusion.reference, confusion.prediction
    first, *other = sides = [visible(side) for side in edit if side]
    link = Link(topic, " / ".join(sides), confusion.rows, edit, system=system)
    return [Cell(first, link=link), *map(Cell, other), Cell(f"{confusion.count:,}", numeric=True)]


def normalization_section(systems: Mapping[str, Findings], level: str) -> Section:
    first = next(iter(systems.values()))
    rows = range(len(first.scored))
    if not first.explanation:
        rows = rows[:: (len(rows) - 1) // _EXPLAINED_ROWS + 1]
    explained = {
        name: findings.explanation or explain(findings.scored.select(rows), level) for name, findings in systems.items()
    }
    if not any(own.steps for own in explained.values()):
        intro = "None: the texts were scored as given, so case, punctuation and the spelling of numbers all count."
        return Section("Normalization", [], intro)
    intro = "Both sides are normalized before they are aligned, so that what was only written differently is no error."
    if rows.step > 1:
        intro += f" These counts are of a sample, one utterance in {rows.step:,}. --explain counts them all."
    emptied = list(_emptied(explained, rows))
    panels = [Panel("Utterances that a step emptied", ["step", "side", "utterances"], emptied)] if emptied else []
    return Section("Normalization", [_step_panel(explained, first.scored.units), *panels], intro)


def _step_panel(explained: Mapping[str, Explanation], units: str) -> Panel:
    # A step's name can come twice, so its position is part of its key.
    effects = [{(n, effect.step): effect for n, effect in enumerate(own.steps)} for own in explained.values()]
    before = [own.errors_before for own in explained.values()]
    top = max(*before, *(effect.errors_after for own in effects for effect in own.values()))

    def bar(errors: int, note: str = "") -> Cell:
        return Cell(f"{errors:,}", note, numeric=True, plot=Plot(place(errors, top)))

    def after(effect: StepEffect | None) -> Cell:
        if effect is None:
            return Cell("")
        changes = (("−", effect.removed), ("+", effect.created))
        return bar(effect.errors_after, " ".join(f"{sign}{count:,}" for sign, count in changes if count))

    lines, idle = [[Cell("as given"), *map(bar, before)]], []
    for key in dict.fromkeys(key for own in effects for key in own):
        of_step, name = [own.get(key) for own in effects], in_words(key[1])
        if any(effect and (effect.removed or effect.created) for effect in of_step):
            lines.append([Cell(name), *map(after, of_step)])
        else:
            idle.append(name)
    level = reworded(next(iter(explained.values())).level, units)
    note = "A step can remove errors (−) in some utterances and create them (+) in others."
    note += f" These changed no count: {', '.join(idle)}." if idle else ""
    header = ["step", *(name or "errors" for name in explained)]
    return Panel(f"Errors in {level} after each step", header, lines, note, wide=True)


def _emptied(explained: Mapping[str, Explanation], sample: range) -> Iterator[list[Cell]]:
    for name, own in explained.items():
        for effect in own.steps:
            for side, rows in (("reference", effect.emptied_references), ("prediction", effect.emptied_predictions)):
                if rows:
                    step, whose = in_words(effect.step), of_system(side, name)
                    link = Link(f"Emptied {whose}", step, [sample[row] for row in rows])
                    yield [Cell(step), Cell(whose), Cell(f"{len(rows):,}", numeric=True, link=link)]
