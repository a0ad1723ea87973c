"""The report as a reader uses it, in headless Chromium."""

from urllib.parse import urlencode

import pytest
from browsing import IS_IN_SIGHT, ROWS, follow, ids, is_in_sight, table, texts

from support import ROOT

MARKUP = "</script><img/src=x/onerror=window.ran=1><!--<script>{{7*7}}"


def test_search_sort_and_filter(opened):
    page = opened(ROWS, flags=("--normalizer", "basic"))
    assert ids(page) == ["u2", "u3", "u10", "u1"]
    page.get_by_label("Sort by").select_option("Highest rate")
    assert ids(page) == ["u3", "u2", "u10", "u1"]
    page.get_by_label("Sort by").select_option("Id")
    assert ids(page) == ["u1", "u2", "u3", "u10"]
    for query, expected in (("SAT.", ["u10"]), ("bob", ["u2", "u3"]), (".*", []), ("the  hat", ["u1", "u10"])):
        page.get_by_role("searchbox").fill(query)
        assert ids(page) == expected
    page.locator("select[name=filter]").select_option("With errors")
    assert ids(page) == ["u10"]
    page.get_by_label("Raw text").check()
    assert page.get_by_text("The cat sat.").is_visible()
    page.get_by_role("button", name="Clear").click()
    page.locator(".rows > li").nth(3).wait_for()
    assert ids(page) == ["u2", "u3", "u10", "u1"]


def test_the_keyboard_follows_a_confusion_and_a_group(opened):
    page = opened(ROWS, flags=("--normalizer", "basic"))
    page.get_by_role("group", name="Substitutions").get_by_role("button", name="cat", exact=True).press("Enter")
    assert ids(page) == ["u2", "u10"]
    assert [edit.aria_snapshot() for edit in page.locator(".found").all()] == [
        """- 'img "substitution: cat, heard as hat"': cat hat"""
    ] * 2
    assert page.evaluate("document.activeElement.textContent") == "Utterances"
    page.get_by_role("button", name="ann", exact=True).press("Enter")
    assert ids(page) == ["u10", "u1"]


def test_markup_and_control_characters_stay_text(opened):
    row = {"id": MARKUP, "speaker": MARKUP, "reference": f"{MARKUP} a\u202eb", "prediction": "<b>x</b> \x1b[0m"}
    page = opened([row, *ROWS], flags=("--by", "speaker", "--metrics", "punctuation"))
    page.get_by_role("searchbox").fill(MARKUP)
    assert ids(page) == [MARKUP]
    assert page.locator(".rows .edit > span").all_inner_texts() == [MARKUP, "<b>x</b>", "a\\u202eb", "\\x1b[0m"]
    page.get_by_role("group", name="WER by speaker").get_by_role("button", name=MARKUP).click()
    page.get_by_role("searchbox").fill(MARKUP)
    assert "<" not in page.url
    page.reload()
    assert ids(page) == [MARKUP]
    page.goto(page.url.split("#")[0] + "#" + urlencode(dict.fromkeys(("show", "sort", "split", "at", "match"), MARKUP)))
    assert len(ids(page)) == 5
    assert "names a filter that this page lacks" in page.locator("[role=status]").inner_text()
    assert page.locator("img").count() == 0
    assert page.evaluate("window.ran") is None


def test_systems_stand_side_by_side(opened):
    page = opened(ROWS, [row | {"prediction": "yes"} if row["id"] == "u3" else row for row in ROWS])
    page.locator("select[name=filter]").select_option("Where systems differ")
    assert ids(page) == ["u3"]
    left, right = (output.bounding_box() for output in page.locator(".output").all())
    assert left["y"] == right["y"]
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_arabic_runs_from_the_right_even_after_a_latin_name(opened):
    page = opened(
        [{"reference": "Google تفتح مكتبا جديدا في القاهرة", "prediction": "Google تفتح مكتب جديدا في قاهرة"}]
    )
    first, second = (edit.bounding_box()["x"] for edit in page.locator(".rows .edit").all())
    assert first > second


def test_more_utterances_come_on_request(opened):
    page = opened([{"reference": "a", "prediction": "b"}] * 30)
    assert len(ids(page)) == 25
    page.get_by_role("button", name="Show more utterances").click()
    assert ids(page) == [f"row {n}" for n in range(30)]
    assert page.locator(".more").is_hidden()


