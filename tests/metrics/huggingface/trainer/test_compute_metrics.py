"""compute_metrics on ids and logits made by hand, with real tokenizers."""

import json
import pickle
import string
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore import AsrscoreWarning, InputError
from support import hub_model

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

pytestmark = pytest.mark.filterwarnings("error::asrscore.AsrscoreWarning")

# The blank is last, as in the usual fine-tuning recipe, so that padding read as id 0 shows as an "A".
VOCABULARY = [*string.ascii_uppercase, "|", "<unk>", "<s>", "</s>", "<pad>"]
BLANK = VOCABULARY.index("<pad>")
REFERENCES = ["ALL GOOD BOOKS SELL", "SEE", "THE LITTLE MILL TURNS BY NIGHT"]
PREDICTIONS = ["ALL GOOD BOOKS SELL", "SEA", "THE LITTLE MILL TURNS NIGHT"]
# A substitution and a deletion in 11 words, and a substitution and three deletions in 52 characters.
EXPECTED = {"wer": 2 / 11, "cer": 4 / 52}


@pytest.fixture(scope="module")
def ctc(tmp_path_factory):
    file = tmp_path_factory.mktemp("ctc") / "vocab.json"
    file.write_text(json.dumps({token: number for number, token in enumerate(VOCABULARY)}))
    return transformers.Wav2Vec2CTCTokenizer(str(file))


@pytest.fixture(scope="module")
def whisper():
    return transformers.AutoTokenizer.from_pretrained(hub_model("openai/whisper-tiny"))


def padded(rows):
    width = max(map(len, rows))
    return np.array([[*row, *[-100] * (width - len(row))] for row in rows], dtype=np.int64)


def labels(tokenizer, texts, **options):
    return padded(tokenizer(texts, **options).input_ids)


def frames(tokenizer, texts):
    """Each letter lasts two frames, and a blank follows it."""
    return padded([[f for token in ids for f in (token, token, BLANK)] for ids in tokenizer(texts).input_ids])


def logits(ids):
    values = 20 * np.eye(len(VOCABULARY), dtype=np.float32)[ids.clip(0)]
    values[ids == -100] = -100
    return values


def evaluation(tokenizer, references=REFERENCES, predictions=PREDICTIONS):
    return transformers.EvalPrediction(frames(tokenizer, predictions), labels(tokenizer, references))


@pytest.mark.parametrize(
    "output",
    [
        pytest.param(lambda ids: ids, id="ids"),
        pytest.param(lambda ids: ids.tolist(), id="lists"),
        pytest.param(logits, id="logits"),
        pytest.param(lambda ids: (logits(ids), (np.zeros((3, 2, 8)),)), id="tuple"),
        pytest.param(lambda ids: torch.tensor(logits(ids), dtype=torch.bfloat16), id="bfloat16"),
        pytest.param(lambda ids: asrscore.preprocess_logits_for_metrics(torch.tensor(logits(ids)), None), id="kept"),
    ],
)
def test_ctc_keeps_doubled_letters_and_ignores_padding(ctc, output):
    result = asrscore.compute_metrics(ctc)((output(frames(ctc, PREDICTIONS)), labels(ctc, REFERENCES)))
    assert result == EXPECTED
    assert {type(value) for value in result.values()} == {float}


TEXTS = st.lists(st.text("ABL", min_size=1, max_size=4), min_size=1, max_size=4).map(" ".join)


@given(st.lists(st.lists(st.tuples(TEXTS, TEXTS | st.just("")), min_size=1, max_size=3), min_size=1, max_size=3))
def test_any_batches_score_as_their_texts_do(ctc, batches):
    names = ["wer", "cer", "mer", "wil", "wip", "ser"]
    references, predictions = zip(*(row for batch in batches for row in batch), strict=True)
    scores = asrscore.score(references=references, predictions=predictions)
    expected = {name: getattr(scores, name) for name in names}
    compute = asrscore.compute_metrics(ctc, metrics=names)
    parts = [evaluation(ctc, *map(list, zip(*batch, strict=True))) for batch in batches]

    assert [compute(part, compute_result=part is parts[-1]) for part in parts][-1] == expected
    assert compute(([(logits(p.predictions), None) for p in parts], [p.label_ids for p in parts])) == expected


