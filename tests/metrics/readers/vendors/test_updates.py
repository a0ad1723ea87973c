"""What the user of each service's stream saw, and when. A final update is written here with "!" in front."""

import json

import pytest
from turn_samples import DIARIZED, REALTIME, committed, completed, scribe, tokens, turn
from vendor_samples import OTHER_SHAPES, SPOKEN, STREAMS, as_lines, best, deepgram, log, speechmatics_item
from vendor_samples import azure as azure_result

from asrscore.errors import InputError
from asrscore.metrics.readers.json_files import read_json
from asrscore.metrics.readers.source import Source

SHOWN = ["Hello", "!Hello there.", "High", "!Hi."]


@pytest.fixture
def rows(save):
    def read(messages):
        found = read_json(Source(str(save("talk.jsonl", as_lines(messages))), "predictions"))
        for transcript in (row.prediction for row in found if row.prediction.updates):
            finals = "".join(update.text for update in transcript.updates if update.is_final)
            assert "".join(finals.split()) == "".join(transcript.text.split())
        return found

    return read


@pytest.fixture
def updates(rows):
    def read(messages):
        (row,) = rows(messages)
        return row.prediction.updates

    return read


def texts(updates):
    return ["!" * update.is_final + update.text for update in updates]


def arriving(messages):
    """Each message arrives at the second that is its number."""
    return [message | {"received_at": number} for number, message in enumerate(messages)]


def timed_log(stream):
    steps = [("Hello", False), ("Hello there.", True), ("High", False), ("Hi.", True)]
    return [(time, message) for time, step in enumerate(steps, 1) for message in stream(*step)]


WAYS = {
    "key": lambda time, message: message | {"received_at": time},
    "milliseconds": lambda time, message: {"time_ms": 1000 * time} | message,
    "timestamp": lambda time, message: message | {"timestamp": time},
    "clock": lambda time, message: message | {"receivedAt": f"2025-10-02T13:18:0{time}Z"},
    "message": lambda time, message: {"received_at": time, "message": message},
    "data": lambda time, message: {"time": time, "direction": "in", "data": message},
    "text": lambda time, message: {"type": "message", "time": time, "data": json.dumps(message)},
}
AUDIO_START = {"audio_started_at": "2025-10-02T13:18:00Z"}


@pytest.mark.parametrize("stream", STREAMS)
def test_updates_need_no_arrivals(stream, updates):
    found = updates(log(stream))
    assert [text.lower() for text in texts(found)] == [text.lower() for text in SHOWN]
    assert {update.time for update in found} == {None}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("stream", STREAMS)
def test_the_user_adds_arrivals_in_any_way(stream, way, rows, updates):
    lines = [AUDIO_START, *(WAYS[way](*entry) for entry in timed_log(stream))]
    found = updates(lines)
    assert (texts(found), [update.time for update in found]) == (texts(updates(log(stream))), [1, 2, 3, 4])
    interleaved = [line | {"id": name} for line in lines for name in "ab"]
    in_turn = [line for name in "ab" for line in (AUDIO_START, *(own | {"id": name} for own in lines[1:]))]
    for both in (interleaved, in_turn):
        assert [(row.id, row.prediction.updates) for row in rows(both)] == [("a", found), ("b", found)]


@pytest.mark.parametrize("stream", STREAMS)
def test_messages_are_taken_in_order_of_arrival(stream, rows):
    lines = [WAYS["key"](*entry) for entry in timed_log(stream)]
    (row,) = rows(sorted(lines, key=lambda line: -line["received_at"]))
    assert (row.prediction.text, [row]) == (SPOKEN, rows(lines))


@pytest.mark.filterwarnings("ignore::asrscore.errors.AsrscoreWarning")
@pytest.mark.parametrize("name", [*DIARIZED, *OTHER_SHAPES])
def test_the_finals_make_up_the_transcript(name, rows):
    messages = (DIARIZED | OTHER_SHAPES)[name]
    is_stream = isinstance(messages, list) and name not in ("voxtral", "elevenlabs-combined", "call-analytics")
    (row,) = rows(messages if isinstance(messages, list) else [messages])
    assert bool(row.prediction.updates) == is_stream


def delta(text, item):
    return {"type": f"{REALTIME}.delta", "item_id": item, "delta": text}


def speechmatics(kind, *items):
    return {
        "message": kind,
        "results": [speechmatics_item(item, kind="word" if item != "." else "punctuation") for item in items],
    }


def soniox(finals, others):
    return {"tokens": tokens(*finals)["tokens"] + tokens(*others, is_final=False)["tokens"]}


