"""Removes what a machine or a transcriber puts around speech: control tokens, labels, time stamps and markup."""

import re
from collections.abc import Iterator

import regex

from asrscore.normalizers.engine.pipeline import Editor
from asrscore.normalizers.engine.rules import compiled_when_used
from asrscore.normalizers.engine.spans import Replacement, edited
from asrscore.normalizers.engine.writing import UNSPACED
from asrscore.normalizers.steps.nonspeech import GAP_TAG, SOUND_TAG

# Only listed names go, because brackets also hold speech. "unk" is not one: it stands for a word.
_CONTROL_NAMES = """
    s pad bos eos sos sos/eos eot sot eou eob eol eps epsilon blank blk ctc_blank cls sep mask sc cc asr asr_text
    endoftext startoftranscript notimestamps nospeech start_of_turn end_of_turn speaker_turn speaker_change turn_change
"""
# GigaSpeech's punctuation and garbage, PriMock57's mark around doubtful words, and HTML that parts words.
_ANGLE_NAMES = """
    comma period questionmark exclamationpoint exclamationmark sil music noise other
    unsure br p div li ul ol h1 h2 h3 h4 speak transcript transcription answer
"""
_CONTROL = "|".join(_CONTROL_NAMES.split())
_CONTROL_TOKEN = rf"""
    <[|｜][^|｜<>\n]{{1,40}}[|｜]>
  | (?:language\ \w{{2,20}}(?=<asr_text>)|<[a-z]{{3}}>(?=<asr>))  # the language that Qwen and OWSM state first
  | </?(?:{_CONTROL}|{"|".join(_ANGLE_NAMES.split())}|extra_id_\d{{1,3}}|(?-i:[a-z]{{2}}-[A-Z]{{2}}))\ ?/?>
  | \[(?!(?:s|sc|cc|sep|blank|mask)\])(?:{_CONTROL})\] | (?-i:\[(?:SEP|BLANK|MASK)\])  # "walk[s]" is an editor's
  | <lang(?:uage)?[:=]\ ?[\w-]{{2,20}}>
  | \[_[a-z]{{2,5}}_\w{{0,5}}\]                                    # whisper.cpp
  | ▁+                                                             # SentencePiece's space
"""
"""A token from a model's vocabulary that is no word.

>>> re.findall(_CONTROL_TOKEN, "<|en|><s> it walk[s] <unk> <COMMA> [PAD][_TT_50]", _FLAGS)
['<|en|>', '<s>', '<COMMA>', '[PAD]', '[_TT_50]']
"""

# Ranges and not a property, which would change with the version of Unicode. The gaps are arrows, numbers and signs
# that may be spoken, such as 🔟, 💲, ♂ and ♥.
_PICTOGRAPHS = (
    "⌚⌛⏰-⏳☀-☄☎☔☕☘☝☠☮☯☹-☻♨⚓⚔⚖⚙⚠⚡⚪⚫⚰⚽⚾⛄-⛈⛏-⛔⛩-⛽✂✅✈-✒✔✨❄❌❓-❕❗❣❤⭐"
    "🇦-🇿🌀-💮💰💳-📿🔅-🔘🔥-🙏🚀-🛿🟠-🟫🤌-🧿🩰-\U0001faff"
)
# A sequence may have lost its joiners in `remove_invisibles`.
_EMOJI = rf"[{_PICTOGRAPHS}][\u200d\ufe0f♀♂⚕⚧↔↕➡⬛\U000e0020-\U000e007f]{{0,9}}"
"""A pictograph, with which some models mark an emotion or a sound.

>>> re.sub(_EMOJI, "", "🎼late😡 👍🏽🤷♂ 4♥ → ©")
'late  4♥ → ©'
"""