def test_a_refused_evaluation_leaves_nothing_to_the_next(ctc):
    compute = asrscore.compute_metrics(ctc)
    compute(evaluation(ctc, ["NO"], ["YES"]), compute_result=False)
    with pytest.raises(InputError, match="3 predictions for 1 rows"):
        compute((frames(ctc, PREDICTIONS), labels(ctc, ["NO"])), compute_result=False)
    assert compute(evaluation(ctc)) == EXPECTED


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        ((np.zeros((1, 4), int), None), "'labels' column"),
        ((np.zeros((1, 4)), np.zeros((1, 4), int)), "predictions, row 0: expected token ids or logits"),
        ((np.zeros((1, 4), int), ["TEXT"]), "labels, row 0: expected a sequence of token ids"),
        (([], []), "no rows"),
    ],
)
def test_what_is_no_evaluation_is_refused(ctc, pair, message):
    with pytest.raises(InputError, match=message):
        asrscore.compute_metrics(ctc)(pair)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": ["wre"]}, "Did you mean 'wer'"),
        ({"metrics": []}, "metrics is empty"),
        ({"normaliser": "en"}, "Did you mean 'normalizer'"),
        ({"align": "best"}, "Unknown aligner"),
        ({"keywords": ["mill"]}, "belongs to keyword_wer"),
        ({"references": ["A", None]}, "references, row 1"),
        ({"references": []}, "references is empty"),
    ],
)
def test_wrong_options_are_refused_before_training(ctc, options, message):
    with pytest.raises(InputError, match=message):
        asrscore.compute_metrics(ctc, **options)


def test_the_factory_given_straight_to_trainer_says_how_to_call_it(ctc):
    with pytest.raises(InputError, match=r"asrscore.compute_metrics\(processor\)"):
        asrscore.compute_metrics(evaluation(ctc))


def test_options_and_measures_survive_pickling(ctc):
    options = {"normalizer": "en", "align": "jiwer"}
    compute = asrscore.compute_metrics(ctc, metrics=["wer", "keyword_wer"], keywords=["see", "mill"], **options)
    copy = pickle.loads(pickle.dumps(compute))
    result = copy(evaluation(ctc))
    assert (result["wer"], result["keyword_wer"], result["other_wer"]) == (2 / 11, 1 / 2, 1 / 9)
    assert copy.signature.startswith(
        asrscore.score(references=REFERENCES, predictions=PREDICTIONS, **options).signature
    )


def test_further_measures_give_plain_floats(ctc):
    compute = asrscore.compute_metrics(ctc, metrics="disfluency hallucination", normalizer="en")
    result = compute(evaluation(ctc, ["WE LEFT EARLY"], ["UM WE WE LEFT UH EARLY"]))
    assert (result["reference_disfluency_rate"], result["prediction_disfluency_rate"]) == (0, 3 / 6)
    assert {type(value) for value in result.values()} == {float}


@pytest.mark.parametrize(("text", "count"), [("CAFÉ 42", "3 of the labels' 7"), ("cafe", "4 of the labels' 4")])
def test_unknown_tokens_in_labels_warn(ctc, text, count):
    with pytest.warns(AsrscoreWarning, match=count):
        asrscore.compute_metrics(ctc)(evaluation(ctc, [text], ["CAFE"]))


def test_raw_references_replace_damaged_labels(ctc):
    compute = asrscore.compute_metrics(ctc, normalizer="en", references=["Café 42", "21", ["Grey", "Gray"]])
    damaged = evaluation(ctc, ["CAFÉ 42", "TWENTY ONE", "grey"], ["CAFE FORTY TWO", "TWENTY ONE", "GRAY"])
    direct = asrscore.score(references=["Café 42"], predictions=["CAFE FORTY TWO"], normalizer="en")
    assert compute(damaged)["wer"] == direct.words.errors / 6


@pytest.mark.parametrize(
    ("references", "message"),
    [
        (REFERENCES[:2], "3 rows, but references has 2"),
        (REFERENCES[::-1], "in its order"),
        (["A QUIET EVENING AT HOME", "RAIN", "WHO LEFT THE DOOR OPEN AGAIN"], "another text than the label"),
        ({"a": REFERENCES, "b": [text.lower() for text in REFERENCES]}, "alike"),
    ],
)
def test_references_of_other_rows_are_refused(ctc, references, message):
    with pytest.raises(InputError, match=message):
        asrscore.compute_metrics(ctc, references=references)(evaluation(ctc))


def test_one_stray_reference_warns(ctc):
    compute = asrscore.compute_metrics(ctc, references=[*REFERENCES, *REFERENCES[:2], "UP"])
    with pytest.warns(AsrscoreWarning, match="In 1 of 6 rows"):
        compute(evaluation(ctc, REFERENCES * 2, PREDICTIONS * 2))


