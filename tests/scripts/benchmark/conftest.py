import json

import pytest


@pytest.fixture
def result(cli):
    """Runs `asrscore benchmark`, which must succeed, and returns its JSON."""

    def run(*arguments):
        done = cli("benchmark", *arguments, "--json", "--no-interval")
        assert done.status == 0, done.err
        return json.loads(done.out)

    return run


@pytest.fixture
def saved(tmp_path):
    """Writes a dictionary of predictions by id to a file, and returns its path."""

    def write(predictions):
        lines = (json.dumps({"id": name, "prediction": text}) + "\n" for name, text in predictions.items())
        (tmp_path / "saved.jsonl").write_text("".join(lines))
        return tmp_path / "saved.jsonl"

    return write
