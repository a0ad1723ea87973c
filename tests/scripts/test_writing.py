"""An output never replaces an input or the user's work, and is written whole or not at all."""

import errno
import os
import shutil
from argparse import Namespace

import pyarrow
import pytest
from pyarrow import parquet

from asrscore import AsrscoreWarning, InputError
from asrscore.scripts.commands.report_flags import check_output_flags
from asrscore.scripts.writing import whole_file, write_text
from support import needs_symlinks


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.jsonl"
    path.write_text('{"reference": "a b", "prediction": "a c"}\n{"reference": "d", "prediction": "d"}\n')
    return path


@pytest.mark.parametrize("link", [None, os.link, pytest.param(os.symlink, marks=needs_symlinks)])
@pytest.mark.parametrize("as_input", [str, lambda path: [str(path)], lambda path: str(path.parent)])
def test_an_input_is_never_written_over(link, as_input, pairs, tmp_path_factory):
    output = tmp_path_factory.mktemp("elsewhere") / "link.jsonl" if link else pairs
    if link:
        link(pairs, output)
    with pytest.raises(InputError, match="would overwrite an input"):
        check_output_flags(Namespace(any_flag=as_input(pairs), per_utterance=str(output)))


def test_a_forgotten_name_after_html_does_not_cost_a_system(pairs, cli):
    systems = [shutil.copy(pairs, pairs.with_name(f"{name}.jsonl")) for name in "abc"]
    done = cli("compare", "--html", *systems)
    assert (done.status, "did not write" in done.err) == (2, True)
    assert systems[0].read_bytes() == pairs.read_bytes()


OUTPUTS = [
    ("--html", "html"),
    *((flag, end) for flag in ("--per-utterance", "--errors") for end in ("csv", "jsonl", "parquet")),
]


@pytest.mark.parametrize(("flag", "ending"), OUTPUTS)
def test_a_flag_replaces_only_its_own_kind_of_file(flag, ending, pairs, cli):
    output = pairs.with_name(f"out.{ending}")
    output.touch()
    assert [cli("score", pairs, flag, output).status for _ in range(2)] == [0, 0]
    written = output.read_bytes()
    for other in {"--html", "--per-utterance", "--errors"} - {flag}:
        assert (cli("score", pairs, other, output).status, output.read_bytes()) == (2, written)
    output.write_text("<!doctype html><title>Mine</title>")
    assert cli("score", pairs, flag, output).status == 2


def with_notes(path):
    if path.suffix == ".parquet":
        table = parquet.read_table(path)
        parquet.write_table(table.append_column("note", pyarrow.array(["mine"] * len(table))), path)
    else:
        path.write_bytes(path.read_bytes().replace(b"\n", b" \n", 1))


EVERY_OUTPUT = [
    *((command, "--html", "html") for command in ("score", "compare", "table")),
    *(("score", "--errors", ending) for ending in ("csv", "tsv", "jsonl", "parquet")),
    ("score", "--per-utterance", "csv"),
    ("compare", "--per-utterance", "jsonl"),
    ("compare", "--suspect-references", "csv"),
]


@pytest.mark.parametrize(("command", "flag", "ending"), EVERY_OUTPUT)
def test_an_edited_output_is_kept(command, flag, ending, pairs, cli):
    output = pairs.with_name(f"out.{ending}")
    files = [pairs] if command == "score" else [pairs, shutil.copy(pairs, pairs.with_name("other.jsonl"))]
    arguments = command, *files, flag, output
    assert [cli(*arguments, *more).status for more in ((), ("--normalizer", "basic"))] == [0, 0]
    with_notes(output)
    edited = output.read_bytes()
    rows = pairs.read_text()
    pairs.write_text("{")  # The refusal comes before anything is read.
    refusal = cli(*arguments)
    assert (refusal.status, "was changed after it was written. To keep it, rename it" in refusal.err) == (2, True)
    pairs.write_text(rows)
    kept = output.rename(output.with_stem("mine"))
    assert (cli(*arguments).status, kept.read_bytes()) == (0, edited)


def test_an_untouched_output_is_known_in_a_copy_and_in_a_checkout(pairs, cli, tmp_path_factory):
    cli("score", pairs, "--errors", first := pairs.with_name("out.csv"))
    earlier = first.read_bytes()
    pairs.write_text('{"reference": "e", "prediction": "f"}')
    cli("score", pairs, "--errors", first)
    copy = shutil.copytree(pairs.parent, tmp_path_factory.mktemp("copy") / "folder") / "out.csv"
    copy.write_bytes(earlier.replace(b"\r\n", b"\n"))
    assert (cli("score", pairs, "--errors", copy).status, copy.read_bytes()) == (0, first.read_bytes())


def test_an_output_without_its_record_is_kept(pairs, cli):
    arguments = "score", pairs, "--errors", pairs.with_name("out.csv")
    cli(*arguments)
    pairs.with_name(".out.csv.asrscore").write_bytes(b"\xff")
    assert "Otherwise delete it" in cli(*arguments).err
    pairs.with_name("out.csv").unlink()
    assert [cli(*arguments).status for _ in range(2)] == [0, 0]


def test_an_edit_during_the_run_is_kept(tmp_path):
    path = tmp_path / "a.html"
    write_text(path, "first", "--html")
    with pytest.raises(InputError, match="was changed"), whole_file(path, "--html"):
        path.write_text("mine")
    assert path.read_text() == "mine"


@needs_symlinks
def test_a_link_in_place_of_the_record_is_not_followed(pairs):
    rows = pairs.read_text()
    pairs.with_name(".a.html.asrscore").symlink_to(pairs)
    write_text(pairs.with_name("a.html"), "page", "--html")
    assert pairs.read_text() == rows


def test_a_record_that_cannot_be_written_costs_no_output(tmp_path):
    (tmp_path / ".a.html.asrscore").mkdir()
    with pytest.warns(AsrscoreWarning, match="Delete a.html before"):
        write_text(tmp_path / "a.html", "page", "--html")
    assert (tmp_path / "a.html").read_text() == "page"


def test_the_utt2spk_beside_a_text_is_an_input(tmp_path, cli):
    (tmp_path / "text").write_text("u1 a\nu2 b\n")
    (tmp_path / "utt2spk").touch()
    done = cli(
        "score", "--references", tmp_path / "text", "--predictions", tmp_path / "text", "--html", tmp_path / "utt2spk"
    )
    assert "would overwrite an input" in done.err


def test_outputs_that_cannot_be_written_are_refused_first(tmp_path):
    for outputs, cause in (
        ({"html": tmp_path}, "is a folder"),
        ({"html": tmp_path / "absent" / "a.html"}, "no folder"),
        ({"html": tmp_path / "a.csv", "per_utterance": tmp_path / "a.csv"}, "different files"),
    ):
        with pytest.raises(InputError, match=cause):
            check_output_flags(Namespace(**outputs))


@pytest.mark.parametrize(
    ("failure", "seen"),
    [(OSError(errno.ENOSPC, "No space left"), InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(failure, seen, tmp_path):
    def write_half():
        with whole_file(tmp_path / "a.txt") as draft:
            draft.write_text("ne")
            raise failure

    write_text(tmp_path / "a.txt", "old")
    with pytest.raises(seen):
        write_half()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "old"}
