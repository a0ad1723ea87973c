"""Converts traditional characters to simplified ones with OpenCC's tables.

OpenCC's own converter is many times slower, and it rewrites simplified text too: 乾 becomes 干.
"""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files


def simplify(text: str) -> str:
    return _converter()(text)


@cache
def _converter() -> Callable[[str], str]:
    options = _table("TSCharacters") | {"著": ["着", "著"]}
    characters = str.maketrans({old: new[0] for old, new in options.items()})
    # Characters such as 乾 and 著 are also simplified ones in their own right. They change only in a text
    # that is plainly traditional, and there only outside the phrases that keep them. 於 is too rare to count.
    shared = {old for old, new in options.items() if old in new} - {"於"} | set("吒甯")
    traditional = frozenset(options.keys() - shared)
    phrases = {old: new[0] for old, new in _table("TSPhrases").items()}
    for old, (new, *_) in _table("TWVariantsRevPhrases").items():
        if "著" in old:
            phrases[old] = "著".join(part.translate(characters) for part in new.split("著"))
    phrase = re.compile(f"({'|'.join(sorted(phrases, key=len, reverse=True))})")

    def convert(text: str) -> str:
        if traditional.isdisjoint(text):
            return text
        return "".join(phrases.get(part) or part.translate(characters) for part in phrase.split(text))

    return convert


def _table(name: str) -> dict[str, list[str]]:
    lines = (files("opencc") / "dictionary" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return {old: new for old, *new in map(str.split, lines)}
