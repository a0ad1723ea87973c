"""What the tests of the report in a browser share."""

import wave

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


def is_in_sight(locator):
    return locator.evaluate(IS_IN_SIGHT)


def turns(session, *said, seconds=5):
    """SegLST for (speaker, words) pairs that follow one another."""
    return [
        {
            "session_id": session,
            "speaker": speaker,
            "start_time": seconds * n,
            "end_time": seconds * (n + 1),
            "words": words,
        }
        for n, (speaker, words) in enumerate(said)
    ]
