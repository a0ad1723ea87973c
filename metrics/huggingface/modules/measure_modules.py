"""The evaluate module of each measure. A class's name in snake case is the name of its module.

They are apart from the measures themselves, which work without importing evaluate.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, ClassVar

import datasets

from asrscore.errors import InputError, unknown, warn
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.inputs import checked_column
from asrscore.metrics.corpus.transcript import Segments
from asrscore.metrics.huggingface.modules.base import Module
from asrscore.metrics.measures.bleu import Translation
from asrscore.metrics.measures.confidence import WordConfidence
from asrscore.metrics.measures.cpwer import MinimumPermutation, SpeakerAttributed, TimeConstrained
from asrscore.metrics.measures.der import DiarizationErrors
from asrscore.metrics.measures.disfluency import Disfluencies
from asrscore.metrics.measures.entities import EntityErrors
from asrscore.metrics.measures.hallucination import Hallucinations
from asrscore.metrics.measures.keyword_wer import KeywordErrors
from asrscore.metrics.measures.measure import Column, Measure
from asrscore.metrics.measures.punctuation import PunctuationErrors
from asrscore.metrics.measures.semdist import SemanticDistance
from asrscore.metrics.measures.severity import ErrorSeverity
from asrscore.metrics.measures.streaming import StreamingLatency
from asrscore.metrics.measures.tones import ToneErrors
from asrscore.metrics.scoring.loop import score_batches
from asrscore.metrics.scoring.scored_rows import ScoredRows, concatenate
from asrscore.metrics.scoring.scorer import check_switch
from asrscore.metrics.scoring.settings import Settings
from asrscore.metrics.scoring.signature import check_settings, parse_signature

_MEASURE_PART = "|measure:"


class MeasureModule(Module):
    """A subclass describes itself in its docstring, and names its measure."""

    measure: ClassVar[type[Measure]]

    def __init_subclass__(cls) -> None:
        # Every module takes `details`: evaluate.combine sends each option to all its modules.
        if hasattr(cls, "measure"):
            cls.defaults = {**dict.fromkeys(cls.measure.defaults()), "details": False, "report": False}

    def __init__(self, config_name: str | None = None, **options: Any) -> None:
        super().__init__(config_name, **options)
        given = self._measure_options(self._options)
        self._measure = self.measure(**given)
        # The checked forms replace those given, which may be generators.
        self._options |= {name: getattr(self._measure, name) for name in given}

    @property
    def signature(self) -> str:
        """All that changes a result, for the options given at load."""
        return f"{super().signature}|{self._measure.signature(self._settings.scorers())}"

    def add_batch(self, *, predictions: Any = None, references: Any = None, **columns: Any) -> None:
        """Keep some rows for the next `compute`.

        Args:
            predictions: The transcripts to score.
            references: The right transcript for each, or a list of alternatives.
            columns: `languages`, and the options that may differ from row to row, such as `keywords`.
        """
        batch = self._batch(references, predictions, {"languages": columns.pop("languages", None)})
        for name, given in columns.items():
            if name not in self.measure.row_options:
                raise unknown("column (options go to load or compute)", name, self._row_arguments())
            if given is not None and batch:
                batch.metadata[name] = _for_each_row(getattr(self.measure(**{name: given}), name), name, len(batch))
        self._store.append(batch)

    def _row_arguments(self) -> tuple[str, ...]:
        return (*self.row_columns, *self.measure.row_options)

    def _score(self, batches: Iterable[Corpus], settings: Settings, options: Mapping[str, Any]) -> Any:
        check_switch("details", options["details"])
        check_switch("report", options["report"])
        parts = list(batches)
        measure = self.measure(**self._measure_options(options))
        for name in measure.row_options:
            if any(name in part.metadata for part in parts):
                measure = replace(measure, **{name: _column_of_all(parts, name, getattr(measure, name))})
        scored = concatenate(list(score_batches(parts, settings)))

        notes = _check_signature(options.get("signature"), measure, scored)
        if options["report"]:
            result = measure(scored)
            signature = f"{scored.signature}|{result.signature}"
            return result.to_dict() | {"signature": signature, "notes": [*scored.notes, *result.notes, *notes]}
        return self._values(measure, scored, options)

    def _values(self, measure: Measure, scored: ScoredRows, options: Mapping[str, Any]) -> Any:
        result = measure(scored)
        return {**result.values, **result.per_row}

    def _build_settings(self, options: Mapping[str, Any]) -> Settings:
        signature = options.get("signature")
        return super()._build_settings({**options, "signature": signature and str(signature).split(_MEASURE_PART)[0]})

    def _measure_options(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return {name: options[name] for name in self.measure.defaults() if options.get(name) is not None}


def _for_each_row(value: Any, name: str, rows: int) -> list[Any]:
    return checked_column(value, name, rows) if isinstance(value, Column) else [value] * rows


def _column_of_all(parts: list[Corpus], name: str, option: Any) -> Column:
    """An option's value for every row. Rows keep the one that they were added with, and `option` serves the rest."""
    others = sum(len(part) for part in parts if name not in part.metadata)
    if others and option is None:
        raise InputError(f"Some rows were added with {name}, and {others} without.")
    rest = iter(_for_each_row(option, name, others))
    values = Column()
    for part in parts:
        values += part.metadata.get(name) or islice(rest, len(part))
    return values


