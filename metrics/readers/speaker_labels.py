"""How a speaker's label differs from spoken words before a colon."""

import re
from collections import Counter

import regex

from asrscore.metrics.readers.ids import id_like, is_audio, most

_SPEAKER = (
    "speaker|spk|spkr|participant|guest|person|sprecher(?:in)?|locuteur|intervenant|hablante|orador|falante|locutor"
    "|parlante|spreker|talare|mówca|konuşmacı|pembicara|người nói|спикер|говорящий|المتحدث|متحدث|דובר|वक्ता|ผู้พูด"
    "|说话人|說話人|发言人|發言人|发言者|讲话人|話者|発言者|スピーカー|화자|발화자|참석자"
)
NUMBERED_SPEAKER = rf"(?i:(?:{_SPEAKER})[ _#-]{{0,2}}(?:\d{{1,3}}|\?)|speaker[ _-](?:[a-z]|unknown)|unknown speaker)"
"""
>>> [is_numbered(name) for name in ('Speaker 1', 'SPEAKER_00', 'speaker B', '说话人2', 'Speakers', 'Step 1')]
[True, True, True, True, False, False]
"""
_NAME_WORD = r"[\p{Lu}\p{Lt}\p{Lo}][\p{L}\p{M}\u200c\u200d'’.·・-]*"
_NAME = regex.compile(
    rf"{_NAME_WORD}(?:,? (?:(?:van|von|de[nrl]?|d[aiu]|dos|l[ae]|al|bin) )*{_NAME_WORD}){{0,3}}(?: ?\([^()]+\))?"
)
"""
>>> [bool(_NAME.fullmatch(text)) for text in ('DR. LEE', 'Jan van der Berg', 'Lee, Ann (she/her)', '张三', 'He said')]
[True, True, True, True, False]
"""
SENTENCE_LABEL = re.compile(r"(?:^|(?<=[.?!] )(?<!\b[DM][Rr]\. ))((?:[DM][Rr]\. )?\w{1,20}(?: \w{1,20})?): ")
"""
>>> SENTENCE_LABEL.findall("Ann: Hi. Dr. Lee: Hello, I said: go.")
['Ann', 'Dr. Lee']
"""
_TITLED = re.compile(r"(?i)(?:mrs?|ms|dr|prof)\.? ")
# Words that lead in what follows them, and are said.
_LEAD_IN = re.compile(
    r"(?i)(?:warning|note|caution|attention|danger|important|remember|reminder|tip|hint|example|for example|update"
    r"|breaking(?: news)?|notice|look|listen|first|second|third|finally|step \w+|chapter \w+|part \w+|achtung|hinweis"
    r"|warnung|remarque|nota|atención|aviso|attenzione|внимание|注意|警告|例如|.*(?:\bsaid|\bsays|\basked|[说說道问問]|表示))"
)
# Where every line has another name, more than these are rather ids.
_SMALL_CAST = 6


def is_numbered(name: str) -> bool:
    return bool(re.fullmatch(NUMBERED_SPEAKER, name))


def is_name(name: str) -> bool:
    return is_numbered(name) or bool(_NAME.fullmatch(name) and not _LEAD_IN.fullmatch(name) and not id_like([name]))


def names_in_paragraphs(lines: list[str]) -> set[str]:
    """The speakers of a dialogue that runs on within its lines, from the first.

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


def speakers(labelled: list[tuple[str, str]], openings: list[str | None], in_subtitles: bool) -> set[str]:
    """The names that are speakers' labels.

    `labelled` has each name with the text after it. `openings` has the name, or None, that opens each line or cue.
    """
    # A sentence that was recorded twice is no second turn.
    headers = [name for name, text in labelled if not text]
    spoken = [name for name, text in set(labelled) if text]
    turns = Counter(name for name in headers + spoken if not _LEAD_IN.fullmatch(name) and not is_audio(name))
    names = set(filter(is_name, turns))
    sure = {name for name in names if is_numbered(name) or _TITLED.match(name)}
    if in_subtitles:  # As subtitles for the deaf name a speaker who is out of sight.
        sure |= {name for name, text in labelled if name in names and name.isupper() and not text.isupper()}
    recurring = {name for name, count in turns.items() if count > 1}
    opened = [name for name in openings if name in turns]
    if len(opened) == len(openings) and turns.total() > 1:
        if recurring and (3 * len(turns) <= 2 * len(opened) or most(recurring, turns) or recurring <= names | sure):
            return set(turns)
        if names | sure == set(turns) and (in_subtitles or len(turns) <= _SMALL_CAST):
            return set(turns)
    cast = sure | {name for name in recurring if name in names or (name.islower() and " " not in name)}
    if cast and most(opened, openings) and (cast & names or len(cast) > 1):
        return cast | names
    # Turns of several lines: a transcript of them names its first speaker at the top.
    starts_named = any(name in names | cast for name in openings[:3])
    alone = names.intersection(headers)
    if starts_named and (len(cast) > 1 or (cast & names and len(names) > 1) or (len(alone) > 1 and openings[0])):
        return cast | alone | {name for name in names if name.isupper() or " " in name or name in openings[:1]}
    return sure | {name for name in cast & names if name.isupper() or (in_subtitles and " " in name)}
