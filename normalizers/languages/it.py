"""Italian."""

import re
from collections.abc import Iterable, Iterator

from asrscore.normalizers.abbreviation_rules import after_number, dotted
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages import address_words
from asrscore.normalizers.languages import western_numbers as western
from asrscore.normalizers.languages.western_words import regular, table, unit_table
from asrscore.normalizers.numbers.calendar import month_name, year_words
from asrscore.normalizers.numbers.grammar import Currency, Date, Numbers
from asrscore.normalizers.numbers.libraries import from_cldr
from asrscore.normalizers.readings import either, lazy, restyled, say
from asrscore.normalizers.respelling import respeller
from asrscore.normalizers.rules import END, START, Rule, variants

# Not num2words, which gives "centodicotto".
_library = from_cldr("it", "numbering")
_POINT = "virgola|punto"
_FIRST_TEN = "prim second terz quart quint sest settim ottav non decim"


@lazy
def _masculine(number: int) -> Iterator[str]:
    # Only at the end of a compound does "tre" take an accent.
    styles = [re.sub(r"\Btre\b", "tré", words.replace("tré", "tre")) for words in _library(number)]
    for size, name in ((10**9, "miliardi"), (10**6, "milioni")):
        count, rest = divmod(number, size)
        if 1000 <= count < 10**6:  # "tremila miliardi"
            styles += say(_masculine(count), name, say("e", _library(rest)) if rest else "")
    yield from restyled(
        styles,
        (r"(mili\w+) (?:e )?", r"\1 e "),
        (r"(mili\w+) (?:e )?(?!.* mili)", r"\1 e "),
        (" e ", " "),
        ("tré", "tre"),
        ("uno(?=mila| mili)", "un"),
        (r"(?<=\w)un(?=mila| mili)", "uno"),
        ("centott", "centoott"),
        ("centoun", "centun"),
        (r"(mille|mila)(?=\w)", r"\1 e "),
        (r"^cento(?=(?:uno|due|tr[eé]|quattro|cinque|sei|sette|nove|dieci)$)", "cento e "),
    )


def _cardinal(number: int) -> Iterable[str]:
    return either(_masculine(number), _before_one(number, "un"), _before_one(number, "una"))


@lazy
def _before_one(number: int, one: str) -> Iterator[str]:
    """Yields the readings that end in "uno", with `one` in place of that ending."""
    return (words.removesuffix("uno") + one for words in _masculine(number) if words.endswith("uno"))


def _before_noun(number: int) -> Iterable[str]:
    return ["un"] if number == 1 else western.with_preposition(_masculine(number), number, "di|d")


def _ordinal_for(number: int, suffix: str) -> Iterable[str]:
    """Makes the ordinal from the cardinal, because CLDR gives "unmilasimo" for 10,000."""
    if number <= 10:
        return [_FIRST_TEN.split()[number - 1] + suffix[-1]] if number else []
    stems = []
    for words in _masculine(number):
        stem = re.sub("mila$", "mille", words.removeprefix("un ").replace(" ", "").replace("tré", "tre"))
        stem = stem if stem.endswith(("tre", "sei")) else stem[:-1]
        stems.append(f"{stem}esim".replace("diecesim", "decim"))
    return [stem + suffix[-1] for stem in stems]


def _ordinal(number: int) -> Iterable[str]:
    return either(_ordinal_for(number, "o"), _ordinal_for(number, "a"))


@lazy
def _fraction(numerator: int, denominator: int) -> Iterator[str]:
    ending = "o" if numerator == 1 else "i"
    if (numerator, denominator) == (1, 2):
        yield from ("mezzo", "mezza", "mezz", "metà")
    if denominator > 1:
        yield from say(
            _before_noun(numerator), f"mezz{ending}" if denominator == 2 else _ordinal_for(denominator, ending)
        )
    yield from say(_cardinal(numerator), "su|fratto|barra", _masculine(denominator))


def _decimal(whole: int, digits: str) -> Iterable[str]:
    if digits == "5":
        return say(say(_cardinal(whole), "e") if whole else "", "mezzo|mezza")
    return western.decimals_in_pairs(_cardinal, _POINT, whole, digits)


def _hour(hour: int) -> Iterable[str]:
    named = {0: "mezzanotte", 12: "mezzogiorno", 24: "mezzanotte"}.get(hour, ())
    return either("una" if hour == 1 else (), _masculine(hour), named)


@lazy
def _clock(hour: int, minute: int) -> Iterator[str]:
    named = {1: "un minuto", 15: "un quarto", 30: "mezza|mezzo", 45: "tre quarti"}.get(minute, ())
    minutes = either(say(_masculine(minute), "|minuti"), say("zero", _masculine(minute)) if minute < 10 else ())
    past = either(say("e|", minutes), say("e", named)) if minute else "|in punto|zero zero|e zero zero"
    period = "|del pomeriggio|di pomeriggio|di sera" if 12 < hour < 24 else ""
    yield from say(_hour(hour), past)
    if period:
        yield from say(_hour(hour - 12), past, period)
    if minute > 30:
        left = either(_masculine(60 - minute), "un quarto" if minute == 45 else ())
        yield from say(either(_hour(hour % 24 + 1), _hour(hour % 12 + 1)), "meno", left, period)


