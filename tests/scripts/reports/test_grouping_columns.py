"""How columns are named, joined and grouped: --metadata's key, durations, Unicode forms and added languages."""

import json
import unicodedata

import numpy as np
import pytest

import asrscore

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

# Speaker 1 is always wrong and speaker 2 always right. Their numbers are ids too.
PAIRS = "id,speaker,ACCENT,reference,prediction\n1,2,north,a,a\n2,2,north,a,a\n3,1,south,a,x\n4,1,south,a,x\n"
WITHOUT_SPEAKERS = "id,reference,prediction\n1,a,a\n2,a,a\n3,a,x\n4,a,x\n"
NUMBERS = "id,speaker,reference,prediction\nfr-1,ann,21,vingt et un\nen-1,bob,21,twenty one\n"
ACCENTED = "id,speaker,reference,prediction\nu1,Zoé,été,été\nu2,José,café noir,café\n"


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.fixture
def save(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def run(cli):
    def result(*words):
        done = cli(*words, "--json")
        assert done.status == 0, done.err
        return json.loads(done.out)

    return result


@pytest.fixture
def refusal(cli):
    def message(*words):
        done = cli(*words)
        assert done.status == 2, done.out
        return done.err

    return message


def rates(found, column):
    return {label: group["wer"] for label, group in found["by"][column]["groups"].items()}


def scored(**metadata):
    rows = len(next(iter(metadata.values())))
    return asrscore.score(references=["a"] * rows, predictions=["a"] * rows, metadata=metadata)


def sizes(groups):
    return {value: len(part) for value, part in groups.items()}


@pytest.mark.parametrize(
    "table",
    [
        "speaker_id,sex\n1,f\n2,m\n",
        "speaker_id,sex\n1.0,f\n2.0,m\n",
        "SPEAKER,sex\n1,f\n2,m\n",
        "sex,Spk ID\nf,1\nm,2\n",
        '[{"client_id": 1.0, "sex": "f"}, {"client_id": 2.0, "sex": "m"}]',
        "accent,sex\nsouth,f\nnorth,m\n",
        "speaker_id,sex,Utt ID\n1,f,3\n1,f,4\n2,m,1\n2,m,2\n",
    ],
)
def test_the_key_is_joined_to_the_column_that_it_names(run, save, table):
    found = run("score", save("p.csv", PAIRS), "--metadata", save("m.txt", table), "--by", "sex")
    assert rates(found, "sex") == {"f": 1, "m": 0}


@pytest.mark.parametrize(
    ("pairs", "table", "cause", "cured"),
    [
        (PAIRS, "reader,sex\n1,f\n2,m\n", "may number the rows", "speaker,sex\n1,f\n2,m\n"),
        (PAIRS, "clip,sex\n3,f\n4,f\n1,m\n2,m\n", "may number the rows", "id,sex\n3,f\n4,f\n1,m\n2,m\n"),
        (PAIRS, "no,speaker,sex\n1,1,f\n2,2,m\n", "could be 'speaker' or 'no'", "speaker,sex\n1,f\n2,m\n"),
        (PAIRS, "utt_id,utterance_id,sex\n3,1,f\n1,3,m\n", "could be", "id,utterance_id,sex\n3,1,f\n1,3,m\n"),
        (WITHOUT_SPEAKERS, "speaker_id,sex\n3,f\n1,m\n", "names speakers", "id,sex\n3,f\n1,m\n"),
    ],
)
def test_an_unclear_key_is_refused_with_a_cure(run, refusal, save, pairs, table, cause, cured):
    words = "score", save("p.csv", pairs), "--by", "sex", "--metadata"
    assert cause in refusal(*words, save("m.csv", table))
    assert rates(run(*words, save("m.csv", cured)), "sex").items() >= {"f": 1, "m": 0}.items()


def test_a_key_may_be_the_named_id_column_or_a_speaker_found_in_the_ids(run, save):
    pairs = save("p.csv", "clip,reference,prediction\n1,a,a\n12,a,a\n21,a,x\n")
    words = "score", pairs, "--id-column", "clip", "--by", "sex", "--metadata"
    assert rates(run(*words, save("m.csv", "sex,clip\nm,1\nm,12\nf,21\n")), "sex") == {"f": 1, "m": 0}
    by_speaker = run(*words, save("m.csv", "spk,sex\n1,m\n2,f\n"), "--id-pattern", "^.")
    assert rates(by_speaker, "sex") == {"f": 1, "m": 0}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["n/a", "1,5", "3", " ", "NaN", "-"], {"0-2 s": 1, "2-5 s": 1, None: 4}),
        (["1,234", "2,5"], {"0-2 s": 1, "2-5 s": 1}),
        (["0,234", "00:01:30", "4 s", "３"], {"0-2 s": 1, "2-5 s": 2, "60-600 s": 1}),
        (["short", "long", "short", "n/a"], {"short": 2, "long": 1, None: 1}),
    ],
)
def test_durations_are_read_alike_everywhere(run, save, values, expected):
    assert sizes(scored(duration=values).by("duration")) == expected
    pairs = save("p.csv", "id;ref;hyp;DURATION\n" + "".join(f"u{n};a;a;{v}\n" for n, v in enumerate(values)))
    assert sizes(asrscore.score_files(pairs).by("Duration")) == expected
    bare = save("b.csv", "id,ref,hyp\n" + "".join(f"u{n},a,a\n" for n in range(len(values))))
    table = save("m.csv", "id;Duration\n" + "".join(f"u{n};{v}\n" for n, v in enumerate(values)))
    groups = run("score", bare, "--metadata", table, "--by", "duration")["by"]["duration"]["groups"]
    assert {k: group["utterances"] for k, group in groups.items()} == {k or "(missing)": n for k, n in expected.items()}
    datasets = pytest.importorskip("datasets")
    split = datasets.Dataset.from_dict({"text": ["a"] * len(values), "pred": ["a"] * len(values), "Duration": values})
    assert sizes(asrscore.score_dataset(split).by("duration")) == expected


