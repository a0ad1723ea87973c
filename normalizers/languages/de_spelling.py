"""German spellings from before and after the reform of 1996, and those of Switzerland."""

from asrscore.normalizers.respelling import pairs, respeller, without_foreign_marks
from asrscore.normalizers.rules import variants

VARIANTS = variants(
    *("ok|okay", "circa|zirka", "sodass|so dass", "mithilfe|mit hilfe", "aufgrund|auf grund", "zu hause|zuhause"),
    *("infrage|in frage", "zugunsten|zu gunsten", "zustande|zu stande", "anstelle|an stelle", "geht's|gehts"),
    *("gibt's|gibts", "kennenlernen|kennen lernen", "sogenannte|so genannte", "sogenannten|so genannten"),
)

# With ss these are other words, said with a short vowel.
_KEEP_SHARP_S = {"aß", "buße", "bußen", "floß", "flöße", "maße", "maßen", "rußen", "schoß", "schöße"}
_RULES = pairs(r"""
    (?!^graph(?:en)?$)graph:graf photo:foto (?<!^i)(?<!smart)(?!^phones?$)phon:fon phantas:fantas
    delphin:delfin
    (?<=en)ti(?=ell|al):zi (?<=stan)ti(?=ell):zi (?<=poten)ti(?=er):zi justiti(?=a[br]):justizi
    selbständ:selbstständ yacht:jacht aufwänd(?=ig):aufwend alp(?=tr[aä]um|druck):alb jogurt:joghurt
    schiffahrt:schifffahrt ballett(?=änz|heater|ruppe):ballettt brennessel:brennnessel stoffetz:stofffetz
    stoffolie:stofffolie schritt(?=empo):schrittt stilleg:stillleg stilleben:stillleben schnell(?=ebig|äufer):schnelll
    wett(?=urnen|auchen):wettt rolladen:rollladen rolläden:rollläden kontroll(?=ampe|iste|euchte):kontrolll
    schwimm(?=eister):schwimmm kammolch:kammmolch ^bettuch:betttuch flanellapp:flanelllapp
    ^stengel:stängel ^gemse:gämse ^greuel:gräuel ^behende:behände überschwenglich:überschwänglich
    schneuz:schnäuz quentchen:quäntchen ^rauh(?=$|e[mnrs]?$|reif|faser):rau ^roheit:rohheit ^zäheit:zähheit
    känguruh:känguru numerier:nummerier plazier:platzier ^tip(?=s?$):tipp ^mop$:mopp stukkat:stuckat
    tolpatsch:tollpatsch karamel(?!l):karamell zierat:zierrat ^tunfisch:thunfisch ^panter:panther
    spagetti:spaghetti ^getto:ghetto ketschup:ketchup majonäse:mayonnaise portmonee:portemonnaie ^fassette:facette
    ^katarr$:katarrh ^frisör:friseur ^nugat:nougat ^kusine:cousine ^sketsch:sketch ^myrre:myrrhe
    hämorriden:hämorrhoiden ^schikoree:chicoree ^exposee:expose ^varietee:variete ^kalzium:calcium
    ^club(?=s?$):klub ^kode(?=s?$):code ^codier:kodier ^schi(?=$|fahr|läuf):ski
""")
"""Stems with two spellings. Triple consonants are listed, so that a compound still equals its parts.

>>> respeller(_RULES, {})("photographie essentielle schiffahrt physik")
'fotografie essenzielle schifffahrt physik'
"""


def _in_plain_letters(word: str) -> str:
    return word if word in _KEEP_SHARP_S else without_foreign_marks("äöü", word).replace("ß", "ss")


unify_spelling = respeller(_RULES, {}, _in_plain_letters)
