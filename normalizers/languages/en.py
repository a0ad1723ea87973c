"""What en.toml cannot hold: first English numbers and their rules, then spellings, fillers and contractions."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from asrscore.normalizers.engine.readings import either, lazy, say
from asrscore.normalizers.engine.rules import END, START, Match, Place, Rule, any_of
from asrscore.normalizers.language import Language
from asrscore.normalizers.languages.western import ON_ITS_OWN, score_rule, short_month_rule
from asrscore.normalizers.numbers.amounts import Amount, bare_number, counted, parse_amount, quantity
from asrscore.normalizers.numbers.calendar import any_month
from asrscore.normalizers.numbers.grammar import Numbers
from asrscore.normalizers.numbers.libraries import from_num2words
from asrscore.normalizers.steps.cleaning import remove_diacritics
from asrscore.normalizers.steps.spelling import word_by_word, word_respeller

_british = from_num2words("en")
_british_ordinal = from_num2words("en", "ordinal")
_OH = "oh|o|zero"


def _with_and_without_and(british: Iterable[str]) -> Iterator[str]:
    for words in british:
        *rest, last = words.split(" and ")
        styles = [words.replace(" and ", " "), words, " and ".join(filter(None, [" ".join(rest), last]))]
        yield from styles
        if words.startswith("one "):
            yield from (article + style.removeprefix("one ") for style in styles for article in ("a ", ""))


@lazy
def _cardinal(number: int) -> Iterator[str]:
    yield from _with_and_without_and(_british(number))
    hundreds, rest = divmod(number, 100)
    if 10 < hundreds < 100 and hundreds % 10:
        yield from say(_british(hundreds), "hundred", say("|and", _british(rest)) if rest else "")


@lazy
def _with_scales(numbers: Numbers, number: int) -> Iterator[str]:
    """Adds readings such as "one point five million" to the cardinals."""
    yield from numbers.cardinal(number)
    for scale, size in (("million", 10**6), ("billion", 10**9), ("trillion", 10**12)):
        decimals = str(number % size + size)[1:].rstrip("0")
        if size <= number < 1000 * size and 0 < len(decimals) < 4:
            yield from say(quantity(numbers, Amount((str(number // size),), decimals)), scale)
        elif 2 * number == size:
            yield f"half a {scale}"


@lazy
def _ordinal(number: int) -> Iterator[str]:
    return _with_and_without_and(_british_ordinal(number))


def _two_digits(number: int) -> Iterable[str]:
    return say(_OH, _british(number)) if number < 10 else _british(number)


def _in_pairs(number: int) -> Iterable[str]:
    """Reads a number as years, rooms and flights are spoken: "nineteen oh five", "seven forty seven"."""
    head, tail = divmod(number, 100)
    if not 1 <= head < 100 or number % 1000 == 0:
        return ()
    pairs = say(_british(head), _two_digits(tail) if tail else "hundred")
    return either(_cardinal(number), pairs) if 2000 < number < 2010 else pairs


@lazy
def _decimal(numbers: Numbers, whole: int, digits: str) -> Iterator[str]:
    """Adds the readings that leave a whole part of zero unsaid: "point oh five"."""
    if not whole:
        spelled = (_OH if digit == "0" else _british(int(digit)) for digit in digits)
        yield from say("point", either(say(*spelled), _british(int(digits)) if digits[0] != "0" else ()))
    yield from numbers.decimal(whole, digits)


RULE_SETS = {"cardinal": _cardinal, "ordinal": _ordinal, "two_digits": _two_digits, "year": _in_pairs}


def _read_decade(match: Match) -> Iterable[str]:
    number = int(match["decade"])
    years = either(_in_pairs(number), _cardinal(number))
    plurals = [year[:-1] + "ies" if year.endswith("y") else year + "s" for year in years]
    if number < 1000 and match["after_determiner"] is None:  # "30s" may also be a duration, but not "the 30s".
        return either(plurals, say(_cardinal(number), "seconds"))
    return plurals


def _read_scaled(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads 5M, 20k and "1 million", which is also "a million". A letter may be just that, as in 401k."""
    amount, written = parse_amount(numbers, match["amount"]), match["scale"].strip()
    scaled = say(quantity(numbers, amount), numbers.scales[written.lower()])
    as_written = say(either(quantity(numbers, amount), bare_number(numbers, amount)), written)
    if written == "m":
        return either(counted(numbers, amount, numbers.units["m"]), as_written, scaled)
    return either(as_written, scaled) if written in "kKB" else either(scaled, as_written)


