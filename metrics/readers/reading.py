"""Reads the files of one or more systems, and gives a corpus for each.

`contents.py` reads each file or folder, `pairing.py` joins two sides, and `systems.py` gives all systems the same rows.
"""

import os
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from asrscore.errors import InputError, first_few, unknown, warn
from asrscore.metrics.corpus.columns import Role, named_column
from asrscore.metrics.corpus.corpus import Corpus
from asrscore.metrics.corpus.file_names import file_name, named_format, recording_name
from asrscore.metrics.corpus.joining import match_ids
from asrscore.metrics.corpus.nbest import with_lists_checked
from asrscore.metrics.corpus.transcript import Row
from asrscore.metrics.readers.contents import Contents, read, read_again_by_ids
from asrscore.metrics.readers.detection import AmbiguousFormatError
from asrscore.metrics.readers.formats import FORMATS
from asrscore.metrics.readers.json_files import refuse_fields_as_ids
from asrscore.metrics.readers.other_side import check_against_each_other
from asrscore.metrics.readers.pairing import Joined, join, refuse_copied_references
from asrscore.metrics.readers.source import STANDARD_INPUT, ReadOptions, Source
from asrscore.metrics.readers.systems import align_pairs, join_all
from asrscore.metrics.readers.timed import ctm


@dataclass(frozen=True)
class Reading:
    """One system's rows, with what the formats of its files say about how to score them."""

    corpus: Corpus
    # Whether the format of either side says that braces are sclite's alternations.
    has_alternations: bool = False

    def scorer_options(self, chosen: Mapping[str, Any]) -> dict[str, Any]:
        """The user's options override what the format implies. A signature overrides it too."""
        implied = {"alternations": True} if self.has_alternations and not chosen.get("signature") else {}
        return implied | {name: value for name, value in chosen.items() if value is not None}


def read_system(pairs: str | None, references: str | None, predictions: str | None, options: ReadOptions) -> Reading:
    """Reads one system, from a file of pairs or from a file for each side."""
    path = pairs or predictions
    if not path or bool(references) != bool(predictions) or (pairs and predictions):
        raise InputError("Give either one file of pairs, or both --references and --predictions.")
    (reading,) = read_systems([path], references, options).values()
    return reading


def read_systems(paths: Sequence[str], references: str | None, options: ReadOptions) -> dict[str, Reading]:
    """Reads files of pairs, or files of predictions for `references`. The result has each under a short name."""
    files = [path for path in (references, *paths) if path]
    if files.count(STANDARD_INPUT) > 1:
        raise InputError("Only one file can be read from standard input.")
    reference_side = None
    if references:
        sources = [_source(path, "predictions", options, files) for path in paths]
        reference_side, *systems = _read_sides([_source(references, "references", options, files), *sources])
        for system in systems:
            check_against_each_other(reference_side, system)
        joined = join_all(reference_side, systems, options.missing)
        has_alternations = any(map(_has_alternations, [reference_side, *systems]))
    else:
        systems = [read(_source(path, "pairs", options, files)) for path in paths]
        for system in systems:
            check_against_each_other(system, replace(system, side="prediction"))
        joined = align_pairs(systems, options.missing)
        has_alternations = False
    speakers = _read_utt2spk(options, reference_side)
    names = _short_names([system.name for system in systems])
    readings = {}
    for name, system, rows in zip(names, systems, joined, strict=True):
        sides = [reference_side, system] if reference_side else [system]
        readings[name] = Reading(_corpus(rows, sides, speakers, options), has_alternations)
    return readings


def join_predictions(references: Sequence[Row], path: str, options: ReadOptions) -> Reading:
    """Joins a file of predictions to references that the caller already holds."""
    (predictions,) = _read_sides([_source(path, "predictions", options, [path])], [row.id for row in references])
    data_set = Contents("The data set", "reference", list(references))
    check_against_each_other(data_set, predictions)
    joined = join(data_set, predictions, options.missing)
    return Reading(
        _corpus(joined, [predictions], _read_utt2spk(options, None), options), _has_alternations(predictions)
    )


def _source(path: str, role: Role, options: ReadOptions, files: Sequence[str]) -> Source:
    chosen = {"references": options.reference_format, "predictions": options.prediction_format}.get(role)
    # --format is for the files whose names do not tell, if there are any. A JSON file beside them stays JSON.
    if not chosen and (not named_format(path) or all(map(named_format, files))):
        chosen = options.format
    if chosen and chosen not in FORMATS:
        raise unknown("format", chosen, FORMATS)
    return Source.of(path, role, options, chosen)


