import argparse
import json

import pytest

from asrscore.metrics.readers.reading import read_system
from asrscore.scripts.commands.input_flags import add_input_flags, read_options


@pytest.fixture
def save(tmp_path):
    """save("a.csv", content) writes text, bytes or JSON, and gives the path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def flags():
    parser = argparse.ArgumentParser()
    add_input_flags(parser)
    return lambda *words: read_options(parser.parse_args([str(word) for word in words]))


@pytest.fixture(scope="session")
def pairs(flags):
    """The rows of a file of pairs."""
    return lambda path, *words: read_system(str(path), None, None, flags(*words)).corpus


@pytest.fixture(scope="session")
def sides(flags):
    """The rows of a file of references and a file of predictions."""
    return lambda first, second, *words: read_system(None, str(first), str(second), flags(*words)).corpus
