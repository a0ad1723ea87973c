"""The report as a reader uses it, in headless Chromium."""

import json
import re
import wave
from urllib.parse import urlencode

import pytest

from support import program

MARKUP = "</script><img/src=x/onerror=window.ran=1><!--<script>{{7*7}}"
# On the screen, and under no bar.
IS_IN_SIGHT = """node => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""
ROWS = [
    {"id": "u10", "speaker": "ann", "reference": "The cat sat.", "prediction": "the hat sat"},
    {"id": "u2", "speaker": "bob", "reference": "one cat ran far away from home", "prediction": "one hat ran"},
    {"id": "u1", "speaker": "ann", "reference": "the cat and the hat", "prediction": "the cat and the hat"},
    {"id": "u3", "speaker": "bob", "reference": "yes", "prediction": "no"},
]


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


def ids(page):
    return page.locator(".rows h3").all_inner_texts()


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def table(page, title):
    return page.get_by_role("group", name=title, exact=True)


def follow(page, title, name):
    table(page, title).get_by_role("button", name=name, exact=True).first.click()


def silence(path, seconds):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16_000 * seconds))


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


def test_a_long_call_opens_with_one_click_and_search_finds_its_end(opened):
    words = [f"w{n}" for n in range(15_000)]
    heard = ["oops" if n % 10 == 0 else word for n, word in enumerate(words)]
    page = opened([{"reference": " ".join(words), "prediction": " ".join(heard)}])
    before = page.locator(".rows .edit").count()
    assert 0 < before < 100
    page.locator(".fold").last.click()
    assert page.locator(".rows .edit").count() == 1500
    assert page.locator(".fold").count() == 0
    page.get_by_role("searchbox").fill("w14997 w14998")
    assert texts(page, ".alignment mark") == ["w14997", "w14998"]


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


def test_local_audio_loads(opened, tmp_path):
    silence(tmp_path / "é #1.wav", 1)
    page = opened([ROWS[0] | {"audio": "é #1.wav"}])
    load = """audio => new Promise((done) => {
        audio.onloadedmetadata = audio.onerror = () => done(audio.duration);
        audio.preload = "metadata";
    })"""
    assert page.locator("audio").evaluate(load) == 1


def test_more_utterances_come_on_request(opened):
    page = opened([{"reference": "a", "prediction": "b"}] * 30)
    assert len(ids(page)) == 25
    page.get_by_role("button", name="Show more utterances").click()
    assert ids(page) == [f"row {n}" for n in range(30)]
    assert page.locator(".more").is_hidden()


def test_the_strip_leads_to_a_speakers_errors_at_a_time(call):
    assert [" ".join(text.split()) for text in texts(call, ".strip > span")] == [
        "ann 2.2%",
        "bob 0.2%",
        "0:00 4:09 8:19",
    ]
    assert call.locator(".rows").get_by_text("w555").count() == 0
    lane = call.locator(".strip svg").last
    lane.click(position={"x": 0.555 * lane.bounding_box()["width"], "y": 5})
    assert texts(call, ".chosen .who > *") == ["bob", "▶ 4:35"]
    assert texts(call, ".chosen .edit > span") == ["w555", "oops"]
    assert call.evaluate(IS_IN_SIGHT, call.locator(".chosen .edit").element_handle())
    for key in ("End", "ArrowLeft", "Enter"):
        call.get_by_role("slider").press(key)
    assert texts(call, ".chosen .who > *") == ["ann", "▶ 8:10"]


def test_a_speakers_rate_leads_to_their_errors(call):
    follow(call, "WER by speaker", "bob")
    assert texts(call, ".found > span") == ["w555", "oops"]
    assert texts(call, "output") == ["1 match"]


def started_at(page, word):
    """Where the audio was when it first played."""
    page.evaluate("""() => {
        const audio = document.querySelector("audio");
        window.started = new Promise((done) => (audio.onseeking = () => done([audio.currentTime, audio.paused])));
    }""")
    page.locator(".alignment").get_by_text(word, exact=True).click()
    time, is_paused = page.evaluate("window.started")
    assert not is_paused
    return time


def test_a_click_on_a_word_plays_from_there(call):
    assert started_at(call, "w25") == pytest.approx(12.5, abs=0.1)
    call.get_by_role("searchbox").fill("w555")
    assert started_at(call, "w555") == pytest.approx(277.5, abs=0.1)


def test_without_times_the_place_in_the_audio_is_an_estimate(opened, tmp_path):
    silence(tmp_path / "a.wav", 20)
    row = {"id": "a", "reference": "aa bb cc dd", "prediction": "aa bb cc dd", "audio": "a.wav"}
    page = opened([row | {"offset": 10, "duration": 8}])
    assert page.get_by_text("the place is an estimate").is_visible()
    assert started_at(page, "cc") == pytest.approx(14, abs=0.1)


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


def test_steps_reach_utterances_that_are_not_listed_yet(opened):
    page = opened([{"reference": "a cat", "prediction": "a hat"}] * 30)
    page.get_by_role("searchbox").fill("cat")
    page.get_by_role("searchbox").press("Shift+Enter")
    assert texts(page, "li:has(.current) h3") == ["row 29"]


def test_raw_text_leaves_the_folds_open_and_has_every_word_once(call):
    call.locator(".fold").click()
    call.get_by_label("Raw text").check()
    assert call.locator(".fold").count() == 0
    assert "".join(texts(call, ".raw dd:first-of-type")).split() == [f"w{n}" for n in range(1000)]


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
        assert texts(page, "output") == ["1 match"]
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
    assert (texts(page, "output"), texts(page, ".found > span")) == (["1 match"], found * 3)


def test_a_critical_error_leads_the_page_and_to_its_one_place(opened):
    rows = [
        {"id": "x", "reference": "take a 5 mg pill and a 5 mg pill", "prediction": "take 5 mg pill and a 9 mg pill"}
    ]
    page = opened(rows, flags=["--normalizer", "en", "--metrics", "severity"])
    assert texts(page, "nav a")[:2] == ["Summary", "Critical errors"]
    assert "[9 mg pill]" in table(page, "Critical errors").inner_text()
    follow(page, "Critical errors", "x")
    assert (texts(page, "output"), texts(page, ".found > span")) == (["1 match"], ["five", "nine"])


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