def test_back_forward_and_reload_keep_what_was_chosen(opened):
    page = opened(ROWS, flags=("--normalizer", "basic"))

    def state():
        fields = (page.locator(f"[name={name}]").input_value() for name in ("filter", "search", "sort"))
        return (*fields, ids(page))

    states = [state()]
    follow(page, "WER by speaker", "bob")
    states.append(state())
    page.get_by_label("Sort by").select_option("Highest rate")
    states.append(state())
    page.get_by_role("searchbox").press_sequentially("cat")
    assert state() == ("speaker: bob", "cat", "Highest rate", ["u2"])
    last, address = state(), page.url
    page.reload()
    assert state() == last
    for earlier in reversed(states):
        page.go_back()
        assert state() == earlier
    for later in (*states[1:], last):
        page.go_forward()
        assert state() == later
    page.goto("about:blank")
    page.goto(address)
    assert state() == last
    assert page.evaluate(IS_IN_SIGHT, page.locator(".rows h3").element_handle())


def test_back_returns_to_the_table(opened):
    page = opened(ROWS)
    link = table(page, "Deletions").get_by_role("button", name="far")
    link.click()
    assert not page.evaluate(IS_IN_SIGHT, link.element_handle())
    page.go_back()
    assert page.evaluate(IS_IN_SIGHT, link.element_handle())


def test_the_split_is_in_the_address(opened, tmp_path):
    for split, speaker in (("test-clean", "1"), ("test-other", "2")):
        folder = tmp_path / "LibriSpeech" / split / speaker / "5"
        folder.mkdir(parents=True)
        (folder / f"{speaker}-5.trans.txt").write_text(f"{speaker}-5-0000 GOOD MORNING\n")
    saved = [{"id": f"{speaker}-5-0000", "prediction": "good"} for speaker in "12"]
    page = opened(saved, command=("benchmark", "librispeech", "--data", tmp_path / "LibriSpeech", "--predictions"))
    page.get_by_role("button", name="test-other").click()
    page.reload()
    assert texts(page, ".rows h3:visible") == ["2-5-0000"]
    page.go_back()
    assert texts(page, ".rows h3:visible") == ["1-5-0000"]


@pytest.mark.parametrize("query", ["M&A", "COVID-19", "2020", "um,"])
def test_a_match_and_an_error_are_shown_as_written(opened, query):
    said = "😀 In 2020, um, COVID-19 cut our \x1b M&A by $5."
    page = opened([{"reference": said, "prediction": said.replace("cut", "Hit")}], flags=("--normalizer", "en"))
    page.get_by_role("searchbox").fill(query)
    assert texts(page, "output") == ["1 match"]
    assert texts(page, ".raw mark:visible") == [query, query]
    assert texts(page, ".raw .S") == ["cut", "Hit"]
    assert bool(page.locator(".alignment mark").count()) == (query != "um,")


def test_steps_reach_utterances_that_are_not_listed_yet(opened):
    page = opened([{"reference": "a cat", "prediction": "a hat"}] * 30)
    page.get_by_role("searchbox").fill("cat")
    page.get_by_role("searchbox").press("Shift+Enter")
    assert texts(page, "li:has(.current) h3") == ["row 29"]


def test_a_table_sorts_by_figure_and_by_name(opened):
    counts = {"ann": 2, "cy": 10, "bob": 9}
    page = opened([ROWS[3] | {"id": f"{name}{n}", "speaker": name} for name in counts for n in range(counts[name])])
    for heading, expected in (
        ("utterances", ["cy", "bob", "ann"]),
        ("utterances", ["ann", "bob", "cy"]),
        ("utterances", ["ann", "cy", "bob"]),
        ("speaker", ["ann", "bob", "cy"]),
    ):
        follow(page, "WER by speaker", heading)
        assert table(page, "WER by speaker").locator("tbody th").all_inner_texts() == expected


def test_a_search_that_a_filter_empties_offers_everything(opened):
    page = opened(ROWS)
    follow(page, "WER by speaker", "ann")
    page.get_by_role("searchbox").fill("home")
    assert ids(page) == []
    page.get_by_role("button", name="Search all utterances").click()
    assert ids(page) == ["u2"]


def test_a_deleted_latin_name_is_one_box(opened):
    row = {"reference": "总统 Cristina Fernandez 昨晚天气", "prediction": "总统昨晚添汽"}
    page = opened([row], flags=("--normalizer", "zh"))
    assert texts(page, ".rows .edit > :first-child") == ["cristina fernandez", "天", "气"]


