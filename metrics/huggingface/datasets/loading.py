"""Opens a Hub id or a local repository. Splits are streamed, so no other split is downloaded or built.

CSV and TSV files are the exception, and are read as `asrscore score` reads them. datasets' own loader lets a bare
quotation mark swallow rows, fills short rows, and turns "NA" into None.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from typing import Any

import datasets
from datasets.utils.file_utils import xjoin, xopen

from asrscore.errors import InputError, first_few, unknown, warn
from asrscore.metrics.corpus.columns import Columns
from asrscore.metrics.huggingface.datasets.batches import is_plain
from asrscore.metrics.readers.source import MAX_MEGABYTES, Source
from asrscore.metrics.readers.tables.delimited import SEPARATORS, split_cells
from asrscore.metrics.readers.tables.layout import filled_cells, find_header, table_under_header

# The files by which save_to_disk marks a DatasetDict and a Dataset.
_SAVED_MARKS = ("dataset_dict.json", "state.json")
_LOCAL_COPY = "name the folder of a local copy (for a benchmark, with --data)"

_ENDINGS = (".csv", ".tsv", ".csv.gz", ".tsv.gz")
# What a card may set without asking for a dialect that only pandas reads.
_PLAIN_SETTINGS = frozenset(
    ["name", "version", "data_dir", "data_files", "description", "features", "sep", "delimiter", "encoding"]
)


@dataclass(frozen=True)
class Repository:
    path: str
    config: str | None = None
    revision: str | None = None
    # The files of each split, to be used in place of the repository's own layout.
    files: dict[str, list[str]] | None = None
    # The columns that the user named, which help to find the header of a CSV file.
    columns: Columns = field(default_factory=Columns)
    # The limit for one CSV or TSV file in megabytes. Other files are streamed, and need none.
    max_file_size: int = MAX_MEGABYTES

    @property
    def is_saved(self) -> bool:
        return any(os.path.isfile(os.path.join(self.path, mark)) for mark in _SAVED_MARKS)

    @property
    def _address(self) -> str:
        """A folder gets its whole path, since datasets takes a bare name such as "csv" for one of its own loaders."""
        return os.path.abspath(self.path) if os.path.isdir(self.path) else self.path

    def configs(self) -> list[str]:
        with self.explained():
            return list(datasets.get_dataset_config_names(self._address, revision=self.revision))

    def load(self, audio: bool = False) -> Any:
        """The splits by name, or the one Dataset that save_to_disk wrote."""
        if os.path.isfile(self.path):
            raise InputError(f"{self.path} is a file. Name a Hub id or a folder, or score it with `asrscore score`.")
        if self.revision and os.path.isdir(self.path):
            raise InputError(f"A revision applies to a Hub id, and {self.path} is a local folder.")
        with self.explained():
            if self.is_saved:
                if self.config:
                    raise InputError(f"{self.path} was written by save_to_disk, so it has no configs.")
                return datasets.load_from_disk(self.path)
            builder = self._builder()
            if builder.name == "audiofolder" and (tables := _metadata_files(builder)):
                if not audio:
                    return replace(self, files=tables).load()
                if _are_tables(tables) and not _has_archives(builder):
                    return TableSplits(self, tables, has_audio=True)
            if builder.name == "csv" and (delimited := _table_splits(self, builder.config)):
                return delimited
            splits = builder.as_streaming_dataset()
            changes = _loader_changes(builder.name, splits, audio)
            return self._builder(**changes).as_streaming_dataset() if changes else splits

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns the many errors of datasets, its loaders and the network into one that says what to do."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"Cannot load the data set {self.path}. {self._advice(error)}") from error

    def _builder(self, **changes: Any) -> Any:
        return datasets.load_dataset_builder(
            self._address, self.config, revision=self.revision, data_files=self.files, **changes
        )

    def _advice(self, error: Exception) -> str:
        message = str(error).strip() or type(error).__name__
        first_line = f"{message.splitlines()[0]:.300}"
        if "gated dataset" in message:
            return (
                f"It is gated: accept its terms at https://huggingface.co/datasets/{self.path}, "
                "then run `hf auth login` or set HF_TOKEN."
            )
        if "Config name is missing" in message or message.startswith("BuilderConfig"):
            fault = f"It has no config {self.config!r}" if self.config else "It has several configs"
            return f"{fault}. Choose with config= (--config) from: {', '.join(self.configs())}."
        if "scripts are no longer supported" in message:
            return "It has a loading script, which datasets no longer runs. Try the revision refs/convert/parquet."
        if isinstance(error, datasets.exceptions.DatasetNotFoundError):
            return f"{first_line} Check the name, run `hf auth login` if it is private, or {_LOCAL_COPY}."
        if _is_network_fault(error):
            return f"The Hub cannot be reached. Check the network and HF_HUB_OFFLINE, or {_LOCAL_COPY}."
        return first_line


def _metadata_files(builder: Any) -> dict[str, list[str]]:
    """Each split's files of texts in an audio folder. datasets' loader needs torchcodec, and damages CSV cells."""
    found = {
        str(split): [file for file in files if os.path.basename(file).startswith("metadata.")]
        for split, files in builder.config.data_files.items()
    }
    return {split: files for split, files in found.items() if files}


def _has_archives(builder: Any) -> bool:
    return any(file.lower().endswith(".zip") for files in builder.config.data_files.values() for file in files)


def _loader_changes(loader: str, splits: Any, audio: bool) -> dict[str, Any]:
    """The arguments with which one of datasets' loaders keeps cells as they are, and skips audio that is not needed."""
    first = next(iter(splits.values()))
    if loader == "csv":
        # Left to itself it turns "null", "NA" and "" into None, and "007" into 7.
        names: list[str] = first.column_names or list(next(iter(first), ()))
        return {"na_filter": False, "features": datasets.Features({n: datasets.Value("string") for n in names})}
    if loader == "parquet" and not audio:
        # Parquet is stored by column, so the audio need not even be downloaded.
        names = [name for name, feature in first.features.items() if is_plain(feature)]
        return {"columns": names} if 0 < len(names) < len(first.features) else {}
    return {}


