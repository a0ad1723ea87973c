"""Small pieces of HTML, with no script, for `_repr_html_`."""

from functools import cache
from pathlib import Path
from typing import Any

from asrscore.metrics.alignment.units import reworded
from asrscore.metrics.measures.catalog import scale_of

# A notebook saves its outputs, so a long alignment is cut.
MAX_EDITS = 2000


def rendered(macro: str, *arguments: Any) -> str:
    """The HTML that one of the macros in display.html gives for these arguments."""
    return str(getattr(_macros(), macro)(*arguments))


def legible(text: str) -> str:
    """The text with its control and invisible characters spelled out, since two words may differ only in those."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


@cache
def _macros() -> Any:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # It would slow every start.

    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "legible": lambda text: legible(str(text)),
        "percent": "{:.2%}".format,
        "scale": scale_of,
        "reworded": reworded,
        "count": "{:,}".format,
    }
    return environment.get_template("display.html").module