_CLOCK = r"\d{1,3}(?::\d\d){1,2}(?:[.,]\d{1,3})?"
_SECONDS = r"\d{1,5}\.\d{1,3}"
_TIME = rf"(?:{_CLOCK}|{_SECONDS}s?)"
_ARROW = r"\ ?(?:--?>|→)\ ?"
_DASH = r"\ ?[-—~]\ ?"
_CLOCKS = rf"{_CLOCK}(?:{_DASH}{_CLOCK})?"
# Its form does not tell it from a score or a verse, so it is a stamp only in a stamp's place.
_BRACKETED_TIME = rf"[\[(<（【]\ ?{_CLOCKS}\ ?[\])>）】]"
_OPENING_TIME = rf"^▁*[-*\ \t]{{0,4}}{_BRACKETED_TIME}"
_TIME_STAMP = rf"""
    {_OPENING_TIME} | (?<=[.?!]\ )\[{_CLOCK}\]
  | [\[<【]\ ?(?:(?=0\d|\d{{1,3}}:\d\d[:.,]){_CLOCKS}|{_SECONDS}s(?:{_DASH}{_SECONDS}s)?)\ ?[\]>】]
  | <{_SECONDS}> | \[\d{{1,5}}\.\d{{2,3}}{_DASH}\d{{1,5}}\.\d{{2,3}}\]
  | [\[(]\ ?{_TIME}{_ARROW}{_TIME}\ ?[\])]
  | [(（](?=00:|0:\d\d[:.,]|\d\d:\d\d:){_CLOCKS}[)）]              # "(9:30)" may well be spoken
  | (?<![\w:]){_CLOCK}\ -->\ {_CLOCK}
"""
"""A time or a range of times that places speech in a recording.

>>> re.findall(_TIME_STAMP, "[00:04] open (9:00-17:00) [0.00s -> 2.40s] (00:12) see [2.5] or [3:16]", _FLAGS)
['[00:04]', '[0.00s -> 2.40s]', '(00:12)']
"""

_SPEAKER_WORDS = """
    speaker spk spkr locuteur locutrice intervenant intervenante interlocuteur orateur sprecher sprecherin hablante
    orador oradora locutor locutora interlocutor falante parlante oratore interlocutore spreker спикер говорящий диктор
    konuşmacı người_nói mzungumzaji msemaji 화자 발화자 참석자 वक्ता المتحدث متحدث المتكلم
"""
_SPEAKER_WORD = "|".join(_SPEAKER_WORDS.split()).replace("_", r"\ ")
_UNSPACED_SPEAKER_WORD = r"[说說讲講][话話][人者]|[发發]言[人者]|発?話者|スピーカー|ผู้พูด(?:คนที่)?"
_SPEAKER = rf"""(?:
    (?:{_SPEAKER_WORD})(?:[\ _-]?\#?\d{{1,3}}|[\ _](?-i:[A-Z])(?!\ :))
  | (?:{_UNSPACED_SPEAKER_WORD})\ ?\d{{1,3}}
)"""
_LABEL = rf"""
    [\[(<（【]\ ?(?:{_SPEAKER}|(?:speaker|spk):\ ?\d{{1,3}})(?:\ {_CLOCK})?\ ?[\])>）】][:：]?
  | \[s\d{{1,2}}\]:?
  | (?<![a-zß-ɏа-я0-9])
    (?!(?-i:(?<=[a-zß-ɏа-я]\ )[a-zа-я]{{3,15}}\ ))                 # in lower case inside a sentence, it is spoken
    {_SPEAKER}\*{{0,2}}(?:\ [\[(]?{_CLOCK}[\])]?)?\ ?[:：](?!\d\d)
  | ^{_SPEAKER}(?=\ {_BRACKETED_TIME})
  | (?<!\w)(?:speaker|spk)_\d{{1,3}}(?!\w)
"""
"""A speaker's number or letter that brackets, a colon or an underscore show to be a label.

>>> re.findall(_LABEL, "[S1] Speaker 2 is loud. Sprecher B: ja SPEAKER_00 fix speaker 3: it hums", _FLAGS)
['[S1]', 'Sprecher B:', 'SPEAKER_00']
"""

