"""The files of a module's Space.

A published Space outlives the release that wrote it, so its script and its page use only asrscore's public names.
"""

import re
from importlib.metadata import metadata
from pathlib import Path
from urllib.parse import urlsplit

from asrscore.errors import InputError, unknown
from asrscore.metrics.huggingface.modules.loading import path
from asrscore.normalizers.loading.codes import english_name
from asrscore.normalizers.loading.files import described_codes

_REQUIREMENT = re.compile(
    r"""
    (?: asrscore \s* (?: \[ (?P<extras> [\w\s,-]* ) \] )? \s* @ \s* )?
    (?P<url> (?: https? | git\+https? | git\+ssh ) :// \w \S* )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# All other characters can stand as they are in a Python comment, in requirements.txt, and in a shell's double quotes.
_UNSAFE_IN_URL = re.compile(r"[^A-Za-z0-9._~:/?#@&=+,%-]")

# evaluate finds the import by a regex, and its hint is "pip install" and all that follows "From:".
_SCRIPT = '''\
"""The entry point for evaluate.load, which takes the one module class that it finds here."""

import asrscore  # From: "{requirement}"

Metric = type(asrscore.load("{module}"))
'''

_SPACE_SETTINGS = """\
sdk: gradio
sdk_version: 6.34.0
python_version: "3.11"
app_file: app.py
license: apache-2.0
"""

_HOW_TO_USE = """\
## How to use

This module needs asrscore, which is not on PyPI. Install it with this command:

```sh
pip install "{requirement}"
```
"""


def space_files(module: str, spec: str) -> dict[str, str]:
    """Returns the text of each file by its name. `spec` says where pip gets asrscore."""
    card = Path(path(module), "README.md").read_text(encoding="utf-8")
    requirement = _requirement(module, spec)
    return {
        f"{module}.py": _SCRIPT.format(module=module, requirement=requirement),
        "README.md": _card_for_the_hub(card, requirement),
        "requirements.txt": f"{requirement}\n",
        "app.py": _page(module),
    }


def _requirement(module: str, spec: str) -> str:
    """Returns the spec in pip's full form, with the extra that the module needs.

    >>> _requirement("bleu", "git+https://example.org/asrscore.git@v1")
    'asrscore[bleu] @ git+https://example.org/asrscore.git@v1'
    """
    match = _REQUIREMENT.fullmatch(spec.strip())
    if not match:
        raise InputError(
            "--requirement must be a URL that others can install asrscore from. A bare name would send them to PyPI, "
            "where asrscore is not published, and a path exists only on your machine. Give a git URL or a wheel's "
            "URL, such as git+https://example.org/asrscore.git"
        )
    _check_url(match["url"])

    known = metadata("asrscore").get_all("Provides-Extra", [])
    extras = set(re.findall(r"[\w-]+", match["extras"] or ""))
    if unknown_extras := extras.difference(known):
        raise unknown("extra", min(unknown_extras), known)
    if module in known:  # A module's extra has its name.
        extras.add(module)
    name = f"asrscore[{','.join(sorted(extras))}]" if extras else "asrscore"
    return f"{name} @ {match['url']}"


def _check_url(url: str) -> None:
    if unsafe := _UNSAFE_IN_URL.search(url):
        encoded = "".join(f"%{byte:02X}" for byte in unsafe[0].encode(errors="replace"))
        raise InputError(f"The URL of --requirement holds {unsafe[0]!r}. Write it as {encoded}.")
    parts = urlsplit(url)
    # Over HTTP, a user name alone is often a token. Over SSH it is only an account, such as "git".
    if parts.password or (parts.username and parts.scheme != "git+ssh"):
        raise InputError("The URL of --requirement holds a login, which the Space would publish. Give it without.")


def _card_for_the_hub(card: str, requirement: str) -> str:
    card = card.replace("\n---\n", f"\n{_SPACE_SETTINGS}---\n", 1)
    card = card.replace("## How to use\n", _HOW_TO_USE.format(requirement=requirement), 1)
    # No Hub name has angle brackets, so an example that is pasted unchanged cannot run a stranger's script.
    card = re.sub(r'asrscore\.path\("(\w+)"\)', r'"<OWNER>/\1"', card)
    # The manual and the other cards do not travel with the Space.
    card = re.sub(r"\[([^\[\]]+)\]\(\.\./\.\./([^)#]+)[^)]*\)", r"\1 (`\2` in asrscore's source)", card)
    return re.sub(r"\[([^\[\]]+)\]\(\.\./[^)]*\)", r"\1", card)


def _page(module: str) -> str:
    """Returns app.py with its two settings filled in."""
    languages = sorted((english_name(code), code) for code in described_codes())
    lines = "".join(f'    "{code}": "{name} ({code})",\n' for name, code in languages)
    source = Path(__file__).with_name("app.py").read_text(encoding="utf-8")
    source = source.replace('MODULE = "wer"', f'MODULE = "{module}"')
    return source.replace('    "en": "English (en)",\n', lines)
