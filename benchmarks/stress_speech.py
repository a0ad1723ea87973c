"""Transcripts of any length for stress.py, put together from real ones."""

import json
import random
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

CHARACTERS_AN_HOUR = 50_000
SECONDS_A_ROW = 8


class Pair(NamedTuple):
    reference: str
    prediction: str


@dataclass(frozen=True)
class Speech:
    data: Path
    hours: float

    def rows(self, file: str = "librispeech-test-clean/pairs-whisper-tiny-raw.jsonl") -> list[Pair]:
        """Where the file is too short its rows come again, in another order."""
        lines = [json.loads(line) for line in (self.data / file).read_bytes().splitlines()]
        known = [Pair(" ".join(line["reference"].split()), " ".join(line["prediction"].split())) for line in lines]
        shuffled = random.Random(0)
        rows, length = [], 0
        while True:
            for row in shuffled.sample(known, len(known)):
                rows.append(row)
                length += len(row.reference) + 1
                if length >= self.hours * CHARACTERS_AN_HOUR:
                    return rows

    def plain(self) -> Pair:
        return joined(self.rows())

    def thai(self) -> Pair:
        return joined(self.rows("fleurs/th-whisper1.jsonl"))

    def french(self) -> Pair:
        return joined(self.rows("fleurs/fr-whisper1.jsonl"))

    def loop(self) -> Pair:
        """The second half of the prediction is one phrase, over and over."""
        reference, prediction = self.plain()
        half, phrase = len(prediction) // 2, " Thank you for watching."
        return Pair(reference, prediction[:half] + phrase * (half // len(phrase)))

    def unrelated(self) -> Pair:
        calls = self.rows("earnings21/pairs-google.jsonl")
        reference = self.plain().reference
        return Pair(reference, " ".join(call.prediction for call in calls)[: len(reference)])

    def repeated(self) -> Pair:
        """One passage, ten times."""
        return joined(Speech(self.data, self.hours / 10).rows() * 10)

    def gap(self) -> Pair:
        """The prediction lacks three tenths, in the middle."""
        reference, prediction = self.plain()
        tenth = len(prediction) // 10
        return Pair(reference, prediction[: 4 * tenth] + prediction[7 * tenth :])

    def turns(self) -> list[list[dict[str, Any]]]:
        """Each side of a conversation among four speakers, as SegLST."""
        return [
            [
                {"session_id": "talk", "speaker": speaker, "words": text, "start_time": start, "end_time": start + 7}
                for text, speaker, start in zip(side, cycle("abacbd"), range(0, 10**9, SECONDS_A_ROW))
            ]
            for side in zip(*self.rows(), strict=True)
        ]


def joined(rows: list[Pair]) -> Pair:
    return Pair(*map(" ".join, zip(*rows, strict=True)))
