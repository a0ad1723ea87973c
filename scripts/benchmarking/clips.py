"""What every source of a benchmark's split yields."""

from dataclasses import dataclass, field

from asrscore.metrics.huggingface.datasets.audio import Audio
from asrscore.metrics.transcripts.transcript import Row
from asrscore.normalizers.errors import InputError
from asrscore.scripts.benchmarking.options import DataOptions
from asrscore.scripts.benchmarking.table import Benchmark, Place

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
