"""Each line of a table leads to exactly its own places, in headless Chromium."""

import re

import pytest
from browsing import IS_IN_SIGHT, ROWS, follow, ids, table, texts

from support import shared


def test_every_miss_of_a_term_is_counted_and_reached(opened, tmp_path):
    (tmp_path / "terms.txt").write_text("Gas Power\n")
    filler = "and so it goes on. " * 60
    said, heard = (f"{filler}gas {word} " * 9 + "gas power" for word in ("power", "tower"))
    flags = ("--normalizer", "en", "--keywords", tmp_path / "terms.txt")
    page = opened([{"id": "call", "reference": said, "prediction": heard}, ROWS[0]], flags=flags)
    follow(page, "Keywords", "Gas Power")
    assert (len(ids(page)), texts(page, "output")) == (1, ["10 matches"])
    follow(page, "Keywords", "9")
    folded = sum(map(int, re.findall(r"(\d+) match", " ".join(texts(page, ".fold")))))
    assert 0 < folded == 9 - page.locator(".edit.found").count()
    for number in range(1, 10):
        page.get_by_role("button", name="Next match").click()
        assert texts(page, "output") == [f"{number} of 9 matches"]
        assert page.evaluate(IS_IN_SIGHT, page.locator(".edit.current").element_handle())
    assert page.locator(".edit.found").count() == 9
    page.reload()
    assert texts(page, "output") == ["9 of 9 matches"]


def test_types_categories_and_cases_lead_to_their_places(opened):
    rows = [
        {"id": "a", "reference": "So the cats saw Okafor leave.", "prediction": "so cat saw Okafor leave now."},
        {"id": "b", "reference": "we paid forty", "prediction": "we paid four"},
    ]
    page = opened(rows, flags=("--normalizer", "en", "--metrics", "punctuation", "entities"))
    for title, name, row, found in (
        ("Numbers and names", "other number", "b", ["forty", "four"]),
        ("Error types", "deletions", "a", ["the", ""]),
        ("Word errors by category", "ending", "a", ["cats", "cat"]),
        ("Word errors by category", "forty → four", "b", ["forty", "four"]),
    ):
        follow(page, title, name)
        assert (ids(page), texts(page, ".found > span")) == ([row], found)
    follow(page, "Case errors", "So")
    assert texts(page, ".raw mark:visible") == ["So", "so"]


def test_an_example_of_spacing_leads_to_its_whole_change(opened):
    rows = [{"id": "a", "reference": "upon it over time we sat on", "prediction": "up on it overtime we sat up on"}]
    page = opened(rows, flags=("--normalizer", "basic"))
    for example, found in (
        ("upon → up on", ["up", "upon", "on"]),
        ("over time → overtime", ["over", "overtime", "time"]),
    ):
        follow(page, "Word errors by category", example)
        assert texts(page, "output") == ["1 of 1 match"]
        assert sorted(filter(None, texts(page, ".found > span"))) == sorted(found)


def test_a_systems_count_points_out_its_own_errors(opened):
    systems = ([{"reference": "the cats sat", "prediction": heard}] for heard in ("the cat sat", "the cat sats"))
    page = opened(*systems, flags=("--normalizer", "en"))
    follow(page, "Word errors by category", "ending")
    assert (texts(page, "output"), page.locator(".found").count()) == (["2 matches"], 3)
    follow(page, "Word errors by category", "1")
    assert texts(page, ".found > span") == ["cats", "cat"]


@pytest.mark.parametrize(
    ("heard", "found"), [("a dog saw the cat", ["a", "the"]), ("a dog saw a big cat", ["", "big"])]
)
def test_a_suspect_reference_leads_to_its_one_place(opened, heard, found):
    rows = [{"id": "x", "reference": "a dog saw a cat", "prediction": heard}]
    page = opened(rows, rows, rows)
    follow(page, "Likeliest first", "x")
    assert (texts(page, "output"), texts(page, ".found > span")) == (["1 of 1 match"], found * 3)


