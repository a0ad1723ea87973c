"""Finds web addresses, mail addresses and file names, and reads their marks as words.

An address is one form, so that its marks are either all spoken or all left out. If each could be left out alone,
"ana.lopez@example.com" would equal "analopez@example.com".
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import combinations, islice, product

from asrscore.normalizers.engine.readings import each, either, first, lazy
from asrscore.normalizers.engine.rules import END, START, Match, Rule, any_of
from asrscore.normalizers.numbers.amounts import Amount, bare_number, digit_by_digit
from asrscore.normalizers.numbers.grammar import Numbers

ADDRESS_CLUE = re.compile(r"\.[^\W\d_]\w|@(?<=\w@)\w")
"""A quick test for a text that may hold an address.

>>> [text for text in ("a.mp3", "ana@b", "The end. Next", "3.14", "9 a.m.") if ADDRESS_CLUE.search(text)]
['a.mp3', 'ana@b']
"""

# These end an address in any case, since no sentence begins with them.
_ENDINGS = """org gov edu gouv gob biz pdf docx xlsx xls pptx ppt txt csv tsv json xml yaml yml html htm css php jpg
    jpeg png gif svg mp3 mp4 wav flac avi mkv exe rar odt rtf epub sql"""
# With a capital, these may begin a sentence that lacks its space. After one letter they are abbreviations: "p.es."
_SHORT_ENDINGS = """com net info app dev io ai co tv fm eu uk fr de es it pt br ch ca au nz ie nl mx ar cl jp cn ru pl
    doc zip tar gz mov js py md sh"""
# These are as likely to be the next word.
_WORD_ENDINGS = """us me in at be to no se is so im ly gg lu pe uy ve cc int cat pro xyz tech shop store blog site
    online cloud news live page email bio log ini bat bin ts museum travel club agency media studio design"""
_OFTEN_SPELLED = "www http https uk fr de es it pt br eu io ai tv pdf csv"

_NAME = r"[\p{Latin}\d]{1,63}+"
_LABEL = rf"{_NAME}(?:[_-]{_NAME}){{0,9}}+"
_HOST = rf"{_LABEL}(?:\.(?!\p{{Lu}}\p{{Ll}}{{1,20}}+(?![.@])(?<!\.Com|\.Org|\.Net)){_LABEL}|\.{_LABEL}(?=\.)){{1,9}}"
"""Names with dots between them, without the first word of a sentence that follows.

>>> import regex
>>> regex.findall(_HOST, "mail.my-site.example, www.Example.Com and example.org.Then", flags=regex.V1)
['mail.my-site.example', 'www.Example.Com', 'example.org']
"""
_USER = rf"{_NAME}(?:[._+-]{_NAME}){{0,9}}+"
_PATH = rf"(?::\d{{2,5}}{END})?(?:/{_NAME}(?:[/._?=&#+-]{_NAME}){{0,30}}+)?/?"
"""What may follow a host. Punctuation at its end belongs to the sentence.

>>> import regex
>>> regex.match(_PATH, ":8080/help/a.html?id=5.", flags=regex.V1)[0]
':8080/help/a.html?id=5'
"""
_BEGINNING = rf"{START}(?<![\p{{Latin}}\d][._-])"
_PART = re.compile(r"://|\d+|[^\W\d_]+|.")
"""What is read as one: a mark, a number or a run of letters.