@lazy
def _date(date: Date) -> Iterator[str]:
    if date.day and date.month_first:
        return
    month, year = month_name(NUMBERS, date), year_words(NUMBERS, date)
    if date.day is None:
        yield from say(month, year)
        return
    day = "primo|uno" if date.day == 1 else _masculine(date.day)
    yield from say(day, month, year)


def _plural(noun: str) -> str:
    return noun[:-1] + {"o": "i", "a": "e", "e": "i"}[noun[-1]]


_NOUNS = {
    **regular(
        _plural,
        """
        m: metro, km: chilometro|kilometro, dm: decimetro, cm: centimetro, mm: millimetro, µm: micrometro,
        nm: nanometro, ft: piede, lb: libbra, t: tonnellata, hg: etto, g: grammo, kg: chilogrammo|chilo|kilogrammo,
        mg: milligrammo, µg: microgrammo, l: litro, hl: ettolitro, dl: decilitro, cl: centilitro, ml: millilitro,
        °: grado, h: ora, min: minuto, s: secondo, sec: secondo, ms: millisecondo, q: quintale, d: giorno,
        gg: giorno, kWh: chilowattora, kcal: chilocaloria, CV: cavallo
        """,
    ),
    **table("""
        V: volt, kV: chilovolt|kilovolt, dB: decibel, oz: oncia/once, ‰: per mille, W: watt, kW: chilowatt|kilowatt,
        MW: megawatt, mW: milliwatt, GW: gigawatt, Hz: hertz, kHz: chilohertz|kilohertz, MHz: megahertz,
        GHz: gigahertz, %: per cento, KB: kilobyte, MB: megabyte|mega, GB: gigabyte|giga, TB: terabyte|tera
    """),
    "°C": "grado celsius/gradi celsius|grado centigrado/gradi centigradi|grado/gradi",
    "°F": "grado fahrenheit/gradi fahrenheit",
    # More often the verb: "nel 2010 ha vinto".
    "ha": "ha|ettaro/ettari",
    "mph": "miglio orario/miglia orarie|miglio all'ora/miglia all'ora|miglio per ora/miglia per ora",
    "km/h": "chilometro orario/chilometri orari|chilometro all'ora/chilometri all'ora|chilometri per ora",
    "Mbps": "megabit al secondo|megabit per secondo",
    "rpm": "giro al minuto/giri al minuto",
}
_UNITS = unit_table(
    _NOUNS,
    square="{} quadrato/{} quadrati|{} quadro/{} quadri",
    cubic="{} cubo/{} cubi|{} cubico/{} cubici",
)
_CENTS = "centesimo/centesimi|cent"
_MONTHS = (
    *("gennaio|gen", "febbraio|feb", "marzo|mar", "aprile|apr", "maggio|mag", "giugno|giu.", "luglio|lug"),
    *("agosto|ago.", "settembre|set.|sett.", "ottobre|ott", "novembre|nov", "dicembre|dic"),
)
_ERAS = {"a c": "avanti cristo", "d c": "dopo cristo"}

NUMBERS = Numbers(
    cardinal=_cardinal,
    ordinal=_ordinal,
    before_noun=_before_noun,
    decimal_mark=",",
    point=_POINT,
    decimal=_decimal,
    minus="meno",
    plus="più",
    to="a|al|e",
    scales={
        **{word: f"{word} di|{word} d|{word}" for word in ("milione", "milioni", "miliardo", "miliardi")},
        **dict.fromkeys(("mila", "k"), "mila"),
        **dict.fromkeys(("mln", "M"), "milioni di|milione di|milioni"),
        "mld": "miliardi di|miliardo di|miliardi",
    },
    fraction=_fraction,
    fraction_joiner="e|",
    fraction_of="di|d",
    per="al|all|allo|alla|per|a",
    and_a_half="e mezzo|e mezza",
    units=_UNITS | {"mq": _UNITS["m²"], "kmq": _UNITS["km²"], "mc": _UNITS["m³"]},
    currencies={
        **dict.fromkeys(("€", "EUR"), Currency("euro", _CENTS)),
        **dict.fromkeys(("US$", "USD"), Currency("dollaro/dollari|dollaro americano/dollari americani", _CENTS)),
        **dict.fromkeys(("£", "GBP"), Currency("sterlina/sterline", "penny/pence")),
        "$": Currency("dollaro/dollari", _CENTS),
        "CHF": Currency("franco svizzero/franchi svizzeri|franco/franchi", _CENTS),
        "₤": Currency("lira/lire"),
        "¥": Currency("yen|yuan"),
        "₩": Currency("won"),
        "₹": Currency("rupia/rupie"),
    },
    cents_joiner="e|",
    clock=_clock,
    clock_mark=r":|(?<=\b(?:ore|alle|dalle|delle|le)\s\d\d?)\.|(?<=\bore\s\d\d?),",
    months=_MONTHS,
    date=_date,
    roman=lambda number: either(_ordinal(number), _masculine(number)),
    roman_neighbours=(
        "articolo atto benedetto canto capitolo carlo elisabetta emanuele enrico federico giovanni leone luigi "
        "napoleone paolo pio secolo titolo tomo umberto volume"
    ),
    rules=(
        western.ordinal_rule(_ordinal_for, r"[°ºªᵒᵃoa]|esim[oaie]", _cardinal, _NOUNS["°"], False),
        western.short_month_rule(_MONTHS, r"\d[º°]\s", example="1° ott"),
        western.score_rule(_cardinal, "a"),
        after_number({"x": "x|per", "×": "per"}),
        Rule(western.NUMBER_SIGN, lambda _: "numero", example="n° 5"),
        # Here too, or "14 d.C." would be fourteen days.
        dotted(_ERAS),
        Rule(
            rf"{western.ON_ITS_OWN}(?P<tens>[2-9]0|100)(?=\sanni{END})",
            lambda match: restyled(_library(int(match["tens"])), (".$", "")),  # "vent'anni"
            r"0\sanni",
            example="20 anni",
        ),
    ),
    libraries=("unicode-rbnf",),
)

