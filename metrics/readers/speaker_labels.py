"""Tells a speaker's label from spoken words. The readers' patterns for labels are all here.

A numbered label, such as "Speaker 1", is known by its shape. A name before a colon may be speech, as in "Warning: wet",
so `speakers_among` decides from all the lines of a file.
"""

import re
from collections import Counter

import regex

from asrscore.metrics.readers.ids import half_or_more, id_like, is_audio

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
# White space, and the invisible marks of writing direction.
BLANK = "[\\s\u061c\u200e\u200f\u202a-\u202e]*"
# A label that speech cannot have: a numbered speaker in brackets or by itself, or "[Ann]:".
_SURE_LABEL = re.compile(
    rf"(?:[\[(<] ?({NUMBERED_SPEAKER}) ?[\])>] ?[:：]?|\[([^\[\]\d][^\[\]:]{{0,40}})\][:：]"
    rf"|(?!(?i:person|guest))({NUMBERED_SPEAKER})(?:$| [-–] )){BLANK}"
)
"""
>>> [bool(_SURE_LABEL.match(text)) for text in ('(speaker 0) a', '[Ann]: a', 'Speaker 1', '[noise] a', 'Speaker 1 is')]
[True, True, True, False, False]
"""
# Any few words before a colon, perhaps in Markdown's bold.
_LABEL = re.compile(
    rf"\*{{0,2}}([^\W_][^:：\t!?。，*\[\]\"]{{0,59}}?)\*{{0,2}}\s?"
    rf"(?:：|:(?![\d/\\])|(?<=\D):(?=\d))\*{{0,2}}{BLANK}"
)
"""
>>> [found and found[1] for found in map(_LABEL.match, ('Ann Lee: a', '**Q:** a', '张三：好', 'at 10:30', 'http://a'))]
['Ann Lee', 'Q', '张三', None, None]
"""
# One or two words and a colon, at the start of a sentence.
SENTENCE_LABEL = re.compile(r"(?:^|(?<=[.?!] )(?<!\b[DM][Rr]\. ))((?:[DM][Rr]\. )?\w{1,20}(?: \w{1,20})?): ")
"""
>>> SENTENCE_LABEL.findall("Ann: Hi. Dr. Lee: Hello, I said: go.")
['Ann', 'Dr. Lee']
"""
_NAME_WORD = r"[\p{Lu}\p{Lt}\p{Lo}][\p{L}\p{M}\u200c\u200d'’.·・-]*"
_NAME = regex.compile(
    rf"{_NAME_WORD}(?:,? (?:(?:van|von|de[nrl]?|d[aiu]|dos|l[ae]|al|bin) )*{_NAME_WORD}){{0,3}}(?: ?\([^()]+\))?"
)
"""
>>> [bool(_NAME.fullmatch(text)) for text in ('DR. LEE', 'Jan van der Berg', 'Lee, Ann (she/her)', '张三', 'He said')]
[True, True, True, True, False]
"""
_TITLED = re.compile(r"(?i)(?:mrs?|ms|dr|prof)\.? ")
# Words that are spoken, though a colon follows them.
_LEAD_IN = re.compile(
    r"(?i)(?:warning|note|caution|attention|danger|important|remember|reminder|tip|hint|example|for example|update"
    r"|breaking(?: news)?|notice|look|listen|first|second|third|finally|step \w+|chapter \w+|part \w+|achtung|hinweis"
    r"|warnung|remarque|nota|atención|aviso|attenzione|внимание|注意|警告|例如|.*(?:\bsaid|\bsays|\basked|[说說道问問]|表示))"
)
# The most words in a name.
LONGEST_NAME = 5
# If every line begins with a different name, more names than this are probably ids.
_SMALL_CAST = 6


def split_sure_label(text: str) -> tuple[str, str] | None:
    """The speaker and the rest, if the text begins with a label that cannot be speech."""
    found = _SURE_LABEL.match(_with_plain_spaces(text))
    return (next(filter(None, found.groups())), text[found.end() :]) if found else None