>>> _PART.findall("ftp://a_v2.pdf")
['ftp', '://', 'a', '_', 'v', '2', '.', 'pdf']
"""
# The choices of all the parts multiply.
_MAX_SPOKEN_READINGS = 600
_MAX_NUMBER_READINGS = 16


def address_rules(words: Mapping[str, str], numbers: Numbers | None) -> list[Rule]:
    """Builds a language's rules for addresses. There are none if it has no words for their marks."""
    if not words or numbers is None:
        return []
    read = partial(_read, words, numbers)
    labels = rf"{_BEGINNING}(?:{_LABEL}\.){{1,9}}"
    anywhere = rf"(?i:{any_of(_ENDINGS.split())})"
    ending = rf"(?:{anywhere}|(?<=\w\w\.){_in_one_case(_SHORT_ENDINGS)}|com|COM|net|io|ai|js|py|zip|Com(?! \p{{L}}))"
    word_ending = rf"(?<=\p{{L}}\w\.){_in_one_case(_WORD_ENDINGS)}"
    return [
        Rule(rf"{_BEGINNING}{_USER}@{_HOST}", read, "@", example="ana@example.com"),
        Rule(
            rf"{START}(?i:(?:https?|ftp)://|(?=www\.))(?:{_HOST}|(?i:www)\.{_LABEL}){_PATH}",
            read,
            r"://|(?i:www)\.",
            example="www.example.museum",
        ),
        Rule(rf"{labels}{ending}(?:\.{word_ending})?{END}{_PATH}", read, example="example.co.uk/help"),
        Rule(rf"{labels}\p{{Ll}}{{2,12}}+(?<=\w\w\.\w{{2,12}})(?=/\w\w){_PATH}", read, "/", example="youtu.be/abc"),
        # Recognizers often write the "@" alone as a word.
        Rule(
            rf"{_BEGINNING}{_USER}(?<=[._]\w{{1,63}})(?= (?i:{any_of(each(words['@']))}) {_HOST})",
            read,
            example=f"ana.lopez {first(words['@'])} example.com",
        ),
        Rule(rf"(?<!\S)\.{anywhere}{END}|(?<!\S)\.(?:com|net|NET){END}", read, r"(?<!\S)\.", example="a .pdf file"),
        Rule(rf"{labels}{word_ending}{END}", lambda match: either([match[0]], read(match)), example="about.me"),
    ]


def _in_one_case(endings: str) -> str:
    return any_of([*endings.split(), *endings.upper().split()])


@lazy
def _read(words: Mapping[str, str], numbers: Numbers, match: Match) -> Iterator[str]:
    """Yields the spoken address, and what is left of it in a transcript without punctuation."""
    address = match[0].lower()
    parts = _PART.findall(address)
    spoken = islice(_spoken(words, numbers, parts), _MAX_SPOKEN_READINGS)
    yield next(spoken)
    yield from (address, address.replace(".", " "), address.replace(".", ""))
    yield from spoken
    if address.endswith("/"):
        yield from islice(_spoken(words, numbers, parts[:-1]), _MAX_SPOKEN_READINGS)


def _spoken(words: Mapping[str, str], numbers: Numbers, parts: list[str]) -> Iterator[str]:
    """Yields the usual reading, then those with one part said otherwise, then with two, and so on."""
    # A speaker keeps to one word for a mark, wherever it recurs.
    choices = {part: list(_choices(words, numbers, part)) for part in parts}
    usual = {part: readings[0] for part, readings in choices.items()}
    varying = [part for part, readings in choices.items() if len(readings) > 1]
    for count in range(len(varying) + 1):
        for changed in combinations(varying, count):
            for others in product(*(choices[part][1:] for part in changed)):
                chosen = usual | dict(zip(changed, others, strict=True))
                yield " ".join(filter(None, map(chosen.__getitem__, parts)))


def _choices(words: Mapping[str, str], numbers: Numbers, part: str) -> Iterable[str]:
    if part.isdecimal():
        readings = list(dict.fromkeys(either(bare_number(numbers, Amount((part,))), digit_by_digit(numbers, part))))
        # The readings digit by digit come last, and are the likeliest in an address.
        half = _MAX_NUMBER_READINGS // 2
        return dict.fromkeys(readings[:half] + readings[-half:])
    # A form matches however it is spaced, but only as a whole. Listing the letters keeps a wrong part cheap.
    return either(words.get(part, part), [" ".join(part)] if part in _OFTEN_SPELLED.split() else ())
