"""Portuguese. Brazil's readings come first, and Portugal's are right too."""

import re
from collections.abc import Iterable, Iterator

from asrscore.normalizers.abbreviation_rules import after_number, before_number, dotted
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages import address_words, pt_spelling
from asrscore.normalizers.languages import western_numbers as western
from asrscore.normalizers.languages.western_words import ACCENTED_CAPITAL, regular, table, unit_table
from asrscore.normalizers.numbers.calendar import month_name, year_words
from asrscore.normalizers.numbers.grammar import Currency, Date, Numbers
from asrscore.normalizers.numbers.libraries import from_all, from_num2words
from asrscore.normalizers.readings import either, lazy, restyled, say
from asrscore.normalizers.rules import Rule

# 10**9 is "um bilhão" in Brazil and "mil milhões" in Portugal.
_library = from_all(from_num2words("pt_BR"), from_num2words("pt"))
_POINT = "vírgula|ponto"
_PLACES = (
    "primeiro segundo terceiro quarto quinto sexto sétimo oitavo nono",
    "décimo vigésimo trigésimo quadragésimo quinquagésimo sexagésimo septuagésimo|setuagésimo octogésimo nonagésimo",
    "centésimo ducentésimo trecentésimo|tricentésimo quadringentésimo quingentésimo sexcentésimo|seiscentésimo "
    "septingentésimo|setingentésimo octingentésimo noningentésimo|nongentésimo",
)


def _masculine(number: int) -> Iterable[str]:
    """Spells a number in the masculine, with and without "e" between the groups of a long number."""
    return restyled(
        _library(number),
        ("catorze", "quatorze"),
        (r"^(?!.*trilh)(?:um bilhão|(.*)bilhões)", r"\1mil milhões"),
        (r"\bmil (?!e |milh)", "mil e "),
        *((rf"({scale}lh?i?(?:ão|ões)) (?:e )?", r"\1 e ") for scale in ("tri", "bi", "mi")),
        (r"(ão|ões) e ", r"\1 "),
        (r"^mil\b(?! milh)", "um mil"),
    )


def _to_feminine(words: str) -> str:
    # What counts millions stays masculine.
    return re.sub(
        r"(?:\bum|dois|entos)\b(?!.*(?:ão|ões))(?<!^um(?= mil))",
        lambda word: {"um": "uma", "dois": "duas", "entos": "entas"}[word[0]],
        words,
    )


@lazy
def _feminine(number: int) -> Iterable[str]:
    return map(_to_feminine, _masculine(number))


def _cardinal(number: int) -> Iterable[str]:
    return either(_masculine(number), _feminine(number))


def _with_meia(number: int) -> Iterable[str]:
    """Adds the Brazilian reading of a 6 among other digits as "meia". On its own, that word means a half."""
    if number < 100 or "6" not in str(number):
        return ()
    return either(_masculine(number), say(*("meia" if digit == "6" else _library(int(digit)) for digit in str(number))))


@lazy
def _masculine_ordinal(number: int) -> Iterator[str]:
    for size, name in ((10**12, "trilionésimo"), (10**9, "bilionésimo"), (10**6, "milionésimo"), (1000, "milésimo")):
        count, rest = divmod(number, size)
        if count:
            times = either(_masculine_ordinal(count), _library(count)) if count > 1 else ""
            yield from say(times, name, _masculine_ordinal(rest) if rest else "")
            return
    if number:
        yield from western.latin_ordinal(number, _PLACES)
    yield from {11: ["undécimo"], 12: ["duodécimo"]}.get(number, [])


def _ordinal_for(number: int, suffix: str) -> Iterable[str]:
    return [re.sub(r"(?:(?<=[mrdv])|(?<=[rx]t)|(?<=int)|(?<=non))o\b", suffix, w) for w in _masculine_ordinal(number)]


def _ordinal(number: int) -> Iterable[str]:
    return either(_ordinal_for(number, "o"), _ordinal_for(number, "a"))


@lazy
def _fraction(numerator: int, denominator: int) -> Iterator[str]:
    ordinals = {1: [], 2: ["meio"], 3: ["terço"]}.get(denominator, _masculine_ordinal(denominator))
    plural = "" if numerator == 1 else "s"
    named = [part + plural for part in ordinals if " " not in part]
    in_avos = say(_masculine(denominator), "avos") if denominator > 10 else ()
    if (numerator, denominator) == (1, 2):
        yield from ("meio", "meia", "metade")
    yield from say(_masculine(numerator), either(in_avos, named) if denominator % 100 else either(named, in_avos))
    yield from say(_cardinal(numerator), "sobre|de|barra", _masculine(denominator))


