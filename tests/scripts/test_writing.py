"""An output never replaces an input or an unrelated file, and is written whole or not at all."""

import errno
import os
import shutil
from argparse import Namespace

import pytest

from asrscore import InputError
from asrscore.scripts.commands.report_flags import check_output_flags
from asrscore.scripts.writing import whole_file, write_text


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "pairs.jsonl"
    path.write_text('{"reference": "a b", "prediction": "a c"}\n{"reference": "d", "prediction": "d"}\n')
    return path


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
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
