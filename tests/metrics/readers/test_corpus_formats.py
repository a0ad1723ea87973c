"""The formats that corpora and toolkits have of their own."""

import json

import pytest

import asrscore
from asrscore import InputError
from support import shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

NLP = "token|speaker|ts|endTs|punctuation|case|tags\nHello|1|0.5|0.9|,|UC|[]\nAnn|1|1|1.5|.|UC|[]\n\nHi|2|2|2.5|||\n"


def textgrid(tiers, short=False):
    def field(name, value):
        text = '"{}"'.format(value.replace('"', '""')) if isinstance(value, str) else value
        return f"{text}\n" if short else f"    {name} = {text} \n"

    text = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n' + field("xmin", 0) + field("xmax", 9)
    text += ("<exists>\n" if short else "tiers? <exists>\n") + field("size", len(tiers))
    for number, (name, intervals) in enumerate(tiers.items(), 1):
        kind = "IntervalTier" if len(intervals[0]) == 3 else "TextTier"
        text += "" if short else f"item [{number}]:\n"
        text += field("class", kind) + field("name", name) + field("xmin", 0) + field("xmax", 9)
        text += field("intervals: size", len(intervals))
        text += "".join(field("value", value) for interval in intervals for value in interval)
    return text


def segments(corpus):
    return [(segment.speaker, segment.start, segment.text) for segment in corpus.row(0).reference.segments]


@pytest.mark.parametrize(
    ("name", "options"), [("a.nlp", ()), ("a.txt", ()), ("a.nlp", ("--reference-format", "document"))]
)
def test_nlp_has_turns_punctuation_and_word_times(save, sides, name, options):
    rows = sides(save(name, NLP), save("b.txt", "hello\nann hi\n"), *options)
    assert segments(rows) == [("1", 0.5, "Hello, Ann."), ("2", 2, "Hi")]
    assert [word.start for word in rows.row(0).reference.segments[0].words] == [0.5, 1]


@pytest.mark.parametrize(
    ("line", "cause"), [("a|1\n", "line 6: it has 2 fields"), ("a|1|x|2|||\n", "'x' is not a time")]
)
def test_a_bad_nlp_line_is_named(save, sides, line, cause):
    with pytest.raises(InputError, match=cause):
        sides(save("a.nlp", NLP + line), save("b.txt", "a"))


def test_earnings_calls_as_published_score_as_their_plain_text():
    folder = shared("data/earnings21")
    published, plain = (
        asrscore.score_files(
            references=folder / form / "reference", predictions=folder / "txt/google", normalizer="basic"
        )
        for form in ("nlp", "txt")
    )
    assert published.row_counts().tolist() == plain.row_counts().tolist()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("short", [False, True])
def test_textgrid_tiers_are_speakers_in_order_of_time(save, sides, short, encoding):
    tiers = {
        "Ann": [(0, 1, 'Say "été" [1]!'), (1, 3, ""), (3, 4, "good\nbye")],
        "Bob": [(0, 1.5, ""), (1.5, 3, "no")],
        "clicks": [(1e-05, "click")],
    }
    rows = sides(save("a.TextGrid", textgrid(tiers, short).encode(encoding)), save("b.txt", "x"))
    assert segments(rows) == [("Ann", 0, 'Say "été" [1]!'), ("Bob", 1.5, "no"), ("Ann", 3, "good bye")]
    assert "'clicks' was left out" in rows.notes[0]


ANN, BOB = [(0, 2, "go on"), (5, 6, "yes")], [(1.5, 4, "I will")]
WORDS = [(0, 1, "go"), (1, 1.2, "sp"), (1.2, 2, "on")]


@pytest.mark.parametrize("name", ["Tone", "Pos", "Mot", "Kan", "Mau", "Ort", "Phong", "Speaker"])
def test_a_speaker_may_have_any_name(name, save, sides):
    rows = sides(save("a.TextGrid", textgrid({name: ANN, "Bob": BOB})), save("b.txt", "x"))
    assert segments(rows) == [(name, 0, "go on"), ("Bob", 1.5, "I will"), (name, 5, "yes")]


@pytest.mark.parametrize(
    "tiers",
    [
        {"utterance": [(0, 9, "Go on.")], "words": WORDS, "phones": [(0, 1, "G"), (2, 9, "SIL")]},
        {
            "ORT-MAU": WORDS,
            "KAN-MAU": [(0, 1, "g @ U"), (1.2, 2, "Q n n")],
            "MAU": [(0, 1, "g"), (1, 1.2, "<p:>"), (1.2, 2, "n")],
        },
    ],
)
def test_of_a_forced_alignment_only_the_words_count(tiers, save, sides):
    assert sides(save("a.TextGrid", textgrid(tiers)), save("b.txt", "x")).references == ["go on"]