def _decimal(whole: int, digits: str) -> Iterable[str]:
    if digits == "5":
        return say(say(_cardinal(whole), "e") if whole else "", "meio|meia")
    return western.decimals_in_pairs(_cardinal, _POINT, whole, digits)


def _hour(hour: int) -> Iterable[str]:
    named = {0: "meia noite", 12: "meio dia", 24: "meia noite"}.get(hour, ())
    return either(say(_feminine(hour), "horas|" if hour > 1 else "hora|horas|"), named)


@lazy
def _clock(hour: int, minute: int) -> Iterator[str]:
    named = {15: "um quarto", 30: "meia"}.get(minute, ())
    minutes = either(say(_masculine(minute), "|minutos" if minute > 1 else "|minuto"), named)
    past = say("e", minutes) if minute else "|em ponto"
    period = "|da tarde|da noite" if 12 < hour < 24 else ""
    if minute:
        yield from say(_feminine(hour), past)
    yield from say(_hour(hour), past)
    if period:
        yield from say(_hour(hour % 12), past, period)
    if minute > 30:
        left = either(_masculine(60 - minute), "um quarto" if minute == 45 else ())
        following = _hour(0 if hour == 23 else hour % 12 + 1)
        yield from either(say(left, "para as|para a|para o|pras|pra", following), say(following, "menos", left))


@lazy
def _date(date: Date) -> Iterator[str]:
    month = month_name(NUMBERS, date)
    year = "" if date.year is None else say("de|", year_words(NUMBERS, date))
    if date.day is None:
        yield from say(month, year)
    elif not date.month_first:
        day = "primeiro|um" if date.day == 1 else _masculine(date.day)
        yield from say(day, "de|", month, year)
        if date.month_first is None:
            yield from say(day, "do", _masculine(date.month), year)


def _roman(number: int) -> Iterable[str]:
    if number <= 10:
        return either(_ordinal(number), _masculine(number))
    return either(_masculine(number), _ordinal(number))


_KILOMETRES = ("quilômetro", "quilómetro")
_NOUNS = {
    **regular(
        lambda noun: noun + "s",
        """
        m: metro, km: quilômetro|quilómetro, dm: decímetro, cm: centímetro, mm: milímetro,
        µm: micrômetro|micrómetro, nm: nanômetro|nanómetro, ft: pé, oz: onça, lb: libra, g: grama,
        kg: quilo|quilograma, mg: miligrama, µg: micrograma, t: tonelada, l: litro, hl: hectolitro, dl: decilitro,
        cl: centilitro, ml: mililitro, h: hora, hs: hora, hrs: hora, min: minuto, s: segundo, seg: segundo,
        ms: milissegundo, V: volt, kV: quilovolt, kcal: quilocaloria, ha: hectare, W: watt, kW: quilowatt,
        MW: megawatt, mW: miliwatt, GW: gigawatt, cv: cavalo, KB: kilobyte, MB: megabyte|mega, GB: gigabyte|giga,
        TB: terabyte|tera, °: grau
        """,
    ),
    **table("""
        Hz: hertz, kHz: quilohertz, MHz: megahertz, GHz: gigahertz, %: por cento, ‰: por mil
    """),
    "°C": "grau celsius/graus celsius|grau centígrado/graus centígrados|grau/graus",
    "°F": "grau fahrenheit/graus fahrenheit",
    "dB": "decibel/decibéis",
    "mph": "milha por hora/milhas por hora",
    "kWh": "quilowatt hora/quilowatts hora",
    "km/h": "|".join(f"{unit} {per}/{unit}s {per}" for unit in _KILOMETRES for per in ("por hora", "hora", "à hora")),
    "Mbps": "megabit por segundo/megabits por segundo",
    "rpm": "rotação por minuto/rotações por minuto",
}
_CENTS = "centavo/centavos|cêntimo/cêntimos"
_MONTHS = (
    *("janeiro|jan", "fevereiro|fev", "março|mar.", "abril|abr", "maio|mai", "junho|jun", "julho|jul", "agosto|ago"),
    *("setembro|set.", "outubro|out.", "novembro|nov", "dezembro|dez."),
)
_SCALES = [stem + ending for stem in ("milh", "mil milh", "bilh", "bili", "trilh", "trili") for ending in ("ão", "ões")]

