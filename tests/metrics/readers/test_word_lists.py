"""A list of terms is read as people and services keep it, or refused. No term is lost or changed."""

import json

import pytest

from asrscore import InputError
from asrscore.metrics.readers.word_lists import read_list, without_boosts

TERMS = ["Kyiv", "New York", "B12"]
LOOK_ALIKES = [
    *("3:30", "10:1", "John 3:16", "1,000 mg", "2,5 mg", "5 mg", "1.5 mg", "C#", "Type 2", "COVID-19", "St. John"),
    *("2. Weltkrieg", "911", "#MeToo", "Room #5", "-5 °C", "rock 'n' roll", "'s-Hertogenbosch", '12" pizza', "[noise]"),
    *("Mission: Impossible", "name", "9:00", "(555) 0100", "1. FC Köln"),
]


@pytest.fixture
def read(tmp_path):
    def saved_and_read(text, name="terms.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_list(str(tmp_path / name))

    return saved_and_read


@pytest.mark.parametrize("name", ["terms.txt", "terms.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "\ufeffKyiv\r\n\r\n  New York \r\nB12",
        "Kyiv:3\nNew York:1.5\nB12:-10\n",
        "Kyiv :3.5\nNew York\nB12: 2\n",
        "Kyiv\t40\nNew York\nB12\t-100\n",
        "Kyiv,3\nNew York,1.5\nB12,2\n",
        "Kyiv, 3\nNew York, 1.5\nB12, 2\n",
        "Kyiv;3\nNew York;1,5\nB12;\n;\n",
        "1,Kyiv,3\n2,New York,1\n3,B12,2\n",
        "sep=;\nBegriff;Boost\nKyiv;3\nNew York;1,5\nB12;2\n",
        "term,boost\nKyiv,3\nNew York,\nB12,2\n",
        '# ours\nid;Keyword;note\n1;Kyiv;"a city;\nlarge"\n\n# more\n2;"New York";\n3;B12;a vitamin\n',
        "Phrase\tSoundsLike\tIPA\tDisplayAs\nKyiv\t\t\t\nNew-York\t\t\t\nB.-twelve\t\t\tB12\n",
        "Kyiv, New York, B12\n",
        "1. Kyiv, 2. New York, 3. B12\n",
        "1. Kyiv\n3. New York\n7. B12\n",
        "a) Kyiv\nb) New York\nc) B12\n",
        "Kyiv:3,New York:2,B12:1",
        "Kyiv; New York; B12;",
        "Kyiv、New York、B12",
        "Kyiv\tNew York\tB12",
        "1. Kyiv\n2. New York\n4. B12\n",
        "1) Kyiv:2\n2) New York\n(3) B12\n",
        "Places:\n- Kyiv\n* New York\nDrugs:\n  • B12\n",
        "\"Kyiv:3\",\n'New York',\n“B12”:2\n",
        "# Places, mostly\nKyiv  # the capital, since 1991\nNew York #big\n#\nB12\n",
    ],
)
def test_text(read, text, name):
    assert read(text, name) == TERMS


@pytest.mark.parametrize("name", ["terms.txt", "terms.json"])
@pytest.mark.parametrize(
    "value",
    [
        TERMS,
        {"Kyiv": 3, "New York": 1.5, "B12": None},
        [["Kyiv", 3], ["New York", 1.5], ["B12", 2]],
        [{"term": term, "name": "x", "boost": 2} for term in TERMS],
        {"places": TERMS},
        {"transcriber": {"model": "nova-2", "keywords": ["Kyiv:3", "New York", "B12:2"]}},
        {"speech_models": ["universal"], "word_boost": [], "keyterms_prompt": TERMS},
        {"locales": ["en-US"], "phraseList": {"phrases": TERMS}},
        {"name": "projects/1/phraseSets/a", "phrases": [{"value": term, "boost": 10} for term in TERMS]},
        {"config": {"speechContexts": [{"phrases": TERMS[:1], "boost": 5}, {"phrases": TERMS[1:]}]}},
        {"config": {"additional_vocab": [{"content": "Kyiv", "sounds_like": ["keev"]}, *TERMS[1:]]}},
    ],
)
def test_json(read, value, name):
    assert read(json.dumps(value, indent=1), name) == TERMS


@pytest.mark.parametrize("name", ["terms.txt", "terms.csv"])
@pytest.mark.parametrize("form", ["{}", "{}:2", "{} :2", "{}\t2", "{};2", '"{}",2', "- {}", "7) {}", "{} # a note"])
def test_terms_that_only_look_like_notation_stay_whole(read, form, name):
    terms = [term for term in LOOK_ALIKES if '"' not in term or '"' not in form]
    assert read("\n".join(map(form.format, terms)), name) == terms


@pytest.mark.parametrize("term", LOOK_ALIKES)
def test_they_stay_whole_alone_and_beside_a_boost(read, term):
    assert read(term) == [term]
    assert read(f"Kyiv:3\n{term}") == read(f"Kyiv, {term}, Lviv")[:2] == ["Kyiv", term]


@pytest.mark.parametrize(
    ("name", "text", "terms"),
    [
        ("a.txt", "Type 1\nType 2\nApollo 13", None),
        ("a.txt", "1. Weltkrieg\n2. Weltkrieg\nKyiv\nLviv", None),
        ("a.txt", "1. FC Köln\n1. FC Nürnberg", None),
        ("a.csv", "1,000 mg\n2,5 mg", None),
        ("a.txt", "term\nword", None),
        ("a.csv", "term\nSmith, John\n2,5 mg", ["Smith, John", "2,5 mg"]),
        ("a.csv", "B12,3\nCOVID-19,2", ["B12", "COVID-19"]),
        ("a.txt", "Smith, John\t3\nKyiv\t2", ["Smith, John", "Kyiv"]),
        ("a.txt", '"Smith, John"\n"Doe, Jane"', ["Smith, John", "Doe, Jane"]),
        ("a.txt", "a, b, c,\nd, e, f, g,\nh", list("abcdefgh")),
        ("a.txt", "1. 2. Weltkrieg\n2. 5 mg", ["2. Weltkrieg", "5 mg"]),
        ("a.csv", "term,boost\n", []),
        ("a.txt", "# nothing yet\n", []),
    ],
)
def test_the_whole_file_is_the_evidence(read, name, text, terms):
    assert read(text, name) == (text.split("\n") if terms is None else terms)


@pytest.mark.parametrize(
    ("text", "line", "cured"),
    [
        ("Smith, John\nDoe, Jane", 1, '"Smith, John"\n"Doe, Jane"'),
        ("Kyiv\n\nWashington, D.C.", 3, 'Kyiv\n"Washington, D.C."'),
        ("July 4, 1776\nMay 8, 1945", 1, '"July 4, 1776"\n"May 8, 1945"'),
        ("Kyiv,city\nB12,drug", 1, "term,kind\nKyiv,city\nB12,drug"),
        ("Kyiv\tNaN\nLviv\t2", 1, "term\tboost\nKyiv\tNaN\nLviv\t2"),
        ("Kyiv\tname\nLviv\tname", 2, "term\tkind\nKyiv\tname\nLviv\tname"),
        ("Kyiv, Lviv; Odesa", 1, "Kyiv\nLviv"),
        ("Places: Kyiv, Lviv", 1, "Kyiv\nLviv"),
        ("term,boost\nKyiv,3\n1,000 mg,2", 3, 'term,boost\nKyiv,3\n"1,000 mg",2'),
        ("Our terms\n1. Kyiv\n2. Lviv", 1, "# Our terms\n1. Kyiv\n2. Lviv"),
        ("Kyiv 20\nLviv 10\nOdesa 5", 1, '"Kyiv 20"\nLviv:10'),
        ("Kyiv:3\nLviv\nType 2:3", 3, "Kyiv:3\nType 2 :3"),
        ('{"keywords": ["Kyiv"], "drugs": ["B12"]}', 1, '{"keywords": ["Kyiv", "B12"]}'),
        ('{"Kyiv": ["keev"], "Lviv": ["leev"]}', 1, '["Kyiv", "Lviv"]'),
        ('[{"city": "Kyiv"}]', 1, '["Kyiv", "Lviv"]'),
    ],
)
def test_a_refusal_names_the_line_and_its_cure_works(read, text, line, cured):
    with pytest.raises(InputError, match=f"terms.txt, line {line}: "):
        read(text)
    assert len(read(cured)) == 2


def test_other_formats_are_refused(read):
    with pytest.raises(InputError, match="Save it as CSV"):
        read("- value: Kyiv", "terms.yaml")


def test_boosts_in_a_list_of_strings():
    assert without_boosts(["Kyiv:3", "New York\t1.5", "B12：2"]) == TERMS
    assert without_boosts(["Kyiv:3", "Type 2:3", "3:30:2"]) == ["Kyiv", "Type 2", "3:30"]
    assert without_boosts([*LOOK_ALIKES, "John 3:3", "Smith, John", ""]) == [
        *LOOK_ALIKES,
        "John 3:3",
        "Smith, John",
        "",
    ]
    with pytest.raises(InputError, match="Write 'John 3 :3' if it does, or else 'John 3:3 :1'"):
        without_boosts(["Kyiv:3", "Lviv", "John 3:3"])
    assert without_boosts(without_boosts(["Kyiv:3", "Lviv", "John 3:3 :1"])) == ["Kyiv", "Lviv", "John 3:3"]


def test_a_boost_does_not_hide_a_missed_term(cli, tmp_path):
    (tmp_path / "rows.csv").write_text("reference,prediction\nfrom Kyiv to Lviv,from Kiev to Lviv\n")
    (tmp_path / "terms.txt").write_text("Kyiv:3\nLviv\n")
    result = cli("score", tmp_path / "rows.csv", "--keywords", tmp_path / "terms.txt", "--json")
    assert '"keyword_recall": 0.5' in result.out
