"""Removes what a machine or a transcriber puts around speech: control tokens, labels, time stamps and markup."""

import re

import regex

from asrscore.normalizers.engine.pipeline import Editor
from asrscore.normalizers.engine.rules import compiled_when_used
from asrscore.normalizers.engine.spans import Replacement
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
    unsure br p div li ul ol h1 h2 h3 h4 speak transcript transcription
"""
_CONTROL = "|".join(_CONTROL_NAMES.split())
_CONTROL_TOKEN = rf"""
    <[|｜][^|｜<>\n]{{1,40}}[|｜]>
  | (?:language\ \w{{2,20}}(?=<asr_text>)|<[a-z]{{3}}>(?=<asr>))  # the language that Qwen and OWSM state first
  | </?(?:{_CONTROL}|{"|".join(_ANGLE_NAMES.split())}|extra_id_\d{{1,3}}|(?-i:[a-z]{{2}}-[A-Z]{{2}}))\ ?/?>
  | \[(?!(?:s|sc|cc|sep|blank|mask)\])(?:{_CONTROL})\] | (?-i:\[(?:SEP|BLANK|MASK)\])  # "walk[s]" is an editor's
  | \[_[a-z]{{2,5}}_\w{{0,5}}\]                                    # whisper.cpp
  | ▁                                                              # SentencePiece's space
"""
"""A token from a model's vocabulary that is no word.

>>> re.findall(_CONTROL_TOKEN, "<|en|><s> it walk[s] <unk> <COMMA> [PAD][_TT_50]", _FLAGS)
['<|en|>', '<s>', '<COMMA>', '[PAD]', '[_TT_50]']
"""

_CLOCK = r"\d{1,3}(?::\d\d){1,2}(?:[.,]\d{1,3})?"
_SECONDS = r"\d{1,5}\.\d{1,3}"
_TIME = rf"(?:{_CLOCK}|{_SECONDS}s?)"
_ARROW = r"\ ?(?:--?>|→)\ ?"
_DASH = r"\ ?[-—~]\ ?"
_TIME_STAMP = rf"""
    [\[<【]\ ?(?:{_CLOCK}(?:{_DASH}{_CLOCK})?|{_SECONDS}s(?:{_DASH}{_SECONDS}s)?)\ ?[\]>】]
  | <{_SECONDS}> | \[\d{{1,5}}\.\d{{2,3}}{_DASH}\d{{1,5}}\.\d{{2,3}}\]
  | [\[(]\ ?{_TIME}{_ARROW}{_TIME}\ ?[\])]
  | [(（](?=00?:|\d\d:\d\d:){_CLOCK}(?:{_DASH}{_CLOCK})?[)）]      # "(9:30)" may well be spoken
  | (?<![\w:]){_CLOCK}\ -->\ {_CLOCK}
"""
"""A time or a range of times that places speech in a recording.

>>> re.findall(_TIME_STAMP, "[00:04] open (9:00-17:00) [0.00s -> 2.40s] (00:12) see [2.5]", _FLAGS)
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

_TIMED_TAG = rf"(?P<tag>[\[(<][^\d\[\]()<>\n]{{2,40}}?),?\ (?:at\ |@\ ?)?{_CLOCK}(?:{_DASH}{_CLOCK})?(?P<end>[\])>])"
"""Bracketed words that end in a time.

>>> re.sub(_TIMED_TAG, r"\\g<tag>\\g<end>", "[inaudible 00:12:41]", flags=_FLAGS)
'[inaudible]'
"""

_FLAGS = re.VERBOSE | re.IGNORECASE | re.MULTILINE
_TOKEN = "|".join((_CONTROL_TOKEN, _TIME_STAMP, _LABEL, _TURN_MARK, _BLOCK_MARKUP))
# A run of tokens is one match with the spaces around it, so that the characters on either side can be seen.
_RUN = rf"\s{{0,4}}(?:(?:{_TOKEN})\s{{0,4}}){{1,500}}"
# Only one token may begin inside a word, which rules out most places in a text at a glance.
_PATTERN = compiled_when_used(
    rf"(?![a-z](?<=[a-z]{{2}})(?!anguage))(?:{_RUN}|(?P<inline>{_INLINE_MARKUP})|{_TIMED_TAG})", _FLAGS
)
_CLUE = re.compile(
    r"""[<>\[(（【*#_▁&:：']  # one set, which `re` scans for quickly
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


def _removals(text: str) -> list[Replacement]:
    if not _CLUE.search(text):  # Most texts have none, and the pattern is slow.
        return []
    edits = (Replacement(*match.span(), _replacement_for(match)) for match in _PATTERN.finditer(text))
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
