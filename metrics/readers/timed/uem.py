"""NIST's UEM format: on each line, a stretch of a recording that is to be scored."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from asrscore.metrics.corpus.file_names import ending
from asrscore.metrics.corpus.transcript import Stretch
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.text.trn import nist_lines


def read_uem(path: str) -> dict[str, list[Stretch]]:
    """The stretches in a file or a folder, under the name of their recording and under that of its channel."""
    whole = Source(path, "references")
    paths = sorted(map(str, Path(path).rglob("[!.]*"))) if whole.is_folder else []
    sources = [replace(whole, path=own) for own in paths if ending(own) == ".uem"] if whole.is_folder else [whole]
    stretches = defaultdict[str, list[Stretch]](list)
    for line in (line for source in sources for line in nist_lines(source)):
        if line.text.startswith(("#", ";")):
            continue
        fields = line.text.split()
        if len(fields) != 4:
            raise line.error('a UEM line must be like "recording 1 start end", with no spaces in the name')
        recording, channel = fields[:2]
        start, end = line.seconds(fields[2]), line.seconds(fields[3])
        if end <= start:
            raise line.error("the stretch must end after it starts. Give its start and its end in seconds")
        for name in (recording, f"{recording} {channel.upper()}"):
            stretches[name].append((start, end))
    if not stretches:
        raise whole.error('it has no UEM lines. Give a .uem file with lines like "recording 1 start end".')
    return dict(stretches)