def split_possible_label(text: str) -> tuple[str, str] | None:
    """The few words before a colon and the rest, if the text begins so. They may be a label, an id or speech."""
    found = _LABEL.match(_with_plain_spaces(text))
    return (found[1].strip(), text[found.end() :]) if found and len(found[1].split()) <= LONGEST_NAME else None


def _with_plain_spaces(text: str) -> str:
    """Word processors put a no-break space into "Speaker 1". Replacing it keeps every position in the text."""
    return text.replace("\N{NO-BREAK SPACE}", " ")


def is_numbered(name: str) -> bool:
    return bool(re.fullmatch(NUMBERED_SPEAKER, name))


def is_name(name: str) -> bool:
    """Whether this has the shape of a speaker: a numbered label, or capitalized words that are no lead-in or id."""
    return is_numbered(name) or bool(_NAME.fullmatch(name) and not _LEAD_IN.fullmatch(name) and not id_like([name]))


def names_in_paragraphs(lines: list[str]) -> set[str]:
    """The speakers of a dialogue whose turns run on within a line. The first line must begin with a label.

    >>> sorted(names_in_paragraphs(["Ann: Hi. Bob: Hello. Ann: Go. Note: no."]))
    ['Ann', 'Bob']
    """
    if not lines or not SENTENCE_LABEL.match(lines[0]):
        return set()
    counts = Counter(name for line in set(lines) for name in SENTENCE_LABEL.findall(line))
    names = {name for name in counts if is_name(name)}
    recurring = {name for name in names if counts[name] > 1}
    if len(names) == 2 and recurring:
        return names
    return recurring if len(recurring) > 1 else set()


def speakers_among(labelled: list[tuple[str, str]], openings: list[str | None], in_subtitles: bool) -> set[str]:
    """Decides which of the names that stand before colons in a file are speakers.

    `labelled` has each such name with the text after it. `openings` has, for each line or cue, the name that it begins
    with, or None.
    """
    # A sentence that was recorded twice does not count as a second turn.
    headers = [name for name, text in labelled if not text]
    spoken = [name for name, text in set(labelled) if text]
    turns = Counter(name for name in headers + spoken if not _LEAD_IN.fullmatch(name) and not is_audio(name))
    names = set(filter(is_name, turns))
    sure = {name for name in names if is_numbered(name) or _TITLED.match(name)}
    if in_subtitles:  # Subtitles for the deaf name a speaker who is out of sight, in capitals.
        sure |= {name for name, text in labelled if name in names and name.isupper() and not text.isupper()}
    recurring = {name for name, count in turns.items() if count > 1}
    opened = [name for name in openings if name in turns]
    # Every line or cue begins with one of the names.
    if len(opened) == len(openings) and turns.total() > 1:
        take_turns = 3 * len(turns) <= 2 * len(opened) or half_or_more(recurring, turns)
        if recurring and (take_turns or recurring <= names):
            return set(turns)
        if names == set(turns) and (in_subtitles or len(turns) <= _SMALL_CAST):
            return set(turns)
    cast = sure | {name for name in recurring if name in names or (name.islower() and " " not in name)}
    # At least half of the lines or cues begin with one.
    if cast and half_or_more(opened, openings) and (cast & names or len(cast) > 1):
        return cast | names
    # Where turns run over several lines, few lines have a name, but one of the first does.
    starts_named = any(name in names | cast for name in openings[:3])
    alone = names.intersection(headers)
    if starts_named and (len(cast) > 1 or (cast & names and len(names) > 1) or (len(alone) > 1 and openings[0])):
        return cast | alone | {name for name in names if name.isupper() or " " in name or name in openings[:1]}
    return sure | {name for name in cast & names if name.isupper() or (in_subtitles and " " in name)}