_PARTS = (
    "uno?|due|tr[eé]|quattro|cinque|sei|sette|otto|nove|dieci|(?:un|do|tre|quattor|quin|se)dici|dicias|dician|dici|"
    "venti?|(?:tre|quara|cinqua|sessa|setta|otta|nova)nta?"
)
_ELISION = re.compile(r"(?<=\w)'(?=\w)")
# Keyboards without accents write "E'" for "È". After an opening quote it may be a closing one.
_TYPED_ACCENTS = table("""
    e: è, gia: già, piu: più, puo: può, cosi: così, pero: però, cio: ciò, cioe: cioè, perche: perché,
    poiche: poiché, citta: città, sara: sarà, si: sì
""")
_TYPED_ACCENT = re.compile(rf"\b({'|'.join(_TYPED_ACCENTS)})'(?!\w)", re.IGNORECASE)
_OPENING_QUOTE = re.compile(r"(?<!\w)'[^\W\d]")


def _unify_script(text: str) -> str:
    """Restores the accents that were typed as apostrophes, unless the text has a quotation in single quotes.

    >>> _unify_script("e' gia' qui"), _unify_script("dice 'si'")
    ('è già qui', "dice 'si'")
    """
    if "'" not in text or _OPENING_QUOTE.search(text):
        return text
    return _TYPED_ACCENT.sub(lambda word: _TYPED_ACCENTS.get(word[1].lower(), word[0]), text)


LANGUAGE = Language(
    "it",
    version=2,
    numbers=NUMBERS,
    address_words=address_words.ITALIAN,
    # Not a plain "eh", which can mean yes.
    fillers=("e+hm+", "uhm+", "um+", "ee+h+", "ehh+", "hm+", "mmm+"),
    symbols={"&": "e", "%": "per cento", "@": "chiocciola", "+": "più", "=": "uguale|uguale a"},
    cased_rules=(
        dotted(
            {
                **_ERAS,
                **table("""
                    sig ra: signora, sig na: signorina, dott ssa: dottoressa, dr ssa: dottoressa,
                    prof ssa: professoressa, p es: per esempio, p zza: piazza, p za: piazza, c so: corso, v le: viale,
                    f lli: fratelli, s p a: spa|società per azioni, on: onorevole, sen: senatore|senatrice,
                    arch: architetto, rag: ragioniere, art: articolo, cap: capitolo, vol: volume, tel: telefono,
                    es: esempio, dip: dipartimento, sec: secolo, fig: figura, mons: monsignor|monsignore, egr: egregio,
                    gent: gentile, prov: provincia, univ: università, ca: circa
                """),
            }
        ),
        Rule(
            rf"{START}(?<!\.)S\.(?=\s\p{{Lu}}\p{{Ll}})", lambda _: "s|san|santa|santo|sant", r"S\.", example="S. Marco"
        ),
        western.spelled_compound_rule(_PARTS, "cento?|mille|mila", example="duemilaventi"),
    ),
    # With the elided words, so that "l a" is never "la".
    one_letter_words="acdeilmnostv",
    unify_script=_unify_script,
    split_elisions=lambda text: _ELISION.sub(" ", text) if "'" in text else text,
    # The wrong accent, which makes no other word.
    unify_spelling=respeller({"^(affin|ben|fin|non|per|poi|pur|sic)chè$": r"\1ché"}, {}),
    abbreviations=table("""
        sig: signor|signore, sigg: signori, dott: dottor|dottore, dr: dottor|dottore,
        prof: professor|professore|professoressa, avv: avvocato, ing: ingegner|ingegnere, geom: geometra,
        pag: pagina, pagg: pagine, ecc: eccetera, etc: eccetera, mln: milioni|milione, mld: miliardi|miliardo,
        cfr: confronta, vs: contro|versus
    """),
    spelling_variants={
        "percento": "per cento",
        **variants("ok|okay", "obiettivo|obbiettivo", "soprattutto|sopratutto"),
    },
)