def test_an_alignment_of_several_speakers_names_them(save, sides):
    tiers = {"Ann - words": WORDS, "Ann - phones": [(0, 1, "G")], "Bob - words": [(1.5, 2, "no")]}
    rows = sides(save("a.TextGrid", textgrid(tiers)), save("b.txt", "x"))
    assert segments(rows) == [("Ann", 0, "go"), ("Ann", 1.2, "on"), ("Bob", 1.5, "no")]


@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize(
    ("name", "intervals"),
    [
        ("Commentaires", [(7, 8, "porte qui claque")]),
        ("huomiot", [(0.5, 1, "ovi"), (3, 4, "ovi kolahtaa")]),
        ("gaps", [(4, 5, "(1.0)")]),
        ("vad", [(0, 4, "loud"), (4, 5, "quiet"), (5, 9, "loud")]),
        ("speaker", [(0, 9, "S1")]),
        ("who", [(0, 2, "Ann"), (2, 4, "Bob")]),
        ("segs", [(0, 1, "g"), (1, 2, "o"), (2, 3, "w")]),
        ("word", [(0, 1, "go")]),
    ],
)
def test_a_tier_that_may_not_be_speech_needs_a_choice(name, intervals, is_first, save, advised):
    speech = {"Ann Lee": ANN, "Bob": BOB}
    tiers = {name: intervals} | speech if is_first else speech | {name: intervals}
    files = "--references", save("a.TextGrid", textgrid(tiers)), "--predictions", save("b.txt", "go on I will yes")
    assert advised("--reference-column 'Ann Lee,Bob'", *files) == (0, 5)


@pytest.mark.parametrize(
    ("tiers", "said"),
    [
        ({"Ann": ANN, "Bob": [(3, 4, "42"), (7, 8, "17")]}, "go on 42 yes 17"),
        ({"Ann - words": WORDS, "Bob": [(3, 4, "I will")]}, "go on I will"),
        ({"A": [(0, 2, "ni3 hao3"), (3, 4, "ni3 hao3")]}, "ni3 hao3 ni3 hao3"),
    ],
)
def test_tiers_that_take_turns_are_scored_whatever_they_say(tiers, said, save, sides):
    assert sides(save("a.TextGrid", textgrid(tiers)), save("b.txt", "x")).references == [said]


@pytest.mark.parametrize(
    ("tiers", "advice", "said"),
    [
        ({"Ann": ANN, "Int": [(3, 4, "right"), (7, 8, "right")]}, "Ann,Int", "go on right yes right"),
        ({"words": WORDS, "Int": [(3, 4, "right"), (7, 8, "right")]}, "words,Int", "go on right right"),
        ({"word": [(1, 2, "天气")], "sentence": [(0, 3, "今天天气很好")]}, "sentence", "今天天气很好"),
    ],
)
def test_the_advice_keeps_all_the_speech(tiers, advice, said, save, advised):
    files = "--references", save("a.TextGrid", textgrid(tiers)), "--predictions", save("b.txt", said)
    assert advised(f"--reference-column {advice}", *files)[0] == 0


def test_aligned_words_do_not_hide_a_speaker_who_talks_over_them(save, sides):
    files = save("a.TextGrid", textgrid({"Ann - words": WORDS, "Bob": [(0.2, 0.8, "oh no")]})), save("b.txt", "x")
    with pytest.raises(InputError, match="'Bob' has 'oh no'"):
        sides(*files)
    assert sides(*files, "--reference-column", "*").references == ["go oh no on"]


def test_the_question_shows_each_tier_and_the_flag_of_its_side(save, advised, sides):
    grid = save("a.TextGrid", textgrid({"Lee, Ann": [(0, 2, "go on")], "english": [(0, 2, "carry on")]}))
    text = save("b.txt", "go on")
    with pytest.raises(InputError, match="'Lee, Ann' has 'go on'; 'english' has 'carry on'"):
        sides(text, grid)
    assert advised("--prediction-column 'Lee? Ann'", "--references", text, "--predictions", grid) == (0, 2)
    assert sides(grid, text, "--reference-column", "Lee, Ann").references == ["go on"]


def test_tiers_of_one_name_can_be_told_apart(save, advised):
    grid = textgrid({"text": [(0, 2, "go on")], "other": [(0, 2, "carry on")]}).replace('"other"', '"text"')
    files = "--references", save("a.TextGrid", grid), "--predictions", save("b.txt", "go on")
    assert advised("--reference-column text", *files) == (0, 2)


