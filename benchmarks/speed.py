"""Times asrscore beside its peers, taking turns in one run, and prints ratios and peak memory.

    python benchmarks/speed.py [--data ../shared/data] [--rounds 7] [--only TEXT]

It needs the dev extra. Every figure is the best of the rounds, through the public interface.
"""

import argparse
import json
import logging
import math
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import fastwer
import jiwer
import kaldialign
import meeteval
import werpy
import werx

import asrscore
from asrscore.normalizers.presets import english

Texts = list[str]
Contestants = dict[str, Callable[[], float | None]]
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


def raw_text(language: str, references: Texts, predictions: Texts) -> Contestants:
    """Scoring with a language, against Whisper's normalizer alone. No word is remembered from a round before."""
    theirs, remembered = english(), asrscore.Normalizer(language).base.pipeline.shortcut
    wer = asrscore.load("wer", normalizer=language, details=True)

    def score() -> None:
        remembered.clear()
        wer.compute(references=references, predictions=predictions)

    def normalize() -> None:
        for text in references + predictions:
            theirs(text)

    return {"asrscore": score, "Whisper's normalizer": normalize}


def start(*arguments: object) -> Contestants:
    def run(*words: object) -> None:
        subprocess.run([sys.executable, *map(str, words)], check=True, capture_output=True)

    return {"asrscore": lambda: run("-m", "asrscore", *arguments), "import numpy": lambda: run("-c", "import numpy")}


def races(data: Path) -> Iterator[tuple[str, Contestants]]:
    clean = data / "librispeech-test-clean"
    raw = read_pairs(clean / "pairs-whisper-tiny-raw.jsonl")
    hard = tuple(list(map(english(), side)) for side in raw)
    easy = read_pairs(*sorted(clean.glob("pairs-rnnt-*.jsonl")))
    for name, pairs in (("easy", easy), ("hard", hard), ("raw", raw)):
        yield f"WER with all counts, {name}", words(*pairs, all_peers=True)
    yield "CER with all counts, hard", characters(*hard)
    yield "WER with all counts, Earnings-21", words(*read_pairs(*data.glob("earnings21/pairs-*")), all_peers=False)
    yield "One utterance a call", one_at_a_time(*read_pairs(clean / "pairs-rnnt-baseline.jsonl"))
    calls = [read_recordings(data / f"primock57/{side}.seglst.json") for side in ("reference", "multitalker")]
    for name in ("cpwer", "tcpwer"):
        yield f"{name}, PriMock57", conversations(name, *calls)
    yield "Raw test-clean with en", raw_text("en", *read_pairs(clean / "pairs-whisper-large-v3-raw.jsonl"))
    yield "Raw FLEURS with fr", raw_text("fr", *read_pairs(*data.glob("fleurs/fr-*.jsonl")))
    yield "asrscore --help", start("--help")
    yield "asrscore score, small file", start("score", EXAMPLE)
    yield "asrscore score, small file, en", start("score", EXAMPLE, "--normalizer", "en")


def race(contestants: Contestants, rounds: int) -> dict[str, float]:
    best = dict.fromkeys(contestants, math.inf)
    for _ in range(rounds):
        rates = {}
        for name, run in contestants.items():
            began = time.perf_counter()
            rates[name] = run()
            best[name] = min(best[name], time.perf_counter() - began)
        # fastwer rounds its percentage to four places.
        if any(rate is not None and abs(rate - rates["asrscore"]) > 1e-6 for rate in rates.values()):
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", metavar="TEXT", help="run the rows whose names have this")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)  # meeteval's remarks on overlapping segments.

    print("| Work | asrscore | Peak memory | Peer's time over ours |\n|---|---|---|---|")
    for work, contestants in races(arguments.data):
        if arguments.only not in work:
            continue
        seconds = race(contestants, arguments.rounds)
        ours = seconds.pop("asrscore")
        memory = "" if "import numpy" in seconds else f"{peak_megabytes(contestants['asrscore']):.1f} MB"
        ratios = ", ".join(f"{name} {theirs / ours:.2f}" for name, theirs in seconds.items())
        print(f"| {work} | {1000 * ours:.1f} ms | {memory} | {ratios} |", flush=True)

    if arguments.only not in "add_batch":
        return
    pairs = read_pairs(arguments.data / "librispeech-test-clean/pairs-rnnt-baseline.jsonl")
    for rows in (100_000, 1_000_000):
        seconds = race({"asrscore": lambda rows=rows: in_batches(rows, *pairs)}, 1)["asrscore"]
        memory = peak_megabytes(lambda rows=rows: in_batches(rows, *pairs))
        print(f"| {rows:,} rows through add_batch | {1000 * seconds:.0f} ms | {memory:.1f} MB | |", flush=True)


if __name__ == "__main__":
    main()
