"""Finds the predictions in which a chat model answers its prompt: it opens with a preamble, or it refuses.

Nothing is removed, because nothing marks where such words end. They count as errors, and a note says so.
"""

import re
from collections.abc import Sequence
from functools import cache

# The patterns are for lower-case text.
_AUDIO = r"(?:(?:provided|given|attached) )?(?:audio|recording|clip|speech|voice message)(?: (?:clip|file|recording))?"
_QUOTES = r"""(?: the following| as follows)?(?: ?:|,? ["“‘'])"""
_SAYS = "(?:says|said|states|reads|is saying)"
_CANNOT = (
    "(?: can['’]?t| cannot| can not| could not| couldn['’]t| won['’]t be able to"
    "|(?:['’]m| am| was) (?:unable|not able) to| (?:don['’]t|do not) have the (?:ability|capability) to)"
)
_PREAMBLES = (
    r"(?:here['’]s|here is|here are|below is|the following is|this is) (?:[\w-]{1,20} ){1,4}transcri(?:pt|bed)",
    r"here(?:['’]s| is| are) (?:what|the (?:text|words|content))[^.:\n]{0,40}(?:audio|recording|sa(?:id|ys):|heard?:)",
    rf"th(?:e|is) (?:\w{{1,12}} )?(?:content|text|words|transcript(?:ion)?|speech) (?:\w{{1,12}} )?(?:of|in|from|for) "
    rf"(?:th(?:e|is)|your) {_AUDIO}(?: you provided)? (?:is|are|reads|says)\b",
    rf"the (?:transcript(?:ion)?|(?:transcribed|spoken) (?:text|words|content)) (?:is|are|reads){_QUOTES}",
    rf"th(?:e|is) {_AUDIO} (?:{_SAYS}|contains|transcribes (?:to|as)){_QUOTES}",
    rf"th(?:e|is) audio(?: clip| file)? (?:{_SAYS}|contains the following)\b",
    rf"(?:in th(?:e|is) {_AUDIO}, )?the (?:speaker|person|voice|man|woman) (?:in the {_AUDIO} )?{_SAYS}"
    r"""(?: ?:|(?<=speaker says),? ["“‘'])""",
    rf"in th(?:e|is) {_AUDIO}, (?:the|a) \w{{1,12}} {_SAYS}",
    r"(?:audio |verbatim )?(?:transcript(?:ion)?|transcribed (?:text|audio))\*{0,2} ?:",
    r"i(?: can|['’]ll| will|(?:['’]d| would) be (?:happy|glad) to|['’]ve| have) (?:help (?:you )?)?transcribe",
    r"(?:voici|hier ist|aquí (?:está|tienes?)|esta es|aqui está|segue|ecco|hier is|oto|berikut(?: adalah)?) "
    r"(?:\w{1,12} ){0,2}tra(?:ns|s)[ck]r[iy][pçz]",
    r"(?:transkript(?:ion)?|transcripción|transcrição|trascrizione|транскрипция|расшифровка) ?:",
    r"(?:l['’]audio di(?:t|ce)|el audio dice|o áudio diz|(?:das audio|die aufnahme) (?:sagt|lautet)) ?:",
    r"вот (?:\w{1,12} )?(?:расшифровка|транскрип)",
    r"(?:以下|下面|这|這)是.{0,12}(?:转录|轉錄|转写|轉寫|听写)",
    r"(?:这段|這段|该)?(?:音频|音頻|录音|錄音|语音)[中里]?(?:的(?:原始|文字|文本)?(?:内容|內容|文本)|[说說]的)(?:是|为|為|如下)",
    r"(?:以下|こちら)[はが].{0,12}(?:文字起こし|書き起こし)",
    r"다음은 .{0,20}(?:전사|받아쓴|받아쓰기)",
)
_REFUSALS = (
    rf"i{_CANNOT} (?:\w{{1,12}} )?(?:transcribe|provide (?:\w{{1,12}} ){{1,2}}transcript)",
    rf"i{_CANNOT} (?:\w{{1,12}} )?(?:process|listen to|hear|access|play|understand) (?:\w{{1,12}} ){{0,3}}audio",
    rf"i{_CANNOT} (?:help|assist|comply)(?: you)? with (?:that|this)(?: request|\.?$)",
    rf"i{_CANNOT} fulfill? (?:that|this|your) request",
    r"i (?:don['’]t|do not|didn['’]t|did not) (?:see|hear|receive|have access to) (?:an |any |the )?audio",
    r"(?:as|i['’]m|i am) (?:just )?an? (?:ai(?:[,.]| (?:language |text )?(?:model|assistant)| and\b| i\b)"
    r"|(?:large )?language model|text-based)",
    r"(?:please|(?:could|can) you(?: please)?) (?:provide|upload|share|attach) (?:the|an|your) audio",
    r"(?:it (?:seems|looks|appears) (?:like |that )?)?(?:there(?:['’]s| is| was) )?no (?:\w{1,12} )?(?:audio|speech) "
    rf"(?:\w{{1,12}} ){{0,2}}(?:attached|provided|detected|to transcribe|in th(?:e|is) {_AUDIO})",
    rf"th(?:e|is) {_AUDIO} (?:(?:is|(?:appears|seems) to be) (?:silent|empty)|(?:contains no|does not contain any) sp)",
    r"(?:je ne (?:peux|suis) pas|no puedo|não (?:posso|consigo)|non (?:posso|riesco a)|ich kann|ik kan) "
    r"(?:\w{1,14} ){0,4}tra(?:ns|s)[ck]r[ie][rbv]",
    r"(?:en tant qu['’]ia|als ki|como (?:una? |uma? )?(?:ia|modelo de l[ei]ngua[jg]em?)|как (?:ии|языковая модель))\b",
    r"я не могу (?:расшифровать|транскрибировать|(?:прослушать|обработать) аудио)",
    r"我(?:无法|無法|不能).{0,8}(?:转录|轉錄|转写|音频|音頻)|作[为為](?:一[个個])? ?(?:ai|人工智能)",
    r"(?:この)?音声.{0,12}(?:文字起こし|書き起こ).{0,8}できません",
)
_COURTESY = (
    "sure(?: thing)?|certainly|of course|okay|ok|absolutely|alright|yes|got it|no problem|i['’]m (?:sorry|afraid)"
    "|i am sorry|sorry|i apologi[sz]e|apologies|unfortunately|but|bien sûr|(?:je suis )?désolée?|mais|gerne?|natürlich"
    "|(?:es )?tut mir leid|aber|claro|por supuesto|lo siento|pero|desculpe|mas|certo|mi dispiace|ma|конечно|извините"
    "|к сожалению|но|好的|当然|當然|很?抱歉|对不起|はい|申し訳ありませんが|네"
)
_OPENING = 160  # characters


