import pytest

from asrscore import InputError

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

TRS = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE Trans SYSTEM "trans-14.dtd">
<Trans><Topics><Topic id="to1" desc="la météo"/></Topics>
<Speakers><Speaker id="spk1" name="Zoé"/><Speaker id="spk2" name="Luc"/></Speakers>
<Episode><Section type="nontrans" startTime="0" endTime="1">
<Turn startTime="0" endTime="1"><Sync time="0"/>publicité</Turn>
</Section><Section type="report" startTime="1" endTime="9">
<Turn speaker="spk1" startTime="1" endTime="4"><Sync time="1"/>
un été
<Event desc="rire"/>
très <Background time="2" type="music"/>chaud<Comment desc="ironique"/>
<Sync time="3"/>
non
</Turn>
<Turn startTime="4" endTime="5"><Sync time="4"/></Turn>
<Turn speaker="spk2 spk1" startTime="5" endTime="9"><Sync time="5"/>
<Who nb="1"/>si<Who nb="2"/>ah<Sync time="7.5"/>
<Who nb="1"/><Who nb="2"/>bon
</Turn></Section></Episode></Trans>
"""


@pytest.mark.parametrize("name", ["a.trs", "a.xml"])
@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-8", "UTF-16", "GB18030"])
def test_turns_are_cut_at_syncs_and_shared_by_who(name, encoding, save, sides):
    rows = sides(save(name, TRS.format(encoding).encode(encoding)), save("b.txt", "x"))
    assert [(own.speaker, own.start, own.end, own.text) for own in rows.row(0).reference.segments] == [
        ("Zoé", 1, 3, "un été très chaud"),
        ("Zoé", 3, 4, "non"),
        ("Luc", 5, 7.5, "si"),
        ("Zoé", 5, 7.5, "ah"),
        ("Zoé", 7.5, 9, "bon"),
    ]
    assert "nontrans" in rows.notes[0]


def test_words_predicted_in_an_untranscribed_section_are_no_errors(save, sides):
    rows = sides(save("a.trs", TRS.format("UTF-8")), save("b.ctm", "a 1 0.2 0.5 publicité\na 1 1.2 0.5 un\n"))
    assert rows.predictions[0].split() == ["un"]


def test_speakers_of_one_name_stay_apart(save, sides):
    rows = sides(save("a.trs", TRS.format("UTF-8").replace("Luc", "Zoé")), save("b.txt", "x"))
    assert {own.speaker for own in rows.row(0).reference.segments} == {"spk1", "spk2"}


@pytest.mark.parametrize("declared", ["ISO-8859-1", "UTF-16"])
@pytest.mark.parametrize("options", [(), ("--reference-encoding", "utf-8")])
def test_a_file_that_was_converted_to_utf8_keeps_its_letters(declared, options, save, sides):
    rows = sides(save("a.trs", TRS.format(declared).encode()), save("b.txt", "x"), *options)
    assert rows.references == ["un été très chaud non si ah bon"]


def test_the_flag_overrules_a_wrong_declaration(save, sides):
    files = save("a.trs", TRS.format("UTF-8").encode("latin-1")), save("b.txt", "x")
    with pytest.raises(InputError, match="--reference-encoding"):
        sides(*files)
    assert sides(*files, "--reference-encoding", "latin-1").references == ["un été très chaud non si ah bon"]