def test_a_critical_error_leads_the_page_and_to_its_one_place(opened):
    rows = [
        {"id": "x", "reference": "take a 5 mg pill and a 5 mg pill", "prediction": "take 5 mg pill and a 9 mg pill"}
    ]
    page = opened(rows, flags=["--normalizer", "en", "--metrics", "severity"])
    assert texts(page, "nav a")[:2] == ["Summary", "Critical errors"]
    assert "[9 mg pill]" in table(page, "Critical errors").inner_text()
    follow(page, "Critical errors", "x")
    assert (texts(page, "output"), texts(page, ".found > span")) == (["1 of 1 match"], ["five", "nine"])


def test_a_wrong_number_leads_to_itself_and_not_to_its_like(opened):
    said = "seven cats, 😀 seven dogs and seven mice"
    page = opened(
        [{"id": "x", "reference": said, "prediction": said.replace("seven d", "57 d")}],
        flags=("--normalizer", "en", "--metrics", "entities"),
    )
    follow(page, "Wrong numbers", "x")
    page.get_by_label("Raw text").check()
    assert (texts(page, "output"), texts(page, ".raw mark")) == (["1 of 1 match"], ["seven", "57"])
    assert page.locator(".raw dd").first.evaluate("dd => dd.firstChild.textContent") == "seven cats, 😀 "


def test_a_repetition_leads_to_the_repeats_alone_on_each_side(opened):
    row = {"reference": "um the the cat saw the dog and the the mouse", "prediction": "the cat saw the the dog"}
    page = opened([row], flags=("--normalizer", "en", "--metrics", "disfluency"))
    line = table(page, "Disfluent words").get_by_role("row", name="the repetition")
    for name, matches in (("the", "2 matches"), ("2", "2 matches"), ("1", "1 of 1 match")):
        line.get_by_role("button", name=name).click()
        assert texts(page, "output") == [matches]
    follow(page, "Disfluent words", "um")
    assert texts(page, ".raw mark:visible") == ["um"]


def test_marks_and_cases_are_found_however_they_are_typed(opened):
    row = {"reference": "Voici « l’Armée », à 3,5 km, et l’armée.", "prediction": "Voici l'armée à 3,5 km et l'armée."}
    page = opened([row], flags=("--normalizer", "fr", "--metrics", "punctuation"))
    follow(page, "Case errors", "l'Armée")
    assert texts(page, ".raw mark:visible") == ["l’Armée", "l'armée"]
    for mark, written in ((",", [",", ","]), ('"', ["«", "»"])):
        follow(page, "Punctuation marks", mark)
        assert texts(page, ".raw mark:visible") == written


def test_a_loop_and_a_tone_lead_to_their_words(opened):
    row = {"id": "x", "reference": "má tôi đi học và má về", "prediction": "mà tôi đi học và má về " + "cảm ơn " * 4}
    page = opened([row], flags=("--normalizer", "vi", "--metrics", "hallucination", "tones"))
    follow(page, "Repetition loops", "x")
    assert " ".join(texts(page, ".found > :last-child")) == " ".join(["cảm ơn"] * 4)
    follow(page, "Which tone became which", "sắc")
    assert texts(page, ".found > span") == ["má", "mà"]


def test_on_real_calls_every_count_is_the_number_of_its_matches(opened):
    folder = shared("data/earnings21")
    measures = ("--metrics", "entities,disfluency,punctuation,hallucination", "--keywords", folder / "oracle_list.txt")
    sides = (folder / "nlp/reference/4386541.nlp", folder / "nlp/amazon/4386541.nlp")
    page = opened(command=("score", *sides, "--normalizer", "en", *measures))
    followed = """table => [...table.querySelectorAll("tbody tr:nth-child(-n + 8) td .link")].map((link) => {
        link.click();
        return [link.textContent, document.querySelector("output").textContent.match(/([\\d,]+) match/)[1]];
    })"""
    for title in ("Numbers and names", "Disfluent words", "Punctuation marks", "Case errors", "Keywords"):
        counts = [pair for pair in table(page, title).evaluate(followed) if "%" not in pair[0]]
        assert len(counts) >= 4
        assert [shown for shown, _ in counts] == [found for _, found in counts], title


def test_a_later_systems_link_shows_its_place_in_the_shared_reference(opened):
    systems = ([{"reference": "Yes, we do.", "prediction": heard}] for heard in ("Yes, we do.", "yes we do"))
    page = opened(*systems, flags=("--normalizer", "en", "--metrics", "punctuation"))
    follow(page, "Punctuation marks: system1", ",")
    assert texts(page, ".raw mark.current:visible") == [","]
