"""--metrics, and the flags that the measures declare for their options."""

import argparse
from typing import Any

from asrscore.metrics.measures.catalog import MEASURES
from asrscore.metrics.measures.measure import Measure
from asrscore.metrics.statistics.rates import RATES
from asrscore.metrics.transcripts.decoding import read_list
from asrscore.normalizers.errors import InputError
from asrscore.scripts.reports.options import MeasureRequest

_KINDS: dict[type, dict[str, Any]] = {
    bool: {"action": "store_const", "const": True},
    int: {"type": int, "metavar": "N"},
    float: {"type": float, "metavar": "X"},
    list: {"metavar": "FILE"},
    str: {"metavar": "TEXT"},
}


def add_measure_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("further measures")
    group.add_argument(
        "--metrics",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help=f"separated by spaces or commas: {', '.join([*RATES, *MEASURES])}",
    )
    group.add_argument("--all-figures", action="store_true", help="show more than each measure's headline figures")
    for name, measure in MEASURES.items():
        for flag in measure.flags.values():
            group.add_argument(flag.name, dest=flag.name, help=f"{name}: {flag.help}", **_KINDS[flag.kind])
        for option, column in measure.row_options.items():
            flag_name = _column_flag(option)
            summary = f"{name}: the column with each row's {option} (default: {column})"
            group.add_argument(flag_name, dest=flag_name, metavar="NAME", help=summary)


def measure_requests(arguments: argparse.Namespace, named: list[str]) -> tuple[MeasureRequest, ...]:
    """The measures among `named`, then those that a flag of their own asks for."""
    given = {flag: value for flag, value in vars(arguments).items() if value is not None}
    requests = {name: _request(measure, given, arguments.encoding) for name, measure in MEASURES.items()}
    flagged = [name for name, request in requests.items() if request.options or request.columns]
    return tuple(requests[name] for name in dict.fromkeys([*named, *flagged]) if name in requests)


def _request(measure: type[Measure], given: dict[str, Any], encoding: str) -> MeasureRequest:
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
