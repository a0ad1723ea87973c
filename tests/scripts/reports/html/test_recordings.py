"""Recordings in the report, in headless Chromium: folds, the strip, speakers and audio."""

import json

import pytest
from browsing import IS_IN_SIGHT, ROWS, follow, ids, is_in_sight, silence, table, texts, turns


def test_a_long_call_opens_in_steps_or_whole_and_search_finds_its_end(opened):
    words = [f"w{n}" for n in range(15_000)]
    heard = ["oops" if n % 10 == 0 else word for n, word in enumerate(words)]
    page = opened([{"reference": " ".join(words), "prediction": " ".join(heard)}])
    before = page.locator(".rows .edit").count()
    assert 0 < before < 100
    page.locator(".fold").last.click()
    assert 60 <= page.locator(".rows .edit").count() - before < 70
    page.get_by_role("button", name="Open all").click()
    assert page.locator(".rows .edit").count() == 1500
    assert page.locator(".fold").count() == 0
    page.get_by_role("searchbox").fill("w14997 w14998")
    assert texts(page, ".alignment mark") == ["w14997", "w14998"]


def test_the_strip_leads_to_a_speakers_errors_at_a_time(call):
    assert [" ".join(text.split()) for text in texts(call, ".names > span, .strip .axis")] == [
        "ann 2.2%",
        "bob 0.2%",
        "0:00 4:09 8:19",
    ]
    assert texts(call, ".key span") == ["speech", "errors, higher for more"]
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
    assert set(texts(call, ".who .link:first-child")) == {"bob"}


def test_raw_text_leaves_the_folds_open_and_has_every_word_once(call):
    call.get_by_role("button", name="Open all").click()
    call.get_by_label("Raw text").check()
    assert call.locator(".fold").count() == 0
    assert "".join(texts(call, ".raw dd:first-of-type")).split() == [f"w{n}" for n in range(1000)]


def test_local_audio_loads(opened, tmp_path):
    silence(tmp_path / "é #1.wav", 1)
    page = opened([ROWS[0] | {"audio": "é #1.wav"}])
    load = """audio => new Promise((done) => {
        audio.onloadedmetadata = audio.onerror = () => done(audio.duration);
        audio.preload = "metadata";
    })"""
    assert page.locator("audio").evaluate(load) == 1


def started_at(page, word=None, key=None):
    """Where the audio was when it first played."""
    page.evaluate("""() => {
        const audio = document.querySelector("audio");
        window.started = new Promise((done) => (audio.onseeking = () => done([audio.currentTime, audio.paused])));
    }""")
    if key:
        page.keyboard.press(key)
    else:
        page.locator(".alignment").get_by_text(word, exact=True).click()
    time, is_paused = page.evaluate("window.started")
    assert not is_paused
    return time


def test_a_click_on_a_word_within_a_timed_turn_starts_early(call):
    assert started_at(call, "w25") == pytest.approx(12.5 - 3, abs=0.1)
    call.get_by_role("searchbox").fill("w555")
    assert started_at(call, "w555") == pytest.approx(277.5 - 3, abs=0.1)


def test_without_times_the_place_in_the_audio_is_an_estimate(opened, tmp_path):
    silence(tmp_path / "a.wav", 20)
    row = {"id": "a", "reference": "aa bb cc dd", "prediction": "aa bb cc dd", "audio": "a.wav"}
    page = opened([row | {"offset": 10, "duration": 8}])
    assert page.get_by_text("its time is an estimate").is_visible()
    assert started_at(page, "cc") == pytest.approx(14 - 3, abs=0.1)


def test_an_estimate_never_starts_before_its_clip(opened, tmp_path):
    silence(tmp_path / "a.wav", 20)
    page = opened([{"reference": "aa bb cc dd", "prediction": "aa bb", "audio": "a.wav", "offset": 10, "duration": 8}])
    assert started_at(page, "bb") == pytest.approx(10, abs=0.1)


def test_a_word_with_its_own_time_starts_just_before_it(opened, tmp_path):
    (tmp_path / "said.txt").write_text("a one two three\n")
    (tmp_path / "heard.ctm").write_text("a 1 1 1 one\na 1 6 1 too\na 1 9 1 three\n")
    (tmp_path / "audio.csv").write_text(f"id,audio\na,{tmp_path / 'a.wav'}\n")
    silence(tmp_path / "a.wav", 20)
    sides = (tmp_path / "said.txt", tmp_path / "heard.ctm", "--reference-format", "kaldi")
    page = opened(command=("score", *sides, "--metadata", tmp_path / "audio.csv"))
    assert started_at(page, "too") == pytest.approx(5.7, abs=0.1)


def test_the_keyboard_plays_a_word(call):
    call.get_by_role("searchbox").fill("w555")
    call.get_by_role("button", name="▶ 4:35").focus()
    for key in ("Tab", "ArrowRight"):
        call.keyboard.press(key)
    assert call.evaluate("document.activeElement.textContent") == "w556"
    call.reload()
    assert started_at(call, key="Enter") == pytest.approx(278 - 3, abs=0.1)


