"""French units and abbreviations."""

from asrscore.normalizers.languages.symbol_tables import by_symbol
from asrscore.normalizers.languages.western_words import regular, table, unit_table
from asrscore.normalizers.numbers.grammar import Currency

_NOUNS = {
    **regular(
        lambda noun: noun + "s",
        """
        m: mètre, km: kilomètre, dm: décimètre, cm: centimètre, mm: millimètre, µm: micromètre|micron, nm: nanomètre,
        ha: hectare, g: gramme, kg: kilogramme|kilo, mg: milligramme, µg: microgramme, t: tonne, lb: livre, l: litre,
        hl: hectolitre, dl: décilitre, cl: centilitre, ml: millilitre, j: jour, h: heure, min: minute, mn: minute,
        s: seconde, sec: seconde, ms: milliseconde, W: watt, kW: kilowatt, MW: mégawatt, mW: milliwatt, GW: gigawatt,
        kWh: kilowattheure|kilowatts heure, MWh: mégawattheure|mégawatts heure, GWh: gigawattheure|gigawatts heure,
        V: volt, kV: kilovolt, kcal: kilocalorie, dB: décibel, hPa: hectopascal, tr: tour, ko: kilooctet,
        Mo: mégaoctet|méga, Go: gigaoctet|giga, To: téraoctet|téra, hab: habitant, hab.: habitant, °: degré
        """,
    ),
    **table("""
        %: pour cent, M: m|million/millions|mètre/mètres, ‰: pour mille, °C: degré celsius/degrés celsius|degré/degrés,
        °F: degré fahrenheit/degrés fahrenheit, ch: cheval/chevaux, Hz: hertz, kHz: kilohertz, MHz: mégahertz,
        GHz: gigahertz, Mbps: mégabit par seconde/mégabits par seconde
    """),
    "km/h": "|".join(f"kilomètre {per}/kilomètres {per}" for per in ("heure", "par heure", "à l'heure")),
    "mph": "mile par heure/miles par heure|mile à l'heure/miles à l'heure",
}
UNITS = unit_table(_NOUNS, square="{} carré/{} carrés", cubic="{} cube/{} cubes")

_CENTIMES = "centime/centimes|cent/cents"


def _dollar(country: str) -> Currency:
    return Currency(f"dollar {country}/dollars {country}s|dollar/dollars", _CENTIMES)


CURRENCIES = {
    **by_symbol(
        {
            "€ EUR": Currency("euro/euros", f"{_CENTIMES}|centime d'euro/centimes d'euro"),
            "$": Currency("dollar/dollars", _CENTIMES),
            "£": Currency("livre/livres|livre sterling/livres sterling", "penny/pence"),
            "CHF": Currency("franc suisse/francs suisses|franc/francs", _CENTIMES),
            "¥": Currency("yen/yens|yuan/yuans"),
            "₩": Currency("won/wons"),
            "₹": Currency("roupie/roupies"),
        }
    ),
    **dict.fromkeys(("$ US", "$US", "US$", "USD"), Currency(f"{_dollar('américain').major}|dollars us", _CENTIMES)),
    **dict.fromkeys(("$ CA", "$CA", "$ CAN", "CAD"), _dollar("canadien")),
    **dict.fromkeys(("FCFA", "F CFA"), Currency("franc cfa/francs cfa")),
}

ABBREVIATIONS = by_symbol(
    table("""
        dr dʳ: docteur, drs dʳˢ: docteurs, dre: docteure, pr: pr|professeur, pʳ: professeur, mme mᵐᵉ: madame,
        mmes mᵐᵉˢ: mesdames, mlle melle mˡˡᵉ: mademoiselle, mlles mˡˡᵉˢ: mesdemoiselles, mgr mᵍʳ: monseigneur,
        mᵉ: maître, ier: premier, mr: monsieur|mister, st: saint, ste: sainte, bd: bd|boulevard, cie: compagnie,
        etc: et cetera|et caetera|et cétéra, svp: svp|s il vous plaît, rdv: rdv|rendez vous, vs: versus|contre
    """)
)
_BEFORE_CHRIST, _AFTER_CHRIST = "avant jésus christ|avant j c", "après jésus christ|après j c"
ERAS = {"av": _BEFORE_CHRIST, "avant": _BEFORE_CHRIST, **dict.fromkeys(("ap", "apr", "après"), _AFTER_CHRIST)}
DOTTED = table("p ex: par exemple, prof: prof|professeur, av: av|avenue, env: environ, mm: mm|messieurs, cf: cf|confer")
BEFORE_NUMBER = table("""
    n°: numéro, nº: numéro, №: numéro, no: no|numéro, §: paragraphe, p: p|page, pp: pages, chap: chapitre,
    art: art|article if dotted, vol: vol|volume if dotted, fig: figure
""")