def _check_signature(signature: Any, measure: Measure, scored: ScoredRows) -> list[str]:
    """Raises if a stored signature has other options for the measure. Other versions only cause warnings."""
    _, found, fields = str(signature).strip().partition(_MEASURE_PART)
    if not found:
        return []
    stored, current = parse_signature(f"measure:{fields}"), parse_signature(measure.signature(scored.scorers))
    notes = check_settings(stored, current, measure.without_versions, measure.name)
    for note in notes:
        warn(note)
    return notes


class ConversationModule(MeasureModule):
    """A module whose rows have speakers. Like `wer`, it returns a float unless `details` or `report` asks for more."""

    def _values(self, measure: Measure, scored: ScoredRows, options: Mapping[str, Any]) -> Any:
        assert isinstance(measure, SpeakerAttributed | DiarizationErrors)
        return super()._values(measure, scored, options) if options["details"] else measure.rate(scored)

    def _info(self) -> Any:
        info = super()._info()
        text, seconds = datasets.Value("string"), datasets.Value("float64")
        segments = [{"speaker": text, "words": text, "start_time": seconds, "end_time": seconds}]
        info.features = datasets.Features({"predictions": segments, "references": segments})
        return info


class Bleu(MeasureModule):
    """sacrebleu's BLEU and chrF after a normalizer, for speech translation. Both run from 0 to 100."""

    measure = Translation
    citation_text = """@inproceedings{post2018call,
  author = {Post, Matt},
  title = {A Call for Clarity in Reporting {BLEU} Scores},
  booktitle = {Conference on Machine Translation},
  year = {2018}
}"""


class Confidence(MeasureModule):
    """How well a recognizer's word confidences tell its right words from its wrong ones."""

    measure = WordConfidence

    def _info(self) -> Any:
        info = super()._info()
        text = datasets.Value("string")
        segments = [{"words": text, "confidence": [datasets.Value("float64")]}]
        info.features = datasets.Features({"predictions": segments, "references": text})
        return info


class Cpwer(ConversationModule):
    """Concatenated minimum-permutation WER: a word counts as right only if it went to the right speaker."""

    measure = MinimumPermutation


class Der(ConversationModule):
    """Diarization error rate: the share of speaker time that is missed, false or given to a wrong speaker."""

    measure = DiarizationErrors

    def _score(self, batches: Iterable[Corpus], settings: Settings, options: Mapping[str, Any]) -> Any:
        return super()._score(map(_untranscribed, batches), settings, options)


def _untranscribed(batch: Corpus) -> Corpus:
    """Marks the words as not to be scored, so that they are neither normalized nor warned of."""

    def marked(segments: Segments) -> Segments:
        return tuple(replace(segment, is_transcribed=False) for segment in segments)

    segments = batch.segments and [both and (marked(both[0]), marked(both[1])) for both in batch.segments]
    return replace(batch, segments=segments)


class Disfluency(MeasureModule):
    """Fillers, repetitions and cut-off words on each side, and the WER without them."""

    measure = Disfluencies
    citation_text = """@inproceedings{jamshidlou2020end,
  author = {Jamshid Lou, Paria and Johnson, Mark},
  title = {End-to-End Speech Recognition and Disfluency Removal},
  booktitle = {Findings of EMNLP},
  year = {2020}
}"""


class Entities(MeasureModule):
    """Errors on numbers and names, and the share of amounts that are exactly right."""

    measure = EntityErrors


class Hallucination(MeasureModule):
    """Invented runs, omitted runs, text over silence and repetition loops."""

    measure = Hallucinations


class KeywordWer(MeasureModule):
    """Error rate on names, codes and technical terms, apart from that on the other words."""

    measure = KeywordErrors
    citation_text = """@inproceedings{le2021contextualized,
  author = {Le, Duc and others},
  title = {Contextualized Streaming End-to-End Speech Recognition with Trie-Based Deep Biasing and Shallow Fusion},
  booktitle = {Interspeech},
  year = {2021}
}"""


class Punctuation(MeasureModule):
    """Punctuation error rate, F1 for each mark, and case error rate."""

    measure = PunctuationErrors
    citation_text = """@inproceedings{meister2023librispeechpc,
  author = {Meister, Aleksandr and others},
  title = {{LibriSpeech-PC}: Benchmark for Evaluation of Punctuation and Capitalization Capabilities of
           End-to-End {ASR} Models},
  booktitle = {ASRU},
  year = {2023}
}"""


class Semdist(MeasureModule):
    """Semantic distance: the mean of 1 minus the cosine between sentence embeddings."""

    measure = SemanticDistance
    citation_text = """@inproceedings{kim2021semantic,
  author = {Kim, Suyoun and others},
  title = {Semantic Distance: A New Metric for {ASR} Performance Analysis Towards Spoken Language Understanding},
  booktitle = {Interspeech},
  year = {2021}
}"""


class Severity(MeasureModule):
    """A WER that weighs each error, and the errors that change a negation, an amount or a listed term."""

    measure = ErrorSeverity


class Streaming(MeasureModule):
    """How soon a live recognizer shows words, how soon its result is final, and how much it takes back."""

    measure = StreamingLatency


class Tcpwer(ConversationModule):
    """Time-constrained cpWER: a word counts as right only with the right speaker, at about the right time."""

    measure = TimeConstrained


class Tones(MeasureModule):
    """Tone error rate for Yoruba, Ewe, Igbo, Vietnamese and pinyin, and which tone became which."""

    measure = ToneErrors
