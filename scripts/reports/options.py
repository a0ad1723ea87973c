"""What a user asks of a report: which figures to work out, how to show them, and which limits they must meet."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from asrscore.errors import InputError
from asrscore.metrics.analysis.groups import crossed_columns, shared_label_notes
from asrscore.metrics.analysis.row_selection import id_columns
from asrscore.metrics.corpus.columns import bare_name, named_column
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.measures.catalog import MEASURES, build_measures
from asrscore.metrics.measures.measure import Column
from asrscore.metrics.measures.result import Result
from asrscore.metrics.progress import stage
from asrscore.metrics.readers.metadata import MetadataTable
from asrscore.metrics.scoring.advice import CPWER_EXISTS, has_speakers_on_both_sides
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.blocks import AUTO, UTTERANCE
from asrscore.metrics.statistics.intervals import Bootstrap


@dataclass(frozen=True)
class MeasureRequest:
    """A further measure, such as BLEU, with the options to run it with."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    # For an option that has a value in each row, the column of metadata that holds it.
    columns: Mapping[str, str] = field(default_factory=dict)

    def result(self, scored: ScoredRows) -> Result:
        options = dict(self.options)
        for option, column in self.columns.items():
            options[option] = Column(scored.metadata[named_column(scored.metadata, column)])
        (measure,) = build_measures(self.name, options)
        stage(f"measuring {self.name}")
        return measure(scored)


@dataclass(frozen=True)
class AnalysisOptions:
    """The figures to work out, for `score`, `compare` and `table` alike."""

    # The rate to lead with. None leaves it to the language.
    metric: str | None = None
    # Basic rates, such as SER, to show beside the usual ones.
    rates: tuple[str, ...] = ()
    measures: tuple[MeasureRequest, ...] = ()
    by: tuple[str, ...] = ()
    min_words: int | None = None
    id_pattern: re.Pattern[str] | None = None
    resampling: Bootstrap = field(default_factory=lambda: Bootstrap(AUTO))
    metadata: MetadataTable | None = None
    # Whether tables show more of each measure than its headline figures.
    all_figures: bool = False

    @property
    def critical_words(self) -> Sequence[str]:
        listed = (request.options.get("critical_words") for request in self.measures)
        return next(filter(None, listed), ())

    def with_columns(self, scored: ScoredRows) -> ScoredRows:
        """The rows with the columns that --id-pattern and --metadata add."""
        return replace(scored, corpus=self.add_columns(scored.corpus))

    def add_columns(self, corpus: Corpus) -> Corpus:
        if self.id_pattern:
            corpus = replace(corpus, metadata=corpus.metadata | id_columns(corpus.ids, self.id_pattern))
        return self.metadata.added_to(corpus) if self.metadata else corpus

    def adds_column(self, name: str) -> bool:
        """Whether --id-pattern or --metadata adds a column of this name."""
        of_ids = (self.id_pattern.groupindex or ["speaker"]) if self.id_pattern else []
        return bare_name(name) in map(bare_name, [*of_ids, *(self.metadata.added_names if self.metadata else [])])

    def minor_figures(self, results: Mapping[str, Result]) -> frozenset[str]:
        """The keys of the measures' results that text reports leave out, because they are not headline figures."""
        headlines = {name: MEASURES[name].headline for name in results if not self.all_figures}
        keys = (key for name, shown in headlines.items() if shown for key in results[name].values if key not in shown)
        return frozenset(keys) - {self.metric}

    def measure_results(self, scored: ScoredRows) -> dict[str, Result]:
        return {request.name: request.result(scored) for request in self.measures}

    def with_notes(self, scored: ScoredRows, results: Mapping[str, Result]) -> ScoredRows:
        """The rows with the measures' notes, and with advice on speakers where it applies."""
        notes = [note for result in results.values() for note in result.notes]
        if scored.has_words and results.keys().isdisjoint(("cpwer", "tcpwer")) and has_speakers_on_both_sides(scored):
            notes.append(CPWER_EXISTS)
        notes += shared_label_notes(scored, self.by)
        return scored.with_notes(*dict.fromkeys(notes))

    def needed_columns(self) -> list[str]:
        """The columns to read from a data set, apart from those that are always read or that the report makes."""
        made = {"length", "split", "id", AUTO, UTTERANCE}
        grouping = (name for column in self.by for name in crossed_columns(column))
        of_measures = (column for request in self.measures for column in request.columns.values())
        named = filter(None, (*grouping, self.resampling.block, *of_measures))
        return [
            name
            for name in named
            if not (name in made or bare_name(name) in ("speaker", "duration") or self.adds_column(name))
        ]


@dataclass(frozen=True)
class Limit:
    """A bound on one figure, from a flag such as --fail-above cer=2%."""

    flag: Literal["--fail-above", "--fail-below", "--max-regression"]
    value: float
    # None is the leading metric, which may depend on the language.
    metric: str | None = None
    is_percentage: bool = False

    def check_scale(self, metric: str, is_share: bool) -> None:
        """Refuses a limit that seems out by a factor of 100, since it would always pass or always fail."""
        if is_share and self.value > 1 and not self.is_percentage:
            raise InputError(
                f"{self.flag} {self.value:g} would be {self.value:.0%}. "
                f"Write a fraction, or a percentage as {self.value:g}%."
            )
        if self.is_percentage and not is_share:
            raise InputError(f"{self.flag}: {metric} is not a rate. Write its limit as it is printed, without %.")

    def check_direction(self, metric: str, higher_is_better: bool | None) -> None:
        """Refuses a flag that bounds the metric on its good side.

        `higher_is_better` is None for a plain count, which may be bounded on either side but cannot regress.
        """
        if self.flag == "--fail-above" and higher_is_better:
            raise InputError(f"--fail-above needs a rate of errors, but a higher {metric} is better: use --fail-below.")
        if self.flag == "--fail-below" and higher_is_better is False:
            raise InputError(f"A lower {metric} is better: use --fail-above, or give --fail-below as METRIC=RATE.")
        if self.flag == "--max-regression" and higher_is_better is None:
            raise InputError(f"Neither a higher nor a lower {metric} is better: use --fail-above or --fail-below.")


@dataclass(frozen=True)
class Gate:
    """What a result must meet for the command to exit 0."""

    limits: tuple[Limit, ...] = ()
    # Whether the limits also hold for each group of the breakdowns.
    every_group: bool = False
    if_worse: bool = False


@dataclass(frozen=True)
class ReportOptions:
    analysis: AnalysisOptions = field(default_factory=AnalysisOptions)
    style: Literal["table", "markdown", "json"] = "table"
    # What was scored, as the title of a page.
    subject: str = "Scores"
    # Files to write.
    html: str | None = None
    per_utterance: str | None = None
    errors: str | None = None
    suspect_references: str | None = None
    # How many of the worst rows, and of the most frequent errors, to show.
    show_errors: int | None = None
    confusions: int | None = None
    explain: bool = False
    # Whether to sort the word errors into categories. With None, `wants_categories` decides.
    categories: bool | None = False
    intervals: bool = True
    gate: Gate = field(default_factory=Gate)