def _read_loose_day(match: Match) -> Iterable[str]:
    """Reads a number that may or may not be a day of the month: "these 2 may go", "May 5 and 6"."""
    day = int(match[0])
    return either(_cardinal(day), say("|the", _ordinal(day), "|of"))


def _read_number_sign(match: Match) -> str:
    return "no" if Place(match.string, match.start(), match.end() - 1).holds("may_be_answer") else "number|no"


def _read_height(match: Match) -> Iterable[str]:
    feet, inches = (_cardinal(int(match[part])) for part in ("feet", "inches"))
    return say(feet, "foot|feet|", inches, "|inch|inches")


def _read_dotted_time(numbers: Numbers, match: Match) -> Iterable[str]:
    decimal = quantity(numbers, parse_amount(numbers, match[0]))
    return either(decimal, numbers.clock(int(match["hour"]), int(match["minute"])))


def _read_hour_with_meridiem(numbers: Numbers, match: Match) -> Iterable[str]:
    """Reads a time before a.m. or p.m. There "5.30" is not a decimal, and "5:00" may be just "five"."""
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if minute:
        time: Iterable[str] = numbers.clock(hour, minute)
    elif match["minute"]:
        time = say(_british(hour), "|o'clock")
    else:
        time = _british(hour)
    return say(time, [match["half"].lower() + "m"])


_DAY = r"(?:[12]\d|3[01]|[1-9])"
_AND = r"(?i:(?:st|nd|rd|th)?(?:-| (?:and|or|to|through) ))"
_TWO_DAYS = rf"\b\d\d?{_AND}\d\d?\b"
_NO_YEAR = r"(?!,? \d{4})"
_NO_DETERMINER = r"(?<!\b(?:the|this|that|on|which|any|every|in|my|each) )"


def _no_measure(units: Iterable[str]) -> str:
    """Builds the end of a number that has no unit, currency or further digits after it. Here "in" is not a unit.

    >>> import regex
    >>> regex.findall("[0-9]" + _no_measure(["km", "in"]), "1 km, 2%, 3 €, 4 in May, 5 cats", flags=regex.V1)
    ['4', '5']
    """
    return rf"(?![\w:/]|[.,]\d|\s?(?:%|\p{{Sc}}|(?!in\b)(?i:{any_of(units)}){END}))"


