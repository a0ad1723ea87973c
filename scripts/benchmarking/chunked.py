"""A split whose clips are chunks of long recordings. Only whole recordings have references, in another repository."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from asrscore.metrics.huggingface.datasets.audio import Audio
from asrscore.metrics.huggingface.datasets.loading import Repository, chosen_splits
from asrscore.metrics.huggingface.datasets.splits import Split
from asrscore.metrics.transcripts.column_names import pick_column
from asrscore.metrics.transcripts.transcript import Row, Transcript
from asrscore.normalizers.errors import InputError, first_few
from asrscore.scripts.benchmarking.clips import CHUNK_COLUMNS, Clip, Request

_AUDIO_FOLDER = "audio"
_ROWS_AT_ONCE = 1000


def chunk_clips(request: Request, path: str) -> list[Clip]:
    """In order, each with its recording's whole reference, as in the leaderboard's manifests."""
    repository = Repository(path, request.data.config, request.data.revision)
    chunks = list(_records(repository, request, "id", "file_name", *CHUNK_COLUMNS))
    references = _references(request)
    if absent := sorted({str(chunk["parent_id"]) for chunk in chunks} - references.keys()):
        raise InputError(f"{request.place.references} has no reference for the recordings {first_few(absent)}.")
    folder = _audio_folder(repository) if request.data.needs_audio else None
    clips = []
    for chunk in sorted(chunks, key=lambda chunk: (str(chunk["parent_id"]), chunk["chunk_index"])):
        metadata = {name: chunk[name] for name in (*CHUNK_COLUMNS, "duration", *request.data.columns) if name in chunk}
        recording = str(chunk["parent_id"])
        row = Row(str(chunk["id"]), Transcript(references[recording]), Transcript(""), metadata)
        clips.append(Clip(row, Audio(str(folder / chunk["file_name"]) if folder else None), recording))
    return clips


def _references(request: Request) -> dict[str, str]:
    """By recording: from a copy that lies beside --data, or else from the Hub."""
    path = str(request.place.references)
    if request.data.path and (beside := Path(request.data.path).resolve().with_name(Path(path).name)).is_dir():
        path = str(beside)
    references = {}
    for record in _records(Repository(path), request, "id"):
        column = pick_column(record, "reference", request.data.reading.columns.reference)
        if column is None:
            raise InputError(f"{path} has no column of references. Name it with --reference-column.")
        references[str(record["id"])] = record[column]
    return references


def _records(repository: Repository, request: Request, *needed: str) -> Iterator[dict[str, Any]]:
    (rows,) = chosen_splits(repository.load(), request.place.split).values()
    for batch in Split(request.split, rows, repository.explained).batches(_ROWS_AT_ONCE):
        if absent := [name for name in needed if name not in batch]:
            raise InputError(f"{repository.path} lacks columns that {request.split} needs: {', '.join(absent)}.")
        for values in zip(*(batch[name] for name in batch), strict=True):
            yield dict(zip(batch, values, strict=True))


def _audio_folder(repository: Repository) -> Path:
    """The table only names the files, so datasets does not fetch them."""
    if Path(repository.path).is_dir():
        return Path(repository.path, _AUDIO_FOLDER)
    from huggingface_hub import snapshot_download

    with repository.explained():
        root = snapshot_download(
            repository.path, repo_type="dataset", revision=repository.revision, allow_patterns=f"{_AUDIO_FOLDER}/*"
        )
    return Path(root, _AUDIO_FOLDER)
