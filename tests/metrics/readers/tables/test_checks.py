"""What a table holds besides utterances is refused or noted, and each message's advice works."""

import io
import json
import re
import shlex

import pytest

from asrscore import InputError

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


def advice(error):
    """The flags that a message names first."""
    return shlex.split(re.search(r"Say (.*?), or", str(error.value))[1])


@pytest.mark.parametrize("ids", [("A-001", "A-002"), ("1", "2"), ("a.wav", "b.wav"), ("Call 1", "Call 2")])
@pytest.mark.parametrize("name", ["Transcript", "Said"])
def test_ids_are_not_scored_as_references(save, pairs, ids, name):
    path = save("a.csv", f"Ref,{name},Prediction\n{ids[0]},yes,yes\n{ids[1]},no,go\n")
    with pytest.raises(InputError, match="seems to hold ids") as error:
        pairs(path)
    assert pairs(path, *advice(error)).references == ["yes", "no"]
    assert pairs(path, "--reference-column", "Ref").references == list(ids)


def test_ids_in_a_file_of_one_side_join_once_they_are_named(save, sides):
    files = save("a.csv", "Ref,Transcript\nA-1,yes\nA-2,no\n"), save("b.csv", "Ref,Transcript\nA-2,go\nA-1,yet\n")
    with pytest.raises(InputError, match="seems to hold ids") as error:
        sides(*files)
    rows = sides(*files, *advice(error))
    assert (rows.references, rows.predictions) == (["yes", "no"], ["yet", "go"])


def test_spoken_codes_are_transcripts(save, pairs):
    rows = pairs(save("a.csv", "ref,hyp,comment\nAB12,ab12,a noisy line\nCD34,CD35,all clear\n"))
    assert (rows.references, rows.notes) == (["AB12", "CD34"], ())


def test_a_copy_of_the_references_is_not_the_predictions(save, sides):
    references = save("a.csv", "id,text\n1,Yes.\n2,No.\n")
    predictions = save("b.csv", "id,text,output\n2,no,go\n1,yes,yet\n")
    with pytest.raises(InputError, match="same as the references") as error:
        sides(references, predictions)
    assert sides(references, predictions, *advice(error)).predictions == ["yet", "go"]
    assert sides(references, predictions, "--prediction-column", "text").predictions == ["yes", "no"]
    for header in ("id,hyp,output", "id,text,lang", "id,text,speaker"):
        assert sides(references, save("c.csv", f"{header}\n1,yes,en\n2,no,fr\n")).predictions == ["yes", "no"]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("March\nref,hyp\na,a\nb,c\n", "title above the header: line 1"),
        ("x y,x z\nref,hyp\na,a\nb,c\n", "above the header: line 1 .* put the header first"),
        ("ref,hyp\na,a\nRef,Hyp\nb,c\n", "header repeated: line 3"),
        ("ref,,hyp\na,look,a\nb,,c\n", "column with no name: line 2"),
        ("ref,hyp\na,####\nb,NULL\n", "'hyp' has .* line 2, line 3"),
        ("ref,hyp\na,nan\nb,None\n", "'hyp' has .* line 2, line 3"),
    ],
)
def test_what_is_left_out_or_odd_is_noted(save, pairs, content, note):
    rows = pairs(save("a.csv", content))
    assert rows.references == ["a", "b"]
    assert re.search(note, " ".join(rows.notes))


@pytest.mark.parametrize("last", ["2,Total,,1", "2,total,total,0", "2,none,None,0", "2,Warning: stop,stop,1"])
def test_speech_gets_no_note(save, pairs, last):
    rows = pairs(save("a.csv", f"id,ref,hyp,wer\n1,a,a,0\n{last}\n"))
    assert (len(rows), rows.notes) == (2, ())


def test_a_header_that_returns_in_another_order_is_refused(save, pairs):
    with pytest.raises(InputError, match=r"line 3.*another order"):
        pairs(save("a.csv", "ref,hyp\na,b\nhyp,ref\nc,d\n"))


def test_sheets_and_cells_that_are_not_read_are_noted(save, pairs):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["ref", "hyp"])
    book.active.append(["a", "b", "check this"])
    book.create_sheet("more").append(["c", "d"])
    book.create_sheet("old").sheet_state = "hidden"
    book.save(data := io.BytesIO())
    notes = " ".join(pairs(save("a.xlsx", data.getvalue())).notes)
    assert all(name in notes for name in ("'more'", "'old'", "'check this'"))


def test_pairs_may_share_a_base_name_but_not_come_twice(save, pairs):
    first, second = (json.dumps({"audio_filepath": "7.wav", "text": text, "pred_text": "a"}) + "\n" for text in "ab")
    assert pairs(save("a.jsonl", first + second)).references == ["a", "b"]
    with pytest.raises(InputError, match="--id-column none"):
        pairs(path := save("a.jsonl", first + first))
    assert len(pairs(path, "--id-column", "none")) == 2


@pytest.mark.parametrize("lost", ["#N/A", "#NOM?", "#WERT!", "NaN", "<NA>", "\\N"])
def test_a_lost_text_is_refused(save, pairs, sides, lost):
    with pytest.raises(InputError, match=r"'ref' has .* in line 2, line 4\. Put the text back"):
        pairs(save("a.csv", f"ref,hyp\n{lost},a\nb,b\n{lost},c\n"))
    with pytest.raises(InputError, match="lost text, in line 2"):
        sides(save("ref.tsv", "u1\ta\nu2\tb\n"), save("hyp.tsv", f"u1\ta\nu2\t{lost}\n"))