def flux(event, text):
    return {"type": "TurnInfo", "event": event, "transcript": text}


def segment(text, kind="transcript.text.segment"):
    return {"type": kind, "text": text, "speaker": "A"}


LOGS = {
    "deepgram": (
        [
            *deepgram("", True),
            {"type": "SpeechStarted"},
            *(deepgram(*step)[0] for step in [("uh", False), ("", True), ("", False), ("so", False), ("so", False)]),
            *(deepgram(*step)[0] for step in [("So.", True), ("", True)]),
        ],
        [(2, "uh"), (3, "!"), (5, "so"), (7, "!So.")],
    ),
    "silence": (deepgram("", True) * 3, [(2, "!")]),
    "flux": (
        [flux("StartOfTurn", "so"), flux("EagerEndOfTurn", "so yes"), flux("EndOfTurn", "So, yes.")],
        [(0, "so"), (1, "so yes"), (2, "!So, yes.")],
    ),
    "google": (
        [
            {"results": [best("we go") | {"stability": 0.9}, best(" nor") | {"stability": 0.01}]},
            {"results": [best("we go") | {"isFinal": True}, best(" north")]},
            {"results": [best(" north now") | {"isFinal": True}]},
        ],
        [(0, "we go nor"), (1, "!we go"), (1, "north"), (2, "!north now")],
    ),
    "speechmatics": (
        [
            speechmatics("AddPartialTranscript", "so"),
            speechmatics("AddTranscript", "So"),
            speechmatics("AddPartialTranscript", ".", "Know"),
            speechmatics("AddTranscript", ".", "No"),
        ],
        [(0, "so"), (1, "!So"), (2, ". Know"), (3, "!. No")],
    ),
    "assemblyai": (
        [turn(0, "so yeah", False), turn(1, "know") | {"end_of_turn": False}, turn(0, "So, yes."), turn(1, "No.")],
        [(0, "!So, yes."), (1, "know"), (3, "!No.")],
    ),
    "elevenlabs": (
        [
            scribe("committed_transcript", "yes"),
            scribe("partial_transcript", "yeah"),
            scribe("committed_transcript_with_timestamps", "yes"),
            scribe("committed_transcript", "yes"),
        ],
        [(0, "!yes"), (1, "yeah"), (3, "!yes")],
    ),
    "soniox": (
        [
            soniox([], ["Th", "e", " fai"]),
            soniox(["Th", "e", " fer"], ["ry", " is"]),
            soniox([], []),
            soniox(["ry", " left", ".", "<end>"], []),
            {"tokens": [], "finished": True},
        ],
        [(0, "The fai"), (1, "!The"), (1, "ferry is"), (2, "fer"), (3, "!ferry left.")],
    ),
    "funasr": (
        [
            {"mode": f"2pass-{mode}", "text": text}
            for mode, text in [("online", "今"), ("online", "田"), ("offline", "今天")]
        ],
        [(0, "今"), (1, "今田"), (2, "!今天")],
    ),
    "mistral": (
        [
            *({"type": "transcription.text.delta", "text": text} for text in (" a fer", "ry", " left")),
            *(segment(text, "transcription.segment") for text in ("a ferry", "left")),
            {"type": "transcription.done", "text": "a ferry left"},
        ],
        [(0, "a fer"), (1, "a ferry"), (2, "a ferry left"), (5, "!a ferry left")],
    ),
    "openai-segments": (
        [
            {"type": "transcript.text.delta", "delta": "so"},
            segment("So."),
            {"type": "transcript.text.delta", "delta": "no"},
            segment("No."),
            {"type": "transcript.text.done", "text": "So. No."},
        ],
        [(0, "so"), (1, "!So."), (2, "no"), (3, "!No.")],
    ),
    "openai-overtaken": (
        [committed("a", None), committed("b", "a"), delta("x", "b"), delta("y", "a"), completed("b"), completed("a")],
        [(3, "y"), (5, "!a b")],
    ),
    "openai-overlapped": (
        [
            *(committed("a", None), committed("b", "a")),
            *(delta("x", "b"), completed("a"), delta("late", "a"), delta(" y", "b"), completed("b")),
        ],
        [(3, "!a"), (3, "x"), (5, "x y"), (6, "!b")],
    ),
    "vosk": (
        [{"partial": ""}, {"partial": "so"}, {"partial": "so"}, {"text": "so yes"}, {"partial": ""}, {"text": ""}],
        [(1, "so"), (3, "!so yes")],
    ),
    "watson": (
        [
            {"state": "listening"},
            {"result_index": 0, "results": [best("so %HESITATION ") | {"final": False}]},
            {"result_index": 0, "results": [best(text) | {"final": True} for text in ("so ", "yes ")]},
            {"speaker_labels": [{"from": 0, "speaker": 0}]},
        ],
        [(1, "so"), (2, "!so yes")],
    ),
}


