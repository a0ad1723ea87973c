"""DER and JER: by hand, on AMI, and against md-eval and pyannote.metrics."""

import random
import re
import subprocess

import pytest

import asrscore
from asrscore.metrics.measures.der import DiarizationErrors
from asrscore.metrics.results.scores import rows_of
from support import program, shared

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

PARTS = ("der_missed", "der_false_alarm", "der_confusion")
TWO = [("ann", 0, 6), ("bob", 6, 10)]
MEETING = [("ab"[number % 2], 4 * number + 0.25, 4 * number + 3.5) for number in range(100)]


def segments(turns, **more):
    return [{"speaker": speaker, "start_time": start, "end_time": end, **more} for speaker, start, end in turns]


def der(reference, prediction, **options):
    scores = asrscore.score(references=[segments(reference) or ""], predictions=[segments(prediction)], ids=["talk"])
    return scores.measure("der", **options)


def scaled(turns, factor):
    return [(speaker, start * factor, end * factor) for speaker, start, end in turns]


def rttm(turns, name="talk", channel=1):
    return "".join(f"SPEAKER {name} {channel} {a:.3f} {b - a:.3f} <NA> <NA> {who} <NA> <NA>\n" for who, a, b in turns)


@pytest.mark.parametrize(
    ("reference", "prediction", "options", "missed", "false", "confused", "seconds"),
    [
        (TWO, [("x", 1, 8), ("y", 8, 10)], {}, 1, 0, 2, 10),
        (TWO, [("x", 1, 8), ("y", 8, 10)], {"der_collar": 0.5}, 0.5, 0, 1.5, 8),
        (TWO, [], {}, 10, 0, 0, 10),
        (TWO, [*TWO, ("eve", 8, 14)], {}, 0, 2, 0, 10),
        (TWO, [*TWO, ("eve", 8, 14)], {"uem": {"talk": [(0, 2), (1, 3), (9, 12)]}}, 0, 3, 0, 4),
        ([("ann", 0, 6), ("bob", 4, 8)], [("x", 0, 8)], {}, 2, 0, 2, 10),
        ([("ann", 0, 6), ("bob", 4, 8)], [("x", 0, 8)], {"skip_overlap": True}, 0, 0, 2, 6),
        ([("ann", 0, 6), ("ann", 4, 8)], [("x", 0, 5), ("x", 1, 7)], {}, 1, 0, 0, 8),
        ([("ann", 0, 8), ("bob", 4, 4)], [], {"der_collar": 1}, 4, 0, 0, 4),
        # The mapping counts the collars, in which x has most of ann's time.
        ([("ann", 0, 5)], [("x", 0, 1.5), ("y", 1.5, 3.5), ("x", 3.5, 5)], {"der_collar": 1}, 0, 0, 2, 3),
    ],
)
def test_by_hand(reference, prediction, options, missed, false, confused, seconds):
    result = der(reference, prediction, **options)
    assert result["der_reference_seconds"] == seconds
    assert [result[part] * seconds for part in PARTS] == pytest.approx([missed, false, confused])
    assert result["der"] == pytest.approx((missed + false + confused) / seconds)


def test_jer_and_the_tables():
    result = der([*TWO, ("eve", 10, 11)], [("x", 1, 8), ("y", 8, 10), ("z", 0, 0.5)])
    assert result["jer"] == pytest.approx((3 / 8 + 1 / 2 + 1) / 3)
    recordings, speakers = (table["lines"] for table in result["tables"])
    assert recordings[0]["der"] == result["der"]
    assert [tuple(line.values())[1:] for line in speakers] == [
        ("ann", "x", 6, 7, 5),
        ("bob", "y", 4, 2, 2),
        ("eve", "(missed)", 1, 0, 0),
        ("(extra)", "z", 0, 0.5, 0),
    ]


def test_a_silent_reference():
    assert der([], [])["der"] == 0
    assert der([], TWO, uem={"talk": [(0, 2)]})["der"] == 2
    with pytest.raises(asrscore.InputError, match="no time is scored"):
        der([], TWO)


@pytest.mark.filterwarnings("error::asrscore.AsrscoreWarning")
@pytest.mark.parametrize("more", [{}, {"words": ""}, {"words": "well"}])
def test_words_play_no_part(more):
    rows = {"references": [segments(TWO, **more)], "predictions": [segments([("x", 0, 10)], **more)]}
    result = asrscore.score(**rows).measure("der")
    assert (result["der"], result["notes"]) == (0.4, [])
    assert (
        asrscore.load("der").compute(references=[segments(TWO, words="Well.")], predictions=rows["predictions"]) == 0.4
    )


