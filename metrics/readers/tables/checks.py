"""Checks that the columns chosen as transcripts hold speech, and not ids or spreadsheet errors."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import regex

from asrscore.errors import first_few
from asrscore.metrics.corpus.columns import PER_UTTERANCE_COLUMN, Columns, UnclearColumnError, bare_name, pick_column
from asrscore.metrics.readers.tables.layout import listed_lines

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
    r"|emotion|channel|model(?:name|id)?|system|engine|keywords|task|source|parentid|speaker.*"
)
"""
>>> [bool(_NOT_TRANSCRIPTS.fullmatch(name)) for name in ('languagecode', 'model', 'modelsaid')]
[True, True, False]
"""

_SPREADSHEET_ERROR = regex.compile(r"#[¿¡]?\p{Lu}{3,}(?:/0)? ?[!?]|#\p{Lu}/\p{Lu}|#NV|Err:\d{3}")
"""
>>> [bool(_SPREADSHEET_ERROR.fullmatch(text)) for text in ('#N/A', '#NOM?', '#WERT!', '#NV', '#DIV/0!', '#metoo!')]
[True, True, True, True, True, False]
"""
# How pandas, Python and databases write a missing value. "null" and "none" are too often speech.
_NEVER_SAID = frozenset(["NaN", "<NA>", "\\N"])
_MISSING = _NEVER_SAID | {"nan", "None", "NULL", "N/A"}
_LONGEST_LEFTOVER = 20


def check_columns(sample: Sample, chosen: Columns, named: Columns) -> list[str]:
    """Refuses ids in place of transcripts, and returns notes on lesser faults. Named columns are trusted."""
    if PER_UTTERANCE_COLUMN in sample:
        return []
    notes = []
    if chosen.reference and not named.reference:
        notes += _check_for_ids(sample, chosen, "reference", chosen.reference, chosen.prediction)
        notes += _notes_on_copied_predictions(sample, chosen)
    if chosen.prediction and not named.prediction:
        notes += _check_for_ids(sample, chosen, "prediction", chosen.prediction, chosen.reference)
    return notes


def _check_for_ids(sample: Sample, chosen: Columns, side: str, column: str, other_side: str | None) -> list[str]:
    """If the column holds ids, this is an error where another column could be the side, and else a note."""
    values = sample[column]
    # Codes that the other side has too were spoken.
    if not holds_ids(values) or (other_side and _agree(values, sample[other_side])):
        return []
    part = "reference" if side == "reference" else "lone prediction"
    rivals = [
        name
        for name in rival_columns(sample, chosen)
        if pick_column([name], part)
        or _holds_sentences(sample[name])
        or (other_side and _agree(sample[name], sample[other_side]))
        or (not other_side and not all(map(str.isdigit, _texts(values))))
    ]
    finding = f"the column {column!r} seems to hold ids ({first_few(_texts(values)[:3])})"
    if rivals:
        best = pick_column(rivals, part) or rivals[0]
        as_ids = "" if chosen.id or other_side else f" --id-column {column!r}"
        raise UnclearColumnError(
            f"{finding}, and {first_few(rivals)} could be the {side}. "
            f"Say --{side}-column {best!r}{as_ids}, or else --{side}-column {column!r}."
        )
    if other_side and _holds_sentences(sample[other_side]):
        return [f"{finding}, but is scored as the {side}."]
    return []


def _notes_on_copied_predictions(sample: Sample, chosen: Columns) -> list[str]:
    """A column "text" that equals the predictions may be a copy of them, or a perfect system's reference."""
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


def _names_metadata(name: str) -> bool:
    if _NOT_TRANSCRIPTS.fullmatch(bare_name(name)):
        return True
    return any(pick_column([name], part) for part in ("id", "speaker", "duration", "audio", "recording"))


def holds_ids(values: Sequence[Any]) -> bool:
    """Whether nearly all the values look like ids.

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


def _holds_sentences(values: Sequence[Any]) -> bool:
    texts = _texts(values)
    # A script without spaces has a sentence in what looks like one long word.
    sentences = [text for text in texts if " " in text or (len(text) > 4 and min(text) > "\u0e00")]
    return bool(sentences) and 2 * len(sentences) >= len(texts)


def _texts(values: Sequence[Any]) -> list[str]:
    return [value.strip() for value in values if isinstance(value, str) and value.strip()]


def _agree(column: Sequence[Any], other: Sequence[Any]) -> bool:
    """Whether a good part of the rows have most of their words in the other column too."""
    agreeing = 0
    for words, other_words in zip(map(plain_words, column), map(plain_words, other), strict=True):
        shared = set(words) & set(other_words)
        is_same = "".join(words) == "".join(other_words)
        if words and (is_same or 2 * len(shared) > len(set(words))):
            agreeing += 1
    return 4 * agreeing > len(column)


def plain_words(text: Any) -> list[str]:
    """The words without case or punctuation, by which a copy of a text is known."""
    return re.findall(r"\w+", str(text).casefold())


def is_lost_text(cell: Any) -> bool:
    """Whether a cell is surely what a program left in place of a text. "nan" is a word too, and so is only noted.

    >>> [is_lost_text(cell) for cell in ("#N/A", " NaN", "nan", "None", "####")]
    [True, True, False, False, False]
    """
    if not isinstance(cell, str) or len(cell) > _LONGEST_LEFTOVER:
        return False
    return cell.strip() in _NEVER_SAID or bool(_SPREADSHEET_ERROR.fullmatch(cell.strip()))


def leftover_notes(columns: Mapping[Any, Sequence[Any]], places: Sequence[str]) -> list[str]:
    """Notes on cells that stand for a lost text. `columns` has the transcripts of one side or both, by name.

    >>> leftover_notes({"ref": ["a", "None"], "hyp": ["#N/A", "None"]}, ["line 2", "line 3"])
    ["'hyp' has what a spreadsheet or pandas leaves for a lost text, scored as words: line 2 ('#N/A')."]
    """
    notes = []
    for name, texts in columns.items():
        others = [column for other, column in columns.items() if other != name]
        found = [
            (places[row], [text])
            for row, text in enumerate(texts)
            if isinstance(text, str)
            and len(text) <= _LONGEST_LEFTOVER
            and _is_leftover(text.strip(), [column[row] for column in others])
        ]
        if found:
            notes.append(
                f"{name!r} has what a spreadsheet or pandas leaves for a lost text, scored as words: "
                f"{listed_lines(found)}."
            )
    return notes


def _is_leftover(text: str, other_sides: Sequence[Any]) -> bool:
    if text in _MISSING:
        # Where the other side has the word too, it was said. Two of pandas' "nan" are still two empty cells.
        other_words = [word for other in other_sides for word in re.findall(r"\w+", str(other).casefold())]
        return text.casefold() not in other_words or (text != "None" and list(other_sides) == [text])
    # A narrow column shows "####", but some transcribers write that for what they cannot make out.
    return is_lost_text(text) or (len(text) > 3 and not text.strip("#"))
