"""Streaming logs, in every format of tables."""

import csv
import io
import json
from datetime import datetime

import pytest

from asrscore import AsrscoreWarning, InputError
from asrscore.metrics.corpus.streams import from_log
from asrscore.metrics.corpus.transcript import Segment, TimedWord, Update

# 2001-09-09T01:46:40Z.
CLOCK = 1_000_000_000
LOG = [
    {"id": "u1", "time": 2.5, "text": "the light", "final": True},
    {"id": "u2", "time": 0.5, "text": "", "final": True},
    {"id": "u1", "time": 0.5, "text": "turn of", "final": False},
    {"id": "u1", "time": 1.5, "text": " turn off", "final": True},
]
UPDATES = [
    (Update("turn of", False, 0.5), Update("turn off", True, 1.5), Update("the light", True, 2.5)),
    (Update("", True, 0.5),),
]
REFERENCES = {"u1": "turn off the light", "u2": "hello"}


def jsonl(lines):
    return "".join(f"{json.dumps(line)}\n" for line in lines)


def delimited(lines, separator=","):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(dict.fromkeys(name for line in lines for name in line)), delimiter=separator)
    writer.writeheader()
    writer.writerows(lines)
    return file.getvalue()


def xlsx(lines):
    book, file = pytest.importorskip("openpyxl").Workbook(), io.BytesIO()
    for cells in [lines[0], *(line.values() for line in lines)]:
        book.active.append(list(cells))
    book.save(file)
    return file.getvalue()


def parquet(lines):
    import pyarrow.parquet

    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(lines), file)
    return file.getvalue()


WRITERS = {
    "jsonl": jsonl,
    "json": json.dumps,
    "csv": delimited,
    "tsv": lambda lines: delimited(lines, "\t"),
    "xlsx": xlsx,
    "parquet": parquet,
}


def without(name, lines):
    return [{key: value for key, value in line.items() if key != name} for line in lines]


@pytest.fixture
def read(save, sides):
    def run(lines, *flags, ending="jsonl", references=REFERENCES):
        return sides(save("references.json", references), save(f"log.{ending}", WRITERS[ending](lines)), *flags)

    return run


@pytest.mark.parametrize("ending", WRITERS)
def test_each_id_has_its_finals_in_order_of_arrival(ending, read):
    rows = read([line | {"model": "m", "number": n} for n, line in enumerate(LOG)], ending=ending)
    assert (rows.predictions, rows.updates) == (["turn off the light", ""], UPDATES)
    assert rows.metadata == {"model": ["m", "m"]}


@pytest.mark.parametrize(
    ("name", "no", "yes"), [("isFinal", "false", "TRUE"), ("is_final", 0, 1), ("Final", "no", "Yes")]
)
def test_flags_as_people_save_them(name, no, yes, read):
    lines = [line | {name: yes if line["final"] else no} for line in LOG]
    assert read(without("final", lines)).updates == UPDATES


@pytest.mark.parametrize("ending", WRITERS)
@pytest.mark.parametrize("on_all", [True, False])
def test_a_log_with_references_holds_pairs(ending, on_all, save, pairs):
    lines = [line | {"reference": REFERENCES[line["id"]] if on_all or n % 2 else None} for n, line in enumerate(LOG)]
    rows = pairs(save(f"log.{ending}", WRITERS[ending](lines)))
    assert (rows.references, rows.updates) == (list(REFERENCES.values()), UPDATES)


def test_a_line_may_give_only_the_reference_and_its_times(save, pairs):
    lines = [{"id": key, "reference": text, "start": 0.25, "end": 2} for key, text in REFERENCES.items()]
    rows = pairs(save("log.jsonl", jsonl(lines + LOG)))
    assert rows.updates == UPDATES
    assert rows.segments[0] == ((Segment("turn off the light", None, 0.25, 2),), ())


def test_without_times_the_lines_keep_their_order(read):
    assert read(without("time", LOG)).predictions == ["the light turn off", ""]


def test_a_file_without_ids_is_one_recording(save, sides):
    for key in REFERENCES:
        path = save(f"logs/{key}.jsonl", jsonl(without("id", [line for line in LOG if line["id"] == key])))
    assert sides(save("references.json", REFERENCES), path.parent).updates == UPDATES


