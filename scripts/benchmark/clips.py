"""The clips of one split, from whichever source has them, with their ids checked and --limit applied."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from asrscore.errors import InputError
from asrscore.scripts.benchmark import local
from asrscore.scripts.benchmark.request import Clip, Request


class Clips:
    """The split is opened at once, so that a wrong name is refused before any work. It can be iterated only once."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self._clips, size, is_whole_split = _open(request)
        # How many utterances the whole split has, if that is known.
        self.whole = request.place.utterances or (size if is_whole_split else None)
        expected = min(filter(None, (size or self.whole, request.data.limit)), default=None)
        # The number of clips, for the progress bar. It is unknown for chunks, whose size and limit count recordings.
        self.expected = None if request.place.references else expected
        # These two are known once the clips have been read.
        self.count = 0
        self.cut_by_limit = False

    def __iter__(self) -> Iterator[Clip]:
        split, limit = self.request.split, self.request.data.limit
        seen: set[str | None] = set()
        utterances: set[str | None] = set()
        for clip in self._clips:
            # A recording is taken whole: its reference cannot be cut.
            if len(utterances) == limit and (clip.recording is None or clip.recording not in utterances):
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


def _open(request: Request) -> tuple[Iterator[Clip], int | None, bool]:
    """Returns the clips, the number of utterances if it is known, and whether that is the whole split's number."""
    copy = request.data.path
    source = copy or request.place.repository or request.benchmark.repository
    if not source:
        raise InputError(f"{request.benchmark.title} is not on the Hub. Name its folder or manifest with --data.")
    path = Path(copy or ".")
    if not path.exists():
        raise InputError(f"--data {path}: there is no such file or folder.")
    is_repository = not copy or local.is_repository(path)
    parquet_files = [] if is_repository else local.parquet_files(request, path)
    if not is_repository and not parquet_files:
        clips = local.local_clips(request, path)
        return iter(clips), len(clips), False

    if request.data.reading.reference_query:
        raise InputError("--reference-query is for JSON files under --data. Name a column with --reference-column.")

    from asrscore.scripts.benchmark import repositories  # It imports datasets, which takes a second.

    if parquet_files:
        split = repositories.open_parquet(request, parquet_files)
        return repositories.repository_clips(request, split, parquet_files[0].parent), split.size, False
    if request.place.references:
        clips = repositories.chunk_clips(request, source)
        return iter(clips), len({clip.recording for clip in clips}), True
    split = repositories.open_repository(request, source)
    return repositories.repository_clips(request, split, path), split.size, True


def _with_speaker(clip: Clip, pattern: str | None) -> Clip:
    row = clip.row
    found = pattern and "speaker" not in row.metadata and re.search(pattern, str(row.id))
    return replace(clip, row=replace(row, metadata={**row.metadata, "speaker": found[1]})) if found else clip
