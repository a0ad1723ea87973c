"""TalkBank's CHAT, as in CHILDES and CallHome. What was said is scored, and the codes around it are not.

pylangacq finds the utterances, but neither of its readings is the speech. Its tokens lack repeats and fillers, and
have corrections in place of what was said. Its audible text keeps events and terminators, and has `ptit` for `p(e)tit`.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from asrscore.errors import import_extra
from asrscore.metrics.corpus.seconds import plain_seconds
from asrscore.metrics.corpus.transcript import Row, Segment, Transcript
from asrscore.metrics.readers.segments import mended_times, whole_file_row
from asrscore.metrics.readers.source import Source

_HEADERS = re.compile(r"\s*(?:@.*\n+)*?@(?:UTF8|Begin)[ \t]*\n")
# A header, a dependent tier, an utterance, or the rest of one of those.
_LINE = re.compile(r"@|%[^\s:]+:|\*[^\s:]+:|\s|$")
# A bullet links the words before it to the audio, in milliseconds. Old ones begin with the file's name.
_BULLET = re.compile(r'[\x15•](?:%\w+:"[^"]*"_)?(\d+)_(\d+)-?[\x15•]')
# Copying the text can take away a bullet's control characters.
_BARE_BULLET = re.compile(r"(?m)(?<=[ \t])(\d+_\d+)[ \t]*$")
# Codes in square brackets but for a count of repeats, comments, pauses, and the stuttered start of a word.
_NOT_SAID = re.compile(r"\[(?!x \d\d?\])[^\[\]]*\]|\x15[^\x15]*\x15|\(\([^()]*\)\)|\([\d:.]+\)|↫[^↫]*↫")
_OVERLAP = re.compile(r"[⌈⌉⌊⌋]\d?")
# Outside Greek, these two letters mark a laugh and a yawn.
_GREEK_MARK, _GREEK = re.compile("[ἩΫ]"), re.compile("[Α-Ωά-αεηιουωό-ώ]")
# [x 3] says that the word or the <group> before it was said three times.
_TOKEN = re.compile(r"\[x (?P<count>\d\d?)\]|[^\s<>\[\]]+|\S")
_MOST_REPEATS = 99
# Terminators and linkers, events, the ends of long events, breaths, and words that were omitted.
_NO_WORD = re.compile(r"\+|&[={}]|\W*∙|0+(?![\d.,])")
_INTERPOSED = re.compile(r"&\*([^:]+):")
# What follows says the kind of word or its part of speech, as in b@l and hole$n.
_SUFFIX = re.compile(r"@|\$(?=[a-z])")
# Marks of length, stress, pitch, voice and overlap. Parentheses hold the sounds of a word that were slurred over.
_MARKS = str.maketrans("+_", "  ", '():^ˈˌ#"“”‹›≠↑↓⇗↗→↘⇘∞≈≋≡∆∇⁎⁇°◉▁▔☺♋∬∮§↻∾⤆⤇∙')
_PUNCTUATION = " .?!,;。？！，、"
_GAPS = ("xxx", "yyy", "www", "xx", "yy")


def is_chat(source: Source) -> bool:
    return bool(_HEADERS.match(source.text[:2000]))


def read_chat(source: Source) -> list[Row]:
    _check_lines(source)
    parse = import_extra("pylangacq", "chat").CHAT.from_strs
    text = _BARE_BULLET.sub("\x15\\1\x15", source.text)
    try:
        chat = parse([text], parallel=False, strict=False, mor_tier=None, gra_tier=None)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # Its parser is in Rust, whose panics are no Exception.
        raise source.error("it cannot be read as CHAT. Look for a square bracket without its partner.") from None
    source.note("Its words were scored as said, with repeats and fillers. Codes and dependent tiers were left out.")
    utterances = [(own.participant, own.annotated) for own in chat.utterances() if own.participant]
    source.check_size(sum(len(text) * _MOST_REPEATS for _, text in utterances if "[x " in text))
    segments = (segment for speaker, text in utterances for segment in _segments(source, speaker, text))
    return [whole_file_row(source, Transcript.of(segments))]


def _check_lines(source: Source) -> None:
    """pylangacq passes over a line that it cannot read, or joins it to the one before."""
    begun = ended = False
    for number, line in enumerate(source.each_line(), 1):
        if not _LINE.match(line):
            cause = f"{line!r:.40} is no line of CHAT. Begin it with @, *CODE: or %code:, or with a tab if it goes on."
            raise source.error(cause, f"line {number}")
        if begun and line.strip() == "@Begin":
            raise source.error("a second transcript begins. Save each in a file of its own.", f"line {number}")
        begun |= line.strip() == "@Begin"
        ended |= line.strip() == "@End"
    if not source.text.strip():
        raise source.error("it is empty, as a failed export leaves it. Save it again from CLAN.")
    if not ended:
        source.warn("It has no @End, so it may be cut short.")


def _segments(source: Source, speaker: str, utterance: str) -> Iterator[Segment]:
    """Gives one segment, or several that share the time if another speaker puts in a word, as in &*MOT:mhm."""
    words = [word for token in _tokens(source, utterance) if (word := _word(token, speaker))]
    times = [plain_seconds(time) / 1000 for bullet in _BULLET.findall(utterance) for time in bullet]
    start, end = mended_times(source, times[0], times[-1], f"utterance {utterance!r:.40}") if times else (None, None)

    def time_after(count: int) -> float | None:
        return None if start is None or end is None else round(start + (end - start) * count / len(words), 3)

    done = 0
    for own_speaker, group in groupby(words, itemgetter(0)):
        texts = [text for _, text in group]
        yield Segment(" ".join(texts), own_speaker, time_after(done), time_after(done + len(texts)))
        done += len(texts)


def _tokens(source: Source, utterance: str) -> list[str]:
    """The tokens outside codes, with their repeats written out."""
    text = _NOT_SAID.sub(lambda code: "" if code[0].startswith("↫") else " ", _BULLET.sub(" ", utterance))
    text = _OVERLAP.sub("", text if _GREEK.search(text) else _GREEK_MARK.sub("", text))
    tokens: list[str] = []
    group_starts = []
    start = size = 0
    for token in _TOKEN.finditer(text):
        if token["count"]:
            size += len(" ".join(tokens[start:])) * int(token["count"])
            if size > _MOST_REPEATS * len(text):
                raise source.error(f"the repeats in {utterance!r:.80} multiply too far. Write them out.")
            tokens[start:] *= int(token["count"])
        elif token[0] in "[]":
            raise source.error(f"a code in square brackets is open or out of place in {utterance!r:.80}. Mend it.")
        elif token[0] == "<":
            group_starts.append(len(tokens))
        elif token[0] != ">":
            start = len(tokens)
            tokens.append(token[0])
        elif group_starts:
            start = group_starts.pop()
    return tokens


def _word(token: str, speaker: str) -> tuple[str, str] | None:
    """Who said it and how it is spelled, if the token was said.

    >>> [_word(token, "CHI")[1] for token in ("&-um", "&+fr", "(be)cause", "ice+cream", "no:@s:fra", "xxx")]
    ['um', 'fr-', 'because', 'ice cream', 'no', '[unintelligible]']
    >>> _word("&*MOT:mhm", "CHI"), _word("&=laughs", "CHI"), _word("0is", "CHI"), _word("+...", "CHI")
    (('MOT', 'mhm'), None, None, None)
    """
    if interposed := _INTERPOSED.match(token):
        speaker, token = interposed[1], token[interposed.end() :]
    form = _SUFFIX.split(token)[0].lstrip("&+-~").translate(_MARKS).strip(_PUNCTUATION)
    if _NO_WORD.match(token) or not re.search(r"[\w%$€£]", form):
        return None
    if form in _GAPS:
        return speaker, "[unintelligible]"
    return speaker, f"{form.rstrip('-')}-" if token.startswith("&+") else form
