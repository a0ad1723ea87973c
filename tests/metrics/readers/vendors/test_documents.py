"""Vendors' results, each of which is one document."""

import pytest

from asrscore.errors import AsrscoreWarning, InputError

SPOKEN = "Hello there. 42 R&D <unk>"


def alternatives(*texts):
    return {"alternatives": [{"transcript": text, "confidence": 0.9} for text in texts]}


GOOGLE = {"results": [alternatives("Hello there.", "yellow"), alternatives(" 42 R&D <unk>"), {"alternatives": [{}]}]}
SEGMENTS = [{"id": 0, "start": 0, "text": " Hello there."}, {"id": 1, "start": 2, "text": " 42 R&D <unk>"}]
DOCUMENTS = {
    "whisper.json": {"text": f" {SPOKEN}", "segments": SEGMENTS, "language": "en"},
    "whisperx.json": {"segments": SEGMENTS, "word_segments": []},
    "whisper.cpp.json": {"systeminfo": "", "transcription": [{"offsets": {"from": 0}, "text": SPOKEN}]},
    "openai.json": {"text": SPOKEN, "usage": {"type": "duration", "seconds": 4}},
    "deepgram.json": {"metadata": {"duration": 4.0}, "results": {"channels": [alternatives(SPOKEN, "yellow")]}},
    "amazon.json": {"jobName": "j", "status": "COMPLETED", "results": {"transcripts": [{"transcript": SPOKEN}]}},
    "google.json": GOOGLE,
    "google-operation.json": {"name": "1", "done": True, "response": GOOGLE},
    "google-batch.json": {"results": {"gs://b/a.wav": {"inlineResult": {"transcript": GOOGLE}}}},
    "azure-batch.json": {"combinedRecognizedPhrases": [{"channel": 0, "lexical": "hello", "display": SPOKEN}]},
    "azure-fast.json": {"combinedPhrases": [{"text": SPOKEN}], "phrases": [{"text": "Hello there."}]},
    "azure-simple.json": {"RecognitionStatus": "Success", "DisplayText": SPOKEN},
    "azure-detailed.json": {"RecognitionStatus": "Success", "NBest": [{"Lexical": "hello", "Display": SPOKEN}]},
    "azure-sdk.json": {"Id": "4f", "RecognitionStatus": "Success", "DisplayText": SPOKEN},
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_is_its_spoken_text(name, save, sides):
    rows = sides(save("references.txt", "Hello\nthere\n"), save(name, DOCUMENTS[name]))
    assert (rows.references, rows.predictions) == (["Hello there"], [SPOKEN])


@pytest.mark.parametrize(
    "result",
    [
        {"text": ""},
        {"totalBilledTime": "4s", "requestId": "1"},
        {"metadata": {"totalBilledDuration": "4s"}},
        {"RecognitionStatus": "InitialSilenceTimeout"},
        {"combinedRecognizedPhrases": []},
    ],
)
def test_silence_is_an_empty_transcript(result, save, sides):
    assert sides(save("a.txt", "hello"), save("a.json", result)).predictions == [""]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", {"error": {"message": "Quota exceeded"}}, "failed request.*Quota"),
        ("a.json", {"err_code": "Bad Request", "err_msg": "corrupt data", "request_id": "1"}, "corrupt data"),
        ("a.json", {"RecognitionStatus": "Error"}, "failed request"),
        ("a.json", {"results": {"channels": [{"alternatives": [{"transcript": None}]}]}}, "Deepgram"),
    ],
)
def test_a_failure_is_not_scored_as_speech(name, content, cause, save, sides):
    with pytest.raises(InputError, match=cause):
        sides(save("a.txt", "hello"), save(name, content))


def test_many_results_in_one_file_join_by_id(save, sides):
    results = {name: {"results": [alternatives(name)]} for name in "ba"}
    for content in (
        results,
        [{"id": name, **result} for name, result in results.items()],
        {"results": {f"gs://bucket/{name}.wav": {"transcript": result} for name, result in results.items()}},
    ):
        assert sides(save("a.json", {"a": "1", "b": "2"}), save("b.json", content)).predictions == ["a", "b"]


def test_several_channels_are_all_scored_with_a_warning(save, sides):
    result = {"results": [alternatives(text) | {"channelTag": tag} for text, tag in (("a", 1), ("b", 2), ("c", 1))]}
    with pytest.warns(AsrscoreWarning, match="several channels"):
        assert sides(save("a.txt", "a"), save("a.json", result)).predictions == ["a c b"]


@pytest.mark.parametrize(
    "duration", [{"duration": 2.5}, {"metadata": {"duration": 2.5}}, {"durationInTicks": 25_000_000}]
)
def test_a_result_gives_its_duration_in_seconds(duration, save, sides):
    result = save("a.json", {"combinedPhrases": [{"text": "a"}], **duration})
    assert sides(save("a.txt", "a"), result).metadata == {"duration": [2.5]}