def test_the_signature_holds_the_options():
    options = [{}, {"der_collar": 1}, {"skip_overlap": True}, {"uem": {"talk": [(0, 5)]}}, {"uem": {"talk": [(0, 6)]}}]
    assert len({der(TWO, TWO, **own)["signature"] for own in options}) == len(options)


def test_stretches_depend_on_the_reference_alone():
    counts = []
    for prediction in ([], [("x", 7, 500)], MEETING[:50]):
        scores = asrscore.score(references=[segments(MEETING)], predictions=[segments(prediction)])
        ratio = DiarizationErrors()(rows_of(scores)).ratios["der"]
        assert ratio.by_stretch.sum(axis=0).tolist() == [ratio.numerators[0], ratio.denominators[0]]
        counts.append(ratio.by_stretch[:, 1].tolist())
    assert counts == [[32_500_000] * 10] * 3


@pytest.mark.parametrize("factor", [1000, 16_000, 100, 50, 1 / 60])
@pytest.mark.parametrize("turns", [TWO, MEETING])
def test_other_units_on_one_side_are_refused(turns, factor):
    for sides in ((turns, scaled(turns, factor)), (scaled(turns, factor), turns)):
        with pytest.raises(asrscore.InputError, match=r"talk seem to have different units.*in seconds"):
            der(*sides)


@pytest.mark.parametrize("factor", [1000, 16_000, 1 / 60])
def test_other_units_on_both_sides_are_refused(factor):
    with pytest.raises(asrscore.InputError, match=r"talk has turns .* cannot be seconds"):
        der(scaled(MEETING, factor), scaled(MEETING, factor))


@pytest.mark.parametrize(
    "prediction",
    [
        MEETING[:1],
        MEETING[:4],
        [("x", 0, 0.1), ("y", 0.2, 0.3)],
        [("x", 0, 9000)],
        [("x", 800, 801)],
        [(number, number, number + 0.01) for number in range(400)],
    ],
)
def test_a_poor_system_is_scored(prediction):
    assert der(MEETING, prediction)["der"] > 0.5


@pytest.mark.parametrize(
    ("prediction", "options", "note"),
    [
        (MEETING[:2], {}, "stopped early"),
        (MEETING, {"uem": {"talk": [(0, 400 / 60)]}}, "UEM leaves out nearly all"),
        ([(who, start, start + end) for who, start, end in MEETING], {}, "and not an end"),
    ],
)
def test_notes(prediction, options, note):
    assert note in " ".join(der(MEETING, prediction, **options)["notes"])


@pytest.mark.parametrize(
    ("prediction", "options", "message"),
    [
        ([("x", 0, None)], {}, "prediction's segment 0 in talk .* has no end time"),
        ([("x", 0, 1e300)], {}, "in seconds"),
        ([("x", None, None)], {}, "predictions have no times"),
        ([(None, 0, 1)], {}, "predictions have no speakers"),
        (TWO, {"uem": {"other": [(0, 1)]}}, "UEM lacks 1 of 1 recordings: 'talk'"),
        (TWO, {"uem": {"talk": (0, 1)}}, "UEM of 'talk' must list pairs"),
        (TWO, {"uem": {"talk": [(2, 1)]}}, "a later end"),
        (TWO, {"uem": [(0, 1)]}, "a path, or a mapping"),
        (TWO, {"uem": {"talk": [(1000, 9000)]}}, "None of the references' speech"),
        (TWO, {"der_collar": 250}, "None of the references' speech"),
        (TWO, {"der_collar": -1}, "der_collar must be"),
        (TWO, {"skip_overlap": "no"}, "skip_overlap"),
    ],
)
def test_errors(prediction, options, message):
    with pytest.raises(asrscore.InputError, match=message):
        der(TWO, prediction, **options)


