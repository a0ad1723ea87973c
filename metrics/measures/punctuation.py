"""Punctuation error rate, F1 for each mark, and case error rate, on the texts as they were written."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from typing import Any, ClassVar

import numpy as np
import regex

from asrscore.errors import InputError, warn
from asrscore.metrics.alignment.aligners import MINIMAL
from asrscore.metrics.alignment.edits import Edit, edits_along
from asrscore.metrics.corpus.inputs import as_list
from asrscore.metrics.measures.measure import Flag, Meaning, Measure
from asrscore.metrics.measures.result import LinePlaces, Ratio, Result, Table
from asrscore.metrics.measures.views import ON_EACH_SIDE, as_written, places_on_each_side, with_spans
from asrscore.metrics.scoring.positions import Place, places_in_turn
from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.scoring.scorer import Scorer
from asrscore.normalizers.engine.pipeline import Reader
from asrscore.normalizers.engine.spans import Span, TracedText
from asrscore.normalizers.engine.writing import UNSPACED
from asrscore.normalizers.normalizer import Normalizer
from asrscore.normalizers.steps import cleaning

# The characters of one entry are the same mark in other scripts or typography. The first stands for them all.
_MARKS = {
    "period": ".。．｡।॥۔։።။។",
    "comma": ",，،፣၊",
    "ideographic_comma": "、､",
    "question_mark": "?？؟፧",
    "exclamation_mark": "!！",
    "inverted_question_mark": "¿",
    "inverted_exclamation_mark": "¡",
    "colon": ":：",
    "semicolon": ";；؛፤",
    "ellipsis": "…",
    "dash": "—–―-",
    "quotation_mark": '"«»“”„‹›「」『』＂《》',
    "parenthesis": "()（）",
}
_STANDARD = {character: characters[0] for characters in _MARKS.values() for character in characters}
NAMES = {characters[0]: name for name, characters in _MARKS.items()}

# These steps of the normalizer read forms whose points end no sentence: German "3. Mai", French "M. Roux".
_READERS = ("read_numbers", "read_roman_numerals", "read_titles")
# This stands for any mark while the tokens are aligned. No word can equal it.
_MASK = " "

# A word or a mark, with its span in the text.
_Token = tuple[str, Span]


@dataclass(frozen=True, eq=False)
class PunctuationErrors(Measure):
    name = "punctuation"
    rates = ("punctuation_error_rate", "case_error_rate")
    headline = ("punctuation_error_rate", "case_error_rate")
    higher_is_better: ClassVar = {f"f1_{name}": True for name in NAMES.values()}
    title = "Punctuation and case"
    meanings: ClassVar = {
        "punctuation_error_rate": Meaning(
            "Punctuation error rate", "The share of marks that are wrong, missing or extra."
        ),
        "case_error_rate": Meaning("Case error rate", "The share of matching words whose capitals differ."),
        "reference_marks": Meaning("Marks in the references", "How many punctuation marks there were to get right."),
        **{
            f"f1_{name}": Meaning(
                f"{name.replace('_', ' ').capitalize()}: F1 score", "100% if none is missed and none is added."
            )
            for name in NAMES.values()
        },
    }
    flags: ClassVar = {
        "marks": Flag("--punctuation-marks", "judge only these marks, such as '.,?' (default: all)"),
    }

    marks: Any = None

    def __post_init__(self) -> None:
        given = "".join(NAMES if self.marks is None else map(str, as_list(self.marks, "marks"))).replace(" ", "")
        if not given or not set(given) <= _STANDARD.keys():
            raise InputError(f"marks must be some of {''.join(_STANDARD)}, not {self.marks!r:.40}.")
        chosen = {_STANDARD[mark] for mark in given}
        self._settle("marks", "".join(mark for mark in NAMES if mark in chosen))

    def __call__(self, scored: ScoredRows) -> Result:
        # For each row: the wrong marks, all marks, the matching words in the wrong case, and all matching words.
        counts = np.zeros((len(scored), 4), dtype=np.int64)
        # For each mark and row: how often it is right, how often in the reference, and how often in the prediction.
        by_mark = defaultdict[str, Any](lambda: np.zeros((len(scored), 3), dtype=np.int64))
        miscased = Counter[tuple[str, str]]()
        pairs = as_written(scored)
        for row, texts in enumerate(pairs):
            normalizer = scored.scorer_of(row).normalizer
            edits = _align([self._judged(text, normalizer) for text in texts], normalizer)
            words = list(filter(_is_matching_word, edits))
            wrong_case = [(edit.reference, edit.prediction) for edit in words if edit.reference != edit.prediction]
            miscased.update(wrong_case)
            marks = Counter(_mark_pairs(edits))
            wrong_marks = sum(count for (expected, predicted), count in marks.items() if expected != predicted)
            counts[row] = wrong_marks, marks.total(), len(wrong_case), len(words)
            for (expected, predicted), count in marks.items():
                for column, mark in enumerate((expected if expected == predicted else "", expected, predicted)):
                    if mark:
                        by_mark[mark][row, column] += count

        ratios = {"punctuation_error_rate": Ratio(*counts.T[:2]), "case_error_rate": Ratio(*counts.T[2:])}
        lines = []
        for mark in sorted(by_mark, key=lambda mark: (-by_mark[mark][:, 1:].sum(), mark)):
            right, in_reference, in_prediction = by_mark[mark].T
            f1 = ratios[f"f1_{NAMES[mark]}"] = Ratio(2 * right, in_reference + in_prediction, higher_is_better=True)
            recall, precision = Ratio(right, in_reference).value, Ratio(right, in_prediction).value
            lines.append((mark, int(in_reference.sum()), int(in_prediction.sum()), recall, precision, f1.value))
        reference_marks = sum(line[1] for line in lines)
        if not reference_marks:
            warn(
                "The references have no punctuation, so punctuation_error_rate says nothing: "
                "it is 1 if the predictions have any, and else 0."
            )
        shares = ("recall", "precision", "F1")
        cases = [(*words, count) for words, count in miscased.most_common()]

        def find(row: int, text: str) -> list[_Token]:
            return tokens(text, scored.scorer_of(row).normalizer)

        of_marks = partial(places_on_each_side, scored, pairs, [line[0] for line in lines], find)
        of_cases = partial(self._places_of_cases, scored, pairs, [line[:2] for line in cases])
        tables = [
            Table("Punctuation marks", ("mark", *ON_EACH_SIDE, *shares), lines, shares, places=of_marks),
            Table("Case errors", ("reference", "prediction", "count"), cases, places=of_cases),
        ]
        return Result(self.signature(scored.scorers), ratios, {"reference_marks": reference_marks}, tables)

    def _signed(self, scorer: Scorer) -> dict[str, object]:
        return {"version": 1, "marks": "all" if len(self.marks) == len(NAMES) else self.marks}

    def _judged(self, text: str, normalizer: Normalizer) -> list[_Token]:
        return [(token, span) for token, span in tokens(text, normalizer) if token not in NAMES or token in self.marks]

    def _places_of_cases(
        self, scored: ScoredRows, pairs: Sequence[tuple[str, str]], cases: Sequence[tuple[str, str]]
    ) -> list[LinePlaces]:
        places: dict[tuple[str, str], list[Place]] = {words: [] for words in cases}
        for row, texts in with_spans(scored, pairs):
            normalizer = scored.scorer_of(row).normalizer
            sides = [self._judged(text.text, normalizer) for text in texts]
            edits = _align(sides, normalizer)
            for edit, place in zip(edits, places_in_turn(row, edits, *map(_given_spans, texts, sides)), strict=True):
                if _is_matching_word(edit) and edit.reference != edit.prediction:
                    places[edit.reference, edit.prediction].append(place)
        return [{"count": own} for own in places.values()]


def _given_spans(text: TracedText, found: list[_Token]) -> Iterator[Span]:
    return (text.span(*span) for _, span in found)


def tokens(text: str, normalizer: Normalizer) -> list[_Token]:
    """Splits a text into words as written, and marks as their standard character. No word is a key of NAMES.

    >>> [token for token, _ in tokens("Well... the U.S. paid 3.5 to example.com, didn't it?", Normalizer("en"))]
    ['Well', '…', 'the', 'US', 'paid', '35', 'to', 'examplecom', ',', "didn't", 'it', '?']
    """
    pattern = _token_pattern()
    silent = set(_points_of_forms(text, normalizer))
    language = normalizer.base.language
    abbreviations = language.abbreviations if language else {}
    end = len(text.rstrip())
    found: list[_Token] = []
    for match in pattern.finditer(text):
        if match["mark"] is None:
            # An apostrophe at a word's edge may be a quotation mark or an elision: it is neither judged nor kept.
            word = match[0].strip("'’‘-").replace(".", "").replace("’", "'")
            found += [(word, match.span())] if word else []
        elif match[0] != ".":
            found.append(("…" if match[0][0] == "." else _STANDARD[match[0][0]], match.span()))
        elif match.end() == end or not (match.start() in silent or (found and found[-1][0].lower() in abbreviations)):
            found.append((".", match.span()))
    return found


@cache
def _token_pattern() -> "regex.Pattern[str]":
    breaks = regex.escape("".join(_STANDARD).replace("-", ""))
    return regex.compile(
        rf"""(?P<mark> \.{{3,}} | …+ | -{{2,}} | [—―]+ | -(?![^\s{breaks}]) )
        | [{UNSPACED}]
        | (?: [^\s{breaks}{UNSPACED}-]
            | -(?!-)                                      # a hyphen, also after a cut-off word
            | (?<=\d)[.,:．–](?=\d)                        # inside a number or a range
            | (?<![\w.])\.(?=\d)                          # .5
            | (?<=[\p{{Ll}}\p{{Lu}}\d])\.(?=\p{{Ll}})       # example.com, a.m
            | (?<=\b\p{{Lu}})\.(?=\p{{Lu}}\b)              # U.S
            | (?<=\.\p{{L}})\.(?=\s*\S)(?!\.)             # the last point of U.S., unless it ends the text
          )++
        | (?P<mark> [{breaks}] )""",
        regex.VERBOSE,
    )


def _points_of_forms(text: str, normalizer: Normalizer) -> Iterator[int]:
    """The positions in numbers and titles, where a point belongs to the form and is not a period."""
    if "." in text.rstrip()[:-1]:
        for step in normalizer.base.pipeline.steps:
            if isinstance(step, Reader) and step.name in _READERS:
                for form in step.find(text):
                    yield from range(form.start, form.end)


def _align(sides: Sequence[list[_Token]], normalizer: Normalizer) -> list[Edit]:
    """Aligns the tokens without regard to case and with all marks alike. The edits hold them as written."""
    language = normalizer.base.language
    lowercase = language.lowercase if language else cleaning.lowercase
    reference, prediction = ([token for token, _ in side] for side in sides)
    masked = ([_MASK if token in NAMES else lowercase(token) for token in side] for side in (reference, prediction))
    return edits_along((edit.kind for edit in MINIMAL.align(*masked)), reference, prediction)


def _is_matching_word(edit: Edit) -> bool:
    return edit.kind == "hit" and edit.reference not in NAMES


def _mark_pairs(edits: list[Edit]) -> Iterator[tuple[str, str]]:
    """Pairs each mark with the one in its place on the other side, or with "" if there is none."""
    pairs = ((r if r in NAMES else "", p if p in NAMES else "") for _, r, p in edits)
    for has_marks, run in groupby(pairs, any):
        if has_marks:
            adjacent = list(run)
            reference, prediction = ([mark for mark in side if mark] for side in zip(*adjacent, strict=True))
            if len(reference) != len(prediction) and any(map(all, adjacent)):
                # Masked, the ? of ?" fits the quotation mark as well as the question mark. Prefer like with like.
                adjacent = [(r, p) for _, r, p in MINIMAL.align(reference, prediction)]
            yield from adjacent
