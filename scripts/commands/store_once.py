"""The action of every flag that takes one value."""

import argparse
from typing import Any

# On the namespace, since a parser may be used again. A value cannot tell: it may equal the default.
_GIVEN = "_given_flags"


class StoreOnce(argparse.Action):
    """argparse's own keeps the last of two values, and drops the first unsaid."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, values: Any, option_string: Any = None
    ) -> None:
        given = vars(namespace).setdefault(_GIVEN, set())
        if option_string and self.dest in given:
            raise argparse.ArgumentError(self, "may be given only once")
        given.add(self.dest)
        setattr(namespace, self.dest, values)
