"""Chooses the tiers of speech in a TextGrid or an ELAN file, and makes them one recording."""

import re
import shlex
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from asrscore.errors import InputError, first_few, unknown
from asrscore.metrics.corpus.transcript import Row, Segment, TimedWord, Transcript
from asrscore.metrics.readers.segments import mended_times, whole_file_row
from asrscore.metrics.readers.source import Source

_WORD_TIER = re.compile(r"(?i)(?:(?P<speaker>.*\S) ?[-_:] ?)?(?:words?|mots|wörter|ort-mau|(?-i:ORT))")
"""The names that forced aligners give to tiers of words.

>>> _WORD_TIER.fullmatch("Ann - words")["speaker"], _WORD_TIER.fullmatch("ORT")["speaker"], _WORD_TIER.fullmatch("Mot")
('Ann', None, None)
"""
_ANNOTATION_NAME = re.compile(
    r"(?i)(?<![^\W_])(?:[ck]omm?ent(?!at)|remar[kq]|(?:be|an)merk|translati|traduc[ct]i|übersetzu|phon(?!g)|syll"
    r"|(?:note|nota|gloss|glosse|gls|silence|pause|noise|bruit|event|gesture|topic|title|misc)s?(?![^\W_])"
    r"|(?-i:^(?:KAN|MA[SU])\b))"
)
"""Such a name is reason to ask. It could still be a speaker's.

>>> [bool(_ANNOTATION_NAME.search(name)) for name in ("Ann_phones", "KAN-MAU", "ORT-MAU", "Phong")]
[True, True, False, False]
"""
# What forced aligners write between words, and SayMore in a segment to pass over.
_NOT_SAID = ("sil", "sp", "<eps>", "<sil>", "[SIL]", "<p:>", "_", "#", "%ignore%")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|\{[^{}]*\}")
# A lone 0 marks a turn without speech.
_WORD_CHARACTER = re.compile(r"[^\W_0]")
# Such as "story001" or "The story 1", but not "ni3 hao3".
_ID = re.compile(r"^[^\s\d]*\d\S*$|\b\d+$")
# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces.
_PHRASE = re.compile(r" |[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]{5}")
# Speakers take turns. A tier with more of its time than this inside the others' speech may describe that speech.
_MOST_OVERLAP = 0.8
# Each tier is compared with all the others, so their number needs a bound.
_MOST_TIERS = 200


class Interval(NamedTuple):
    text: str
    start: float | None
    end: float | None
    # Orders the intervals that start together, or at no known time.
    position: int = 0


@dataclass(frozen=True, eq=False)
class Tier:
    name: str
    # Those that have text.
    intervals: list[Interval]
    # Only ELAN has these: who speaks, and the tier that this one depends on.
    participant: str | None = None
    parent: "Tier | None" = None

    @cached_property
    def of_words(self) -> re.Match[str] | None:
        return _WORD_TIER.fullmatch(self.name)

    @property
    def speaker(self) -> str | None:
        return self.participant or (self.of_words["speaker"] if self.of_words else self.name)

    @cached_property
    def spoken(self) -> list[Interval]:
        said = (own for own in self.intervals if own.text not in _NOT_SAID)
        return [own for own in said if _WORD_CHARACTER.search(_BRACKETED.sub("", own.text))]

    @cached_property
    def has_phrases(self) -> bool:
        return any(_PHRASE.search(own.text) for own in self.spoken)

    @cached_property
    def spans(self) -> set[tuple[float, float]]:
        return {(own.start or 0, own.end or 0) for own in self.spoken}

    @cached_property
    def trigrams(self) -> Counter[str]:
        text = _BRACKETED.sub("", " ".join(own.text for own in self.spoken))
        letters = "".join(_WORD_CHARACTER.findall(text)).casefold()
        return Counter(letters[n : n + 3] for n in range(len(letters)))


def row_of_tiers(source: Source, tiers: list[Tier]) -> Row:
    """Scores the tiers that the side's column flag names, or else those that the file shows to be speech."""
    named = getattr(source.columns, source.side)
    if named:
        names = matching_names(source, [tier.name for tier in tiers], named, "tier")
        chosen = [tier for tier in tiers if tier.name in names]
    else:
        chosen = _speech_tiers(source, tiers)
    scored = set(chosen)
    if left_out := [tier.name for tier in tiers if tier.intervals and tier not in scored]:
        source.note(f"Tiers that were left out: {first_few(left_out)}.")
    placed = [(own, tier) for tier in chosen for own in tier.intervals if own.text not in _NOT_SAID]
    placed.sort(key=lambda pair: (pair[0].start or 0, pair[0].position))
    return whole_file_row(source, Transcript.of(_segment(source, interval, tier) for interval, tier in placed))


