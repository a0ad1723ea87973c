"""Queries that find transcripts in any JSON, and the refusals that offer one."""

import ast
import contextlib
import json
import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore import InputError
from asrscore.metrics.readers.json_files import read_json
from asrscore.metrics.readers.source import Source

TURNS = [
    ("ann", 1.0, 3.0, "the boat is ready"),
    ("bob", 24.5, 26.0, "we leave at dawn"),
    ("ann", 50.0, 51.0, "all set"),
]
TEXTS = [text for *_, text in TURNS]
SPOKEN = " ".join(TEXTS)
BY_ID = {f"u{number}": text for number, text in enumerate(TEXTS)}
PERFECT = (0, 10)


def words(turn):
    who, start, _, text = turn
    return [(who, start + n / 2, start + n / 2 + 0.4, word) for n, word in enumerate(text.split())]


WORDS = [word for turn in TURNS for word in words(turn)]


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def vendor(text):
    return {"results": {"channels": [{"alternatives": [{"transcript": text, "words": []}]}]}}


@pytest.fixture
def recording(save):
    """A folder with the reference of one recording, with its speakers and times."""
    cues = (f"00:{start:06.3f} --> 00:{end:06.3f}\n<v {who}>{text}\n\n" for who, start, end, text in TURNS)
    return save("references/talk.vtt", "WEBVTT\n\n" + "".join(cues)).parent


@pytest.fixture
def utterances(save):
    """References with ids, in another order than any predictions."""
    return save("references.json", dict(reversed(BY_ID.items())))


@pytest.fixture
def offered(cli):
    """The flags that a refusal offers first."""
    flags = re.compile(r"say[^:]*: (--\w+-query .*?)(?: \(or, |$)")
    return lambda *arguments: flags.search(cli("score", *arguments).err.strip())[1]


NESTED_TIMES = [{"speaker": s, "at": {"start": a, "end": b}, "said": t} for s, a, b, t in TURNS]
WITH_SPEAKERS = {
    "segments": {"cues": [{"who": s, "from": a, "to": b, "body": t} for s, a, b, t in TURNS]},
    "milliseconds": {"out": [{"spk": s, "bg": a * 1000, "ed": b * 1000, "msg": t} for s, a, b, t in TURNS]},
    "out of order": [{"Speaker": s, "Start": f"{a}s", "End": f"{b}s", "Content": t} for s, a, b, t in TURNS[::-1]],
    "words": {"words": [{"name": t, "time": str(a), "duration": "0.4", "speaker": s} for s, a, _, t in WORDS]},
    "numbered": {"blocks": [{"id": f"b{a}", "text": t, "speaker": s, "start": a, "end": b} for s, a, b, t in TURNS]},
    "words by speaker": [
        {"participant": {"name": who}, "words": [{"w": t, "start": a, "end": b} for s, a, b, t in WORDS if s == who]}
        for who in ("ann", "bob")
    ],
    "beside a summary": {
        "summary": {"text": SPOKEN * 3},
        "topics": [{"text": "boats"}],
        "full": {"text": SPOKEN},
        'it\'s "$HOME"': [{"the text": t, "speaker": {"label": s}, "t0": a, "t1": b} for s, a, b, t in TURNS],
    },
    "a model's answer": {"choices": [{"content": f"```json\n{json.dumps(NESTED_TIMES)}\n```"}]},
}


@pytest.mark.parametrize("name", WITH_SPEAKERS)
def test_the_offered_query_keeps_speakers_and_times(name, save, recording, offered, advised, cli):
    files = "--references", recording, "--predictions", save("predictions/talk.json", WITH_SPEAKERS[name]).parent
    flags = offered(*files)
    assert advised(flags, *files) == PERFECT
    done = cli("score", *files, *shlex.split(flags), "--metrics", "cpwer", "tcpwer")
    assert len(re.findall(r"(?m)^t?cpwer +0\.00%", done.out)) == 2, done.out + done.err


