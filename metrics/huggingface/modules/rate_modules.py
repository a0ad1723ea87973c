"""The evaluate modules wer, cer, mer, wil and asr. A class's name in lower case is the name of its module."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, ClassVar

from asrscore.errors import InputError
from asrscore.metrics.alignment.edits import Tally, add_up
from asrscore.metrics.analysis.summary import quick_rate
from asrscore.metrics.corpus.corpus import Corpus, concatenate
from asrscore.metrics.huggingface.modules.base import Module
from asrscore.metrics.scoring.advice import chat_replies_if_sampled, warn_if_words_mean_little, warn_of_chat_replies
from asrscore.metrics.scoring.loop import score_batches
from asrscore.metrics.scoring.scorer import check_switch
from asrscore.metrics.scoring.settings import Settings, preset_names
from asrscore.metrics.statistics.blocks import RunningCounts
from asrscore.metrics.statistics.intervals import LEVEL, RESAMPLES, Bootstrap
from asrscore.metrics.statistics.rates import CER, MER, NEED_ONLY_ERRORS, WER, WIL, Counts, Rate

_MORRIS = """@inproceedings{morris2004wer,
  author = {Morris, Andrew Cameron and Maier, Viktoria and Green, Phil},
  title = {From {WER} and {RIL} to {MER} and {WIL}: improved evaluation measures for connected speech
           recognition},
  booktitle = {Interspeech},
  year = {2004}
}"""


class RateModule(Module):
    """A module whose rates derive from the counts of hits, substitutions, deletions and insertions."""

    rates: ClassVar[tuple[Rate, ...]]
    defaults = MappingProxyType(
        {
            "details": False,
            "concatenate_texts": False,
            "interval": False,
            "level": LEVEL,
            "resamples": RESAMPLES,
            "seed": None,
            "interval_seed": None,
        }
    )
    row_columns = ("blocks", "languages")
    citation_text = _MORRIS

    def __init__(self, config_name: str | None = None, **options: Any) -> None:
        super().__init__(config_name, **options)
        # evaluate's own `seed` is a random number where none was given.
        self._seed_at_load = options.get("seed")

    def _score_one(self, batch: Corpus, settings: Settings, options: Mapping[str, Any]) -> Any:
        """A shortcut for training loops, which ask for one rate of a row or two. It saves a third of the time."""
        if len(self.rates) > 1 or batch.metadata or not self.defaults.items() <= options.items():
            return self._score([batch], settings, options)
        return quick_rate(self.rates[0], batch, settings)

    def _score(self, batches: Iterable[Corpus], settings: Settings, options: Mapping[str, Any]) -> Any:
        check_switch("details", options["details"])
        check_switch("concatenate_texts", options["concatenate_texts"])
        bootstrap = _bootstrap(options, self._seed_at_load)
        if options["concatenate_texts"]:
            batches = [_as_one_row(concatenate(list(batches)))]
        lead = self.rates[0]
        rate_only = len(self.rates) == 1 and lead.name in NEED_ONLY_ERRORS and not options["details"]
        totals: dict[str, Tally] = {rate.level: (0, 0, 0, 0) for rate in self.rates}
        running = {level: RunningCounts() for level in totals} if bootstrap else {}
        rows = chat_replies = 0
        for scored in score_batches(batches, settings, lead.level):
            blocks = scored.metadata.get("blocks")
            if blocks and not bootstrap:
                raise InputError("blocks only say how to find an interval. Give interval=True as well.")
            if not rows and lead.level == "words":
                warn_if_words_mean_little(scored)
            for level, counts in running.items():
                counts.add(scored.row_counts(level), blocks)
            for level, so_far in totals.items():
                tally = scored.quick_total(level, rate_only)
                totals[level] = add_up([so_far, tally]) if rows else tally
            rows += len(scored)
            chat_replies += chat_replies_if_sampled(scored.texts)
        if chat_replies:
            warn_of_chat_replies(chat_replies, rows)

        result: dict[str, float] = {rate.name: rate.of(*totals[rate.level]) for rate in self.rates}
        if bootstrap:
            for rate in self.rates:
                interval = running[rate.level].interval(rate, bootstrap)
                result |= {f"{rate.name}_low": interval.low, f"{rate.name}_high": interval.high}
        if not options["details"]:
            return result if len(result) > 1 else result[lead.name]
        for level, tally in totals.items():
            prefix = "" if level == lead.level else "character_"
            result |= {prefix + name: count for name, count in Counts(*tally).to_dict().items()}
        return result | {"utterances": rows}


def _bootstrap(options: Mapping[str, Any], seed_at_load: int | None) -> Bootstrap | None:
    check_switch("interval", options["interval"])
    level, resamples = options["level"], options["resamples"]
    if not options["interval"]:
        if (level, resamples) != (LEVEL, RESAMPLES) or options["interval_seed"]:
            raise InputError("level, resamples and interval_seed say how to find an interval. Give interval=True too.")
        return None
    if options["concatenate_texts"]:
        raise InputError("concatenate_texts leaves a single row, and an interval needs many.")
    seeds = options["interval_seed"], options["seed"], seed_at_load, 0
    return Bootstrap(None, level, resamples, next(seed for seed in seeds if seed is not None))


def _as_one_row(corpus: Corpus) -> Corpus:
    references = [reference for reference in corpus.references if isinstance(reference, str)]
    if len(references) < len(corpus):
        raise InputError("concatenate_texts needs one reference a row, not a list of alternatives.")
    languages = corpus.languages and list(dict.fromkeys(preset_names(corpus.languages)))
    if languages and len(languages) > 1:
        raise InputError("concatenate_texts leaves a single row, which cannot have several languages.")
    return Corpus([" ".join(references)], [" ".join(corpus.predictions)], languages=languages)


class Wer(RateModule):
    """Word error rate: substitutions, deletions and insertions per word of the references."""

    rates = (WER,)


class Cer(RateModule):
    """Character error rate: substitutions, deletions and insertions per character of the references."""

    rates = (CER,)


class Mer(RateModule):
    """Match error rate: the share of aligned word pairs that are errors, from 0 to 1."""

    rates = (MER,)


class Wil(RateModule):
    """Word information lost: 1 minus the product of the share of hits on each side, from 0 to 1."""

    rates = (WIL,)


class Asr(RateModule):
    """WER, CER, MER and WIL in one pass."""

    rates = (WER, CER, MER, WIL)
