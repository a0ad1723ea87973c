"""Spellings of one word are equal, and words that only look alike are not."""

import pytest

import asrscore

# Each sentence holds two spellings, as {one|other}.
EQUAL = {
    "en": """
        The {haematologist|hematologist} found {septicaemia|septicemia}.
        Sleep {apnoea|apnea} and {oedematous|edematous} ankles.
        Is the {aetiology|etiology} known to the {anaesthesiologist|anesthesiologist}?
        My {colourblind|colorblind} uncle has the {cosiest|coziest} flat.
        They began the {decarbonisation|decarbonization} of {mouldier|moldier} mills.
        He {shewed|showed} me the {verandah|veranda}.
        {Beyoncé|Beyonce} sang in {São|Sao} Paulo and {Łódź|Lodz}.
        Send me your {résumé|resume}.
        {Mm-hmm|Mmm-hmm}, go on.
        {Mm-hm|Mhmm}, go on.
        {Mm|Mmm}, perhaps.
        {Mm, p|P}erhaps.
        {Mm-mm|Mm mm}, never.
        {Ahh|Ah}, I see. {Ohh|Oh}, no.
        {Uh-huh|Uhhuh}, sure.
        {There've|There have} been delays.
        The {train'll|train will} wait.
        {Maria'd|Maria had} left before the {kids've|kids have} eaten.
        The arrow {pierc'd|pierced} it.
        Nails, screws, {et cetera|etcetera}.
    """,
    "fr": """
        Elle {connaîtra|connaitra} ce {ragoût|ragout}.
        Il {cèdera|cédera} devant la {règlementation|réglementation}.
        Une voix {suraigüe|suraiguë}.
        La pluie {ruissèle|ruisselle}.
        Va te {rassoir|rasseoir}.
        Bon {week end|weekend} à tous.
        {A|À} l'aube, il partit.
        {Ca|Ça} ira. {Etes|Êtes}-vous là ?
        {Ile|Île} de Ré, Moyen {Age|Âge}.
        Un bel {ETE|été} en {DECEMBRE|décembre}.
    """,
    "de": """
        Der {Photograph|Fotograf} spielt {Saxophon|Saxofon}.
        Ein {substantieller|substanzieller} Beitrag der {Selbständigen|Selbstständigen}.
        Die {Binnenschiffahrt|Binnenschifffahrt} und {Segelyachten|Segeljachten}.
        Die {Kunststoff-Folie|Kunststofffolie} ist {rauh|rau}.
    """,
    "es": """
        El {sicólogo|psicólogo} leyó el {guión|guion}.
        {Éste|Este} es más {obscuro|oscuro}.
        La {ex ministra|exministra} sufrió un paro {cardíaco|cardiaco}.
        Los {períodos|periodos} de {postguerra|posguerra}.
    """,
    "pt": """
        A {actualização|atualização} do {sector|setor} foi {excepcional|excecional}.
        A {platéia|plateia} teve {enjôos|enjoos}.
        O {António|Antônio} ganhou um {prémio|prêmio} {económico|econômico}.
    """,
    "ru": """
        Это {молоко\u0301|молоко} и {в\u0450тер|ветер}.
    """,
}
DIFFERENT = {
    "en": """
        They {resume|résumé} work.
        We {expose|exposé} fraud.
        She brought a {rose|rosé}.
        The {moral|morale} was clear.
        He {prised|prized} it.
        We {filled|filed} it.
        {Mm-hmm|Mm-mm}.
        {Uh-huh|Uh-uh}.
        {Mhm, y|Y}es.
        {Mmm hmm, y|Y}es.
        {Oh|Ooh}, look.
        Cut five {mm |}off.
        The {dog's|dog is} bowl.
        The {train'll|train would} wait.
    """,
    "fr": """
        Il {a|à} faim.
        {A|À}-t-il faim ?
        Il a {du|dû} pain.
        Il est {sur|sûr}.
        Un {mur|mûr}.
        Le {jeune|jeûne}.
        Il {croit|croît}.
        Qu'il {fut|fût} là.
        Qu'il {finit|finît}.
        Une {tache|tâche}.
        Un bel {eté|été}.
    """,
    "de": """
        In {Maßen|Massen}.
        Der {Graph|Graf} fällt.
    """,
    "es": """
        Dijo que {si|sí}.
        {Ésta|Está} bien.
        Se {rió|río}.
    """,
    "pt": """
        Meu {avô|avó}.
        Ele {pode|pôde}.
        Um {pacto|pato}.
        Um {facto|fato}.
        Eles {têm|tem}.
    """,
    "ru": """
        Это {мой|мои} дом.
    """,
}


def rows(table):
    return [(language, line.strip()) for language, lines in table.items() for line in lines.strip().splitlines()]


def errors_both_ways(language, sentence):
    parts = [part.split("|") for part in sentence.replace("}", "{").split("{")]
    a, b = ("".join(part[side] for part in parts) for side in (0, -1))
    scores = asrscore.score(references=[a, b], predictions=[b, a], normalizer=language)
    return scores.row_counts("characters")[:, 1:].sum(axis=1).tolist()


@pytest.mark.parametrize(("language", "sentence"), rows(EQUAL))
def test_spellings_of_one_word_are_equal(language, sentence):
    assert errors_both_ways(language, sentence) == [0, 0]


@pytest.mark.parametrize(("language", "sentence"), rows(DIFFERENT))
def test_different_words_stay_apart(language, sentence):
    assert min(errors_both_ways(language, sentence)) > 0
