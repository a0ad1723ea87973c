"""English abbreviations and symbols."""

from asrscore.normalizers.languages.western_words import table

_ROAD = "after_name and not before_name"
_AS_TITLE = "acronym and dotted and before_name"
ABBREVIATIONS = table(f"""
    mr: mister|mister if {_AS_TITLE},
    mrs: missus|missis|misses, ms: ms|miz, messrs: messieurs, mt: mount,
    prof: professor if before_name|professor if not small_among_capitals,
    dr: drive if {_ROAD}|doctor if before_name|doctor if not after_name|drive if not before_name|doctor if {_AS_TITLE},
    st: street if {_ROAD}|saint if before_name|saint if not after_name|street if not before_name|street if after_name,
    ft: ft|fort|feet if not before_name|foot if not before_name, ave: ave|avenue, blvd: boulevard, rd: road,
    hwy: highway, jr: junior, sr: senior, capt: captain, lt: lieutenant, sgt: sergeant, maj: major, esq: esquire,
    dept: department, govt: government, inc: inc|incorporated, ltd: limited, corp: corp|corporation,
    bros: bros|brothers, vs: versus|versus if acronym, v: v|versus, etc: etcetera, approx: approximately,
    feb: feb|february, aug: aug|august, sept: sept|september, oct: oct|october, nov: nov|november, dec: dec|december,
    tues: tuesday, thurs: thursday, fri: friday, wwi: world war one|ww one, wwii: world war two|ww two
""") | {
    # These are also words, or short for others.
    word: f"{word}|{title} if before_name and capitalized"
    for word, title in table("""
        col: colonel, gen: general, gov: governor, sen: senator, pres: president, rev: reverend, hon: honorable
    """).items()
}
DOTTED = table("""
    e g: eg|for example, i e: ie|that is, ph d: phd, co: co|company, rep: rep|representative if before_name,
    fr: fr|father
""")
BEFORE_NUMBER = table("""
    #: number|hash|hashtag, №: number, no: no|number if capitalized and not first_in_sentence, §: section, p: p|page,
    pp: pages, fig: fig|figure, x: x|times|by,
    vol: vol|volume, ch: ch|chapter, apt: apt|apartment, ext: ext|extension
""")
_AS_UNIT = ("attached", "not before_word and not before_number")
AFTER_NUMBER = {
    **table("x: x|times|by, ×: times|by, p: p|pence"),
    "in": "in|" + "|".join(f"{noun} if {context}" for noun in ("inch", "inches") for context in _AS_UNIT),
}
_REPEATABLE = """act bound call cede claim coil collect count cover creat dress form fus lay leas mark member pair
    place pos present press prov search sen[dt] serv side sign solv sort sound strain tir trac treat view"""
OTHER_WITHOUT_HYPHEN = rf"re-(?:{'|'.join(_REPEATABLE.split())})(?:e?[ds]?|ing|ation|ion)|co-ops?|un-ionized"
SYMBOLS = table("&: and, %: percent|per cent, @: at, +: plus, =: equals, ±: plus or minus|plus minus")
