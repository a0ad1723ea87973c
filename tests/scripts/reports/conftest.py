import json

import pytest


@pytest.fixture
def pairs_file(tmp_path):
    """Writes (reference, prediction) pairs as JSON Lines. Each further keyword is a column."""

    def write(*rows, name="pairs", **columns):
        records = (
            {"id": f"u{n}", "reference": r, "prediction": p, **{key: values[n] for key, values in columns.items()}}
            for n, (r, p) in enumerate(rows)
        )
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write
