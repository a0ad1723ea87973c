"""Works out every figure and note of the table, once for all its forms. A column is a set, and a row is a system."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from asrscore.errors import InputError
from asrscore.metrics.alignment.units import metric_label
from asrscore.metrics.analysis.matched_systems import MatchedSet, alike_in_words, matched_systems
from asrscore.metrics.analysis.ranking import choose_test, is_plainly_worse
from asrscore.metrics.analysis.row_selection import without_short_rows
from asrscore.metrics.analysis.summary import RESULT_FORMAT, check_rankable
from asrscore.metrics.corpus.seconds import read_durations
from asrscore.metrics.progress import stage
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.intervals import mean_bounds
from asrscore.metrics.statistics.paired import can_tell_apart, holm, mean_counts
from asrscore.metrics.statistics.rates import POOLED_RATES, RATES, RateCounts
from asrscore.scripts.reports.findings import Findings, counts_of_rates, gather
from asrscore.scripts.reports.options import AnalysisOptions, ReportOptions
from asrscore.scripts.reports.table.result_files import reference_key
from asrscore.scripts.reports.wording import formatting_facts

_THIS_AUDIO_ONLY = "With so few speakers or recordings, the marks hold for this audio and say nothing of new speakers."
_TOO_LITTLE_DATA = "With so little data, or so few resamples, no gap can be proven."

# Where a figure stands: its system, and its set or None for the system's mean.
_Place = tuple[str, str | None]


class Note(NamedTuple):
    text: str
    # The figures that it is about.
    places: Sequence[_Place] = ()


@dataclass(frozen=True)
class Marks:
    """The systems that one column of the table marks."""

    best: list[str] = field(default_factory=list)
    not_clearly_worse: list[str] = field(default_factory=list)
    # What limits the meaning of the marks in the whole column.
    notes: list[str] = field(default_factory=list)
    # The systems that could not be tested against the best, each with the reason.
    untested: dict[str, str] = field(default_factory=dict)

    def to_dict(self) -> dict[str, list[str] | bool]:
        return {
            "best": self.best,
            "not_clearly_worse": self.not_clearly_worse,
            "this_audio_only": _THIS_AUDIO_ONLY in self.notes,
        }


@dataclass(frozen=True)
class Column:
    """The results of each system on one set."""

    metric: str
    cells: dict[str, Findings]
    # Only for the systems that have something to count.
    rates: dict[str, float]
    # The systems whose cell is neither ranked nor part of a mean, each with the reason.
    unranked: dict[str, str]
    marks: Marks

    @property
    def label(self) -> str:
        return metric_label(self.metric, next(iter(self.cells.values())).scored.units)

    @property
    def ranked(self) -> list[str]:
        return [system for system in self.cells if system not in self.unranked]


@dataclass(frozen=True)
class SystemRow:
    """A system's figures over all the sets."""

    # None for a system that is not ranked on every set: a mean of the others would flatter or wrong it.
    mean: float | None
    bounds: tuple[float, float] | None
    rtfx: float | None


@dataclass(frozen=True)
class Matrix:
    """The whole table, as numbers."""

    level: float
    # In order of their means, the best first.
    systems: dict[str, SystemRow]
    sets: dict[str, Column]
    mean: Marks
    # Each signature, with the names of the sets or cells that have it.
    signatures: dict[str, str]
    notes: list[Note]
    # Notes on how the files were taken, which are about no figure.
    file_notes: Sequence[str] = ()
    # A table for each further rate that was asked for.
    further: Sequence["Matrix"] = ()

    @property
    def metric(self) -> str | None:
        """The metric of all the sets, or None if they have different ones."""
        first, *others = {column.metric for column in self.sets.values()}
        return None if others else first

    @property
    def label(self) -> str | None:
        """How that metric is shown. Sets of words and sets of phones have none in common."""
        first, *others = {column.label for column in self.sets.values()}
        return None if others else first

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": RESULT_FORMAT,
            "metric": self.metric,
            "metrics": {name: column.metric for name, column in self.sets.items()},
            "level": self.level,
            "systems": {system: self._system(system) for system in self.systems},
            "marks": {
                "sets": {name: column.marks.to_dict() for name, column in self.sets.items()},
                "mean": self.mean.to_dict(),
            },
            "signatures": list(self.signatures),
            "notes": [*self.file_notes, *(note.text for note in self.notes)],
        }

    def _system(self, system: str) -> dict[str, Any]:
        row = self.systems[system]
        columns = {name: column for name, column in self.sets.items() if system in column.cells}
        return {
            "sets": {name: column.cells[system].to_dict() for name, column in columns.items()},
            "rates": {name: column.rates.get(system) for name, column in columns.items()},
            "unranked": [name for name, column in columns.items() if system in column.unranked],
            "caveats": {name: self._caveats((system, name)) for name in columns},
            "mean": row.mean,
            "mean_interval": row.bounds and {"low": row.bounds[0], "high": row.bounds[1]},
            "mean_caveats": self._caveats((system, None)),
            "rtfx": row.rtfx,
        }

    def _caveats(self, place: _Place) -> list[str]:
        return [note.text for note in self.notes if place in note.places]