_TURN_MARK = r"""
    (?<![\w>])(?:>>>?|(?:&gt;){2,3})(?!(?<=\d\ >>)\ \d|(?<=\b\w\ >>)\ \w\b)
"""
"""The captioners' sign for a new speaker, but not "much greater than".

>>> re.sub(_TURN_MARK, "|", ">> Is n >> k? >> Yes, 90 >> 2.", flags=_FLAGS)
'| Is n >> k? | Yes, 90 >> 2.'
"""

_TURN_START = rf"(?:{_BRACKETED_TIME}\ ?)?(?:{_LABEL}|{_TURN_MARK})(?:\*{{0,2}}\ ?{_BRACKETED_TIME})?"

_STYLES = "i|b|u|em|strong|mark|span|font|c"
_BLOCK_MARKUP = rf"""
    ^\ {{0,3}}(?:[>\#](?=\ (?![-.$€£]?\d))|\#{{2,6}}(?=\ ))        # "> 5" and "# 5" are spoken
  | ^'''[a-z]{{0,12}}$                                             # a code fence, after `unify_marks`
  | <v\ [^<>\n]{{1,40}}> | </v>                                    # WebVTT's voice
  | </(?:{_STYLES})><(?:{_STYLES})>
"""
"""Markdown and HTML that stand between words.

>>> re.findall(_BLOCK_MARKUP, "## Notes\\n> Yes, a > b\\n> 5 mg", _FLAGS)
['##', '>']
"""
_INLINE_MARKUP = rf"""
    </?(?:{_STYLES})(?:\.[\w.]{{1,30}}|(?:\ [a-z]{{1,12}}=(?:"[^"<>]{{0,80}}"|[^\s"<>]{{1,20}})){{1,4}})?>
  | (?<![\w*])\*{{2,3}}(?=[^\s*]) | (?<=[^\s*])\*{{2,3}}(?![\w*])
  | (?<=\])\(https?://[^\s()]{{1,300}}\)                           # a link's target
"""
"""Markdown and HTML that may stand inside a word.

>>> re.sub(_INLINE_MARKUP, "", '<font color="red">un</font>told **news** of 2**3', flags=_FLAGS)
'untold news of 2**3'
"""

_TIMED_TAG = rf"(?P<tag>[\[(<][^\d\[\]()<>▁\n]{{2,40}}?),?\ (?:at\ |@\ ?)?{_CLOCKS}(?P<end>[\])>])"
"""Bracketed words that end in a time.

>>> re.sub(_TIMED_TAG, r"\\g<tag>\\g<end>", "[inaudible 00:12:41]", flags=_FLAGS)
'[inaudible]'
"""

_FLAGS = re.VERBOSE | re.IGNORECASE | re.MULTILINE
_TOKEN = "|".join((_TURN_START, _TIME_STAMP, _CONTROL_TOKEN, _EMOJI, _BLOCK_MARKUP))
# A run of tokens is one match with the spaces around it, so that the characters on either side can be seen.
_RUN = rf"\s{{0,4}}(?:(?:{_TOKEN})\s{{0,4}}){{1,500}}"
# Only one token may begin inside a word, which rules out most places in a text at a glance.
_PATTERN = compiled_when_used(
    rf"(?![a-z](?<=[a-z]{{2}})(?!anguage))(?:{_RUN}|(?P<inline>{_INLINE_MARKUP})|{_TIMED_TAG})", _FLAGS
)
_CLUE = re.compile(
    r"""[<>\[(（【*#_▁&:：'⌚-⏳☀-❤⭐🇦-\U0001faff]  # one set, which `re` scans for quickly
    (?<![a-z]:)
    (?!(?<=')(?!''))
    (?!(?<=[(（])(?![^()]{0,50}(?:\d|[A-Z]\ ?[)）])))""",
    re.VERBOSE,
)
"""A quick test for a character that some token has.

>>> _CLUE.findall("Note: I'm (still) Speaker 1: <s>")
[':', '<', '>']
"""
_AFTER_UNSPACED = regex.compile(rf"(?<=[{UNSPACED}]\p{{P}}{{0,3}})")
_BEFORE_UNSPACED = regex.compile(rf"\p{{P}}{{0,3}}[{UNSPACED}]")

