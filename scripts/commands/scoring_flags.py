"""The flags that decide what is computed: the score, its intervals and groups, and the further measures."""

import argparse
import re
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.alignment.aligners import ALIGNERS
from asrscore.metrics.alignment.units import WORD_UNITS
from asrscore.metrics.corpus.columns import Columns
from asrscore.metrics.measures.catalog import MEASURES, measure_of_rate, metric_names
from asrscore.metrics.measures.measure import Measure
from asrscore.metrics.readers.metadata import MetadataTable, read_metadata
from asrscore.metrics.readers.source import ReadOptions, Source
from asrscore.metrics.readers.word_lists import read_list
from asrscore.metrics.scoring.settings import SCORER_OPTIONS
from asrscore.metrics.statistics.blocks import AUTO, UTTERANCE
from asrscore.metrics.statistics.intervals import LEVEL, RESAMPLES, Bootstrap
from asrscore.metrics.statistics.rates import RATES
from asrscore.scripts.commands.normalizer_flags import add_normalizer_flags, chosen_normalizer
from asrscore.scripts.reports.options import AnalysisOptions, MeasureRequest

# How argparse takes a measure's flag, by the type of its option. A list is read from a file.
_ARGUMENTS_BY_TYPE: dict[type, dict[str, Any]] = {
    bool: {"action": "store_const", "const": True},
    int: {"type": int, "metavar": "N"},
    float: {"type": float, "metavar": "X"},
    list: {"metavar": "FILE"},
    str: {"metavar": "TEXT"},
}


def add_scoring_flags(parser: argparse.ArgumentParser) -> None:
    add_normalizer_flags(parser)
    group = parser.add_argument_group("scoring")
    group.add_argument(
        "--align",
        choices=ALIGNERS,
        help="how words are aligned (default: minimal, which has the fewest errors and then the most hits)",
    )
    group.add_argument(
        "--units",
        choices=WORD_UNITS,
        help="what counts as a word: with mixed, each Han, kana or Thai character; with non-ascii, each non-ASCII "
        "character (sclite's -c NOASCII); with phones, each IPA segment (default: words, split at spaces)",
    )
    group.add_argument(
        "--graphemes", action="store_const", const=True, help="count grapheme clusters in CER, in place of code points"
    )
    group.add_argument(
        "--ignore-spaces",
        action=argparse.BooleanOptionalAction,
        help="leave spaces out of CER (default: only for languages written without them)",
    )
    group.add_argument("--signature", help="score with the settings in an earlier result's signature")
    group.add_argument(
        "--max-length", type=int, metavar="N", help="the most characters that one text may have (default: 1000000)"
    )

    group = parser.add_argument_group("sclite's notation")
    group.add_argument(
        "--alternations",
        action=argparse.BooleanOptionalAction,
        help="read { a / b c / @ } as alternatives (default: only in trn and stm files)",
    )
    for flag, meaning in {
        "--optional-words": "a word in parentheses may be left out (sclite's -D)",
        "--fragments": "fi- and -ing match the words that they begin or end (sclite's -F)",
        "--delete-hyphens": "take the hyphens out of words (sclite's DH)",
    }.items():
        group.add_argument(flag, action="store_const", const=True, help=meaning)


def scoring_options(arguments: argparse.Namespace, default_normalizer: str | None = None) -> dict[str, Any]:
    """Returns keyword arguments for `asrscore.score`. None stands for a flag that was not given."""
    normalizer = chosen_normalizer(arguments, None if arguments.signature else default_normalizer)
    return {name: getattr(arguments, name) for name in SCORER_OPTIONS} | {"normalizer": normalizer}


