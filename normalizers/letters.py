"""The steps that a language's table of letters makes."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from itertools import accumulate

import regex

from asrscore.normalizers import cleaning, long_pairs
from asrscore.normalizers.rules import NEVER, Match
from asrscore.normalizers.substitution import Edit

Rewrite = Callable[[str], str]


def substitutions(table: Mapping[str, str]) -> list[Rewrite]:
    return [partial(regex.compile(pattern).sub, replacement) for pattern, replacement in table.items()]


def in_turn(steps: Sequence[Rewrite]) -> Rewrite | None:
    """Joins steps into one. With none, there is no step."""
    return (lambda text: reduce(lambda result, step: step(result), steps, text)) if steps else None


def lowercasing(own: Mapping[str, str]) -> Rewrite:
    """Builds the step that lowers case, with a language's own small letters for some capitals.

    >>> lowercasing({"I": "ı"})("IŞIK İYİ")
    'ışık iyi'
    """
    return in_turn([*substitutions(own), cleaning.lowercase] if own else []) or cleaning.lowercase


def apostrophe_as_letter(letter: str, after: str, before: str) -> Rewrite:
    """Builds a step that writes `letter` for each apostrophe that is one, so that it is not taken for punctuation.

    `after` and `before` are patterns for the letters beside which it may end or begin a word.

    >>> apostrophe_as_letter("ʼ", after="a", before="")("ta' ma'ana qal 'iva'")
    "taʼ maʼana qal 'iva'"
    """
    inner = r"(?<=[\p{L}\p{M}])'(?=\p{L})"
    quotation = rf"(?<!\w)'(?=\w)(?:[^']|{inner}){{1,300}}+'(?!\w)"
    at_edge = rf"(?<={after or NEVER})'|'(?={before or NEVER})"
    apostrophes = regex.compile(rf"(?P<quotation>{quotation})|{inner}|{at_edge}|[ʻʼ]")

    def write(match: Match) -> str:
        return f"'{step(match[0][1:-1])}'" if match["quotation"] else letter

    def step(text: str) -> str:
        return str(apostrophes.sub(write, text))

    return step


def unmarked_letter_edits(marked: Mapping[str, str], reference: str, prediction: str) -> list[Edit]:
    """Gives a prediction the reference's word where one side only leaves a mark out. Both texts have single spaces.

    >>> unmarked_letter_edits({"e": "éè"}, "été père", "ete pére")
    [Edit(start=0, end=3, replacement='été')]
    """
    plain = str.maketrans({letter: base for base, letters in marked.items() for letter in letters})
    ours, theirs = reference.split(), prediction.split()
    starts = list(accumulate((len(word) + 1 for word in theirs), initial=0))
    alignment = long_pairs.opcodes(reference.translate(plain).split(), prediction.translate(plain).split())
    edits = []
    for i, j, size in alignment.as_matching_blocks():
        for said, heard, start in zip(ours[i : i + size], theirs[j : j + size], starts[j : j + size], strict=True):
            if said != heard and (_lacks_marks(said, heard, marked) or _lacks_marks(heard, said, marked)):
                edits.append(Edit(start, start + len(heard), said))
    return edits


def _lacks_marks(word: str, other: str, marked: Mapping[str, str]) -> bool:
    """Whether `word` has no mark that `other` lacks. Malagasy "làlana" and "lalàna" are different words."""
    return all(own == theirs or own in marked for own, theirs in zip(word, other, strict=False))
