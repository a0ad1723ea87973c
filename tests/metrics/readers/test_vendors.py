"""Vendors' results and streaming logs."""

import contextlib
import copy
import json
import subprocess
import sys

import pytest
from vendor_samples import (
    CUTS,
    JOB,
    OTHER_SHAPES,
    RESULTS,
    SEGLST,
    SPOKEN,
    STREAMS,
    as_lines,
    best,
    deepgram,
    log,
    speechmatics_item,
)

from asrscore.errors import AsrscoreWarning, InputError
from asrscore.metrics.corpus.timeline import Timeline
from asrscore.metrics.readers.json_files import read_json
from asrscore.metrics.readers.source import Source


@pytest.fixture
def read(save):
    """The rows and the notes of a file of predictions."""

    def rows_and_notes(content):
        source = Source(str(save("talk.json", content)), "predictions")
        return read_json(source), " ".join(note.text for note in source.notes)

    return rows_and_notes


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_keeps_its_speakers_and_word_times(name, read):
    (row,), notes = read(RESULTS[name])
    first, second = row.prediction.segments
    assert (row.id, row.is_whole_file, row.prediction.text) == ("talk", True, SPOKEN)
    assert [(one.text, one.start, one.end) for one in (first, second)] == [("Hello there.", 0, 1), ("Hi.", 2, 2.5)]
    assert len({first.speaker, second.speaker, None}) == 3
    assert [(word.text.rstrip("."), word.start) for word in first.words] == [("Hello", 0), ("there", 0.5)]
    assert ("order of time" in notes) == name.endswith("channels")


@pytest.mark.parametrize("name", [name for name, result in RESULTS.items() if isinstance(result, dict)])
def test_many_results_in_a_file_go_by_the_ids_that_the_user_gave(name, read):
    result = RESULTS[name]
    for content in ({"a": result, "b": result}, as_lines(result | {"utt_id": key} for key in "ab")):
        rows, _ = read(content)
        found = [(row.id, row.prediction.text, len(row.prediction.segments)) for row in rows]
        assert found == [("a", SPOKEN, 2), ("b", SPOKEN, 2)]


@pytest.mark.parametrize("name", OTHER_SHAPES)
def test_the_other_shapes_keep_their_word_times(name, read):
    (row,), _ = read(OTHER_SHAPES[name])
    assert row.prediction.text == SPOKEN
    assert [word.start for segment in row.prediction.segments for word in segment.words] == [0, 0.5, 2]


def speechmatics(*items, **language_pack):
    return {"format": "2.9", "metadata": {"language_pack_info": language_pack}, "results": list(items)}


def cpp(*texts):
    return {"systeminfo": "", "transcription": [{"offsets": {"from": 0, "to": 1}, "text": text} for text in texts]}


def vosk(word, start):
    return {"result": [{"word": word, "start": start, "end": start + 1, "conf": 1}], "text": word}


def yes(start):
    return best("yes", words=[{"word": "yes", "startOffset": start, "endOffset": "9s", "speakerLabel": "1"}])


