"""What a user asks to know about a result, and in what form."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from asrscore.metrics.analysis.groups import crossed_columns, shared_label_notes
from asrscore.metrics.analysis.headline import default_block
from asrscore.metrics.analysis.recordings.conversation_notes import CPWER_EXISTS, has_speakers_on_both_sides
from asrscore.metrics.analysis.rows import with_id_columns
from asrscore.metrics.measures.catalog import MEASURES, build_measures
from asrscore.metrics.measures.measure import Column
from asrscore.metrics.measures.result import Result
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.statistics.intervals import Bootstrap
from asrscore.normalizers.errors import unknown
from asrscore.scripts.progress import stage
from asrscore.scripts.readers.metadata import MetadataTable
from asrscore.scripts.reports.gate_options import Gate

# As the block: no blocks, even where speakers are known.
UTTERANCE = "utterance"


@dataclass(frozen=True)
class MeasureRequest:
    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    # For an option that has a value in each row, the column of metadata that holds it.
    columns: Mapping[str, str] = field(default_factory=dict)

    def result(self, scored: ScoredRows) -> Result:
        options = dict(self.options)
        for option, column in self.columns.items():
            if column not in scored.metadata:
                raise unknown("column", column, scored.metadata)
            options[option] = Column(scored.metadata[column])
        (measure,) = build_measures(self.name, options)
        stage(f"measuring {self.name}")
        return measure(scored)


@dataclass(frozen=True)
class AnalysisOptions:
    """The figures to work out. Scoring and comparing share these."""

    # The rate to lead with. None leaves it to the language.
    metric: str | None = None
    # Basic rates to show beside the usual ones.
    rates: tuple[str, ...] = ()
    measures: tuple[MeasureRequest, ...] = ()
    by: tuple[str, ...] = ()
    min_words: int | None = None
    id_pattern: re.Pattern[str] | None = None
    # Its block is the one that the user named, if any.
    resampling: Bootstrap = field(default_factory=Bootstrap)
    metadata: MetadataTable | None = None
    # Whether tables show more of each measure than its headline figures.
    all_figures: bool = False

    def with_columns(self, scored: ScoredRows) -> ScoredRows:
        """With those of --id-pattern and --metadata."""
        scored = with_id_columns(scored, self.id_pattern)
        if not self.metadata:
            return scored
        columns, notes = self.metadata.joined(scored.ids, scored.metadata)
        return scored.with_metadata(scored.metadata | columns).with_notes(*notes)

    def minor_figures(self, results: Mapping[str, Result]) -> frozenset[str]:
        """The keys of these measures' results that tables leave out."""
        headlines = {name: MEASURES[name].headline for name in results if not self.all_figures}
        keys = (key for name, shown in headlines.items() if shown for key in results[name].values if key not in shown)
        return frozenset(keys) - {self.metric}

    def bootstrap(self, *systems: ScoredRows) -> Bootstrap:
        """By speaker, if the rows have speakers and the user named no block."""
        block = self.resampling.block or next(filter(None, map(default_block, systems)), None)
        return replace(self.resampling, block=None if block == UTTERANCE else block)

    def measure_results(self, scored: ScoredRows) -> dict[str, Result]:
        return {request.name: request.result(scored) for request in self.measures}

    def with_notes(self, scored: ScoredRows, results: Mapping[str, Result]) -> ScoredRows:
        """With those of the measures, and the advice to ask for one that sees speakers."""
        notes = [note for result in results.values() for note in result.notes]
        if results.keys().isdisjoint(("cpwer", "tcpwer")) and has_speakers_on_both_sides(scored):
            notes.append(CPWER_EXISTS)
        notes += shared_label_notes(scored, self.by)
        return scored.with_notes(*dict.fromkeys(notes))

    def needed_columns(self) -> list[str]:
        """Those to read from a data set, other than those that always come or that the report makes itself."""
        made = {"speaker", "duration", "length", "split", "id", UTTERANCE}
        if self.id_pattern:
            made.update(self.id_pattern.groupindex)
        if self.metadata:
            made.update(self.metadata.columns)
        grouping = (name for column in self.by for name in crossed_columns(column))
        of_measures = (column for request in self.measures for column in request.columns.values())
        return [name for name in (*grouping, self.resampling.block, *of_measures) if name and name not in made]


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
    # None gives the errors' categories where that is quick and means something.
    categories: bool | None = False
    intervals: bool = True
    gate: Gate = field(default_factory=Gate)
