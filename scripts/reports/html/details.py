"""The sections on confusions and normalization."""

from collections.abc import Iterator, Mapping

from asrscore.metrics.analysis.steps import Explanation, StepEffect, explain
from asrscore.metrics.analysis.word_errors.confusions import Confusion, confusions
from asrscore.scripts.reports.aligned import visible
from asrscore.scripts.reports.findings import Findings
from asrscore.scripts.reports.html.parts import MAX_LINES, Cell, Link, Panel, Plot, Section, of_system, place

_CONFUSIONS = 25
# Explaining counts the errors again after each step. Of more rows it takes a sample, unless --explain is given.
_EXPLAINED_ROWS = 10_000


def confusion_section(systems: Mapping[str, Findings], level: str) -> Section:
    panels = []
    for name, found in systems.items():
        kinds = found.confusions.get(level) or confusions(found.scored, level, _CONFUSIONS)
        for kind, listed in kinds.items():
            title = of_system(kind.capitalize(), name)
            lines = [_confusion(title, confusion, name) for confusion in listed[:MAX_LINES]]
            sides = {"deletions": ["reference"], "insertions": ["prediction"]}.get(kind, ["reference", "prediction"])
            panels.append(Panel(title, [*sides, "times"], lines))
    return Section(
        "Confusions", panels, f"The most frequent errors in {level}. Choose one to see it in its utterances."
    )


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
        name: found.explanation or explain(found.scored.select(rows), level) for name, found in systems.items()
    }
    if not any(own.steps for own in explained.values()):
        intro = "None: the texts were scored as given, so case, punctuation and the spelling of numbers all count."
        return Section("Normalization", [], intro)
    intro = "Both sides are normalized before they are aligned, so that what was only written differently is no error."
    if rows.step > 1:
        intro += f" These counts are of a sample, one utterance in {rows.step:,}. --explain counts them all."
    emptied = list(_emptied(explained, rows))
    panels = [Panel("Utterances that a step emptied", ["step", "side", "utterances"], emptied)] if emptied else []
    return Section("Normalization", [_steps(explained), *panels], intro)


def _steps(explained: Mapping[str, Explanation]) -> Panel:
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
        found, name = [own.get(key) for own in effects], key[1].replace("_", " ")
        if any(effect and (effect.removed or effect.created) for effect in found):
            lines.append([Cell(name), *map(after, found)])
        else:
            idle.append(name)
    level = next(iter(explained.values())).level
    note = "A step can remove errors (−) in some utterances and create them (+) in others."
    note += f" These changed no count: {', '.join(idle)}." if idle else ""
    header = ["step", *(name or "errors" for name in explained)]
    return Panel(f"Errors in {level} after each step", header, lines, note, wide=True)


def _emptied(explained: Mapping[str, Explanation], sample: range) -> Iterator[list[Cell]]:
    for name, own in explained.items():
        for effect in own.steps:
            for side, rows in (("reference", effect.emptied_references), ("prediction", effect.emptied_predictions)):
                if rows:
                    step, whose = effect.step.replace("_", " "), of_system(side, name)
                    link = Link(f"Emptied {whose}", step, [sample[row] for row in rows])
                    yield [Cell(step), Cell(whose), Cell(f"{len(rows):,}", numeric=True, link=link)]
