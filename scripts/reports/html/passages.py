"""A long reference in the parts that the page shows it in: its turns, cut further where they are long."""

import re
from collections.abc import Iterator
from dataclasses import replace

from asrscore.metrics.transcripts.transcript import Transcript
from asrscore.metrics.transcripts.turns import Turn, turns_of

# In characters. A shorter turn stays whole.
_LONG = 800
_PASSAGE = re.compile(r".{300,600}?(?:[.?!…؟।]\s+|[。？！])|.{300,400}\s|.{400}", re.DOTALL)
"""It ends with a sentence if one is near, or else with a word.

>>> [len(_PASSAGE.match(text)[0]) for text in ("so it is. " * 99, "abc " * 999, "好" * 999)]
[310, 400, 400]
"""


def passages_of(reference: Transcript) -> list[Turn]:
    """At least one. The parts of a turn all have its speaker and its times."""
    turns = turns_of(reference)
    ends = [*(turn.offset for turn in turns[1:]), len(reference.text)]
    return [part for turn, end in zip(turns, ends, strict=True) for part in _parts(turn, reference.text, end)]


def _parts(turn: Turn, text: str, end: int) -> Iterator[Turn]:
    yield turn
    offset = turn.offset
    while end - offset > _LONG and (passage := _PASSAGE.match(text, offset, end)):
        offset = passage.end()
        yield replace(turn, offset=offset)
