"""The step `match_spellings`, for the variants of a language whose script does not mark its words."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain

from asrscore.normalizers.engine.pipeline import PairStep
from asrscore.normalizers.engine.spans import Replacement, TracedText
from asrscore.normalizers.language import Language
from asrscore.normalizers.steps.unspaced_pairs import Spelling, respellings

_Find = Callable[[str], Iterable[Spelling]]
# A spelling in the text that it stands in.
Placed = tuple[Spelling, TracedText]


def with_unspaced_variants(
    language: Language, find_more: _Find = lambda text: (), are_one_word: Callable[[Placed, Placed], bool] | None = None
) -> Language:
    """Looks for the file's `spelling_variants` and `equivalents` anywhere in a text, unless they are Latin words.

    Args:
        language: The language without the step.
        find_more: Yields the spellings that a rule gives and the file does not list.
        are_one_word: A further test of the reference's spelling and the prediction's.
    """
    latin = {form: others for form, others in language.spelling_variants.items() if form.isascii()}
    find_listed = _finder({form: others for form, others in language.spelling_variants.items() if form not in latin})

    def find(text: str) -> Iterable[Spelling]:
        return chain(find_listed(text), find_more(text))

    def edits(reference: TracedText, prediction: TracedText) -> list[Replacement]:
        def is_same(in_reference: Spelling, in_prediction: Spelling) -> bool:
            return are_one_word is None or are_one_word((in_reference, reference), (in_prediction, prediction))

        return respellings(find, is_same, reference.text, prediction.text)

    step = PairStep("match_spellings", edits)
    return replace(language, spelling_variants=latin, pair_steps=(*language.pair_steps, step))


def _finder(variants: Mapping[str, str]) -> _Find:
    """Each key of `variants` equals each of its values, but these do not equal each other."""
    others = defaultdict[str, set[str]](set)
    for form, listed in variants.items():
        for other in set(listed.split("|")) - {form}:
            others[form].add(other)
            others[other].add(form)
    by_initial = defaultdict[str, list[str]](list)
    for form in sorted(others, key=len, reverse=True):
        by_initial[form[:1]].append(form)

    def find(text: str) -> Iterator[Spelling]:
        for start, initial in enumerate(text):
            for form in by_initial.get(initial, ()):
                if text.startswith(form, start):
                    yield from (Spelling(start, form, frozenset((form, other))) for other in sorted(others[form]))
                    break

    return find