def test_the_labels_choose_among_sets_of_one_size(ctc):
    compute = asrscore.compute_metrics(
        ctc, references={"reversed": REFERENCES[::-1], "dev": REFERENCES, "small": REFERENCES[:1]}
    )
    assert compute(evaluation(ctc)) == compute(evaluation(ctc, REFERENCES[::-1], PREDICTIONS[::-1])) == EXPECTED


def test_each_row_may_have_its_own_language(ctc):
    both = evaluation(ctc, ["EUH OUI", "UM YES"], ["OUI", "YES"])
    compute = asrscore.compute_metrics(ctc, metrics="wer", languages=["fr", "en"])
    assert (compute(both), "norm:en/fr" in compute.signature) == ({"wer": 0}, True)
    assert asrscore.compute_metrics(ctc, metrics="wer", languages=["en", "en"])(both) == {"wer": 1 / 3}
    with pytest.raises(InputError, match="3 rows, but languages has 2"):
        compute(evaluation(ctc))


def test_references_tell_sets_of_languages_apart(ctc):
    both = evaluation(ctc, ["EUH OUI", "UM YES"], ["OUI", "YES"])
    languages = {"dev": ["de", "de"], "test": ["fr", "en"]}
    references = {"dev": ["guten Tag", "bis bald"], "test": ["Euh, oui.", "Um, yes."]}
    assert asrscore.compute_metrics(ctc, languages=languages, references=references)(both)["wer"] == 0
    with pytest.raises(InputError, match="Several sets of languages"):
        asrscore.compute_metrics(ctc, languages=languages)(both)


def test_a_language_model_decodes_logits_and_refuses_ids(ctc):
    pyctcdecode = pytest.importorskip("pyctcdecode")
    decoder = pyctcdecode.build_ctcdecoder(VOCABULARY)
    processor = transformers.Wav2Vec2ProcessorWithLM(transformers.Wav2Vec2FeatureExtractor(), ctc, decoder)
    compute = asrscore.compute_metrics(processor)
    assert compute((logits(frames(ctc, PREDICTIONS)), labels(ctc, REFERENCES))) == EXPECTED

    # Each frame's best token is the blank, but the paths that spell "A" outweigh the path of blanks.
    doubt = np.full((1, 2, len(VOCABULARY)), -30.0)
    doubt[..., [0, BLANK]] = np.log([0.4, 0.6])
    assert compute((doubt, labels(ctc, ["A"])))["wer"] == 0
    assert asrscore.compute_metrics(ctc)((doubt, labels(ctc, ["A"])))["wer"] == 1

    with pytest.raises(InputError, match="Leave out preprocess_logits_for_metrics"):
        compute(evaluation(ctc))


@pytest.mark.parametrize("special", [True, False], ids=["with start and end", "bare"])
def test_generated_ids_keep_repeats_and_ignore_padding(whisper, special):
    references, predictions = ["no no no no", "", "yes"], ["no no no so", "oh", ""]
    pair = labels(whisper, predictions, add_special_tokens=special), labels(whisper, references)
    assert asrscore.compute_metrics(whisper, metrics="wer")(pair) == {"wer": 3 / 5}


def test_teacher_forced_ids_of_a_users_own_argmax_are_refused(whisper):
    label_ids = labels(whisper, ["one two three four", "five"])
    guesses = np.where(label_ids == -100, whisper.convert_tokens_to_ids("a"), label_ids)
    with pytest.raises(InputError, match="predict_with_generate=True"):
        asrscore.compute_metrics(whisper)((guesses, label_ids))


def test_a_prediction_without_its_end_token_warns(whisper):
    label_ids = labels(whisper, ["it lacks no more than the last word of all", "short"])
    with pytest.warns(AsrscoreWarning, match="1 of 2 predictions seem cut"):
        asrscore.compute_metrics(whisper)((label_ids[:, :-2], label_ids))


def test_best_model_arguments_know_the_direction(tmp_path):
    for metric, greater in [("wer", False), ("eval_dev_cer", False), ("wip", True), ("chrf", True), ("semdist", False)]:
        arguments = transformers.TrainingArguments(tmp_path, **asrscore.best_model_arguments(metric))
        assert (arguments.metric_for_best_model, arguments.greater_is_better) == (metric, greater)
    with pytest.raises(InputError, match="Did you mean 'wer'"):
        asrscore.best_model_arguments("wre")


def test_importing_needs_no_heavy_library():
    code = "import sys; from asrscore import compute_metrics; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"torch", "transformers", "evaluate"}.isdisjoint(loaded)
