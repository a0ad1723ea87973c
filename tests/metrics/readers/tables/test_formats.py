"""CSV, TSV, xlsx, Parquet and JSON, as people save them."""

import csv
import datetime
import gzip
import io
import json
import tracemalloc

import pyarrow
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pyarrow import parquet

from asrscore import AsrscoreWarning, InputError

IDS = ["007", "u2", "u3", "u4"]
REFERENCES = ["null", 'Well, "é" it is; yes', "NA", "007"]
PREDICTIONS = ["nan", "well it is", "", "7"]
HEADER = ["id", "reference", "prediction"]
BODY = [list(row) for row in zip(IDS, REFERENCES, PREDICTIONS, strict=True)]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in BODY]
JSON_LINES = "".join(json.dumps(row) + "\n" for row in OBJECTS)


def delimited(rows=(HEADER, *BODY), **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    """A cell given as (value, format) gets that number format."""
    book = pytest.importorskip("openpyxl").Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                value, shown = value if isinstance(value, tuple) else (value, "General")
                sheet.cell(number, column, None if value == "" else value).number_format = shown
    book.save(data := io.BytesIO())
    return data.getvalue()


def parquet_of(rows):
    parquet.write_table(pyarrow.Table.from_pylist(rows), data := io.BytesIO())
    return data.getvalue()


SAVED = {
    "plain.csv": delimited,
    "no ending": delimited,
    "UPPER.CSV": delimited,
    "semicolons.csv": lambda: delimited(delimiter=";"),
    "told.csv": lambda: "sep=;\r\n" + delimited(delimiter=";"),
    "pipes.txt": lambda: delimited(delimiter="|"),
    "tabs.csv": lambda: delimited(delimiter="\t"),
    "quoted.tsv": lambda: delimited(delimiter="\t", quoting=csv.QUOTE_ALL),
    "bare.tsv": lambda: "".join("\t".join(row) + "\n" for row in (HEADER, *BODY)),
    "marked.csv": lambda: delimited().encode("utf-8-sig"),
    "unicode.txt": lambda: delimited(delimiter="\t").encode("utf-16"),
    "mac.csv": lambda: delimited(lineterminator="\r"),
    "doubled.csv": lambda: delimited(lineterminator="\r\r\n"),
    "packed.csv.gz": lambda: gzip.compress(delimited().encode()),
    "names.csv": lambda: delimited([[" Utt ID", "Sentence ", " HYP "], *BODY]),
    "title.csv": lambda: delimited([["Results, March"], ["Predictions"], [], HEADER, *BODY]),
    "padded title.csv": lambda: delimited([["Text", "", ""], ["", "", ""], HEADER, *BODY], delimiter=";"),
    "gaps.csv": lambda: delimited([[], HEADER, BODY[0], [], ["", " ", ""], *BODY[1:], []]),
    "trailing.csv": lambda: delimited([HEADER, *([*row, ""] for row in BODY)]),
    "indexed.csv": lambda: delimited([["", *HEADER], *([n, *row] for n, row in enumerate(BODY))]),
    "joined.csv": lambda: delimited([HEADER, *BODY[:2]]) + "\ufeff" + delimited([HEADER, *BODY[2:]]),
    "book.xlsx": lambda: workbook(notes=[["Read me"]], data=[["Title"], [], HEADER, *BODY[:2], [], *BODY[2:]]),
    "numbers.xlsx": lambda: workbook(data=[HEADER, *BODY[:3], ["u4", (7, "000"), 7, "a note"]]),
    "table.parquet": lambda: parquet_of(OBJECTS),
    "rows.jsonl": lambda: JSON_LINES,
    "manifest.json": lambda: "\n" + JSON_LINES.replace("\n", "\r\n\r\n"),
    "list.json": lambda: OBJECTS,
    "wrapped.json": lambda: {"model": "m", "data": OBJECTS},
    "by id.json": lambda: {name: {"ref": r, "hyp": p} for name, r, p in BODY},
    "columns.json": lambda: {"id": IDS, "references": REFERENCES, "predictions": PREDICTIONS},
    "pandas.json": lambda: {
        "id": dict(enumerate(IDS)),
        "ref": dict(enumerate(REFERENCES)),
        "hyp": dict(enumerate(PREDICTIONS)),
    },
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(name, save, pairs, sides):
    path = save(name, SAVED[name]())
    for rows in (pairs(path), sides(path, path)):
        assert (rows.ids, rows.references, rows.predictions) == (IDS, REFERENCES, PREDICTIONS)


REFUSED = [
    ("a.csv", lambda: "id,ref,hyp\nu1,well, yes,no\n", "line 2: the row has 4 cells.*quotes"),
    ("a.csv", lambda: "id,ref,hyp\nu0,a,b\nu1,well, yes,\n", "line 3: the row has 4 cells"),
    ("a.csv", lambda: "id,ref,hyp\nu1,a,b\nu2,cut sh", "line 3: the row has 2 cells"),
    ("a.csv", lambda: 'id,ref,hyp\nu1,"a,b\nu2,c,d\n', "line 2: a quotation mark"),
    ("a.csv", lambda: "ref,hyp,hyp\na,b,c\n", "same name"),
    ("a.csv", lambda: "text,sentence,hyp\na,b,c\n", "'text' and 'sentence'.*--reference-column"),
    ("a.csv", lambda: "id,text\nu1,a\n", "no prediction column.*--prediction-column"),
    ("a.csv", lambda: "said,heard\na,b\n", "no header.*--reference-column"),
    ("a.csv", lambda: "id,ref,hyp\nu1,a,b\nu1,c,d\n", "duplicate ids, 1 in all: 'u1'"),
    ("a.csv", lambda: "id,ref,hyp\n,a,b\nu2,c,d\n", "1 of its 2 rows have no id"),
    ("a.csv", lambda: "id,ref,hyp\n", "no rows"),
    ("a.csv", lambda: delimited().encode("cp1252"), "a.csv is not utf-8.*--encoding"),
    ("a.csv", lambda: "ref,hyp\na,b\n".encode("utf-16-le"), "--encoding"),
    ("a.csv.gz", lambda: gzip.compress(delimited().encode())[:-9], "cut short"),
    ("a.xls", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as xlsx"),
    ("a.xlsx", lambda: workbook(a=[HEADER, *BODY], b=[HEADER, *BODY]), "--sheet"),
    ("a.xlsx", lambda: workbook(a=[HEADER, ["u1", (datetime.date(2024, 1, 2), "d-mmm"), "a"]]), "row 2.*date"),
    ("a.xlsx", lambda: workbook(a=[HEADER, ["u1", (0.5, "0%"), "a"]]), "row 2.*must be text"),
    ("a.xlsx", lambda: workbook(a=[HEADER, ["u1", "a", "=B2"]]), "row 2.*formula"),
    ("a.xlsx", lambda: workbook(a=[HEADER, ["u1", "a", "#NAME?"]]), "row 2.*#NAME"),
    ("a.parquet", lambda: parquet_of([*OBJECTS, {"id": "u5", "reference": "a"}]), "row 5: 'prediction'.*null"),
    ("a.jsonl", lambda: JSON_LINES + '{"id": "u5", "reference": "a"\n' + JSON_LINES, "line 5: broken JSON"),
    ("a.jsonl", lambda: JSON_LINES + '{"id": "u5", "reference": "a"}', "line 5: there is no 'prediction'"),
    ("a.jsonl", lambda: JSON_LINES + "[1]", "line 5: expected an object"),
    ("a.jsonl", lambda: '{"reference": "a", "prediction": null}', "line 1: 'prediction' must be text, not null"),
    ("a.jsonl", lambda: '{"reference": NaN, "prediction": "a"}', "line 1: 'reference' must be text, not NaN"),
    ("a.jsonl", lambda: '{"reference": 21, "prediction": "a"}', "line 1: 'reference' must be text, not 21"),
    ("a.jsonl", lambda: '{"reference": "a", "prediction": ["a", 1]}', "line 1: 'prediction' must be text"),
    ("a.jsonl", lambda: "", "no rows"),
    ("a.json", lambda: '{"u1": "a", "u2": "b", "u1": "c"}', "duplicate ids or keys, 1 in all: 'u1'"),
    ("a.json", lambda: {"u1": "a", "u2": "b"}, "one side only"),
    ("a.json", lambda: {"ref": ["a", "b"], "hyp": ["a"]}, "differ in length"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSED)
def test_what_cannot_be_read_names_the_cause(name, content, cause, save, pairs):
    with pytest.raises(InputError, match=cause):
        pairs(save(name, content()))


def test_flags_name_columns_the_sheet_and_the_encoding(save, pairs):
    named = ("--reference-column", "Said", "--prediction-column", "text", "--id-column", "clip")
    table = [["clip", "said", "text"], *BODY]
    for path, flag in (
        (save("a.csv", delimited(table).encode("cp1252")), ("--encoding", "windows-1252")),
        (save("a.xlsx", workbook(old=[table[0], BODY[0]], new=table)), ("--sheet", "new")),
    ):
        rows = pairs(path, *named, *flag)
        assert (rows.ids, rows.references, rows.predictions) == (IDS, REFERENCES, PREDICTIONS)


def test_id_column_none_allows_repeated_ids(save, pairs):
    rows = pairs(save("a.csv", "id,ref,hyp\nu1,a,b\nu1,c,d\n"), "--id-column", "none")
    assert (rows.ids, rows.references) == (None, ["a", "c"])


def test_other_columns_become_metadata(save, pairs, tmp_path):
    rows = pairs(save("set/a.csv", "path;client_id;Duration;accent;sentence;hyp\nclips/1.mp3;ann;1,5;NA;a;b\n"))
    expected = {"speaker": "ann", "duration": 1.5, "accent": "NA", "audio": str(tmp_path / "set" / "clips/1.mp3")}
    assert rows.ids == ["clips/1.mp3"]
    assert {name: rows.metadata[name][0] for name in expected} == expected


def test_a_file_column_that_pairs_share_is_metadata(save, pairs):
    rows = pairs(save("a.csv", "file,ref,hyp\ncall,a,b\ncall,c,d\n"))
    assert (rows.ids, rows.metadata["file"]) == (None, ["call", "call"])


@pytest.mark.parametrize(
    ("last_row", "warning", "expected"),
    [
        (",,3.5,,", "left out, as totals or notes: line 3", ["a"]),
        ("u2,Ann.,2,c,d", "'ann' and 'Ann.' .* count as two", ["a", "c"]),
        ("u2,ann,soon,c,d", "cannot be read as seconds", ["a", "c"]),
    ],
)
def test_doubtful_rows_are_warned_of(last_row, warning, expected, save, pairs):
    with pytest.warns(AsrscoreWarning, match=warning):
        assert pairs(save("a.csv", f"id,speaker,duration,ref,hyp\nu1,ann,1,a,b\n{last_row}")).references == expected


def test_doubtful_columns_are_warned_of(save, sides):
    references, predictions = save("a.csv", "clip,text\nu1,a b\n"), save("b.csv", "id,text,model_said\nu1,a x,a c\n")
    with pytest.warns(AsrscoreWarning) as warnings:
        assert sides(references, predictions, "--id-column", "clip").ids == ["u1"]
    assert "taken from 'id'" in str(warnings[0].message)
    assert "For 'model_said', use --prediction-column" in str(warnings[1].message)


def test_segments_of_one_recording_differ_by_offset(save, pairs):
    lines = [{"audio_filepath": "a.wav", "offset": offset, "text": "a", "pred_text": "b"} for offset in (0, 2.5)]
    assert pairs(save("a.json", lines)).ids == ["a.wav", "a.wav@2.5"]


def test_lists_are_alternative_references_and_nested_metadata_can_be_grouped_by(save, pairs):
    rows = pairs(save("a.json", {"reference": ["a", "b"], "prediction": "b", "run": {"beam": 5}, "terms": ["b"]}))
    assert (rows.references, rows.metadata) == ([("a", "b")], {"run": ['{"beam": 5}'], "terms": [("b",)]})


def test_audio_in_parquet_gives_only_its_name(save, pairs):
    row = {"audio": {"bytes": b"\xff" * 9, "path": "1.wav"}, "text": "a", "prediction": "b"}
    assert pairs(save("a.parquet", parquet_of([row]))).ids == ["1.wav"]


@pytest.mark.parametrize("said", [['"Hello', 'there"', "x"], ['"Hello"', "a", "b"], ['"No," he said', "a", '"b"']])
def test_bare_quotation_marks_in_a_tsv_are_text(said, save, pairs):
    text = "sentence\thyp\n" + "".join(f"{sentence}\tx\n" for sentence in said)
    assert pairs(save("a.tsv", text)).references == said


def test_an_empty_line_of_a_single_column_is_an_empty_transcript(save, sides):
    rows = sides(save("a.csv", 'text\n"a, b"\nc\nd\n'), save("b.csv", "hyp\na\n\nd\n"))
    assert (rows.references, rows.predictions) == (["a, b", "c", "d"], ["a", "", "d"])


def test_a_cell_may_be_a_long_document(save, pairs):
    assert pairs(save("a.csv", delimited([HEADER, ["u1", "a, " * 100_000, "b"]]))).references == ["a, " * 100_000]


@given(
    texts=st.lists(st.tuples(*[st.text("ab,;|\t\n\"' é\u2028")] * 2), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_the_csv_module_writes_is_read_back(texts, separator, quoting, pairs, tmp_path_factory):
    # In a TSV, a cell with both a tab and a line break can be byte for byte two rows with bare quotation marks.
    assume(separator != "\t" or not any({"\t", "\n"} <= set(text) for row in texts for text in row))
    # So can a cell whose lines each have a row's separators.
    assume(not any("\n" in text and text.count(separator) > 1 for row in texts for text in row))
    path = tmp_path_factory.getbasetemp() / "written.csv"
    table = [HEADER, *([f"u{number}", *row] for number, row in enumerate(texts))]
    path.write_bytes(delimited(table, delimiter=separator, quoting=quoting).encode())
    rows = pairs(path)
    assert [text.split() for text in rows.references + rows.predictions] == [
        row[side].split() for side in (0, 1) for row in texts
    ]


TWO_ROWS = "u1,the cat sat,the cat sit\nu2,hello,hello\n"


@pytest.mark.parametrize(
    "content",
    [
        f"ID,Reference:,Hypothesis*\n{TWO_ROWS}",
        f"#id,\uff32\uff25\uff26,hyp\u200b\n{TWO_ROWS}",
        f"id,Reference transcript,Predicted transcription\n{TWO_ROWS}",
        "id,ref,hyp,note,note\n" + TWO_ROWS.replace("\n", ",,\n"),
        "| id | ref | hyp |\n|---|:--|--:|\n|u1|the cat sat|the cat sit|\n|u2|hello|hello|\n",
    ],
)
def test_decorated_headers_are_read(save, pairs, content):
    rows = pairs(save("a.csv", content))
    assert (rows.ids, rows.references, rows.predictions) == (
        ["u1", "u2"],
        ["the cat sat", "hello"],
        ["the cat sit", "hello"],
    )


@pytest.mark.parametrize("last", ["total,,", "Average,12,", "text,sentence,key", "a whole sentence unheard,,"])
def test_speech_is_never_a_header_or_a_footer(save, pairs, last):
    assert pairs(save("a.csv", f"ref,hyp,note\nyes,yes,x\n{last}\n")).references == ["yes", last.split(",")[0]]


@pytest.mark.parametrize("header", ["id\tspoken words", "name\twords"])
@pytest.mark.parametrize("said", [(), ("--format", "tsv")])
def test_a_header_of_unusual_names_is_never_scored(save, sides, header, said):
    path = save("a.tsv", f"{header}\nalpha\tthe cat\nbeta\tsat\n")
    with pytest.raises(InputError, match="--reference-column"):
        sides(path, path, *said)


def test_a_list_after_the_text_holds_keywords(save, sides):
    rows = sides(save("a.tsv", 'u1\tmeet ada\t["ada"]\nu2\tgo\t[]\n'), save("b.tsv", "u1\tmeet\nu2\tgo\n"))
    assert rows.metadata["keywords"] == ['["ada"]', "[]"]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16-le", "cp850", "mac_roman"])
def test_pythons_names_of_encodings_work(save, pairs, encoding):
    path = save("a.csv", "ref,hyp\nété,ete\n".encode(encoding))
    assert pairs(path, "--encoding", encoding).references == ["été"]
    with pytest.raises(InputError, match="Unknown --encoding"):
        pairs(path, "--encoding", "zlib")


@pytest.mark.parametrize(
    "content",
    [
        {"model": "tiny", "references": ["a b"], "predictions": ["a c"]},
        {"model": "tiny", "references": {"u1": "a b"}, "predictions": {"u1": "a c"}},
        {"model": "tiny", "predictions": [{"ref": "a b", "hyp": "a c"}]},
        {"id": "u1", "ref": "a b", "hyp": "a c", "words": [{"ref": "a", "hyp": "a"}, {"ref": "b", "hyp": "c"}]},
    ],
)
def test_json_may_have_settings_or_details_beside_its_transcripts(save, pairs, content):
    rows = pairs(save("a.json", content))
    assert (rows.references, rows.predictions) == (["a b"], ["a c"])


def test_a_short_row_of_csv_takes_little_memory(save, pairs):
    count = 20_000
    path = save("a.csv", "id,ref,hyp\n" + "".join(f"u{n},the cat sat {n},a cat sat {n}\n" for n in range(count)))
    tracemalloc.start()
    try:
        assert len(pairs(path)) == count
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak / count < 900  # A list and a dict of cells for each row would add about 400 bytes.


@pytest.mark.parametrize(
    "content",
    [
        'id,ref,hyp\na,"hi there,hi there\nb,good day,good day\nc,bye",bye\n',
        'id;ref;hyp\na;hi there;"hi there\nb;good, day;good, day\n\nc;bye;bye"\n',
        'ref, hyp\n"hi there, hi there\ngood day, good day\nbye", bye\n',
        '"id"\t"ref"\t"hyp"\na\t"hi there\thi there\nb\tgood day\t\nc\tbye"\tbye\n',
    ],
)
def test_a_quote_that_swallows_rows_is_refused(save, pairs, content):
    with pytest.raises(InputError, match=r'line 2: a quotation mark .* down to line [45]\. .* """Hello"'):
        pairs(save("a.csv", content))
    rows = pairs(save("a.csv", content.replace('"hi there', '"""hi there"').replace('bye"', '"bye"""')))
    assert [text.strip('"') for text in rows.references[::2]] == ["hi there", "bye"]


@pytest.mark.parametrize(
    "rows",
    [
        '1,he said,"he said\n2,yes\n3,no,no"',
        '1,"he said,he said\n2,it cost 1,000,it cost\n3,no",no',
        '1,"1,000","he said\n2,a,a\n3,b,b\n4,c,c\n5,no,no"',
    ],
)
def test_a_quote_is_refused_though_a_swallowed_row_is_irregular(save, pairs, rows):
    with pytest.raises(InputError, match="line 2: a quotation mark"):
        pairs(save("a.csv", f"id,ref,hyp\n{rows}\n"))


def test_two_cells_may_have_lines_with_numbers(save, pairs):
    said = "it cost 1,000\nor 2,000"
    assert len(pairs(save("a.csv", delimited([["ref", "hyp"], [said, said]])))) == 1


def test_audacitys_labels_are_told_their_header(save, sides):
    labels = "0.000000\t1.500000\tgood morning\n1.500000\t3.000000\thow are you\n"
    cues = save("a.vtt", "WEBVTT\n\n00:00.000 --> 00:03.000\ngood morning how are you\n")
    with pytest.raises(InputError, match="add the header 'start', 'end', 'text'"):
        sides(save("a.txt", labels), cues)
    assert sides(save("a.txt", "start\tend\ttext\n" + labels), cues).references == ["good morning how are you"]


@pytest.mark.parametrize(
    "said", ["Ann: well, yes\nBob: no, no, no\nAnn: fine, then", "hello,\nworld", "well, hi\nthere", "a\n1,000\nb"]
)
@pytest.mark.parametrize("header", [["id", "ref", "hyp"], ["ref", "hyp"], ["hyp", "ref"]])
def test_a_cell_may_have_lines_with_commas(save, pairs, header, said):
    row = [{"id": "u1", "ref": said, "hyp": "a"}[name] for name in header]
    assert pairs(save("a.csv", delimited([header, row]))).references[0].split()[-1] == said.split()[-1]


def test_lines_that_only_look_like_rows_can_be_joined(save, pairs):
    content = 'ref,hyp\n"we sold 1,000\nof them",a\n'
    with pytest.raises(InputError, match="join them"):
        pairs(save("a.csv", content))
    assert pairs(save("a.csv", content.replace("0\n", "0 "))).references == ["we sold 1,000 of them"]


@pytest.mark.parametrize(
    ("content", "header"),
    [
        ("the ferry,1.0,4.0\nleaves now,4.5,8.0\n", "prediction,start,end"),
        ("the ferry, 0.9\nleaves now, 0.8\n", "prediction,confidence"),
        ("u1\tthe ferry\t0.9\nu2\tleaves now\t0.8\n", "id\tprediction\tconfidence"),
        ('"the ferry"\n"leaves now"\n', "prediction"),
    ],
)
def test_a_table_without_a_header_is_told_to_get_one(save, sides, content, header):
    references = save("a.txt", "the ferry\nleaves now\n")
    with pytest.raises(InputError, match=r"names every column: 'prediction' for the texts, and 'id' for any ids\.$"):
        sides(references, save("b.csv", content))
    assert sides(references, save("b.csv", f"{header}\n{content}")).predictions == ["the ferry", "leaves now"]


def test_plain_lines_in_a_csv_can_be_read_as_text(save, advised):
    files = "--references", save("a.txt", "well, yes\nno\n"), "--predictions", save("b.csv", "well, yes\ngo\n")
    assert advised("--prediction-format text", *files) == (1, 3)


def test_a_header_of_unusual_names_can_be_named(save, pairs):
    path = save("a.csv", "said,heard\na,b\n")
    with pytest.raises(InputError, match="name its columns with --reference-column and --prediction-column"):
        pairs(path)
    assert pairs(path, "--reference-column", "said", "--prediction-column", "heard").predictions == ["b"]


def test_a_report_is_not_told_to_name_columns_that_it_lacks(save, pairs):
    with pytest.raises(InputError, match="Save the texts in two columns, 'reference' and 'prediction'") as error:
        pairs(save("wer.txt", "%WER 50.00 [ 1 / 2, 0 ins, 0 del, 1 sub ]\n=====\na ; b\n= ; S\na ; c\n"))
    assert "-column" not in str(error.value)
