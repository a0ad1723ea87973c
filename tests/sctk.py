"""Debian's `sctk sclite`, as a peer."""

import re
import subprocess

from support import program


def counts_in(alignments):
    """Hits, substitutions, deletions and insertions by id, from sclite's `pralign` report."""
    rows = re.findall(r"^id: \((.*)\)\n(?:\w+: .*\n)*?Scores: \(.*\) (.*)", alignments, re.MULTILINE)
    return {utterance: list(map(int, counts.split())) for utterance, counts in rows}


def sclite(reference, prediction, *flags):
    return counts_in(report("pralign", reference, prediction, *flags))


def report(name, reference, prediction, *flags):
    """The files' formats are their suffixes."""
    files = ["-r", reference, reference.suffix[1:], "-h", prediction, prediction.suffix[1:]]
    ids = ["-i", "spu_id"] if reference.suffix == ".trn" else []
    command = [program("sctk"), "sclite", *files, *ids, "-e", "utf-8", *flags, "-o", name, "stdout"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=True).stdout


def sclite_rows(folder, references, predictions, *flags):
    for name, texts in (("ref", references), ("hyp", predictions)):
        lines = (f"{text} (s-{row})\n" for row, text in enumerate(texts))
        (folder / f"{name}.trn").write_text("".join(lines), encoding="utf-8")
    counts = sclite(folder / "ref.trn", folder / "hyp.trn", *flags)
    return [counts[f"s-{row}"] for row in range(len(references))]
