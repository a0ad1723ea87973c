"""Precision and recall of the detection of numbers and names, against the publisher's tags in Earnings-21.

The folder is earnings21/transcripts of github.com/revdotcom/speech-datasets, or any with .nlp references in it and
wer_tags/ beside it. A detected entity is right, and a tagged one is found, if it overlaps one of the same class.

The tags are wider than the detected classes, and have mistakes of their own. Their dates and times include "the
quarter", "today" and "good morning". They take "three years" for a date, which is detected as a quantity, and the
"third" of "third quarter" too, which is detected as a plain number. Most acronyms, such as "CEO", have no tag.
"""

import argparse
from collections import Counter
from pathlib import Path

import asrscore
from asrscore.metrics.measures.entities import tags_of
from asrscore.metrics.results.scores import rows_of
from asrscore.normalizers.entities.detection import NAME, NUMBER_KINDS, find_entities
from asrscore.normalizers.loading.lookup import find_language

# The rules were tuned on two other calls, 4341191 and 4386541.
HELD_OUT = ("4366522", "4387332")
CLASSES = {**{kind: {kind} for kind in (*NUMBER_KINDS, NAME)}, "any number": set(NUMBER_KINDS)}


def both_sides(path):
    """A call's text, with the entities that are detected in it and those that are tagged."""
    scored = rows_of(asrscore.score_files(references=path, predictions=path, normalizer="none"))
    text = scored.texts.references[0]
    return text, find_entities(text, find_language("en")), tags_of(scored, 0).entities


def overlapping(entities, others):
    return [own for own in entities if any(own.start < other.end and other.start < own.end for other in others)]


def agreement(folder, calls=HELD_OUT):
    """For each class, how many are detected and tagged, precision, recall, and recall of tags with digits."""
    counts = {name: Counter() for name in CLASSES}
    for call in calls:
        text, *sides = both_sides(Path(folder) / f"{call}.nlp")
        for name, kinds in CLASSES.items():
            detected, tagged = ([entity for entity in side if entity.kind in kinds] for side in sides)
            right, found = overlapping(detected, tagged), overlapping(tagged, detected)
            counts[name].update(detected=len(detected), tagged=len(tagged), right=len(right), found=len(found))
            counts[name].update(tagged_digits=with_digits(text, tagged), found_digits=with_digits(text, found))
    shares = ("right", "detected"), ("found", "tagged"), ("found_digits", "tagged_digits")
    return {
        name: (
            own["detected"],
            own["tagged"],
            *(own[part] / own[whole] if own[whole] else None for part, whole in shares),
        )
        for name, own in counts.items()
    }


def with_digits(text, entities):
    return sum(any(map(str.isdigit, text[start:end])) for start, end, _ in entities)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("calls", nargs="*", default=HELD_OUT)
    print("| Class | Detected | Tagged | Precision | Recall | Recall of tags with digits |\n|---|---|---|---|---|---|")
    for name, (detected, tagged, *shares) in agreement(**vars(parser.parse_args())).items():
        cells = name, detected, tagged, *("" if own is None else f"{own:.1%}" for own in shares)
        print("|", " | ".join(map(str, cells)), "|")