def test_a_last_partial_is_not_scored(read):
    with pytest.warns(AsrscoreWarning, match="never became final.*'u2'"):
        rows = read([*LOG, {"id": "u2", "time": 1, "text": "hello", "final": False}])
    assert rows.predictions == ["turn off the light", ""]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"time": "soon"}, "time must be seconds"),
        ({"time": "2025-10-02"}, "time must be seconds"),
        ({"time": True}, "time must be seconds"),
        ({"time": -1}, "before the audio starts"),
        ({"time": None}, "no time of arrival"),
        ({"time": "2025-10-02T13:18:43Z"}, "mixes clock times with seconds"),
        ({"final": "maybe"}, "true or false"),
        ({"text": None}, "expected its text"),
        ({"id": None}, "has no 'id'"),
        ({"audio_started_at": 12}, "must be a clock time"),
    ],
)
def test_a_bad_update_is_named_by_its_line(change, cause, read):
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        read([*LOG[:2], LOG[2] | change, LOG[3]])


def test_an_id_has_one_reference(save, pairs):
    with pytest.raises(InputError, match=r"line 3: .*differs"):
        pairs(save("log.jsonl", jsonl(line | {"reference": line["text"]} for line in LOG)))


@pytest.mark.parametrize("finals", [(True, True), (True, False), ("draft", "done"), (0, 2)])
@pytest.mark.parametrize("ids", [{"id": ["a", "b"]}, {"file": ["a.wav", "a.wav"]}, {}])
def test_an_ordinary_table_with_a_column_final_has_every_row_scored(finals, ids, save, pairs):
    columns = ids | {"reference": ["one", "two"], "prediction": ["won", "too"], "final": finals, "time": [1, 2]}
    lines = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    assert pairs(save("pairs.csv", delimited(lines))).predictions == ["won", "too"]


def test_finals_that_have_no_times_or_ids_are_paired_in_order(save, sides):
    path = save("log.jsonl", jsonl({"text": text, "final": True} for text in ("one", "two")))
    assert sides(save("references.txt", "one\ntwo\n"), path).predictions == ["one", "two"]


@pytest.mark.parametrize(
    "arrival",
    [
        "2001-09-09T01:46:41.5Z",
        "2001-09-09 01:46:41.500000000",
        "2001-09-09T03:46:41.50+0200",
        "2001-09-08 20:46:41.5-05",
        *((CLOCK + 1.5) * unit for unit in (1, 10**3, 10**6)),
    ],
)
def test_clock_times(arrival):
    line = {"text": "a", "final": True, "receivedAt": arrival}
    assert from_log([line]).updates[0].time == CLOCK + 1.5
    assert from_log([line | {"audio_started_at": CLOCK}]).updates[0].time == 1.5


@pytest.mark.parametrize("ending", ["xlsx", "parquet"])
def test_cells_of_clock_times(ending, read):
    lines = [line | {"time": datetime(2001, 9, 9, 1, 46, 40 + int(line["time"]), 500_000)} for line in LOG]
    assert [update.time - CLOCK for update in read(lines, ending=ending).updates[0]] == [0.5, 1.5, 2.5]


def message(key, second, text, final=True):
    times = {"startedAt": second - 2, "endedAt": second - 1, "receivedAt": second}
    clock = {name: f"2001-09-09T01:46:{40 + time}Z" for name, time in times.items()}
    return {"id": key, "text": text, "final": final, "system": "x y", **clock}


MESSAGES = [message("b", 9, "the light"), message("a", 4, "turn off")]
ARRIVED = (
    Update("turn off", True, CLOCK + 4, CLOCK + 2, CLOCK + 3),
    Update("the light", True, CLOCK + 9, CLOCK + 7, CLOCK + 8),
)


def test_finals_on_a_clock_may_be_their_own_reference(read):
    rows = read(MESSAGES, references=MESSAGES)
    assert (rows.updates, rows.segments) == ([ARRIVED[1:], ARRIVED[:1]], None)


def test_against_a_document_only_clock_times_are_kept(save, sides):
    document = save("talk.txt", "turn off the light")
    rows = sides(document, save("log.json", MESSAGES), "--format", "document")
    assert (rows.predictions, rows.updates) == (["turn off the light"], [ARRIVED])
    flags = "--reference-format", "document", "--prediction-format", "document"
    assert sides(document, save("log.json", MESSAGES), *flags).updates == [ARRIVED]
    assert sides(document, save("log.json", LOG), *flags).updates is None


def test_partials_with_ids_of_their_own_are_not_scored(save, sides):
    path = save("log.csv", delimited([*MESSAGES, message("c", 3, "turn", final=False)]))
    with pytest.warns(AsrscoreWarning, match="never became final"):
        rows = sides(save("talk.txt", "turn off the light"), path, "--format", "document")
    assert (rows.predictions, len(rows.updates[0])) == (["turn off the light"], 3)


