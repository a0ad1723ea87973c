"""The benchmarks that asrscore knows."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    """Where a split is in its Hub repository. Without a config, the language chooses one."""

    split: str
    config: str | None = None
    utterances: int | None = None
    # A repository of its own, in place of the benchmark's.
    repository: str | None = None
    # If the clips are chunks of recordings: the repository that has each recording's reference.
    references: str | None = None
    # Whether it is scored only when it is named, though it is a test split.
    is_extra: bool = False
    # Of a cleaned set: the split that has it as it was first released.
    uncleaned: str | None = None


@dataclass(frozen=True)
class Benchmark:
    title: str
    repository: str | None
    splits: Mapping[str, Place]
    # A copy that lacks one of these columns is searched for the usual names.
    reference: str | None = None
    id: str | None = None
    speaker: str | None = None
    # Finds the speaker in an id, for copies that have no such column.
    speaker_in_id: str | None = None
    # None: there are several, and --language or --config chooses.
    language: str | None = None
    # None: the language's own.
    normalizer: str | None = None
    align: str | None = None
    # Its custom is to leave out rows that have nothing to recognize.
    drops_empty_references: bool = False
    # What a result must say when `normalizer` made it.
    normalizer_note: str | None = None

    @property
    def default_splits(self) -> list[str]:
        return [name for name, place in self.splits.items() if place.split.startswith("test") and not place.is_extra]

    def place(self, split: str) -> Place:
        return self.splits.get(split, Place(split))

    @property
    def cleaned(self) -> dict[str, str]:
        """The cleaned splits, each with its uncleaned one."""
        return {name: place.uncleaned for name, place in self.splits.items() if place.uncleaned}


def _named(*splits: str) -> dict[str, Place]:
    return {split: Place(split) for split in splits}


_LIBRISPEECH_SPEAKER = r"(?:^|/)(\d+)-\d+-\d{4}(?:\.\w+)?$"

BENCHMARKS = {
    "librispeech": Benchmark(
        "LibriSpeech",
        "openslr/librispeech_asr",
        {
            "test-clean": Place("test", "clean", 2620),
            "test-other": Place("test", "other", 2939),
            "dev-clean": Place("validation", "clean", 2703),
            "dev-other": Place("validation", "other", 2864),
        },
        reference="text",
        id="id",
        speaker="speaker_id",
        speaker_in_id=_LIBRISPEECH_SPEAKER,
        language="en",
    ),
    # Its column "id" names the sentence, which several people read.
    "fleurs": Benchmark(
        "FLEURS", "google/fleurs", _named("test", "validation"), reference="raw_transcription", id="path"
    ),
    "mls": Benchmark(
        "Multilingual LibriSpeech",
        "facebook/multilingual_librispeech",
        _named("test", "dev"),
        reference="transcript",
        id="id",
        speaker="speaker_id",
    ),
    "voxpopuli": Benchmark(
        "VoxPopuli",
        "facebook/voxpopuli",
        _named("test", "validation"),
        reference="normalized_text",
        id="audio_id",
        speaker="speaker_id",
    ),
    # Its families "public", by which it ranks, and "extra", from normalizer/eval_utils.py in its repository.
    "open-asr-leaderboard": Benchmark(
        "Open ASR Leaderboard",
        "hf-audio/open-asr-leaderboard",
        {
            "librispeech-clean": Place("test.clean", "librispeech", 2620),
            "librispeech-other": Place("test.other", "librispeech", 2939),
            "ami": Place("test", "ami_cleaned", uncleaned="ami-uncleaned"),
            "earnings22-cleaned": Place(
                "test",
                repository="ArtificialAnalysis/Earnings22-Cleaned-AA-chunked",
                references="ArtificialAnalysis/Earnings22-Cleaned-AA",
                uncleaned="earnings22",
            ),
            "gigaspeech": Place("test", "gigaspeech_cleaned", uncleaned="gigaspeech-uncleaned"),
            "monsoon": Place("test", repository="VoiceArena/Monsoon_en_IN_test"),
            "spgispeech": Place("test", "spgispeech"),
            "urgent2024": Place("test", "urgent2024"),
            "voxpopuli": Place("test", "voxpopuli_cleaned_aa", uncleaned="voxpopuli-uncleaned"),
            "ami-uncleaned": Place("test", "ami", is_extra=True),
            "earnings22": Place("test", "earnings22", is_extra=True),
            "gigaspeech-uncleaned": Place("test", "gigaspeech", is_extra=True),
            "urgent2024-clean": Place("test", "urgent2024_clean", is_extra=True),
            "voxpopuli-uncleaned": Place("test", "voxpopuli", is_extra=True),
        },
        reference="text",
        id="id",
        speaker_in_id=_LIBRISPEECH_SPEAKER,
        language="en",
        normalizer="whisper-english",
        align="compounds",
        drops_empty_references=True,
        normalizer_note=(
            "The leaderboard's normalizer is no longer Whisper's, so its own figure may differ from this one. "
            "For that figure, run this in a checkout of github.com/huggingface/open_asr_leaderboard, "
            "with --normalizer normalizer:EnglishTextNormalizer."
        ),
    ),
    "common-voice": Benchmark(
        "Common Voice", None, _named("test", "dev"), reference="sentence", id="path", speaker="client_id"
    ),
    "custom": Benchmark("Your own data", None, _named("test")),
}


def described(name: str) -> dict[str, str]:
    """What --list says of a benchmark."""
    benchmark = BENCHMARKS[name]
    columns = {"reference": benchmark.reference, "id": benchmark.id, "speaker": benchmark.speaker}
    cleaned = {"cleaned": ", ".join(benchmark.cleaned), "uncleaned": ", ".join(benchmark.cleaned.values())}
    return {
        "title": benchmark.title,
        "data": benchmark.repository or "--data only",
        "splits": ", ".join(benchmark.splits),
        "default": ", ".join(benchmark.default_splits),
        **(cleaned if benchmark.cleaned else {}),
        "columns": ", ".join(f"{role}={column}" for role, column in columns.items() if column) or "the usual names",
        "language": benchmark.language or "by --language",
        "normalizer": benchmark.normalizer or benchmark.language or "the language's own",
        "align": benchmark.align or "minimal",
    }
