"""Makes the invented vendors' results in calls/ from its references, with seeded errors.

python examples/make_calls.py
"""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

CALLS = Path(__file__).parent / "calls"
CUE = re.compile(r"00:(\d\d):(\S+) --> 00:(\d\d):(\S+)\n<v (\w+)>(.*)")
MISHEARD = {
    "Larkspur": "lark spur",
    "tent": "tenth",
    "pegs": "bags",
    "depot": "depo",
    "parcel": "partial",
    "hut": "hot",
    "15%": "50%",
    "weighs": "ways",
    "weather": "whether",
    "payments": "payment",
    "backpacks": "backpack",
    "a": "the",
    "the": "a",
    "and": "in",
    "I": "",
    "it": "",
    "will": "",
    "that": "the",
    "is": "as",
    "to": "",
}


def heard(reference: Path, error_chance: float, confusion_chance: float) -> Iterator[tuple[str, float, float, int]]:
    """Each word with its start, its end and its speaker. A confused turn goes to the first speaker."""
    draw = random.Random(f"{reference.stem} {error_chance}")
    for start_minutes, start_seconds, end_minutes, end_seconds, name, text in CUE.findall(reference.read_text()):
        start, end = 60 * int(start_minutes) + float(start_seconds), 60 * int(end_minutes) + float(end_seconds)
        speaker = int(name != "Agent" and draw.random() >= confusion_chance)
        text = re.sub(r"[\w%']+", lambda w: MISHEARD.get(w[0], w[0]) if draw.random() < error_chance else w[0], text)
        words = [word for word in text.split() if word.strip(".,?")]
        step = (end - start) / len(words)
        for place, word in enumerate(words):
            yield word, round(start + place * step, 2), round(start + (place + 1) * step, 2), speaker


def vendor_a(reference: Path) -> dict:
    """Hears the words well, and often gives the customer's turn to the agent."""
    words = [{"word": w, "start": s, "end": e, "speaker": who} for w, s, e, who in heard(reference, 0.15, 0.7)]
    best = {"transcript": " ".join(word["word"] for word in words), "words": words}
    return {"results": {"channels": [{"alternatives": [best]}]}}


def vendor_b(reference: Path) -> dict:
    """Mishears more words, and keeps the speakers apart. Its times are in milliseconds."""
    words = [
        {"text": word, "start": round(1000 * start), "end": round(1000 * end), "speaker": "AB"[speaker]}
        for word, start, end, speaker in heard(reference, 0.35, 0)
    ]
    text = " ".join(word["text"] for word in words)
    return {"status": "completed", "audio_duration": words[-1]["end"] // 1000, "text": text, "words": words}


if __name__ == "__main__":
    for reference in sorted(CALLS.glob("reference/*.vtt")):
        for folder, vendor in (("vendor-a", vendor_a), ("vendor-b", vendor_b)):
            (CALLS / folder / f"{reference.stem}.json").write_text(json.dumps(vendor(reference)) + "\n")
