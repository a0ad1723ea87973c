"""The flags that say where the transcripts are and how to read them, and arguments of the form NAME=FILE."""

import argparse
import os
from collections.abc import Sequence
from typing import Any

from asrscore.errors import InputError
from asrscore.metrics.corpus.columns import Columns
from asrscore.metrics.readers.formats import FORMATS
from asrscore.metrics.readers.source import MAX_MEGABYTES, MISSING, ReadOptions
from asrscore.scripts.reports.options import AnalysisOptions

_YES_OR_NO = {"yes": True, "no": False}


def add_input_flags(parser: argparse.ArgumentParser, references: bool = True, predictions: bool = True) -> None:
    """A command that gets the references or the predictions in another way passes False for that side."""
    group = parser.add_argument_group("input", "A FILE may be gzipped, a folder, or - for standard input.")
    formats: dict[str, Any] = {"choices": FORMATS, "metavar": "FORMAT", "type": str.lower}
    if references:
        group.add_argument("--references", metavar="FILE", help="the file with what was said")
    if predictions:
        group.add_argument("--predictions", metavar="FILE", help="the file with what the system wrote")
    group.add_argument(
        "--format",
        **formats,
        help=f"the format of the files: {', '.join(FORMATS)} (default: from the name and content)",
    )
    if references:
        group.add_argument("--reference-format", **formats, help="the format of the references alone")
        group.add_argument(
            "--reference-column",
            metavar="NAME",
            help="the column of the references (default: a usual name, such as reference, ref, text or sentence)",
        )
        group.add_argument(
            "--reference-query", metavar="JMESPATH", help="a query that finds the references in any JSON"
        )
    group.add_argument("--prediction-format", **formats, help="the format of the predictions alone")
    group.add_argument(
        "--prediction-column",
        metavar="NAME",
        help="the column of the predictions (default: a usual name, such as prediction, hypothesis or pred_text)",
    )
    group.add_argument("--prediction-query", metavar="JMESPATH", help="a query that finds the predictions in any JSON")
    group.add_argument(
        "--id-column",
        metavar="NAME",
        help="the column of the ids, or none to pair the rows in order (default: a usual name, such as id or utt_id)",
    )
    group.add_argument(
        "--speaker-labels",
        choices=_YES_OR_NO,
        type=str.lower,
        help="whether a name before a colon is a speaker, and not speech (default: yes where names take turns)",
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet to read, if an xlsx workbook has several")
    group.add_argument(
        "--encoding", default="utf-8", help="the encoding of files without a byte-order mark (default: utf-8)"
    )
    group.add_argument("--reference-encoding", metavar="ENCODING", help="the encoding of the references alone")
    group.add_argument("--prediction-encoding", metavar="ENCODING", help="the encoding of the predictions alone")
    group.add_argument("--utt2spk", metavar="FILE", help="a file that gives an id and its speaker on each line")
    group.add_argument(
        "--missing",
        choices=MISSING,
        default="error",
        help="what to do with ids that only one side has: error stops (default), empty scores absent predictions as "
        "deletions, and skip scores only the shared ids",
    )
    group.add_argument(
        "--max-file-size",
        type=int,
        default=MAX_MEGABYTES,
        metavar="MB",
        help=f"the largest file to read, once unpacked (default: {MAX_MEGABYTES})",
    )


def add_language_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language-column",
        metavar="NAME",
        help="a column that picks each row's normalizer; --id-pattern or --metadata may supply it",
    )


def read_options(arguments: argparse.Namespace, analysis: AnalysisOptions | None = None) -> ReadOptions:
    """`analysis` is needed where --id-pattern or --metadata may supply the column that --language-column names."""
    language_column = getattr(arguments, "language_column", None)
    is_added = analysis and language_column and analysis.adds_column(language_column)
    return ReadOptions(
        format=arguments.format,
        reference_format=arguments.reference_format,
        prediction_format=arguments.prediction_format,
        columns=Columns(arguments.reference_column, arguments.prediction_column, arguments.id_column),
        reference_query=arguments.reference_query,
        prediction_query=arguments.prediction_query,
        language_column=language_column,
        add_columns=analysis.add_columns if analysis and is_added else None,
        speaker_labels=_YES_OR_NO.get(arguments.speaker_labels),
        sheet=arguments.sheet,
        encoding=arguments.encoding,
        reference_encoding=arguments.reference_encoding,
        prediction_encoding=arguments.prediction_encoding,
        utt2spk=arguments.utt2spk,
        missing=arguments.missing,
        max_file_size=arguments.max_file_size,
    )


def split_names(given: list[str] | None) -> list[str]:
    """--split may be repeated, and takes names with spaces or commas between them."""
    return list(dict.fromkeys(name for names in given or () for name in names.split(",") if name))


def names_and_paths(arguments: Sequence[str]) -> tuple[list[str | None], list[str]]:
    """Splits each NAME=FILE into the system's name and its path. A plain path gets None for a name.

    A path that exists is never split, since runs are often saved under names such as lr=0.1.
    """
    parts = list(map(_name_and_path, arguments))
    return [name for name, _ in parts], [path for _, path in parts]


def _name_and_path(argument: str) -> tuple[str | None, str]:
    if "=" not in argument or os.path.lexists(argument):
        return None, argument
    # The name may hold "=" too, as in beam=5=out.jsonl.
    cuts = [(argument[:at], argument[at + 1 :]) for at, character in enumerate(argument) if character == "="]
    name, path = next((cut for cut in cuts if os.path.lexists(cut[1])), cuts[0])
    if not name.strip() or not path:
        raise InputError(f"There is no file {argument!r}. To name a system, write NAME=FILE.")
    if path != "-" and not os.path.lexists(path):
        raise InputError(f"There is no file {argument!r}, nor {path!r} for a system named {name!r}.")
    return name, path
