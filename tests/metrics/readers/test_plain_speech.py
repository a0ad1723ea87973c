"""Speech with colons, dashes, numbers and repeats scores the same from a file as in memory, or the file is refused."""

import csv
import io
import json
import random

import pytest

import asrscore

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

WORDS = "go on stop the ferry no no Paris Total plan text one two 1 2 7 42 1984 3.5 10:30 2:01:09 -5 $5 mp3 mp4 B12 - –"
OPENINGS = [
    *("Diagnosis:", "Plan:", "Alexa:", "He said:", "note:", "Step 1:", "Il a dit :", "答案是：", "Paris -", "Take 2"),
    *("-", "-5", "1.", "2", "1914 1918", "10:30", "11:45", "2:01:09", "John 3:16", "mp3", "mp4", "Total", "no no"),
]


def speech(rng):
    """Some lines, of which many repeat or extend the one before. Names that take turns are labels, so none does."""
    lines = []
    openings = rng.sample(OPENINGS, rng.randint(1, 4))
    for _ in range(rng.randint(1, 6)):
        words = rng.choices(WORDS.split(), k=rng.randint(1, 4))
        if lines and rng.random() < 0.25:
            lines.append(" ".join([lines[-1], *words[1:]]))
            continue
        if rng.random() < 0.4 and len(openings) > 1:
            openings.pop()
        lines.append(" ".join([openings[-1], *words] if rng.random() < 0.7 else words))
    return lines


def misheard(line, rng):
    words = [rng.choice(WORDS.split()) if rng.random() < 0.1 else word for word in line.split()]
    return " ".join(word.rstrip(":：") or word for word in words) if rng.random() < 0.3 else " ".join(words)


def as_text(save, references, predictions):
    return {
        "references": save("r.txt", "\n".join(references) + "\n"),
        "predictions": save("p.txt", "\n".join(predictions) + "\n"),
    }


def as_csv(save, references, predictions):
    table = io.StringIO()
    csv.writer(table).writerows([("reference", "prediction"), *zip(references, predictions, strict=True)])
    return {"pairs": save("p.csv", table.getvalue())}


def as_cell(save, references, predictions):
    return {"pairs": save("p.jsonl", json.dumps({"reference": "\n".join(references), "hyp": "\n".join(predictions)}))}


def as_subtitles(save, references, predictions):
    """A dash that opens a cue is the format's mark of a turn, so those lines get a word in front."""
    for name, lines in (("r.srt", references), ("p.srt", predictions)):
        lines[:] = [f"so {line}" if line.startswith(("- ", "– ")) else line for line in lines]
        cues = (f"{n + 1}\n00:00:{2 * n:02},000 --> 00:00:{2 * n + 2:02},000\n{line}\n" for n, line in enumerate(lines))
        path = save(name, "\n".join(cues))
    return {"references": path.with_name("r.srt"), "predictions": path}


@pytest.mark.parametrize(
    ("write", "least_scored"), [(as_text, 260), (as_csv, 290), (as_cell, 290), (as_subtitles, 258)]
)
def test_a_file_scores_as_its_texts_do_or_is_refused(write, least_scored, save):
    scored = 0
    for seed in range(300):
        rng = random.Random(seed)
        references = speech(rng)
        predictions = [misheard(line, rng) for line in references]
        try:
            from_file = asrscore.score_files(**write(save, references, predictions))
        except asrscore.InputError:
            continue
        if write in (as_cell, as_subtitles):
            references, predictions = [" ".join(references)], [" ".join(predictions)]
        assert from_file.words == asrscore.score(references=references, predictions=predictions).words, seed
        scored += 1
    assert scored >= least_scored