NUMBERS = Numbers(
    cardinal=_cardinal,
    ordinal=_ordinal,
    year=_with_meia,
    before_noun=lambda number: western.with_preposition(_masculine(number), number, "de"),
    decimal_mark=",",
    point=_POINT,
    decimal=_decimal,
    minus="menos",
    plus="mais",
    to="a|até|e",
    scales={
        **{word: f"{word} de|{word}" for word in _SCALES},
        **dict.fromkeys(("mil", "k"), "mil"),
        "mi": "milhões de|milhão de",
        "bi": "bilhões de|bilhão de",
    },
    fraction=_fraction,
    fraction_joiner="e|",
    fraction_of="de",
    and_a_half="e meio|e meia",
    units=unit_table(
        _NOUNS,
        square="{} quadrado/{} quadrados",
        cubic="{} cúbico/{} cúbicos",
    ),
    per="por|ao|à|o|a",
    currencies={
        **dict.fromkeys(("R$", "BRL"), Currency("real/reais", "centavo/centavos")),
        **dict.fromkeys(("€", "EUR"), Currency("euro/euros", _CENTS)),
        **dict.fromkeys(("US$", "USD"), Currency("dólar/dólares|dólar americano/dólares americanos", _CENTS)),
        **dict.fromkeys(
            ("£", "GBP"), Currency("libra/libras|libra esterlina/libras esterlinas", f"pêni/pence|{_CENTS}")
        ),
        "$": Currency("dólar/dólares", _CENTS),
        "CHF": Currency("franco suíço/francos suíços|franco/francos", _CENTS),
        "Kz": Currency("kwanza/kwanzas", _CENTS),
        "¥": Currency("iene/ienes|yuan/yuans"),
        "₩": Currency("won/wons"),
        "₹": Currency("rupia/rupias|rúpia/rúpias"),
    },
    cents_joiner="e|",
    clock=_clock,
    clock_mark=r":|h|\sh\s",
    clock_suffix=r"\s?(?:horas|hrs|hs|h|min)|m",
    months=_MONTHS,
    date=_date,
    roman=_roman,
    roman_neighbours=(
        "afonso artigo ato bento capítulo carlos henrique isabel joão leão luís manuel napoleão paulo pedro pio "
        "século séculos título tomo volume"
    ),
    rules=(
        western.ordinal_rule(_ordinal_for, r"°|[ºªᵒᵃoa][sˢ]?", _cardinal, _NOUNS["°"], True),
        western.first_of_month_rule(_MONTHS, "primeiro|um"),
        western.short_month_rule(_MONTHS, r"\d\.?[º°]?\sde\s", example="1.º de fev"),
        western.score_rule(_cardinal, "a|para"),
        Rule(western.NUMBER_SIGN, lambda _: "número", example="n.º 5"),
        Rule(
            rf"{western.ON_ITS_OWN}(?P<hour>[01]?\d|2[0-4])\s?[hH]\b(?!\s[0-5]\d(?!\d))",
            lambda match: _clock(int(match["hour"]), 0),
            r"\d\s?[hH]",
            example="14h",
        ),
        before_number({"p": "p|página if dotted", "pp": "páginas"}),
        after_number(dict.fromkeys("x×", "x|a|por|vezes")),
    ),
    libraries=("num2words",),
)

LANGUAGE = Language(
    "pt",
    version=2,
    numbers=NUMBERS,
    address_words=address_words.PORTUGUESE,
    # Not "um", which is "one".
    fillers=("ahn+", "ãh+n?", "hum+", "hm+", "mmm+", "[eu]hm+", "éé+h*", "éh+"),
    symbols={"&": "e", "%": "por cento", "@": "arroba", "+": "mais", "=": "igual|igual a|é igual a"},
    cased_rules=(
        ACCENTED_CAPITAL,
        dotted(
            table("""
                a c: antes de cristo, d c: depois de cristo, p ex: por exemplo, séc: século, art: artigo,
                cap: capítulo, vol: volume, tel: telefone, av: avenida, eng: engenheiro, gen: general,
                cia: companhia|cia, ap: apartamento, sr ª: senhora, dr ª: doutora, prof ª: professora,
                s a: sa|sociedade anônima
            """)
        ),
    ),
    one_letter_words="aeo",
    unify_spelling=pt_spelling.unify_spelling,
    abbreviations=table("""
        sr: senhor, sra: senhora, srª: senhora, srta: senhorita, srs: senhores, sras: senhoras, dr: doutor,
        dra: doutora, drª: doutora, sto: santo, sta: santa, prof: professor|professora, profa: professora,
        profª: professora, ltda: limitada, exmo: excelentíssimo, exma: excelentíssima, depto: departamento,
        vs: versus|contra, pág: página, págs: páginas, aprox: aproximadamente, etc: etcétera|et cetera|et cétera
    """),
    spelling_variants=pt_spelling.VARIANTS,
)
