"""A place in a text, shown with the words around it."""

from asrscore.normalizers.tracing import Span

# Characters of the text as it was given, on each side of a place.
_CONTEXT = 40


def in_context(text: str, place: Span) -> str:
    """
    >>> in_context("open the gate", (5, 8)), in_context("open gate", (4, 4))
    ('open [the] gate', 'open[] gate')
    """
    start, end = place
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    if len(before) < start:
        before = "…" + before.split(maxsplit=1)[-1] if before.strip() else "…"
    if end + len(after) < len(text):
        after = after.rsplit(maxsplit=1)[0] + "…" if after.strip() else "…"
    # A long form that many errors share must not be written out for each.
    inside = text[start:end] if end - start <= 2 * _CONTEXT else f"{text[start : start + _CONTEXT]}…"
    return f"{before}[{inside}]{after}"