def tabulate(cells: Mapping[tuple[str, str], ScoredRows], options: ReportOptions, file_notes: Sequence[str]) -> Matrix:
    """`cells` has the scored rows by system and set."""
    analysis = options.analysis
    sets = {
        name: _gathered(name, {system: scored for (system, own), scored in cells.items() if own == name}, options)
        for name in dict.fromkeys(name for _, name in cells)
    }
    named = {f"{system} on {name}": scored for (system, name), scored in cells.items()}
    hints = [Note(hint) for _, hint in formatting_facts(named, are_ranked=len({system for system, _ in cells}) > 1)]

    def matrix_of(rate: str | None) -> Matrix:
        own = _matrix({name: _column(findings, rate, analysis) for name, findings in sets.items()}, cells, analysis)
        return replace(own, notes=[*own.notes, *hints])

    matrix = matrix_of(None)
    rates = _further_rates([findings for own in sets.values() for findings in own.values()], analysis)
    further = [matrix_of(rate) for rate in rates if rate != matrix.metric]
    return replace(matrix, file_notes=file_notes, further=further)


def _further_rates(cells: Sequence[Findings], analysis: AnalysisOptions) -> list[str]:
    """The basic rates of --metrics, and the headline rates of each measure but the one whose rate leads."""
    first = cells[0]
    measured = (rate for result in first.measures.values() if first.lead not in result.ratios for rate in result.ratios)
    return [rate for rate in (*analysis.rates, *measured) if all(rate in findings.shown_rates for findings in cells)]


def _matrix(sets: dict[str, Column], cells: Collection[tuple[str, str]], analysis: AnalysisOptions) -> Matrix:
    columns = list(sets.values())
    rows = {system: _row(system, columns) for system in dict.fromkeys(system for system, _ in cells)}
    first = columns[0]
    sign = -1 if next(iter(first.cells.values())).rate_counts(first.metric).higher_is_better else 1
    rows = dict(sorted(rows.items(), key=lambda item: math.inf if item[1].mean is None else sign * item[1].mean))
    with_mean = [system for system, row in rows.items() if row.mean is not None]
    complete = {system: [column.cells[system] for column in columns] for system in with_mean}
    mean = first.marks if len(sets) == 1 else _mark_column(complete, [column.metric for column in columns], analysis)

    signed: dict[str, list[_Place]] = {}
    for system, name in cells:
        signed.setdefault(sets[name].cells[system].scored.signature, []).append((system, name))
    signatures = {signature: _in_words(places, sets) for signature, places in signed.items()}
    notes = [*_cell_notes(sets), *_ranking_notes(sets, mean, with_mean), *_system_notes(sets, rows)]
    notes += _measure_notes(columns)
    return Matrix(analysis.resampling.level, rows, sets, mean, signatures, notes)


def _measure_notes(columns: Sequence[Column]) -> list[Note]:
    """The options of the measure whose rate is shown, such as a collar, change the figures too."""
    signatures = (
        result.signature
        for column in columns
        for findings in column.cells.values()
        for result in findings.measures.values()
        if column.metric in result.ratios
    )
    return [Note(f"The measure's signature is {signature}") for signature in dict.fromkeys(signatures)]


def _gathered(name: str, systems: Mapping[str, ScoredRows], options: ReportOptions) -> dict[str, Findings]:
    analysis = options.analysis
    systems = alike_in_words(systems)
    fullest = max(systems, key=lambda system: len(systems[system]))
    cells = {}
    for system, scored in systems.items():
        if len(systems) > 1:
            _check_rankable(name, scored)
        try:
            if analysis.min_words:
                scored = _without_the_same_short_rows(scored, systems[fullest], analysis.min_words)
            cells[system] = gather(scored, replace(options, analysis=replace(analysis, min_words=None)))
        except InputError as error:
            raise InputError(f"{system} on {name}: {error}") from error
    return cells


