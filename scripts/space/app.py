"""The page of a Space that `asrscore space` wrote. It scores one prediction, and shows the alignment."""

import os
import re
import warnings
from html import escape
from typing import Any

import gradio

import asrscore

MODULE = "wer"
# Visitors choose from these. Never let them type a normalizer, since its name may be the path of a file.
NORMALIZERS = {
    "none": "None: score the texts as they are",
    "basic": "Basic: ignore case and punctuation",
    "en": "English (en)",
}
MAX_CHARACTERS = 10_000

METRIC = asrscore.load(MODULE)
TAKES_KEYWORDS = MODULE == "keyword_wer"
TAKES_SEGMENTS = MODULE in ("cpwer", "der", "tcpwer")
NEEDS_TIMES = MODULE in ("der", "tcpwer")
TAKES_CONFIDENCES = MODULE == "confidence"
TAKES_UPDATES = MODULE == "streaming"
LANGUAGE = "vi" if MODULE == "tones" else "en"

if TAKES_SEGMENTS:
    HINT = 'One segment a line, as "START END SPEAKER: words". START and END are seconds.'
    REFERENCE = "0 2 agent: That comes to $15.\n2 4 caller: Yes, thank you."
    PREDICTION = "0 2.5 A: that comes to fifty dollars yes\n2.5 4 B: thank you"
elif TAKES_CONFIDENCES:
    HINT = 'Each predicted word has its confidence after a colon, as in "gate:0.9".'
    REFERENCE = "That comes to $15 for the book."
    PREDICTION = "that:0.98 comes:0.95 to:0.6 fifty:0.55 dollars:0.99 for:0.9 a:0.7 book:0.85"
elif TAKES_UPDATES:
    HINT = (
        'The reference has lines of "START END SPEAKER: word", and the prediction of "TIME partial: text" or "final".'
    )
    REFERENCE = "0.5 0.8 caller: pay\n0.8 1.3 caller: fifteen"
    PREDICTION = "1 partial: play\n1.5 partial: pay fifty\n2 final: Pay 50."
elif MODULE == "tones":
    HINT = "Yoruba, Ewe, Igbo, Vietnamese or pinyin, with its tone marks."
    REFERENCE = "Mẹ tôi bán 5 con cá."
    PREDICTION = "mẹ tôi bàn năm con cà"
else:
    HINT = ""
    REFERENCE = "Dr. Roux paid $15 for the book on Monday."
    PREDICTION = "doctor roo paid fifty dollars for book on monday morning"

SEGMENT = re.compile(
    r"""
    (?: (?P<start_time> \d+ (?:\.\d+)? ) \s+ (?P<end_time> \d+ (?:\.\d+)? ) \s+ )?
    (?P<speaker> [^:\s] [^:]* ) : (?P<words> .* )
    """,
    re.VERBOSE,
)
UPDATE = re.compile(
    r"""
    (?P<time> \d+ (?:\.\d+)? ) \s+ (?P<kind> partial | final ) : (?P<text> .* )
    """,
    re.VERBOSE,
)

RESULT = """
<div style="display: flex; flex-wrap: wrap; gap: 0 3em">
  <div><h2>Score</h2><table>{rows}</table></div>
  <div style="flex: 1 20em; min-width: 0"><h2>{heading}</h2>{alignment}</div>
</div>
"""


def build_page() -> Any:
    with gradio.Blocks(title=MODULE, analytics_enabled=False) as page:
        gradio.HTML(f"<h1>{MODULE}</h1><p>{escape(METRIC.description)}</p>")
        with gradio.Row():
            reference = gradio.Textbox(REFERENCE, label="Reference", info=HINT, lines=3)
            prediction = gradio.Textbox(PREDICTION, label="Prediction", info=HINT, lines=3)
        with gradio.Row():
            choices = [(label, name) for name, label in NORMALIZERS.items()]
            normalizer = gradio.Dropdown(choices, value=LANGUAGE, label="Normalizer")
            keywords = gradio.Textbox("Roux\nbook", label="Keywords, one a line", lines=2, visible=TAKES_KEYWORDS)
        button = gradio.Button("Score", variant="primary")
        result = gradio.HTML(elem_id="result")
        button.click(score, [reference, prediction, normalizer, keywords], result)
        if space := os.environ.get("SPACE_ID"):  # The Hub sets it to OWNER/NAME.
            gradio.HTML(f'<p>In Python: <code>evaluate.load("{escape(space)}", normalizer="{LANGUAGE}")</code></p>')
    # The queue runs one call at a time, which the module and the catching of warnings both need.
    return page.queue(default_concurrency_limit=1, api_open=False)