TEXTS = [
    (cpp("", " the", " fer", "ry", ",", " now"), "the ferry, now"),
    (cpp("the", "ferry"), "the ferry"),
    (cpp("今天", "很好"), "今天很好"),
    ({"text": "今天很好", "segments": [{"start": 0, "text": "今天"}, {"start": 1, "text": "很好"}]}, "今天很好"),
    ({"text": "that boat", "segments": [{"start": 0, "end": 1, "text": "that goat"}]}, "that boat"),
    ({"text": " a b", "chunks": [{"timestamp": [0, 1], "text": " a"}, {"timestamp": [1, None], "text": " b"}]}, "a b"),
    ([{"timestamp": [0, 1], "text": " a"}, {"timestamp": [1, None], "text": " b"}], "a b"),
    (speechmatics(*map(speechmatics_item, ["今天", "很好"]), word_delimiter=""), "今天很好"),
    (speechmatics(*map(speechmatics_item, ["今天", "很好"])), "今天很好"),
    (
        speechmatics(
            speechmatics_item("Son"),
            speechmatics_item("¿", kind="punctuation", attaches_to="next"),
            speechmatics_item("5 €", kind="entity", spoken_form=[speechmatics_item("cinco")]),
            speechmatics_item("?", kind="punctuation", attaches_to="previous"),
        ),
        "Son ¿5 €?",
    ),
    ({"alternatives": [{"text": "ferry", "confidence": 9}, {"text": "fairy", "confidence": 8}]}, "ferry"),
    (as_lines([vosk("a", 0), {"text": ""}, vosk("b", 2)]), "a b"),
    ({"results": [yes("1s"), yes("2s")]}, "yes yes"),
    ([json.dumps(vosk("a", 0), indent=1), json.dumps(vosk("b", 2))], "a b"),
    (json.dumps(json.dumps(RESULTS["deepgram"])), SPOKEN),
    ([{"id": "u1", "transcript": "a", "segments": [{"start": 0, "text": "A."}]}], "a"),
    (speechmatics(), ""),
    (cpp(), ""),
    ({"monologues": []}, ""),
    ({"segments": []}, ""),
    ({"id": JOB, "status": "completed", "audio_url": "a", "text": "", "words": []}, ""),
    ({"language_code": "en", "language_probability": 0, "text": "", "words": []}, ""),
    ({"transcription": {"full_transcript": "", "utterances": []}}, ""),
    ({"results": [{"resultEndTime": "2s", "languageCode": "en-us"}], "totalBilledTime": "2s"}, ""),
    (deepgram("", True), ""),
    ({"result_index": 0, "results": []}, ""),
    ({"JobStatus": "COMPLETED", "Transcript": []}, ""),
    ({"id": JOB, "text": "", "tokens": []}, ""),
    ({"results": [best("so %HESITATION yes ") | {"final": True}]}, "so yes"),
    ([{"key": "a", "text": "<|en|><|NEUTRAL|><|Speech|><|woitn|>so yes"}], "so yes"),
    # Fields that the services' own types make optional.
    (speechmatics(speechmatics_item("a"), {"type": "word", "alternatives": None}, {"type": "punctuation"}), "a"),
    (speechmatics({"type": "entity", "written_form": [speechmatics_item("5"), speechmatics_item("km")]}), "5 km"),
    ([{"message": "AddTranscript", "results": [], "metadata": {}}], ""),
    ({"results": {"channels": [best("a"), {}, {"alternatives": []}]}}, "a"),
    ({"results": {"channels": [{"alternatives": [{"words": [{"word": "a"}, {"word": "b"}]}]}]}}, "a b"),
    ([{"Transcript": {"Results": [{"ResultId": "1"}, {"Alternatives": [{"Transcript": "a"}]}]}}], "a"),
    ({"text": "a", "words": [{"type": "audio_event"}, {"type": "word", "text": "a"}]}, "a"),
    ({"utt1": "error"}, "error"),
    ({"talk": "hello"}, "hello"),
]


@pytest.mark.parametrize(("content", "text"), TEXTS)
def test_the_text_that_is_scored(content, text, read):
    (row,), _ = read(content)
    assert row.prediction.text == text


def test_channels_take_turns(read):
    def channel(*words):
        listed = [{"word": word, "start": start, "end": start + 0.2} for word, start in words]
        return best(" ".join(word for word, _ in words), words=listed)

    (row,), _ = read({"results": {"channels": [channel(("ready", 0), ("go", 0.6)), channel(("yes", 0.3))]}})
    assert [(one.speaker, one.text) for one in row.prediction.segments] == [("0", "ready"), ("1", "yes"), ("0", "go")]


@pytest.mark.parametrize("stream", STREAMS)
@pytest.mark.parametrize("saved", [list, as_lines])
def test_only_final_results_count(stream, saved, read):
    (row,), notes = read(saved(log(stream)))
    assert (row.prediction.text, row.is_whole_file) == (SPOKEN, True)
    assert "final results" in notes
    with pytest.warns(AsrscoreWarning, match="ends on a partial"):
        (row,), _ = read(saved(log(stream) + stream("Good", False)))
    assert row.prediction.text == SPOKEN
    with pytest.raises(InputError, match="failed request"):
        read(saved([*log(stream), {"type": "Error", "reason": "timeout"}]))


