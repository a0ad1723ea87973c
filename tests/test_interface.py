"""The promises to users: what a program could use, and what it stored, goes on working.

interface.txt lists every public name, argument, flag and result key. Running this file adds new ones to it.
"""

import argparse
import dataclasses
import inspect
import json
import re
from pathlib import Path

import pytest

import asrscore
from asrscore.metrics.alignment.aligners import ALIGNERS
from asrscore.metrics.huggingface.modules.loading import module_names
from asrscore.metrics.scoring.settings import SCORER_OPTIONS
from asrscore.scripts.cli import build_parser
from support import ROOT, json_lines, run_command

SNAPSHOT = Path(__file__).with_name("interface.txt")
SAVED_RESULT = Path(__file__).with_name("result_format_1.json")
EXAMPLES = [ROOT / "examples/whisper-tiny.jsonl", ROOT / "examples/wav2vec2.jsonl"]
# What the package's own modules ask of a Normalizer.
INTERNAL = {
    "Normalizer.applied_replacements",
    "Normalizer.base",
    "Normalizer.pairs",
    "Normalizer.pairs_by_step",
    "Normalizer.trace",
    "Normalizer.unspaced",
}

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def example_scores(path=EXAMPLES[0], **options):
    rows = json_lines(path)
    return asrscore.score(**{f"{key}s": [row[key] for row in rows] for key in ("reference", "prediction")}, **options)


def parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name != "self" and not parameter.name.startswith("_"):
            position = f" at {place}" if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else ""
            yield f"{name}({parameter.name}{position})"


def members(kind):
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    for member in {*vars(kind), *fields}:
        name = f"{kind.__name__}.{member}"
        if not member.startswith("_") and name not in INTERNAL:
            yield name
            if inspect.isfunction(vars(kind).get(member)):
                yield from parameters(name, vars(kind)[member])


def python_names():
    one, other = map(example_scores, EXAMPLES)
    comparison = asrscore.compare({"a": one, "b": other})
    lists = asrscore.score_nbest(references=["a"], predictions=[["a"]])
    for result in (lists, one, one.words, one.interval(), one.alignment(0), comparison, comparison.pairs[0]):
        yield from members(type(result))
    yield from members(asrscore.Normalizer)
    for name in asrscore.__all__:
        yield f"asrscore.{name}"
        if inspect.isfunction(getattr(asrscore, name)) or name == "Normalizer":
            yield from parameters(name, getattr(asrscore, name))
    yield from (f"option {name}" for name in SCORER_OPTIONS)
    yield from (f"aligner {name}" for name in ALIGNERS)
    yield from (f"step {name}" for language in ("en", "fr") for name in asrscore.Normalizer(language).steps)


def keys(name, value):
    if isinstance(value, list):
        for item in value[:1]:
            yield from keys(f"{name}[]", item)
    elif isinstance(value, dict):
        for key, item in value.items():
            # Systems and groups are named by the data, and each holds the keys of a result.
            if not name.endswith((".systems", ".groups")):
                yield f"{name}.{key}"
                yield from keys(f"{name}.{key}", item)


def module_names_and_keys():
    for name in module_names():
        module = asrscore.load(name, normalizer="none")
        yield from (f"module {name}({option})" for option in (*module.defaults, *module.row_columns))
        if name != "semdist":  # Its keys are checked with its model, in its own tests.
            extra = {"keywords": ["gate"]} if name == "keyword_wer" else {}
            texts = {"references": ["Open the gate."], "predictions": ["open a gate"]}
            if name == "tones":
                texts["references"] = ["Mở cửa."]
            if name == "streaming":
                texts["references"] = [[{"words": "Open", "start_time": 0, "end_time": 1}]]
                texts["predictions"] = [[{"text": "Open", "final": True, "time": 2}]]
            if name == "confidence":
                texts["predictions"] = [[{"words": "Open a gate.", "confidence": [0.9, 0.4, 0.8]}]]
            if name in ("cpwer", "der", "tcpwer"):
                turn = {"speaker": "a", "start_time": 0, "end_time": 1}
                texts = {side: [[{"words": text, **turn}]] for side, (text,) in texts.items()}
            result = module.compute(**texts, details=True, **extra)
            yield from keys(f"module {name}", result)


def flags_and_json_keys():
    (commands,) = (action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction))
    for command, parser in commands.choices.items():
        yield from (f"asrscore {command} {flag}" for action in parser._actions for flag in action.option_strings)
    everything = ["--normalizer", "en", "--by", "length", "--json"]
    for command, arguments in (
        ("score", [EXAMPLES[0], "--show-errors", 1, "--confusions", 1, "--explain"]),
        ("compare", EXAMPLES),
    ):
        yield from keys(f"json {command}", json.loads(run_command(command, *arguments, *everything).stdout))


def interface():
    return {*python_names(), *module_names_and_keys(), *flags_and_json_keys()}


def promised():
    return set(SNAPSHOT.read_text(encoding="utf-8").splitlines())


def test_the_interface_is_the_promised_one():
    present = interface()
    assert sorted(promised() - present) == [], "These were promised to users."
    assert sorted(present - promised()) == [], "If these are meant to stay, run: python tests/test_interface.py"


def test_a_saved_result_is_reproduced_from_its_signature():
    saved = json.loads(SAVED_RESULT.read_text(encoding="utf-8"))
    today = example_scores(signature=saved["signature"]).to_dict()
    # The rules have changed since, in ways that this sample does not meet.
    on_rules, on_replacements = today["notes"]
    assert "rules is 1 against" in on_rules
    assert "never applied" in on_replacements
    signature = re.sub(r"rules:\d+", "rules:1", today["signature"])
    assert saved.items() <= (today | {"signature": signature, "notes": []}).items()


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(promised() | interface())), encoding="utf-8")
