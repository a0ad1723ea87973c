"""The evaluate module. It is apart from the measure, which works without importing evaluate."""

from asrscore.metrics.huggingface.modules.measure_module import MeasureModule
from asrscore.metrics.measures.disfluency.measure import Disfluencies


class Disfluency(MeasureModule):
    """Fillers, repetitions and cut-off words on each side, and the WER without them."""

    measure = Disfluencies
    citation_text = """@inproceedings{jamshidlou2020end,
  author = {Jamshid Lou, Paria and Johnson, Mark},
  title = {End-to-End Speech Recognition and Disfluency Removal},
  booktitle = {Findings of EMNLP},
  year = {2020}
}"""
