import pytest

import asrscore
from asrscore import AsrscoreWarning, InputError

pytest.importorskip("pylangacq")


def cha(body):
    return f"@UTF8\n@Begin\n@Participants:\tCHI Target_Child,\n\tMOT Mother\n{body}\n@End\n".replace("|", "\x15")


@pytest.mark.parametrize(
    ("coded", "said"),
    [
        ("<I want> [/] I want &-um a cup [//] mug . [+ IMIT]", "I want I want um a cup mug"),
        ("&+fr frog &=laughs (.) (1.5) 0is &~gaga +...", "fr- frog gaga"),
        ("gonna [: going to] (be)cause it [= the ball] [=! whispers] [?] !", "gonna because it"),
        ("no [x 3] , <go on> [!] [x 2] ?", "no no no go on go on"),
        ("ice+cream Santa_Claus b@l oui@s:fra ba:na^na", "ice cream Santa Claus b oui banana"),
        ("+< [- fra] <l'eau> [<] ‡ j(e) dis “là” +\"/.", "l'eau je dis là"),
        ("⌈ ↑so ⌉ °soft° ∙hh &{l=laughs ↫b-b↫boy &}l=laughs ((nods)) →", "so soft boy"),
        ("we ⌈2 got there ⌉2 in⌋2⌈3side ⌊4 5 ⌋4 .", "we got there inside 5"),
        ("so∙ftly giἩggle ΫtiredΫ Ἡ °∙hh° .", "softly giggle tired"),
        ("Ἡ Ἡρώ ΠΡΑΫΝΩ .", "Ἡ Ἡρώ ΠΡΑΫΝΩ"),
        ("+< <oh <go on> [/] go> [x 2] <a [x 2] b> [x 2] .", "oh go on go oh go on go a a b a a b"),
        ("hole$n $5 or 2 % .", "hole $5 or 2 %"),
        ("0 [=! cries] .", ""),
    ],
)
def test_what_was_said_is_scored(coded, said, save, sides):
    assert sides(save("a.cha", cha(f"*CHI:\t{coded}")), save("b.txt", "x")).references == [said]


@pytest.mark.parametrize("name", ["a.cha", "a.txt"])
def test_speakers_and_times(name, save, sides):
    body = "*CHI:\tmore |1000_1500|\n\tjuice . |1500_2000|\n%com:\tpoints\n\tat it\n@Comment:\tlater\n"
    body += "*MOT:\tyou &*CHI:yes did ? |3000_6000|\n*CHI:\tno ."
    rows = sides(save(name, cha(body)), save("b.txt", "x"))
    assert [(own.speaker, own.start, own.end, own.text) for own in rows.row(0).reference.segments] == [
        ("CHI", 1, 2, "more juice"),
        ("MOT", 3, 4, "you"),
        ("CHI", 4, 5, "yes"),
        ("MOT", 5, 6, "did"),
        ("CHI", None, None, "no"),
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_bullets_without_their_control_characters_are_times(newline, save, sides):
    text = cha("*CHI:\tmore 0_1200\n\tjuice . 1200_2000 ").replace("\n", newline)
    (own,) = sides(save("a.cha", text), save("b.txt", "x")).row(0).reference.segments
    assert (own.start, own.end, own.text) == (0, 2, "more juice")


@pytest.mark.parametrize("language", ["en", "fr"])
def test_unintelligible_speech_is_a_gap(language, save):
    references, predictions = save("a.cha", cha("*CHI:\txxx papa yyy www .")), save("b.txt", "papa")
    assert asrscore.score_files(references=references, predictions=predictions, normalizer=language).wer == 0


@pytest.mark.parametrize(
    ("body", "cause", "mended"),
    [
        ("*CHI more juice .", "line 5: .* is no line of CHAT", "*CHI: more juice ."),
        ("*CHI:\tmore\njuice .", "line 6: .* with a tab", "*CHI:\tmore\n\tjuice ."),
        ("*CHI:\tmore juice [= milk .", "square brackets is open", "*CHI:\tmore juice [= milk] ."),
        ("*CHI:\t<<more [x 99]> [x 99]> [x 99] .", "multiply too far", "*CHI:\tmore juice ."),
        ("*CHI:\t][: milk] more juice .", "square bracket", "*CHI:\tmore juice ."),
        ("*CHI:\tmore juice .\n@End\n@Begin", "line 7: a second transcript", "*CHI:\tmore juice ."),
    ],
)
def test_damage_is_named(body, cause, mended, save, sides):
    with pytest.raises(InputError, match=cause):
        sides(save("a.cha", cha(body)), save("b.txt", "x"))
    assert sides(save("a.cha", cha(mended)), save("b.txt", "x")).references == ["more juice"]


def test_a_file_without_its_end_gets_a_warning(save, sides):
    with pytest.warns(AsrscoreWarning, match="may be cut short"):
        sides(save("a.cha", "@Begin\n*CHI:\tmore"), save("b.txt", "x"))
