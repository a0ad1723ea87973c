"""The figures of small logs are worked out by hand. Drawn logs are held against the definitions, written out slowly."""

import json
import pickle
import random
from itertools import pairwise

import evaluate
import numpy as np
import pytest

import asrscore

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def timed(text, start=1.0, each=0.5):
    return [
        {"words": word, "start_time": start + n * each, "end_time": start + (n + 1) * each}
        for n, word in enumerate(text.split())
    ]


def log(*updates):
    """Each update is a time and a text, and a final one ends in "!"."""
    return [{"time": time, "text": text.removesuffix("!"), "final": text.endswith("!")} for time, text in updates]


def measure(references, predictions, normalizer="en", **options):
    scores = asrscore.score(references=references, predictions=predictions, normalizer=normalizer, **options)
    return scores.measure("streaming")


def latencies(result, suffix="p50"):
    return [result.get(f"{name}_{suffix}") for name in ("time_to_first_word", "time_to_final", "word_latency")]


# "book" ends at 1.5, "a" at 2, "red" at 2.5 and "car" at 3.
REFERENCE = timed("book a red car")
REVISED = log((1.6, "look"), (2.2, "look a"), (2.7, "book a bed"), (3.1, "book a red car"), (3.8, "book a red car!"))


def test_revisions():
    result = measure([REFERENCE], [REVISED])
    assert result["erasure"] == 3 / 4  # "look a", and then "bed".
    # The words stand from 2.7, 2.7, 3.1 and 3.1, which is 1.2, 0.7, 0.6 and 0.1 after their ends.
    assert latencies(result) == pytest.approx([0.6, 0.8, 0.65])
    assert result["word_latency_p95"] == pytest.approx(0.7 + 0.85 * 0.5)


def test_messages_out_of_order():
    assert measure([REFERENCE], [REVISED[::-1]]) == measure([REFERENCE], [REVISED])


def test_several_finals():
    updates = log((1.7, "book"), (2.4, "book a read"), (2.6, "book a!"), (2.9, "red"), (3.5, "red car!"))
    result = measure([REFERENCE], [updates])
    assert result["erasure"] == 1 / 4
    assert latencies(result) == pytest.approx([0.7, 0.5, 0.4])  # The words take 0.2, 0.4, 0.4 and 0.5.


def test_a_word_that_goes_and_comes_back_counts_from_its_return():
    result = measure([timed("yes")], [log((1.6, "yes"), (1.8, ""), (2.0, "yes"), (2.5, "yes!"))])
    assert (result["erasure"], result["word_latency_p50"]) == (1, 0.5)


def test_a_wrong_word_has_no_latency_but_holds_up_those_after_it():
    result = measure([timed("book car")], [log((2.1, "look car"), (2.6, "took car"), (3.0, "took car!"))])
    assert latencies(result, "p95") == pytest.approx([1.1, 1.0, 0.6])


def test_an_empty_result():
    result = measure([REFERENCE, REFERENCE, REFERENCE], [REVISED, log((1.2, ""), (3.4, "!")), []])
    assert result["erasure"] == 3 / 4
    assert latencies(result) == pytest.approx([0.6, 0.6, 0.65])
    assert "time_to_first_word leaves out 2 of 3 rows" in result["notes"][0]
    assert "time_to_final leaves out 1 of 3 rows" in result["notes"][1]


def test_words_that_end_in_nothing_are_taken_back():
    result = measure([REFERENCE], [log((1.5, "look at"), (3.5, "!"))])
    assert (result["erasure"], latencies(result)) == (2, [0.5, 0.5, None])


