"""Text that knows where each of its characters stood in the raw text."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from asrscore.normalizers.engine.substitution import Edit
from asrscore.normalizers.engine.word_links import Link, kept, links_by_comparison, links_of_replacement

# A start and an end in a text, as in a slice.
Span = tuple[int, int]

_SPACES = re.compile(r"\s+")

_UNTIDY_SPACES = re.compile(r"\s{2,}|[^\S ]")
r"""White space other than a single space.

>>> _UNTIDY_SPACES.findall("a b  c\td")
['  ', '\t']
"""


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class TracedText:
    """A text, with the span in the raw text that each character came from.

    Along the text, starts never decrease and ends never decrease. A span neither begins nor ends with white space,
    and is empty only if the raw text is blank. Several words may share one.

    >>> raw = "Twenty one colours!"
    >>> traced = TracedText.of(raw).rewritten("21 colors")
    >>> traced.span(0, 2), traced.span(3, 9)
    ((0, 10), (11, 18))
    """

    text: str
    _starts: array[int]
    _ends: array[int]
    # The origin of whatever is made of an empty text.
    _origin_if_empty: Span

    @classmethod
    def of(cls, raw: str) -> TracedText:
        """A text that is its own source."""
        if not raw.strip():
            nowhere = array("I", [0]) * len(raw)
            return cls(raw, nowhere, nowhere, (0, 0))
        first = len(raw) - len(raw.lstrip())
        starts = array("I", range(len(raw)))
        ends = array("I", range(1, len(raw) + 1))
        # White space borrows the origin of a character beside it, so that no span can begin or end with it.
        for spaces in _SPACES.finditer(raw):
            neighbour = max(spaces.start() - 1, first)
            for position in range(*spaces.span()):
                starts[position] = neighbour
                ends[position] = neighbour + 1
        return cls(raw, starts, ends, (first, len(raw.rstrip())))

    @classmethod
    def joined(cls, parts: Sequence[TracedText], joiner: str) -> TracedText:
        """One or more parts of one text, in their order, with `joiner` between them."""
        starts = array("I")
        ends = array("I")
        origin_if_empty = parts[0]._origin_if_empty
        # A joiner borrows the origin of the character before it, or else of the first one.
        start, end = next(((part._starts[0], part._ends[0]) for part in parts if part.text), origin_if_empty)
        for index, part in enumerate(parts):
            if index > 0:
                starts.extend([start] * len(joiner))
                ends.extend([end] * len(joiner))
            if part.text:
                starts += part._starts
                ends += part._ends
                start, end = starts[-1], ends[-1]
        return cls(joiner.join([part.text for part in parts]), starts, ends, origin_if_empty)

    def __repr__(self) -> str:
        return f"<TracedText {self.text!r}>"

    def span(self, start: int, end: int) -> Span:
        """The span in the raw text of `text[start:end]`, which must not be empty. Spaces at its edges are ignored."""
        last = end - 1
        while start < last and self.text[last].isspace():
            last -= 1
        while start < last and self.text[start].isspace():
            start += 1
        return self._starts[start], self._ends[last]

    def part(self, start: int, end: int) -> TracedText:
        """`text[start:end]`, with exact origins."""
        return TracedText(self.text[start:end], self._starts[start:end], self._ends[start:end], self._origin_at(start))

    def excerpts(self, spans: Iterable[Span]) -> TracedText:
        """These stretches of the text joined by single spaces, with exact origins. They must come in order.

        >>> chosen = TracedText.of("a { b / c } d").excerpts([(0, 1), (8, 9), (12, 13)])
        >>> chosen.text, chosen.span(2, 3)
        ('a c d', (8, 9))
        """
        parts = [self.part(start, end) for start, end in spans]
        if not parts:
            return self._linked("", [])
        return TracedText.joined(parts, " ")

    def rewritten(self, new_text: str) -> TracedText:
        """Another text from the same source. Its origins are recovered by comparing the two texts."""
        if new_text == self.text:
            return self
        return self._linked(new_text, links_by_comparison(self.text, new_text))

    def edited(self, edits: Sequence[Edit]) -> TracedText:
        """The text after these edits, which come in order. A replacement comes from what it replaces.

        >>> read_out = TracedText.of("pay $5").edited([Edit(4, 6, "five dollars")])
        >>> read_out.text, read_out.span(9, 16)
        ('pay five dollars', (4, 6))
        """
        if not edits:
            return self
        texts = []
        links = []
        done = 0
        for start, end, replacement in edits:
            texts += [self.text[done:start], replacement]
            links.append(kept(done, start))
            for link in links_of_replacement(self.text[start:end], replacement):
                links.append(Link(start + link.start, start + link.end, link.length, link.in_place))
            done = end
        texts.append(self.text[done:])
        links.append(kept(done, len(self.text)))
        return self._linked("".join(texts), links)

    def with_single_spaces(self) -> TracedText:
        """The text as `" ".join(text.split())` gives it, with exact origins."""
        start = len(self.text) - len(self.text.lstrip())
        stripped = self.part(start, len(self.text.rstrip()))
        return stripped.edited([Edit(*spaces.span(), " ") for spaces in _UNTIDY_SPACES.finditer(stripped.text)])

    def _linked(self, new_text: str, links: Iterable[Link]) -> TracedText:
        starts = array("I")
        ends = array("I")
        for start, end, length, in_place in links:
            if in_place:
                starts += self._starts[start:end]
                ends += self._ends[start:end]
            elif length:
                raw_start, raw_end = self.span(start, end) if start < end else self._origin_at(start)
                starts.extend([raw_start] * length)
                ends.extend([raw_end] * length)
        return TracedText(new_text, starts, ends, self._origin_if_empty)

    def _origin_at(self, position: int) -> Span:
        """The origin of what is inserted here: that of the character it touches, or else of the next one."""
        if not self.text:
            return self._origin_if_empty
        if position >= len(self.text):
            position = len(self.text) - 1
        elif position > 0 and not self.text[position - 1].isspace():
            position -= 1
        return self._starts[position], self._ends[position]
