"""Stored signatures go on scoring after the rules and libraries that they name have changed."""

import json
import re

import jiwer
import pytest

import asrscore
from asrscore import AsrscoreWarning, InputError
from asrscore.metrics.scoring.signature import parse_signature
from support import ROOT

# As the first release issued them. Between them they hold every step of every language that had rules of its own.
STORED = (ROOT / "tests/signatures_format_1.txt").read_text(encoding="utf-8").splitlines()
TEXTS = {"references": ["It costs $5."], "predictions": ["it cost five dollars"]}
SETTINGS = ("norm", "strict", "skip", "add", "replace", "equal", "units", "chars", "align", "languages")


def signature(**options):
    return asrscore.score(**TEXTS, **options).signature


@pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
@pytest.mark.parametrize("stored", STORED, ids=lambda line: parse_signature(line)["norm"])
def test_a_stored_signature_keeps_its_settings(stored):
    fields = parse_signature(stored)
    languages = fields["norm"].split("/")
    texts = ["a"] * len(languages)
    per_row = languages if "languages" in fields else None
    today = parse_signature(
        asrscore.score(references=texts, predictions=texts, languages=per_row, signature=stored).signature
    )
    assert [today.get(key) for key in SETTINGS] == [fields.get(key) for key in SETTINGS]


@pytest.mark.parametrize(
    ("pattern", "other", "difference"),
    [
        (r"rules:[\d.]+", "rules:0.9", "rules is 0.9 against"),
        (r"num2words:[\d.]+", "num2words:0.1", "num2words is 0.1 against"),
        (r"\|num2words:[\d.]+", "", "num2words is unset against"),
        (r"\|units", "|inflect:7.0.0|units", "inflect is 7.0.0 against unset"),
    ],
)
def test_other_versions_score_by_todays_rules_with_a_note(pattern, other, difference):
    today = signature(normalizer="en")
    with pytest.warns(AsrscoreWarning, match=difference):
        scores = asrscore.score(**TEXTS, signature=re.sub(pattern, other, today))
    assert (scores.wer, scores.signature) == (1 / 4, today)
    (note,) = scores.notes
    assert difference in note


@pytest.mark.filterwarnings("error")
def test_todays_signature_needs_no_note():
    assert asrscore.score(**TEXTS, signature=signature(normalizer="en")).notes == ()


def test_the_note_reaches_the_command_and_names_each_language(cli, tmp_path):
    rows = [{"reference": "a", "prediction": "a", "language": language} for language in ("en", "fr")]
    (tmp_path / "pairs.json").write_text(json.dumps(rows))
    score = "score", tmp_path / "pairs.json", "--language-column", "language", "--json"
    stored = re.sub(r"rules:[\d./]+", "rules:0.1/0.2", json.loads(cli(*score).out)["signature"])
    english, french = json.loads(cli(*score, "--signature", stored).out)["notes"]
    assert "'en': rules is 0.1" in english
    assert "'fr': rules is 0.2" in french


@pytest.mark.parametrize(
    ("pattern", "other", "message"),
    [
        ("asrscore:1", "asrscore:2", "newer asrscore"),
        (r"\|align.*", "", "not a whole"),
        (r"\|units", "|replace:[1|units", "damaged"),
        (r"\|units", "|new_option:yes|units", "new_option is yes against unset"),
        ("chars:codepoints", "chars:bytes", "chars is bytes against codepoints"),
    ],
)
def test_settings_that_this_installation_cannot_honour_are_refused(pattern, other, message):
    with pytest.raises(InputError, match=message):
        signature(signature=re.sub(pattern, other, signature(normalizer="fr")))


@pytest.mark.parametrize(
    ("name", "pattern", "other"),
    [
        ("hallucination", r"\|version:\d+", "|version:0"),
        ("disfluency", r"fillers:en\.\d+", "fillers:en.0"),
        ("bleu", r",version:[\d.]+", ",version:1.5.0"),
    ],
)
def test_a_measures_signature_outlives_its_versions_too(name, pattern, other):
    today = asrscore.load(name, "en").compute(**TEXTS, report=True)
    with pytest.warns(AsrscoreWarning, match=f"other versions for '{name}'"):
        again = asrscore.load(name, signature=re.sub(pattern, other, today["signature"])).compute(**TEXTS, report=True)
    assert len(again["notes"]) == 1
    assert again | {"notes": []} == today


def clean(text):
    return text.lower()


def test_a_function_is_signed_by_name_and_never_imported():
    signed = signature(normalizer=clean)
    assert "|add:clean@unverified|" in signed
    assert signature(signature=signed, normalizer=clean) == signed
    with pytest.raises(InputError, match="Give that normalizer"):
        signature(signature=signed)
    with pytest.raises(InputError, match="add is clean@unverified against upper@unverified"):
        signature(signature=signed, normalizer=str.upper)


def test_a_jiwer_pipeline_is_named_by_its_transforms():
    pipeline = jiwer.Compose([jiwer.ToLowerCase(), jiwer.Strip()])
    signed = signature(normalizer=pipeline)
    assert "|add:Compose.ToLowerCase.Strip@unverified|" in signed
    with pytest.warns(AsrscoreWarning, match="only the name"):
        assert (
            signature(signature=re.sub(r"add:[^|]+", "add:Compose@0123456789", signed), normalizer=pipeline) == signed
        )


def test_a_digest_that_was_issued_is_accepted_for_a_function_of_its_name():
    issued = "asrscore:1|norm:none|add:clean@f6c6155462|units:words|chars:codepoints|align:minimal"
    with pytest.warns(AsrscoreWarning, match="only the name was checked"):
        assert signature(signature=issued, normalizer=clean) == signature(normalizer=clean)
    with pytest.raises(InputError, match="cannot score as the signature says"):
        signature(signature=issued, normalizer=str.upper)


@pytest.mark.filterwarnings("ignore:.*few")
def test_results_of_two_functions_with_one_name_are_put_together_only_with_a_note():
    lower, upper = (asrscore.score(**TEXTS, normalizer=case) for case in (lambda t: t.lower(), lambda t: t.upper()))
    assert (lower + lower).notes == ()
    with pytest.warns(AsrscoreWarning, match="different functions of the same name"):
        assert (lower + upper).notes
    with pytest.warns(AsrscoreWarning, match="different functions of the same name"):
        assert asrscore.compare({"lower": lower, "upper": upper}).systems["upper"].notes
