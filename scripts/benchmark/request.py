"""What every source of a benchmark's split yields."""

from dataclasses import dataclass, field

from asrscore.errors import InputError
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.huggingface.datasets.audio import Audio
from asrscore.metrics.readers.source import ReadOptions
from asrscore.scripts.benchmark.catalog import Benchmark, Place

# --- from scripts.benchmarking.options: What a user says about a benchmark's data, and about the model to run on it.


@dataclass(frozen=True)
class DataOptions:
    # A local copy, in place of the Hub.
    path: str | None = None
    config: str | None = None
    revision: str | None = None
    language: str | None = None
    # The most utterances to take of each split.
    limit: int | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    # Further columns that the report needs.
    columns: tuple[str, ...] = ()
    # Whether the user has said what braces in the references mean.
    knows_braces: bool = False
    needs_audio: bool = False


# --- from scripts.benchmarking.clips: What every source of a benchmark's split yields.

# In the metadata of a clip that is a chunk: its recording, and its place there.
CHUNK_COLUMNS = ("parent_id", "chunk_index")


@dataclass(frozen=True)
class Clip:
    row: Row
    audio: Audio
    # Of a chunk: the recording that is scored in its place.
    recording: str | None = None


@dataclass(frozen=True)
class Request:
    """One split of a benchmark, with the options that say where it is and how to read it."""

    benchmark: Benchmark
    split: str
    # Whether it is the only split asked for.
    alone: bool
    data: DataOptions
    # What the result must say of how the split was read.
    notes: list[str] = field(default_factory=list)

    @property
    def place(self) -> Place:
        return self.benchmark.place(self.split)

    def check_alone(self, source: object) -> None:
        """For a source that would give the same rows whichever split were asked for."""
        if not self.alone:
            raise InputError(f"{source} holds one split. Say which it is, with one name after --split.")
