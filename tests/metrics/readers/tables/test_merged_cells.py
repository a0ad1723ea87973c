"""A workbook's merged cells are read or refused, and never taken for empty ones."""

import io
import zipfile

import pytest

from asrscore import InputError

pytestmark = pytest.mark.filterwarnings("ignore::asrscore.AsrscoreWarning")


@pytest.fixture
def book(save):
    """book("a,b\nc,d", "A1:B1") saves these cells with these merges. Covered cells keep their texts."""

    def write(cells, *merges):
        workbook = pytest.importorskip("openpyxl").Workbook()
        for line in cells.split("\n"):
            workbook.active.append([cell or None for cell in line.split(",")])
        workbook.save(plain := io.BytesIO())
        listed = "".join(f'<mergeCell ref="{merge}"/>' for merge in merges)
        end = f"</sheetData><mergeCells>{listed}</mergeCells>".encode()
        with zipfile.ZipFile(plain) as old, zipfile.ZipFile(merged := io.BytesIO(), "w") as new:
            for name in old.namelist():
                new.writestr(name, old.read(name).replace(b"</sheetData>", end))
        return save("a.xlsx", merged.getvalue())

    return write


@pytest.mark.parametrize(
    ("cells", "merges"),
    [
        ("March\nid,ref,hyp\n1,a,b\n2,c,d", ["A1:C1"]),
        ("March\n\nid,ref,hyp\n1,a,b\n2,c,d", ["A1:XFD2"]),
        ("id,Texts,\n,ref,hyp\n1,a,b\n2,c,d", ["A1:A2", "B1:C1"]),
        ("id,ref,hyp,Rates,\n,,,wer,cer\n1,a,b,1,1\n2,c,d,1,1", ["A1:A2", "B1:B2", "C1:C2", "D1:E1"]),
        ("id,ref,,hyp\n1,a,,b\n2,c,,d", ["B1:C1", "B2:C2", "B3:C3"]),
        ("id,ref,hyp\n1,a,b\n,,\n2,c,d", ["A2:A3", "B2:B3", "C2:C3"]),
        ("id,ref,hyp\nMonday\n1,a,b\nTuesday,hidden\n2,c,d", ["A2:C2", "A4:C4"]),
        ("id,ref,hyp,n\n1,a,b,1\n2,c,d,2\nTotal,,,7", ["A4:C4"]),
    ],
)
def test_merged_titles_headers_and_headings_read_as_a_clean_table(book, pairs, cells, merges):
    rows = pairs(book(cells, *merges))
    assert (rows.ids, rows.references, rows.predictions) == (["1", "2"], ["a", "c"], ["b", "d"])


def test_a_merged_speaker_is_that_of_each_row(book, pairs):
    rows = pairs(book("speaker,ref,hyp\nann,a,a\n,b,\n,,\nbob,c,c\n,d,d", "A2:A4", "A5:A1048576"))
    assert rows.metadata["speaker"] == ["ann", "ann", "bob", "bob"]


def test_a_merged_id_is_a_repeated_one(book, advised):
    assert advised("--id-column none", book("id,ref,hyp\ncall,a,a\n,b,c", "A2:A3")) == (1, 2)


def test_a_tall_cell_is_one_row_of_a_single_column(book, sides):
    path = book("text\na\n\nb", "A2:A3")
    assert sides(path, path).references == ["a", "b"]


@pytest.mark.parametrize(
    ("cells", "merges", "cure", "cured"),
    [
        ("ref,hyp\na b,a\n,b", ["A2:A3"], "join the rows into one", "ref,hyp\na b,a b"),
        ("ref,hyp\na,a b\nb,hidden", ["B2:B3"], "each row its own transcript", "ref,hyp\na,a\nb,b"),
        ("ref,hyp\na,a\nb,", ["A3:B3"], "each column its own text", "ref,hyp\na,a\nb,b"),
        ("id,ref,hyp\n1,a,a\n2,,b", ["A3:B3"], "each column its own text", "id,ref,hyp\n1,a,a\n2,b,b"),
        ("ref,hyp,\n,tiny,large\na b,a,a b", ["B1:C1", "A1:A2"], "a name of its own", "ref,tiny,hyp\na b,a,a b"),
        ("ref,hyp\n,tiny\na b,a b", ["A1:A2"], "the header in one row", "ref,hyp\na b,a b"),
    ],
)
def test_a_shared_transcript_is_refused(book, pairs, cells, merges, cure, cured):
    with pytest.raises(InputError, match=f"{merges[0]} are merged. .*{cure}"):
        pairs(book(cells, *merges))
    rows = pairs(book(cured))
    assert " ".join(rows.references) == " ".join(rows.predictions) == "a b"


def test_a_sheet_without_a_header_has_its_merges_checked(book, sides):
    path = book("u1,a b\nu2,", "B1:B2")
    with pytest.raises(InputError, match="B1:B2 are merged"):
        sides(path, path)


def test_merges_count_against_the_size_limit(book, pairs):
    with pytest.raises(InputError, match="--max-file-size"):
        pairs(book("note,ref,hyp" + "\nx,a,b" * 500, *["A2:A501"] * 500), "--max-file-size", 1)


@pytest.mark.parametrize("merge", ["", "A:A", "nonsense"])
def test_a_damaged_merge_is_refused(book, pairs, merge):
    with pytest.raises(InputError, match="not a readable xlsx"):
        pairs(book("ref,hyp\na,b", merge))