def test_a_pattern_serves_a_folder_with_other_speakers_in_each_file(save, sides, tmp_path):
    save("ref/a.TextGrid", textgrid({"Ann": ANN, "Comments": BOB}))
    save("ref/b.TextGrid", textgrid({"Bob": BOB}))
    folders = tmp_path / "ref", save("hyp.json", {"a": "x", "b": "x"})
    with pytest.raises(InputError, match=r"'\*,!Comments'"):
        sides(*folders)
    with pytest.raises(InputError, match=r"leaves no tier to score.*'\*,'"):
        sides(*folders, "--reference-column", "!Comments")
    with pytest.raises(InputError, match="Unknown tier 'Anne'"):
        sides(*folders, "--reference-column", "Anne,Comments")
    assert sides(*folders, "--reference-column", "*,!Comments").references == ["go on yes", "I will"]


def test_a_textgrid_that_is_cut_short_is_refused(save, sides):
    with pytest.raises(InputError, match="not a whole TextGrid"):
        sides(save("a.TextGrid", textgrid({"Ann": [(0, 1, "a"), (1, 2, "b")]})[:-20]), save("b.txt", "x"))


def test_real_textgrids_have_the_turns_of_their_seglst(sides):
    path = shared("data/primock57/textgrids/day1_consultation01_doctor.TextGrid")
    found = sides(path, path).row(0).reference.segments
    assembled = json.loads(shared("data/primock57/reference.seglst.json").read_text())
    starts = {
        entry["start_time"]
        for entry in assembled
        if (entry["session_id"], entry["speaker"]) == ("day1_consultation01", "doctor")
    }
    assert starts <= {round(segment.start, 2) for segment in found}
    assert {segment.speaker for segment in found} == {"Doctor"}


def test_icefall_recogs_hold_pairs_and_serve_as_either_side(save, pairs, sides):
    text = "u1-0:\tref=['SHUT', \"IT'S\"]\nu1-0:\ttimestamp_ref=[0.1]\nu1-0:\thyp=[]\n"
    text += "u2-1:\tref=COME IN\nu2-1:\thyp=COME\n"
    path = save("recogs-test.txt", text)
    for rows in (pairs(path), sides(path, path)):
        assert (rows.ids, rows.references, rows.predictions) == (
            ["u1-0", "u2-1"],
            ["SHUT IT'S", "COME IN"],
            ["", "COME"],
        )
    with pytest.raises(InputError, match="needs both"):
        pairs(save("recogs-test.txt", text.rsplit("u2-1", 1)[0]))


RELEASES = {
    "fleurs": {
        "fr_fr/test.tsv": '7\t11.wav\t"Oui, dit-il.\toui dit-il\to u i |\t32000\tMALE\n'
        '7\t12.wav\tNon".\tnon\tn |\t8000\tFEMALE\n',
        "fr_fr/audio/test/11.wav": "",
    },
    "mls": {
        "test/transcripts.txt": "1_2_000011\toui dit-il\n1_2_000012\tnon\n",
        "test/segments.txt": "1_2_000011\thttp://example.org/a.mp3\t1.0\t3.0\n",
        "test/audio/1/2/1_2_000011.opus": "",
        "metainfo.txt": "SPEAKER | GENDER\n",
    },
    "common-voice": {
        "sps-corpus-1.0-fr/ss-corpus-fr.tsv": "client_id\taudio_id\taudio_file\tprompt\ttranscription\tsplit\n"
        "c\t11\ta.mp3\tQuoi donc ?\toui dit-il\ttest\nc\t12\tb.mp3\tQuoi donc ?\tnon\ttest\n"
        "c\t13\tc.mp3\tQui ?\tmoi\ttrain\n",
        "sps-corpus-1.0-fr/audios/a.mp3": "",
    },
}


@pytest.mark.parametrize(("name", "id_form"), [("fleurs", "{}.wav"), ("mls", "1_2_0000{}"), ("common-voice", "{}")])
def test_a_release_is_read_as_it_unpacks(name, id_form, save, cli, tmp_path):
    for path, content in RELEASES[name].items():
        save(f"data/{path}", content)
    predictions = save("saved.json", {id_form.format(12): "nom", id_form.format(11): "oui dit il"})
    rows = tmp_path / "rows.jsonl"
    done = cli(
        "benchmark",
        name,
        "--language",
        "fr",
        "--data",
        tmp_path / "data",
        "--predictions",
        predictions,
        "--json",
        "--per-utterance",
        rows,
    )
    assert json.loads(done.out)["words"] == {"hits": 3, "substitutions": 1, "deletions": 0, "insertions": 0}
    (audio,) = (path for path in RELEASES[name] if not RELEASES[name][path])
    assert json.loads(rows.read_text().splitlines()[0])["audio"] == str(tmp_path / "data" / audio)
