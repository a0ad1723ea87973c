"""Imports the user's own code, which a flag names as module:name."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from asrscore.errors import InputError


def imported(name: str) -> Any:
    """Returns the object that `name` names. If it is a class, returns an instance made without arguments."""
    with _importing(name):
        found = resolve_name(name)
        return found() if isinstance(found, type) else found


def module_file(name: str) -> Path:
    """Finds the module's file without running it. The packages that contain it are imported."""
    module = name.partition(":")[0]
    with _importing(name):
        spec = find_spec(module)
        if not spec or not spec.origin or not os.path.isfile(spec.origin):
            raise ImportError(f"No file holds a module named {module!r}")
        return Path(spec.origin)


@contextmanager
def _importing(name: str) -> Iterator[None]:
    """Adds the working folder to the search path, and reports any failure of the import as bad input."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    module = name.partition(":")[0]
    if module.endswith(".py") or "/" in module or "\\" in module:
        raise InputError(
            f"Cannot load {name!r} as module:name. Name the module as `import` does, without a path or .py, "
            "and run in its folder or add that to PYTHONPATH."
        )
    try:
        yield
    except SystemExit as stop:  # A script without a __main__ guard would end the command, perhaps with status 0.
        raise InputError(f"Cannot load {name!r} as module:name: it exits when it is imported.") from stop
    except Exception as error:
        raise InputError(f"Cannot load {name!r} as module:name: {error}") from error
