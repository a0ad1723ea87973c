"""The output of whisper_streaming and SimulStreaming."""

import json

import pytest

from asrscore import InputError
from asrscore.metrics.corpus.transcript import Segment, Update

LINES = ["1500.0000 0 1000  The fer", "2500.5000 1000 1400 ry", "3000.0000 1400 1500 ,", "4000.0000 2000 3000  at 9"]
UPDATES = (
    Update("The fer", True, 1.5, 0, 1),
    Update("ry", True, 2.5005, 1, 1.4),
    Update(",", True, 3, 1.4, 1.5),
    Update("at 9", True, 4, 2, 3),
)
SPOKEN = "The ferry, at 9"


@pytest.fixture
def read(save, sides):
    return lambda lines, *flags: sides(save("talk.txt", SPOKEN), save("talk.log", "\n".join(lines)), *flags)


def test_each_line_is_a_final_update(read):
    rows = read(LINES)
    assert (rows.predictions, rows.updates) == ([SPOKEN], [UPDATES])
    assert rows.segments[0][1] == (Segment("The ferry,", None, 0, 1.5), Segment("at 9", None, 2, 3))


@pytest.mark.parametrize(
    ("pieces", "text"), [(["The", "ferry", ", at", ".5"], "The ferry, at .5"), (["今天", "好"], "今天好")]
)
def test_pieces_that_never_have_a_space_are_words(pieces, text, read):
    assert read(f"{n}.0000 {n} {n} {piece}" for n, piece in enumerate(pieces)).predictions == [text]


def test_a_folder_of_logs(save, sides):
    save("logs/silence.log", "")
    folder = save("logs/talk.log", "\n".join(LINES)).parent
    assert sides(save("a.json", {"talk": SPOKEN, "silence": ""}), folder).updates == [UPDATES, None]


def test_the_lines_of_the_server_need_the_flag(read):
    lines = [line.split(" ", 1)[1] for line in LINES]
    with pytest.raises(InputError, match="--format whisper-streaming"):
        read(lines)
    rows = read(lines, "--prediction-format", "whisper-streaming")
    assert (rows.predictions, rows.updates[0][0]) == ([SPOKEN], Update("The fer", True, None, 0, 1))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([LINES[0], *["DEBUG\tlen of buffer now: 1.00"] * 9], "without 2>&1"),
        ([LINES[0], "Killed", *LINES[1:]], "without 2>&1"),
        ([LINES[0], *LINES], "without 2>&1"),
        ([LINES[3], *LINES], "each run in a file"),
    ],
)
def test_other_output_is_refused(lines, cause, read):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read(lines)


def test_numbers_in_speech_stay_words(save, sides):
    path = save("sizes.txt", "3.5 4 5 are the sizes")
    assert sides(path, path).predictions == ["3.5 4 5 are the sizes"]


@pytest.mark.parametrize("added", [{}, {"id": "talk"}])
def test_simulstreaming_takes_nothing_back_before_its_is_final(added, read):
    lines = [
        {
            "start": own.start,
            "end": own.end,
            "text": line.split(" ", 3)[3],
            "is_final": False,
            "emission_time": own.time,
        }
        for line, own in zip(LINES, UPDATES, strict=True)
    ]
    rows = read(json.dumps(line | added) for line in [*lines, {"is_final": True, "emission_time": 5}])
    assert (rows.predictions, rows.updates) == ([SPOKEN], [UPDATES])
