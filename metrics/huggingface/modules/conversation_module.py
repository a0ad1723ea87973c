"""The base of the evaluate modules whose rows are recordings with speakers."""

from collections.abc import Mapping
from typing import Any

import datasets

from asrscore.metrics.huggingface.modules.measure_module import MeasureModule
from asrscore.metrics.measures.conversation.measure import SpeakerAttributed
from asrscore.metrics.measures.measure import Measure
from asrscore.metrics.scoring.scored_rows import ScoredRows


class ConversationModule(MeasureModule):
    """Like `wer`, it returns a float unless `details` or `report` asks for more."""

    def _values(self, measure: Measure, scored: ScoredRows, options: Mapping[str, Any]) -> Any:
        assert isinstance(measure, SpeakerAttributed)
        return super()._values(measure, scored, options) if options["details"] else measure.rate(scored)

    def _info(self) -> Any:
        info = super()._info()
        text, seconds = datasets.Value("string"), datasets.Value("float64")
        segments = [{"speaker": text, "words": text, "start_time": seconds, "end_time": seconds}]
        info.features = datasets.Features({"predictions": segments, "references": segments})
        return info
