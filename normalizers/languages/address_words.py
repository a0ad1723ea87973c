"""How the parts of web addresses, mail addresses and file names are spoken.

A hyphen may be silent, as it is in any word: "jean-pierre@exemple.fr".
"""

from asrscore.normalizers.readings import say


def _words(marks: dict[str, str], double_slash: str, w: str, www: str) -> dict[str, str]:
    """Adds the readings of "://" and "www". `w` is the letter's name, and `www` has the shorter ways to say three."""
    slashes = [f"{slash} {slash}" for slash in marks["/"].split("|")]
    return {
        **marks,
        "://": "|".join(say(marks[":"], [*slashes, double_slash])),
        "www": "|".join(["www", *(f"{name} {name} {name}" for name in w.split("|")), www]),
    }


ENGLISH = _words(
    {
        ".": "dot|point|period",
        "@": "at|at sign",
        "/": "slash|forward slash|stroke",
        "-": "dash|hyphen||minus",
        "_": "underscore",
        ":": "colon",
        "?": "question mark",
        "=": "equals|equal",
        "&": "and|ampersand",
        "#": "hash|hashtag|pound",
        "+": "plus",
    },
    double_slash="double slash",
    w="double u|double you|dub",
    www="triple w|triple double u",
)
FRENCH = _words(
    {
        ".": "point",
        "@": "arobase|arrobase|arobas|at",
        "/": "slash|barre oblique",
        "-": "tiret|trait d'union||tiret du six",
        "_": "tiret bas|tiret du bas|underscore|tiret du huit",
        ":": "deux points",
        "?": "point d'interrogation",
        "=": "égal|égale",
        "&": "et|esperluette",
        "#": "dièse",
        "+": "plus",
        "fr": "fr|effe erre",
    },
    double_slash="double slash",
    w="double v|double vé",
    www="trois w|triple w|trois double v|trois fois w",
)
GERMAN = _words(
    {
        ".": "punkt|dot",
        "@": "at|ät|klammeraffe|et",
        "/": "slash|schrägstrich",
        "-": "bindestrich|minus||strich",
        "_": "unterstrich|underscore",
        ":": "doppelpunkt",
        "?": "fragezeichen",
        "=": "gleich",
        "&": "und",
        "#": "raute|hashtag",
        "+": "plus",
    },
    double_slash="doppelslash",
    w="we|weh",
    www="dreimal w",
)
SPANISH = _words(
    {
        ".": "punto",
        "@": "arroba",
        "/": "barra|diagonal|slash|barra inclinada",
        "-": "guion|guión||guion medio|guión medio",
        "_": "guion bajo|guión bajo|barra baja",
        ":": "dos puntos",
        "?": "interrogación|signo de interrogación",
        "=": "igual",
        "&": "y|ampersand",
        "#": "almohadilla|numeral",
        "+": "más",
        "http": "http|hache te te pe",
        "https": "https|hache te te pe ese",
        "es": "es|e ese",
        "mx": "mx|eme equis",
        "pdf": "pdf|pe de efe",
    },
    double_slash="doble barra",
    w="uve doble|doble uve|doble u|doble ve",
    www="triple w|triple uve doble|triple doble u|triple doble ve|tres uves dobles",
)
ITALIAN = _words(
    {
        ".": "punto",
        "@": "chiocciola|at|chiocciolina",
        "/": "slash|barra",
        "-": "trattino|meno||trattino alto",
        "_": "underscore|trattino basso",
        ":": "due punti",
        "?": "punto interrogativo",
        "=": "uguale",
        "&": "e|e commerciale",
        "#": "cancelletto",
        "+": "più",
        "http": "http|acca ti ti pi",
        "https": "https|acca ti ti pi esse",
        "it": "it|i ti",
        "pdf": "pdf|pi di effe",
    },
    double_slash="doppio slash",
    w="vu|vi|doppia vu|doppia v|vu doppia",
    www="tripla w|tripla vu",
)
PORTUGUESE = _words(
    {
        ".": "ponto",
        "@": "arroba",
        "/": "barra|slash",
        "-": "hífen|traço||tracinho",
        "_": "underline|underscore|sublinhado|traço baixo",
        ":": "dois pontos",
        "?": "interrogação|ponto de interrogação",
        "=": "igual",
        "&": "e|e comercial",
        "#": "cardinal|jogo da velha|hashtag",
        "+": "mais",
        "http": "http|agá tê tê pê",
        "https": "https|agá tê tê pê esse",
        "br": "br|bê erre",
        "pt": "pt|pê tê",
        "pdf": "pdf|pê dê efe",
    },
    double_slash="barra dupla",
    w="dáblio|dábliu|dâblio|duplo vê",
    www="três dáblios",
)
