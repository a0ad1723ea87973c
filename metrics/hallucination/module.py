"""The evaluate module. It is apart from the measure, which works without importing evaluate."""

from asrscore.metrics.huggingface.modules.measure_module import MeasureModule
from asrscore.metrics.measures.hallucination.measure import Hallucinations


class Hallucination(MeasureModule):
    """Invented runs, omitted runs, text over silence and repetition loops."""

    measure = Hallucinations
