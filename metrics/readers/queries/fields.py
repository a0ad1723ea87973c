"""Judges which fields of unknown JSON hold the speech, the ids, the speakers and the times. It is for advice only."""

from functools import lru_cache
from itertools import pairwise
from statistics import median

from asrscore.metrics.corpus.columns import pick_column
from asrscore.metrics.corpus.file_names import AUDIO_ENDINGS, ending
from asrscore.metrics.corpus.seconds import seconds_in
from asrscore.metrics.readers.json_names import (
    COMMENTARY,
    PARTS,
    SETTINGS,
    SPEECH,
    START,
    are_running_numbers,
    is_timed,
    words_in,
)
from asrscore.metrics.readers.json_types import MILLISECONDS
from asrscore.metrics.readers.queries.survey import SAMPLE, Level, Path, Text, words_in_path
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.tables.time_units import SLOWEST_WORD

_SPEAKERS = ("speaker", "spk", "participant", "talker", "who", "role", "author", "channel")
_ID_ENDINGS = ("id", "name", "clip", "file", "utt", "recording")
_END = {"end", "stop", "to", "ed", "et", "e", "t1"}


def likelihood(text: Text) -> float:
    """The amount of its text, which counts less under an unusual name, and less again where it repeats."""
    level, path = text.route[-1]
    keys = [step for step in text.steps if isinstance(step, str) and words_in(step) != ("result", "detail")]
    if not level.speech[path] or COMMENTARY.intersection(words_in_path(keys)):
        return 0
    name, above = words_in_path(keys[-1:]) or ["text"], words_in_path(keys[-2:-1])
    values = text.values
    if len(values) > 2 and len(set(values)) == 1 and " " in values[0]:  # Such as a prompt.
        return 0
    variety = len(set(values)) / len(values)
    is_turn = name[-1] in ("message", "msg", "data") and speaker_field(level)
    is_label = name[-1] in SETTINGS or {"speaker", "spk", "participant"}.intersection(name + above)
    if (
        name[-1] in SPEECH
        or is_turn
        or above + name == ["word", "name"]
        or (SPEECH.intersection(name) and not is_label)
    ):
        return level.speech[path]
    is_lone_word = len(values) == 1 and values[0].isascii() and " " not in values[0]
    return 0 if is_label or is_lone_word else level.speech[path] * variety / 3


def are_words(text: Text) -> bool:
    values = text.values
    return 10 * sum(len(value.split()) < 2 and len(value) < 20 for value in values) > 9 * len(values)


def have_own_spaces(text: Text) -> bool:
    """Whether these are pieces of words, or words that bring their spaces, though not every one does."""
    spaced = [one[-1:].isspace() or other[:1].isspace() for one, other in pairwise(text.values)]
    return are_words(text) and len(spaced) / 3 < sum(spaced) < len(spaced)


def are_growing(texts: list[str]) -> bool:
    """Whether these are the partial results of a stream, each of which repeats the one before it."""
    steps = [len(new) > len(old) > 2 and new.lower().startswith(old.lower()) for old, new in pairwise(texts)]
    return 4 * sum(steps) > len(steps)


def id_field(source: Source, text: Text, container: Path) -> Path | None:
    """The field that names each item as a recording of its own. The numbers of timed segments are no such."""
    level, spoken = text.route[0]
    distinct = [
        path for path in level.paths() if len(set(level.column(path))) == len(level.items) and words_in_path(path)
    ]
    named = [path for path in distinct if path[-1] in (source.columns.id, "custom_id")]
    files = [path for path in distinct if all(ending(str(name)) in AUDIO_ENDINGS for name in level.column(path))]
    if named or PARTS.intersection(words_in_path(container[-1:])):
        return next(iter(named), None)
    usual = [path for path in distinct if len(path) == 1 and pick_column([str(path[0])], "id")]
    if len(level.items) == 1:
        return next(iter(files), None)
    has_start = is_timed(word for path in level.paths() for word in words_in_path(path))
    if has_start or time_field(level, START - {"time", "timestamp"}):
        return next(iter([*files, *(path for path in usual if not are_running_numbers(level.column(path)))]), None)
    usual_texts = [path for path in usual if isinstance(level.column(path)[0], str)]
    others = [
        path
        for path in distinct
        if words_in_path(path)[-1] in _ID_ENDINGS
        and not set(words_in_path(path)).intersection(_SPEAKERS)
        and path != spoken
    ]
    return next(iter([*usual_texts, *files, *usual, *others]), None)


@lru_cache(maxsize=16)
def speaker_field(level: Level) -> Path | None:
    """Of several, the one that tells the most speakers apart, and then the one with their names."""
    labels = {
        path: set(column)
        for path in level.paths()
        if set(map(type, column := level.column(path))) in ({str}, {int}, {str, int})
        and words_in_path(path)[-1:] not in (["count"], ["text"], ["transcript"])
    }
    for name in _SPEAKERS:
        fewest = 2 if name in ("role", "channel") else 1  # One such label throughout tells nothing of the speakers.
        named = [path for path in labels if name in words_in_path(path) and len(labels[path]) >= fewest]
        if named:
            return max(named, key=lambda path: (len(labels[path]), "name" in words_in_path(path)))
    return None


def time_field(level: Level, names: frozenset[str] | set[str], position: int = 0) -> Path | None:
    """The field of a time with one of these names, or at this position of a pair of times."""
    found = []
    for path in level.paths():
        words, values = set(words_in_path(path)), level.column(path)
        if path and isinstance(path[-1], int):
            is_named = path[-1] == position and (not words or bool(words & {"time", "timestamp", "span", "range"}))
        else:
            is_other = bool(words & {"char", "index", "frame", "nano"}) or (position == 0 and bool(words & _END))
            is_named = bool(words & names) and not is_other
        if is_named and values and all(seconds_in(value) >= -1 for value in values):
            found.append(path)
    return min(found, key=lambda path: not {"start", "begin"}.intersection(words_in_path(path)), default=None)


def time_fields(text: Text) -> dict[str, Path]:
    """The fields of the first level's times, by the names that say their unit. The pace of the speech shows it."""
    level = text.route[0][0]
    if not (start := time_field(level, START)):
        return {}
    end, duration = time_field(level, _END, 1), time_field(level, {"duration", "dur", "d"}, -1)
    fields = {"start": start} | ({"end": end} if end else {"duration": duration} if duration else {})
    starts = sorted(map(seconds_in, level.column(start)))
    lengths = [later - earlier for earlier, later in pairwise(starts) if later > earlier]
    if end or duration:
        pairs = [(item.get(start), item.get(end or duration or ())) for item in level.items]
        own = [seconds_in(b) - seconds_in(a if end else 0) for a, b in pairs if a is not None and b is not None]
        is_in_order = list(map(seconds_in, level.column(start))) == starts and starts[0] < starts[-1]
        if own and lengths and not is_in_order and 4 * median(lengths) < median(own) and len(level.items) < SAMPLE:
            return {}  # They all overlap, so each is a recording of its own.
        lengths = own
    characters = sum(map(len, text.values)) / len(starts)
    pace = median(lengths or [0]) / max(1, characters / 5)
    if 0.02 < pace < SLOWEST_WORD / 10:
        return fields
    return {f"{name}_ms": path for name, path in fields.items()} if SLOWEST_WORD < pace < 6 * MILLISECONDS else {}
