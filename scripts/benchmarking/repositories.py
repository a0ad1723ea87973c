"""Clips through the datasets library: from the Hub, a local copy of a repository, or Parquet files."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import datasets

from asrscore.metrics.huggingface.datasets.audio import Audio
from asrscore.metrics.huggingface.datasets.batches import Selection, is_plain, plain_names
from asrscore.metrics.huggingface.datasets.loading import Repository, chosen_splits
from asrscore.metrics.huggingface.datasets.splits import Split
from asrscore.metrics.transcripts.column_names import pick_column
from asrscore.metrics.transcripts.columns import Columns
from asrscore.normalizers.errors import InputError, renumbering
from asrscore.scripts.benchmarking.clips import Clip, Request
from asrscore.scripts.benchmarking.languages import name_for

# Few, because each row may hold megabytes of audio.
_ROWS_AT_ONCE = 32


def open_repository(request: Request, path: str) -> Split:
    revision = request.data.revision
    repository = Repository(path, _config(request, Repository(path, revision=revision)), revision)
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


def open_parquet(request: Request, files: list[Path]) -> Split:
    repository = Repository(str(files[0].parent), files={"test": [str(file.absolute()) for file in files]})
    (rows,) = repository.load(audio=request.data.needs_audio).values()
    return Split(request.split, rows, repository.explained)


def repository_clips(request: Request, split: Split, folder: Path) -> Iterator[Clip]:
    """`folder` is where relative paths of audio files start."""
    features = split.rows.features or {}
    audio = next((name for name, feature in features.items() if isinstance(feature, datasets.Audio)), None)
    if audio:  # Decoding by datasets would need torchcodec and FFmpeg.
        split = Split(split.name, split.rows.cast_column(audio, datasets.Audio(decode=False)), split.reading)
    position, selection = 0, None
    for batch in split.batches(_ROWS_AT_ONCE, audio=request.data.needs_audio):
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


def _clip_id(given: object) -> str:
    """A path on the Hub is one on the uploader's machine, of which only the end means anything."""
    name = str(given)
    return PurePosixPath(name).name if name.startswith("/") else name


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


def _selection(request: Request, names: list[str]) -> Selection:
    benchmark, named = request.benchmark, request.data.reading.columns

    def customary(column: str | None) -> str | None:
        return column if column in names else None

    metadata = {name: name for name in names if name in request.data.columns}
    if speaker := customary(benchmark.speaker):
        metadata["speaker"] = speaker
    columns = Columns(named.reference or customary(benchmark.reference), id=named.id or customary(benchmark.id))
    return Selection(columns, "references", metadata).among(names)


def _audio(cell: Any, folder: Path) -> Audio:
    if isinstance(cell, dict):
        cell = cell.get("bytes") or cell.get("path")
    if isinstance(cell, str):
        return Audio(str(folder / cell))
    return Audio(cell if isinstance(cell, bytes) else None)