def test_a_log_of_several_recordings_has_a_row_for_each(read):
    rows, _ = read([message | {"file": name} for message in log(deepgram) for name in "ab"])
    assert [(row.id, row.prediction.text) for row in rows] == [("a", SPOKEN), ("b", SPOKEN)]


@pytest.mark.parametrize(
    "rows",
    [
        [{"id": "u1", "start": 0, "end": 1, "text": "a"}, {"id": "u2", "start": 1, "end": 2, "text": "b"}],
        [{"start": 0, "end": 1, "text": "a"}, {"start": 0, "end": 2, "text": "b"}],
        [vosk("a", 0.5), vosk("b", 0.2)],
        [{"text": "a", "error": None, "status": "ok"}, {"text": "b", "type": "error"}],
        {"error": "a", "yes": "b", "no": "c"},
    ],
)
def test_utterances_stay_rows(rows, read):
    assert [row.prediction.text for row in read(rows)[0]][:2] == ["a", "b"]


def test_segments_are_scored_one_by_one_as_the_note_advises(save, sides):
    path = save("talk.json", RESULTS["faster-whisper"])
    assert "--id-column" in " ".join(sides(path, path).notes)
    assert sides(path, path, "--id-column", "id").ids == ["1", "2"]


NO_TRANSCRIPT = [
    ({"detail": "Invalid API key"}, "Invalid API key"),
    ({"message": "Unauthorized", "statusCode": 401}, "Unauthorized"),
    (RESULTS["assemblyai"] | {"text": ""}, "lists words"),
    ({"request_id": JOB}, "request_id"),
    ({"id": JOB, "status": "error", "audio_url": "a", "text": None, "error": "Download error"}, "Download error"),
    ({"id": JOB, "status": "queued", "audio_url": "a", "text": None}, "not finished"),
    ({"id": "j", "status": "failed", "failure": "bad_media", "failure_detail": "No audio"}, "No audio"),
    ({"id": JOB, "status": "queued", "audio_url": "a", "acoustic_model": "b", "speech_model": "c"}, "not finished"),
    ({"id": JOB, "status": "waiting", "created": "2026"}, "not finished"),
    ({"JobStatus": "FAILED", "Transcript": []}, "failed request"),
    ({"CallAnalyticsJob": {"Transcript": {"TranscriptFileUri": "s3://b/a.json"}}}, "s3://b/a.json"),
    (speechmatics({"type": "word", "start_time": 0}), "none of its words"),
    ({"results": {"channels": [{}]}}, "no `alternatives`"),
    ({"id": "j", "status": "in_progress"}, "not finished"),
    ({"id": "u1", "text": "", "error": "timeout"}, "timeout"),
    ({"job": {"id": "j", "status": "rejected", "errors": [{"message": "Too short"}]}}, "Too short"),
    ({"name": "1", "metadata": {"@type": "LongRunningRecognizeMetadata"}}, "not finished"),
    ({"error": {"message": "Bad audio"}, "metadata": {"totalBilledDuration": "0s"}}, "Bad audio"),
    ({"totalBilledTime": "4s", "outputConfig": {"gcsUri": "gs://b/a.json"}}, "gs://b/a.json"),
    ({"uri": "gs://b/a.json", "metadata": {"totalBilledDuration": "4s"}}, "gs://b/a.json"),
    ({"TranscriptionJob": {"Transcript": {"TranscriptFileUri": "s3://b/a.json?key=1"}}}, r"s3://b/a.json\. "),
    ({"status": "Succeeded", "links": {"files": "https://example.org/files"}}, "address"),
    ({"id": JOB, "result_url": "https://example.org/1"}, "address"),
]


