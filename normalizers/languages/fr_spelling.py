"""French spellings: those of 1990, and capitals without their accents."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, product

from asrscore.normalizers.readings import lazy
from asrscore.normalizers.respelling import pairs, respeller, without_foreign_marks
from asrscore.normalizers.rules import END, START, Match, Rule, variants

# The circumflex tells these from other words, as it does the past historic and the imperfect subjunctive.
_DISTINCT = r"(?!(?:dû|[ms]ûrs?|jeûnes?|(?:re)?cr(?:oî[st]|û(?:e?s?|rent|sse))|faîtes?|fûts)$)"
_NO_VERB_ENDING = r"(?:(?<=[ao].)|(?!n?(?:t|mes|tes)$))"
_CIRCUMFLEXES = {
    rf"^{_DISTINCT}([^{marked}]{{0,30}}){marked}{_NO_VERB_ENDING}": rf"\1{plain}" for marked, plain in ("îi", "ûu")
}
"""The circumflex on i and u, which is optional since 1990.

>>> respeller(_CIRCUMFLEXES, {})("coûtait paraît dû sûr fût vînmes")
'coutait parait dû sûr fût vînmes'
"""
# These common words get it back, so that a normalized text looks as its readers expect.
_CIRCUMFLEX = """abîme abîmé abîmer aîné aînée aînés août apparaît apparaître boîte boîtes brûle brûlé brûlée brûlées
    brûler brûlés brûlure brûlures bûche chaîne chaînes connaît connaître coût coûte coûté coûtent coûter coûteuse
    coûteux coûts croûte déchaîné dégoût dîne dîné dîner disparaît disparaître enchaîne enchaîner entraîne entraîné
    entraînée entraînement entraînent entraîner entraîneur flûte fraîche fraîches fraîcheur goût goûter goûts huître
    huîtres île îles îlot maître maîtres maîtresse maîtrise maîtriser naît naître paraît paraître piqûre plaît
    reconnaît reconnaître sûrement sûreté traîne traîner traître voûte
    abîmes affût flûtes gîtes presqu'île"""

_FUTURE = "er(?:a|as|ai|ais|ait|aient|ons|ez|ont|ions|iez)$"
_DOUBLING = {
    "l": "amonc att dét ét chanc cis ensorc ép étinc fic gromm morc mus niv renouv ruiss",
    "t": "briqu cach caqu déchiqu décoll empaqu épouss étiqu feuill hoqu mouch vol",
}
_REFORMED = {
    **{
        f"({'|'.join(stems.split())})è{letter}(?=e(?:s|nt|ments?)?$|{_FUTURE})": rf"\1e{letter}{letter}"
        for letter, stems in _DOUBLING.items()
    },
    **pairs(rf"""
        è(?=(?:[dgr]|ch|g[lnu]|[bcgt]r|qu|(?<=révè)l|(?<=[ilpr]è)t){_FUTURE}):é ^évènement:événement
        règlement(?=[aeé]):réglement sèche(?=r):séche crème(?=ri):créme ^allège(?=ment):allége
        ^allègre(?=ment):allégre ^abrège(?=ment):abrége ^assèche(?=ment):asséche ^cèleri:céleri ^hébète(?=ment):hébéte
        güe(?=s?$):guë güi(?=té):guï ^argü:argu geüre:geure (?<=ass)oir$:eoir
        (?<=ass)eoi(?=r.):oi ^sursoir$:surseoir ^ognon:oignon ^nénufar:nénuphar ^exéma:eczéma ^charriot:chariot
        ^combatti(?=[fv]):combati ^imbécilité:imbécillité ^boursouffl:boursoufl ^persiffl:persifl ^bonhommie:bonhomie
        ^relai$:relais ^joailler:joaillier ^quincailler(?=s?$):quincaillier ^serpillère:serpillière ^corole:corolle
        ^girole:girolle ^interpèl(?=e):interpell ^interpel(?=[aeéio]):interpell ^dentelière:dentellière
        ^lunetier:lunettier ^douçâtre:douceâtre ^levreau:levraut ^révolver:revolver ^referendum:référendum
        ^diésel:diesel ^véto(?=s?$):veto ^sénior:senior ^pizzéria:pizzeria ^media(?=s?$):média
        ^placébo:placebo ^égo$:ego ^artéfact:artefact ^imprésario:impresario ^pédigrée:pedigree ^téquila:tequila
        ^paélia:paella ^blogue(?=s?$):blog ^clef(?=s?$):clé
        ^cuiller(?=s?$):cuillère ^paye(?=ments?$):paie ^gaieté:gaité ^iglou:igloo
        ^cacahouète:cacahuète ^tzigane:tsigane ^yogourt:yoghourt ^acuponct:acupunct ^shampooing:shampoing
    """),
}
"""The other spellings of 1990, and some free variants.

>>> respeller(_REFORMED, {})("cèdera ruissèle aigüe assoir lèvera règlement")
'cédera ruisselle aiguë asseoir lèvera règlement'
"""
unify_spelling = respeller(
    _CIRCUMFLEXES | _REFORMED,
    {word.replace("î", "i").replace("û", "u"): word for word in _CIRCUMFLEX.split()},
    partial(without_foreign_marks, "àâçéèêëîïôùûüÿ"),
)