def _is_network_fault(error: BaseException) -> bool:
    """Told by the names of classes, because each release of huggingface_hub brings another HTTP library."""
    marks = ("Connect", "Timeout", "Offline", "TransportError", "HfHubHTTPError", "LocalEntryNotFound")
    names = [kind.__name__ for kind in type(error).__mro__]
    return any(mark in name for mark in marks for name in names) or "on the Hugging Face Hub either" in str(error)


def chosen_splits(splits: Any, names: str | Sequence[str] | None) -> dict[str, Any]:
    """The named splits, or all of them."""
    available = {str(name): name for name in splits}
    if names is None:
        names = list(available)
    wanted = names if isinstance(names, list | tuple) else [str(names)]
    for name in wanted:
        if name not in available:
            raise unknown("split", name, available)
    if not wanted:
        raise InputError("There are no splits to score.")
    return {name: splits[available[name]] for name in wanted}


@dataclass
class TableSplits(Mapping[str, Any]):
    """Splits that are CSV or TSV files. Each is read into a Dataset when it is first asked for."""

    repository: Repository
    files: Mapping[str, Sequence[str]]
    separator: str = ","
    encoding: str = "utf-8"
    # Whether "file_name" becomes the column "audio", as in an audio folder.
    has_audio: bool = False
    # The notes on each split that has been read.
    notes: dict[str, list[str]] = field(default_factory=dict)
    _read: dict[str, Any] = field(default_factory=dict)

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, split: str) -> Any:
        if split not in self._read:
            self._read[split] = self._dataset(self.files[split], self.notes.setdefault(split, []))
        return self._read[split]

    def _dataset(self, paths: Sequence[str], notes: list[str]) -> Any:
        named, limit = self.repository.columns, self.repository.max_file_size
        table: dict[str, list[Any]] = {}
        for path in paths:
            file = _RepositoryFile(path, "pairs", encoding=self.encoding, columns=named, max_megabytes=limit)
            columns = _read_columns(file, self.separator)
            notes += [f"{os.path.basename(path)}: {note.text}" for note in file.notes]
            if table and columns and columns.keys() != table.keys():
                raise file.error(f"its columns differ from those of the split's other files: {first_few(table)}.")
            for name, cells in columns.items():
                if self.has_audio and _audio_column(name):
                    # On Windows, os.path.join would put a backslash into an address on the Hub.
                    cells = [xjoin(os.path.dirname(path), cell.replace("\\", "/")) for cell in cells]
                table.setdefault(name, []).extend(cells)
        dataset = datasets.Dataset.from_dict(table)
        for name in table:
            if self.has_audio and (audio := _audio_column(name)):
                dataset = dataset.rename_column(name, audio).cast_column(audio, datasets.Audio())
        return dataset


def _table_splits(repository: Repository, config: Any) -> TableSplits | None:
    """The splits in a config of datasets' CSV loader. None for archives, and where a card sets its own dialect."""
    files = {str(split): list(paths) for split, paths in config.data_files.items()}
    default = type(config)()
    changed = {each.name for each in fields(config) if getattr(config, each.name) != getattr(default, each.name)}
    if changed - _PLAIN_SETTINGS or config.sep not in list(SEPARATORS) or not _are_tables(files):
        return None
    return TableSplits(repository, files, config.sep, config.encoding or "utf-8")


def _are_tables(files: Mapping[str, Sequence[str]]) -> bool:
    return all(path.lower().endswith(_ENDINGS) for paths in files.values() for path in paths)


class _RepositoryFile(Source):
    """A file of a data set, which may lie on the Hub."""

    def warn(self, text: str) -> None:
        self.note(text)
        warn(f"{os.path.basename(self.path)}: {text}")  # An address on the Hub is too long to show.

    def _stored_bytes(self) -> bytes:
        with xopen(self.path, "rb") as file:  # Its errors are left to `Repository.explained`.
            return self._read(file)

    def _decode(self, data: bytes) -> str:
        try:
            return super()._decode(data)
        except InputError:  # Its advice is --encoding, which does not apply to a data set.
            raise self.error(f"it is not {self.encoding} text. Save it as UTF-8.") from None


def _read_columns(file: Source, separator: str) -> dict[str, list[Any]]:
    """The file's cells by column. If no row has a usual name, the first one is the header."""
    lines = list(split_cells(file, separator))
    known, header = find_header(file, [cells for _, cells in lines])
    if not known:
        lines = [line for line in lines if filled_cells(line[1])]
    return table_under_header(file, lines, header).columns if lines else {}


def _audio_column(name: str) -> str | None:
    """The name that datasets' audio folders give to the audio of this column, if it holds the names of files.

    >>> [_audio_column(name) for name in ("file_name", "noisy_file_name", "text")]
    ['audio', 'noisy', None]
    """
    if name == "file_name":
        return "audio"
    return name.removesuffix("_file_name") if name.endswith("_file_name") else None
