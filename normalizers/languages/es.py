"""Spanish, of Spain and the Americas."""

import re
from collections.abc import Iterable, Iterator

from asrscore.normalizers.abbreviation_rules import after_number, before_number, dotted
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages import address_words, es_spelling
from asrscore.normalizers.languages import western_numbers as western
from asrscore.normalizers.languages.western_words import ACCENTED_CAPITAL, regular, table, unit_table
from asrscore.normalizers.numbers.calendar import month_name, year_words
from asrscore.normalizers.numbers.grammar import Currency, Date, Numbers
from asrscore.normalizers.numbers.libraries import from_num2words
from asrscore.normalizers.readings import either, lazy, restyled, say
from asrscore.normalizers.rules import END, Rule

_library = from_num2words("es")
_POINT = "coma|punto|con"
_PLACES = (
    "primero segundo tercero cuarto quinto sexto séptimo|sétimo octavo noveno|nono",
    "décimo vigésimo trigésimo cuadragésimo quincuagésimo sexagésimo septuagésimo octogésimo nonagésimo",
    "centésimo ducentésimo tricentésimo cuadringentésimo quingentésimo sexcentésimo septingentésimo "
    "octingentésimo noningentésimo",
)
# For "treintaidós", which is as right as "treinta y dos".
_STRESSED = {"un": "ún", "dos": "dós", "tres": "trés", "seis": "séis"}
_UNSTRESSED = str.maketrans("éóú", "eou", " ")


def _shortened(words: str) -> str:
    return re.sub(r"uno\b", "un", words).replace("veintiun", "veintiún")


def _masculine(number: int) -> list[str]:
    """Spells a number in the masculine, and corrects num2words, which gives "cuarenta y uno mil"."""
    return [re.sub(r"\w*uno(?= )", lambda one: _shortened(one[0]), words) for words in _library(number)]


def _feminine(number: int) -> list[str]:
    # What counts millions stays masculine.
    return [re.sub(r"(?<=ient)o(?=s(?!.*ll[oó]n))|(?<=un)o$", "a", words) for words in _masculine(number)]


@lazy
def _cardinal(number: int) -> Iterable[str]:
    return restyled(
        [*_masculine(number), *_feminine(number), *map(_shortened, _masculine(number))],
        (r"[uú]n(?= mil\b(?!.*ll[oó]n))", "una"),
        (r"(?<=nta) y (?=\w)(un\b|dos|tres|seis)?", lambda one: "i" + _STRESSED.get(one[1], "")),
    )


def _before_noun(number: int) -> Iterable[str]:
    return western.with_preposition([*map(_shortened, _masculine(number))], number, "de")


def _as_one_word(number: int) -> str:
    return _shortened("".join(_masculine(number))).replace(" y ", "i").translate(_UNSTRESSED)


@lazy
def _masculine_ordinal(number: int) -> Iterator[str]:
    for size, name in ((10**12, "billonésimo"), (10**6, "millonésimo"), (1000, "milésimo")):
        count, rest = divmod(number, size)
        if count:
            multiplier = _as_one_word(count) if count > 1 else ""
            yield from say(multiplier + name, _masculine_ordinal(rest) if rest else "")
            return
    if not number:
        return
    apart = western.latin_ordinal(number, _PLACES)
    joined = [re.sub(r"(?<!cent)é(s?[ic]+mo) (?=\w+$)", r"e\1", words).replace("oo", "o") for words in apart]
    yield from {11: ["undécimo"], 12: ["duodécimo"]}.get(number, [])
    yield from either(joined, apart) if number < 30 else either(apart, joined)


def _ordinal_for(number: int, suffix: str) -> Iterable[str]:
    masculine = list(_masculine_ordinal(number))
    short = [words[:-1] for words in masculine if words.endswith(("primero", "tercero"))]
    if suffix.endswith("r"):
        return short
    ending = suffix[-2:] if suffix.endswith("s") else suffix[-1]
    return [re.sub(r"o\b", ending, words) for words in masculine] + (short if ending == "o" else [])


def _ordinal(number: int) -> Iterable[str]:
    return either(_ordinal_for(number, "o"), _ordinal_for(number, "a"))


@lazy
def _fraction(numerator: int, denominator: int) -> Iterator[str]:
    plural = "" if numerator == 1 else "s"
    in_avo = (
        restyled([_as_one_word(denominator).removesuffix("a") + "avo"], ("ntai", "nti")) if denominator > 10 else ()
    )
    ordinals = {1: [], 2: ["medio"], 3: ["tercio"]}.get(denominator, _masculine_ordinal(denominator))
    parts = list(either(in_avo, ordinals) if denominator % 100 else either(ordinals, in_avo))
    if (numerator, denominator) == (1, 2):
        yield from ("medio", "media", "la mitad")
    yield from say(_before_noun(numerator), [part + plural for part in parts])
    if denominator > 2:
        feminine = [re.sub(r"o\b", f"a{plural}", part.replace("tercio", "tercero")) for part in parts]
        noun = f"parte{plural}|" if denominator % 10 == 0 else f"parte{plural}"  # "una décima" needs no noun.
        yield from say(_feminine(numerator), feminine, noun)
    yield from say(_cardinal(numerator), "sobre|entre|de|partido por", _masculine(denominator))


