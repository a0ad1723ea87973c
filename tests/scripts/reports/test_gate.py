"""The flags that make a command exit 1."""

import json
import math

import pytest

from asrscore.scripts.cli import COMMANDS
from support import ROOT, shared

EXAMPLE = ROOT / "examples/whisper-tiny.jsonl"
SENTENCE = "one small step for us and one long walk home"


@pytest.fixture
def write(tmp_path):
    def rows_file(name, rows):
        (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / f"{name}.jsonl"

    return rows_file


@pytest.fixture
def system(write):
    """30 speakers with ten rows of ten words each. One row in ten has an error, so WER is 1%."""

    def with_changes(name, silenced=(), further_errors=(), speaker="s{}"):
        rows = []
        for n in range(300):
            prediction = SENTENCE.replace("small", "tall") if n % 10 == 0 or n in further_errors else SENTENCE
            texts = {"reference": SENTENCE, "prediction": "" if n // 10 in silenced else prediction}
            rows.append({"id": f"u{n}", "speaker": speaker.format(n // 10), **texts})
        return write(name, rows)

    return with_changes


@pytest.fixture
def keywords(tmp_path):
    def flag(*terms):
        (tmp_path / "terms.txt").write_text("\n".join(terms))
        return "--keywords", tmp_path / "terms.txt"

    return flag


def test_four_silenced_speakers_fail_and_are_named(cli, system):
    old, new = system("old"), system("new", silenced=(3, 7, 11, 29), further_errors=(1,))
    done = cli("compare", old, new, "--fail-if-worse")
    assert done.status == 1
    assert "new is worse than old" in done.err
    assert "new is plainly worse than old in WER on this audio" in done.out
    assert [n for n in range(30) if f" s{n} (" in done.err] == [3, 7, 11, 29]
    assert cli("compare", new, old, "--fail-if-worse").status == 0
    assert cli("compare", old, new).status == 0


def test_a_little_worse_for_everyone_fails_over_blocks(cli, system):
    done = cli("compare", system("old"), system("new", further_errors=range(1, 300, 10)), "--fail-if-worse")
    assert done.status == 1
    assert "test over speakers" in done.err


def test_one_more_error_passes(cli, system):
    assert cli("compare", system("old"), system("new", further_errors=(1,)), "--fail-if-worse").status == 0


def test_hello_fails_on_four_calls_and_one_lost_word_passes(cli, write):
    old = shared("data/earnings21/pairs-google.jsonl")
    rows = list(map(json.loads, old.read_text(encoding="utf-8").splitlines()))
    done = cli("compare", old, write("hello", [row | {"prediction": "hello"} for row in rows]), "--fail-if-worse")
    assert done.status == 1
    assert "test over stretches" in done.err
    assert all(row["id"] in done.err for row in rows)
    rows[0]["prediction"] = rows[0]["prediction"].replace(" the ", " ", 1)
    assert cli("compare", old, write("new", rows), "--fail-if-worse").status == 0


@pytest.mark.parametrize("metric", ["wer", "cer", "wip"])
def test_one_long_recording_is_enough(cli, write, metric):
    text = " ".join([SENTENCE] * 40)
    old, new = (
        write(name, [{"reference": text, "prediction": prediction}])
        for name, prediction in (("a", text), ("b", "hello"))
    )
    assert cli("compare", old, new, "--fail-if-worse", "--metric", metric).status == 1
    assert cli("compare", new, old, "--fail-if-worse", "--metric", metric).status == 0


def rows_of(rows, **predictions):
    """Rows of SENTENCE. Each keyword, such as `first_5`, gives the prediction of so many. The rest are right."""
    wrong = [text for name, text in predictions.items() for _ in range(int(name.split("_")[1]))]
    return [{"reference": SENTENCE, "prediction": text} for text in wrong + [SENTENCE] * (rows - len(wrong))]


ONE_ERROR = SENTENCE.replace("small", "tall")
HALF_WRONG = "a b c d e f one long walk home"


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        pytest.param(rows_of(200), rows_of(200, first_5=SENTENCE * 17), 1, id="five rows loop"),
        pytest.param(rows_of(200), rows_of(200, first_1=SENTENCE * 90), 1, id="one row loops"),
        pytest.param(rows_of(5), rows_of(5, first_5=""), 1, id="all of five rows"),
        pytest.param(rows_of(3, first_3=HALF_WRONG), rows_of(3, first_3="x"), 1, id="all of three poor rows"),
        pytest.param(rows_of(200), rows_of(200, first_5=HALF_WRONG), 1, id="errors from none"),
        pytest.param(
            rows_of(200, first_150=ONE_ERROR), rows_of(200, first_5="", then_145=ONE_ERROR), 1, id="five rows lost"
        ),
        pytest.param(
            rows_of(200, first_100=HALF_WRONG), rows_of(200, first_3=SENTENCE * 17, then_97=HALF_WRONG), 1, id="poor"
        ),
        pytest.param(rows_of(200), rows_of(200, first_1=ONE_ERROR), 0, id="a first error"),
        pytest.param(rows_of(200), rows_of(200, first_1=""), 0, id="one row lost"),
        pytest.param(rows_of(5), rows_of(5, first_2=ONE_ERROR), 0, id="two errors in five rows"),
        pytest.param(rows_of(200, first_5=""), rows_of(200, first_5=SENTENCE, then_8=""), 0, id="both lose rows"),
    ],
)
def test_a_plain_loss_fails_without_a_test_and_the_verdict_says_the_same(cli, write, old, new, status):
    files = write("old", old), write("new", new)
    done = cli("compare", *files, "--fail-if-worse")
    assert done.status == status
    assert ("new is plainly worse than old" in done.out) == bool(status)
    assert ("could be chance. Add --max-regression" in done.err) != bool(status)
    (pair,) = json.loads(cli("compare", *files, "--json").out)["pairs"]
    assert (pair["better"], pair["plainly_worse"]) == (None, "new" if status else None)
    assert cli("compare", *reversed(files), "--fail-if-worse").status == 0
    marks = json.loads(cli("table", *files, "--json").out)["marks"]["mean"]
    assert marks["not_clearly_worse"] == ([] if status else ["new"])


def test_loops_fail_in_a_call_and_in_the_turns_of_a_few(cli, write):
    call = " ".join([SENTENCE] * 400)
    old, new = (
        write(name, [{"reference": call, "prediction": call + " so" * n}]) for name, n in (("a", 0), ("b", 800))
    )
    assert cli("compare", old, new, "--fail-if-worse").status == 1
    old, new = (
        write(name, [row | {"recording": f"call{n // 20}"} for n, row in enumerate(rows)])
        for name, rows in (("a", rows_of(200)), ("b", rows_of(200, first_5=SENTENCE * 13)))
    )
    assert cli("compare", old, new, "--fail-if-worse").status == 1


@pytest.mark.parametrize(("lost", "status"), [(200, 0), (600, 1)])
def test_a_long_passage_lost_fails_and_a_short_one_has_no_verdict(cli, write, lost, status):
    words = [f"w{n}" for n in range(6000)]
    old, new = (
        write(name, [{"reference": " ".join(words), "prediction": " ".join(words[:2000] + words[2000 + gap :])}])
        for name, gap in (("old", 0), ("new", lost))
    )
    done = cli("compare", old, new, "--fail-if-worse")
    assert done.status == status
    assert ("No clear difference" in done.out) == (status == 0)


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("--fail-above 0.5% --fail-above 50%", 1),
        ("--fail-above 50% --fail-above 0.5%", 1),
        ("--fail-above wer=1% --fail-above CER=2%", 0),
        ("--fail-above wer=1% --fail-above ser=9%", 1),
        ("--fail-below wip=90%", 0),
        ("--fail-below wip=99%", 1),
        ("--metric wip --fail-below 99%", 1),
        ("--fail-above loop_rate=0", 0),
    ],
)
def test_every_limit_holds(cli, system, flags, status):
    new = system("new")
    assert cli("score", new, *flags.split()).status == status
    assert cli("compare", system("old", silenced=(0,)), new, *flags.split()).status == status


@pytest.mark.parametrize(("limit", "status"), [("1%", 0), ("0.9%", 1), ("wer=0.01", 0), ("ser=9%", 1), ("wip=1%", 1)])
def test_max_regression(cli, system, limit, status):
    old, new = system("old"), system("new", further_errors=range(1, 300, 10))
    assert cli("compare", old, new, "--max-regression", limit).status == status
    assert cli("compare", new, old, "--max-regression", limit).status == 0


def test_every_group(cli, system):
    old, new = system("old"), system("new", silenced=(4,))
    for command in (("score", new, "--fail-above"), ("compare", old, new, "--max-regression")):
        assert cli(*command, "10%", "--by", "speaker").status == 0
        done = cli(*command, "10%", "--by", "speaker", "--every-group")
        assert done.status == 1
        assert "1 of 30 groups of speaker: s4 (100.0000%" in done.err


def test_a_measures_keys(cli, system, keywords):
    path = system("new")
    assert cli("score", path, *keywords("small"), "--fail-below", "keyword_recall=90%").status == 0
    assert cli("score", path, *keywords("small"), "--fail-below", "keyword_recall=91%").status == 1
    assert cli("score", path, *keywords("small"), "--fail-above", "keyword_words=299").status == 1


def test_a_figure_on_its_own_scale(cli, system):
    pytest.importorskip("sacrebleu")
    flags = "score", system("new", silenced=(4,)), "--by", "speaker", "--fail-below"
    assert cli(*flags, "bleu=80").status == 0
    assert "groups of speaker: s4 (0)" in cli(*flags, "bleu=80", "--every-group").err
    assert cli(*flags, "bleu=80%").status == 2


def test_nothing_to_count_fails_but_not_in_a_group(cli, write, keywords):
    path = write("new", [{"speaker": word, "reference": word, "prediction": word} for word in ("paris", "rome")])
    done = cli("score", path, *keywords("oslo"), "--fail-above", "keyword_wer=5%")
    assert (done.status, "nothing to count" in done.err) == (1, True)
    flags = "--fail-below", "keyword_recall=90%", "--by", "speaker", "--every-group"
    assert cli("score", path, *keywords("rome"), *flags).status == 0


def test_nan_fails(cli, system, monkeypatch):
    monkeypatch.setattr("asrscore.metrics.measures.result.ratio", lambda errors, _, unit: errors * math.nan)
    done = cli("score", system("new"), "--no-interval", "--json", "--fail-above", "loop_rate=5%")
    assert (done.status, "not a finite number" in done.err) == (1, True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--fail-above werr=5%", "Did you mean 'wer'"),
        ("--metrics hallucination --fail-above loop_rat=5%", "Did you mean 'loop_rate'"),
        ("--fail-above wer=nan", "expected a rate"),
        ("--fail-above wer=1e999", "expected a rate"),
        ("--fail-above =5%", "expected a rate"),
        ("--fail-above cer=5", "percentage as 5%"),
        ("--fail-above wip=5%", "use --fail-below"),
        ("--fail-below 90%", "use --fail-above"),
        ("--fail-above 5% --every-group", "needs --by"),
        ("--by speaker --every-group", "a limit"),
        ("--seed 0 --seed 1", "only once"),
    ],
)
def test_bad_flags(cli, flags, message):
    for command in (("score", EXAMPLE), ("compare", EXAMPLE, EXAMPLE)):
        done = cli(*command, *flags.split())
        assert (done.status, done.out) == (2, "")
        assert message in done.err


