"""The page that `asrscore space` writes, in headless Chromium and through its `score` function."""

import runpy
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from asrscore.metrics.huggingface.modules.loading import module_names
from support import program

MARKUP = "<img/src=x/onerror=window.ran=1>${window.ran=1}{{7*7}}"


@pytest.fixture
def app_of(cli, tmp_path, monkeypatch):
    """Writes a module's Space, and returns the names of its app.py."""
    monkeypatch.setenv("GRADIO_ANALYTICS_ENABLED", "False")
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path / "gradio"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    pytest.importorskip("gradio")

    def write_and_run(module):
        assert cli("space", module, module, "--requirement", "git+https://example.org/asrscore.git").status == 0
        return SimpleNamespace(**runpy.run_path(f"{module}/app.py"))

    return write_and_run


@pytest.fixture(scope="module")
def browser():
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium"), args=[only_loopback, "--no-proxy-server"]
        )
        yield browser
        browser.close()


@pytest.fixture
def opened(browser, app_of):
    """Serves and opens a module's page. No test may raise an error in it or make it ask another host."""
    page, servers, faults = browser.new_page(), [], []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(request))

    def open_page(module):
        servers.append(app_of(module).build_page())
        _, url, _ = servers[-1].launch(server_name="127.0.0.1", prevent_thread_lock=True, quiet=True)
        page.goto(url)
        return page

    yield open_page
    page.close()
    for server in servers:
        server.close()
    assert not faults


def scored(page, shown, **boxes):
    """Fills the boxes, and returns the result once it shows this text."""
    for label, text in boxes.items():
        page.get_by_role("textbox", name=label).fill(text)
    page.get_by_role("button", name="Score").click()
    result = page.locator("#result")
    result.get_by_text(shown).first.wait_for()
    return result


def figure(result, name):
    return result.locator(f"th:text-is('{name}') + td").inner_text()


def test_a_visitor_sees_the_score_and_the_alignment(opened, monkeypatch):
    monkeypatch.setenv("SPACE_ID", "owner/wer")
    page = opened("wer")
    page.get_by_role("combobox", name="Normalizer").fill("French")
    page.get_by_role("option", name="French (fr)").click()
    result = scored(page, "docteur", Reference="Le Dr Roux a 21 ans.", Prediction="le docteur roux à vingt-et-un ans")
    assert figure(result, "wer") == "0.125"
    assert result.locator(".substitution > span").all_inner_texts() == ["a", "à"]
    assert page.get_by_text('evaluate.load("owner/wer", normalizer="en")').is_visible()
    assert not page.get_by_role("textbox", name="Keywords").is_visible()


def test_a_conversation_is_scored_and_markup_stays_text(opened):
    page = opened("cpwer")
    page.get_by_role("combobox", name="Normalizer").fill("None")
    page.get_by_role("option", name="None").click()
    result = scored(page, "This cannot be scored.", Reference=MARKUP)
    assert f'The reference has the line "{MARKUP}"' in result.inner_text()

    result = scored(page, "Alignment", Reference=f"ann: is it\nbob: {MARKUP}", Prediction=f"A: is it {MARKUP}")
    assert figure(result, "cpwer") == "0.66667"
    assert result.locator(".hit > span").all_inner_texts()[-2:] == [MARKUP, MARKUP]
    assert page.evaluate("window.ran") is None


# semdist needs its encoder, and its page has no code of its own.
@pytest.mark.parametrize("module", [module for module in module_names() if module != "semdist"])
def test_every_module_scores_its_example(app_of, module):
    app = app_of(module)
    html = app.score(app.REFERENCE, app.PREDICTION, app.LANGUAGE, "Roux")
    assert "<td>" in html, html
    error = "<span>bán</span><span>bàn</span>" if module == "tones" else "<span>fifteen</span><span>fifty</span>"
    assert (error in html) == (module != "cer")
    assert "Note." not in html


@pytest.mark.parametrize(
    ("module", "reference", "message"),
    [
        ("wer", "a" * 10_001, "10,000 characters at most"),
        ("keyword_wer", "a", "The list of keywords is empty"),
        ("cpwer", " \n", "The reference is empty"),
        ("tcpwer", "ann: no times", "Write it like"),
        ("tcpwer", "3 1 ann: backwards", "before its start"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_gets_a_message(app_of, module, reference, message):
    app = app_of(module)
    assert message in app.score(reference, app.PREDICTION, "en", "")


def test_a_visitor_cannot_make_the_server_read_or_import(app_of, tmp_path):
    app = app_of("keyword_wer")
    (tmp_path / "terms.txt").write_text("gate\n")
    (tmp_path / "language.toml").write_text('code = "xx"\n')
    assert "No keyword occurs" in app.score("open the gate", "open a gate", "en", "terms.txt")
    for normalizer in ("language.toml", "string:capwords", "whisper-english"):
        assert "Choose a normalizer from the list" in app.score("a", "b", normalizer, "a")


def test_each_visitor_gets_the_warnings_as_text(app_of):
    app = app_of("keyword_wer")
    for _ in range(2):
        assert "The term &#x27;&lt;unk&gt;&#x27; is left out" in app.score("a", "b", "en", "<unk>\na")


def test_the_page_sends_no_analytics_where_gradio_would(app_of, monkeypatch):
    app = app_of("wer")
    analytics = Mock(**{"analytics_enabled.return_value": True})
    monkeypatch.setattr("gradio.blocks.analytics", analytics)
    assert app.build_page().analytics_enabled is False
    analytics.initiated_analytics.assert_not_called()