def _read_sides(sources: Sequence[Source], known_ids: Collection[str | None] = ()) -> list[Contents]:
    """Reads the sides together, since one side's ids can show that the other's lines begin with ids."""
    attempts = list(map(_attempt, sources))
    ids = {*known_ids, *(id_ for side in attempts if isinstance(side, Contents) and side.has_ids for id_ in side.ids)}
    names = {id_ for id_ in ids if id_}
    sides = [_settled(source, attempt, names) for source, attempt in zip(sources, attempts, strict=True)]
    for side in sides:
        if side.is_in("json") and side.has_ids and len(side.files) == 1:
            others = (row.id for other in sides if other.side != side.side for row in other.rows)
            refuse_fields_as_ids(side.sources[0], side.rows, chain(known_ids, others))
    return sides


def _attempt(source: Source) -> Contents | AmbiguousFormatError:
    """Reads a side, or gives the error for a format in doubt, which the other side may yet settle."""
    try:
        return read(source)
    except AmbiguousFormatError as error:
        if source.is_folder:
            raise
        return error


def _settled(source: Source, attempt: Contents | AmbiguousFormatError, ids: Collection[str]) -> Contents:
    """Reads a plain or ambiguous text file again if its lines begin with `ids`. Otherwise the attempt stands."""
    is_in_doubt = not isinstance(attempt, Contents) or (attempt.is_in("text") and not attempt.has_ids)
    if ids and is_in_doubt and not source.format and (keyed := read_again_by_ids(source, ids)):
        return keyed
    if isinstance(attempt, Contents):
        return attempt
    raise attempt


def _has_alternations(side: Contents) -> bool:
    return any(
        FORMATS[name].has_alternations or (name == "ctm" and ctm.has_alternations(source))
        for source, name in side.files
    )


def _short_names(paths: list[str]) -> list[str]:
    """The shortest kind of name that tells the files apart."""
    for shorten in (recording_name, file_name, lambda path: Path(path).parent.name, str):
        names = list(map(shorten, paths))
        if all(names) and len(set(names)) == len(names):
            return names
    return [f"{name} ({number})" for number, name in enumerate(map(recording_name, paths), 1)]


def _corpus(joined: Joined, sides: list[Contents], speakers: Contents | None, options: ReadOptions) -> Corpus:
    """Makes the corpus of one system. `sides` has what was read for it, with the predictions last."""
    refuse_copied_references(sides[-1], joined.rows)
    notes = [note for side in sides for note in side.notes]
    if options.has_one_legacy_encoding and len(sides) > 1:
        notes.append(
            f"Both sides were read as {options.encoding}, which garbles one that is UTF-8. "
            "For one side alone, say --reference-encoding or --prediction-encoding."
        )
    corpus = with_lists_checked(Corpus.of(joined.rows, dict.fromkeys([*notes, *joined.notes])))
    if speakers:
        corpus.metadata["speaker"] = _speaker_column(corpus.ids, speakers)
    _warn_of_lookalikes(corpus.metadata.get("speaker", []))
    return replace(corpus, languages=languages_of(corpus, options)) if options.language_column else corpus


def languages_of(corpus: Corpus, options: ReadOptions) -> list[Any]:
    """The values of the language column."""
    columns = (options.add_columns(corpus) if options.add_columns else corpus).metadata
    return columns[named_column(columns, str(options.language_column), "language column")]


def _read_utt2spk(options: ReadOptions, references: Contents | None) -> Contents | None:
    """Reads the file that --utt2spk names, or else the utt2spk beside a Kaldi text."""
    path = options.utt2spk
    if not path and references and references.is_in("kaldi"):
        path = utt2spk_beside(references.name)
    return read(replace(Source.of(path, "references", options, "kaldi"), queries={})) if path else None


def utt2spk_beside(references: str) -> str | None:
    """Kaldi keeps the speakers beside a file named text."""
    path = os.path.join(os.path.dirname(references), "utt2spk")
    return path if file_name(references) == "text" and os.path.isfile(path) else None


def _speaker_column(ids: list[str] | None, speakers: Contents) -> list[str | None]:
    if ids is None:
        raise InputError(f"{speakers.name} gives speakers by id, but the transcripts have no ids.")
    names = [unicodedata.normalize("NFC", text.strip()) or None for text in speakers.texts]
    column = [None if partner is None else names[partner] for partner in match_ids(ids, speakers.ids).partners]
    if absent := [id_ for id_, speaker in zip(ids, column, strict=True) if not speaker]:
        warn(f"{speakers.name} gives no speaker for {len(absent):,} of {len(ids):,} ids: {first_few(absent)}.")
    return column


def _warn_of_lookalikes(speakers: list[Any]) -> None:
    seen: dict[str, str] = {}
    for name in dict.fromkeys(speaker for speaker in speakers if isinstance(speaker, str)):
        if (first := seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)) != name:
            warn(f"The speakers {first!r} and {name!r} are written differently, and count as two.")
            return
