"""Damaged and oversized files are read or refused, and never crash."""

import contextlib
import gzip
import io
import json
import zipfile

import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from asrscore.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def workbook(rows):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in rows:
        book.active.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def parquet_of(**columns):
    parquet.write_table(pyarrow.table(columns), data := io.BytesIO(), store_schema=False)
    return data.getvalue()


CSV = 'Title\nid,duration,ref,hyp\nu1,1.5,"a, ""b""",é\nu2,2,c,\n'.encode()
SAMPLES = {
    "a.csv": lambda: CSV,
    "a.csv.gz": lambda: gzip.compress(CSV, mtime=0),
    "a.tsv": lambda: b'u1\t"a, b"\t["a"]\nu2\tc\n',
    "a.jsonl": lambda: b'{"id": 1, "ref": ["a", "b"], "hyp": "a"}\n{"id": 2, "ref": "c", "hyp": "", "x": {"y": 1}}\n',
    "a.trans.txt": lambda: b"1-2-0001 a b\n1-2-0002 c\n",
    "a.trn": lambda: b"a { b / @ } (s_1)\nc (s_2)\n",
    "a.stm": lambda: b";; x\nr A s 0.0 1.0 <o> a b\nr A s 1.0 2.0 c\n",
    "a.ctm": lambda: b"r A 0.1 0.2 a 0.9\nr A 1.1 0.2 c 0.9\n",
    "a.rttm": lambda: b"SPEAKER r 1 0.5 1 <NA> <NA> a <NA> <NA>\nNOSCORE r 1 1 2 <NA> <NA> <NA> <NA>\n",
    "a.srt": lambda: b"1\n00:00:01,000 --> 00:00:02,000\n<i>a</i>\n\n2\n00:00:02,000 --> 00:00:03,000\nb\n",
    "a.vtt": lambda: b"WEBVTT\n\nNOTE x\n\n00:01.000 --> 00:02.000\n<v A>a<00:01.500> &#38; b\n",
    "a.ass": lambda: b"[Events]\nFormat: Start, End, Name, Text\nDialogue: 0:00:01.00,0:00:02.00,A,{\\k9}a\\Nb\n",
    "a.ttml": lambda: b'<tt frameRate="25"><body><p begin="1s" dur="9f" agent="a">a<br/><span>b</span></p></body></tt>',
    "a.nlp": lambda: b"token|speaker|ts|endTs|punctuation\na|1|0.5|1|,\nb|2|||\n",
    "a.TextGrid": lambda: b'File type = "ooTextFile"\n"TextGrid" 0 2 1 "IntervalTier" "A" 0 2 2 0 1 "a" 1 2 "b ""c"""',
    "a.eaf": lambda: (
        b'<ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="t" TIME_VALUE="5"/></TIME_ORDER><TIER TIER_ID="A">'
        b'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a" TIME_SLOT_REF1="t" TIME_SLOT_REF2="t">'
        b"<ANNOTATION_VALUE>a</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER></ANNOTATION_DOCUMENT>"
    ),
    "a.trs": lambda: (
        b'<?xml version="1.0" encoding="ISO-8859-1"?><Trans><Turn speaker="a b" startTime="0" endTime="2">'
        b'<Sync time="1"/><Who nb="2"/>\xe9</Turn></Trans>'
    ),
    "a.cha": lambda: b"@UTF8\n@Begin\n*A:\t<a b> [x 2] &-um . \x151_20\x15\n%com:\tc\n@End\n",
    "recogs.txt": lambda: b"u1:\tref=['A', 'B']\nu1:\thyp=['A']\n",
    "test.tsv": lambda: b"1\t11.wav\tA.\ta\ta |\t16000\tMALE\n1\t12.wav\tA.\ta\ta |\t8000\tOTHER\n",
    "transcripts.txt": lambda: b"1_2_000000\ta\n1_2_000001\tb\n",
    "a.xlsx": lambda: workbook([["id", "ref", "hyp"], ["u1", "a", 7]]),
    "a.parquet": lambda: parquet_of(id=[1, 2], ref=["a", "b"], hyp=["a", ""]),
}
INSERTED = st.binary(max_size=3) | st.sampled_from([bytes([byte]) for byte in b'"\n\r\t,;{}[]()<>:-0 '])
EDITS = st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 3, 10, 10**6]), INSERTED), min_size=1, max_size=3)


def read_every_way(path, pairs, sides):
    for read, files in ((pairs, [path]), (sides, [path, path])):
        with contextlib.suppress(InputError):
            rows = read(*files)
            assert len(rows.references) == len(rows.predictions) > 0
            assert all(isinstance(text, str) for text in rows.predictions)


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=60)
@given(edits=EDITS, named=st.booleans())
def test_mangled_and_truncated_files(name, edits, named, pairs, sides, tmp_path_factory):
    data = SAMPLES[name]()
    for share, removed, inserted in edits:
        position = int(share * len(data))
        data = data[:position] + inserted + data[position + removed :]
    path = tmp_path_factory.getbasetemp() / (name if named else "unnamed")
    path.write_bytes(data)
    read_every_way(path, pairs, sides)


KEYS = """id text ref hyp duration audio path speaker results channels alternatives transcript transcripts segments
start response metadata channelTag combinedPhrases RecognitionStatus NBest error status u1"""


@given(
    st.recursive(
        st.sampled_from([None, True, 1, 1.5, float("nan"), 10**400, "", "a", "\ud800"]),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3),
        max_leaves=8,
    )
)
def test_json_of_any_shape(pairs, sides, tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps(value))
    read_every_way(path, pairs, sides)


@pytest.mark.parametrize("opening", ["[", '{"a":', '{"ref": "a", "hyp": "b", "x": ['])
def test_deeply_nested_json_is_refused(opening, save, pairs):
    with pytest.raises(InputError, match="nested too deeply"):
        pairs(save("a.json", opening * 200_000))


def padded_workbook():
    with zipfile.ZipFile(data := io.BytesIO(workbook([["ref", "hyp"], ["a", "b"]])), "a", zipfile.ZIP_DEFLATED) as file:
        file.writestr("padding.xml", " " * 2_000_000)
    return data.getvalue()


EXPANDING = {
    "a.csv.gz": lambda: gzip.compress(b"ref,hyp\na," + b"b" * 2_000_000),
    "rows.csv.gz": lambda: gzip.compress(b"ref,hyp\n" + b"a,b\n" * 11_000),
    "a.xlsx": padded_workbook,
    "shared.xlsx": lambda: workbook([["ref", "hyp"]] + [["a" * 30_000, "b"]] * 60),
    "a.parquet": lambda: parquet_of(ref=["a" * 30_000] * 60, hyp=["b"] * 60),
}


@pytest.mark.parametrize("name", EXPANDING)
def test_a_small_file_that_expands_past_the_limit_names_the_flag_that_raises_it(name, save, pairs):
    path = save(name, EXPANDING[name]())
    assert path.stat().st_size < 100_000
    with pytest.raises(InputError, match=r"limit of 1 MB.*--max-file-size"):
        pairs(path, "--max-file-size", 1)
    assert pairs(path, "--max-file-size", 3).references[0].startswith("a")
