import datasets
import pandas
import pytest
from datasets import ClassLabel, Dataset, DatasetDict, IterableDataset

import asrscore
from asrscore import AsrscoreWarning, Counts, InputError, score_batch, score_dataset
from asrscore.metrics.huggingface.datasets import scoring
from hub_layout import audio_table

REFERENCES = ["a b c", "d e", "f"]
PREDICTIONS = ["a x c", "d", "f g"]
WORDS = Counts(hits=4, substitutions=1, deletions=1, insertions=1)


def rows(**changes):
    columns = {"id": [7, 8, 9], "text": REFERENCES, "pred": PREDICTIONS, "speaker_id": ["s", "t", "s"]} | changes
    return Dataset.from_dict({name: column for name, column in columns.items() if column})


def with_audio():
    """Bytes that no decoder could read."""
    return Dataset(audio_table([row | {"audio": {"bytes": b"noise", "path": "x.wav"}} for row in rows()]))


def many(size):
    """Some rows have a right reading of a number, and some a real error."""
    return Dataset.from_dict(
        {
            "text": [f"Row {n % 50}, café." for n in range(size)],
            "pred": [("row seven cafe", "row", "row eight café")[n % 3] for n in range(size)],
            "speaker": [n % 4 for n in range(size)],
        }
    )


def one_pass(records):
    remaining = iter(list(records))
    return IterableDataset.from_generator(lambda: (yield from remaining))


@pytest.fixture(params=["table", "stream", "stream without features"])
def shaped(request):
    return {"table": lambda table: table, "stream": Dataset.to_iterable_dataset}.get(request.param, one_pass)


@pytest.mark.parametrize(
    "prediction",
    [
        None,
        "pred",
        PREDICTIONS,
        {9: "f g", 7: "a x c", 8: "d"},
        {"9": "f g", "7": "a x c", "8": "d"},
        lambda batch: batch["pred"],
        lambda batch: [{"text": text} for text in batch["pred"]],
    ],
)
def test_every_kind_of_split_and_of_prediction(shaped, prediction):
    scores = score_dataset(shaped(rows()), prediction=prediction, batch_size=2)
    assert scores.words == WORDS
    assert (scores.ids, scores.metadata) == ([7, 8, 9], {"speaker": ["s", "t", "s"]})


def test_a_function_gets_batches_of_the_size_asked_for(shaped):
    sizes = []
    score_dataset(shaped(rows()), prediction=lambda b: sizes.append(len(b["id"])) or b["pred"], batch_size=2)
    assert sizes == [2, 1]


@pytest.mark.parametrize("prediction", ["pred", lambda batch: batch["pred"]])
@pytest.mark.parametrize("stream", [False, True])
def test_audio_is_never_decoded(prediction, stream, monkeypatch):
    monkeypatch.setattr(datasets.Audio, "decode_example", lambda *_, **__: pytest.fail("audio was decoded"))
    split = with_audio().to_iterable_dataset() if stream else with_audio()
    assert isinstance(split.features["audio"], datasets.Audio)
    assert score_dataset(split, prediction=prediction).words == WORDS


def test_a_function_may_look_at_the_audio():
    split = with_audio().cast_column("audio", datasets.Audio(decode=False))
    scores = score_dataset(split, prediction=lambda batch: [cell["bytes"].decode() for cell in batch["audio"]])
    assert scores.texts.predictions == ["noise"] * 3


def test_order_selection_and_format_are_respected():
    split = rows().select([2, 0]).with_format("numpy")
    assert score_dataset(split, prediction=["f", "a b c"]).wer == 0
    with pytest.warns(AsrscoreWarning, match="transform"):
        score_dataset(rows().with_transform(dict))


def test_one_result_for_each_split():
    splits = DatasetDict(test=rows(), dev=rows(id=[1, 2, 3], pred=REFERENCES))
    by_id = dict(zip([7, 8, 9, 1, 2, 3], PREDICTIONS + REFERENCES, strict=True))
    for prediction in (None, by_id, {"test": PREDICTIONS, "dev": lambda batch: batch["text"]}):
        results = score_dataset(splits, prediction=prediction)
        assert {name: scores.words.errors for name, scores in results.items()} == {"test": 3, "dev": 0}
    assert score_dataset(splits, split="test").words == WORDS
    assert list(score_dataset(splits, split=["dev"])) == ["dev"]


def test_metadata_is_carried_with_class_names():
    split = rows(sex=[0, 1, 0], reader=["x", "x", "y"]).cast_column("sex", ClassLabel(names=["f", "m"]))
    assert score_dataset(split, metadata="sex").by("sex")["m"].words == Counts(hits=1, deletions=1)
    assert score_dataset(split, metadata={"speaker": "reader"}).metadata == {"speaker": ["x", "x", "y"]}


def test_a_column_of_segments_counts_only_if_it_is_named():
    split = rows(reference=[[{"words": text, "speaker": "ann"}] for text in ("a x c", "d", "g")])
    assert score_dataset(split).words == WORDS
    assert [(error.prediction, error.speaker) for error in score_dataset(split, reference="reference").errors()] == [
        ("f", "ann")
    ]


