"""The evaluate module. It is apart from the measure, which works without importing evaluate."""

from asrscore.metrics.huggingface.modules.measure_module import MeasureModule
from asrscore.metrics.measures.bleu import Translation


class Bleu(MeasureModule):
    """sacrebleu's BLEU and chrF after a normalizer, for speech translation. Both run from 0 to 100."""

    measure = Translation
    citation_text = """@inproceedings{post2018call,
  author = {Post, Matt},
  title = {A Call for Clarity in Reporting {BLEU} Scores},
  booktitle = {Conference on Machine Translation},
  year = {2018}
}"""
