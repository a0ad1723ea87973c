"""`asrscore space`: the folder, and evaluate.load from a Hub of our own on loopback."""

import json
import os
import re
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from packaging.requirements import Requirement

from asrscore.metrics.huggingface.modules.loading import module_names
from asrscore.scripts.cli import main
from support import ROOT, program

# A shell would misread the ampersand, and a comment could end at the hash.
URL = "git+https://example.org/asrscore.git@v1#egg=asrscore&subdirectory=a%20b"
EXTRAS = {"bleu": "[bleu]", "semdist": "[semdist]"}

# Loads each path of argv twice: where asrscore cannot be imported, and where it can.
LOAD = """
import json, pickle, sys
sys.modules["transformers"] = None  # evaluate takes seconds to import it
import evaluate

hints = {}
sys.modules["asrscore"] = None
for path in sys.argv[1:]:
    try:
        evaluate.load(path)
    except ImportError as error:
        hints[path] = str(error)
del sys.modules["asrscore"]

classes = {path: type(evaluate.load(path)).__qualname__ for path in sys.argv[1:]}
wer = pickle.loads(pickle.dumps(evaluate.load("owner/wer", "fr")))
score = wer.compute(references=["Le Dr Roux a 21 ans."], predictions=["le docteur roux à vingt-et-un ans"])
print(json.dumps({"hints": hints, "classes": classes, "score": score}))
"""


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """What a process of its own makes of every module, as a Space and as a folder of the checkout."""
    pytest.importorskip("sacrebleu")
    work = tmp_path_factory.mktemp("hub")
    for module in module_names():
        assert main(["space", module, str(work / f"spaces/owner/{module}/resolve/main"), "--requirement", URL]) == 0
    paths = [f"{parent}/{module}" for parent in ("owner", "./metrics") for module in module_names()]

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=work)) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(work / "home"),
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "no_proxy": "127.0.0.1",
        }
        command = [sys.executable, "-c", LOAD, *paths]
        process = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)
        hub.shutdown()
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def pasted(hint):
    """The arguments that pip gets when the hint's command is pasted into a shell."""
    command = re.search(r"using '(pip install .*)' for instance", hint)[1]
    script = f'pip() {{ printf "%s\\n" "$@"; }}; {command}'
    return subprocess.run([program("sh"), "-c", script], capture_output=True, text=True, check=True).stdout.splitlines()


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def test_a_space_scores_when_loaded_from_the_hub(loaded):
    assert loaded["score"] == 1 / 8


@pytest.mark.parametrize("module", module_names())
def test_a_space_gives_its_own_module(loaded, module):
    assert loaded["classes"][f"owner/{module}"] == loaded["classes"][f"./metrics/{module}"]


@pytest.mark.parametrize("module", module_names())
def test_without_asrscore_no_hint_leads_to_pypi(loaded, module):
    extra = EXTRAS.get(module, "")
    assert pasted(loaded["hints"][f"owner/{module}"]) == ["install", f"asrscore{extra} @ {URL}"]
    assert pasted(loaded["hints"][f"./metrics/{module}"]) == ["install", f".{extra}"]


@pytest.mark.parametrize("module", module_names())
def test_the_card_suits_the_hub(cli, tmp_path, module):
    cli("space", module, tmp_path, "--requirement", URL)
    files = contents(tmp_path)
    _, front_matter, card = files["README.md"].split("---\n", 2)
    settings = yaml.safe_load(front_matter)
    assert settings["title"]
    assert settings["sdk"] == "gradio"
    assert f'"gradio=={settings["sdk_version"]}"' in (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    assert isinstance(settings["python_version"], str)
    assert settings["app_file"] in files
    assert {"evaluate", "metric"} <= set(settings["tags"])

    assert f'pip install "{files["requirements.txt"].strip()}"' in card
    assert f'evaluate.load("<OWNER>/{module}"' in card
    assert "asrscore.path" not in card
    assert not re.findall(r"\]\((?!https?:|#).*", card)


@pytest.mark.parametrize(
    ("module", "spec", "extras"),
    [
        ("wer", URL, set()),
        ("wer", f" asrscore @ {URL} ", set()),
        ("wer", f"asrscore[whisper]@{URL}", {"whisper"}),
        ("bleu", f"asrscore[xlsx, whisper] @ {URL}", {"bleu", "whisper", "xlsx"}),
        ("semdist", "https://example.org/asrscore-0.1.0-py3-none-any.whl", {"semdist"}),
        ("cer", "git+ssh://git@example.org/asrscore.git", set()),
    ],
)
def test_the_requirement_has_the_url_and_the_extras(cli, tmp_path, module, spec, extras):
    cli("space", module, tmp_path, "--requirement", spec)
    requirement = Requirement(contents(tmp_path)["requirements.txt"].strip())
    assert (requirement.name, requirement.extras) == ("asrscore", extras)
    assert spec.strip().endswith(requirement.url)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("asrscore", "would send them to PyPI"),
        ("asrscore==0.1.0", "would send them to PyPI"),
        ("asrscore[bleu]", "would send them to PyPI"),
        ("", "must be a URL"),
        ("./asrscore-0.1.0-py3-none-any.whl", "only on your machine"),
        ("asrscore @ file:///home/asrscore", "only on your machine"),
        (f"other @ {URL}", "must be a URL"),
        (f"{URL}\nimport os", "must be a URL"),
        (f"{URL} asrscore", "must be a URL"),
        (f'{URL}"""', "Write it as %22"),
        (f"{URL}$(id)", "Write it as %24"),
        (f"{URL}`id`", "Write it as %60"),
        (f"{URL}\\", "Write it as %5C"),
        (f"{URL}é", "Write it as %C3%A9"),
        ("git+https://secret@example.org/asrscore.git", "holds a login"),
        ("git+ssh://git:secret@example.org/asrscore.git", "holds a login"),
        (f"asrscore[blue] @ {URL}", "Did you mean 'bleu'?"),
    ],
)
def test_a_bad_requirement_is_refused_before_anything_is_written(cli, tmp_path, spec, message):
    result = cli("space", "wer", tmp_path / "space", "--requirement", spec)
    assert result.status == 2
    assert message in result.err
    assert "secret" not in result.err
    assert not (tmp_path / "space").exists()


def test_an_unknown_module_is_refused(cli, tmp_path):
    assert "Did you mean 'keyword_wer'?" in cli("space", "keywordwer", tmp_path, "--requirement", URL).err


def test_the_module_names_the_space_whatever_the_folder_is_called(cli, tmp_path):
    result = cli("space", "cer", tmp_path / "my space", "--requirement", URL)
    assert set(contents(tmp_path / "my space")) == {"cer.py", "README.md", "requirements.txt", "app.py"}
    assert "The Space must be named cer" in result.out
    assert f"hf upload OWNER/cer '{tmp_path / 'my space'}' . --repo-type space" in result.out


def test_no_file_of_the_user_is_lost(cli, tmp_path):
    command = "space", "wer", tmp_path, "--requirement", URL
    mine = {"README.md": "mine", ".gitattributes": "mine too"}
    for name, text in mine.items():
        (tmp_path / name).write_text(text)
    assert "would overwrite README.md in" in cli(*command).err
    assert contents(tmp_path) == mine

    (tmp_path / "README.md").unlink()
    assert cli(*command).status == 0
    assert cli(*command).status == 0, "The same files again lose nothing."
    assert contents(tmp_path)[".gitattributes"] == "mine too"
    assert "is not a folder" in cli("space", "wer", tmp_path / "app.py", "--requirement", URL).err