@pytest.mark.parametrize(
    ("name", "system", "figures", "jer"),
    [
        ("ES2005a", "vbx", [26.28, 17.27, 7.06], 29.96),
        ("IS1009a", "diart", [33.36, 25.66, 23.46], 60.51),
        ("ES2004a", "diart", [32.98, 26.17, 22.72], 50.67),
        ("TS3003a", "diart", [24.20, 17.33, 16.33], 60.72),
    ],
)
def test_ami(name, system, figures, jer):
    folder = shared("data/ami-rttm")
    scores = asrscore.score_files(references=folder / f"{name}.ref.rttm", predictions=folder / f"{name}.{system}.rttm")
    uem = folder if system == "diart" else None
    settings = [{}, {"der_collar": 0.25}, {"der_collar": 0.25, "skip_overlap": True}]
    results = [scores.measure("der", uem=uem, **options) for options in settings]
    assert [round(100 * result["der"], 2) for result in results] == figures
    assert round(100 * results[0]["jer"], 2) == jer


def drawn_turns(draw, speakers, overlaps_itself=True):
    """Milliseconds make it rare that two mappings tie."""
    turns = []
    for speaker in range(speakers):
        time = draw.uniform(0, 10)
        while time < 60:
            length = 0 if overlaps_itself and draw.random() < 0.05 else draw.uniform(0.1, 6)
            turns.append((f"s{speaker}", round(time, 3), round(time + length, 3)))
            time = max(time + length + draw.choice([0, draw.uniform(-2 * overlaps_itself, 20)]), 0)
    return turns


def drawn_options(draw):
    return {"der_collar": draw.choice([0, 0.1, 0.25]), "skip_overlap": draw.random() < 0.3}


@pytest.mark.parametrize("seed", range(30))
def test_equals_md_eval(seed, tmp_path):
    draw = random.Random(seed)
    files = dict.fromkeys(["ref.rttm", "hyp.rttm", "all.uem"], "")
    for name in ("one", "two"):
        for channel in range(draw.choice([1, 1, 2])):
            files["ref.rttm"] += rttm(drawn_turns(draw, draw.randint(1, 4)), name, channel)
            speakers = draw.randint(0, 6) if seed % 10 else 0
            files["hyp.rttm"] += rttm(drawn_turns(draw, speakers), name, channel)
            if draw.random() < 0.3:
                files["ref.rttm"] += f"NOSCORE {name} {channel} {draw.uniform(10, 20):.4f} 3 <NA> <NA> <NA> <NA>\n"
            for start, end in ((draw.uniform(0, 9), 25.0005), (draw.uniform(26, 35), draw.uniform(50, 80))):
                files["all.uem"] += f"{name} {channel} {start:.4f} {end:.4f}\n"
    files["hyp.rttm"] += "SPKR-INFO one 0 <NA> <NA> <NA> unknown nobody <NA>\n" * bool(files["hyp.rttm"])
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    reference, prediction, uem = (tmp_path / name for name in files)
    options = drawn_options(draw) | {"uem": draw.choice([uem, None])}
    # With no collar at all, md-eval's -1 scores some overlap where boundaries coincide.
    collar = options["der_collar"] or 1e-7 * options["skip_overlap"]
    flags = ["-c", f"{collar:.7f}", *["-1"] * options["skip_overlap"], *["-u", uem] * bool(options["uem"])]
    command = [program("sctk"), "md-eval", "-r", reference, "-s", prediction, *flags]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    expected = re.findall(r"(?:SPEAKER|SPEAKER ERROR) TIME = *([\d.]+)", printed)

    result = asrscore.score_files(references=reference, predictions=prediction, missing="empty").measure(
        "der", **options
    )
    seconds = result["der_reference_seconds"]
    assert [seconds, *(result[part] * seconds for part in PARTS)] == pytest.approx([*map(float, expected)], abs=0.0051)


@pytest.mark.parametrize("seed", range(20))
def test_jer_equals_pyannotes(seed):
    metrics = pytest.importorskip("pyannote.metrics.diarization")
    from pyannote.core import Annotation, Segment, Timeline

    draw = random.Random(seed)
    sides = [drawn_turns(draw, draw.randint(least, 4), overlaps_itself=False) for least in (1, 0)]
    annotations = Annotation(), Annotation()
    for annotation, turns in zip(annotations, sides, strict=True):
        for track, (speaker, start, end) in enumerate(turns):
            annotation[Segment(start, end), track] = speaker
    options = drawn_options(draw)
    oracle = metrics.JaccardErrorRate(collar=2 * options["der_collar"], skip_overlap=options["skip_overlap"])
    expected = oracle(*annotations, uem=Timeline([Segment(2, 70)]))
    assert der(*sides, uem={"talk": [(2, 70)]}, **options)["jer"] == pytest.approx(expected, abs=1e-6)
