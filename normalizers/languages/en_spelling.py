"""English words with more than one spelling."""

import unicodedata

from asrscore.normalizers.languages.western_words import table
from asrscore.normalizers.respelling import pairs, respeller
from asrscore.normalizers.rules import END, START, Match, Rule, any_of, variants


def _family(british: str, american: str, stems: str, endings: str, prefixes: str = "") -> dict[str, str]:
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
_PAIRS = """
    abridgement:abridgment acknowledgement:acknowledgment acknowledgements:acknowledgments adaptor:adapter
    adaptors:adapters adviser:advisor advisers:advisors aeon:eon aeons:eons aeroplane:airplane aeroplanes:airplanes
    ageing:aging altho:although aluminium:aluminum ambience:ambiance ameba:amoeba analogue:analog analogues:analogs
    ancle:ankle ancles:ankles appal:appall appals:appalls artefact:artifact artefacts:artifacts axe:ax barbeque:barbecue
    barbeques:barbecues bason:basin befal:befall befel:befell behove:behoove benefitted:benefited benefitting:benefiting
    biassed:biased briar:brier briars:briers camomile:chamomile cancelation:cancellation cancelations:cancellations
    carburettor:carburetor catalogue:catalog catalogued:cataloged catalogues:catalogs cataloguing:cataloging
    centinel:sentinel chace:chase cheque:check chequebook:checkbook chequered:checkered cheques:checks chilis:chilies
    chilli:chili chillies:chilies chimaera:chimera chuse:choose clew:clue clews:clues connexion:connection
    connexions:connections convertor:converter councillor:councilor councillors:councilors counsellor:counselor
    counsellors:counselors cyder:cider cypher:cipher cyphers:ciphers dextrous:dexterous dialogue:dialog
    dialogues:dialogs disc:disk discs:disks distil:distill distils:distills doughnut's:donut's doughnut:donut
    doughnuts:donuts draught:draft draughts:drafts draughtsman:draftsman draughty:drafty drily:dryly duellist:duelist
    dulness:dullness ecstacy:ecstasy enrol:enroll enrolment:enrollment enrolments:enrollments enrols:enrolls
    enthral:enthrall expence:expense expences:expenses extacy:ecstasy eying:eyeing flyer:flier flyers:fliers
    focussed:focused focussing:focusing fulfil:fulfill fulfilment:fulfillment fulfils:fulfills fulness:fullness
    gaol:jail gaoled:jailed gaoler:jailer gaolers:jailers gaols:jails gayety:gaiety gayly:gaily gipsies:gypsies
    gipsy:gypsy gramme:gram grammes:grams hiccough:hiccup hiccoughs:hiccups hindoo:hindu hindoos:hindus hyaena:hyena
    imposter:impostor imposters:impostors inflexion:inflection instalment:installment instalments:installments
    instil:instill instils:instills jewellery:jewelry judgement:judgment judgemental:judgmental judgements:judgments
    kebob:kebab kerb:curb kerbs:curbs kerbside:curbside kidnaped:kidnapped kilogramme:kilogram kilogrammes:kilograms
    lasagne:lasagna libellous:libelous liquorice:licorice lodgement:lodgment loth:loath lynchpin:linchpin mamma's:mama's
    mamma:mama marvellous:marvelous marvellously:marvelously medallist:medalist medallists:medalists
    milligramme:milligram milligrammes:milligrams miniscule:minuscule mollusc:mollusk molluscs:mollusks moult:molt
    moulted:molted moulting:molting nonplused:nonplussed nought:naught omelette:omelet omelettes:omelets
    orangutang:orangutan panellist:panelist panellists:panelists paycheque:paycheck paycheques:paychecks pedlar:peddler
    pedlars:peddlers phantasies:fantasies phantasy:fantasy phial:vial phials:vials phoney:phony pigmies:pygmies
    pigmy:pygmy practise:practice practised:practiced practiser:practicer practises:practices practising:practicing
    pricy:pricey programed:programmed programing:programming programme's:program's programme:program programmes:programs
    protestor:protester protestors:protesters pyjama:pajama pyjamas:pajamas queueing:queuing racoon:raccoon
    racoons:raccoons recal:recall recompence:recompense reflexion:reflection routeing:routing savannah:savanna
    savannahs:savannas secresy:secrecy sha'n't:shan't sheikh:sheik shew:show shewed:showed shewing:showing shewn:shown
    shews:shows shily:shyly sirup:syrup skilful:skillful skilfully:skillfully slily:slyly smokey:smoky
    speciality:specialty storey:story storeyed:storied storeys:stories suspence:suspense syren:siren targetted:targeted
    teepee:tepee tabu:taboo dyke:dike dykes:dikes battleaxe:battleax narwhale:narwhal
    tho:though thru:through tsar:czar tsars:czars tyre:tire tyres:tires tzar:czar unpractised:unpracticed
    unskilful:unskillful vender:vendor venders:vendors verandah:veranda verandahs:verandas villany:villainy
    visiter:visitor visiters:visitors waggon:wagon waggons:wagons whiskies:whiskeys whisky:whiskey wilful:willful
    wilfully:willfully wilfulness:willfulness wintery:wintry woful:woeful wofully:woefully woollen:woolen
    woollens:woolens wooly:woolly worshipped:worshiped worshipper:worshiper worshippers:worshipers
    worshipping:worshiping yoghourt:yogurt yoghurt:yogurt yoghurts:yogurts
"""
_WORDS = {
    **_family("re", "er", _RE, "|s|'s"),
    **_family("r", "er", _RE, "ed|ing"),
    **_family("l", "", _DOUBLED_L, "ed|ing|er|ers|er's", "dis mis re un"),
    **_family("ce", "se", "defen licen offen preten", "|s|d|less", "un"),
    **_family("eable", "able", "blam lik liv lov mov nam rat sal shak siz us", "", "im re un"),
    **pairs(_PAIRS),
}

