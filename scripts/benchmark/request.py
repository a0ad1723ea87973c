"""What a source of a benchmark's data is asked for, a `Request`, and what it yields, a `Clip`."""

from dataclasses import dataclass, field

from asrscore.errors import InputError
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.huggingface.datasets.audio import Audio
from asrscore.metrics.readers.source import ReadOptions
from asrscore.scripts.benchmark.catalog import Benchmark, Place

# If a clip is a chunk of a longer recording, these keys of its metadata give the recording and its position there.
CHUNK_COLUMNS = ("parent_id", "chunk_index")


@dataclass(frozen=True)
class DataOptions:
    """What the flags say about the data, for all splits alike."""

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
    # Whether --alternations or --no-alternations says what braces in the references mean.
    knows_braces: bool = False
    needs_audio: bool = False


@dataclass(frozen=True)
class Request:
    """One split of a benchmark, with the options that say where it is and how to read it."""

    benchmark: Benchmark
    split: str
    # Whether it is the only split asked for.
    alone: bool
    data: DataOptions
    # Notes for the result on how the split was read. The sources add to them.
    notes: list[str] = field(default_factory=list)

    @property
    def place(self) -> Place:
        return self.benchmark.place(self.split)

    def check_alone(self, source: object) -> None:
        """Refuses to read several splits from a source that has only one, and would give the same rows for each."""
        if not self.alone:
            raise InputError(f"{source} holds one split. Say which it is, with one name after --split.")


@dataclass(frozen=True)
class Clip:
    """A row with its reference, and the audio to transcribe."""

    row: Row
    audio: Audio
    # If the clip is a chunk: the id of its recording, which is scored as a whole.
    recording: str | None = None