def _decimal(whole: int, digits: str) -> Iterable[str]:
    if digits == "5":
        return say(say(_cardinal(whole), "y") if whole else "", "medio|media")
    return western.decimals_in_pairs(_cardinal, _POINT, whole, digits)


@lazy
def _clock(hour: int, minute: int) -> Iterator[str]:
    stated, on_dial = _feminine(hour), _feminine(hour % 12 or 12)
    hours = "hora" if hour == 1 else "horas"
    period = "|de la tarde|de la noche" if 12 < hour < 24 else ""
    if not minute:
        yield from say(stated, f"|{hours}|en punto|cero cero|cero cero horas")
        yield from say(on_dial, "|en punto", period)
        yield from {0: ["medianoche"], 12: ["mediodía"], 24: ["medianoche"]}.get(hour, [])
        return
    minutes = either(_masculine(minute), say(_before_noun(minute), "minuto" if minute == 1 else "minutos"))
    named = {15: "y cuarto", 30: "y media"}.get(minute, ())
    past = either(say("y||con", minutes), say("cero", _masculine(minute)) if minute < 10 else (), named)
    yield from either(say(stated, f"|{hours}", past), say(stated, past, "horas"), say(on_dial, past, period))
    if minute > 30:
        left, following = either(_masculine(60 - minute), "cuarto|un cuarto" if minute == 45 else ()), hour % 12 + 1
        yield from say(_feminine(following), "menos", left, period)
        yield from say(left, "para la" if following == 1 else "para las", _feminine(following))


@lazy
def _date(date: Date) -> Iterator[str]:
    month = month_name(NUMBERS, date)
    year = "" if date.year is None else say("de|del|", year_words(NUMBERS, date))
    if date.day is None:
        yield from say(month, year)
        return
    day = either(_masculine(date.day), "primero" if date.day == 1 else ())
    if date.month_first:
        yield from say(month, day, year)
    yield from say(day, "de|", month, year)
    if date.month_first is None:
        yield from say(day, "del", _masculine(date.month), year)


def _roman(number: int) -> Iterable[str]:
    if number <= 10:
        return either(_ordinal(number), _masculine(number))
    return either(_masculine(number), _ordinal(number))


_NOUNS = {
    **regular(
        lambda noun: noun + "s",
        """
        m: metro, km: kilómetro, dm: decímetro, cm: centímetro, mm: milímetro, µm: micrómetro|micra, nm: nanómetro,
        ft: pie, yd: yarda, oz: onza, lb: libra, g: gramo, kg: kilogramo|kilo, mg: miligramo, µg: microgramo,
        t: tonelada, l: litro, hl: hectolitro, dl: decilitro, cl: centilitro, ml: mililitro, h: hora, hs: hora,
        hrs: hora, min: minuto, s: segundo, seg: segundo, ms: milisegundo, V: voltio, kV: kilovoltio,
        dB: decibelio, kcal: kilocaloría, W: vatio|watt, kW: kilovatio|kilowatt, MW: megavatio, mW: milivatio,
        GW: gigavatio, Hz: hercio, kHz: kilohercio, MHz: megahercio, GHz: gigahercio, CV: caballo, KB: kilobyte,
        MB: megabyte|mega, GB: gigabyte|giga, TB: terabyte|tera, °: grado
        """,
    ),
    "%": "por ciento|por cien",
    "‰": "por mil",
    "°C": "grado celsius/grados celsius|grado centígrado/grados centígrados|grado/grados",
    "°F": "grado fahrenheit/grados fahrenheit",
    # More often the verb: "en 2010 ha ganado".
    "ha": "ha|hectárea/hectáreas",
    "km/h": "|".join(f"kilómetro {per}/kilómetros {per}" for per in ("por hora", "hora", "a la hora")),
    "mph": "milla por hora/millas por hora",
    "kWh": "kilovatio hora/kilovatios hora",
    "Mbps": "megabit por segundo/megabits por segundo",
    "rpm": "revolución por minuto/revoluciones por minuto",
}
_CENTS = "centavo/centavos|céntimo/céntimos"
_DOLLARS = "dólar estadounidense/dólares estadounidenses|dólar americano/dólares americanos|dólar/dólares"
_MONTHS = (
    *("enero|ene", "febrero|feb", "marzo|mar.", "abril|abr", "mayo|may", "junio|jun", "julio|jul", "agosto|ago"),
    *("septiembre|sep|sept", "octubre|oct", "noviembre|nov", "diciembre|dic"),
)
_SCALES = {"millón": "millones", "millardo": "millardos", "billón": "billones", "trillón": "trillones"}

