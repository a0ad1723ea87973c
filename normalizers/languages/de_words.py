"""German's units and abbreviations."""

from asrscore.normalizers.languages.western_words import regular, table, unit_table
from asrscore.normalizers.numbers.grammar import Currency

_LENGTHS_AND_VOLUMES = table("""
    m: meter, km: kilometer, dm: dezimeter, cm: zentimeter, mm: millimeter, µm: mikrometer, nm: nanometer,
    l: liter, hl: hektoliter, dl: deziliter, cl: zentiliter, ml: milliliter
""")
_NOUNS = {
    # The dative plural: "nach 5 Metern".
    **{symbol: f"{noun}|{noun}n" for symbol, noun in _LENGTHS_AND_VOLUMES.items()},
    **regular(
        lambda noun: noun + "n",
        """
        h: stunde, Std: stunde, min: minute, s: sekunde, sek: sekunde, ms: millisekunde, t: tonne, oz: unze,
        kWh: kilowattstunde, MWh: megawattstunde, kcal: kilokalorie
        """,
    ),
    **table("""
        g: gramm, kg: kilogramm|kilo, mg: milligramm, µg: mikrogramm, lb: pfund, ft: fuß, W: watt, kW: kilowatt,
        MW: megawatt, mW: milliwatt, GW: gigawatt, V: volt, kV: kilovolt, Hz: hertz, kHz: kilohertz, MHz: megahertz,
        GHz: gigahertz, dB: dezibel, KB: kilobyte, MB: megabyte, GB: gigabyte, TB: terabyte, Mbps: megabit pro sekunde,
        %: prozent, ‰: promille, °: grad, °C: grad celsius|grad, °F: grad fahrenheit, ha: hektar, hPa: hektopascal,
        ct: cent, PS: ps|pferdestärke/pferdestärken
    """),
    "km/h": "kilometer pro stunde|kilometern pro stunde|stundenkilometer|stundenkilometern|kmh|kilometer in der stunde",
    "mph": "meile pro stunde/meilen pro stunde",
    "U/min": "umdrehung pro minute/umdrehungen pro minute",
}
_UNITS = unit_table(_NOUNS, square="quadrat{}", cubic="kubik{}")
UNITS = _UNITS | {"qm": _UNITS["m²"], "qkm": _UNITS["km²"]}

CURRENCIES = {
    **dict.fromkeys(("€", "EUR"), Currency("euro", "cent")),
    **dict.fromkeys(("US$", "US-$", "USD"), Currency("us dollar|dollar", "cent")),
    **dict.fromkeys(("£", "GBP"), Currency("pfund|pfund sterling", "penny/pence")),
    **dict.fromkeys(("CHF", "SFr."), Currency("franken|schweizer franken", "rappen")),
    "$": Currency("dollar", "cent"),
    "¥": Currency("yen|yuan"),
    "₩": Currency("won"),
    "₹": Currency("rupie/rupien"),
}
SCALES = {
    **{word: word for word in ("tausend", "million", "millionen", "milliarde", "milliarden", "billion", "billionen")},
    **dict.fromkeys(("Tsd", "Tsd."), "tausend"),
    **dict.fromkeys(("Mio", "Mio."), "millionen|million"),
    **dict.fromkeys(("Mrd", "Mrd."), "milliarden|milliarde"),
}
MONTHS = (
    *("januar|jan", "februar|feb|febr", "märz|mär|mrz", "april|apr", "mai", "juni|jun", "juli|jul", "august|aug"),
    *("september|sep|sept", "oktober|okt", "november|nov", "dezember|dez"),
)

ERAS = {"v chr": "vor christus|vor christi geburt", "n chr": "nach christus|nach christi geburt"}
DOTTED = table("""
    z b: zum beispiel, d h: das heißt, u a: unter anderem|und andere|unter anderen, z t: zum teil,
    u u: unter umständen, v a: vor allem, i d r: in der regel, u s w: und so weiter, o ä: oder ähnliches,
    e v: ev|eingetragener verein, fr: frau|freitag if not before_name|franken if not before_name,
    hr: herr|herrn, tel: telefon, abs: absatz,
    mind: mindestens, sog: sog|sogenannte|sogenannten|sogenannter|sogenanntes, geb: geboren|geborene, str: straße
""")
ABBREVIATIONS = table("""
    dr: doktor, prof: professor|professorin, hrn: herrn, st: sankt, nr: nummer, bzw: beziehungsweise, zb: zum beispiel,
    usw: und so weiter, etc: et cetera, ca: circa|zirka, ggf: gegebenenfalls, evtl: eventuell, inkl: inklusive,
    bspw: beispielsweise, vgl: vergleiche, zzgl: zuzüglich, bzgl: bezüglich, mwst: mehrwertsteuer, mr: mister,
    abb: abb|abbildung, mio: millionen|million, mrd: milliarden|milliarde, tsd: tausend, vs: versus|gegen,
    jh: jahrhundert|jahrhunderts, jhd: jahrhundert|jahrhunderts
""")
