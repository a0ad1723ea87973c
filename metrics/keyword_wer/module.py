"""The evaluate module. It is apart from the measure, which works without importing evaluate."""

from asrscore.metrics.huggingface.modules.measure_module import MeasureModule
from asrscore.metrics.measures.keyword_wer.measure import KeywordErrors


class KeywordWer(MeasureModule):
    """Error rate on names, codes and technical terms, apart from that on the other words."""

    measure = KeywordErrors
    citation_text = """@inproceedings{le2021contextualized,
  author = {Le, Duc and others},
  title = {Contextualized Streaming End-to-End Speech Recognition with Trie-Based Deep Biasing and Shallow Fusion},
  booktitle = {Interspeech},
  year = {2021}
}"""
