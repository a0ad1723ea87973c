"""Spanish spellings: those that the Academies dropped in 2010, and those that they allow side by side."""

from functools import partial

from asrscore.normalizers.respelling import pairs, respeller, without_foreign_marks
from asrscore.normalizers.rules import END, START, Rule, variants

# Words of one syllable and demonstratives. Not "sí", "él" and the like, whose accent makes another word.
_DROPPED_ACCENT = """guión truhán ión sión prión muón pión fié fió fiáis crié crió criáis guié guió guiáis lié lió liáis
    rió riáis frió huí huís fluí fluís fué fuí dió vió ó éste ésta éstos éstas ése ésa ésos ésas aquél aquélla aquéllos
    aquéllas"""
_RULES = pairs(r"""
    ^sic(?=o[adflmpst]|ó[dlmpt]):psic ^siqu(?=iatr|iátr|ic):psiqu ^síquic:psíquic ^soriasis:psoriasis ^pseud:seud
    ^obscur:oscur subs(?=tan|tit|tra|cri):sus ^setiembre:septiembre ^sétim:séptim (?<=[snr]cri)pt(?=[oa]s?$):t
    ^trans(?=lad|luc|lúc|noch|pas|tor|cend|fond):tras ^tras(?=atl|curr|curs|fer|fier|form|gre|mis|mit|par|port):trans
    ^post(?=[bcdfglmnp]|oper|elect):pos íac(?=[oa]s?$):iac ^período:periodo ^olimpíada:olimpiada ^alvéolo:alveolo
    ^video(?=s?$):vídeo ^futbol$:fútbol ^beisbol$:béisbol ^chofer$:chófer ^coctel$:cóctel ^ícono:icono ^elite:élite
    ^mejic(?=an):mexic ^kios[ck]o:quiosco ^bikini:biquini ^folklor:folclor ^folklór:folclór
    ^eskimal:esquimal ^iraq$:irak ^qatar(?=í):catar ^quórum:cuórum ^zinc$:cinc ^zebra:cebra ^harmon(?=[ií]):armon
    ^yerba:hierba ^yedra:hiedra ^mnemo:nemo ^rembols:reembols ^remplaz:reemplaz ^remplac:reemplac
    ^sobreesd:sobresd ^pakist:paquist ^cebiche:ceviche ^piyama:pijama ^jóquey:hockey ^antii:anti
""")
"""Stems with two spellings.

>>> respeller(_RULES, {})("sicólogo obscuro cardíaco postguerra sicario postre")
'psicólogo oscuro cardiaco posguerra sicario postre'
"""
unify_spelling = respeller(
    _RULES,
    {word: word.translate(str.maketrans("áéíó", "aeio")) for word in _DROPPED_ACCENT.split()},
    partial(without_foreign_marks, "áéíóúüñ"),
)

# A form matches however it is spaced, so one reading covers "expresidente" too.
DETACHED_PREFIX = Rule(
    rf"{START}(?i:ex|vice|anti) \p{{L}}{{4,30}}+{END}",
    lambda match: [match[0]],
    r"\b(?i:ex|vice|anti)\b",
    example="ex ministra",
)

VARIANTS = {
    "porciento": "por ciento",
    **variants("ok|okay|okey", "solo|sólo", "méxico|méjico", "whisky|güisqui", "yodo|iodo", "catar|qatar"),
    **variants("enseguida|en seguida", "enfrente|en frente", "deprisa|de prisa", "aprisa|a prisa"),
}
