"""The entity tags of Rev's .nlp files.

The field `tags` has entries such as "0:YEAR", for numbers in digits. The field `wer_tags` has ids, for names too, and
NAME.wer_tag.json has their classes.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from asrscore.metrics.transcripts.transcript import Tags
from asrscore.normalizers.entities import NAME, Entity
from asrscore.normalizers.errors import InputError
from asrscore.scripts.readers.source import STANDARD_INPUT, Source

CLASS_FILE_ENDING = ".wer_tag.json"
# Of a token's several classes, the first here counts. Others, such as CONTRACTION, are no entities.
_KINDS = {
    "MONEY": "money",
    "PERCENT": "percent",
    "QUANTITY": "quantity",
    "TIME": "time",
    **dict.fromkeys(("DATE", "YEAR"), "date"),
    **dict.fromkeys(("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP", "PRODUCT", "EVENT", "LAW", "WORK_OF_ART"), NAME),
    **dict.fromkeys(("CARDINAL", "ORDINAL", "RANGE"), "number"),
}
_ENTRY = re.compile(r"(\w+)(?::(\w+))?")


class Tag(NamedTuple):
    id: str
    kind: str


@dataclass(frozen=True)
class Tagger:
    # By id. Empty if the file that has them was not found.
    classes: Mapping[str, str]

    @classmethod
    def of(cls, source: Source) -> "Tagger":
        path = _class_file(source)
        if path is None:
            return cls({})
        try:
            entries = json.loads(replace(source, path=str(path)).text)
            return cls({id: str(entry["entity_type"]) for id, entry in entries.items()})
        except (InputError, ValueError, AttributeError, KeyError, TypeError, RecursionError):
            source.warn(f'{path.name} was left out: it is not JSON such as {{"0": {{"entity_type": "ORG"}}}}.')
            return cls({})

    def tag(self, fields: Mapping[str, str]) -> Tag | None:
        entries = _ENTRY.findall(f"{fields.get('tags', '')} {fields.get('wer_tags', '')}")
        ids = {label or self.classes.get(id): id for id, label in entries}
        return next((Tag(ids[label], kind) for label, kind in _KINDS.items() if label in ids), None) if ids else None

    def tags(self, text: str, tokens: Iterable[tuple[int, int, Tag]]) -> Tags:
        """Joins tagged tokens, given with their spans in the text. "$20" and "billion" often have a tag each."""
        entities: list[Entity] = []
        previous = None
        for start, end, tag in tokens:
            gap = text[entities[-1].end : start] if entities else ""
            goes_on = gap == " " and (entities[-1].kind, tag.kind) in ((tag.kind, tag.kind), ("money", "number"))
            if goes_on or (tag == previous and not any(map(str.isalnum, gap))):
                entities[-1] = entities[-1]._replace(end=end)
            else:
                entities.append(Entity(start, end, tag.kind))
            previous = tag
        return Tags(tuple(entities), cover_names=bool(self.classes))


def _class_file(source: Source) -> Path | None:
    """Beside the file, or in a folder wer_tags beside it or beside its folder."""
    if source.path == STANDARD_INPUT:
        return None
    path = Path(source.path).absolute()
    name = Path(path.name.removesuffix(".gz")).stem + CLASS_FILE_ENDING
    folders = path.parent, path.parent / "wer_tags", path.parent.parent / "wer_tags"
    return next((folder / name for folder in folders if (folder / name).is_file()), None)
