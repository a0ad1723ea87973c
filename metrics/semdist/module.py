"""The evaluate module. It is apart from the measure, which works without importing evaluate."""

from asrscore.metrics.huggingface.modules.measure_module import MeasureModule
from asrscore.metrics.measures.semdist.measure import SemanticDistance


class Semdist(MeasureModule):
    """Semantic distance: the mean of 1 minus the cosine between sentence embeddings."""

    measure = SemanticDistance
    citation_text = """@inproceedings{kim2021semantic,
  author = {Kim, Suyoun and others},
  title = {Semantic Distance: A New Metric for {ASR} Performance Analysis Towards Spoken Language Understanding},
  booktitle = {Interspeech},
  year = {2021}
}"""