def test_a_fold_opens_beside_what_is_shown(call):
    call.get_by_role("searchbox").fill("w995")
    call.locator(".fold").click()
    assert texts(call, ".fold") == ["… 390 words, 1 error …"]
    assert texts(call, ".alignment")[0].startswith("w390")


def test_raw_text_can_be_closed_and_opened_in_a_turn(call):
    raw = call.locator(".turn .raw").first
    for is_open in (True, False, True):
        raw.get_by_text("Raw text").click()
        assert raw.locator("dl").is_visible() == is_open


@pytest.fixture
def meeting(opened, tmp_path):
    """Three numbered speakers. The system gives the second turn of 3 to 1, and half of the last to a fourth voice."""
    said = [("1", "good morning all"), ("3", "thank you chair"), ("30", "next slide"), ("3", "sales rose")] * 2
    heard = [*said[:3], ("1", "sales rose"), *said[4:7], ("3", "sales"), ("x", "froze")]
    for name, side in (("said", said), ("heard", heard)):
        (tmp_path / f"{name}.seglst.json").write_text(json.dumps(turns("m", *side)))
    return opened(
        command=("score", tmp_path / "said.seglst.json", tmp_path / "heard.seglst.json", "--metrics", "cpwer")
    )


def test_words_with_the_wrong_speaker_are_marked_and_reached(meeting):
    assert [" ".join(text.split()) for text in texts(meeting, ".marked")] == [
        "given to Speaker 1 (predicted label 1) sales rose",
        "given to an extra speaker (predicted label x) rose froze",
    ]
    assert "wrong speaker" in texts(meeting, ".key span")
    follow(meeting, "Figures", "15.00%")
    assert texts(meeting, "output") == ["2 matches"]
    follow(meeting, "Words with the wrong speaker", "m")
    assert texts(meeting, ".alignment .current") == ["sales", "rose"]
    assert is_in_sight(meeting.locator(".alignment .current").first)


@pytest.mark.parametrize(
    "choose",
    [
        lambda page: page.locator(".strip").get_by_role("button", name="Speaker 3", exact=True).click(),
        lambda page: page.locator(".who").get_by_role("button", name="Speaker 3", exact=True).first.press("Enter"),
        lambda page: page.locator("[name=speaker]").select_option("3"),
        lambda page: follow(page, "WER by speaker", "3"),
        lambda page: follow(page, "Speakers as cpwer maps them", "3"),
    ],
    ids=["lane", "name", "list", "rates", "mapping"],
)
def test_only_one_speakers_turns(meeting, choose):
    choose(meeting)
    meeting.reload()
    assert texts(meeting, ".who .link") == ["Speaker 3"] * 4
    assert meeting.locator(".fold").count() == 0
    meeting.locator(".who .link").first.click()
    assert len(texts(meeting, ".who .link")) == 8


def test_search_finds_a_speaker_by_their_whole_name(meeting):
    meeting.get_by_role("searchbox").fill("speaker 3")
    assert texts(meeting, "output") == ["4 matches"]
    assert texts(meeting, ".who .found") == ["Speaker 3"] * 4


def test_numbered_speakers_of_two_recordings_are_kept_apart(opened, tmp_path):
    path = tmp_path / "said.seglst.json"
    path.write_text(json.dumps([turn for name in "ab" for turn in turns(name, ("1", "yes"), ("2", "no"))]))
    page = opened(command=("score", path, path))
    follow(page, "WER by speaker of each recording", "b, 2")
    assert (ids(page), texts(page, ".alignment")) == (["b"], ["no"])
    page.get_by_role("button", name="Clear").click()
    page.locator(".strip").get_by_role("button", name="Speaker 1").first.click()
    assert (ids(page), texts(page, ".alignment")) == (["a"], ["yes"])


def test_a_mark_ends_where_the_words_went_to_nobody(opened, tmp_path):
    kept = [("ann", "a b c d e f"), ("bob", "g h i j k l")]
    said = [*kept, ("bob", "one"), ("ann", "lost"), ("bob", "two w x y z three")]
    for name, side in (("said", said), ("heard", [*kept, ("ann", "one two three")])):
        (tmp_path / f"{name}.json").write_text(json.dumps(turns("m", *side)))
    page = opened(command=("score", tmp_path / "said.json", tmp_path / "heard.json", "--metrics", "cpwer"))
    assert [text.split()[-1] for text in texts(page, ".marked")] == ["one", "two", "three"]
    assert page.locator(".marked .edit").count() == 0
    for expected in (["0:00:20", "0:00:20", "0:00:10"], ["0:00:10", "0:00:20", "0:00:20"]):
        follow(page, "Words with the wrong speaker", "time")
        assert table(page, "Words with the wrong speaker").locator("td:nth-child(2)").all_inner_texts() == expected
