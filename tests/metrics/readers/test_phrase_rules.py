"""Replacements and equivalents are read as people write them, or refused."""

import pytest

from asrscore import InputError
from asrscore.metrics.readers.phrase_rules import read_equivalents, read_replacements


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "rules.txt").write_text(text, encoding="utf-8")
        return str(tmp_path / "rules.txt")

    return save


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"gonna{mark}going to\ner{mark}"
            for mark in (" -> ", "->", " --> ", " => ", " → ", " = ", "\t", ",", ";", ": ")
        ),
        "# === ours ===\n#um ->\ngonna -> going to  # informal -> formal\ner -> # a filler",
        "gonna,going to #a -> b\ner -> // a filler",
        '"gonna" -> \'going to\'\n“er” -> ""',
        'From,To\n"gonna","going to",\ner,,\n,,',
        "1. gonna -> going to\n2. er ->",
        '{"gonna": "going to", "er": ""}',
        '[["gonna", "going to"], ["er", ""]]',
    ],
)
def test_replacements(saved, text):
    assert read_replacements(saved(text)) == {"gonna": "going to", "er": ""}


@pytest.mark.parametrize(
    ("written", "replacement"),
    [
        *(("C#", "C sharp"), ("C sharp", "C#"), ("#", "number"), ("hash", "#"), ("#1", "number one")),
        *(("me too", "#MeToo"), ("press #", "press pound"), ("'til", "goin'"), ("'n'", "and"), ("-", "minus")),
        *(("E = mc2", "formula"), ("Smith, John", "a; b"), ("from", "to"), ("2. Weltkrieg", "WK2"), ("[noise]", "")),
    ],
)
@pytest.mark.parametrize("form", ["{} -> {}", '"{}" => "{}" # a note', '"{}"\t"{}"'])
def test_signs_that_belong_to_a_phrase(saved, form, written, replacement):
    text = "a -> b\n" + form.format(written, replacement)
    assert read_replacements(saved(text)) == {"a": "b", written: replacement}


@pytest.mark.parametrize(
    "text",
    [
        *(f"Kyiv{mark}Kiev{mark}Kiew" for mark in (" = ", " == ", "\t", ", ", ";", " | ", " <-> ", " => ", " ↔ ")),
        '"Kyiv" = "Kiev" = Kiew  # a = b',
        "term,variant 1,variant 2,variant 3\nKyiv,Kiev,Kiew,",
        '{"Kyiv": ["Kiev", "Kiew"]}',
        '[["Kyiv", "Kiev", "Kiew"]]',
    ],
)
def test_equivalents(saved, text):
    assert read_equivalents(saved(text)) == [["Kyiv", "Kiev", "Kiew"]]


@pytest.mark.parametrize(
    ("read", "text", "line"),
    [
        (read_replacements, "a -> b\ngonna going to", 2),
        (read_replacements, "1,000", 1),
        (read_replacements, "-> b", 1),
        (read_replacements, "a -> b -> c", 1),
        (read_replacements, "a -> b\n\na -> c", 3),
        (read_replacements, '{"a": 1}', 1),
        (read_replacements, '{"from": "a", "to": "b"}', 1),
        (read_replacements, '[{"from": "a", "to": "b"}]', 1),
        (read_replacements, '{"replacements": {"a": "b"}}', 1),
        (read_equivalents, "Kyiv = # Kiev", 1),
    ],
)
def test_a_refusal_names_the_line(saved, read, text, line):
    with pytest.raises(InputError, match=f"rules.txt, line {line}: "):
        read(saved(text))


def test_the_command_applies_them(cli, saved):
    rules = saved("C# --> C sharp  # the language\n# -> number\n")
    assert (
        cli("normalize", "C# is # 1", "--normalizer", "basic", "--replacements", rules).out == "c sharp is number 1\n"
    )
