"""Reads clips with the datasets library: from the Hub, from a local copy of a repository, or from Parquet files."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import datasets

from asrscore.errors import InputError, first_few, renumbering
from asrscore.metrics.corpus.columns import Columns, pick_column
from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.huggingface.datasets.audio import Audio
from asrscore.metrics.huggingface.datasets.batches import Selection, is_plain, plain_names
from asrscore.metrics.huggingface.datasets.loading import Repository, chosen_splits
from asrscore.metrics.huggingface.datasets.splits import Split
from asrscore.scripts.benchmark.language_names import name_for
from asrscore.scripts.benchmark.request import CHUNK_COLUMNS, Clip, Request

# Few, because each row may hold megabytes of audio.
_CLIPS_AT_ONCE = 32
_RECORDS_AT_ONCE = 1000
_AUDIO_FOLDER = "audio"


def open_repository(request: Request, path: str) -> Split:
    repository = Repository(path, revision=request.data.revision, max_file_size=request.data.reading.max_file_size)
    repository = replace(repository, config=_config(request, repository))
    rows = repository.load(audio=request.data.needs_audio)
    if isinstance(rows, datasets.Dataset):
        request.check_alone(path)
    else:
        # A local copy may name its splits as the benchmark does, and not as the Hub does.
        name = next((name for name in (request.split, request.split.replace("-", ".")) if name in rows), None)
        is_other_config = request.place.config not in (None, repository.config)
        if not name and (is_other_config or (request.place.repository and request.data.path)):
            request.check_alone(f"{path}, in the config {repository.config or 'default'},")
        (rows,) = chosen_splits(rows, name or request.place.split).values()
    return Split(request.split, rows, repository.explained)


def _config(request: Request, repository: Repository) -> str | None:
    if request.data.config:
        return request.data.config
    if not os.path.isdir(repository.path) and request.place.config:
        return request.place.config
    configs = [] if repository.is_saved else repository.configs()
    if configs in ([], ["default"]):
        return None
    if request.place.config or not request.data.language:
        return request.place.config
    config = name_for(request.data.language, configs, "config", "--config")
    if config is None:
        raise InputError(
            f"{repository.path} has no config for {request.data.language!r}. It has: {', '.join(configs)}."
        )
    return config


def open_parquet(request: Request, files: list[Path]) -> Split:
    repository = Repository(str(files[0].parent), files={"test": [str(file.absolute()) for file in files]})
    (rows,) = repository.load(audio=request.data.needs_audio).values()
    return Split(request.split, rows, repository.explained)


def repository_clips(request: Request, split: Split, folder: Path) -> Iterator[Clip]:
    """Streams the clips of an opened split. Relative paths of audio files start at `folder`."""
    features = split.rows.features or {}
    audio = next((name for name, feature in features.items() if isinstance(feature, datasets.Audio)), None)
    if audio:  # Decoding by datasets would need torchcodec and FFmpeg.
        split = Split(split.name, split.rows.cast_column(audio, datasets.Audio(decode=False)), split.reading)
    position, selection = 0, None
    for batch in split.batches(_CLIPS_AT_ONCE, audio=request.data.needs_audio):
        selection = selection or _selection(request, plain_names(split.rows, batch))
        not_plain = [name for name in batch if name in features and not is_plain(features[name])]
        audio = audio or pick_column(not_plain or batch, "audio")
        with split.named_in_errors(), renumbering(position.__add__):
            corpus = selection.corpus_of(batch, features)
        for index, row in enumerate(corpus):
            given_id = corpus.ids[index] if corpus.ids else None
            cell = batch[audio][index] if audio and audio in batch else None
            yield Clip(replace(row, id=_clip_id(position if given_id is None else given_id)), _audio(cell, folder))
            position += 1


def _selection(request: Request, names: list[str]) -> Selection:
    benchmark, named = request.benchmark, request.data.reading.columns

    def customary(column: str | None) -> str | None:
        return column if column in names else None

    metadata = {name: name for name in names if name in request.data.columns}
    if speaker := customary(benchmark.speaker):
        metadata["speaker"] = speaker
    columns = Columns(named.reference or customary(benchmark.reference), id=named.id or customary(benchmark.id))
    return Selection(columns, "references", metadata).among(names)


def _clip_id(given: object) -> str:
    """Shortens an absolute path to the file's name, since its folders are those of the uploader's machine."""
    name = str(given)
    return PurePosixPath(name).name if name.startswith("/") else name


def _audio(cell: Any, folder: Path) -> Audio:
    if isinstance(cell, dict):
        cell = cell.get("bytes") or cell.get("path")
    if isinstance(cell, str):
        return Audio(str(folder / cell))
    return Audio(cell if isinstance(cell, bytes) else None)


def chunk_clips(request: Request, path: str) -> list[Clip]:
    """Reads a split whose clips are chunks of long recordings, in order.

    Only whole recordings have references, which are in another repository. Each chunk gets that of its recording, as
    in the leaderboard's manifests.
    """
    repository = Repository(
        path, request.data.config, request.data.revision, max_file_size=request.data.reading.max_file_size
    )
    chunks = list(_records(repository, request, "id", "file_name", *CHUNK_COLUMNS))
    references = _recording_references(request)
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


def _recording_references(request: Request) -> dict[str, str]:
    """Returns each recording's reference, from a copy of its repository beside --data, or else from the Hub."""
    path = str(request.place.references)
    if request.data.path and (beside := Path(request.data.path).resolve().with_name(Path(path).name)).is_dir():
        path = str(beside)
    references = {}
    repository = Repository(path, max_file_size=request.data.reading.max_file_size)
    for record in _records(repository, request, "id"):
        column = pick_column(record, "reference", request.data.reading.columns.reference)
        if column is None:
            raise InputError(f"{path} has no column of references. Name it with --reference-column.")
        references[str(record["id"])] = record[column]
    return references


def _records(repository: Repository, request: Request, *needed: str) -> Iterator[dict[str, Any]]:
    (rows,) = chosen_splits(repository.load(), request.place.split).values()
    for batch in Split(request.split, rows, repository.explained).batches(_RECORDS_AT_ONCE):
        if absent := [name for name in needed if name not in batch]:
            raise InputError(f"{repository.path} lacks columns that {request.split} needs: {', '.join(absent)}.")
        for values in zip(*(batch[name] for name in batch), strict=True):
            yield dict(zip(batch, values, strict=True))


def _audio_folder(repository: Repository) -> Path:
    """Returns the folder of the chunks' audio. We download it ourselves, since the table has only the files' names."""
    if Path(repository.path).is_dir():
        return Path(repository.path, _AUDIO_FOLDER)
    from huggingface_hub import snapshot_download

    with repository.explained():
        root = snapshot_download(
            repository.path, repo_type="dataset", revision=repository.revision, allow_patterns=f"{_AUDIO_FOLDER}/*"
        )
    return Path(root, _AUDIO_FOLDER)
