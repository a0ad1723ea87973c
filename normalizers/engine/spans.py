"""Text that knows where each of its characters stood in the raw text.

A `TracedText` only remembers what it was made from. Positions are worked out when a span is first asked for, which
plain counts never do.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from asrscore.normalizers.engine.text_comparison import Link, kept, links_by_comparison, links_of_replacement

# A start and an end in a text, as in a slice.
Span = tuple[int, int]

_UNTIDY_SPACES = re.compile(r" \s+|[^\S ]\s*")
r"""White space other than a single space.

>>> _UNTIDY_SPACES.findall("a b  c\td")
['  ', '\t']
"""


class Replacement(NamedTuple):
    """`new` takes the place of `text[start:end]`."""

    start: int
    end: int
    new: str


def edited(text: str, edits: Sequence[Replacement]) -> str:
    """Returns the text after these edits, which come in order."""
    parts = []
    done = 0
    for start, end, new in edits:
        parts += [text[done:start], new]
        done = end
    return "".join(parts) + text[done:]


class TracedText:
    """A text, with the span in the raw text that each character came from.

    Along the text, starts never decrease and ends never decrease. A span neither begins nor ends with white space,
    and is empty only if the raw text is blank. Several words may share one.

    >>> raw = "Twenty one colours!"
    >>> traced = TracedText.of(raw).rewritten("21 colors")
    >>> traced.span(0, 2), traced.span(3, 9)
    ((0, 10), (11, 18))
    """

    __slots__ = ("_arguments", "_find_origins", "_known_origins", "text")

    def __init__(self, text: str, find_origins: Callable[..., _Origins], *arguments: object) -> None:
        """`find_origins` is called with the text and the arguments. That costs less than a closure."""
        self.text = text
        self._find_origins = find_origins
        self._arguments = arguments
        self._known_origins: _Origins | None = None

    def __repr__(self) -> str:
        return f"<TracedText {self.text!r}>"

    @classmethod
    def of(cls, raw: str) -> TracedText:
        """A text that is its own source."""
        return cls(raw, _of_raw)

    @classmethod
    def joined(cls, parts: Sequence[TracedText], joiner: str) -> TracedText:
        """One or more parts of one text, in their order, with `joiner` between them."""
        return cls(joiner.join([part.text for part in parts]), _of_joined, parts, len(joiner))

    @property
    def origins(self) -> _Origins:
        if self._known_origins is None:
            self._known_origins = self._find_origins(self.text, *self._arguments)
        return self._known_origins

    def span(self, start: int, end: int) -> Span:
        """The span in the raw text of `text[start:end]`, which must not be empty. Spaces at its edges are ignored."""
        origins = self.origins
        return _without_spaces(origins.raw, *origins.of_stretch(start, end))

    def written(self, start: int, end: int) -> str:
        """The raw text that `text[start:end]` came from.

        >>> TracedText.of("Oh, Zoë!").rewritten("oh zoë").written(3, 6)
        'Zoë'
        """
        return self.origins.raw[slice(*self.span(start, end))]

    def locate(self, units: Iterable[str]) -> Iterator[tuple[Span | None, int]]:
        """Finds the text's units in turn. Yields each one's span in the raw text, and its end in this one.

        A compound is several units with spaces between them. A blank unit has no span.

        >>> list(TracedText.of("Oh, no").rewritten("oh no").locate(["oh", "", "no"]))
        [((0, 2), 2), (None, 2), ((4, 6), 5)]
        """
        end = 0
        for unit in units:
            start = None
            for word in unit.split(" "):
                if word:
                    found = self.text.index(word, end)
                    start = found if start is None else start
                    end = found + len(word)
            yield None if start is None else self.span(start, end), end

    def part(self, start: int, end: int) -> TracedText:
        return TracedText(self.text[start:end], _of_part, self, start)

    def excerpts(self, spans: Iterable[Span]) -> TracedText:
        """These stretches of the text, joined by single spaces. They must come in order.

        >>> chosen = TracedText.of("a { b / c } d").excerpts([(0, 1), (8, 9), (12, 13)])
        >>> chosen.text, chosen.span(2, 3)
        ('a c d', (8, 9))
        """
        parts = [self.part(start, end) for start, end in spans]
        return TracedText.joined(parts, " ") if parts else self.edited([Replacement(0, len(self.text), "")])

    def edited(self, edits: Sequence[Replacement]) -> TracedText:
        """The text after these edits, which come in order. A replacement comes from what it replaces.

        >>> read_out = TracedText.of("pay $5").edited([Replacement(4, 6, "five dollars")])
        >>> read_out.text, read_out.span(9, 16)
        ('pay five dollars', (4, 6))
        """
        if not edits:
            return self
        return TracedText(edited(self.text, edits), _of_edited, self, edits)

    def rewritten(self, new_text: str) -> TracedText:
        """The text that a function made of this one. A function tells no positions, so the two texts are compared."""
        if new_text == self.text:
            return self
        return TracedText(new_text, _of_rewritten, self)

    def rewritten_in_place(self, new_text: str) -> TracedText:
        """A text of the same length, in which each character comes from the one in its place."""
        return TracedText(new_text, _of_same_places, self)

    def with_single_spaces(self) -> TracedText:
        tidy = " ".join(self.text.split())
        if tidy == self.text:
            return self
        return TracedText(tidy, _of_tidied, self)


class _Origins(NamedTuple):
    """The character `text[i]` came from `raw[starts[i] : ends[i]]`."""

    text: str
    raw: str
    starts: Sequence[int]
    ends: Sequence[int]
    # The origin of whatever is made of the text, if that is empty.
    if_empty: Span

    def of_stretch(self, start: int, end: int) -> Span:
        last = end - 1
        while start < last and self.text[last].isspace():
            last -= 1
        while start < last and self.text[start].isspace():
            start += 1
        return self.starts[start], self.ends[last]

    def of_insertion(self, position: int) -> Span:
        """The origin of what is inserted here: that of the character it touches, or else of the next one."""
        if not self.text:
            return self.if_empty
        if position >= len(self.text):
            position = len(self.text) - 1
        elif position > 0 and not self.text[position - 1].isspace():
            position -= 1
        return self.starts[position], self.ends[position]

    def linked(self, new_text: str, links: Iterable[Link]) -> _Origins:
        starts = array("I")
        ends = array("I")
        for start, end, length, in_place in links:
            if in_place:
                starts.extend(self.starts[start:end])
                ends.extend(self.ends[start:end])
            elif length:
                raw_start, raw_end = self.of_stretch(start, end) if start < end else self.of_insertion(start)
                starts.extend([raw_start] * length)
                ends.extend([raw_end] * length)
        return _Origins(new_text, self.raw, starts, ends, self.if_empty)


def _of_raw(raw: str) -> _Origins:
    return _Origins(raw, raw, range(len(raw)), range(1, len(raw) + 1), (0, len(raw)))


def _of_part(text: str, whole: TracedText, start: int) -> _Origins:
    origins = whole.origins
    cut = slice(start, start + len(text))
    return _Origins(text, origins.raw, origins.starts[cut], origins.ends[cut], origins.of_insertion(start))


def _of_same_places(text: str, source: TracedText) -> _Origins:
    return source.origins._replace(text=text)


def _of_rewritten(text: str, source: TracedText) -> _Origins:
    return source.origins.linked(text, links_by_comparison(source.text, text))


def _of_joined(text: str, sources: Sequence[TracedText], joiner_length: int) -> _Origins:
    parts = [source.origins for source in sources]
    starts = array("I")
    ends = array("I")
    # A joiner borrows the origin of the character before it, or else of the first one.
    start, end = next(((part.starts[0], part.ends[0]) for part in parts if part.text), parts[0].if_empty)
    for index, part in enumerate(parts):
        if index > 0:
            starts.extend([start] * joiner_length)
            ends.extend([end] * joiner_length)
        if part.text:
            starts.extend(part.starts)
            ends.extend(part.ends)
            start, end = starts[-1], ends[-1]
    return _Origins(text, parts[0].raw, starts, ends, parts[0].if_empty)


def _of_edited(text: str, source: TracedText, edits: Sequence[Replacement]) -> _Origins:
    links = []
    done = 0
    for start, end, new in edits:
        links.append(kept(done, start))
        for link in links_of_replacement(source.text[start:end], new):
            links.append(Link(start + link.start, start + link.end, link.length, link.in_place))
        done = end
    links.append(kept(done, len(source.text)))
    return source.origins.linked(text, links)


def _of_tidied(text: str, source: TracedText) -> _Origins:
    """The white space at both ends goes, and each run inside keeps its first character."""
    links = []
    done = len(source.text) - len(source.text.lstrip())
    end = len(source.text.rstrip())
    for spaces in _UNTIDY_SPACES.finditer(source.text, done, end):
        links.append(kept(done, spaces.start() + 1))
        done = spaces.end()
    links.append(kept(done, max(done, end)))
    return source.origins.linked(text, links)


def _without_spaces(raw: str, start: int, end: int) -> Span:
    """An edge that lies on white space moves to the character before that, or else to the first one."""
    if start < end and not raw[start].isspace() and not raw[end - 1].isspace():
        return start, end
    if not raw.strip():
        return 0, 0
    first = len(raw) - len(raw.lstrip())
    return max(len(raw[: start + 1].rstrip()) - 1, first), max(len(raw[:end].rstrip()), first + 1)
