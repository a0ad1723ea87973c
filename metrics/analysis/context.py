"""Tells when a mention that only one side has changes nothing, because of the words around it.

Conversation is full of repeats, false starts and listeners' noises, which systems leave out. Each rule here excuses one
such kind. A reviewer who must read them all would miss the few that matter.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice, takewhile

from asrscore.metrics.analysis.mentions import YES, Break, Mention, Side
from asrscore.metrics.analysis.recording_turns import turns_of_words
from asrscore.metrics.analysis.weights import lexicon_of
from asrscore.metrics.corpus.timeline import Timeline, Turn
from asrscore.metrics.scoring.positions import PlacedEdit

# In words: how far off the same may be said again, and how far two answers, or a question and its answer, may be apart.
_NEARBY = 8
_NEXT_TO = 2
# In edits. It keeps the time linear in a text without punctuation.
_LONGEST_QUESTION = 20
# A word below this rarity, such as "think" or "like", is too common to be what a negation is about.
_LIGHT = 0.45

# One side's mentions that a reader still gets, or that are counted already, by their first edit.
Standing = Mapping[int, list[Mention]]


def same_nearby(side: Side, mention: Mention, standing: Standing) -> list[Mention]:
    words = side.words_of(mention)
    near = side.positions[max(words.start - _NEARBY - 1, 0) : words.stop + _NEARBY + 1]
    return [other for at in near for other in standing.get(at, ()) if other.value == mention.value]


class Context:
    """One row's alignment, with its punctuation and turns."""

    def __init__(self, placed: Sequence[PlacedEdit], sides: Sequence[Side]) -> None:
        self._placed, self._sides = placed, sides

    def excuses(self, kind: str, side: Side, mention: Mention, others: Sequence[Mention]) -> bool:
        """`others` are the standing mentions near it that say the same."""
        words = side.words_of(mention)
        if kind != "negation":
            is_echo = kind == "amount" and any(self._are_by_two_speakers(mention, other) for other in others)
            return mention.is_weak or is_echo or any(_is_repeat(side, mention, other) for other in others)
        # Across a question, two noes may be the answers to two.
        others = [other for other in others if self._break_between(mention, other) != Break.QUESTION]
        word, facing = side.words[words.start], side.facing[words.start]
        if not mention.is_answer and facing not in ("", word) and facing in word:
            others = []  # A repeat is no excuse for its opposite: "I don't, I do smoke".
        if any(_is_repeat(side, mention, other) or _is_hesitation(side, mention, other) for other in others):
            return True
        if mention.value == YES:
            # Listeners say "yeah" all the time, and a system hears some that the transcriber left out.
            return len(words) < len(side.words) and not (side is self._sides[0] and _is_reply(side, words))
        if mention.is_answer:
            return self._is_aside(side, mention) or any(self._says_no_too(side, mention, other) for other in others)
        is_false_start = any(self._is_false_start(side, mention, other) for other in others)
        return is_false_start or self._is_asked_and_denied(side, mention)

    def are_simultaneous(self, one: Mention, other: Mention) -> bool:
        """Where two people speak at once, a system writes the words in another order than the reference."""
        first, second = self._turns[one.start], self._turns[other.start]
        if first is second or first.start is None or first.end is None or second.start is None or second.end is None:
            return False
        return first.start < second.end and second.start < first.end

    def _are_by_two_speakers(self, one: Mention, other: Mention) -> bool:
        return self._turns[one.start].speaker != self._turns[other.start].speaker

    def _is_aside(self, side: Side, no: Mention) -> bool:
        """A no that answers no question, or that opens a sentence which says the rest: "Any drink? No, only wine"."""
        words = side.words_of(no)
        if words.start and side.breaks[words[-1]] == Break.QUESTION:
            return True  # It only asks: "Le duele, ¿no?".
        if words.start <= _NEXT_TO and Break.QUESTION not in side.breaks[: words.start]:
            return False  # The question may have come before this text.
        before = self._breaks[side.positions[words.start - 1] : no.start]
        if max(before) and side.breaks[words[-1]] < Break.TURN:
            return True
        is_asked = Break.QUESTION in self._breaks[side.positions[max(words.start - 1 - _NEXT_TO, 0)] : no.start]
        return max(before) == Break.SENTENCE and words.stop < len(side.words) and not is_asked

    def _says_no_too(self, side: Side, no: Mention, other: Mention) -> bool:
        """Whether the other is next to the answer, or is a negation in its sentence: "No, I do not think so"."""
        knows_sentences = no.start == side.positions[0] or self._has_sentences
        is_in_sentence = knows_sentences and not other.is_answer and self._break_between(no, other) < Break.TURN
        own_word = side.words[side.words_of(no).start]
        between = [word for word in _words_between(side, no, other) if word != own_word]
        return is_in_sentence or (len(between) <= _NEXT_TO and all(_is_light(side, word) for word in between))

    def _is_asked_and_denied(self, side: Side, negation: Mention) -> bool:
        """With or without it the same is asked, and the no that follows says what is so: "You don't smoke? No"."""
        edits = range(negation.start, min(negation.start + _LONGEST_QUESTION, len(self._placed)))
        end = next((at for at in edits if self._breaks[at]), None)
        if end is None or self._breaks[end] != Break.QUESTION:
            return False
        following = bisect_left(side.polarities, end + 1, key=lambda mention: mention.start)
        replies = (reply for reply in side.polarities[following : following + 1] if reply.start <= end + _NEXT_TO)
        return any(reply.is_answer and reply.value != YES for reply in replies)

    def _is_false_start(self, side: Side, negation: Mention, other: Mention) -> bool:
        """Whether it was about nothing, and the other says it again: the "I won't" of "I won't, if so I can't"."""
        words = side.words_of(negation)
        previous = words.start - 1
        is_after_break = previous < 0 or any(self._breaks[side.positions[previous] : negation.start])
        opens_clause = is_after_break and not side.breaks[words[-1]]
        if not (opens_clause or (previous >= 0 and not side.facing[previous])):
            return False  # Its subject is left with the opposite statement.
        following = takewhile(lambda index: not side.breaks[index - 1], range(words.stop, len(side.words)))
        for index in islice(following, _NEARBY):
            if not _is_light(side, side.words[index]):
                return False
            if side.facing[index]:
                # "Never had it" is no false start of the sentence before it.
                return index > words.stop or self._break_between(negation, other) < Break.TURN
        return True

    def _break_between(self, one: Mention, other: Mention) -> Break:
        between = self._breaks[min(one.end, other.end) - 1 : max(one.start, other.start)]
        return max(between, default=Break.NONE)

    @cached_property
    def _breaks(self) -> list[Break]:
        """What ends after each edit, on either side. Often only one of them has punctuation."""
        breaks = [Break.NONE] * len(self._placed)
        for side in self._sides:
            for at, own in zip(side.positions, side.breaks, strict=True):
                breaks[at] = max(breaks[at], own)
        return breaks

    @cached_property
    def _has_sentences(self) -> bool:
        return max(self._breaks) >= Break.SENTENCE

    @cached_property
    def _turns(self) -> list[Turn]:
        """The reference's turn at each edit."""
        reference, prediction = self._sides
        timeline = Timeline(prediction.text, prediction.transcript.segments)
        return [reference.turns[turn] for turn in turns_of_words(self._placed, reference.turns, timeline)]


