"""What can be told of the language of transcripts, from their normalizer or their script."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from asrscore.normalizers.engine.writing import is_mostly_unspaced
from asrscore.normalizers.normalizer import Normalizer
from asrscore.normalizers.presets import find_preset

if TYPE_CHECKING:
    from asrscore.normalizers.language import Language


def language_of(normalizer: Normalizer) -> Language | None:
    """The normalizer's language. Whisper's English normalizer has none of its own, but its texts are English."""
    preset = find_preset("en") if normalizer.preset == "whisper-english" else normalizer.base
    return preset.language


def looks_unspaced(texts: Iterable[str], characters: int = 100) -> bool:
    """Whether the texts are mostly in a script without spaces, judged by the first `characters` of each.

    >>> looks_unspaced(["今天天气很好", "ok"]), looks_unspaced(["fine weather", "好"])
    (True, False)
    """
    return is_mostly_unspaced("".join(text[:characters] for text in texts))
