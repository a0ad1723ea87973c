"""Plants mistakes in references, and counts how many `suspect_references` finds and how early.

python benchmarks/suspects.py ../shared/data

Of the 20 mistakes, 7 are changed words, 7 dropped and 6 added. A changed word becomes a random one, or the nearest in
spelling. The figures are means over five seeds: the lines listed, and the mistakes in all of them, in the first 20 and
in the first 50. The other lines include the references' own mistakes, which are not counted. The order of the list was
not fitted to these sets.
"""

import json
import random
import re
import sys
import warnings
from pathlib import Path
from statistics import fmean

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import asrscore

MISTAKES, ROWS, SEEDS = 20, 600, 5
LIBRISPEECH = "librispeech-test-clean/pairs-"
SETS = {
    "LibriSpeech, 3 systems": ("en", LIBRISPEECH, ["rnnt-baseline", "whisper-base-raw", "whisper-large-v3-raw"]),
    "LibriSpeech, 2 systems": ("en", LIBRISPEECH, ["rnnt-nnlm", "whisper-tiny-raw"]),
    "FLEURS French, 2 systems": ("fr", "fleurs/fr-", ["whisper1", "deepgram"]),
    "FLEURS Chinese, 2 systems": ("zh", "fleurs/zh-", ["whisper1", "deepgram"]),
    "Earnings-21, 4 systems": ("en", "earnings21/pairs-", ["google", "microsoft", "rev-espnet", "kaldi-librispeech"]),
}
# A Han character, or a word of letters that stands alone.
WORD = re.compile(r"[一-鿿]|(?<!\S)[a-zà-ÿ]+(?!\S)")


def planted(references: list[str], draw: random.Random, alike: bool) -> tuple[list[str], list[tuple[int, int, int]]]:
    """Changes, drops and adds words in turn. Each mistake comes as its row, start and end."""
    places = [(row, word) for row, text in enumerate(references) for word in WORD.finditer(text)]
    words = [word[0] for _, word in places]
    spoiled = list(references)
    mistakes: list[tuple[int, int, int]] = []
    chosen = sorted(enumerate(draw.sample(places, MISTAKES)), key=lambda each: -each[1][1].start())
    for number, (row, word) in chosen:
        others = [other for other in words if other != word[0]]
        other = draw.choice(others)
        nearest = process.extractOne(word[0], others, scorer=Levenshtein.distance) if alike else None
        space = "" if word[0] >= "一" else " "
        new = [nearest[0] if nearest else other, "", f"{other}{space}{word[0]}"][number % 3]
        spoiled[row] = spoiled[row][: word.start()] + new + spoiled[row][word.end() :]
        shift = len(new) - len(word[0])
        mistakes = [(r, start + shift, end + shift) if r == row else (r, start, end) for r, start, end in mistakes]
        mistakes.append((row, word.start(), word.start() + len(new)))
    return spoiled, mistakes


def trial(language: str, files: dict[str, dict[str, dict[str, str]]], seed: int, alike: bool) -> list[int]:
    """The lines, and the mistakes that are listed: at all, in the first 20 and in the first 50."""
    draw = random.Random(seed)
    first = next(iter(files.values()))
    ids = draw.sample(sorted(first), min(ROWS, len(first)))
    references, mistakes = planted([first[id_]["reference"] for id_ in ids], draw, alike)
    systems = {
        name: asrscore.score(
            references=references, predictions=[rows[i]["prediction"] for i in ids], normalizer=language
        )
        for name, rows in files.items()
    }
    found = asrscore.compare(systems, resamples=100).suspect_references()

    def listed(lines: int) -> int:
        spans = [(suspect.row, *suspect.reference_span) for suspect in found[:lines]]
        # A dropped word's gap lies before the space and any mark.
        return sum(any(r == row and s <= end and e >= start - 2 for r, s, e in spans) for row, start, end in mistakes)

    return [len(found), listed(len(found)), listed(20), listed(50)]


def main(data: Path) -> None:
    warnings.simplefilter("ignore", asrscore.AsrscoreWarning)
    for title, (language, prefix, names) in SETS.items():
        texts = {name: (data / f"{prefix}{name}.jsonl").read_text(encoding="utf-8") for name in names}
        files = {name: {row["id"]: row for row in map(json.loads, text.splitlines())} for name, text in texts.items()}
        for alike in (False, True):
            trials = [trial(language, files, seed, alike) for seed in range(SEEDS)]
            means = [f"{fmean(column):.1f}" for column in zip(*trials, strict=True)]
            print(title, "look-alike words" if alike else "random words", *means, sep=" | ", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