_OUR = """arb ard arm behavi cand clam clang col demean dol endeav enam fav ferv flav glam harb hon hum lab neighb od
    parl ranc rig rum sav savi splend succ tum val vap vig"""
_GREEK_AND_LATIN = pairs(r"""
    haem:hem aemi(?=[ac]):emi aesthe:esthe paed:ped gynaec:gynec aetiol:etiol faec(?=[ae]):fec ^caec(?=[au]):cec
    caesare:cesare caesium:cesium archaeo:archeo palaeo:paleo aeval:eval naev(?=[iou]):nev taenia:tenia
    chamaeleon:chameleon oesophag:esophag oedem:edem (?:^|(?<=anti))oestr:estr ^foet(?=[aiou]):fet rrhoe:rrhe
    pnoe(?=[ai]):pne coeli(?=ac):celi homoeo:homeo oenolog:enolog manoeuv:maneuv sulph:sulf leuco(?=[cpt]):leuko
    leucaem:leukem
""")
"""The ae, oe and ph that American spelling simplifies.

>>> respeller(_GREEK_AND_LATIN, {})("septicaemia dyspnoea paediatric shoemaker aerial")
'septicemia dyspnea pediatric shoemaker aerial'
"""
_IZE_ENDING = "(?:e[sd]?|ers?|ing(?:ly)?|abl[ey]|ation(?:s|al|ally)?)(?:'s)?$"
# In these "ise" is no suffix.
_ALWAYS_ISE = """vert chast chem dem prem prom pr surm unr onr franch merchand parad treat pract expert prec conc inc
    exc xerc cumc desp ^den ^cer trell ^pen ^mant ^val rysal"""
