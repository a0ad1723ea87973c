"""A Word document is read as its text would be."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from asrscore import InputError
from asrscore.metrics.readers.contents import read
from asrscore.metrics.readers.source import Source

TURNS = [("Ann Lee", "go on"), ("Bob", "stop there"), ("Ann Lee", "why not")]


def document(*paragraphs):
    made = docx.Document()
    for paragraph in paragraphs:
        made.add_paragraph(paragraph)
    return made


@pytest.fixture
def transcript(save):
    def written(made, name="a.docx"):
        content = io.BytesIO()
        made.save(content)
        (row,) = read(Source(str(save(name, content.getvalue())), "references")).rows
        return row.reference

    return written


def lines(pattern):
    return [pattern.format(name=name, text=text, n=n) for n, (name, text) in enumerate(TURNS)]


EXPORTS = {
    "Teams": [
        *("Call-20260402-Meeting Recording", "April 2, 2026, 10:00AM", "16s", "\nAnn Lee started transcription"),
        *lines("\n{name}   0:0{n}\n{text}"),
        "\nAnn Lee stopped transcription",
    ],
    "Teams, with cues": lines("0:0:{n}.0 --> 0:0:{n}.5\n{name}\n{text}"),
    "Meet": ["Apr 2, 2026", "Call - Transcript", "00:00:00", *lines("{name}: {text}"), "Meeting ended after 00:00:16"],
    "Zoom": lines("[{name}] 10:26:0{n}\n{text}"),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_exports_give_their_turns(name, transcript):
    assert [(own.speaker, own.text) for own in transcript(document(*EXPORTS[name])).segments] == TURNS


def test_a_table_of_turns(transcript):
    made = document("Interview 4")
    table = made.add_table(len(TURNS), 2)
    for row, turn in zip(table.rows, TURNS, strict=True):
        row.cells[0].text, row.cells[1].text = turn
    assert [(own.speaker, own.text) for own in transcript(made, "unnamed").segments] == TURNS


def test_tracked_changes_are_read_as_accepted(transcript):
    made = document("go ")
    for change, tag, text in (("del", "delText", "off"), ("ins", "t", "on"), ("moveFrom", "t", "away")):
        made.paragraphs[0]._p.append(
            parse_xml(f"<w:{change} {nsdecls('w')}><w:r><w:{tag}>{text}</w:{tag}></w:r></w:{change}>")
        )
    assert transcript(made).text == "go on"


def test_a_damaged_document_is_refused(save):
    with pytest.raises(InputError, match="not a readable Word document"):
        read(Source(str(save("a.docx", "go on")), "references"))