def add_statistics_flags(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("intervals and groups")
    group.add_argument(
        "--metric",
        type=_rate_name,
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
    group.add_argument(
        "--metadata", metavar="FILE", help="a CSV, TSV or JSON file with further columns for each id or speaker"
    )
    group.add_argument(
        "--min-words", type=whole_number, metavar="N", help="leave out the rows whose reference has fewer than N words"
    )
    group.add_argument(
        "--block",
        default=AUTO,
        metavar="COLUMN",
        help="for intervals and tests, treat the rows that share this column's value as one unit "
        f"(default: speaker or recording if there are six or more, or else {UTTERANCE}, which is each row alone)",
    )
    group.add_argument(
        "--id-pattern",
        type=_pattern,
        metavar="REGEX",
        help="a pattern that finds the speaker in each id, as in '^[^-]+'; named groups make columns of their own",
    )
    group.add_argument(
        "--level",
        type=float,
        default=LEVEL,
        metavar="P",
        help=f"the confidence level of the intervals (default: {LEVEL})",
    )
    group.add_argument(
        "--resamples",
        type=int,
        default=RESAMPLES,
        metavar="N",
        help=f"how many random draws an interval or a test uses (default: {RESAMPLES})",
    )
    group.add_argument("--seed", type=int, default=0, metavar="N", help="the seed of those random draws (default: 0)")
    return group


def _rate_name(name: str) -> str:
    try:
        if name.lower() not in RATES:
            measure_of_rate(name.lower())
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return name.lower()


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, 0 or more, not {text!r}")
    return int(text)


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise argparse.ArgumentTypeError(f"{text!r:.80} is not a regular expression: {error}") from None


def analysis_options(arguments: argparse.Namespace) -> AnalysisOptions:
    """Reads the flags of `add_statistics_flags` and `add_measure_flags`."""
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


def add_measure_flags(parser: argparse.ArgumentParser) -> None:
    """Adds --metrics, and the flags that each measure declares for its options."""
    group = parser.add_argument_group("further measures")
    group.add_argument(
        "--metrics",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help=f"the measures to add, separated by spaces or commas: {', '.join([*RATES, *MEASURES])}",
    )
    group.add_argument("--all-figures", action="store_true", help="show more than each measure's headline figures")
    for flag in dict.fromkeys(flag for measure in MEASURES.values() for flag in measure.flags.values()):
        owners = ", ".join(name for name, measure in MEASURES.items() if flag in measure.flags.values())
        group.add_argument(flag.name, dest=flag.name, help=f"{owners}: {flag.help}", **_ARGUMENTS_BY_TYPE[flag.kind])
    for name, measure in MEASURES.items():
        for option, column in measure.row_options.items():
            flag_name = _column_flag(option)
            summary = f"{name}: the column with each row's {option} (default: {column})"
            group.add_argument(flag_name, dest=flag_name, metavar="NAME", help=summary)


def measure_requests(arguments: argparse.Namespace, named: list[str]) -> tuple[MeasureRequest, ...]:
    """Returns the measures among `named`, followed by any other whose own flag, such as --keywords, was given."""
    given = {flag: value for flag, value in vars(arguments).items() if value is not None}
    requests = {name: _measure_request(measure, given, arguments.encoding) for name, measure in MEASURES.items()}
    flagged = [name for name, request in requests.items() if request.options or request.columns]
    return tuple(requests[name] for name in dict.fromkeys([*named, *flagged]) if name in requests)


def _measure_request(measure: type[Measure], given: dict[str, Any], encoding: str) -> MeasureRequest:
    options = {}
    for option, flag in measure.flags.items():
        if flag.name in given:
            options[option] = read_list(given[flag.name], encoding) if flag.kind is list else given[flag.name]
    columns = {}
    for option in measure.row_options:
        if _column_flag(option) in given:
            if option in options:
                raise InputError(f"Give {measure.flags[option].name} or {_column_flag(option)}, not both.")
            columns[option] = given[_column_flag(option)]
    return MeasureRequest(measure.name, options, columns)


def _column_flag(option: str) -> str:
    return f"--{option.replace('_', '-')}-column"