@pytest.mark.parametrize("command", sorted(COMMANDS.keys() - {"languages"}))
def test_a_flag_with_one_value_refuses_a_second(cli, command):
    flag = "--requirement" if command == "space" else "--normalizer"
    done = cli(command, flag, "en", flag, "fr")
    assert (done.status, f"{flag}: may be given only once" in done.err) == (2, True)


def test_a_json_result_is_no_baseline_but_the_rows_are(cli, system, tmp_path):
    old, saved, rows = system("old"), tmp_path / "result.json", tmp_path / "rows.jsonl"
    score = json.loads(cli("score", old, "--json", "--per-utterance", rows).out)
    for result in (score, {"dev": score, "test": score}, json.loads(cli("compare", old, rows, "--json").out)):
        saved.write_text(json.dumps(result))
        for command in (("compare", saved, old), ("score", "--references", old, "--predictions", saved)):
            done = cli(*command)
            assert (done.status, "--per-utterance" in done.err) == (2, True)
    assert cli("compare", rows, system("new", silenced=range(4)), "--fail-if-worse").status == 1


def test_a_groups_name_stays_text(cli, system):
    old, new = (system(name, range(silenced), speaker="\x1b[2J\n{}") for name, silenced in (("old", 0), ("new", 4)))
    done = cli("compare", old, new, "--fail-if-worse", "--fail-above", "50%", "--by", "speaker", "--every-group")
    assert "\x1b" not in done.err
    assert [line[:9] for line in done.err.splitlines()] == ["asrscore:"] * 3


@pytest.mark.parametrize(("limit", "status"), [("0.07", 0), ("7%", 0), ("6.9%", 1), ("0", 1), ("7", 2), ("nan", 2)])
def test_fail_above(cli, pairs_file, limit, status):
    assert cli("score", pairs_file(("a " * 100, "a " * 93)), "--fail-above", limit).status == status
