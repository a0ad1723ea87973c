"""The language that a test set's name holds.

Nearly any two or three letters are some language's code: "dev", "ami", "mls", "cv". So a word counts only if it can
hardly be anything else, or if its place in the name shows that it is a language.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from asrscore.errors import InputError
from asrscore.normalizers.loading.codes import english_name, language_names, parse_tag
from asrscore.normalizers.loading.files import described_codes

# Languages that in a set's name may well be a word, a country or an abbreviation: no_noise, calls_uk, test_id.
_OTHER_MEANINGS = (
    *("am", "as", "ast", "be", "br", "ca", "ch", "ee", "eu", "fa", "ff", "ga", "he", "hi", "hr", "id"),
    *("is", "it", "la", "lb", "lg", "lo", "lt", "mg", "ml", "mr", "ms", "mt", "my", "nan", "nb", "nn"),
    *("no", "or", "pa", "ps", "sa", "sd", "se", "sm", "so", "sr", "to", "tt", "uk", "latin"),
)
# Corpora that have a set for each language.
_CORPORA = ("fleurs", "mls", "voxpopuli", "commonvoice", "cv", "mcv", "covost")
_SPLITS = ("test", "dev", "validation", "valid", "val", "eval", "train")
# In words, as in cmn_hans_cn and "Min Nan Chinese".
_LONGEST_TAG = 3
# Shorter names of rare languages are often other words too: Fang, Mari, Slave.
_SHORTEST_RARE_NAME = 6


class _Mention(NamedTuple):
    """Words of a name that may stand for a language."""

    tag: str
    code: str
    is_certain: bool


def language_in_name(name: str) -> str | None:
    """A tag that a normalizer takes, or None if nothing in the name could be one.

    >>> [language_in_name(name) for name in ("fleurs_fr_fr", "mls_it_test", "cv_de", "Thai calls", "ami_dev")]
    ['fr_fr', 'it', 'de', 'thai', None]
    >>> language_in_name("calls_hi+en"), language_in_name("french_dev+test")
    ('hi+en', 'french')
    """
    for mix in re.findall(r"[a-z]+(?:\+[a-z]+)+", name.lower()):
        if all(part in described_codes() or part in language_names() for part in mix.split("+")):
            return str(mix)
    words = re.findall(r"[^\W\d_]+|\d+", re.sub("common.voice", "commonvoice", name.lower()))
    mentions = list(_mentions(words))
    certain = [mention for mention in mentions if mention.is_certain]
    if len(codes := dict.fromkeys(mention.code for mention in certain)) > 1:
        raise InputError(
            f"The name of the set {name!r} holds more than one language: {' and '.join(map(english_name, codes))}. "
            "Rename its file or folder to keep only the one that is spoken, or join two with a plus: calls_hi+en."
        )
    if certain:
        return max((mention.tag for mention in certain), key=lambda tag: "_" in tag)
    if mentions:
        tag, code, _ = mentions[0]
        raise InputError(
            f"In the name of the set {name!r}, {tag!r} may or may not mean {english_name(code)}. "
            "Rename its file or folder with the spoken language in full, as in calls_english or calls_italian."
        )
    return None


def _mentions(words: Sequence[str]) -> Iterator[_Mention]:
    # In en_it, no word is there to give "it" another meaning.
    only_codes = all(word in described_codes() for word in words)
    start = 0
    while start < len(words):
        for end in range(min(start + _LONGEST_TAG, len(words)), start + 1, -1):
            if mention := _of_several_words(words[start:end]):
                break
        else:
            end = start + 1
            mention = _of_one_word(words[start], only_codes or _is_place_of_language(words[:start], words[end:]))
        if mention:
            yield mention
        start = end


def _is_place_of_language(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether a word is the whole name, or all that stands between a multilingual corpus and its split."""
    if not before:
        return not after
    named = [word for word in before if not word.isdigit() and word not in (*_SPLITS, "corpus")]
    return bool(named) and named[-1] in _CORPORA and (not after or after[0] in _SPLITS)


def _of_one_word(word: str, is_in_place: bool) -> _Mention | None:
    parsed = parse_tag(word)
    if not parsed or word in (*_CORPORA, *_SPLITS):
        return None
    code = parsed[0]
    is_described = code in described_codes()
    is_name = word in language_names() and (is_described or len(word) >= _SHORTEST_RARE_NAME)
    if is_name or word in described_codes():
        return _Mention(word, code, is_in_place or word not in _OTHER_MEANINGS)
    if is_in_place and (is_described or word in language_names() or word in language_names().values()):
        # A rare language's three letters are more often something else: cv_new, fleurs_mic.
        return _Mention(word, code, is_described or len(word) != 3)
    # Such as "fra" and "cmn", but also "fin" and "tel". Two letters are a withdrawn code, as "in" is.
    return _Mention(word, code, False) if is_described and len(word) == 3 else None


def _of_several_words(words: Sequence[str]) -> _Mention | None:
    """A name such as "swiss german", or a code with its script or with a region where it is at home."""
    tag = language_names().get(" ".join(words))
    parsed = parse_tag(tag or "_".join(words))
    if not parsed:
        return None
    code, region = parsed
    has_script = len(words[1]) == 4
    if tag or has_script or (region and _is_spoken_in(code, region)):
        return _Mention(tag or "_".join(words), code, True)
    return None


def _is_spoken_in(code: str, region: str) -> bool:
    """This tells fr_ca from en_de, which is two languages, and from cv_fr, which is Common Voice."""
    from babel.core import get_global  # Imported here to keep start-up quick.

    if region.isdigit():  # A part of the world, as in es_419.
        return code in described_codes()
    region = "GB" if region == "UK" else region
    is_official = get_global("territory_languages").get(region, {}).get(code, {}).get("official_status")
    is_home = get_global("likely_subtags").get(code, "").endswith(f"_{region}")
    # Rare codes are at home somewhere too, but cv_ru is not Chuvash, nor is set_id Sentani.
    return bool(is_official or is_home) and code in language_names().values() and code not in _CORPORA