TIMED = [{"start": a, "end": b, "text": text} for _, a, b, text in TURNS]
DOCUMENTS = {
    "beside an empty text": {"transcript": "", "utterances": TIMED},
    "beside an address": {"transcript": "https://example.org/the.json", "utterances": TIMED},
    "beside a status": {"transcription": "completed", "items": TIMED},
    "beside a title": {"text": "Episode 12", "segments": [{"start": a, "end": b, "body": t} for _, a, b, t in TURNS]},
    "thoughts": {"candidates": [{"content": {"parts": [{"text": "Let me see.", "thought": True}, {"text": SPOKEN}]}}]},
    "reasoning": {"choices": [{"message": {"reasoning_content": SPOKEN * 2, "content": SPOKEN}}]},
    "only the last is marked": lines([{"text": "the"}, {"text": SPOKEN, "is_final": True}]),
    "final twice": lines(
        [{"text": "the", "type": "PARTIAL_TRANSCRIPTION"}]
        + [{"is_final": True, "text": SPOKEN, "type": f"FINAL_{kind}"} for kind in ("TRANSCRIPTION", "UNDERSTANDING")]
    ),
    "numbered hypotheses": {"hypotheses": [{"id": 1, "text": SPOKEN}, {"id": 2, "text": SPOKEN + " now"}]},
    "one field": {"output": SPOKEN, "model": "tiny", "took": 2},
    "unusual names": {"heard": SPOKEN, "by": "tiny"},
    "not columns": {"transcript": {"text": SPOKEN, "language": "en"}},
    "parts": {"job": {"parts": [{"said": text} for text in TEXTS]}},
    "a wrapped result": {"took": 2, "answer": vendor(SPOKEN)},
    "alternatives": {"nbest": [{"text": SPOKEN}, {"text": "the goat"}]},
    "ranked": {"guesses": [{"text": SPOKEN, "confidence": 0.9}, {"text": SPOKEN + " now", "confidence": 0.1}]},
    "records": {"entries": [[start, end, text] for _, start, end, text in WORDS]},
    "pieces": {"tokens": [{"value": piece} for *_, t in WORDS for piece in (f" {t[:2]}", t[2:]) if piece]},
    "events": {
        "pens": [{}],
        "events": [
            {"tStartMs": 0, "id": 1},
            *({"tStartMs": a * 1000, "segs": [{"utf8": text}, {"utf8": "\n"}]} for _, a, _, text in TURNS),
        ],
    },
    "a stream": lines({"text": t[:size], "is_partial": size < 7} for t in TEXTS for size in (3, 6, 99)),
    "a stream of kinds": lines(
        {"header": {"name": kind}, "payload": {"result": t[:size]}}
        for t in TEXTS
        for kind, size in (("Changed", 3), ("Changed", 6), ("SentenceEnd", 99))
    ),
    "regions": {
        "result": [
            {"value": {"start": a, "end": b, "channel": 0, **value}}
            for s, a, b, text in TURNS[::-1]
            for value in ({"labels": [s]}, {"text": [text]})
        ]
    },
    "like Whisper": {"segments": [{"start": a, "end": b, "content": text} for _, a, b, text in TURNS]},
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_the_offered_query_finds_one_recording(name, save, recording, offered, advised):
    path = save("predictions/talk.json", DOCUMENTS[name])
    for files in ((recording, path.parent), (recording / "talk.vtt", path)):
        flags = "--references", files[0], "--predictions", files[1]
        assert advised(offered(*flags), *flags) == PERFECT


TABLES = {
    "timed rows": {"results": [{"id": key, "start": 0, "out": text} for key, text in BY_ID.items()]},
    "beside addresses": lines(
        {"id": k, "transcript": f"{k}.vtt", "parts": [{"start": 0, "end": 2, "text": t}]} for k, t in BY_ID.items()
    ),
    "a map under a key": {"model": "m", "files": 3, "results": {key: {"text": t} for key, t in BY_ID.items()}},
    "a map of nested rows": {"utts": {key: {"best": {"rec_text": t}, "score": 1} for key, t in BY_ID.items()}},
    "an unusual column": [{"clip": key, "heard": text} for key, text in BY_ID.items()],
    "nested lines": lines({"id": key, "text": {"raw": text}} for key, text in BY_ID.items()),
    "wrapped results": lines({"clip": key, "response": vendor(text)} for key, text in BY_ID.items()),
    "chats": lines({"audios": [f"{k}.wav"], "ask": "Write it down.", "response": t} for k, t in BY_ID.items()),
    "tasks": [
        {"id": n, "data": {"audio": f"/a/{key}.wav"}, "annotations": [{"result": [{"value": {"text": [text]}}]}]}
        for n, (key, text) in enumerate(BY_ID.items())
    ],
}


@pytest.mark.parametrize("name", TABLES)
def test_the_offered_query_keeps_ids(name, save, utterances, offered, advised):
    files = "--references", save("a.json", TABLES[name]), "--predictions", utterances
    assert advised(offered(*files), *files) == PERFECT


CLIPS = [{"id": key} | segment for key, segment in zip(BY_ID, TIMED, strict=True)]


@pytest.mark.parametrize("query", [(), ("--prediction-query", "clips[].text")])
def test_timed_rows_keep_their_ids(query, save, sides, utterances):
    rows = sides(utterances, save("a.json", {"clips": CLIPS}), *query)
    assert rows.predictions == rows.references


def test_timed_items_with_ids_are_also_offered_as_segments(save, recording, advised):
    path = save("talk.json", {"all": [{"id": c["id"], "start": c["start"], "out": c["text"]} for c in CLIPS]})
    files = "--references", recording / "talk.vtt", "--predictions", path
    assert advised("--prediction-query \"join(' ', all[].out)\"", *files) == PERFECT


def test_a_text_is_read_beside_its_own_segments_or_when_it_is_named(save, sides):
    references = save("a.txt", "a")
    assert sides(references, save("a.json", {"transcript": SPOKEN.title(), "items": TIMED})).predictions[0]
    path = save("a.json", {"transcript": "25", "items": [{"start": 0, "text": "twenty five"}]})
    with pytest.raises(InputError, match="name it with --prediction-column"):
        sides(references, path)
    assert sides(references, path, "--prediction-column", "transcript").predictions == ["25"]


@pytest.mark.parametrize("content", [TEXTS, [{"text": text} for text in TEXTS], {"hypotheses": CLIPS}])
def test_a_list_may_be_one_document(content, save, sides):
    rows = sides(save("a.txt", SPOKEN), save("a.json", content), "--prediction-format", "document")
    assert rows.predictions == [SPOKEN]


def test_rows_with_ids_beside_one_line_are_offered_as_a_document(save, advised):
    path = save("a.json", {"hypotheses": [{"id": key, "text": text} for key, text in BY_ID.items()]})
    files = "--references", save("a.txt", SPOKEN), "--predictions", path
    assert advised("--reference-format document --prediction-format document", *files) == PERFECT


def test_pythons_repr_is_named_with_a_cure(save, sides):
    references, printed = save("a.txt", "a"), repr({"text": SPOKEN, "language": None})
    with pytest.raises(InputError, match=r"as Python prints it.*json\.dumps\(ast\.literal_eval\(text\)\)"):
        sides(references, save("a.json", printed))
    assert sides(references, save("a.json", json.dumps(ast.literal_eval(printed)))).predictions == [SPOKEN]


@pytest.mark.parametrize("shape", [list, lambda s: {"segments": s}, lambda s: [one | {"conf": 1} for one in s]])
def test_milliseconds_are_not_taken_for_seconds(shape, save, recording, cli):
    segments = [{"start": int(a * 1000), "end": int(b * 1000), "speaker": s, "text": t} for s, a, b, t in TURNS]
    files = "--references", recording / "talk.vtt", "--predictions", save("talk.json", shape(segments))
    done = cli("score", *files, "--metrics", "tcpwer")
    assert re.search(r"(?mi)^tcpwer +0\.00%", done.out), done.out + done.err


def test_times_of_another_unit_give_no_tcpwer(save, recording, cli):
    segments = [{"start": a * 16000, "end": b * 16000, "speaker": s, "text": t} for s, a, b, t in TURNS]
    files = "--references", recording / "talk.vtt", "--predictions", save("talk.json", segments)
    assert (cli("score", *files).status, cli("score", *files, "--metrics", "tcpwer").status) == (0, 2)


def test_a_file_of_pairs_is_offered_a_query_for_each_side(save, offered, advised):
    path = save("a.jsonl", lines({"id": k, "gold": {"said": t}, "asr": {"said": t + " no"}} for k, t in BY_ID.items()))
    assert advised(offered(path), path) == (3, 10)


def test_a_map_whose_ids_look_like_fields_is_read_as_it_stands(save, sides):
    path = save("a.json", {"title": "the boat", "body": "we leave"})
    with pytest.raises(InputError, match="--reference-query @"):
        sides(path, path)
    assert sides(path, path, "--reference-query", "@", "--prediction-query", "@").ids == ["title", "body"]


@pytest.mark.parametrize(
    "content",
    [
        {"detail": "The key is not valid"},
        {"detail": [{"loc": ["body", "file"], "msg": "The field is required"}]},
        {"message": "Too many requests for now"},
        {"statusCode": 502, "body": "The gateway is down"},
        {"success": False, "data": "The audio is too long"},
        {"status": "failed", "output": "The audio is too long"},
        {"result_url": "https://example.org/1", "hint": "Fetch it within a day"},
        {"data": {"error": {"text": "The audio is too long"}}},
    ],
)
def test_no_query_is_offered_for_a_saved_error(content, save, sides):
    with pytest.raises(InputError) as refusal:
        sides(save("a.txt", "hello"), save("a.json", content))
    assert not re.search("-query [^.]", str(refusal.value))


def test_no_query_is_offered_for_a_bad_row_of_a_known_shape(save, sides, utterances):
    rows = [{"id": key, "text": None if key == "u1" else text, "other": text} for key, text in BY_ID.items()]
    with pytest.raises(InputError, match=r'item 2: .* is ""\.$'):
        sides(utterances, save("a.json", rows))


ROWS = [{"id": key, "accent": "a", "out": {"said": text}} for key, text in BY_ID.items()]


@pytest.mark.parametrize(
    ("content", "query"),
    [
        (lines(ROWS), "out.said"),
        (lines(ROWS), "[].out.said"),
        (lines(ROWS), "{id: id, text: out.said}"),
        (ROWS, "out.said"),
        ({"run": ROWS}, "run[].{text: out.said}"),
        ({"run": BY_ID}, "run"),
        ({"run": {row["id"]: row["out"] for row in ROWS}}, "run.*.said"),
        (lines({"id": key, "answer": vendor(text)} for key, text in BY_ID.items()), "answer"),
        (lines({"id": k, "w": [{"t": t, "s": 1}]} for k, t in BY_ID.items()), "w[].{text: t, speaker: s}"),
    ],
)
def test_rows_keep_their_ids(content, query, save, sides, utterances):
    rows = sides(utterances, save("a.jsonl", content), "--prediction-query", query)
    assert rows.predictions == rows.references == TEXTS[::-1]


@pytest.mark.parametrize("query", ["out.said", "[].out.said"])
def test_json_lines_may_be_one_line(query, save, sides):
    assert (
        sides(save("a.txt", "a"), save("a.jsonl", lines(ROWS[:1])), "--prediction-query", query).predictions
        == TEXTS[:1]
    )


def test_a_list_of_texts_is_rows(save, sides):
    files = save("a.txt", "a\nb\nc\n"), save("a.json", {"all": [{"said": text} for text in TEXTS]})
    assert sides(*files, "--prediction-query", "all[].said").predictions == TEXTS


def test_marks_and_unspaced_words_get_no_space(save, sides):
    path = save("a.json", [{"w": word, "s": "a"} for word in ("今天", "很好", "。", "ok", ",", "go")])
    rows = sides(save("a.txt", "a"), path, "--prediction-query", "[].{text: w, speaker: s}")
    assert rows.predictions == ["今天很好。 ok, go"]


def test_an_empty_list_in_the_file_is_silence(save, sides, recording):
    folder = save("predictions/talk.json", {"cues": []}).parent
    assert sides(recording, folder, "--prediction-query", "cues[].{text: body, start: from}").predictions == [""]


def test_pairs_take_a_query_for_either_side_or_both(save):
    path = save("a.jsonl", lines(row | {"reference": "we leave"} for row in ROWS))
    for reference in (None, "reference"):
        scores = asrscore.score_files(path, reference_query=reference, prediction_query="out.said")
        assert scores.wer == asrscore.score(references=["we leave"] * 3, predictions=TEXTS).wer


def test_pairs_are_joined_by_their_ids(save, pairs):
    path = save("a.json", {"gold": BY_ID, "heard": dict(reversed(BY_ID.items()))})
    assert pairs(path, "--reference-query", "gold", "--prediction-query", "heard").predictions == TEXTS


@pytest.mark.parametrize(
    ("content", "queries", "cause"),
    [
        ([{"text": "the boat", "out": "a"}], ["--reference-query", "text"], "both sides were read from one field"),
        ({"a": TEXTS, "b": TEXTS[1:]}, ["--reference-query", "a", "--prediction-query", "b"], "3 references .* 2 pred"),
    ],
)
def test_pairs_that_do_not_pair_are_refused(content, queries, cause, save, pairs):
    with pytest.raises(InputError, match=cause):
        pairs(save("a.json", content), *queries)


GAPPED = {
    "n": 3,
    "rows": [{"t": "the boat is ready", "a": 1000, "b": 3000}, {"a": 3000}, {"t": "go", "a": 4000, "b": 4400}],
}


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("$.rows", "not JMESPath, at character 1"),
        ("rows[", "not JMESPath"),
        ("nope(rows)", "Unknown function"),
        ("rows[::0]", "cannot be run"),
        ("(" * 2000, "nested too deeply"),
        ("row", "finds nothing"),
        ("rows[].text", "finds nothing"),
        ("rows[?t == 'x'].t", "finds nothing"),
        ("join(' ', rows[?x].t)", "finds nothing"),
        ("join(' ', row)", "null in place of array"),
        ("n", "no transcript, but 3"),
        ("rows[].a", "no transcript, but 1000"),
        ("rows", "no transcript, but {'t'"),
        ("rows[].t", "nothing in 1 of 3 items, first in item 2"),
        ("join(' ', rows[].t)", "nothing in 1 of 3 items"),
        ("rows[].{id: a, text: t}", "item 2: .* no text here"),
        ("rows[].{text: t, start_ms: a}", "segment 2: .* null in place of a text"),
        ("rows[?t].{text: t, start: a, end: b}", "cannot be seconds"),
        ("{id: n, text: rows[?t].t}", "several texts for one row"),
    ],
)
def test_a_query_that_finds_no_transcripts_is_refused(query, cause, save, sides):
    with pytest.raises(InputError, match=cause):
        sides(save("a.txt", "a"), save("a.json", GAPPED), "--prediction-query", query)


