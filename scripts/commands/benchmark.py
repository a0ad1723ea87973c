"""Score a model, or its saved predictions, on a public benchmark.

examples:
  asrscore benchmark --list
  asrscore benchmark librispeech --split test-clean --model openai/whisper-tiny
  asrscore benchmark fleurs --language fr --model openai/whisper-small
  asrscore benchmark librispeech --split test-clean --predictions saved.jsonl

common flags:
  --list              describe the benchmarks and their splits
  --model ID          transcribe with this Hub model, or your module:function
  --predictions FILE  score saved predictions, and run no model
  --split NAME ...    score these splits
  --language CODE     choose the language, if the benchmark has several
  --data PATH         read a local copy of the data, in place of the Hub's
  --limit N           score only the first N utterances of each split
  --output FILE       save the predictions; a stopped run resumes from them
"""

import argparse
import json
from typing import Any

from asrscore.errors import InputError, unknown, warn
from asrscore.metrics.progress import stage
from asrscore.metrics.readers.formats import FORMATS
from asrscore.metrics.scoring.settings import Settings
from asrscore.normalizers.loading.lookup import find_language
from asrscore.scripts.benchmark.catalog import BENCHMARKS, Benchmark
from asrscore.scripts.benchmark.clips import Clips
from asrscore.scripts.benchmark.language_names import language_code, names_a_language
from asrscore.scripts.benchmark.request import DataOptions, Request
from asrscore.scripts.benchmark.scoring import score_saved, score_transcribed, with_coverage
from asrscore.scripts.benchmark.transcription import ModelOptions, is_one_of_several, transcribe
from asrscore.scripts.commands.input_flags import add_input_flags, read_options, split_names
from asrscore.scripts.commands.report_flags import add_result_flags, check_output_flags, report_options
from asrscore.scripts.commands.scoring_flags import add_scoring_flags, scoring_options
from asrscore.scripts.reports.score import show_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s NAME (--model ID | --predictions FILE) [options]"
    parser.add_argument("name", nargs="?", metavar="NAME", help=f"the benchmark: {', '.join(BENCHMARKS)}")
    parser.add_argument("--list", action="store_true", help="describe the benchmarks, and exit")
    data = parser.add_argument_group("data")
    data.add_argument(
        "--split",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="the splits to score (default: those that --list shows)",
    )
    data.add_argument("--data", metavar="PATH", help="read a local copy of the data, in place of the Hub's")
    data.add_argument(
        "--language",
        metavar="CODE",
        help="the language, which chooses the config, the normalizer and the model's language",
    )
    data.add_argument(
        "--config", metavar="NAME", help="the data set's config (default: from the split or the language)"
    )
    data.add_argument("--revision", metavar="REV", help="the data set's branch, tag or commit on the Hub")
    data.add_argument("--limit", type=int, metavar="N", help="score only the first N utterances of each split")
    data.add_argument(
        "--reference-column", metavar="NAME", help="the column of the references (default: the one that --list shows)"
    )
    data.add_argument(
        "--reference-format", choices=FORMATS, metavar="FORMAT", help="the format of the files under --data"
    )
    data.add_argument(
        "--reference-query", metavar="JMESPATH", help="a query that finds the references in JSON under --data"
    )
    model = parser.add_argument_group(
        "transcription", "For several GPUs, run: accelerate launch --module asrscore benchmark ..."
    )
    model.add_argument(
        "--model",
        metavar="ID",
        help="the id or folder of Whisper or a CTC model such as wav2vec2 or MMS, "
        "or module:function, which takes a list of 16 kHz arrays and returns their texts",
    )
    model.add_argument(
        "--output", metavar="FILE", help="save the predictions as JSON Lines; a stopped run resumes from it"
    )
    model.add_argument(
        "--batch-size", type=int, default=8, metavar="N", help="how many clips the model gets at a time (default: 8)"
    )
    model.add_argument(
        "--device",
        metavar="NAME",
        help="where the model runs, such as cpu or cuda:1 (default: the GPU, if there is one)",
    )
    model.add_argument(
        "--dtype",
        choices=("float32", "float16", "bfloat16"),
        help="the precision in which the model runs (default: float32)",
    )
    add_input_flags(parser, references=False)
    add_scoring_flags(parser)
    add_result_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.list:
        return _list(arguments.json)
    key = _checked_name(arguments)
    model = _model_options(arguments) if arguments.model else None
    stage("reading")
    benchmark = BENCHMARKS[key]
    report = report_options(arguments, (arguments.model, arguments.predictions, key), arguments.split or ())
    data = DataOptions(
        path=arguments.data,
        config=arguments.config,
        revision=arguments.revision,
        language=_language(benchmark, arguments),
        limit=arguments.limit,
        reading=read_options(arguments),
        columns=tuple(report.analysis.needed_columns()),
        knows_braces=arguments.alternations is not None,
        needs_audio=bool(arguments.model),
    )
    scoring = _scoring_options(benchmark, data.language, arguments)
    splits = _open_splits(benchmark, data, split_names(arguments.split))

    if model:
        stage("transcribing")
        runs = transcribe(key, splits, data, model)
        if runs is None:  # Another process reports.
            return 0
        stage("normalizing")
        results = {name: score_transcribed(name, each, scoring) for name, each in runs.items()}
    else:
        runs = {}
        results = score_saved(splits, arguments.predictions, data.reading, scoring)
    facts = {}
    for name, clips in splits.items():
        results[name], facts[name] = with_coverage(results[name], clips, runs.get(name))
    return show_results(results, report, facts)


