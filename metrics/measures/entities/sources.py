"""Where a row's entities come from: the reference's own tags, or else detection."""

from collections.abc import Iterator

from asrscore.metrics.scoring.scored_rows import ScoredRows
from asrscore.metrics.transcripts.language import language_of
from asrscore.metrics.transcripts.timeline import offsets_of
from asrscore.metrics.transcripts.transcript import Tags
from asrscore.normalizers.entities import NAME, Entity, without_overlaps


def tags_of(scored: ScoredRows, row: int) -> Tags | None:
    """With their places in the whole reference. None unless all of it is tagged."""
    both = scored.corpus.segments[row] if scored.corpus.segments else None
    segments = both[0] if both else ()
    parts = [segment.tags for segment in segments if segment.tags]
    if not parts or len(parts) < len(segments):
        return None
    offsets = offsets_of(scored.corpus.row(row).reference.text, segments)
    entities = (
        Entity(offset + start, offset + end, kind)
        for offset, part in zip(offsets, parts, strict=True)
        for start, end, kind in part.entities
    )
    return Tags(tuple(entities), all(part.cover_names for part in parts))


def chosen_entities(text: str, detected: list[Entity], tags: Tags | None) -> list[Entity]:
    if tags is None:
        return detected
    names = [] if tags.cover_names else [entity for entity in detected if entity.kind == NAME]
    return without_overlaps(text, [*tags.entities, *names])


def source_notes(scored: ScoredRows) -> Iterator[str]:
    from asrscore.normalizers.names import capitalizes_nouns, has_case  # As in `find_entities`.

    tags = [tags_of(scored, row) for row in range(len(scored))]
    by_capitals = [row for row, own in enumerate(tags) if not (own and own.cover_names)]
    languages = {language_of(scored.scorer_of(row).normalizer) for row, own in enumerate(tags) if not own}
    texts = [text for row in by_capitals if (text := scored.texts.references[row].strip())]
    counts = {
        "Numbers and names are those that the reference's own tags mark, in {}.": len(tags) - len(by_capitals),
        "Numbers are those that the reference's own tags mark, in {}. Those tags have no names, "
        "so capitals tell them.": sum(bool(tags[row]) for row in by_capitals),
        "Capitals show no names in {}, whose references have no case.": sum(not has_case(text) for text in texts),
    }
    for note, count in counts.items():
        if count:
            yield note.format(f"{count:,} of {len(scored):,} rows")
    if any(language is None or language.numbers is None for language in languages):
        yield (
            "Without a language's number words, only numbers in digits are found, and their units are not. "
            "Name the language as the normalizer."
        )
    if any(map(capitalizes_nouns, languages)):
        yield "Every noun has a capital here, so a single word is a name only if it is an acronym or follows a title."
