"""The cases of stress.py. Each takes some speech, prepares its input, and returns the work to time."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from stress_files import FILES
from stress_speech import SECONDS_A_ROW, Pair, Speech

import asrscore
from asrscore.scripts.cli import main

Work = Callable[[], object]
Case = Callable[[Speech], Work]
Shape = Callable[[Speech], Pair]

SHAPES: dict[str, tuple[Shape, str]] = {
    "plain": (Speech.plain, "en"),
    "french": (Speech.french, "fr"),
    "thai": (Speech.thai, "th"),
    "loop": (Speech.loop, "en"),
    "unrelated": (Speech.unrelated, "en"),
    "repeated": (Speech.repeated, "en"),
    "gap": (Speech.gap, "en"),
}
ON_REQUEST = {"measure-semdist"}


def one_row(shape: Shape, ask: Callable[[asrscore.Scores], object], speech: Speech, **options: Any) -> Work:
    reference, prediction = shape(speech)
    return lambda: ask(asrscore.score(references=[reference], predictions=[prediction], **options))


def words(scores: asrscore.Scores) -> object:
    return scores.words


def characters(scores: asrscore.Scores) -> object:
    return scores.characters


def rate_only(speech: Speech) -> Work:
    reference, prediction = speech.loop()
    cer = asrscore.load("cer", normalizer="basic")
    return lambda: cer.compute(references=[reference], predictions=[prediction])


def with_marks(speech: Speech) -> Pair:
    reference, prediction = speech.plain()
    return Pair(reference.replace(" of ", " { of / off / @ } "), prediction)


def looping_range(speech: Speech) -> Pair:
    """A range of ranges has thousands of readings, and the two sides have it in different numbers and marks."""
    times = len(speech.plain().reference) // 50  # The loop is a tenth as long as the speech.
    return Pair("1990-" * times, "2990 " * (times // 2) + "1990 " * (times // 2))


def looping_digit(speech: Speech) -> Pair:
    reference = speech.plain().reference
    return Pair(reference, "1-" * (len(reference) // 2))


def measure(name: str, shape: Shape, speech: Speech) -> Work:
    # The references are in lower case without marks, which would leave some measures nothing to do.
    prediction, reference = shape(speech)
    options = {"keywords": sorted(set(re.findall(r"[a-z]{9,}", reference)))} if name == "keyword_wer" else {}
    scores = partial(asrscore.score, references=[reference], predictions=[prediction], normalizer="basic")
    return lambda: scores().measure(name, **options)


def conversation(ask: Callable[[asrscore.Scores], object], speech: Speech) -> Work:
    reference, prediction = speech.turns()
    return lambda: ask(asrscore.score(references=[reference], predictions=[prediction], normalizer="basic"))


def read(name: str, speech: Speech) -> Work:
    format_name, write = FILES[name]
    segments = [segment | {"words": re.sub(r'["(){}]', "", segment["words"])} for segment in speech.turns()[1]]
    path = Path(f"talk.{format_name}")
    write(segments, path)
    sides = {"pairs": path} if name == "recogs" else {"references": path, "predictions": path}
    return lambda: asrscore.score_files(**sides, format=format_name)


def saved(name: str, rows: list[Any]) -> str:
    lines = [json.dumps({"id": n, "reference": ours, "prediction": theirs}) for n, (ours, theirs) in enumerate(rows)]
    Path(name).write_text("\n".join(lines))
    return name


def command(*arguments: str) -> None:
    if status := main(list(arguments)):
        raise RuntimeError(f"asrscore {' '.join(arguments)} gave exit status {status}")


def score_command(rows: Callable[[Speech], list[Any]], flags: list[str], speech: Speech) -> Work:
    return partial(command, "score", saved("pairs.jsonl", rows(speech)), *flags)


def alone(shape: Callable[[Speech], Any]) -> Callable[[Speech], list[Any]]:
    return lambda speech: [shape(speech)]


def suspects(speech: Speech) -> Work:
    reference, prediction = speech.plain()
    systems = [prediction, prediction.replace(" the ", " a "), prediction.replace(" and ", " ")]
    files = [saved(f"system{n}.jsonl", [(reference, text)]) for n, text in enumerate(systems)]
    return partial(command, "compare", *files, "--normalizer=en", "--suspect-references=suspects.csv")


def live(measure: str, is_one_recording: bool, speech: Speech) -> Work:
    """The command on a CTM of timed words, against a log or a second CTM with confidences and speakers."""
    files = Path("reference.ctm"), Path("log.jsonl" if measure == "streaming" else "prediction.ctm")
    lines: tuple[list[str], list[str]] = [], []
    for row, pair in enumerate(speech.rows()):
        name, start = ("talk", row * SECONDS_A_ROW) if is_one_recording else (f"row{row}", 0)
        for text, own, is_log in zip(pair, lines, (False, measure == "streaming"), strict=True):
            spoken = text.split()
            for n, word in enumerate(spoken):
                time, length = start + 7 * n / len(spoken), 7 / len(spoken)
                if is_log:
                    is_final = n + 1 == len(spoken)
                    shown = " ".join([*spoken[:n], word if is_final or n % 3 else word[:2]])
                    own.append(json.dumps({"id": name, "time": time + 1, "text": shown, "final": is_final}))
                else:
                    own.append(f"{name} 1 {time:.3f} {length:.3f} {word} {1 / (1 + n % 7):.3f} lex s{row % 4}")
    for path, own in zip(files, lines, strict=True):
        path.write_text("\n".join(own))
    return partial(command, "score", *map(str, files), "--normalizer=en", f"--metrics={measure}", "--no-categories")


def _cases() -> dict[str, Case]:
    cases: dict[str, Case] = {}
    for name, (shape, language) in SHAPES.items():
        flags = [f"--normalizer={language}"]
        cases[f"words-{name}"] = partial(one_row, shape, words, normalizer=language)
        cases[f"characters-{name}"] = partial(one_row, shape, characters, normalizer="basic")
        cases[f"errors-{name}"] = partial(one_row, shape, asrscore.Scores.errors, normalizer=language)
        cases[f"score-{name}"] = partial(score_command, alone(shape), flags)
        cases[f"report-{name}"] = partial(score_command, alone(shape), [*flags, "--html=report.html"])
    cases["words-looping-digit"] = partial(one_row, looping_digit, words, normalizer="de")
    cases["words-looping-range"] = partial(one_row, looping_range, words, normalizer="fr")
    for name, rows in {"rows": Speech.rows, "turns": alone(Speech.turns)}.items():
        cases[f"report-{name}"] = partial(score_command, rows, ["--normalizer=en", "--html=report.html"])
    for name in ("plain", "loop"):
        shape = SHAPES[name][0]
        for aligner in ("jiwer", "sclite", "compounds"):
            cases[f"align-{aligner}-{name}"] = partial(one_row, shape, words, normalizer="basic", align=aligner)
    cases["align-marks"] = partial(one_row, with_marks, words, normalizer="lowercase", alternations=True)
    cases["align-rate-only"] = rate_only
    measures = "bleu", "disfluency", "entities", "hallucination", "keyword_wer", "punctuation", "semdist", "severity"
    for name in measures:
        cases[f"measure-{name}"] = partial(measure, name, Speech.plain)
    cases["measure-hallucination-loop"] = partial(
        one_row, Speech.loop, lambda scores: scores.measure("hallucination"), normalizer="basic"
    )
    for name in ("cpwer", "tcpwer"):
        cases[f"measure-{name}"] = partial(conversation, partial(asrscore.Scores.measure, name=name))
    for name in ("streaming", "confidence", "der"):
        cases[f"live-{name}"] = partial(live, name, True)
        cases[f"live-{name}-rows"] = partial(live, name, False)
    cases["turns"] = partial(conversation, lambda scores: [own.wer for own in scores.by("speaker").values()])
    cases["suspects"] = suspects
    return cases | {f"read-{name}": partial(read, name) for name in FILES}


CASES = _cases()
