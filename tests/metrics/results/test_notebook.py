import re
from html import unescape

import pytest

import asrscore

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def text_of(shown):
    prose = re.sub(r"<style>.*?</style>|<[^>]*>", " ", shown._repr_html_(), flags=re.DOTALL)
    return " ".join(unescape(prose).split())


def scored(reference, prediction, **options):
    return asrscore.score(references=[reference], predictions=[prediction], **options)


def test_scores_show_their_rates_counts_and_signature():
    scores = scored("a b c", "b c d")
    assert "WER CER MER WIL 66.67% 60.00% 50.00% 55.56%" in text_of(scores)
    assert "words 2 0 1 1" in text_of(scores)
    assert scores.signature in text_of(scores)
    assert text_of(scored("天气", "天汽", normalizer="zh")).startswith("CER")


def test_a_comparison_shows_its_ranking_and_verdicts():
    comparison = asrscore.compare({"<i>old</i>": scored("a b", "a"), "new": scored("a b", "a b")})
    assert "new 1 0.00% none <i>old</i> 2 50.00%" in text_of(comparison)
    assert comparison.pairs[0].verdict in text_of(comparison)


def test_an_alignment_keeps_text_as_text():
    alignment = scored("<b>a</b> b", "\x1b[0m b").alignment(0)
    assert text_of(alignment).startswith(r"<b>a</b> \x1b[0m b b")
    assert str(alignment) == r"[<b>a</b> -> \x1b[0m] b"


def test_a_long_alignment_is_cut():
    alignment = scored("a " * 5000, "a " * 5000).alignment(0)
    assert "Only the first 2,000 of 5,000 edits" in text_of(alignment)
    assert alignment._repr_html_().count('class="edit') == 2000


def test_an_alignment_prints_as_one_line():
    assert str(scored("a b c d e", "b x d e f").alignment(0)) == "[-a] b [c -> x] d e [+f]"
    assert str(scored("a b", "ab").alignment(0, "characters")) == "a [-␣] b"
    assert str(scored("notebook", "note book", align="compounds").alignment(0)) == "[notebook = note book]"