_DERIVED = {
    f"({'|'.join(_OUR.split())})our": r"\1or",
    rf"(?<=\w\w[b-df-hj-np-tx-z])is(?={_IZE_ENDING})" + "".join(f"(?<!{stem}is)" for stem in _ALWAYS_ISE.split()): "iz",
    **pairs(r"""
        (?<=^ion)is:iz (?<=[aiotr]l)ys(?=e[dr]?$|ers$|ing$):yz ^cos(?=y|ie[rs]|ily|iness):coz mould:mold plough:plow
        ^grey(?!hound):gray sceptic:skeptic moustach:mustach ^enquir:inquir
        lacklustre:lackluster ^meagre(?=ly|ness):meager ^rouble:ruble cognis(?=an):cogniz ^baulk:balk ^waggon:wagon
        ^almanack:almanac ^aerofoil:airfoil ^callisthen:calisthen (?<=up)draught:draft ^behov:behoov
        ^harken:hearken ^reenforc:reinforc ^ascenden(?=cy|t):ascendan
        ^despatch:dispatch ^intrust:entrust
        ^inclos:enclos ^indors:endors ^incumb(?=er|ra):encumb ^intrench:entrench ^intreat:entreat ^imbed:embed
        centre(?=[fp][ioe]|line|board):center fibre(?=[bgo]):fiber theatre(?=go):theater maneuvre(?=s?$):maneuver
        maneuvr(?=[aei]):maneuver tranquilli:tranquili
    """),
}
"""British stems, in any word that is derived from them.

>>> respeller(_DERIVED, {})("colourblind anonymisation cosiest surprised four advertising")
'colorblind anonymization coziest surprised four advertising'
"""
_DRAWN_OUT = pairs("""
    ^a{1,9}h{1,9}$:ah ^oh{2,9}$:oh ^o{2,9}h{1,9}$:ooh ^aw{2,9}$:aw ^ew{2,9}$:ew ^eh{2,9}$:eh ^uh{2,9}$:uh
    ^huh{2,9}$:huh ^m{3,9}$:mm ^hm{3,9}$:hmm ^m{1,9}hm{1,9}$:mhm ^s{1,9}h{2,9}$:sh ^ps{2,9}t$:psst ^ugh{2,9}$:ugh
    ^yeah{2,9}$:yeah ^(?:whoah|woah)$:whoa ^hah$:ha ^ahah$:aha ^a{1,9}r{1,9}gh{1,9}$:argh ^o{3,9}ps$:oops
""")
"""Interjections, whose letters are repeated at will.

>>> respeller(_DRAWN_OUT, {})("ahh ohh oooh mmhmm")
'ah oh ooh mhm'
"""

# Without their accents these are other words, which are said otherwise.
_NOUNS_OR_VERBS = ["résumé", "résumés", "resumé", "resumés", "exposé", "exposés"]
_OTHER_WORDS = "rosé rosés pâté pâtés paté lamé saké maté curé curés chargé piqué divorcé glacé pavé moré olé"
_KEEP_ACCENTS = frozenset([*_NOUNS_OR_VERBS, *_OTHER_WORDS.split()])
_PLAIN_LETTERS = {
    **dict.fromkeys(range(0x300, 0x370), ""),
    **str.maketrans(pairs("æ:ae œ:oe ø:o ł:l đ:d ı:i ß:ss")),
}


def _without_accents(word: str) -> str:
    """Takes the accents off a word in Latin letters. In other scripts a mark may make another letter."""
    if word.isascii() or word in _KEEP_ACCENTS:
        return word
    plain = unicodedata.normalize("NFD", word).translate(_PLAIN_LETTERS)
    return plain if plain and plain.isascii() else word


unify_spelling = respeller(
    _GREEK_AND_LATIN | _DERIVED | _DRAWN_OUT, _WORDS | pairs("resumé:résumé resumés:résumés"), _without_accents
)

# After a determiner, "resume" can only be the noun.
ACCENTED_NOUN = Rule(
    rf"(?<=\b(?i:an?|the|my|your|his|her|our|their)\s)(?i:{any_of(_NOUNS_OR_VERBS)}){END}",
    lambda match: [match[0], match[0].lower().replace("é", "e")],
    "(?i:sumé|posé)",
    example="my résumé",
)

_COUNTS = """one two three four five six seven eight nine ten eleven twelve teen twenty thirty forty fifty sixty seventy
    eighty ninety hundred thousand zero half few several many square cubic per"""
_NO_COUNT_BEFORE = "".join(rf"(?<!{count} )(?<!{count}[,.?] )" for count in (r"\d", *_COUNTS.split()))
_OF_SIZE = r"(?:wide|long|thick|deep|across|apart|in (?:diameter|size|length)|(?:filter|pore|particle|layer)s?)\b"
_NO_HUM_BEFORE = r"(?<!\bmm )(?<!\bmm[,.?] )(?<!\bmmm )(?<!\bmmm[,.?] )"
# Not the halves of "uh huh", "uh oh", "Uh uh.", "mm hmm" and "mm mm".
# Nor "the er", which is a place, nor "mm" and "um" as units.
FILLERS = (
    r"(?!(?<=uh )uh(?:[.,!]|$))uh+(?! huh| oh\b| uh(?:[.,!]|$))",
    rf"(?!(?<=\d )um(?:\.(?!\.)|$| {_OF_SIZE}))um+(?! hum\b)",
    "uhm+",
    "erm+",
    r"(?<!\bthe )(?<!\ban )er",
    rf"(?=hm){_NO_HUM_BEFORE}hm+",
    rf"(?=mm){_NO_HUM_BEFORE}(?:mmm+|(?<![/:$]){_NO_COUNT_BEFORE}mm(?!/| ?hg\b))(?![,.?]? (?:hm+|mm+)\b)",
)
"""The sounds of hesitation.

>>> from asrscore.normalizers.nonspeech import filler_pattern
>>> filler_pattern(FILLERS).findall("Mm, five mm or 6 mm wide, hmm, yes, mm hmm")
['Mm', 'hmm']
"""

