"""Who said what and when, where a service sends it in pieces, out of order or with corrections."""

import contextlib
import itertools

import pytest
from turn_samples import DIARIZED, REALTIME, TURNS, committed, completed, scribe, tokens
from vendor_samples import JOB, RESULTS, SONIOX_TOKENS, SPOKEN, WATSON, as_lines, watson_results

from asrscore.errors import AsrscoreWarning, InputError
from asrscore.metrics.readers.json_files import read_json
from asrscore.metrics.readers.source import Source


@pytest.fixture
def turns(save):
    """The speaker and the text of each turn in a log."""

    def read(*messages):
        (row,) = read_json(Source(str(save("talk.jsonl", as_lines(messages))), "predictions"))
        return [(one.speaker, one.text) for one in row.prediction.segments] or row.prediction.text

    return read


def test_realtime_turns_follow_their_items(turns):
    answer = {"type": "conversation.item.added", "item": {"id": "answer"}, "previous_item_id": "a"}
    for events in itertools.permutations([committed("a", None), answer, committed("b", "answer"), completed("b")]):
        assert turns(*events, completed("a")) == "a b"
    assert turns(committed("a", None), committed("b", "not logged"), completed("b"), completed("a")) == "a b"
    with pytest.raises(InputError, match="in a circle"):
        turns(committed("a", "b"), committed("b", "a"), completed("a"))


def test_a_realtime_turn_has_the_times_of_its_speech(save):
    events = [
        {"type": "speech", "item_id": "a", key: time} for key, time in (("audio_start_ms", 500), ("audio_end_ms", 900))
    ]
    (row,) = read_json(Source(str(save("a.json", [*events, completed("a")])), "predictions"))
    assert [(one.start, one.end) for one in row.prediction.segments] == [(0.5, 0.9)]


def test_a_realtime_turn_without_its_text_is_reported(turns, save, sides):
    start = [committed("a", None), committed("b", "a")]
    with pytest.warns(AsrscoreWarning, match="never became final"):
        assert turns(*start, {"type": f"{REALTIME}.delta", "item_id": "a", "delta": "x"}, completed("b")) == "b"
    with pytest.raises(InputError, match="failed request"):
        turns(*start, {"type": f"{REALTIME}.failed", "item_id": "a", "error": {"code": "bad"}}, completed("b"))
    for log, note in ([*start, completed("b")], "no transcript of some"), (map(completed, "ab"), "order of arrival"):
        assert note in " ".join(sides(save("a.txt", "a b"), save("a.json", list(log))).notes)
    assert turns({"type": f"{REALTIME}.delta", "item_id": "a"}, completed("a")) == "a"


@pytest.mark.parametrize("name", DIARIZED)
def test_each_turn_has_its_last_speaker(name, turns):
    assert turns(*DIARIZED[name]) == TURNS


def test_a_commit_that_is_said_twice_counts_twice(turns):
    kinds = ["committed_transcript"] * 2 + ["committed_transcript_with_timestamps"] * 2
    assert turns(*(scribe(kind, "yes") for kind in kinds)) == "yes yes"


def test_voxtrals_deltas_serve_where_its_last_event_has_no_text(turns):
    deltas = [{"type": "transcription.delta", "delta": text} for text in (" fer", "ry")]
    assert turns(*deltas, {"type": "transcription.done", "text": ""}) == "ferry"


def test_watsons_later_labels_correct_its_earlier_ones(turns):
    first, second = ({"result_index": n, "results": [result]} for n, result in enumerate(watson_results()))
    guess = {"speaker_labels": [given | {"speaker": 5} for given in WATSON["speaker_labels"]]}
    labels = {"speaker_labels": WATSON["speaker_labels"]}
    listening = {"state": "listening"}
    assert turns(listening, first, guess, second, labels, listening) == [("0", "Hello there."), ("1", "Hi.")]


def test_sonioxs_translations_and_sounds_are_not_scored(turns):
    others = [{"text": " Hallo", "translation_status": "translation"}, {"text": " [laughs]", "is_audio_event": True}]
    result = {"id": JOB, "text": f"{SPOKEN} Hallo [laughs]", "tokens": SONIOX_TOKENS + others}
    assert turns(result) == [("1", "Hello there."), ("2", "Hi.")]
    assert turns(tokens("今", "天", "<end>", "好")) == "今天好"