def _is_reply(side: Side, words: range) -> bool:
    """Whether the words are a sentence of their own, after a question."""
    return words.start > 0 and side.breaks[words.start - 1] == Break.QUESTION and side.breaks[words[-1]] >= Break.TURN


def _is_light(side: Side, word: str) -> bool:
    return lexicon_of(side.language).rarity(word) < _LIGHT


def _is_hesitation(side: Side, one: Mention, other: Mention) -> bool:
    """Whether one word is said twice with a light one between: "no, like, no problems"."""
    between = _words_between(side, one, other)
    is_same_word = side.words[side.words_of(one).start] == side.words[side.words_of(other).start]
    return is_same_word and len(between) == 1 and _is_light(side, between[0])


def _words_between(side: Side, one: Mention, other: Mention) -> list[str]:
    first, second = sorted(map(side.words_of, (one, other)), key=lambda words: words.start)
    return side.words[first.stop : second.start]


def _is_repeat(side: Side, one: Mention, other: Mention) -> bool:
    """Whether the two lie in a phrase that is said twice in a row: "I don't, I don't", but not "no fever, no cough"."""
    first, second = sorted(map(side.words_of, (one, other)), key=lambda words: words.start)
    length, words = second.start - first.start, side.words
    starts = range(max(first.stop - length, 0), first.start + 1)
    return any(words[start : start + length] == words[start + length : start + 2 * length] for start in starts)