@pytest.mark.parametrize("name", LOGS)
def test_what_was_shown_and_when(name, updates):
    messages, expected = LOGS[name]
    found = updates(arriving(messages))
    assert list(zip((update.time for update in found), texts(found), strict=True)) == expected
    assert texts(updates(messages)) == texts(found)


def test_endless_deltas_do_not_repeat_all_before_them(updates):
    words = [f" word{number}" for number in range(2000)]
    deltas = [{"type": "transcription.text.delta", "text": word} for word in words]
    found = updates(arriving([*deltas, {"type": "transcription.done", "text": "".join(words)}]))
    assert max(len(update.text) for update in found) < 400
    finals = []
    for update in found:
        assert finals + update.text.split() == [word.strip() for word in words[: int(update.time) + 1]]
        finals += update.text.split() * update.is_final
    assert (found[-1].time, found[-1].is_final) == (2000, True)


def test_an_update_has_the_times_of_its_words_and_not_of_its_chunk(updates):
    words = [{"word": "so", "start": 1, "end": 2}, {"word": "yes", "start": 2, "end": 3}]
    chunk = {"type": "Results", "start": 0, "duration": 5}
    found = updates([chunk | {"channel": best("so yes", words=words)}, chunk | {"channel": best("no")}])
    assert [(update.start, update.end) for update in found] == [(1, 3), (None, None)]
    items = [speechmatics_item(".", 1, 1, kind="punctuation"), speechmatics_item("So", 4, 5)]
    assert [(own.start, own.end) for own in updates([{"message": "AddTranscript", "results": items}])] == [(4, 5)]
    phrases = [azure_result("so", final)[0] | {"Offset": 1e7, "Duration": 2e7} for final in (False, True)]
    assert [(update.start, update.end) for update in updates(phrases)] == [(1, 3), (1, 3)]


def test_a_services_own_time_is_no_arrival(updates):
    timed = [{"mode": "2pass-offline", "text": "so", "timestamp": stamps} for stamps in ("[[0,100]]", [[0, 100]])]
    assert [update.time for update in updates(timed)] == [None, None]
    assert [update.time for update in updates(arriving(timed))] == [0, 1]
    # Were it an arrival, the new session would begin after both turns, and the second would replace the first.
    started = {"type": "SpeechStarted", "timestamp": 5000}
    first, second = ({"timestamp": n} | turn(0, text, bool(n)) for n, text in enumerate(["so", "no"]))
    assert texts(updates([first, started, {"type": "Begin"}, second])) == ["!so", "!no"]


def test_without_every_arrival_the_order_is_the_files(updates):
    first, second, third = (deepgram(text, True)[0] for text in "abc")
    found = updates([first | {"time": 2}, second, third | {"time": 1}])
    assert [(update.text, update.time) for update in found] == [("a", 2), ("b", None), ("c", 1)]


def test_final_results_alone_keep_their_arrivals(updates):
    finals = [azure_result(text, True)[0] | {"Offset": 1e7 * n} for n, text in enumerate("ab", 1)]
    assert [update.time for update in updates(WAYS["message"](*entry) for entry in enumerate(finals))] == [0, 1]


@pytest.mark.parametrize(
    ("time", "cause"), [("soon", "received_at must be seconds"), (1.7e9, "some arrivals are clock")]
)
def test_a_bad_arrival_is_refused_with_its_line(time, cause, updates):
    messages = arriving(log(deepgram))
    messages[2]["received_at"] = time
    with pytest.raises(InputError, match=f"line 3: {cause}"):
        updates(messages)


@pytest.mark.parametrize("error", [{"time": 9, "message": {"type": "Error"}}, {"type": "error", "message": {"a": 1}}])
def test_a_wrapper_hides_no_error(error, updates):
    with pytest.raises(InputError, match="failed request"):
        updates([*(WAYS["message"](*entry) for entry in timed_log(deepgram)), error])


def test_several_channels_have_no_updates(updates):
    assert updates([deepgram(text, True)[0] | {"channel_index": [n, 2]} for n, text in enumerate(["a", ""])]) == ()


def test_rows_that_look_like_messages_stay_rows(rows):
    table = [{"id": name, "time": 1, "Text": name, "Offset": 0, "Duration": 1} for name in "ab"]
    assert [(row.id, row.prediction.text) for row in rows(table)] == [("a", "a"), ("b", "b")]
