import random

import pytest

import asrscore
from asrscore.metrics.alignment.edits import tally_of
from asrscore.metrics.analysis.recording_turns import in_turns
from asrscore.metrics.results.scores import Scores, rows_of
from asrscore.metrics.scoring.scorer import LEVELS


def segment(words, speaker=None, start=None, end=None):
    return {"words": words, "speaker": speaker, "start_time": start, "end_time": end}


def turns_of(reference, prediction, **options):
    return Scores(in_turns(rows_of(asrscore.score(references=[reference], predictions=[prediction], **options))))


def test_a_recording_is_cut_where_the_speaker_changes():
    reference = [segment("It costs", "ann", 0, 1), segment("$5.", "ann", 1, 2), segment("Too much!", "bob", 2, 3)]
    turns = turns_of(
        reference, 'it cost five dollars, "too much"', ids=["call"], metadata={"line": ["a"]}, normalizer="en"
    )
    assert turns.ids == ["call/1", "call/2"]
    assert turns.texts.references == ["It costs $5.", "Too much!"]
    assert turns.texts.predictions == ["it cost five dollars,", '"too much"']
    assert turns.texts.normalized_references == ["it costs five dollars", "too much"]
    assert turns.row_counts().tolist() == [[3, 1, 0, 0], [2, 0, 0, 0]]
    assert turns.metadata == {
        "recording": ["call", "call"],
        "speaker": ["ann", "bob"],
        "start": [0, 2],
        "end": [2, 3],
        "line": ["a", "a"],
    }


def test_an_insertion_between_turns_goes_to_the_nearest_in_time():
    reference = [segment("hello", "ann", 0, 1), segment("bye", "bob", 10, 11)]
    timed = [
        segment("hello", "x", 0, 1),
        segment("there", "x", 2, 3),
        segment("well", "x", 9, 10),
        segment("bye", "x", 10, 11),
    ]
    assert turns_of(reference, timed).texts.predictions == ["hello there", "well bye"]
    assert turns_of(reference, "hello there well bye").texts.predictions == ["hello there well", "bye"]
    errors = asrscore.score(references=[reference], predictions=[timed]).errors()
    assert [(error.speaker, error.time) for error in errors] == [("ann", 2), ("bob", 9)]


def test_a_monologue_in_single_words_is_cut_at_pauses_and_sentences():
    paused = [segment("a", "ann", 0, 1), segment("b", "ann", 1, 2), segment("c", "ann", 5, 6)]
    assert turns_of(paused, "a b c").texts.references == ["a b", "c"]
    words = ("this is one sentence. " * 100).split()
    references = turns_of([segment(word, "ann") for word in words], " ".join(words)).texts.references
    assert len(references) > 3
    assert all(text.endswith(".") for text in references)


def test_plain_rows_stay_as_they_are():
    plain = rows_of(asrscore.score(references=["a b"], predictions=["a"]))
    assert in_turns(plain) is plain
    mixed = asrscore.score(
        references=["a b", [segment("c", "ann"), segment("d", "bob")], [segment("e", "ann")]],
        predictions=["a", "c x", "e"],
        ids=["plain", "call", "short"],
    )
    assert {name: part.ids for name, part in mixed.by("speaker").items()} == {
        None: ["plain"],
        "ann": ["call/1", "short"],
        "bob": ["call/2"],
    }


def test_labels_are_pooled_with_a_warning_or_kept_apart_by_recording():
    call = [segment("a", "0"), segment("b", "1")]
    scores = asrscore.score(references=[call, call], predictions=["a b", "x b"], ids=["one", "two"])
    with pytest.warns(asrscore.AsrscoreWarning, match="recording,speaker"):
        assert {name: part.wer for name, part in scores.by("speaker").items()} == {"0": 0.5, "1": 0}
    apart = {("one", "0"): 0, ("one", "1"): 0, ("two", "0"): 1, ("two", "1"): 0}
    for column in ("recording,speaker", "id,speaker"):
        assert {name: part.wer for name, part in scores.by(column).items()} == apart
    assert list(scores.by("id")) == ["one", "two"]


def test_a_column_that_names_every_speaker_is_kept():
    call = [segment("a", "0"), segment("b", "1")]
    scores = asrscore.score(references=[call], predictions=["a b"], metadata={"speaker": ["ann"]})
    assert list(scores.by("speaker")) == ["ann"]


WORDS = [
    "a",
    "b",
    "ab",
    "Um,",
    "$5",
    "twenty",
    "one",
    "21",
    "it's",
    "e-mail",
    "你好",
    "好。",
    "café",
    "...",
    '"so',
    "x\ty",
]
MARKS = ["{ a / b ab / @ }", "(uh)", "(a)", "tw-", "{ one / 21 }"]
MARKUP = {"alternations": True, "optional_words": True, "fragments": True}


def random_segments(rng, words):
    texts = [" ".join(rng.choices(words, k=rng.randrange(5))) for _ in range(rng.randrange(2, 7))]
    return [
        segment(text, rng.choice(["ann", "bob", "eve"]), 3 * n, 3 * n + rng.random() * 4)
        for n, text in enumerate(texts)
    ]


def without_spaces(texts):
    return "".join("".join(texts).split())


@pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")
@pytest.mark.parametrize("align", ["minimal", "jiwer", "sclite", "compounds"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"normalizer": "en"},
        {"normalizer": "zh", "units": "mixed"},
        {"normalizer": lambda text: text.upper().replace("A ", ""), "graphemes": True},
        {"units": "non-ascii", "ignore_spaces": True, "delete_hyphens": True},
        MARKUP,
        {"normalizer": "en", "units": "mixed", **MARKUP},
    ],
)
def test_the_turns_add_up_to_the_whole(align, options):
    rng = random.Random(0)
    words = WORDS + MARKS * ("alternations" in options)
    references, predictions = ([random_segments(rng, words) for _ in range(25)] for _ in range(2))
    whole = asrscore.score(references=references, predictions=predictions, align=align, **options)
    turns = Scores(in_turns(rows_of(whole)))
    for row, part in turns.by("recording").items():
        for level in LEVELS:
            assert part.row_counts(level).sum(axis=0).tolist() == whole.row_counts(level)[row].tolist()
            alignments = [part.alignment(turn, level) for turn in range(len(part))]
            assert [list(tally_of(edits)) for edits in alignments] == part.row_counts(level).tolist()
        assert [edit for turn in range(len(part)) for edit in part.alignment(turn)] == list(whole.alignment(row))
        for name, column in vars(part.texts).items():
            assert without_spaces(column) == without_spaces(getattr(whole.texts, name)[row])

    def described(scores):
        return [(error.kind, error.reference, error.prediction, error.speaker) for error in scores.errors()]

    assert described(turns) == described(whole)
    assert all(error.time is not None for error in whole.errors())
    assert sum(whole.by("speaker").values()).to_dict()["characters"] == whole.characters.to_dict()
