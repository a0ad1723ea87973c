"""Works out every figure of the table, once for all its forms."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from asrscore.metrics.analysis.summary import RESULT_FORMAT
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.means import mean_bounds
from asrscore.normalizers.errors import InputError
from asrscore.scripts.progress import stage
from asrscore.scripts.reports.findings import Findings, gather
from asrscore.scripts.reports.matrix.marks import Marks, counts_of, mark_column
from asrscore.scripts.reports.options import ReportOptions


@dataclass(frozen=True)
class SystemRow:
    sets: dict[str, Findings]
    # None for a system that lacks a set: a mean of the others would flatter or wrong it.
    mean: float | None
    bounds: tuple[float, float] | None
    rtfx: float | None


@dataclass(frozen=True)
class Matrix:
    metric: str
    level: float
    # The best mean first.
    systems: dict[str, SystemRow]
    sets: dict[str, Marks]
    mean: Marks
    signatures: list[str]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": RESULT_FORMAT,
            "metric": self.metric,
            "level": self.level,
            "systems": {
                name: {
                    "sets": {test_set: found.to_dict() for test_set, found in row.sets.items()},
                    "mean": row.mean,
                    "mean_interval": row.bounds and {"low": row.bounds[0], "high": row.bounds[1]},
                    "rtfx": row.rtfx,
                }
                for name, row in self.systems.items()
            },
            "marks": {"sets": {name: _marked(marks) for name, marks in self.sets.items()}, "mean": _marked(self.mean)},
            "signatures": self.signatures,
            "notes": self.notes,
        }


def tabulate(cells: Mapping[tuple[str, str], ScoredRows], options: ReportOptions, notes: Sequence[str]) -> Matrix:
    """`cells` go by system and set."""
    analysis = options.analysis
    found = {cell: _gathered(cell, scored, options) for cell, scored in cells.items()}
    leads = {each.lead for each in found.values()}
    metric = next(iter(leads)) if len(leads) == 1 else "wer"
    sets = list(dict.fromkeys(test_set for _, test_set in cells))
    rows = {
        system: _row({name: found[system, name] for name in sets if (system, name) in found}, len(sets), metric)
        for system in dict.fromkeys(system for system, _ in cells)
    }
    sign = -1 if counts_of(next(iter(found.values())).scored, metric, analysis).higher_is_better else 1
    rows = dict(sorted(rows.items(), key=lambda item: math.inf if item[1].mean is None else sign * item[1].mean))
    stage("testing the differences")
    marks = {
        name: mark_column({s: [row.sets[name].scored] for s, row in rows.items() if name in row.sets}, metric, analysis)
        for name in sets
    }
    complete = {s: [each.scored for each in row.sets.values()] for s, row in rows.items() if row.mean is not None}
    mean = marks[sets[0]] if len(sets) == 1 else mark_column(complete, metric, analysis)

    signatures = list(dict.fromkeys(each.scored.signature for each in found.values()))
    notes = [*notes, *_cell_notes(found, len(signatures) > 1)]
    notes += [f"{name}: {note}" for name in sets for note in marks[name].notes]
    notes += [f"Mean: {note}" for note in mean.notes if len(sets) > 1]
    for system, row in rows.items():
        if missing := [name for name in sets if name not in row.sets]:
            notes.append(f"{system} has no result on {', '.join(missing)}, and so no mean.")
        if row.rtfx is None and any("time" in each.scored.metadata for each in row.sets.values()):
            notes.append(f"{system} has no RTFx, which needs a duration and a time in seconds in every row.")
    if len(leads) > 1:
        notes.append("Some sets are better judged by CER, but a mean needs one metric. For CER, say --metric cer.")
    return Matrix(metric, analysis.resampling.level, rows, marks, mean, signatures, notes)


def _gathered(cell: tuple[str, str], scored: ScoredRows, options: ReportOptions) -> Findings:
    try:
        return gather(scored, options)
    except InputError as error:
        raise InputError(f"{' on '.join(cell)}: {error}") from error


def _row(sets: dict[str, Findings], columns: int, metric: str) -> SystemRow:
    rtfx = _rtfx([found.scored for found in sets.values()])
    if len(sets) < columns:
        return SystemRow(sets, None, None, rtfx)
    intervals = [found.intervals[metric] for found in sets.values() if metric in found.intervals]
    mean = sum(found.rates[metric] for found in sets.values()) / columns
    return SystemRow(sets, mean, mean_bounds(intervals) if len(intervals) == columns else None, rtfx)


def _rtfx(sets: Sequence[ScoredRows]) -> float | None:
    """Seconds of audio for each second of work, over all rows, as the Open ASR Leaderboard has it."""
    try:
        audio, work = ([float(s) for scored in sets for s in scored.metadata[name]] for name in ("duration", "time"))
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    if not all(0 <= seconds < math.inf for seconds in (*audio, *work)) or not sum(work):
        return None
    return sum(audio) / sum(work)


def _cell_notes(found: Mapping[tuple[str, str], Findings], with_signatures: bool) -> Iterable[str]:
    """Each note once, with the cells that have it."""
    cells: dict[str, list[tuple[str, str]]] = {}
    for cell, each in found.items():
        signature = f"Scored as {each.scored.signature}" if with_signatures else None
        for note in filter(None, (*each.scored.notes, each.caveat, signature)):
            cells.setdefault(note, []).append(cell)
    for note, having in cells.items():
        sets = dict.fromkeys(test_set for _, test_set in having)
        whole_columns = all(cell in having for cell in found if cell[1] in sets)
        yield f"{', '.join(sets if whole_columns else map(' on '.join, having))}: {note}"


def _marked(marks: Marks) -> dict[str, Any]:
    return {"best": marks.best, "not_clearly_worse": marks.not_clearly_worse, "this_audio_only": marks.this_audio_only}
