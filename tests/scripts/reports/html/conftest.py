import json

import pytest
from browsing import silence

from support import program


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        yield browser
        browser.close()


@pytest.fixture
def opened(browser, cli, tmp_path):
    """Opens the report of one or more systems. No test may raise an error in it or make it load anything else."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(15_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url.startswith((tmp_path.as_uri(), "data:")) or faults.append(request))

    def open_report(*systems, flags=(), command=()):
        paths = [tmp_path / f"system{n}.jsonl" for n in range(len(systems))]
        for path, rows in zip(paths, systems, strict=True):
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        result = cli(
            *command or ["score" if len(paths) == 1 else "compare"], *paths, *flags, "--html", tmp_path / "report.html"
        )
        assert result.status == 0, result.err
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert not faults


@pytest.fixture
def call(opened, tmp_path):
    """Ann and Bob take 100 turns of ten words, at two words a second. Bob's word 555 and all of turn 80 are wrong."""
    turns = [[f"w{n}" for n in range(start, start + 10)] for start in range(0, 1000, 10)]
    segments = [
        {"session_id": "call", "speaker": ("ann", "bob")[n % 2], "start_time": 5 * n, "end_time": 5 * n + 5}
        | {"words": " ".join(words)}
        for n, words in enumerate(turns)
    ]
    heard = ["oops" if n in (3, 555) or n // 10 == 80 else f"w{n}" for n in range(1000)]
    (tmp_path / "said.seglst.json").write_text(json.dumps(segments))
    (tmp_path / "heard.jsonl").write_text(json.dumps({"id": "call", "prediction": " ".join(heard)}))
    (tmp_path / "audio.csv").write_text(f"id,audio\ncall,{tmp_path / 'call.wav'}\n")
    silence(tmp_path / "call.wav", 500)
    sides = ("--references", tmp_path / "said.seglst.json", "--predictions", tmp_path / "heard.jsonl")
    return opened(command=("score", *sides, "--metadata", tmp_path / "audio.csv", "--by", "speaker"))
