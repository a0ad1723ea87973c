"""Write an evaluate module as a Space, which others load with evaluate.load("OWNER/MODULE").

The folder gets the module's script, its card, its requirements and a small Gradio page. Nothing is uploaded.

examples:
  asrscore space wer my-space --requirement git+https://example.org/asrscore.git
  asrscore space bleu my-space --requirement https://example.org/asrscore-0.1.0-py3-none-any.whl
"""

import argparse
import os
import shlex
from pathlib import Path

from asrscore.errors import InputError
from asrscore.scripts.reports.layout import printable
from asrscore.scripts.space.contents import space_files
from asrscore.scripts.writing import write_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("module", metavar="MODULE", help="an evaluate module, such as wer, cer or keyword_wer")
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="where to write the Space's files")
    parser.add_argument(
        "--requirement", required=True, metavar="SPEC", help="where pip gets asrscore: a git URL or a wheel's URL"
    )


def run(arguments: argparse.Namespace) -> int:
    module, folder = arguments.module, arguments.folder
    files = space_files(module, arguments.requirement)
    _check_folder(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        write_text(folder / name, text)

    shown = printable(shlex.quote(str(folder)))
    print(f"Wrote {', '.join(files)} to {shown}.")
    print(f'The Space must be named {module}, because evaluate.load("OWNER/{module}") asks it for {module}.py.')
    print("Put your Hub name in place of <OWNER> in README.md, and of OWNER in this command, which uploads it:")
    print(f"  hf upload OWNER/{module} {shown} . --repo-type space")
    return 0


def _check_folder(folder: Path, files: dict[str, str]) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name a folder, which need not exist yet.")
    # A Space's files are made to be edited, so even those of an earlier run may hold the user's work.
    taken = [name for name, text in files.items() if _would_be_lost(folder / name, text)]
    if taken:
        raise InputError(
            f"This would overwrite {', '.join(taken)} in {folder}. Name another folder, or delete those files first."
        )


def _would_be_lost(path: Path, text: str) -> bool:
    is_the_same = path.is_file() and path.read_bytes() == text.encode()
    return os.path.lexists(path) and not is_the_same
