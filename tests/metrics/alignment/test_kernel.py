"""The compiled kernel against the plain path, and on what it must survive."""

import random
import signal
import sys
from array import array
from contextlib import ExitStack
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import asrscore
from asrscore.metrics.alignment import aligners, kernel, table, timed
from asrscore.metrics.alignment.kernel import KERNEL
from support import not_on_windows, shared_pairs

pytestmark = [
    pytest.mark.skipif(KERNEL is None, reason="the kernel was not built"),
    pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning"),
]

SPACES = [character for character in map(chr, range(sys.maxunicode + 1)) if character.isspace()]
# Of each width that a str can have, with what looks like a space or the end of a text and is none.
LETTERS = ["a", "b", "ab", "é", "\0", "\x1b", "\u200b", "語", "\ud800", "\udfff", "😀"]
TEXTS = st.one_of(
    st.lists(st.sampled_from(["a", "b", "ab", "ba"]), max_size=30).map(" ".join),
    st.lists(st.sampled_from(LETTERS) | st.sampled_from([" ", *SPACES]), max_size=30).map("".join),
    st.lists(st.sampled_from([*"aab  é\0", "\x85", "\xa0", "\x1c"]), max_size=40).map("".join),
)


def both_ways(work):
    compiled = work()
    with ExitStack() as patches:
        for module in (aligners, table, timed):
            patches.enter_context(mock.patch.object(module, "KERNEL", None))
        return compiled, work()


def results(references, predictions, rows_to_align=3, **options):
    scores = asrscore.score(references=references, predictions=predictions, normalizer="none", **options)
    rows = range(min(len(scores), rows_to_align))
    return [
        (scores.row_counts(level).tolist(), [list(scores.alignment(row, level)) for row in rows])
        for level in ("words", "characters")
    ]


@pytest.mark.parametrize("align", ["minimal", "sclite", "compounds"])
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3), st.booleans())
def test_counts_and_paths_equal_the_plain_ones(align, rows, ignore_spaces):
    compiled, plain = both_ways(lambda: results(*zip(*rows, strict=True), align=align, ignore_spaces=ignore_spaces))
    assert compiled == plain


def test_every_character_parts_words_as_in_python():
    texts = [f"a{character}b" for character in map(chr, range(0x3100))]
    counts = asrscore.score(references=texts, predictions=texts, normalizer="none").row_counts()
    assert counts[:, 0].tolist() == [len(text.split()) for text in texts]


def test_paths_that_stray_far_from_the_diagonal():
    draw = random.Random(0)
    references = [draw.choices("abcdefgh", k=draw.randint(0, 150)) for _ in range(300)]
    shifted = [words[draw.randint(0, 40) :] + draw.choices("abcdefgh", k=draw.randint(0, 40)) for words in references]
    compiled, plain = both_ways(lambda: results(map(" ".join, references), map(" ".join, shifted)))
    assert compiled == plain


@pytest.mark.parametrize("align", ["minimal", "sclite"])
@pytest.mark.parametrize(
    ("name", "rows"), [("librispeech-test-clean/pairs-whisper-tiny-raw", 500), ("earnings21/pairs-google", 1)]
)
def test_real_output_counts_alike(name, rows, align):
    pairs = {side: texts[:rows] for side, texts in shared_pairs(f"{name}.jsonl").items()}
    compiled, plain = both_ways(lambda: results(**pairs, rows_to_align=1, align=align))
    assert compiled == plain


def test_timed_paths_equal_the_plain_ones():
    draw = np.random.default_rng(0)

    def side():
        starts = np.sort(draw.integers(0, 30, draw.integers(0, 30))) + draw.integers(0, 4)
        starts = starts + draw.integers(0, 6, len(starts)).astype(float)
        return timed.TimedUnits(list(draw.choice(list("abc"), len(starts))), starts, starts + draw.integers(0, 5))

    pairs = [(side(), side()) for _ in range(300)]
    compiled, plain = both_ways(lambda: [timed.align(*pair) for pair in pairs])
    assert compiled == plain


@not_on_windows("there is no timer that sends a signal")
def test_a_signal_stops_a_table_that_would_take_hours():
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            KERNEL.tally(["a" * 10**7], ["b" * 10**5], kernel.CHARACTERS, sys.maxsize, array("q", [0] * 4))
    finally:
        signal.signal(signal.SIGVTALRM, previous)


def test_each_failed_allocation_is_a_memory_error():
    testing = pytest.importorskip("_testcapi")
    texts = ["a b c " * 100], ["c b a " * 100]
    out = array("q", [0] * 4)
    calls = (
        lambda: KERNEL.tally(*texts, kernel.WORDS, sys.maxsize, out),
        lambda: KERNEL.word_numbers(texts[0][0], texts[1][0]),
        lambda: table.compiled_paths(*texts, kernel.WORDS, aligners._SCLITE_RULES),
    )
    for call in calls:
        expected, failures = call(), 0
        for allocation in range(30):
            testing.set_nomemory(allocation, allocation + 1)
            try:
                result = call()
            except MemoryError:
                result, failures = expected, failures + 1
            finally:
                testing.remove_mem_hooks()
            assert result == expected
        assert failures >= 4
