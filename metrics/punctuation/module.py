"""The evaluate module. It is apart from the measure, which works without importing evaluate."""

from asrscore.metrics.huggingface.modules.measure_module import MeasureModule
from asrscore.metrics.measures.punctuation.measure import PunctuationErrors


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
