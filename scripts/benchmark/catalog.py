"""The benchmarks that asrscore knows: where their splits are, and how each is customarily scored."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    """Where a split is in its Hub repository. Without a config, the language chooses one."""

    split: str
    config: str | None = None
    utterances: int | None = None
    # The split's repository, if it is not the benchmark's.
    repository: str | None = None
    # If the clips are chunks of recordings: the repository that has each recording's reference.
    references: str | None = None
    # Whether it is scored only when it is named, though it is a test split.
    is_extra: bool = False
    # If this is a cleaned set: the name of the split that has it as it was first released.
    uncleaned: str | None = None


@dataclass(frozen=True)
class Benchmark:
    title: str
    repository: str | None
    splits: Mapping[str, Place]
    # The names of three columns. A local copy that lacks one is searched for the usual names.
    reference: str | None = None
    id: str | None = None
    speaker: str | None = None
    # A pattern that finds the speaker in an id, for copies that have no such column.
    speaker_in_id: str | None = None
    # None if there are several, from which --language or --config chooses.
    language: str | None = None
    # None stands for the language's normalizer.
    normalizer: str | None = None
    align: str | None = None
    # Whether its custom is to leave out rows whose reference is empty.
    drops_empty_references: bool = False
    # A note for every result that was scored with `normalizer`.
    normalizer_note: str | None = None

    @property
    def default_splits(self) -> list[str]:
        return [name for name, place in self.splits.items() if place.split.startswith("test") and not place.is_extra]

    def place(self, split: str) -> Place:
        return self.splits.get(split, Place(split))

    @property
    def cleaned(self) -> dict[str, str]:
        """Maps the name of each cleaned split to that of its uncleaned one."""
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
    # The splits are from normalizer/eval_utils.py in its repository: the "public" ones, by which it ranks, and "extra".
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
            # Indian English.
            "monsoon": Place("test", repository="VoiceArena/Monsoon_en_IN_test"),
            "spgispeech": Place("test", "spgispeech"),
            # Degraded audio. urgent2024-clean has the same speech before it was degraded.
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


def partial_note(rows: int, whole: int | None, split: str = "") -> str:
    """The note for a score on part of a split. `whole` is None if the split's size is unknown."""
    of_whole = f" of {whole:,}" if whole else ""
    of_split = f" of {split}" if split else ""
    return f"Partial: {rows:,}{of_whole} utterances{of_split}. Do not compare it with published figures."
