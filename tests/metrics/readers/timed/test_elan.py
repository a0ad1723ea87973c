import gzip
import re

import pytest

from asrscore import InputError

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def tier(name, annotations, parent=None, participant=None):
    """An annotation is its id, its text, and two time slots or the id of the annotation that it depends on."""
    attributes = {"TIER_ID": name, "PARENT_REF": parent, "PARTICIPANT": participant}
    text = "<TIER " + " ".join(f'{key}="{value}"' for key, value in attributes.items() if value) + ">"
    for id_, value, *place in annotations:
        kind = "REF_ANNOTATION" if len(place) == 1 else "ALIGNABLE_ANNOTATION"
        link = 'ANNOTATION_REF="{}"' if len(place) == 1 else 'TIME_SLOT_REF1="ts{}" TIME_SLOT_REF2="ts{}"'
        text += f'<ANNOTATION><{kind} ANNOTATION_ID="{id_}" {link.format(*place)}>'
        text += f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></{kind}></ANNOTATION>\n"
    return text + "</TIER>"


def eaf(*tiers, timed=range(7)):
    slots = (f'<TIME_SLOT TIME_SLOT_ID="ts{n}"' + f' TIME_VALUE="{n}500"' * (n in timed) + "/>" for n in range(7))
    body = f"<TIME_ORDER>{''.join(slots)}</TIME_ORDER>{''.join(tiers)}"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT>{body}</ANNOTATION_DOCUMENT>'


def segments(corpus):
    return [(own.speaker, own.start, own.end, own.text) for own in corpus.row(0).reference.segments]


ANN = tier("A", [("a1", "un été\n&amp; demi", 0, 3), ("a2", "", 3, 4), ("a3", "bon", 5, 6)], participant="Ann")
BOB = tier("B", [("b1", "oui", 1, 2)], participant="Bob")
ENGLISH = tier("en", [("e1", "a summer and a half", "a1")], parent="A")
TALK = eaf(ENGLISH, ANN, BOB)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.eaf", TALK.encode()),
        ("a.xml", TALK.encode("utf-8-sig")),
        ("a.txt", TALK.replace("UTF-8", "UTF-16").encode("utf-16")),
        ("a.eaf.gz", gzip.compress(TALK.encode(), mtime=0)),
    ],
    ids=["plain", "bom", "utf-16", "gzip"],
)
def test_participants_speak_and_dependent_tiers_do_not(name, data, save, sides):
    rows = sides(save(name, data), save("b.txt", "x"))
    assert segments(rows) == [("Ann", 0.5, 3.5, "un été & demi"), ("Bob", 1.5, 2.5, "oui"), ("Ann", 5.5, 6.5, "bon")]
    assert "left out: 'en'" in rows.notes[0]


def test_a_dependent_tier_can_be_named(save, sides):
    rows = sides(save("a.eaf", TALK), save("b.txt", "x"), "--reference-column", "en")
    assert segments(rows) == [("Ann", 0.5, 3.5, "a summer and a half")]


@pytest.mark.parametrize("id_", ["story.001", "1", "The frog story 001", "frog.a", "Maria", "张三"])
def test_speech_under_a_tier_of_ids_needs_a_choice(id_, save, advised):
    tiers = []
    for who, text, start in (("A", "ni na kwenda", 0), ("B", "sawa", 2)):
        tiers += [
            tier(f"ref@{who}", [(f"r{who}", id_, start, start + 1)], participant=who),
            tier(f"tx@{who}", [(f"t{who}", text, f"r{who}")], parent=f"ref@{who}"),
            tier(f"ge@{who}", [(f"g{who}", "go", f"t{who}")], parent=f"tx@{who}"),
            tier(f"note@{who}", [(f"n{who}", "said in haste", f"r{who}")], parent=f"ref@{who}"),
        ]
    files = "--references", save("a.eaf", eaf(*tiers)), "--predictions", save("b.txt", "ni na kwenda sawa")
    assert advised("--reference-column tx@A,tx@B", *files) == (0, 4)


@pytest.mark.parametrize("participant", [None, "Bob"])
def test_a_tier_without_a_participant_of_its_own_needs_a_choice(participant, save, advised):
    other = tier("hands", [("h1", "points", 4, 5)], participant=participant)
    files = "--references", save("a.eaf", eaf(BOB, other)), "--predictions", save("b.txt", "oui")
    assert advised("--reference-column B", *files) == (0, 1)


@pytest.mark.parametrize("text", ["ni3 hao3", "今天天气很好"])
def test_a_root_of_speech_is_preferred_to_its_translation(text, save, sides):
    tiers = tier("tx", [("t1", text, 0, 1)]), tier("en", [("e1", "a fine day", "t1")], parent="tx")
    assert sides(save("a.eaf", eaf(*tiers)), save("b.txt", "x")).references == [text]


def test_a_participant_with_the_times_of_another_needs_a_choice(save, advised):
    other = tier("C", [("c1", "yes", 1, 2)], participant="Interpreter")
    files = "--references", save("a.eaf", eaf(BOB, other)), "--predictions", save("b.txt", "oui")
    assert advised("--reference-column B", *files) == (0, 1)


def test_a_segment_that_saymore_ignores_is_no_word(save, sides):
    text = eaf(tier("Transcription", [("a1", "oui", 0, 1), ("a2", "%ignore%", 1, 2)]))
    assert sides(save("a.eaf", text), save("b.txt", "x")).references == ["oui"]


def test_speech_may_hang_from_empty_segments(save, sides):
    text = eaf(tier("cuts", [("c1", "", 0, 1)]), tier("text", [("t1", "oui", "c1")], parent="cuts"))
    assert segments(sides(save("a.eaf", text), save("b.txt", "x"))) == [("text", 0.5, 1.5, "oui")]


@pytest.mark.parametrize(("timed", "times"), [((), (None, None)), ((0, 6), (0.5, 6.5))])
def test_slots_without_times_keep_their_order(timed, times, save, sides):
    rows = sides(save("a.eaf", eaf(ANN, BOB, timed=timed)), save("b.txt", "x"))
    assert rows.references == ["un été & demi oui bon"]
    assert segments(rows)[1][1:3] == times


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TALK[:-30], "damaged or cut short"),
        (TALK.replace('REF2="ts6"', 'REF2="ts9"'), "lacks 'ts9'"),
        (TALK.replace('"1500"', '"soon"'), "no number of milliseconds"),
        (TALK.replace('PARENT_REF="A"', 'PARENT_REF="en"'), "depends on a tier that is not there"),
        (TALK.replace("?>", '?><!DOCTYPE a [<!ENTITY b "c">]>'), "defines XML entities"),
        ("<TEI/>", "root element is 'TEI'"),
    ],
    ids=["cut", "slot", "time", "parent", "entity", "root"],
)
def test_damage_is_named(text, cause, save, sides):
    with pytest.raises(InputError, match=re.escape(cause)):
        sides(save("a.eaf", text), save("b.txt", "x"))