@pytest.mark.parametrize(
    ("query", "texts"),
    [
        ("rows[?t].t", ["the boat is ready", "go"]),
        ("rows[].not_null(t, '')", ["the boat is ready", "", "go"]),
        ("rows[?t].{text: t, start_ms: a, end_ms: b}", ["the boat is ready go"]),
        ("{id: n, text: join(' ', rows[?t].t)}", ["the boat is ready go"]),
        ("{id: n, nbest: rows[?t].t}", ["the boat is ready"]),
    ],
)
def test_the_cures_for_those_queries_work(query, texts, save, sides):
    files = save("a.txt", "a\n" * len(texts)), save("a.json", GAPPED)
    assert sides(*files, "--prediction-query", query).predictions == texts


@pytest.mark.parametrize("query", ["said", "message", "parts[].said", "join(' ', words)"])
def test_a_query_does_not_hide_a_failed_request(query, save, sides):
    path = save("a.json", {"status": "error", "message": "No quota", "said": "", "parts": []})
    with pytest.raises(InputError, match="failed request"):
        sides(save("a.txt", "a"), path, "--prediction-query", query)


def test_a_query_is_only_for_json(save, sides, utterances):
    with pytest.raises(InputError, match="read as csv, and --prediction-query is only for JSON"):
        sides(utterances, save("a.csv", "id,text\nu1,a\n"), "--prediction-query", "text")
    flags = "--reference-query", "@", "--utt2spk", save("utt2spk", "u0 a\nu1 b\nu2 a\n")
    assert sides(utterances, utterances, *flags).metadata["speaker"] == ["a", "b", "a"]


