"""N-best lists in a table's column of predictions: several texts for a row, best first."""

import ast
import re
from dataclasses import replace
from typing import Any

from rapidfuzz.distance import Levenshtein

from asrscore.errors import InputError
from asrscore.metrics.corpus.corpus import Corpus

# An escaped quote opens no text. Trying each would take quadratic time on a run of them.
_QUOTED_TEXT = re.compile(r"""(?<!\\) (?: "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' )""", re.VERBOSE)
# What a written list or tuple is without its texts, its white space, and NumPy's wrappers around the texts.
_EMPTIED_LIST = re.compile(r"\[,*\]|\(,+\)")
_NO_TEXT = re.compile(r"None|null|nan|NaN|\.\.\.")
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 2000


def lists_in(column: list[Any]) -> list[tuple[str, ...] | None]:
    """The texts of each cell, or None for a cell that is not a list."""
    lists = []
    for row, cell in enumerate(column):
        try:
            lists.append(listed_texts(cell) or None)
        except InputError as error:
            raise InputError(error.cause, row=row, column="predictions") from None
    return lists


def listed_texts(cell: Any) -> tuple[str, ...]:
    """The texts of a cell that is a list of them. CSV holds one as JSON, Python or NumPy writes it.

    >>> listed_texts(["a b", "a"]), listed_texts('["a b", "a"]'), listed_texts("['a b' 'a']"), listed_texts("[noise]")
    (('a b', 'a'), ('a b', 'a'), ('a b', 'a'), ())
    """
    if isinstance(cell, str):
        return _written_texts(cell) if cell.lstrip().startswith(("[", "(")) else ()
    is_list = isinstance(cell, list) and all(isinstance(text, str) for text in cell)
    return tuple(cell) if is_list else ()


def _written_texts(cell: str) -> tuple[str, ...]:
    """The texts of a list that was written out as one text. Empty if the cell is speech, such as "[noise]"."""
    literals = _QUOTED_TEXT.findall(cell)
    rest = "".join(_QUOTED_TEXT.sub("", cell).split()).replace("np.str_()", "")
    if _EMPTIED_LIST.fullmatch(rest):
        return tuple(map(_unquoted, literals)) or ("",)
    if literals and _EMPTIED_LIST.fullmatch(_NO_TEXT.sub("", rest)):
        raise InputError(f'the list {cell:.60} holds more than texts. An empty transcript is "".')
    return ()


def _unquoted(literal: str) -> str:
    try:
        text: str = ast.literal_eval(literal.replace("\\/", "/"))
    except (SyntaxError, ValueError):
        raise InputError(f"the list has a text with a broken escape: {literal:.60}.") from None
    # JSON escapes a rare character as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def with_lists_checked(corpus: Corpus) -> Corpus:
    """Refuses lists that hold one transcript's words or sentences, and notes the others."""
    if not corpus.nbest:
        return corpus
    listed = [(row, texts) for row, texts in enumerate(corpus.nbest) if texts and len(texts) > 1][:_SAMPLE_ROWS]
    in_parts = [row for row, texts in listed if _are_parts_of(corpus.row(row).reference.text, texts)]
    if 2 * len(in_parts) > len(listed):
        raise InputError(
            "a list stands for the N best transcripts of its row, but these are the words or sentences of one. "
            "Join them into one text.",
            row=in_parts[0],
            column="predictions",
        )
    note = "The predictions are N-best lists. Each row's first text is scored."
    return replace(corpus, notes=(*corpus.notes, note))


def _are_parts_of(reference: str, texts: tuple[str, ...]) -> bool:
    """Whether the texts together are much nearer to the reference than any of them is alone."""
    letters = _letters(reference)
    together = Levenshtein.distance(letters, _letters("".join(texts)))
    alone = min(Levenshtein.distance(letters, _letters(text)) for text in texts)
    return 2 * together < alone


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))[:_SAMPLE_CHARACTERS]
