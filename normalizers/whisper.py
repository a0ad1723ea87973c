"""Loads Whisper's own normalizers from transformers, so that scores can be compared with published figures."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path

from asrscore.normalizers.errors import InputError, import_extra

_MODULE = "transformers.models.whisper.english_normalizer"
# Every Whisper model has the same table of British and American spellings.
_SPELLINGS = ("openai/whisper-tiny", "normalizer.json")


def basic() -> Callable[[str], str]:
    """Returns the normalizer that Whisper uses for languages other than English."""
    normalizer: Callable[[str], str] = import_extra(_MODULE, "whisper").BasicTextNormalizer()
    return normalizer


@cache
def english() -> Callable[[str], str]:
    """Returns Whisper's English normalizer. Its table of spellings is downloaded if the Hub's cache lacks it."""
    module = import_extra(_MODULE, "whisper")
    # Imported here to keep start-up quick, and because it comes with an optional extra.
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(*_SPELLINGS)
    try:
        path = cached if isinstance(cached, str) else hf_hub_download(*_SPELLINGS)
    except Exception as error:
        raise InputError(
            f"whisper-english needs {_SPELLINGS[1]} of {_SPELLINGS[0]}, which could not be downloaded from "
            "the Hub. Run it once with a network, or use the normalizer 'en'."
        ) from error
    normalizer: Callable[[str], str] = module.EnglishTextNormalizer(json.loads(Path(path).read_bytes()))
    return normalizer
