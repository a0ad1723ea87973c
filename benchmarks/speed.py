"""Times asrscore beside its peers, taking turns in one run, and prints ratios and peak memory.

    python benchmarks/speed.py [--data ../shared/data] [--rounds 7] [--only TEXT]

It needs the dev extra. Every figure is the best of the rounds, through the public interface with its checks of the
input. Only add_batch runs once. docs/speed.md has figures against jiwer 4.0.0, werx 0.3.1, werpy 3.5.0, fastwer 0.2.0,
kaldialign 0.12.0 and meeteval 0.4.3, with RapidFuzz 4.0.1.

- The short rows are LibriSpeech test-clean. Easy is three RNN-T systems, with two thirds of the rows identical. Hard is
  Whisper tiny after Whisper's normalizer. Raw is the same output as it was written.
- werx, werpy and fastwer give only the rate.
- On long calls most of the time goes to RapidFuzz, which finds where to cut them. jiwer makes the same call, so the
  kernel gains little there.
- "First score()" is the first call in a new process. It includes loading the language and compiling its rules, which
  weighs most on a small set that is rich in numbers, as FLEURS is.
- Each command starts a new process, and its peer is timed without its imports.
- Peak memory is what Python and NumPy allocate during the work.
"""

import argparse
import json
import logging
import math
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import fastwer
import jiwer
import kaldialign
import meeteval
import werpy
import werx

import asrscore
from asrscore.normalizers.presets import whisper_english


class OwnTime(NamedTuple):
    """What a contestant returns in place of a rate, if only part of its work is to be timed."""

    seconds: float


Texts = list[str]
Contestants = dict[str, Callable[[], float | OwnTime | None]]
FIRST_PASS = """
import json, sys, time
from asrscore import score

references, predictions = json.load(sys.stdin)
began = time.perf_counter()
score(references=references, predictions=predictions, normalizer=sys.argv[1]).wer
print(time.perf_counter() - began)
"""
EXAMPLE = Path(__file__).resolve().parent.parent / "examples/whisper-tiny.jsonl"


def read_pairs(*paths: Path) -> tuple[Texts, Texts]:
    rows = [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]
    return [" ".join(row["reference"].split()) for row in rows], [" ".join(row["prediction"].split()) for row in rows]


def pair_by_pair(process: Callable, references: Texts, predictions: Texts) -> float:
    """What evaluate's own modules do."""
    outputs = list(map(process, references, predictions))
    errors = sum(o.substitutions + o.deletions + o.insertions for o in outputs)
    return errors / sum(o.hits + o.substitutions + o.deletions for o in outputs)


def words(references: Texts, predictions: Texts, all_peers: bool) -> Contestants:
    wer = asrscore.load("wer", normalizer="none", details=True)
    contestants = {
        "asrscore": lambda: wer.compute(references=references, predictions=predictions)["wer"],
        "jiwer": lambda: pair_by_pair(jiwer.process_words, references, predictions),
    }
    peers = {
        "werx": lambda: werx.wer(references, predictions),
        "werpy": lambda: werpy.wer(references, predictions),
        "fastwer": lambda: fastwer.score(predictions, references) / 100,
        "kaldialign": lambda: (
            sum(
                kaldialign.edit_distance(r.split(), p.split())["total"]
                for r, p in zip(references, predictions, strict=True)
            )
            / sum(len(reference.split()) for reference in references)
        ),
    }
    return contestants | peers if all_peers else contestants


def characters(references: Texts, predictions: Texts) -> Contestants:
    cer = asrscore.load("cer", normalizer="none", details=True)
    return {
        "asrscore": lambda: cer.compute(references=references, predictions=predictions)["cer"],
        "jiwer": lambda: pair_by_pair(jiwer.process_characters, references, predictions),
    }


def one_at_a_time(references: Texts, predictions: Texts) -> Contestants:
    wer, pairs = asrscore.load("wer"), list(zip(references, predictions, strict=True))
    return {
        "asrscore": lambda: sum(wer.compute(references=[r], predictions=[p]) for r, p in pairs),
        "jiwer": lambda: sum(jiwer.wer(r, p) for r, p in pairs),
    }


def conversations(name: str, references: list, predictions: list) -> Contestants:
    module = asrscore.load(name, normalizer="none")
    if name == "cpwer":
        theirs = meeteval.wer.cp_word_error_rate
    else:
        theirs = partial(meeteval.wer.time_constrained_minimum_permutation_word_error_rate, collar=5)
    return {
        "asrscore": lambda: module.compute(references=references, predictions=predictions),
        "meeteval": lambda: sum(map(theirs, references, predictions)).error_rate,
    }


def read_recordings(path: Path) -> list[list[dict]]:
    recordings: dict[str, list[dict]] = {}
    for segment in json.loads(path.read_bytes()):
        recordings.setdefault(segment["session_id"], []).append(segment)
    return [recordings[name] for name in sorted(recordings)]


def first_pass(language: str, *paths: Path) -> Contestants:
    """The first `score` of a new process, against Whisper's normalizer alone on the same texts."""
    references, predictions = read_pairs(*paths)
    whisper = whisper_english()

    def score() -> OwnTime:
        given = json.dumps([references, predictions])
        return OwnTime(float(run_python("-c", FIRST_PASS, language, stdin=given)))

    def normalize() -> None:
        for text in references + predictions:
            whisper(text)

    return {"asrscore": score, "Whisper's normalizer": normalize}


