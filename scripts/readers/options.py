"""What a user may say about how to read transcript files."""

from collections.abc import Callable
from dataclasses import dataclass, field

from asrscore.metrics.transcripts.columns import Columns, Role
from asrscore.metrics.transcripts.corpus import Corpus
from asrscore.normalizers.errors import InputError, unknown

# A million utterances with both texts take about 250 MB.
MAX_MEGABYTES = 500
# What to do about ids that only one side has.
MISSING = ("error", "empty", "skip")


@dataclass(frozen=True)
class ReadOptions:
    """`asrscore.score_files` describes each."""

    format: str | None = None
    reference_format: str | None = None
    prediction_format: str | None = None
    columns: Columns = field(default_factory=Columns)
    language_column: str | None = None
    # Adds the columns of --id-pattern and --metadata, where one of them is the language column.
    add_columns: Callable[[Corpus], Corpus] | None = None
    sheet: str | None = None
    encoding: str = "utf-8"
    reference_encoding: str | None = None
    prediction_encoding: str | None = None
    utt2spk: str | None = None
    missing: str = "error"
    max_file_size: int = MAX_MEGABYTES

    def __post_init__(self) -> None:
        if self.missing not in MISSING:
            raise unknown("value of missing", self.missing, MISSING)
        if not isinstance(self.max_file_size, int):
            raise InputError(f"max_file_size must be a whole number of megabytes, not {self.max_file_size!r}.")

    @property
    def has_one_legacy_encoding(self) -> bool:
        """Such an encoding reads any bytes, so it gives no error on the side that it is wrong for."""
        is_unicode = self.encoding.lower().startswith("utf")
        return not (is_unicode or self.reference_encoding or self.prediction_encoding)

    def encoding_of(self, role: Role) -> str:
        """A file of pairs may take either side's."""
        reference = self.reference_encoding if role != "predictions" else None
        prediction = self.prediction_encoding if role != "references" else None
        if reference and prediction and reference != prediction:
            raise InputError("A file of pairs has one encoding. Give it with --encoding.")
        return reference or prediction or self.encoding
