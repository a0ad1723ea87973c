"""A reading that the other side speaks against is refused, and the advice leads to the right score."""

import json

import pytest

import asrscore
from asrscore import InputError

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

SPOKEN = ["the boat is ready", "we leave at dawn", "bring the oars", "they are in the van"]
WORDS = 16


def lines(pattern, names=("Ada Oak", "Bo Elm")):
    return "".join(pattern.format(text=text, name=names[n % len(names)], n=n) + "\n" for n, text in enumerate(SPOKEN))


@pytest.fixture
def folders(save):
    """Two folders of one recording, which is scored whole however its lines are cut."""
    return lambda first, second: (save("ref/talk.txt", first).parent, save("hyp/talk.txt", second).parent)


@pytest.mark.parametrize(
    "labelled",
    [
        lines("{name}: {text}", ["Ada Oak"]),
        lines("{name}: {text}", ["Ada", "Bo", "Cy", "Di"]),
        lines("{name}: {text}", ["ada oak", "bo elm"]),
        lines("{name}：{text}", ["张三"]),
        lines("[{name}] {text}"),
        lines("{name} - {text}"),
        lines("{name} {text}", ["AGENT", "CALLER"]),
        lines("{name} {text}", ["Q.", "A."]),
        lines("{name}\n{text}"),
        lines("0:0:{n}.0 --> 0:0:{n}.5\n{name}\n{text}", ["Ada Oak"]),
        lines("00:00:0{n},000 --> 00:00:0{n},500\n{text}\n").replace("bring", "ADA: bring"),
        "Ada: the boat is ready. we leave at dawn. Bo: bring the oars. they are in the van".replace(".", "\n"),
    ],
)
def test_openings_that_the_other_side_lacks(labelled, folders, advised):
    assert advised("--speaker-labels yes", *folders(lines("{text}"), labelled)) == (0, WORDS)
    assert advised("--speaker-labels yes", *folders(labelled, lines("{text}"))) == (0, WORDS)


def test_openings_that_the_recognizer_missed(folders, advised):
    assert advised("--speaker-labels no", *folders(lines("Alexa: {text}"), lines("{text}"))) == (4, WORDS + 4)


def test_openings_that_differ_wholly_are_not_misheard(folders, advised):
    assert advised("--speaker-labels yes", *folders("Agent: hello\nCaller: hi", "A: hello\nB: hi")) == (0, 2)


def test_headings_that_take_turns_but_were_said(folders, advised):
    headings = ["Diagnosis", "Plan"]
    files = folders(lines("{name}: {text}", headings), lines("{name} {text}", headings))
    assert advised("--speaker-labels no", *files) == (0 + 4, WORDS + 4)  # With no normalizer, each colon is an error.


def test_headings_that_take_turns_on_both_sides_but_are_misheard(folders, advised):
    files = folders(lines("{name}: {text}", ["Diagnosis", "Plan"]), lines("{name}: {text}", ["Prognosis", "Pain"]))
    assert advised("--speaker-labels no", *files) == (4, WORDS + 4)


def test_one_speakers_full_name_on_both_sides(folders, advised):
    captions = "WEBVTT\n\n" + lines("00:0{n}.000 --> 00:0{n}.900\nAda Oak: {text}\n")
    assert advised("--speaker-labels yes", *folders(captions, captions.replace("oars", "ores"))) == (1, WORDS)


def test_a_wake_word_on_both_sides_is_speech(folders):
    references, predictions = folders(lines("Alexa: {text}"), lines("Alexa: {text}").replace("oars", "ores"))
    scores = asrscore.score_files(references=references, predictions=predictions)
    assert scores.wer == 1 / (WORDS + 4)
    assert "Scored as speech: the openings 'Alexa'" in scores.notes[0]


def test_whole_results_in_a_column_are_no_speech(save, cli):
    path = save("a.csv", "reference,prediction\n" + lines("{text},Hypothesis(text='{text}')"))
    assert "its predictions are JSON or a program's objects" in cli("score", path).err


def test_a_heading_inside_a_conversation(folders, cli):
    said = "Doctor: hello\nPatient: hi\nDoctor: so\nDiagnosis: flu\nPatient: oh"
    refusal = cli("score", *folders(said, "hello hi so diagnosis flu oh"))
    assert "put their speaker's label before them" in refusal.err
    references, predictions = folders(said.replace("Diag", "Doctor: Diag"), "hello hi so diagnosis flu oh")
    assert asrscore.score_files(references=references, predictions=predictions, normalizer="en").wer == 0


def test_a_speaker_whose_name_is_said_is_still_a_label(folders):
    references, predictions = folders("Ann: hi Bob\nBob: hi Ann\nAnn: go Bob", "hi Bob hi Ann go Bob")
    assert asrscore.score_files(references=references, predictions=predictions).wer == 0


def test_labels_down_a_column(save, advised):
    rows = [{"reference": text, "prediction": f"{'AB'[n % 2]}: {text}"} for n, text in enumerate(SPOKEN)]
    assert advised("--speaker-labels yes", save("a.json", rows)) == (0, WORDS)


def test_one_misheard_opening_does_not_stop_a_folder(save):
    for n, text in enumerate(["Attention: wet", *SPOKEN]):
        references = save(f"ref/{n}.txt", text).parent
        predictions = save(f"hyp/{n}.txt", text.replace("Attention:", "tension")).parent
    assert asrscore.score_files(references=references, predictions=predictions).wer == 1 / (WORDS + 2)


