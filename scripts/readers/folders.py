"""Which files of a folder hold transcripts, and what each recording is called."""

import os
from pathlib import Path

from asrscore.metrics.transcripts.file_names import (
    AUDIO_ENDINGS,
    FORMAT_BY_ENDING,
    ending,
    file_name,
    named_format,
    recording_name,
)
from asrscore.normalizers.errors import first_few
from asrscore.scripts.readers.releases import own_transcripts
from asrscore.scripts.readers.rev_tags import CLASS_FILE_ENDING
from asrscore.scripts.readers.source import Source


def files_in(folder: Source) -> list[str]:
    def refuse(error: OSError) -> None:
        raise folder.error(f"cannot read {error.filename}: {error.strerror}.")

    paths, links = [], []
    for parent, subfolders, names in os.walk(folder.path, onerror=refuse):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__MACOSX"))]
        links += [name for name in subfolders if os.path.islink(os.path.join(parent, name))]
        paths += [os.path.join(parent, name) for name in names if not name.startswith((".", "~$"))]
    if links:  # They may lead in a circle, or to a folder that is read already.
        folder.warn(f"Linked subfolders were left out, {len(links):,} in all: {first_few(sorted(links))}.")
    return sorted(paths)


def transcript_files(folder: Source, paths: list[str]) -> list[str]:
    if of_corpus := own_transcripts(paths):
        return of_corpus
    others = [path for path in paths if ending(path) not in AUDIO_ENDINGS and not path.endswith(CLASS_FILE_ENDING)]
    known = [path for path in others if ending(path) in FORMAT_BY_ENDING]
    if not known and folder.format:
        known = others
    if not known:
        raise folder.error("the folder has no file with a transcript's ending, such as .txt. Give their --format.")
    if unread := sorted(set(others) - set(known)):
        folder.warn(f"Not read as transcripts, {len(unread):,} in all: {first_few(map(file_name, unread))}.")
    if not folder.format:
        return known
    # Whisper saves each recording in five formats side by side, and --format picks one.
    named = folder.format if folder.format in FORMAT_BY_ENDING.values() else None
    chosen = [path for path in known if named_format(path) == named] or known
    recordings = set(map(_without_endings, chosen))
    if passed_over := [file_name(path) for path in known if _without_endings(path) not in recordings]:
        folder.warn(f"Left out for another format, {len(passed_over):,} in all: {first_few(passed_over)}.")
    return chosen


def recording_names(folder: Source, paths: list[str]) -> list[str]:
    """The files' names, with their subfolders where names repeat, as in speaker1/001.txt and speaker2/001.txt."""
    names = list(map(recording_name, paths))
    if len(set(map(_without_endings, paths))) == len(set(names)):
        return names
    return [Path(_without_endings(path)).relative_to(folder.path).as_posix() for path in paths]


def audio_beside(paths: list[str], transcripts: list[str]) -> list[str | None]:
    """For each transcript, the audio file of the same name, if there is one."""
    audio = {os.path.splitext(path)[0]: os.path.abspath(path) for path in paths if ending(path) in AUDIO_ENDINGS}
    return [audio.get(_without_endings(path)) for path in transcripts]


def _without_endings(path: str) -> str:
    return os.path.join(os.path.dirname(path), recording_name(path))
