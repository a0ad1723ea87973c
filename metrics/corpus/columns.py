"""Chooses which column of a file or a data set plays which part, by the names that people give them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from asrscore.errors import InputError, unknown

# What a table holds: one side, or both in each row.
Role = Literal["references", "predictions", "pairs"]

# Given as the name of the id column, this says that rows have no ids and are joined in order.
NO_IDS = "none"
# A table with this column is taken for one that --per-utterance wrote.
PER_UTTERANCE_COLUMN = "normalized_prediction"
# In the --per-utterance file of a comparison, the column that names each row's system.
SYSTEM_COLUMN = "system"


def _ranks(*lines: str) -> tuple[frozenset[str], ...]:
    return tuple(frozenset(line.replace("_", "").split()) for line in lines)


_EITHER_SIDE = "text sentence transcription transcript"
_PREDICTION = (
    "prediction predictions pred preds predicted pred_text predicted_text prediction_text pred_str "
    "hypothesis hypotheses hyp hyps hyp_text hypothesis_text asr_output asr_text "
    "predicted_transcript predicted_transcription hypothesis_transcript asr_transcript asr_transcription"
)

# For each part, names in order of rank. Two columns of the same rank leave the choice to the user.
USUAL_NAMES = {
    "reference": _ranks(
        "reference references ref refs reference_text ref_text ground_truth truth "
        "reference_transcript reference_transcription",
        _EITHER_SIDE,
        "raw_text raw_transcription target_text label_str",
        "normalized_text",
    ),
    "prediction": _ranks(_PREDICTION, "nbest"),
    # In a file that holds only predictions, a column such as "text" can be nothing else.
    "lone prediction": _ranks(_PREDICTION, _EITHER_SIDE, "nbest"),
    "id": _ranks(
        "id",
        "utt_id utterance_id",
        "audio_filepath",
        *("segment_id", "sample_id", "audio_id", "utt", "uid", "key"),
        *("audio_path", "audio_file", "path", "file_path", "file_name", "file_id", "file", "wav", "audio"),
    ),
    "speaker": _ranks("speaker", "speaker_id spk spk_id", "client_id"),
    "recording": _ranks(
        "recording", "recording_id session session_id", "meeting meeting_id call call_id conversation conversation_id"
    ),
    "channel": _ranks("channel channel_id"),
    "start": _ranks(
        "start start_time begin begin_time", "start_s start_sec start_seconds start_ms start_time_ms speech_start"
    ),
    "end": _ranks("end end_time stop stop_time", "end_s end_sec end_seconds end_ms end_time_ms speech_end"),
    "duration": _ranks("duration", "duration_s duration_sec duration_seconds audio_length_s"),
    "audio": _ranks("audio_filepath", "audio_path audio_file", "audio wav", "path file_path", "file file_name"),
}

_DECORATION = re.compile(r"[\s_\-\ufeff\u200b-\u200f]+|^#|[:*]\s*$")
"""
>>> _DECORATION.sub("", "#Ground_truth text:")
'Groundtruthtext'
"""


class UnclearColumnError(InputError):
    """No column has a usual name for a part, or several have."""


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
    id_column = None
    if named.id != NO_IDS:
        # Pairs are not joined, so it matters little which of two columns names their rows.
        id_column = pick_column(names if named.id else rest, "id", named.id, ask_if_unsure=role != "pairs")
    return Columns(
        reference,
        prediction,
        id_column,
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


def _without(names: Sequence[str], *taken: str | None) -> list[str]:
    return [name for name in names if name not in taken]


def pick_column(columns: Iterable[str], part: str, named: str | None = None, ask_if_unsure: bool = False) -> str | None:
    """The column that the user named, or else the one with a usual name for `part`; None if there is none.

    Case, spaces, hyphens and underscores do not count. Of several equally likely columns the first counts, or with
    `ask_if_unsure` the user must choose.
    """
    names = list(columns)
    if named in names:
        return named
    found = usual_columns(names, part) if named is None else _spelled_like(names, named)
    if len(found) > 1 and ask_if_unsure:
        listed = " and ".join(map(repr, found))
        side = part.split()[-1]
        raise UnclearColumnError(f"The columns {listed} could each be the {side}. Choose one with --{side}-column.")
    if named is not None:
        return named_column(names, named)
    return part if part in found else next(iter(found), None)


def usual_columns(columns: Iterable[str], part: str) -> list[str]:
    """The columns with a usual name for `part`. Only those of the best rank that is present count."""
    names = {name: bare_name(name) for name in columns}
    by_rank = ([name for name, bare in names.items() if bare in rank] for rank in USUAL_NAMES[part])
    return next(filter(None, by_rank), [])


def named_column(columns: Collection[str], name: str, kind: str = "column") -> str:
    """As `find_column`, for a column that must be there."""
    found = find_column(columns, name) if isinstance(name, str) else None
    if found is None:
        raise unknown(kind, name, map(str, columns))
    return found


def find_column(columns: Collection[str], name: str) -> str | None:
    """The column of this very name, or else the only one that differs from it as `pick_column` allows.

    >>> find_column(["Native Language", "age"], "native_language"), find_column(["AGE", "age"], "age")
    ('Native Language', 'age')
    """
    if name in columns:
        return name
    found = _spelled_like(columns, name)
    if len(found) > 1:
        raise InputError(f"{name!r} could be the column {' or '.join(map(repr, found))}. Write it as one of them.")
    return found[0] if found else None


def _spelled_like(columns: Iterable[str], name: str) -> list[str]:
    bare = bare_name(name)
    return [column for column in dict.fromkeys(columns) if isinstance(column, str) and bare_name(column) == bare]


def chunk_columns(columns: Iterable[str]) -> tuple[str, str] | None:
    """Where rows are the chunks of longer recordings, the columns of the recording's id and the chunk's index."""
    names = {bare_name(name): name for name in columns}
    if "parentid" in names and "chunkindex" in names:
        return names["parentid"], names["chunkindex"]
    return None


def bare_name(name: str) -> str:
    """The name without case, spaces, hyphens, underscores and decorations, which is how names are compared."""
    return _DECORATION.sub("", unicodedata.normalize("NFKC", name)).casefold()