NUMBERS = Numbers(
    cardinal=_cardinal,
    ordinal=_ordinal,
    before_noun=_before_noun,
    decimal_mark=",",
    point=_POINT,
    decimal=_decimal,
    minus="menos",
    plus="más",
    to="a|al|hasta|y",
    scales={
        **{word: f"{word} de|{word}" for word in (*_SCALES, *_SCALES.values(), "mil millones")},
        **dict.fromkeys(("mil", "k"), "mil"),
        "M": "millones de|millón de|millones",
    },
    fraction=_fraction,
    fraction_joiner="y|con|",
    fraction_of="de",
    and_a_half="y medio|y media",
    units=unit_table(
        _NOUNS,
        square="{} cuadrado/{} cuadrados",
        cubic="{} cúbico/{} cúbicos",
    ),
    per="por|al|a la|el",
    currencies={
        **dict.fromkeys(("€", "EUR"), Currency("euro/euros", "céntimo/céntimos|centavo/centavos")),
        **dict.fromkeys(("US$", "U$S", "USD"), Currency(_DOLLARS, _CENTS)),
        **dict.fromkeys(("MX$", "MXN"), Currency("peso mexicano/pesos mexicanos|peso/pesos", _CENTS)),
        **dict.fromkeys(("£", "GBP"), Currency("libra/libras|libra esterlina/libras esterlinas", "penique/peniques")),
        "$": Currency("dólar/dólares|peso/pesos", _CENTS),
        "R$": Currency("real/reales", _CENTS),
        "S/": Currency("sol/soles", _CENTS),
        "CHF": Currency("franco suizo/francos suizos|franco/francos", _CENTS),
        "kr": Currency("corona/coronas", "øre"),
        "¥": Currency("yen/yenes|yuan/yuanes", "sen"),
        "₩": Currency("won/wones", "chon/chones"),
        "₹": Currency("rupia/rupias", "paisa/paisas"),
    },
    cents_joiner="con|y|",
    clock=_clock,
    clock_mark=r":|\.(?=\d\d\s?(?:h|hs|hrs|[ap]\.?\s?m)\b)|(?<=\blas?\s\d\d?)\.",
    clock_suffix=r"\s?(?:horas|hrs|hs|h)",
    months=_MONTHS,
    date=_date,
    roman=_roman,
    roman_neighbours=(
        "acto alfonso artículo benedicto capítulo carlos enrique felipe fernando francisco isabel jorge juan león "
        "luis napoleón pablo pío siglo siglos título tomo volumen"
    ),
    rules=(
        western.ordinal_rule(
            _ordinal_for, r"°|[ºªᵒᵃ][sˢ]?|ᵉʳ|e?r|(?:[dmnrtv]|er|av)?[oa]s?", _cardinal, _NOUNS["°"], True
        ),
        western.first_of_month_rule(_MONTHS, "uno|primero"),
        western.short_month_rule(_MONTHS, r"\d\.?[º°]?\sde\s", example="1.º de oct"),
        western.score_rule(_cardinal, "a"),
        before_number({"p": "p|página if dotted", "pp": "páginas"}),
        after_number({"x": "x|por", "×": "por"}),
        Rule(western.NUMBER_SIGN, lambda _: "número", example="n.º 5"),
        Rule(
            rf"(?<=\d\s?)(?i:a\.\s?m|am){END}",
            lambda _: "am|de la mañana|de la madrugada",
            r"(?i)a\.?\s?m\b",
            example="9 a. m.",
        ),
        Rule(
            rf"(?<=\d\s?)(?i:p\.\s?m|pm){END}",
            lambda _: "pm|de la tarde|de la noche",
            r"(?i)p\.?\s?m\b",
            example="9 p. m.",
        ),
    ),
    libraries=("num2words",),
)


LANGUAGE = Language(
    "es",
    version=2,
    numbers=NUMBERS,
    address_words=address_words.SPANISH,
    fillers=("e+h+", "eh?m+", "hm+", "mmm+", "uh?m+"),
    symbols={"&": "y", "%": "por ciento", "@": "arroba", "+": "más", "=": "igual|igual a|es igual a"},
    cased_rules=(
        ACCENTED_CAPITAL,
        dotted(
            table("""
                a c: antes de cristo, d c: después de cristo, p ej: por ejemplo, s a: sa|sociedad anónima,
                art: artículo, cap: capítulo, vol: volumen, tel: teléfono, av: avenida, gral: general,
                ing: ingeniero|ingeniera, lic: licenciado|licenciada, ej: ejemplo
            """)
        ),
        es_spelling.DETACHED_PREFIX,
    ),
    one_letter_words="aeouy",
    unify_spelling=es_spelling.unify_spelling,
    abbreviations={
        **table("""
            sr: señor, sra: señora, srta: señorita, sres: señores, sras: señoras, dr: doctor, dra: doctora,
            prof: profesor|profesora, profa: profesora, dña: doña, ud: usted, vd: usted, uds: ustedes, vds: ustedes,
            sto: santo, sta: santa, avda: avenida, dpto: departamento, depto: departamento, cía: compañía, pág: página,
            págs: páginas, núm: número, aprox: aproximadamente, etc: etcétera, a de c: antes de cristo,
            d de c: después de cristo, vs: versus|contra
        """),
        **dict.fromkeys(("ee uu", "eeuu"), "estados unidos|eeuu"),
    },
    spelling_variants=es_spelling.VARIANTS,
)