def command(path: Path, *flags: object) -> Contestants:
    """The command from the start of its process, against what people run today, whose imports are left out."""
    references, predictions = read_pairs(path)
    whisper = whisper_english()

    def score() -> None:
        run_python("-m", "asrscore", "score", path, "--normalizer", "en", *flags)

    def baseline() -> None:
        jiwer.process_words(list(map(whisper, references)), list(map(whisper, predictions)))

    return {"asrscore": score, "Whisper's normalizer and jiwer": baseline}


def start(*arguments: object) -> Contestants:
    def ours() -> None:
        run_python("-m", "asrscore", *arguments)

    def numpy() -> None:
        run_python("-c", "import numpy")

    return {"asrscore": ours, "import numpy": numpy}


def run_python(*arguments: object, stdin: str = "") -> str:
    words = [sys.executable, *map(str, arguments)]
    return subprocess.run(words, input=stdin, check=True, capture_output=True, encoding="utf-8").stdout


def races(data: Path) -> Iterator[tuple[str, Contestants]]:
    clean = data / "librispeech-test-clean"
    raw = read_pairs(clean / "pairs-whisper-tiny-raw.jsonl")
    hard = tuple(list(map(whisper_english(), side)) for side in raw)
    easy = read_pairs(*sorted(clean.glob("pairs-rnnt-*.jsonl")))
    for name, pairs in (("easy", easy), ("hard", hard), ("raw", raw)):
        yield f"WER with all counts, {name}", words(*pairs, all_peers=True)
    yield "CER with all counts, hard", characters(*hard)
    yield "WER with all counts, Earnings-21", words(*read_pairs(*data.glob("earnings21/pairs-*")), all_peers=False)
    yield "One utterance a call", one_at_a_time(*read_pairs(clean / "pairs-rnnt-baseline.jsonl"))
    calls = [read_recordings(data / f"primock57/{side}.seglst.json") for side in ("reference", "multitalker")]
    for name in ("cpwer", "tcpwer"):
        yield f"{name}, PriMock57", conversations(name, *calls)


def races_in_new_processes(data: Path, folder: Path) -> Iterator[tuple[str, Contestants]]:
    clean = data / "librispeech-test-clean"
    yield "First score(), Whisper large-v3, en", first_pass("en", clean / "pairs-whisper-large-v3-raw.jsonl")
    yield "First score(), FLEURS, fr", first_pass("fr", *data.glob("fleurs/fr-*.jsonl"))
    tiny = clean / "pairs-whisper-tiny-raw.jsonl"
    yield "asrscore score, Whisper tiny, en", command(tiny)
    yield "asrscore score, Whisper tiny, en, --html", command(tiny, "--html", folder / "report.html")
    yield "asrscore --help", start("--help")
    yield "asrscore score, small file", start("score", EXAMPLE)
    yield "asrscore score, small file, en", start("score", EXAMPLE, "--normalizer", "en")


def race(contestants: Contestants, rounds: int) -> dict[str, float]:
    best = dict.fromkeys(contestants, math.inf)
    for _ in range(rounds):
        rates = {}
        for name, run in contestants.items():
            began = time.perf_counter()
            result = run()
            seconds = result.seconds if isinstance(result, OwnTime) else time.perf_counter() - began
            best[name] = min(best[name], seconds)
            if isinstance(result, float):
                rates[name] = result
        # fastwer rounds its percentage to four places.
        if any(abs(rate - rates["asrscore"]) > 1e-6 for rate in rates.values()):
            sys.exit(f"The rates differ: {rates}")
    return best


def peak_megabytes(run: Callable[[], object]) -> float:
    """Of Python's and NumPy's allocations."""
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def in_batches(rows: int, references: Texts, predictions: Texts) -> None:
    wer = asrscore.load("wer", normalizer="none")
    for first in range(0, rows, 1000):
        at = first % (len(references) - 1000)
        # Fresh strings, as a model would give: shared ones would cost no memory.
        fresh = [[f"{text} {first}" for text in side[at : at + 1000]] for side in (references, predictions)]
        wer.add_batch(references=fresh[0], predictions=fresh[1])
    wer.compute()


def print_line(work: str, seconds: dict[str, float], memory: str = "") -> None:
    ours = seconds.pop("asrscore")
    ratios = ", ".join(f"{name} {theirs / ours:.2f}" for name, theirs in seconds.items())
    print(f"| {work} | {1000 * ours:.1f} ms | {memory} | {ratios} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", metavar="TEXT", help="run the rows whose names have this")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)  # meeteval's remarks on overlapping segments.

    print("| Work | asrscore | Peak memory | Peer's time over ours |\n|---|---|---|---|")
    for work, contestants in races(arguments.data):
        if arguments.only in work:
            print_line(work, race(contestants, arguments.rounds), f"{peak_megabytes(contestants['asrscore']):.1f} MB")
    with tempfile.TemporaryDirectory() as folder:
        for work, contestants in races_in_new_processes(arguments.data, Path(folder)):
            if arguments.only in work:
                print_line(work, race(contestants, arguments.rounds))

    if arguments.only not in "add_batch":
        return
    pairs = read_pairs(arguments.data / "librispeech-test-clean/pairs-rnnt-baseline.jsonl")
    for rows in (100_000, 1_000_000):
        add = partial(in_batches, rows, *pairs)
        print_line(f"{rows:,} rows through add_batch", race({"asrscore": add}, 1), f"{peak_megabytes(add):.1f} MB")


if __name__ == "__main__":
    main()
