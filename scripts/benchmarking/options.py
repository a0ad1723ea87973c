"""What a user says about a benchmark's data, and about the model to run on it."""

from dataclasses import dataclass, field

from asrscore.scripts.benchmarking.functions import names_a_function
from asrscore.scripts.readers.options import ReadOptions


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