def test_a_title_that_was_said(folders, advised):
    files = folders("Good morning all\n" + lines("{name}: {text}"), "Good morning all\n" + lines("{text}"))
    assert advised("--reference-format text", *files) == (0, WORDS + 3)


@pytest.mark.parametrize(("above", "below", "said"), [("", "Thanks for watching!", 3), ("Host: Welcome all.\n", "", 2)])
def test_a_line_at_the_edge_that_the_other_side_lacks(above, below, said, folders, advised):
    files = folders(above + lines("{name}: {text}") + below, lines("{text}"))
    assert advised("--reference-format text", *files) == (said, WORDS + said)


WRAPPED = [
    lines('(utt_0{n} "{text}")'),
    lines('start={n} text="{text}"'),
    lines("2026-01-01 10:00:0{n},123 INFO asr: {text}"),
    lines("#asr:final:{text}"),
    lines("{text} 0.9{n}"),
    lines("{n}.0 {n}.5 {text}"),
    lines("{name}|{n}|{text}"),
    lines("<p>{text}</p>"),
    lines("Segment(id={n}, text=' {text}')"),
    lines("\x1b[2K{text}"),
    lines("{{{n}0}}{{{n}5}}{text}"),
    "#!MLF!#\n" + lines('"*/u{n}.lab"\n{text}\n.'),
    "<div>" + lines('<span data-start="{n}">{text}</span>').replace("\n", "") + "</div>",
]


@pytest.mark.parametrize("wrapped", WRAPPED)
def test_an_unknown_wrapper_is_shown_and_can_be_overruled(wrapped, folders, cli, advised):
    files = folders(wrapped, lines("{text}"))
    shown = cli("score", *files).err
    assert any(repr(line)[:60] in shown for line in wrapped.splitlines())
    assert "\x1b" not in shown
    assert advised("--reference-format text", *files)[1] == len(wrapped.split())
    assert cli("score", *folders(lines("{text}"), wrapped), "--format", "document").status == 2


@pytest.mark.parametrize("pattern", ["<p>{text}</p>", "2026-01-01 10:00:0{n} INFO {text}", "{text} #00:00:0{n}-3#"])
def test_markup_on_both_sides_is_refused(pattern, folders):
    references, predictions = folders(lines(pattern), lines(pattern))
    with pytest.raises(InputError, match="markup"):
        asrscore.score_files(references=references, predictions=predictions)


def test_one_wrapped_file_in_a_folder_is_named(save, cli):
    for n in range(20):
        references = save(f"ref/{n}.txt", lines("{text}")).parent
        predictions = save(f"hyp/{n}.txt", lines("{text} 0.9" if n == 7 else "{text}")).parent
    assert "7.txt: its lines hold markup" in cli("score", references, predictions).err


def test_fields_after_an_id_are_refused(save, advised):
    files = save("a.txt", lines("utt{n} {n}.0 {n}.5 {text}")), save("b.txt", lines("utt{n} {text}"))
    assert advised("--reference-format kaldi", *files) == (8, WORDS + 8)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("call 555 now\ncall 101 now\ncall 7 now", "call five five five now\ncall one oh one now\ncall seven now"),
        ("5 5 1 2\n90 9 3 4\n9 1 1 1", "5 5\n90\n9 1"),
        ("call 911 now please\ncall 112 now\ncall 999", "call now please\ncall now\ncall"),
        ("the L_C_D_ screen\nthe T_V_ set\nthe V_C_R_", "the LCD screen\nthe TV\nthe VCR"),
        ("it is 10:30\nit is 11:45", "\n\n"),
        ("2008年北京\n3月5日\n共100元", "二零零八年北京\n三月五日\n共一百元"),
        ("[noise] a <unk>\n<s> b </s>\n<|en|>c { d / e }", "a\nb\nc"),
        ('"Go," he said.\n"No," she said.\n(So) it is!', "go he said\nno she said\nso it is"),
    ],
)
def test_numbers_tags_and_punctuation_are_no_skeleton(first, second, save, sides):
    assert sides(save("a.txt", first), save("b.txt", second)).references == first.splitlines()


def test_rttm_has_no_words(save, cli):
    path = save("a.rttm", "SPEAKER talk 1 1.0 2.5 <NA> <NA> ann <NA> <NA>\n")
    assert "RTTM" in cli("score", path, path).err


def test_times_of_day_are_not_offsets(save, cli):
    zoom = save("zoom.txt", lines("[{name}] 13:53:0{n}\n{text}\n"))
    offsets = save("offsets.txt", lines("[00:0{n}] {name}: {text}"))
    for files in ((zoom, offsets), (offsets, zoom)):
        assert "starts at 13:53:00" in cli("score", *files, "--metrics", "tcpwer").err
        assert cli("score", *files, "--metrics", "cpwer", "--fail-above", "cpwer=0").status == 0
    assert cli("score", zoom, zoom, "--metrics", "tcpwer", "--fail-above", "tcpwer=0").status == 0


@pytest.mark.parametrize("order", ["{0} {1} --json", "--json {0} {1}", "{0} --json {1}"])
def test_two_files_need_no_flags(order, save, cli):
    files = save("a.txt", "open the red gate"), save("b.txt", "open the gate")
    assert json.loads(cli("score", *order.format(*files).split()).out)["wer"] == 1 / 4
    assert cli("score", *files, "--references", files[0]).status == 2