@pytest.mark.parametrize(("content", "cause"), NO_TRANSCRIPT)
def test_a_missing_transcript_is_never_silence(content, cause, save, sides):
    references = save("references/a.txt", "hello")
    path = save("predictions/a.json", content)
    for files in ((references, path), (references.parent, path.parent)):
        with pytest.raises(InputError, match=cause):
            sides(*files)
    with pytest.raises(InputError, match="line 2"):
        sides(save("b.txt", "a\nb\n"), save("b.jsonl", as_lines([RESULTS["deepgram"], content])))


def test_a_log_with_no_final_result_is_refused(read):
    with pytest.raises(InputError, match="no final one"):
        read(deepgram("Hello", False))


def test_an_unknown_shape_is_read_as_its_message_advises(save, sides):
    files = save("a.txt", "hello"), save("a.json", {"output": "hello", "model": "tiny"})
    with pytest.raises(InputError, match="--prediction-query"):
        sides(*files)
    assert sides(*files, "--prediction-query", "output").predictions == ["hello"]


MALFORMED = [
    (
        {"results": {"channels": [best(7)]}},
        r"Deepgram.*got `int` at `results.channels\[0\].alternatives\[0\].transcript`",
    ),
    ({"results": {"transcripts": [{}]}}, "Amazon Transcribe.*missing required field `transcript`"),
    ({"results": [best("a", words=[{"word": 1}])]}, r"Google.*`alternatives\[0\].words\[0\].word`"),
    ({"results": [""], "totalBilledTime": "2s"}, r"Google.*`results\[0\]`"),
    ({"monologues": [{"elements": ""}]}, r"Rev AI.*`monologues\[0\].elements`"),
    ({"monologues": [{"elements": [], "\ud800": 1}]}, "Rev AI.*not valid Unicode"),
]


@pytest.mark.parametrize(("content", "cause"), MALFORMED)
def test_a_malformed_result_is_refused_with_its_service_and_field(content, cause, read):
    with pytest.raises(InputError, match=f"talk.json.*{cause}"):
        read(content)


@pytest.mark.parametrize("words", [None, "a", [7], [{"word": None}], [{"word": "a", "start": [], "speaker": {}}]])
def test_details_of_the_wrong_type_leave_the_transcript(words, read):
    (row,), _ = read({"results": {"channels": [{"alternatives": [{"transcript": "a", "words": words}, None]}]}})
    assert row.prediction.text == "a"


@pytest.mark.filterwarnings("ignore:.*several channels without times")
def test_a_channel_index_may_stand_without_its_list(read):
    (row,), _ = read([deepgram(text, True)[0] | {"channel_index": index} for text, index in [("a", "12"), ("b", 3)]])
    assert [segment.speaker for segment in row.prediction.segments] == ["12", "3"]


def test_a_bug_in_a_reader_is_not_reported_as_bad_input(read, monkeypatch):
    monkeypatch.setattr("asrscore.metrics.readers.vendors.deepgram.words_of", None)
    with pytest.raises(TypeError):
        read(RESULTS["deepgram"])


def test_the_command_starts_without_the_services_types():
    code = "import sys, asrscore.scripts.cli, asrscore.metrics.readers.formats; print(*sys.modules)"
    assert "readers.vendors" not in subprocess.check_output([sys.executable, "-c", code], text=True)


def damaged(value):
    """Copies in which one member, at any depth, is missing or of another type."""
    if not isinstance(value, dict | list):
        return
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        changed = copy.copy(value)
        for other in (None, 10**400, "", "x", [], [{}], *damaged(value[key])):
            changed[key] = other
            yield copy.copy(changed)
        del changed[key]
        yield changed


@pytest.mark.filterwarnings("ignore::asrscore.errors.AsrscoreWarning")
@pytest.mark.parametrize(
    "sample", [*RESULTS.values(), *OTHER_SHAPES.values(), *map(log, STREAMS), CUTS, SEGLST, cpp(" a", "b")]
)
def test_a_mistyped_result_is_read_or_refused(sample):
    for value in damaged(sample):
        source = Source("talk.json", "predictions")
        vars(source)["text"] = json.dumps(value)
        with contextlib.suppress(InputError):
            for row in read_json(source):
                Timeline(row.prediction.text, row.prediction.segments)
