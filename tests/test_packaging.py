"""The wheel, installed away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from support import ROOT, not_on_windows

FOLDERS = ("metrics", "normalizers", "scripts")


def unpacked_wheel(work, keeps_links=True, **environment):
    """It is built from a copy, since setuptools leaves files behind, and by way of an sdist."""
    leftovers = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "*.so", "*.pyd")
    shutil.copytree(ROOT, work / "source", symlinks=True, ignore=leftovers)
    if not keeps_links:  # As git checks them out on Windows.
        for name in FOLDERS:
            (link := work / "source/src/asrscore" / name).unlink()
            link.write_text(f"../../{name}")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", work, work / "source"]
    subprocess.run(build, check=True, capture_output=True, env=os.environ | environment)
    with zipfile.ZipFile(next(work.glob("*.whl"))) as wheel:
        wheel.extractall(work / "site")
    return work / "site"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return unpacked_wheel(tmp_path_factory.mktemp("wheel"))


def output_of(site, *arguments):
    # Without site.py, an editable install cannot lend its own kernel.
    path = os.pathsep.join([str(site), sysconfig.get_path("platlib")])
    command = [sys.executable, "-S", "-m", "asrscore", *arguments]
    # Windows starts no Python without SYSTEMROOT.
    environment = {"PYTHONPATH": path, "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    return subprocess.run(command, cwd=site, env=environment, capture_output=True, check=True, text=True).stdout


def files(folder):
    compiled = ".pyc", ".so", ".pyd"
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix not in compiled}


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_wheel_holds_the_whole_source(installed, folder):
    assert files(installed / "asrscore" / folder) == files(ROOT / folder)


def test_a_checkout_without_symbolic_links_gives_the_same_wheel(installed, tmp_path):
    assert files(unpacked_wheel(tmp_path, keeps_links=False)) == files(installed)


def test_the_wheel_works_beside_a_users_own_metrics_module(installed, tmp_path):
    for name in FOLDERS:
        (tmp_path / f"{name}.py").write_text("OWN = True\n")
    code = """
import json, sys
sys.modules["transformers"] = None  # evaluate takes seconds to import it
import asrscore, metrics
asrscore.score(references="a", predictions="b", normalizer="fr").to_dict()
heavy = sorted({"evaluate", "datasets", "torch", "pandas"} & set(sys.modules))
import evaluate
wer = evaluate.load(asrscore.path("wer")).compute(references=["a b"], predictions=["a"])
print(json.dumps([asrscore.path("wer"), metrics.OWN, heavy, wer]))
"""
    environment = {**os.environ, "PYTHONPATH": str(installed), "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    output = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True)
    assert output.returncode == 0, output.stderr.decode()
    assert json.loads(output.stdout) == [str(installed / "asrscore/metrics/wer"), True, [], 0.5]


@not_on_windows("setuptools does not take the compiler from CC")
def test_without_a_compiler_the_wheel_builds_and_gives_the_same_result(installed, tmp_path):
    if not shutil.which(os.environ.get("CC", "cc")):
        pytest.skip("needs a C compiler for the other wheel")
    plain = unpacked_wheel(tmp_path, CC="no-such-compiler")
    assert "(compiled kernel)" in output_of(installed, "--version")
    assert "without the kernel" in output_of(plain, "--version")
    arguments = "score", ROOT / "examples/whisper-tiny.jsonl", "--normalizer", "en", "--json"
    assert output_of(plain, *arguments) == output_of(installed, *arguments)


def test_the_wheel_writes_a_space(installed, tmp_path):
    output_of(installed, "space", "bleu", tmp_path, "--requirement", "git+https://example.org/asrscore.git")
    assert 'MODULE = "bleu"' in (tmp_path / "app.py").read_text(encoding="utf-8")
    assert (tmp_path / "requirements.txt").read_text().startswith("asrscore[bleu] @ ")