def test_funasr_times_each_chinese_character_and_each_other_word(save):
    results = [{"key": key, "text": "打开wifi。", "timestamp": [[0, 100], [100, 200], [200, 900]]} for key in "ab"]
    results[1]["timestamp"] = [[0, 100]]
    first, second = read_json(Source(str(save("a.json", results)), "predictions"))
    assert [(word.text, word.end) for word in first.prediction.segments[0].words] == [
        ("打", 0.1),
        ("开", 0.2),
        ("wifi", 0.9),
    ]
    assert (first.id, second.id, second.prediction.text, second.prediction.segments) == ("a", "b", "打开wifi。", ())


def test_funasrs_other_forms_of_a_text_are_no_columns(turns):
    assert turns([RESULTS["funasr"] | {"key": "a", "raw_text": "hello there hi"}]) == [
        ("0", "Hello there."),
        ("1", "Hi."),
    ]


def test_a_key_that_funasr_made_up_is_no_id(save, sides):
    references = save("references/a.txt", "hello").parent
    result = {"key": "rand_key_2yW4Acq9GFz6Y", "text": "hello", "timestamp": [[0, 100]]}
    for content in (result, [result]):
        assert sides(references, save("predictions/a.json", content).parent).predictions == ["hello"]


def test_a_funasr_log_of_several_recordings_is_read_as_its_message_advises(save, advised):
    log = [{"mode": "2pass-offline", "wav_name": name, "text": text} for name, text in ("ax", "by", "az")]
    files = "--references", save("a.json", {"a": "x z", "b": "y"}), "--predictions", save("b.json", log)
    assert advised("--id-column wav_name", *files) == (0, 3)


SCRIBED = scribe("committed_transcript", "a")
GLADIA = {"type": "transcript", "data": {"is_final": True, "utterance": {"text": "a"}}}
RATE_LIMITED = {"message_type": "rate_limited", "error": "Slow down"}
OPENAI_ERROR = {"type": "error", "error": {"code": "unknown_parameter"}}


@pytest.mark.parametrize(
    ("log", "is_fatal"),
    [
        ([SCRIBED, {"message_type": "commit_throttled", "error": "Too soon"}], False),
        ([RATE_LIMITED, SCRIBED], False),
        ([SCRIBED, RATE_LIMITED], True),
        ([{"message_type": "queue_overflow", "error": "Full"}, SCRIBED], True),
        ([OPENAI_ERROR, completed("a")], False),
        ([completed("a"), OPENAI_ERROR], True),
        ([completed("a"), {"type": "error", "error": {"code": "input_audio_buffer_commit_empty"}}], False),
        ([{"type": "error", "error": {"message": "Bad update"}}, {"type": "transcription.done", "text": "a"}], False),
        ([GLADIA, {"type": "translation", "error": {"message": "No such language"}}], False),
        (
            [
                {"state": "listening"},
                {"results": [{"final": True, "alternatives": [{"transcript": "a"}]}]},
                {"error": "No speech detected for 30s."},
            ],
            False,
        ),
        ([tokens("a"), {"tokens": [], "error_code": 503, "error_message": "Cannot continue"}], True),
    ],
)
def test_only_a_fatal_error_refuses_a_log(log, is_fatal, turns):
    with (
        pytest.raises(InputError, match="failed request")
        if is_fatal
        else pytest.warns(AsrscoreWarning, match="not fatal")
    ):
        assert turns(*log) == "a"


@pytest.mark.filterwarnings("ignore::asrscore.errors.AsrscoreWarning")
@pytest.mark.parametrize("name", DIARIZED)
def test_a_mistyped_message_is_read_or_refused(name):
    log = DIARIZED[name]
    for number, message in enumerate(log):
        for key, other in itertools.product(message, (None, 7, "x", [], [{}], {})):
            source = Source("talk.json", "predictions")
            vars(source)["text"] = as_lines([*log[:number], message | {key: other}, *log[number + 1 :]])
            with contextlib.suppress(InputError):
                read_json(source)
