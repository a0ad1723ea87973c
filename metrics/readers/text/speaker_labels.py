"""Tells a speaker's label from spoken words.

A numbered label, such as "[SPEAKER_00]", is known by its shape. A bare name before a colon may be speech, as in
"Diagnosis: flu", so it is a label only where names take turns.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from asrscore.metrics.readers.ids import half_or_more

_SPEAKER_WORD = (
    "speaker|spk|spkr|participant|guest|person|sprecher(?:in)?|locuteur|intervenant|hablante|orador|falante|locutor"
    "|parlante|spreker|talare|mówca|konuşmacı|pembicara|người nói|спикер|говорящий|المتحدث|متحدث|דובר|वक्ता|ผู้พูด"
    "|说话人|說話人|发言人|發言人|发言者|讲话人|話者|発言者|スピーカー|화자|발화자|참석자"
)
NUMBERED_SPEAKER = (
    rf"(?i:(?:{_SPEAKER_WORD})[ _#-]{{0,2}}(?:\d{{1,3}}|\?)|speaker[ _-](?:[a-z]|unknown)|unknown speaker)"
)
"""
>>> [is_numbered(name) for name in ('Speaker 1', 'SPEAKER_00', 'speaker B', '说话人2', 'Speakers', 'Step 1')]
[True, True, True, True, False, False]
"""
# "Guest 2: a table for four" may well be said.
_SURELY_NUMBERED = f"(?!(?i:person|guest)){NUMBERED_SPEAKER}"
# White space, and the invisible marks of writing direction.
BLANK = "[\\s\u061c\u200e\u200f\u202a-\u202e]*"
# A label that speech cannot have: a numbered speaker that is set apart from the words, or "[Ann]:".
_SURE_LABEL = re.compile(
    rf"(?:[\[(<] ?({NUMBERED_SPEAKER}) ?[\])>] ?[:：]?|\[([^\[\]\d][^\[\]:]{{0,40}})\][:：]"
    rf"|({_SURELY_NUMBERED})(?:$| [-–] )){BLANK}"
)
"""
>>> [bool(_SURE_LABEL.match(text)) for text in ('(speaker 0) a', '[Ann]: a', 'Speaker 1', '[noise] a', 'Speaker 1 is')]
[True, True, True, False, False]
"""
# Any few words before a colon, perhaps as an item of a list or in Markdown's bold.
_BEFORE_COLON = re.compile(
    rf"(?:[-*] )?\*{{0,2}}([^\W_][^:：\t!?。，*\[\]\"]{{0,59}}?)\*{{0,2}}\s?"
    rf"(?:：|:(?![\d/\\])|(?<=\D):(?=\d))\*{{0,2}}{BLANK}"
)
"""
>>> [found and found[1] for found in map(_BEFORE_COLON.match, ('Ann Lee: a', '**Q:** a', '张三：好', 'at 10:30'))]
['Ann Lee', 'Q', '张三', None]
"""
_BEFORE_TAB = re.compile(r"([^\t]{1,60})\t\s*")
_UNUSUAL = re.compile(r"(?:[\[(<]([^\[\]()<>]{1,40})[\])>]|([^:：]{1,40}?) [-–—]|([A-Z]{3,}|[QA]\.)(?= +\S*[a-z])) +")
# One or two words and a colon, at the start of a sentence or where the capitals begin.
_SENTENCE_LABEL = re.compile(
    r"(?:^|(?<=[.?!] )(?<!\b[DM][Rr]\. )|(?<=[a-z] )(?=[A-Z]))((?:[DM][Rr]\. )?\w{1,20}(?: \w{1,20})?): "
)
"""
>>> _SENTENCE_LABEL.findall("Ann: Hi. Dr. Lee: Hello, I said: go on Ann: no")
['Ann', 'Dr. Lee', 'Ann']
"""
_NAME_WORD = r"[\p{Lu}\p{Lt}\p{Lo}][\p{L}\p{M}\u200c\u200d'’.·・-]*"
_NAME = regex.compile(
    rf"{_NAME_WORD}(?:,? (?:(?:van|von|de[nrl]?|d[aiu]|dos|l[ae]|al|bin) )*{_NAME_WORD}){{0,3}}(?: ?\([^()]+\))?"
)
"""
>>> [bool(_NAME.fullmatch(text)) for text in ('DR. LEE', 'Jan van der Berg', 'Lee, Ann (she/her)', '张三', 'He said')]
[True, True, True, True, False]
"""
# Chinese and Japanese have no capitals to tell a name from a clause, but a name is short and no "he said".
_CLAUSE = regex.compile(r"[\p{Han}\p{Hiragana}]{7}|[说說道问問]$")
# The most words in a name.
LONGEST_NAME = 5
# The most lines that a title, with its date and its list of attendees, may have.
LONGEST_TITLE = 12
# Names that are further apart than this many lines, on average, are strewn among utterances and do not take turns.
_LONGEST_TURN = 20


class Opening(NamedTuple):
    """Words at the start of a line that may be a speaker's label, and the text after them."""

    name: str
    text: str


