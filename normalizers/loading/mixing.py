"""Builds the pipeline for speech that mixes languages, such as "wo+fr".

The main language has the letters and the first readings, so a reference comes out as it does in that language alone.
What the others find in a text only adds to the ways in which a prediction may be right.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.forms import Found
from asrscore.normalizers.engine.pipeline import AnyStep, PairStep, Pipeline, Reader
from asrscore.normalizers.engine.readings import either, say
from asrscore.normalizers.engine.word_pairs import Word, same_word_edits
from asrscore.normalizers.language import Language, number_reader, pipeline_for, step_places, with_mixed_in
from asrscore.normalizers.loading.codes import usual_script
from asrscore.normalizers.numbers.grammar import Numbers
from asrscore.normalizers.steps.loanwords import INDIC_SCRIPTS, MATCH_LOANWORDS

_BORROWED_STEPS = (
    *("read_addresses", "read_numbers", "read_roman_numerals", "read_symbols", "read_titles"),
    *("read_abbreviations", "read_contractions", "read_spelling_variants"),
)


def mixed(main: Language, others: Sequence[Language]) -> Language:
    """Returns the main language with the others mixed into it."""
    # A filler of two letters is too often a word of the main language: "um" in German, "er" in Turkish.
    borrowed_fillers = (rf"(?=\w{{3}})(?:{filler})" for other in others for filler in other.fillers)
    grammars = [language.numbers for language in (main, *others) if language.numbers]
    counted_nouns = "|".join(grammar.counted_nouns for grammar in grammars if grammar.counted_nouns)
    numbers = replace(grammars[0], counted_nouns=counted_nouns) if grammars else None
    return replace(
        main,
        code="+".join(language.code for language in (main, *others)),
        numbers=numbers,
        fillers=(*main.fillers, *borrowed_fillers),
        is_foreign=_foreign_to_all(main, others),
        mixed_in=tuple(_written_like(numbers, other) for other in others),
    )


def _foreign_to_all(main: Language, others: Sequence[Language]) -> Callable[[str], object] | None:
    """The accents of a language that is mixed in count like the main one's."""
    in_latin = [other for other in others if usual_script(other.main_code) == "Latn"]
    tests = [language.is_foreign for language in (main, *in_latin) if language.is_foreign]
    if len(tests) <= len(in_latin):
        return None
    return lambda text: all(test(text) for test in tests)


def _written_like(main: Numbers | None, language: Language) -> Language:
    """The main language says what digits mean. In Indonesian 1.500 is never "one point five"."""
    if main is None or language.numbers is None:
        return language
    numbers = replace(
        language.numbers,
        decimal_mark=main.decimal_mark,
        date_orders=main.date_orders,
        counted_nouns=main.counted_nouns,
        follow_their_noun=main.follow_their_noun,
    )
    return replace(language, numbers=numbers)


def mixed_pipeline(language: Language) -> Pipeline:
    own = pipeline_for(language)
    steps = (
        _with_borrowed(step, [*others, *_crossed_readers(language, step)])
        for step, *others in zip(*map(step_places, with_mixed_in(language)), strict=True)
    )
    pair_steps = [PairStep("match_mixed_spellings", partial(same_word_edits, partial(_is_respelling, language)))]
    codes = [each.main_code for each in with_mixed_in(language)]
    if "en" in codes and any(usual_script(code) in INDIC_SCRIPTS for code in codes):
        pair_steps.append(MATCH_LOANWORDS)
    return replace(
        own,
        steps=(*filter(None, steps), *language.latin_readers),
        pair_steps=(*pair_steps, *own.pair_steps),
    )


def _crossed_readers(language: Language, step: AnyStep | None) -> Iterator[Reader]:
    """A number may be in one language and its unit in the other: "fifty five ringgit"."""
    if step is None or step.name != "read_numbers":
        return
    for other in language.mixed_in:
        if language.numbers and other.numbers:
            yield number_reader(_counting_like(language.numbers, other.numbers))
            yield number_reader(_counting_like(other.numbers, language.numbers))


def _counting_like(numbers: Numbers, other: Numbers) -> Numbers:
    return replace(numbers, cardinal=other.cardinal, before_noun=other.before_noun, year=other.year, point=other.point)


def _with_borrowed(own: AnyStep | None, others: Iterable[AnyStep | None]) -> AnyStep | None:
    borrowed = [step for step in others if isinstance(step, Reader) and step.name in _BORROWED_STEPS]
    if not borrowed:
        return own
    return Reader(borrowed[0].name, partial(_find_in_all, own if isinstance(own, Reader) else None, borrowed))


def _find_in_all(own: Reader | None, borrowed: list[Reader], text: str) -> Sequence[Found]:
    """Makes one form of those that overlap, with its readings in each language."""
    own_forms = own.find(text) if own else ()
    by_reader = [forms for reader in borrowed if (forms := reader.find(text))]
    if not by_reader:
        return own_forms
    numbered = [(place, form) for place, forms in enumerate((own_forms, *by_reader)) for form in forms]
    return [_merged(text, group) for group in _overlapping(numbered)]


def _overlapping(numbered: list[tuple[int, Found]]) -> list[dict[int, list[Found]]]:
    """Groups the forms that overlap. In a group they stand under the number of their reader."""
    groups: list[dict[int, list[Found]]] = []
    end = 0
    for place, form in sorted(numbered, key=lambda entry: entry[1].start):
        if not groups or form.start >= end:
            groups.append({0: []})
        groups[-1].setdefault(place, []).append(form)
        end = max(end, form.end)
    return groups


def _merged(text: str, group: dict[int, list[Found]]) -> Found:
    start = min(forms[0].start for forms in group.values() if forms)
    end = max(forms[-1].end for forms in group.values() if forms)
    readings = either(*(say(*_slots(text, start, end, forms)) for forms in group.values()))
    best_slots = _slots(text, start, end, [form._replace(readings=[form.best]) for form in group[0]])
    kind = next((form.kind for form in group[0]), "")
    return Found(start, end, next(iter(say(*best_slots))), readings, kind)


def _slots(text: str, start: int, end: int, forms: list[Found]) -> Iterator[Iterable[str]]:
    """Yields the choices for each part of `text[start:end]`: a form's readings, or the text beside it."""
    for form in forms:
        yield [text[start : form.start].strip()]
        yield form.readings
        start = form.end
    yield [text[start:end].strip()]


def _is_respelling(language: Language, word: Word, other: Word) -> bool:
    """Tells whether a language that is mixed in spells one word in these two ways. The main one's accents count."""
    respellers = filter(None, (mixed_in.unify_spelling for mixed_in in language.mixed_in))
    if not any(respell(word.text) == respell(other.text) for respell in respellers):
        return False
    is_own = (language.marked_letters or "").__contains__
    return list(filter(is_own, word.text)) == list(filter(is_own, other.text))
