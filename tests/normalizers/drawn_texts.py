"""Pairs of texts and normalizers for property tests, made of the languages' cases."""

import re
from functools import cache
from pathlib import Path

from hypothesis import strategies as st

from asrscore import Normalizer

LANGUAGES = ["en", "fr", "de", "tr", "ar", "hi", "zh", "ja", "th", "ko"]
AWKWARD = [*"0 ½ I A. ' , - % İ ß œ ﬁ ʼ \ud800 \u0301 \u200b \0 ٣ 你 。 [noise] <unk> um".split(), " ", "\n", "\x1c"]  # noqa: SIM905


@cache
def cases(language):
    table = (Path(__file__).parent / "cases" / f"{language}.txt").read_text(encoding="utf-8")
    return re.findall(r"(?m)^(?!# )(.*) [=≠→] (.*)$", table)


@st.composite
def text_pairs(draw, language):
    """Two texts that mostly say the same in other ways, so that reconciling them has work to do."""
    stray = st.sampled_from(["", *AWKWARD])
    case = st.sampled_from(cases(language))
    parts = draw(st.lists(case | case.map(lambda sides: sides[::-1]) | st.tuples(stray, stray), max_size=6))
    joiner = draw(st.sampled_from([" ", " ", "", ", "]))
    return joiner.join(part[0] for part in parts), joiner.join(part[1] for part in parts)


def long_pair(language):
    """A row of many windows."""
    references, predictions = zip(*cases(language)[:80], strict=True)
    return ". ".join(references), " ".join(predictions)


def normalizers(language):
    return st.sampled_from(_normalizers(language))


@cache
def _normalizers(language):
    phrases = {"replacements": {"0": "", "A.": "a b", "%": "pc"}, "equivalents": [("I", "½", "one 2")]}
    return [Normalizer(language), Normalizer(language, strict=True, skip="lowercase", **phrases)]
