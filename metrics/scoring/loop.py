"""From a corpus, whole or in batches, to its `ScoredRows`. Files, data sets, Trainer and the modules all come here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from asrscore.errors import InputError
from asrscore.metrics.alignment.phones import warn_if_split_already
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.scoring import advice
from asrscore.metrics.scoring.formatting import warn_of_formatting
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.settings import Settings, preset_names
from asrscore.metrics.scoring.signature import Scorers

# A batch of rows, with the position of its first among all rows.
Job = tuple[int, Corpus]
# Runs `score_job` on each job, perhaps in other processes, and gives the results in order.
Runner = Callable[[Iterator[Job], Settings, str], Iterator[ScoredRows]]
_NO_ROWS = "There are no rows to score."


def score_corpus(corpus: Corpus, settings: Settings, level: str = "words") -> ScoredRows:
    """Score rows that are all in memory. It is `score_batches` for one batch, without the cost of generators."""
    if not corpus.references:
        raise InputError(_NO_ROWS)
    scored = score_job((0, corpus), settings, level)
    _advise(scored, settings)
    if not _has_speech(scored):
        advice.warn_of_no_reference()
    return scored


def score_batches(
    batches: Iterable[Corpus], settings: Settings, level: str = "words", run: Runner | None = None
) -> Iterator[ScoredRows]:
    """Score each batch in turn, and warn once about them all.

    Of several references, the one that scores best at `level` counts.
    """
    jobs = _numbered(batches)
    parts = run(jobs, settings, level) if run else (score_job(job, settings, level) for job in jobs)
    first = next(parts, None)
    if first is None:
        raise InputError(_NO_ROWS)
    _advise(first, settings)
    has_speech = _has_speech(first)
    yield first
    for part in parts:
        has_speech = has_speech or _has_speech(part)
        yield part
    if not has_speech:
        advice.warn_of_no_reference()


def score_job(job: Job, settings: Settings, level: str = "words") -> ScoredRows:
    """Score one batch, without the warnings. An error names its row by its position among all the rows."""
    first_row, corpus = job
    try:
        if corpus.languages is None:
            scorers: Scorers = {None: settings.scorer(None)}
        else:
            languages = preset_names(corpus.languages)
            corpus = replace(corpus, languages=languages)
            scorers = settings.scorers(languages)
        scored = ScoredRows.of(corpus, scorers, level)
    except InputError as error:
        if error.row is None:
            raise
        raise error.at(first_row + error.row) from error.__cause__
    notes = settings.notes(scorers)
    if corpus.segments and scored.has_words:
        notes = (*notes, *advice.overlap_notes(corpus))
    return scored.with_notes(*notes) if notes else scored


def _numbered(batches: Iterable[Corpus]) -> Iterator[Job]:
    first_row = 0
    has_languages = False
    for corpus in batches:
        if not corpus.references:
            continue
        if first_row and has_languages != bool(corpus.languages):
            raise InputError("give languages with every batch or with none.", row=first_row, column="languages")
        has_languages = bool(corpus.languages)
        yield first_row, corpus
        first_row += len(corpus.references)


def _advise(scored: ScoredRows, settings: Settings) -> None:
    if settings.has_warned_of_formatting or not scored.has_words:
        return
    if scored.units == "phones":
        settings.has_warned_of_formatting = warn_if_split_already(scored.texts.normalized_references)
    elif not (settings.names_normalizer or scored.corpus.languages):
        settings.has_warned_of_formatting = warn_of_formatting(scored)


def _has_speech(scored: ScoredRows) -> bool:
    if not scored.has_words or any(map(str.strip, scored.texts.normalized_references)):
        return True
    # Segments with speakers and no words on either side are a diarization.
    is_blank = not any(scored.texts.references) and not any(scored.texts.predictions)
    return is_blank and any(own.speaker for both in scored.corpus.segments or () if both for own in both[0])