def split_sure_label(text: str) -> Opening | None:
    """The label that begins the text, if it cannot be speech."""
    found = _SURE_LABEL.match(_with_plain_spaces(text))
    if found:
        return Opening(next(filter(None, found.groups())), text[found.end() :])
    opening = split_opening(text)
    return opening if opening and re.fullmatch(_SURELY_NUMBERED, opening.name) else None


def split_opening(text: str) -> Opening | None:
    """The few words before a colon that begin the text, or the name before a tab."""
    if ":" not in text and "：" not in text and "\t" not in text:  # Far quicker than the patterns.
        return None
    plain = _with_plain_spaces(text)
    found = _BEFORE_COLON.match(plain)
    if not found and (tabbed := _BEFORE_TAB.match(plain)) and is_name(tabbed[1].strip()):
        found = tabbed
    return Opening(found[1].strip(), text[found.end() :]) if found and len(found[1].split()) <= LONGEST_NAME else None


def split_unusual_opening(text: str) -> Opening | None:
    """The name in "[Ann] Hi", "Ann - Hi", "AGENT Hi" or "Q. Hi". Sounds and speech are written so too."""
    found = _UNUSUAL.match(text)
    return Opening(name, text[found.end() :]) if found and is_name(name := found[1] or found[2] or found[3]) else None


def _with_plain_spaces(text: str) -> str:
    """Word processors put a no-break space into "Speaker 1". Replacing it keeps every position in the text."""
    return text.replace("\N{NO-BREAK SPACE}", " ")


def is_numbered(name: str) -> bool:
    return bool(re.fullmatch(NUMBERED_SPEAKER, name))


def is_name(name: str) -> bool:
    """Whether this has the shape of a speaker: a numbered label, or a few capitalized words."""
    return is_numbered(name) or bool(_NAME.fullmatch(name) and not _CLAUSE.search(name))


def take_turns(names: Iterable[str]) -> bool:
    """Whether one of the names comes back after another.

    >>> take_turns("ABA"), take_turns("AAB"), take_turns("ABC")
    (True, False, False)
    """
    turns = [name for name, _ in groupby(names)]
    return len(set(turns)) < len(turns)


def speakers_among(openings: list[Opening | None], are_labels: bool | None) -> set[str]:
    """Decides which openings are speakers. Each line has one or None. `are_labels` is what the user said."""
    positions = [position for position, opening in enumerate(openings) if opening]
    found = list(filter(None, openings))
    if are_labels is False or not found:
        return set()
    is_dense = half_or_more(found, openings)
    is_throughout = is_dense or (positions[0] <= LONGEST_TITLE and _LONGEST_TURN * len(found) >= len(openings))
    counts = Counter(name for name, _ in found)
    recurring = {name for name, count in counts.items() if count > 1 and not _CLAUSE.search(name)}
    names = {name for name in counts if is_name(name.rstrip(" 0123456789")) or (name in recurring and " " not in name)}
    # Where each turn is one line, all its openings are of a kind, though "bob's iPhone" does not look like a name.
    has_short_turns = is_dense and positions[-1] - positions[0] < len(found)
    short = {name for name in counts if has_short_turns and len(name.split()) < 3 and not _CLAUSE.search(name)}
    cast = names | recurring | short
    # A sentence that was recorded twice is no second turn.
    turns = dict.fromkeys((name, text or position) for position, (name, text) in enumerate(found) if name in cast)
    return cast if are_labels or (names and is_throughout and take_turns(name for name, _ in turns)) else set()


def cut_at_labels(lines: list[str], are_labels: bool | None) -> list[list[str]]:
    """Cuts each line that begins with a label before every further turn in it.

    >>> cut_at_labels(["Ann: Hi. Bob: Hello. Ann: Go.", "See. Ann: no."], None)
    [['Ann: Hi.', 'Bob: Hello.', 'Ann: Go.'], ['See. Ann: no.']]
    """
    labels = [
        [found for found in _SENTENCE_LABEL.finditer(line) if is_name(found[1])] if _SENTENCE_LABEL.match(line) else []
        for line in lines
    ]
    # Where the lines themselves take turns, another name inside one is speech.
    names = [own[0][1] for own in labels if own]
    if not take_turns(names):
        names = [found[1] for own in labels for found in own]
    cast = set(names) if are_labels or (are_labels is None and take_turns(names)) else set()
    cuts = ([found.start() for found in own if found[1] in cast and found.start()] for own in labels)
    return [
        [line[start:end].strip() for start, end in pairwise([0, *own, len(line)])]
        for line, own in zip(lines, cuts, strict=True)
    ]


def name_lines(blocks: list[list[str]]) -> set[str]:
    """The names that stand on a line of their own, above the speech of most cues or paragraphs, as in Teams' files."""
    firsts = [block[0] for block in blocks if len(block) > 1 and len(block[0].split()) <= LONGEST_NAME]
    names = [first for first in firsts if is_name(first) and not first.endswith(".")]
    # Without capitals, any short line has the shape of a name.
    is_cast = 4 * len(set(firsts)) <= 3 * len(firsts) or all(map(str.istitle, firsts))
    return set(firsts) if len(names) > 1 and half_or_more(names, blocks) and is_cast else set()