def _column(cells: dict[str, Findings], metric: str | None, analysis: AnalysisOptions) -> Column:
    """One set's column. Without a `metric`, it has the set's leading rate."""
    fullest = max(cells.values(), key=lambda findings: len(findings.scored))
    metric = metric or fullest.lead
    counts = {system: findings.rate_counts(metric) for system, findings in cells.items()}
    rates = {system: own.value for system, own in counts.items() if _has_a_rate(cells[system].scored, own)}
    label = metric_label(metric, fullest.scored.units)
    nothing = f"{label} has nothing to count, so there is no figure and no mean."
    unranked = {system: nothing for system in cells if system not in rates}
    unranked |= _systems_with_other_rows({system: findings.scored for system, findings in cells.items()})
    stage("testing the differences")
    ranked = {system: [findings] for system, findings in cells.items() if system not in unranked}
    return Column(metric, cells, rates, unranked, _mark_column(ranked, [metric], analysis))


def _check_rankable(name: str, scored: ScoredRows) -> None:
    try:
        check_rankable(scored)
    except InputError as error:
        cure = "If the set's name holds its language, say --languages-from-names."
        raise InputError(f"{name}: {error} {cure}") from error


def _without_the_same_short_rows(scored: ScoredRows, fullest: ScoredRows, min_words: int) -> ScoredRows:
    """Applies --min-words by the lengths of the system with the most rows, so that all lose the same rows.

    A system's own lengths would not do, because a normalized reference can depend on the prediction.
    """
    places: dict[str, list[int]] = {}
    for row, reference in reversed(list(enumerate(map(str, fullest.corpus.references)))):
        places.setdefault(reference, []).append(row)
    rows = [places[reference].pop() for reference in map(str, scored.corpus.references) if places.get(reference)]
    return without_short_rows(scored, min_words, fullest.select(rows) if len(rows) == len(scored) else None)


def _has_a_rate(scored: ScoredRows, counts: RateCounts) -> bool:
    """False if all references are empty, since insertions are then a count and not a share of anything."""
    rate = POOLED_RATES.get(counts.name)
    return counts.known_value is not None and (not rate or scored.total(rate.level).reference_length > 0)


def _systems_with_other_rows(systems: Mapping[str, ScoredRows]) -> dict[str, str]:
    """The systems that cannot be ranked because their rows are not the set's, each with a note that says so.

    A system whose rows are only a part of another's has a partial run. Among the rest, the set is the rows that most
    systems have.
    """
    if len(systems) < 2:
        return {}
    rows = {name: Counter(map(reference_key, scored.corpus.references)) for name, scored in systems.items()}
    versions: list[Counter[str]] = []
    for own in sorted(rows.values(), key=Counter.total, reverse=True):
        if not any(own <= version for version in versions):
            versions.append(own)
    votes = [sum(own == version for own in rows.values()) for version in versions]
    if votes.count(max(votes)) > 1:
        note = "The systems' references differ, and nothing shows which are the set's. So none is ranked or has a mean."
        return dict.fromkeys(systems, note)
    whole = versions[votes.index(max(votes))]
    return {name: _note_on_rows(name, own, whole) for name, own in rows.items() if own != whole}


def _note_on_rows(system: str, own: Counter[str], whole: Counter[str]) -> str:
    has = f"{system} has {(own & whole).total():,} of the set's {whole.total():,} rows"
    if others := (own - whole).total():
        has += f", and {others:,} besides"
    return f"{has}. As its references differ, it is not ranked and has no mean."


def _mark_column(systems: Mapping[str, Sequence[Findings]], metrics: Sequence[str], analysis: AnalysisOptions) -> Marks:
    """Finds the best system, and tests each other one against it.

    Each system has its findings on one set, or for the column of means, on every set. `metrics` has each set's metric.
    """
    if len(systems) < 2:
        return Marks()
    rates = {
        name: mean_counts([findings.rate_counts(metric) for findings, metric in zip(sets, metrics, strict=True)])
        for name, sets in systems.items()
    }
    least = min(rate.error_share for rate in rates.values())
    best = [name for name, rate in rates.items() if rate.error_share == least]
    leader, bootstrap, others = best[0], analysis.resampling, len(systems) - 1
    notes = []
    untested = {}
    p_values = {}
    compared = {}
    for name in (name for name in systems if name != leader):
        try:
            sets = [
                _matched({leader: a, name: b}, metric, analysis)
                for a, b, metric in zip(systems[leader], systems[name], metrics, strict=True)
            ]
            test = choose_test(sets, others)
        except InputError as error:
            untested[name] = f"{error} So {name} is not tested against the best."
            continue
        if not can_tell_apart(len(test), others, bootstrap):
            notes.append(_TOO_LITTLE_DATA)
        elif test.this_audio_only:
            notes.append(_THIS_AUDIO_ONLY)
        compared[name] = sets
        (p_values[name],) = test.p_values([(leader, name)], bootstrap)
    corrected = zip(p_values, holm(list(p_values.values())), strict=True)
    unproven = [name for name, p_value in corrected if p_value >= 1 - bootstrap.level and name not in best]
    close = [name for name in unproven if not is_plainly_worse(compared[name], name, leader)]
    return Marks(best, close, list(dict.fromkeys(notes)), untested)


