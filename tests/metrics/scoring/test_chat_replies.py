"""A chat model's preamble or refusal counts as errors, and the result says in how many rows."""

import json
import subprocess
import sys

import datasets
import pytest

import asrscore
from asrscore import AsrscoreWarning
from asrscore.metrics.corpus.chat_replies import chat_reply_rows
from support import json_lines, shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

ROWS = {
    "references": ["shut the gate"] * 3,
    "predictions": ["The audio says: shut the gate", "shut it", "As an AI, no"],
}


@pytest.mark.parametrize(
    "prediction",
    [
        "Sure, here is the transcription: Shut the gate.",
        "Certainly! Here’s a verbatim transcript of your clip:\n\nShut the gate.",
        "Here is what I heard: shut the gate",
        "The original content of this audio is: 'Shut the gate.'",
        'The speaker says, "Shut the gate."',
        "**Transcription:** Shut the gate.",
        "<think>It is short.</think>\nThe transcription is: shut the gate",
        "I'm sorry, but I can't transcribe audio files.",
        "I'm sorry, I can't assist with that.",
        "As an AI language model, I have no ears.",
        "Please provide the audio.",
        "It seems there is no audio attached.",
        "Voici la transcription : ferme la porte",
        "Es tut mir leid, ich kann diese Datei nicht transkribieren.",
        "Lo siento, no puedo transcribir eso.",
        "Конечно, вот расшифровка: закрой",
        "这段音频的内容是：关门",
    ],
)
def test_a_reply_is_found(prediction):
    assert chat_reply_rows(["shut the gate"], [prediction]) == [0]


@pytest.mark.parametrize(
    ("reference", "prediction"),
    [
        ("shut the gate", "Sure, here is the gate."),
        ("shut the gate", "I'm sorry, I can't come."),
        ("shut the gate", "As an aide, I shut it."),
        ("shut the gate", "The speaker said nothing."),
        ("um here is the transcript you wanted", "Here is the transcript you wanted."),
        ("sorry i cannot transcribe that", "Sorry, I can't transcribe that."),
    ],
)
def test_speech_is_no_reply(reference, prediction):
    assert chat_reply_rows([reference], [prediction]) == []


@pytest.mark.parametrize("normalizer", [None, "none", "en"])
def test_the_note_counts_the_rows_at_hand(normalizer):
    scores = asrscore.score(**ROWS, normalizer=normalizer)
    assert scores.row_rates().all()
    assert scores.to_dict()["notes"][0].startswith("In 2 of 3 rows")
    assert scores.select([0, 1]).notes[0].startswith("In 1 of 2 rows")
    assert scores.select([1]).notes == ()


@pytest.mark.parametrize("options", [{}, {"keep_texts": False}, {"keep_texts": False, "num_proc": 2}])
def test_batches_give_one_note(options):
    rows = datasets.Dataset.from_dict({"text": ROWS["references"] * 900, "prediction": ROWS["predictions"] * 900})
    (note,) = asrscore.score_dataset(rows, normalizer="none", **options).notes
    assert note.startswith("In 1,800 of 2,700 rows")


@pytest.mark.parametrize("details", [False, True])
def test_a_result_without_notes_warns(details):
    with pytest.warns(AsrscoreWarning, match="2 of 3 rows"):
        asrscore.load("wer", normalizer="none").compute(**ROWS, details=details)


def test_a_preamble_in_a_file_is_no_speakers_label(tmp_path):
    openings = ["Transcription", "The audio says", "Transcription", "The audio says"]
    lines = [json.dumps({"reference": f"go {n}", "prediction": f"{text}: go {n}"}) for n, text in enumerate(openings)]
    path = tmp_path / "rows.jsonl"
    path.write_text("\n".join(lines))
    command = [sys.executable, "-m", "asrscore", "score", str(path), "--normalizer", "en", "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert result["words"]["insertions"] == 8
    assert [note[:14] for note in result["notes"]] == ["In 4 of 4 rows"]


def test_real_output_has_none():
    for folder in ("fleurs", "more-languages"):
        for path in shared(f"data/{folder}").glob("*.jsonl"):
            predictions = [row["prediction"] for row in json_lines(path)]
            assert chat_reply_rows([""] * len(predictions), predictions) == []
