"""The English spellings and contractions that a table cannot list. The others are in en.toml."""

import unicodedata
from collections.abc import Iterable

from asrscore.normalizers.respelling import pairs, word_respeller
from asrscore.normalizers.rules import END, START, Match, Rule, any_of


def _family(british: str, american: str, stems: str, endings: str, prefixes: str = "") -> dict[str, str]:
    return {
        f"{prefix}{stem}{british}{ending}": f"{prefix}{stem}{american}{ending}"
        for prefix in ["", *prefixes.split()]
        for stem in stems.split()
        for ending in endings.split("|")
    }


# Stems are listed, since a bare suffix rule would merge "timbre" and "timber", or "filled" and "filed".
_RE = """calib cent centilit centimet decilit epicent fib kilomet lit lust meag met micromet millilit millimet mit
    nanomet och sab scept sepulch somb spect theat amphitheat decimet femtolit goit kilolit microlit nit philt reconnoit
    saltpet tit accout"""
_DOUBLED_L = """bevel cancel channel chisel counsel dial dishevel duel enamel equal fuel funnel grovel initial jewel
    label level libel marshal marvel model panel pedal pencil quarrel ravel revel rival shovel shrivel signal spiral
    swivel total towel travel tunnel barrel carol cudgel devil drivel embowel empanel gambol gravel imperil kennel
    laurel medal parcel pummel snivel snorkel squirrel stencil tassel trammel trial weasel cavil yodel"""
_WORDS = {
    **_family("re", "er", _RE, "|s|'s"),
    **_family("r", "er", _RE, "ed|ing"),
    **_family("l", "", _DOUBLED_L, "ed|ing|er|ers|er's", "dis mis re un"),
    **_family("ce", "se", "defen licen offen preten", "|s|d|less", "un"),
    **_family("eable", "able", "blam lik liv lov mov nam rat sal shak siz us", "", "im re un"),
}

_IZE_ENDING = "(?:e[sd]?|ers?|ing(?:ly)?|abl[ey]|ation(?:s|al|ally)?)(?:'s)?$"
# In these "ise" is no suffix.
_ALWAYS_ISE = """vert chast chem dem prem prom pr surm unr onr franch merchand parad treat pract expert prec conc inc
    exc xerc cumc desp ^den ^cer trell ^pen ^mant ^val rysal"""
_NOT_ALWAYS_ISE = "".join(f"(?<!{stem}is)" for stem in _ALWAYS_ISE.split())
_ISE = rf"(?<=\w\w[b-df-hj-np-tx-z])is(?={_IZE_ENDING}){_NOT_ALWAYS_ISE}"
"""The British form of the suffix -ize.

>>> list(map(word_respeller({_ISE: "iz"}, {}), ["anonymisation", "surprised", "advertising"]))
['anonymization', 'surprised', 'advertising']
"""

# Without their accents these are other words, which are said otherwise.
_NOUNS_OR_VERBS = ["résumé", "résumés", "resumé", "resumés", "exposé", "exposés"]
_OTHER_WORDS = "rosé rosés pâté pâtés paté lamé saké maté curé curés chargé piqué divorcé glacé pavé moré olé"
_KEEP_ACCENTS = frozenset([*_NOUNS_OR_VERBS, *_OTHER_WORDS.split()])
_PLAIN_LETTERS = {
    **dict.fromkeys(range(0x300, 0x370), ""),
    **str.maketrans(pairs("æ:ae œ:oe ø:o ł:l đ:d ı:i ß:ss")),
}


def _without_accents(word: str) -> str:
    """Takes the accents off a word in Latin letters. In other scripts a mark may make another letter."""
    if word.isascii() or word in _KEEP_ACCENTS:
        return word
    plain = unicodedata.normalize("NFD", word).translate(_PLAIN_LETTERS)
    return plain if plain and plain.isascii() else word


respell_by_stem = word_respeller({_ISE: "iz"}, _WORDS, _without_accents)

# After a determiner, "resume" can only be the noun.
ACCENTED_NOUN = Rule(
    rf"(?<=\b(?i:an?|the|my|your|his|her|our|their)\s)(?i:{any_of(_NOUNS_OR_VERBS)}){END}",
    lambda match: [match[0], match[0].lower().replace("é", "e")],
    "[éÉ](?<=(?i:sumé|posé))",
    example="my résumé",
)

_COUNTS = """one two three four five six seven eight nine ten eleven twelve teen twenty thirty forty fifty sixty seventy
    eighty ninety hundred thousand zero half few several many square cubic per"""
_NO_COUNT_BEFORE = "".join(rf"(?<!{count} )(?<!{count}[,.?] )" for count in (r"\d", *_COUNTS.split()))
_OF_SIZE = r"(?:wide|long|thick|deep|across|apart|in (?:diameter|size|length)|(?:filter|pore|particle|layer)s?)\b"
_NO_HUM_BEFORE = r"(?<!\bmm )(?<!\bmm[,.?] )(?<!\bmmm )(?<!\bmmm[,.?] )"
# Not the halves of "um hum", "mm hmm" and "mm mm".
UNIT_FILLERS = (
    rf"(?!(?<=\d )um(?:\.(?!\.)|$| {_OF_SIZE}))um+(?! hum\b)",
    rf"(?=mm){_NO_HUM_BEFORE}(?:mmm+|(?<![/:$]){_NO_COUNT_BEFORE}mm(?!/| ?hg\b))(?![,.?]? (?:hm+|mm+)\b)",
)
"""The sounds of hesitation that are also units.

>>> from asrscore.normalizers.nonspeech import filler_pattern
>>> filler_pattern(UNIT_FILLERS).findall("Mm, five mm or 6 mm wide, hmm, yes, mm hmm")
['Mm']
"""

_VERBS = {"ll": ["will"], "ve": ["have"], "d": ["would", "had"]}


def _read_contraction(match: Match) -> list[str]:
    noun, verb = match["noun"], match["verb"].lower()
    # Verse writes "pierc'd". A name or a short noun would become another word: "Tim'd", "car'd".
    past = [noun + "ed"] if verb == "d" and len(noun) > 3 and noun.islower() else []
    return [match[0], *(f"{noun} {full}" for full in _VERBS.get(verb, ())), *past]


def noun_contraction(contractions: Iterable[str]) -> Rule:
    """Builds the rule for a contracted verb. The words of `contractions` are left out, to keep them on the fast path.

    >>> [match[0] for match in noun_contraction(["i'd"]).matches("I'd say Ann'll come")]
    ["Ann'll"]
    """
    listed = any_of(sorted({word.split("'")[0] for word in contractions}))
    after_noun = rf"['’](?<!\b(?i:{listed})['’])(?i:ll|ve|d)\b"
    pattern = rf"{START}(?<!')(?P<noun>\p{{L}}{{2,30}}+)(?={after_noun}).(?P<verb>\p{{L}}{{1,2}})(?!')"
    return Rule(pattern, _read_contraction, after_noun, example="the bus'll wait")
