"""English words with more than one spelling."""

from asrscore.normalizers.languages.western_words import table
from asrscore.normalizers.rules import variants


def _family(british: str, american: str, stems: str, endings: str, prefixes: str = "") -> dict[str, str]:
    return {
        f"{prefix}{stem}{british}{ending}": f"{prefix}{stem}{american}{ending}"
        for prefix in ["", *prefixes.split()]
        for stem in stems.split()
        for ending in endings.split("|")
    }


# Stems are listed, since a bare suffix rule would merge "four" and "for", or "prise" and "prize".
_OUR = """arb ard arm behavi cand clam col demean endeav enam fav ferv flav harb hon hum lab misdemean neighb od
    parl ranc rig rum sav savi splend succ tum val vap vig"""
_RE = """calib cent centilit centimet decilit epicent fib kilomet lit lust meag met micromet millilit millimet mit
    nanomet och sab scept sepulch somb spect theat amphitheat"""
_ISE = """agon antagon apolog author bapt brutal capital categor central character civil colon commercial critic
    crystall custom demobil democrat demoral digit dramat econom emphas energ equal familiar fertil final formal
    fossil galvan general global harmon hospital human hypnot hypothes ideal idol immortal immun industrial
    internal ion italic jeopard legal liberal local magnet marginal material maxim mechan memor mesmer minim mobil
    modern monet monopol moral national natural neutral normal optim organ oxid patron penal personal philosoph
    polar popular pressur priorit privat public pulver rational real recogn revolution romantic sanit satir
    scandal scrutin secular social special stabil standard steril stigmat subsid summar symbol sympath synchron
    synthes tantal terror theor token traumat tyrann urban util vandal vapor victim visual vocal
    actual amort anglic annual anonym canon carbon collateral compartmental computer conceptual contextual criminal
    demon digital epitom evangel external fantas fratern homogen immobil incentiv individual initial institutional
    international item legitim metabol militar miniatur moistur motor operational ostrac oxygen pasteur plagiar
    politic random regular scandal securit sensit serial solemn systemat trivial union verbal virtual weapon"""
_DOUBLED_L = """bevel cancel channel chisel counsel dial dishevel duel enamel equal fuel funnel grovel initial jewel
    label level libel marshal marvel model panel pedal pencil quarrel ravel revel rival shovel shrivel signal
    spiral swivel total towel travel tunnel"""
_PAIRS = """
    acknowledgement:acknowledgment aeroplane:airplane aeroplanes:airplanes aesthetic:esthetic ageing:aging
    anaemia:anemia anaemic:anemic anaesthesia:anesthesia anaesthetic:anesthetic analogue:analog
    archaeology:archeology archaeological:archeological archaeologist:archeologist archaeologists:archeologists
    artefact:artifact artefacts:artifacts axe:ax behove:behoove catalogue:catalog catalogues:catalogs cheque:check
    cheques:checks chequered:checkered cosy:cozy councillor:councilor councillors:councilors counsellor:counselor
    counsellors:counselors diarrhoea:diarrhea distil:distill draught:draft draughts:drafts
    encyclopaedia:encyclopedia enrol:enroll enrolment:enrollment enthral:enthrall faeces:feces foetal:fetal
    foetus:fetus fulfil:fulfill fulfils:fulfills fulfilment:fulfillment gaol:jail gaoler:jailer gramme:gram
    grammes:grams kilogramme:kilogram kilogrammes:kilograms grey:gray grey's:gray's greys:grays greyish:grayish
    gynaecology:gynecology haemoglobin:hemoglobin haemorrhage:hemorrhage instalment:installment
    instalments:installments instil:instill jewellery:jewelry judgement:judgment judgements:judgments kerb:curb
    leukaemia:leukemia liquorice:licorice manoeuvre:maneuver manoeuvres:maneuvers manoeuvred:maneuvered
    manoeuvring:maneuvering marvellous:marvelous marvellously:marvelously mediaeval:medieval moustache:mustache
    moustaches:mustaches oedema:edema oesophagus:esophagus oestrogen:estrogen omelette:omelet orthopaedic:orthopedic
    paediatric:pediatric paediatrician:pediatrician practise:practice practised:practiced practises:practices
    practising:practicing programme:program programmes:programs pyjamas:pajamas sceptic:skeptic sceptical:skeptical
    scepticism:skepticism skilful:skillful skilfully:skillfully storey:story storeys:stories sulphur:sulfur
    sulphate:sulfate sulphide:sulfide tranquillity:tranquility tyre:tire tyres:tires waggon:wagon waggons:wagons
    whisky:whiskey wilful:willful wilfully:willfully woollen:woolen worshipped:worshiped worshipper:worshiper
    worshippers:worshipers worshipping:worshiping yoghurt:yogurt enquire:inquire enquired:inquired enquiry:inquiry
    enquiries:inquiries despatch:dispatch despatched:dispatched adviser:advisor advisers:advisors focussed:focused
    focussing:focusing aluminium:aluminum dialogue:dialog dialogues:dialogs catalogued:cataloged doughnut:donut
    doughnuts:donuts programme's:program's sceptics:skeptics anaesthetist:anesthetist anaesthetics:anesthetics
    haematology:hematology haemophilia:hemophilia haematoma:hematoma ischaemia:ischemia ischaemic:ischemic
    gynaecologist:gynecologist paediatrics:pediatrics orthopaedics:orthopedics coeliac:celiac caesarean:cesarean
    palaeontology:paleontology manoeuvrable:maneuverable sizeable:sizable likeable:likable liveable:livable
    chilli:chili sulphuric:sulfuric speciality:specialty jeweller:jeweler café:cafe cafés:cafes naïve:naive
    façade:facade cliché:cliche fiancé:fiance fiancée:fiancee décor:decor début:debut élite:elite rôle:role
"""