def test_a_phone_shows_the_verdict_and_every_system(opened):
    systems = ([row | {"prediction": " ".join(row["reference"].split()[n:])} for row in ROWS] for n in (3, 2, 1, 0))
    page = opened(*systems)
    page.set_viewport_size({"width": 390, "height": 800})
    assert table(page, "Is the difference real?").locator("tbody th").first.bounding_box()["width"] > 300
    overflowing = (
        "[...document.querySelectorAll('html, .scroll')].filter((own) => own.scrollWidth > own.clientWidth + 1)"
    )
    assert page.evaluate(f"{overflowing}.map((own) => own.ariaLabel)") == []


def test_the_keyboard_soon_reaches_the_search_and_stays_in_sight(opened):
    page = opened([{"reference": f"a{n} b{n} c", "prediction": f"x{n} c d{n}", "speaker": str(n)} for n in range(40)])
    focused = "document.activeElement"
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate(f"{focused}.name") == "search"
    stops = 0
    while page.evaluate(f"{focused}.className") != "skip":
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(IS_IN_SIGHT, page.evaluate_handle(focused))
        stops += 1
    assert stops < 20
    table(page, "WER by speaker").get_by_role("button", name="0", exact=True).press("ArrowDown")
    page.keyboard.press("Enter")
    assert ids(page) == ["row 1"]


def test_a_diarization_has_a_page_without_utterances(opened):
    turns = [{"speaker": speaker, "start": 5 * n, "end": 5 * n + 5} for n, speaker in enumerate("abab")]
    page = opened(turns, [turn | {"speaker": "x"} for turn in turns], flags=["--metrics", "der"], command=["score"])
    assert texts(page, "nav a") == ["Summary", "Diarization"]
    assert texts(page, ".rates .value") == ["50.00%"]
    page.get_by_role("link", name="Diarization").click()
    assert page.evaluate("document.activeElement.textContent") == "Diarization"


@pytest.mark.parametrize(("written", "typed"), [("l’Armée", "l'armée"), ("l'Armée", "l’armée"), ("“so”", '"so"')])
def test_search_takes_typographic_marks_for_plain_ones(opened, written, typed):
    page = opened([{"reference": f"voici {written}", "prediction": "voici"}])
    page.get_by_role("searchbox").fill(typed)
    assert texts(page, "output") == ["1 match"]


@pytest.mark.parametrize("width", [340, 700, 1000])
def test_every_section_and_figure_shows_at_any_width(opened, tmp_path, width):
    (tmp_path / "terms.txt").write_text("tent\ninvoice\n")
    calls = ROOT / "examples/calls"
    measures = ("--metrics", "cpwer,entities,hallucination,punctuation,severity", "--keywords", tmp_path / "terms.txt")
    systems = (calls / "vendor-a", calls / "vendor-b", "--references", calls / "reference")
    page = opened(command=("compare", *systems, "--normalizer", "en", *measures))
    page.set_viewport_size({"width": width, "height": 800})
    page.reload()
    assert "Keywords" in texts(page, "nav a")
    assert all(map(is_in_sight, page.locator("nav a").all()))
    cut = "nodes => nodes.filter((own) => own.scrollWidth > own.clientWidth + 1).map((own) => own.ariaLabel)"
    assert page.locator("html, .scroll").evaluate_all(cut) == []
    sides = "links => links.map((own) => Math.min(own.offsetWidth, own.offsetHeight))"
    assert min(page.locator(".link").evaluate_all(sides)) >= 24


def test_a_verdict_names_its_metric_and_the_one_that_reverses_it(opened):
    calls = ROOT / "examples/calls"
    systems = (calls / "vendor-a", calls / "vendor-b", "--references", calls / "reference")
    page = opened(command=("compare", *systems, "--normalizer", "en", "--metrics", "cpwer"))
    assert [row.split()[-2] for row in table(page, "Ranking").locator("tbody tr").all_inner_texts()] == [
        "61.90%",
        "7.07%",
    ]
    verdict = table(page, "Is the difference real?").locator("tbody th").inner_text()
    assert verdict.startswith("vendor-a is better than vendor-b in WER")
    assert "But vendor-b is ahead in cpwer (7.07% against 61.90%)" in verdict


def test_long_words_widen_their_table_and_a_stacked_one_still_sorts(opened):
    long = "anticonstitutionnellement"
    page = opened([{"reference": f"{long} and b and b", "prediction": f"{long}s and c and c"}])
    assert page.locator(".stacked").count() == 0
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator(".stacked[data-title=Substitutions]").get_by_role("button", name="reference").click()
    assert table(page, "Substitutions").locator("tbody th").all_inner_texts() == [long, "b"]