def matching_names(source: Source, names: Collection[str], named: str, kind: str) -> set[str]:
    """`named` has names between commas. Each may have the shell's wildcards, or a ! in front to leave its own out."""
    if named in names:
        return {named}
    chosen: set[str] = set()
    for pattern in map(str.strip, named.split(",")):
        wanted = pattern.removeprefix("!")
        matches = {name for name in names if name == wanted or fnmatchcase(name, wanted)}
        if wanted != pattern:
            chosen -= matches
        elif matches:
            chosen |= matches
        else:
            raise source.error(str(unknown(kind, wanted, names)))
    if not chosen:
        raise source.error(f"{named!r} leaves no {kind} to score. Begin it with the {kind}s to keep, or with '*,'.")
    return chosen


def _speech_tiers(source: Source, tiers: list[Tier]) -> list[Tier]:
    with_text = [tier for tier in tiers if tier.intervals]
    if len(with_text) > _MOST_TIERS:
        raise _question(source, with_text, [])
    # Toolbox and FLEx hang the speech from a tier of labels. What hangs from speech is an annotation of it.
    labels = {tier.parent for tier in tiers if tier.parent and _is_label_of(tier.parent, tier)}
    candidates = [tier for tier in with_text if labels.issuperset(_ancestors(tier))]
    likely = [tier for tier in candidates if tier not in labels and not _ANNOTATION_NAME.search(tier.name)]
    if len(candidates) == len(likely) <= 1:
        return likely
    likely = [tier for tier in likely if tier.spoken]
    aligned = [tier for tier in likely if tier.of_words]
    has_one_each = 0 < len(aligned) == len({tier.speaker for tier in aligned})
    if has_one_each and all(any(_spell_alike(tier, words) for words in aligned) for tier in likely):
        return aligned
    # Of two that describe the same speech, advise the one with phrases, or else with words, or else the first.
    last_first = likely[::-1]
    for tier in sorted(last_first, key=lambda own: (own.has_phrases, own in aligned)):
        if not _is_own_speaker(tier, [other for other in likely if other is not tier]):
            likely.remove(tier)
    # A tier that repeats a few texts may hold labels, or a listener's backchannels.
    if likely != candidates or any(len({own.text for own in tier.spoken}) ** 2 < len(tier.spoken) for tier in likely):
        raise _question(source, with_text, likely)
    return likely


def _is_label_of(parent: Tier, child: Tier) -> bool:
    return (child.has_phrases and not parent.has_phrases) or all(_ID.search(own.text) for own in parent.spoken)


def _ancestors(tier: Tier) -> Iterator[Tier]:
    while tier.parent:
        tier = tier.parent
        yield tier


def _spell_alike(tier: Tier, other: Tier) -> bool:
    return (tier.trigrams & other.trigrams).total() >= 0.95 * (tier.trigrams | other.trigrams).total()


def _is_own_speaker(tier: Tier, others: list[Tier]) -> bool:
    """Whether the tier has times of its own, and a participant of its own or else takes turns with the others."""
    if any(2 * len(tier.spans & other.spans) > max(len(tier.spoken), len(other.spoken)) for other in others):
        return False
    participants = {other.participant for other in others}
    if tier.participant or any(participants):
        return bool(tier.participant) and tier.participant not in participants
    if not (tier.has_phrases or tier.of_words) and any(_lies_within(other, [tier]) for other in others):
        return False
    return not others or not _lies_within(tier, others)


def _lies_within(tier: Tier, others: list[Tier]) -> bool:
    return _seconds([tier, *others]) - _seconds(others) <= (1 - _MOST_OVERLAP) * _seconds([tier])


def _seconds(tiers: list[Tier]) -> float:
    """How long any of the tiers has speech."""
    total, reached = 0.0, float("-inf")
    for start, end in sorted(span for tier in tiers for span in tier.spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total


def _question(source: Source, tiers: list[Tier], likely: list[Tier]) -> InputError:
    samples = "; ".join(f"{tier.name!r:.80} has {_sample(tier)!r}" for tier in tiers[:_MOST_TIERS])
    value = ",".join(re.sub(r"[,*\[]|^[-!]", "?", tier.name) for tier in likely or tiers[:1])
    return source.error(
        f"it does not show which of its tiers are speech: {samples}. "
        f"Name those that are, perhaps with --{source.side}-column {shlex.quote(value)} "
        "(patterns work too: '*' for all, 'tx@*', or '*,!Comments' for all but one)."
    )


def _sample(tier: Tier) -> str:
    return " | ".join(interval.text for interval in (tier.spoken or tier.intervals)[:4])[:50]


def _segment(source: Source, interval: Interval, tier: Tier) -> Segment:
    start, end = mended_times(source, interval.start, interval.end, f"interval {interval.text!r:.40}")
    if not tier.of_words or start is None or end is None:
        return Segment(interval.text, tier.speaker, start, end)
    return Segment(interval.text, tier.speaker, start, end, (TimedWord(interval.text, start, end),))
