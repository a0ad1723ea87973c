"""The built-in language files, and a user's own."""

import pickle
import subprocess
import sys

import pytest

import asrscore
from asrscore import InputError, Normalizer
from asrscore.normalizers.loading.files import built_in_tables, described_codes
from asrscore.normalizers.loading.lookup import check_file


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "own.toml"
        path.write_text(text, encoding=encoding)
        return path

    return save


@pytest.mark.parametrize("code", described_codes())
def test_every_key_of_a_built_in_file_is_sound(code):
    check_file(code, built_in_tables(code), f"{code}.toml")


def test_a_file_adds_to_the_language_that_it_is_like(saved):
    path = saved('like = "Dutch"\nunits = { el = "eetlepel/eetlepels" }', "utf-8-sig")
    assert asrscore.normalize("2 el en 5%", path) == "twee eetlepels en vijf procent"


def test_a_file_adds_to_a_language_with_python(saved):
    path = saved('like = "fr"\nunits = { cs = "cuillère/cuillères" }')
    assert asrscore.normalize("L'eau, 80 cs", str(path)) == "l eau quatre vingts cuillères"


def test_a_spelling_may_anchor_only_one_of_its_alternatives(saved):
    path = saved('[letters.spellings]\n"^ph|gh" = "f"\n"^kn" = "n"')
    assert asrscore.normalize("phone laugh knee ankne", path) == "fone lauf nee ankne"


def test_a_file_alone_makes_a_language(saved):
    path = saved("""
        units = { "%" = "pa {}" }
        [spell.cardinal]
        0 = ["ala", "wan", "tu"]
        "3/3" = "(|{count} )luka[ en {rest}]"
        9 = false
    """)
    assert asrscore.normalize("2 4 7% 9", path) == "tu luka en wan pa tu luka en wan 9"


def test_a_file_is_signed_by_its_digest_and_not_its_path(saved):
    path = saved('like = "nl"')
    texts = {"references": ["5"], "predictions": ["vijf"]}
    signature = asrscore.score(**texts, normalizer=path).signature
    assert "|norm:nl@" in signature
    assert "own" not in signature
    assert asrscore.score(**texts, normalizer=path, signature=signature).wer == 0
    with pytest.raises(InputError, match="language file"):
        asrscore.score(**texts, signature=signature)
    saved('like = "nl"\nfillers = ["vijf"]')
    with pytest.raises(InputError, match="cannot score as the signature says"):
        asrscore.score(**texts, normalizer=path, signature=signature)


def test_a_normalizer_from_a_file_goes_to_another_process(saved):
    stored = pickle.dumps(Normalizer(saved('like = "nl"')))
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer)('5'))"
    assert subprocess.run([sys.executable, "-c", program], input=stored, capture_output=True).stdout.strip() == b"vijf"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("filers = []", "filers: there is no key"),
        ("[numbers]\npoint = 3", "numbers.point: Expected `str`"),
        ('[units]\n"km/h" = 3', 'units."km/h": Expected `str`'),
        ('[units]\n"" = "x"', 'units."": nothing cannot'),
        ('fillers = ["u(m"]', "fillers: missing"),
        ("[letters.folds]\na = '\\2'", "letters.folds.a: "),
        ('[spell.cardinal]\nten = "x"', "spell.cardinal.ten: a rule has a key"),
        ('[spell.cardinal]\n5 = "{rest}"', "spell.cardinal.5: .* key of 10"),
        ('[spell.cardinal]\n20 = "x[ {rest}"', r"spell.cardinal.20: '\[' has no partner"),
        ('[spell.cardinal]\n20 = "{rest:femnine}"', "spell.cardinal.20: Unknown rule set 'femnine'"),
        ('[spell.a]\n0 = "{n:b}"\n[spell.b]\n0 = "{n:a}"', r"spell\..: .* circle"),
        ('[time.readings]\nany = "{huor}"', "time.readings.any: Unknown slot 'huor'. Did you mean 'hour'"),
        ('[time.readings]\n"half past" = "x"', 'time.readings."half past": a condition'),
        ('[date]\nmonths = ["jan"]', "date.months: expected 12"),
        ('[abbreviations]\n"Dr." = "doctor"', 'abbreviations."Dr.": write the key in lower case'),
        ('[abbreviations]\ndr = "doctor if rainy"', "abbreviations.dr: Unknown context"),
        ('[patterns]\nx = ["ke-{n}", "{n}"]', "patterns.x: the key is an example"),
        ('[numbers]\nroman_neighbours = "a|b"', "numbers.roman_neighbours: put spaces"),
        ('like = "elvish"', "like: 'elvish' is no language"),
        ("spell = 3", "spell: Expected `object`"),
        ("a = = 1", "not valid TOML.*line 1"),
    ],
)
def test_a_fault_is_named_by_its_key(saved, text, message):
    with pytest.raises(InputError, match=f"own.toml: .*{message}"):
        Normalizer(saved(text))


def test_a_missing_or_undecodable_file_is_named(saved, tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.toml: Cannot read"):
        Normalizer(str(tmp_path / "nowhere.toml"))
    with pytest.raises(InputError, match="must be UTF-8"):
        Normalizer(saved('like = "nl"', "utf-16"))


def test_loading_one_language_opens_no_other():
    program = """if True:
        import os, sys, asrscore
        opened = []
        sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
        asrscore.normalize("Hello 5", "en")
        print(*sorted({os.path.basename(name) for name in opened if name.endswith(".toml")}), "babel" in sys.modules)
    """
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "en.toml False\n"


def test_a_symbol_may_be_a_letter_or_a_punctuation_mark(saved):
    path = saved('like = "en"\nsymbols = { "?" = "question mark", "µ" = "micro" }')
    assert asrscore.normalize("is it µ or not?", path) == "is it micro or not question mark"
