"""Back and reload return to the page as it was left, in Chromium and in Firefox."""

import json
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from browsing import IS_IN_SIGHT, turns

from support import program


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Playwright drives only its own build of Firefox, so Mozilla's driver takes the usual one."""
    marionette = pytest.importorskip("marionette_driver.marionette")
    log = tmp_path_factory.mktemp("firefox") / "log"
    driver = marionette.Marionette(bin=program("firefox-esr"), headless=True, port=0, gecko_log=str(log))
    driver.start_session()
    yield SimpleNamespace(
        goto=driver.navigate,
        reload=driver.refresh,
        back=driver.go_back,
        click=lambda selector: driver.find_element("css selector", selector).click(),
        press=lambda key: (
            driver.actions.sequence("key", "keys").send_keys({"Enter": "\ue006", "End": "\ue010"}[key]).perform()
        ),
        read=lambda expression: driver.execute_script(f"return {expression}", sandbox=None),
    )
    driver.quit()
    driver.cleanup()


@pytest.fixture
def chromium(browser):
    page = browser.new_page()
    yield SimpleNamespace(
        goto=page.goto,
        reload=page.reload,
        back=page.go_back,
        click=lambda selector: page.locator(selector).first.click(),
        press=page.keyboard.press,
        read=page.evaluate,
    )
    page.close()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """The report of 30 calls. Each has 80 turns, and "covid" in every fourth."""
    tmp_path = tmp_path_factory.mktemp("calls")
    said = [(str(n % 2), f"{'covid' if n % 4 == 0 else 'news'} turn {n} " + "and so on " * 12) for n in range(80)]
    heard = " ".join(words for _, words in said).replace("turn", "tern")
    (tmp_path / "said.seglst.json").write_text(json.dumps([own for n in range(30) for own in turns(f"c{n}", *said)]))
    (tmp_path / "heard.json").write_text(json.dumps({f"c{n}": heard for n in range(30)}))
    report = tmp_path / "report.html"
    command = ["score", "said.seglst.json", "heard.json", "--no-categories", "--html", report]
    subprocess.run([sys.executable, "-m", "asrscore", *command], cwd=tmp_path, check=True, capture_output=True)
    return report.as_uri()


@pytest.fixture(params=["chromium", "firefox"])
def reader(request, address):
    reader = request.getfixturevalue(request.param)
    reader.goto("about:blank")
    reader.goto(address)
    return reader


def seen(reader):
    """What the reader has before them, once the page has stopped moving."""
    time.sleep(0.3)
    return reader.read("""({
        scrolled: Math.round(scrollY),
        middle: document.elementFromPoint(innerWidth / 2, innerHeight / 2).textContent.slice(0, 200),
        focus: document.activeElement.outerHTML.replace(/ tabindex="..?"/g, "").slice(0, 200),
        rows: document.querySelectorAll(".rows > li").length,
        turns: document.querySelectorAll(".turn").length,
        raws: document.querySelectorAll(".raw[open]").length,
        sorted: [...document.querySelectorAll("[aria-sort]")].map((own) => own.textContent + own.ariaSort),
    })""")


def is_seen(reader, selector):
    return reader.read(f"({IS_IN_SIGHT})(document.querySelector('{selector}'))")


def test_a_jump_from_the_strip_is_in_the_address(reader):
    reader.read("document.querySelectorAll('.lanes')[2].focus()")
    reader.press("End")
    before = seen(reader)
    reader.press("Enter")
    address = reader.read("location.href")
    reader.back()
    assert seen(reader) == before
    reader.goto("about:blank")
    reader.goto(address)
    assert reader.read("document.querySelector('li:has(.chosen) h3').textContent") == "c2"
    assert "79" in reader.read("document.querySelector('.chosen').textContent")
    assert is_seen(reader, ".chosen .edit")


def test_a_reload_stays_at_the_match(reader, address):
    reader.goto(f"{address}#search=covid&match=15&at=Utterances")
    for _ in range(10):
        reader.click(".next")
    before = seen(reader)
    reader.reload()
    assert seen(reader) == before
    assert reader.read("document.querySelector('output').textContent") == "25 of 600 matches"
    assert is_seen(reader, ".alignment .current")


@pytest.mark.parametrize("way", ["link", "other page", "reload"])
def test_more_rows_folds_a_sort_and_the_focus_come_back(reader, way):
    substitution = "[data-title=Substitutions] .link"
    for selector in (".more", ".fold", ".raw summary", "[data-title='Error types'] thead button"):
        reader.click(selector)
    reader.read(f"document.querySelector('{substitution}').focus()")
    before = seen(reader)
    assert (before["rows"], before["raws"], before["sorted"]) == (30, 1, ["typeascending"])
    if way == "reload":
        reader.reload()
    else:
        reader.press("Enter") if way == "link" else reader.goto("about:blank")
        assert reader.read("document.querySelectorAll('.rows > li').length") < 30
        reader.back()
    assert seen(reader) == before
