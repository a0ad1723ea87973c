"""The `asrscore` command: it finds the subcommand, runs it, and turns failures into messages and exit statuses.

Each subcommand is a module of commands/ with `add_arguments` and `run`. The module's docstring opens its --help.
"""

import argparse
import gc
import io
import os
import sys
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module
from typing import Any

import asrscore
from asrscore.errors import AsrscoreWarning, FormattingWarning, InputError
from asrscore.metrics.progress import keep_bars_out_of_logs, print_message, showing_progress

COMMANDS = {
    "score": "score predictions against references",
    "compare": "rank systems, and test whether they really differ",
    "table": "tabulate several systems on several test sets",
    "benchmark": "score a model or its saved predictions on a public benchmark",
    "normalize": "show what a normalizer makes of a text",
    "languages": "list what the normalizer of each language reads",
    "space": "write an evaluate module as a Space for the Hugging Face Hub",
}

# These have too many flags for one screen. Their --help explains only those in the docstring, and names the rest.
_WITH_SHORT_HELP = ("score", "compare", "table", "benchmark")

_EXAMPLES = """examples:
  asrscore score pairs.jsonl --normalizer en
  asrscore compare old.jsonl new.jsonl --references text --normalizer en
  asrscore table results/ --normalizer en --markdown
  asrscore benchmark librispeech --split test-clean --model openai/whisper-tiny
  asrscore normalize "Le Dr Roux a 21 ans." --normalizer fr --explain

Each command has its own --help."""

BAD_INPUT = 2
# What a shell reports for a process that a signal ended: 128 plus the number of SIGINT, or of SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141

# The attribute of the parsed arguments that holds the flags seen so far. Their values cannot tell us, since a given
# value may equal the default, and the parser cannot keep them, since it may be used again.
_GIVEN = "_given_flags"


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status. Without `argv`, it takes the process's own arguments."""
    words = list(sys.argv[1:] if argv is None else argv)
    _prepare_streams()
    if argv is None:
        keep_bars_out_of_logs()
    try:
        with warnings.catch_warnings(), showing_progress():
            warnings.simplefilter("default", AsrscoreWarning)
            warnings.simplefilter("ignore", FormattingWarning)
            warnings.showwarning = _show_warning
            with _importing_quickly() if argv is None else nullcontext():
                parser = build_parser(words[:1])
            arguments = parser.parse_args(words)
            status: int = arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        return PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except (InputError, ModuleNotFoundError, OSError) as error:
        _print_to_stderr(f"asrscore: {error}")
        return BAD_INPUT
    except MemoryError:
        _print_to_stderr("asrscore: out of memory. Score the rows in parts, or stream them with --dataset.")
        return BAD_INPUT
    finally:
        _drop_unwritable_output()
    return status


def build_parser(needed: Sequence[str] = tuple(COMMANDS)) -> argparse.ArgumentParser:
    """Only the commands in `needed` are imported, which keeps the start quick."""
    style: dict[str, Any] = {"formatter_class": argparse.RawDescriptionHelpFormatter, "allow_abbrev": False}
    parser = argparse.ArgumentParser("asrscore", description=asrscore.__doc__, epilog=_EXAMPLES, **style)
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, add_help=name not in _WITH_SHORT_HELP, **style)
        if name in _WITH_SHORT_HELP:
            command.add_argument("-h", "--help", action=_ShowShortHelp, nargs=0, help="show the common flags and exit")
            command.add_argument("--help-all", action="help", help="show every flag and exit")
        command.register("action", None, _StoreOnce)
        if name in needed:
            module = import_module(f"asrscore.scripts.commands.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


class _StoreOnce(argparse.Action):
    """Refuses a flag that is given twice. argparse's default action would silently keep the last value."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, values: Any, option_string: Any = None
    ) -> None:
        given = vars(namespace).setdefault(_GIVEN, set())
        if option_string and self.dest in given:
            raise argparse.ArgumentError(self, "may be given only once")
        given.add(self.dest)
        setattr(namespace, self.dest, values)


class _ShowShortHelp(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        flags = (flag for action in parser._actions for flag in action.option_strings)  # noqa: SLF001 - no public list
        explained = [*(parser.description or "").split(), "-h", "--help", "--help-all"]
        others = " ".join(flag for flag in flags if flag not in explained)
        listed = textwrap.indent(textwrap.fill(others, 77, break_on_hyphens=False), "  ")
        print(f"{parser.format_usage()}\n{parser.description}\nother flags, which --help-all explains:\n{listed}")
        parser.exit()


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from asrscore.metrics.alignment.kernel import KERNEL

        kernel = "compiled kernel" if KERNEL else "plain Python, without the kernel"
        print(f"asrscore {asrscore.__version__} ({kernel})")
        parser.exit()


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # It was closed, as by 2>&-.
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115 - open until the exit
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # The locale's encoding may lack the transcripts' letters. UTF-8 lacks only lone surrogates.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@contextmanager
def _importing_quickly() -> Iterator[None]:
    """Keeps the garbage collector off the imported modules, for good, so it is only for a process of our own.

    They live until the exit anyway, and searching them again and again takes a tenth of a short run.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _print_to_stderr(f"warning: {message}")


def _print_to_stderr(message: str) -> None:
    from asrscore.scripts.reports.layout import printable  # --help is quicker without it.

    with suppress(OSError):  # A log that cannot be written must not cost the result, or change the exit status.
        print_message(printable(message))


def _drop_unwritable_output() -> None:
    """Python flushes again on exit. On a full disk or a closed pipe it would complain, and exit 120."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