@pytest.mark.parametrize(
    ("normalizer", "partial", "final", "erased"),
    [
        ("en", "well yes", "Well, yes.", 0),
        ("none", "well yes", "Well, yes.", 2),
        ("en", "it is twenty five dollars", "It is $25.", 0),
        ("en", "it is 25", "it is twenty five", 0),
        ("en", "it is 25", "it is twenty nine", 1),
        ("en", "um so", "so", 0),
        ("en", "a tick", "a ticket", 1),
        ("fr", "j'ai vingt et un ans", "J’ai 21 ans.", 0),
        ("zh", "今天天汽", "今天天气很好。", 1),
        ("zh", "今天", "今天天气很好。", 0),
    ],
)
def test_erasure_is_counted_after_normalization(normalizer, partial, final, erased):
    updates = [{"text": partial, "final": False}, {"text": final, "final": True}]
    (line,) = measure([final], [updates], normalizer)["tables"][0]["lines"]
    assert line["taken_back"] == erased


def test_formatting_does_not_delay_a_word():
    updates = log((1.6, "it"), (2.1, "it is"), (2.6, "it is twenty"), (3.1, "it is twenty five"), (5, "It is 25.!"))
    assert measure([timed("it is twenty five")], [updates])["word_latency_p50"] == pytest.approx(0.1)


def test_noise_is_neither_a_first_word_nor_speech():
    reference = [{"words": "[noise]", "start_time": 0, "end_time": 1}, *REFERENCE]
    assert latencies(measure([reference], [log((0.5, "[BLANK_AUDIO]")) + REVISED])) == pytest.approx([0.6, 0.8, 0.65])


def test_each_latency_needs_only_its_own_times():
    untimed = [{"text": update["text"], "final": update["final"]} for update in REVISED]
    whole = [{"words": "book a red car", "start_time": 1, "end_time": 3}]
    for reference, updates, expected, lack in [
        (REFERENCE, untimed, [None, None, None], "no times of arrival"),
        ("book a red car", REVISED, [None, None, None], "do not say when speech starts and ends"),
        (whole, REVISED, [0.6, 0.8, None], "do not say when each word ends"),
    ]:
        result = measure([reference], [updates])
        assert (result["erasure"], latencies(result)) == (0.75, expected)
        assert lack in result["notes"][0]


def test_a_few_timed_words_do_not_stand_for_all():
    whole = [{"words": "book a red car", "start_time": 1, "end_time": 3}]
    assert "word_latency_p50" not in measure([whole, timed("yes")], [REVISED, log((2, "yes!"))])


def test_clock_times():
    def clock(seconds):
        return f"2025-10-02T13:18:{seconds:06.3f}Z"

    updates = [update | {"time": clock(10 + update["time"])} for update in REVISED]
    without_zero = measure([REFERENCE], [updates])
    assert latencies(without_zero) == [None, None, None]
    assert "audio_started_at" in without_zero["notes"][0]
    with_zero = [updates[0] | {"audio_started_at": clock(10)}, *updates[1:]]
    assert latencies(measure([REFERENCE], [with_zero])) == pytest.approx([0.6, 0.8, 0.65])
    own_times = [*updates[:-1], updates[-1] | {"startedAt": clock(11.1), "endedAt": clock(13.2)}]
    result = measure(["book a red car"], [own_times])
    assert latencies(result) == [0.5, 0.6, None]
    assert "the recognizer's own times" in result["notes"][0]


@pytest.mark.parametrize(
    ("reference", "factor", "message"),
    [
        (REFERENCE, 1000, "speech ends at 3, but words arrive at 3800"),
        (timed("book a red car", 1000, 500), 1, "cannot be seconds"),
        (timed("book a red car", 1000, 500), 1000, "cannot be seconds"),
        (REFERENCE, 0.1, "arrive before they are spoken"),
        (timed("book a red car", 600), 1, "arrive before they are spoken"),
    ],
)
def test_times_in_other_units_are_refused(reference, factor, message):
    updates = [update | {"time": factor * update["time"]} for update in REVISED]
    with pytest.raises(asrscore.InputError, match=f"call7: .*{message}"):
        measure([reference], [updates], ids=["call7"])


def test_a_stream_that_broke_off_is_scored():
    assert latencies(measure([timed("so " * 400)], [log((2.5, "so so!"))]))[0] == 1.5