def test_numbered_streams_are_joined_by_id_whatever_their_own_times(save, sides):
    references = [{"id": n, "text": "a", "start": n, "end": n + 1} for n in (1, 2)]
    lines = [own | {"start": own["start"] + 0.5, "final": f, "time": 5} for own in references for f in (False, True)]
    rows = sides(save("references.csv", delimited(references)), save("log.csv", delimited(lines)))
    assert (rows.ids, list(map(len, rows.updates))) == (["1", "2"], [2, 2])
    assert rows.segments[0][1] == (Segment("a", None, 1.5, 2),)


def test_two_channels_have_their_finals_but_no_updates(read):
    rows = read([line | {"channel": n % 2} for n, line in enumerate(LOG)])
    assert (rows.predictions[0], rows.updates[0]) == ("turn off the light", None)


WORDS = [{"word": "turn", "start": 0.5, "end": 1}, {"word": "off", "start": 1, "end": 1.5}]
TIMED = (Segment("Turn off", None, 0.5, 1.5, (TimedWord("Turn", 0.5, 1), TimedWord("off", 1, 1.5))),)


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
@pytest.mark.parametrize("column", ["text", "reference"])
def test_references_may_list_their_words(ending, column, save, sides, pairs):
    lines = [{"id": key, column: "Turn off", "words": WORDS} for key in REFERENCES]
    assert sides(save(f"a.{ending}", WRITERS[ending](lines)), save("log.json", LOG)).segments[0][0] == TIMED
    paired = [line | {"prediction": "turn"} for line in lines]
    assert pairs(save(f"b.{ending}", WRITERS[ending](paired))).segments[0][0] == TIMED


def test_the_times_of_words_may_have_other_usual_names(read):
    words = [{"word": own["word"], "start_time": own["start"], "end_time": own["end"]} for own in WORDS]
    rows = read(LOG, references=[{"id": key, "text": "Turn off", "words": words} for key in REFERENCES])
    assert rows.segments[0][0] == TIMED


def test_the_words_of_a_prediction_give_its_reference_no_times(save, pairs):
    assert not pairs(save("a.json", [{"reference": "turn on", "prediction": "turn off", "words": WORDS}])).segments


def test_a_final_may_list_its_words(read):
    rows = read([LOG[1], LOG[2], LOG[3] | {"text": "Turn off", "words": WORDS}])
    assert rows.segments[0][1] == TIMED


@pytest.mark.parametrize(("start", "end"), [("start", "end"), ("startedAt", "endedAt")])
def test_references_may_have_clock_times(start, end, read):
    times = {start: "2001-09-09T01:46:40Z", end: "2001-09-09T01:48:00Z"}
    rows = read(LOG, references=[{"id": key, "text": "a", **times} for key in REFERENCES])
    assert rows.segments[0][0] == (Segment("a", None, CLOCK, CLOCK + 80),)


@pytest.mark.parametrize("column", ["id", "session_id"])
def test_streams_stay_apart_when_they_are_paired_in_order(save, sides, column):
    results = [("a", 0.5, "turn", False), ("a", 2, "turn off", True), ("b", 1, "hello", True)]
    log = save(
        "log.csv", delimited([dict(zip((column, "time", "text", "final"), own, strict=True)) for own in results])
    )
    rows = sides(save("ref.txt", "turn off\nhello\n"), log, "--id-column", "none")
    assert (rows.ids, rows.predictions) == (None, ["turn off", "hello"])


def test_ids_that_number_the_messages_can_be_set_aside(save, sides):
    log = save("log.csv", delimited([line | {"id": n, "model": "m"} for n, line in enumerate(LOG)]))
    rows = sides(save("ref.txt", "turn off the light"), log, "--id-column", "none")
    assert (rows.predictions, len(rows.updates[0])) == (["turn off the light"], 4)


@pytest.mark.parametrize("dropped", ["time", "nothing"])
def test_no_query_is_offered_that_would_merge_the_streams(save, sides, dropped):
    lines = [{name: own for name, own in line.items() if own is not False and name != dropped} for line in LOG]
    log = save("log.jsonl", jsonl(lines).replace('"final"', '"is_final"'))
    with pytest.raises(InputError, match=r"line 3: .*Write false for a partial result\.$"):
        sides(save("ref.json", REFERENCES), log)
