"""Runs a model over the clips of a benchmark, in one process or in those that `accelerate launch` started."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from asrscore.errors import InputError, import_extra, warn
from asrscore.metrics.corpus.transcript import Row, Transcript
from asrscore.metrics.huggingface.datasets.audio import Samples, UnreadableAudioError
from asrscore.metrics.progress import progress_bar, stage
from asrscore.scripts.benchmark.clips import Clips
from asrscore.scripts.benchmark.models import Ctc, Whisper, load_model, model_version
from asrscore.scripts.benchmark.prediction_file import Entry, Key, PredictionFile, key_of
from asrscore.scripts.benchmark.request import CHUNK_COLUMNS, Clip, DataOptions
from asrscore.scripts.benchmark.user_function import UserFunction, function_version, names_a_function

T = TypeVar("T")
# So many batches' clips are held and sorted by length at a time, which bounds the memory of a streamed split.
_SORTED_BATCHES = 32
# Where torchrun and the kinds of MPI say how many processes they started. accelerate reads the same.
_SIZE_VARIABLES = ("WORLD_SIZE", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE")


@dataclass(frozen=True)
class ModelOptions:
    # A Hub id, a folder, or module:function.
    name: str
    # The file of predictions, from which a stopped run resumes.
    output: str | None = None
    batch_size: int = 8
    device: str | None = None
    dtype: str = "float32"

    @property
    def is_function(self) -> bool:
        return names_a_function(self.name)


@dataclass
class Transcribed:
    """The predictions for one split, and how they came about."""

    rows: list[Row] = field(default_factory=list)
    # Why each unreadable clip could not be read, by id. These clips are among the rows, with an empty prediction.
    unreadable: dict[str, str] = field(default_factory=dict)
    # How many predictions come from an earlier run.
    resumed: int = 0
    # Whether the rows are chunks, to be joined before they are scored.
    has_chunks: bool = False
    # The audio that this run transcribed, and the time that took, without loading the model or the data.
    audio_seconds: float = 0
    seconds: float = 0


def transcribe(
    benchmark: str, splits: Mapping[str, Clips], data: DataOptions, model: ModelOptions
) -> dict[str, Transcribed] | None:
    """Returns the predictions for each split in the first process, and None in the others.

    Only the first process reads and writes --output, so several machines need not share a folder.
    """
    processes = _Processes(model.device, needs_device=not model.is_function)
    with processes.joined(), ExitStack() as stack:
        settings = processes.gather(lambda: _settings(benchmark, list(splits), data, model) if model.output else {})
        output = PredictionFile(Path(model.output), settings[0]) if model.output and processes.is_main else None
        done = processes.gather(lambda: stack.enter_context(output.resumed()) if output else {})[0]
        run = _Run(model, data.language, processes, output, done)
        results = {name: run.split(name, clips) for name, clips in splits.items()}
        if output:  # In the data's order, so that the file is the same however it came about.
            keys = [(name, str(row.id)) for name, result in results.items() for row in result.rows]
            output.rewrite(({key: run.entries[key] for key in keys} | run.entries).values())
    return results if processes.is_main else None


def _settings(benchmark: str, splits: list[str], data: DataOptions, model: ModelOptions) -> dict[str, Any]:
    """Returns everything that decides the clips and their predictions. A run resumes only if none of it changed."""
    local = Path(model.name).is_dir()
    return {
        "model": str(Path(model.name).resolve()) if local else model.name,
        "model_version": function_version(model.name) if model.is_function else model_version(model.name),
        "language": data.language,
        "dtype": None if model.is_function else model.dtype,
        "benchmark": benchmark,
        "splits": sorted(splits),
        "config": data.config,
        "revision": data.revision,
        "data": data.path and str(Path(data.path).resolve()),
    }


@dataclass
class _Run:
    """Transcribes split after split. `entries` holds the finished lines of the output, starting with resumed ones."""

    options: ModelOptions
    language: str | None
    processes: "_Processes"
    output: PredictionFile | None
    entries: dict[Key, Entry]
    _has_rewritten: bool = False

    @cached_property
    def model(self) -> Whisper | Ctc | UserFunction:
        """It is loaded when first needed, so that a finished run is scored again without it."""
        if self.options.is_function:
            return UserFunction(self.options.name)
        return load_model(self.options.name, self.language, self.processes.device, self.options.dtype)

    def split(self, name: str, clips: Clips) -> Transcribed:
        stage(None)  # The bar takes the line's place.
        result = Transcribed()
        with progress_bar(not self.processes.is_main, total=clips.expected, desc=name, unit=" clips") as progress:
            for stretch, batches in _batches_by_length(clips, self.options.batch_size):
                resumed = sum(self._is_done(name, clip) for clip in stretch)
                result.resumed += resumed
                progress.update(resumed)
                # A batch is always run whole, so a clip has the same neighbours, and the same rounding, in every run.
                waiting = [batch for batch in batches if not all(self._is_done(name, clip) for clip in batch)]
                for start in range(0, len(waiting), self.processes.count):
                    progress.update(self._round(name, waiting[start : start + self.processes.count], result))
                for clip in stretch:
                    result.has_chunks |= bool(clip.recording)
                    entry = self.entries[name, str(clip.row.id)]
                    metadata = {**clip.row.metadata, "duration": entry.get("duration")}
                    result.rows.append(replace(clip.row, prediction=Transcript(entry["prediction"]), metadata=metadata))
        return result

    def _is_done(self, split: str, clip: Clip) -> bool:
        entry = self.entries.get((split, str(clip.row.id)))
        if entry and entry.get("reference") != _reference(clip):
            raise InputError(
                f"{self.options.output} was begun with other data: the reference of {clip.row.id!r} has "
                "changed. Choose another --output."
            )
        return entry is not None

    def _round(self, split: str, batches: list[list[Clip]], result: Transcribed) -> int:
        """Lets each process transcribe one of the batches, and saves the results. Returns how many rows are new."""
        self.processes.gather(lambda: bool(self.model))  # Every process loads it before the clock starts.
        started = time.perf_counter()
        own_batch = batches[self.processes.index] if self.processes.index < len(batches) else []
        parts = self.processes.gather(lambda: self._entries(split, own_batch))
        entries = [entry for part in parts for entry in part]
        result.seconds += time.perf_counter() - started
        result.audio_seconds += sum(entry["duration"] for entry in entries if "error" not in entry)

        new = [entry for entry in entries if key_of(entry) not in self.entries]
        if self.output:
            if not self._has_rewritten:  # Drops a line that a kill cut short, and the rows that are tried again.
                self.output.rewrite(self.entries.values())
                self._has_rewritten = True
            self.output.append(new)
        for entry in new:
            self.entries[key_of(entry)] = entry
            if "error" in entry:
                result.unreadable[entry["id"]] = entry["error"]
                if self.processes.is_main:
                    warn(f"Cannot read the clip {entry['id']}: {entry['error']}.")
        return len(new)

    def _entries(self, split: str, batch: list[Clip]) -> list[Entry]:
        entries, sounds = [], []
        for clip in batch:
            row = clip.row
            entry: Entry = {
                "id": row.id,
                "reference": _reference(clip),
                "prediction": "",
                "split": split,
                "duration": None,
            }
            entry |= {key: row.metadata[key] for key in ("speaker", "audio") if key in row.metadata}
            if clip.recording:
                entry |= {key: row.metadata[key] for key in CHUNK_COLUMNS}
            try:
                samples = clip.audio.samples(self.model.rate)
            except UnreadableAudioError as error:
                entry["error"] = str(error)
            else:
                entry["duration"] = round(len(samples) / self.model.rate, 3)
                sounds.append(samples)
            entries.append(entry)
        readable = [entry for entry in entries if "error" not in entry]
        if readable:
            for entry, text in zip(readable, self._texts(split, readable, sounds), strict=True):
                entry["prediction"] = text
        return entries

    def _texts(self, split: str, entries: list[Entry], sounds: list[Samples]) -> list[str]:
        try:
            return self.model.transcribe(sounds)
        except InputError as error:
            ids = ", ".join(repr(entry["id"]) for entry in entries)
            kept = (
                f" The predictions so far are in {self.options.output}." if self.options.output and self.entries else ""
            )
            raise InputError(f"{error} The clips were {ids:.1000}, of {split}.{kept}") from error


def _batches_by_length(clips: Iterable[Clip], size: int) -> Iterator[tuple[list[Clip], list[list[Clip]]]]:
    """Yields runs of consecutive clips, each with the same clips in batches of similar length.

    The longest batch comes first, so that memory runs out early if it does at all.
    """
    remaining = iter(clips)
    while stretch := list(islice(remaining, size * _SORTED_BATCHES)):
        ordered = sorted(stretch, key=lambda clip: -clip.audio.seconds())
        yield stretch, [ordered[start : start + size] for start in range(0, len(ordered), size)]


def _reference(clip: Clip) -> str | list[str]:
    """Returns the reference in the form that it has after a round trip through JSON."""
    return list(clip.row.reference.alternatives) or clip.row.reference.text


def is_one_of_several() -> bool:
    """Tells whether this process is one of several, without importing accelerate."""
    return any(os.environ.get(name, "") not in ("", "0", "1") for name in _SIZE_VARIABLES)


class _Processes:
    """The processes that `accelerate launch` started, or the only one."""

    def __init__(self, device: str | None, needs_device: bool) -> None:
        """A lone process that needs no device needs neither torch nor accelerate."""
        self._state = _accelerate_state(device) if needs_device or is_one_of_several() else None
        self.count: int = self._state.num_processes if self._state else 1
        self.index: int = self._state.process_index if self._state else 0
        self.is_main = self.index == 0
        self.device = device or (self._state and self._state.device)

    def gather(self, work: Callable[[], T]) -> list[T]:
        """Runs `work` in every process and returns all results. Bad input in one stops all, so none waits forever."""
        if self.count == 1:
            return [work()]
        outcome: Any
        try:
            outcome = work()
        except InputError as error:
            outcome = error
        outcomes: list[Any] = import_extra("accelerate.utils", "models").gather_object([outcome])
        for each in outcomes:
            if isinstance(each, InputError):
                raise each
        return outcomes

    @contextmanager
    def joined(self) -> Iterator[None]:
        try:
            yield
        finally:
            if self._state:
                self._state.destroy_process_group()


def _accelerate_state(device: str | None) -> Any:
    torch = import_extra("torch", "models")
    # Several processes without a GPU find each other only if accelerate is told so.
    accelerated = torch.cuda.is_available() or torch.backends.mps.is_available()
    return import_extra("accelerate", "models").PartialState(cpu=device == "cpu" or not (device or accelerated))
