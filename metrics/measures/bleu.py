"""sacrebleu's BLEU and chrF, on normalized texts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, ClassVar

import numpy as np

from asrscore.errors import InputError, import_extra, unknown, warn
from asrscore.metrics.corpus.corpus import Corpus, pick
from asrscore.metrics.corpus.language import looks_unspaced
from asrscore.metrics.measures.measure import Flag, Meaning, Measure
from asrscore.metrics.measures.result import Result
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.metrics.scoring.signature import Fields

# sacrebleu holds the n-grams of all the references that it is given, some 50 KB for a sentence, so it gets chunks.
_CHUNK_ROWS = 500
_SACREBLEU_VERSION = re.compile(r",version:[^,/]*")
"""
>>> _SACREBLEU_VERSION.sub("", "nrefs:1,tok:13a,version:2.5.1")
'nrefs:1,tok:13a'
"""


@dataclass(frozen=True, eq=False)
class Translation(Measure):
    name = "bleu"
    higher_is_better: ClassVar = {"bleu": True, "chrf": True}
    title = "Translation"
    meanings: ClassVar = {
        "bleu": Meaning("BLEU", "Runs of words shared with the reference, from 0 to 100. Higher is better."),
        "chrf": Meaning("chrF", "Runs of characters shared with the reference, from 0 to 100. Higher is better."),
    }
    flags: ClassVar = {
        "tokenize": Flag(
            "--bleu-tokenize", "sacrebleu's tokenizer (default: 13a, or zh or char as the language needs)"
        ),
    }

    tokenize: str | None = None

    def __post_init__(self) -> None:
        known = import_extra("sacrebleu", "bleu").BLEU.TOKENIZERS
        if self.tokenize is not None and self.tokenize not in list(known):
            raise unknown("tokenizer", self.tokenize, known)

    def __call__(self, scored: ScoredRows) -> Result:
        """Tokenizes each language in its own way, and pools the n-gram counts of all languages."""
        totals: dict[str, Any] = {"bleu": 0, "chrf": 0}
        signed = {}
        for scorer, rows in scored.by_scorer():
            references = _references(scored, scorer, rows)
            predictions = pick(scored.texts.normalized_predictions, rows)
            sample = [choices[0] for choices in references[:5]]
            if self.tokenize is None and not scorer.normalizer.unspaced and looks_unspaced(sample):
                warn("BLEU needs words, and this script has no spaces. Name its language, or tokenize='zh' or 'char'.")
            metrics = self._metrics(scorer)
            for name, metric in metrics.items():
                totals[name] += _statistics(metric, references, predictions)
            signed[scorer.normalizer.preset] = _fields(metrics)
        # With _statistics, these are the two steps of sacrebleu's corpus_score. The tests hold the results equal.
        figures = {name: float(metrics[name]._compute_score_from_stats(totals[name].tolist()).score) for name in totals}
        return Result(self._signature_of(signed[language] for language in sorted(signed)), figures=figures)

    def without_versions(self, signed: Fields) -> Fields:
        return {key: _SACREBLEU_VERSION.sub("", value) for key, value in super().without_versions(signed).items()}

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return _fields(self._metrics(scorer))

    def _metrics(self, scorer: Scorer) -> dict[str, Any]:
        sacrebleu = import_extra("sacrebleu", "bleu")
        usual = _usual_tokenizer(scorer)
        try:
            # A metric has no signature until it has seen references. `force` only silences advice on tokenized text.
            bleu = sacrebleu.BLEU(tokenize=self.tokenize or usual, force=True, references=[[""]])
        except (ImportError, RuntimeError) as error:
            raise InputError(f"sacrebleu cannot tokenize with {self.tokenize!r}: {str(error).strip()}") from error
        return {"bleu": bleu, "chrf": sacrebleu.CHRF(references=[[""]])}


def _usual_tokenizer(scorer: Scorer) -> str:
    if scorer.normalizer.preset.startswith("zh"):
        return "zh"
    # sacrebleu's own choice for Japanese needs MeCab, which is no dependency of ours.
    return "char" if scorer.normalizer.unspaced else "13a"


def _references(scored: ScoredRows, scorer: Scorer, rows: Sequence[int]) -> list[list[str]]:
    """All the normalized references of each row, since BLEU takes its n-grams from any of them."""
    references = []
    for row in rows:
        given = scored.corpus.references[row]
        if isinstance(given, str):
            references.append([scored.texts.normalized_references[row]])
        else:
            each = Corpus(list(given), [scored.texts.predictions[row]] * len(given))
            references.append(ScoredRows.of(each, {None: scorer}).texts.normalized_references)
    return references


def _statistics(metric: Any, references: list[list[str]], predictions: list[str]) -> Any:
    """Sums the n-gram counts chunk by chunk, and tells the metric the number of references for its signature."""
    totals = 0
    for start in range(0, len(predictions), _CHUNK_ROWS):
        chunk = slice(start, start + _CHUNK_ROWS)
        streams = list(zip_longest(*references[chunk]))
        totals += np.sum(metric._extract_corpus_statistics(predictions[chunk], streams), axis=0)
    sizes = set(map(len, references))
    metric.num_refs = sizes.pop() if len(sizes) == 1 else -1
    return totals


def _fields(metrics: dict[str, Any]) -> dict[str, object]:
    return {"version": 1} | {name: str(metric.get_signature()).replace("|", ",") for name, metric in metrics.items()}
