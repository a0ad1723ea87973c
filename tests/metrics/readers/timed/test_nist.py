"""trn, stm and ctm files, against NIST's own cases and Debian's sctk."""

import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore.errors import InputError
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.trn import read_trn
from asrscore.metrics.readers.timed.ctm import ctm_by_segment, read_ctm
from asrscore.metrics.readers.timed.stm import read_stm
from sctk import sclite
from support import shared

AS_SCLITE = ("--align", "sclite", "--normalizer", "lowercase", "--json")
TRN = ";; a comment\nhello { a / b };tag (spk-1)\r\n\n(spk_2)\nwell (uh) a\\;b;tag word* (3)"
STM = """f A one 0 2 <o,f0> a b
f A gap 2 3 ignore_time_segment_in_scoring
f A two 4 6 c
f B three 0 1
"""
CTM = """f a 0.5 0.2 a 0.9
f a 2.2 0.2 noise
f a 3.2 0.2 between
f a * * <ALT_BEGIN>
f a 4.0 0.2 c
f a * * <ALT>
f a * * <ALT_END>
f a 9 1 late NA
f a 1.0 0.2 b
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """source(text, role) saves the text in a file named after the role."""
    folder = tmp_path_factory.mktemp("nist")

    def save(text, role="references"):
        (folder / role).write_bytes(text.encode())
        return Source(str(folder / role), role)

    return save


@pytest.mark.parametrize(
    ("reference", "prediction", "flags", "counts"),
    [
        ("csrnab.ref", "csrnab.hyp", "", [1263, 131, 12, 26]),
        ("lvc_ref.stm", "lvc_hyp.ctm", "", [1013, 540, 226, 171]),
        ("tests.ref", "tests.hyp", "--fragments --optional-words", [178, 75, 13, 33]),
        ("test.cantonese.stm", "test.cantonese.ctm", "", [23, 5, 6, 5]),
        ("test.cantonese.stm", "test.cantonese.ctm", "--units non-ascii --delete-hyphens", [38, 2, 9, 13]),
    ],
)
def test_nists_cases_have_sclites_counts(cli, reference, prediction, flags, counts):
    folder = shared("data/sctk")
    files = ("--references", folder / reference, "--predictions", folder / prediction)
    result = cli("score", *files, *AS_SCLITE, *flags.split())
    assert result.status == 0, result.err
    assert list(json.loads(result.out)["words"].values()) == counts


def test_random_ctm_words_go_to_the_segments_that_sclite_gives_them(tmp_path):
    rng = random.Random(0)
    stm, ctm = [], []
    for channel in (f"f{n:02} {side}" for n in range(20) for side in "ab"):
        start = 1.0
        for _ in range(5):
            end = start + rng.randint(1, 20) / 10
            words = "IGNORE_TIME_SEGMENT_IN_SCORING" if rng.random() < 0.2 else " ".join(rng.choices("abc", k=3))
            stm.append(f"{channel} s{len(stm)} {start:.2f} {end:.2f} {words}\n")
            start = max(start + 0.1, end + rng.randint(-2, 5) / 10)
        for tenth in sorted(rng.sample(range(100), 30)):
            word, other = (f"{tenth / 10 + late:.2f} 0.20 {rng.choice('abc')}" for late in (0, 0.05))
            lines = ["* * <ALT_BEGIN>", word, "* * <ALT>", other, "* * <ALT_END>"] if rng.random() < 0.1 else [word]
            ctm += [f"{channel} {line}\n" for line in lines]
    (tmp_path / "r.stm").write_text("".join(stm))
    (tmp_path / "h.ctm").write_text("".join(ctm))
    segments, words = Source(str(tmp_path / "r.stm"), "references"), Source(str(tmp_path / "h.ctm"), "predictions")
    references, predictions = read_stm(segments), ctm_by_segment([words], [segments])
    texts = {
        "references": [r.reference.text for r in references],
        "predictions": [r.prediction.text for r in predictions],
    }
    counts = asrscore.score(**texts, align="sclite", alternations=True).row_counts().tolist()
    found = {f"{record.metadata['speaker']}-000": row for record, row in zip(references, counts, strict=True)}
    assert found == sclite(tmp_path / "r.stm", tmp_path / "h.ctm")


def test_trn_loses_its_tags_and_keeps_its_markup(source):
    assert [(r.id, r.reference.text, r.metadata) for r in read_trn(source(TRN))] == [
        ("spk-1", "hello { a / b }", {"speaker": "spk"}),
        ("spk_2", "", {"speaker": "spk"}),
        ("3", "well (uh) a;b word", {}),
    ]


def test_segments_take_words_by_time_and_a_silent_channel_is_missing(source):
    references = read_stm(source(STM))
    predictions = ctm_by_segment([source(CTM + "g a 0 1 extra", "predictions")], [source(STM)])
    assert [(r.metadata["speaker"], r.metadata["duration"], r.reference.text) for r in references] == [
        ("one", 2, "a b"),
        ("two", 2, "c"),
        ("three", 1, ""),
    ]
    assert [(r.id, r.prediction.text) for r in predictions] == [
        (references[0].id, "a b"),
        (references[1].id, "between { c / } late"),
        ("g a", "extra"),
    ]


def test_a_ctm_alone_is_a_document_for_each_recording(source):
    records = read_ctm(source("f A 2 1 c\ng A 0 1 x\nf B 1 1 b\nf A 0 1 a", "predictions"))
    assert [(r.id, r.prediction.text) for r in records] == [("f", "a b c"), ("g", "x")]


def test_only_spoken_tokens_of_a_ctm_are_scored(source):
    lines = [
        "f 1 0 1 a 0.9 lex ann",
        "f 1 1 1 uh NA fp ann",
        "f 1 2 1 b NA unknown bob",
        "g 1 0 1 cough NA non-lex null",
    ]
    file = source("\n".join(lines), "predictions")
    first, second = read_ctm(file)
    assert [(one.speaker, one.text) for one in first.prediction.segments] == [("ann", "a uh"), ("bob", "b")]
    assert (second.id, second.prediction.text) == ("g", "")
    assert "left out: non-lex" in file.notes[0].text


@pytest.mark.parametrize(
    ("lines", "turns"),
    [
        ("f 1 0 1 a<space>b NA lex NA\nf 1 1 1 c NA lex NA", [(None, "a b c")]),
        ("f A 0 1 a 1 lex unknown\nf B 1 1 b 1 lex unknown", [("A", "a"), ("B", "b")]),
        ("f A 0 1 a 1 lex s1\nf B 1 1 b 1 lex s1", [("A:s1", "a"), ("B:s1", "b")]),
        ("f 1 0 1 a 1.0 a cor\nf 1 1 1 b 1.0 c sub", [(None, "a b")]),
    ],
)
def test_the_speakers_of_a_ctm(lines, turns, source):
    (row,) = read_ctm(source(lines, "predictions"))
    assert [(one.speaker, one.text) for one in row.prediction.segments] == turns


def test_a_calls_ctm_keeps_every_word(source):
    text = shared("data/earnings21/rev-kaldi-4386541.ctm").read_text()
    (call,) = read_ctm(source(text, "predictions"))
    assert (call.id, call.prediction.text.split()) == ("4386541", [line.split()[4] for line in text.splitlines()])


@pytest.mark.parametrize(
    ("read", "line", "cause"),
    [
        (read_trn, "no id here", "must end with its id"),
        (read_trn, "cut (sp", "must end with its id"),
        (read_stm, "f A s 1", "needs a recording"),
        (read_stm, "f A s 1,5 2 a", "'1,5' is not a time"),
        (read_stm, "f A s 1 10:30 is late", "'10:30' is not a time"),
        (read_stm, "f A s 2 1 a", "ends before it starts"),
        (read_ctm, "f A nan 1 a", "'nan' is not a time"),
        (read_ctm, "f A 0 1 new york", "has one word"),
        (read_ctm, "f A * * <ALT>", "no <ALT_BEGIN>"),
        (read_ctm, "f A * * <ALT_BEGIN>\nf A 0 1 a", "no <ALT_END>"),
    ],
)
def test_a_bad_line_is_named(read, line, cause, source):
    file = source(f";;\n{line}")
    with pytest.raises(InputError, match=f"^{re.escape(file.name)}, line 2: .*{cause}"):
        read(file)


def mangled(text):
    cuts = st.integers(0, len(text))
    junk = st.one_of(
        st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=3),
        st.sampled_from([" inf ", " 1e39 ", "\n", " <ALT_END>\n", " * ", "("]),
    )
    return st.builds(lambda start, filler, end: text[:start] + filler + text[end:], cuts, junk, cuts)


@given(mangled(TRN), mangled(STM), mangled(CTM))
def test_mangled_files_are_read_or_refused(source, trn, stm, ctm):
    for read in (
        lambda: read_trn(source(trn)),
        lambda: read_stm(source(stm)),
        lambda: read_ctm(source(ctm, "predictions")),
        lambda: ctm_by_segment([source(ctm, "predictions")], [source(stm)]),
    ):
        try:
            outcome = all(record.id for record in read())
        except InputError as error:
            outcome = re.search(r"(references|predictions), line \d+: ", str(error))
        assert outcome


def test_alternatives_in_predictions_are_read_against_plain_references(cli, tmp_path):
    (tmp_path / "references.jsonl").write_text('{"id": "s-1", "text": "a c"}\n')
    (tmp_path / "predictions.trn").write_text("a { b / c } (s-1)\n")
    result = cli(
        "score", "--references", tmp_path / "references.jsonl", "--predictions", tmp_path / "predictions.trn", "--json"
    )
    assert json.loads(result.out)["words"] == {"hits": 2, "substitutions": 0, "deletions": 0, "insertions": 0}