def _matched(pair: Mapping[str, Findings], metric: str, analysis: AnalysisOptions) -> MatchedSet:
    matched = matched_systems({name: findings.scored for name, findings in pair.items()})
    counts = {name: _counts_in_order(pair[name], scored, metric, analysis) for name, scored in matched.items()}
    return MatchedSet(matched, counts, analysis.resampling)


def _counts_in_order(findings: Findings, matched: ScoredRows, metric: str, analysis: AnalysisOptions) -> RateCounts:
    """A measure is run again only if matching changed the order of the rows, on which its stretches depend."""
    if matched.ids == findings.scored.ids:
        return findings.rate_counts(metric)
    if metric in RATES:
        return matched.rate_counts(metric)
    return counts_of_rates(matched, metric, analysis.measure_results(matched))[metric]


def _row(system: str, columns: Sequence[Column]) -> SystemRow:
    rtfx = _rtfx([column.cells[system].scored for column in columns if system in column.cells])
    if not all(system in column.ranked for column in columns):
        return SystemRow(None, None, rtfx)
    intervals = [interval for column in columns if (interval := column.cells[system].intervals.get(column.metric))]
    mean = sum(column.rates[system] for column in columns) / len(columns)
    return SystemRow(mean, mean_bounds(intervals) if len(intervals) == len(columns) else None, rtfx)


def _rtfx(sets: Sequence[ScoredRows]) -> float | None:
    """Seconds of audio for each second of work, over all rows, as the Open ASR Leaderboard defines it."""
    audio, work = _total_seconds(sets, "duration"), _total_seconds(sets, "time")
    return audio / work if audio is not None and work else None


def _total_seconds(sets: Sequence[ScoredRows], column: str) -> float | None:
    """None unless every row has a number of seconds in the column."""
    values = [value for scored in sets for value in read_durations(scored.metadata.get(column, [None]))]
    seconds = [value for value in values if isinstance(value, float)]
    return sum(seconds) if len(seconds) == len(values) else None


def _cell_notes(sets: Mapping[str, Column]) -> Iterator[Note]:
    """The notes that scoring made. Each comes once, with all the cells that have it."""
    having: dict[str, list[_Place]] = {}
    for name, column in sets.items():
        for system, findings in column.cells.items():
            for text in filter(None, (*findings.scored.notes, findings.caveat)):
                having.setdefault(text, []).append((system, name))
    return (Note(f"{_in_words(places, sets)}: {text}", places) for text, places in having.items())


def _ranking_notes(sets: Mapping[str, Column], mean: Marks, with_mean: Sequence[str]) -> Iterator[Note]:
    """Why a figure is not ranked or not tested, and what the marks rest on."""
    having: dict[str, list[_Place]] = {}

    def add(name: str | None, marks: Marks, ranked: Sequence[str], unranked: Mapping[str, str]) -> None:
        for system, text in (*unranked.items(), *marks.untested.items()):
            having.setdefault(text, []).append((system, name))
        for text in marks.notes:
            having.setdefault(text, []).extend((system, name) for system in ranked)

    for name, column in sets.items():
        add(name, column.marks, column.ranked, column.unranked)
    add(None, mean, with_mean, {})
    for text, places in having.items():
        headings = dict.fromkeys(name or "mean" for _, name in places if name or len(sets) > 1)
        yield Note(f"{', '.join(headings)}: {text}", places)


def _system_notes(sets: Mapping[str, Column], rows: Mapping[str, SystemRow]) -> Iterator[Note]:
    for system, row in rows.items():
        cells = {name: column.cells[system] for name, column in sets.items() if system in column.cells}
        if missing := [name for name in sets if name not in cells]:
            yield Note(f"{system} has no result on {', '.join(missing)}, and so no mean.")
        if row.rtfx is None and any("time" in findings.scored.metadata for findings in cells.values()):
            yield Note(f"{system} has no RTFx, which needs a duration and a time in seconds in every row.")


def _in_words(places: Sequence[_Place], sets: Mapping[str, Column]) -> str:
    """Names these cells. A set's name alone stands for all of its cells."""
    words = []
    for name, column in sets.items():
        systems = [system for system in column.cells if (system, name) in places]
        words += [name] if len(systems) == len(column.cells) else [f"{system} on {name}" for system in systems]
    return ", ".join(words)
