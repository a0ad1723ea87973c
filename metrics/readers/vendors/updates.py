"""What the user of a stream saw after each message: the final results so far, and then the latest partial one."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from asrscore.metrics.corpus.transcript import Update
from asrscore.metrics.readers.vendors.passages import Passage, is_inside_word, is_spoken, space_between

# In characters. Some streams are all deltas until their very end, and each partial would repeat all that came before.
_LONGEST_PARTIAL = 300


def updates_of(passages: Sequence[Passage], times: Sequence[float | None]) -> list[Update]:
    """`passages` are settled, and so in the order in which they are shown. `times` are the messages' arrivals."""
    results = list(_with_whole_partials(_by_message(passages)))
    changes, partial = [], ""
    for result in results:
        text = result.text.strip()
        if text != partial or (text and result.is_final):
            changes.append(result)
        partial = "" if result.is_final else text
    # A stream of silence keeps its last result, to be a stream still.
    return [_update(result, times[result.message]) for result in changes or results[-1:]]


def _by_message(passages: Sequence[Passage]) -> Iterator[Passage]:
    """For each message, the one final result and the one partial that it shows. None shows before an earlier one."""
    numbers = accumulate((passage.message for passage in passages), max)
    for number, group in groupby(zip(numbers, passages, strict=True), lambda pair: pair[0]):
        finals: list[Passage] = []
        partials: list[Passage] = []
        for _, passage in group:
            if passage.is_final:
                finals.append(passage)
                partials = []
            else:
                partials.append(passage)
        yield from (_joined(own, number) for own in (finals, partials) if own)


def _joined(passages: list[Passage], message: int) -> Passage:
    pieces = [passages[0].text]
    for before, passage in pairwise(passages):
        has_space = before.text[-1:].isspace() or passage.text[:1].isspace()
        is_joined = passage.continues or passage.is_delta or has_space
        pieces += ["" if is_joined else space_between(before.text, passage.text), passage.text]
    words = [word for passage in passages for word in passage.words]
    return replace(passages[0], text="".join(pieces), words=words, message=message)


def _with_whole_partials(results: Iterable[Passage]) -> Iterator[Passage]:
    deltas: list[Passage] = []
    for result in results:
        if result.is_delta:
            deltas.append(result)
            continue
        settled = 0
        for grown in _added_up(deltas, result.text.strip()):
            settled += len(grown.text) if grown.is_final else 0
            yield grown
        yield replace(result, text=result.text.strip()[settled:])
        deltas = []
    yield from _added_up(deltas, "")


def _added_up(deltas: list[Passage], closing: str) -> Iterator[Passage]:
    """A long partial counts as final if the closing text goes on from it. What is shown stays the same."""
    text, settled = "", 0
    for delta in deltas:
        text = text + delta.text if text or settled else delta.text.lstrip()
        end = settled + len(text)
        is_final = (
            len(text) > _LONGEST_PARTIAL
            and closing.startswith(text, settled)
            and not is_inside_word(text, closing[end : end + 1])
            and end < len(closing)
        )
        yield replace(delta, text=text, is_final=is_final)
        if is_final:
            text, settled = "", end


def _update(result: Passage, time: float | None) -> Update:
    """A result's own times are often those of a chunk of audio, so only its words' times count."""
    words = list(filter(is_spoken, result.words))
    starts = [word.start for word in words if word.start is not None and math.isfinite(word.start)]
    ends = [word.end for word in words if word.end is not None and math.isfinite(word.end)]
    return Update(result.text.strip(), result.is_final, time, min(starts, default=None), max(ends, default=None))