def test_other_bad_input_names_its_place():
    with pytest.raises(asrscore.InputError, match="streaming needs a log"):
        measure(["yes"], ["yes"])
    with pytest.raises(asrscore.InputError, match="row 1: this prediction is no log"):
        measure(["yes", "no"], [log((1, "yes!")), "no"])
    with pytest.raises(asrscore.InputError, match="row 0: update 1: it has no time"):
        measure(["yes"], [log((1, "ye"), (None, "yes!"))])
    with pytest.raises(asrscore.InputError, match="predictions, row 0: update 1: time must be seconds"):
        measure(["yes"], [log((1, "ye"), ("soon", "yes!"))])


def test_the_module_gathers_rows():
    module = evaluate.load(asrscore.path("streaming"), "en")
    module.add(reference=REFERENCE, prediction=REVISED)
    module.add(reference=timed("yes"), prediction=log((2.5, "yes!")))
    result = pickle.loads(pickle.dumps(module)).compute()
    assert (result["erasure"], result["time_to_final_p50"]) == pytest.approx((3 / 5, 0.9))


def test_drawn_logs_follow_the_definitions():
    draw = random.Random(0)
    for _ in range(300):
        updates, screens, finals, shown = [], [[]], [], []
        for step in range(draw.randint(1, 12)):
            shown = shown[: draw.randint(len(shown) // 2, len(shown))] + draw.choices(["a", "b", "ab"], k=step % 3)
            updates.append({"time": 10 + step, "text": " ".join(shown), "final": draw.random() < 0.3})
            screens.append(finals + shown)
            if updates[-1]["final"]:
                finals, shown = screens[-1], []
        updates[-1]["final"] = True
        words = screens[-1]
        if not words:
            continue
        erased = sum(old[:k] != new[:k] for old, new in pairwise(screens) for k in range(1, len(old) + 1))
        changed = [max(n for n, own in enumerate(screens) if own[:k] != words[:k]) for k in range(1, len(words) + 1)]
        delays = [10 + update - (1 + 0.5 * k) for k, update in enumerate(changed, 1)]
        result = measure([timed(" ".join(words))], [updates], "none")
        assert result["erasure"] == erased / len(words)
        assert [result["word_latency_p50"], result["word_latency_p95"]] == pytest.approx(
            np.percentile(delays, [50, 95])
        )


def test_a_final_that_settles_only_the_start_takes_nothing_back(tmp_path):
    def message(time, final, partial):
        words = [(word, True) for word in final.split()] + [(word, False) for word in partial.split()]
        tokens = [{"text": f" {word}", "is_final": is_final} for word, is_final in words]
        return {"received_at": time, "tokens": tokens, "final_audio_proc_ms": 0, "total_audio_proc_ms": 0}

    messages = [message(2.1, "", "book a"), message(2.7, "book", "a red"), message(3.3, "a", "red car")]
    (tmp_path / "soniox.json").write_text(json.dumps([*messages, message(4, "red car", "")]))
    (tmp_path / "reference.json").write_text(json.dumps(REFERENCE))
    scores = asrscore.score_files(references=tmp_path / "reference.json", predictions=tmp_path / "soniox.json")
    result = scores.measure("streaming")
    # The words take 0.6, 0.1, 0.2 and 0.3.
    assert (result["erasure"], latencies(result)) == (0, pytest.approx([1.1, 1, 0.25]))


def in_files(tmp_path, name, reference, updates):
    (tmp_path / name).write_text("\n".join(own if isinstance(own, str) else json.dumps(own) for own in reference))
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, updates)))
    scores = asrscore.score_files(references=tmp_path / name, predictions=tmp_path / "log.jsonl", normalizer="en")
    return scores.measure("streaming")


