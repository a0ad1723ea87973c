"""`asrscore.score`, the `Scores` that it returns, and the `Alignment` of one of their rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from asrscore.errors import InputError, unknown, warn
from asrscore.metrics.alignment.edits import Edit, tally_of
from asrscore.metrics.alignment.units import reworded
from asrscore.metrics.analysis.groups import is_of_turns, rows_by_group, turns_by_group
from asrscore.metrics.analysis.recording_turns import in_turns
from asrscore.metrics.analysis.summary import basic_rate, leading_metric, row_columns, row_noun, row_rates, totals
from asrscore.metrics.analysis.word_errors import WordError, error_categories, word_errors
from asrscore.metrics.corpus.inputs import corpus_of, positions_of
from asrscore.metrics.measures.catalog import MEASURES, build_measures, rate_counts
from asrscore.metrics.measures.term_lists import checked_terms
from asrscore.metrics.results import display
from asrscore.metrics.scoring.advice import warn_if_words_mean_little
from asrscore.metrics.scoring.loop import score_corpus
from asrscore.metrics.scoring.scored_rows import ScoredRows, concatenate
from asrscore.metrics.scoring.settings import Settings
from asrscore.metrics.scoring.texts import Texts
from asrscore.metrics.statistics.blocks import AUTO, intervals_of
from asrscore.metrics.statistics.intervals import LEVEL, RESAMPLES, Bootstrap, Interval
from asrscore.metrics.statistics.rates import RATES, Counts, Floats, Integers


def score(
    *,
    references: Any,
    predictions: Any,
    ids: Any = None,
    metadata: Mapping[str, Any] | None = None,
    languages: Any = None,
    **options: Any,
) -> Scores:
    """Score predictions against references.

    Both are keyword-only because other libraries take them in opposite orders.

    >>> score(references=["It costs $5."], predictions=["it cost five dollars"], normalizer="en").wer
    0.25

    Args:
        references: A text, or a sequence of texts. A row may hold a list of alternatives, or a list of segments with
            the keys "words" and, where they are known, "speaker", "start_time" and "end_time".
        predictions: For each reference a text, a list of such segments, or a stream's updates with the keys "text",
            "final" and "time".
        ids: A name for each row.
        metadata: Columns to break the score down by, such as {"speaker": [...]}.
        languages: A language for each row, which takes the place of the normalizer's preset there.
        normalizer: A preset or language tag, a Normalizer, a jiwer transform or a function. Default: none.
        align: "minimal" (the default: fewest errors, then most hits), "jiwer", "sclite" or "compounds".
        units: "words" (the default); "mixed" to count each Han, kana or Thai character as a word; "non-ascii" to
            count each character outside ASCII as one; or "phones" for the IPA, which makes `wer` a phone error rate.
        graphemes: CER counts grapheme clusters, not code points.
        ignore_spaces: CER leaves spaces out. Default: only for languages written without them.
        alternations: Read sclite's "{ a / b }" as a choice.
        optional_words: A word in parentheses may be left out.
        fragments: "fi-" and "-ing" match the words that they begin or end.
        delete_hyphens: Take the hyphens out of words.
        signature: The signature of an earlier score, in place of the options above.
        max_length: The most characters that one text may have. Default: a million.
    """
    settings = Settings(options)
    return Scores(score_corpus(corpus_of(references, predictions, ids, metadata, languages), settings))


class Scores:
    """What `asrscore.score` returns. Rates are fractions, each computed when first asked for.

    Results add: `a + b` and `sum(parts)` hold all their rows.
    """

    def __init__(self, rows: ScoredRows) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        wer = f"wer={self.wer:.4f}, " if self._rows.has_words else ""
        return f"Scores({wer}utterances={len(self)}, signature={self.signature!r})"

    def _repr_html_(self) -> str | None:
        if not self._rows.has_words:
            return None
        names = (leading_metric(self._rows), "wer", "cer", "mer", "wil")
        rates = {name: basic_rate(self._rows, name) for name in names}
        return display.rendered("scores", self, rates, self._rows.units)

    def __add__(self, other: Scores) -> Scores:
        return Scores(concatenate([self._rows, other._rows])) if isinstance(other, Scores) else NotImplemented

    def __radd__(self, other: int) -> Scores:
        """Lets sum() start from 0."""
        return self if other == 0 else NotImplemented

    @property
    def ids(self) -> list[Any] | None:
        """Each row's name, if the rows have any."""
        return self._rows.ids

    @property
    def metadata(self) -> dict[str, list[Any]]:
        """Further columns by name, such as "speaker"."""
        return self._rows.metadata

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of the score must know, such as rows left out."""
        return self._rows.notes

    @property
    def signature(self) -> str:
        """One line that names all that changes the score. Publish it beside the figure."""
        return self._rows.signature

    @property
    def texts(self) -> Texts:
        """Each row's `references` and `predictions`, and their `normalized_` forms."""
        return self._rows.texts

    @property
    def words(self) -> Counts:
        """Hits, substitutions, deletions and insertions of words."""
        return self._rows.words

    @property
    def characters(self) -> Counts:
        """The same counts, of characters."""
        return self._rows.characters

    @property
    def wer(self) -> float:
        """Word error rate."""
        return basic_rate(self._rows, "wer")

    @property
    def cer(self) -> float:
        """Character error rate."""
        return basic_rate(self._rows, "cer")

    @property
    def mer(self) -> float:
        """Match error rate."""
        return basic_rate(self._rows, "mer")

    @property
    def wil(self) -> float:
        """Word information lost."""
        return basic_rate(self._rows, "wil")

    @property
    def wip(self) -> float:
        """Word information preserved."""
        return basic_rate(self._rows, "wip")

    @property
    def ser(self) -> float:
        """The share of rows with any word error."""
        return basic_rate(self._rows, "ser")

    def measure(self, name: str, **options: Any) -> dict[str, Any]:
        """A further measure of these rows, as its module gives it with `report=True`.

        >>> turns = [{"speaker": "ann", "words": "ready"}, {"speaker": "bob", "words": "not yet"}]
        >>> scores = score(references=[turns], predictions=[[{"speaker": "1", "words": "ready not yet"}]])
        >>> scores.wer, scores.measure("cpwer")["missed_speakers"]
        (0.0, 1)

        Args:
            name: Such as "cpwer", "tcpwer" or "hallucination".
            options: Those on its card, such as `collar`.
        """
        measures = build_measures(name, options)
        if len(measures) != 1:
            raise unknown("measure", name, MEASURES)
        result = measures[0](self._rows)
        signature = f"{self.signature}|{result.signature}"
        return result.to_dict() | {"signature": signature, "notes": [*self.notes, *result.notes]}

    def row_counts(self, level: str = "words") -> Integers:
        """Hits, substitutions, deletions and insertions: an array of four columns, with a line for each row.

        Args:
            level: "words" or "characters".
        """
        counts = self._rows.row_counts(level).view()
        counts.flags.writeable = False
        return counts

    def row_rates(self, metric: str = "wer") -> Floats:
        """An array with each row's own rate. Its mean is not the rate of all rows, in which a long row weighs more.

        >>> score(references=["open the red gate", ""], predictions=["open the gate", "thank you"]).row_rates().tolist()
        [0.25, 2.0]

        Args:
            metric: "wer", "cer", "mer", "wil", "wip" or "ser". The errors of an empty reference are divided by 1.
        """
        if metric not in RATES:
            raise unknown("rate", metric, RATES)
        if metric == "wer":
            warn_if_words_mean_little(self._rows)
        return row_rates(self._rows, metric)

    def alignment(self, row: int, level: str = "words") -> Alignment:
        """The edits of one row, which have its score's counts. Words that look alike are paired.

        Args:
            row: The row's position, from 0.
            level: "words" or "characters".
        """
        if not -len(self) <= row < len(self):
            raise InputError(f"There is no row {row} among {len(self)} rows.")
        return Alignment(tuple(self._rows.readable_edits(row, level)))

    def errors(self, critical_words: Any = None) -> list[WordError]:
        """Every word error in order, with its place in both texts as they were given.

        Spans count sclite's marks too, so they index `texts.given_references` and `texts.given_predictions`. Of several
        references, the span is in the one that was scored. Segments are one text, with a space between them.

        >>> reference = "It costs $15."
        >>> (error,) = score(references=reference, predictions="it costs fifty dollars", normalizer="en").errors()
        >>> error.kind, error.reference, error.prediction
        ('substitution', 'fifteen', 'fifty')
        >>> reference[slice(*error.reference_span)]
        '$15'
        >>> error.critical, error.weight
        ('amount', 1.0)

        Args:
            critical_words: Terms whose change is a critical error too, as a list or as the path of a file.
        """
        terms = () if critical_words is None else checked_terms(critical_words, "critical_words")
        return [error for error, _ in word_errors(self._rows, terms)]

    def error_categories(self) -> dict[str, int]:
        """The word errors of each category, which add up to `words.errors`. `errors` gives each one's.

        >>> scores = score(references="Leurs 20 chevaux", predictions="leur 30 chevaux", normalizer="fr")
        >>> {category: errors for category, errors in scores.error_categories().items() if errors}
        {'number': 1, 'ending': 1}
        """
        return {category.name: category.errors for category in error_categories(self._rows)}

    def select(self, rows: Iterable[int]) -> Scores:
        """The scores of some rows.

        Args:
            rows: Their positions, from 0; or a mask, with a boolean for each row.
        """
        return Scores(self._rows.select(positions_of(rows, len(self), self._rows.ids)))

    def by(self, column: str) -> dict[Any, Scores]:
        """The scores of each group of rows.

        Args:
            column: A column of metadata, for its values; "id"; or "length" or "duration", for bands of them.
                Several, with commas between them, give a tuple for each group. An empty value gives None.
                Where references have segments, "speaker" and "recording,speaker" give the turns of each speaker.
        """
        if is_of_turns(self._rows, column):
            turns = in_turns(self._rows)
            return {value: Scores(turns.select(rows)) for value, rows in turns_by_group(turns, column).items()}
        return {value: self.select(rows) for value, rows in rows_by_group(self._rows, column).items()}

    def interval(
        self,
        metric: str = "wer",
        *,
        block: str | None = AUTO,
        level: float = LEVEL,
        resamples: int = RESAMPLES,
        seed: int = 0,
        **options: Any,
    ) -> Interval:
        """The range in which more speech of the same kind would put a rate, by the bootstrap.

        Args:
            metric: Any rate or latency, such as "wer", "cer" or "keyword_recall".
            block: A metadata column whose rows are resampled together, or None for each row alone. Default: the
                speaker or the recording, if there are six or more.
            level: How often such an interval should hold the true rate.
            resamples: How many times the rows are redrawn.
            seed: Of the random draws.
            options: Those of the metric's measure, such as `keywords`.
        """
        bootstrap = Bootstrap(block, level, resamples, seed, row_noun=row_noun(self._rows))
        (interval,) = intervals_of([rate_counts(self._rows, metric, options)], self._rows.metadata, bootstrap)
        if interval.caveat:
            warn(interval.caveat)
        return interval

    def to_dict(self) -> dict[str, Any]:
        """The rates, counts and signature, ready for JSON."""
        return totals(self._rows)

    def to_pandas(self) -> Any:
        """A DataFrame with each row's id, texts, counts, rates and metadata."""
        return import_module("pandas").DataFrame(row_columns(self._rows))

    def to_eval_results(
        self,
        dataset: str,
        *,
        name: str | None = None,
        config: str | None = None,
        split: str | None = None,
        revision: str | None = None,
    ) -> list[Any]:
        """WER and CER in percent, each with the signature, as huggingface_hub's `EvalResult`s for a model card.

        Args:
            dataset: The data set's id on the Hub, or any name for one that is not there.
            name: The data set's name for people. Default: its id.
            config: Its config.
            split: The split that was scored.
            revision: Its commit.
        """
        if not isinstance(dataset, str) or not dataset:
            raise InputError(f'dataset must be the id of a data set, such as "google/fleurs", not {dataset!r:.40}.')
        return [
            import_module("huggingface_hub").EvalResult(
                task_type="automatic-speech-recognition",
                task_name="Automatic Speech Recognition",
                dataset_type=dataset,
                dataset_name=name or dataset,
                dataset_config=config,
                dataset_split=split,
                dataset_revision=revision,
                metric_type=reworded(rate.upper(), self._rows.units).lower(),
                metric_name=reworded(f"{rate.upper()} (%)", self._rows.units),
                # Speech models' cards give percentages. A fraction beside them would look a hundred times better.
                metric_value=round(100 * float(basic_rate(self._rows, rate)), 2),
                metric_args={"signature": self.signature},
            )
            for rate in ("wer", "cer")
        ]


