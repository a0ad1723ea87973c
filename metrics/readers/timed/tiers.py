"""Chooses the tiers of speech in a TextGrid or an ELAN file, and makes them one recording."""

import re
import shlex
from collections.abc import Iterator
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
    r"(?i)(?<![^\W_])(?:[ck]omm?ent(?!at)|remar[kq]|(?:be|an)merk|translati|traduc[ct]i|übersetzu|phon[eèé][mt]|syll"
    r"|(?:note|nota|gloss|glosse|gls|phone?|silence|pause|noise|bruit|event|gesture|topic|title|misc)s?(?![^\W_]))"
)
"""Such a name is reason to ask. It could still be a speaker's.

>>> [bool(_ANNOTATION_NAME.search(name)) for name in ("Ann_phones", "Commentaires", "Tone", "Phong")]
[True, True, False, False]
"""
# What forced aligners write between words.
_PAUSES = ("sil", "sp", "<eps>", "<sil>", "[SIL]", "<p:>", "_", "#")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|\{[^{}]*\}")
_DIGITS = re.compile(r"\d+")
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
        return [interval for interval in self.intervals if _has_words(interval.text)]

    @cached_property
    def may_be_annotation(self) -> bool:
        """Whether its name says so, or it has no words, or it repeats a few labels as ids and phones do."""
        labels = {_DIGITS.sub("", interval.text) for interval in self.spoken}
        return not labels or len(labels) ** 2 < len(self.spoken) or bool(_ANNOTATION_NAME.search(self.name))


def row_of_tiers(source: Source, tiers: list[Tier]) -> Row:
    """Scores the tiers that the side's column flag names, or else those that the file shows to be speech."""
    named = getattr(source.columns, source.side)
    chosen = _named_tiers(source, tiers, named) if named else _speech_tiers(source, tiers)
    scored = set(chosen)
    if left_out := [tier.name for tier in tiers if tier.intervals and tier not in scored]:
        source.note(f"Tiers that were left out: {first_few(left_out)}.")
    placed = [(own, tier) for tier in chosen for own in tier.intervals if own.text not in _PAUSES]
    placed.sort(key=lambda pair: (pair[0].start or 0, pair[0].position))
    return whole_file_row(source, Transcript.of(_segment(source, interval, tier) for interval, tier in placed))


def _named_tiers(source: Source, tiers: list[Tier], named: str) -> list[Tier]:
    """Reads names between commas. Each may have the shell's wildcards, or a ! in front to leave its tiers out."""
    if whole := [tier for tier in tiers if tier.name == named]:
        return whole
    chosen: set[Tier] = set()
    for pattern in map(str.strip, named.split(",")):
        name = pattern.removeprefix("!")
        matches = {tier for tier in tiers if tier.name == name or fnmatchcase(tier.name, name)}
        if name != pattern:
            chosen -= matches
        elif matches:
            chosen |= matches
        else:
            raise source.error(str(unknown("tier", name, (tier.name for tier in tiers))))
    if not chosen:
        raise source.error(f"{named!r} leaves no tier to score. Begin it with the tiers to keep, or with '*,'.")
    return [tier for tier in tiers if tier in chosen]


def _speech_tiers(source: Source, tiers: list[Tier]) -> list[Tier]:
    with_text = [tier for tier in tiers if tier.intervals]
    if len(with_text) > _MOST_TIERS:
        raise _question(source, with_text, [])
    # Toolbox and FLEx hang the speech from a tier of ids. What hangs from speech is an annotation of it.
    ids = {parent for parent in {tier.parent for tier in tiers} if parent and _is_numbered(parent)}
    candidates = [tier for tier in with_text if ids.issuperset(_ancestors(tier))]
    likely = [tier for tier in candidates if tier not in ids and not tier.may_be_annotation]
    # A forced aligner's other tiers hold its words again, as phones or as sentences.
    aligned = [tier for tier in candidates if tier.of_words]
    words = [interval for tier in aligned for interval in tier.intervals]
    has_one_each = len({tier.speaker for tier in aligned}) == len(aligned)
    if words and has_one_each and all(_is_covered(tier, words) for tier in likely):
        return aligned
    # Of two that describe the same speech, advise the one with phrases, or else the first.
    last_first = likely[::-1]
    for tier in sorted(last_first, key=lambda own: any(" " in interval.text for interval in own.spoken)):
        if not _is_own_speaker(tier, [other for other in likely if other is not tier]):
            likely.remove(tier)
    if likely != candidates:
        raise _question(source, with_text, likely)
    return likely


def _has_words(text: str) -> bool:
    """
    >>> [_has_words(text) for text in ("room 12", "有3个", "spk1", "story.001", "(0.4)", "[door slams]", "sil")]
    [True, True, False, False, False, False, False]
    """
    words = (word for word in _BRACKETED.sub(" ", text).split() if not (word.isascii() and _DIGITS.search(word)))
    return text not in _PAUSES and any(character.isalpha() for word in words for character in word)


def _is_numbered(tier: Tier) -> bool:
    return all(_DIGITS.search(interval.text) for interval in tier.spoken)


def _ancestors(tier: Tier) -> Iterator[Tier]:
    while tier.parent:
        tier = tier.parent
        yield tier


def _is_covered(tier: Tier, words: list[Interval]) -> bool:
    """Whether these can be all the words of the tier's speech, and not a few that someone marked in it."""
    are_enough = 2 * len(words) > sum(len(interval.text.split()) for interval in tier.spoken)
    return all(_times_shared(tier.spoken, words)) and (are_enough or _lies_within(tier, words))


def _is_own_speaker(tier: Tier, others: list[Tier]) -> bool:
    """Whether the file names a participant for this tier alone, or else the tier takes turns with the others."""
    participants = {other.participant for other in others}
    if tier.participant or any(participants):
        return bool(tier.participant) and tier.participant not in participants
    return not others or not _lies_within(tier, [interval for other in others for interval in other.spoken])


def _lies_within(tier: Tier, intervals: list[Interval]) -> bool:
    return sum(_times_shared(tier.spoken, intervals)) >= _MOST_OVERLAP * sum(_times_shared(tier.spoken, tier.spoken))


def _times_shared(intervals: list[Interval], others: list[Interval]) -> list[float]:
    """For each interval, the seconds of it that lie in any of the others.

    >>> _times_shared([Interval("a", 0, 4), Interval("b", 5, 6)], [Interval("c", 1, 3), Interval("d", 2, 5)])
    [3.0, 0.0]
    """
    changes = {time or 0: 0 for own in (*intervals, *others) for time in (own.start, own.end)}
    for other in others:
        changes[other.start or 0] += 1
        changes[other.end or 0] -= 1
    covered_until = {}
    covered = last = 0.0
    depth = 0
    for time in sorted(changes):
        covered += time - last if depth > 0 else 0
        covered_until[time] = covered
        depth += changes[time]
        last = time
    return [covered_until[own.end or 0] - covered_until[own.start or 0] for own in intervals]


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
