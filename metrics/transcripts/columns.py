"""Which column of a file or a data set plays which part."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from asrscore.metrics.transcripts.column_names import UnclearColumnError, pick_column
from asrscore.normalizers.errors import InputError

# What a table holds: one side, or both in each row.
Role = Literal["references", "predictions", "pairs"]

# As the name of the id column, it leaves rows to be joined in order.
NO_IDS = "none"


@dataclass(frozen=True)
class Columns:
    """The name of the column for each part. A user gives some of the first three, and `choose_columns` the rest."""

    reference: str | None = None
    prediction: str | None = None
    id: str | None = None
    speaker: str | None = None
    duration: str | None = None
    audio: str | None = None

    def __post_init__(self) -> None:
        for part, name in vars(self).items():
            if not isinstance(name, str | None):
                raise InputError(f"The {part} column must be given by its name.")

    def names(self) -> list[str]:
        return [name for name in vars(self).values() if name]


def choose_columns(names: Sequence[str], named: Columns, role: Role) -> Columns:
    """The columns that the user named, and for the other parts those with a usual name.

    >>> chosen = choose_columns(["utt_id", "Text", "hyp", "spk"], Columns(), "pairs")
    >>> chosen.id, chosen.reference, chosen.prediction, chosen.speaker
    ('utt_id', 'Text', 'hyp', 'spk')
    """
    reference = prediction = None
    if role == "references":
        reference = _needed("reference", names, named.reference)
    elif role == "predictions":
        prediction = _needed("lone prediction", names, named.prediction)
    elif named.prediction:
        prediction = _needed("prediction", names, named.prediction)
        # A column that the user named for one side is no candidate for the other.
        candidates = names if named.reference else _without(names, prediction)
        reference = _needed("reference", candidates, named.reference)
    else:
        reference = _needed("reference", names, named.reference)
        prediction = _needed("prediction", _without(names, reference), None)
    rest = _without(names, reference, prediction)
    return Columns(
        reference,
        prediction,
        # Pairs are not joined, so it matters little which of two columns names their rows.
        _id_column(names if named.id else rest, named.id, ask_if_unsure=role != "pairs"),
        speaker=pick_column(rest, "speaker"),
        duration=pick_column(rest, "duration"),
        audio=pick_column(rest, "audio"),
    )


def _needed(part: str, names: Sequence[str], named: str | None) -> str:
    column = pick_column(names, part, named, ask_if_unsure=True)
    if column is None:
        side = part.split()[-1]
        listed = ", ".join(map(repr, names[:20])) or "(none left)"
        raise UnclearColumnError(f"no {side} column among {listed:.400}. Name it with --{side}-column.")
    return column


def _id_column(names: Sequence[str], named: str | None, ask_if_unsure: bool) -> str | None:
    if named == NO_IDS:
        return None
    return pick_column(names, "id", named, ask_if_unsure=ask_if_unsure)


def _without(names: Sequence[str], *taken: str | None) -> list[str]:
    return [name for name in names if name not in taken]