def test_durations_may_be_numpys_numbers():
    values = [np.float32(1.5), np.array(3.0), np.float32("nan"), None]
    assert sizes(scored(duration=values).by("duration")) == {"0-2 s": 1, "2-5 s": 1, None: 2}


@pytest.mark.parametrize(
    ("value", "cause"),
    [("1,234", "may mean 1.234 or 1234"), ("long", "got 'long'"), ("-1", "got '-1'"), ("3 min", "got '3 min'")],
)
def test_what_is_no_duration_is_refused_only_where_it_is_needed(run, refusal, save, tmp_path, value, cause):
    pairs = save("p.csv", f"id;ref;hyp;duration\nu1;a;a;2.5\nu2;a;a;{value}\n")
    message = refusal("score", pairs, "--by", "duration")
    assert "duration, id 'u2'" in message
    assert cause in message
    assert run("score", pairs, "--html", tmp_path / "page.html")["wer"] == 0
    with pytest.raises(asrscore.InputError, match="duration, row 1"):
        scored(duration=[2.5, value]).by("duration")


def test_unicode_forms_make_one_group_and_one_block(run, save):
    scores = scored(speaker=["Zoé", nfd("Zoé"), "Ann"], room=["é", nfd("é"), "é"])
    assert sizes(scores.by("speaker")) == {"Zoé": 2, "Ann": 1}
    assert sizes(scores.by("speaker,room")) == {("Zoé", "é"): 2, ("Ann", "é"): 1}
    assert scores.interval(block="speaker") == scored(speaker=["Zoé", "Zoé", "Ann"]).interval(block="speaker")
    pairs = save("p.csv", f"id,ref,hyp,town\nu1,a,a,Liège\nu2,a,x,{nfd('Liège')}\n")
    table = save("m.csv", nfd("town,land\nLiège,be\n"))
    assert rates(run("score", pairs, "--metadata", table, "--by", "land"), "land") == {"be": 0.5}


def systems(normalizer):
    rows = {"references": ["été", "café noir"], "predictions": ["été", "café"]}
    forms = {"old": nfd, "new": str}
    return {
        name: asrscore.score(
            **{side: list(map(form, texts)) for side, texts in rows.items()},
            metadata={"speaker": [form("Zoé"), form("José")]},
            normalizer=normalizer,
        )
        for name, form in forms.items()
    }


def test_an_nfd_baseline_is_compared(run, save, tmp_path):
    asrscore.compare(systems("fr"), block="SPEAKER")
    old, new, kept = save("old.csv", nfd(ACCENTED)), save("new.csv", ACCENTED), tmp_path / "kept.jsonl"
    run("score", old, "--normalizer", "fr", "--per-utterance", kept)
    for files in ((old, new), (new, old), (kept, new)):
        found = run("compare", *files, "--normalizer", "fr")
        assert [system["wer"] for system in found["systems"].values()] == [pytest.approx(1 / 3)] * 2