# A phrase matches however it is spaced, so one entry covers "week end" and "weekend" on either side.
_WELDED = """weekend weekends portemonnaie portefeuille portemanteau porteclé porteclés piquenique piqueniques
    millefeuille millepatte millepattes tirebouchon croquemonsieur chauvesouris autostop basketball baseball volleyball
    handball cowboy cowboys hotdog hotdogs fairplay striptease pingpong tictac pêlemêle entretemps contrepied contrejour
    platebande hautparleur hautparleurs sagefemme passepartout rondpoint potpourri statuquo apriori extraterrestre
    extraterrestres microonde microondes ultraviolet ultraviolets infrarouge"""
VARIANTS = {
    **{word: word for word in _WELDED.split()},
    **dict.fromkeys(("pourcent", "pourcents"), "pour cent"),
    **variants("ok|okay", "t shirt|tee shirt", "t shirts|tee shirts"),
    **variants("aujourd'hui|aujourd hui", "quelqu'un|quelqu un", "presqu'île|presqu île"),
}

_ACCENTS = {"E": "ÉÈÊ", "A": "ÀÂ", "C": "Ç", "O": "Ô", "U": "ÛÙ", "I": "ÎÏ"}
_MAX_ACCENTS = 3
_BARE_WORD = (
    r"E(?:(?:[bcdfgjklmnprstvz]|[bcdfgptv][hlr]|qu)[aeiouyâéèêîô]|o)\p{Ll}{0,20}"
    r"|A(?:g[eé]e?s?|[mn]es?|neries?|pre(?:ment|té)?|[ct]re)|Ca|Ot(?:e[rz]?|ée?s?)"
    r"|(?<!\b\p{L}(?:\.\s?|[ -])|\p{Ll}\s)[AO](?![.'-]|\s\p{L}\b(?!'))"
    r"|(?=[A-Z]{0,20}[AEOU])[A-Z]{2,25}"
)
"""A word whose capitals may lack accents. An E that ends its syllable has one, and a spelled letter has none.

>>> import regex
>>> regex.findall(f"{START}(?:{_BARE_WORD}){END}", "A l'Etat, Elle, ETE, Ca, A-t-il, U.S.A", flags=regex.V1)
['A', 'Etat', 'ETE', 'Ca']
"""


@lazy
def _read_capitals(match: Match) -> Iterator[str]:
    """Yields the word as written, and then with more and more of its capitals accented."""
    word = match[0]
    bare = [index for index, letter in enumerate(word) if letter in _ACCENTS]
    for count in range(_MAX_ACCENTS + 1):
        # Few words have several accents other than on E, and more readings would not be tried.
        for places in combinations([index for index in bare if count < 2 or word[index] == "E"], count):
            choices = (
                _ACCENTS[letter][: 1 if count > 2 else None] if index in places else letter
                for index, letter in enumerate(word)
            )
            yield from map("".join, product(*choices))


BARE_CAPITALS = Rule(rf"{START}(?:{_BARE_WORD}){END}", _read_capitals, rf"\b(?:{_BARE_WORD})\b", example="Etat")