def test_timed_silence_is_no_speech(tmp_path):
    words = enumerate(["<sil>", "um", "book", "a", "red", "car", "[noise]"])
    result = in_files(tmp_path, "a.ctm", [f"a 1 {n / 2} 0.5 {word}" for n, word in words], REVISED)
    assert latencies(result) == pytest.approx([0.6, 0.8, 0.65])


@pytest.mark.parametrize("names", [("start", "end"), ("speech_start", "speech_end")])
def test_numbered_utterances_are_no_segments_of_one_recording(tmp_path, names):
    references = [{"id": n, "text": "go on", names[0]: n / 2, names[1]: 2} for n in (1, 2)]
    lines = ({"t": 1.5, "text": "go", "final": False}, {"t": 3, "text": "go on", "final": True})
    result = in_files(tmp_path, "a.jsonl", references, [{"id": n, **line} for n in (1, 2) for line in lines])
    assert latencies(result) == [0.75, 1, None]


@pytest.mark.parametrize("name", ["end", "speech_end", "ended_at"])
def test_an_end_alone_gives_the_time_to_the_final_result(tmp_path, name):
    lines = [{"id": "a", "t": 1.5, "text": "go", "final": False}, {"id": "a", "t": 3, "text": "go on", "final": True}]
    result = in_files(tmp_path, "a.jsonl", [{"id": "a", "text": "go on", name: 2}], lines)
    assert latencies(result) == [None, 1, None]
    with pytest.raises(asrscore.InputError, match="before they are spoken"):
        in_files(tmp_path, "a.jsonl", [{"id": "a", "text": "go on", name: 2000}], lines)


def test_a_cell_may_hold_a_log(tmp_path):
    updates = [{"time": own["time"], "text": own["text"], "is_final": own["final"]} for own in REVISED]
    (tmp_path / "pairs.jsonl").write_text(f"{json.dumps({'reference': REFERENCE, 'prediction': updates})}\n" * 2)
    assert latencies(asrscore.score_files(tmp_path / "pairs.jsonl").measure("streaming")) == [
        0.6,
        0.8,
        pytest.approx(0.65),
    ]


def test_a_script_without_spaces_needs_no_language():
    text = "今天天气很好我们一起去公园散步吧"
    assert measure([text], [log((1, text[:2]), (2, text[:5]), (3, f"{text}!"))], "basic")["erasure"] == 0


def test_case_and_marks_never_change_erasure():
    finals = "it is 5 million dollars", "It is $5 million."
    assert len({measure(finals[:1], [log((1, "it is $5"), (2, f"{own}!"))])["erasure"] for own in finals}) == 1


def test_a_stream_that_ends_on_a_partial_has_no_time_to_final():
    assert latencies(measure([REFERENCE], [log((1.6, "book!"), (3.5, "a red car"))]))[:2] == [0.6, None]


@pytest.mark.parametrize("bound", ["start_time", "end_time"])
def test_milliseconds_are_refused_with_one_bound_of_speech(bound):
    with pytest.raises(asrscore.InputError, match="time_ms"):
        measure([[{"words": "go on", bound: 1}]], [log((1900, "go on!"))])


def test_one_stream_in_other_units_is_refused():
    tiny = [update | {"time": update["time"] / 1000} for update in REVISED]
    with pytest.raises(asrscore.InputError, match="row 2: most words arrive before"):
        measure([REFERENCE] * 3, [REVISED, REVISED, tiny])


def test_a_last_word_without_times_ends_with_its_segment(tmp_path):
    words = [{"word": "book", "start": 1, "end": 1.5}, {"word": "a", "start": 1.5, "end": 2}, {"word": "car"}]
    updates = log((1.6, "book"), (3.5, "book a car!"))
    result = {"text": "book a car", "segments": [{"text": "book a car", "start": 0.8, "end": 3, "words": words}]}
    assert latencies(in_files(tmp_path, "a.json", [result], updates))[:2] == [0.6, 0.5]
    without_end = {"text": "book a car", "words": words}
    assert latencies(in_files(tmp_path, "a.json", [without_end], updates))[:2] == [0.6, None]