_REASONING_TAG = re.compile(r"[<\[◁](?P<closes>/?)(?:seed:)?(?:think|thinking|thought|reasoning)[>\]▷]", re.IGNORECASE)
_TAG = compiled_when_used(
    rf"""<(?P<closes>/?)(?!(?:{_STYLES}|unk)\b)(?P<name>[a-z][\w-]{{0,30}})(?:[:=][\w"-]{{1,30}})?
    (?P<attributes>(?:\ [\w:-]{{1,30}}=(?:"[^"<>]{{0,200}}"|'[^'<>]{{0,200}}'|[^\s"'<>]{{1,80}})){{0,9}})\ ?/?>""",
    _FLAGS,
)
_ANY_TIME = compiled_when_used(rf"(?P<opens>{_OPENING_TIME})|{_BRACKETED_TIME}", _FLAGS)
_Span = tuple[int, int]


def _reasoning(text: str) -> Iterator[_Span]:
    """Yields a model's blocks of reasoning. A chat template may have opened the first.

    A block that is never closed stays, with its tag, since nothing tells where a transcript would begin.

    >>> list(_reasoning("hm</think>yes<think>so</think>no<think>and"))
    [(0, 10), (13, 30)]
    """
    start: int | None = None
    for index, tag in enumerate(_REASONING_TAG.finditer(text)):
        if not tag["closes"]:
            start = tag.start()
        elif start is not None or index == 0:
            yield start or 0, tag.end()
            start = None


def _tags_around_speech(text: str) -> Iterator[_Span]:
    """Yields the tags that close, are closed or have attributes. Other angle brackets may hold speech or a gap."""
    tags = list(_TAG.finditer(text)) if "<" in text else []
    closed = {tag["name"].lower() for tag in tags if tag["closes"]}
    return (tag.span() for tag in tags if tag["attributes"] or tag["name"].lower() in closed)


def _later_stamps(text: str) -> Iterator[_Span]:
    """Yields the times that are written like an earlier one at the start of a line, which shows them to be stamps."""
    shapes = set()
    for time in _ANY_TIME.finditer(text):
        shape = re.sub(r"\d", "0", time[0].lstrip("▁-* \t"))
        if time["opens"]:
            shapes |= {shape, shape.replace("0", "00", 1)}
        elif shape in shapes:
            yield time.span()


def _masked(text: str) -> str:
    """Writes a plain token over each character that only the rest of the text shows to be no speech."""
    for find in (_reasoning, _tags_around_speech, _later_stamps):
        if spans := list(find(text)):
            text = edited(text, [Replacement(start, end, "▁" * (end - start)) for start, end in spans])
    return text


def _removals(text: str) -> list[Replacement]:
    if not _CLUE.search(text):  # Most texts have none, and the pattern is slow.
        return []
    edits = (Replacement(*match.span(), _replacement_for(match)) for match in _PATTERN.finditer(_masked(text)))
    return [edit for edit in edits if edit.new != text[edit.start : edit.end]]


def _replacement_for(match: re.Match[str]) -> str:
    if match["tag"]:
        return _without_time(match)
    if match["inline"]:
        return ""
    text = match.string
    if _AFTER_UNSPACED.match(text, match.start()) and _BEFORE_UNSPACED.match(text, match.end()):
        return ""
    return " "


def _without_time(match: re.Match[str]) -> str:
    """Only a tag loses its time: that of "(leaving at 10:30)" is spoken."""
    tag = match["tag"] + match["end"]
    return tag if GAP_TAG.fullmatch(tag) or SOUND_TAG.fullmatch(tag) else match[0]


REMOVE_MACHINE_TOKENS = Editor("remove_machine_tokens", _removals)