@pytest.mark.parametrize("normalizer", ["none", "lowercase"])
def test_an_nfd_baseline_is_refused_where_it_counts_otherwise(refusal, save, normalizer):
    both = systems(normalizer)
    assert both["old"].cer != both["new"].cer
    with pytest.raises(asrscore.InputError, match="only in Unicode form"):
        asrscore.compare(both)
    files = save("old.csv", nfd(ACCENTED)), save("new.csv", ACCENTED)
    assert "only in Unicode form" in refusal("compare", *files, "--normalizer", normalizer)


def test_a_lost_accent_is_another_reference(refusal, save):
    files = save("old.csv", ACCENTED.replace("café noir", "cafe noir")), save("new.csv", ACCENTED)
    assert "different references" in refusal("compare", *files, "--normalizer", "fr")


def test_flags_find_a_column_in_any_case(run, save, tmp_path):
    pairs, page = save("p.csv", PAIRS), tmp_path / "page.html"
    found = run("score", pairs, "--by", "accent", "--by", "Accent,SPEAKER", "--by", "ID", "--block", "accent")
    assert rates(found, "accent") == {"north": 0, "south": 1}
    assert rates(found, "Accent,SPEAKER") == {"north, 2": 0, "south, 1": 1}
    assert rates(found, "ID") == {"1": 0, "2": 0, "3": 1, "4": 1}
    words = "compare", pairs, save("q.csv", PAIRS.replace(",x", ",a")), "--html", page, "--block"
    assert run(*words, "accent") == run(*words, "ACCENT")
    timed = save("t.csv", "ref,hyp,Secs,LANG\n21,vingt et un,3600,fr\n")
    found = run("score", timed, "--language-column", "lang", "--metrics", "hallucination", "--durations-column", "secs")
    assert found["wer"] == 0
    assert "hallucinations_per_hour" in json.dumps(found)


def test_an_exact_name_wins_and_two_near_ones_are_refused():
    scores = scored(Accent=["a", "b"], ACCENT=["c", "c"])
    assert sizes(scores.by("ACCENT")) == {"c": 2}
    with pytest.raises(asrscore.InputError, match="'Accent' or 'ACCENT'"):
        scores.by("accent")
    with pytest.raises(asrscore.InputError, match="'Accent' or 'ACCENT'"):
        scores.interval(block="accent")
    datasets = pytest.importorskip("datasets")
    split = datasets.Dataset.from_dict({"text": ["a"], "pred": ["a"], "Accent": ["a"], "ACCENT": ["c"]})
    with pytest.raises(asrscore.InputError, match="'Accent' or 'ACCENT'"):
        asrscore.score_dataset(split, metadata=["accent"])


def test_metadata_gives_speakers_in_any_case(run, save):
    words = "score", save("p.csv", WITHOUT_SPEAKERS), "--by", "speaker", "--metadata"
    lines = "\n1,a\n2,a\n3,b\n4,b\n"
    assert run(*words, save("m.csv", f"id,SPEAKER{lines}")) == run(*words, save("m.csv", f"id,speaker{lines}"))


@pytest.fixture(params=["id pattern", "table by id", "table by speaker"])
def languages(request, save):
    source = {
        "id pattern": ("--id-pattern", "^(?P<lang>..)"),
        "table by id": ("--metadata", save("ids.csv", "id,LANG\nen-1,en\nfr-1,fr\n")),
        "table by speaker": ("--metadata", save("speakers.csv", "speaker_id,lang\nbob,en\nann,fr\n")),
    }
    return *source[request.param], "--language-column", "lang"


def test_added_columns_supply_the_language(run, save, languages):
    files = save("results/a/set.csv", NUMBERS), save("results/b/set.csv", NUMBERS)
    found = run("score", files[0], *languages, "--by", "lang")
    assert rates(found, "lang") == {"fr": 0, "en": 0}
    assert not any("replace" in note for note in found["notes"])
    assert [system["wer"] for system in run("compare", *files, *languages)["systems"].values()] == [0, 0]
    assert "norm:en/fr" in json.dumps(run("table", files[0].parent.parent, *languages))


def test_added_columns_supply_a_data_sets_language(run, save, languages):
    pytest.importorskip("datasets")
    words = "score", "--dataset", save("set/test.csv", NUMBERS).parent, "--split", "test", *languages
    predictions = save("said.csv", "id,prediction\nen-1,twenty one\nfr-1,vingt et un\n")
    for more in ((), ("--predictions", predictions)):
        assert rates(run(*words, *more, "--by", "Lang"), "Lang") == {"fr": 0, "en": 0}
