"""What tests share. They skip without what they need from outside the checkout, and in CI a skip is a failure."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import asrscore

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"


def shared(relative):
    """A file or folder of ../shared, such as shared("data/sctk")."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/{relative}")
    return path


def json_lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]


def shared_pairs(relative):
    """A pairs file of ../shared/data, as keyword arguments for asrscore.score."""
    rows = json_lines(shared(f"data/{relative}"))
    return {"references": [r["reference"] for r in rows], "predictions": [r["prediction"] for r in rows]}


def librispeech(system, normalizer="none"):
    rows = json_lines(shared(f"data/librispeech-test-clean/pairs-{system}.jsonl"))
    return asrscore.score(
        references=[row["reference"] for row in rows],
        predictions=[row["prediction"] for row in rows],
        ids=[row["id"] for row in rows],
        metadata={"speaker": [row["id"].split("-")[0] for row in rows]},
        normalizer=normalizer,
    )


def with_errors(errors, **options):
    """Rows of ten words, each with so many substitutions."""
    predictions = ["x " * wrong + "a " * (10 - wrong) for wrong in errors]
    return asrscore.score(references=["a " * 10] * len(errors), predictions=predictions, **options)


def program(name):
    return shutil.which(name) or pytest.skip(f"needs the program {name}")


def not_on_windows(reason):
    return pytest.mark.skipif(sys.platform == "win32", reason=f"on Windows, {reason}")


needs_symlinks = not_on_windows("a symbolic link takes a privilege")


def hub_model(model_id):
    """The id of a model, once transformers and torch are there and the Hub or its cache answers for it."""
    pytest.importorskip("torch")
    pytest.importorskip("transformers")
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(model_id, "config.json")
    except Exception as error:
        pytest.skip(f"needs {model_id} from the Hub: {type(error).__name__}")
    return model_id


def run_command(*arguments, **options):
    """The real command in a process of its own. The `cli` fixture is quicker."""
    command = [sys.executable, "-m", "asrscore", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def run_on_two_processes(script, *arguments, **options):
    """A script under torchrun, on the CPU."""
    launcher = ["torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    command = [sys.executable, "-m", *launcher, *map(str, [script, *arguments])]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, timeout=600, **options)
    assert result.returncode == 0, result.stderr[-5000:]
    return result


def documented_code(page, heading):
    """The first Python block under a heading of the manual."""
    section = (ROOT / "docs" / page).read_text(encoding="utf-8").split(f"# {heading}\n")[1]
    return section.split("```python\n")[1].split("```")[0]
