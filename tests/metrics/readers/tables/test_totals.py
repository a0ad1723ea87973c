"""A row is a total by its id, its figures or its formula, and never by its words."""

import io
import re

import pytest

from asrscore import InputError

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")

NAMED = "id,ref,hyp,duration,wer\nu1,play,play,1.2,0\nu2,stop it,stop,1.0,0.5\n"
UNNAMED = "ref,hyp,duration,wer\nplay,play,1.2,0\nstop it,stop,1.0,0.5\n"


@pytest.mark.parametrize(
    "content",
    [
        NAMED + "Total,,,2.2,\nYhteensä,,,1.1,0.25\n",
        NAMED + "Corpus,,,,33%\n",
        NAMED + ",,,7,\n",
        NAMED + "Total,,,12.5,0\n",
        "id,ref,hyp\nu1,play,play\nu2,stop it,stop\nTotal,,\n",
        NAMED + "\n* noisy clips\nExported on 3 May,,,,\n",
        NAMED + "Total,,,0:02.2,\n",
        "speaker,ref,hyp,duration\nann,play,play,1.2\nbob,stop it,stop,1\nAll,,,2.2\n",
        ",ref,hyp,duration\n0,play,play,1.2\n1,stop it,stop,1\nmean,,,1.1\n",
    ],
)
def test_totals_and_notes_are_left_out(save, pairs, content):
    rows = pairs(save("a.csv", content))
    assert rows.references == ["play", "stop it"]
    assert "left out, as totals or notes" in rows.notes[0]


def test_subtotals_are_left_out(save, pairs):
    content = NAMED + "Ann,,,2.2,\nu3,go,go,1.5,0\nu4,,,2,0\nBob,,,3.5,\nAll,,,5.7,\n"
    assert pairs(save("a.csv", content)).ids == ["u1", "u2", "u3", "u4"]


@pytest.mark.parametrize(
    "content",
    [
        UNNAMED + "Total,,0.9,1\n",
        UNNAMED + "Average,,,100\n",
        UNNAMED + ",sum of all,,3\n",
        UNNAMED + "Total,total,2.2,0\n",
        UNNAMED + "twenty,20,1.1,1\n",
        UNNAMED + ",,1.1,0\n",
        UNNAMED + "Note: call back,,,\n",
        NAMED + "u3,Total,,2.2,1\n",
        NAMED + "u3,,,2.2,0\n",
        NAMED + "silence,,,4,0\nu3,go,go,1,0\n",
        NAMED + "extra,we leave the port at dawn,we leave,4,0\n",
        "id,ref,hyp\n1,a,a\n2,b,b\n2b,,\n",
        "id,ref,hyp\nalpha,a,a\nbeta,b,b\ngamma-ray,c,\n",
        "n,ref,hyp\n1,good,good\n2,hello,hello\n3,thanks,\n",
        "ref,hyp,duration\na,a,2\nb,b,4\nthanks,,3\n",
        "speaker,ref,hyp,duration\nann,a,a,2.5\nbob,b,b,4.5\ncy,,,3.5\n",
        "ref,hyp,duration\na,a,1\nb,b,1\nTotal,,1\n",
        "ref,hyp,duration\na,a,1\nb,b,2\nc,,3\nd,d,4\n",
        ",ref,hyp\n0,a,a\n1,b,b\n2,c,c\n3,d,\n",
    ],
)
def test_other_rows_are_utterances(save, pairs, content):
    rows = pairs(save("a.csv", content))
    assert (len(rows), rows.notes) == (content.count("\n") - 1, ())


@pytest.mark.parametrize(
    ("table", "last"),
    [
        (UNNAMED, "Total,,2.2,"),
        (UNNAMED, "Keskiarvo,,1.1,0.25"),
        (UNNAMED, ",Overall,,0.333"),
        (UNNAMED, "Overall,,,33"),
        ("ref,hyp\nplay,play\nstop it,stop\n", "WER,33%"),
        ("ref,hyp\nplay,play\nstop it,stop\n", "Mean WER: 0.25,"),
        ("text,duration\nplay,1.2\nstop it,1\n", "Total,2.2"),
    ],
)
def test_words_in_a_row_that_adds_up_are_asked_about(save, pairs, sides, table, last):
    def references(content):
        path = save("a.csv", content)
        return (pairs(path) if "hyp" in table else sides(path, path)).references

    with pytest.raises(InputError, match=r"line 4: .* Delete it .* number the rows in a column 'id'"):
        references(table + last)
    assert references(table) == ["play", "stop it"]
    numbered = "".join(f"{n or 'id'},{line}\n" for n, line in enumerate((table + last).splitlines()))
    assert references(numbered) == ["play", "stop it", last.split(",")[0]]


@pytest.mark.parametrize("last", ["Total,3,2,,", ",Total,,,", ",Summa,,2.2,", "AVERAGE,N/A,N/A,,0.625"])
def test_a_doubtful_row_is_settled_by_an_id(save, pairs, last):
    with pytest.raises(InputError, match=r"line 4: .* fill its 'id' as the other rows do"):
        pairs(save("a.csv", NAMED + last))
    assert len(pairs(save("a.csv", NAMED + re.sub("^[^,]*", "u3", last)))) == 3


@pytest.mark.parametrize("ids", [("1", "2", "3"), ("a.wav", "b.wav", "c.wav")])
def test_a_last_id_of_another_shape_is_asked_about(save, pairs, ids):
    table = "id,ref,hyp,wer\n{},a b,a c,0.5\n{},d,d,0\n{},ALL,ALL,0.4\n"
    with pytest.raises(InputError, match=r"line 4: .* Delete it"):
        pairs(save("a.csv", table.format(*ids[:2], "OVERALL")))
    assert pairs(save("a.csv", table.format(*ids))).ids == list(ids)


@pytest.mark.parametrize("formula", ["=SUM(B2:B3)", "=ROUND(AVERAGE($B$2:$B$3),1)", "=SUBTOTAL(109,Table1[duration])"])
def test_a_formula_over_its_column_marks_a_total(save, sides, formula):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (["text", "duration"], ["play", 1], ["Total", "=SUM(C3:D3)"], ["All", formula], ["Mean", formula]):
        book.active.append(row)
    book.save(data := io.BytesIO())
    path = save("a.xlsx", data.getvalue())
    assert sides(path, path).references == ["play", "Total"]