def score(reference: str, prediction: str, normalizer: str, keywords: str) -> str:
    """Returns HTML. Messages quote the visitor's text, so they are escaped too."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", asrscore.AsrscoreWarning)
        try:
            result = result_html(reference or "", prediction or "", normalizer, keywords or "")
        except asrscore.InputError as error:
            return f'<p role="alert"><strong>This cannot be scored.</strong> {escape(str(error))}</p>'
    notes = dict.fromkeys(str(each.message) for each in caught if each.category is asrscore.AsrscoreWarning)
    return "".join(f'<p role="note"><strong>Note.</strong> {escape(note)}</p>' for note in notes) + result


def result_html(reference: str, prediction: str, normalizer: str, keywords: str) -> str:
    if normalizer not in NORMALIZERS:
        raise asrscore.InputError("Choose a normalizer from the list.")
    if max(len(reference), len(prediction), len(keywords)) > MAX_CHARACTERS:
        raise asrscore.InputError(f"A box takes {MAX_CHARACTERS:,} characters at most. Score longer texts in Python.")
    pair: dict[str, Any] = {
        "references": [segments(reference, "reference") if TAKES_SEGMENTS else reference],
        "predictions": [segments(prediction, "prediction") if TAKES_SEGMENTS else prediction],
        "normalizer": normalizer,
    }
    if TAKES_CONFIDENCES:
        pair["predictions"] = [rated_words(prediction)]
    if TAKES_UPDATES:
        pair |= {"references": [segments(reference, "reference")], "predictions": [updates(prediction)]}
    # Always a list, since a bare text may name a file.
    options = {"keywords": lines_of(keywords)} if TAKES_KEYWORDS else {}
    values = METRIC.compute(**pair, **options, details=True)
    rows = "".join(
        f'<tr><th scope="row">{escape(name)}</th><td>{value:.5g}</td></tr>' for name, value in values.items()
    )

    level = "characters" if MODULE == "cer" else "words"
    alignment = asrscore.score(**pair).alignment(0, level)
    heading = f"Alignment of the normalized {level}{', whoever said them' if TAKES_SEGMENTS else ''}"
    return RESULT.format(rows=rows, heading=heading, alignment=alignment._repr_html_())


def segments(text: str, side: str) -> list[dict[str, Any]]:
    if not text.strip():
        raise asrscore.InputError(f'The {side} is empty. Give it a line like "0 2.5 agent: Hello."')
    found = []
    for line in lines_of(text):
        match = SEGMENT.fullmatch(line)
        if not match or (NEEDS_TIMES and not match["start_time"]):
            raise asrscore.InputError(f'The {side} has the line "{line[:60]}". Write it like "0 2.5 agent: Hello."')
        times = {key: float(match[key]) for key in ("start_time", "end_time") if match[key]}
        found.append({"speaker": match["speaker"].strip(), "words": match["words"].strip(), **times})
    return found


def rated_words(text: str) -> list[dict[str, Any]]:
    found = []
    for token in text.split():
        word, _, confidence = token.rpartition(":")
        if not word:
            raise asrscore.InputError(f'The prediction has "{token[:60]}". Write each word like "gate:0.9".')
        found.append({"words": word, "confidence": confidence})
    return found


def updates(text: str) -> list[dict[str, Any]]:
    found = []
    for line in lines_of(text):
        if not (match := UPDATE.fullmatch(line)):
            raise asrscore.InputError(f'The prediction has the line "{line[:60]}". Write it like "1.5 final: Hello."')
        found.append({"time": match["time"], "text": match["text"], "final": match["kind"] == "final"})
    return found


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


if __name__ == "__main__":
    build_page().launch()