@cache
def _reply_pattern() -> re.Pattern[str]:
    replies = "|".join((*_PREAMBLES, *_REFUSALS))
    return re.compile(rf"\W{{0,6}}(?:(?:{_COURTESY})\W{{1,3}}){{0,3}}(?P<reply>{replies})")


def opening_reply(text: str) -> str:
    """The words with which a text opens like a chat model's reply, in lower case. Most texts have none."""
    found = _reply_pattern().match(text.rpartition("</think>")[2][:_OPENING].lower())
    return found["reply"] if found else ""


def chat_reply_rows(references: Sequence[str], predictions: Sequence[str]) -> list[int]:
    """The positions of the predictions that open like a chat model's reply, where the reference does not.

    >>> chat_reply_rows(["go", "go", "the audio says go"], ["Go.", "The audio says: go", "The audio says: go"])
    [1]
    """
    replies = enumerate(map(opening_reply, predictions))
    return [row for row, reply in replies if reply and not _was_spoken(reply, references[row])]


def _was_spoken(reply: str, reference: str) -> bool:
    return _letters(reply) in _letters(reference[: 2 * _OPENING].lower()) or bool(opening_reply(reference))


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def chat_reply_note(share: str) -> str:
    return (
        f"In {share} rows the prediction looks like a chat model's preamble or refusal, such as "
        '"Here is the transcription:". Those words count as errors. Change the prompt, or cut them before scoring.'
    )