def _rules(numbers: Numbers) -> tuple[Rule, ...]:
    month = any_month(numbers.months)
    no_measure = _no_measure(numbers.units)
    return (
        Rule(
            rf"{START}(?<![\p{{Sc}}\d.,+-]|\p{{Sc}} |[A-Z]{{3}} |Rs\.? )(?P<amount>\d{{1,3}}(?:\.\d{{1,3}})?)"
            rf"(?P<scale>[kKmMB]|bn|mn|(?<=\b1) (?:hundred|thousand|[mb]illion)){END}"
            r"(?!\s?[\p{Sc}/²³]| [A-Z]{3}\b)",
            partial(_read_scaled, numbers),
            r"\d(?:[kKMBbm]|(?<=1) [htmb])",
            example="20k",
        ),
        Rule(
            rf"{START}(?<!\d[.,]|\p{{Sc}})"
            r"(?P<after_determiner>(?<='|\b(?i:the|my|your|his|her|our|their|early|late|mid)[ -]))?"
            rf"(?P<decade>[1-9]\d{{0,2}}0)'?[sS]{END}",
            _read_decade,
            "0'?[sS]",
            example="the 1980s",
        ),
        Rule(
            rf"(?<![\d.,:])(?P<hour>0?[1-9]|1[0-2])(?:[:.]?(?P<minute>[0-5]\d))?\s?(?i:(?P<half>[ap])\.?\s?m){END}",
            partial(_read_hour_with_meridiem, numbers),
            r"(?i)\d\s?[ap]\.?\s?m",
            example="5.30 pm",
            kind="time",
        ),
        Rule(
            r"(?<=\b(?i:at|by|till|until|before|after|around|about) )(?P<hour>1?\d|2[0-3])\.(?P<minute>[0-5]\d)"
            + no_measure,
            partial(_read_dotted_time, numbers),
            r"\d\.[0-5]\d\b(?<=[a-zA-Z] [\d.]{4,5})",
            example="at 5.30",
            kind="time",
        ),
        # In lower case and without a year, two of the months are as likely to be verbs.
        Rule(
            rf"(?<=\b(?:may|march) ){_DAY}{no_measure}{_NO_YEAR}", _read_loose_day, r"(?:may|march) \d", example="may 5"
        ),
        Rule(
            rf"{ON_ITS_OWN}{_DAY}(?= (?:may|march)\b{_NO_YEAR})", _read_loose_day, r"\d (?:may|march)", example="5 may"
        ),
        # The calendar reads one day beside a month, and none in a range.
        Rule(
            rf"(?<=\b{month}\.? (?:{_DAY}{_AND}|(?={_DAY}-\d))){_DAY}{no_measure}",
            _read_loose_day,
            _TWO_DAYS,
            example="May 5 and 6",
            kind="date",
        ),
        Rule(
            rf"(?<![\w.,:/]){_DAY}(?=(?:{_AND}{_DAY}|(?<=\d-\d\d?)) {month}\b)",
            _read_loose_day,
            _TWO_DAYS,
            example="5 and 6 May",
            kind="date",
        ),
        short_month_rule(numbers.months, r"\d(?i:st|nd|rd|th) (?i:of) ", example="3rd of Oct"),
        Rule(
            rf"""{ON_ITS_OWN}(?P<feet>\d)' ?(?P<inches>1[01]|\d)(?![\w.,]?\d|\w)(?:["”″]|'')?""",
            _read_height,
            r"\d' ?\d",
            example="5'11",
        ),
        score_rule(_cardinal, "to|on|by"),
        Rule(r"(?<=\b\d\d?-)0(?![\w.,:-]?\d|\w)", lambda _: "zero|nil|nothing|oh|love", "-0", example="3-0"),
        Rule(rf"{START}No\.(?=\s?\d)", _read_number_sign, r"No\.", example="No. 5"),
        Rule(
            r"(?<=\d )in(?= (?:wide|long|tall|high|deep|thick|by)\b)",
            lambda _: "in|inches|inch",
            r"\d in ",
            example="5 in wide",
        ),
    )


def _roman_lookalikes(numbered: list[str]) -> dict[str, str]:
    """Tells "Henry IV was" and "a type I error" from "give Tom IV fluids" and "the part I like"."""
    in_any_case = f"(?i:phase|world war|{_NO_DETERMINER}(?:chapter|type|stage|class))"
    return {"IV": f"(?i:{any_of(numbered)})", "I": f"{any_of(map(str.title, numbered))}|{in_any_case}"}


def finish_numbers(numbers: Numbers) -> Numbers:
    numbers = replace(numbers, decimal=partial(_decimal, numbers))
    numbers = replace(numbers, cardinal=partial(_with_scales, numbers))
    lookalikes = {**_roman_lookalikes(numbers.roman_neighbours.split()), **numbers.roman_lookalikes}
    rules = _rules(numbers) + numbers.rules
    return replace(numbers, roman_lookalikes=lookalikes, rules=rules, libraries=("num2words",))


def _family(british: str, american: str, stems: str, endings: str, prefixes: str = "") -> dict[str, str]:
    """Maps the British spelling of each prefix, stem and ending to the American one."""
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
_ISE = rf"is(?<=\w\w[b-df-hj-np-tx-z]is)(?={_IZE_ENDING}){_NOT_ALWAYS_ISE}"
"""The British form of the suffix -ize.

>>> list(map(word_respeller({_ISE: "iz"}, {}), ["anonymisation", "surprised", "advertising"]))
['anonymization', 'surprised', 'advertising']
"""

