"""Holds the columns that were chosen by name against what is in them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from asrscore.metrics.transcripts.column_names import OWN_COLUMN, UnclearColumnError, bare_name, pick_column
from asrscore.metrics.transcripts.columns import Columns
from asrscore.normalizers.errors import first_few

# The first rows of a table, by column.
Sample = Mapping[str, Sequence[Any]]
SAMPLE_ROWS = 1000

_ID = re.compile(r"(?=\S*\d)[!-~]+|[\w.-]*[_-]\d+|\S+\.(?:wav|mp3|flac|ogg|opus|m4a|sph)|[^\W\d]+ #?\d+", re.I)
"""
>>> [bool(_ID.fullmatch(text)) for text in ('A-001', 'clips/a.wav', 'Call 12', 'yes', 'we have 12', '我有3个')]
[True, True, True, False, False, False]
"""
_LONGEST_ID = 200
# Columns of words that are never transcripts, by their bare names.
_NOT_TRANSCRIPTS = re.compile(
    r"lang(?:uage)?(?:code|id)?|locale|gender|sex|age|accents?|dialect|split|subset|dataset|domain|category|status"
    r"|emotion|channel|model(?:name|id)?|system|engine|keywords|task|source|parentid"
)
"""
>>> [bool(_NOT_TRANSCRIPTS.fullmatch(name)) for name in ('languagecode', 'model', 'modelsaid')]
[True, True, False]
"""


def check_columns(sample: Sample, chosen: Columns, named: Columns) -> list[str]:
    """Refuses ids in place of transcripts, and returns lesser doubts as notes. What the user named is trusted."""
    if OWN_COLUMN in sample:
        return []
    notes = []
    if chosen.reference and not named.reference:
        notes += _check_for_ids(sample, chosen, "reference", chosen.reference, chosen.prediction)
        notes += _doubts_of_copy(sample, chosen)
    if chosen.prediction and not named.prediction:
        notes += _check_for_ids(sample, chosen, "prediction", chosen.prediction, chosen.reference)
    return notes


def rival_columns(sample: Sample, chosen: Columns) -> list[str]:
    """The columns that play no part, and could hold transcripts.

    >>> rival_columns({"text": ["yes"], "output": ["yet"], "lang": ["en"], "wer": ["1.0"]}, Columns("text"))
    ['output']
    """
    rivals = []
    for name, values in sample.items():
        if name in chosen.names() or _names_metadata(name):
            continue
        texts = _texts(values)
        words = [text for text in texts if any(map(str.isalpha, text)) and not text.startswith(("[{", '["', "{"))]
        is_constant = len(texts) > 2 and len(set(texts)) == 1
        if 2 * len(words) > len(texts) and not is_constant and not holds_ids(values):
            rivals.append(name)
    return rivals


def holds_ids(values: Sequence[Any]) -> bool:
    """
    >>> holds_ids(["A-001", "A-002"]), holds_ids(["7", "7", "3"]), holds_ids(["go", "A-001"])
    (True, False, False)
    """
    texts = _texts(values)
    ids = [text for text in texts if len(text) <= _LONGEST_ID and _ID.fullmatch(text)]
    if not ids or len(ids) < 0.9 * len(texts):
        return False
    if any(" " in text for text in ids) and len({text.split()[0] for text in ids}) > 1:
        return False
    # Spoken digits repeat.
    return len(set(ids)) == len(ids) or not all(map(str.isdigit, ids))


def holds_sentences(values: Sequence[Any]) -> bool:
    texts = _texts(values)
    # A script without spaces has a sentence in what looks like one long word.
    sentences = [text for text in texts if " " in text or (len(text) > 4 and min(text) > "\u0e00")]
    return bool(sentences) and 2 * len(sentences) >= len(texts)


def plain_words(text: Any) -> list[str]:
    """Enough to know a copy whose case or punctuation was changed."""
    return re.findall(r"\w+", str(text).casefold())


def _check_for_ids(sample: Sample, chosen: Columns, side: str, column: str, other_side: str | None) -> list[str]:
    values = sample[column]
    # Codes that the other side has too were spoken.
    if not holds_ids(values) or (other_side and _agree(values, sample[other_side])):
        return []
    part = "reference" if side == "reference" else "lone prediction"
    rivals = [
        name
        for name in rival_columns(sample, chosen)
        if pick_column([name], part)
        or holds_sentences(sample[name])
        or (other_side and _agree(sample[name], sample[other_side]))
        or (not other_side and not all(map(str.isdigit, _texts(values))))
    ]
    doubt = f"the column {column!r} seems to hold ids ({first_few(_texts(values)[:3])})"
    if rivals:
        best = pick_column(rivals, part) or rivals[0]
        as_ids = "" if chosen.id or other_side else f" --id-column {column!r}"
        raise UnclearColumnError(
            f"{doubt}, and {first_few(rivals)} could be the {side}. "
            f"Say --{side}-column {best!r}{as_ids}, or else --{side}-column {column!r}."
        )
    if other_side and holds_sentences(sample[other_side]):
        return [f"{doubt}, but is scored as the {side}."]
    return []


def _doubts_of_copy(sample: Sample, chosen: Columns) -> list[str]:
    """Beside the predictions, "text" may be a copy of them. It may as well be a perfect system's reference."""
    if not chosen.prediction or not pick_column([str(chosen.reference)], "lone prediction"):
        return []
    predictions = sample[chosen.prediction]
    if list(sample[str(chosen.reference)]) != list(predictions):
        return []
    rivals = [
        name
        for name in rival_columns(sample, chosen)
        if _agree(sample[name], predictions)
        and list(map(plain_words, sample[name])) != list(map(plain_words, predictions))
    ]
    if not rivals:
        return []
    return [
        f"the references are read from {chosen.reference!r}, which is the same as {chosen.prediction!r}. "
        f"For {first_few(rivals)}, use --reference-column."
    ]


def _agree(column: Sequence[Any], other: Sequence[Any]) -> bool:
    """Whether a good part of the rows have most of their words in the other column too."""
    agreeing = 0
    for ours, theirs in zip(map(plain_words, column), map(plain_words, other), strict=True):
        shared = set(ours) & set(theirs)
        is_same = "".join(ours) == "".join(theirs)
        if ours and (is_same or 2 * len(shared) > len(set(ours))):
            agreeing += 1
    return 4 * agreeing > len(column)


def _names_metadata(name: str) -> bool:
    if _NOT_TRANSCRIPTS.fullmatch(bare_name(name)):
        return True
    return any(pick_column([name], part) for part in ("id", "speaker", "duration", "audio", "recording"))


def _texts(values: Sequence[Any]) -> list[str]:
    return [value.strip() for value in values if isinstance(value, str) and value.strip()]
