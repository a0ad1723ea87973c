"""units="phones": what a phone is, and where the phone error rate is shown."""

import json
import re
import warnings
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore import AsrscoreWarning, InputError, Normalizer
from asrscore.metrics.alignment.phones import phones, unify_phones


def score(reference, prediction, **options):
    return asrscore.score(references=reference, predictions=prediction, units="phones", **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t͡ʃiːz", "t͡ʃ iː z"),
        ("/t͜ʃi:z/", "t͡ʃ iː z"),
        ("[ʧ ʤ ʦ]", "t͡ʃ d͡ʒ t͡s"),
        ("t ͡ ʃ i ː z", "t͡ʃ iː z"),
        ("tʃaɪ", "t ʃ a ɪ"),
        ("gãç", "ɡ ã ç"),
        ("kʷʰatʲˠtˤɚkʼ", "kʷʰ a tʲˠ tˤ ə˞ kʼ"),
        ("ⁿdaᵐba.ᵑgo adⁿ", "ⁿd a ᵐb a ᵑɡ o a dⁿ"),
        ("t̪͡s̪ʰak͡p", "t̪͡s̪ʰ a k͡p"),
        ("ʰta ǃa", "ʰt a ǃ a"),
        ("ˈbʌt.n̩ | ˌkl̩‿a", "b ˈʌ t n̩ k ˌl̩ a"),
        ("man˥˩ ma²¹⁴ maŋ55 má", "m a˥˩ n m a²¹⁴ m a55 ŋ m á"),
        ("HH AH0 L OW1", "HH AH0 L OW1"),
        ("a<unk>?", "a <unk> ?"),
    ],
)
def test_what_a_phone_is(text, expected):
    for form in ("NFC", "NFD"):
        assert phones(unify_phones(normalize(form, text))) == normalize("NFC", expected).split()


@pytest.mark.parametrize(
    ("reference", "prediction", "errors"),
    [
        ("ˈt͡ʃiːz", "t͡ʃ ˈiː z", 0),
        ("haɪ ðɛɹ", "h aɪ ð ɛ ɹ", 0),
        ("man˥", "m a˥ n", 0),
        ("ŋ̊", "ŋ̥", 0),
        ("t͡ʃiːz", "t͡ʃiz", 1),
        ("pʰa", "pa", 1),
        ("kʼa", "ka", 1),
        ("ˈɪnsaɪt", "ɪnˈsaɪt", 2),
        ("man˥", "man˩", 1),
        ("man˥", "ma˥", 1),
        ("AH0", "AH1", 1),
    ],
)
def test_what_is_an_error(reference, prediction, errors):
    scores = score(reference, prediction)
    assert scores.words.errors == len(scores.errors()) == errors
    assert bool(scores.characters.errors) == bool(errors)


@given(st.text("atn ˈ˥ːʰⁿ\u0361\u0303\u0329.<A1?", max_size=12))
def test_nothing_is_dropped_but_boundaries(text):
    found = phones(unify_phones(text))
    assert sorted(normalize("NFD", "".join(found))) == sorted(re.sub("[ .]", "", text))
    assert len(score(text, "a").errors()) >= len(found) - 1


def test_panphon_finds_the_same_segments():
    segments = pytest.importorskip("panphon").FeatureTable().ipa_segs
    for word in ["t͡ʃiːz", "pʰɪn", "bɔ̃ʒuʁ", "kʷʼat͡sʼ", "d͡ʒʌd͡ʒ", "n̩tʲsˤaːɡ", "ɪçt̪ɬ", "k͡pɔ̃ɡ͡be"]:
        assert [normalize("NFD", phone) for phone in phones(unify_phones(word))] == segments(word)


def test_an_error_has_the_span_of_its_phone_or_of_a_respelled_word():
    reference = "/t͡ʃiːz ˈʧi:z/"
    errors = score(reference, "t͡ʃiːs ˈʧi:s").errors()
    assert [reference[slice(*error.reference_span)] for error in errors] == ["z", "ˈʧi:z"]


def test_the_signature_gives_the_same_score():
    first = score("t͡ʃiːz", "t͡ʃiːs")
    again = asrscore.score(references="t͡ʃiːz", predictions="t͡ʃiːs", signature=first.signature)
    assert "|units:phones|" in first.signature
    assert (again.wer, again.signature) == (1 / 3, first.signature)


@pytest.mark.parametrize(
    "options",
    [
        {"normalizer": "basic"},
        {"normalizer": "lowercase"},
        {"normalizer": "en"},
        {"languages": ["fr"]},
        {"normalizer": Normalizer("none", add="remove_diacritics")},
    ],
)
def test_a_normalizer_that_would_change_phones_is_refused(options):
    with pytest.raises(InputError, match="would change phones"):
        score("kʼi:", "ki", **options)


def test_a_function_can_leave_stress_out():
    assert score("ˈkat", "kat", normalizer=lambda text: text.replace("ˈ", "")).wer == 0


def test_only_references_that_are_split_already_get_a_warning():
    with pytest.warns(AsrscoreWarning, match="counts 'aɪ' as several"):
        score(["h aɪ ð ɛ ɹ"] * 5, ["h aɪ"] * 5)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        score(["/ə ki: tə ðə dɔ:/"] * 5, ["ə kiː tə ðə dɔː"] * 5)


def test_every_report_says_per(cli, tmp_path):
    files = [tmp_path / f"{name}.jsonl" for name in ("old", "new")]
    for file, prediction in zip(files, ("ʃiːs", "t͡ʃiːs"), strict=True):
        rows = [{"id": n, "reference": "t͡ʃiːz", "prediction": prediction, "group": n % 2} for n in range(6)]
        file.write_text("\n".join(map(json.dumps, rows)))
    page = tmp_path / "page.html"
    details = ("--by", "group", "--by", "length")
    for command in (
        ("score", files[0], *details, "--explain", "--confusions", "3", "--show-errors", "1"),
        ("compare", *files, *details),
        ("table", *files),
    ):
        printed = cli(*command, "--units", "phones", "--html", page).out
        shown = re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for text in (printed, shown):
            assert "PER" in text
            assert not re.findall(r".*\b(?:WER|[Ww]ords?)\b.*", text)
    scores = score("t͡ʃiːz", "ʃiːz")
    assert ">PER<" in scores._repr_html_()
    assert scores.to_eval_results("set")[0].metric_name == "PER (%)"
