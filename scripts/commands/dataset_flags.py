"""`asrscore score --dataset ID`: references, and perhaps predictions, from a Hugging Face data set."""

import argparse

from asrscore.normalizers.errors import InputError
from asrscore.scripts.dataset import DatasetOptions


def add_dataset_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("data sets", "Predictions are a column, or --predictions FILE joined by id.")
    group.add_argument("--dataset", metavar="ID", help="a Hub id or a local repository, which is streamed")
    group.add_argument("--config", metavar="NAME", help="of a data set that has several")
    group.add_argument("--split", nargs="+", action="extend", metavar="NAME", help="one or more (default: all)")
    group.add_argument("--revision", metavar="REV", help="a branch, tag or commit on the Hub")
    group.add_argument("--num-proc", type=int, metavar="N", help="processes that normalize and align")
    group.add_argument(
        "--keep-texts", action="store_const", const=True, help="for reports on a split with over 50 MB of text"
    )


def dataset_options(arguments: argparse.Namespace) -> DatasetOptions | None:
    if not arguments.dataset:
        for flag in ("config", "split", "revision", "num_proc", "keep_texts"):
            if getattr(arguments, flag):
                raise InputError(f"--{flag.replace('_', '-')} goes with --dataset.")
        return None
    if arguments.references or arguments.pairs:
        raise InputError("--dataset gives the references, so it goes with neither --references nor a file of pairs.")
    return DatasetOptions(
        arguments.dataset,
        config=arguments.config,
        splits=split_names(arguments.split) or None,
        revision=arguments.revision,
        num_proc=arguments.num_proc,
        keep_texts=arguments.keep_texts,
    )


def split_names(given: list[str] | None) -> list[str]:
    """--split may be repeated, and takes names with spaces or commas between them."""
    return list(dict.fromkeys(name for names in given or () for name in names.split(",") if name))
