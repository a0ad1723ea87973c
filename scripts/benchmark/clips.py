"""A split's clips, wherever they come from."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from asrscore.errors import InputError
from asrscore.scripts.benchmark import local
from asrscore.scripts.benchmark.request import Clip, Request


class Clips:
    """Opens the split at once, so that a wrong name is refused before any work; reads it once, up to --limit."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.notes = request.notes
        self._limit: int | None = request.data.limit
        self._clips, size, complete = _opened(request)
        # How many utterances the whole split has, if that is known.
        self.whole = request.place.utterances or (size if complete else None)
        expected = min(filter(None, (size or self.whole, self._limit)), default=None)
        # Of clips, for the progress bar. A chunked split's size and limit count recordings.
        self.expected = None if request.place.references else expected
        # Known once the clips have been read.
        self.count = 0
        self.cut_by_limit = False

    def __iter__(self) -> Iterator[Clip]:
        split = self.request.split
        seen: set[str | None] = set()
        utterances: set[str | None] = set()
        for clip in self._clips:
            # A recording is taken whole: its reference cannot be cut.
            if len(utterances) == self._limit and (clip.recording is None or clip.recording not in utterances):
                self.cut_by_limit = True
                return
            if clip.row.id is None:
                raise InputError(f"The rows of the split {split!r} have no ids. Name their column with --id-column.")
            if clip.row.id in seen:
                raise InputError(
                    f"The id {clip.row.id!r} names more than one row of the split {split!r}. "
                    "Name a unique column with --id-column."
                )
            seen.add(clip.row.id)
            utterances.add(clip.recording or clip.row.id)
            self.count = len(utterances)
            yield _with_speaker(clip, self.request.benchmark.speaker_in_id)
        if not seen:
            raise InputError(f"The split {split!r} has no rows.")
        if self.whole is None and not self.request.data.path:
            self.whole = self.count


def _with_speaker(clip: Clip, pattern: str | None) -> Clip:
    row = clip.row
    found = pattern and "speaker" not in row.metadata and re.search(pattern, str(row.id))
    return replace(clip, row=replace(row, metadata={**row.metadata, "speaker": found[1]})) if found else clip


def _opened(request: Request) -> tuple[Iterator[Clip], int | None, bool]:
    """The clips, their number if it is known, and whether a card gave it as the size of the whole split."""
    data, repository = request.data.path, request.place.repository or request.benchmark.repository
    if not data and not repository:
        raise InputError(f"{request.benchmark.title} is not on the Hub. Name its folder or manifest with --data.")
    path = Path(data or ".")
    if not path.exists():
        raise InputError(f"--data {path}: there is no such file or folder.")
    in_repository = not data or local.is_repository(path)
    if in_repository and request.place.references:
        from asrscore.scripts.benchmark.repositories import chunk_clips  # It imports datasets, as below.

        clips = chunk_clips(request, str(data or repository))
        return iter(clips), len({clip.recording for clip in clips}), True
    files = [] if in_repository else local.parquet_files(request, path)
    if not in_repository and not files:
        clips = local.local_clips(request, path)
        if request.data.needs_audio and not any(clip.audio.file for clip in clips):
            raise InputError(f"{path} names no audio files, so there is nothing for --model to transcribe.")
        return iter(clips), len(clips), False

    from asrscore.scripts.benchmark import repositories  # It imports datasets, which takes a second.

    split = (
        repositories.open_parquet(request, files)
        if files
        else repositories.open_repository(request, str(data or repository))
    )
    return repositories.repository_clips(request, split, files[0].parent if files else path), split.size, in_repository