def test_every_command_takes_queries(save, cli, tmp_path):
    gold, one, other = (save(f"{name}.json", {"run": ROWS}) for name in ("gold", "one", "other"))
    predictions, references = ("--prediction-query", "run[].out.said"), ("--reference-query", "run[].out.said")
    save("set/test.jsonl", lines({"id": key, "text": text} for key, text in BY_ID.items()))
    dataset = "score", "--dataset", tmp_path / "set", "--split", "test", "--predictions", one
    for command in (
        ("compare", one, other, "--references", gold, *references),
        ("table", one, other, "--references", gold, *references),
        ("benchmark", "custom", "--data", gold, "--predictions", one, *references),
        dataset,
    ):
        done = cli(*command, *predictions)
        assert (done.status, "0.00" in done.out) == (0, True), done.err
    assert "--reference-column" in cli(*dataset, *references).err
    assert "--prediction-column" in cli(*dataset[:-2], *predictions).err
    assert "not for --model" in cli("benchmark", "custom", "--data", gold, "--model", "a:b", *predictions).err


KEYS = st.sampled_from(
    ["text", "id", "start", "end", "speaker", "words", "w", "ref", "hyp", "u1", "u2", "", "is_final"]
)
ANY_JSON = st.recursive(
    st.sampled_from([None, True, False, 0, 2.5, 10**400, float("nan"), "", "a.wav", "we leave", '{"w": "a b"}']),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@pytest.mark.filterwarnings("ignore::asrscore.errors.AsrscoreWarning")
@given(
    ANY_JSON, st.sampled_from(["predictions", "pairs"]), st.sampled_from(["@", "*", "[]", "w", "[].w", "*.w", "[@]"])
)
def test_any_json_is_read_or_refused_and_an_offered_query_reads_it(value, role, query):
    def read(**queries):
        source = Source("talk.json", role, queries=queries)
        vars(source)["text"] = json.dumps(value)
        return read_json(source)

    with contextlib.suppress(InputError):
        read(prediction=query)
    try:
        read()
    except InputError as error:
        if flags := shlex.split(str(error).partition(", say: ")[2].partition(" (or, ")[0]):
            assert read(**{flag.split("-")[2]: own for flag, own in zip(flags[::2], flags[1::2], strict=True)})