AMERICAN = {
    **_family(
        "our",
        "or",
        _OUR,
        "|s|'s|ed|ing|ings|able|ably|al|ation|er|ers|ful|hood|hoods|ism|ist|ists|ite|ites|less|ly|y",
        "dis multi un water",
    ),
    **_family("re", "er", _RE, "|s|'s"),
    **_family("r", "er", _RE, "ed|ing"),
    **_family("is", "iz", _ISE, "e|es|ed|ing|ingly|er|ers|able|ation|ation's|ations|ational", "de dis re un"),
    **_family("ys", "yz", "anal catal paral", "e|ed|ing|er"),
    **_family("l", "", _DOUBLED_L, "ed|ing|er|ers|er's", "re un"),
    **_family("ce", "se", "defen licen offen preten", "|s|d|less"),
    **_family("ould", "old", "m sm", "|s|ed|ing|ings|y|er|ered|ering"),
    **_family("ough", "ow", "pl", "|s|ed|ing|man"),
    **dict(pair.split(":") for pair in _PAIRS.split()),
}

_ROAD = "after_name and not before_name"
ABBREVIATIONS = table(f"""
    mr: mister, mrs: missus|missis|misses, ms: ms|miz, messrs: messieurs, prof: professor, mt: mount,
    dr: drive if {_ROAD}|doctor|drive if not before_name,
    st: street if {_ROAD}|saint if before_name|saint if not after_name|street if not before_name,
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
    #: number|hash|hashtag, №: number, no: no|number if capitalized, §: section, p: p|page, pp: pages, fig: fig|figure,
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
    **_contracted("you we they who what there", "'re", "are"),
    **_contracted(f"{_PEOPLE} who could should would might must", "'ve", "have"),
    **_contracted("are could did do does had has have is might must need ought should was were would", "n't", "not"),
    "i'm": "i'm|i am",
    "let's": "let's|let us",
    "can't": "can't|cannot",
    "won't": "won't|will not",
    "shan't": "shan't|shall not",
}

# A phrase matches however it is spaced, so one entry covers "to morrow" and "tomorrow" on either side.
_SPLIT_OR_JOINED = """today tomorrow tonight cannot goodbye email online website healthcare cashflow upstairs downstairs
    meanwhile nevertheless farewell forever anywhere everywhere somewhere anything everything something anybody
    everybody somebody myself yourself himself herself itself ourselves themselves oneself percent
    someone anyone everyone anymore wifi"""

VARIANTS = {
    **{word: word for word in _SPLIT_OR_JOINED.split()},
    **variants("okay|ok", "goodbye|goodby", "o'clock|oclock", "till|til", "mhm|mhmm|mm hmm|mm hm"),
    **table("""
        alright: alright|all right, gonna: gonna|going to, wanna: wanna|want to, gotta: gotta|got to,
        kinda: kinda|kind of, sorta: sorta|sort of, outta: outta|out of, lemme: lemme|let me, gimme: gimme|give me,
        y'all: y'all|you all
    """),
}