def test_the_references_may_be_their_own_ids():
    assert (
        score_dataset(rows(), id_column="text", prediction=dict(zip(REFERENCES, PREDICTIONS, strict=True))).words
        == WORDS
    )


def test_spare_predictions_are_noted():
    with pytest.warns(AsrscoreWarning, match="matching no row: 1"):
        scores = score_dataset(rows(), prediction={7: "", 8: "", 9: "", 10: ""})
    assert "'10'" in scores.notes[0]


@pytest.mark.parametrize(
    ("split", "options", "message"),
    [
        (rows(sentence=REFERENCES), {}, "'text' and 'sentence' could each be the reference"),
        (rows(pred=None, output=PREDICTIONS), {}, "no prediction column among .*output"),
        (rows(), {"reference": "txet"}, "Did you mean 'text'"),
        (rows(), {"metadata": ["accent"]}, "Unknown column 'accent'"),
        (rows(), {"normaliser": "en"}, "Did you mean 'normalizer'"),
        (rows(), {"prediction": PREDICTIONS[:2]}, "2 predictions, and at least 3 rows"),
        (rows(), {"prediction": PREDICTIONS * 2}, "6 predictions, and only 3 rows"),
        (rows(), {"prediction": {7: "", 8: ""}}, "no prediction for the id '9'"),
        (rows(id=[7, 7, 9]), {"prediction": {7: "", 9: ""}}, "'7'. An id that names more than one row"),
        (
            rows(id=["t/1", "t/2", "t/3"]),
            {"prediction": {f"d/{n}": "" for n in "123"}},
            "no prediction for the id 't/1'",
        ),
        (rows(), {"languages": pandas.Series({"9": "fr", "8": "en", "7": "en"})}, "not by their index"),
        (rows(id=None), {"prediction": {7: ""}}, "need a column of ids"),
        (rows(), {"prediction": lambda batch: ["a"]}, "1 texts for a batch of 3"),
        (rows(), {"split": "test"}, "single split"),
        (rows(), {"config": "fr"}, "apply to a Hub id"),
        (rows(), {"num_proc": 0}, "num_proc"),
        (rows().select([]), {}, "no rows"),
        (DatasetDict(a=rows(), b=rows()), {"prediction": PREDICTIONS}, "One list cannot serve"),
        (DatasetDict(a=rows(), b=rows()), {"prediction": {7: "", 8: "", 9: ""}}, "more than one row"),
        (DatasetDict(test=rows()), {"split": "tset"}, "Did you mean 'test'"),
        ({"text": REFERENCES}, {}, "call asrscore.score"),
    ],
)
def test_bad_input_is_named(split, options, message):
    with pytest.raises(InputError, match=message):
        score_dataset(split, **options)


@pytest.mark.parametrize("num_proc", [None, 2])
def test_an_error_counts_rows_from_the_start_of_the_split(num_proc):
    predictions = ["a"] * 2500
    predictions[2345] = None
    with pytest.raises(InputError, match="Split 'test': predictions, row 2345: expected text, got None"):
        score_dataset({"test": many(2500)}, prediction=predictions, normalizer="none", num_proc=num_proc)


@pytest.mark.parametrize(("num_proc", "keep_texts"), [(None, False), (2, None), (2, False)])
def test_chunks_and_processes_change_nothing(num_proc, keep_texts):
    split = many(2100)
    normalizer = asrscore.Normalizer("en", add=[lambda text: text.replace("row", "line")])
    whole = asrscore.score(references=split["text"], predictions=split["pred"], normalizer=normalizer)
    scores = score_dataset(split.to_iterable_dataset(), normalizer=normalizer, num_proc=num_proc, keep_texts=keep_texts)
    assert scores.to_dict() == whole.to_dict()
    assert (scores.row_counts() == whole.row_counts()).all()
    assert scores.metadata["speaker"] == list(split["speaker"])
    assert asrscore.compare({"chunks": scores, "whole": whole}).pairs[0].difference == 0


def test_a_long_stream_keeps_only_counts_unless_asked(monkeypatch):
    monkeypatch.setattr(scoring, "STREAM_TEXT_BYTES", 300_000)
    split = many(3100)
    counted = score_dataset(split.to_iterable_dataset(), normalizer="basic")
    with pytest.raises(InputError, match="keep_texts=True"):
        counted.alignment(0)
    for kept in (
        score_dataset(split, normalizer="basic"),
        score_dataset(split.to_iterable_dataset(), normalizer="basic", keep_texts=True),
    ):
        assert (kept.row_counts() == counted.row_counts()).all()
        assert kept.texts.references[-1] == "Row 49, café."


def test_the_warnings_of_score_are_given():
    with pytest.warns(AsrscoreWarning, match="case or punctuation"):
        score_dataset(rows(), prediction=[text.upper() for text in REFERENCES], keep_texts=False)
    with pytest.warns(AsrscoreWarning, match="Every reference is empty"):
        score_dataset(rows(text=["", " ", ""]))


