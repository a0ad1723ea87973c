"""The flags for intervals and groups, which scoring and comparing share."""

import argparse
import re

from asrscore.metrics.analysis.blocks import AUTO, UTTERANCE
from asrscore.metrics.measures.catalog import measure_of_rate, metric_names
from asrscore.metrics.statistics.intervals import LEVEL, RESAMPLES, Bootstrap
from asrscore.metrics.statistics.rates import RATES
from asrscore.metrics.transcripts.columns import Columns
from asrscore.normalizers.errors import InputError
from asrscore.scripts.commands.measure_flags import measure_requests
from asrscore.scripts.readers.metadata import MetadataTable, read_metadata
from asrscore.scripts.readers.options import ReadOptions
from asrscore.scripts.readers.source import Source
from asrscore.scripts.reports.options import AnalysisOptions


def add_statistics_flags(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("intervals and groups")
    group.add_argument(
        "--metric",
        type=_rate,
        metavar="NAME",
        help="the rate to lead with and judge by (default: wer or cer, by language)",
    )
    group.add_argument(
        "--by",
        action="append",
        default=[],
        metavar="COLUMN",
        help="break the score down by a column, by id, by crossed columns (accent,gender), or into bands of length "
        "or duration; may be repeated",
    )
    group.add_argument("--metadata", metavar="FILE", help="further columns, by id or speaker: CSV, TSV or JSON")
    group.add_argument("--min-words", type=count, metavar="N", help="leave out references with fewer words")
    group.add_argument(
        "--block",
        default=AUTO,
        metavar="COLUMN",
        help=f"resample the rows of one value together (default: speaker or recording, given six; else {UTTERANCE})",
    )
    group.add_argument(
        "--id-pattern",
        type=_pattern,
        metavar="REGEX",
        help="finds the speaker in each id, as in '^[^-]+'; named groups make columns of their own",
    )
    group.add_argument("--level", type=float, default=LEVEL, metavar="P", help=f"of intervals (default: {LEVEL})")
    group.add_argument("--resamples", type=int, default=RESAMPLES, metavar="N", help=f"default: {RESAMPLES}")
    group.add_argument("--seed", type=int, default=0, metavar="N", help="of the resampling (default: 0)")
    return group


def count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, 0 or more, not {text!r}")
    return int(text)


def analysis_options(arguments: argparse.Namespace) -> AnalysisOptions:
    """Of these flags and the measures'."""
    named = metric_names(arguments.metrics)
    if arguments.metric and arguments.metric not in RATES:
        named.append(measure_of_rate(arguments.metric))
    return AnalysisOptions(
        metric=arguments.metric,
        rates=tuple(name for name in named if name in RATES),
        measures=measure_requests(arguments, named),
        by=tuple(dict.fromkeys(arguments.by)),
        min_words=arguments.min_words,
        id_pattern=arguments.id_pattern,
        resampling=Bootstrap(arguments.block, arguments.level, arguments.resamples, arguments.seed),
        metadata=_metadata(arguments),
        all_figures=arguments.all_figures,
    )


def _metadata(arguments: argparse.Namespace) -> MetadataTable | None:
    if not arguments.metadata:
        return None
    encoding = arguments.reference_encoding or arguments.encoding
    options = ReadOptions(
        columns=Columns(id=arguments.id_column), encoding=encoding, max_file_size=arguments.max_file_size
    )
    return read_metadata(Source.of(arguments.metadata, "references", options, None))


def _rate(name: str) -> str:
    try:
        if name.lower() not in RATES:
            measure_of_rate(name.lower())
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return name.lower()


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise argparse.ArgumentTypeError(f"{text!r:.80} is not a regular expression: {error}") from None
