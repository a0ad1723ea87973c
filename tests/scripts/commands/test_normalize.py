from support import run_command


def test_explain_shows_the_text_after_each_step(cli):
    lines = cli("normalize", "Euh, le Dr Roux a 21 ans.", "--normalizer", "fr", "--explain").out.splitlines()
    stages = dict(line.split(maxsplit=1) for line in lines)
    assert stages["remove_fillers"] == ", le Dr Roux a 21 ans."
    assert stages["read_numbers"] == ", le Dr Roux a vingt et un ans."
    assert lines[-1].endswith("  le docteur roux a vingt et un ans")


def test_standard_input_keeps_its_lines_and_sends_no_escape_codes(tmp_path):
    (tmp_path / "lines").write_bytes("\ufeffA\r\n\r\n\x1b[2JB\r\n".encode())
    with (tmp_path / "lines").open("rb") as lines:
        result = run_command("normalize", "--normalizer", "lowercase", stdin=lines)
    assert result.stdout == "a\n\n\\x1b[2jb\n"


def test_word_lists_and_own_functions(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("# ours\n\nnyc -> New York\ner ->\n", encoding="utf-16")
    (tmp_path / "own_steps.py").write_text("def shout(text):\n    return text.upper()\n")
    flags = ["--normalizer", "basic", "--replacements", "words.txt", "--add-step", "own_steps:shout"]
    assert cli("normalize", "Er, NYC!", *flags).out == "NEW YORK\n"


def test_bad_input_exits_2_with_the_cause(cli, tmp_path):
    (tmp_path / "words.txt").write_text("Kyiv = Kiev\nLviv\n")
    for flags, cause in [
        (["--equivalents", tmp_path / "words.txt"], "words.txt, line 2"),
        (["--normalizer", "no_such_module:f"], "Cannot load 'no_such_module:f'"),
        (["--replacements", tmp_path / "absent.txt"], "absent.txt"),
    ]:
        result = cli("normalize", "a", *flags)
        assert (result.status, result.out) == (2, "")
        assert cause in result.err