def _list(as_json: bool) -> int:
    table = {name: _description(benchmark) for name, benchmark in BENCHMARKS.items()}
    entries = (
        f"{name}\n" + "".join(f"  {key:12}{value}\n" for key, value in facts.items()) for name, facts in table.items()
    )
    print(json.dumps(table, indent=2) if as_json else "\n".join(entries).rstrip())
    return 0


def _description(benchmark: Benchmark) -> dict[str, str]:
    columns = {"reference": benchmark.reference, "id": benchmark.id, "speaker": benchmark.speaker}
    cleaned = {"cleaned": ", ".join(benchmark.cleaned), "uncleaned": ", ".join(benchmark.cleaned.values())}
    return {
        "title": benchmark.title,
        "data": benchmark.repository or "--data only",
        "splits": ", ".join(benchmark.splits),
        "default": ", ".join(benchmark.default_splits),
        **(cleaned if benchmark.cleaned else {}),
        "columns": ", ".join(f"{role}={column}" for role, column in columns.items() if column) or "the usual names",
        "language": benchmark.language or "by --language",
        "normalizer": benchmark.normalizer or benchmark.language or "the language's own",
        "align": benchmark.align or "minimal",
    }


def _checked_name(arguments: argparse.Namespace) -> str:
    if arguments.name is None:
        raise InputError(f"Name a benchmark: {', '.join(BENCHMARKS)}. --list describes them.")
    name: str = arguments.name.lower().replace("_", "-")
    if name not in BENCHMARKS:
        raise unknown("benchmark", name, BENCHMARKS)
    if bool(arguments.model) == bool(arguments.predictions):
        raise InputError("Give either --model, to transcribe, or --predictions, to score saved output.")
    if arguments.prediction_query and arguments.model:
        raise InputError("--prediction-query is for the JSON that --predictions names, and not for --model.")
    if arguments.output and not arguments.model:
        raise InputError("--output is where --model writes. To save the rows of a score, use --per-utterance.")
    for flag, count in (("--limit", arguments.limit), ("--batch-size", arguments.batch_size)):
        if count is not None and count < 1:
            raise InputError(f"{flag} must be 1 or more, not {count}.")
    # --output may lie in the data's folder: it is only ever written over if an earlier run made it.
    check_output_flags(arguments, ignoring="output")
    check_output_flags(arguments, ignoring="data")
    return name


def _model_options(arguments: argparse.Namespace) -> ModelOptions:
    dtype = arguments.dtype or "float32"
    model = ModelOptions(arguments.model, arguments.output, arguments.batch_size, arguments.device, dtype)
    # With several processes, --device cpu also tells accelerate not to use GPUs, so it goes with a function too.
    device = None if model.device == "cpu" and is_one_of_several() else model.device
    for flag, value in (("--dtype", arguments.dtype), ("--device", device)):
        if value and model.is_function:
            raise InputError(f"{flag} cannot apply to {model.name}, which loads its own model. Choose it in that code.")
    return model


def _language(benchmark: Benchmark, arguments: argparse.Namespace) -> str | None:
    config = arguments.config if arguments.config and names_a_language(arguments.config) else None
    language: str | None = arguments.language or benchmark.language or config
    if not language and benchmark.reference and not (arguments.config or (arguments.normalizer and arguments.data)):
        raise InputError(f"{benchmark.title} has several languages. Choose one with --language, such as fr.")
    return language


def _scoring_options(benchmark: Benchmark, language: str | None, arguments: argparse.Namespace) -> dict[str, Any]:
    """Fills in the benchmark's defaults, and refuses bad options now, and not after hours of transcription."""
    own = language and next((tag for tag in (language, language_code(language)) if find_language(tag)), None)
    if language and not (own or benchmark.normalizer or arguments.normalizer or arguments.signature):
        raise InputError(f"There is no normalizer for the language {language!r}. Check it, or add --normalizer basic.")
    options = scoring_options(arguments, benchmark.normalizer or own)
    if not arguments.signature:
        options["align"] = options["align"] or benchmark.align
    Settings(options).scorer(None)
    return options


def _open_splits(benchmark: Benchmark, data: DataOptions, names: list[str]) -> dict[str, Clips]:
    names = names or _default_splits(benchmark, data)
    for name in names:
        if name not in benchmark.splits and benchmark.language and not (data.path or data.config):
            raise unknown("split", name, benchmark.splits)
    return {name: Clips(Request(benchmark, name, len(names) == 1, data)) for name in names}


def _default_splits(benchmark: Benchmark, data: DataOptions) -> list[str]:
    """Leaves out the splits that are in other repositories if --data, --config or --revision names a single one."""
    names = benchmark.default_splits
    elsewhere = [name for name in names if benchmark.place(name).repository]
    if not elsewhere or not (data.path or data.config or data.revision):
        return names
    warn(f"Left out, as they are not in {benchmark.repository}: {', '.join(elsewhere)}. Score each with --split.")
    return [name for name in names if name not in elsewhere]