def rows_of(scores: Scores) -> ScoredRows:
    """The table behind a result that a user hands back."""
    return scores._rows  # noqa: SLF001 - the one way in


@dataclass(frozen=True)
class Alignment:
    """A row's edits in order, each with `kind`, `reference` and `prediction`.

    >>> print(asrscore.score(references="the cat sat down", predictions="the hat sat").alignment(0))
    the [cat -> hat] sat [-down]
    """

    edits: tuple[Edit, ...]

    def __iter__(self) -> Iterator[Edit]:
        return iter(self.edits)

    def __len__(self) -> int:
        return len(self.edits)

    def __str__(self) -> str:
        return " ".join(map(_edit_as_text, self.edits))

    def _repr_html_(self) -> str:
        return display.rendered("alignment", self, display.MAX_EDITS)

    @property
    def counts(self) -> Counts:
        """They are those of the row's score."""
        return Counts(*tally_of(self.edits))


def _edit_as_text(edit: Edit) -> str:
    reference, prediction = _shown(edit.reference), _shown(edit.prediction)
    if edit.kind == "substitution":
        return f"[{reference} -> {prediction}]"
    if edit.kind == "deletion":
        return f"[-{reference}]"
    if edit.kind == "insertion":
        return f"[+{prediction}]"
    # Compounds and optional words are hits whose sides differ.
    return reference if reference == prediction else f"[{reference} = {prediction}]"


def _shown(unit: str) -> str:
    return "␣" if unit == " " else display.legible(unit)