def test_progress_is_shown_on_a_terminal_unless_datasets_is_told_to_hide_it(capsys, monkeypatch):
    score_dataset(rows())
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    score_dataset(rows())
    assert "0/3" in capsys.readouterr().err
    datasets.disable_progress_bars()
    try:
        score_dataset(rows())
    finally:
        datasets.enable_progress_bars()
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("batched", [False, True])
def test_score_batch_adds_columns_to_filter_by(batched, monkeypatch):
    monkeypatch.setattr(datasets.Audio, "decode_example", lambda *_, **__: pytest.fail("audio was decoded"))
    scored = with_audio().map(score_batch, batched=batched, fn_kwargs={"metrics": ["wer", "cer"]})
    assert scored.select_columns(["hits", "substitutions", "deletions", "insertions", "wer", "cer"]).to_dict() == {
        "hits": [2, 1, 1],
        "substitutions": [1, 0, 0],
        "deletions": [0, 1, 0],
        "insertions": [0, 0, 1],
        "wer": [1 / 3, 1 / 2, 1],
        "cer": [1 / 5, 2 / 3, 2],
    }
    assert list(scored.filter(lambda wer: wer < 0.4, input_columns="wer")["id"]) == [7]


def test_score_batch_keeps_systems_apart_by_a_prefix():
    scored = rows(other=REFERENCES).map(score_batch)
    scored = scored.map(score_batch, fn_kwargs={"prediction": "other", "prefix": "other_"})
    assert (list(scored["hits"]), list(scored["other_hits"]), list(scored["other_wer"])) == (
        [2, 1, 1],
        [3, 2, 1],
        [0] * 3,
    )


@pytest.mark.parametrize("batched", [False, True])
def test_score_batch_flags_loops_and_hallucinations(batched):
    split = Dataset.from_dict({"text": ["a b", "a b", "", "a b c d"], "pred": ["a b", "a b" + " c" * 5, "bye", "a"]})
    scored = split.map(score_batch, batched=batched, fn_kwargs={"metrics": "hallucination"}).to_dict()
    assert scored["hallucinations"] == [0, 1, 0, 0]
    assert scored["has_loop"] == [False, True, False, False]
    assert scored["has_text_over_silence"] == [False, False, True, False]
    assert scored["omissions"] == [0, 0, 0, 1]
    assert score_batch(split[1], metrics="hallucination", min_run=6)["hallucinations"] == 0
    with pytest.raises(InputError, match="min_run needs"):
        score_batch(split[1], min_run=6)


def test_score_batch_takes_options_and_alternatives():
    row = {"said": ["no", "It costs $5."], "heard": "it costs five dollars"}
    assert score_batch(row, reference="said", prediction="heard", normalizer="en")["wer"] == 0
    with pytest.raises(InputError, match="expected text, got None"):
        score_batch({"text": "a", "pred": None})
    with pytest.raises(InputError, match="function to map"):
        score_batch(rows())


@pytest.mark.parametrize(
    ("options", "place", "row"),
    [
        ({"batched": True, "batch_size": 2}, "row 0 of this batch", None),
        ({}, "this row", None),
        ({"batched": True, "batch_size": 2, "with_indices": True}, "row 2", 2),
        ({"with_indices": True}, "row 2", 2),
    ],
)
def test_score_batch_names_a_bad_row_truly(shaped, options, place, row):
    with pytest.raises(InputError, match=rf"^predictions, {place} \(id 9\): expected text") as raised:
        list(shaped(rows(pred=["a", "b", None])).map(score_batch, **options))
    assert raised.value.row == row
    assert ("with_indices=True" in str(raised.value)) == (row is None)


def test_score_batch_names_a_bad_row_without_decoding_its_audio():
    split = with_audio().remove_columns("id").add_column("locale", ["en", "en", "no such language"])
    with pytest.raises(InputError, match=r"ow 2: .*no such language"):
        split.map(score_batch, batched=True, batch_size=2, with_indices=True, fn_kwargs={"languages": "locale"})


def test_ids_are_not_scored_as_references():
    split = datasets.Dataset.from_dict({"Ref": ["A-1", "A-2"], "Transcript": ["a", "b"], "pred": ["a", "b"]})
    with pytest.raises(InputError, match="--reference-column 'Transcript'"):
        score_dataset(split)
    assert score_dataset(split, reference="Transcript").wer == 0


def test_a_decimal_comma_in_one_batch_settles_the_durations_of_all(shaped):
    durations = ["1,234", *["2"] * 1500, "1,5"]
    split = Dataset.from_dict({"text": ["a"] * 1502, "pred": ["a"] * 1502, "duration": durations})
    assert score_dataset(shaped(split), keep_texts=False).metadata["duration"] == [1.234, *[2] * 1500, 1.5]


def test_labels_in_a_data_set_are_scored_with_a_note():
    with pytest.warns(AsrscoreWarning, match="speaker's label, such as 'Speaker 1'"):
        scores = score_dataset(rows(pred=[f"Speaker 1: {text}" for text in REFERENCES]))
    assert scores.words.insertions == 6
