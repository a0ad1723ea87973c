"""Web addresses, mail addresses and file names."""

import pytest

import asrscore
from asrscore.normalizers.engine.rules import find_by_rules
from asrscore.normalizers.loading.lookup import find_language
from asrscore.normalizers.steps.addresses import address_rules

EQUAL = [
    ("en", "Mail tom.reed@harbor.org, please.", "mail tom dot reed at harbor dot org please"),
    ("en", "Mail tom.reed@harbor.org, please.", "Mail tom.reed at harbor.org, please."),
    ("en", "It is on bluebird.co.uk/jobs.", "it is on blue bird dot co dot u k forward slash jobs"),
    ("en", "Use https://www.harbor.net/", "use h t t p s colon slash slash w w w dot harbor dot net"),
    ("en", "Open report_v2.pdf first.", "open report underscore v two dot p d f first"),
    ("en", "Ask kim1984@post.com.", "ask kim nineteen eighty four at post dot com"),
    ("en", "Ask kim407@post.com.", "ask kim four oh seven at post dot com"),
    ("en", "Play intro.mp3 at 5.", "play intro dot m p three at five"),
    ("en", "Harbor.com's new my-page.io", "harbor dot com's new my dash page dot i o"),
    ("en", "Join on meet.us today.", "join on meet dot us today"),
    ("en", "SEE HARBOR.CO.IN", "see harbor dot co dot in"),
    ("en", "Try harbor.dev:8080/a?id=5", "try harbor dot dev colon eighty eighty slash a question mark id equals five"),
    ("en", "Send a .pdf to dr.lee@clinic.org", "send a dot pdf to doctor dot lee at clinic dot org"),
    ("fr", "Voici marie_roux@poste.fr.", "voici marie tiret du bas roux arobase poste point f r"),
    ("fr", "Voici jean-paul@poste.fr.", "voici jean-paul arobase poste point fr"),
    ("fr", "Sur www.mairie.gouv.fr/aide", "sur trois w point mairie point gouv point fr slash aide"),
    ("de", "An eva.müller@stadt-werk.de", "an eva Punkt müller Klammeraffe stadt minus werk Punkt d e"),
    ("de", "Öffne Plan2024.xlsx.", "öffne Plan zweitausendvierundzwanzig Punkt x l s x"),
    ("es", "En www.tienda.es/ayuda", "en uve doble uve doble uve doble punto tienda punto es barra ayuda"),
    ("es", "A eva_23@correo.com.mx", "a eva guion bajo veintitrés arroba correo punto com punto mx"),
    ("it", "Su www.comune.it/orari", "su vu vu vu punto comune punto it barra orari"),
    ("it", "Scrivi a l.neri@posta.it", "scrivi a l punto neri chiocciola posta punto it"),
    ("pt", "Para rui@loja.com.br", "para rui arroba loja ponto com ponto bê erre"),
]
DIFFERENT = [
    ("en", "tom.reed@harbor.org", "tomreed@harbor.org"),
    ("en", "tom.reed@harbor.org", "tom_reed@harbor.org"),
    ("en", "tom.reed@harbor.org", "tom reed at harbor dot org"),
    ("en", "harbor.org/jobs", "harbor dot org jobs"),
    ("en", "www.harbor.org", "harbor dot org"),
    ("en", "report_v2.pdf", "report underscore v three dot pdf"),
    ("en", "kim15@post.com", "kim50@post.com"),
    ("en", "That was the end.It was late.", "that was the end dot it was late"),
    ("fr", "marie-roux@poste.fr", "marie tiret du bas roux arobase poste point fr"),
    ("de", "stadt.de", "stadt Punkt at"),
    ("pt", "Ele saiu.Com pressa", "ele saiu ponto com pressa"),
]


def errors_both_ways(language, a, b):
    scores = asrscore.score(references=[a, b], predictions=[b, a], normalizer=language)
    return scores.row_counts("words")[:, 1:].sum(axis=1).tolist()


@pytest.mark.parametrize(("language", "written", "spoken"), EQUAL)
def test_an_address_equals_its_spoken_form(language, written, spoken):
    assert errors_both_ways(language, written, spoken) == [0, 0]


@pytest.mark.parametrize(("language", "a", "b"), DIFFERENT)
def test_another_address_is_an_error(language, a, b):
    assert min(errors_both_ways(language, a, b)) > 0


@pytest.mark.parametrize("dot", [".", " ", ""])
@pytest.mark.parametrize(("language", "written"), sorted({case[:2] for case in EQUAL}))
def test_an_address_equals_its_lower_case_form(language, written, dot):
    assert errors_both_ways(language, written, written.lower().replace(".", dot)) == [0, 0]


@pytest.mark.parametrize("other", ["www.harper.org/jobs", "w w w dot harbor dot com slash jobs"])
def test_one_wrong_part_costs_one_word(other):
    assert errors_both_ways("en", "www.harbor.org/jobs", other) == [1, 1]


@pytest.mark.parametrize(
    ("language", "text", "normalized"),
    [
        ("en", "The end.It was late", "the end it was late"),
        ("en", "the end.so we left", "the end so we left"),
        ("en", "See www.harbor.org.Then call", "see www dot harbor dot org then call"),
        ("en", "At 9 a.m. in the U.S.", "at nine am in the u s"),
        ("de", "Obst, z.B. Birnen", "obst zum beispiel birnen"),
        ("it", "Frutta, p.es. pere", "frutta per esempio pere"),
    ],
)
def test_other_full_stops_are_not_read(language, text, normalized):
    assert asrscore.normalize(text, language) == normalized


@pytest.mark.parametrize("code", ["en", "fr", "de", "es", "it", "pt"])
def test_each_rule_reads_its_example(code):
    language = find_language(code)
    for rule in address_rules(language.address_words, language.numbers):
        assert find_by_rules([rule], rule.example), rule.example
