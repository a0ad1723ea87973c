"""How many character errors beyond the fewest asrscore counts in a row of ten hours, which it aligns in parts."""

import argparse
import warnings
from pathlib import Path

from rapidfuzz.distance import Levenshtein
from stress_speech import Speech

import asrscore

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="as for stress.py")
    speech = Speech(parser.parse_args().data, hours=10)
    for shape in (Speech.plain, Speech.thai, Speech.repeated, Speech.gap, Speech.loop, Speech.unrelated):
        reference, prediction = (" ".join(text.split()) for text in shape(speech))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            errors = asrscore.score(references=reference, predictions=prediction, normalizer="none").characters.errors
        fewest = Levenshtein.distance(reference, prediction)
        warns = any("aligned in parts" in str(warning.message) for warning in caught)
        print(f"{shape.__name__}: {errors - fewest:,} beyond {fewest:,}" + ", with a warning" * warns)