# Without their accents these are other words, which are said otherwise.
_NOUNS_OR_VERBS = ["résumé", "résumés", "resumé", "resumés", "exposé", "exposés"]
_OTHER_WORDS = "rosé rosés pâté pâtés paté lamé saké maté curé curés chargé piqué divorcé glacé pavé moré olé passé"
_KEEP_ACCENTS = frozenset([*_NOUNS_OR_VERBS, *_OTHER_WORDS.split()])
# The loans that English writes with their accents and without.
_LOANS = """açaí adiós agrément ampère ångström aperçu apéritif appliqué après arête attaché barège
    béarnaise béchamel bête blasé brûlée bouclé café canapé cañon château châteaux châtelain
    châtelaine chèvre cliché clichéd clientèle cloisonné comédienne communiqué compère confrère consommé cortège coupé
    crèche crème crêpe crêperie croûton crudité cuvée daïs daimyō débâcle débris début débutante déclassé décolletage
    décolleté décor découpage dégagé déjà déjeuner démarche démodé dénouement dépôt derrière déshabillé détente détour
    diamanté discothèque divorcée doña döner doppelgänger éclair éclat élan élite émigré employé employée entrecôte
    entrée entrepôt épée étagère étude façade faïence fête fêted fiancé fiancée flambé flâneur föhn fräulein
    fraîche frappé fricassée führer gâteau gâteaux glühwein grâce gruyère habañero habitué háček hôtel idée ingénue
    jalapeño jardinière lèse littérateur lycée macramé mâché maelström maître mañana manège manqué māori
    matériel matinée mélange mêlée ménage ménagerie métier métro moiré naïf naïve naïvely naïveté naïvety
    nécessaire née négligé négligée névé niçoise niña niño noël outré piñata piña pièce portière précis
    première premièred protégé protégée purée puréed quinceañera ragoût recherché réclame régime repoussé résistance
    retroussé rêverie risqué rôle rösti roué sauté sautéed sautéing séance señor señora señorita shōgun smörgåsbord
    soigné soirée soufflé soupçon tête touché toupée über vicuña voilà
    caffè d'état d'être jamón açai éminence pokémon siècle très whānau"""
_LOAN_WORDS = {loan + ending: remove_diacritics(loan) + ending for loan in _LOANS.split() for ending in ("", "s", "'s")}
# Older print has ligatures, a diaeresis on a second vowel, and an accent on a spoken "ed".
_OLD_PRINT = {"æ": "ae", "œ": "oe", "ß": "ss", "oö": "oo", "ë(?<=[ae]ë)": "e", "èd$": "ed"}

_respell_by_stem = word_respeller({**_OLD_PRINT, _ISE: "iz"}, _WORDS | _LOAN_WORDS)

# After a determiner, "resume" can only be the noun.
_ACCENTED_NOUN = Rule(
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
_UNIT_FILLERS = (
    rf"(?!(?<=\d )um(?:\.(?!\.)|$| {_OF_SIZE}))um+(?! hum\b)",
    rf"(?=mm){_NO_HUM_BEFORE}(?:mmm+|(?<![/:$]){_NO_COUNT_BEFORE}mm(?!/| ?hg\b))(?![,.?]? (?:hm+|mm+)\b)",
)
"""The sounds of hesitation that are also units.

>>> from asrscore.normalizers.steps.nonspeech import filler_pattern
>>> filler_pattern(_UNIT_FILLERS).findall("Mm, five mm or 6 mm wide, hmm, yes, mm hmm")
['Mm']
"""

_VERBS = {"ll": ["will"], "ve": ["have"], "d": ["would", "had"]}


def _read_contraction(match: Match) -> list[str]:
    noun, verb = match["noun"], match["verb"].lower()
    # Verse writes "pierc'd". A name or a short noun would become another word: "Tim'd", "car'd".
    past = [noun + "ed"] if verb == "d" and len(noun) > 3 and noun.islower() else []
    return [match[0], *(f"{noun} {full}" for full in _VERBS.get(verb, ())), *past]


def _noun_contraction(contractions: Iterable[str]) -> Rule:
    """Builds the rule for a contracted verb. The words of `contractions` are left out, to keep them on the fast path.

    >>> [match[0] for match in _noun_contraction(["i'd"]).matches("I'd say Ann'll come")]
    ["Ann'll"]
    """
    listed = any_of(sorted({word.split("'")[0] for word in contractions}))
    after_noun = rf"['’](?<!\b(?i:{listed})['’])(?i:ll|ve|d)\b"
    pattern = rf"{START}(?<!')(?P<noun>\p{{L}}{{2,30}}+)(?={after_noun}).(?P<verb>\p{{L}}{{1,2}})(?!')"
    return Rule(pattern, _read_contraction, after_noun, example="the bus'll wait")


def finish(language: Language) -> Language:
    respell = language.unify_spelling or str
    has_accents = language.is_foreign or bool
    return replace(
        language,
        fillers=(*language.fillers, *_UNIT_FILLERS),
        cased_rules=(*language.cased_rules, _ACCENTED_NOUN, _noun_contraction(language.contractions)),
        is_foreign=lambda text: text not in _KEEP_ACCENTS and has_accents(text),
        unify_spelling=word_by_word(lambda word: respell(_respell_by_stem(word))),
    )