_SUBJECTS = "he she it that there here what who where when how why"
_PEOPLE = "i you we they"


def _contracted(words: str, ending: str, expansions: str) -> dict[str, str]:
    return {
        word + ending: "|".join([word + ending, *(f"{word} {verb}" for verb in expansions.split())])
        for word in words.split()
    }


# "'s" expands only after words that have no possessive in it.
CONTRACTIONS = {
    **_contracted(_SUBJECTS, "'s", "is has"),
    **_contracted(f"{_SUBJECTS} {_PEOPLE}", "'ll", "will shall"),
    **_contracted(f"{_SUBJECTS} {_PEOPLE}", "'d", "would had"),
    **_contracted("what where when how why", "'d", "did would had"),
    **_contracted("what", "'s", "is has does"),
    **_contracted("you we they who what there where how why these those", "'re", "are"),
    **_contracted(
        f"{_PEOPLE} who what where there that these those how why could should would may might must", "'ve", "have"
    ),
    **_contracted("are could did do does had has have is might must need ought should was were would", "n't", "not"),
    "i'm": "i'm|i am",
    "let's": "let's|let us",
    "can't": "can't|cannot",
    "won't": "won't|will not",
    "shan't": "shan't|shall not",
}
_VERBS = {"ll": ["will"], "ve": ["have"], "d": ["would", "had"]}
# The words of the table above are left to it, which keeps them on the fast path.
_LISTED = any_of(sorted({word.split("'")[0] for word in CONTRACTIONS}))
_AFTER_NOUN = rf"['’](?<!\b(?i:{_LISTED})['’])(?i:ll|ve|d)\b"
"""The contracted verb after a word that is not in the table.

>>> import regex
>>> regex.findall(_AFTER_NOUN, "I'd say Ann'll come", flags=regex.V1)
["'ll"]
"""


def _read_contraction(match: Match) -> list[str]:
    noun, verb = match["noun"], match["verb"].lower()
    # Verse writes "pierc'd". A name or a short noun would become another word: "Tim'd", "car'd".
    past = [noun + "ed"] if verb == "d" and len(noun) > 3 and noun.islower() else []
    return [match[0], *(f"{noun} {full}" for full in _VERBS.get(verb, ())), *past]


NOUN_CONTRACTION = Rule(
    rf"{START}(?<!')(?P<noun>\p{{L}}{{2,30}}+)(?={_AFTER_NOUN}).(?P<verb>\p{{L}}{{1,2}})(?!')",
    _read_contraction,
    _AFTER_NOUN,
    example="the bus'll wait",
)

# A phrase matches however it is spaced, so one entry covers "to morrow" and "tomorrow" on either side.
_SPLIT_OR_JOINED = """today tomorrow tonight cannot goodbye email online website healthcare cashflow upstairs downstairs
    meanwhile nevertheless farewell forever anywhere everywhere somewhere anything everything something anybody
    everybody somebody myself yourself himself herself itself ourselves themselves oneself percent
    someone anyone everyone anymore wifi etcetera uhhuh uhoh haha nonetheless onto awhile
    uphill downhill upstream downstream underway overnight outdoors indoors"""

VARIANTS = {
    **{word: word for word in _SPLIT_OR_JOINED.split()},
    **variants("okay|ok", "goodbye|goodby", "o'clock|oclock", "till|til", "oh|o", "aye|ay"),
    **dict.fromkeys(("mm hmm", "mm hm", "um hum", "um hmm"), "mhm"),
    **table("""
        alright: alright|all right, gonna: gonna|going to, wanna: wanna|want to, gotta: gotta|got to,
        kinda: kinda|kind of, sorta: sorta|sort of, outta: outta|out of, lemme: lemme|let me, gimme: gimme|give me,
        y'all: y'all|you all
    """),
}
